//! Telling PRG ROM, RAM and CHR apart in a debug file, which says only where each segment was
//! linked and where it went in the output.

use std::collections::HashMap;

use super::Record;
use crate::place::{ROM_START, Target};

const INES_HEADER_SIZE: usize = 16;
/// PRG ROM is a multiple of this.
const PRG_UNIT: usize = 0x2000;
/// No board shows PRG ROM below this.
const LOWEST_PRG: usize = 0x5000;
const VECTORS: usize = 0xFFFA;

/// How the CPU sees a segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    /// It runs in RAM, or is not known to be anywhere in the ROM file.
    AtAddress,
    InRom {
        offset: usize,
    },
    /// The header or CHR, whose addresses look like the CPU's and are not.
    Never,
}

#[derive(Clone, Copy)]
pub(super) struct Segment {
    /// Banked projects keep a bank number above the 16 bits of the address.
    pub(super) start: usize,
    pub(super) size: usize,
    pub(super) seen: Seen,
    pub(super) is_in_file: bool,
}

impl Segment {
    pub(super) fn target(self, address: i64) -> Target {
        let rom_offset = match self.seen {
            Seen::InRom { offset } => (offset as i64 + address - self.start as i64)
                .try_into()
                .ok(),
            _ => None,
        };
        let value = Some(address & 0xFFFF);
        Target { value, rom_offset }
    }
}

/// A segment that went into an output file.
#[derive(Clone, Copy)]
struct Output<'a> {
    file: &'a str,
    offset: usize,
    start: usize,
    size: usize,
}

impl<'a> Output<'a> {
    fn new(segment: Record<'a>) -> Option<Self> {
        Some(Self {
            file: segment.text("oname")?,
            offset: segment.number("ooffs")?,
            start: segment.number("start")?,
            size: segment.number("size").unwrap_or(0),
        })
    }

    fn is_high(self) -> bool {
        self.start >= ROM_START.into()
    }

    fn has_vectors(self) -> bool {
        self.is_high() && self.start % 0x10000 + self.size > VECTORS
    }
}

/// Where CHR starts in the ROM file: after the vectors, where a memory area starts at address 0.
/// Its addresses may go on far past `$8000`.
fn chr_offset(rom: &[Output]) -> Option<usize> {
    let vectors = rom.iter().filter(|segment| segment.has_vectors());
    let first_vectors = vectors.map(|segment| segment.offset).min()?;
    (rom.iter().filter(|segment| segment.start < LOWEST_PRG))
        .filter_map(|segment| segment.offset.checked_sub(segment.start))
        .filter(|&area| area > first_vectors && area % PRG_UNIT == INES_HEADER_SIZE)
        .min()
}

pub(super) fn classify(segments: &[Record]) -> HashMap<usize, Segment> {
    let outputs = || segments.iter().copied().filter_map(Output::new);
    // The file with the vectors is the ROM, or at least its last bank.
    let top = outputs().filter(|segment| segment.is_high());
    let top = top.max_by_key(|segment| (segment.start as u16, segment.offset));
    let rom_file = top.map(|segment| segment.file);
    let rom: Vec<Output> = outputs()
        .filter(|segment| Some(segment.file) == rom_file)
        .collect();
    let has_header = rom
        .iter()
        .any(|segment| segment.offset == 0 && !segment.is_high());
    let chr_offset = chr_offset(&rom).unwrap_or(usize::MAX);
    let prg = rom
        .iter()
        .filter(|segment| segment.is_high() && segment.offset < chr_offset);
    let last_prg_offset = prg.map(|segment| segment.offset).max();

    let seen = |segment: Output| {
        let in_rom_file = Some(segment.file) == rom_file;
        // Pieces that a later step joins into a ROM could end up at any offset.
        let placed = has_header && in_rom_file;
        match segment.offset.checked_sub(INES_HEADER_SIZE) {
            _ if in_rom_file && segment.offset >= chr_offset => Seen::Never,
            _ if !in_rom_file && segment.offset == segment.start => Seen::Never,
            Some(offset) if placed && segment.is_high() => Seen::InRom { offset },
            Some(_) if placed && Some(segment.offset) < last_prg_offset => Seen::AtAddress,
            _ if segment.is_high() => Seen::AtAddress,
            _ => Seen::Never,
        }
    };
    let classified = |&record: &Record| {
        let output = Output::new(record);
        let segment = Segment {
            start: record.number("start")?,
            size: record.number("size").unwrap_or(0),
            seen: output.map_or(Seen::AtAddress, seen),
            is_in_file: output.is_some(),
        };
        Some((record.number("id")?, segment))
    };
    segments.iter().filter_map(classified).collect()
}
