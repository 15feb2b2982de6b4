//! Any music file is refused with a message, or plays the same in both modes and saves a state that
//! loads.
#![no_main]

use libfuzzer_sys::fuzz_target;
use nestegg::cartridge::Music;
use nestegg::{Cartridge, Config, Console};
use nestegg_fuzz::{accepted, seed};
use nestegg_tests::{assemble_bare, run_both_ways};

/// The driver calls INIT in the third.
const FRAMES_TO_START: usize = 2;

fn seeds() -> [Vec<u8>; 2] {
    let program = assemble_bare(".org $8000\n.include \"every_chip.s\"");
    let mut header = b"NESM\x1A\x02\x02\x01\x00\x80\x00\x80\x00\x80".to_vec();
    header.resize(0x7B, 0);
    header.extend([0x3F, 0x10]);
    header.extend(&program.len().to_le_bytes()[..3]);
    let metadata = b"\x04\0\0\0tlblOne\0\x04\0\0\0time\0\x10\0\0";
    let nsfe = [
        &b"NSFE\x0A\0\0\0INFO\0\x80\0\x80\0\x80\0\x3F\x02\0"[..],
        b"\x02\0\0\0BANK\0\x01\x02\0\0\0RATE\0\x20\x01\0\0\0NSF2\x10\x01\0\0\0regn\x03",
        &program.len().to_le_bytes()[..4],
        b"DATA",
        &program,
        metadata,
        b"\0\0\0\0NEND",
    ];
    [[&header, &program, &metadata[..]].concat(), nsfe.concat()]
}

fn play(file: &[u8]) -> Option<()> {
    let music = accepted(Music::parse(file))?;
    let mut console = Console::with_config(Cartridge::with_music(&music), &Config::default());
    for _ in 0..FRAMES_TO_START {
        console.run_frame();
    }
    run_both_ways(&mut console, 2);
    console.reset();
    console.load_state(&console.save_state()).unwrap();
    Some(())
}

fuzz_target!(init: seed("music", seeds()), |input: &[u8]| {
    play(input);
});
