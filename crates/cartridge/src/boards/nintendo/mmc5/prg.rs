//! The CPU's windows: RAM at `$6000`, ROM at the top, and either in between.

use crate::{Memory, RamAccess};

const ROM: u8 = 0x80;
/// What `$5102` and `$5103` must hold for RAM to take writes.
const KEY: [u8; 2] = [2, 1];

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Prg {
    mode: u8,
    key: [u8; 2],
    /// `$5113-$5117`.
    banks: [u8; 5],
}

impl Default for Prg {
    fn default() -> Self {
        Self {
            mode: 3,
            key: [1, 2],
            banks: [0, 0xFF, 0xFF, 0xFF, 0xFF],
        }
    }
}

impl Prg {
    pub(super) fn reset(&mut self) {
        let banks = self.banks;
        *self = Self::default();
        self.banks[..4].copy_from_slice(&banks[..4]);
    }

    pub(super) fn write(&mut self, address: u16, value: u8) {
        match address {
            0x5100 => self.mode = value & 3,
            0x5102 | 0x5103 => self.key[usize::from(address - 0x5102)] = value & 3,
            _ => self.banks[usize::from(address - 0x5113)] = value,
        }
    }

    pub(super) fn map(self, memory: &mut Memory) {
        self.map_ram(0x6000, self.banks[0], memory);
        for (window, address) in (0..).zip([0x8000, 0xA000, 0xC000, 0xE000]) {
            // A larger bank takes its low bits from the address.
            let (register, low_bits) = match (self.mode, window) {
                (0, _) => (4, 3),
                (1 | 2, 0 | 1) => (2, 1),
                (1, _) => (4, 1),
                _ => (usize::from(window) + 1, 0),
            };
            let bank = self.banks[register] & !low_bits | window & low_bits;
            if bank & ROM != 0 || register == 4 {
                memory.map_prg(address, 8, usize::from(bank & !ROM));
            } else {
                self.map_ram(address, bank, memory);
            }
        }
    }

    /// Bit 2 picks one of two chips, and a board may lack the second.
    fn map_ram(self, address: u16, bank: u8, memory: &mut Memory) {
        let is_second = bank & 4 != 0;
        let bank = match memory.work_ram().len() / 0x2000 {
            // The first chip has the battery, and a battery's part of work RAM comes last.
            2 => usize::from(is_second != (memory.header().prg_nvram_size == 0x2000)),
            ..=4 if is_second => return memory.unmap(address, 8),
            _ => usize::from(bank & 0x0F),
        };
        let access = match self.key {
            KEY => RamAccess::ReadWrite,
            _ => RamAccess::ReadOnly,
        };
        memory.map_ram(address, 8, bank, access);
    }
}
