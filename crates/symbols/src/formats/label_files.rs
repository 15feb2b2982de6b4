//! The formats that only list labels: ld65's `-Ln` and `-m`, `.mlb`, `.nl` and `.fns`.

use std::collections::{BTreeMap, HashSet};

use crate::error::SymbolsError;
use crate::place::{ROM_START, Target};
use crate::table::{Role, Symbol, Table, is_ram};
use crate::text::ld65_value;

const EXPECTED: &str = "a line of ld65's debug file or label file (`al 00C000 .name`), of an .mlb \
                        (`R:0300:name`), of an .nl (`$C000#name#`) or of an .fns (`name = $C000`)";
const CARTRIDGE_RAM_START: usize = 0x6000;
const CARTRIDGE_RAM_SIZE: usize = 0x2000;
/// An `.nl` file names this much of PRG ROM.
pub(super) const NL_BANK_SIZE: usize = 0x4000;

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Table, SymbolsError> {
    let mut symbols = Vec::new();
    // A comment of an .fns, or the rest of one of an .nl.
    for (number, line) in lines.filter(|(_, line)| !line.starts_with([';', '\\'])) {
        let symbol = ld65_label(line)
            .or_else(|| mesen_label(line))
            .or_else(|| fceux_label(line))
            .or_else(|| nesasm_label(line))
            .ok_or_else(|| SymbolsError::unexpected(number, line, EXPECTED))?;
        // Emulators keep a comment as a label without a name.
        if !symbol.name.is_empty() {
            symbols.push(symbol);
        }
    }
    let mut table = Table::default();
    let plain = nesfab_names(&mut symbols);
    for symbol in symbols.into_iter().chain(plain) {
        table.add(symbol);
    }
    Ok(table)
}

/// ld65's map file, whose list of exports has `NAME VALUE FLAGS` twice a line.
pub(super) fn parse_map<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Table, SymbolsError> {
    let mut table = Table::default();
    let exports = (lines.skip_while(|(_, line)| *line != "Exports list by name:"))
        .skip(2)
        .take_while(|(_, line)| !line.ends_with(':'));
    for (number, line) in exports {
        for export in line.split_whitespace().collect::<Vec<_>>().chunks(3) {
            let symbol = match *export {
                [name, value, flags] => ld65_symbol(name, value).map(|symbol| match flags {
                    flags if flags.contains('L') => Symbol {
                        is_constant: false,
                        ..symbol
                    },
                    _ => constant(symbol),
                }),
                _ => None,
            };
            let expected = "exports of ld65's map file (`name 00C000 RLA`)";
            table.add(symbol.ok_or_else(|| SymbolsError::unexpected(number, line, expected))?);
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
        // Nor do they tell a variable from a constant, which by custom is in capitals.
        is_variable: value.is_some_and(is_ram) && name.contains(char::is_lowercase),
        ..Symbol::default()
    }
}

fn constant(symbol: Symbol) -> Symbol {
    Symbol {
        is_constant: symbol.target.value < Some(ROM_START.into()),
        role: Role::Silent,
        is_variable: false,
        ..symbol
    }
}

/// `al 00C000 .name`.
fn ld65_label(line: &str) -> Option<Symbol> {
    let ["al", value, name] = line.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
        return None;
    };
    ld65_symbol(name.strip_prefix('.').unwrap_or(name), value)
}

/// Banked projects keep a bank number above the 16 bits of the address.
fn ld65_symbol(name: &str, value: &str) -> Option<Symbol> {
    let value = ld65_value(value)?;
    let Ok(address) = usize::try_from(value) else {
        // Exported constants are listed too, and only they can be negative.
        let mut constant = label(name, None, None);
        constant.target.value = Some(value);
        constant.is_constant = true;
        return Some(constant);
    };
    let mut symbol = label(name, Some(address & 0xFFFF), None);
    symbol.is_constant = is_ram(value & 0xFFFF) && !symbol.is_variable;
    Some(symbol)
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

/// `$ADDRESS[/SIZE]#NAME#COMMENT`.
fn fceux_label(line: &str) -> Option<Symbol> {
    let mut fields = line.strip_prefix('$')?.split('#');
    let (range, name) = (fields.next()?, fields.next()?.trim());
    let (address, size) = match range.split_once('/') {
        Some((address, size)) => (hex(address)?, Some(hex(size)?)),
        None => (hex(range)?, None),
    };
    let symbol = label(name, Some(address), None);
    Some(Symbol { size, ..symbol })
}

/// `name = $C000`.
fn nesasm_label(line: &str) -> Option<Symbol> {
    let (name, value) = line.split_once('=')?;
    let address = hex(value.split(';').next()?.trim().strip_prefix('$')?)?;
    Some(label(name.trim(), Some(address), None)).filter(|symbol| !symbol.name.contains(' '))
}

/// `nesfab` numbers its labels: `main@0_0` by bank, with `main@0_0_entry` where a routine does not
/// start at its first byte, and `score@0`, `score@1` by byte, with `__` between variables that
/// share one. Gives the plain names, and leaves the numbered ones for looking up.
fn nesfab_names(symbols: &mut [Symbol]) -> Vec<Symbol> {
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    let all: HashSet<String> = symbols.iter().map(|symbol| symbol.name.clone()).collect();
    let mut variables = BTreeMap::<String, BTreeMap<u16, i64>>::new();
    let mut plain = Vec::new();
    for symbol in symbols {
        let Some((name, suffix)) = symbol
            .name
            .split_once('@')
            .filter(|(name, _)| !name.is_empty())
        else {
            continue;
        };
        if let Some(address) = symbol.target.value.filter(|&address| is_ram(address)) {
            let Some(owners) = owners_of_byte(&symbol.name) else {
                continue;
            };
            for (name, byte) in owners {
                variables
                    .entry(name.into())
                    .or_default()
                    .insert(byte, address);
            }
        } else if !suffix.trim_end_matches("_entry").split('_').all(is_number) {
            continue;
        } else if !all.contains(&format!("{}_entry", symbol.name)) {
            let name = name.to_owned();
            plain.push(Symbol {
                name,
                ..symbol.clone()
            });
        }
        symbol.role = Role::Silent;
    }
    plain.extend(variables.into_iter().map(|(name, bytes)| {
        let first = bytes.values().next().copied().unwrap_or_default();
        let parts: Vec<i64> = bytes.values().map(|address| address - first).collect();
        let is_whole = parts.iter().copied().eq(0..parts.len() as i64);
        Symbol {
            // A single label may be the start of an array.
            size: Some(parts.len()).filter(|&size| is_whole && size > 1),
            parts: (!is_whole).then(|| parts.into()),
            is_variable: true,
            ..label(&name, Some(first as usize), None)
        }
    }));
    plain
}

/// The variables and byte numbers of `a@0__b@1`.
fn owners_of_byte(mut label: &str) -> Option<Vec<(&str, u16)>> {
    let mut owners = Vec::new();
    while !label.is_empty() {
        let (name, rest) = label.split_once('@')?;
        let (byte, rest) = rest.split_once("__").unwrap_or((rest, ""));
        owners.push((name, byte.parse().ok()?));
        label = rest;
    }
    Some(owners)
}
