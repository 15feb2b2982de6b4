//! Test files.

use std::fs;

use nestegg_romtest::{Failure, Outcome, RunOptions, Suite, write_junit};

use crate::program::Program;

/// Holding A counts `x_pos` up and changes the backdrop to match.
const SOURCE: &str = "
LIMIT = 40
.bss
x_pos: .res 1
speed: .res 2
.code
reset:
    start_up
    picture_on
loop:
    wait_nmi
    set_ppu_address $3F00
    lda x_pos
    sta $2007
    put $4016, 1
    lda $4016
    lsr
    bcc loop
moved:
    inc x_pos
    jmp loop
add:
    adc x_pos
    rts
";

fn file(steps: &str) -> String {
    format!(
        "rom = 'game.nes'\nsetup = [{{ until = 'loop' }}, {{ wait = 1 }}]\n[[case]]\nname = 'a <case>'\nsteps = [\n{steps}\n]"
    )
}

fn run(program: &Program, text: &str, options: &RunOptions) -> Vec<Outcome> {
    Suite::open(program.write("test.toml", text))
        .unwrap()
        .run(options)
}

fn failure(program: &Program, steps: &str) -> Option<Failure> {
    run(program, &file(steps), &RunOptions::default())
        .remove(0)
        .failure
}

#[test]
fn every_kind_of_step_passes() {
    let program = Program::new(SOURCE);
    program.write("walk.in", "0 a\n3 -");
    for steps in [
        "{ hold = 'a', wait = 5 }, { hold = '-', wait = 5, expect = { x_pos = 5 } }",
        "{ press = 'a', expect = { x_pos = 2 } }",
        "{ hold = 'a' }, { press = 'b', expect = { x_pos = 4 } }",
        "{ play = 'walk.in', expect = { x_pos = 3 } }",
        "{ hold = 'a', until = 'moved', max_cycles = 100 }, { expect = { cpu.pc = 'moved' } }",
        "{ hold = 'a', until = { x_pos = 'LIMIT' }, within = 40 }",
        "{ set = { word.speed = -2 }, expect = { speed = [0xFE, 255], word.speed = '-3..-1', 'speed+1' = -1 } }",
        "{ set = { '$0300' = [7, 1] }, wait = 1, expect = { x_pos = '> 6', speed = '!= 0', video.'$3F00' = 7 } }",
        "{ set = { x_pos = 200, cpu.a = 55, cpu.carry = true }, call = 'add', max_cycles = 16 },
         { expect = { cpu.a = 0, cpu.zero = true, cpu.carry = true } }",
        "{ hold = 'a', until = 'game.s:20' }, { expect = { cpu.pc = 'moved' } }",
        "{ set = { speed = 300 }, expect = { speed = 300, byte.speed = 44, word.speed = '> 44' } }",
        "{ set = { speed = 7, x_pos = 9 }, expect = { speed = 7, x_pos = '> [speed]' } }",
        "{ set = { word.speed = '&x_pos' }, expect = { speed = 0x300 } }",
        "{ set = { x_pos = 1, speed = 0x700 }, expect = { 'speed+[x_pos]' = 7 } }",
        "{ set = { cpu.y = 9 }, wait = 2, expect = { cpu.y = 9 } }",
    ] {
        assert_eq!(failure(&program, steps), None, "{steps}");
    }
}

#[test]
fn a_failure_gives_its_line_and_what_was_expected_and_found() {
    let program = Program::new(SOURCE);
    for (step, message) in [
        (
            "{ expect = { x_pos = 17 } }",
            "x_pos: expected 17 ($11), found 0 ($00)",
        ),
        (
            "{ expect = { speed = [0, 'LIMIT'] } }",
            "speed+1: expected LIMIT = 40 ($28), found 0 ($00)",
        ),
        (
            "{ expect = { word.speed = '< -1' } }",
            "word.speed: expected < -1, found 0 ($0000)",
        ),
        (
            "{ call = 'add', max_cycles = 15 }",
            "`add` took 16 cycles; expected at most 15",
        ),
        (
            "{ until = 'moved', within = 3 }",
            "gave up waiting for `moved` after 3 frames",
        ),
        (
            "{ until = { x_pos = 1 }, within = 3 }",
            "gave up waiting after 3 frames\nx_pos: expected 1",
        ),
        (
            "{ set = { speed = [32, 1] }, expect = { speed = 32 } }",
            "`speed` is ambiguous: it has 2 bytes, and holds 288, the first 32; \
             write `word.speed` for 16 bits, or `byte.speed` for the first byte",
        ),
        (
            "{ set = { speed = 288 } }, { set = { speed = 5 } }",
            "`speed` is ambiguous: it has 2 bytes, and the others would change too",
        ),
        (
            "{ set = { x_pos = 5, speed = 200 }, expect = { x_pos = '> [speed]' } }",
            "x_pos: expected > [speed] = 200 ($C8), found 5 ($05)",
        ),
        ("{ set = { add = 1 } }", "cannot set `add`"),
        (
            "{ set = { x_pos = 2, cpu.pc = 'x_pos' }, wait = 1 }",
            "the CPU jammed at $0300 x_pos",
        ),
    ] {
        let failure = failure(&program, &format!("{{ wait = 1 }},\n{step}")).expect(step);
        assert!(failure.message.starts_with(message), "{}", failure.message);
        assert_eq!(failure.line, Some(7));
        assert!(failure.pictures[0].is_file());
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_before_anything_runs() {
    let program = Program::new(SOURCE);
    let long_name = format!("{{ expect = {{ '{}0' = [0, 0] }} }}", "0+".repeat(128));
    for (step, message) in [
        (long_name.as_str(), "limit of 256 bytes"),
        ("{ wiat = 1 }", "unknown field `wiat`"),
        ("{ expect = { 'x_pos > 2' = false } }", "names no memory"),
        ("{ expect = { 'byte.speed & 4' = 0 } }", "names no memory"),
        ("{ expect = { '$0300+x_pos' = 0 } }", "write `[x_pos]`"),
        ("{ wait = '1' }", "invalid type"),
        ("{ wait = 99999999999 }", "over the limit"),
        ("{ wait = 1", "inline table"),
        ("{ hold = “a” }", "curly quotes"),
        ("{}", "does nothing"),
        ("{ wait = 1, within = 2 }", "`within` goes with"),
        ("{ hold = 'jump' }", "`jump` is not a button"),
        ("{ expect = { xpos = 1 } }", "did you mean `x_pos`?"),
        ("{ expect = { x_pos = 300 } }", "write `word.x_pos`"),
        (
            "{ expect = { x_pos = '> speed' } }",
            "write `[speed]` for what it holds, or `&speed` for",
        ),
        (
            "{ set = { sound.noise = true } }",
            "can be expected, but not set",
        ),
        (
            "{ until = 'game.s:1' }",
            "game.s:1 has no code; the next line with some is 8",
        ),
        ("{ until = 'other.s:1' }", "no source file `other.s`"),
        ("{ expect = { speed.low = 3 } }", "\"speed+1\""),
        ("{ expect = { cpu.q = 3 } }", "the CPU has no `q`"),
        ("{ expect = {} }", "at least one"),
        ("{ expect = { speed = [] } }", "at least one"),
        ("{ set = { speed = '> 3' } }", "only to one value"),
        ("{ play = 'missing.in' }", "missing.in"),
        ("{ screen = 'game.nes' }", ".png"),
    ] {
        let text = file(&format!("{{ wait = 1 }},\n{step}")).replace("\n]", "]");
        let error = Suite::open(program.write("test.toml", text))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("test.toml:7: ") && error.contains(message),
            "{step}: {error}"
        );
    }
}

#[test]
fn no_value_for_any_key_makes_a_panic() {
    let program = Program::new(SOURCE);
    let keys = [
        "x_pos",
        "word.speed",
        "word.'$FFFF'",
        "video.'$FFFF'",
        "cpu.pc",
        "cpu.s",
        "cpu.zero",
        "''",
        "'x_pos-$7FFFFFFFFFFFFFFF-9'",
    ];
    let values = [
        "0",
        "-9223372036854775808",
        "1.5",
        "''",
        "'<'",
        "'<=>1'",
        "'..'",
        "'é'",
        "'9..1'",
        "[[1]]",
        "[{}]",
        "{ a = 1 }",
    ];
    for (key, value) in keys.iter().flat_map(|key| values.map(|value| (key, value))) {
        let text = file(&format!(
            "{{ set = {{ {key} = {value} }}, expect = {{ {key} = {value} }} }}"
        ));
        match Suite::open(program.write("test.toml", text)) {
            Ok(suite) => assert_eq!(suite.run(&RunOptions::default()).len(), 1),
            Err(error) => assert!(error.to_string().contains("test.toml:6: "), "{error}"),
        }
    }
}

#[test]
fn steps_may_be_tables_and_the_file_may_come_from_windows() {
    let text = "\u{FEFF}rom = '.\\game.nes'\n[[case]]\nname = 'long'\n[[case.steps]]\nset.x_pos = 3\nexpect.x_pos = 4\n";
    let utf16: Vec<u8> = text
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let program = Program::new(SOURCE);
    let outcomes = Suite::open(program.write("test.toml", utf16))
        .unwrap()
        .run(&RunOptions::default());
    assert_eq!(outcomes[0].failure.as_ref().unwrap().line, Some(6));
}

#[test]
fn screens_are_accepted_compared_and_diffed() {
    let program = Program::new(SOURCE);
    let screen = |colour| {
        format!("{{ set = {{ x_pos = {colour} }}, wait = 2, screen = 'shots/still.png' }}")
    };
    let update = |steps: &str| {
        let mut options = RunOptions::default();
        options.update = true;
        run(&program, &file(steps), &options).remove(0)
    };
    assert!(
        failure(&program, &screen(1))
            .unwrap()
            .message
            .contains("--update")
    );
    assert_eq!(
        update(&screen(1)).updated,
        [program.path("shots/still.png")]
    );
    assert!(update(&screen(1)).updated.is_empty());
    assert_eq!(failure(&program, &screen(1)), None);

    let failure = failure(&program, &screen(2)).unwrap();
    assert!(
        failure.message.contains("in 61440 pixels"),
        "{}",
        failure.message
    );
    assert!(failure.pictures[1].ends_with("failures/test-1-a--case-.diff.png"));
    assert_ne!(
        fs::read(&failure.pictures[0]).unwrap(),
        fs::read(&failure.pictures[1]).unwrap()
    );
    let clash = update(&format!("{}, {}", screen(1), screen(2)))
        .failure
        .unwrap();
    assert!(clash.message.contains("its own file"), "{}", clash.message);
}

#[test]
fn cases_are_independent_filtered_and_written_as_junit() {
    let program = Program::new(SOURCE);
    let text = file("{ set = { x_pos = 1 } }")
        + "\n[[case]]\nname = \"b\\u0001\"\nsteps = [{ expect = { x_pos = '> 0' } }]";
    let mut xml = Vec::new();
    let mut options = RunOptions::default();
    write_junit(&run(&program, &text, &options), &mut xml).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    for part in [
        r#"tests="2" failures="1" errors="0" time="0."#,
        "name=\"a &lt;case&gt;\"",
        "name=\"b\u{FFFD}\"",
        "<failure message=\"x_pos: expected &gt; 0",
    ] {
        assert!(xml.contains(part), "{part} in {xml}");
    }
    options.filter = "case".into();
    assert_eq!(run(&program, &text, &options).len(), 1);
}

#[test]
fn a_rom_that_reports_on_itself_runs_as_it_is() {
    let verdict = |code| {
        let program = Program::on_board(
            4,
            &format!(
                "reset: put $A001, $80\nlda $6000\ncmp #$81\nbeq again\nput $6000, $81
             put $6001, $DE\nput $6002, $B0\nput $6003, $61\nforever
             again: put $6004, 'n'\nput $6005, 'o'\nput $6000, {code}\nforever"
            ),
        );
        let outcome = Suite::open(program.path("game.nes"))
            .unwrap()
            .run(&RunOptions::default())
            .remove(0);
        outcome.failure.map(|failure| failure.message)
    };
    assert_eq!(verdict(0), None);
    assert_eq!(verdict(3).unwrap(), "the ROM reports failure 3\nno");
}

#[test]
fn a_file_can_ask_for_the_ppus_warm_up() {
    let program = Program::new("reset: put frames, 0\nput $2000, $80\nforever");
    for (key, frames) in [("", "'> 0'"), ("warm_up = true", "0")] {
        let text = format!(
            "rom = 'game.nes'\n{key}\n[[case]]\nname = 'x'\nsteps = [{{ wait = 3, expect.frames = {frames} }}]"
        );
        assert_eq!(
            run(&program, &text, &RunOptions::default())[0].failure,
            None
        );
    }
}

#[test]
fn a_test_can_expect_that_a_channel_plays() {
    let program = Program::new(
        "reset: start_up\npicture_on\nloop: jmp loop
         beep: put $4015, $0F\nput $4004, $9F\nput $4006, $80\nput $4007, $00\nrts
         whisper: put $4015, $0F\nput $400C, $30\nput $400F, $08\nrts",
    );
    let plays =
        "{ call = 'beep' }, { wait = 1, expect = { sound = { pulse2 = true, pulse1 = false } } },
                 { until = { sound.pulse2 = false }, within = 6 }";
    assert_eq!(failure(&program, plays), None);
    let silent = "{ call = 'whisper' }, { wait = 1, expect = { sound.noise = true } }";
    assert_eq!(
        failure(&program, silent).unwrap().message,
        "sound.noise: expected true, found false"
    );
}

#[test]
fn no_picture_replaces_a_source_or_what_is_no_screenshot() {
    let program = Program::new(SOURCE);
    let mut game = program.harness();
    game.run_frames(5);
    let title = game.screen().to_png();
    let mut tileset = Vec::new();
    let mut writer = png::Encoder::new(&mut tileset, 8, 8)
        .write_header()
        .unwrap();
    writer.write_image_data(&[0; 64]).unwrap();
    drop(writer);
    fs::create_dir(program.path("failures")).unwrap();
    let mut options = RunOptions::default();
    options.update = true;
    options.protected = vec![
        program.path("title.png"),
        program.path("failures/test-1-a--case-.png"),
    ];
    fs::write(&options.protected[1], &title).unwrap();
    for (name, contents, message) in [
        ("failures/../title.png", &title, "it is read by this run"),
        ("tiles.png", &tileset, "--update replaces only screenshots"),
    ] {
        let path = program.write(name, contents);
        let steps = format!("{{ set = {{ x_pos = 1 }}, wait = 2, screen = '{name}' }}");
        let failure = run(&program, &file(&steps), &options)
            .remove(0)
            .failure
            .unwrap();
        assert!(failure.message.contains(message), "{}", failure.message);
        assert_eq!(fs::read(path).unwrap(), *contents);
        assert_eq!(fs::read(&options.protected[1]).unwrap(), title);
    }
}

#[test]
fn a_file_runs_on_a_renamed_rom_and_its_symbols() {
    let program = Program::new(SOURCE);
    let text = "symbols = 'game.dbg'\n".to_owned() + &file("{ expect = { x_pos = 0 } }");
    for (old, new) in [("game.nes", "v1.2.nes"), ("game.dbg", "v1.2.dbg")] {
        fs::rename(program.path(old), program.path(new)).unwrap();
    }
    let suite = Suite::open_with_rom(program.write("test.toml", text), program.path("v1.2.nes"));
    suite.unwrap().assert_passes();
}

#[test]
fn a_file_takes_the_consoles_options() {
    let program = Program::new(SOURCE);
    let text = "ram_fill = 'ff'\n".to_owned() + &file("{ expect = { word.speed = 0xFFFF } }");
    assert_eq!(
        run(&program, &text, &RunOptions::default())[0].failure,
        None
    );
}
