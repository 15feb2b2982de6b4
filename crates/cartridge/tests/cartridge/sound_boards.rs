//! The banks and counters of the VRC6, the VRC7 and Namco's 163, 175 and 340.

use nestegg_cartridge::IrqForecast;

use crate::rig::{File, HORIZONTAL, SINGLE, VERTICAL};

#[test]
fn the_vrc6_switches_banks_and_mapper_26_swaps_two_lines() {
    for (mapper, chr) in [
        (24, [0, 7, 0, 0, 0, 0, 9, 0]),
        (26, [0, 0, 7, 0, 0, 9, 0, 0]),
    ] {
        let mut rig = File::new(mapper, 256, 256).ram(8).load();
        assert_eq!(rig.echo(0x6000, 1), None);
        rig.write(&[
            (0x8000, 3),
            (0xC000, 9),
            (0xB003, 0xA0),
            (0xD001, 7),
            (0xE002, 9),
        ]);
        assert_eq!((rig.prg(), rig.chr()), ([6, 7, 9, 31], chr));
        assert_eq!(rig.echo(0x6000, 1), Some(1));
        for (control, layout) in [(0x20, VERTICAL), (0x24, HORIZONTAL), (0x28, SINGLE)] {
            assert_eq!(rig.write(&[(0xB003, control)]).nametables(), layout);
        }
    }
}

#[test]
fn the_vrc6_has_large_banks_and_nametables_in_rom() {
    let mut rig = File::new(24, 32, 256).load();
    rig.write(&[(0xD000, 5), (0xE002, 20), (0xE003, 31), (0xB003, 0x31)]);
    assert_eq!(rig.chr()[..2], [4, 5]);
    let tables = [0x2000, 0x2400, 0x2800, 0x2C00];
    assert_eq!(tables.map(|address| rig.ppu_read(address)), [0, 0, 20, 31]);
    rig.write(&[(0xB003, 0x33)]);
    assert_eq!(
        tables.map(|address| rig.ppu_read(address)),
        [20, 30, 21, 31]
    );
}

#[test]
fn the_vrc7_finds_its_registers_by_either_line() {
    for (submapper, line) in [(0, 0x08), (0, 0x10), (1, 0x08), (2, 0x10)] {
        let mut rig = File::new(85, 512, 256).submapper(submapper).ram(8).load();
        rig.write(&[
            (0x8000, 1),
            (0x8000 | line, 2),
            (0x9000, 3),
            (0x9010 | line, 9),
            (0xD000 | line, 200),
        ]);
        assert_eq!((rig.prg(), rig.chr()[7]), ([1, 2, 3, 63], 200));
        assert_eq!(rig.echo(0x6000, 1), None);
        assert_eq!(rig.write(&[(0xE000, 0x81)]).echo(0x6000, 1), Some(1));
        assert_eq!(rig.nametables(), HORIZONTAL);
        rig.write(&[(0xE000 | line, 0xF6), (0xF000, 6)]);
        assert_eq!(rig.next_irq(), IrqForecast::AtCycle(rig.cycle + 10));
    }
}

#[test]
fn the_163_shows_rom_or_nametable_ram_in_any_window() {
    let mut rig = File::new(19, 512, 256).load();
    rig.write(&[
        (0xE000, 1),
        (0xE800, 2),
        (0xF000, 3),
        (0x8000, 0xE1),
        (0xC000, 0xFF),
        (0xC800, 40),
    ]);
    rig.ppu_write(0x2000, 7);
    assert_eq!(
        (rig.prg(), rig.ppu_read(0), rig.ppu_read(0x2400)),
        ([1, 2, 3, 63], 7, 40)
    );
    assert_eq!(rig.write(&[(0xE800, 0x40)]).ppu_read(0), 7);
    rig.write(&[(0x8000, 0xE1), (0xA000, 0xE1), (0xE800, 0)]);
    assert_eq!([0, 0x1000].map(|at| rig.ppu_read(at)), [0xE1, 7]);
}

#[test]
fn the_163_guards_its_ram_by_quarters_and_a_battery_keeps_its_own() {
    let mut rig = File::new(19, 32, 8).nvram(8).load();
    assert_eq!(rig.echo(0x7800, 5), Some(5), "it starts unprotected");
    rig.write(&[(0xF800, 0x42)]);
    assert_eq!(
        [0x6000, 0x6800].map(|address| rig.echo(address, 1)),
        [Some(1), Some(0)]
    );
    rig.write(&[
        (0xF800, 0xFE),
        (0x4800, 1),
        (0x4800, 2),
        (0x4800, 3),
        (0xF800, 0xFE),
    ]);
    assert_eq!([(); 2].map(|()| rig.live_read(0x4800, 0, 99)), [1, 3]);
    assert_eq!(rig.save_data().unwrap()[0x2000 + 126..], [1, 3]);
}

#[test]
fn the_163s_counter_can_be_read_and_stops_at_its_interrupt() {
    let mut rig = File::new(19, 32, 8).load();
    let start = rig.write(&[(0x5000, 0xF0), (0x5800, 0xFF)]).cycle;
    assert_eq!(rig.next_irq(), IrqForecast::AtCycle(start + 15));
    assert_eq!(
        (rig.live_read(0x5000, 0, start + 14), rig.irq()),
        (0xFE, false)
    );
    assert_eq!(
        (rig.live_read(0x5000, 0, start + 99_999), rig.irq()),
        (0xFF, true)
    );
    assert!(!rig.write(&[(0x5800, 0)]).irq());
}

#[test]
fn the_175_has_ram_and_the_340_switches_mirroring() {
    let writes = [(0xE000, 0x45), (0xB800, 0xF0), (0xC000, 1)];
    let file = File::new(210, 512, 256);
    for (file, ram, layout) in [
        (file.nvram(2), Some(1), HORIZONTAL),
        (file.ines().battery(), Some(1), HORIZONTAL),
        (file.submapper(2), None, VERTICAL),
    ] {
        let mut rig = file.load();
        assert_eq!((rig.write(&writes).prg()[0], rig.chr()[7]), (5, 0xF0));
        assert_eq!(
            (rig.write(&[(0x6000, 1)]).cpu_read(0x7800), rig.nametables()),
            (ram, layout)
        );
    }
}
