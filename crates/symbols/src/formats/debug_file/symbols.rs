//! The `sym` records of a debug file: labels, variables and constants.

use std::collections::{HashMap, HashSet};

use super::segments::{Seen, Segment};
use super::{DebugFile, Record, Span};
use crate::place::{ROM_START, Target};
use crate::table::{Role, Symbol, Table, is_ram};
use crate::text::ld65_value;

/// A line of a macro has a span for each time that it is expanded.
const MAX_USES_OF_LINE: usize = 8;

fn value_of(symbol: Record) -> Option<i64> {
    ld65_value(symbol.text("val")?.strip_prefix("0x")?)
}

/// Whether a symbol was defined as `NAME = NUMBER`, or by a `.struct` or an `.enum`.
fn is_equate(symbol: Record) -> bool {
    symbol.text("type") == Some("equ") && symbol.text("seg").is_none()
}

impl DebugFile<'_> {
    /// Old programs place their variables with equates, so only their use tells them from constants.
    pub(super) fn add_equate_uses(&self, spans: &HashMap<usize, Span>, table: &mut Table) {
        let symbols = self.by_id("sym", Some);
        let lines = self.by_id("line", Some);
        let mut uses = Vec::new();
        // In `lda table + OFFSET` the equate is no address, even if `table` is at 0.
        let mut lines_with_labels = HashSet::new();
        for symbol in self.all("sym") {
            let export = symbol.number("exp").and_then(|id| symbols.get(&id));
            let definition = export.copied().unwrap_or(symbol);
            let scope = definition
                .number("scope")
                .and_then(|id| table.scopes.get(&id));
            if !is_equate(definition) {
                lines_with_labels.extend(symbol.ids("ref"));
            } else if !scope.is_some_and(|scope| scope.is_struct) {
                uses.extend(symbol.ids("ref").map(|line| (definition, line)));
            }
        }
        for (equate, line) in uses {
            let line = lines
                .get(&line)
                .filter(|_| !lines_with_labels.contains(&line));
            let (Some(name), Some(value), Some(line)) =
                (equate.text("name"), value_of(equate), line)
            else {
                continue;
            };
            let code = line.ids("span").filter_map(|id| spans.get(&id));
            let code = code.filter(|span| !span.is_data && !span.is_reserved);
            let known = table
                .equate_uses
                .entry((name.to_owned(), value))
                .or_default();
            known.extend(
                code.take(MAX_USES_OF_LINE)
                    .map(|span| (span.start, span.size)),
            );
        }
    }

    /// For each module's scope, where its share of each segment ends.
    fn module_ends(&self, spans: &HashMap<usize, Span>) -> HashSet<(usize, Target)> {
        let mut ends = HashSet::new();
        for scope in self
            .all("scope")
            .filter(|scope| scope.text("parent").is_none())
        {
            for span in scope.ids("span").filter_map(|id| spans.get(&id)) {
                ends.extend(scope.number("id").zip(span.start.moved(span.size as i64)));
            }
        }
        ends
    }

    pub(super) fn add_symbols(
        &self,
        segments: &HashMap<usize, Segment>,
        spans: &HashMap<usize, Span>,
        table: &mut Table,
    ) {
        let exports: HashSet<usize> = self
            .all("sym")
            .filter_map(|sym| sym.number("exp"))
            .collect();
        let proc_of = |scope: Record| scope.number("sym").zip(scope.number("id"));
        let procs: HashMap<usize, usize> = self.all("scope").filter_map(proc_of).collect();
        let module_ends = self.module_ends(spans);
        let scope_of = self.by_id("sym", |symbol| symbol.number("scope"));
        // ca65 gives no size to a label on a line of its own, but the next line has one.
        let mut first_lines = HashMap::<Target, usize>::new();
        for span in spans
            .values()
            .filter(|span| span.is_reserved || span.is_data)
        {
            let size = first_lines.entry(span.start).or_insert(span.size);
            *size = span.size.min(*size);
        }

        for record in self.all("sym") {
            let (Some(id), Some(name)) = (record.number("id"), record.text("name")) else {
                continue;
            };
            let value = value_of(record);
            let segment = record.number("seg").and_then(|id| segments.get(&id));
            let seen = segment.map(|segment| segment.seen);
            let is_label = record.text("type") == Some("lab");
            let is_register = matches!(value, Some(0x2000..=0x2007 | 0x4000..=0x4017));
            let inner_scope = procs.get(&id).copied();
            let target = match (segment, value) {
                (Some(segment), Some(value)) => segment.target(value),
                _ => Target {
                    value,
                    rom_offset: None,
                },
            };
            // A label after a module's last byte is at the next module's first, and does not name it.
            let is_end = record
                .number("scope")
                .is_some_and(|scope| module_ends.contains(&(scope, target)));
            let role = match (seen, Role::of_label(name)) {
                (Some(Seen::Never), _) | (_, Role::Silent) => Role::Silent,
                _ if is_end && record.text("size").is_none() => Role::Silent,
                _ if inner_scope.is_some() => Role::Routine,
                (Some(Seen::InRom { .. }), _) if name.starts_with('_') => Role::Routine,
                _ if is_register || is_label => Role::Label,
                _ => Role::Silent,
            };
            let is_variable = (is_label || segment.is_some())
                && seen != Some(Seen::Never)
                && inner_scope.is_none()
                && target.value.is_some_and(is_ram);
            // In ROM, a plain label's size is only that of the rest of its line.
            let is_sized = inner_scope.is_some() || target.value < Some(ROM_START.into());
            let size = record.number("size").filter(|_| is_sized);
            let first_line = first_lines.get(&target).filter(|_| is_variable && is_label);
            // A cheap local (`@loop`) has a parent label in place of a scope.
            let parents_scope = || scope_of.get(&record.number("parent")?).copied();
            table.add(Symbol {
                name: name.to_owned(),
                scope: record.number("scope").or_else(parents_scope),
                inner_scope,
                target,
                size: size.or(is_register.then_some(1)),
                first_line_size: first_line.copied(),
                parts: None,
                role,
                exported: exports.contains(&id),
                is_variable,
                is_constant: is_equate(record) && !is_register,
            });
        }
    }
}
