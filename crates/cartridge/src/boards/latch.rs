//! Boards that are one latch and some wires. Each is a line of [`wiring`].

use super::banks::map_chr_banks;
use crate::Mirroring::{Horizontal, SingleHigh, SingleLow, Vertical};
use crate::{Board, Header, Memory, Mirroring, RamAccess, Video};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Latch {
    value: u8,
}

enum Prg {
    /// 32 KiB.
    Whole(u8),
    /// 16 KiB at `$8000`, and the last bank above it.
    Low(u8),
    /// 16 KiB at `$C000`, and this bank below it.
    High(u8, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Chr {
    /// 8 KiB.
    Bank(u8),
    /// 4 KiB each.
    Halves(u8, u8),
    /// 2 KiB of ROM, and RAM for the rest.
    Quarter(u8),
    /// The only bank, if the chip is switched on.
    Enabled(bool),
}

/// What a value in the latch selects.
#[inline]
#[rustfmt::skip]
fn wiring(header: &Header, value: u8) -> (Prg, Chr, Mirroring) {
    use {Chr::{Bank, Enabled, Halves, Quarter}, Prg::{High, Low, Whole}};
    let (soldered, low, high) = (header.mirroring, value & 15, value >> 4);
    let bit = |bit: u8| value >> bit & 1;
    let screen = |at| if bit(at) == 0 { SingleLow } else { SingleHigh };
    let direction = |at| if bit(at) == 0 { Horizontal } else { Vertical };
    match (header.mapper, header.submapper) {
        (2, _) =>        (Low(value), Bank(0), soldered),
        (3 | 101, _) =>  (Whole(0), Bank(value), soldered),
        (7, _) =>        (Whole(low), Bank(0), screen(4)),
        (11 | 144, _) => (Whole(low), Bank(high), soldered),
        (13, _) =>       (Whole(0), Halves(0, value & 3), soldered),
        (29, _) =>       (Low(value >> 2 & 7), Bank(value & 3), soldered),
        (34, _) =>       (Whole(value), Bank(0), soldered),
        (66 | 140, _) => (Whole(high), Bank(low), soldered),
        (70, _) =>       (Low(high), Bank(low), soldered),
        (77, _) =>       (Whole(low), Quarter(high), soldered),
        (78, 3) =>       (Low(value & 7), Bank(high), direction(3)),
        (78, _) =>       (Low(value & 7), Bank(high), screen(3)),
        (79 | 148, _) => (Whole(bit(3)), Bank(value & 7), soldered),
        (86, _) =>       (Whole(high & 3), Bank(bit(6) << 2 | value & 3), soldered),
        (87, _) =>       (Whole(0), Bank(bit(0) << 1 | bit(1)), soldered),
        (89, _) =>       (Low(high & 7), Bank(bit(7) << 3 | value & 7), screen(3)),
        (93, _) =>       (Low(high & 7), Enabled(bit(0) == 1), soldered),
        (94, _) =>       (Low(value >> 2), Bank(0), soldered),
        (97, _) =>       (High(value & 31, Memory::LAST), Bank(0), direction(7)),
        (113, _) =>      (Whole(value >> 3 & 7), Bank(bit(6) << 3 | value & 7), direction(7)),
        (152, _) =>      (Low(high & 7), Bank(low), screen(7)),
        (180, _) =>      (High(value, 0), Bank(0), soldered),
        (184, _) =>      (Whole(0), Halves(value & 7, high & 7 | 4), soldered),
        (185, 4..=7) =>  (Whole(0), Enabled(value & 3 == header.submapper & 3), soldered),
        // With no word of the right value, refuse those that games write when they want a refusal.
        (185, _) =>      (Whole(0), Enabled(value & 3 != 0 && value != 0x13), soldered),
        _ =>             (Whole(0), Bank(0), soldered),
    }
}

#[inline]
fn is_latch(header: &Header, address: u16) -> bool {
    match header.mapper {
        79 | 113 => address & 0xE100 == 0x4100,
        86 => address & 0xF000 == 0x6000,
        87 | 101 | 140 | 184 => address & 0xE000 == 0x6000,
        97 => address & 0xC000 == 0x8000,
        _ => address >= 0x8000,
    }
}

fn has_bus_conflicts(header: &Header) -> bool {
    match header.mapper {
        // Every real CNROM has them, and Cybernoid picks wrong banks without. A larger CHR ROM
        // means another maker's board.
        3 if header.submapper == 0 => header.chr_rom_size <= 0x8000,
        // Where a header does not say, leave them out: games made for boards with conflicts avoid
        // them, and the rest count on having none.
        2 | 3 | 7 | 11 => header.submapper == 2,
        29 | 97 => false,
        180 => header.submapper != 1,
        _ => is_latch(header, 0x8000),
    }
}

#[inline]
fn map_prg(prg: &Prg, memory: &mut Memory) {
    let (low, high) = match *prg {
        Prg::Whole(bank) => return memory.map_prg(0x8000, 32, bank.into()),
        Prg::Low(bank) => (bank.into(), Memory::LAST),
        Prg::High(bank, below) => (below, bank.into()),
    };
    memory.map_prg(0x8000, 16, low);
    memory.map_prg(0xC000, 16, high);
}

fn map_video(chr: Chr, mirroring: Mirroring, memory: &mut Memory) {
    match chr {
        Chr::Bank(bank) => memory.map_chr(0x0000, 8, bank.into()),
        Chr::Halves(low, high) => map_chr_banks(memory, [low, high]),
        Chr::Quarter(bank) => {
            memory.map_chr_ram(0x0000, 8, 0);
            memory.map_chr(0x0000, 2, bank.into());
        }
        Chr::Enabled(true) => memory.map_chr(0x0000, 8, 0),
        // Mighty Bomb Jack's board has a resistor, so that $0000 does not read as 0.
        Chr::Enabled(false) => memory.map_video(0x0000, 8, Video::PulledUp, 0),
    }
    memory.set_mirroring(mirroring);
}

impl Latch {
    #[inline]
    fn changes_video(self, value: u8, header: &Header) -> bool {
        let ((_, old_chr, old_mirroring), (_, chr, mirroring)) =
            (wiring(header, self.value), wiring(header, value));
        (chr, mirroring) != (old_chr, old_mirroring)
    }
}

impl Board for Latch {
    fn map(&self, memory: &mut Memory) {
        let (prg, chr, mirroring) = wiring(memory.header(), self.value);
        map_prg(&prg, memory);
        map_video(chr, mirroring, memory);
        memory.set_bus_conflicts(has_bus_conflicts(memory.header()));
        if is_latch(memory.header(), 0x6000) {
            memory.map_ram(0x6000, 8, 0, RamAccess::Watched);
        }
    }

    fn write(&mut self, address: u16, mut value: u8, _: u64, memory: &mut Memory) {
        if !is_latch(memory.header(), address) {
            return;
        }
        // On Death Race's board the ROM wins bit 0 either way.
        if memory.header().mapper == 144 {
            value |= memory.read(address).unwrap_or(0) & 1;
        }
        let (prg, chr, mirroring) = wiring(memory.header(), value);
        map_prg(&prg, memory);
        if self.changes_video(value, memory.header()) {
            map_video(chr, mirroring, memory);
        }
        self.value = value;
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        is_latch(memory.header(), address) && self.changes_video(value, memory.header())
    }
}
