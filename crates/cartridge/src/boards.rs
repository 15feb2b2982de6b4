//! The built-in boards, and the slot that holds one of them or a custom one.
//!
//! `table.rs` says which board each mapper number gets. The boards lie in a folder for each maker,
//! except those that are one latch. `banks.rs`, `counter.rs` and `scanlines.rs` hold what they share.

mod bandai;
mod banks;
mod counter;
mod homebrew;
mod irem;
mod jaleco;
mod konami;
mod latch;
mod namco;
mod nintendo;
pub(crate) mod nsf;
mod scanlines;
mod sunsoft;
mod table;
mod taito;
mod timer;
mod unlicensed;

use alloc::boxed::Box;

use crate::custom::AnyBoard;
use crate::{AdvancedBoard, Header, InnerRam, RomError};
pub(crate) use konami::kanji_tiles;
pub(crate) use nintendo::{DiskSystem, Mmc1, Mmc5};
pub use table::{BOARDS, BoardInfo};
pub(crate) use table::{MapperNumbers, Ram};

/// Declares `BuiltIn` and `dispatch!` from one list, in which `: AdvancedBoard` marks the mappers
/// that implement that trait themselves. `$d` is a dollar sign for the inner macro.
macro_rules! built_in_boards {
    (@defaults $board:ty) => { impl AdvancedBoard for $board {} };
    (@defaults $board:ty: AdvancedBoard) => {};
    ($d:tt $($maker:ident::$name:ident $(: $advanced:ident)?,)*) => {
        $(built_in_boards!(@defaults $maker::$name $(: $advanced)?);)*

        /// The names of these variants, and of each board's fields, are part of the state format.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(
            feature = "serde",
            derive(Serialize, Deserialize),
            serde(rename_all = "snake_case")
        )]
        pub(crate) enum BuiltIn {
            $($name($maker::$name),)*
        }

        /// Evaluates `$call` with `$board` as the slot's own type, so that a built-in board's
        /// methods are inlined and those that it leaves empty cost nothing.
        macro_rules! dispatch {
            ($d slot:expr, $d board:ident => $d call:expr) => {
                match $d slot {
                    $(Slot::BuiltIn(BuiltIn::$name($d board)) => $d call,)*
                    Slot::Custom($d board) => $d call,
                }
            };
        }
        pub(crate) use dispatch;
    };
}

built_in_boards! { $
    bandai::Fcg: AdvancedBoard,
    bandai::Karaoke: AdvancedBoard,
    bandai::OekaKids: AdvancedBoard,
    homebrew::Action53,
    homebrew::Gtrom: AdvancedBoard,
    homebrew::MagicFloor,
    homebrew::NsfBanks,
    homebrew::Unrom512,
    irem::G101,
    irem::H3001,
    jaleco::Jf17,
    jaleco::Ss88006,
    konami::Vrc1,
    konami::Vrc3,
    konami::Vrc4: AdvancedBoard,
    konami::Vrc5: AdvancedBoard,
    konami::Vrc6: AdvancedBoard,
    konami::Vrc7: AdvancedBoard,
    latch::Latch,
    namco::Namco108,
    namco::Namco163: AdvancedBoard,
    namco::Namco175,
    nintendo::CampusChallenge: AdvancedBoard,
    nintendo::DiskSystem: AdvancedBoard,
    nintendo::Mmc1,
    nintendo::Mmc2: AdvancedBoard,
    nintendo::Mmc3: AdvancedBoard,
    nintendo::Mmc5: AdvancedBoard,
    nintendo::NesEvent,
    nintendo::Nrom,
    nsf::Nsf: AdvancedBoard,
    sunsoft::Fme7: AdvancedBoard,
    sunsoft::Sunsoft3,
    sunsoft::Sunsoft4: AdvancedBoard,
    taito::Tc0190: AdvancedBoard,
    taito::X1005,
    taito::X1017,
    unlicensed::Camerica,
    unlicensed::Multicart: AdvancedBoard,
    unlicensed::Nina001,
    unlicensed::Quattro,
    unlicensed::RacerMate,
    unlicensed::Rambo1: AdvancedBoard,
}

impl BuiltIn {
    pub(crate) fn for_header(header: &Header) -> Result<Self, RomError> {
        // Games for the PlayChoice-10 (2) and for the EPSM sound add-on (4) play on a plain NES.
        // Mappers 99 and 151 are the Vs. System's own boards.
        let mapper = header.mapper;
        let console_type = if matches!(mapper, 99 | 151) {
            1
        } else {
            header.console_type
        };
        if !matches!(console_type, 0 | 2 | 4) {
            return Err(RomError::UnsupportedConsole { console_type });
        }
        let board = BoardInfo::find(mapper).ok_or(RomError::UnsupportedMapper { mapper })?;
        Ok((board.power_on)(header))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    BuiltIn(BuiltIn),
    Custom(Box<dyn AnyBoard>),
}

impl Slot {
    pub(crate) fn inner_ram(&self, header: &Header) -> InnerRam {
        dispatch!(self, board => board.inner_ram(header))
    }
}
