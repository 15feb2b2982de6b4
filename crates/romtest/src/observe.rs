//! Running a frame one step at a time, for the checker and the profiler to look at.

use nestegg::cpu::{Event, Instruction, Registers};
use nestegg::ppu::Mask;
use nestegg::{Access, AccessKind, Console};

use crate::symbols::Place;

pub(crate) const RAM_SIZE: usize = 0x800;
pub(crate) const VISIBLE_LINES: u16 = 240;

/// The addresses of the registers that are watched.
pub(crate) mod register {
    pub(crate) const PPU_CTRL: u16 = 0x2000;
    pub(crate) const PPU_MASK: u16 = 0x2001;
    pub(crate) const OAM_DATA: u16 = 0x2004;
    pub(crate) const PPU_SCROLL: u16 = 0x2005;
    pub(crate) const PPU_ADDR: u16 = 0x2006;
    pub(crate) const PPU_DATA: u16 = 0x2007;
    pub(crate) const PAD_1: u16 = 0x4016;
    pub(crate) const PAD_2: u16 = 0x4017;
}

/// The first of an address's mirrors.
pub(crate) fn unmirrored(address: u16) -> u16 {
    match address {
        0..0x2000 => address % RAM_SIZE as u16,
        0x2000..0x4000 => address & 0x2007,
        _ => address,
    }
}

/// Whether the PPU is set to draw, be it in vblank or not.
pub(crate) fn picture_is_on(console: &Console) -> bool {
    console
        .ppu()
        .mask()
        .intersects(Mask::BACKGROUND | Mask::SPRITES)
}

/// What a step did to the flow of control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flow {
    #[default]
    Onward,
    Branch,
    Jump,
    JumpIndirect,
    Call,
    Return,
    /// An NMI, an IRQ or a `BRK`.
    Interrupt,
    ReturnFromInterrupt,
    SetStack,
    Reset,
}

/// One step that has just run.
#[derive(Debug, Default)]
pub(crate) struct Executed {
    /// Where it started.
    pub(crate) place: Place,
    /// Where the step before it started.
    pub(crate) previous_place: Place,
    /// None for an interrupt or a reset.
    pub(crate) opcode: Option<u8>,
    pub(crate) flow: Flow,
    pub(crate) before: Registers,
    pub(crate) after: Registers,
    pub(crate) cycles: u64,
    pub(crate) accesses: Vec<Access>,
    /// As the step began: DMA comes before the instruction that it holds up, which may change it.
    picture_was_on: bool,
}

impl Executed {
    /// Whether the PPU was using its memory at the time of one of the accesses.
    pub(crate) fn during_render(&self, console: &Console, access: &Access) -> bool {
        let pre_render = console.region().scanlines() - 1;
        (access.scanline < VISIBLE_LINES || access.scanline == pre_render) && self.picture_was_on
    }

    /// The instruction's name and mode. Its operand is not filled in.
    pub(crate) fn instruction(&self) -> Option<Instruction> {
        self.opcode.map(|opcode| Instruction::decode(0, |_| opcode))
    }

    /// One access for each of the CPU's own cycles, without DMA's.
    pub(crate) fn cpu_accesses(&self) -> impl DoubleEndedIterator<Item = &Access> {
        let by_cpu = |access: &&Access| matches!(access.kind, AccessKind::Read | AccessKind::Write);
        self.accesses.iter().filter(by_cpu)
    }
}

/// Runs a frame, and shows `observer` each step once it has run. The PPU runs late meanwhile: its
/// registers are right, but only an [`Access`] knows where the beam is.
pub(crate) fn run_frame(console: &mut Console, mut observer: impl FnMut(&Console, &Executed)) {
    let mut executed = Executed {
        place: Place::of_pc(console),
        after: console.registers(),
        ..Executed::default()
    };
    loop {
        executed.before = executed.after;
        executed.previous_place = executed.place;
        executed.place = Place::new(console, executed.before.pc);
        executed.picture_was_on = picture_is_on(console);
        executed.accesses.clear();
        let step = console.step_late(|access| executed.accesses.push(access));
        executed.after = console.registers();
        executed.cycles = step.cycles.into();
        let fetched = executed.cpu_accesses().next().map(|fetch| fetch.value);
        executed.opcode = fetched.filter(|_| step.event == Event::Instruction);
        executed.flow = match (step.event, executed.opcode) {
            (Event::Reset, _) => Flow::Reset,
            (Event::Nmi | Event::Irq, _) | (_, Some(0x00)) => Flow::Interrupt,
            (_, Some(0x20)) => Flow::Call,
            (_, Some(0x40)) => Flow::ReturnFromInterrupt,
            (_, Some(0x4C)) => Flow::Jump,
            (_, Some(0x60)) => Flow::Return,
            (_, Some(0x6C)) => Flow::JumpIndirect,
            (_, Some(0x9A)) => Flow::SetStack,
            (_, Some(opcode)) if opcode & 0x1F == 0x10 => Flow::Branch,
            _ => Flow::Onward,
        };
        observer(console, &executed);
        if step.frame_ended {
            return;
        }
    }
}
