//! Telling waiting from work, and so a lag frame from one that is on time.
//!
//! The CPU waits when it is in a short loop that only an interrupt, the PPU or a player can end.
//! Most such loops start each turn with the same registers and the same RAM. One that stirs a
//! random number does not, so it is recognised by a [`trial`] run in which nothing else happens.

mod frame;
mod game_frames;
mod trial;

use std::ops::ControlFlow;
use std::sync::Arc;

use nestegg::cpu::{Event, Registers};
use nestegg::ppu::Mask;
use nestegg::{AccessKind, Console};
use nestegg_symbols::{Place, ROM_START};

use crate::observe::{Executed, Flow, Onlooker, register, unmirrored};

pub(crate) use frame::Pace;
use frame::{FrameSoFar, LoopEnds, SplitWait, Waited};
pub(crate) use game_frames::GameFrames;
pub(crate) use trial::{HitPoll, WaitLoop};

/// The longest turn of a wait loop, in cycles. There is room for one that reads the controllers.
const MAX_TURN: u64 = 2000;
/// A sample fetch may lengthen a turn by this much.
const DMA_CYCLES: u64 = 4;
/// How many loops are followed at once.
const LOOPS: usize = 64;
/// How many wait loops are remembered.
const MAX_KNOWN: usize = 64;

/// The machine as it was at the top of a loop.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    registers: Registers,
    memory: u64,
    cycle: u64,
    /// When the loop began to turn without a break.
    since: u64,
    /// The address of the instruction that went back to the top.
    bottom: u16,
}

/// The outermost interrupt handler that is running.
#[derive(Clone, Copy, Debug)]
struct Handler {
    /// The stack pointer to which it will return.
    stack: u8,
    /// Whether it is an IRQ's that began in this frame, while the game was waiting.
    is_irq_in_wait: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Waiting {
    /// By address, up to the end of cartridge RAM.
    ram: Vec<u8>,
    /// A hash of RAM, which also changes whenever something outside RAM may have.
    memory: u64,
    turns: [Turn; LOOPS],
    /// When a loop last came round.
    turned_at: u64,
    known: Vec<Arc<WaitLoop>>,
    /// Those of them that stir.
    stirring: Vec<Arc<WaitLoop>>,
    /// A trial has shown that no new wait begins before this.
    busy_until: u64,
    /// The end of the last turn that was a wait, its length, and the top of its loop.
    waited_until: u64,
    turn_length: u64,
    waited_at: u16,
    handler: Option<Handler>,
    /// When an IRQ's handler last returned to a wait.
    resumed_at: u64,
    /// The loop in which the game last waited for vblank.
    vblank_wait: Option<LoopEnds>,
    /// Whether the last frame turned rendering on and off again, as games do to lengthen vblank.
    was_letterboxed: bool,
    frame: FrameSoFar,
}

impl Waiting {
    pub(crate) fn new(console: &Console) -> Self {
        Self {
            ram: (0..ROM_START)
                .map(|address| console.peek(address))
                .collect(),
            memory: 0,
            turns: [Turn::default(); LOOPS],
            turned_at: 0,
            known: Vec::new(),
            stirring: Vec::new(),
            busy_until: 0,
            waited_until: 0,
            turn_length: 0,
            waited_at: 0,
            handler: None,
            resumed_at: 0,
            vblank_wait: None,
            was_letterboxed: false,
            frame: FrameSoFar::new(console, None),
        }
    }

    #[inline]
    pub(crate) fn observe(&mut self, console: &Console, step: &Executed) {
        self.frame.follow_wait(console, step);
        match step.flow {
            Flow::Onward => self.access(step),
            Flow::Branch | Flow::Jump if step.after.pc <= step.before.pc => {
                self.loop_back(console, step.before.pc, step.after);
            }
            Flow::Interrupt | Flow::Reset => self.interrupt(console, step),
            Flow::ReturnFromInterrupt | Flow::SetStack => self.unwind(console, step.after.s),
            _ => {}
        }
    }

    fn interrupt(&mut self, console: &Console, step: &Executed) {
        self.memory = self.memory.wrapping_add(1);
        if step.flow == Flow::Reset {
            self.handler = None;
        } else if self.handler.is_none() {
            let began = console.cycles() - step.bus.len() as u64;
            self.handler = Some(Handler {
                stack: step.before.s,
                is_irq_in_wait: step.event == Event::Irq && self.is_idle(began),
            });
        }
    }

    fn unwind(&mut self, console: &Console, stack: u8) {
        let left = self.handler.take_if(|handler| stack >= handler.stack);
        if left.is_some_and(|handler| handler.is_irq_in_wait) {
            self.resumed_at = console.cycles();
        }
    }

    #[inline]
    fn access(&mut self, step: &Executed) {
        let last = step.last();
        if last.kind != AccessKind::Write {
            let is_controller = matches!(last.address, register::PAD_1 | register::PAD_2);
            self.frame.read_controllers |= is_controller && self.frame.in_handler.is_none();
            return;
        }
        let change = match unmirrored(last.address) {
            address @ (..=0x1FFF | 0x6000..ROM_START) => {
                let old = std::mem::replace(&mut self.ram[usize::from(address)], last.value);
                (u64::from(last.value).wrapping_sub(old.into())).wrapping_mul(weight(address))
            }
            register::PPU_MASK => {
                let mask = Mask::from_bits_retain(last.value);
                self.frame.enabled_rendering |= mask.intersects(Mask::BACKGROUND | Mask::SPRITES);
                0
            }
            address => is_work(address).into(),
        };
        self.memory = self.memory.wrapping_add(change);
    }

    #[inline]
    fn loop_back(&mut self, console: &Console, bottom: u16, registers: Registers) {
        let memory = self.memory;
        let cycle = console.cycles();
        let slot = &mut self.turns[usize::from(registers.pc) % LOOPS];
        let last = *slot;
        let length = cycle - last.cycle;
        let goes_on = last.registers.pc == registers.pc && length <= MAX_TURN;
        let since = if goes_on { last.since } else { cycle };
        *slot = Turn {
            registers,
            memory,
            cycle,
            since,
            bottom,
        };
        self.turned_at = cycle;
        if !goes_on {
            return;
        }
        let longest = if (last.registers, last.memory) == (registers, memory) {
            Some(length)
        } else {
            let wait = self
                .stirring
                .iter()
                .find(|wait| wait.is_top(console, registers));
            wait.map(|wait| wait.longest_turn + DMA_CYCLES)
        };
        if let Some(longest) = longest.filter(|&longest| length <= longest) {
            self.count_wait(registers.pc, last.cycle..cycle, longest);
        }
    }

    #[inline]
    fn count_wait(&mut self, top: u16, cycles: std::ops::Range<u64>, turn_length: u64) {
        let start = cycles.start.max(self.waited_until);
        self.frame
            .add_wait(top, start..cycles.end, self.handler.is_some());
        self.waited_until = cycles.end;
        self.turn_length = turn_length;
        self.waited_at = top;
    }

    /// When a loop last came round.
    pub(crate) fn turned_at(&self) -> u64 {
        self.turned_at
    }

    /// Counts more of the turn that has just ended, if that was a wait.
    pub(crate) fn skip(&mut self, turn: u64, cycles: u64) -> bool {
        let now = self.turned_at;
        let was_wait = (self.waited_until, self.turn_length) == (now, turn);
        if was_wait {
            self.count_wait(self.waited_at, now..now + cycles, turn);
            self.turns[usize::from(self.waited_at) % LOOPS].cycle += cycles;
        }
        was_wait
    }

    fn is_waiting(&self, now: u64) -> bool {
        now.saturating_sub(self.waited_until) <= self.turn_length + DMA_CYCLES
    }

    /// Whether the main program is waiting, even if an IRQ has interrupted it.
    fn is_idle(&self, now: u64) -> bool {
        /// After an interrupt, a loop finishes its turn and makes two more before it counts as a wait.
        const TURNS_TO_SETTLE: u64 = 3;
        let settling = TURNS_TO_SETTLE * (self.turn_length + DMA_CYCLES);
        self.is_waiting(now)
            || self.handler.is_some_and(|handler| handler.is_irq_in_wait)
            || now.saturating_sub(self.resumed_at) <= settling
    }

    fn current_wait(&self, console: &Console) -> Option<Arc<WaitLoop>> {
        let is_current = |wait: &&Arc<WaitLoop>| {
            wait.contains(self.waited_at)
                && wait.contains(console.registers().pc)
                && Place::new(console, wait.top.address) == wait.top
        };
        let wait = self.known.iter().find(is_current);
        wait.filter(|_| self.is_waiting(console.cycles())).cloned()
    }

    /// Finds out whether the CPU is in a wait loop that is not known yet.
    fn learn(&mut self, console: &Console) {
        let wait = match trial::run(console, &self.known) {
            Ok(wait) => Arc::new(wait),
            Err(cycles) => {
                self.busy_until = console.cycles() + cycles;
                return;
            }
        };
        let turn = self.turns[usize::from(wait.top.address) % LOOPS];
        if wait.stirs {
            if turn.registers.pc == wait.top.address && turn.since < turn.cycle {
                let cycles = turn.since.max(self.frame.start)..turn.cycle;
                self.count_wait(wait.top.address, cycles, wait.longest_turn + DMA_CYCLES);
            }
            self.stirring.push(wait.clone());
        }
        self.known.push(wait);
    }

    pub(crate) fn end_frame(&mut self, console: &Console) -> Pace {
        let may_learn = self.known.len() < MAX_KNOWN && console.cycles() >= self.busy_until;
        if may_learn && self.current_wait(console).is_none() {
            self.learn(console);
        }
        let wait = self.current_wait(console);
        let frame = std::mem::replace(&mut self.frame, FrameSoFar::new(console, wait.clone()));

        let now = console.cycles();
        let is_idle = self.is_idle(now);
        let waits_for_split = wait.as_ref().is_some_and(|wait| wait.hit_poll.is_some());
        let is_late = !is_idle || waits_for_split;
        // One wait may have several backward branches, and so several tops.
        let is_current = |waited: &Waited| {
            let turned_last = waited.span.end + self.turn_length >= self.waited_until;
            is_idle && (turned_last || wait.as_ref().is_some_and(|wait| wait.contains(waited.top)))
        };
        let mut busy_cycles = now - frame.start;
        let mut split_wait = None;
        if is_late {
            split_wait = frame.split_wait(is_current);
            self.frame.heading_for = self.vblank_wait;
        } else {
            let current = frame.waits.iter().filter(|waited| is_current(waited));
            busy_cycles = busy_cycles.saturating_sub(current.map(|waited| waited.cycles).sum());
            self.vblank_wait = Some(LoopEnds {
                top: self.waited_at,
                bottom: self.turns[usize::from(self.waited_at) % LOOPS].bottom,
            });
        }
        if let Some(handler) = &mut self.handler {
            handler.is_irq_in_wait = false;
        }
        Pace {
            busy_cycles,
            shown: self.was_shown(&frame),
            is_late,
            split_wait,
            passed_wait_after: frame.passed_wait_after(),
            stuck: frame.is_stuck(),
            was_interrupted: frame.was_interrupted,
            wait,
        }
    }

    /// Whether a frame that has just ended showed the game, rather than the gap between two screens.
    fn was_shown(&mut self, frame: &FrameSoFar) -> bool {
        let ends = [frame.rendering_was_on, self.frame.rendering_was_on];
        let is_letterboxed = ends == [false; 2] && frame.enabled_rendering;
        let was_letterboxed = std::mem::replace(&mut self.was_letterboxed, is_letterboxed);
        ends == [true; 2] || is_letterboxed && was_letterboxed
    }
}

impl Onlooker for Waiting {
    fn step(&mut self, console: &Console, step: &Executed) -> ControlFlow<()> {
        self.observe(console, step);
        ControlFlow::Continue(())
    }

    fn skip(&mut self, turn: u64, cycles: u64) -> bool {
        self.skip(turn, cycles)
    }
}

/// Whether a write to this address, which is not RAM, leaves something behind.
fn is_work(address: u16) -> bool {
    matches!(address, register::PPU_DATA | 0x4020..)
}

/// A large number for each address, unrelated to its neighbours'.
fn weight(address: u16) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let spread = (u64::from(address) + 1).wrapping_mul(GOLDEN_RATIO);
    (spread ^ spread >> 29).wrapping_mul(GOLDEN_RATIO)
}
