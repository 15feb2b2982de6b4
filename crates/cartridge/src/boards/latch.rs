//! Boards that are one latch and some wires: mappers 2, 3, 7, 11, 34 (BNROM), 66, 78, 113 and 180.

use crate::Mirroring::{Horizontal, SingleHigh, SingleLow, Vertical};
use crate::{Board, Header, Memory, Mirroring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub(crate) struct Latch {
    value: u8,
}

enum Prg {
    /// 32 KiB.
    Whole(u8),
    /// 16 KiB at `$8000`, and the last bank above it.
    Low(u8),
    /// 16 KiB at `$C000`, and the first bank below it.
    High(u8),
}

/// An 8 KiB CHR bank and the nametables.
type Video = (u8, Mirroring);

/// What a value in the latch selects.
#[inline]
fn wiring(header: &Header, value: u8) -> (Prg, Video) {
    let soldered = header.mirroring;
    let by_bit = |bit: u8, clear, set| if value >> bit & 1 == 0 { clear } else { set };
    match header.mapper {
        // UxROM
        2 => (Prg::Low(value), (0, soldered)),
        // CNROM
        3 => (Prg::Whole(0), (value, soldered)),
        // AxROM
        7 => (
            Prg::Whole(value & 15),
            (0, by_bit(4, SingleLow, SingleHigh)),
        ),
        // Color Dreams
        11 => (Prg::Whole(value & 15), (value >> 4, soldered)),
        // BNROM
        34 => (Prg::Whole(value), (0, soldered)),
        // GxROM
        66 => (Prg::Whole(value >> 4), (value & 15, soldered)),
        // Irem's board for Holy Diver, and Jaleco's JF-16
        78 => {
            let mirroring = match header.submapper {
                3 => by_bit(3, Horizontal, Vertical),
                _ => by_bit(3, SingleLow, SingleHigh),
            };
            (Prg::Low(value & 7), (value >> 4, mirroring))
        }
        // HES NTD-8
        113 => {
            let chr = value >> 3 & 8 | value & 7;
            (
                Prg::Whole(value >> 3 & 7),
                (chr, by_bit(7, Horizontal, Vertical)),
            )
        }
        // 180: UNROM with its halves swapped
        _ => (Prg::High(value), (0, soldered)),
    }
}

#[inline]
fn is_latch(header: &Header, address: u16) -> bool {
    match header.mapper {
        113 => address & 0xE100 == 0x4100,
        _ => address >= 0x8000,
    }
}

#[inline]
fn map_prg(prg: &Prg, memory: &mut Memory) {
    match *prg {
        Prg::Whole(bank) => memory.map_prg(0x8000, 32, bank.into()),
        Prg::Low(bank) => {
            memory.map_prg(0x8000, 16, bank.into());
            memory.map_prg(0xC000, 16, Memory::LAST);
        }
        Prg::High(bank) => memory.map_prg(0xC000, 16, bank.into()),
    }
}

fn map_video((bank, mirroring): Video, memory: &mut Memory) {
    memory.map_chr(0x0000, 8, bank.into());
    memory.set_mirroring(mirroring);
}

impl Board for Latch {
    fn map(&self, memory: &mut Memory) {
        let (prg, video) = wiring(memory.header(), self.value);
        map_prg(&prg, memory);
        map_video(video, memory);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if is_latch(memory.header(), address) {
            let (_, old_video) = wiring(memory.header(), self.value);
            let (prg, video) = wiring(memory.header(), value);
            self.value = value;
            map_prg(&prg, memory);
            if video != old_video {
                map_video(video, memory);
            }
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        let header = memory.header();
        is_latch(header, address) && wiring(header, value).1 != wiring(header, self.value).1
    }

    #[inline]
    fn has_bus_conflicts(&self, address: u16, memory: &Memory) -> bool {
        let header = memory.header();
        address >= 0x8000
            && match header.mapper {
                // Every real CNROM has them, and Cybernoid picks wrong banks without. A larger CHR
                // ROM means another maker's board.
                3 if header.submapper == 0 => header.chr_rom_size <= 0x8000,
                // Where a header does not say, leave them out: games made for boards with conflicts
                // avoid them, and the rest count on having none.
                2 | 3 | 7 | 11 => header.submapper == 2,
                113 => false,
                180 => header.submapper != 1,
                _ => true,
            }
    }
}
