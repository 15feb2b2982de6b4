//! ld65's debug file: lines of `kind key=value,...` that refer to each other by id.

mod segments;
mod symbols;

use std::collections::{HashMap, HashSet};

use crate::error::SymbolsError;
use crate::lines::{Language, Lines, SourceFile, Stretch};
use crate::place::Target;
use crate::table::{Module, RomSegment, Scope, Slot, Table, is_ram};
use crate::text;

use segments::{Seen, Segment};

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
        u32::try_from(text::parse_number(self.text(key)?)?)
            .ok()?
            .try_into()
            .ok()
    }

    fn ids(self, key: &str) -> impl Iterator<Item = usize> {
        let list = self.text(key).unwrap_or_default();
        list.split('+').filter_map(|id| id.parse().ok())
    }
}

/// Bytes of a segment that the CPU can see.
#[derive(Clone, Copy)]
struct Span {
    start: Target,
    size: usize,
    /// Made by `.byte` or its like.
    is_data: bool,
    is_reserved: bool,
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
    let segments = segments::classify(&file.all("seg").collect::<Vec<_>>());
    let spans = file.spans(&segments);
    let mut table = Table {
        scopes: file.scopes(),
        slots: file.slots(),
        outputs: file
            .all("seg")
            .filter_map(|segment| segment.text("oname"))
            .map(str::to_owned)
            .collect(),
        c_stack_uses: file.c_stack_uses(&spans),
        ..Table::default()
    };
    add_layout(&segments, &spans, &mut table);
    file.add_sources(&spans, &mut table);
    file.add_symbols(&segments, &spans, &mut table);
    file.add_equate_uses(&spans, &mut table);
    Ok(table)
}

fn add_layout(segments: &HashMap<usize, Segment>, spans: &HashMap<usize, Span>, table: &mut Table) {
    for segment in segments.values().filter(|segment| segment.size > 0) {
        let address = segment.start & 0xFFFF;
        match segment.seen {
            Seen::InRom { offset } => {
                let offsets = offset..offset + segment.size;
                table.rom_segments.push(RomSegment { address, offsets });
            }
            Seen::AtAddress if is_ram(address as i64) => {
                table.ram_segments.push(address..address + segment.size);
            }
            _ => {}
        }
    }
    table
        .ram_segments
        .sort_by_key(|segment| (segment.start, segment.end));
    let data = spans.values().filter(|span| span.is_data);
    let data = data.filter_map(|span| Some((span.start.rom_offset?, span.size)));
    let mut data: Vec<_> = data.collect();
    data.sort_unstable();
    for (start, size) in data {
        match table.data.last_mut() {
            Some(run) if run.end >= start => run.end = run.end.max(start + size),
            _ => table.data.push(start..start + size),
        }
    }
}

impl<'a> DebugFile<'a> {
    fn all(&self, kind: &str) -> impl Iterator<Item = Record<'a>> {
        self.0.get(kind).into_iter().flatten().copied()
    }

    fn by_id<T>(&self, kind: &str, read: impl Fn(Record<'a>) -> Option<T>) -> HashMap<usize, T> {
        let entry = |record: Record<'a>| Some((record.number("id")?, read(record)?));
        self.all(kind).filter_map(entry).collect()
    }

    fn scopes(&self) -> HashMap<usize, Scope> {
        let modules = self.by_id("mod", |module| {
            let file_name = module.text("name")?.rsplit(['/', '\\']).next()?;
            file_name.split('.').next()
        });
        let libraries = self.by_id("mod", |module| module.number("lib"));
        self.by_id("scope", |scope| {
            let parent = scope.number("parent");
            let name = match parent {
                Some(_) => scope.text("name")?,
                None => modules.get(&scope.number("mod")?)?,
            };
            let name = text::excerpt(name);
            let is_in_library = scope
                .number("mod")
                .is_some_and(|id| libraries.contains_key(&id));
            Some(Scope {
                name,
                parent,
                is_in_library,
                is_struct: scope.text("type") == Some("struct"),
            })
        })
    }

    fn spans(&self, segments: &HashMap<usize, Segment>) -> HashMap<usize, Span> {
        self.by_id("span", |span| {
            let segment = segments.get(&span.number("seg")?)?;
            let address = segment.start.checked_add(span.number("start")?)?;
            (segment.seen != Seen::Never).then_some(Span {
                start: segment.target(address as i64),
                size: span.number("size")?,
                is_data: span.text("type").is_some(),
                is_reserved: !segment.is_in_file,
            })
        })
    }

    fn slots(&self) -> HashMap<usize, HashMap<String, Slot>> {
        let mut slots = HashMap::<usize, HashMap<String, Slot>>::new();
        for record in self.all("csym") {
            let (Some(scope), Some(name)) = (record.number("scope"), record.text("name")) else {
                continue;
            };
            let offset = record
                .text("offs")
                .and_then(|offset| offset.parse::<i16>().ok());
            let offset = offset.unwrap_or(0).into();
            let slot = match record.text("sc") {
                Some("auto") => Some(Slot::Stack(offset)),
                Some("reg") => Some(Slot::RegisterBank(offset)),
                _ => None,
            };
            let slot = slot.map(|slot| (name.to_owned(), slot));
            slots.entry(scope).or_default().extend(slot);
        }
        slots
    }

    fn c_stack_uses(&self, spans: &HashMap<usize, Span>) -> Vec<Target> {
        let is_pointer = |symbol: &Record| matches!(symbol.text("name"), Some("sp" | "c_sp"));
        let lines = self.all("sym").filter(is_pointer);
        let lines: HashSet<usize> = lines.flat_map(|symbol| symbol.ids("ref")).collect();
        self.all("line")
            .filter(|line| line.number("id").is_some_and(|id| lines.contains(&id)))
            .filter(|line| line.number("type") != Some(1))
            .flat_map(|line| line.ids("span"))
            .filter_map(|id| spans.get(&id))
            .filter(|span| span.size == 2 && !span.is_data)
            .map(|span| span.start)
            .collect()
    }

    fn add_sources(&self, spans: &HashMap<usize, Span>, table: &mut Table) {
        let (mut files, mut index_of) = (Vec::new(), HashMap::new());
        let mut files_of = HashMap::<usize, Vec<usize>>::new();
        let libraries = self.by_id("mod", |module| module.number("lib"));
        for record in self.all("file") {
            let (Some(id), Some(name)) = (record.number("id"), record.text("name")) else {
                continue;
            };
            index_of.insert(id, files.len());
            for module in record.ids("mod") {
                files_of.entry(module).or_default().push(files.len());
            }
            let (name, size) = (
                name.to_owned(),
                record.number("size").map(|size| size as u64),
            );
            files.push(SourceFile {
                name,
                size,
                path: None,
                is_in_library: record.ids("mod").all(|id| libraries.contains_key(&id)),
            });
        }
        let outermost = self
            .all("scope")
            .filter(|scope| scope.text("parent").is_none());
        table.modules.extend(outermost.filter_map(|scope| {
            let files = files_of.remove(&scope.number("mod")?)?;
            let scope = scope.number("id");
            Some(Module { scope, files })
        }));

        let mut stretches = Vec::new();
        for record in self.all("line") {
            let file = record.number("file").and_then(|id| index_of.get(&id));
            let (Some(&file), Some(line)) = (file, record.number("line")) else {
                continue;
            };
            let language = match record.number("type") {
                Some(1) => Language::C,
                None | Some(0) => Language::Assembly,
                Some(_) => Language::InsideMacro,
            };
            let spans = record.ids("span").filter_map(|id| spans.get(&id));
            // Of a variable, a source line would say nothing of use.
            let spans = spans.filter(|span| span.start.rom_offset.is_some() || !span.is_data);
            stretches.extend(spans.map(|span| Stretch {
                start: span.start,
                size: span.size,
                file,
                line,
                language,
                is_code: !span.is_data && !span.is_reserved,
            }));
        }
        table.lines = Lines::new(files, stretches);
    }
}
