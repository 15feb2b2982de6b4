//! C types, and expressions over them.

use nestegg_romtest::{Harness, Scope};

use crate::program::Program;

const HEADER: &str = "
#ifndef GAME_H
#define GAME_H
#include <stdint.h>
#define u8 unsigned char /* a macro as a type */
#define TWICE(n) ((n) * \\
    2)
#define COINS TWICE(1) + 1
#if defined(COINS) && COINS > 2
typedef int16_t Speed;
#else
typedef char Speed;
#endif
typedef enum { TITLE, PLAYING = 1 << 2, OVER } State;
typedef struct Coin Coin;
struct Coin { u8 x, y; Speed dy; unsigned taken : 1; unsigned worth : 9; Coin *next; };
void __fastcall__ prototype(u8 a);
#endif
";

const SOURCE: &str = "
#include \"game.h\"
#include \"game.h\"
struct { signed char x; union { unsigned both; u8 half[2]; } y; } player = { -3, { 0x1234 } };
Coin coins[COINS] = { { 1, 2, -300, 0, 5, &coins[1] }, { 3, 4, 5, 1, 400, 0 } };
State state = OVER;
unsigned score = 288;
unsigned long clock = 100000;
static u8 grid[2][sizeof(Coin) / 2] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } };
const char name[] = \"hen\\n\";
int speeds[2] = { 1, -1 };
u8 lives = 3, *cursor = &grid[1][1];
void main(void) {
    lives = 3;
}
";

fn program() -> Program {
    Program::in_c("-O", &[("game.h", HEADER), ("main.c", SOURCE)])
}

fn started(program: &Program) -> Harness {
    let mut game = program.harness();
    game.run_until("main.c:14", 10).unwrap();
    game
}

#[test]
fn expressions_follow_the_sources_types() {
    let game = started(&program());
    let scope = Scope::new(game.symbols(), game.console());
    for (text, expected) in [
        ("player.x", -3),
        ("player.y.half[1]", 0x12),
        ("coins[0].dy", -300),
        ("coins[1].taken && !coins[0].taken", 1),
        ("coins[0].next->worth", 400),
        ("coins[lives - 2].y", 4),
        ("&coins[2] - coins", 2),
        ("state == OVER", 1),
        ("OVER + COINS * 2", 11),
        ("score", 288),
        ("byte.score", 32),
        ("clock % 7", 5),
        ("grid[1][2]", 7),
        ("*cursor + cursor[1] + *(cursor + 2)", 21),
        ("*(1 + speeds)", -1),
        ("[grid + 1]", 2),
        ("name[3]", 10),
        ("%101 | $10 | 0x20", 0x35),
        ("cpu.pc == main", 1),
        ("ppu.frame", 2),
        ("coins[1].next && 1 / 0", 0),
    ] {
        assert_eq!(
            scope.number(&text.parse().unwrap()).unwrap(),
            expected,
            "{text}"
        );
    }
    for (text, message) in [
        ("coins[3].x", "`struct Coin[3]` has no element 3"),
        (
            "coins[0].z",
            "has no field `z`; it has x, y, dy, taken, worth, next",
        ),
        ("coins.x", "index it first"),
        ("player + 1", "not one number"),
        ("PLAYNG", "did you mean `PLAYING`?"),
        ("1 / 0", "division by zero"),
    ] {
        let error = scope
            .number(&text.parse().unwrap())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
    assert_eq!(
        game.address("coins[1].dy").unwrap(),
        game.address("coins+10").unwrap()
    );
}

#[test]
fn values_are_shown_taken_apart_and_set() {
    let mut game = started(&program());
    let value = |game: &Harness, text: &str| {
        Scope::new(game.symbols(), game.console())
            .evaluate(&text.parse().unwrap())
            .unwrap()
    };
    value(&game, "coins[1].worth")
        .set(game.console_mut(), 511)
        .unwrap();
    assert!(
        value(&game, "coins[1].worth")
            .set(game.console_mut(), 512)
            .is_err()
    );
    assert!(value(&game, "name[0]").set(game.console_mut(), 1).is_err());
    for (text, ty, shown) in [
        (
            "coins[1]",
            "struct Coin",
            "{x: 3, y: 4, dy: 5, taken: 1, worth: 511, next: $0000}",
        ),
        ("state", "State", "OVER (5)"),
        ("player.x", "signed char", "-3 ($FD)"),
        (
            "grid",
            "unsigned char[2][4]",
            "[[1, 2, 3, 4], [5, 6, 7, 8]]",
        ),
        ("frames", "byte", "0 ($00)"),
    ] {
        let value = value(&game, text);
        assert_eq!(
            (&*value.type_name(), &*value.display(game.console())),
            (ty, shown)
        );
    }
    let next = value(&game, "coins[0].next");
    let (name, pointee) = next.children(game.console()).next().unwrap();
    assert_eq!((&*name, pointee.size()), ("*", Some(8)));
    let globals = Scope::new(game.symbols(), game.console()).globals();
    let names: Vec<&str> = globals.iter().map(|global| &*global.0).collect();
    assert!(
        names.starts_with(&["player"]) && names.contains(&"frames") && names.contains(&"grid"),
        "{names:?}"
    );
}

#[test]
fn a_test_reads_a_variable_at_its_own_width_or_is_refused() {
    let program = program();
    let outcome = |step: &str| crate::failure(&program, step);
    for step in [
        "expect = { score = 288, clock = 100000, state = 'OVER', player.x = '< 0' }",
        "expect = { player = 253 }",
        "expect = { 'coins[1].taken' = true, coins = [{ x = 1 }, { dy = 5 }], grid = [[1, 2], [5]] }",
        "expect = { score = [32, 1], 'coins[0]' = [1, 2], word.speeds = [1, -1], cursor = 'grid+5' }",
        "set = { score = 5, 'coins[0].taken' = 1 }, expect = { word.score = 5, 'coins[0].worth' = 5 }",
        "expect = { lives = 'COINS', 'coins[1].x' = '[lives]', 'coins[0].y' = '< coins[1].y' }",
    ] {
        assert_eq!(outcome(step), None, "{step}");
    }
    for (step, message) in [
        (
            "expect = { score = 32 }",
            "score: expected 32 ($0020), found 288 ($0120)",
        ),
        (
            "expect = { state = 'TITLE' }",
            "state: expected TITLE (0), found OVER (5)",
        ),
        (
            "expect = { lives = '< score' }",
            "write `[score]` for what it holds",
        ),
        (
            "expect = { speeds = [1, 0] }",
            "write `byte.speeds` for bytes, `word.speeds` for",
        ),
        ("set = { 'coins[0].taken' = 2 }", "2 does not fit"),
    ] {
        let found = outcome(step).expect(step);
        assert!(found.contains(message), "{step}: {found}");
    }
}

#[test]
fn a_type_that_does_not_fit_what_was_linked_is_not_trusted() {
    let program = program();
    program.write("game.h", HEADER.replace("u8 x, y;", "long x, y;"));
    let game = started(&program);
    assert!(
        game.address("coins[1].y")
            .unwrap_err()
            .to_string()
            .contains("no C source gives")
    );
    assert!(game.address("player.y").is_ok());
}

#[test]
fn source_that_grows_or_nests_without_end_gives_no_types_and_no_crash() {
    let program = program();
    let doubling: Vec<String> = (0..30)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n + 1))
        .collect();
    for source in [
        doubling.concat() + "int score[M0];",
        "#include \"main.c\"\n".repeat(3),
        format!("int score[{}1{}];", "(".repeat(5000), ")".repeat(5000)),
        format!(
            "{} int x; {} score;",
            "struct {".repeat(2000),
            "} y;".repeat(2000)
        ),
        format!("void main(void) {}{}", "{".repeat(5000), "}".repeat(5000)),
    ] {
        program.write("main.c", source);
        assert!(program.harness().address("score.x").is_err());
    }
}
