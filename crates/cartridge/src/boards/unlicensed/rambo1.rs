//! Mapper 64: Tengen's RAMBO-1, an MMC3 with three more banks, whose counter can also count CPU
//! cycles. Mapper 158 picks nametables by a CHR line, as TxSROM does.
//!
//! The counter follows the measurements of the chip in `teaguecl/nes_tengen_rambo1_research`.

use crate::boards::banks::{chr_pages, map_chr_banks, map_prg_banks, swap_tables, three_and_last};
use crate::boards::counter::{Alarm, elapsed};
use crate::{AdvancedBoard, Board, IrqForecast, Memory, Mirroring, PpuEvent, Watch};

// The bits of `select`.
const SMALL_CHR: u8 = 0x20;
const SWAP_PRG: u8 = 0x40;
const SWAP_CHR: u8 = 0x80;

const PRG_REGISTERS: [usize; 3] = [6, 7, 15];

const CYCLES_PER_CLOCK: u64 = 4;
/// The cycles from the last clock to the interrupt.
const IRQ_DELAY: u64 = 2;
/// How long A12 must be low for its rise to count.
const MIN_LOW_CYCLES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Rambo1 {
    select: u8,
    banks: [u8; 16],
    horizontal: bool,
    counter: Counter,
}

impl Default for Rambo1 {
    /// Every PRG window starts with the last bank.
    fn default() -> Self {
        let mut banks = [0; 16];
        for register in PRG_REGISTERS {
            banks[register] = u8::MAX;
        }
        Self {
            select: 0,
            banks,
            horizontal: false,
            counter: Counter::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
struct Counter {
    period: u8,
    count: u8,
    reload: bool,
    enabled: bool,
    counts_cycles: bool,
    prescaler: u8,
    alarm: Alarm,
    a12_fall_cycle: u64,
    a12_is_high: bool,
    skips_next_rise: bool,
    /// The CPU cycle at which `prescaler` is right.
    cycle: u64,
}

impl Counter {
    /// How many clocks bring the count to 0.
    fn clocks_left(&self) -> u64 {
        if self.reload || self.count == 0 {
            u64::from(self.period) + 1
        } else {
            self.count.into()
        }
    }

    fn a12_has_been_low(&self, cycle: u64) -> bool {
        !self.a12_is_high && cycle.saturating_sub(self.a12_fall_cycle) >= MIN_LOW_CYCLES
    }

    /// A write to `$C001`. If A12 has been low for long, as it usually has, its next rise is lost,
    /// so the first interrupt comes on rise `period + 2`.
    fn restart(&mut self, counts_cycles: bool, cycle: u64) {
        self.counts_cycles = counts_cycles;
        self.reload = true;
        self.prescaler = 0;
        self.skips_next_rise = self.a12_has_been_low(cycle);
    }

    #[inline]
    fn a12_changed(&mut self, high: bool, cycle: u64) {
        if !high {
            self.a12_fall_cycle = cycle;
        } else if self.a12_has_been_low(cycle) {
            let is_skipped = core::mem::take(&mut self.skips_next_rise);
            // With a period of 0, only the clock after a restart interrupts.
            let is_idle = self.period == 0 && self.count == 0 && !self.reload;
            if !(is_skipped || is_idle || self.counts_cycles) {
                self.clock(1, cycle + IRQ_DELAY);
            }
        }
        self.a12_is_high = high;
    }

    /// Takes any number of clocks. If one of them brings the count to 0, `due` is when that
    /// interrupts.
    fn clock(&mut self, clocks: u64, due: u64) {
        if clocks == 0 {
            return;
        }
        let (left, lap) = (self.clocks_left(), u64::from(self.period) + 1);
        self.count = match clocks.checked_sub(left) {
            None => left - clocks,
            Some(rest) => (lap - rest % lap) % lap,
        } as u8;
        self.reload = false;
        if self.enabled && clocks >= left {
            self.alarm.set(due);
        }
    }

    /// In the mode that counts cycles, when the next interrupt is due.
    fn due_cycle(&self) -> u64 {
        let cycles = self.clocks_left() * CYCLES_PER_CLOCK - u64::from(self.prescaler & 3);
        self.cycle.saturating_add(cycles + IRQ_DELAY)
    }
}

impl Board for Rambo1 {
    fn map(&self, memory: &mut Memory) {
        let mut prg = three_and_last(PRG_REGISTERS.map(|register| self.banks[register]));
        if self.select & SWAP_PRG != 0 {
            prg.swap(0, 2);
        }
        map_prg_banks(memory, prg);
        let pages = match self.select & SMALL_CHR {
            0 => chr_pages(self.banks),
            _ => [0, 8, 1, 9, 2, 3, 4, 5].map(|register| self.banks[register]),
        };
        let pages = swap_tables(pages, self.select & SWAP_CHR != 0);
        map_chr_banks(memory, pages);
        match memory.header().mapper {
            158 => memory.map_nametables(core::array::from_fn(|page| pages[page] >> 7)),
            _ => memory.set_mirroring(Mirroring::horizontal_if(self.horizontal)),
        }
        memory.watch_ppu(Watch::A12);
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        let counter = &mut self.counter;
        match address & 0xE001 {
            0x8000 => self.select = value,
            0x8001 => self.banks[usize::from(self.select & 15)] = value,
            0xA000 => self.horizontal = value & 1 != 0,
            0xC000 => counter.period = value,
            0xC001 => counter.restart(value & 1 != 0, cycle),
            0xE000 => (counter.enabled, counter.alarm) = (false, Alarm::default()),
            0xE001 => counter.enabled = true,
            _ => {}
        }
        if address < 0xC000 {
            self.map(memory);
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        match address & 0xE001 {
            0x8000 => (self.select ^ value) & (SMALL_CHR | SWAP_CHR) != 0,
            0x8001 => !matches!(self.select & 15, 6 | 7 | 15),
            register => register >= 0xA000,
        }
    }

    fn run_to(&mut self, cycle: u64) {
        let counter = &mut self.counter;
        let due = counter.due_cycle();
        let cycles = elapsed(&mut counter.cycle, cycle) + u64::from(counter.prescaler & 3);
        if counter.counts_cycles {
            counter.prescaler = (cycles % CYCLES_PER_CLOCK) as u8;
            counter.clock(cycles / CYCLES_PER_CLOCK, due);
        }
        counter.alarm.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.counter.alarm.is_ringing()
    }

    fn next_irq(&self) -> IrqForecast {
        let counter = &self.counter;
        counter
            .alarm
            .next_irq(match (counter.enabled, counter.counts_cycles) {
                (false, _) => IrqForecast::Never,
                (true, false) => IrqForecast::AfterA12Rises(counter.clocks_left() as u16),
                (true, true) => IrqForecast::AtCycle(counter.due_cycle()),
            })
    }
}

impl AdvancedBoard for Rambo1 {
    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, _: &mut Memory) {
        if let PpuEvent::A12 { high, cycle } = event {
            self.counter.a12_changed(high, cycle);
        }
    }
}
