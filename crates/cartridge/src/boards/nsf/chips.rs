//! The sound chips that a music file asks for, each at its first addresses alone, so that none
//! hears another's writes.

use nestegg_apu::expansion::{Fds, Mmc5, N163, N163Loudness, S5b, Vrc6, Vrc7};

use crate::boards::nintendo::Multiplier;
use crate::{Channels, Memory, Sound};

/// The MMC5's KiB, and then the Namco 163's 128 bytes.
pub(super) const INNER_RAM_SIZE: usize = 1024 + 128;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Chips {
    fds: Option<Fds>,
    mmc5: Option<(Mmc5, Multiplier)>,
    n163: Option<N163>,
    s5b: Option<S5b>,
    vrc6: Option<Vrc6>,
    vrc7: Option<Vrc7>,
}

fn n163_ram(memory: &mut Memory) -> &mut [u8; 128] {
    let ram = memory.inner_ram_mut().last_chunk_mut();
    ram.expect("the board asked for it")
}

impl Chips {
    pub(super) fn new(used: Channels) -> Self {
        fn chip<T: Default>(used: Channels, chip: Channels) -> Option<T> {
            used.contains(chip).then(T::default)
        }
        Self {
            fds: chip(used, Channels::FDS),
            mmc5: chip(used, Channels::MMC5),
            n163: chip(used, Channels::N163),
            s5b: chip(used, Channels::S5B),
            vrc6: chip(used, Channels::VRC6),
            vrc7: chip(used, Channels::VRC7),
        }
    }

    /// `None` if no chip has a register there.
    pub(super) fn write(&mut self, address: u16, value: u8, memory: &mut Memory) -> Option<()> {
        match address {
            0x4040..=0x408A => self.fds.as_mut()?.write(address, value),
            0x4800 => *self.n163.as_mut()?.access(n163_ram(memory)) = value,
            0xF800 => self.n163.as_mut()?.set_address(value),
            0x5000..=0x5015 => self.mmc5.as_mut()?.0.write(address, value),
            0x5205 | 0x5206 => self.mmc5.as_mut()?.1.write(address, value),
            0x9000..=0x9003 | 0xA000..=0xA002 | 0xB000..=0xB002 => {
                self.vrc6.as_mut()?.write(address, value);
            }
            0x9010 => self.vrc7.as_mut()?.select(value),
            0x9030 => self.vrc7.as_mut()?.write(value),
            0xC000 => self.s5b.as_mut()?.select(value),
            0xE000 => self.s5b.as_mut()?.write(value),
            _ => return None,
        }
        Some(())
    }

    pub(super) fn peek(&self, address: u16, memory: &Memory) -> Option<u8> {
        match address {
            0x4040..=0x4092 => Some(self.fds.as_ref()?.peek(address)? | 0x40),
            0x4800 => Some(memory.inner_ram()[1024 + self.n163?.address()]),
            0x5015 => self.mmc5?.0.peek(address),
            0x5205 | 0x5206 => Some(self.mmc5?.1.read(address)),
            _ => None,
        }
    }

    /// The effect of a read.
    pub(super) fn was_read(&mut self, address: u16, memory: &mut Memory) {
        if let (0x4800, Some(chip)) = (address, &mut self.n163) {
            chip.access(n163_ram(memory));
        }
    }

    pub(super) fn play(&mut self, sound: &mut Sound<'_>, memory: &mut Memory) {
        if let Some(chip) = &mut self.fds {
            chip.play(sound);
        }
        if let Some((chip, _)) = &mut self.mmc5 {
            chip.play(sound);
        }
        if let Some(chip) = &mut self.n163 {
            chip.play(n163_ram(memory), Some(N163Loudness::default()), sound);
        }
        if let Some(chip) = &mut self.s5b {
            chip.play(sound);
        }
        if let Some(chip) = &mut self.vrc6 {
            chip.play(sound);
        }
        if let Some(chip) = &mut self.vrc7 {
            chip.play(sound);
        }
    }
}
