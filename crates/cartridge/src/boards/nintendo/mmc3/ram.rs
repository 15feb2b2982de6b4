//! RAM protection, where the MMC3 and MMC6 differ.
//!
//! The MMC3 guards 8 KiB at `$6000`. The MMC6 holds 1 KiB of its own, repeated over `$7000-$7FFF`,
//! and guards each half of it separately.

use super::Game;
use crate::{Format, Memory, RamAccess};

const MMC6_ENABLE: u8 = 0x20;
const READ: u8 = 0b10;
const READ_WRITE: u8 = 0b11;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct RamControl {
    /// `$A001`. Until it is written an MMC3's RAM works, as programs that never write it expect.
    protect: Option<u8>,
}

fn is_mmc6(memory: &Memory) -> bool {
    memory.header().submapper == super::MMC6
}

impl RamControl {
    pub(super) fn map(self, memory: &mut Memory) {
        let header = memory.header();
        // iNES cannot tell the chips apart, and the MMC6's games, which have batteries, write
        // values that would switch an MMC3's RAM off.
        let may_be_mmc6 = header.format != Format::Nes2 && header.battery;
        if Game::is_picked_at_6000(memory) {
            memory.unmap(0x6000, 8);
        } else if is_mmc6(memory) {
            memory.unmap(0x6000, 8);
            if self.protect.is_some_and(|protect| protect >= 0xF0) {
                for page in 0..4 {
                    memory.map_ram(0x7000 + page * 0x400, 1, 0, RamAccess::ReadWrite);
                }
            }
        } else if !may_be_mmc6 {
            match self.protect.map(|protect| protect >> 6) {
                None | Some(0b10) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite),
                Some(0b11) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadOnly),
                Some(_) => memory.unmap(0x6000, 8),
            }
        }
    }

    /// Whether an MMC3 lets a write through to a latch at `$6000`. Its state at power-on is
    /// unknown, so each board starts as in other emulators.
    pub(super) fn reaches_latch(self, mapper: u16) -> bool {
        self.protect
            .map_or(mapper == 37, |protect| protect >> 6 == 0b10)
    }

    /// Takes a write to `$8000`. Switching an MMC6's RAM off clears `$A001` and holds it clear.
    pub(super) fn write_select(&mut self, value: u8, memory: &mut Memory) {
        if is_mmc6(memory) && value & MMC6_ENABLE == 0 && self.protect.take().is_some() {
            self.map(memory);
        }
    }

    pub(super) fn write_protect(&mut self, value: u8, select: u8, memory: &mut Memory) {
        if select & MMC6_ENABLE != 0 || !is_mmc6(memory) {
            self.protect = Some(value);
            self.map(memory);
        }
    }

    /// The read and write bits of the MMC6's half at this address, and of the other half.
    fn mmc6_rights(self, address: u16, memory: &Memory) -> Option<(u8, u8)> {
        let protect = self.protect?;
        let (low, high) = (protect >> 4 & 3, protect >> 6);
        let rights = if address & 0x200 == 0 {
            (low, high)
        } else {
            (high, low)
        };
        (is_mmc6(memory) && address >> 12 == 7).then_some(rights)
    }

    /// Reads an MMC6's RAM while some of it is protected. If only the other half can be read, this
    /// one reads as 0.
    pub(super) fn read(self, address: u16, memory: &Memory) -> Option<u8> {
        match self.mmc6_rights(address, memory)? {
            (READ.., _) => memory.work_ram().get(usize::from(address & 0x3FF)).copied(),
            (_, READ..) => Some(0),
            _ => None,
        }
    }

    /// Writes an MMC6's RAM while some of it is protected.
    pub(super) fn write(self, address: u16, value: u8, memory: &mut Memory) {
        if let Some((READ_WRITE, _)) = self.mmc6_rights(address, memory)
            && let Some(cell) = memory.work_ram_mut().get_mut(usize::from(address & 0x3FF))
        {
            *cell = value;
        }
    }
}
