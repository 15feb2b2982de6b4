//! What a cartridge asks of its bank-switching hardware.

use crate::Memory;

/// What a board needs to hear of the PPU's bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Watch {
    /// Nothing.
    Nothing,
    /// Changes of address line 12, by which the MMC3 counts scanlines. Dips of four dots may go
    /// unreported, so ignore a rise that follows less than 3 CPU cycles of low.
    A12,
    /// Every read below `$2000`, at which the MMC2 and MMC4 may switch banks.
    PatternReads,
}

/// The earliest that a board's IRQ line can become active, if no register is written first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IrqForecast {
    /// It stays as it is.
    Never,
    /// Not before the cartridge is run to this CPU cycle.
    AtCycle(u64),
    /// Not before this many (at least 1) rises of A12 that follow 3 or more CPU cycles of low.
    AfterA12Rises(u16),
}

/// A board: the registers that decide what the CPU and PPU see of a cartridge's [`Memory`].
///
/// A simple one needs only [`map`](Self::map) and [`write`](Self::write). To plug in one of your
/// own, see [`CustomBoard`](crate::CustomBoard).
#[expect(unused_variables, reason = "the names document the provided methods")]
pub trait Board {
    /// Opens the windows that the registers select; called at power-on, at reset and when a state
    /// is restored. It starts from RAM at `$6000`, the first 32 KiB of PRG, the first 8 KiB of CHR
    /// and the header's mirroring.
    fn map(&self, memory: &mut Memory);

    /// Takes a CPU write to `$4020-$FFFF`, and leaves the windows as [`map`](Self::map) would.
    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory);

    /// Whether that write could change what the PPU sees, or depends on what the PPU has done.
    /// `true` is always safe; `false` saves making the PPU catch up.
    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        true
    }

    /// Whether the ROM keeps driving the bus during a write here, so that its zeros win.
    fn has_bus_conflicts(&self, address: u16, memory: &Memory) -> bool {
        false
    }

    /// Answers a CPU read where no window is open; `None` is open bus. The answer may change only
    /// through a write.
    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        None
    }

    /// The console's reset button was pressed. Most boards cannot tell.
    fn reset(&mut self) {}

    /// Which of the next two methods is to be called. It must not change.
    fn watches(&self) -> Watch {
        Watch::Nothing
    }

    /// The PPU's address line 12 has changed.
    fn a12_changed(&mut self, high: bool, cycle: u64, memory: &Memory) {}

    /// The PPU has read this address below `$2000`. It may be running late, so change only what
    /// the PPU sees: not PRG, RAM or [`irq`](Self::irq).
    fn pattern_read(&mut self, address: u16, memory: &mut Memory) {}

    /// Counts CPU cycles up to this one; called before every write too. One long step must equal
    /// many short ones.
    fn run_to(&mut self, cycle: u64) {}

    /// Whether the board is asking for an interrupt. Only a write may take the request back.
    ///
    /// Implement [`next_irq`](Self::next_irq) too, or the interrupt will come late.
    fn irq(&self) -> bool {
        false
    }

    /// When [`irq`](Self::irq) can next turn true. Too early is harmless; too late is a fault.
    /// `AtCycle(0)` is always safe for a board that counts cycles, but slow.
    fn next_irq(&self) -> IrqForecast {
        IrqForecast::Never
    }
}
