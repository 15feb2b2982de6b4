//! The player's ROM: the file's program in banks of 4 KiB, and a last KiB for the driver and a copy
//! of the file's header.

use alloc::{vec, vec::Vec};

use super::driver;
use crate::{Channels, Memory};

pub(crate) const BANK_SIZE: usize = 0x1000;
/// The first of the ten windows that a program can be loaded into.
pub(crate) const FIRST_ADDRESS: u16 = 0x6000;
const HEADER_SIZE: usize = 0x80;
const FLAGS: usize = 0x7C;
/// An NSF header cannot say that a file switches banks which all start as 0, but an `NSFe` file can.
/// We clear this byte of the signature to say so.
const BANKED_IF_ZERO: usize = 4;

// NSF2's flags. The driver knows one more, that PLAY is never called.
pub(super) const USES_IRQ: u8 = 0x10;
pub(super) const INIT_NEVER_RETURNS: u8 = 0x20;
pub(crate) const NEEDS_METADATA: u8 = 0x80;

/// The first bytes of a music file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NsfHeader(pub [u8; HEADER_SIZE]);

impl NsfHeader {
    /// The copy in the player's ROM.
    pub(crate) fn of(memory: &Memory) -> Self {
        Self(*memory.prg.last_chunk().expect("no ROM is that small"))
    }

    fn word(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.0[at], self.0[at + 1]])
    }

    pub(crate) fn load_address(&self) -> u16 {
        self.word(8)
    }

    pub(crate) fn is_banked(&self) -> bool {
        self.0[0x70..0x78] != [0; 8] || self.0[BANKED_IF_ZERO] == 0
    }

    /// Makes the file switch banks, starting with these.
    pub(crate) fn set_banks(&mut self, banks: [u8; 8]) {
        self.0[0x70..0x78].copy_from_slice(&banks);
        self.0[BANKED_IF_ZERO] = 0;
    }

    /// The bank that each window starts with.
    pub(super) fn banks(&self) -> [u8; 10] {
        core::array::from_fn(|window| {
            if self.is_banked() {
                self.0[0x70 + (window + 6) % 8]
            } else {
                window as u8
            }
        })
    }

    /// The microseconds between two calls of PLAY; a frame, if the file says 0.
    pub(super) fn play_period(&self, is_pal: bool) -> u16 {
        let (at, frame) = if is_pal {
            (0x78, 19_997)
        } else {
            (0x6E, 16_639)
        };
        Some(self.word(at))
            .filter(|&period| period != 0)
            .unwrap_or(frame)
    }

    pub(crate) fn flags(&self) -> u8 {
        if self.0[5] >= 2 { self.0[FLAGS] } else { 0 }
    }

    pub(crate) fn chips(&self) -> Channels {
        use Channels as C;
        let chips = (0..).zip([C::VRC6, C::VRC7, C::FDS, C::MMC5, C::N163, C::S5B]);
        let used = chips.filter(|(bit, _)| self.0[0x7B] >> bit & 1 != 0);
        used.map(|(_, chip)| chip).collect()
    }

    /// Where the program starts in the ROM.
    fn padding(&self) -> usize {
        if self.is_banked() {
            usize::from(self.load_address()) % BANK_SIZE
        } else {
            usize::from(self.load_address() - FIRST_ADDRESS)
        }
    }
}

pub(crate) fn rom_size(header: &NsfHeader, program: &[u8]) -> usize {
    let banks = (header.padding() + program.len()).div_ceil(BANK_SIZE);
    (banks.max(10) + 1).next_power_of_two() * BANK_SIZE
}

pub(crate) fn rom(header: &NsfHeader, program: &[u8]) -> Vec<u8> {
    let mut rom = vec![0; rom_size(header, program)];
    rom[header.padding()..][..program.len()].copy_from_slice(program);
    let page: &mut [u8; 1024] = rom.last_chunk_mut().expect("there are banks");
    for (address, code) in driver::ROUTINES {
        page[usize::from(address - driver::START)..][..code.len()].copy_from_slice(code);
    }
    let copy = &mut page[1024 - HEADER_SIZE..];
    copy.copy_from_slice(&header.0);
    copy[FLAGS] = header.flags();
    rom
}
