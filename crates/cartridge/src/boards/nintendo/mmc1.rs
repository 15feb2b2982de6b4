//! Mappers 1 and 155: Nintendo's MMC1, whose four registers are loaded a bit at a time.
//!
//! Boards with only 8 KiB of CHR give the spare CHR lines other jobs: disabling RAM (SNROM),
//! banking it (SOROM, SXROM) and reaching a second 256 KiB of PRG (SUROM, SXROM).

use crate::boards::banks::map_prg_banks;
use crate::{Board, Header, Memory, Mirroring, RamAccess};

const RESET: u8 = 0x80;
/// The bits of `control` that choose how PRG is banked. With both set, the last bank is fixed.
const PRG_MODE: u8 = 0x0C;
const SPLIT_CHR: u8 = 0x10;
const RAM_DISABLE: u8 = 0x10;
const RAM_BANK: u8 = 0x0C;
/// A 1 that reaches bit 0 after four shifts, to show that the next bit is the last.
const EMPTY_SHIFTER: u8 = 0x10;

/// SEROM and its kin wire 32 KiB straight to the CPU.
const UNBANKED_PRG: u8 = 5;
const SOLDERED_MIRRORING: u8 = 7;

fn is_mmc1a(header: &Header) -> bool {
    header.mapper == 155 || header.submapper == 3
}

fn has_spare_lines(header: &Header) -> bool {
    header.chr_rom_size.max(header.chr_ram_size) <= 0x2000
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Mmc1 {
    shifter: u8,
    control: u8,
    chr_banks: [u8; 2],
    prg_bank: u8,
    last_write_cycle: Option<u64>,
    switched_ram: bool,
}

impl Default for Mmc1 {
    fn default() -> Self {
        Self {
            shifter: EMPTY_SHIFTER,
            control: PRG_MODE,
            chr_banks: [0; 2],
            prg_bank: 0,
            last_write_cycle: None,
            switched_ram: false,
        }
    }
}

impl Mmc1 {
    /// The register and value that a write loads, if it brings the fifth bit.
    fn completed(&self, address: u16, value: u8) -> Option<(u16, u8)> {
        let is_fifth = address >= 0x8000 && value & RESET == 0 && self.shifter & 1 != 0;
        is_fifth.then_some((address & 0xE000, self.shifted(value)))
    }

    fn shifted(&self, value: u8) -> u8 {
        self.shifter >> 1 | (value & 1) << 4
    }

    /// Takes a write, and names the register that it changed, if any.
    pub(super) fn shift_in(&mut self, address: u16, value: u8, cycle: u64) -> Option<u16> {
        if address < 0x8000 {
            return None;
        }
        // Of the two writes that INC and its kin make, the second shifts nothing in (Bill & Ted's
        // Excellent Adventure), though it can still reset (Shinsenden).
        let follows_a_write = self.last_write_cycle.replace(cycle) == Some(cycle.wrapping_sub(1));
        if value & RESET != 0 {
            self.shifter = EMPTY_SHIFTER;
            self.control |= PRG_MODE;
            return Some(0x8000);
        } else if follows_a_write {
            return None;
        }
        let Some((register, bits)) = self.completed(address, value) else {
            self.shifter = self.shifted(value);
            return None;
        };
        self.shifter = EMPTY_SHIFTER;
        match register {
            0x8000 => self.control = bits,
            0xA000 => self.chr_banks[0] = bits,
            0xC000 => self.chr_banks[1] = bits,
            _ => self.prg_bank = bits,
        }
        self.switched_ram |= self.chr_lines() & RAM_BANK != 0;
        Some(register)
    }

    /// In 4 KiB mode the spare lines follow whichever CHR register the PPU is using, so games keep
    /// the two alike.
    pub(super) fn chr_lines(&self) -> u8 {
        self.chr_banks[0]
    }

    /// Whether the game has ever picked a bank of RAM but the first, if the board is SXROM.
    pub(crate) fn has_switched_ram(&self) -> bool {
        self.switched_ram || self.chr_lines() & RAM_BANK != 0
    }

    /// The 16 KiB banks at `$8000` and `$C000`.
    pub(super) fn prg_banks(&self) -> [u8; 2] {
        let bank = self.prg_bank & 15;
        match self.control & PRG_MODE {
            0x08 => [0, bank],
            0x0C => [bank, 15],
            _ => [bank & !1, bank | 1],
        }
    }

    fn map_prg(&self, memory: &mut Memory) {
        if memory.header().submapper == UNBANKED_PRG {
            return;
        }
        let mut banks = self.prg_banks();
        // The bit that disables RAM on later chips lets bit 3 reach the fixed bank too.
        if is_mmc1a(memory.header()) && self.prg_bank & RAM_DISABLE != 0 {
            banks = banks.map(|bank| bank & 7 | self.prg_bank & 8);
        }
        let half = self.chr_lines() & 0x10;
        map_prg_banks(memory, banks.map(|bank| usize::from(half | bank)));
    }

    /// The 8 KiB bank that the CHR lines select on a board with this many, before it wraps around.
    pub(crate) fn ram_bank(header: &Header, lines: u8, banks: usize) -> usize {
        usize::from(match banks {
            2 if has_spare_lines(header) => lines >> 3, // SOROM
            2 => lines >> 4,                            // SZROM
            _ => lines >> 2,                            // SXROM
        })
    }

    fn map_ram(&self, memory: &mut Memory) {
        let header = memory.header();
        let lines = self.chr_lines();
        let ram_banks = memory.work_ram().len() / 0x2000;
        let bank = Self::ram_bank(header, lines, ram_banks);
        let is_snrom = has_spare_lines(header)
            && ram_banks == 1
            && header.prg_rom_size <= 256 * 1024
            && header.mapper != 105;
        if is_snrom && lines & RAM_DISABLE != 0
            || !is_mmc1a(header) && self.prg_bank & RAM_DISABLE != 0
        {
            memory.unmap(0x6000, 8);
        } else {
            memory.map_ram(0x6000, 8, bank, RamAccess::ReadWrite);
        }
    }

    fn map_video(&self, memory: &mut Memory) {
        let [first, second] = self.chr_banks.map(usize::from);
        if self.control & SPLIT_CHR == 0 {
            memory.map_chr(0x0000, 8, first / 2);
        } else {
            memory.map_chr(0x0000, 4, first);
            memory.map_chr(0x1000, 4, second);
        }
        if memory.header().submapper != SOLDERED_MIRRORING {
            memory.set_mirroring(Mirroring::from_mmc1_bits(self.control));
        }
    }
}

impl Board for Mmc1 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        self.map_ram(memory);
        self.map_video(memory);
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        if let Some(register) = self.shift_in(address, value, cycle) {
            self.map_prg(memory);
            self.map_ram(memory);
            if register != 0xE000 && value & RESET == 0 {
                self.map_video(memory);
            }
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        match self.completed(address, value) {
            Some((0x8000, bits)) => (bits ^ self.control) & !PRG_MODE != 0,
            Some((0xA000, bits)) => bits != self.chr_banks[0],
            Some((0xC000, bits)) => bits != self.chr_banks[1],
            _ => false,
        }
    }
}
