//! The tree of calls, with the cycles of each path through it.

use nestegg::Console;
use nestegg_symbols::{CallStack, Entry, Executed, Flow, Place, Symbols};
use rustc_hash::FxHashMap;

/// A runaway program makes new paths without end. Past this many, callees count as their caller.
const MAX_PATHS: usize = 1 << 16;
const VECTORS: [(u16, &str); 3] = [(0xFFFC, "[reset]"), (0xFFFA, "[nmi]"), (0xFFFE, "[irq]")];

/// A routine, reached through one chain of callers.
#[derive(Debug)]
pub(super) struct Path {
    pub(super) caller: Option<usize>,
    pub(super) routine: usize,
    pub(super) calls: u64,
    pub(super) cycles: u64,
    cycles_this_frame: u64,
}

#[derive(Debug)]
pub(super) struct Calls {
    symbols: Symbols,
    stack: CallStack,
    /// Where each routine starts.
    pub(super) routines: Vec<Place>,
    pub(super) paths: Vec<Path>,
    routine_at: FxHashMap<Place, usize>,
    path_to: FxHashMap<(Option<usize>, Place), usize>,
    /// The path of each of the stack's frames.
    active: Vec<usize>,
    /// The innermost routine's cycles that its path does not have yet.
    unspent: u64,
    ran_this_frame: Vec<usize>,
}

impl Calls {
    pub(super) fn new(symbols: &Symbols, console: &Console) -> Self {
        let mut calls = Self {
            symbols: symbols.clone(),
            stack: CallStack::new(symbols, console),
            routines: Vec::new(),
            paths: Vec::new(),
            routine_at: FxHashMap::default(),
            path_to: FxHashMap::default(),
            active: Vec::new(),
            unspent: 0,
            ran_this_frame: Vec::new(),
        };
        calls.enter();
        calls
    }

    #[inline]
    pub(super) fn observe(&mut self, console: &Console, step: &Executed) {
        let cycles = step.bus.len() as u64;
        let entered = self.stack.follow(console, step);
        if !entered && self.stack.depth() == self.active.len() {
            self.unspent += cycles;
            return;
        }
        // A call's cycles go to the routine called, as its return's do.
        let is_call = matches!(step.flow, Flow::Call | Flow::Interrupt | Flow::Reset);
        self.unspent += if is_call { 0 } else { cycles };
        self.spend();
        self.active
            .truncate(self.stack.depth() - usize::from(entered));
        if entered {
            self.enter();
        }
        self.unspent = if is_call { cycles } else { 0 };
    }

    /// Whether the last cycles, this many, were all the innermost routine's own.
    pub(super) fn has_stayed(&self, cycles: u64) -> bool {
        self.unspent >= cycles
    }

    pub(super) fn stay(&mut self, cycles: u64) {
        self.unspent += cycles;
    }

    fn spend(&mut self) {
        let Some(&index) = self.active.last().filter(|_| self.unspent > 0) else {
            return;
        };
        let path = &mut self.paths[index];
        if path.cycles_this_frame == 0 {
            self.ran_this_frame.push(index);
        }
        path.cycles_this_frame += std::mem::take(&mut self.unspent);
    }

    fn enter(&mut self) {
        let frame = self.stack.innermost();
        // A handler is no part of whatever it happened to interrupt.
        let is_called = matches!(frame.entry, Entry::Call | Entry::Jump);
        let caller = self.active.last().copied().filter(|_| is_called);
        let path = match (self.path_to.get(&(caller, frame.routine)), caller) {
            (Some(&path), _) => path,
            (None, Some(caller)) if self.paths.len() >= MAX_PATHS => caller,
            (None, _) => self.add_path(caller, frame.routine),
        };
        self.paths[path].calls += 1;
        self.active.push(path);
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
        self.spend();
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
