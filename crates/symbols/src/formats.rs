//! Finding a ROM's symbols, and filling one file's gaps from another.

mod debug_file;
mod elf;
mod label_files;

use std::io;
use std::path::{Path, PathBuf};

use nestegg_files::{Error, Result};

use crate::error::SymbolsError;
use crate::lines::common_ending;
use crate::place::{Position, ROM_START};
use crate::symbols::Symbols;
use crate::table::{Role, Symbol, Table};
use crate::text;
use label_files::NL_BANK_SIZE;

/// The debug file of a 512 KiB game is about a third of this.
const MAX_FILE_SIZE: usize = 128 << 20;
/// The extensions that take the place of `.nes`, the most telling kind of file first.
const EXTENSIONS: [&str; 6] = ["dbg", "nes.elf", "elf", "mlb", "lbl", "fns"];
/// What projects call the outputs of `ld65 -Ln` and `-m`: after the debug file, or by themselves.
const GAP_EXTENSIONS: [&str; 3] = ["lbl", "labels", "map"];
const GAP_NAMES: [&str; 2] = [SHARED_LABEL_FILE, "map.txt"];
/// What nesdoug's tutorials, and the many projects that started from them, call ld65's outputs.
const SHARED_DEBUG_FILE: &str = "dbg.txt";
const SHARED_LABEL_FILE: &str = "labels.txt";

impl Symbols {
    /// Reads ld65's debug file (`--dbgfile`), label file (`-Ln`) or map file (`-m`), llvm-mos's
    /// ELF file, an `.mlb` of Mesen or `nesfab`, an `.nl` of FCEUX or asm6, or NESASM's `.fns`.
    ///
    /// C types and the banks of `.nl` files need [`open`](Self::open).
    ///
    /// # Errors
    /// At the first line that cannot be read.
    pub fn parse(file: &[u8]) -> Result<Self, SymbolsError> {
        parse(file).map(Self::from_table)
    }

    /// Reads a file as [`parse`](Self::parse) does, with what belongs to it: the sources that it
    /// names, a label or map file of the same link, or the other `.nl` files of the same ROM.
    ///
    /// # Errors
    /// If the file cannot be read or holds a mistake.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut table = read(path)?;
        if let Some((rom, _)) = name_list_parts(path) {
            table = read_name_lists(&rom)?;
        }
        table.lines.find_files(path);
        #[cfg(feature = "c-types")]
        table.read_c_sources();
        if table.has_segments() {
            // A file of one of these names may be anything, a level's map for one.
            for labels in gap_fillers(path).filter(|path| path.is_file()) {
                if let Ok(labels) = read(&labels) {
                    fill_gaps(&mut table, labels);
                }
            }
        }
        Ok(Self::from_table(table))
    }

    /// Opens the first file of symbols that has a ROM's name: `.dbg`, `.nes.elf`, `.elf`, `.mlb`,
    /// `.lbl`, `.fns` or `.nes.*.nl`. Failing that, it opens a `dbg.txt` that was linked for this
    /// ROM, or a `labels.txt` if the folder has no other ROM. Otherwise there are no symbols.
    ///
    /// # Errors
    /// If the file is there and cannot be read.
    pub fn beside(rom: impl AsRef<Path>) -> Result<Self> {
        let rom = rom.as_ref();
        if let Some(path) = main_files(rom).find(|path| path.exists()) {
            return Self::open(path);
        }
        // A file of one of these names may be anything, so one that cannot be read is passed over.
        let open = |name| {
            let path = rom.with_file_name(name);
            path.is_file().then(|| Self::open(path).ok())?
        };
        let is_only_rom = || {
            files_beside(rom).all(|path| path == rom || path.extension() != Some("nes".as_ref()))
        };
        let is_for_rom = |symbols: &Self| {
            let outputs = &symbols.table().outputs;
            outputs.iter().any(|output| {
                common_ending(
                    output,
                    &rom.file_name().unwrap_or_default().to_string_lossy(),
                )
                .is_some()
            })
        };
        let found = open(SHARED_DEBUG_FILE).filter(is_for_rom);
        Ok(found
            .or_else(|| open(SHARED_LABEL_FILE).filter(|_| is_only_rom()))
            .unwrap_or_default())
    }

    /// Every file that [`beside`](Self::beside) may read, the main ones first.
    pub fn paths_beside(rom: &Path) -> Vec<PathBuf> {
        let paths = main_files(rom).chain(gap_fillers(rom));
        paths
            .chain([rom.with_file_name(SHARED_DEBUG_FILE)])
            .collect()
    }
}

fn main_files(rom: &Path) -> impl Iterator<Item = PathBuf> {
    let named = EXTENSIONS.map(|extension| rom.with_extension(extension));
    named.into_iter().chain(name_lists(rom))
}

fn gap_fillers(path: &Path) -> impl Iterator<Item = PathBuf> {
    let named = GAP_EXTENSIONS.map(|extension| path.with_extension(extension));
    (named.into_iter()).chain(GAP_NAMES.map(|name| path.with_file_name(name)))
}

fn parse(file: &[u8]) -> Result<Table, SymbolsError> {
    if file.starts_with(elf::MAGIC) {
        return elf::parse(file);
    }
    let text = text::decode(file);
    let mut lines = text::numbered_lines(&text)
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty())
        .peekable();
    match lines.peek().map_or("", |(_, line)| line) {
        first if first.split_whitespace().next() == Some("version") && first.contains("major") => {
            debug_file::parse(lines)
        }
        "Modules list:" => label_files::parse_map(lines),
        _ => label_files::parse(lines),
    }
}

fn read(path: &Path) -> Result<Table> {
    let file = nestegg_files::read(path, MAX_FILE_SIZE)?;
    parse(&file).map_err(|SymbolsError { line, message }| {
        let path = path.to_owned();
        if file.starts_with(elf::MAGIC) {
            let cause = io::Error::new(io::ErrorKind::InvalidData, message);
            return Error::Read { path, cause };
        }
        Error::Mistake {
            path,
            line,
            message,
        }
    })
}

/// The ROM and the bank that `GAME.nes.1F.nl` is for. `GAME.nes.ram.nl` has no bank.
fn name_list_parts(path: &Path) -> Option<(PathBuf, Option<u16>)> {
    let stem = Some(path.with_extension("")).filter(|_| path.extension() == Some("nl".as_ref()))?;
    let bank = match stem.extension()?.to_str()? {
        "ram" => None,
        number => Some(u16::from_str_radix(number, 16).ok()?),
    };
    Some((stem.with_extension(""), bank))
}

fn files_beside(rom: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(rom.with_file_name("."))
        .into_iter()
        .flatten();
    entries
        .flatten()
        .map(|entry| rom.with_file_name(entry.file_name()))
}

/// The `.nl` files that a ROM has.
fn name_lists(rom: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = files_beside(rom)
        .filter(|path| name_list_parts(path).is_some_and(|(its_rom, _)| its_rom == rom))
        .collect();
    paths.sort();
    paths
}

fn read_name_lists(rom: &Path) -> Result<Table> {
    let mut table = Table::default();
    for path in name_lists(rom) {
        let bank = name_list_parts(&path).and_then(|(_, bank)| bank);
        for mut symbol in read(&path)?.symbols {
            let address = symbol.target.linked_address();
            let address = address.filter(|&address| address >= ROM_START);
            symbol.target.rom_offset = bank.zip(address).map(|(bank, address)| {
                usize::from(bank) * NL_BANK_SIZE + usize::from(address) % NL_BANK_SIZE
            });
            table.add(symbol);
        }
    }
    Ok(table)
}

/// Adds the names that a debug file lacks: the linker's own, and those of libraries without debug
/// information. Labels that disagree with it are left from another build, and give nothing.
fn fill_gaps(table: &mut Table, labels: Table) {
    let (known, new): (Vec<Symbol>, Vec<Symbol>) =
        (labels.symbols.into_iter()).partition(|label| table.named(&label.name).next().is_some());
    let agrees = |label: &Symbol| {
        let low = |symbol: &Symbol| symbol.target.value.map(|value| value as u16);
        let mut namesakes = table
            .named(&label.name)
            .map(|(_, symbol)| symbol)
            .peekable();
        let is_private = namesakes.peek().is_some_and(|symbol| !symbol.exported);
        namesakes
            .any(|symbol| low(symbol) == low(label))
            .then_some(true)
            .or((!is_private).then_some(false))
    };
    let verdicts: Vec<bool> = known.iter().filter_map(agrees).collect();
    // A build without `-g` leaves a debug file with no symbols to compare.
    if verdicts.is_empty() && !table.symbols.is_empty() || verdicts.contains(&false) {
        return;
    }
    for mut label in new {
        let offsets = rom_offsets_in_gaps(table, &label);
        if let [offset] = offsets[..] {
            label.target.rom_offset = Some(offset);
        }
        // The file lists constants too, and only what lies in a segment can be a label.
        let address = label.target.linked_address().map(usize::from);
        let in_ram =
            address.is_some_and(|at| table.ram_segments.iter().any(|ram| ram.contains(&at)));
        label.is_variable &= in_ram;
        if !label.is_variable && offsets.is_empty() && !table.rom_segments.is_empty() {
            label.role = Role::Silent;
        }
        label.exported = true;
        table.add(label);
    }
}

/// The bytes of PRG ROM that are linked for a label's address, and that no source line made.
fn rom_offsets_in_gaps(table: &Table, label: &Symbol) -> Vec<usize> {
    let segments = table.rom_segments.iter();
    let offsets = segments.filter_map(|segment| segment.offset_of(label.target.linked_address()?));
    offsets
        .filter(|&offset| table.lines.at(Position::Rom(offset)).is_none())
        .collect()
}
