//! The names, types, source lines and call stack of an NES program that runs on [`nestegg`].
//!
//! | To | Use |
//! | --- | --- |
//! | read a symbol file, and turn names and source lines into addresses and back | [`Symbols`] |
//! | evaluate `coins[1].taken`, and show or set a variable | [`Expression`], [`Scope`], [`Value`] |
//! | test a condition such as `lives = "> 2"` | [`Pair`] |
//! | tell when a source line begins to run | [`LineStarts`] |
//! | see each instruction, and follow calls and interrupts | [`run_observed`], [`CallStack`] |
//!
//! The `c-types` feature, which is on by default, reads structs, enums, macros and locals from the
//! program's C source. It needs a C compiler to build. Without it, a C variable is plain bytes, as
//! an assembler's is.

#![cfg_attr(
    not(feature = "c-types"),
    allow(dead_code, reason = "only C source makes most types")
)]

mod addresses;
mod arithmetic;
mod c;
mod call_stack;
mod error;
mod expression;
mod formats;
mod layout;
mod line_starts;
mod lines;
mod lookup;
mod pair;
mod place;
mod registers;
mod scope;
mod source;
mod step;
mod symbols;
mod table;
mod text;
mod types;
mod value;

pub use call_stack::{CallStack, Entry, StackFrame};
pub use error::{NameError, SymbolsError};
pub use expression::Expression;
pub use line_starts::{Line, LineStarts, Start};
pub use pair::Pair;
pub use place::{Place, ROM_START, Target};
pub use scope::Scope;
pub use source::SourceLine;
pub use step::{Executed, Flow, Onlooker, run_observed, run_with};
pub use symbols::Symbols;
pub use text::parse_number;
pub use value::{Value, poke_ram};
