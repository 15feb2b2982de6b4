//! Ways to get the exact model's results with less work.
//!
//! Start at `run`, the loop of a frame. It alternates `batches` of instructions with single steps
//! made of `plain_cycles` and whole ones. Both look for `idle_loops`, and batches for
//! `counting_loops` too.

mod access_queue;
mod batches;
mod bulk_dma;
mod counting_loops;
mod idle_loops;
mod plain_cycles;
mod run;
mod traps;

pub(crate) use access_queue::AccessQueue;
pub(crate) use plain_cycles::{FastPath, LONGEST_STEP, Listener};
pub(crate) use traps::Traps;

bitflags::bitflags! {
    /// The shortcuts that a console takes. None changes any result.
    ///
    /// `Shortcuts::all()` is the default, and `Shortcuts::empty()` is reference mode.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Shortcuts: u32 {
        /// The PPU, APU and board run late, until they are accessed or could raise an interrupt.
        /// The other shortcuts have no room to work without this one.
        const DEADLINES = 1 << 0;
        /// The PPU catches up by tiles, lines and runs of lines instead of by dots.
        const SEGMENTS = 1 << 1;
        /// Reads of `$2002` leave the PPU behind while its flags cannot have changed.
        const STATUS_FORECAST = 1 << 2;
        /// A loop that changes nothing, or only counts, is skipped, in whole laps, up to the next deadline. One that
        /// only reads goes on through sample fetches.
        const IDLE_LOOPS = 1 << 3;
        /// OAM DMA copies in bulk while nothing can interfere.
        const BULK_DMA = 1 << 4;
        /// Instructions run whole, not cycle by cycle, while they touch only memory, the pads and
        /// registers whose accesses can wait.
        const BATCHES = 1 << 5;
    }
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self::all()
    }
}

/// The work done since power-on, for seeing whether the [`Shortcuts`] apply to a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Cycles that went through the whole model, not just to memory.
    pub whole_cycles: u64,
    /// Cycles of instructions that ran in batches.
    pub batched_cycles: u64,
    /// Cycles of idle loops that were skipped.
    pub skipped_cycles: u64,
    /// Times that the PPU was brought up to date.
    pub ppu_catch_ups: u64,
    /// Dots that were run one at a time.
    pub stepped_dots: u64,
}
