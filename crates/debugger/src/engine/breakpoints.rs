//! The user's breakpoints. The console's own find where one may be met, in both directions, for
//! only they can tell a read from a dummy read, and an instruction from an interrupt that is due.

use std::ops::RangeInclusive;

use nestegg::{AccessKind, Breakpoint as Trap, Breakpoints as Traps, Console, Stop, WatchedAccess};
use nestegg_symbols::{NameError, Place, Scope, Start, Symbols};

use super::history::Seen;
use super::{Reason, Rule, Stopped};

/// Breakpoints that are replaced together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    File(String),
    Functions,
    Instructions,
    Data,
    /// Watchpoints that were typed into the editor's console.
    Typed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Code(Vec<Start>),
    Data {
        ranges: Vec<RangeInclusive<u16>>,
        reads: bool,
        writes: bool,
    },
}

impl Trigger {
    fn traps(&self) -> Vec<Trap> {
        let before = |Start { place, .. }: &Start| match place.rom_offset {
            Some(prg_rom_offset) => Trap::ExecuteInBank {
                address: place.address,
                prg_rom_offset,
            },
            None => Trap::Execute(place.address),
        };
        match self {
            Self::Code(starts) => starts.iter().map(before).collect(),
            Self::Data {
                ranges,
                reads,
                writes,
            } => {
                let ranges = |is_wanted: bool| ranges.iter().filter(move |_| is_wanted).cloned();
                let reads = ranges(*reads).map(Trap::Read);
                reads.chain(ranges(*writes).map(Trap::Write)).collect()
            }
        }
    }

    fn is_met(&self, stop: Stop, seen: &Seen, traps: &Traps) -> bool {
        let next = seen.step.next;
        let admits = |start: &Start| start.is_at(next) && start.admits(seen.stack, seen.console);
        self.may_be_met(stop, next, traps)
            && match self {
                Self::Code(starts) => starts.iter().any(admits),
                Self::Data { .. } => true,
            }
    }

    /// All that can be told with no call stack. `stop` names only the first trap that a step meets.
    fn may_be_met(&self, stop: Stop, next: Place, traps: &Traps) -> bool {
        let covers = |access: WatchedAccess, trap: &Trap| match (trap, access.kind) {
            (Trap::Read(range), AccessKind::Read) | (Trap::Write(range), AccessKind::Write) => {
                range.contains(&access.address) || *trap == traps.as_slice()[access.breakpoint]
            }
            _ => false,
        };
        match (self, stop.access) {
            (Self::Code(starts), _) => {
                stop.breakpoint.is_some() && starts.iter().any(|start| start.is_at(next))
            }
            (_, Some(access)) => self.traps().iter().any(|trap| covers(access, trap)),
            (_, None) => false,
        }
    }
}

#[derive(Clone, Debug)]
struct Breakpoint {
    id: u32,
    group: Group,
    trigger: Trigger,
    rule: Rule,
    hits: u64,
}

impl Breakpoint {
    fn is_watchpoint(&self) -> bool {
        matches!(self.trigger, Trigger::Data { .. })
    }

    /// A watchpoint is met in any routine, so in its condition a global comes before a local.
    fn holds_anywhere(&self, symbols: &Symbols, console: &Console) -> Option<bool> {
        let condition = self.rule.condition.as_ref();
        let condition = condition.filter(|_| self.is_watchpoint())?;
        Some(Scope::new(symbols, console).number(condition).ok()? != 0)
    }

    fn holds(&self, symbols: &Symbols, seen: &Seen) -> Result<bool, NameError> {
        match (
            &self.rule.condition,
            self.holds_anywhere(symbols, seen.console),
        ) {
            (None, _) => Ok(true),
            (_, Some(holds)) => Ok(holds),
            (Some(condition), None) => Ok(scope(symbols, seen).number(condition)? != 0),
        }
    }
}

fn scope<'a>(symbols: &'a Symbols, seen: &Seen<'a>) -> Scope<'a> {
    Scope::new(symbols, seen.console).in_frame(seen.stack.frames(seen.console)[0])
}

/// Where the console's breakpoints are met in the rest of a frame, the latest first.
#[derive(Default)]
pub(super) struct Forecast(Vec<(u64, Stop)>);

impl Forecast {
    #[inline]
    pub(super) fn take(&mut self, seen: &Seen) -> Option<Stop> {
        let now = seen.console.cycles();
        let (_, stop) = self.0.pop_if(|(cycle, _)| *cycle == now)?;
        Some(stop)
    }
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    list: Vec<Breakpoint>,
    pub(super) traps: Traps,
    last_id: u32,
}

impl Breakpoints {
    /// Returns their ids. One that stays as it was keeps its id and its count of hits.
    pub(crate) fn replace(&mut self, group: &Group, wanted: Vec<(Trigger, Rule)>) -> Vec<u32> {
        let mut old: Vec<_> = self
            .list
            .extract_if(.., |breakpoint| breakpoint.group == *group)
            .collect();
        let mut ids = Vec::new();
        for (trigger, rule) in wanted {
            let same = (old.iter()).position(|it| it.trigger == trigger && it.rule == rule);
            let breakpoint = same.map_or_else(
                || {
                    self.last_id += 1;
                    Breakpoint {
                        id: self.last_id,
                        group: group.clone(),
                        trigger,
                        rule,
                        hits: 0,
                    }
                },
                |index| old.remove(index),
            );
            ids.push(breakpoint.id);
            self.list.push(breakpoint);
        }
        self.traps = self.list.iter().flat_map(|it| it.trigger.traps()).collect();
        ids
    }

    pub(crate) fn add(&mut self, group: &Group, trigger: Trigger, rule: Rule) {
        let others = self
            .list
            .iter()
            .filter(|breakpoint| breakpoint.group == *group);
        let others = others.map(|it| (it.trigger.clone(), it.rule.clone()));
        self.replace(group, others.chain([(trigger, rule)]).collect());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Runs `scout` ahead of `console`, to the end of the frame.
    pub(super) fn forecast(&self, console: &Console, scout: &mut Console) -> Forecast {
        if self.is_empty() {
            return Forecast::default();
        }
        scout.clone_from(console);
        super::silence(scout);
        let mut stops = Vec::new();
        loop {
            let stop = scout.run_until(&self.traps);
            stops.push((scout.cycles(), stop));
            if stop.frame_ended {
                stops.reverse();
                return Forecast(stops);
            }
        }
    }

    /// Whether going backwards may stop here, as far as can be told with no call stack.
    pub(super) fn may_stop(&self, symbols: &Symbols, console: &Console, stop: Stop) -> bool {
        let next = Place::of_pc(console);
        self.list.iter().any(|it| {
            it.rule.log.is_none()
                && it.trigger.may_be_met(stop, next, &self.traps)
                && it.holds_anywhere(symbols, console) != Some(false)
        })
    }

    /// Counts the hits of a step, and adds its messages to `log`.
    pub(super) fn going_forwards(
        &mut self,
        symbols: &Symbols,
        seen: &Seen,
        stop: Stop,
        log: &mut Vec<String>,
    ) -> Option<Stopped> {
        let mut stopped = None;
        for breakpoint in &mut self.list {
            if !breakpoint.trigger.is_met(stop, seen, &self.traps) {
                continue;
            }
            let holds = breakpoint.holds(symbols, seen);
            if let Ok(holds) = holds {
                breakpoint.hits += u64::from(holds);
                let Rule { count, .. } = breakpoint.rule;
                if !holds || count.is_some_and(|it| !it.includes(breakpoint.hits)) {
                    continue;
                }
                if let Some(message) = &breakpoint.rule.log {
                    log.push(message.fill_in(&scope(symbols, seen), seen.console));
                    continue;
                }
            }
            let first =
                stopped.get_or_insert_with(|| report(breakpoint, symbols, seen, stop, holds));
            first.breakpoints.push(breakpoint.id);
        }
        stopped
    }

    /// The latest moment of a step, earlier than `present`, at which to stop. That of a watchpoint is
    /// before the access, so that the editor shows who makes it.
    pub(super) fn going_backwards(
        &self,
        symbols: &Symbols,
        seen: &Seen,
        stop: Stop,
        present: u64,
    ) -> Option<(u64, Stopped)> {
        let moment = |it: &Breakpoint| {
            if it.is_watchpoint() {
                seen.began
            } else {
                seen.ended
            }
        };
        let (breakpoint, holds) = (self.list.iter())
            .filter(|it| it.rule.log.is_none() && moment(it) < present)
            .filter(|it| it.trigger.is_met(stop, seen, &self.traps))
            .map(|it| (it, it.holds(symbols, seen)))
            .filter(|(_, holds)| !matches!(holds, Ok(false)))
            .max_by_key(|(it, _)| moment(it))?;
        let mut stopped = report(breakpoint, symbols, seen, stop, holds);
        stopped.breakpoints.push(breakpoint.id);
        Some((moment(breakpoint), stopped))
    }
}

fn report(
    breakpoint: &Breakpoint,
    symbols: &Symbols,
    seen: &Seen,
    stop: Stop,
    holds: Result<bool, NameError>,
) -> Stopped {
    let mut stopped = Stopped::from(match breakpoint.group {
        Group::File(_) => Reason::Line,
        Group::Functions => Reason::Function,
        Group::Instructions => Reason::Instruction,
        Group::Data | Group::Typed => Reason::Data,
    });
    let access = stop.access.filter(|_| breakpoint.is_watchpoint());
    stopped.remark = match holds {
        Err(error) => Some(format!("the breakpoint's condition has no value: {error}")),
        Ok(_) => access.map(|access| describe(access, symbols, seen)),
    };
    stopped
}

fn describe(access: WatchedAccess, symbols: &Symbols, seen: &Seen) -> String {
    let WatchedAccess { address, value, .. } = access;
    let (verb, preposition) = match access.kind {
        AccessKind::Write => ("writes", "to"),
        _ => ("reads", "from"),
    };
    let (frame, who) = (
        seen.console.frame_count(),
        symbols.describe(seen.step.place),
    );
    let name = symbols.part_at(Place::new(seen.console, address));
    let name = name.map(|name| format!(" {name}")).unwrap_or_default();
    format!("frame {frame}: {who} {verb} {value} (${value:02X}) {preposition} ${address:04X}{name}")
}
