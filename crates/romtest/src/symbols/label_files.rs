//! The two formats of one label a line: ld65's `-Ln` and Mesen's `.mlb`.

use super::{ROM_START, Role, Symbol, SymbolsError, Table, Target, ld65_value};

const EXPECTED: &str = "a line of ld65's debug file, of its label file (`al 00C000 .name`) \
                        or of a Mesen label file (`R:0300:name`)";
const CARTRIDGE_RAM_START: usize = 0x6000;
const CARTRIDGE_RAM_SIZE: usize = 0x2000;

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Table, SymbolsError> {
    let mut table = Table::default();
    for (number, line) in lines {
        let symbol = ld65_label(line)
            .or_else(|| mesen_label(line))
            .ok_or_else(|| SymbolsError::unexpected(number, line, EXPECTED))?;
        // Mesen keeps a comment as a label without a name.
        if !symbol.name.is_empty() {
            table.add(symbol);
        }
    }
    Ok(table)
}

fn hex(digits: &str) -> Option<usize> {
    u32::from_str_radix(digits.trim(), 16).ok()?.try_into().ok()
}

fn label(name: &str, address: Option<usize>, rom_offset: Option<usize>) -> Symbol {
    let in_rom = rom_offset.is_some() || address >= Some(ROM_START.into());
    let role = match Role::of_label(name) {
        // These files do not mark routines, but a C name in ROM that is jumped to is one.
        Role::Label if in_rom && name.starts_with('_') => Role::Routine,
        role => role,
    };
    let value = address.map(|address| address as i64);
    Symbol {
        name: name.to_owned(),
        target: Target { value, rom_offset },
        role,
        ..Symbol::default()
    }
}

/// `al 00C000 .name`. Banked projects keep a bank number above the 16 bits of the address.
fn ld65_label(line: &str) -> Option<Symbol> {
    let ["al", value, name] = line.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
        return None;
    };
    let name = name.strip_prefix('.').unwrap_or(name);
    let value = ld65_value(value)?;
    let Ok(address) = usize::try_from(value) else {
        // Exported constants are listed too, and only they can be negative.
        let mut constant = label(name, None, None);
        constant.target.value = Some(value);
        return Some(constant);
    };
    Some(label(name, Some(address & 0xFFFF), None))
}

/// `MEMORY:OFFSET[-LAST]:NAME[:COMMENT]`, with the memory named as by Mesen 1 or Mesen 2.
fn mesen_label(line: &str) -> Option<Symbol> {
    let mut fields = line.split(':').map(str::trim);
    let (memory, range, name) = (fields.next()?, fields.next()?, fields.next()?);
    let (first, last) = match range.split_once('-') {
        Some((first, last)) => (hex(first)?, Some(hex(last)?)),
        None => (hex(range)?, None),
    };
    let symbol = match memory {
        "P" | "NesPrgRom" => label(name, None, Some(first)),
        "R" | "G" | "NesInternalRam" | "NesMemory" => label(name, Some(first), None),
        "S" | "W" | "NesSaveRam" | "NesWorkRam" => label(
            name,
            Some(CARTRIDGE_RAM_START + first % CARTRIDGE_RAM_SIZE),
            None,
        ),
        // The PPU's memories.
        _ if memory.starts_with("Nes") => label(name, None, None),
        _ => return None,
    };
    let size = last.and_then(|last| last.checked_sub(first)?.checked_add(1));
    Some(Symbol { size, ..symbol })
}
