//! The SST39SF040 flash chip and its smaller kin. Writing and erasing take no time.

use crate::Memory;
use crate::rom::fold;

const SECTOR_SIZE: usize = 0x1000;
const ERASED: u8 = 0xFF;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Flash {
    step: Step,
    identifying: bool,
}

/// How far a command has got. Each starts with a key of two writes; erasing needs the key twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(rename_all = "snake_case")
)]
enum Step {
    #[default]
    Locked,
    HalfUnlocked,
    Unlocked,
    Program,
    EraseLocked,
    EraseHalfUnlocked,
    EraseUnlocked,
}

impl Flash {
    /// Whether reads give [`identity`] instead of the contents.
    pub(super) fn is_identifying(self) -> bool {
        self.identifying
    }

    pub(super) fn write(&mut self, offset: usize, value: u8, memory: &mut Memory) {
        let cell = fold(offset, memory.header().prg_rom_size);
        let step = core::mem::take(&mut self.step);
        match (step, offset & 0x7FFF, value) {
            // Programming can only clear bits.
            (Step::Program, ..) => memory.flash_mut()[cell] &= value,
            (_, _, 0xF0) => self.identifying = false,
            (Step::Locked, 0x5555, 0xAA) => self.step = Step::HalfUnlocked,
            (Step::HalfUnlocked, 0x2AAA, 0x55) => self.step = Step::Unlocked,
            (Step::Unlocked, 0x5555, 0x90) => self.identifying = true,
            (Step::Unlocked, 0x5555, 0xA0) => self.step = Step::Program,
            (Step::Unlocked, 0x5555, 0x80) => self.step = Step::EraseLocked,
            (Step::EraseLocked, 0x5555, 0xAA) => self.step = Step::EraseHalfUnlocked,
            (Step::EraseHalfUnlocked, 0x2AAA, 0x55) => self.step = Step::EraseUnlocked,
            (Step::EraseUnlocked, 0x5555, 0x10) => memory.flash_mut().fill(ERASED),
            (Step::EraseUnlocked, _, 0x30) => {
                let mut sectors = memory.flash_mut().chunks_mut(SECTOR_SIZE);
                sectors
                    .nth(cell / SECTOR_SIZE)
                    .unwrap_or_default()
                    .fill(ERASED);
            }
            _ => {}
        }
    }
}

/// The maker's code at even addresses, and at odd ones the code of the chip of this size.
pub(super) fn identity(address: u16, size: usize) -> u8 {
    match (address & 1, size / 1024) {
        (0, _) => 0xBF,
        (_, ..=128) => 0xB5,
        (_, ..=256) => 0xB6,
        _ => 0xB7,
    }
}
