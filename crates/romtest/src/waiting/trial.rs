//! Trial runs of the CPU alone: no interrupt comes, the PPU stands still and no button is pressed.
//! Work comes to an end under those conditions, and a wait does not.

use std::sync::Arc;

use nestegg::Console;
use nestegg::cpu::{Bus, Cpu, Registers};
use nestegg_symbols::{Place, ROM_START};

use super::{MAX_TURN, is_work};
use crate::observe::{Flow, SPRITE_ZERO_HIT, register, unmirrored};

/// A loop that turns for this long is a wait: three times a delay that counts 16 bits down.
const HORIZON: u64 = 1 << 20;
/// By now the CPU has left the work that it was finishing.
const SETTLED: u64 = 2 * MAX_TURN;

/// A loop that the CPU cannot leave by itself.
#[derive(Debug)]
pub(crate) struct WaitLoop {
    /// Where each turn begins, with the stack pointer there.
    pub(crate) top: Place,
    stack: u8,
    pub(super) longest_turn: u64,
    /// Whether its turns change RAM or the registers.
    pub(crate) stirs: bool,
    /// Whether it ever branches. If not, nothing can end it.
    pub(crate) branches: bool,
    /// What it last read before a branch.
    pub(crate) polls: Option<u16>,
    /// Whether it waits for the sprite 0 hit flag.
    pub(crate) hit_poll: Option<HitPoll>,
    /// A bit for the address of each of its instructions.
    body: Box<[u64; 1024]>,
}

impl WaitLoop {
    #[inline]
    pub(super) fn contains(&self, address: u16) -> bool {
        self.body[usize::from(address / 64)] >> (address % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn is_top(&self, console: &Console, registers: Registers) -> bool {
        (registers.pc, registers.s) == (self.top.address, self.stack)
            && Place::new(console, registers.pc) == self.top
    }
}

/// What a loop that polls the sprite 0 hit flag is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HitPoll {
    /// The hit.
    UntilSet,
    /// The end of vblank, which clears the last frame's hit.
    UntilClear,
}

impl HitPoll {
    /// What the code at `registers.pc` waits for. It is run with the flag clear and with it set,
    /// which works however the test is written, in C as in assembly.
    #[cold]
    pub(crate) fn at(console: &Console, registers: Registers) -> Option<Self> {
        /// A poll must be quick to be of any use for timing.
        const MAX_POLL_CYCLES: u64 = 500;
        let loops_with = |status| {
            let mut world = StillWorld::new(console, status);
            let mut cpu = Cpu::new();
            cpu.set_registers(registers);
            while world.cycles < MAX_POLL_CYCLES && !cpu.is_jammed() {
                cpu.step(&mut world);
                if cpu.registers().pc == registers.pc {
                    return true;
                }
            }
            false
        };
        match (loops_with(0), loops_with(SPRITE_ZERO_HIT)) {
            (true, false) => Some(Self::UntilSet),
            (false, true) => Some(Self::UntilClear),
            _ => None,
        }
    }
}

struct StillWorld<'a> {
    console: &'a Console,
    /// What `$2002` reads as.
    status: u8,
    /// What has been written, by address up to the end of cartridge RAM.
    written: Vec<Option<u8>>,
    cycles: u64,
    changed_at: u64,
    has_worked: bool,
    last_read: u16,
}

impl<'a> StillWorld<'a> {
    fn new(console: &'a Console, status: u8) -> Self {
        Self {
            console,
            status,
            written: vec![None; ROM_START.into()],
            cycles: 0,
            changed_at: 0,
            has_worked: false,
            last_read: 0,
        }
    }

    fn peek(&self, address: u16) -> u8 {
        const NO_BUTTON: u8 = 0x40;
        match unmirrored(address) {
            register::PPU_STATUS => self.status,
            register::PAD_1 | register::PAD_2 => NO_BUTTON,
            address => (self.written.get(usize::from(address)).copied().flatten())
                .unwrap_or_else(|| self.console.peek(address)),
        }
    }
}

impl Bus for StillWorld<'_> {
    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.last_read = unmirrored(address);
        self.peek(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        self.last_read = ROM_START;
        match unmirrored(address) {
            address @ (..register::PPU_CTRL | 0x6000..ROM_START) => {
                if self.peek(address) != value {
                    self.changed_at = self.cycles;
                }
                self.written[usize::from(address)] = Some(value);
            }
            address => self.has_worked |= is_work(address),
        }
    }
}

/// A loop that has kept turning since the trial began.
struct Candidate {
    registers: Registers,
    turned_at: u64,
    turns: u64,
    longest_turn: u64,
    /// When it last came round to other registers.
    changed_at: u64,
}

impl Candidate {
    fn turn(&mut self, registers: Registers, now: u64) {
        if now > SETTLED {
            self.longest_turn = self.longest_turn.max(now - self.turned_at);
        }
        if registers != self.registers {
            self.changed_at = now;
        }
        (self.registers, self.turned_at, self.turns) = (registers, now, self.turns + 1);
    }
}

/// The new wait loop that the CPU is in or about to enter, or else for how long it has none.
pub(super) fn run(console: &Console, known: &[Arc<WaitLoop>]) -> Result<WaitLoop, u64> {
    const VBLANK: u8 = 0x80;
    let mut world = StillWorld::new(console, console.peek(register::PPU_STATUS) & !VBLANK);
    let mut cpu = Cpu::new();
    cpu.set_registers(console.registers());
    let mut candidates: Vec<Candidate> = Vec::new();
    let (mut body, mut branches, mut polled, mut polls) = (Box::new([0; 1024]), false, None, None);
    let mut next_review = SETTLED;
    let stirs = loop {
        let from = cpu.registers().pc;
        let flow = Flow::of_opcode(world.peek(from));
        cpu.step(&mut world);
        let (registers, now) = (cpu.registers(), world.cycles);
        if world.has_worked || cpu.is_jammed() {
            return Err(now);
        }
        if now > SETTLED {
            body[usize::from(from / 64)] |= 1_u64 << (from % 64);
            match flow {
                Flow::Branch => (branches, polls) = (true, polled),
                Flow::Onward if world.last_read < ROM_START => polled = Some(world.last_read),
                _ => {}
            }
        }
        if matches!(flow, Flow::Branch | Flow::Jump) && registers.pc <= from {
            let top = |registers: Registers| (registers.pc, registers.s);
            match candidates
                .iter_mut()
                .find(|candidate| top(candidate.registers) == top(registers))
            {
                Some(candidate) => candidate.turn(registers, now),
                None if now <= MAX_TURN => {
                    let (turns, longest_turn, changed_at) = (0, 0, 0);
                    candidates.push(Candidate {
                        registers,
                        turned_at: now,
                        turns,
                        longest_turn,
                        changed_at,
                    });
                }
                None => {}
            }
        }
        if now < next_review {
            continue;
        }
        next_review = now + MAX_TURN;
        candidates.retain(|candidate| {
            now - candidate.turned_at <= MAX_TURN && candidate.longest_turn <= MAX_TURN
        });
        let is_known = |candidate: &Candidate| {
            known
                .iter()
                .any(|wait| wait.is_top(console, candidate.registers))
        };
        if candidates.is_empty() || candidates.iter().any(is_known) {
            return Err(now);
        }
        let is_still =
            |candidate: &Candidate| candidate.changed_at.max(world.changed_at) + 2 * MAX_TURN < now;
        if now > SETTLED + MAX_TURN && candidates.iter().any(is_still) {
            break false;
        }
        if now >= HORIZON {
            break true;
        }
    };
    // The outermost loop, rather than one in a routine that it calls.
    let outermost = candidates
        .iter()
        .min_by_key(|candidate| (!candidate.registers.s, candidate.turns));
    let Candidate {
        registers,
        longest_turn,
        ..
    } = *outermost.ok_or(world.cycles)?;
    let (top, stack) = (Place::new(console, registers.pc), registers.s);
    Ok(WaitLoop {
        top,
        stack,
        longest_turn,
        stirs,
        branches,
        polls,
        hit_poll: HitPoll::at(console, registers),
        body,
    })
}
