//! What is made of a header that says too little, or is wrong.

use nestegg_cartridge::{Cartridge, Header, RomError};

use crate::rig::File;

fn warnings(file: File) -> String {
    let warnings = file.load().header().warnings();
    warnings.iter().map(ToString::to_string).collect()
}

#[test]
fn rom_out_of_reach_and_the_vs_bit_are_warned_of() {
    assert!(
        warnings(File::new(0, 256, 8))
            .starts_with("mapper 0 can reach only 48 KiB of this file's 256 KiB of PRG")
    );
    assert!(warnings(File::new(2, 128, 32)).contains("32 KiB of CHR"));
    assert!(warnings(File::new(0, 32, 8).ines().with(7, 1)).contains("Vs. System"));
    assert_eq!(warnings(File::new(4, 512, 256)), "");
}

#[test]
fn a_peripheral_that_is_not_emulated_is_warned_of() {
    let with_device = |number| warnings(File::new(0, 32, 8).with(15, number));
    assert!(with_device(0x12).contains("made for the Konami Hyper Shot"));
    assert_eq!(with_device(0x08), "");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (file, name) in [
        (b"UNIF\x07\0\0\0".to_vec(), "UNIF"),
        (b"7z\xBC\xAF\x27\x1C\0\x04".to_vec(), "7z"),
        (File::new(99, 32, 16).ines().bytes(), "Vs. System"),
    ] {
        let error: RomError = Cartridge::new(&file).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_battery_bit_with_no_size_gets_8_kib() {
    let saved = |file: File| file.load().save_data().map(<[u8]>::len);
    assert_eq!(saved(File::new(1, 128, 128).battery()), Some(8192));
    assert_eq!(
        saved(File::new(4, 128, 128).submapper(1).battery()),
        Some(1024)
    );
    assert_eq!(
        saved(File::new(2, 128, 0).battery().with(11, 0x70)),
        Some(8192),
        "of CHR RAM"
    );
    assert_eq!(
        Header::parse(&File::new(2, 128, 0).battery().with(11, 0x70).bytes())
            .unwrap()
            .prg_nvram_size,
        0
    );
}

#[test]
fn an_mmc1_game_with_chr_ram_gets_32_kib_and_saves_what_it_uses() {
    let file = File::new(1, 128, 0).ines().battery();
    let in_use = |cartridge: &Cartridge| cartridge.save_data_in_use().unwrap().len();
    let mut rig = file.load();
    rig.load_save_data(&[7; 8192]).unwrap();
    assert_eq!(
        (rig.echo(0x6000, 1), rig.work_ram().len(), in_use(&rig)),
        (Some(1), 32768, 8192)
    );
    rig.write(&[0, 0, 0, 1, 0].map(|bit| (0xA000, bit)));
    assert_eq!(
        (rig.cpu_read(0x6000), rig.echo(0x6000, 2)),
        (Some(7), Some(2))
    );
    rig.write(&[(0xA000, 0); 5]);
    assert_eq!((rig.cpu_read(0x6000), in_use(&rig)), (Some(1), 32768));

    let mut next_sitting = file.load();
    next_sitting
        .load_save_data(rig.save_data_in_use().unwrap())
        .unwrap();
    assert_eq!(in_use(&next_sitting), 32768);
    assert_eq!(File::new(1, 128, 128).ines().load().work_ram().len(), 8192);
}

#[cfg(feature = "database")]
mod database {
    use nestegg_cartridge::{Cartridge, Header, Mirroring, Timing};

    use crate::rig::File;

    /// The file, with its last four bytes chosen so that its ROM has this CRC-32.
    fn posing_as(crc: u32, file: File) -> Vec<u8> {
        let mut bytes = file.bytes();
        bytes.truncate(bytes.len() - 4);
        let back = |register: u32, _| match register >> 31 {
            0 => register << 1,
            _ => (register ^ 0xEDB8_8320) << 1 | 1,
        };
        bytes.extend(((0..32).fold(!crc, back) ^ !crc32fast::hash(&bytes[16..])).to_le_bytes());
        bytes
    }

    const STARTROPICS: u32 = 0x8891_29CB;
    const KARNOV: u32 = 0x548A_2C3C;
    const FAMILY_CIRCUIT_91: u32 = 0xC247_CC80;
    const RACERMATE: u32 = 0xF6A9_CB75;
    const ZELDA_IN_EUROPE: u32 = 0xD44B_412E;

    fn corrections(file: &[u8]) -> Vec<String> {
        let changes = Header::identify(file)
            .unwrap()
            .corrections(&Header::parse(file).unwrap());
        changes.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn it_mends_an_ines_header_and_says_how() {
        let file = posing_as(KARNOV, File::new(4, 128, 64).ines().with(6, 8));
        assert_eq!(
            corrections(&file),
            [
                "mapper from 4 to 206",
                "PRG RAM from 8 KiB to none",
                "mirroring from four-screen to horizontal"
            ]
        );
        assert_eq!(Cartridge::new(&file).unwrap().header().mapper, 206);
        assert_eq!(
            Cartridge::without_database(&file)
                .unwrap()
                .header()
                .mirroring,
            Mirroring::FourScreen
        );

        let header =
            Header::identify(&posing_as(ZELDA_IN_EUROPE, File::new(65, 128, 0).ines())).unwrap();
        assert_eq!(
            (header.mapper, header.prg_nvram_size, header.timing),
            (1, 8192, Some(Timing::Pal))
        );
    }

    #[test]
    fn a_namco_175_game_finds_its_ram_repeated() {
        let file = posing_as(FAMILY_CIRCUIT_91, File::new(19, 512, 128).ines());
        let mut cartridge = Cartridge::new(&file).unwrap();
        cartridge.cpu_write(0xC000, 1, 0);
        cartridge.cpu_write(0x6001, 0x42, 4);
        assert_eq!(cartridge.cpu_read(0x7801), Some(0x42));
        assert_eq!(cartridge.save_data().map(<[u8]>::len), Some(2048));
    }

    #[test]
    fn racermate_is_wired_vertically() {
        let file = posing_as(RACERMATE, File::new(168, 64, 0).ines());
        let mirroring = Header::identify(&file).unwrap().mirroring;
        assert_eq!(mirroring, Mirroring::Vertical);
    }

    #[test]
    fn it_leaves_nes_2_and_other_lengths_alone() {
        for file in [File::new(4, 128, 64), File::new(4, 128, 128).ines()] {
            assert!(
                !Header::identify(&posing_as(KARNOV, file))
                    .unwrap()
                    .in_database
            );
        }
    }

    #[test]
    fn an_mmc6_game_takes_the_saved_game_that_it_had_as_an_mmc3_game() {
        let file = posing_as(STARTROPICS, File::new(4, 256, 256).ines().battery());
        let mut before = Cartridge::without_database(&file).unwrap();
        before.cpu_write(0x7010, 0x42, 0);
        let mut after = Cartridge::new(&file).unwrap();
        after.load_save_data(before.save_data().unwrap()).unwrap();
        assert_eq!(
            after.save_data().map(|data| (data.len(), data[0x10])),
            Some((1024, 0x42))
        );
    }
}
