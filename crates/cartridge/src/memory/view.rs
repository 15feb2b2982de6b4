//! A cartridge, borrowed for a stretch in which none of its registers is written.

use core::fmt;

use super::{CpuTable, Memory, VideoTable};
use crate::AdvancedBoard;
use crate::boards::{BuiltIn, Slot, dispatch};
use crate::rom::Rom;

/// The CPU's windows, for many accesses in a row. It reaches only the ROM and RAM that no board
/// watches, at the least cost.
pub struct CpuView<'a> {
    table: &'a CpuTable,
    prg: &'a [u8],
    ram: &'a mut [u8],
    video: &'a VideoTable,
    rom: &'a Rom,
    slot: &'a Slot,
}

impl<'a> CpuView<'a> {
    #[inline]
    pub(crate) fn new(memory: &'a mut Memory, slot: &'a Slot) -> Self {
        Self {
            table: &memory.cpu,
            prg: &memory.prg,
            ram: &mut memory.ram,
            video: &memory.video,
            rom: &memory.rom,
            slot,
        }
    }

    /// As [`Cartridge::read_memory`](crate::Cartridge::read_memory).
    #[inline]
    pub fn read(&self, address: u16) -> Option<u8> {
        self.table.read_unwatched(address, self.prg, self.ram)
    }

    /// The KiB of ROM that holds an address.
    #[inline]
    pub fn rom_page(&self, address: u16) -> Option<&'a [u8; 1024]> {
        self.table.rom_page(address, self.prg)
    }

    /// As much of the ROM around an address as is quickly found to be in one piece, and the address
    /// at which it starts.
    #[inline]
    pub fn rom_window(&self, address: u16) -> Option<(u16, &'a [u8])> {
        self.table.rom_window(address, self.prg)
    }

    /// The byte of RAM at an address, if the CPU may write it.
    #[inline]
    pub fn ram_cell(&mut self, address: u16) -> Option<&mut u8> {
        self.table.ram_cell(address, self.ram)
    }

    /// As [`Cartridge::ppu_read`](crate::Cartridge::ppu_read).
    #[inline]
    pub fn ppu_read(&self, address: u16) -> u8 {
        self.video.read(address, &self.rom.chr, self.ram)
    }

    /// See [`AdvancedBoard::heeds_ppu_write`].
    pub fn heeds_ppu_write(&self, address: u16, value: u8) -> bool {
        dispatch!(self.slot, board => board.heeds_ppu_write(address, value))
    }
}

impl fmt::Debug for CpuView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CpuView").finish_non_exhaustive()
    }
}
