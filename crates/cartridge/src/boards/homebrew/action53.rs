//! Mapper 28: the Action 53 multicart, which imitates the latch boards inside one outer bank.

use crate::{Board, Memory, Mirroring};

const CHR_BANK: u8 = 0x00;
const INNER_BANK: u8 = 0x01;
const MODE: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Action53 {
    select: u8,
    chr_bank: u8,
    inner_bank: u8,
    mode: u8,
    outer_bank: u8,
}

impl Default for Action53 {
    /// Only the last 16 KiB at `$C000` is promised at power-on.
    fn default() -> Self {
        Self {
            select: CHR_BANK,
            chr_bank: 0,
            inner_bank: 0,
            mode: 0,
            outer_bank: 0xFF,
        }
    }
}

impl Action53 {
    /// The 16 KiB bank in the lower (0) or upper (1) half of `$8000-$FFFF`.
    fn prg_bank(self, half: usize) -> usize {
        let outer = usize::from(self.outer_bank) << 1 | half;
        let inner = usize::from(self.inner_bank & 15);
        let inner = match (self.mode >> 2 & 3, half) {
            (0 | 1, _) => inner << 1 | half,
            (2, 0) | (3, 1) => return outer,
            _ => inner,
        };
        let game_mask = (2 << (self.mode >> 4 & 3)) - 1;
        outer & !game_mask | inner & game_mask
    }

    fn video(self) -> (usize, Mirroring) {
        (
            usize::from(self.chr_bank & 3),
            Mirroring::from_mmc1_bits(self.mode),
        )
    }

    fn map_prg(self, memory: &mut Memory) {
        memory.map_prg(0x8000, 16, self.prg_bank(0));
        memory.map_prg(0xC000, 16, self.prg_bank(1));
    }

    fn after_write(mut self, address: u16, value: u8) -> Self {
        match (address >> 12, self.select & 0x81) {
            (0x5, _) => self.select = value,
            (..0x8, _) => {}
            (_, CHR_BANK) => self.chr_bank = self.pick_screen(value),
            (_, INNER_BANK) => self.inner_bank = self.pick_screen(value),
            (_, MODE) => self.mode = value,
            _ => self.outer_bank = value,
        }
        self
    }

    /// In the single-screen modes, bit 4 of a game's bank picks the screen, as on AxROM. Returns
    /// the bank.
    fn pick_screen(&mut self, value: u8) -> u8 {
        if self.mode & 2 == 0 {
            self.mode = self.mode & !1 | value >> 4 & 1;
        }
        value & 15
    }
}

impl Board for Action53 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        let (bank, mirroring) = self.video();
        memory.map_chr(0x0000, 8, bank);
        memory.set_mirroring(mirroring);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let old_video = self.video();
        *self = self.after_write(address, value);
        if self.video() == old_video {
            self.map_prg(memory);
        } else {
            self.map(memory);
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        self.after_write(address, value).video() != self.video()
    }
}
