//! What the checker reports, and folding repeats.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use crate::Symbols;
use crate::symbols::Place;

/// A kind of fault. It displays as, and parses from, a name such as `uninit-read`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// RAM is read before anything has been written to it.
    UninitRead,
    /// `$2007` is used while the PPU is drawing.
    VramDuringRender,
    /// Sprites are copied to the PPU while it is drawing.
    OamDmaDuringRender,
    /// A PPU register is written in the first frame, when the PPU ignores it.
    PpuWarmUp,
    /// A sample fetch made a pad skip a button, and the pad was not read again.
    DmcPadRead,
    /// The stack left its page, or went below the stated floor.
    StackOverflow,
    /// An opcode stopped the CPU.
    Jam,
    /// An opcode's result differs between consoles.
    UnstableOpcode,
    /// A write to the board disagrees with the ROM at that address.
    BusConflict,
    /// The picture or sound depends on what RAM holds at power-on.
    PowerOnRam,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::UninitRead,
        Self::VramDuringRender,
        Self::OamDmaDuringRender,
        Self::PpuWarmUp,
        Self::DmcPadRead,
        Self::StackOverflow,
        Self::Jam,
        Self::UnstableOpcode,
        Self::BusConflict,
        Self::PowerOnRam,
    ];

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::UninitRead => "uninit-read",
            Self::VramDuringRender => "vram-during-render",
            Self::OamDmaDuringRender => "oam-dma-during-render",
            Self::PpuWarmUp => "ppu-warm-up",
            Self::DmcPadRead => "dmc-pad-read",
            Self::StackOverflow => "stack-overflow",
            Self::Jam => "jam",
            Self::UnstableOpcode => "unstable-opcode",
            Self::BusConflict => "bus-conflict",
            Self::PowerOnRam => "power-on-ram",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not that of a [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a kind of finding")]
pub struct UnknownKind(String);

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(name: &str) -> Result<Self, UnknownKind> {
        let found = Self::ALL.iter().find(|kind| kind.name() == name);
        found.copied().ok_or_else(|| UnknownKind(name.to_owned()))
    }
}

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

/// The findings so far, one for each kind and instruction.
pub(super) struct Findings<'a> {
    symbols: &'a Symbols,
    allowed: &'a [Kind],
    found: HashMap<(Kind, Place), (u64, Finding)>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(symbols: &'a Symbols, allowed: &'a [Kind]) -> Self {
        let found = HashMap::new();
        Self {
            symbols,
            allowed,
            found,
        }
    }

    pub(super) fn add(&mut self, kind: Kind, at: Moment, detail: impl FnOnce(&Symbols) -> String) {
        self.add_repeated(kind, at, 1, detail);
    }

    pub(super) fn add_repeated(
        &mut self,
        kind: Kind,
        at: Moment,
        count: u64,
        detail: impl FnOnce(&Symbols) -> String,
    ) {
        if self.allowed.contains(&kind) {
            return;
        }
        let first = || Finding {
            kind,
            frame: at.frame,
            scanline: at.scanline,
            address: at.place.address,
            symbol: self.symbols.name_at(at.place),
            source: self.symbols.source_at(at.place),
            detail: detail(self.symbols),
            count: 0,
        };
        let (_, finding) = self
            .found
            .entry((kind, at.place))
            .or_insert_with(|| (at.cycle, first()));
        finding.count += count;
    }

    pub(super) fn in_order_of_time(self) -> Vec<Finding> {
        let mut found: Vec<_> = self.found.into_values().collect();
        found.sort_by_key(|(cycle, finding)| (*cycle, finding.kind));
        found.into_iter().map(|(_, finding)| finding).collect()
    }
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
