//! Any saved game gives a cartridge data that fits it, and that reads back the same once written.
//!
//! An input chooses a cartridge and its own file, and then cuts or pads that and changes some bytes.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use nestegg::Cartridge;
use nestegg::cartridge::Disk;
use nestegg_fuzz::seed;
use nestegg_play::SaveFormat;
use nestegg_tests::disk_game;

static FORMATS: LazyLock<Vec<SaveFormat>> = LazyLock::new(|| {
    // Each has a battery: MMC1, MMC3, MMC6, flash, SOROM, ETROM and the largest MMC5.
    let headers = [
        [0x12, 0x00, 0x00, 0x00],
        [0x42, 0x00, 0x00, 0x00],
        [0x42, 0x08, 0x10, 0x40],
        [0xE2, 0x10, 0x00, 0x00],
        [0x12, 0x08, 0x00, 0x77],
        [0x52, 0x08, 0x00, 0x77],
        [0x52, 0x00, 0x00, 0x00],
    ];
    let cartridges = headers.map(|[low, high, submapper, ram]| {
        let mut rom = b"NES\x1A\x04\0".to_vec();
        rom.extend([low, high, submapper, 0, ram, 0, 0, 0, 0, 0]);
        rom.resize(16 + 0x8000, 0xFF);
        rom.extend((0..0x8000).map(|at| (at % 251) as u8));
        Cartridge::new(&rom).unwrap()
    });
    let disk = Cartridge::with_disk(&Disk::parse(disk_game()).unwrap(), &[0; 0x2000]).unwrap();
    let all = cartridges.iter().chain([&disk]);
    all.map(|it| SaveFormat::of(it).unwrap()).collect()
});

fn load(input: &[u8]) -> Option<()> {
    let (&[choice, kib, more], edits) = input.split_first_chunk()?;
    let format = &FORMATS[usize::from(choice) % FORMATS.len()];
    let mut file = format.write(format.blank());
    if kib > 0 {
        let length = usize::from(kib - 1) * 1024 + usize::from(more) * 4;
        file.resize(length, if choice < 128 { 0 } else { 0xFF });
    }
    for &[a, b, c, value] in edits.as_chunks().0 {
        let at = (u32::from_le_bytes([a, b, c, 0]) as usize).checked_rem(file.len())?;
        file[at] = value;
    }
    let saved = format.read(&file, None);
    assert_eq!(saved.data.len(), format.blank().len());
    // With no sector as it began, flash has lost its program.
    let mut sectors = saved.data.chunks(0x1000).zip(format.blank().chunks(0x1000));
    if sectors.any(|(now, was)| now == was) {
        let again = format.read(&format.write(&saved.data), None);
        assert!(again.data == saved.data && again.trouble.is_none());
    }
    Some(())
}

fuzz_target!(init: seed("saved_game", (0..8).map(|choice| vec![choice, 0, 0, 9, 9, 0, 1])), |input: &[u8]| {
    load(input);
});
