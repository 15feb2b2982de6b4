//! The three kinds of symbol file.

use std::fs;

use nestegg_romtest::{Args, Check, Error, Harness, NameError, Symbols};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::program::Program;

const SOURCE: &str = r#"
.feature force_range
SPEED = -3
.export SPEED
.bss
_score: .res 2
count: .res 1
.segment "BANK0"
.proc first
    lda #10
loop: rts
count: rts
.endproc
.segment "BANK1"
.proc second
    lda #20
loop: rts
.endproc
.code
banks: .byte 0, 1
switch: sta banks,x
    rts
reset: jsr first
    put banks+1, 1
    jsr second
    forever
"#;

fn parse(text: &str) -> Symbols {
    Symbols::parse(text.as_bytes()).unwrap()
}

#[test]
fn a_debug_file_gives_scopes_constants_and_c_names() {
    let symbols = Symbols::open(Program::new(SOURCE).path("game.dbg")).unwrap();
    for (name, value) in [
        ("score", 0x300),
        ("_score + 1", 0x301),
        ("count", 0x302),
        ("first::count", 0x8003),
        ("program::first::count", 0x8003),
        ("SPEED", -3),
        ("-SPEED+$10-%11", 16),
    ] {
        assert_eq!(symbols.value(name), Ok(value), "{name}");
    }
    let error = |name| symbols.value(name).unwrap_err().to_string();
    assert!(
        error("loop").contains("`program::first::loop`"),
        "{}",
        error("loop")
    );
    assert_eq!(
        error("Scroe"),
        "no symbol is named `Scroe`; did you mean `score`?"
    );
    assert!(error("score*2").contains("no fixed address"));
    assert!(matches!(symbols.value("score+"), Err(NameError::Syntax(_))));
}

#[test]
fn banked_code_resolves_to_its_own_bank() {
    let program = Program::new(SOURCE);
    let rom = fs::read(program.path("game.nes")).unwrap();
    let mesen = parse(
        "P:0000:first\nNesPrgRom:4000:second:a comment: with colons\nP:C002:switch\nP:C003::only a comment",
    );
    for mut game in [program.harness(), Harness::new(&rom, mesen).unwrap()] {
        let cycles = |label| game.clone().run_until(label, 1).unwrap();
        assert!(cycles("first") < cycles("second"));
        assert_eq!(game.call("first", Args::default()).unwrap().a, 10);
        let error = game.call("second", Args::default()).unwrap_err();
        assert!(
            matches!(
                error,
                Error::Name(NameError::BankNotMapped {
                    rom_offset: 0x4000,
                    ..
                })
            ),
            "{error}"
        );
        game.call(
            "switch",
            Args {
                a: 1,
                x: 1,
                ..Args::default()
            },
        )
        .unwrap();
        assert_eq!(game.call("second", Args::default()).unwrap().a, 20);
    }
}

#[test]
fn a_label_file_gives_the_same_addresses() {
    let labels = Symbols::open(Program::new(SOURCE).path("labels.txt")).unwrap();
    assert_eq!(
        (labels.value("score"), labels.value("switch")),
        (Ok(0x300), Ok(0xC002))
    );
    assert_eq!(labels.value("SPEED"), Ok(-3));
    assert_eq!(parse("al FFFFFFFFFFFFFFFD .SPEED").value("SPEED"), Ok(-3));
    assert!(matches!(
        labels.value("count"),
        Err(NameError::Ambiguous { .. })
    ));
    assert_eq!(
        parse("\u{FEFF}al 018000 .far\r\n\r\nal 018000 .far \r\n").value("far"),
        Ok(0x8000)
    );
}

#[test]
fn mesen_labels_name_each_memory() {
    let symbols = parse(
        "R:0010-0011:speed\nS:0002:save\nNesWorkRam:2003:work\nG:2000:ctrl\nNesChrRom:0000:font",
    );
    let values = ["speed", "save", "work", "ctrl"].map(|name| symbols.value(name).unwrap());
    assert_eq!(values, [0x10, 0x6002, 0x6003, 0x2000]);
    assert_eq!(
        symbols.value("font"),
        Err(NameError::NoValue("font".into()))
    );
}

#[test]
fn a_c_program_is_reported_by_its_own_lines() {
    let program = Program::new("reset: forever");
    program.write("game.s", ".import _main\nreset: jsr _main\nforever");
    program.write(
        "main.c",
        "char from, to;\nvoid main(void) {\n    to = from;\n}\n",
    );
    program.write("runtime.s", ".export __STARTUP__: absolute = 1");
    for command in [
        "ca65 -g -D MAPPER=2 program.s",
        "cc65 -g -O main.c",
        "ca65 -g main.s",
        "ca65 runtime.s",
    ] {
        program.run(command);
    }
    program.run("ld65 -C program.cfg -o game.nes --dbgfile game.dbg program.o main.o runtime.o");
    let findings = Check::new(1).run(&program.harness()).findings;
    assert!(
        findings[0]
            .to_string()
            .contains("_main (main.c:3): reads $0300 _from,"),
        "{}",
        findings[0]
    );
}

#[test]
fn a_procs_name_ends_with_it_and_a_labels_does_not() {
    let program = Program::new("reset: nop\nlda $10\n.proc short\nnop\n.endproc\nlda $11\nforever");
    let findings = Check::new(1).run(&program.harness()).findings;
    let names: Vec<_> = findings
        .iter()
        .map(|finding| finding.symbol.as_deref())
        .collect();
    assert_eq!(names, [Some("reset+1"), None]);
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((128 << 20) + 1).unwrap();
    let error = Symbols::open(&file).unwrap_err().to_string();
    assert!(error.contains("limit of 128 MiB"), "{error}");
}

#[test]
fn a_file_of_another_kind_is_refused_with_its_line() {
    for text in [
        "al 8000 .a\n\nal 80G0 .b",
        "version major=2,minor=0\n\nsym id",
        "\n\n<xml>",
        "\n\nversion major=3",
    ] {
        assert_eq!(
            Symbols::parse(text.as_bytes()).unwrap_err().line,
            3,
            "{text}"
        );
    }
}

#[test]
fn no_change_to_a_debug_files_numbers_makes_a_panic() {
    let program = Program::new(SOURCE);
    let file = fs::read_to_string(program.path("game.dbg")).unwrap();
    let rom = fs::read(program.path("game.nes")).unwrap();
    let fields: Vec<&str> = file.split_inclusive(['=', ',', '\n']).collect();
    let numbers = prop::sample::select(
        &[
            "0,",
            "1,",
            "2,",
            "4294967295,",
            "-1,",
            "0xFFFFFFFFFFFFFFFF,",
        ][..],
    );
    let changes = prop::collection::vec((0..fields.len(), numbers), 1..60);
    let config = ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    proptest!(config, |(changes in changes)| {
        let mut fields = fields.clone();
        for (index, number) in changes {
            if fields[index].ends_with(',') {
                fields[index] = number;
            }
        }
        if let Ok(symbols) = Symbols::parse(fields.concat().as_bytes()) {
            let mut game = Harness::new(&rom, symbols).unwrap();
            let _ = (game.read("score+1"), game.read("loop"), game.run_until("$4000", 1));
        }
    });
}
