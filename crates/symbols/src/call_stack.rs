//! The calls that are under way, followed by watching the stack pointer.
//!
//! 6502 programs jump to routines, return through addresses that they pushed, and drop return
//! addresses, so calls and returns cannot simply be paired. A call lasts for as long as its return
//! address is on the stack.

use nestegg::Console;
use nestegg::cpu::Event;
use rustc_hash::FxHashMap;

use crate::place::Place;
use crate::step::{Executed, Flow};
use crate::symbols::Symbols;

/// Higher than the stack pointer can be.
const NEVER_RETURNS: u16 = 0x100;
/// How far cc65's `register` variables lie above its stack pointer in the zero page.
pub(crate) const REGISTER_BANK: u16 = 20;
/// A stack that wraps round could otherwise nest without end.
const MAX_DEPTH: usize = 512;

/// How a routine was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// It is the outermost: the reset handler, or what was running when watching began.
    Start,
    /// By `JSR`.
    Call,
    /// By a jump, so that it returns when its caller does.
    Jump,
    /// By an NMI.
    Nmi,
    /// By an IRQ or a `BRK`.
    Irq,
}

/// A routine that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// Its first instruction.
    pub routine: Place,
    /// Where it is: the next instruction, or the one that called, jumped or was interrupted.
    pub place: Place,
    /// How it was entered.
    pub entry: Entry,
    /// The address of the last `JMP` or taken branch that it ran. It tells which way the routine
    /// came to code that several source lines share.
    pub last_jump: Option<u16>,
    /// The stack pointer once it has returned.
    returns_at: u16,
    /// cc65's stack pointer as it was entered.
    pub(crate) c_stack: Option<u16>,
    /// cc65's `register` variables as it left them, for the routine that it called may use them too.
    pub(crate) register_bank: Option<[u8; 6]>,
}

/// The chain of calls and interrupts that led to where the CPU is. Show it every step from power-on,
/// and keep a clone with each clone of the console.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use nestegg_symbols::{CallStack, Symbols, run_observed};
///
/// let mut console = nestegg::Console::new(&std::fs::read("game.nes")?)?;
/// let symbols = Symbols::beside("game.nes")?;
/// let mut stack = CallStack::new(&symbols, &console);
/// run_observed(&mut console, |console, step| {
///     stack.observe(console, step);
///     ControlFlow::Continue(())
/// });
/// for frame in stack.frames(&console) {
///     println!("{}", symbols.describe(frame.place));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CallStack {
    symbols: Symbols,
    c_stack_pointer: Option<u16>,
    /// The outermost first. There is always one.
    frames: Vec<StackFrame>,
    /// For each place that was called or jumped to, whether a routine starts there.
    is_routine: FxHashMap<Place, bool>,
}

impl CallStack {
    /// Starts with one frame, for what the console is running.
    pub fn new(symbols: &Symbols, console: &Console) -> Self {
        let mut stack = Self {
            symbols: symbols.clone(),
            c_stack_pointer: symbols.c_stack_pointer(console),
            frames: Vec::new(),
            is_routine: FxHashMap::default(),
        };
        stack.start(console, Place::of_pc(console));
        stack
    }

    /// Follows a step that has just run.
    #[inline]
    pub fn observe(&mut self, console: &Console, step: &Executed) {
        let has_jumped = match step.flow {
            Flow::Jump => true,
            Flow::Branch => step.next.address != step.place.address.wrapping_add(2),
            _ => false,
        };
        if has_jumped && let Some(frame) = self.frames.last_mut() {
            frame.last_jump = Some(step.place.address);
        }
        self.follow(console, step);
    }

    /// The routines that are under way, the innermost first.
    pub fn frames(&self, console: &Console) -> Vec<StackFrame> {
        let mut frames: Vec<StackFrame> = self.frames.iter().rev().copied().collect();
        (frames[0].place, frames[0].register_bank) = (Place::of_pc(console), None);
        frames
    }

    /// How many routines are under way.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// How many of them are interrupt handlers.
    pub fn interrupt_depth(&self) -> usize {
        let is_handler = |frame: &&StackFrame| matches!(frame.entry, Entry::Nmi | Entry::Irq);
        self.frames.iter().filter(is_handler).count()
    }

    /// The routine that is running. Its `place` is not kept up to date.
    #[expect(clippy::missing_panics_doc, reason = "there is always one frame")]
    pub fn innermost(&self) -> StackFrame {
        *self
            .frames
            .last()
            .expect("the outermost routine never returns")
    }

    /// As [`observe`](Self::observe), and returns whether the step entered a routine, which is
    /// then the innermost.
    #[inline]
    pub fn follow(&mut self, console: &Console, step: &Executed) -> bool {
        match step.flow {
            // `TXS` ends no call until the next push, since fast VRAM copies borrow the pointer.
            Flow::Onward | Flow::Branch | Flow::SetStack => false,
            Flow::Reset => {
                self.start(console, step.next);
                true
            }
            Flow::Call | Flow::Interrupt => {
                let entry = match (step.flow, step.event) {
                    (Flow::Call, _) => Entry::Call,
                    (_, Event::Nmi) => Entry::Nmi,
                    _ => Entry::Irq,
                };
                self.unwind(step.before.s);
                self.enter(console, step.place, step.next, entry, step.before.s.into())
            }
            Flow::Return => !self.unwind(step.after.s) && self.jump(console, step.place, step.next),
            Flow::ReturnFromInterrupt => {
                self.unwind(step.after.s);
                false
            }
            Flow::JumpIndirect => self.jump(console, step.place, step.next),
            Flow::Jump => {
                let (target, symbols) = (step.next, &self.symbols);
                let known = self.is_routine.entry(target);
                *known.or_insert_with(|| symbols.starts_routine(target))
                    && self.jump(console, step.place, target)
            }
        }
    }

    fn start(&mut self, console: &Console, routine: Place) {
        self.frames.clear();
        self.enter(console, routine, routine, Entry::Start, NEVER_RETURNS);
    }

    /// Ends every call whose return address is gone, and says whether there was one.
    fn unwind(&mut self, stack: u8) -> bool {
        let depth = self.frames.len();
        while self
            .frames
            .pop_if(|frame| frame.returns_at <= stack.into())
            .is_some()
        {}
        self.frames.len() < depth
    }

    /// A routine that is jumped to counts as called, and returns when its caller does. Of a chain
    /// of jumps only the latest is kept, or a loop of them would nest without end.
    fn jump(&mut self, console: &Console, mut from: Place, target: Place) -> bool {
        if self.innermost().routine == target {
            return false;
        }
        if self
            .frames
            .pop_if(|frame| frame.entry == Entry::Jump)
            .is_some()
        {
            from = self.innermost().place;
        }
        let caller = self.innermost();
        caller.routine != target
            && self.enter(console, from, target, Entry::Jump, caller.returns_at)
    }

    fn enter(
        &mut self,
        console: &Console,
        from: Place,
        routine: Place,
        entry: Entry,
        returns_at: u16,
    ) -> bool {
        self.frames.truncate(MAX_DEPTH - 1);
        if let Some(caller) = self.frames.last_mut() {
            let bank =
                |pointer| console.ram()[usize::from(pointer + REGISTER_BANK)..].first_chunk();
            caller.register_bank = self.c_stack_pointer.and_then(bank).copied();
            caller.place = from;
        }
        self.is_routine.insert(routine, true);
        let word =
            |at: u16| u16::from_le_bytes([at, at + 1].map(|at| console.ram()[usize::from(at)]));
        self.frames.push(StackFrame {
            routine,
            place: routine,
            entry,
            last_jump: None,
            returns_at,
            c_stack: self.c_stack_pointer.map(word),
            register_bank: None,
        });
        true
    }
}
