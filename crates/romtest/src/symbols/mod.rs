//! Names for addresses, and addresses for names.

mod debug_file;
mod label_files;
mod lookup;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nestegg::Console;

use crate::error::{Error, read_file};
use crate::text;

pub use lookup::NameError;
pub(crate) use lookup::Target;

/// A label of unknown size names at most this much RAM.
const RAM_LABEL_REACH: usize = 0x100;
/// Deeper scopes than this are cut short, so a file whose scopes form a loop does no harm.
const MAX_SCOPE_DEPTH: usize = 32;
pub(crate) const ROM_START: u16 = 0x8000;

/// An address as the CPU met it: with the byte of PRG ROM that was switched in there, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) address: u16,
    pub(crate) rom_offset: Option<usize>,
}

impl Place {
    pub(crate) fn new(console: &Console, address: u16) -> Self {
        let rom_offset = console.cartridge().prg_rom_offset(address);
        Self {
            address,
            rom_offset,
        }
    }

    pub(crate) fn of_pc(console: &Console) -> Self {
        Self::new(console, console.registers().pc)
    }

    /// The ways in which a file may know this place, the more exact first.
    fn positions(self) -> impl Iterator<Item = Position> {
        let address = Position::Cpu(self.address.into());
        self.rom_offset
            .map(Position::Rom)
            .into_iter()
            .chain([address])
    }
}

/// Where a file says that something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Cpu(usize),
    Rom(usize),
}

impl Position {
    fn distance_from(self, start: Self) -> Option<usize> {
        match (self, start) {
            (Self::Cpu(here), Self::Cpu(start)) | (Self::Rom(here), Self::Rom(start)) => {
                here.checked_sub(start)
            }
            _ => None,
        }
    }
}

/// What a symbol is for. Of several at one address, the greatest names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Can be looked up, but names no address: a constant, or a label that a tool made up.
    #[default]
    Silent,
    Label,
    /// A `.proc` or a C function.
    Routine,
}

impl Role {
    fn of_label(name: &str) -> Self {
        let from_cc65 = name.strip_prefix(['L', 'M', 'S']).is_some_and(|number| {
            number.len() == 4
                && number.starts_with(|c: char| c.is_ascii_digit())
                && number.chars().all(|c| c.is_ascii_hexdigit())
        });
        let made_up = ["@", "__", "LOCAL-MACRO", ".size"];
        if from_cc65 || made_up.iter().any(|prefix| name.starts_with(prefix)) {
            Self::Silent
        } else {
            Self::Label
        }
    }
}

#[derive(Debug, Default)]
struct Symbol {
    name: String,
    scope: Option<usize>,
    target: Target,
    size: Option<usize>,
    role: Role,
    exported: bool,
}

/// A `.proc` or `.scope`; one without a parent is a module, named after its object file.
#[derive(Debug)]
struct Scope {
    name: String,
    parent: Option<usize>,
}

#[derive(Debug)]
struct SourceLine {
    start: Position,
    size: usize,
    file: Arc<str>,
    line: usize,
    /// Of several lines for one byte, the lowest rank is the one that its author wrote.
    rank: u8,
}

#[derive(Debug, Default)]
struct Table {
    symbols: Vec<Symbol>,
    scopes: HashMap<usize, Scope>,
    lines: Vec<SourceLine>,
    by_name: HashMap<String, Vec<usize>>,
    by_position: BTreeMap<Position, usize>,
}

impl Table {
    fn add(&mut self, symbol: Symbol) {
        let index = self.symbols.len();
        self.by_name
            .entry(symbol.name.clone())
            .or_default()
            .push(index);
        let address = symbol.target.value.and_then(|value| value.try_into().ok());
        let position = symbol.target.rom_offset.map(Position::Rom);
        if let Some(position) = position.or(address.map(Position::Cpu))
            && symbol.role != Role::Silent
        {
            let merit = |symbol: &Symbol| (symbol.role, symbol.size, symbol.exported);
            let best = self.by_position.entry(position).or_insert(index);
            if self
                .symbols
                .get(*best)
                .is_some_and(|best| merit(best) < merit(&symbol))
            {
                *best = index;
            }
        }
        self.symbols.push(symbol);
    }

    /// The scopes around a symbol, from the innermost out to its module.
    fn scopes_of(&self, symbol: &Symbol) -> impl Iterator<Item = &Scope> {
        let scope = |id: Option<usize>| self.scopes.get(&id?);
        std::iter::successors(scope(symbol.scope), move |inner| scope(inner.parent))
            .take(MAX_SCOPE_DEPTH)
    }

    fn qualified_name(&self, symbol: &Symbol, with_module: bool) -> String {
        let scopes = self
            .scopes_of(symbol)
            .filter(|scope| with_module || scope.parent.is_some());
        let mut path: Vec<&str> = scopes.map(|scope| scope.name.as_str()).collect();
        path.reverse();
        path.push(&symbol.name);
        path.join("::")
    }

    /// The label at or before a place, and how far before.
    fn label_at(&self, place: Place) -> Option<(&Symbol, usize)> {
        place.positions().find_map(|position| {
            let (&start, &index) = self.by_position.range(..=position).next_back()?;
            let (symbol, distance) = (&self.symbols[index], position.distance_from(start)?);
            let reach = match start {
                Position::Cpu(address) if address < ROM_START.into() => symbol
                    .size
                    .unwrap_or(RAM_LABEL_REACH - address % RAM_LABEL_REACH),
                _ => symbol.size.unwrap_or(usize::MAX),
            };
            (distance < reach).then_some((symbol, distance))
        })
    }
}

/// ld65 writes a negative value in two's complement, 32 or 64 bits wide.
fn ld65_value(hex: &str) -> Option<i64> {
    Some((u64::from_str_radix(hex, 16).ok()? as i32).into())
}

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
    fn unexpected(line: usize, text: &str, expected: &str) -> Self {
        let message = format!("expected {expected}, found `{}`", text::excerpt(text));
        Self { line, message }
    }
}

/// A program's names and source lines. Clones share them.
///
/// Wherever this crate takes a name, it takes `name`, `scope::name`, `module::name`, a C name
/// without its underscore, a number (`$07FF`), or a sum of these (`map+16-1`).
///
/// ```
/// use nestegg_romtest::Symbols;
///
/// let symbols = Symbols::parse(b"al 000300 ._player\n")?;
/// assert_eq!(symbols.value("player+1"), Ok(0x301));
/// let typo = symbols.value("palyer").unwrap_err();
/// assert_eq!(typo.to_string(), "no symbol is named `palyer`; did you mean `player`?");
/// # Ok::<(), nestegg_romtest::SymbolsError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Symbols(Arc<Table>);

impl Symbols {
    /// Reads ld65's debug file (`--dbgfile`), its label file (`-Ln`) or Mesen's `.mlb`.
    ///
    /// # Errors
    /// At the first line that cannot be read.
    pub fn parse(file: &[u8]) -> Result<Self, SymbolsError> {
        let text = text::decode(file);
        let mut lines = text::numbered_lines(&text)
            .map(|(number, line)| (number, line.trim()))
            .filter(|(_, line)| !line.is_empty())
            .peekable();
        let table = match lines
            .peek()
            .and_then(|(_, line)| line.split_whitespace().next())
        {
            Some("version") => debug_file::parse(lines)?,
            _ => label_files::parse(lines)?,
        };
        Ok(Self(Arc::new(table)))
    }

    /// Reads a file as [`parse`](Self::parse) does.
    ///
    /// # Errors
    /// If the file cannot be read or holds a mistake.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(&read_file(path)?)
            .map_err(|error| Error::invalid(path, Some(error.line), &error.message))
    }

    /// Opens the `.dbg`, `.mlb` or `.lbl` file of the same name as a ROM. Without one, there are
    /// no symbols.
    ///
    /// # Errors
    /// If the file is there and cannot be read.
    pub fn beside(rom: impl AsRef<Path>) -> Result<Self, Error> {
        Self::paths_beside(rom.as_ref())
            .into_iter()
            .find(|path| path.exists())
            .map_or_else(|| Ok(Self::default()), Self::open)
    }

    /// Where [`beside`](Self::beside) looks, in order.
    pub fn paths_beside(rom: &Path) -> [PathBuf; 3] {
        ["dbg", "mlb", "lbl"].map(|extension| rom.with_extension(extension))
    }

    /// Whether there are no symbols at all.
    pub fn is_empty(&self) -> bool {
        self.0.symbols.is_empty()
    }

    /// `label` or `label+3`.
    pub(crate) fn name_at(&self, place: Place) -> Option<String> {
        let (symbol, distance) = self.0.label_at(place)?;
        let name = self.0.qualified_name(symbol, false);
        Some(match distance {
            0 => name,
            _ => format!("{name}+{distance}"),
        })
    }

    /// Whether a `.proc` or a C function starts here.
    pub(crate) fn starts_routine(&self, place: Place) -> bool {
        matches!(self.0.label_at(place), Some((symbol, 0)) if symbol.role == Role::Routine)
    }

    /// `file:line`, of C rather than of the assembly made from it.
    pub(crate) fn source_at(&self, place: Place) -> Option<String> {
        let line = place.positions().find_map(|position| {
            let covers = |line: &&SourceLine| {
                position
                    .distance_from(line.start)
                    .is_some_and(|distance| distance < line.size)
            };
            self.0
                .lines
                .iter()
                .filter(covers)
                .min_by_key(|line| (line.rank, line.size))
        })?;
        Some(format!("{}:{}", line.file, line.line))
    }

    /// `$C012 label+3 (file:line)`, or as much of it as is known.
    pub(crate) fn describe(&self, place: Place) -> String {
        let mut text = format!("${:04X}", place.address);
        if let Some(name) = self.name_at(place) {
            let _ = write!(text, " {name}");
        }
        if let Some(source) = self.source_at(place) {
            let _ = write!(text, " ({source})");
        }
        text
    }
}
