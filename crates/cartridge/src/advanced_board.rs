//! The trait for mappers that do more than switch banks and count cycles.

use crate::{Board, Header, InnerRam, Memory, Sound};

/// The parts of a mapper that most do not have: RAM inside the chip, reads with side effects,
/// watching the PPU, replacing tiles, and sound. Implement only those that you need.
///
/// Load a mapper of your own with [`with_advanced_board`](crate::Cartridge::with_advanced_board).
#[expect(unused_variables, reason = "the names document the provided methods")]
pub trait AdvancedBoard: Board {
    /// The RAM inside the mapper's own chips. It is asked once, at power-on.
    fn inner_ram(&self, header: &Header) -> InnerRam {
        InnerRam::None
    }

    /// Whether a read here is *live*: it has an effect, or depends on the time or on the open bus.
    /// It is asked where no window is open, and where [`Memory::watch_reads`] says. Live reads are
    /// slower, and [`Board::read`] then only answers a debugger's peek.
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        false
    }

    /// Takes a live read, returns the byte on the bus, and leaves the windows as `map` would.
    fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64, memory: &mut Memory) -> u8 {
        let value = memory.read(address).or_else(|| self.read(address, memory));
        value.unwrap_or(open_bus)
    }

    /// [`Board::write_needs_ppu`], for a live read.
    fn read_needs_ppu(&self, address: u16) -> bool {
        true
    }

    /// Whether this write needs the PPU only to have reported every rise of A12 that a scanline
    /// counter counts. `false` is always safe; `true` is faster just after such a rise.
    fn write_needs_only_a12(&self, address: u16) -> bool {
        false
    }

    /// Takes an event that [`Memory::watch_ppu`] asked for. The PPU may be behind the CPU, so
    /// change only what the PPU sees, or raise the IRQ no earlier than [`Board::next_irq`] said.
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {}

    /// Whether this write to `$2000-$3FFF` would change the mapper. `true` is always safe;
    /// `false` is faster, and lets the write go unreported. The PPU and the counters may be behind
    /// when this is asked, so answer only by what the CPU has written.
    fn heeds_ppu_write(&self, address: u16, value: u8) -> bool {
        true
    }

    /// How often to ask [`substitute_tile`](Self::substitute_tile), under [`Watch::Scanlines`].
    /// The answers of both may change only through a write that the PPU catches up for.
    fn substitution(&self) -> Substitution {
        Substitution::None
    }

    /// The tile to show for the nametable entry at `address`, if not the usual one. It is the
    /// `column`th of the 34 that are fetched for picture line `line`, which is 255 if the tile
    /// is for none.
    fn substitute_tile<'a>(
        &self,
        address: u16,
        line: u8,
        column: u8,
        memory: &'a Memory,
    ) -> Option<Tile<'a>> {
        None
    }

    /// Runs the sound chip through the next span of cycles, after [`Memory::connect_sound`]. One
    /// long span must give the same result as many short ones, heard or not. It runs behind the
    /// CPU, so it must not change the IRQ or any window.
    fn play(&mut self, sound: &mut Sound<'_>, memory: &mut Memory) {}

    /// Whether the sound must be played up to the present before a write or a live read here.
    fn needs_sound(&self, address: u16) -> bool {
        true
    }
}

/// Which [`PpuEvent`]s a mapper needs. It says so with [`Memory::watch_ppu`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Watch {
    /// None.
    #[default]
    Nothing,
    /// Changes of address line 12, by which the MMC3 counts scanlines. Dips of four dots may go
    /// unreported, so ignore a rise that follows less than 3 CPU cycles of low.
    A12,
    /// Every read below `$2000`.
    PatternReads,
    /// Reads of the patterns of tiles `$FD` and `$FE`, at which the MMC2 and MMC4 switch banks.
    /// Others may be reported too. Much faster than [`PatternReads`](Self::PatternReads).
    LatchTiles,
    /// Every change of address line 12, however short. Slower than [`A12`](Self::A12).
    A12Edges,
    /// Every change of address lines 8-13.
    Addresses,
    /// What the MMC5 works out from the PPU's fetches: where lines start, which layer a pattern is
    /// for and which tile is next. Also the CPU's writes to the PPU's registers.
    Scanlines,
}

/// Something that the PPU has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PpuEvent {
    /// Address line 12 has changed.
    A12 {
        /// Its new level.
        high: bool,
        /// The CPU cycle of the change.
        cycle: u64,
    },
    /// It has read this address below `$2000`.
    PatternRead(u16),
    /// It has put this address on its bus. Only lines 8-13 count.
    Address(u16),
    /// The CPU has written to it, and it is up to date. OAM DMA's writes may go unreported.
    RegisterWritten {
        /// An address in `$2000-$3FFF`, or `$4014`, which starts OAM DMA.
        address: u16,
        /// The byte that was written.
        value: u8,
    },
    /// It has reached dot 4 of a visible line, and is rendering it.
    LineStarted,
    /// The picture has ended, or rendering is off. This may be reported any number of times.
    RenderingStopped,
}

/// What the answer of [`AdvancedBoard::substitute_tile`] depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitution {
    /// No tile is replaced, so it is not asked.
    None,
    /// Anything but the line, so it is asked once for a row of tiles.
    ByAddress,
    /// The line too. Only then may a [`Tile`] name its `row`.
    ByLine,
}

/// A background tile that a mapper shows in place of the nametable's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile<'a> {
    /// Its two bit planes.
    pub pattern: &'a [u8; 16],
    /// Its palette, from 0 to 3.
    pub palette: u8,
    /// The row to show, from 0 to 7, if not the one that the PPU asks for.
    pub row: Option<u8>,
}
