//! The Disk System, under a BIOS of our own.

use nestegg::cartridge::{Disk, DiskError, IrqForecast};
use nestegg::{Cartridge, Config, Console, RomError};
use nestegg_tests::{assert_same, disk_bios, disk_game, run_both_ways};

const SIDE: usize = 65_500;
const STARTS: u16 = 0x7000;
const MARKER: u16 = 0x7100;
const PROGRESS: u16 = 0x20;
const TICKS: u16 = 0x21;
const FRAMES_TO_SAVE: u32 = 90;

fn power_on(image: &[u8]) -> Console {
    let cartridge = Cartridge::with_disk(&Disk::parse(image).unwrap(), disk_bios()).unwrap();
    Console::with_config(cartridge, &Config::default())
}

fn run(console: &mut Console, frames: u32) {
    for _ in 0..frames {
        console.run_frame();
    }
}

fn with_header(sides: u8, image: &[u8]) -> Vec<u8> {
    [b"FDS\x1A", &[sides][..], &[0; 11], image].concat()
}

#[test]
fn a_game_loads_and_writes_a_file_that_is_there_at_the_next_start() {
    let mut console = power_on(disk_game());
    run_both_ways(&mut console, FRAMES_TO_SAVE);
    assert_eq!((console.peek(PROGRESS), console.peek(STARTS)), (1, 1));
    assert_eq!(console.peek_video(0x11), b'I');

    let saved = console.cartridge().save_data().unwrap().to_vec();
    let file = saved
        .windows(8)
        .rposition(|name| name == b"SAVEDGAM")
        .unwrap()
        - 3;
    assert_eq!((saved.len(), saved[57]), (2 * SIDE, 4));
    assert_eq!(saved[58..file], disk_game()[58..file]);
    assert_eq!(
        saved[file..file + 19],
        *b"\x03\x03\x03SAVEDGAM\x00\x70\x2C\x01\x00\x04\x01\x00"
    );
    assert_eq!(console.cartridge().prg_rom()[..SIDE], disk_game()[..SIDE]);

    let mut next = power_on(&with_header(2, disk_game()));
    assert_eq!(next.cartridge().rom_hash(), console.cartridge().rom_hash());
    next.cartridge_mut().load_save_data(&saved).unwrap();
    run(&mut next, FRAMES_TO_SAVE + 10);
    assert_eq!((next.peek(PROGRESS), next.peek(STARTS)), (1, 2));
}

#[test]
fn a_game_sees_the_drive_empty_between_two_sides() {
    let mut console = power_on(disk_game());
    run(&mut console, FRAMES_TO_SAVE);
    let ticks = console.peek(TICKS);
    run(&mut console, 47);
    assert!((139..=140).contains(&console.peek(TICKS).wrapping_sub(ticks)));
    assert!(console.samples().iter().any(|&sample| sample > 5000));

    assert!(!console.cartridge_mut().insert_disk(Some(2)));
    assert!(console.cartridge_mut().insert_disk(Some(1)));
    run(&mut console, 55);
    assert_eq!((console.peek(PROGRESS), console.peek(MARKER)), (2, 0));
    run_both_ways(&mut console, 35);
    assert_eq!((console.peek(PROGRESS), console.peek(MARKER)), (3, b'B'));
    assert_eq!(console.cartridge().disk_side(), Some(1));
}

#[test]
fn moving_to_a_new_console_at_every_frame_changes_nothing() {
    let new = power_on(disk_game());
    let (mut stays, mut moves) = (new.clone(), new.clone());
    for frame in 0..180 {
        let state = moves.save_state();
        moves.clone_from(&new);
        moves.load_state(&state).unwrap();
        for console in [&mut stays, &mut moves] {
            if frame == FRAMES_TO_SAVE {
                console.cartridge_mut().insert_disk(Some(1));
            }
            console.run_frame();
        }
        assert_same(&stays, &moves);
    }
    assert_eq!(moves.peek(MARKER), b'B');
}

/// A cartridge whose drive has just been started, and interrupts for each byte that it reads.
fn reading_drive() -> Cartridge {
    let mut cartridge = power_on(disk_game()).cartridge().clone();
    cartridge.cpu_write(0x4023, 1, 0);
    cartridge.cpu_write(0x4025, 0xED, 0);
    cartridge
}

/// Runs to the next IRQ, and returns its cycle.
fn run_to_irq(cartridge: &mut Cartridge) -> u64 {
    loop {
        let IrqForecast::AtCycle(cycle) = cartridge.next_irq() else {
            panic!("no IRQ is coming");
        };
        cartridge.run_to(cycle);
        if cartridge.irq() {
            return cycle;
        }
    }
}

#[test]
fn three_bytes_take_448_cycles_and_reading_the_status_leaves_their_irq() {
    let mut cartridge = reading_drive();
    let cycles = [(); 7].map(|()| {
        let cycle = run_to_irq(&mut cartridge);
        cartridge.live_read(0x4030, 0, cycle);
        assert!(cartridge.irq());
        cartridge.live_read(0x4031, 0, cycle);
        assert!(!cartridge.irq());
        cycle
    });
    assert_eq!(cycles[6] - cycles[0], 2 * 448);
}

#[test]
fn disabling_the_disk_registers_resets_the_mirroring_and_stops_the_motor() {
    let mut cartridge = reading_drive();
    cartridge.ppu_write(0x2000, 7);
    let seen = |cartridge: &Cartridge| {
        let battery = cartridge.cpu_read(0x4033).unwrap() & 0x80;
        (
            cartridge.ppu_read(0x2400),
            cartridge.ppu_read(0x2800),
            battery,
        )
    };
    assert_eq!(seen(&cartridge), (7, 0, 0x80));
    cartridge.cpu_write(0x4023, 0, 4);
    assert_eq!(seen(&cartridge), (0, 7, 0));
}

#[test]
fn images_and_bioses_are_taken_as_they_are_found() {
    let sides = |image: &[u8]| Disk::parse(image).map(|disk| disk.sides());
    assert_eq!(sides(&[&disk_game()[..SIDE], b"ripped by"].concat()), Ok(1));
    assert_eq!(sides(&with_header(0, disk_game())), Ok(2));
    assert_eq!(
        sides(&disk_game()[..100]),
        Err(DiskError::Truncated { side: 1 })
    );
    assert_eq!(
        sides(&with_header(2, &disk_game()[..SIDE])),
        Err(DiskError::Truncated { side: 2 })
    );
    assert_eq!(
        sides(&disk_game()[..SIDE].repeat(17)),
        Err(DiskError::TooManySides { count: 17 })
    );
    assert_eq!(
        sides(&[&disk_game()[..56], b"ck", &disk_game()[56..]].concat()),
        Err(DiskError::QuickDisk)
    );
    assert_eq!(
        sides(&with_header(1, &vec![0; SIDE])),
        Err(DiskError::NotADisk)
    );
    assert_eq!(
        Cartridge::new(disk_game()).err(),
        Some(RomError::Disk(DiskError::NoBios))
    );

    let disk = Disk::parse(disk_game()).unwrap();
    let wrapped = [
        b"NES\x1A\x02\x01",
        &vec![0; 10 + 0x6000][..],
        disk_bios(),
        &[0; 0x2000],
    ]
    .concat();
    let reset_vector =
        |bios: &[u8]| Cartridge::with_disk(&disk, bios).map(|it| it.cpu_read(0xFFFC));
    assert_eq!(reset_vector(&wrapped), Ok(Some(disk_bios()[0x1FFC])));
    assert_eq!(
        reset_vector(&disk_bios()[1..]),
        Err(DiskError::BiosSize { size: 8191 })
    );
}
