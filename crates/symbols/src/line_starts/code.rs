//! The instructions that cc65 made, each with its line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use nestegg::cpu::{Instruction, Mode};

use super::text::Texts;
use super::{Guard, Line, Start, places};
use crate::{Place, Symbols};

/// A branch over a `JMP`, which ca65's `jeq` and its like become when their target is far away.
const LONG_BRANCH_SIZE: u16 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Onward,
    Branch(u16),
    Jump(u16),
    /// `RTS`, or a jump through a pointer.
    Elsewhere,
}

/// One instruction, or the two of a long branch.
pub(super) struct Op {
    pub(super) place: Place,
    pub(super) instruction: Instruction,
    pub(super) exit: Exit,
    pub(super) line: Line,
    size: u16,
}

impl Op {
    pub(super) fn target(&self) -> Option<u16> {
        match self.exit {
            Exit::Branch(target) | Exit::Jump(target) => Some(target),
            Exit::Onward | Exit::Elsewhere => None,
        }
    }

    pub(super) fn is_branch(&self) -> bool {
        matches!(self.exit, Exit::Branch(_))
    }

    pub(super) fn falls_through(&self) -> bool {
        matches!(self.exit, Exit::Onward | Exit::Branch(_))
    }

    /// The address of the instruction that goes to the target.
    pub(super) fn jump(&self) -> u16 {
        self.when_taken().place.address
    }

    /// A start that counts only if the CPU is about to go to the target.
    pub(super) fn when_taken(&self) -> Start {
        if self.size == LONG_BRANCH_SIZE {
            return after(self.place, self.instruction.size()).into();
        }
        let guard = Guard {
            branch: self.is_branch().then_some(self.instruction.opcode),
            ..Guard::default()
        };
        let place = self.place;
        Start { place, guard }
    }
}

fn after(place: Place, distance: u16) -> Place {
    Place {
        address: place.address.wrapping_add(distance),
        rom_offset: place.rom_offset.map(|start| start + usize::from(distance)),
    }
}

/// Compiled code with no gap in it: one or more whole functions.
pub(super) struct Run {
    /// There is at least one.
    pub(super) ops: Vec<Op>,
    /// For each address, the indices of the ops that go there.
    jumps: HashMap<u16, Vec<usize>>,
}

impl Run {
    fn new(ops: Vec<Op>) -> Self {
        let mut jumps = HashMap::<u16, Vec<usize>>::new();
        for (index, op) in ops.iter().enumerate() {
            if let Some(target) = op.target() {
                jumps.entry(target).or_default().push(index);
            }
        }
        Self { ops, jumps }
    }

    pub(super) fn offsets(&self) -> Range<usize> {
        let last = &self.ops[self.ops.len() - 1];
        let offset = |op: &Op| op.place.rom_offset.unwrap_or_default();
        offset(&self.ops[0])..offset(last) + usize::from(last.size)
    }

    /// The index of the op that another one goes to, if that is in this run.
    pub(super) fn target_of(&self, op: &Op) -> Option<usize> {
        let address = |op: &Op| op.place.address;
        self.ops.binary_search_by_key(&op.target()?, address).ok()
    }

    /// The indices of the ops that go to an address.
    pub(super) fn jumps_to(&self, address: u16) -> impl Iterator<Item = usize> {
        self.jumps.get(&address).into_iter().flatten().copied()
    }

    /// Each stretch of ops that are on one line.
    pub(super) fn blocks(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let stretches = self.ops.chunk_by(|one, next| one.line == next.line);
        let ranges = stretches.map(|ops| {
            end += ops.len();
            end - ops.len()..end
        });
        ranges.collect()
    }

    /// The optimiser may leave one instruction of another line in the middle of a statement: a
    /// load that it has moved, or the branch of a 16-bit comparison in a condition of several lines.
    fn adopt_strays(&mut self, texts: &Texts) {
        for index in 1..self.ops.len().saturating_sub(1) {
            let [before, op, next] = [index - 1, index, index + 1].map(|at| &self.ops[at]);
            let text = texts.of(&before.line);
            let is_loop_body = text.has(&["for", "while"]) && text.is_balanced();
            if before.line == next.line && op.falls_through() && !is_loop_body {
                self.ops[index].line = before.line.clone();
            }
        }
    }

    /// cc65 puts the comparisons of a `switch` on the line of its closing brace.
    fn move_switch_tests(&mut self, texts: &Texts) {
        for block in self.blocks() {
            let ops = &self.ops[block.clone()];
            if texts.of(&ops[0].line).code != "}" || !ops.iter().any(Op::is_branch) {
                continue;
            }
            let Some(first_case) = self.ops.get(block.end).map(|op| &op.line) else {
                continue;
            };
            if first_case.path != ops[0].line.path || first_case.number > ops[0].line.number {
                continue;
            }
            let is_switch = |&number: &usize| texts.near(first_case, number).has(&["switch"]);
            if let Some(number) = (1..first_case.number).rfind(is_switch) {
                for op in &mut self.ops[block] {
                    op.line.number = number;
                }
            }
        }
    }
}

/// The code in ROM, in order. Code that runs in RAM cannot be read before the game has put it
/// there, so each stretch of that is returned as a plain start.
pub(super) fn decode(
    symbols: &Symbols,
    rom: &[u8],
    texts: &Texts,
) -> (Vec<Run>, Vec<(Line, Start)>) {
    let mut ops = Vec::new();
    let mut in_ram = Vec::new();
    for (target, size, source) in symbols.compiled_by_cc65() {
        let (Some(path), Some(place)) = (source.path, places(target).next()) else {
            continue;
        };
        let line = Line {
            path: path.into(),
            number: source.line,
        };
        let offset = place.rom_offset;
        match offset.and_then(|offset| rom.get(offset..offset + size)) {
            Some(bytes) => decode_stretch(bytes, place, &line, &mut ops),
            None => in_ram.push((line, place.into())),
        }
    }
    let mut runs = Vec::<Vec<Op>>::new();
    for op in ops {
        let leads_here = |last: &Op| after(last.place, last.size) == op.place;
        match runs.last_mut() {
            Some(run) if run.last().is_some_and(leads_here) => run.push(op),
            _ => runs.push(vec![op]),
        }
    }
    let runs = runs.into_iter().map(|ops| {
        let mut run = Run::new(join_early_returns(ops, texts));
        run.move_switch_tests(texts);
        run.adopt_strays(texts);
        run
    });
    (runs.collect(), in_ram)
}

/// A branch to a function's final `JMP` may become a branch over a copy of it, which keeps the line
/// of the closing brace. The two are a long branch like any other.
fn join_early_returns(ops: Vec<Op>, texts: &Texts) -> Vec<Op> {
    let targets: HashSet<u16> = ops.iter().filter_map(Op::target).collect();
    let mut joined = Vec::<Op>::new();
    let mut ops = ops.into_iter().peekable();
    while let Some(op) = ops.next() {
        if let Exit::Jump(target) = op.exit
            && let Some(branch) = joined.last_mut()
            && let Some(next) = ops.peek()
            && branch.exit == Exit::Branch(next.place.address)
            && branch.size + op.size == LONG_BRANCH_SIZE
            && !targets.contains(&op.place.address)
            && next.line.number < op.line.number
            && texts.of(&op.line).code == "}"
        {
            branch.exit = Exit::Branch(target);
            branch.size = LONG_BRANCH_SIZE;
        } else {
            joined.push(op);
        }
    }
    joined
}

fn decode_stretch(bytes: &[u8], start: Place, line: &Line, ops: &mut Vec<Op>) {
    let index = |address: u16| usize::from(address.wrapping_sub(start.address));
    let byte = |address| bytes.get(index(address)).copied().unwrap_or_default();
    let mut place = start;
    let mut decoded = 0;
    while decoded < bytes.len() {
        let instruction = Instruction::decode(place.address, byte);
        let mut size = instruction.size();
        let exit = match (instruction.mnemonic, instruction.mode) {
            (_, Mode::Relative) => {
                let next = Instruction::decode(place.address.wrapping_add(size), byte);
                let skips_next = instruction.operand == after(place, LONG_BRANCH_SIZE).address;
                if skips_next && next.mnemonic == "JMP" && next.mode == Mode::Absolute {
                    size = LONG_BRANCH_SIZE;
                    Exit::Branch(next.operand)
                } else {
                    Exit::Branch(instruction.operand)
                }
            }
            ("JMP", Mode::Absolute) => Exit::Jump(instruction.operand),
            ("JMP" | "RTS" | "RTI", _) => Exit::Elsewhere,
            _ => Exit::Onward,
        };
        ops.push(Op {
            place,
            instruction,
            exit,
            line: line.clone(),
            size,
        });
        place = after(place, size);
        decoded += usize::from(size);
    }
}
