//! The MMC5's registers. What it does to the picture is tested on the whole console.

use nestegg_cartridge::PpuEvent;

use crate::rig::{File, Rig, pages_from};

const UNLOCK: [(u16, u8); 2] = [(0x5102, 2), (0x5103, 1)];

fn rig() -> Rig {
    File::new(5, 1024, 1024).ram(64).load()
}

#[test]
fn prg_comes_in_four_sizes() {
    let mut rig = rig();
    assert_eq!(rig.prg()[3], 127);
    rig.write(&[
        (0x5114, 0x85),
        (0x5115, 0x8B),
        (0x5116, 0x91),
        (0x5117, 0x26),
    ]);
    let modes = [
        [36, 37, 38, 39],
        [10, 11, 38, 39],
        [10, 11, 17, 38],
        [5, 11, 17, 38],
    ];
    for (mode, banks) in (0..).zip(modes) {
        assert_eq!(rig.write(&[(0x5100, mode)]).prg(), banks);
    }
}

#[test]
fn ram_needs_its_key_and_shows_in_any_window_but_the_last() {
    let mut rig = rig();
    assert_eq!(rig.write(&[(0x5113, 5)]).echo(0x6000, 9), Some(0));
    assert_eq!(rig.write(&UNLOCK).echo(0x6000, 9), Some(9));
    assert_eq!(rig.write(&[(0x5116, 5)]).read_memory(0xC000), Some(9));

    let mut two_chips = File::new(5, 32, 8).ram(8).nvram(8).load();
    two_chips
        .write(&UNLOCK)
        .write(&[(0x5113, 3), (0x6000, 1), (0x5113, 4), (0x6000, 2)]);
    assert_eq!(two_chips.save_data().unwrap()[0], 1);
    let mut one_chip = File::new(5, 32, 8).ram(32).load();
    assert_eq!(one_chip.write(&[(0x5113, 4)]).cpu_read(0x6000), None);
}

#[test]
fn chr_banks_take_their_high_bits_when_written() {
    let mut rig = rig();
    assert_eq!(rig.write(&[(0x5101, 0), (0x5127, 3)]).chr(), pages_from(24));
    rig.write(&[
        (0x5101, 3),
        (0x5130, 2),
        (0x5120, 1),
        (0x5130, 0),
        (0x5121, 1),
    ]);
    assert_eq!(rig.chr()[..2], [513, 1]);
}

#[test]
fn its_own_ram_is_the_cpus_or_the_ppus() {
    let mut rig = rig();
    assert_eq!(
        rig.write(&[(0x5105, 0xE4), (0x5104, 2)]).echo(0x5C01, 7),
        Some(7)
    );
    assert_eq!(rig.ppu_read(0x2801), 0);
    assert_eq!(rig.write(&[(0x5104, 3)]).echo(0x5C01, 8), Some(7));
    assert_eq!(rig.write(&[(0x5104, 0)]).cpu_read(0x5C01), None);
    assert_eq!(rig.ppu_read(0x2801), 7);
    assert_eq!(rig.write(&[(0x5C01, 8)]).ppu_read(0x2801), 0);
    rig.ppu_event(PpuEvent::LineStarted);
    assert_eq!(rig.write(&[(0x5C01, 8)]).ppu_read(0x3801), 8);

    rig.write(&[(0x5106, 0x42), (0x5107, 2)])
        .ppu_write(0x2C00, 1);
    assert_eq!(
        [0x2C00, 0x2FC0].map(|address| rig.ppu_read(address)),
        [0x42, 0xAA]
    );
}

#[test]
fn it_multiplies_and_a_sample_of_zero_interrupts() {
    let mut rig = rig();
    rig.write(&[(0x5205, 200), (0x5206, 3)]);
    assert_eq!(
        [0x5205, 0x5206].map(|address| rig.steady_read(address)),
        [Some(88), Some(2)]
    );

    rig.write(&[(0x5114, 0x80), (0x5010, 0x81)]);
    assert_eq!(
        (
            rig.steady_read(0x8000),
            rig.live_read(0x8002, 0, 99),
            rig.irq()
        ),
        (None, 0xFF, false)
    );
    assert_eq!((rig.live_read(0x8000, 0, 100), rig.irq()), (0, true));
    assert_eq!((rig.live_read(0x5010, 0, 101), rig.irq()), (0x80, false));
}
