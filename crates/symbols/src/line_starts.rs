//! Where source lines begin to run, for breakpoints and stepping.

mod cc65;
mod code;
mod text;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::source::file_and_line;
use crate::{CallStack, NameError, Place, Symbols, Target};
use nestegg::Console;
use nestegg::cpu::{Registers, Status};

/// A line of a file that an editor can show, numbered as it was when the game was built.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    /// Where the file is.
    pub path: Arc<Path>,
    /// The line, from 1.
    pub number: usize,
}

impl Line {
    fn with_number(&self, number: usize) -> Self {
        let path = self.path.clone();
        Self { path, number }
    }
}

/// An instruction at which something begins, provided that the CPU came there in the right way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// With no offset in ROM, it stands for its address in any bank.
    pub place: Place,
    guard: Guard,
}

/// The default always holds. A jump is named by the address of its instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Guard {
    /// The routine's latest jump must be one of these, if there are any.
    after: Vec<u16>,
    /// It must be none of these.
    not_after: Vec<u16>,
    /// What A, X and Y must hold.
    registers: [Option<u8>; 3],
    /// The opcode of the branch at this place, which must be about to be taken.
    branch: Option<u8>,
}

impl From<Place> for Start {
    fn from(place: Place) -> Self {
        let guard = Guard::default();
        Self { place, guard }
    }
}

impl Start {
    /// A start wherever a mapper could show one of these targets.
    pub fn of_targets(targets: Vec<Target>) -> Vec<Self> {
        targets
            .into_iter()
            .flat_map(places)
            .map(Self::from)
            .collect()
    }

    /// Whether this is its place.
    pub fn is_at(&self, place: Place) -> bool {
        self.place == place
            || self.place.rom_offset.is_none() && self.place.address == place.address
    }

    /// Whether the CPU, which is at this place, came in the right way.
    pub fn admits(&self, stack: &CallStack, console: &Console) -> bool {
        let guard = &self.guard;
        let last_jump = stack.innermost().last_jump;
        let came_by = |jumps: &[u16]| last_jump.is_some_and(|jump| jumps.contains(&jump));
        let Registers { a, x, y, p, .. } = console.registers();
        let mut registers = guard.registers.iter().zip([a, x, y]);
        (guard.after.is_empty() || came_by(&guard.after))
            && !came_by(&guard.not_after)
            && registers.all(|(wanted, held)| wanted.is_none_or(|wanted| wanted == held))
            && guard.branch.is_none_or(|opcode| is_taken(opcode, p))
    }
}

/// A branch's top two bits choose a flag, and the next bit is the value that it branches on.
fn is_taken(opcode: u8, status: Status) -> bool {
    let flags = [
        Status::NEGATIVE,
        Status::OVERFLOW,
        Status::CARRY,
        Status::ZERO,
    ];
    status.contains(flags[usize::from(opcode >> 6)]) == (opcode & 0x20 != 0)
}

/// Every place at which a mapper could show a target, the likeliest first.
fn places(target: Target) -> impl Iterator<Item = Place> {
    target.possible_addresses().map(move |address| Place {
        address,
        rom_offset: target.rom_offset(),
    })
}

/// Where each source line begins to run.
///
/// A line runs once each time that the CPU comes to it from another line. In assembly that is at
/// the line's first byte. In cc65's output it often is not, and can depend on the jump that led there.
#[derive(Clone, Debug)]
pub struct LineStarts {
    symbols: Symbols,
    /// These three cover only what cc65 compiled.
    by_line: BTreeMap<Line, Vec<Start>>,
    by_rom_offset: HashMap<usize, Vec<(Line, Start)>>,
    compiled: Vec<Range<usize>>,
}

impl LineStarts {
    /// Reads the program's C sources, and its code from the console's ROM.
    pub fn new(symbols: &Symbols, console: &Console) -> Self {
        let mut lines = Self {
            symbols: symbols.clone(),
            by_line: BTreeMap::new(),
            by_rom_offset: HashMap::new(),
            compiled: Vec::new(),
        };
        let texts = text::Texts::read(symbols);
        let rom = console.cartridge().prg_rom();
        let (runs, in_ram) = code::decode(symbols, rom, &texts);
        lines.compiled.extend(runs.iter().map(code::Run::offsets));
        let found = runs.iter().flat_map(|run| cc65::starts(run, &texts));
        for (line, start) in found.chain(in_ram) {
            if let Some(offset) = start.place.rom_offset {
                let here = lines.by_rom_offset.entry(offset).or_default();
                here.push((line.clone(), start.clone()));
            }
            lines.by_line.entry(line).or_default().push(start);
        }
        lines
    }

    /// The line that made the byte at a place. cc65's runtime has lines, but no files to show.
    pub fn containing(&self, place: Place) -> Option<Line> {
        let source = self.symbols.source_at(place)?;
        Some(Line {
            path: source.path?.into(),
            number: source.line,
        })
    }

    /// The line that the CPU is on.
    pub fn current(&self, stack: &CallStack, console: &Console) -> Option<Line> {
        let beginning = self.beginning(stack, console);
        beginning.or_else(|| self.containing(Place::of_pc(console)))
    }

    /// The line that begins with the CPU's next instruction, if one does.
    pub fn beginning(&self, stack: &CallStack, console: &Console) -> Option<Line> {
        let place = Place::of_pc(console);
        if let Some(offset) = place.rom_offset.filter(|&offset| self.is_compiled(offset)) {
            let mut starts = self.by_rom_offset.get(&offset)?.iter();
            let (line, _) = starts.find(|(_, start)| start.admits(stack, console))?;
            return Some(line.clone());
        }
        if !self.symbols.source_at(place)?.starts_here || self.continues_line(place) {
            return None;
        }
        self.containing(place)
    }

    /// The number of the first line at or after this one that has code, and where that line begins.
    ///
    /// # Errors
    /// As for [`Symbols::code_at_line`].
    pub fn starts_of(&self, file: &str, number: usize) -> Result<(usize, Vec<Start>), NameError> {
        if let Some(path) = self.symbols.source_path(file)? {
            let wanted = Line {
                path: path.into(),
                number,
            };
            if let Some((line, starts)) = self.by_line.range(&wanted..).next()
                && line.path == wanted.path
            {
                return Ok((line.number, starts.clone()));
            }
        }
        let (number, mut targets) = self.symbols.code_at_line(file, number)?;
        // A line inside a macro, or of the assembly that cc65 wrote, may only ever continue another.
        let begins = |target: &Target| {
            let place = places(*target).next();
            place.is_some_and(|place| !self.continues_line(place))
        };
        if targets.iter().any(begins) {
            targets.retain(begins);
        }
        Ok((number, Start::of_targets(targets)))
    }

    /// Where a label, an address or a `file:line` begins.
    ///
    /// # Errors
    /// As for [`Symbols::code`].
    pub fn named(&self, name: &str) -> Result<Vec<Start>, NameError> {
        let Some((file, line)) = file_and_line(name) else {
            return self.symbols.code(name).map(Start::of_targets);
        };
        match self.starts_of(file, line)? {
            (found, starts) if found == line => Ok(starts),
            (next, _) => Err(NameError::NoCode {
                file: crate::text::excerpt(file),
                line,
                next: Some(next),
            }),
        }
    }

    fn is_compiled(&self, offset: usize) -> bool {
        let index = self.compiled.partition_point(|run| run.end <= offset);
        let run = self.compiled.get(index);
        run.is_some_and(|run| run.contains(&offset))
    }

    /// Whether the byte before a place was made by the same line.
    fn continues_line(&self, place: Place) -> bool {
        let before = Place {
            address: place.address.wrapping_sub(1),
            rom_offset: place.rom_offset.map(|offset| offset.wrapping_sub(1)),
        };
        let line_at = |place| {
            let source = self.symbols.source_at(place)?;
            Some((source.file, source.line))
        };
        line_at(place).is_some() && line_at(place) == line_at(before)
    }
}
