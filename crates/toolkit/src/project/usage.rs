//! How full a game has made the cartridge and the RAM.

use std::fmt;

use super::assets::Summary;
use super::code::Linked;
use super::mapper::{BANK_SIZE, FREE_BANKS, Mapper};

const TILE_SIZE: usize = 16;
const PATTERN_TABLE: usize = 256;
/// What the library's layouts leave for variables.
const RAM: std::ops::Range<usize> = 0x300..0x7FF;
/// What `c/start.s` keeps free below the end of RAM, in a game that has C.
const C_STACK_SIZE: usize = 64;
const BACKGROUND: [&str; 3] = ["BG_LOW", "FONT", "BG"];
const BAR_WIDTH: usize = 20;

/// How full each kind of memory is. It prints as a line for each.
#[derive(Clone, Debug)]
pub struct Usage(Vec<Gauge>);

/// How full one kind of memory is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gauge {
    /// Such as `ROM` or `sprite tiles`.
    pub name: &'static str,
    /// In bytes, or in tiles.
    pub used: usize,
    /// Likewise.
    pub size: usize,
}

struct Segment<'a> {
    name: &'a str,
    start: usize,
    size: usize,
}

impl Usage {
    /// Each kind of memory.
    pub fn gauges(&self) -> &[Gauge] {
        &self.0
    }

    pub(super) fn new(linked: &Linked, mapper: Mapper, assets: &Summary) -> Self {
        let segments = segments(&linked.map);
        let sum = |counts: &dyn Fn(&Segment) -> bool| -> usize {
            let counted = segments.iter().filter(|segment| counts(segment));
            counted.map(|segment| segment.size).sum()
        };
        let named = |names: &[&str]| sum(&|segment| names.contains(&segment.name));
        // DATA runs in RAM, and is loaded from ROM.
        let rom_from = |start| sum(&|segment| segment.start >= start || segment.name == "DATA");
        let gauge = |name, used, size| Gauge { name, used, size };

        let mut gauges = match mapper {
            Mapper::Nrom => {
                let banks = linked.rom.get(4).copied().unwrap_or_default();
                vec![gauge(
                    "ROM",
                    rom_from(0x8000),
                    usize::from(banks) * BANK_SIZE,
                )]
            }
            Mapper::Unrom512 => {
                let banked = sum(&|segment| segment.name.starts_with("BANK"));
                vec![
                    gauge("fixed ROM", rom_from(0xC000), BANK_SIZE),
                    gauge("banked ROM", banked, FREE_BANKS * BANK_SIZE),
                ]
            }
        };
        let ram =
            sum(&|segment| RAM.contains(&segment.start) && !BACKGROUND.contains(&segment.name));
        let has_c_stack = linked.map.contains("(c_start.o)");
        let ram = ram + if has_c_stack { C_STACK_SIZE } else { 0 };
        let background = named(&BACKGROUND) / TILE_SIZE;
        gauges.extend([
            gauge("RAM", ram, RAM.len()),
            gauge("zero page", named(&["ZEROPAGE"]), 0x100),
            gauge(
                "background tiles",
                background.max(assets.most_tiles),
                PATTERN_TABLE,
            ),
            gauge(
                "sprite tiles",
                named(&["SPRITES"]) / TILE_SIZE,
                PATTERN_TABLE,
            ),
        ]);
        Self(gauges)
    }
}

/// The rows of the table in ld65's map file: name, start, end, size and alignment.
fn segments(map: &str) -> Vec<Segment<'_>> {
    let table = map.split_once("Segment list:").unwrap_or_default().1;
    let table = table.split_once("Exports list").unwrap_or((table, "")).0;
    let number = |digits| usize::from_str_radix(digits, 16).ok();
    let rows = table.lines().filter_map(|row| {
        let [name, start, _, size, _] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (start, size) = number(start).zip(number(size))?;
        Some(Segment { name, start, size })
    });
    rows.collect()
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for &Gauge { name, used, size } in &self.0 {
            let share = |whole: usize| (used * whole).div_ceil(size.max(1)).min(whole);
            let (bar, percent) = ("#".repeat(share(BAR_WIDTH)), share(100));
            writeln!(
                f,
                "  {name:<16} {bar:.<BAR_WIDTH$} {percent:3}%  {used} of {size}"
            )?;
        }
        Ok(())
    }
}
