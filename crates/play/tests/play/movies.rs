//! Other programs' recordings.

use std::io::{Cursor, Write};

use nestegg::{Buttons, Port, RamFill, Region};
use nestegg_play::{Game, InputScript, Setup};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::rom;

const FM2: &str = "version 3\nemuVersion 22020\ncomment a|b\nport0 1\nport2 0\n";
const PAD_KEYS: &str = "#P1 Up|P1 Down|P1 Left|P1 Right|P1 Start|P1 Select|P1 B|P1 A|";

/// The movie as a script on one line, or the error.
fn read(name: &str, file: impl AsRef<[u8]>) -> String {
    match InputScript::parse_named(name, file.as_ref()) {
        Ok(script) => script.to_string().replace('\n', "; "),
        Err(error) => error.to_string(),
    }
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn bk2(header: &str, keys: &str, rows: &str) -> Vec<u8> {
    let log = format!("[Input]\r\nLogKey:{keys}\r\n{rows}\r\n[/Input]\r\n");
    zip(&[("Header.txt", header), ("Input Log.txt", &log)])
}

#[test]
fn an_fm2_is_the_same_as_text_in_binary_and_zipped() {
    let expected = "port1 pad; port2 zapper; expansion none; \
                    0 a+right aim:9,200; 1 start+reset fire; 2 -; ";
    let rows =
        "|2|R      A|009 200 0 0 0||\n|0|........|000 000 0 0 0||\n|1|....T...|009 200 2 5 7||";
    let text = format!("{FM2}port1 2\n{rows}");
    assert_eq!(read("a.fm2", &text), expected);
    let windows = format!("\u{FEFF}{text}\n\n").replace('\n', "\r\n");
    assert_eq!(read("A.FM2", &windows), expected);
    assert_eq!(read("a.zip", zip(&[("a.fm2", &text)])), expected);

    let mut binary = format!("{FM2}port1 2\nbinary 1\nlength 3\n|").into_bytes();
    for row in [
        [2, 0x81, 9, 200, 0, 0],
        [0; 6],
        [1, 8, 9, 200, 2, 5],
        [9; 6],
    ] {
        binary.extend(row.into_iter().chain([0; 8]));
    }
    assert_eq!(read("a.fm2", binary), expected);
}

#[test]
fn an_fm2s_trigger_follows_its_fourth_number() {
    // FCEUX 2.6.5 leaves the third at 1 after the first click.
    let rows = ["0 0", "0 0", "1 2", "1 1", "1 0", "1 5", "1 0"];
    let rows = rows.map(|numbers| format!("|0|........|9 9 {numbers} 0||\n"));
    let script = read("a.fm2", format!("{FM2}port1 2\n{}", rows.concat()));
    let shots = "1 - aim:9,9+fire; 3 - aim:9,9; 4 - aim:9,9+fire; 5 - aim:9,9; 6 -; ";
    assert!(script.ends_with(shots), "{script}");
}

/// Plays an `.fm2` whose rows hold their own numbers on pad 1, and these commands. The game waits
/// for two vblanks, and then notes the pad in each NMI. Returns those notes, and the byte at `$704`.
fn rows_read(commands: &[(u8, u8)], mut setup: Setup) -> (Vec<u8>, u8) {
    let mut image = rom(&[1]);
    let wait = [0x2C, 2, 0x20, 0x10, 0xFB];
    let enable_nmi = [0xA9, 0x80, 0x8D, 0, 0x20, 0xD0, 0xFE];
    let start = [&wait[..3], &wait, &wait, &enable_nmi].concat();
    let strobe = [0xA9, 1, 0x8D, 0x16, 0x40, 0x4A, 0x8D, 0x16, 0x40];
    // lda $4016; lsr; ror $12
    let read_pad = [0xAD, 0x16, 0x40, 0x4A, 0x66, 0x12].repeat(8);
    // ldx $11; lda $12; sta $300,x; inc $11; inc $704; rti
    let note = [
        0xA6, 0x11, 0xA5, 0x12, 0x9D, 0, 3, 0xE6, 0x11, 0xEE, 4, 7, 0x40,
    ];
    let nmi = [&strobe[..], &read_pad, &note].concat();
    // sei; cld; ldx #$FF; txs
    let start = [&[0x78, 0xD8, 0xA2, 0xFF, 0x9A], &start[..]].concat();
    image[0x3010..][..start.len()].copy_from_slice(&start);
    image[0x3110..][..nmi.len()].copy_from_slice(&nmi);
    image[0x400A..][..2].copy_from_slice(&[0, 0xF1]);

    let row = |row: u8| {
        let command = commands.iter().find(|command| command.0 == row);
        let marks = format!("{row:08b}").replace('0', ".");
        format!(
            "|{}|{marks}|........||\n",
            command.map_or(0, |command| command.1)
        )
    };
    let file: String = std::iter::once(FM2.to_owned())
        .chain((0..18).map(row))
        .collect();
    let mut movie = InputScript::parse_named("a.fm2", file.as_bytes()).unwrap();
    assert_eq!(
        InputScript::parse(movie.to_string().as_bytes())
            .unwrap()
            .to_string(),
        movie.to_string()
    );
    movie.settle(&mut setup);
    let mut console = Game::open("", image).unwrap().power_on(&setup);
    movie.start(&mut console);
    for frame in 0..movie.last_frame().unwrap() {
        movie.at(frame).apply(&mut console);
        console.run_frame();
    }
    let ram = console.ram();
    (ram[0x300..][..ram[0x11].into()].to_vec(), ram[0x704])
}

/// The rows are those that FCEUX 2.6.5 gives such a game.
#[test]
fn an_fm2_stays_in_step_across_a_reset_or_a_power_cycle() {
    let rows = |commands| rows_read(commands, Setup::default());
    assert_eq!(rows(&[]).0, (4..18).collect::<Vec<_>>());
    assert_eq!(rows(&[(0, 1)]), rows(&[]));
    assert_eq!(rows(&[(0, 2)]), rows(&[]));
    assert_eq!(rows(&[(1, 1)]).0, (5..18).collect::<Vec<_>>());
    assert_eq!(rows(&[(1, 2)]).0, (5..18).collect::<Vec<_>>());
    assert_eq!(rows(&[(10, 1)]).0, [4, 5, 6, 7, 8, 9, 14, 15, 16, 17]);
    assert_eq!(rows(&[(10, 1), (11, 1)]).0, [4, 5, 6, 7, 8, 9, 15, 16, 17]);
    // RAM is filled again, so the count at $704 starts from $FF.
    assert_eq!(rows(&[(10, 2)]), (vec![14, 15, 16, 17], 3));
    assert_eq!(rows(&[(10, 3)]), rows(&[(10, 2)]));

    let mut noisy = Setup::default();
    noisy.ram_fill = RamFill::Random(1);
    let count = |commands| rows_read(commands, noisy.clone()).1;
    assert_eq!(count(&[]).wrapping_sub(count(&[(10, 2)])), 14 - 4);
}

#[test]
fn a_bk2_of_stable_retro_has_its_own_order_of_buttons() {
    let keys = "P1 A|P1 Right|P1 Left|P1 Down|P1 Up|P1 Start|P1 Select|P1 B|";
    let retro = |log: &str, more: &[(&str, &str)]| {
        let header = ("Header.txt", "MovieVersion Retro\nPlatform NES\n");
        let log = format!("[Input]\n{log}\n[/Input]\n");
        read(
            "a.bk2",
            zip(&[&[header, ("Input Log.txt", &log)], more].concat()),
        )
    };
    let one = format!("{keys}\n|..|........|\n|..|.R..U..B|");
    let expected = "port1 pad; port2 pad; expansion none; 2 b+up+right; 3 -; ";
    assert_eq!(retro(&one, &[]), expected);
    let two = format!("{keys}{}\n|..|A....S..|..LD..s.|", keys.replace("P1", "P2"));
    assert!(retro(&two, &[]).ends_with("1 a+start select+down+left; 2 -; "));
    assert!(retro(&one, &[("Core.bin", "state")]).contains("save state of stable-retro"));
}

#[test]
fn an_fm2_has_four_pads_or_a_microphone() {
    let four = format!(
        "{FM2}fourscore 1\n{}",
        "|0|.......A|......B.|...U....|R.......||\n".repeat(2)
    );
    assert!(read("a.fm2", four).ends_with("0 a+p3:up b+p4:right; 1 -; "));
    let shout = format!(
        "{FM2}microphone 1\n{}",
        "|0|........|....T..A||\n".repeat(2)
    );
    assert!(read("a.fm2", shout).ends_with("0 - a+mic; 1 -; "));
}

#[test]
fn a_bk2_follows_its_log_key_or_does_without() {
    let keys = format!("#Power|Reset|{PAD_KEYS}#P2 Zapper X|P2 Zapper Y|P2 Fire|");
    let rows = "|..|U......A|  128,   96,.|\r\n|.r|....S...|    0,  239,F|";
    assert_eq!(
        read("a.bk2", bk2("Platform NES", &keys, rows)),
        "port1 pad; port2 zapper; expansion none; \
         0 a+up aim:128,96; 1 start+reset aim:0,239+fire; 2 -; "
    );
    let rows = "|..|........|........|\n|.P|........|........|\n|..|.....s..|......B.|";
    assert_eq!(
        read("a.bk2", bk2("", "", rows)),
        "port1 pad; port2 pad; expansion none; 1 select b; 2 -; "
    );
    let pasted = bk2("", "", "|..|........|\n|..|.......A|........|");
    assert!(read("a.bk2", pasted).ends_with("port2 none; expansion none; 1 a; 2 -; "));
}

#[test]
fn a_movie_sets_the_region_and_ram_unless_the_user_does() {
    let game = Game::open("", rom(&[1])).unwrap();
    let start = |name, file: &[u8], mut setup| {
        let mut movie = InputScript::parse_named(name, file).unwrap();
        movie.settle(&mut setup);
        let mut console = game.power_on(&setup);
        movie.start(&mut console);
        (console.region(), console.ram()[0x703], console.ram()[0x704])
    };
    let (pal, mut setup) = (format!("{FM2}palFlag 1\n"), Setup::default());
    assert_eq!(
        start("a.fm2", pal.as_bytes(), setup.clone()),
        (Region::Pal, 0, 0xFF)
    );
    let settings = r#"{"RegionOverride": 3, "InitialWRamStatePattern": [0x12, 52]}"#;
    let dendy = zip(&[
        ("Header.txt", ""),
        ("SyncSettings.json", settings),
        ("Input Log.txt", ""),
    ]);
    assert_eq!(
        start("a.bk2", &dendy, setup.clone()),
        (Region::Dendy, 52, 0x12)
    );
    (setup.region, setup.ram_fill) = (Some(Region::Ntsc), RamFill::Ones);
    assert_eq!(
        start("a.fm2", pal.as_bytes(), setup),
        (Region::Ntsc, 0xFF, 0xFF)
    );
}

#[test]
fn an_r08_feeds_the_pads_at_the_first_strobe() {
    let mut image = rom(&[1]);
    // lda #1; sta $4016; jam
    image[16 + 0x3000..][..6].copy_from_slice(&[0xA9, 1, 0x8D, 0x16, 0x40, 0x02]);
    let mut console = nestegg::Console::new(&image).unwrap();
    let movie = InputScript::parse_named("a.r08", &[0x80, 0x01, 0, 0]).unwrap();
    movie.start(&mut console);
    console.run_frame();
    movie.at(1).apply(&mut console);
    let pads = [Port::One, Port::Two].map(|port| console.buttons(port));
    assert_eq!(pads, [Buttons::A, Buttons::RIGHT]);
}

#[test]
fn what_cannot_be_played_is_named() {
    let fm2 = |rest: &str| read("a.fm2", format!("{FM2}port1 0\n{rest}"));
    let paddle = format!("#Power|Reset|{PAD_KEYS}#P2 Paddle|P2 Fire|");
    let pressed = "|0|.......A|||\n".repeat(2);
    for (error, said) in [
        (read("a.fm2", "120 start"), "not an .fm2"),
        (fm2("savestate base64:AAAA"), "starts from a state"),
        (fm2(&format!("{pressed}|0|....")), "frame 2 of the movie"),
        (fm2("|4|........|||"), "changes a disk"),
        (read("a.bk2", bk2("Platform GB", "", "")), "is for the GB"),
        (
            read("a.bk2", bk2("", &paddle, "|..|........|   80,.|")),
            "`P2 Paddle`",
        ),
        (
            read("a.bk2", bk2("", "", "|..|........|\n|..|...")),
            "frame 1",
        ),
        (read("a.bk2", "[Input]"), "zip file is damaged"),
        (read("a.r08", [0; 3]), "two bytes for each strobe"),
        (
            read("a.r08", vec![0; InputScript::MAX_MOVIE_SIZE + 2]),
            "64 MiB",
        ),
    ] {
        assert!(error.contains(said), "{error}");
    }
}
