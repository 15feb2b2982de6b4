//! What a debugger is told about a step.

use crate::cpu::Event;

/// What one [`Console::step`](crate::Console::step) did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What the CPU did.
    pub event: Event,
    /// The cycles that it took, DMA included.
    pub cycles: u32,
    /// Whether vblank started, so that a new picture and its sound are ready.
    pub frame_ended: bool,
}

/// One cycle on the CPU's bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// Who used the bus, and how.
    pub kind: AccessKind,
    /// The address.
    pub address: u16,
    /// The byte read or written.
    pub value: u8,
    /// [`Console::cycles`](crate::Console::cycles) once this cycle is over.
    pub cycle: u64,
    /// The PPU's line as the cycle ends.
    pub scanline: u16,
    /// The PPU's next dot as the cycle ends.
    pub dot: u16,
}

/// The uses of a bus cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AccessKind {
    /// The CPU reads, perhaps only to throw the value away.
    Read,
    /// The CPU writes.
    Write,
    /// The CPU's address is read again while DMA holds it and has nothing to do.
    HaltedRead,
    /// OAM DMA reads from its page.
    OamDmaRead,
    /// OAM DMA writes to `$2004`.
    OamDmaWrite,
    /// DMC DMA reads a byte of a sample.
    DmcRead,
}
