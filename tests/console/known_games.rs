//! What the header database does for a game: patched, under a NES 2.0 header, and at power-on.

use nestegg::cartridge::Mirroring;
use nestegg::{Device, Header, RamFill, Region, RomError};
use nestegg_play::{Game, OpenError, RomFile, Setup};

const BANDAI_EEPROM_GAME: (u32, &[u8]) = (0x0CF4_2E69, &[8, 16, 0x02, 0x10]);
const KARNOV: (u32, &[u8]) = (0x548A_2C3C, &[8, 8, 0x41]);
const SOROM_GAME: (u32, &[u8]) = (0x2225_C20F, &[16, 0, 0x10]);
const ZELDA_IN_EUROPE: (u32, &[u8]) = (0xD44B_412E, &[8, 0, 0x10]);
const DUCK_HUNT_MULTICART: (u32, &[u8]) = (0xD26E_FD78, &[4, 2, 0x21, 0x40]);
const FAMICOM_JUMP_2: (u32, &[u8]) = (0x3F15_D20D, &[32, 0, 0x92, 0x90]);
const SILVA_SAGA: (u32, &[u8]) = (0x900E_3A23, &[16, 32, 0x42]);
const MINNA_NO_TAABOU: (u32, &[u8]) = (0x5550_42B3, &[2, 4, 0x31]);
const THE_JETSONS: (u32, &[u8]) = (0x1500_E835, &[8, 32, 0x00, 0x30]);

/// An empty ROM with this CRC-32, and these bytes 4 on in its header.
fn rom((crc, header): (u32, &[u8])) -> Vec<u8> {
    let mut file = [b"NES\x1A", header].concat();
    file.resize(
        16 + usize::from(header[0]) * 0x4000 + usize::from(header[1]) * 0x2000,
        0,
    );
    // The last four bytes are found by running the CRC backwards from the wanted one.
    let mut register = !crc;
    for _ in 0..32 {
        let is_odd = register >> 31;
        register = (register ^ (0xEDB8_8320 * is_odd)) << 1 | is_odd;
    }
    let end = file.len() - 4;
    let filler = register ^ !crc32fast::hash(&file[16..end]);
    file[end..].copy_from_slice(&filler.to_le_bytes());
    file
}

fn nes2(game: (u32, &[u8]), input_device: u8) -> Vec<u8> {
    let mut file = rom(game);
    file[7] |= 8;
    file[15] = input_device;
    file
}

fn open(file: Vec<u8>) -> Game {
    Game::open("", file).unwrap()
}

/// Applies an IPS patch that sets these bytes, and one more in the program.
fn patched(file: Vec<u8>, bytes: &[(u32, u8)]) -> Game {
    let mut patch = b"PATCH".to_vec();
    for &(offset, value) in bytes.iter().chain(&[(0x100, 0x60)]) {
        patch.extend([&offset.to_be_bytes()[1..], &[0, 1, value]].concat());
    }
    patch.extend(b"EOF");
    let mut file = RomFile::new("", file).unwrap();
    file.patch(&patch).unwrap();
    let header = file.header().unwrap();
    let game = file.into_game().unwrap();
    assert_eq!(&header, game.cartridge().header());
    game
}

fn header(game: &Game) -> Header {
    *game.cartridge().header()
}

#[test]
fn a_patched_game_keeps_its_hardware_region_and_controllers() {
    for game in [
        BANDAI_EEPROM_GAME,
        KARNOV,
        SOROM_GAME,
        ZELDA_IN_EUROPE,
        DUCK_HUNT_MULTICART,
        MINNA_NO_TAABOU,
    ] {
        let original = open(rom(game));
        let patched = patched(rom(game), &[]);
        assert!(header(&original).in_database);
        assert_eq!(header(&patched), header(&original));
        assert_eq!(patched.region(), original.region());
        assert_eq!(patched.devices(), original.devices());
        assert_ne!(
            patched.cartridge().rom_hash(),
            original.cartridge().rom_hash()
        );
    }
}

#[test]
fn a_patch_that_grows_the_rom_keeps_the_other_facts() {
    let grown = patched(rom(SOROM_GAME), &[(4, 32), (0x8_000F, 0)]);
    let mut expected = header(&open(rom(SOROM_GAME)));
    expected.prg_rom_size = 0x8_0000;
    assert_eq!(header(&grown), expected);
    assert!(expected.battery);
}

#[test]
fn a_rom_that_outgrows_its_board_gets_the_mapper_in_its_header() {
    let grown = patched(rom(KARNOV), &[(4, 16), (0x5_000F, 0)]);
    assert_eq!(
        (header(&grown).mapper, header(&grown).prg_ram_size),
        (4, 0x2000)
    );
}

#[test]
fn what_a_patch_changes_in_the_header_wins() {
    let on_mmc3 = patched(rom(ZELDA_IN_EUROPE), &[(6, 0x40)]);
    assert_eq!(
        (header(&on_mmc3).mapper, header(&on_mmc3).prg_nvram_size),
        (4, 0x2000)
    );
    assert_eq!(on_mmc3.region(), Region::Pal);

    let turned = header(&patched(rom(KARNOV), &[(6, 0x40)]));
    assert_eq!(
        (turned.mapper, turned.mirroring),
        (206, Mirroring::Horizontal)
    );

    let saving = header(&patched(rom(KARNOV), &[(6, 0x43)]));
    assert_eq!((saving.mapper, saving.prg_nvram_size), (206, 0x2000));

    let stated = header(&patched(rom(KARNOV), &[(7, 8)]));
    assert_eq!((stated.mapper, stated.in_database), (4, false));
}

#[test]
fn a_multicart_has_a_zapper_under_a_nes_2_header() {
    let port_two = |file| open(file).devices().ports[1];
    assert_eq!(port_two(nes2(DUCK_HUNT_MULTICART, 0x2A)), Device::Zapper);
    assert_eq!(port_two(nes2(DUCK_HUNT_MULTICART, 0)), Device::Zapper);
    assert_eq!(port_two(nes2(DUCK_HUNT_MULTICART, 1)), Device::Pad);
    assert_eq!(port_two(nes2(KARNOV, 0x2A)), Device::Zapper);
    assert_eq!(open(nes2(KARNOV, 0x49)).devices().ports[0], Device::Zapper);
}

#[test]
fn games_that_fail_on_zeros_get_ones_unless_zeros_are_asked_for() {
    for (game, expected) in [
        (FAMICOM_JUMP_2, (0, Some(0xFF))),
        (SILVA_SAGA, (0, Some(0xFF))),
        (MINNA_NO_TAABOU, (0xFF, None)),
        (SOROM_GAME, (0, Some(0))),
    ] {
        let ram = |game: &Game, setup: &Setup| {
            let console = game.power_on(setup);
            let save = console.cartridge().save_data();
            (console.peek(0x11), save.map(|save| save[0xBBC]))
        };
        let mut setup = Setup::default();
        assert_eq!(ram(&open(rom(game)), &setup), expected);
        if game != SOROM_GAME {
            assert_eq!(ram(&open(nes2(game, 1)), &setup), expected);
        }
        setup.ram_fill = RamFill::Zeros;
        assert_eq!(ram(&open(rom(game)), &setup), (0, expected.1.and(Some(0))));
    }
}

#[test]
fn the_database_has_the_corrections_to_mames_list() {
    for file in [rom(THE_JETSONS), nes2(THE_JETSONS, 1)] {
        assert_eq!(header(&open(file)).submapper, 1);
    }
    let pinball_quest_in_australia = rom((0x9F11_9033, &[8, 16, 0x10]));
    assert_eq!(open(pinball_quest_in_australia).region(), Region::Pal);
    let long_hun = Game::open("", rom((0x4216_1530, &[32, 0, 0x40])));
    assert!(matches!(
        long_hun,
        Err(OpenError::Rom(RomError::UnsupportedMapper { mapper: 176 }))
    ));
}
