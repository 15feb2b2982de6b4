//! Mapper 0: no registers at all.

use crate::{Board, Memory};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Nrom {}

impl Board for Nrom {
    fn map(&self, memory: &mut Memory) {
        // NROM-368 decodes 46 KiB of a 48 KiB ROM, from $4800 up.
        if memory.header().prg_rom_size == 48 * 1024 {
            for bank in 1..24 {
                memory.map_prg(0x4000 + bank * 0x800, 2, bank.into());
            }
        }
    }

    fn write(&mut self, _: u16, _: u8, _: u64, _: &mut Memory) {}

    fn write_needs_ppu(&self, _: u16, _: u8, _: &Memory) -> bool {
        false
    }
}
