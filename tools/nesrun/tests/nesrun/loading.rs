//! ROM files as people have them, and `nesrun info`.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Folder, assert_says, rom};

fn write_zip(folder: &Folder, name: &str, entries: &[(&str, &[u8])]) {
    let mut zip = ZipWriter::new(File::create(folder.path(name)).unwrap());
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[track_caller]
fn assert_refused(folder: &Folder, name: &str, parts: &[&str]) {
    let said = folder.fail(&format!("{name} --headless --frames 1"), 1);
    assert_eq!(said.lines().count(), 1, "{said}");
    assert_says(&said, &[&[name], parts].concat());
}

#[test]
fn a_bad_rom_gets_one_line_with_the_cause_and_the_numbers() {
    let folder = Folder::new();
    let mut unsupported = rom::counter();
    unsupported[6..8].fill(0xF0);
    folder.write("a", "");
    folder.write("b", &rom::counter()[..1000]);
    folder.write("c", &rom::counter()[16..]);
    folder.write("d", unsupported);
    File::create(folder.path("e"))
        .unwrap()
        .set_len(70_000_000)
        .unwrap();
    assert_refused(&folder, "a", &["empty"]);
    assert_refused(&folder, "b", &["1000", "16400"]);
    assert_refused(&folder, "c", &["header"]);
    assert_refused(&folder, "d", &["mapper 255"]);
    assert_refused(&folder, "e", &["70000000", "64 MiB"]);
    assert_refused(&folder, "missing.nes", &[]);
}

#[test]
fn the_rom_in_a_zip_is_found_among_other_files() {
    let folder = Folder::new();
    let entries: [(_, &[u8]); 4] = [
        ("readme.txt", b"Enjoy"),
        ("Game.nes/", b""),
        ("__MACOSX/Game/._GAME.NES", b"metadata"),
        ("Game/GAME.NES", &rom::counter()),
    ];
    write_zip(&folder, "a.zip", &entries);
    assert!(folder.ram_after("a.zip --frames 9") == folder.ram_after("game.nes --frames 9"));
}

#[test]
fn a_zip_without_exactly_one_whole_rom_is_refused() {
    let folder = Folder::new();
    write_zip(&folder, "none.zip", &[("readme.txt", b"")]);
    write_zip(&folder, "two.zip", &[("a.nes", b""), ("b.nes", b"")]);
    folder.write("cut.zip", &folder.read("two.zip")[..50]);
    assert_refused(&folder, "none.zip", &["nothing that ends in .nes"]);
    assert_refused(&folder, "two.zip", &["a.nes", "b.nes"]);
    assert_refused(&folder, "cut.zip", &["damaged"]);
}

#[test]
fn the_size_limit_holds_for_what_a_zip_unpacks_to() {
    let folder = Folder::new();
    write_zip(&folder, "big.zip", &[("a.nes", &rom::counter())]);
    let mut zip = folder.read("big.zip");
    let listing = zip.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    zip[listing + 24..][..4].copy_from_slice(&70_000_000_u32.to_le_bytes());
    folder.write("big.zip", zip);
    assert_refused(&folder, "big.zip", &["70000000", "64 MiB"]);
}

#[test]
fn the_region_comes_from_the_option_else_the_header_else_the_name() {
    let folder = Folder::new();
    let mut dendy = rom::counter();
    (dendy[7], dendy[12]) = (0x08, 3);
    folder.write("header(E).nes", dendy);
    folder.write("name(E).nes", rom::counter());
    std::fs::create_dir(folder.path("(E)")).unwrap();
    folder.write("(E)/game.nes", rom::counter());
    write_zip(
        &folder,
        "inner.zip",
        &[("Game (Europe).nes", &rom::counter())],
    );
    write_zip(&folder, "outer(E).zip", &[("game.nes", &rom::counter())]);
    let sound = |words: String| {
        folder.run(&format!("{words} --headless --frames 5 --wav a.wav"));
        folder.read("a.wav")
    };
    for (words, region) in [
        ("header(E).nes --region ntsc", "ntsc"),
        ("header(E).nes", "dendy"),
        ("name(E).nes", "pal"),
        ("inner.zip", "pal"),
        ("outer(E).zip", "pal"),
        ("(E)/game.nes", "ntsc"),
    ] {
        let expected = sound(format!("game.nes --region {region}"));
        assert!(sound(words.to_owned()) == expected, "{words}");
    }
}

#[test]
fn info_describes_the_header() {
    let said = Folder::new().run("info game.nes");
    let lines = [
        "Mapper     0",
        "PRG ROM    16 KiB",
        "Battery    yes",
        "by default",
        "SHA-256",
    ];
    assert_says(&said, &lines);
}

/// A ROM of ours with the CRC-32 of a Namco 108 game, under a header that says MMC3.
const KNOWN_GAME: &[u8] =
    include_bytes!("../../../../tests/states/version-1/known-as-namco108.nes.gz");

#[test]
fn info_says_what_the_database_changed_unless_it_is_off() {
    let folder = Folder::new();
    let mut game = File::create(folder.path("known.nes")).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(KNOWN_GAME), &mut game).unwrap();
    assert_says(
        &folder.run("info known.nes"),
        &["changed mapper from 4 to 206"],
    );
    for (option, mapper, mirroring) in [("", 206, "horizontal"), ("--no-database", 4, "vertical")] {
        let said = folder.run(&format!("info known.nes --json {option}"));
        let info: serde_json::Value = serde_json::from_str(&said).unwrap();
        assert_eq!(info["mapper"], mapper);
        assert_eq!([&info["mirroring"], &info["region"]], [mirroring, "ntsc"]);
        // Only the MMC3 is given RAM, for the program to read its mark back from.
        let ram = folder.ram_after(&format!("known.nes --frames 9 {option}"));
        assert_eq!(ram[0x200] == 0xA1, mapper == 4);
    }
}

#[test]
fn a_doubtful_header_is_warned_of_and_runs() {
    let folder = Folder::new();
    let mut arcade = rom::counter();
    arcade[7] = 1;
    folder.write("a.nes", arcade);
    assert_says(&folder.run("info a.nes"), &["Warning", "Vs. System"]);
    let run = folder
        .command("a.nes --headless --frames 1")
        .output()
        .unwrap();
    assert!(run.status.success());
    assert_says(
        &String::from_utf8_lossy(&run.stderr),
        &["a.nes", "Vs. System"],
    );
}

#[test]
fn a_save_state_opens_as_the_core_pads_it_and_as_retroarch_wraps_and_compresses_it() {
    use std::io::Write;

    let folder = Folder::new();
    folder.run("game.nes --headless --frames 9 --save-state plain");
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let padded = [folder.read("plain"), vec![0; 4093]].concat();
    let blocks: [&[u8]; 4] = [
        b"RASTATE\x01ACHV\x03\0\0\0abc\0\0\0\0\0MEM ",
        &length(&padded),
        &padded,
        b"END ",
    ];
    let wrapped = blocks.concat();
    let mut compressed = [&b"#RZIPv\x01#\0\x10\0\0"[..], &length(&wrapped), &[0; 4]].concat();
    for chunk in wrapped.chunks(0x1000) {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(chunk).unwrap();
        let packed = encoder.finish().unwrap();
        compressed.extend(length(&packed).iter().chain(&packed));
    }
    for file in [padded, wrapped, compressed] {
        folder.write("theirs", file);
        folder.run("game.nes --headless --frames 0 --load-state theirs --save-state again");
        assert!(folder.read("again") == folder.read("plain"));
    }
}
