//! A mapper from outside the crate is as accurate under the shortcuts as a built-in one.

use nestegg::cartridge::{AdvancedBoard, Board, CustomBoard, Memory, PpuEvent, Watch};
use nestegg::{Cartridge, Config, Console};
use nestegg_tests::{assemble, run_both_ways};

/// Counts the lines since the last write of `$2005`.
#[derive(Clone, Debug, PartialEq)]
struct LineCounter(u8);

impl Board for LineCounter {
    fn map(&self, memory: &mut Memory) {
        memory.watch_ppu(Watch::Scanlines);
    }

    fn write(&mut self, _: u16, _: u8, _: u64, _: &mut Memory) {}
}

impl AdvancedBoard for LineCounter {
    fn ppu_event(&mut self, event: PpuEvent, _: &mut Memory) {
        match event {
            PpuEvent::LineStarted => self.0 = self.0.wrapping_add(1),
            PpuEvent::RegisterWritten {
                address: 0x2005, ..
            } => self.0 = 0,
            _ => {}
        }
    }

    fn heeds_ppu_write(&self, address: u16, _: u8) -> bool {
        address == 0x2005
    }
}

impl CustomBoard for LineCounter {
    fn save(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn restored(&self, saved: &[u8]) -> Option<Self> {
        saved.first().copied().map(Self)
    }
}

#[test]
fn it_hears_the_writes_that_it_heeds_while_the_others_wait_in_the_queue() {
    let rom = assemble("again: ldx #250\n : put $2001, $1E\n dex\n bne :-\n sta $2005\n jmp again");
    let cartridge = Cartridge::with_advanced_board(&rom, LineCounter(0)).unwrap();
    let mut console = Console::with_config(cartridge, &Config::default());
    run_both_ways(&mut console, 8);
    assert!(console.counters().whole_cycles < 2000);
}
