//! A board defined outside nestegg: mapper 87, a CHR latch at `$6000` with its two bits swapped.
//!
//! `cargo run -p nestegg --example custom_board`

use std::error::Error;

use nestegg::cartridge::{Board, CustomBoard, Memory};
use nestegg::{Cartridge, Config, Console};

#[derive(Clone, Debug, Default, PartialEq)]
struct Jaleco87 {
    latch: u8,
}

impl Board for Jaleco87 {
    fn map(&self, memory: &mut Memory) {
        memory.unmap(0x6000, 8); // No RAM, so writes here reach the board.
        memory.map_chr(0x0000, 8, usize::from(self.latch.reverse_bits() >> 6));
    }

    fn write(&mut self, address: u16, value: u8, _cycle: u64, memory: &mut Memory) {
        if let 0x6000..0x8000 = address {
            self.latch = value;
            self.map(memory);
        }
    }
}

impl CustomBoard for Jaleco87 {
    fn save(&self) -> Vec<u8> {
        vec![self.latch]
    }

    fn restored(&self, saved: &[u8]) -> Option<Self> {
        saved.first().map(|&latch| Self { latch })
    }
}

/// A game that writes 1 to the latch, and whose four CHR banks are filled with their numbers.
fn rom() -> Vec<u8> {
    let header = b"NES\x1A\x01\x04\x70\x50\0\0\0\0\0\0\0\0";
    let mut prg = vec![0xA9, 1, 0x8D, 0x00, 0x60, 0xD0, 0xFE]; // lda #1, sta $6000, bne *
    prg.resize(0x4000, 0);
    prg[0x3FFD] = 0xC0; // The reset vector.
    let chr: Vec<u8> = (0..4).flat_map(|bank| [bank; 0x2000]).collect();
    [&header[..], &prg, &chr].concat()
}

fn main() -> Result<(), Box<dyn Error>> {
    let cartridge = Cartridge::with_board(&rom(), Jaleco87::default())?;
    let mut console = Console::with_config(cartridge, &Config::default());
    let power_on = console.save_state();

    console.run_frame();
    println!("after a frame: CHR bank {}", console.peek_video(0));
    console.load_state(&power_on)?;
    println!(
        "after loading the first state: CHR bank {}",
        console.peek_video(0)
    );
    Ok(())
}
