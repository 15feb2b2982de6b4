//! The `.srm`, as front ends load and store it.

use std::ffi::CString;
use std::fs;

use tempfile::TempDir;

use super::*;

/// Loads a game with as much of a `.srm` as fits, runs a frame, and returns what would be stored.
pub(super) fn play(rom: &[u8], file: &[u8]) -> Vec<u8> {
    play_as("roms/game.nes", rom, file)
}

fn play_as(path: &str, rom: &[u8], file: &[u8]) -> Vec<u8> {
    assert!(load(path, rom));
    let space = crate::retro_get_memory_size(MEMORY_SAVE_RAM);
    let save = crate::retro_get_memory_data(MEMORY_SAVE_RAM).cast::<u8>();
    // SAFETY: no more is copied than the core has space for.
    unsafe { save.copy_from(file.as_ptr(), file.len().min(space)) };
    run(1);
    memory(MEMORY_SAVE_RAM)
}

fn offer_save_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let name = CString::new(folder.path().to_str().unwrap()).unwrap();
    HOST.with_borrow_mut(|host| host.save_folder = Some(name));
    folder
}

/// A flash game that counts its resets at this address.
fn flash_game(counter: u8, banks: u8) -> Vec<u8> {
    let mut rom = rom(30, BATTERY);
    (rom[4], rom[16 + 0x4001]) = (banks, counter);
    rom.splice(16..16, vec![0; usize::from(banks - 2) * 0x4000]);
    rom
}

#[test]
fn the_flash_of_an_earlier_build_brings_its_progress_but_not_its_program() {
    let _turn = start();
    let old = flash_game(2, 2);
    let mut bare = old[16..].to_vec();
    bare[0x1000] = 7;
    let ours = play(&old, &bare);
    assert!(ours.starts_with(&bare) && HOST.take().messages.is_empty());

    for file in [bare, ours] {
        for new in [flash_game(3, 2), flash_game(3, 8)] {
            let stored = play(&new, &file);
            assert_eq!(memory(MEMORY_SYSTEM_RAM)[2..4], [0, 1]);
            let mut expected = new[16..].to_vec();
            expected[0x1000] = 7;
            assert!(stored.starts_with(&expected) && play(&new, &stored) == stored);
        }
    }
}

#[test]
fn a_file_that_is_longer_than_the_buffer_is_read_from_the_save_folder() {
    let _turn = start();
    let mut file = play(&flash_game(2, 8), &[]);
    file[0x1000] = 7;
    let folder = offer_save_folder();
    fs::write(folder.path().join("game.srm"), &file).unwrap();
    assert_eq!(play(&flash_game(3, 2), &file)[0x1000], 7);
    assert!(HOST.take().messages.is_empty());
}

#[test]
fn a_file_that_is_not_understood_is_kept_and_named() {
    let _turn = start();
    let rom = flash_game(2, 2);
    let noise: Vec<u8> = (0..0x8020_u32).map(|at| (at * at % 251) as u8).collect();
    assert!(play(&rom, &noise) == noise);
    assert!(HOST.take().messages[0].contains("Move it away"));

    let folder = offer_save_folder();
    assert!(play(&rom, &noise).starts_with(&rom[16..]));
    assert!(fs::read(folder.path().join("game.srm-1.bak")).unwrap() == noise);
    assert!(HOST.take().messages[0].contains("kept as game.srm-1.bak"));
}

#[test]
fn an_mmc6_save_of_either_size_suits_either_header() {
    let _turn = start();
    let (ines, mut nes2) = (rom(4, BATTERY), rom(4, BATTERY));
    (nes2[7], nes2[8], nes2[10]) = (0x08, 0x10, 0x40);
    let (mut small, mut large) = (vec![0; 0x400], vec![0; 0x2000]);
    (small[9], large[0x1009]) = (7, 7);
    for rom in [&ines, &nes2] {
        assert!(play(rom, &[])[1..].iter().all(|&byte| byte == 0));
        assert_eq!(
            [play(rom, &small)[0x1009], play(rom, &large)[0x1009]],
            [7, 7]
        );
    }
    // An MMC3 game that has used only its first KiB.
    large.rotate_left(0x1000);
    assert_eq!(play(&ines, &large)[1..], large[1..]);
}

#[test]
fn a_stretch_of_rewinding_makes_one_silent_backup() {
    let _turn = start();
    let folder = offer_save_folder();
    play(&rom(1, BATTERY), &[]);
    let state = serialize(crate::retro_serialize_size()).unwrap();
    run(30);
    let newest = memory(MEMORY_SAVE_RAM);
    for _ in 0..20 {
        assert!(unserialize(&state));
        run(1);
    }
    let backups = folder.path().join("game.backups");
    assert!(fs::read(backups.join("game-1.srm")).unwrap() == newest[..0x2000]);
    assert_eq!(backups.read_dir().unwrap().count(), 1);
    assert!(HOST.take().messages.is_empty());
}

#[test]
fn a_rom_that_the_front_end_has_patched_leaves_the_originals_save_alone() {
    let _turn = start();
    let folder = offer_save_folder();
    let srm = folder.path().join("game.srm");
    let (original, mut hack) = (rom(1, BATTERY), rom(1, BATTERY));
    hack[0x1000] ^= 1;
    // Returns the progress that the ROM starts with, and saves this progress.
    let sitting = |rom: &[u8], progress: u8| {
        let mut stored = play(rom, &fs::read(&srm).unwrap_or_default());
        let started_with = std::mem::replace(&mut stored[99], progress);
        fs::write(&srm, stored).unwrap();
        started_with
    };
    let starts = [
        sitting(&original, 1),
        sitting(&hack, 50),
        sitting(&original, 2),
        sitting(&hack, 51),
    ];
    assert_eq!(starts, [0, 1, 1, 50]);
    let messages = HOST.take().messages;
    assert!(messages.len() == 1 && messages[0].contains("a copy of game.srm"));
}

#[test]
fn a_game_in_an_archive_keeps_its_files_beside_the_srm_that_the_front_end_loaded() {
    for (loaded, name) in [(&[][..], "a"), (&[1; 0x2000], "a"), (&[2; 0x2000], "Game")] {
        let _turn = start();
        let folder = offer_save_folder();
        fs::write(folder.path().join("Game.srm"), [2; 0x2000]).unwrap();
        if !loaded.is_empty() {
            fs::write(folder.path().join("a.srm"), [1; 0x2000]).unwrap();
        }
        play_as("roms/a.ZIP#more/Game.nes", &rom(4, BATTERY), loaded);
        let state = serialize(crate::retro_serialize_size()).unwrap();
        run(9);
        assert!(unserialize(&state));
        for ending in [".srm.owner", ".backups/game-1.srm"] {
            assert!(folder.path().join(format!("{name}{ending}")).exists());
        }
    }
}

#[test]
fn rewinding_backs_up_when_it_comes_to_a_change_and_running_ahead_hides_no_load() {
    for runs_ahead in [false, true] {
        let _turn = start();
        let folder = offer_save_folder();
        play(&rom(1, BATTERY), &[]);
        let state = || serialize(crate::retro_serialize_size()).unwrap();
        let early = state();
        run(9);
        let late = state();
        HOST.with_borrow_mut(|host| host.runs_ahead = runs_ahead);
        run(usize::from(runs_ahead));
        assert!(unserialize(&late));
        let backups = folder.path().join("game.backups");
        assert!(!backups.exists());

        HOST.with_borrow_mut(|host| host.runs_ahead = false);
        let newest = memory(MEMORY_SAVE_RAM);
        assert!(unserialize(&early));
        assert!(fs::read(backups.join("game-1.srm")).unwrap() == newest[..0x2000]);
    }
}

/// As RetroArch compresses a file, but with a single deflate block that is only stored.
fn compressed(file: &[u8]) -> Vec<u8> {
    let length = u16::try_from(file.len()).unwrap();
    let (low, high) = file.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65521;
        (low, (high + low) % 65521)
    });
    let block = [length.to_le_bytes(), (!length).to_le_bytes()].concat();
    let adler = (high << 16 | low).to_be_bytes();
    let zlib = [&[0x78, 1, 1], &block[..], file, &adler].concat();
    let sizes = [file.len(), file.len(), 0, zlib.len()].map(|size| (size as u32).to_le_bytes());
    [b"#RZIPv\x01#", sizes.as_flattened(), &zlib].concat()
}

#[test]
fn a_compressed_srm_changes_hands_whole_even_if_the_front_end_then_crashes() {
    let _turn = start();
    let folder = offer_save_folder();
    let srm = folder.path().join("game.srm");
    let (original, mut hack) = (rom(4, BATTERY), rom(4, BATTERY));
    hack[0x1000] ^= 1;
    play(&original, &[]);
    for (rom, progress) in [(&hack, 1), (&original, 50)] {
        fs::write(&srm, compressed(&[progress; 0x2000])).unwrap();
        play(rom, &[progress; 0x2000]);
    }
    assert_eq!(fs::read(srm).unwrap()[99], 1);
}

#[test]
fn a_save_with_no_record_of_its_owner_stays_the_unpatched_roms() {
    let _turn = start();
    let folder = offer_save_folder();
    let (original, mut hack) = (rom(4, BATTERY), rom(4, BATTERY));
    hack[0x1000] ^= 1;
    let path = folder.path().join("game.nes");
    fs::write(&path, &original).unwrap();
    let path = path.to_str().unwrap();
    assert_eq!(play_as(path, &hack, &[7; 0x2000])[99], 7);
    assert_eq!(play_as(path, &original, &[50; 0x2000])[99], 7);
}
