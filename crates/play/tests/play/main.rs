//! The layer, driven as a host drives it.

mod cheats;
mod controls;
mod keymap;
#[cfg(feature = "zip")]
mod movies;
mod options;
mod pacing;
mod palettes;
mod ram_search;
mod run_ahead;
mod saved_games;
mod saves;
mod scripts;
mod session;

/// An image with these bytes 4 on in its header, whose program counts at `$6000` for ever.
fn rom(header: &[u8]) -> Vec<u8> {
    let mut rom = [b"NES\x1A", header].concat();
    rom.resize(16, 0);
    rom.resize(16 + usize::from(header[0]) * 0x4000, 0xFF);
    let last_sector = rom.len() - 0x1000;
    // inc $6000; lda $4016; jmp $F000
    rom[last_sector..][..9].copy_from_slice(&[0xEE, 0, 0x60, 0xAD, 0x16, 0x40, 0x4C, 0, 0xF0]);
    rom[last_sector + 0xFFA..].copy_from_slice(&[0, 0xF0].repeat(3));
    rom
}
