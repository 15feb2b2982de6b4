//! What can go wrong with a symbol file or a name.

use crate::text;

pub(crate) type Result<T, E = NameError> = std::result::Result<T, E>;

/// A mistake in a file of symbols.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct SymbolsError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

impl SymbolsError {
    pub(crate) fn unexpected(line: usize, text: &str, expected: &str) -> Self {
        let message = format!("expected {expected}, found `{}`", text::excerpt(text));
        Self { line, message }
    }
}

/// Why a name or an expression has no value, or cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// No symbols were loaded.
    #[error(
        "`{0}` needs symbols, and there are none; pass `-g` to cc65 and ca65, and `--dbgfile GAME.dbg` to ld65"
    )]
    NoSymbols(String),
    /// The name is not among the symbols.
    #[error("no symbol is named `{name}`; {}", match suggestion {
        Some(name) => format!("did you mean `{name}`?"),
        None => "names that are not exported need `-g` on cc65 and ca65".to_owned(),
    })]
    Unknown {
        /// The name.
        name: String,
        /// The most similar name, if one is similar.
        suggestion: Option<String>,
    },
    /// Several symbols have the name, and their values differ.
    #[error("`{name}` is ambiguous; write one of {}", candidates.join(", "))]
    Ambiguous {
        /// The name.
        name: String,
        /// The first few, each spelled so that it means only one.
        candidates: Vec<String>,
    },
    /// The file lists the name, but no value that is of use here.
    #[error("the symbols give no value for `{0}`")]
    NoValue(String),
    /// A constant stands where a variable or a label must.
    #[error(
        "`{name}` is the constant {value}, not a variable; \
         if you mean the byte at that address, write `*{name}`"
    )]
    Constant {
        /// The name.
        name: String,
        /// Its value.
        value: i64,
    },
    /// The text is not an expression.
    #[error(
        "cannot read `{0}`; write a name, a number such as $07FF, a sum such as map+16, \
         or a part such as coins[1].taken"
    )]
    Syntax(String),
    /// An expression asks of a value what it does not have, such as a field.
    #[error("{0}")]
    Misuse(String),
    /// No source file of the program has this name.
    #[error("the symbols know no source file `{0}`; lines need a debug file, and `-g`")]
    UnknownFile(String),
    /// A source line made no code.
    #[error("{file}:{line} has no code{}", match next {
        Some(next) => format!("; the next line with some is {next}"),
        None => ", nor has any later line; lines need `-g` on cc65 and ca65".to_owned(),
    })]
    NoCode {
        /// The file.
        file: String,
        /// The line.
        line: usize,
        /// The next line that has code.
        next: Option<usize>,
    },
    /// The value is not an address.
    #[error("`{name}` is {value}, which is outside $0000-$FFFF")]
    OutOfRange {
        /// The name.
        name: String,
        /// Its value.
        value: i64,
    },
    /// A name lies in a bank that the CPU cannot see now.
    #[error(
        "`{name}` is at ${rom_offset:05X} in PRG ROM, and that bank is not switched in; \
         run until it is, or call the game's bank switch first"
    )]
    BankNotMapped {
        /// The name.
        name: String,
        /// Where it is in PRG ROM.
        rom_offset: usize,
    },
    /// Only RAM can be set.
    #[error("cannot set `{name}`: ${address:04X} is not RAM")]
    NotRam {
        /// The name.
        name: String,
        /// The address that did not take the value.
        address: u16,
    },
}

impl NameError {
    pub(crate) const MAX_CANDIDATES: usize = 6;
}

pub(crate) fn misuse(message: impl Into<String>) -> NameError {
    NameError::Misuse(message.into())
}
