//! The built-in boards, and the slot that holds one of them or a custom one.

mod nrom;

use alloc::boxed::Box;

use crate::custom::AnyBoard;
use crate::{Header, RomError};

/// The mappers that [`BuiltIn::for_header`] knows, for messages.
pub(crate) const SUPPORTED: &str = "0";

/// The names of these variants, and of each board's fields, are part of the state format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(crate) enum BuiltIn {
    Nrom(nrom::Nrom),
}

impl BuiltIn {
    pub(crate) fn for_header(header: &Header) -> Result<Self, RomError> {
        Ok(match header.mapper {
            0 => Self::Nrom(nrom::Nrom {}),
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
            Slot::BuiltIn(BuiltIn::Nrom($board)) => $call,
            Slot::Custom($board) => $call,
        }
    };
}
pub(crate) use dispatch;
