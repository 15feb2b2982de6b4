//! Snapshots, power cycles, lag frames and writes to video memory.

use nestegg::{Buttons, Console, Device, Devices, Port, Region, Shortcuts, StateError};
use nestegg_tests::program::{program_on, variants};
use nestegg_tests::{assemble, assert_same, power_on, run};

const BUSY: &str = include_str!("../roms/busy.s");

#[test]
fn on_every_board_another_console_carries_on_from_a_snapshot() {
    for (board, seed) in variants().into_iter().zip(2000..) {
        let program = program_on(board, seed);
        let mut console = program.start();
        let mut heir = program.power_on(Shortcuts::all());
        let mut snapshot = heir.snapshot_with_picture();
        for steps in [0, 3000] {
            for _ in 0..steps {
                console.step_late(|_| ());
            }
            console.snapshot_into(&mut snapshot);
            heir.restore(&snapshot).unwrap();
            assert_eq!(heir.snapshot().position_hash(), snapshot.position_hash());
            console.run_frame();
            heir.run_frame();
            assert!(console == heir, "{board:?}");
            assert!(console.frame() == heir.frame(), "{board:?}");
        }
    }
}

#[test]
fn a_snapshot_is_small_and_costs_no_allocation() {
    let mut console = run(BUSY, 8);
    let heap = allocation_counter::measure(|| drop(console.snapshot())).bytes_max;
    assert!(heap as usize + size_of::<nestegg::Snapshot>() < 24_000); // with 8 KiB of CHR RAM
    let mut snapshots = [console.snapshot(), console.snapshot_with_picture()];
    let allocations = allocation_counter::measure(|| {
        for snapshot in &mut snapshots {
            console.snapshot_into(snapshot);
            snapshot.position_hash();
            console.run_frame();
            console.restore(snapshot).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn restoring_leaves_the_switches_and_the_picture_alone() {
    let mut console = run(BUSY, 8);
    let snapshot = console.snapshot();
    console.run_frame();
    console.set_video_enabled(false);
    console.set_audio_enabled(false);
    let picture = console.frame().clone();
    console.restore(&snapshot).unwrap();
    console.run_frame();
    console.run_frame();
    assert!(*console.frame() == picture && console.samples().is_empty());
}

#[test]
fn a_snapshot_of_another_game_or_region_is_refused() {
    let snapshot = run(BUSY, 1).snapshot();
    assert!(matches!(
        run("stop", 1).restore(&snapshot),
        Err(StateError::OtherGame { .. })
    ));
    assert!(matches!(
        power_on(&assemble(BUSY), Region::Pal, Shortcuts::all()).restore(&snapshot),
        Err(StateError::OtherRegion { .. })
    ));
}

#[test]
fn a_position_hashes_alike_at_any_time_and_differs_with_any_memory() {
    let tone = "put $4015, 9\n put $4000, $3F\n put $4003, 1\n put $4017, 0";
    let source = format!("{tone}\n put $2000, $80\n put $2001, $1E\n stop\n nmi: rti");
    let mut console = run(&source, 6);
    let still = console.snapshot();
    for frame in 0..50 {
        console.set_buttons(Port::One, Buttons::from_bits_retain(frame));
        console.run_frame();
        assert_eq!(console.snapshot().position_hash(), still.position_hash());
    }
    let changes: [fn(&mut Console); 6] = [
        |console| console.poke(0x0123, 1),
        |console| console.poke(0x7FFF, 1),
        |console| console.poke_video(0x0010, 1),
        |console| console.poke_video(0x2345, 1),
        |console| console.poke_video(0x3F01, 0x2B),
        |console| console.poke_oam(5, 1),
    ];
    for change in changes {
        console.restore(&still).unwrap();
        change(&mut console);
        assert_ne!(console.snapshot().position_hash(), still.position_hash());
    }
}

#[test]
fn the_hash_follows_flash_through_restores() {
    let mut rom = assemble("stop");
    rom[6..8].copy_from_slice(&[0xE2, 0x10]); // mapper 30, flashable
    let mut console = Console::new(&rom).unwrap();
    let before = console.snapshot();
    console.cartridge_mut().save_data_mut().unwrap()[0x1000] ^= 1;
    let after = console.snapshot();
    assert_ne!(before.position_hash(), after.position_hash());
    for snapshot in [&before, &after] {
        console.restore(snapshot).unwrap();
        assert_eq!(console.snapshot().position_hash(), snapshot.position_hash());
    }
}

#[test]
fn a_power_cycle_keeps_only_the_saved_game_and_the_controllers() {
    let mut rom = assemble("inc $00\n inc $6000\n put $2001, $1E\n stop");
    let devices = Devices::default().with(Port::Two, Device::Zapper);
    for (battery, starts) in [(0, 1), (2, 2)] {
        rom[6] = battery;
        let mut console = Console::new(&rom).unwrap();
        console.set_devices(devices);
        let mut fresh = console.clone();
        (0..5).for_each(|_| console.run_frame());
        console.power_cycle();
        fresh.poke(0x6000, starts - 1);
        assert!(console == fresh);
        (0..5).for_each(|_| console.run_frame());
        assert_eq!((console.peek(0), console.peek(0x6000)), (1, starts));
    }
}

#[test]
fn a_frame_that_reads_no_pad_is_a_lag_frame() {
    let every_other_frame =
        "put $2000, $80\n stop\n nmi: inc $00\n lda $00\n lsr\n bcc :+\n lda $4017\n : rti";
    let mut console = run(every_other_frame, 5);
    for _ in 0..4 {
        console.run_frame();
        let snapshot = console.snapshot();
        console.run_frame();
        console.restore(&snapshot).unwrap();
        assert_eq!(console.last_frame_read_pads(), console.peek(0) % 2 == 1);
        console.run_frame();
        assert_eq!(console.last_frame_read_pads(), console.peek(0) % 2 == 1);
    }
}

#[test]
fn writes_to_video_memory_show_in_the_picture() {
    let mut console = run("put $2001, $0A\n stop", 4);
    for (address, value) in [(0x0010, 0x80), (0x2021, 1), (0x3F01, 0x16)] {
        console.poke_video(address, value);
        assert_eq!(console.peek_video(address), value);
    }
    let mut reference = nestegg_tests::reference_twin(&console);
    console.run_frame();
    reference.run_frame();
    assert_same(&console, &reference);
    assert_eq!(console.frame().indices()[8 * 256 + 8], 0x16);
}
