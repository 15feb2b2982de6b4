//! Names that could be taken for something else: a constant for a variable, or a struct for a chip.

use std::fs;

use nestegg_symbols::{Place, Scope};

use crate::failure;
use crate::program::Program;

fn assert_refused(program: &Program, step: &str, message: &str) {
    let found = failure(program, step).expect(step);
    assert!(found.contains(message), "{step}: {found}");
}

#[test]
fn a_constant_is_never_taken_for_a_variable() {
    let program = Program::new(
        ".struct Actor\nkind .byte\ndx .byte\n.endstruct
        .enum State\nIDLE\nBUSY\n.endenum
        gravity = 3\nUNUSED = 4\nSLOT = 5\nNAMETABLE = $2040
        old_score = $20\nOAM = $0200
        .bss\nhero: .tag Actor
        .code\nreset: start_up
        put old_score, gravity\nsta OAM+1\nlda frames + SLOT\nlda frames + Actor::dx\nsta hero + Actor::dx
        main: forever",
    );
    for key in [
        "Actor::dx",
        "gravity",
        "UNUSED",
        "SLOT",
        "BUSY",
        "gravity+1",
        "[gravity]",
        "word.gravity",
        "gravity[1]",
        "BUSY+SLOT*2",
    ] {
        for step in ["set", "expect", "until"] {
            assert_refused(
                &program,
                &format!("{step} = {{ '{key}' = 0 }}"),
                "not a variable",
            );
        }
    }
    assert_refused(&program, "expect = { dx = 0 }", "did you mean `Actor::dx`?");
    assert_refused(
        &program,
        "expect = { gravity = [0, 0] }",
        "write `*gravity`",
    );
    assert_refused(
        &program,
        "expect = { frames = '[gravity]' }",
        "not a variable",
    );
    assert_refused(&program, "call = 'UNUSED'", "not a variable");
    for step in [
        "expect = { old_score = 'gravity', 'OAM+1' = 3, OAM = [0, 3] }",
        "expect = { 'hero+Actor::dx' = 0, '$1D+gravity' = 3, video.NAMETABLE = 0 }",
        "set = { '*UNUSED' = [7, 1] }, expect = { '$04' = 7, word.'*UNUSED' = 263 }",
    ] {
        assert_eq!(failure(&program, step), None, "{step}");
    }
    let game = program.harness();
    assert!(game.read("gravity").is_err());
    assert!(
        Scope::new(game.symbols(), game.console())
            .locate(&"SLOT".parse().unwrap())
            .is_err()
    );
    assert_eq!(game.symbols().value("Actor::dx+gravity"), Ok(4));

    fs::remove_file(program.path("game.dbg")).unwrap();
    program.write("game.lbl", "al 0003 .LIMIT\nal 0020 ._SCORE\nal C000 .main");
    assert_refused(&program, "expect = { LIMIT = 0 }", "not a variable");
    assert_eq!(program.harness().address("SCORE").unwrap(), 0x20);
}

#[test]
fn a_games_own_struct_wins_over_a_chip() {
    let source = "#define LIMIT 9\nenum { IDLE, BUSY };
        struct { char scroll_x; } ppu = { 33 };
        struct Cpu { char a; } opponent = { 44 }, *cpu = &opponent;
        struct { char mode; } video = { 55 };
        char sound = 1, word = 2, mode = 3;
        void main(void) {}";
    let program = Program::in_c("-O", &[("main.c", source)]);
    for step in [
        "expect = { ppu.scroll_x = 33, cpu.a = 44, video.mode = 55 }",
        "expect = { '@ppu.scroll_x' = 0, '@cpu'.pc = 'main', '@video.$2000' = 0 }",
        "expect = { sound.noise = false, word.word = 0x0302 }",
        "set = { cpu.a = 1 }, expect = { opponent.a = 1 }",
    ] {
        assert_eq!(failure(&program, step), None, "{step}");
    }
    assert_refused(
        &program,
        "expect = { ppu.scanline = 0 }",
        "write `@ppu.scanline`",
    );
    assert_refused(&program, "expect = { LIMIT = 0 }", "not a variable");
    assert_refused(&program, "set = { BUSY = 0 }", "not a variable");

    fs::remove_file(program.path("main.c")).unwrap();
    assert_refused(&program, "expect = { cpu.a = 0 }", "no C source gives");
}

#[test]
fn an_assembled_array_has_its_length_and_its_end_names_nothing() {
    let source = "typedef struct { char kind; int x; } Actor;
        extern Actor slots[];
        Actor hero;
        void main(void) { hero.x = slots[1].x; }";
    let program = Program::in_c("-O", &[("main.c", "void main(void) {}")]);
    program.write("main.c", source);
    program.write("pool.s", ".export pool, limit\n.bss\npool: .res 24\nlimit:");
    program.write("alias.s", ".import pool, limit\n.export _slots := pool");
    for command in [
        "cc65 -g main.c",
        "ca65 -g main.s",
        "ca65 -g pool.s",
        "ca65 -g alias.s",
    ] {
        program.run(command);
    }
    program.run("ld65 -C program.cfg -o game.nes --dbgfile game.dbg program.o pool.o main.o alias.o nes.lib");
    let game = program.harness();
    let (symbols, console) = (game.symbols(), game.console());
    let slots = Scope::new(symbols, console)
        .evaluate(&"slots".parse().unwrap())
        .unwrap();
    assert_eq!(slots.children(console).count(), 8);
    assert_eq!(slots.addresses(console).len(), 24);
    let place = |name| Place::new(console, game.address(name).unwrap());
    assert_eq!(symbols.name_at(place("limit+1")).unwrap(), "_hero+1");
    assert_eq!(
        ["limit+1", "limit+2", "pool+6"].map(|name| symbols.part_at(place(name)).unwrap()),
        ["hero.x", "hero.x+1", "slots[2].kind"]
    );
}

#[test]
fn bit_fields_are_laid_out_as_by_cc65() {
    let source = "typedef unsigned Bits;
        struct { unsigned a : 3; unsigned : 2; unsigned b : 4; char c; } one;
        struct { unsigned int : 4; Bits a : 3, : 0, b : 4; } two;
        struct { char x; Bits : 1; Bits a : 3; } three;
        char sizes[] = { sizeof one, sizeof two, sizeof three };
        void done(void) {}
        void main(void) {
            one.a = 5; one.b = 9; one.c = 7; two.a = 6; two.b = 11; three.x = 1; three.a = 2; done();
        }";
    let mut game = Program::in_c("-t nes", &[("main.c", source)]).harness();
    game.run_until("done", 10).unwrap();
    let scope = Scope::new(game.symbols(), game.console());
    let values =
        ["one", "two", "three"].map(|name| scope.evaluate(&name.parse().unwrap()).unwrap());
    assert_eq!(
        values.each_ref().map(|value| value.display(game.console())),
        ["{a: 5, b: 9, c: 7}", "{a: 6, b: 11}", "{x: 1, a: 2}"]
    );
    assert_eq!(
        values.map(|value| value.size().unwrap() as u8)[..],
        game.read_bytes("sizes", 3).unwrap()
    );
}

#[test]
fn a_test_cannot_pass_on_a_byte_that_it_did_not_name() {
    let source = "#define COUNT 4\nchar coins[COUNT], after, last = COUNT;\nvoid main(void) {}";
    let program = Program::in_c("-O", &[("main.c", source)]);
    for key in ["coins[COUNT]", "coins[2 + 2]", "coins[last]"] {
        let step = format!("expect = {{ '{key}' = 0 }}");
        assert_refused(&program, &step, "has no element 4");
    }
    assert_refused(&program, "expect = { '-after' = 0 }", "a calculation");
    let empty = "expect = { last = 4, coins = {} }";
    assert_refused(&program, empty, "`coins` needs at least one value");
    let in_range = "expect = { 'coins[COUNT - 1]' = 0, 'coins[last - 1]' = 0 }";
    assert_eq!(failure(&program, in_range), None);
}
