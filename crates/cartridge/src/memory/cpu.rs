//! The CPU's page table. ROM and RAM share it, so that code runs fast from either.

use super::{Memory, page_of, window, window_bits};
use crate::Format;
use crate::rom::{PAGE_SIZE, fold};

// The table turns an address into an index. Indices of ROM start at 0, and the others here:
const RAM: u32 = 1 << 28;
/// Work RAM of less than a page, which repeats within it.
const SMALL_RAM: u32 = 2 << 28;
const NOTHING: u32 = 3 << 28;
/// Set in an index, this puts it past every memory, so that the fast read fails.
const WATCHED: u32 = 1 << 31;

/// The pages below this hold the console's own RAM and registers, which nothing must hide.
const FIRST_WHOLE_PAGE: usize = 0x4400 / PAGE_SIZE;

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

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct CpuTable {
    /// For each page, what to add to an address to get its index. It is the same for all pages of
    /// a bank, so a bank switch is one fill.
    biases: [u32; 64],
    /// A bit for each page whose RAM takes writes, and for each whose board hears of them.
    writable: u64,
    heard: u64,
}

impl CpuTable {
    pub(super) const EMPTY: Self = Self {
        biases: [NOTHING; 64],
        writable: 0,
        heard: u64::MAX,
    };

    #[inline]
    fn index(&self, address: u16) -> u32 {
        self.biases[page_of(address)].wrapping_add(address.into())
    }

    #[inline]
    pub(super) fn read_unwatched(&self, address: u16, rom: &[u8], ram: &[u8]) -> Option<u8> {
        let index = self.index(address);
        let in_ram = || ram.get(index.wrapping_sub(RAM) as usize);
        rom.get(index as usize).or_else(in_ram).copied()
    }

    #[inline]
    pub(super) fn rom_page<'a>(&self, address: u16, rom: &'a [u8]) -> Option<&'a [u8; 1024]> {
        let page = self.index(address) as usize / PAGE_SIZE;
        rom.as_chunks().0.get(page)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a batch must make no calls")]
    pub(super) fn rom_window<'a>(&self, address: u16, rom: &'a [u8]) -> Option<(u16, &'a [u8])> {
        let page = self.rom_page(address, rom)?;
        (self.whole_bank::<32>(address, rom))
            .or_else(|| self.whole_bank::<16>(address, rom))
            .or_else(|| self.whole_bank::<8>(address, rom))
            .or(Some((address & !0x3FF, page)))
    }

    /// The aligned `KIB` around an address, if they are one piece of ROM.
    #[inline]
    fn whole_bank<'a, const KIB: usize>(
        &self,
        address: u16,
        rom: &'a [u8],
    ) -> Option<(u16, &'a [u8])> {
        let biases = &self.biases.as_chunks::<KIB>().0[page_of(address) / KIB];
        let differences = || biases.iter().fold(0, |bits, bias| bits | bias ^ biases[0]);
        if biases[0] != biases[KIB - 1] || differences() != 0 {
            return None;
        }
        let start = address & !(KIB * PAGE_SIZE - 1) as u16;
        Some((
            start,
            rom.get(self.index(start) as usize..)?
                .get(..KIB * PAGE_SIZE)?,
        ))
    }

    #[inline]
    pub(super) fn ram_cell<'a>(&self, address: u16, ram: &'a mut [u8]) -> Option<&'a mut u8> {
        let cell = ram.get_mut(self.index(address).wrapping_sub(RAM) as usize);
        cell.filter(|_| self.heard >> page_of(address) & 1 == 0)
    }
}

/// The CPU's windows.
impl Memory {
    /// Shows the CPU a bank of PRG ROM. Any part below `$4400` is left to
    /// [`Board::read`](crate::Board::read).
    #[inline]
    pub fn map_prg(&mut self, address: u16, kib: usize, bank: usize) {
        let offset = bank.wrapping_mul(kib * PAGE_SIZE) & (self.prg.len() - 1);
        self.open(address, kib, (offset as u32).wrapping_sub(address.into()));
        if page_of(address) < FIRST_WHOLE_PAGE {
            self.cpu.biases[..FIRST_WHOLE_PAGE].fill(NOTHING);
        }
    }

    /// Shows the CPU a bank of work RAM, repeated if the RAM is smaller. With no RAM, the window
    /// is open bus.
    #[inline]
    pub fn map_ram(&mut self, address: u16, kib: usize, bank: usize, access: RamAccess) {
        let (first, size) = match self.layout.inner {
            0 => return self.unmap(address, kib),
            1..PAGE_SIZE => (SMALL_RAM, PAGE_SIZE),
            size => (RAM, size),
        };
        let start = bank.wrapping_mul(kib * PAGE_SIZE);
        self.open_ram(address, kib, access, |offset| {
            first + (start.wrapping_add(offset) & (size - 1)) as u32
        });
    }

    /// Shows the CPU a bank of [`inner_ram`](Self::inner_ram), or open bus if that has no whole
    /// KiB.
    pub fn map_inner_ram(&mut self, address: u16, kib: usize, bank: usize, access: RamAccess) {
        let size = self.inner_ram().len() / PAGE_SIZE * PAGE_SIZE;
        if size == 0 {
            return self.unmap(address, kib);
        }
        let (first, start) = (self.layout.inner, bank.wrapping_mul(kib * PAGE_SIZE));
        self.open_ram(address, kib, access, |offset| {
            RAM + (first + start.wrapping_add(offset) % size) as u32
        });
    }

    /// Leaves a CPU window to [`Board::read`](crate::Board::read), which is open bus by default.
    #[inline]
    pub fn unmap(&mut self, address: u16, kib: usize) {
        self.open(address, kib, NOTHING);
    }

    /// Until this window is next mapped, asks [`read_is_live`](crate::AdvancedBoard::read_is_live)
    /// about each read of it. Code there runs slower.
    #[inline]
    pub fn watch_reads(&mut self, address: u16, kib: usize) {
        for page in window(address, kib) {
            let start = (page * PAGE_SIZE) as u32;
            let bias = &mut self.cpu.biases[page];
            *bias = (bias.wrapping_add(start) | WATCHED).wrapping_sub(start);
        }
    }

    #[inline]
    fn open(&mut self, address: u16, kib: usize, bias: u32) {
        self.cpu.biases[window(address, kib)].fill(bias);
        self.cpu.writable &= !window_bits(address, kib);
        self.cpu.heard |= window_bits(address, kib);
    }

    /// `index_at` gives the index for an offset into the window.
    #[inline]
    fn open_ram(
        &mut self,
        address: u16,
        kib: usize,
        access: RamAccess,
        index_at: impl Fn(usize) -> u32,
    ) {
        self.unmap(address, kib);
        for (i, page) in window(address, kib).enumerate() {
            let watched = if page < FIRST_WHOLE_PAGE { WATCHED } else { 0 };
            self.cpu.biases[page] = (index_at(i * PAGE_SIZE) | watched) - (page * PAGE_SIZE) as u32;
        }
        if access != RamAccess::ReadOnly {
            self.cpu.writable |= window_bits(address, kib);
        }
        if access == RamAccess::ReadWrite {
            self.cpu.heard &= !window_bits(address, kib);
        }
    }
}

/// Looking through them.
impl Memory {
    /// What the window at a CPU address shows, if one is open.
    #[inline]
    pub fn read(&self, address: u16) -> Option<u8> {
        self.read_rom(address)
            .or_else(|| self.ram.get(self.ram_offset(address)).copied())
    }

    #[inline]
    fn index(&self, address: u16) -> u32 {
        self.cpu.index(address)
    }

    /// Past the end, where there is no RAM.
    #[inline]
    fn ram_offset(&self, address: u16) -> usize {
        match self.index(address) & !WATCHED {
            index @ SMALL_RAM..NOTHING => index as usize & (self.layout.inner - 1),
            index => index.wrapping_sub(RAM) as usize,
        }
    }

    /// [`read`](Self::read), except on a watched page or a RAM of less than a page.
    #[inline]
    pub(crate) fn read_unwatched(&self, address: u16) -> Option<u8> {
        self.cpu.read_unwatched(address, &self.prg, &self.ram)
    }

    #[inline]
    pub(crate) fn read_rom(&self, address: u16) -> Option<u8> {
        let index = self.index(address) & !WATCHED;
        self.prg.get(index as usize).copied()
    }

    #[inline]
    pub(crate) fn prg_rom_offset(&self, address: u16) -> Option<usize> {
        let index = (self.index(address) & !WATCHED) as usize;
        // The Disk System's BIOS is no part of the file.
        let is_rom = index < self.prg.len() && self.header.format != Format::Disk;
        let size = self.header.prg_rom_size;
        is_rom.then(|| {
            if index < size {
                index
            } else {
                fold(index, size)
            }
        })
    }

    #[inline]
    pub(crate) fn is_writable(&self, address: u16) -> bool {
        self.cpu.writable >> page_of(address) & 1 != 0
    }

    #[inline]
    pub(crate) fn is_plain_ram(&self, address: u16) -> bool {
        self.cpu.heard >> page_of(address) & 1 == 0
    }

    /// Writes RAM, protected or not, if there is any at this address.
    #[inline]
    pub(crate) fn write_ram(&mut self, address: u16, value: u8) {
        let offset = self.ram_offset(address);
        if let Some(cell) = self.ram.get_mut(offset) {
            *cell = value;
        }
    }
}
