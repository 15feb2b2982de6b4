//! The memory chips. `cpu.rs` and `video.rs` hold the page tables through which they are seen.

mod cpu;
mod video;
mod view;

use alloc::{sync::Arc, vec, vec::Vec};
use core::hash::{Hash, Hasher};
use core::{fmt, ops::Range};

use crate::rom::{PAGE_SIZE, Rom};
use crate::{Header, Mirroring, Watch};
use cpu::CpuTable;
pub use cpu::RamAccess;
use video::VideoTable;
pub use video::{Layer, Video};
pub use view::CpuView;

/// The most RAM that a header or a board can ask for, of each kind.
const MAX_RAM_SIZE: usize = 256 * 1024;
const TRAINER_OFFSET: usize = 0x1000;

/// Bytes of RAM or EEPROM that are part of a board's own chips, and that no header counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InnerRam {
    /// There is none.
    None,
    /// It is lost at power-off.
    Volatile(usize),
    /// It is part of the saved game, after any battery RAM.
    Saved(usize),
}

impl InnerRam {
    pub(crate) fn size(self) -> usize {
        match self {
            Self::None => 0,
            Self::Volatile(size) | Self::Saved(size) => size.min(MAX_RAM_SIZE),
        }
    }
}

/// Where each RAM starts in `Memory::ram`. Work RAM comes first, and the nametables last.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    inner: usize,
    chr: usize,
    nametables: usize,
    saves_inner: bool,
}

/// What a mapper's `map` sets besides the windows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wiring {
    pub watch: Watch,
    pub has_sound: bool,
    pub has_bus_conflicts: bool,
}

/// A cartridge's ROM and RAM, as a [`Board`](crate::Board) sees them: it opens windows on them.
///
/// A window is an address and a size in KiB (a power of two, up to 32 for the CPU and 8 for the
/// PPU); the address is a multiple of the size. Banks are counted in that size and wrap around, so
/// [`Memory::LAST`] is the last bank and `LAST - 1` the one before. Any bank is safe, but any
/// other window is a fault in the board, and may panic.
pub struct Memory {
    pub(crate) header: Header,
    pub(crate) rom: Rom,
    /// The program as it is now: `rom.prg`, until flash is written.
    pub(crate) prg: Arc<[u8]>,
    pub(crate) flash_revision: u64,
    /// Every RAM, in one block so that either bus can reach any of them.
    ram: Vec<u8>,
    layout: Layout,
    // The tables are rebuilt from the board's registers, and never saved.
    cpu: CpuTable,
    video: VideoTable,
    pub(crate) wiring: Wiring,
}

impl Memory {
    /// The last bank, whatever the size of the ROM.
    pub const LAST: usize = usize::MAX;

    /// `chips` are the trainer, PRG ROM and CHR ROM.
    pub(crate) fn new(header: Header, chips: [&[u8]; 3], inner_ram: InnerRam) -> Self {
        let chip_size = |size: usize| match size {
            0 => 0,
            _ => size.min(MAX_RAM_SIZE).next_power_of_two(),
        };
        let inner_size = inner_ram.size();
        let inner = chip_size(header.prg_ram_size + header.prg_nvram_size);
        let layout = Layout {
            inner,
            chr: inner + inner_size,
            nametables: inner
                + inner_size
                + chip_size(header.chr_ram_size).next_multiple_of(PAGE_SIZE),
            saves_inner: matches!(inner_ram, InnerRam::Saved(_)),
        };
        let nametable_pages = match header.mirroring {
            Mirroring::FourScreen => 4,
            _ => 2,
        };
        let mut ram = vec![0; layout.nametables + nametable_pages * PAGE_SIZE];
        ram[..inner].fill(header.power_on_ram.cartridge_byte());
        let [trainer, prg, chr] = chips;
        let trainer_offset = TRAINER_OFFSET & inner.wrapping_sub(1);
        for (cell, byte) in ram[..inner].iter_mut().skip(trainer_offset).zip(trainer) {
            *cell = *byte;
        }
        let rom = Rom::new(prg, chr);
        Self {
            header,
            prg: rom.prg.clone(),
            flash_revision: 0,
            rom,
            ram,
            layout,
            cpu: CpuTable::EMPTY,
            video: VideoTable::EMPTY,
            wiring: Wiring::default(),
        }
    }

    /// The file's header, which tells a board's variants apart.
    #[inline]
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether PRG ROM keeps driving the bus while the CPU writes to `$8000-$FFFF`. If so, the
    /// mapper sees a 1 only where both the written value and the ROM's byte have one.
    #[inline]
    pub fn set_bus_conflicts(&mut self, has_bus_conflicts: bool) {
        self.wiring.has_bus_conflicts = has_bus_conflicts;
    }

    /// Asks for calls of [`AdvancedBoard::ppu_event`](crate::AdvancedBoard::ppu_event). Every
    /// call of `map` must ask for the same.
    #[inline]
    pub fn watch_ppu(&mut self, watch: Watch) {
        self.wiring.watch = watch;
    }

    /// Asks for calls of [`AdvancedBoard::play`](crate::AdvancedBoard::play). Call it from `map`.
    #[inline]
    pub fn connect_sound(&mut self) {
        self.wiring.has_sound = true;
    }

    /// The value that the mapper sees when the CPU writes `value`.
    #[inline]
    pub(crate) fn after_bus_conflict(&self, address: u16, value: u8) -> u8 {
        if self.wiring.has_bus_conflicts && address >= 0x8000 {
            value & self.read_rom(address).unwrap_or(0xFF)
        } else {
            value
        }
    }

    /// All of the CPU's RAM on the cartridge: the volatile part, then the battery's.
    #[inline]
    pub fn work_ram(&self) -> &[u8] {
        &self.ram[..self.layout.inner]
    }

    /// All of the CPU's RAM on the cartridge, for boards that decode it themselves.
    #[inline]
    pub fn work_ram_mut(&mut self) -> &mut [u8] {
        &mut self.ram[..self.layout.inner]
    }

    /// What the board asked for in [`inner_ram`](crate::AdvancedBoard::inner_ram). Save states
    /// hold it.
    #[inline]
    pub fn inner_ram(&self) -> &[u8] {
        &self.ram[self.layout.inner..self.layout.chr]
    }

    /// [`inner_ram`](Self::inner_ram), to change.
    #[inline]
    pub fn inner_ram_mut(&mut self) -> &mut [u8] {
        &mut self.ram[self.layout.inner..self.layout.chr]
    }

    /// Work RAM, inner RAM, CHR RAM and nametable RAM.
    pub(crate) fn rams(&self) -> [&[u8]; 4] {
        self.ram_ranges().map(|range| &self.ram[range])
    }

    /// [`rams`](Self::rams), to change.
    pub(crate) fn rams_mut(&mut self) -> [&mut [u8]; 4] {
        let ranges = self.ram_ranges();
        let rams = self.ram.get_disjoint_mut(ranges);
        rams.expect("the RAMs lie end to end")
    }

    fn ram_ranges(&self) -> [Range<usize>; 4] {
        let Layout {
            inner,
            chr,
            nametables,
            ..
        } = self.layout;
        let end = self.ram.len();
        [0..inner, inner..chr, chr..nametables, nametables..end]
    }

    pub(crate) fn hash_ram_and_windows(&self, hasher: &mut impl Hasher) {
        (&self.ram, &self.cpu, &self.video).hash(hasher);
    }

    /// The wiring of a cartridge with no registers, which every board starts from.
    pub(crate) fn map_defaults(&mut self) {
        (self.cpu, self.video) = (CpuTable::EMPTY, VideoTable::EMPTY);
        self.wiring = Wiring::default();
        self.map_ram(0x6000, 8, 0, RamAccess::ReadWrite);
        self.map_prg(0x8000, 32, 0);
        self.map_chr(0x0000, 8, 0);
        self.set_mirroring(self.header.mirroring);
    }

    /// Where the battery's part of work RAM lies.
    pub(crate) fn battery_range(&self) -> Range<usize> {
        let size = self.header.prg_nvram_size.min(self.layout.inner);
        let start = self.header.prg_ram_size.min(self.layout.inner - size);
        start..start + size
    }

    /// From the first byte of any RAM that survives power-off, to the last.
    fn saved_range(&self) -> Range<usize> {
        let [_, inner, chr, _] = self.ram_ranges();
        let inner = if self.layout.saves_inner { inner } else { 0..0 };
        let chr = chr.end - self.header.chr_nvram_size.min(chr.len())..chr.end;
        let kept = [self.battery_range(), inner, chr].into_iter();
        let kept = kept.filter(|range| !range.is_empty());
        kept.reduce(|first, next| first.start..next.end)
            .unwrap_or_default()
    }

    /// What survives power-off: all of flash, or else the RAM that is kept.
    pub(crate) fn saved(&self) -> &[u8] {
        if self.header.has_flash() {
            &self.prg[..self.header.prg_rom_size]
        } else {
            &self.ram[self.saved_range()]
        }
    }

    pub(crate) fn saved_mut(&mut self) -> &mut [u8] {
        if self.header.has_flash() {
            self.flash_mut()
        } else {
            let range = self.saved_range();
            &mut self.ram[range]
        }
    }

    /// The program, to be rewritten. It is copied first if anything shares it.
    pub(crate) fn flash_mut(&mut self) -> &mut [u8] {
        self.flash_revision += 1;
        &mut Arc::make_mut(&mut self.prg)[..self.header.prg_rom_size]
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
            ram: self.ram.clone(),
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
            self.flash_revision += 1;
        }
        (self.header, self.layout) = (source.header, source.layout);
        self.ram.clone_from(&source.ram);
        (self.cpu, self.video) = (source.cpu, source.video);
        self.wiring = source.wiring;
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header
            && self.rom.hash == other.rom.hash
            && (!self.header.has_flash() || self.prg == other.prg)
            && self.rams() == other.rams()
            && (self.cpu, self.video) == (other.cpu, other.video)
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory")
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
