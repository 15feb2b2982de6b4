//! What the checker reports. Repeats at one instruction are counted as one finding.

use std::collections::HashMap;
use std::fmt;

use nestegg::Console;

use super::Kind;
use crate::harness::STACK_PAGE;
use crate::{Place, Symbols};

/// A fault of one kind at one instruction. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of fault it is.
    pub kind: Kind,
    /// The frame in which it first happened, from 0.
    pub frame: u64,
    /// The scanline on which it first happened.
    pub scanline: u16,
    /// The instruction's address.
    pub address: u16,
    /// The label at or before the instruction, as `name` or `name+3`.
    pub symbol: Option<String>,
    /// The instruction's `file:line`.
    pub source: Option<String>,
    /// What happened the first time, and what to do.
    pub detail: String,
    /// How often it happened.
    pub count: u64,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            kind,
            frame,
            scanline,
            address,
            detail,
            ..
        } = self;
        write!(
            f,
            "{kind}: frame {frame}, scanline {scanline}, ${address:04X}"
        )?;
        if let Some(symbol) = &self.symbol {
            write!(f, " {symbol}")?;
        }
        if let Some(source) = &self.source {
            write!(f, " ({source})")?;
        }
        write!(f, ": {detail}")?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        Ok(())
    }
}

/// When and where something happened.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) frame: u64,
    pub(super) scanline: u16,
    pub(super) cycle: u64,
    pub(super) place: Place,
}

impl Moment {
    pub(super) fn now(console: &Console, frame: u64, place: Place) -> Self {
        Self {
            frame,
            scanline: console.beam().0,
            cycle: console.cycles(),
            place,
        }
    }
}

/// The findings so far, one for each kind and instruction.
#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub(super) symbols: Symbols,
    allowed: Vec<Kind>,
    /// Each with the cycle on which it first happened.
    found: HashMap<(Kind, Place), (u64, Finding)>,
    /// The findings that `take_news` has not returned yet.
    news: Vec<(Kind, Place)>,
    /// The latest cycle on which a finding was counted.
    pub(super) counted_at: u64,
}

impl Findings {
    pub(super) fn new(symbols: &Symbols, allowed: &[Kind]) -> Self {
        Self {
            symbols: symbols.clone(),
            allowed: allowed.to_vec(),
            found: HashMap::new(),
            news: Vec::new(),
            counted_at: 0,
        }
    }

    pub(super) fn wants(&self, kind: Kind) -> bool {
        !self.allowed.contains(&kind)
    }

    pub(super) fn add(&mut self, kind: Kind, at: Moment, detail: impl FnOnce(&Symbols) -> String) {
        self.add_repeated(kind, at, 1, detail);
    }

    /// Adds a finding about a lasting condition, whose repeats are not counted.
    pub(super) fn add_once(
        &mut self,
        kind: Kind,
        at: Moment,
        detail: impl FnOnce(&Symbols) -> String,
    ) {
        self.add_repeated(kind, at, 0, detail);
    }

    #[cold]
    pub(super) fn add_repeated(
        &mut self,
        kind: Kind,
        at: Moment,
        count: u64,
        detail: impl FnOnce(&Symbols) -> String,
    ) {
        if !self.wants(kind) {
            return;
        }
        self.counted_at = self.counted_at.max(at.cycle);
        let (_, finding) = self.found.entry((kind, at.place)).or_insert_with(|| {
            self.news.push((kind, at.place));
            let finding = Finding {
                kind,
                frame: at.frame,
                scanline: at.scanline,
                address: at.place.address,
                symbol: self.symbols.name_at(at.place),
                source: self
                    .symbols
                    .source_at(at.place)
                    .map(|line| line.to_string()),
                detail: detail(&self.symbols),
                count: 0,
            };
            (at.cycle, finding)
        });
        finding.count += count;
    }

    pub(super) fn withdraw(&mut self, kind: Kind, place: Place) {
        self.found.remove(&(kind, place));
        self.news.retain(|&key| key != (kind, place));
    }

    #[inline]
    pub(super) fn has_news(&self) -> bool {
        !self.news.is_empty()
    }

    pub(super) fn take_news(&mut self) -> Vec<Finding> {
        let news = self.news.drain(..).filter_map(|key| self.found.get(&key));
        news.map(|(_, finding)| counted(finding.clone())).collect()
    }

    pub(super) fn in_order_of_time(self) -> Vec<Finding> {
        let mut found: Vec<_> = self.found.into_values().collect();
        found
            .sort_by_key(|(cycle, finding)| (finding.frame, *cycle, finding.kind, finding.address));
        found
            .into_iter()
            .map(|(_, finding)| counted(finding))
            .collect()
    }
}

fn counted(finding: Finding) -> Finding {
    let count = finding.count.max(1);
    Finding { count, ..finding }
}

/// `, called from $C012 main+3 (game.c:7)`, if a return address is on top of the stack. It tells
/// more than a place in a library does.
pub(super) fn called_from(symbols: &Symbols, console: &Console) -> String {
    const JSR: u8 = 0x20;
    let stack = console.registers().s;
    let top = [1, 2].map(|depth| console.peek(STACK_PAGE | u16::from(stack.wrapping_add(depth))));
    let call = Place::new(console, u16::from_le_bytes(top).wrapping_sub(2));
    if stack < 0xFE && call.rom_offset.is_some() && console.peek(call.address) == JSR {
        return format!(", called from {}", symbols.describe(call));
    }
    String::new()
}

/// `$0300 name`, for a byte of RAM.
pub(super) fn name_byte(symbols: &Symbols, address: u16) -> String {
    let name = symbols.name_at(Place {
        address,
        rom_offset: None,
    });
    let name = name.map(|name| format!(" {name}")).unwrap_or_default();
    format!("${address:04X}{name}")
}
