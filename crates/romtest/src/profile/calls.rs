//! The tree of calls, followed by watching the stack pointer.
//!
//! 6502 programs jump to routines, return through addresses that they pushed, and drop return
//! addresses, so calls and returns cannot simply be paired. A call lasts for as long as its return
//! address is on the stack.

use std::collections::HashMap;

use nestegg::Console;

use crate::Symbols;
use crate::observe::{Executed, Flow};
use crate::symbols::Place;

/// A runaway program makes new paths without end. Past this many, callees count as their caller.
const MAX_PATHS: usize = 1 << 16;
const VECTORS: [(u16, &str); 3] = [(0xFFFC, "[reset]"), (0xFFFA, "[nmi]"), (0xFFFE, "[irq]")];
/// Higher than the stack pointer can be.
const NEVER_RETURNS: u16 = 0x100;

/// A routine, reached through one chain of callers.
#[derive(Debug)]
pub(super) struct Path {
    pub(super) caller: Option<usize>,
    pub(super) routine: usize,
    pub(super) calls: u64,
    pub(super) cycles: u64,
    cycles_this_frame: u64,
}

#[derive(Clone, Copy, Debug)]
struct Active {
    path: usize,
    /// The stack pointer once this has returned.
    returns_at: u16,
    was_jumped_to: bool,
}

#[derive(Debug)]
pub(super) struct Calls {
    symbols: Symbols,
    /// Where each routine starts.
    pub(super) routines: Vec<Place>,
    pub(super) paths: Vec<Path>,
    routine_at: HashMap<Place, usize>,
    path_to: HashMap<(Option<usize>, Place), usize>,
    active: Vec<Active>,
    ran_this_frame: Vec<usize>,
}

impl Calls {
    pub(super) fn new(symbols: Symbols) -> Self {
        Self {
            symbols,
            routines: Vec::new(),
            paths: Vec::new(),
            routine_at: HashMap::new(),
            path_to: HashMap::new(),
            active: Vec::new(),
            ran_this_frame: Vec::new(),
        }
    }

    pub(super) fn observe(&mut self, console: &Console, step: &Executed) {
        let target = || Place::new(console, step.after.pc);
        let stack_before = u16::from(step.before.s);
        if step.flow == Flow::Reset {
            self.active.clear();
            self.enter(None, target(), NEVER_RETURNS, false);
        } else if self.active.is_empty() {
            self.enter(None, step.place, NEVER_RETURNS, false);
        }
        // A call's cycles go to the routine called, as its return's do.
        if matches!(step.flow, Flow::Call | Flow::Interrupt) {
            self.unwind(stack_before);
            // A handler is no part of whatever it happened to interrupt.
            let caller = (step.flow == Flow::Call).then(|| self.current().path);
            self.enter(caller, target(), stack_before, false);
        }
        self.spend(step.cycles);
        match step.flow {
            Flow::Return => {
                let returned = self.unwind(step.after.s.into());
                if !returned {
                    self.jump(target());
                }
            }
            // `TXS` ends no call until the next push, since fast VRAM copies borrow the pointer.
            Flow::ReturnFromInterrupt => _ = self.unwind(step.after.s.into()),
            Flow::JumpIndirect => self.jump(target()),
            Flow::Jump if self.is_routine(target()) => self.jump(target()),
            _ => {}
        }
    }

    fn is_routine(&self, place: Place) -> bool {
        self.routine_at.contains_key(&place) || self.symbols.starts_routine(place)
    }

    fn current(&self) -> Active {
        *self
            .active
            .last()
            .expect("the outermost routine never returns")
    }

    fn spend(&mut self, cycles: u64) {
        let index = self.current().path;
        let path = &mut self.paths[index];
        if path.cycles_this_frame == 0 {
            self.ran_this_frame.push(index);
        }
        path.cycles_this_frame += cycles;
    }

    /// Ends every call whose return address is gone, and says whether there was one.
    fn unwind(&mut self, stack: u16) -> bool {
        let depth = self.active.len();
        while self
            .active
            .pop_if(|active| active.returns_at <= stack)
            .is_some()
        {}
        self.active.len() < depth
    }

    /// A routine that is jumped to counts as called, and returns when its caller does. Of a chain
    /// of jumps only the latest is kept, or a loop of them would nest without end.
    fn jump(&mut self, target: Place) {
        let starts_at = |active: Active| self.routines[self.paths[active.path].routine];
        if starts_at(self.current()) == target {
            return;
        }
        self.active.pop_if(|active| active.was_jumped_to);
        let caller = self.current();
        if self.routines[self.paths[caller.path].routine] != target {
            self.enter(Some(caller.path), target, caller.returns_at, true);
        }
    }

    fn enter(&mut self, caller: Option<usize>, start: Place, returns_at: u16, was_jumped_to: bool) {
        let path = match (self.path_to.get(&(caller, start)), caller) {
            (Some(&path), _) => path,
            (None, Some(caller)) if self.paths.len() >= MAX_PATHS => caller,
            (None, _) => self.add_path(caller, start),
        };
        self.paths[path].calls += 1;
        self.active.push(Active {
            path,
            returns_at,
            was_jumped_to,
        });
    }

    fn add_path(&mut self, caller: Option<usize>, start: Place) -> usize {
        let routine = *self.routine_at.entry(start).or_insert_with(|| {
            self.routines.push(start);
            self.routines.len() - 1
        });
        self.path_to.insert((caller, start), self.paths.len());
        self.paths.push(Path {
            caller,
            routine,
            calls: 0,
            cycles: 0,
            cycles_this_frame: 0,
        });
        self.paths.len() - 1
    }

    /// The paths that ran in the frame that has ended, each with its own cycles.
    pub(super) fn end_frame(&mut self) -> Vec<(usize, u64)> {
        let close = |index: usize| {
            let path = &mut self.paths[index];
            let cycles = std::mem::take(&mut path.cycles_this_frame);
            path.cycles += cycles;
            (index, cycles)
        };
        self.ran_this_frame.drain(..).map(close).collect()
    }

    /// The routines of a path, from the innermost out.
    pub(super) fn chain(&self, path: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(path), |&path| self.paths[path].caller)
            .map(|path| self.paths[path].routine)
    }

    /// A label file lists only exported names, so a handler often has none; and cc65's start-up code
    /// is exported as `_exit`.
    pub(super) fn name(&self, routine: usize, console: &Console) -> String {
        let place = self.routines[routine];
        let label = self.symbols.name_at(place);
        let is_its_own = label
            .as_ref()
            .is_some_and(|label| !label.contains('+') && label != "_exit");
        let vector = |at: u16| u16::from_le_bytes([console.peek(at), console.peek(at + 1)]);
        match VECTORS
            .iter()
            .find(|&&(at, _)| Place::new(console, vector(at)) == place)
        {
            Some((_, name)) if !is_its_own => (*name).to_owned(),
            _ => label.unwrap_or_else(|| format!("${:04X}", place.address)),
        }
    }
}
