//! The built-in boards, and the slot that holds one of them or a custom one.

mod action53;
mod camerica;
mod fme7;
mod latch;
mod mmc1;
mod mmc2;
mod mmc3;
mod namco108;
mod nina001;
mod nrom;
mod unrom512;

use alloc::boxed::Box;

use crate::custom::AnyBoard;
use crate::{Header, RomError};
use action53::Action53;
use camerica::Camerica;
use fme7::Fme7;
use latch::Latch;
use mmc1::Mmc1;
use mmc2::Mmc2;
use mmc3::Mmc3;
use namco108::Namco108;
use nina001::Nina001;
use nrom::Nrom;
use unrom512::Unrom512;

/// The mappers that [`BuiltIn::for_header`] knows, for messages.
pub(crate) const SUPPORTED: &str =
    "0-4, 7, 9-11, 28, 30, 34, 66, 69, 71, 78, 113, 118, 119, 180, 206";

/// The names of these variants, and of each board's fields, are part of the state format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(crate) enum BuiltIn {
    Action53(Action53),
    Camerica(Camerica),
    Fme7(Fme7),
    Latch(Latch),
    Mmc1(Mmc1),
    Mmc2(Mmc2),
    Mmc3(Mmc3),
    Namco108(Namco108),
    Nina001(Nina001),
    Nrom(Nrom),
    Unrom512(Unrom512),
}

impl BuiltIn {
    pub(crate) fn for_header(header: &Header) -> Result<Self, RomError> {
        // Games for the PlayChoice-10 (2) and for the EPSM sound add-on (4) play on a plain NES.
        let console_type = header.console_type;
        if !matches!(console_type, 0 | 2 | 4) {
            return Err(RomError::UnsupportedConsole { console_type });
        }
        Ok(match header.mapper {
            0 => Self::Nrom(Nrom::default()),
            1 => Self::Mmc1(Mmc1::default()),
            34 if header.submapper == 1 => Self::Nina001(Nina001::default()),
            2 | 3 | 7 | 11 | 34 | 66 | 78 | 113 | 180 => Self::Latch(Latch::default()),
            4 | 118 | 119 => Self::Mmc3(Mmc3::default()),
            9 | 10 => Self::Mmc2(Mmc2::default()),
            28 => Self::Action53(Action53::default()),
            30 => Self::Unrom512(Unrom512::default()),
            69 => Self::Fme7(Fme7::default()),
            71 => Self::Camerica(Camerica::default()),
            206 => Self::Namco108(Namco108::default()),
            mapper => return Err(RomError::UnsupportedMapper { mapper }),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    BuiltIn(BuiltIn),
    Custom(Box<dyn AnyBoard>),
}

/// Evaluates `$call` with `$board` as the slot's own type, so that a built-in board's methods are
/// inlined and those that it leaves empty cost nothing.
macro_rules! dispatch {
    ($slot:expr, $board:ident => $call:expr) => {
        match $slot {
            Slot::BuiltIn(BuiltIn::Action53($board)) => $call,
            Slot::BuiltIn(BuiltIn::Camerica($board)) => $call,
            Slot::BuiltIn(BuiltIn::Fme7($board)) => $call,
            Slot::BuiltIn(BuiltIn::Latch($board)) => $call,
            Slot::BuiltIn(BuiltIn::Mmc1($board)) => $call,
            Slot::BuiltIn(BuiltIn::Mmc2($board)) => $call,
            Slot::BuiltIn(BuiltIn::Mmc3($board)) => $call,
            Slot::BuiltIn(BuiltIn::Namco108($board)) => $call,
            Slot::BuiltIn(BuiltIn::Nina001($board)) => $call,
            Slot::BuiltIn(BuiltIn::Nrom($board)) => $call,
            Slot::BuiltIn(BuiltIn::Unrom512($board)) => $call,
            Slot::Custom($board) => $call,
        }
    };
}
pub(crate) use dispatch;
