//! Telling waiting from work, and so a lag frame from a good one.
//!
//! The CPU waits when a short loop comes round to the same registers and the same RAM: only an
//! interrupt or the PPU can end that.

use nestegg::cpu::Registers;
use nestegg::{AccessKind, Console};

use crate::observe::{Executed, Flow, picture_is_on, register, unmirrored};
use crate::symbols::ROM_START;

/// The longest turn of a wait loop, in cycles. There is room for one that reads the pads.
const MAX_TURN: u64 = 2000;
/// How many loops are followed at once.
const LOOPS: usize = 64;

/// The machine as it was at the top of a loop.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    registers: Registers,
    memory: u64,
    cycle: u64,
}

/// How one frame was spent.
pub(crate) struct Pace {
    pub(crate) waited_cycles: u64,
    /// Whether the picture was on at both ends. If not, the game was loading.
    pub(crate) shown: bool,
    /// Whether it was shown, and vblank came before the work was done.
    pub(crate) lagged: bool,
}

#[derive(Debug)]
pub(crate) struct Waiting {
    /// By address, up to the end of cartridge RAM.
    ram: Vec<u8>,
    /// A hash of RAM, which also changes whenever something outside RAM may have.
    memory: u64,
    turns: [Turn; LOOPS],
    /// The end of the last turn that was a wait, and its length.
    waited_until: u64,
    turn_length: u64,
    waited_cycles: u64,
    picture_was_on: bool,
}

impl Waiting {
    pub(crate) fn new(console: &Console) -> Self {
        Self {
            ram: (0..ROM_START)
                .map(|address| console.peek(address))
                .collect(),
            memory: 0,
            turns: [Turn::default(); LOOPS],
            waited_until: 0,
            turn_length: 0,
            waited_cycles: 0,
            picture_was_on: picture_is_on(console),
        }
    }

    pub(crate) fn observe(&mut self, console: &Console, step: &Executed) {
        match step.flow {
            Flow::Branch | Flow::Jump if step.after.pc <= step.before.pc => {
                self.loop_back(step.after, console.cycles());
            }
            Flow::Interrupt | Flow::Reset => self.memory = self.memory.wrapping_add(1),
            _ => {}
        }
        for write in step
            .accesses
            .iter()
            .filter(|access| access.kind == AccessKind::Write)
        {
            let change = match unmirrored(write.address) {
                address @ (..register::PPU_CTRL | 0x6000..ROM_START) => {
                    let old = std::mem::replace(&mut self.ram[usize::from(address)], write.value);
                    u64::from(write.value)
                        .wrapping_sub(old.into())
                        .wrapping_mul(weight(address))
                }
                register::PPU_DATA | 0x4020.. => 1,
                _ => 0,
            };
            self.memory = self.memory.wrapping_add(change);
        }
    }

    fn loop_back(&mut self, registers: Registers, cycle: u64) {
        let memory = self.memory;
        let slot = &mut self.turns[usize::from(registers.pc) % LOOPS];
        let last = std::mem::replace(
            slot,
            Turn {
                registers,
                memory,
                cycle,
            },
        );
        if (last.registers, last.memory) == (registers, memory) && cycle - last.cycle <= MAX_TURN {
            self.waited_cycles += cycle - last.cycle.max(self.waited_until);
            self.waited_until = cycle;
            self.turn_length = cycle - last.cycle;
        }
    }

    pub(crate) fn end_frame(&mut self, console: &Console) -> Pace {
        /// A sample fetch may lengthen a turn by this much.
        const DMA_CYCLES: u64 = 4;
        let is_waiting = console.cycles() - self.waited_until <= self.turn_length + DMA_CYCLES;
        let is_on = picture_is_on(console);
        let shown = std::mem::replace(&mut self.picture_was_on, is_on) && is_on;
        Pace {
            waited_cycles: std::mem::take(&mut self.waited_cycles),
            shown,
            lagged: shown && !is_waiting,
        }
    }
}

/// A large number for each address, unrelated to its neighbours'.
fn weight(address: u16) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let spread = (u64::from(address) + 1).wrapping_mul(GOLDEN_RATIO);
    (spread ^ spread >> 29).wrapping_mul(GOLDEN_RATIO)
}
