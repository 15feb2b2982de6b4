//! Konami's VRC1 to VRC5.

use nestegg_cartridge::Cartridge;

use crate::rig::{File, HORIZONTAL, Rig, SINGLE, VERTICAL};

#[test]
fn the_vrc1_keeps_a_bit_of_each_chr_bank_with_its_mirroring() {
    let mut rig = File::new(75, 128, 128).load();
    rig.write(&[
        (0x8000, 3),
        (0xA000, 5),
        (0xC000, 7),
        (0xE000, 2),
        (0xF000, 4),
        (0x9000, 5),
    ]);
    assert_eq!((rig.prg(), rig.nametables()), ([3, 5, 7, 15], HORIZONTAL));
    assert_eq!(rig.chr(), [8, 9, 10, 11, 80, 81, 82, 83]);
}

#[test]
fn the_vrc4_has_the_headers_mirroring_until_it_is_written() {
    let mut rig = File::new(25, 128, 128).load();
    assert_eq!(rig.nametables(), HORIZONTAL);
    assert_eq!(rig.write(&[(0x9000, 0)]).nametables(), VERTICAL);
}

#[test]
fn each_vrc2_and_vrc4_board_has_its_own_address_lines() {
    for (mapper, submapper, a0, a1) in [
        (21, 1, 2, 4),
        (21, 2, 0x40, 0x80),
        (22, 0, 2, 1),
        (23, 1, 1, 2),
        (23, 2, 4, 8),
        (23, 3, 1, 2),
        (25, 1, 2, 1),
        (25, 2, 8, 4),
        (25, 3, 2, 1),
    ] {
        for submapper in [0, submapper] {
            let mut rig = File::new(mapper, 256, 512).submapper(submapper).load();
            rig.write(&[
                (0x8000, 3),
                (0xA000, 9),
                (0xD000 + a1, 6),
                (0xD000 + a1 + a0, 0x15),
                (0x9000 + a1, 2),
            ]);
            let expected = match (mapper, submapper) {
                (22, _) => ([3, 9, 30, 31], 0x56 / 2),
                (_, 3) => ([3, 9, 30, 31], 0x56),
                (23, 0) if a0 == 1 => ([3, 9, 30, 31], 0x156),
                _ => ([30, 9, 3, 31], 0x156),
            };
            assert_eq!((rig.prg(), rig.chr()[5]), expected, "{mapper}.{submapper}");
        }
    }
}

#[test]
fn only_the_vrc4_has_single_screens() {
    for (submapper, value, nametables) in [
        (1, 2, SINGLE),
        (3, 2, VERTICAL),
        (0, 3, SINGLE),
        (0, 0xFF, HORIZONTAL),
    ] {
        let mut rig = File::new(23, 32, 8).submapper(submapper).load();
        assert_eq!(rig.write(&[(0x9000, value)]).nametables(), nametables);
    }
}

#[test]
fn a_vrc2_without_ram_remembers_one_bit() {
    let mut rig = File::new(23, 32, 8).submapper(3).load();
    assert_eq!(rig.write(&[(0x6000, 0xFF)]).read(0x6100), 0x61);
    assert_eq!(rig.read(0x6000), 0x61);
    assert_eq!(rig.write(&[(0x6000, 0xFE)]).read(0x6100), 0x60);
    assert_eq!(rig.write(&[(0x6000, 1)]).read(0x7000), 0x70);
}

#[test]
fn the_vrc4_counts_lines_or_cycles() {
    for (control, cycles) in [(3, 341), (7, 3)] {
        let mut rig = File::new(23, 32, 8).submapper(1).load();
        rig.write(&[(0xF000, 0xD), (0xF001, 0xF), (0xF002, control)]);
        assert_eq!(rig.cycles_to_irq(), Some(cycles));
        assert!(!rig.write(&[(0xF003, 0)]).irq());
        assert_eq!(
            rig.cycles_to_irq(),
            Some(if control == 3 { 337 } else { 2 })
        );
        assert_eq!(rig.write(&[(0xF002, 2), (0xF003, 0)]).cycles_to_irq(), None);
    }
}

#[test]
fn the_vrc3_counts_in_sixteen_bits_or_eight() {
    for (control, cycles) in [(3, 0x110), (7, 0x10)] {
        let mut rig = File::new(73, 128, 0).load();
        rig.write(&[
            (0xF000, 2),
            (0x9000, 0xF),
            (0xA000, 0xE),
            (0xB000, 0xF),
            (0xC000, control),
        ]);
        assert_eq!(
            (rig.prg(), rig.cycles_to_irq()),
            ([4, 5, 14, 15], Some(cycles))
        );
        assert_eq!(rig.write(&[(0xD000, 0)]).cycles_to_irq(), Some(cycles - 4));
    }
}

#[test]
fn the_vrc5_has_two_roms_two_rams_and_a_counter() {
    let mut rig = File::new(547, 640, 128).ram(8).nvram(8).load();
    rig.write(&[
        (0xD200, 0x13),
        (0xD300, 0x43),
        (0xD000, 0x01),
        (0xD100, 0x09),
    ]);
    assert_eq!(rig.prg(), [3, 19, 0, 79]);
    rig.write(&[(0x6000, 1), (0x7000, 2)]);
    assert_eq!(
        (rig.save_data().unwrap()[0x1000], rig.work_ram()[0x1000]),
        (1, 2)
    );
    assert_eq!(
        rig.write(&[(0xD600, 0xF0), (0xD700, 0xFF), (0xD900, 2)])
            .cycles_to_irq(),
        Some(16)
    );
}

#[test]
fn the_vrc5_turns_a_character_into_a_tile_of_its_rom() {
    let mut file = File::new(547, 640, 128).bytes();
    // The first kanji is glyph $401. This is the right half of its second row.
    file[16 + 640 * 1024 + 0x401 * 32 + 3] = 0x5A;
    let mut rig = Rig {
        cartridge: Cartridge::new(&file).unwrap(),
        cycle: 0,
    };
    rig.write(&[(0xDB00, 5), (0xDC00, 0x21), (0xDD00, 0x30)]);
    let [tile, bank] = [0xDC00, 0xDD00].map(|address| rig.read(address));
    assert_eq!((tile, bank), (0x05, 0xD0));
    rig.ppu_write(0x2042, tile);
    rig.ppu_write(0x23C0, 0x80);
    rig.write(&[(0xDA00, 1)]).ppu_write(0x2042, bank);
    let shown = rig.substitute_tile(0x2042, 0, 0).unwrap();
    assert_eq!(
        (shown.pattern[1], shown.pattern[9], shown.palette),
        (0x5A, 0xFF, 2)
    );
    assert_eq!(rig.substitute_tile(0x2043, 0, 0).unwrap().pattern, &[0; 16]);
}
