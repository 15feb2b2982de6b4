//! Running one step at a time, for a call stack, a checker or a debugger to look at.

use std::ops::ControlFlow;

use nestegg::cpu::{Event, Instruction, Registers};
use nestegg::{AccessKind, BusCycle, Console, Observed, Observer};

use crate::place::Place;

/// What a step did to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Nothing.
    Onward,
    /// A branch, taken or not.
    Branch,
    /// `JMP`.
    Jump,
    /// `JMP` through a pointer.
    JumpIndirect,
    /// `JSR`.
    Call,
    /// `RTS`.
    Return,
    /// An NMI, an IRQ or a `BRK`.
    Interrupt,
    /// `RTI`.
    ReturnFromInterrupt,
    /// `TXS`.
    SetStack,
    /// The reset sequence.
    Reset,
}

impl Flow {
    const OF_OPCODES: [Self; 256] = {
        let (mut flows, mut branch) = ([Self::Onward; 256], 0x10);
        while branch < 0x100 {
            flows[branch] = Self::Branch;
            branch += 0x20;
        }
        flows[0x00] = Self::Interrupt;
        flows[0x20] = Self::Call;
        flows[0x40] = Self::ReturnFromInterrupt;
        flows[0x4C] = Self::Jump;
        flows[0x60] = Self::Return;
        flows[0x6C] = Self::JumpIndirect;
        flows[0x9A] = Self::SetStack;
        flows
    };

    /// What an instruction with this opcode does.
    #[inline]
    pub fn of_opcode(opcode: u8) -> Self {
        Self::OF_OPCODES[usize::from(opcode)]
    }
}

/// One instruction, interrupt or reset that has just run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Executed<'a> {
    /// Where it started.
    pub place: Place,
    /// Where the next step starts.
    pub next: Place,
    /// Whether it was an instruction, and if not, what.
    pub event: Event,
    /// None for an interrupt or a reset.
    pub opcode: Option<u8>,
    /// What it did to the flow of control.
    pub flow: Flow,
    /// The registers as it began.
    pub before: Registers,
    /// The registers as it ended.
    pub after: Registers,
    /// Each of its cycles, with dummy reads and DMA.
    pub bus: &'a [BusCycle],
}

impl Executed<'_> {
    /// The last cycle, in which an instruction that has an operand in memory reads or writes it.
    #[inline]
    #[expect(clippy::missing_panics_doc, reason = "every step takes a cycle")]
    pub fn last(&self) -> BusCycle {
        *self.bus.last().expect("every step takes a cycle")
    }

    /// Whether it may have done more than use the console's RAM and read ROM. Few steps do.
    #[inline]
    pub fn reaches_devices(&self) -> bool {
        /// No instruction takes longer, unless DMA holds it up.
        const LONGEST_INSTRUCTION: usize = 8;
        let last = self.last();
        last.address >= 0x2000 && (last.address < 0x8000 || last.kind == AccessKind::Write)
            || self.bus.len() > LONGEST_INSTRUCTION
    }

    /// The instruction's name and mode. Its operand is not filled in.
    #[inline]
    pub fn instruction(&self) -> Option<Instruction> {
        self.opcode.map(|opcode| Instruction::decode(0, |_| opcode))
    }

    /// The CPU's own cycles, without DMA's, each with its index in `bus`.
    #[inline]
    pub fn cpu_cycles(&self) -> impl DoubleEndedIterator<Item = (usize, BusCycle)> {
        let cycles = self.bus.iter().copied().enumerate();
        cycles.filter(|(_, cycle)| matches!(cycle.kind, AccessKind::Read | AccessKind::Write))
    }

    /// How many cycles ago the one with this index in `bus` ended.
    #[inline]
    pub fn age_of(&self, index: usize) -> u64 {
        (self.bus.len() - 1 - index) as u64
    }
}

/// What looks at each step.
pub trait Onlooker {
    /// Sees a step that has just run, and may stop the run.
    fn step(&mut self, console: &Console, step: &Executed) -> ControlFlow<()>;

    /// Whether the turn of a loop that has just ended may be repeated unseen for this many cycles.
    /// If so, they are to be counted.
    fn skip(&mut self, _turn: u64, _cycles: u64) -> bool {
        false
    }
}

impl<F: FnMut(&Console, &Executed) -> ControlFlow<()>> Onlooker for F {
    fn step(&mut self, console: &Console, step: &Executed) -> ControlFlow<()> {
        self(console, step)
    }
}

/// Runs to the end of the frame or until `on_step` breaks, showing it each step once that has run,
/// and returns whether the frame has ended.
///
/// Within `on_step` the PPU and APU may be late, as for [`Console::step_late`].
pub fn run_observed(
    console: &mut Console,
    mut on_step: impl FnMut(&Console, &Executed) -> ControlFlow<()>,
) -> bool {
    run_with(console, &mut on_step)
}

/// As [`run_observed`], for an [`Onlooker`] that may let wait loops be skipped.
pub fn run_with(console: &mut Console, onlooker: &mut impl Onlooker) -> bool {
    let next = Place::of_pc(console);
    console.run_observed(&mut Decoder { onlooker, next })
}

struct Decoder<'a, T> {
    onlooker: &'a mut T,
    /// Found before the step, which may switch its own bank out.
    next: Place,
}

impl<T: Onlooker> Observer for Decoder<'_, T> {
    #[inline]
    fn step(&mut self, console: &Console, step: &Observed) -> ControlFlow<()> {
        let &Observed {
            event,
            before,
            after,
            bus,
            ..
        } = step;
        let (opcode, flow) = match event {
            Event::Instruction => {
                let fetch = bus.iter().find(|cycle| cycle.kind == AccessKind::Read);
                let opcode = fetch.map_or(0, |fetch| fetch.value);
                (Some(opcode), Flow::of_opcode(opcode))
            }
            Event::Reset => (None, Flow::Reset),
            Event::Nmi | Event::Irq => (None, Flow::Interrupt),
            Event::Jammed => (None, Flow::Onward),
        };
        let next = Place::new(console, after.pc);
        let place = std::mem::replace(&mut self.next, next);
        let step = Executed {
            place,
            next,
            event,
            opcode,
            flow,
            before,
            after,
            bus,
        };
        self.onlooker.step(console, &step)
    }

    fn skip_laps(&mut self, laps: u32, lap_cycles: u32) -> bool {
        let turn = u64::from(lap_cycles);
        self.onlooker.skip(turn, u64::from(laps) * turn)
    }
}
