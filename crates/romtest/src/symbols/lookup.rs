//! From what a user typed to a value.

use std::collections::BTreeSet;

use nestegg::Console;

use super::{Place, Symbol, Symbols, Table};
use crate::error::{Error, Result};
use crate::text;

/// The smallest bank of any board.
const BANK_SIZE: usize = 0x1000;
/// The least likeness, from 0 to 1, that makes a name worth suggesting.
const MIN_LIKENESS: f64 = 0.6;
const MAX_CANDIDATES_SHOWN: usize = 6;

/// Why a name has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// No symbols were loaded.
    #[error("`{0}` needs symbols, and there are none; link with `ld65 --dbgfile GAME.dbg`")]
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
    /// The text is not a sum of names and numbers.
    #[error("cannot read `{0}`; write a name, a number such as $07FF, or a sum such as map+16")]
    Syntax(String),
    /// The value is not an address.
    #[error("`{name}` is {value}, which is outside $0000-$FFFF")]
    OutOfRange {
        /// The name.
        name: String,
        /// Its value.
        value: i64,
    },
}

/// What a name stands for. Mesen's labels in ROM have an offset and no value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub(super) value: Option<i64>,
    pub(super) rom_offset: Option<usize>,
}

impl Target {
    fn moved(self, distance: i64) -> Option<Self> {
        let value = match self.value {
            Some(value) => Some(value.checked_add(distance)?),
            None => None,
        };
        let moved = |offset: usize| offset.checked_add_signed(distance.try_into().ok()?);
        let rom_offset = self.rom_offset.and_then(moved);
        Some(Self { value, rom_offset })
    }

    /// Whether this is the place: in ROM, the same byte of the same bank.
    pub(crate) fn is_at(self, place: Place) -> bool {
        match self.rom_offset {
            Some(_) => self.rom_offset == place.rom_offset,
            None => self.value == Some(place.address.into()),
        }
    }

    /// Where the CPU sees this now.
    fn address(self, console: &Console) -> Option<u16> {
        let linked = self.value.and_then(|value| value.try_into().ok());
        // From the top down, since a mirrored 16 KiB ROM is nearly always linked at $C000.
        let mirrors = self.rom_offset.into_iter().flat_map(|offset| {
            (0..0x10000)
                .step_by(BANK_SIZE)
                .rev()
                .map(move |bank| (bank + offset % BANK_SIZE) as u16)
        });
        linked
            .into_iter()
            .chain(mirrors)
            .find(|&address| self.is_at(Place::new(console, address)))
    }
}

impl Symbols {
    /// The value of a name, be it an address or a constant.
    ///
    /// # Errors
    /// If the name is unknown or ambiguous, or the file gives no value for it.
    pub fn value(&self, name: &str) -> Result<i64, NameError> {
        let value = self.sum(name)?.value;
        value.ok_or_else(|| NameError::NoValue(text::excerpt(name)))
    }

    /// A name that must be an address, in whatever bank.
    pub(crate) fn target(&self, name: &str) -> Result<Target, NameError> {
        let target = self.sum(name)?;
        match target.value {
            Some(value) if u16::try_from(value).is_err() => {
                let name = text::excerpt(name);
                Err(NameError::OutOfRange { name, value })
            }
            _ => Ok(target),
        }
    }

    /// Where the CPU sees a name now.
    pub(crate) fn address(&self, name: &str, console: &Console) -> Result<u16> {
        let target = self.target(name)?;
        target.address(console).ok_or_else(|| Error::BankNotMapped {
            name: text::excerpt(name),
            rom_offset: target.rom_offset.unwrap_or_default(),
        })
    }

    fn sum(&self, sum: &str) -> Result<Target, NameError> {
        let syntax = || NameError::Syntax(text::excerpt(sum));
        let term = |term: &str| match term.trim() {
            term if term.starts_with(|c: char| c.is_alphabetic() || "_@".contains(c)) => {
                self.0.find(term)
            }
            term => Ok(Target {
                value: Some(text::number(term).ok_or_else(syntax)?),
                rom_offset: None,
            }),
        };
        let mut terms = sum.split(['+', '-']);
        let mut total = match terms.next() {
            Some("") if !sum.is_empty() => term("0")?,
            first => term(first.unwrap_or_default())?,
        };
        for (sign, next) in sum.matches(['+', '-']).zip(terms) {
            let value = term(next)?.value;
            let distance = if sign == "+" {
                value
            } else {
                value.and_then(i64::checked_neg)
            };
            total = distance
                .and_then(|distance| total.moved(distance))
                .ok_or_else(syntax)?;
        }
        Ok(total)
    }
}

/// Whether `typed` is this name, or this C name without its underscore.
fn spells(typed: &str, name: &str) -> bool {
    name == typed || name.strip_prefix('_') == Some(typed)
}

impl Table {
    fn find(&self, path: &str) -> Result<Target, NameError> {
        let name = || text::excerpt(path);
        if self.symbols.is_empty() {
            return Err(NameError::NoSymbols(name()));
        }
        let matches = self.best_matches(path);
        let targets: BTreeSet<Target> = matches.iter().map(|symbol| symbol.target).collect();
        match (targets.first(), targets.len()) {
            (None, _) => Err(NameError::Unknown {
                suggestion: self.most_like(&name()),
                name: name(),
            }),
            (Some(&target), 1) if target == Target::default() => Err(NameError::NoValue(name())),
            (Some(&target), 1) => Ok(target),
            _ => Err(NameError::Ambiguous {
                name: name(),
                candidates: self.tell_apart(&matches),
            }),
        }
    }

    /// The symbols that a path may mean. One with a value beats one without; then one named in
    /// full beats one inside a further scope, the exact spelling beats a C name, and an exported
    /// symbol beats a private one.
    fn best_matches(&self, path: &str) -> Vec<&Symbol> {
        let parts: Vec<&str> = path.rsplit("::").collect();
        let (leaf, outer) = (parts[0], &parts[1..]);
        let rank = |symbol: &Symbol| {
            let mut scopes = self.scopes_of(symbol);
            let mut is_next =
                |part: &&str| scopes.next().is_some_and(|scope| spells(part, &scope.name));
            outer.iter().all(&mut is_next).then(|| {
                let deeper = scopes.next().is_some_and(|scope| scope.parent.is_some());
                (
                    symbol.target == Target::default(),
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
        .filter_map(|&index| Some((rank(&self.symbols[index])?, &self.symbols[index])))
        .collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        let best = ranked.into_iter().filter(|&(rank, _)| Some(rank) == best);
        best.map(|(_, symbol)| symbol).collect()
    }

    /// Full names, or addresses where the file knows no scopes.
    fn tell_apart(&self, symbols: &[&Symbol]) -> Vec<String> {
        let spell = |symbol: &&Symbol| match symbol.target {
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
            .take(MAX_CANDIDATES_SHOWN)
            .map(spell)
            .collect()
    }

    fn most_like(&self, path: &str) -> Option<String> {
        let plain = |name: &str| text::excerpt(name.trim_start_matches('_')).to_lowercase();
        let typed = plain(path.rsplit("::").next()?);
        let likeness =
            |symbol: &Symbol| strsim::normalized_damerau_levenshtein(&typed, &plain(&symbol.name));
        let scored = self.symbols.iter().map(|symbol| (likeness(symbol), symbol));
        let (likeness, symbol) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let name = self.qualified_name(symbol, false);
        (likeness >= MIN_LIKENESS).then(|| name.strip_prefix('_').unwrap_or(&name).to_owned())
    }
}
