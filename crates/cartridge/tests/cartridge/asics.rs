//! The MMC2, MMC4, FME-7 and Action 53.

use nestegg_cartridge::{IrqForecast, PpuEvent};

use crate::rig::{File, HORIZONTAL, Rig, VERTICAL};

#[test]
fn the_mmc2_and_mmc4_switch_at_tiles_fd_and_fe() {
    for (mapper, prg, after_second_row) in [(9, [3, 13, 14, 15], 8), (10, [6, 7, 14, 15], 4)] {
        let mut rig = File::new(mapper, 128, 128).load();
        rig.write(&[
            (0xA000, 3),
            (0xB000, 1),
            (0xC000, 2),
            (0xD000, 3),
            (0xE000, 4),
        ]);
        assert_eq!((rig.prg(), rig.nametables()), (prg, VERTICAL));
        assert_eq!(rig.write(&[(0xF000, 1)]).nametables(), HORIZONTAL);
        for (address, banks) in [
            (0x0FE0, (4, 12)),
            (0x0FE8, (8, 12)),
            (0x1FEF, (8, 16)),
            (0x1FDA, (8, 12)),
            (0x0FD9, (after_second_row, 12)),
        ] {
            rig.ppu_event(PpuEvent::PatternRead(address));
            assert_eq!(
                (rig.chr()[0], rig.chr()[4]),
                banks,
                "{mapper} at {address:04X}"
            );
        }
    }
}

fn fme7(rig: &mut Rig, command: u8, value: u8) -> &mut Rig {
    rig.write(&[(0x8000, command), (0xA000, value)])
}

#[test]
fn fme7_banks() {
    let rig = &mut File::new(69, 256, 256).ram(16).load();
    for command in 0..12 {
        fme7(rig, command, 20 - command);
    }
    assert_eq!(
        (rig.prg(), rig.chr()),
        ([11, 10, 9, 31], [20, 19, 18, 17, 16, 15, 14, 13])
    );
    assert_eq!(rig.echo(0x6000, 1), Some(12 * 8));
    assert_eq!(fme7(rig, 8, 0x40).echo(0x6000, 2), None);
    assert_eq!(fme7(rig, 8, 0xC1).echo(0x6000, 3), Some(3));
    assert_eq!((rig.work_ram()[0], rig.work_ram()[0x2000]), (0, 3));
    assert_eq!(rig.nametables(), VERTICAL);
    assert_eq!(fme7(rig, 12, 1).nametables(), HORIZONTAL);
    rig.assert_switches_screen(|rig, high| _ = fme7(rig, 12, 2 + u8::from(high)));
}

#[test]
fn the_fme7_interrupts_as_its_counter_wraps() {
    let rig = &mut File::new(69, 32, 8).load();
    fme7(rig, 14, 0x34);
    fme7(rig, 15, 0x12);
    let due = fme7(rig, 13, 0x81).cycle + 0x1235;
    assert_eq!(rig.next_irq(), IrqForecast::AtCycle(due));
    rig.run_to(due - 1);
    assert!(!rig.irq());
    rig.run_to(due);
    assert!(rig.irq());
    rig.cycle = due;
    assert!(!fme7(rig, 13, 0x81).irq());
    assert_eq!(rig.next_irq(), IrqForecast::AtCycle(due + 0x1_0000));
}

#[test]
fn the_fme7_counts_on_in_a_new_console() {
    let rig = &mut File::new(69, 32, 8).load();
    rig.run_to(1_000_000);
    fme7(rig, 14, 100);
    let due = fme7(rig, 13, 0x81).cycle + 101;
    assert_eq!(rig.next_irq(), IrqForecast::AtCycle(due));
}

fn action53(rig: &mut Rig, register: u8, value: u8) -> &mut Rig {
    rig.write(&[(0x5000, register), (0x8000, value)])
}

#[test]
fn action_53_mixes_outer_and_inner_banks() {
    let rig = &mut File::new(28, 1024, 0).ines().load();
    assert_eq!(rig.prg()[3], 127);
    action53(rig, 0x81, 0b10110);
    action53(rig, 0x01, 0b1001);
    for (mode, low, high) in [
        (0x00, 0b10_1100, 0b10_1101),
        (0x0C, 0b10_1101, 0b10_1101),
        (0x20, 0b10_1010, 0b10_1011),
        (0x28, 0b10_1100, 0b10_1001),
        (0x3C, 0b10_1001, 0b10_1101),
    ] {
        let banks = action53(rig, 0x80, mode).prg();
        assert_eq!((banks[0] / 2, banks[2] / 2), (low, high), "mode {mode:02X}");
    }
}

#[test]
fn action_53_video() {
    let rig = &mut File::new(28, 64, 0).ines().load();
    action53(rig, 0x00, 3).ppu_write(0, 7);
    assert_eq!(action53(rig, 0x00, 1).ppu_read(0), 0);
    assert_eq!(action53(rig, 0x00, 3).ppu_read(0), 7);
    rig.assert_switches_screen(|rig, high| _ = action53(rig, 0x01, u8::from(high) << 4));
    action53(rig, 0x80, 2);
    assert_eq!(action53(rig, 0x01, 0x10).nametables(), VERTICAL);
}
