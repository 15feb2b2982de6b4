//! The memory chips, and the page tables through which the CPU and PPU see them.

use alloc::{sync::Arc, vec, vec::Vec};
use core::{fmt, ops::Range};

use crate::rom::{Rom, fold};
use crate::{Header, Mirroring};

pub(crate) const PAGE_SIZE: usize = 1024;
pub(crate) type Page = [u8; PAGE_SIZE];

/// The most RAM that a header can ask for, of each kind. No built-in board can address more.
const MAX_RAM_SIZE: usize = 256 * 1024;
/// In a CPU table, an offset past the end of any memory. In the video table, the mark of RAM.
const BEYOND_ROM: u32 = 1 << 30;
const TRAINER_OFFSET: usize = 0x1000;
/// The CPU pages below this hold the console's own RAM and registers, which ROM must not hide.
const FIRST_ROM_PAGE: usize = 0x4400 / PAGE_SIZE;

/// What a CPU write does to a window of RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RamAccess {
    /// The RAM takes the write, and the board need not hear of it.
    ReadWrite,
    /// The RAM takes the write, and so does the board, which has registers there.
    Watched,
    /// Only the board sees the write.
    ReadOnly,
}

/// Where each KiB of the two address spaces leads. Rebuilt from the board's registers, never saved.
#[derive(Clone, Copy, PartialEq)]
struct Tables {
    /// What to add to a CPU address to get its offset in PRG ROM. It is the same for all pages of a
    /// bank, so a bank switch is one fill.
    prg: [u32; 64],
    /// The offset of each CPU page in work RAM.
    ram: [u32; 64],
    /// One bit a CPU page.
    writable: u64,
    watched: u64,
    /// The index of a page of CHR ROM or, plus `BEYOND_ROM`, of video RAM.
    video: [u32; 16],
}

impl Tables {
    const EMPTY: Self = Self {
        prg: [BEYOND_ROM; 64],
        ram: [BEYOND_ROM; 64],
        writable: 0,
        watched: 0,
        video: [BEYOND_ROM; 16],
    };
}

/// A cartridge's ROM and RAM, as a [`Board`](crate::Board) sees them: it opens windows on them.
///
/// A window is an address and a size in KiB (a power of two, up to 32 for the CPU and 8 for the
/// PPU); the address is a multiple of the size. Banks are counted in that size and wrap around, so
/// [`Memory::LAST`] is the last bank and `LAST - 1` the one before. Any bank is safe, but any
/// other window is a fault in the board, and may panic.
pub struct Memory {
    header: Header,
    pub(crate) rom: Rom,
    /// The program as it is now: `rom.prg`, until flash is written.
    pub(crate) prg: Arc<[u8]>,
    /// The volatile part, then the battery's. Empty or a power of two.
    pub(crate) work_ram: Vec<u8>,
    /// The nametables, then CHR RAM.
    pub(crate) video_ram: Vec<Page>,
    tables: Tables,
}

impl Memory {
    /// The last bank, whatever the size of the ROM.
    pub const LAST: usize = usize::MAX;

    pub(crate) fn new(header: Header, file: &[u8]) -> Self {
        let chip_size = |size: usize| match size {
            0 => 0,
            _ => size.next_power_of_two().min(MAX_RAM_SIZE),
        };
        let [trainer, prg, chr] = header.split(file);
        let rom = Rom::new(prg, chr);
        let mut work_ram = vec![0; chip_size(header.prg_ram_size + header.prg_nvram_size)];
        let trainer_offset = TRAINER_OFFSET & work_ram.len().wrapping_sub(1);
        for (cell, byte) in work_ram.iter_mut().skip(trainer_offset).zip(trainer) {
            *cell = *byte;
        }
        let chr_pages = chip_size(header.chr_ram_size).div_ceil(PAGE_SIZE);
        Self {
            header,
            prg: rom.prg.clone(),
            rom,
            work_ram,
            video_ram: vec![[0; PAGE_SIZE]; nametable_pages(&header) + chr_pages],
            tables: Tables::EMPTY,
        }
    }

    /// The file's header, which tells a board's variants apart.
    #[inline]
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// All of the CPU's RAM on the cartridge.
    pub fn work_ram(&self) -> &[u8] {
        &self.work_ram
    }

    /// All of the CPU's RAM on the cartridge, for boards that decode it themselves.
    pub fn work_ram_mut(&mut self) -> &mut [u8] {
        &mut self.work_ram
    }

    /// Shows the CPU a bank of PRG ROM. Any part below `$4400` is left to
    /// [`Board::read`](crate::Board::read).
    #[inline]
    pub fn map_prg(&mut self, address: u16, kib: usize, bank: usize) {
        let offset = bank.wrapping_mul(kib * PAGE_SIZE) & (self.prg.len() - 1);
        let bias = (offset as u32).wrapping_sub(address.into());
        self.tables.prg[window(address, kib)].fill(bias);
        if page_of(address) < FIRST_ROM_PAGE {
            self.tables.prg[..FIRST_ROM_PAGE].fill(BEYOND_ROM);
        }
        self.tables.writable &= !window_bits(address, kib);
    }

    /// Shows the CPU a bank of work RAM, repeated if the RAM is smaller. With no RAM, the window
    /// is open bus.
    #[inline]
    pub fn map_ram(&mut self, address: u16, kib: usize, bank: usize, access: RamAccess) {
        self.unmap(address, kib);
        let Some(mask) = self.work_ram.len().checked_sub(1) else {
            return;
        };
        let start = bank.wrapping_mul(kib * PAGE_SIZE) & mask;
        for (i, entry) in self.tables.ram[window(address, kib)].iter_mut().enumerate() {
            *entry = ((start + i * PAGE_SIZE) & mask) as u32;
        }
        if access != RamAccess::ReadOnly {
            self.tables.writable |= window_bits(address, kib);
        }
        if access == RamAccess::Watched {
            self.tables.watched |= window_bits(address, kib);
        }
    }

    /// Leaves a CPU window to [`Board::read`](crate::Board::read), which is open bus by default.
    #[inline]
    pub fn unmap(&mut self, address: u16, kib: usize) {
        self.tables.prg[window(address, kib)].fill(BEYOND_ROM);
        self.tables.ram[window(address, kib)].fill(BEYOND_ROM);
        self.tables.writable &= !window_bits(address, kib);
        self.tables.watched &= !window_bits(address, kib);
    }

    /// Shows the PPU a bank of CHR ROM or, if there is none, of CHR RAM.
    #[inline]
    pub fn map_chr(&mut self, address: u16, kib: usize, bank: usize) {
        match self.rom.chr.len() {
            0 => self.map_chr_ram(address, kib, bank),
            pages => self.map_video(address, kib, bank, 0, pages),
        }
    }

    /// Shows the PPU a bank of CHR RAM, if there is any.
    #[inline]
    pub fn map_chr_ram(&mut self, address: u16, kib: usize, bank: usize) {
        let first = nametable_pages(&self.header);
        let pages = self.video_ram.len() - first;
        if pages > 0 {
            self.map_video(address, kib, bank, BEYOND_ROM + first as u32, pages);
        }
    }

    #[inline]
    fn map_video(&mut self, address: u16, kib: usize, bank: usize, first: u32, pages: usize) {
        let start = bank.wrapping_mul(kib);
        let entries = &mut self.tables.video[window(address, kib)];
        for (i, entry) in entries.iter_mut().enumerate() {
            *entry = first + (start.wrapping_add(i) & (pages - 1)) as u32;
        }
    }

    /// Wires the nametables in one of the usual ways.
    #[inline]
    pub fn set_mirroring(&mut self, mirroring: Mirroring) {
        self.map_nametables(match mirroring {
            Mirroring::Horizontal => [0, 0, 1, 1],
            Mirroring::Vertical => [0, 1, 0, 1],
            Mirroring::SingleLow => [0; 4],
            Mirroring::SingleHigh => [1; 4],
            Mirroring::FourScreen => [0, 1, 2, 3],
        });
    }

    /// Picks the KiB of nametable RAM behind each nametable: 0 or 1, or up to 3 with four screens.
    #[inline]
    pub fn map_nametables(&mut self, pages: [u8; 4]) {
        let mask = nametable_pages(&self.header) as u32 - 1;
        let entries = pages.map(|page| BEYOND_ROM + (u32::from(page) & mask));
        self.tables.video[8..12].copy_from_slice(&entries);
        self.tables.video[12..].copy_from_slice(&entries);
    }

    /// The wiring of a cartridge with no registers, which every board starts from.
    pub(crate) fn map_defaults(&mut self) {
        self.tables = Tables::EMPTY;
        self.map_ram(0x6000, 8, 0, RamAccess::ReadWrite);
        self.map_prg(0x8000, 32, 0);
        self.map_chr(0x0000, 8, 0);
        self.set_mirroring(self.header.mirroring);
    }

    #[inline]
    fn prg_index(&self, address: u16) -> usize {
        self.tables.prg[page_of(address)].wrapping_add(address.into()) as usize
    }

    #[inline]
    fn ram_index(&self, address: u16) -> usize {
        // Chips smaller than a page repeat within it.
        let mask = self.work_ram.len().wrapping_sub(1) & (PAGE_SIZE - 1);
        self.tables.ram[page_of(address)] as usize + (usize::from(address) & mask)
    }

    #[inline]
    pub(crate) fn read_rom(&self, address: u16) -> Option<u8> {
        self.prg.get(self.prg_index(address)).copied()
    }

    pub(crate) fn prg_rom_offset(&self, address: u16) -> Option<usize> {
        self.read_rom(address)
            .map(|_| fold(self.prg_index(address), self.header.prg_rom_size))
    }

    /// What RAM holds at an address where there is no ROM.
    #[inline]
    pub(crate) fn read_ram(&self, address: u16) -> Option<u8> {
        self.work_ram.get(self.ram_index(address)).copied()
    }

    #[inline]
    pub(crate) fn is_writable(&self, address: u16) -> bool {
        self.tables.writable >> page_of(address) & 1 != 0
    }

    #[inline]
    pub(crate) fn is_plain_ram(&self, address: u16) -> bool {
        (self.tables.writable & !self.tables.watched) >> page_of(address) & 1 != 0
    }

    /// Writes RAM, protected or not, at an address where there is no ROM.
    #[inline]
    pub(crate) fn write_ram(&mut self, address: u16, value: u8) {
        let index = self.ram_index(address);
        if let Some(cell) = self.work_ram.get_mut(index) {
            *cell = value;
        }
    }

    #[inline]
    pub(crate) fn video_page(&self, page: usize) -> &Page {
        let index = self.tables.video[page % 16] as usize;
        match self.rom.chr.get(index) {
            Some(page) => page,
            None => &self.video_ram[index - BEYOND_ROM as usize],
        }
    }

    #[inline]
    pub(crate) fn write_video(&mut self, address: u16, value: u8) {
        let index = self.tables.video[page_of(address) % 16].wrapping_sub(BEYOND_ROM);
        if let Some(page) = self.video_ram.get_mut(index as usize) {
            page[usize::from(address) % PAGE_SIZE] = value;
        }
    }

    /// Where the battery's part of work RAM lies.
    pub(crate) fn battery_range(&self) -> Range<usize> {
        let size = self.header.prg_nvram_size.min(self.work_ram.len());
        let start = self.header.prg_ram_size.min(self.work_ram.len() - size);
        start..start + size
    }

    /// The program, to be rewritten. It is copied first if anything shares it.
    pub(crate) fn flash_mut(&mut self) -> &mut [u8] {
        &mut Arc::make_mut(&mut self.prg)[..self.header.prg_rom_size]
    }
}

#[inline]
pub(crate) fn nametable_pages(header: &Header) -> usize {
    match header.mirroring {
        Mirroring::FourScreen => 4,
        _ => 2,
    }
}

#[inline]
fn page_of(address: u16) -> usize {
    usize::from(address) / PAGE_SIZE
}

#[inline]
fn window(address: u16, kib: usize) -> Range<usize> {
    page_of(address)..page_of(address) + kib
}

#[inline]
fn window_bits(address: u16, kib: usize) -> u64 {
    ((1 << kib) - 1) << page_of(address)
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self {
            rom: self.rom.clone(),
            prg: self.prg.clone(),
            work_ram: self.work_ram.clone(),
            video_ram: self.video_ram.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Threads that roll back consoles of one game would otherwise fight over its counts.
        if !Arc::ptr_eq(&self.rom.prg, &source.rom.prg) {
            self.rom = source.rom.clone();
        }
        if !Arc::ptr_eq(&self.prg, &source.prg) {
            self.prg = source.prg.clone();
        }
        self.header = source.header;
        self.work_ram.clone_from(&source.work_ram);
        self.video_ram.clone_from(&source.video_ram);
        self.tables = source.tables;
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header
            && self.rom.hash == other.rom.hash
            && (!self.header.has_flash() || self.prg == other.prg)
            && self.work_ram == other.work_ram
            && self.video_ram == other.video_ram
            && self.tables == other.tables
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory")
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
