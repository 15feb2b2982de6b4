//! The trait that every mapper implements.

use crate::Memory;

/// A mapper: the registers that decide what the CPU and PPU see of a cartridge's [`Memory`].
///
/// Bank switching needs only [`map`](Self::map) and [`write`](Self::write). A mapper that watches
/// the PPU, makes sound or reacts to reads also implements [`AdvancedBoard`](crate::AdvancedBoard).
/// To use one of your own, see [`CustomBoard`](crate::CustomBoard).
#[expect(unused_variables, reason = "the names document the provided methods")]
pub trait Board {
    /// Opens the windows that the registers select. It is called at power-on, at reset and when a
    /// save state is loaded, and starts from RAM at `$6000`, the first 32 KiB of PRG, the first
    /// 8 KiB of CHR and the header's mirroring.
    fn map(&self, memory: &mut Memory);

    /// Takes a CPU write to `$4020-$FFFF`, and leaves the windows as [`map`](Self::map) would.
    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory);

    /// Whether that write could change what the PPU sees, or depends on what the PPU has done.
    /// `true` is always safe; `false` is faster, because the PPU need not catch up first.
    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        true
    }

    /// Answers a CPU read where no window is open; `None` is open bus. The answer may change only
    /// through a write, or at a time that [`next_irq`](Self::next_irq) gave. For other registers,
    /// see [`read_is_live`](crate::AdvancedBoard::read_is_live).
    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        None
    }

    /// The console's reset button was pressed. Most mappers cannot tell.
    fn reset(&mut self) {}

    /// Counts CPU cycles up to this one. It is also called before every write and live read. One
    /// long step must give the same result as many short ones.
    fn run_to(&mut self, cycle: u64) {}

    /// Whether the mapper is asking for an interrupt. Only a write or a live read may take the
    /// request back, except at a time that [`next_irq`](Self::next_irq) gave.
    ///
    /// Implement [`next_irq`](Self::next_irq) too, or the interrupt will come late.
    fn irq(&self) -> bool {
        false
    }

    /// When [`irq`](Self::irq) can next turn true. Too early is harmless; too late is a bug.
    /// It is asked again once that time has come, and after every write and live read.
    /// `AtCycle(0)` is always safe for a mapper that counts cycles, but slow.
    fn next_irq(&self) -> IrqForecast {
        IrqForecast::Never
    }
}

/// The earliest that a mapper's IRQ line can become active, if no register is written first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IrqForecast {
    /// It stays as it is.
    Never,
    /// Not before the cartridge is run to this CPU cycle.
    AtCycle(u64),
    /// Not before this many (at least 1) rises of A12 that follow 3 or more CPU cycles of low.
    AfterA12Rises(u16),
    /// Not before this many (at least 1) lines have started, or rendering has stopped.
    AfterLines(u16),
    /// Not before this many (at least 1) falls of A12, for [`A12Edges`](crate::Watch::A12Edges).
    AfterA12Falls(u16),
}
