//! The registers that a program can see.

bitflags::bitflags! {
    /// The six flags of the P register. Bits 4 and 5 exist only in copies on the stack.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Status: u8 {
        /// C: carry, or no borrow.
        const CARRY = 1 << 0;
        /// Z: the result was zero.
        const ZERO = 1 << 1;
        /// I: IRQs are ignored.
        const INTERRUPT_DISABLE = 1 << 2;
        /// D: has no effect on the 2A03.
        const DECIMAL = 1 << 3;
        /// V: signed overflow.
        const OVERFLOW = 1 << 6;
        /// N: bit 7 of the result.
        const NEGATIVE = 1 << 7;
    }
}

impl Status {
    /// The byte that an interrupt pushes.
    #[inline]
    pub(crate) fn pushed_by_interrupt(self) -> u8 {
        self.bits() | 0x20
    }

    /// The byte that `PHP` and `BRK` push.
    #[inline]
    pub(crate) fn pushed_by_instruction(self) -> u8 {
        self.bits() | 0x30
    }
}

/// The 6502's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Registers {
    /// The accumulator.
    pub a: u8,
    /// The X index.
    pub x: u8,
    /// The Y index.
    pub y: u8,
    /// The stack pointer, into page 1.
    pub s: u8,
    /// The program counter.
    pub pc: u16,
    /// The flags.
    pub p: Status,
}
