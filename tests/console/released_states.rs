//! States that released versions saved, which `../states/record` keeps. Each is pinned by its hash,
//! and judged by what its program goes on to do, so that an accuracy fix never calls for a new one.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use nestegg::{Buttons, Console, Device, Expansion, Port};
use nestegg_play::{Game, RomFile, Setup};
use nestegg_tests::{assemble, assert_same, reference_twin};
use nestegg_toolkit::demos;
use sha2::{Digest, Sha256};

/// Each folder of fixtures, and the hash of its `fixtures.tsv`.
const FOLDERS: [(&str, &str); 2] = [
    (
        "version-1",
        "465b71445452854aa9d1700f3661c1371c09e1efee44c1043d8d8a6c0f34267b",
    ),
    (
        "51db0c3",
        "63139676526d85b07d8bb03881981a95a243bc743f616740b07a2409608a4f63",
    ),
];
/// The patch that `record` applies to the ROMs named `patched-*`.
const PATCH: &[u8] = b"PATCH\0\0\x30\0\x01\x60EOF";
/// Where `witness.s` reports.
const REPORT: std::ops::Range<usize> = 0x200..0x213;

fn hex(bytes: &[u8]) -> String {
    let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    pairs.concat()
}

fn path(folder: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("states/{folder}/{name}"))
}

pub(crate) fn unpack(name: &str) -> Vec<u8> {
    let open = |&(folder, _): &(&str, &str)| File::open(path(folder, &format!("{name}.gz"))).ok();
    let mut file = GzDecoder::new(FOLDERS.iter().find_map(open).expect(name));
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).unwrap();
    bytes
}

/// Each fixture's name, save state and expected bytes, in which `..` is any.
fn fixtures() -> Vec<(String, Vec<u8>, String)> {
    let mut fixtures = Vec::new();
    for (folder, hash) in FOLDERS {
        let table = fs::read_to_string(path(folder, "fixtures.tsv")).unwrap();
        assert_eq!(hex(&Sha256::digest(&table)), hash);
        for row in table.lines().skip(1) {
            let [name, hash, expected] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
            let state = unpack(&format!("{name}.state"));
            assert_eq!(hex(&Sha256::digest(&state)), hash, "{name}");
            fixtures.push((name.to_owned(), state, expected.to_owned()));
        }
    }
    fixtures
}

/// A fixture's game, opened as it was when the fixture was recorded.
fn open(name: &str) -> Game {
    let mut file = RomFile::new("", unpack(&format!("{name}.nes"))).unwrap();
    if name.starts_with("patched-") {
        file.patch(PATCH).unwrap();
    }
    let file = file.with_database(!name.ends_with("-no-database"));
    file.into_game().unwrap()
}

fn resume(name: &str, mut console: Console, state: &[u8]) -> Console {
    let loaded = console.load_state(state);
    loaded.unwrap_or_else(|error| panic!("{name}: {error}"));
    console
}

/// Runs some frames, and says whether there was sound.
fn play(console: &mut Console, frames: u32) -> bool {
    let mut loudest = 0;
    for _ in 0..frames {
        console.run_frame();
        let levels = console.samples().iter().map(|sample| sample.unsigned_abs());
        loudest = levels.fold(loudest, u16::max);
    }
    loudest > 500
}

fn colours(console: &Console) -> usize {
    HashSet::<&u8>::from_iter(console.frame().indices()).len()
}

#[test]
fn every_mapper_goes_on_with_its_banks_ram_and_interrupts() {
    for (name, state, expected) in &fixtures() {
        if name == "disk" || demos::rom(name).is_some() {
            continue;
        }
        let fresh = open(name).power_on(&Setup::default());
        let mut console = resume(name, fresh.clone(), state);
        console.ram_mut()[REPORT].fill(0xEE);
        play(&mut console, 8);
        let expected = expected.trim_start_matches('.');
        let report = hex(&console.ram()[REPORT]);
        assert_eq!(&report[report.len() - expected.len()..], expected, "{name}");

        // Whoever goes on from an old state saves new ones, and may go back to a fresh game.
        let mut heir = resume(name, fresh.clone(), &console.save_state());
        assert!(heir == console, "{name}");
        heir.load_state(&fresh.save_state()).unwrap();
        assert!(
            heir.cartridge() == fresh.cartridge() && heir == fresh,
            "{name}"
        );
        let is_known = fresh.cartridge().header().in_database;
        let should_be_known = name.starts_with("known-as-") || name.starts_with("patched-");
        assert_eq!(is_known, should_be_known, "{name}");
    }
}

#[test]
fn devices_stay_plugged_in() {
    use Device::{Arkanoid, FourScore, Pad, Zapper};
    for (name, ports, expansion) in [
        ("zapper", [Pad, Zapper], Expansion::None),
        ("four-score", [FourScore; 2], Expansion::None),
        ("paddle-and-mat", [Pad, Arkanoid], Expansion::FamilyTrainer),
    ] {
        let fresh = open(name).power_on(&Setup::default());
        let devices = resume(name, fresh, &unpack(&format!("{name}.state"))).devices();
        assert_eq!((devices.ports, devices.expansion), (ports, expansion));
    }
}

#[test]
fn a_disk_finishes_the_file_that_it_was_writing() {
    let file = RomFile::new("", unpack("disk.fds")).unwrap();
    let game = file.with_bios(unpack("disk.bios")).into_game().unwrap();
    let mut whole_run = game.power_on(&Setup::default());
    let mut console = resume("disk", whole_run.clone(), &unpack("disk.state"));
    assert_eq!(console.peek(0x20), 0, "the game has not saved yet");
    play(&mut console, 46);
    play(&mut whole_run, 100);
    assert_eq!(console.peek(0x20), 1);
    assert!(console.cartridge().save_data() == whole_run.cartridge().save_data());
}

#[test]
fn in_every_built_in_game_the_hero_walks_on() {
    let mut played = 0;
    for (name, state, sprites) in fixtures() {
        let Some(rom) = demos::rom(&name) else {
            continue;
        };
        let mut console = resume(&name, Console::new(rom).unwrap(), &state);
        console.set_buttons(Port::One, Buttons::LEFT);
        assert!(play(&mut console, 30), "{name} is silent");
        assert_eq!(hex(&console.ppu().oam()[..32]), sprites, "{name}");
        assert!(colours(&console) > 5, "{name} is blank");
        played += 1;
    }
    assert_eq!(played, 4);
}

/// The state is of `busy.s` at frame 10.
#[test]
fn a_busy_program_goes_on_scrolling_moving_reading_and_sounding() {
    let state = include_bytes!("../states/version-1.state");
    assert_eq!(
        hex(&Sha256::digest(state)),
        "b092d20e808ea22de9a2680876ea8bfb2ea9919dbe575fc8374b5cb654b8c9ea"
    );
    let rom = assemble(include_str!("../roms/busy.s"));
    let mut console = resume("busy", Console::new(&rom).unwrap(), state);
    let counts = |console: &Console| [0x000, 0x204, 0x2FF].map(|address| console.peek(address));
    let before = counts(&console);
    console.set_buttons(Port::One, Buttons::A | Buttons::RIGHT);
    let mut reference = reference_twin(&console);
    assert!(play(&mut console, 5) && play(&mut reference, 5));
    assert_same(&console, &reference);
    assert_eq!(counts(&console), before.map(|count| count.wrapping_add(5)));
    assert_eq!(console.peek(1), 0x81);
    assert_eq!(colours(&console), 16);
}
