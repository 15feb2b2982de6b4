//! The ELF file that llvm-mos leaves beside a ROM.
//!
//! An address has its bank above its 16 bits. The linker script names each bank's first address
//! `__prg_rom_N_lma`, and its place in PRG ROM `__prg_rom_N_offset`.

use std::collections::{BTreeMap, HashMap};

use gimli::{Dwarf, EndianSlice, LittleEndian};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::error::SymbolsError;
use crate::lines::{Language, Lines, SourceFile, Stretch};
use crate::place::{ROM_START, Target};
use crate::table::{Module, Role, Symbol, Table, is_ram};

pub(super) const MAGIC: &[u8] = b"\x7FELF";
/// From here up, addresses stand for CHR and for the file's other parts.
const BEYOND_CPU: u64 = 1 << 24;

type Elf<'a> = ElfFile32<'a, object::LittleEndian>;

/// The offset in PRG ROM of each bank, by its first address.
struct Banks(BTreeMap<u64, u64>);

impl Banks {
    fn new(elf: &Elf) -> Self {
        let of_banks = |symbol: <Elf as Object>::Symbol<'_>| {
            let name = symbol.name().ok()?.strip_prefix("__prg_rom")?;
            Some((name.to_owned(), symbol.address()))
        };
        let values: HashMap<String, u64> = elf.symbols().filter_map(of_banks).collect();
        let bank = |(name, &start): (&String, &u64)| {
            let offset = values.get(&format!("{}_offset", name.strip_suffix("_lma")?))?;
            Some((start, *offset))
        };
        Self(values.iter().filter_map(bank).collect())
    }

    fn target(&self, address: u64) -> Target {
        let bank = self.0.range(..=address).next_back();
        let bank = bank.filter(|_| address < BEYOND_CPU && address as u16 >= ROM_START);
        Target {
            value: Some((address as u16).into()),
            rom_offset: bank.map(|(start, offset)| (address - start + offset) as usize),
        }
    }
}

pub(super) fn parse(file: &[u8]) -> Result<Table, SymbolsError> {
    let damaged = |cause: &dyn std::fmt::Display| SymbolsError {
        line: 1,
        message: format!("expected a 32-bit ELF file of llvm-mos: {cause}"),
    };
    let elf = Elf::parse(file).map_err(|error| damaged(&error))?;
    let banks = Banks::new(&elf);
    let mut table = Table::default();
    for symbol in elf.symbols().filter(|symbol| !symbol.is_undefined()) {
        let name = symbol.name().map_err(|error| damaged(&error))?;
        if name.is_empty() || matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section) {
            continue;
        }
        let is_constant = symbol.section_index().is_none();
        let is_seen = !is_constant && symbol.address() < BEYOND_CPU;
        let target = if is_constant {
            Target::number((symbol.address() as i32).into())
        } else {
            banks.target(symbol.address())
        };
        let is_function = symbol.kind() == SymbolKind::Text;
        table.add(Symbol {
            name: name.to_owned(),
            target,
            size: Some(symbol.size() as usize).filter(|&size| size > 0),
            role: match Role::of_label(name) {
                _ if !is_seen => Role::Silent,
                _ if is_function => Role::Routine,
                role => role,
            },
            exported: symbol.is_global(),
            is_variable: is_seen && !is_function && target.value.is_some_and(is_ram),
            // llvm-mos places the hardware's registers with absolute symbols too.
            is_constant: is_constant && !matches!(target.value, Some(0x2000..=0x401F)),
            ..Symbol::default()
        });
    }
    add_lines(&elf, &banks, &mut table).map_err(|error| damaged(&error))?;
    Ok(table)
}

/// Reads the source lines that `-g` gives.
fn add_lines(elf: &Elf, banks: &Banks, table: &mut Table) -> gimli::Result<()> {
    let dwarf = Dwarf::load(|id| {
        let section = elf.section_by_name(id.name());
        let bytes = section.and_then(|section| section.data().ok());
        gimli::Result::Ok(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
    })?;
    let (mut files, mut stretches) = (Vec::new(), Vec::new());
    let mut units = dwarf.units();
    while let Some(header) = units.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = unit.line_program.clone() else {
            continue;
        };
        let (header, first_file) = (program.header(), files.len());
        for file in header.file_names() {
            let text = |name| {
                dwarf
                    .attr_string(&unit, name)
                    .map(|name| name.to_string_lossy())
            };
            // Folder 0 is where the compiler ran, which is looked for anew.
            let folder = file
                .directory(header)
                .filter(|_| file.directory_index() > 0);
            let folder = folder.map(text).transpose()?.unwrap_or_default();
            let path = std::path::Path::new(&*folder).join(&*text(file.path_name())?);
            files.push(SourceFile {
                name: path.to_string_lossy().into_owned(),
                size: None,
                path: None,
                is_in_library: false,
            });
        }
        let (scope, own_files) = (None, first_file..files.len());
        let first_number = usize::from(header.version() < 5);
        let mut rows = program.rows();
        let mut open: Option<(u64, usize, usize)> = None;
        while let Some((_, row)) = rows.next_row()? {
            let file = (row.file_index() as usize).checked_sub(first_number);
            let file = file.and_then(|number| own_files.clone().nth(number));
            let line = row.line().filter(|_| !row.end_sequence());
            let next = file.zip(line.map(|line| line.get() as usize));
            if next.is_some() && next == open.map(|(_, file, line)| (file, line)) {
                continue;
            }
            let next = next.map(|(file, line)| (row.address(), file, line));
            // Code that the linker dropped is left at address 0.
            if let Some((start, file, line)) = std::mem::replace(&mut open, next)
                && (0x100..row.address()).contains(&start)
            {
                stretches.push(Stretch {
                    start: banks.target(start),
                    size: (row.address() - start) as usize,
                    file,
                    line,
                    language: Language::C,
                    is_code: true,
                });
            }
        }
        let files = own_files.collect();
        table.modules.push(Module { scope, files });
    }
    table.lines = Lines::new(files, stretches);
    Ok(())
}
