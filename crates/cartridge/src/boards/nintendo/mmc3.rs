//! Mapper 4: Nintendo's MMC3 and MMC6. Also the boards that give a CHR line another job: picking
//! the nametable (118, TxSROM) or picking RAM instead of ROM (119, TQROM), and those that hold
//! several games (37, 47).

mod games;
mod ram;

use crate::boards::banks::{chr_pages, map_prg_banks, swap_tables, two_and_last_two};
use crate::boards::namco::BANKS_IN_ORDER;
use crate::boards::scanlines::ScanlineCounter;
use crate::{AdvancedBoard, Board, Header, IrqForecast, Memory, Mirroring, PpuEvent, Watch};
use games::Game;
use ram::RamControl;

const SWAP_PRG: u8 = 0x40;
const SWAP_CHR: u8 = 0x80;

const TXSROM: u16 = 118;
const MMC6: u8 = 1;
const SOLDERED_MIRRORING: u8 = 2;
const MC_ACC: u8 = 3;
const MMC3A: u8 = 4;

/// A12 falls after each of a line's eight sprites.
const FALLS_PER_CLOCK: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Mmc3 {
    select: u8,
    banks: [u8; 8],
    /// Unknown at power-on, so the header's mirroring holds until the game sets it.
    horizontal: Option<bool>,
    ram: RamControl,
    counter: ScanlineCounter,
    /// Acclaim's MC-ACC has no filter, and counts the first of every eight falls of A12: four dots
    /// later than an MMC3. This is how many of the eight it has seen.
    acclaim_falls: Option<u8>,
    outer_bank: u8,
}

impl Default for Mmc3 {
    fn default() -> Self {
        Self {
            select: 0,
            banks: BANKS_IN_ORDER,
            horizontal: None,
            ram: RamControl::default(),
            counter: ScanlineCounter::default(),
            acclaim_falls: None,
            outer_bank: 0,
        }
    }
}

impl Mmc3 {
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            acclaim_falls: (header.submapper == MC_ACC).then_some(0),
            ..Self::default()
        }
    }

    fn selected(&self) -> usize {
        usize::from(self.select & 7)
    }

    pub(super) fn set_outer_bank(&mut self, value: u8, memory: &mut Memory) {
        self.outer_bank = value;
        self.map_prg(memory);
        self.map_chr(memory);
    }

    /// The chip has six PRG lines, but all eight bits are kept for the larger ROMs of fan works.
    fn map_prg(&self, memory: &mut Memory) {
        let game = Game::of(memory.header().mapper, self.outer_bank);
        let banks = two_and_last_two([self.banks[6], self.banks[7]], self.select & SWAP_PRG != 0);
        map_prg_banks(memory, banks.map(|bank| game.prg_bank(bank)));
    }

    fn map_chr(&self, memory: &mut Memory) {
        let mapper = memory.header().mapper;
        let game = Game::of(mapper, self.outer_bank);
        let banks = swap_tables(chr_pages(self.banks), self.select & SWAP_CHR != 0);
        for (address, bank) in (0..).step_by(0x400).zip(banks) {
            if game.has_chr_ram && bank & 0x40 != 0 {
                memory.map_chr_ram(address, 1, bank.into());
            } else {
                memory.map_chr(address, 1, game.chr_bank(bank).into());
            }
        }
        if mapper == TXSROM {
            memory.map_nametables(core::array::from_fn(|page| banks[page] >> 7));
        }
    }

    fn map_nametables(&self, memory: &mut Memory) {
        let header = memory.header();
        let is_wired_otherwise = header.mapper == TXSROM
            || header.submapper == SOLDERED_MIRRORING
            || header.mirroring == Mirroring::FourScreen;
        if let Some(horizontal) = self.horizontal
            && !is_wired_otherwise
        {
            memory.set_mirroring(Mirroring::horizontal_if(horizontal));
        }
    }

    fn write_select(&mut self, value: u8, memory: &mut Memory) {
        let changed = self.select ^ value;
        self.select = value;
        if changed & SWAP_PRG != 0 {
            self.map_prg(memory);
        }
        if changed & SWAP_CHR != 0 {
            self.map_chr(memory);
        }
        self.ram.write_select(value, memory);
    }

    fn write_bank(&mut self, value: u8, memory: &mut Memory) {
        let old = core::mem::replace(&mut self.banks[self.selected()], value);
        match self.selected() {
            _ if old == value => {}
            0..6 => self.map_chr(memory),
            _ => self.map_prg(memory),
        }
    }
}

impl Board for Mmc3 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        self.map_chr(memory);
        self.map_nametables(memory);
        self.ram.map(memory);
        memory.watch_ppu(self.acclaim_falls.map_or(Watch::A12, |_| Watch::A12Edges));
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address & 0xE001 {
            0x8000 => self.write_select(value, memory),
            0x8001 => self.write_bank(value, memory),
            0xA000 => {
                self.horizontal = Some(value & 1 != 0);
                self.map_nametables(memory);
            }
            0xA001 => self.ram.write_protect(value, self.select, memory),
            0xC000 => self.counter.set_period(value),
            0xC001 => {
                self.counter.request_reload();
                self.acclaim_falls = self.acclaim_falls.and(Some(0));
            }
            0xE000 => self.counter.set_enabled(false),
            0xE001 => self.counter.set_enabled(true),
            0x6000 | 0x6001 if Game::is_picked_at_6000(memory) => {
                if self.ram.reaches_latch(memory.header().mapper) {
                    self.set_outer_bank(value, memory);
                }
            }
            _ => self.ram.write(address, value, memory),
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        match address & 0xE001 {
            0x6000 | 0x6001 => Game::is_picked_at_6000(memory),
            0x8000 => (self.select ^ value) & SWAP_CHR != 0,
            0x8001 => self.selected() < 6 && self.banks[self.selected()] != value,
            0xA000 => self.horizontal != Some(value & 1 != 0),
            register => register >= 0xC000,
        }
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        self.ram.read(address, memory)
    }

    fn reset(&mut self) {
        self.outer_bank = 0;
    }

    fn irq(&self) -> bool {
        self.counter.irq()
    }

    fn next_irq(&self) -> IrqForecast {
        match (self.counter.next_irq(), self.acclaim_falls) {
            (IrqForecast::AfterA12Rises(clocks), Some(falls)) => {
                let first = falls.wrapping_neg() % FALLS_PER_CLOCK + 1;
                IrqForecast::AfterA12Falls(
                    u16::from(first) + (clocks - 1) * u16::from(FALLS_PER_CLOCK),
                )
            }
            (forecast, _) => forecast,
        }
    }
}

impl AdvancedBoard for Mmc3 {
    fn write_needs_only_a12(&self, address: u16) -> bool {
        address >= 0xC000 && self.acclaim_falls.is_none()
    }

    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        let PpuEvent::A12 { high, cycle } = event else {
            return;
        };
        let is_clocked = match &mut self.acclaim_falls {
            None => self.counter.is_clocked_by(high, cycle),
            Some(_) if high => false,
            Some(falls) => core::mem::replace(falls, falls.wrapping_add(1) % FALLS_PER_CLOCK) == 0,
        };
        if is_clocked {
            self.counter
                .clock(matches!(memory.header().submapper, MMC3A | MMC6));
        }
    }
}
