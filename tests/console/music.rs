//! NSF, NSF2 and `NSFe` files.

use std::time::Duration;

use nestegg::cartridge::{Music, MusicError};
use nestegg::{Channels, Console, Region, Shortcuts};
use nestegg_tests::{assemble_bare, assert_same, power_on, run_both_ways};

/// A file of three tracks, with its program at `$8000` and these changes to its header.
fn file(source: &str, changes: &[(usize, &[u8])]) -> Vec<u8> {
    let mut file = assemble_bare(&format!(
        ".byte \"NESM\", $1A, 2, 3, 2\n.addr $8000, init, play\n.res $72\n.org $8000\n{source}"
    ));
    for &(at, bytes) in changes {
        file[at..at + bytes.len()].copy_from_slice(bytes);
    }
    file
}

fn played(file: &[u8], region: Region, frames: u32) -> Console {
    let mut console = power_on(file, region, Shortcuts::all());
    run_both_ways(&mut console, frames);
    console
}

const COUNTER: &str = "
init:   sta 0
        stx 1
        sty 2
        inc $6000
        rts
play:   inc 3
        rts";

#[test]
fn init_hears_of_the_track_and_the_console_and_play_keeps_the_files_time() {
    let rates = [
        (0x6E, &5000_u16.to_le_bytes()[..]),
        (0x78, &10_000_u16.to_le_bytes()),
    ];
    let file = file(COUNTER, &rates);
    // Ten frames are 166.4 ms on an NTSC console, and 200 on the others.
    for (region, x, calls) in [
        (Region::Ntsc, 0, 33),
        (Region::Pal, 1, 20),
        (Region::Dendy, 0, 40),
    ] {
        let mut console = played(&file, region, 5);
        assert_eq!(console.ram()[..3], [1, x, 0]);
        console.poke(3, 0);
        run_both_ways(&mut console, 10);
        assert!(
            console.peek(3).abs_diff(calls) <= 1,
            "{region}: {}",
            console.peek(3)
        );
    }
}

#[test]
fn another_track_starts_afresh_at_reset() {
    let mut console = played(&file(COUNTER, &[]), Region::Ntsc, 10);
    assert_eq!(
        (console.cartridge().tracks(), console.cartridge().track()),
        (3, Some(1))
    );
    assert!(!console.cartridge_mut().select_track(3));
    assert!(console.cartridge_mut().select_track(2));
    console.reset();
    run_both_ways(&mut console, 4);
    assert_eq!((console.peek(0), console.peek(0x6000)), (2, 1));
    assert!((1..=2).contains(&console.peek(3)));
}

#[test]
fn banks_are_switched_and_with_the_disk_system_copied() {
    let source = "
init:   put $5FF9, 2
        put $5FF6, 1
        put $9001, $77
play:   rts
        .res $9000 - *, 0
        .res $1000, 1
        .res $1000, 2";
    for (chips, low, written) in [(0, 0, 2), (4, 1, 0x77)] {
        let file = file(source, &[(0x72, &[1]), (0x7B, &[chips])]);
        let console = played(&file, Region::Ntsc, 4);
        let seen = [0x9000, 0xA000, 0x6000, 0x9001].map(|address| console.peek(address));
        assert_eq!(seen, [2, 1, low, written]);
    }
}

#[test]
fn nsf2_runs_init_for_good_under_its_timer_and_the_nmi() {
    let source = "
init:   cpy #$81
        beq forever
        sty 0
        rts
forever:
        put $FFFE, <tick
        put $FFFF, >tick
        put $401B, <2977
        put $401C, >2977
        put $401D, 1
        cli
        stop
tick:   bit $401D
        inc 1
        rti
play:   inc 2
        rts";
    for (flags, calls) in [(0x30, 20), (0x70, 0)] {
        let file = file(source, &[(0x7C, &[flags]), (0x6E, &8320_u16.to_le_bytes())]);
        let mut console = played(&file, Region::Ntsc, 5);
        console.ram_mut()[1..3].fill(0);
        run_both_ways(&mut console, 10);
        assert_eq!(console.ram()[..3], [0x80, 100, calls]);
    }
}

#[test]
fn every_chip_plays_at_once_and_any_can_be_muted() {
    use Channels as C;
    let start = played(
        &file(".include \"every_chip.s\"", &[(0x7B, &[0x3F])]),
        Region::Ntsc,
        4,
    );
    assert_eq!(start.peek(0x5C00), 42);
    let swing = |heard: Channels| {
        let mut console = start.clone();
        console.set_muted(!heard);
        for _ in 0..10 {
            console.run_frame();
        }
        let samples = console.samples().iter().map(|&sample| i32::from(sample));
        (
            samples.clone().max().unwrap() - samples.min().unwrap(),
            console,
        )
    };
    let (silence, unheard) = swing(C::empty());
    assert!(silence <= 1);
    for chip in [C::APU, C::FDS, C::MMC5, C::N163, C::S5B, C::VRC6, C::VRC7] {
        let (height, console) = swing(chip.nth(0));
        assert!(height > 2000 && console == unheard, "{chip:?}: {height}");
    }

    let (mut stays, mut moves) = (start.clone(), start.clone());
    for _ in 0..10 {
        let state = moves.save_state();
        moves.clone_from(&start);
        moves.load_state(&state).unwrap();
        stays.run_frame();
        moves.run_frame();
        assert_same(&stays, &moves);
    }
}

#[test]
fn names_and_lengths_are_read_and_bad_files_refused() {
    let chunk =
        |name: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), name, data].concat();
    let mut file = file(
        COUNTER,
        &[(0x0E, b"Old\0junk"), (0x2E, b"<?>"), (0x4E, b"a\x1Bb")],
    );
    file[0x7D] = (file.len() - 0x80) as u8;
    file.extend(chunk(b"auth", "Été\0".as_bytes()));
    file.extend(chunk(b"tlbl", b"One\0Two\0"));
    file.extend(chunk(b"time", &[1500, -1].map(i32::to_le_bytes).concat()));
    file.extend(chunk(b"WHAT", b""));
    let music = Music::parse(&file).unwrap();
    assert_eq!(
        [&music.title, &music.artist, &music.copyright],
        ["Été", "", "a b"]
    );
    let tracks: Vec<_> = music
        .tracks
        .iter()
        .map(|track| (&*track.name, track.length))
        .collect();
    assert_eq!(
        tracks,
        [
            ("One", Some(Duration::from_millis(1500))),
            ("Two", None),
            ("", None)
        ]
    );

    let refusal = |at: usize, value: u8, size: usize| {
        let mut file = file.clone();
        file[at] = value;
        file.resize(size, 0);
        Music::parse(&file).unwrap_err()
    };
    assert_eq!(
        refusal(0x7C, 0x80, 999),
        MusicError::UnknownChunk { name: *b"WHAT" }
    );
    assert_eq!(
        refusal(9, 0x50, 999),
        MusicError::LoadAddress { address: 0x5000 }
    );
    assert_eq!(refusal(5, 2, 0x82), MusicError::Truncated);
    assert_eq!(
        refusal(0x7D, 0, 0x10_0081),
        MusicError::TooLarge { size: 0x10_0001 }
    );
}

#[test]
fn a_file_that_fills_every_bank_gets_no_warning() {
    let mut file = file(COUNTER, &[(0x70, &[0, 1, 2, 3, 4, 5, 6, 255])]);
    file.resize(0x80 + Music::MAX_PROGRAM_SIZE, 0x42);
    let console = played(&file, Region::Ntsc, 4);
    assert_eq!(console.peek(0xF000), 0x42);
    assert_eq!(console.cartridge().header().warnings(), []);
}

/// An `NSFe` file of three tracks that starts with the second, with these chunks before its end.
fn nsfe(source: &str, more: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let nsf = file(source, &[]);
    let info = [&nsf[8..14], &[0, 0, 3, 1]].concat();
    let start = [(b"INFO", &info[..]), (b"DATA", &nsf[0x80..])];
    let mut file = b"NSFE".to_vec();
    for (name, data) in [&start, more, &[(b"NEND", &[][..])]].concat() {
        file.extend([&(data.len() as u32).to_le_bytes(), name, data].concat());
    }
    file
}

#[test]
fn an_nsfe_file_plays_as_the_same_nsf_file_does() {
    let rate = 5000_u16.to_le_bytes();
    let nsf = played(&file(COUNTER, &[(0x6E, &rate)]), Region::Ntsc, 9);
    let nsfe = played(&nsfe(COUNTER, &[(b"RATE", &rate)]), Region::Ntsc, 9);
    assert_eq!(nsfe.ram()[..4], nsf.ram()[..4]);
    assert!(nsfe.peek(0) == 1 && nsfe.peek(3) > 15);
    assert_eq!(nsfe.cartridge().tracks(), 3);
}

#[test]
fn an_nsfe_file_has_names_lengths_and_a_region() {
    let file = nsfe(
        COUNTER,
        &[
            (b"auth", b"Album\0Artist\0<?>\0Ripper\0"),
            (b"tlbl", b"One\0Two\0"),
            (b"time", &1500_i32.to_le_bytes()),
            (b"regn", &[2]),
            (b"text", b"An optional chunk is skipped"),
        ],
    );
    let music = Music::parse(&file).unwrap();
    assert_eq!(
        [music.title, music.artist, music.copyright],
        ["Album", "Artist", ""]
    );
    assert_eq!(music.tracks[1].name, "Two");
    assert_eq!(music.tracks[0].length, Some(Duration::from_millis(1500)));
    assert_eq!(Console::new(&file).unwrap().region(), Region::Pal);
}

#[test]
fn an_nsfe_file_switches_banks_even_if_they_all_start_as_0() {
    let source = "init: put $5FF9, 1\nplay: rts\n.res $9000 - *\n.byte $42";
    let console = played(&nsfe(source, &[(b"BANK", &[0])]), Region::Ntsc, 4);
    assert_eq!(console.peek(0x9000), 0x42);
    assert_eq!(console.peek(0xA000), console.peek(0x8000));
    assert_ne!(console.peek(0xA000), 0);
}

#[test]
fn a_damaged_nsfe_file_is_refused_with_the_cause() {
    let error = |file: &[u8]| Music::parse(file).unwrap_err();
    let whole = nsfe(COUNTER, &[]);
    assert_eq!(error(&whole[..35]), MusicError::Truncated);
    assert_eq!(
        error(&whole[..22]),
        MusicError::MissingChunk { name: *b"DATA" }
    );
    let unknown = nsfe(COUNTER, &[(b"WHAT", &[])]);
    assert_eq!(error(&unknown), MusicError::UnknownChunk { name: *b"WHAT" });
}
