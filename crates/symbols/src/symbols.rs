//! Names for addresses, and addresses for names.

use std::sync::{Arc, OnceLock};

use crate::c::CProgram;
use crate::place::Place;
use crate::table::{Role, Symbol, Table};
use crate::types::Type;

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
        Some(with_distance(name, distance))
    }

    /// As [`name_at`](Self::name_at), but within a C variable it names the field or the element:
    /// `hero.x`, `hero.x+1` or `coins[2].taken`.
    pub fn part_at(&self, place: Place) -> Option<String> {
        let Some((symbol, mut ty, mut offset)) = self.c_variable_at(place) else {
            return self.name_at(place);
        };
        let mut name = symbol
            .name
            .strip_prefix('_')
            .unwrap_or(&symbol.name)
            .to_owned();
        while let Some((part, start, inner)) = ty.part_at(offset) {
            name.push_str(&part);
            offset -= start;
            ty = inner;
        }
        Some(with_distance(name, offset))
    }

    /// The C variable that holds a byte, its type, and how far into it the byte is.
    pub(crate) fn c_variable_at(&self, place: Place) -> Option<(&Symbol, &Type, usize)> {
        let (label, offset) = self.table().label_at(place)?;
        let index = self.c().global_at.get(&label.target)?;
        let ty = self.c().globals.get(index)?;
        let is_inside = ty.size().is_none_or(|size| offset < size);
        is_inside.then_some((&self.table().symbols[*index], ty, offset))
    }

    /// What the build must do differently to give all of its names, types and source lines, if the
    /// symbols show that something is missing.
    pub fn advice(&self) -> Option<&'static str> {
        let table = self.table();
        let is_c = |name: &str| {
            name.rsplit('.')
                .next()
                .is_some_and(|end| end.eq_ignore_ascii_case("c"))
        };
        let lacks_c = self.has("_main") && !table.lines.files.iter().any(|file| is_c(&file.name));
        if !table.has_segments() {
            (self.is_empty() || lacks_c).then_some(
                "there is no debug file beside the ROM; pass `-g` to cc65 and ca65, and `--dbgfile GAME.dbg` to ld65",
            )
        } else if lacks_c {
            Some("the debug file has no C lines or types; pass `-g` to cc65, as well as to ca65")
        } else {
            table
                .scopes
                .is_empty()
                .then_some("the debug file has no names or lines; pass `-g` to both cc65 and ca65")
        }
    }

    /// Whether a `.proc` or a C function starts here.
    pub(crate) fn starts_routine(&self, place: Place) -> bool {
        matches!(self.table().label_at(place), Some((symbol, 0)) if symbol.role == Role::Routine)
    }
}

fn with_distance(name: String, distance: usize) -> String {
    match distance {
        0 => name,
        _ => format!("{name}+{distance}"),
    }
}
