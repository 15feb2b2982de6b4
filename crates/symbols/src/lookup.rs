//! From a name that a user typed to what it stands for.

use std::collections::BTreeSet;

use crate::c::Local;
use crate::error::{NameError, Result, misuse};
use crate::expression::TypeName;
use crate::place::{Place, Target};
use crate::symbols::Symbols;
use crate::table::{Constant, Named, Role, Symbol, Table};
use crate::text;
use crate::types::{Type, basic_type};

/// The least likeness, from 0 to 1, that makes a name worth suggesting.
const MIN_LIKENESS: f64 = 0.6;

impl Symbols {
    /// Whether a symbol has exactly this name.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.table().by_name.contains_key(name)
    }

    /// Looks up a name, first in the scopes around a routine if one is given.
    pub(crate) fn find(&self, path: &str, routine: Option<Place>) -> Result<Named, NameError> {
        let table = self.table();
        let routine = routine.and_then(|place| table.label_at(place));
        let mut around = routine.map(|(symbol, _)| table.qualified_name(symbol, true));
        while let Some(scope) = around {
            if let [index] = table.best_matches(&format!("{scope}::{path}"))[..]
                && table.symbols[index].target != Target::default()
            {
                return Ok(self.meaning(index));
            }
            around = scope.rsplit_once("::").map(|(outer, _)| outer.to_owned());
        }
        self.find_global(path)
    }

    /// Every variable in RAM, by a name that means it alone. C's come first, and libraries' last.
    pub(crate) fn variables(&self) -> Vec<(String, Named)> {
        let table = self.table();
        let is_shown = |&index: &usize| {
            let symbol = &table.symbols[index];
            symbol.is_variable
                && (symbol.role != Role::Silent || self.c().globals.contains_key(&index))
        };
        let mut shown: Vec<usize> = (0..table.symbols.len()).filter(is_shown).collect();
        shown.sort_by_key(|&index| {
            let symbol = &table.symbols[index];
            let is_from_c = self.c().globals.contains_key(&index);
            (table.is_in_library(symbol), !is_from_c, symbol.target)
        });
        let named = |index: usize| {
            let symbol = &table.symbols[index];
            let [short, full] = [false, true].map(|module| table.qualified_name(symbol, module));
            let spellings = [short.strip_prefix('_').unwrap_or(&short), &short];
            let name = spellings
                .into_iter()
                .find(|name| table.best_matches(name) == [index]);
            (name.map_or(full, str::to_owned), self.meaning(index))
        };
        shown.into_iter().map(named).collect()
    }

    /// The locals of the function that starts at `routine` which can be seen from `place`, the
    /// outer ones first.
    pub(crate) fn locals(&self, routine: Place, place: Place) -> impl Iterator<Item = &Local> {
        let function = self
            .table()
            .label_at(routine)
            .filter(|&(_, distance)| distance == 0);
        let locals = function.and_then(|(symbol, _)| self.c().locals.get(&symbol.target));
        let line = self.source_at(place).map(|source| source.line);
        (locals.into_iter().flatten())
            .filter(move |local| line.is_some_and(|line| local.lines.contains(&line)))
    }

    /// A struct that was only declared where it was named, once it has been defined.
    pub(crate) fn completed(&self, ty: &Type) -> Type {
        ty.completed(&self.c().tagged)
    }

    /// The type that a cast or `sizeof` names.
    pub(crate) fn type_named(&self, name: &TypeName) -> Result<Type> {
        let written = text::excerpt(&name.base);
        let base = match self.c().type_names.get(&name.base) {
            Some(known) => known.clone().ok_or_else(|| {
                misuse(format!(
                    "the type `{written}` differs from one source file to another"
                ))
            })?,
            None => basic_type(&name.base)
                .ok_or_else(|| misuse(format!("no type is named `{written}`")))?,
        };
        Ok(base.behind_pointers(name.pointers))
    }

    /// Whether a single word names a type.
    pub(crate) fn is_type(&self, name: &str) -> bool {
        self.c().type_names.contains_key(name) || basic_type(name).is_some()
    }

    fn find_global(&self, path: &str) -> Result<Named, NameError> {
        let name = || text::excerpt(path);
        if self.is_empty() {
            return Err(match self.advice() {
                Some(advice) if self.table().has_segments() => {
                    misuse(format!("`{}` needs symbols, but {advice}", name()))
                }
                _ => NameError::NoSymbols(name()),
            });
        }
        let matches = self.table().best_matches(path);
        let is_private_to_library = |&index: &usize| {
            let symbol = &self.table().symbols[index];
            !symbol.exported && self.table().is_in_library(symbol)
        };
        if matches.iter().all(is_private_to_library)
            && let Some(in_c) = self.c().find(path)
        {
            return in_c;
        }
        let targets = matches
            .iter()
            .map(|&index| self.table().symbols[index].target);
        let targets: BTreeSet<Target> = targets.collect();
        match (targets.first(), targets.len()) {
            (None, _) => Err(NameError::Unknown {
                name: name(),
                suggestion: self.most_like(&name()),
            }),
            (Some(&target), 1) if target == Target::default() => Err(NameError::NoValue(name())),
            (_, 1) => Ok(self.meaning(matches[0])),
            _ => Err(NameError::Ambiguous {
                name: name(),
                candidates: self.table().tell_apart(&matches),
            }),
        }
    }

    fn meaning(&self, index: usize) -> Named {
        let symbol = &self.table().symbols[index];
        let ty = match (self.c().globals.get(&index), &symbol.parts) {
            (Some(ty), _) => ty.clone(),
            (_, Some(parts)) => Type::Parts(parts.clone()),
            _ if symbol.is_variable => Type::Bytes(symbol.size.or(symbol.first_line_size)),
            _ => {
                // C can see a symbol only as an address, and only one that starts with an underscore.
                let is_for_c = symbol.name.starts_with('_') && !symbol.name.ends_with("SIZE__");
                return match symbol.target.value {
                    Some(value) if symbol.is_constant && !is_for_c => {
                        Named::Constant(Constant::new(value, Type::Number))
                    }
                    _ => Named::Label(symbol.target),
                };
            }
        };
        Named::Variable(symbol.target, ty)
    }

    fn most_like(&self, path: &str) -> Option<String> {
        let plain = |name: &str| text::excerpt(name.trim_start_matches('_')).to_lowercase();
        let typed = plain(path.rsplit("::").next()?);
        let letters = |name: &str| name.bytes().fold(0_u32, |set, byte| set | 1 << (byte % 32));
        let typed_letters = letters(&typed);
        let likeness = |name: &str| {
            // Each letter that only one of them has costs an edit, which rules out most names quickly.
            let name = name.trim_start_matches('_');
            let its_letters = letters(name);
            let unshared = [typed_letters & !its_letters, its_letters & !typed_letters];
            let edits = unshared[0].count_ones().max(unshared[1].count_ones()) as usize;
            let edits = edits.max(name.len().abs_diff(typed.len()));
            if edits as f64 > (1.0 - MIN_LIKENESS) * name.len().max(typed.len()) as f64 + 0.5 {
                return 0.0;
            }
            strsim::normalized_damerau_levenshtein(&typed, &plain(name))
        };
        let symbols = self.table().symbols.iter();
        let symbols = symbols.map(|symbol| (likeness(&symbol.name), Some(symbol), &symbol.name));
        let constants = self
            .c()
            .constants
            .keys()
            .map(|name| (likeness(name), None, name));
        let (likeness, symbol, name) = constants
            .chain(symbols)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let name = symbol.map_or_else(
            || name.clone(),
            |symbol| self.table().qualified_name(symbol, false),
        );
        (likeness >= MIN_LIKENESS).then(|| name.strip_prefix('_').unwrap_or(&name).to_owned())
    }
}

/// Whether `typed` is this name, or this C name without its underscore.
fn spells(typed: &str, name: &str) -> bool {
    name == typed || name.strip_prefix('_') == Some(typed)
}

impl Table {
    /// The symbols that a path may mean. These count, in this order: having a value, not being private
    /// to a library, being named in full, being spelled exactly rather than as a C name, and being
    /// exported.
    fn best_matches(&self, path: &str) -> Vec<usize> {
        let parts: Vec<&str> = path.rsplit("::").collect();
        let (leaf, outer) = (parts[0], &parts[1..]);
        let rank = |symbol: &Symbol| {
            let mut scopes = self.scopes_of(symbol).peekable();
            // A bare `dx` is meant for a variable, and never for the offset `Actor::dx`.
            if outer.is_empty() && scopes.peek().is_some_and(|scope| scope.is_struct) {
                return None;
            }
            let mut is_next =
                |part: &&str| scopes.next().is_some_and(|scope| spells(part, &scope.name));
            outer.iter().all(&mut is_next).then(|| {
                let deeper = scopes.next().is_some_and(|scope| scope.parent.is_some());
                (
                    symbol.target == Target::default(),
                    !symbol.exported && self.is_in_library(symbol),
                    deeper,
                    symbol.name != leaf,
                    !symbol.exported,
                )
            })
        };
        let spellings = [leaf.to_owned(), format!("_{leaf}")];
        let ranked: Vec<_> = (spellings
            .iter()
            .filter_map(|name| self.by_name.get(name))
            .flatten())
        .filter_map(|&index| Some((rank(&self.symbols[index])?, index)))
        .collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        let best = ranked.into_iter().filter(|&(rank, _)| Some(rank) == best);
        best.map(|(_, index)| index).collect()
    }

    /// Full names, or addresses where the file knows no scopes.
    fn tell_apart(&self, symbols: &[usize]) -> Vec<String> {
        let spell = |symbol: &Symbol| match symbol.target {
            _ if symbol.scope.is_some() => format!("`{}`", self.qualified_name(symbol, true)),
            Target {
                value: Some(value), ..
            } => format!("${value:04X}"),
            Target { rom_offset, .. } => format!(
                "the address of PRG offset ${:X}",
                rom_offset.unwrap_or_default()
            ),
        };
        symbols
            .iter()
            .take(NameError::MAX_CANDIDATES)
            .map(|&index| spell(&self.symbols[index]))
            .collect()
    }
}
