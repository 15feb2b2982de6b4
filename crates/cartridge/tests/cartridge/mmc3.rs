//! The MMC3 and its kin.

use nestegg_cartridge::IrqForecast;

use crate::rig::{FOUR_SCREEN, File, HORIZONTAL, Rig, VERTICAL};

fn with_banks(file: File, banks: [u8; 8]) -> Rig {
    let mut rig = file.load();
    for (register, bank) in (0..).zip(banks) {
        rig.write(&[(0x8000, register), (0x8001, bank)]);
    }
    rig
}

fn counting(submapper: u8, period: u8) -> Rig {
    let mut rig = File::new(4, 32, 8).submapper(submapper).load();
    rig.write(&[(0xC000, period), (0xC001, 0), (0xE001, 0)]);
    rig
}

/// Raises A12 after it has been low for some cycles; reports and acknowledges any interrupt.
fn pulse(rig: &mut Rig, low_cycles: u64) -> bool {
    rig.set_a12(false);
    rig.cycle += low_cycles;
    rig.set_a12(true);
    let irq = rig.irq();
    rig.write(&[(0xE000, 0), (0xE001, 0)]);
    irq
}

#[test]
fn banks_and_their_swaps() {
    let mut rig = with_banks(File::new(4, 512, 256), [11, 20, 30, 40, 50, 200, 33, 7]);
    assert_eq!(
        (rig.prg(), rig.chr()),
        ([33, 7, 62, 63], [10, 11, 20, 21, 30, 40, 50, 200])
    );
    rig.write(&[(0x9FFE, 0xC0)]);
    assert_eq!(
        (rig.prg(), rig.chr()),
        ([62, 7, 33, 63], [30, 40, 50, 200, 10, 11, 20, 21])
    );
}

#[test]
fn mirroring_is_switched_unless_it_is_soldered() {
    let file = File::new(4, 32, 8);
    assert_eq!(file.load().write(&[(0xA000, 0)]).nametables(), VERTICAL);
    assert_eq!(
        file.with(6, 1).load().write(&[(0xA000, 1)]).nametables(),
        HORIZONTAL
    );
    assert_eq!(
        file.with(6, 8).load().write(&[(0xA000, 1)]).nametables(),
        FOUR_SCREEN
    );
    assert_eq!(
        file.submapper(2).load().write(&[(0xA000, 0)]).nametables(),
        HORIZONTAL
    );
}

#[test]
fn the_counter_interrupts_every_period_plus_one_lines() {
    let rig = &mut counting(0, 2);
    assert_eq!(rig.next_irq(), IrqForecast::AfterA12Rises(3));
    assert_eq!(
        [100; 6].map(|low| pulse(rig, low)),
        [false, false, true, false, false, true]
    );
}

#[test]
fn short_dips_of_a12_do_not_count() {
    let rig = &mut counting(0, 0);
    assert_eq!([2, 3, 1].map(|low| pulse(rig, low)), [false, true, false]);
}

#[test]
fn early_chips_interrupt_once_with_a_period_of_zero() {
    for (submapper, repeats) in [(0, true), (1, false), (4, false)] {
        let rig = &mut counting(submapper, 0);
        assert_eq!([100; 2].map(|low| pulse(rig, low)), [true, repeats]);
    }
}

#[test]
fn ram_protection() {
    let mut rig = File::new(4, 32, 8).ines().load();
    assert_eq!(rig.echo(0x6000, 1), Some(1));
    assert_eq!(rig.write(&[(0xA001, 0xC0)]).echo(0x6000, 2), Some(1));
    assert_eq!(rig.write(&[(0xA001, 0x00)]).echo(0x6000, 3), None);
    assert_eq!(rig.write(&[(0xA001, 0x80)]).cpu_read(0x6000), Some(1));
}

#[test]
fn an_mmc6_game_can_save_under_an_ines_header() {
    let mut rig = File::new(4, 32, 8).ines().battery().load();
    assert_eq!(
        rig.write(&[(0x8000, 0x20), (0xA001, 0x30)]).echo(0x7000, 1),
        Some(1)
    );
}

#[test]
fn the_mmc6_guards_each_half_of_its_ram() {
    let mut rig = File::new(4, 32, 8).submapper(1).nvram(1).load();
    assert_eq!(rig.write(&[(0xA001, 0xF0)]).echo(0x7000, 1), None);
    rig.write(&[(0x8000, 0x20)]);
    for (protect, value, expected) in [
        (0xF0, 1, [Some(1), Some(1)]),
        (0xB0, 2, [Some(2), Some(1)]),
        (0xD0, 3, [Some(0), Some(3)]),
        (0x50, 4, [None, None]),
        (0xA0, 5, [Some(2), Some(3)]),
    ] {
        rig.write(&[(0xA001, protect), (0x7000, value), (0x7200, value)]);
        assert_eq!([rig.cpu_read(0x7C00), rig.cpu_read(0x7600)], expected);
    }
    assert_eq!(rig.cpu_read(0x6000), None);
    assert_eq!(
        rig.write(&[(0x8000, 0), (0x8000, 0x20)]).cpu_read(0x7000),
        None
    );
}

#[test]
fn txsrom_picks_nametables_by_chr_bank() {
    let mut rig = with_banks(File::new(118, 32, 128), [0, 0x80, 0x80, 0, 0, 0, 0, 0]);
    assert_eq!(rig.write(&[(0xA000, 0)]).nametables(), HORIZONTAL);
    assert_eq!(rig.write(&[(0x8000, 0x80)]).nametables(), [0, 1, 1, 1]);
}

#[test]
fn tqrom_mixes_rom_and_ram() {
    let mut rig = with_banks(
        File::new(119, 32, 64).ines(),
        [0x40, 8, 0x41, 0, 0, 0, 0, 0],
    );
    rig.ppu_write(0x0400, 99);
    rig.ppu_write(0x0800, 99);
    assert_eq!(rig.chr()[..5], [0, 99, 8, 9, 99]);
}

#[test]
fn the_namco_108_has_only_the_banks() {
    let mut rig = with_banks(File::new(206, 128, 64), [11, 20, 30, 40, 50, 60, 3, 7]);
    rig.write(&[(0x8000, 0xC0), (0xA000, 0), (0xA001, 9)]);
    assert_eq!(
        (rig.prg(), rig.chr()),
        ([3, 7, 14, 15], [10, 11, 20, 21, 30, 40, 50, 60])
    );
    assert_eq!(rig.nametables(), HORIZONTAL);
    assert_eq!(
        with_banks(File::new(206, 32, 8).submapper(1), [3; 8]).prg(),
        [0, 1, 2, 3]
    );
}

#[test]
fn acclaims_chip_counts_the_first_of_every_eight_falls() {
    let mut rig = counting(3, 2);
    assert_eq!(rig.next_irq(), IrqForecast::AfterA12Falls(17));
    let interrupts = (1..=48).filter(|_| pulse(&mut rig, 1));
    assert_eq!(interrupts.collect::<Vec<_>>(), [17, 41]);
    pulse(&mut rig, 1);
    rig.write(&[(0xC000, 0), (0xC001, 0)]);
    assert!(pulse(&mut rig, 1), "a reload starts the eight again");
}
