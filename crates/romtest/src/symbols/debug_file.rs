//! ld65's debug file: lines of `kind key=value,...` that refer to each other by id.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{
    Position, ROM_START, Role, Scope, SourceLine, Symbol, SymbolsError, Table, Target, ld65_value,
};
use crate::text;

const INES_HEADER_SIZE: usize = 16;
const KINDS: [&str; 12] = [
    "version", "info", "csym", "file", "lib", "line", "mod", "seg", "span", "scope", "sym", "type",
];

/// The `key=value,...` part of a line.
#[derive(Clone, Copy)]
struct Record<'a>(&'a str);

impl<'a> Record<'a> {
    fn fields(self) -> impl Iterator<Item = Option<(&'a str, &'a str)>> {
        let mut quoted = false;
        let fields = self.0.split(move |c| {
            quoted ^= c == '"';
            c == ',' && !quoted
        });
        fields.map(|field| field.split_once('='))
    }

    fn text(self, key: &str) -> Option<&'a str> {
        let (_, value) = self
            .fields()
            .flatten()
            .find(|field| field.0.trim() == key)?;
        Some(value.trim().trim_matches('"'))
    }

    /// Numbers are 32 bits wide, which keeps all sums of them from overflowing.
    fn number(self, key: &str) -> Option<usize> {
        u32::try_from(text::number(self.text(key)?)?)
            .ok()?
            .try_into()
            .ok()
    }

    fn ids(self, key: &str) -> impl Iterator<Item = usize> {
        let list = self.text(key).unwrap_or_default();
        list.split('+').filter_map(|id| id.parse().ok())
    }
}

/// What a segment is, as far as the CPU is concerned.
#[derive(Clone, Copy)]
enum Segment {
    /// Runs in RAM, or is not known to be anywhere in the ROM file.
    Cpu {
        start: usize,
    },
    Rom {
        start: usize,
        offset: usize,
    },
    /// The header or CHR, whose addresses look like RAM's and are not.
    Unseen,
}

impl Segment {
    fn position(self, distance: usize) -> Option<Position> {
        match self {
            Self::Cpu { start } => Some(Position::Cpu(start.checked_add(distance)?)),
            Self::Rom { offset, .. } => Some(Position::Rom(offset.checked_add(distance)?)),
            Self::Unseen => None,
        }
    }

    fn rom_offset(self, address: i64) -> Option<usize> {
        let Self::Rom { start, offset } = self else {
            return None;
        };
        offset
            .checked_add(usize::try_from(address).ok()?)?
            .checked_sub(start)
    }
}

struct DebugFile<'a>(HashMap<&'a str, Vec<Record<'a>>>);

pub(super) fn parse<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Table, SymbolsError> {
    let mut file = DebugFile(HashMap::new());
    for (number, line) in lines {
        let (kind, fields) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let record = Record(fields);
        if !KINDS.contains(&kind) || record.fields().any(|field| field.is_none()) {
            let expected = "a record of ld65's debug file (`sym id=0,...`)";
            return Err(SymbolsError::unexpected(number, line, expected));
        }
        if kind == "version" && record.number("major") != Some(2) {
            return Err(SymbolsError::unexpected(
                number,
                line,
                "version 2 of ld65's debug file",
            ));
        }
        file.0.entry(kind).or_default().push(record);
    }
    let segments = file.segments();
    let mut table = Table {
        scopes: file.scopes(),
        lines: file.source_lines(&segments),
        ..Table::default()
    };
    file.add_symbols(&segments, &mut table);
    Ok(table)
}

impl<'a> DebugFile<'a> {
    fn all(&self, kind: &str) -> impl Iterator<Item = Record<'a>> {
        self.0.get(kind).into_iter().flatten().copied()
    }

    fn by_id<T>(&self, kind: &str, read: impl Fn(Record<'a>) -> Option<T>) -> HashMap<usize, T> {
        let entry = |record: Record<'a>| Some((record.number("id")?, read(record)?));
        self.all(kind).filter_map(entry).collect()
    }

    fn segments(&self) -> HashMap<usize, Segment> {
        let is_rom = |segment: &Record| segment.number("start") >= Some(ROM_START.into());
        // The file with the vectors is the ROM, or at least its last bank.
        let top = self
            .all("seg")
            .filter(|segment| is_rom(segment) && segment.text("oname").is_some());
        let top = top.max_by_key(|segment| {
            (
                segment.number("start").map(|start| start as u16),
                segment.number("ooffs"),
            )
        });
        let rom_name = top.and_then(|segment| segment.text("oname"));
        let in_rom_file = || {
            self.all("seg")
                .filter(|segment| segment.text("oname") == rom_name)
        };
        let has_header =
            in_rom_file().any(|segment| segment.number("ooffs") == Some(0) && !is_rom(&segment));
        let last_prg_offset = in_rom_file()
            .filter(is_rom)
            .filter_map(|segment| segment.number("ooffs"))
            .max();

        self.by_id("seg", |segment| {
            let start = segment.number("start")?;
            let Some(file_offset) = segment.number("ooffs") else {
                return Some(Segment::Cpu { start });
            };
            // Pieces that a later step joins into a ROM could end up at any offset.
            let placed = has_header && segment.text("oname") == rom_name;
            Some(match file_offset.checked_sub(INES_HEADER_SIZE) {
                Some(offset) if placed && is_rom(&segment) => Segment::Rom { start, offset },
                Some(_) if placed && Some(file_offset) < last_prg_offset => Segment::Cpu { start },
                _ if is_rom(&segment) => Segment::Cpu { start },
                _ => Segment::Unseen,
            })
        })
    }

    fn scopes(&self) -> HashMap<usize, Scope> {
        let modules = self.by_id("mod", |module| {
            let file_name = module.text("name")?.rsplit(['/', '\\']).next()?;
            file_name.split('.').next()
        });
        self.by_id("scope", |scope| {
            let parent = scope.number("parent");
            let name = match parent {
                Some(_) => scope.text("name")?,
                None => modules.get(&scope.number("mod")?)?,
            };
            let name = text::excerpt(name);
            Some(Scope { name, parent })
        })
    }

    fn source_lines(&self, segments: &HashMap<usize, Segment>) -> Vec<SourceLine> {
        let files: HashMap<usize, Arc<str>> =
            self.by_id("file", |file| Some(file.text("name")?.into()));
        // A span with a type holds data, where a source line would say nothing of use.
        let spans = self.by_id("span", |span| {
            let start = segments
                .get(&span.number("seg")?)?
                .position(span.number("start")?)?;
            (matches!(start, Position::Rom(_)) || span.text("type").is_none())
                .then_some((start, span.number("size")?))
        });
        let mut lines = Vec::new();
        for record in self.all("line") {
            let file = record.number("file").and_then(|id| files.get(&id));
            let (Some(file), Some(line)) = (file, record.number("line")) else {
                continue;
            };
            let rank = match record.number("type") {
                Some(1) => 0,        // C
                None | Some(0) => 1, // assembly
                Some(_) => 2,        // the inside of a macro
            };
            for &(start, size) in record.ids("span").filter_map(|id| spans.get(&id)) {
                let file = Arc::clone(file);
                lines.push(SourceLine {
                    start,
                    size,
                    file,
                    line,
                    rank,
                });
            }
        }
        lines
    }

    fn add_symbols(&self, segments: &HashMap<usize, Segment>, table: &mut Table) {
        let referred_to = |kind, key| -> HashSet<usize> {
            self.all(kind)
                .filter_map(|record| record.number(key))
                .collect()
        };
        let (exports, procs) = (referred_to("sym", "exp"), referred_to("scope", "sym"));
        let scope_of = self.by_id("sym", |symbol| symbol.number("scope"));

        for record in self.all("sym") {
            let (Some(id), Some(name)) = (record.number("id"), record.text("name")) else {
                continue;
            };
            let value = record
                .text("val")
                .and_then(|value| ld65_value(value.strip_prefix("0x")?));
            let segment = record.number("seg").and_then(|id| segments.get(&id));
            let is_register = matches!(value, Some(0x2000..=0x2007 | 0x4000..=0x4017));
            let role = match (segment, Role::of_label(name)) {
                (Some(Segment::Unseen), _) | (_, Role::Silent) => Role::Silent,
                _ if procs.contains(&id) => Role::Routine,
                (Some(Segment::Rom { .. }), _) if name.starts_with('_') => Role::Routine,
                _ if is_register || record.text("type") == Some("lab") => Role::Label,
                _ => Role::Silent,
            };
            let rom_offset = segment
                .zip(value)
                .and_then(|(segment, value)| segment.rom_offset(value));
            let value = match segment {
                // Banked projects keep a bank number above the 16 bits of the address.
                Some(_) => value.map(|value| value & 0xFFFF),
                None => value,
            };
            // In ROM, a plain label's size is only that of the rest of its line.
            let is_sized = procs.contains(&id) || value < Some(ROM_START.into());
            let size = record.number("size").filter(|_| is_sized);
            // A cheap local (`@loop`) has a parent label in place of a scope.
            let parents_scope = || scope_of.get(&record.number("parent")?).copied();
            table.add(Symbol {
                name: name.to_owned(),
                scope: record.number("scope").or_else(parents_scope),
                target: Target { value, rom_offset },
                size: size.or(is_register.then_some(1)),
                role,
                exported: exports.contains(&id),
            });
        }
    }
}
