//! The Sunsoft-3 and Sunsoft-4, and Taito's chips.

use crate::rig::{File, HORIZONTAL, VERTICAL};

#[test]
fn the_sunsoft_3_interrupts_once() {
    let mut rig = File::new(67, 128, 128).load();
    rig.write(&[(0xF800, 3), (0x9800, 9), (0x9000, 1), (0xE800, 1)]);
    assert_eq!(
        (rig.prg(), &rig.chr()[2..4], rig.nametables()),
        ([6, 7, 14, 15], &[18, 19][..], HORIZONTAL)
    );
    rig.write(&[
        (0xC800, 9),
        (0xD800, 0),
        (0xC800, 1),
        (0xC800, 2),
        (0xD800, 0x10),
    ]);
    assert_eq!(rig.cycles_to_irq(), Some(0x103));
    assert_eq!(rig.write(&[(0x8000, 0)]).cycles_to_irq(), None);
}

#[test]
fn the_sunsoft_4_takes_nametables_from_rom() {
    let mut rig = File::new(68, 128, 256).ram(8).load();
    assert_eq!(rig.echo(0x6000, 1), None);
    rig.write(&[
        (0xF000, 0x12),
        (0xB000, 9),
        (0xC000, 1),
        (0xD000, 2),
        (0xE000, 0x11),
    ]);
    assert_eq!(
        (rig.prg(), rig.chr()[7], rig.echo(0x6000, 1)),
        ([4, 5, 14, 15], 19, Some(1))
    );
    assert_eq!(
        [0x2000, 0x2400, 0x2800, 0x3C00].map(|at| rig.ppu_read(at)),
        [0x81, 0x81, 0x82, 0x82]
    );
    assert_eq!(rig.write(&[(0xE000, 0)]).ppu_read(0x2000), 0);
}

#[test]
fn the_sunsoft_4s_second_cartridge_answers_for_a_while() {
    let mut rig = File::new(68, 256, 8).submapper(1).ram(8).load();
    assert_eq!(rig.write(&[(0xF000, 9)]).prg(), [2, 3, 14, 15]);
    assert_eq!(rig.write(&[(0xF000, 1)]).read(0x8000), 0x80);
    rig.write(&[(0x6000, 0)]).cycle += 107_519;
    assert_eq!(rig.read(0x8000), 9 * 16);
    rig.cycle += 1;
    assert_eq!(rig.read(0x8000), 0x80);
}

#[test]
fn the_tc0190_and_tc0690_differ_in_their_mirroring_bit() {
    for (mapper, nametables) in [(33, HORIZONTAL), (48, VERTICAL)] {
        let mut rig = File::new(mapper, 256, 512).load();
        rig.write(&[(0x8000, 0x43), (0x8001, 5), (0x8003, 201), (0xA001, 9)]);
        assert_eq!((rig.prg(), rig.nametables()), ([3, 5, 30, 31], nametables));
        assert_eq!(rig.chr(), [0, 1, 402, 403, 0, 9, 0, 0]);
        assert_eq!(rig.write(&[(0xE000, 0x40)]).nametables(), HORIZONTAL);
    }
}

#[test]
fn the_tc0690_interrupts_some_cycles_after_its_line() {
    for (submapper, lines, delay) in [(0, 2, 22), (1, 3, 6)] {
        let mut rig = File::new(48, 32, 8).submapper(submapper).load();
        rig.write(&[(0xC000, !2), (0xC001, 0), (0xC002, 0)]);
        assert_eq!(rig.scanlines(lines).cycles_to_irq(), None);
        assert_eq!(rig.scanlines(1).cycles_to_irq(), Some(delay));
        assert!(!rig.write(&[(0xC003, 0)]).irq());
    }
}

#[test]
fn reloading_the_tc0690_acknowledges_its_irq_and_leaves_it_enabled() {
    for register in [0xC000, 0xC001] {
        let mut rig = File::new(48, 32, 8).load();
        rig.write(&[(0xC000, !2), (0xC001, 0), (0xC002, 0)]);
        for _ in 0..2 {
            assert_eq!(rig.scanlines(2).cycles_to_irq(), None);
            assert_eq!(rig.scanlines(1).cycles_to_irq(), Some(22));
            assert!(!rig.write(&[(register, !2)]).irq());
        }
    }
}

#[test]
fn the_x1_005_has_128_bytes_behind_a_key() {
    let mut rig = File::new(80, 256, 256).ines().battery().load();
    rig.write(&[
        (0x7EF1, 9),
        (0x7EF5, 77),
        (0x7EF6, 0),
        (0x7EF7, 1),
        (0x7EFB, 3),
        (0x7EFC, 4),
        (0x7E7E, 5),
    ]);
    assert_eq!(
        (rig.prg(), rig.chr(), rig.nametables()),
        ([3, 4, 5, 31], [0, 1, 8, 9, 0, 0, 0, 77], VERTICAL)
    );
    assert_eq!(rig.echo(0x7F01, 6), None);
    assert_eq!(
        rig.write(&[(0x7EF8, 0xA3), (0x7F01, 6)]).cpu_read(0x7F81),
        Some(6)
    );
    assert_eq!(
        rig.save_data().map(|data| (data.len(), data[1])),
        Some((128, 6))
    );
}

#[test]
fn mapper_207_picks_nametables_by_chr_bank() {
    let mut rig = File::new(207, 256, 128).load();
    assert_eq!(
        rig.write(&[(0x7EF6, 1), (0x7EF1, 0x80)]).nametables(),
        HORIZONTAL
    );
    assert_eq!(rig.write(&[(0x7EF0, 0x80)]).nametables(), [0; 4]);
}

#[test]
fn the_x1_017_has_two_orders_of_banks_and_three_locks() {
    for (mapper, bank) in [(82, 0b1101), (552, 0b1011)] {
        let mut rig = File::new(mapper, 128, 256).nvram(8).load();
        assert_eq!(rig.echo(0x6000, 7), Some(7));
        rig.write(&[
            (0x7EF7, 0),
            (0x7EF8, 0),
            (0x7EFB, 0b11_0100),
            (0x7EF0, 9),
            (0x7EF6, 3),
            (0x7EF8, 0x69),
            (0x7EF9, 0x84),
        ]);
        assert_eq!(
            (rig.prg(), &rig.chr()[4..6], rig.nametables()),
            ([0, bank, 0, 15], &[8, 9][..], VERTICAL)
        );
        assert_eq!(
            [0x6000, 0x6800, 0x73FF, 0x7400].map(|at| rig.echo(at, 7).unwrap()),
            [0, 7, 7, 0]
        );
        assert_eq!(
            rig.save_data().map(|data| (data.len(), data[0x13FF])),
            Some((5120, 7))
        );
    }
}

#[test]
fn the_x1_017_counts_in_sixteens() {
    let mut rig = File::new(82, 32, 8).load();
    assert_eq!(
        rig.write(&[(0x7EFD, 3), (0x7EFE, 0), (0x7EFE, 3)])
            .cycles_to_irq(),
        Some(80)
    );
    assert_eq!(rig.write(&[(0x7EFF, 0)]).cycles_to_irq(), Some(64));
}
