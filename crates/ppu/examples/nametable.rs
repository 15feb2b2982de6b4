//! The PPU crate alone, drawing a nametable to a PNG.
//!
//! `cargo run -p nestegg-ppu --example nametable -- out.png`

use std::error::Error;
use std::fs::File;

use nestegg_ppu::{Frame, Model, Palette, Ppu, VideoBus};

struct Memory(Vec<u8>);

impl VideoBus for Memory {
    fn read(&mut self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

const BRICK: [u8; 16] = [
    0xFE, 0xFE, 0xFE, 0, 0xEF, 0xEF, 0xEF, 0, 0xFF, 1, 1, 0xFF, 0xFF, 0x10, 0x10, 0xFF,
];

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the PNG to write")?;

    let mut memory = Memory(vec![0; 0x4000]);
    memory.0[16..32].copy_from_slice(&BRICK);
    for (index, tile) in memory.0[0x2000..0x23C0].iter_mut().enumerate() {
        let (column, row) = (index % 32, index / 32);
        *tile = u8::from(row >= 10 + (2 * column).abs_diff(31) / 2); // a pyramid
    }

    let (mut ppu, mut frame) = (Ppu::new(Model::Ntsc), Frame::new());
    ppu.skip_warm_up();
    let colours = [0x21, 0x17, 0x07, 0x27].map(|colour| (0x2007, colour));
    let show = [(0x2006, 0), (0x2006, 0), (0x2001, 0x0A)];
    for (register, value) in [(0x2006, 0x3F), (0x2006, 0)]
        .into_iter()
        .chain(colours)
        .chain(show)
    {
        ppu.write_register(register, value);
        ppu.run_to(ppu.clock() + 12, &mut memory, None); // a write takes some dots to act
    }
    // The first picture began before those writes, so take the second.
    while ppu.frame_count() < 2 {
        ppu.run_to(ppu.next_event(), &mut memory, Some(&mut frame));
    }

    let mut png = png::Encoder::new(File::create(path)?, 256, 240);
    png.set_color(png::ColorType::Rgb);
    png.write_header()?
        .write_image_data(&frame.to_rgb(&Palette::default()))?;
    Ok(())
}
