//! The CPU's windows: RAM at `$6000`, ROM at the top, and either in between.

use super::Mmc5;
use crate::{Header, Memory, RamAccess};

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

    fn map_ram(self, address: u16, register: u8, memory: &mut Memory) {
        let banks = memory.work_ram().len() / 0x2000;
        let Some(bank) = Mmc5::ram_bank(register, banks) else {
            return memory.unmap(address, 8);
        };
        let bank = bank ^ usize::from(banks == 2 && Mmc5::is_etrom(memory.header()));
        let access = match self.key {
            KEY => RamAccess::ReadWrite,
            _ => RamAccess::ReadOnly,
        };
        memory.map_ram(address, 8, bank, access);
    }
}

impl Mmc5 {
    /// The 8 KiB bank that a register selects on a board with this many, before it wraps around.
    /// Bit 2 picks one of two chips, and a board may lack the second.
    pub(crate) fn ram_bank(register: u8, banks: usize) -> Option<usize> {
        let is_second = register & 4 != 0;
        match banks {
            2 => Some(is_second.into()),
            ..=4 if is_second => None,
            _ => Some(usize::from(register & 0x0F)),
        }
    }

    /// ETROM has two chips of 8 KiB, and the battery is on the first. `Memory` keeps battery RAM
    /// last, so there the two are swapped.
    pub(crate) fn is_etrom(header: &Header) -> bool {
        header.mapper == 5 && header.prg_nvram_size == 0x2000 && header.prg_ram_size > 0
    }
}
