//! Mapper 33: Taito's TC0190. Also the TC0690 (48), which moves the mirroring bit and adds the
//! MMC3's scanline counter.

use crate::boards::banks::{map_chr_banks, map_prg_banks, two_and_last_two};
use crate::boards::counter::Alarm;
use crate::boards::scanlines::ScanlineCounter;
use crate::{AdvancedBoard, Board, IrqForecast, Memory, Mirroring, PpuEvent, Watch};

/// How much later than an MMC3 it interrupts, in CPU cycles. Calibrated by other emulators to The
/// Flintstones and Captain Saver.
const IRQ_DELAY: u64 = 22;
/// The database's submapper for The Jetsons, which needs one more line and then a shorter delay.
const LATE_LINE: u8 = 1;
const LATE_LINE_IRQ_DELAY: u64 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Tc0190 {
    prg_banks: [u8; 2],
    /// Two of 2 KiB, then four of 1.
    chr_banks: [u8; 6],
    horizontal: bool,
    counter: ScanlineCounter,
    alarm: Alarm,
}

impl Board for Tc0190 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, two_and_last_two(self.prg_banks, false));
        let [r0, r1, r2, r3, r4, r5] = self.chr_banks.map(usize::from);
        map_chr_banks(
            memory,
            [r0 * 2, r0 * 2 + 1, r1 * 2, r1 * 2 + 1, r2, r3, r4, r5],
        );
        memory.set_mirroring(Mirroring::horizontal_if(self.horizontal));
        memory.watch_ppu(Watch::A12);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let is_tc0690 = memory.header().mapper == 48;
        let (register, index) = (address & 0xE003, usize::from(address & 3));
        if register == if is_tc0690 { 0xE000 } else { 0x8000 } {
            self.horizontal = value & 0x40 != 0;
        }
        match register {
            0x8000 | 0x8001 => self.prg_banks[index] = value & 0x3F,
            0x8002 | 0x8003 => self.chr_banks[index - 2] = value,
            0xA000..=0xA003 => self.chr_banks[index + 2] = value,
            _ if !is_tc0690 => {}
            0xC000 => {
                let extra_line = u8::from(memory.header().submapper == LATE_LINE);
                self.counter.set_period((!value).wrapping_add(extra_line));
            }
            0xC001 => self.counter.request_reload(),
            0xC002 => self.counter.set_enabled(true),
            0xC003 => self.counter.set_enabled(false),
            _ => {}
        }
        // The Flintstones acknowledges the IRQ by reloading the counter.
        if let 0xC000 | 0xC001 | 0xC003 = register {
            self.counter.acknowledge();
            self.alarm.clear();
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        address >= 0x8000 && address & 0xE003 != 0x8001
    }

    fn run_to(&mut self, cycle: u64) {
        self.alarm.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.alarm.is_ringing()
    }

    fn next_irq(&self) -> IrqForecast {
        self.alarm.next_irq(self.counter.next_irq())
    }
}

impl AdvancedBoard for Tc0190 {
    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        if let PpuEvent::A12 { high, cycle } = event
            && self.counter.is_clocked_by(high, cycle)
        {
            self.counter.clock(false);
            if self.counter.irq() {
                let delay = match memory.header().submapper {
                    LATE_LINE => LATE_LINE_IRQ_DELAY,
                    _ => IRQ_DELAY,
                };
                self.alarm.set(cycle + delay);
            }
        }
    }
}
