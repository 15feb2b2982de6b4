//! Western unlicensed boards and homebrew boards, less those that are one latch.

use crate::rig::{FOUR_SCREEN, File, HORIZONTAL, VERTICAL, pages_from};

#[test]
fn the_rambo_1_has_three_more_banks_than_the_mmc3() {
    for (mapper, nametables) in [(64, HORIZONTAL), (158, [0, 1, 0, 0])] {
        let mut rig = File::new(mapper, 256, 256).load();
        assert_eq!(rig.prg(), [31; 4]);
        for (register, bank) in [(0, 5), (8, 0x89), (2, 20), (6, 3), (7, 4), (15, 9)] {
            rig.write(&[(0x8000, register), (0x8001, bank)]);
        }
        assert_eq!(
            (rig.prg(), rig.chr()),
            ([3, 4, 9, 31], [4, 5, 0, 1, 20, 0, 0, 0])
        );
        rig.write(&[(0x8000, 0x60), (0xA000, 1)]);
        assert_eq!(
            (rig.prg(), &rig.chr()[..2], rig.nametables()),
            ([9, 4, 3, 31], &[5, 0x89][..], nametables)
        );
        assert_eq!(
            rig.write(&[(0x8000, 0x80)]).chr(),
            [20, 0, 0, 0, 4, 5, 0, 1]
        );
    }
}

#[test]
fn the_rambo_1_first_interrupts_two_lines_after_its_period() {
    for period in 0..6 {
        let mut rig = File::new(64, 32, 8).load();
        rig.cycle = 100;
        rig.write(&[(0xC000, period), (0xE001, 0), (0xC001, 0)]);
        let period = u16::from(period);
        assert_eq!(rig.scanlines(period + 1).cycles_to_irq(), None);
        assert_eq!(rig.scanlines(1).cycles_to_irq(), Some(2));
        rig.write(&[(0xE000, 0), (0xE001, 0)]);
        assert_eq!(rig.scanlines(period).cycles_to_irq(), None);
        assert_eq!(rig.scanlines(1).cycles_to_irq(), (period > 0).then_some(2));
    }
}

#[test]
fn the_rambo_1_counts_a_rise_after_16_cycles_of_low() {
    let mut rig = File::new(64, 32, 8).load();
    // A12 is high during the restart, so no rise is skipped.
    rig.scanlines(1).write(&[(0xE001, 0), (0xC001, 0)]);
    for (low_cycles, irq) in [(15, None), (16, Some(2))] {
        rig.set_a12(false);
        rig.cycle += low_cycles;
        rig.set_a12(true);
        assert_eq!(rig.cycles_to_irq(), irq);
    }
}

#[test]
fn the_rambo_1_counts_fours_of_cycles() {
    let mut rig = File::new(64, 32, 8).load();
    rig.write(&[(0xC000, 4), (0xE001, 0), (0xC001, 1)]);
    assert_eq!(rig.cycles_to_irq(), Some(5 * 4 + 2));
    rig.write(&[(0xE000, 0), (0xE001, 0)]);
    assert_eq!(rig.cycles_to_irq(), Some(5 * 4 - 8));
}

#[test]
fn each_multicart_picks_a_game_until_reset() {
    for (mapper, writes, prg, chr, nametables) in [
        (
            41,
            [(0x6035, 0), (0x8002, 3)],
            [20, 21, 22, 23],
            11,
            HORIZONTAL,
        ),
        (41, [(0x6011, 0), (0x8002, 3)], [4, 5, 6, 7], 8, VERTICAL),
        (
            46,
            [(0x6000, 0x32), (0x8002, 0x51)],
            [20, 21, 22, 23],
            29,
            VERTICAL,
        ),
        (
            228,
            [(0x8000, 0), (0xA8C5, 2)],
            [68, 69, 70, 71],
            22,
            HORIZONTAL,
        ),
        (
            228,
            [(0x8000, 0), (0x9865, 0)],
            [130, 131, 130, 131],
            20,
            VERTICAL,
        ),
        (
            234,
            [(0xFF80, 0x83), (0xFFE8, 0x61)],
            [12, 13, 14, 15],
            14,
            HORIZONTAL,
        ),
        (
            234,
            [(0xFF80, 0x42), (0xFFE8, 0x61)],
            [12, 13, 14, 15],
            14,
            VERTICAL,
        ),
        (
            234,
            [(0xFF80, 0x01), (0xFF80, 0x02)],
            [4, 5, 6, 7],
            4,
            VERTICAL,
        ),
    ] {
        let mut rig = File::new(mapper, 1536, 512).with(6, 1).load();
        rig.write(&writes);
        assert_eq!(
            (rig.prg(), rig.chr(), rig.nametables()),
            (prg, pages_from(chr * 8), nametables),
            "{mapper}: {writes:X?}"
        );
        rig.reset();
        assert_eq!((rig.prg(), rig.chr()), ([0, 1, 2, 3], pages_from(0)));
    }
    assert_eq!(
        File::new(228, 1536, 8)
            .load()
            .write(&[(0x9000, 0)])
            .cpu_read(0x8000),
        None
    );
}

#[test]
fn maxi_15_switches_on_a_read() {
    let mut rig = File::new(234, 512, 512).load();
    assert_eq!(
        (rig.read(0xFFFC), rig.cpu_read(0xFF80), rig.prg()[0]),
        (0xFF, Some(0xFF), 0)
    );
    assert_eq!((rig.read(0xFF80), rig.prg()[0]), (0xFF, 56));
}

#[test]
fn the_aladdins_quattro_games_are_in_another_order() {
    for (submapper, prg) in [(0, [10, 11, 14, 15]), (1, [18, 19, 22, 23])] {
        let mut rig = File::new(232, 256, 0).submapper(submapper).load();
        assert_eq!(rig.write(&[(0x8000, 0x08), (0xC000, 5)]).prg(), prg);
    }
}

#[test]
fn racermate_saves_half_of_its_chr_ram_and_ticks() {
    let mut rig = File::new(168, 64, 0).ines().load();
    rig.write(&[(0x8000, 0x89)]).ppu_write(0x1001, 5);
    assert_eq!(rig.prg(), [4, 5, 6, 7]);
    rig.write(&[(0xF080, 0xFF), (0xF000, 0)])
        .ppu_write(0x1000, 7);
    let saved = rig.save_data().unwrap();
    assert_eq!((saved.len(), &saved[0x1000..0x1002]), (32768, &[7, 0][..]));
    assert_eq!(rig.cycles_to_irq(), Some(1024));
    rig.cartridge.run_to(rig.cycle + 1024);
    assert!(!rig.irq());
}

#[test]
fn mapper_31_has_eight_small_banks() {
    let mut rig = File::new(31, 1024, 0).load();
    rig.write(&[(0x5FF9, 3), (0x5002, 9)]);
    let banks = [0x8000, 0x9000, 0xA000, 0xF000].map(|at| rig.prg_rom_offset(at).unwrap() >> 12);
    assert_eq!(banks, [0, 3, 9, 255]);
}

#[test]
fn gtrom_has_two_of_everything_and_flash() {
    let mut rig = File::new(111, 512, 0).ines().load();
    for address in [0x0000, 0x2000, 0x3000] {
        rig.ppu_write(address, (address >> 12) as u8 + 1);
    }
    let marks = |rig: &crate::rig::Rig| [0x0000, 0x2000, 0x3000].map(|at| rig.ppu_read(at));
    assert_eq!((marks(&rig), rig.nametables()), ([1, 3, 4], FOUR_SCREEN));
    assert_eq!(marks(rig.write(&[(0x5000, 0x10)])), [0, 3, 4]);
    assert_eq!(marks(rig.write(&[(0x7000, 0x22)])), [1, 0, 0]);
    rig.write(&[
        (0xD555, 0xAA),
        (0xAAAA, 0x55),
        (0xD555, 0xA0),
        (0x8010, 0x42),
    ]);
    assert_eq!(rig.save_data().unwrap()[0x1_0010], 0x42);
    assert_eq!((rig.read(0x5300), rig.prg()[0]), (0x53, 12));
}

#[test]
fn magic_floor_draws_from_the_nametables_ram() {
    for (flags, other_kib) in [(1, 0x0400), (0, 0x0800), (8, 0x1000), (9, 0x2000)] {
        let mut rig = File::new(218, 16, 0).ines().with(6, flags).load();
        rig.ppu_write(0, 1);
        for address in (0..0x4000).step_by(0x400) {
            assert_eq!(rig.ppu_read(address), u8::from(address & other_kib == 0));
        }
    }
}
