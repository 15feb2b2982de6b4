//! Names for addresses, and addresses for names.

use std::sync::{Arc, OnceLock};

use crate::c::CProgram;
use crate::place::Place;
use crate::table::{Role, Table};

/// A program's names, types and source lines. Clones share them.
///
/// Wherever this crate takes a name, it takes `name`, `scope::name`, `module::name`, a C name
/// without its underscore, a part of a C variable (`coins[1].taken`), a number (`$07FF`), or a sum
/// of these (`map+16-1`). To work with what variables hold, see [`Scope`](crate::Scope).
///
/// ```
/// use nestegg_symbols::Symbols;
///
/// let symbols = Symbols::parse(b"al 000300 ._player\n")?;
/// assert_eq!(symbols.value("player+1"), Ok(0x301));
/// let typo = symbols.value("palyer").unwrap_err();
/// assert_eq!(typo.to_string(), "no symbol is named `palyer`; did you mean `player`?");
/// # Ok::<(), nestegg_symbols::SymbolsError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Symbols(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    table: Table,
    /// Parsed when it is first needed.
    c: OnceLock<CProgram>,
}

impl Symbols {
    pub(crate) fn from_table(table: Table) -> Self {
        let c = OnceLock::new();
        Self(Arc::new(Shared { table, c }))
    }

    pub(crate) fn table(&self) -> &Table {
        &self.0.table
    }

    pub(crate) fn c(&self) -> &CProgram {
        self.0.c.get_or_init(|| CProgram::read(self.table()))
    }

    /// Whether there are no symbols at all.
    pub fn is_empty(&self) -> bool {
        self.table().symbols.is_empty()
    }

    /// `label` or `label+3`.
    pub fn name_at(&self, place: Place) -> Option<String> {
        let (symbol, distance) = self.table().label_at(place)?;
        let name = self.table().qualified_name(symbol, false);
        Some(match distance {
            0 => name,
            _ => format!("{name}+{distance}"),
        })
    }

    /// Whether a `.proc` or a C function starts here.
    pub(crate) fn starts_routine(&self, place: Place) -> bool {
        matches!(self.table().label_at(place), Some((symbol, 0)) if symbol.role == Role::Routine)
    }
}
