//! Telling waiting from work, and so a lag frame from a good one.
//!
//! The CPU waits when it is in a short loop that only an interrupt, the PPU or a player can end.
//! Most such loops come round to the same registers and the same RAM. One that stirs a random
//! number does not, and is known by running it on in a world where nothing happens.

mod trial;

use std::ops::ControlFlow;
use std::sync::Arc;

use nestegg::cpu::Registers;
use nestegg::{AccessKind, Console};
use nestegg_symbols::{Place, ROM_START};

use crate::observe::{Executed, Flow, Onlooker, picture_is_on, register, unmirrored};

pub(crate) use trial::WaitLoop;

/// The longest turn of a wait loop, in cycles. There is room for one that reads the pads.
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
}

/// How one frame was spent.
pub(crate) struct Pace {
    /// The cycles outside wait loops.
    pub(crate) busy_cycles: u64,
    /// Whether the picture was on at both ends. If not, the game was loading.
    pub(crate) shown: bool,
    /// Whether it was shown, and vblank came before the work was done.
    pub(crate) lagged: bool,
    /// Whether, handlers aside, the CPU read no pad, and either never left a wait or never began one.
    pub(crate) stuck: bool,
    /// Whether an interrupt came and went while it was in `wait`.
    pub(crate) was_interrupted: bool,
    /// The loop in which the frame ended.
    pub(crate) wait: Option<Arc<WaitLoop>>,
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
    frame: FrameSoFar,
}

#[derive(Clone, Debug, Default)]
struct FrameSoFar {
    start: u64,
    waited_cycles: u64,
    picture_was_on: bool,
    began_in_wait: bool,
    /// The wait in which it began, until the CPU leaves that other than for a handler.
    still_in: Option<Arc<WaitLoop>>,
    /// The stack pointer to which a handler that interrupted that wait will return.
    in_handler: Option<u8>,
    was_interrupted: bool,
    read_pads: bool,
}

impl FrameSoFar {
    fn new(console: &Console, wait: Option<Arc<WaitLoop>>) -> Self {
        Self {
            start: console.cycles(),
            picture_was_on: picture_is_on(console),
            began_in_wait: wait.is_some(),
            still_in: wait,
            ..Self::default()
        }
    }

    #[inline]
    fn follow_wait(&mut self, step: &Executed) {
        let Some(wait) = &self.still_in else {
            return;
        };
        match (self.in_handler, step.flow) {
            (None, Flow::Interrupt) => self.in_handler = Some(step.before.s),
            (None, _) if !wait.contains(step.after.pc) => self.still_in = None,
            (Some(stack), Flow::ReturnFromInterrupt) if step.after.s == stack => {
                (self.in_handler, self.was_interrupted) = (None, true);
            }
            _ => {}
        }
    }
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
            frame: FrameSoFar::new(console, None),
        }
    }

    #[inline]
    pub(crate) fn observe(&mut self, console: &Console, step: &Executed) {
        self.frame.follow_wait(step);
        match step.flow {
            Flow::Onward => self.access(step),
            Flow::Branch | Flow::Jump if step.after.pc <= step.before.pc => {
                self.loop_back(console, step.after);
            }
            Flow::Interrupt | Flow::Reset => self.memory = self.memory.wrapping_add(1),
            _ => {}
        }
    }

    #[inline]
    fn access(&mut self, step: &Executed) {
        let last = step.last();
        if last.kind != AccessKind::Write {
            let is_pad = matches!(last.address, register::PAD_1 | register::PAD_2);
            self.frame.read_pads |= is_pad && self.frame.in_handler.is_none();
            return;
        }
        let change = match unmirrored(last.address) {
            address @ (..register::PPU_CTRL | 0x6000..ROM_START) => {
                let old = std::mem::replace(&mut self.ram[usize::from(address)], last.value);
                (u64::from(last.value).wrapping_sub(old.into())).wrapping_mul(weight(address))
            }
            address => is_work(address).into(),
        };
        self.memory = self.memory.wrapping_add(change);
    }

    #[inline]
    fn loop_back(&mut self, console: &Console, registers: Registers) {
        let (memory, cycle) = (self.memory, console.cycles());
        let slot = &mut self.turns[usize::from(registers.pc) % LOOPS];
        let (last, length) = (*slot, cycle - slot.cycle);
        let goes_on = last.registers.pc == registers.pc && length <= MAX_TURN;
        let since = if goes_on { last.since } else { cycle };
        *slot = Turn {
            registers,
            memory,
            cycle,
            since,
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
        self.frame.waited_cycles += cycles.end.saturating_sub(start);
        (self.waited_until, self.turn_length, self.waited_at) = (cycles.end, turn_length, top);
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

    fn is_waiting(&self, console: &Console) -> bool {
        console.cycles().saturating_sub(self.waited_until) <= self.turn_length + DMA_CYCLES
    }

    fn current_wait(&self, console: &Console) -> Option<Arc<WaitLoop>> {
        let is_current = |wait: &&Arc<WaitLoop>| {
            wait.contains(self.waited_at)
                && wait.contains(console.registers().pc)
                && Place::new(console, wait.top.address) == wait.top
        };
        let wait = self.known.iter().find(is_current);
        wait.filter(|_| self.is_waiting(console)).cloned()
    }

    /// Finds out whether the CPU is in a wait loop that is not known yet.
    fn learn(&mut self, console: &Console) {
        let wait = match trial::run(console, &self.known) {
            Ok(wait) => Arc::new(wait),
            Err(cycles) => return self.busy_until = console.cycles() + cycles,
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
        let shown = frame.picture_was_on && self.frame.picture_was_on;
        let never_left = frame.still_in.is_some() && frame.in_handler.is_none();
        let never_waited = !frame.began_in_wait && frame.waited_cycles == 0;
        Pace {
            busy_cycles: (console.cycles() - frame.start).saturating_sub(frame.waited_cycles),
            shown,
            lagged: shown && !self.is_waiting(console),
            stuck: (never_left || never_waited) && !frame.read_pads,
            was_interrupted: frame.was_interrupted,
            wait,
        }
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
