//! Where the lines of cc65's output really begin.
//!
//! cc65 gives each instruction the line of the token that its parser was looking at, which may be
//! past the code that the instruction belongs to. Its optimiser then moves jumps without regard to
//! lines. Each rule here undoes one of those effects, and the debugger's `scenarios/lines.test.ts`
//! checks them against a count of how often each line runs.

use std::collections::HashSet;
use std::ops::Range;

use nestegg::cpu::Mode;

use super::code::{Exit, Op, Run};
use super::text::Texts;
use super::{Guard, Line, Start};

/// A jump is moved past no more than a load of each register and of the carry, and a loop's `JMP`.
const MAX_SKIPPED: usize = 6;

pub(super) fn starts(run: &Run, texts: &Texts) -> Vec<(Line, Start)> {
    let mut finder = Finder {
        run,
        texts,
        with_code: run.ops.iter().map(|op| &op.line).collect(),
        firsts: run.ops.iter().map(|_| None).collect(),
        others: Vec::new(),
    };
    let blocks = run.blocks();
    for block in &blocks {
        finder.find_in(block);
    }
    for block in &blocks {
        finder.find_lost_lines(block.start);
    }
    let firsts = finder.firsts.into_iter().flatten();
    firsts.chain(finder.others).collect()
}

struct Finder<'a> {
    run: &'a Run,
    texts: &'a Texts<'a>,
    with_code: HashSet<&'a Line>,
    /// For each op, the line whose first instruction it is.
    firsts: Vec<Option<(Line, Start)>>,
    /// The other ways into lines.
    others: Vec<(Line, Start)>,
}

impl Finder<'_> {
    fn find_in(&mut self, block: &Range<usize>) {
        let ops = &self.run.ops;
        let line = &ops[block.start].line;
        let text = self.texts.of(line);
        // Its code is only the end of the branch above.
        if text.is_bare_else() {
            return;
        }
        if text.is_jump() {
            self.add_bypasses(line, block.end - 1);
        }
        // `if (done)` and a `break;` below it become one branch, on the second line.
        if block.len() == 1 && ops[block.start].is_branch() && text.is_simple_statement() {
            self.firsts[block.start] = Some((line.clone(), ops[block.start].when_taken()));
            return;
        }
        let first = self.first_op(block);
        // The line above may have no code but what was skipped.
        let above = line.with_number(line.number.saturating_sub(1));
        if text.is_conditional_operand() && !self.with_code.contains(&above) {
            self.others.push((above, ops[block.start].place.into()));
        }
        let Some(op) = ops.get(first) else {
            return;
        };
        let mut start = Start::from(op.place);
        // Going round a loop within the line does not run it anew, unless the loop never ends.
        let is_endless = !ops[block.clone()].iter().any(Op::is_branch)
            && self.run.target_of(&ops[block.end - 1]) == Some(first);
        if !is_endless {
            let jumps = self.run.jumps_to(op.place.address).map(|from| &ops[from]);
            let inner = jumps.filter(|jump| jump.line == *line && op.line == *line);
            let inner = inner.filter(|jump| {
                let skipped = ops[block.start].place.address..op.place.address;
                !skipped.contains(&jump.place.address)
            });
            start.guard.not_after = inner.map(Op::jump).collect();
        }
        let start = (line.clone(), start);
        if block.contains(&first) {
            self.firsts[first] = Some(start);
        } else {
            self.others.push(start);
        }
        self.add_late_entries(first, line);
        if text.starts_with(&["for", "while"]) {
            self.add_loop_tests(block);
        }
    }

    /// The ops on other lines that jump to an op.
    fn entries(&self, index: usize, line: &Line) -> Vec<usize> {
        let ops = &self.run.ops;
        let jumps = self.run.jumps_to(ops[index].place.address);
        jumps.filter(|&from| ops[from].line != *line).collect()
    }

    /// Skips what belongs to the line above. The result may be just past the block.
    fn first_op(&self, block: &Range<usize>) -> usize {
        let ops = &self.run.ops;
        let head = &ops[block.start];
        let text = self.texts.of(&head.line);
        let leaves = |op: &Op| {
            let target = self.run.target_of(op);
            op.is_branch() && target.is_none_or(|target| !block.contains(&target))
        };
        let is_other_branch = |&index: &usize| {
            index > 0
                && !ops[index - 1].falls_through()
                && !self.entries(index, &head.line).is_empty()
        };

        // The first branch of an `if` ends with a jump over the second, on the line of the `else`.
        let found = if text.is_alternative() {
            // That jump may be a target too, of the last statement in the first branch.
            let candidates = || block.clone().filter(is_other_branch);
            let past_jump = candidates().find(|&index| ops[index].falls_through());
            past_jump.or(candidates().next())
        } else {
            block.clone().nth(1).filter(is_other_branch)
        };
        if let Some(index) = found {
            return index;
        }
        // The optimiser may have joined such a jump with the branch before it.
        if leaves(head) && text.is_simple_statement() || head.is_branch() && text.is_alternative() {
            return block.start + 1;
        }
        // A line that starts with `&&` starts with the test of the operand above.
        if text.is_conditional_operand()
            && let Some(test) = block.clone().find(|&index| leaves(&ops[index]))
        {
            let mnemonic = |index: usize| ops.get(index).map(|op| op.instruction.mnemonic);
            let has_low_byte = mnemonic(test.wrapping_sub(1)) == Some("CPX")
                && mnemonic(test + 1) == Some("CMP")
                && ops.get(test + 2).is_some_and(Op::is_branch);
            return if has_low_byte { test + 3 } else { test + 1 };
        }
        block.start
    }

    /// A jump to a line is moved past the line's first loads, if the registers hold those values
    /// already, and past a first `JMP`.
    ///
    /// `if (c) x = 1; else x = 2;` looks much the same: its first branch jumps past `LDA #2`, to a
    /// shared `STA x`. But that jump comes in the middle of a statement, and with another value.
    fn add_late_entries(&mut self, first: usize, line: &Line) {
        let ops = &self.run.ops;
        let mut registers = [None; 3];
        let mut skips_load = false;
        let mut index = first;
        for _ in 0..MAX_SKIPPED {
            let op = &ops[index];
            let value = Some(op.instruction.operand as u8);
            let is_constant = op.instruction.mode == Mode::Immediate;
            match op.instruction.mnemonic {
                "LDA" if is_constant => registers[0] = value,
                "LDX" if is_constant => registers[1] = value,
                "LDY" if is_constant => registers[2] = value,
                // These are constant loads that the optimiser has shortened.
                "TXA" | "TYA" => registers[0] = None,
                "TAX" | "INX" | "DEX" => registers[1] = None,
                "TAY" | "INY" | "DEY" => registers[2] = None,
                "CLC" | "SEC" | "JMP" => {}
                _ => return,
            }
            skips_load |= op.exit == Exit::Onward;
            let next = match op.exit {
                Exit::Onward => Some(index + 1),
                _ => self.run.target_of(op),
            };
            let is_on_line = |&next: &usize| ops.get(next).is_some_and(|op| op.line == *line);
            let Some(next) = next.filter(is_on_line) else {
                return;
            };
            index = next;
            let mut entries = self.entries(index, line);
            entries.retain(|&from| !skips_load || self.ends_statement(from));
            self.add_entry(line, index, &entries, registers);
        }
    }

    /// Whether a jump follows a finished statement, and not the working out of a value.
    fn ends_statement(&self, jump: usize) -> bool {
        let ops = &self.run.ops;
        let Some(before) = jump.checked_sub(1).map(|index| &ops[index]) else {
            return true;
        };
        let stores = ["STA", "STX", "STY", "INC", "DEC"];
        ops[jump].is_branch() || before.is_branch() || stores.contains(&before.instruction.mnemonic)
    }

    /// A loop with no increment goes back to its test, which may follow other code on the line.
    fn add_loop_tests(&mut self, block: &Range<usize>) {
        let line = &self.run.ops[block.start].line;
        for index in block.clone().skip(1) {
            let mut entries = self.entries(index, line);
            entries.retain(|&from| from > index);
            self.add_entry(line, index, &entries, [None; 3]);
        }
    }

    fn add_entry(&mut self, line: &Line, to: usize, from: &[usize], registers: [Option<u8>; 3]) {
        if from.is_empty() {
            return;
        }
        let ops = &self.run.ops;
        let guard = Guard {
            after: from.iter().map(|&from| ops[from].jump()).collect(),
            registers,
            ..Guard::default()
        };
        let place = ops[to].place;
        self.others.push((line.clone(), Start { place, guard }));
    }

    /// A jump to a `break;` is sent straight to where that leads. Such jumps are in the statements
    /// before it in its block, or in the condition that it directly follows.
    ///
    /// If it leads to an `RTS`, such a jump becomes an `RTS` of its own, or a branch to any other.
    fn add_bypasses(&mut self, line: &Line, jump: usize) {
        let ops = &self.run.ops;
        let before = self.statements_before(line);
        let is_before = |other: &Line| other.path == line.path && before.contains(&other.number);
        let is_return = |op: &Op| op.instruction.mnemonic == "RTS";
        let bypasses: Vec<usize> = match ops[jump].target() {
            Some(target) => self.run.jumps_to(target).collect(),
            None if is_return(&ops[jump]) => {
                let returns = |&index: &usize| {
                    let target = self.run.target_of(&ops[index]);
                    let beyond = target.filter(|&target| target > jump);
                    is_return(&ops[beyond.unwrap_or(index)])
                };
                let is_near = |&index: &usize| ops[index].line.number >= before.start;
                (0..jump)
                    .rev()
                    .take_while(is_near)
                    .filter(returns)
                    .collect()
            }
            None => return,
        };
        for index in bypasses {
            let op = &ops[index];
            // A copy of the function's `RTS` keeps the line of the closing brace.
            let is_copy = is_return(op) && op.line.number > line.number && index > 0;
            let from = &ops[index - usize::from(is_copy)].line;
            // The op may stand for a jump with no code: on the next line, or after a loop's body.
            let reach = if is_copy {
                line.number
            } else {
                from.number + 2
            };
            let mut below =
                (from.number + 1..reach.min(line.number)).map(|at| from.with_number(at));
            let is_other_jump = self.texts.of(from).has_jump()
                || below
                    .any(|lost| self.texts.of(&lost).is_jump() && !self.with_code.contains(&lost));
            if is_before(from) && !is_other_jump {
                self.others.push((line.clone(), op.when_taken()));
            }
        }
    }

    /// The numbers of the lines whose jumps may have been meant for a line.
    fn statements_before(&self, line: &Line) -> Range<usize> {
        let text_at = |number| self.texts.near(line, number);
        let above = (1..line.number)
            .rev()
            .filter(|&at| !text_at(at).code.is_empty());
        let mut follows_statement = false;
        let mut top = line.number;
        for number in above {
            let text = text_at(number);
            if text.indent >= self.texts.of(line).indent {
                follows_statement |= text.code.ends_with([';', '}']);
                top = number;
                continue;
            }
            if text.starts_with(&["case", "default"]) || text.has(&["if"]) && !follows_statement {
                top = number;
            }
            break;
        }
        top..line.number
    }

    /// Looks at the statements with no code just above a line, whose first op is `index`.
    fn find_lost_lines(&mut self, index: usize) {
        let ops = &self.run.ops;
        let Some(before) = index.checked_sub(1).map(|at| &ops[at]) else {
            return;
        };
        let line = &ops[index].line;
        if before.line.path != line.path {
            return;
        }
        let above = (1..line.number)
            .rev()
            .map(|number| line.with_number(number));
        let mut lost: Vec<Line> = above
            .take_while(|line| !self.with_code.contains(line))
            .collect();
        lost.reverse();
        // The code before may be a loop's test, which is far above.
        if before.line.number + lost.len() + 1 != line.number {
            return;
        }
        let is_else = self.texts.of(line).is_alternative()
            || lost.iter().any(|line| self.texts.of(line).is_bare_else());
        lost.retain(|line| self.texts.of(line).is_simple_statement());
        // The branches of `if (a || b)` do all the work of a `break;` below it.
        let mut condition = (0..index)
            .rev()
            .take_while(|&at| ops[at].line == before.line);
        if let Some(line) = lost.first()
            && self.texts.of(line).is_jump()
            && let Some(last) = condition.find(|&at| ops[at].exit != Exit::Onward)
            && ops[last].is_branch()
            && !self.texts.of(&before.line).code.ends_with(';')
        {
            self.add_bypasses(line, last);
        }
        self.separate_shared_tail(index, &lost, is_else);
    }

    /// When two branches end in the same statements, the first branch loses its copy and runs the
    /// second's. It gets there by the jump at `index`, or by running on into `index` if that was all
    /// of the second branch.
    fn separate_shared_tail(&mut self, index: usize, lost: &[Line], is_else: bool) {
        let ops = &self.run.ops;
        let op = &ops[index];
        let ends_branch = matches!(op.exit, Exit::Jump(_)) || op.is_branch() && is_else;
        if let Some(tail) = self.run.target_of(op).filter(|_| ends_branch) {
            let came_by_jump = Guard {
                after: vec![op.jump()],
                ..Guard::default()
            };
            let found = self.others.len();
            self.share(tail, lost, &came_by_jump);
            // The jump may also land in the middle of a statement, whose end the branches share.
            if let Some(line) = lost.first()
                && self
                    .others
                    .get(found)
                    .is_none_or(|(shared, _)| shared != line)
                && tail > 0
                && ops[tail - 1].line == ops[tail].line
                && self.texts.of(line).code.contains(['=', '('])
            {
                self.others.push((line.clone(), op.when_taken()));
            }
        } else if ops[index - 1].falls_through() && self.firsts[index].is_some() {
            let entries = self.entries(index, &op.line);
            let ran_on = Guard {
                not_after: entries.iter().map(|&from| ops[from].jump()).collect(),
                ..Guard::default()
            };
            if entries.is_empty() {
                return;
            }
            let found = self.others.len();
            self.share(index, lost, &ran_on);
            // The last test of `if (a && b)` may run on into the `else`, too.
            let is_first_branch = self.others.len() > found || !ops[index - 1].is_branch();
            if is_else
                && is_first_branch
                && let Some((_, start)) = &mut self.firsts[index]
            {
                start.guard.after = ran_on.not_after;
            }
        }
    }

    /// Gives the lines from `tail` on to the lost lines that they repeat, when `guard` holds.
    fn share(&mut self, tail: usize, mut lost: &[Line], guard: &Guard) {
        for index in tail..self.run.ops.len() {
            if let Some((line, start)) = &mut self.firsts[index] {
                let text = self.texts.of(line);
                let repeats = |line: &Line| self.texts.of(line).repeats(text);
                let Some(position) = lost.iter().position(repeats) else {
                    return;
                };
                start.guard.not_after.extend(&guard.after);
                start.guard.after.extend(&guard.not_after);
                let twin = Start {
                    place: start.place,
                    guard: guard.clone(),
                };
                self.others.push((lost[position].clone(), twin));
                lost = &lost[position + 1..];
            }
            if self.run.ops[index].exit != Exit::Onward {
                return;
            }
        }
    }
}
