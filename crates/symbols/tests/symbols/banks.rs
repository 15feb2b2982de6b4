//! Pointers into banks.

use nestegg_symbols::{NameError, Scope};

use crate::failure;
use crate::program::Program;

const SOURCE: &str = r#"
typedef struct { char speed, jump; } Physics;
#pragma rodata-name (push, "BANK0")
const char near_tiles[4] = { 10, 11, 12, 23 };
#pragma rodata-name (pop)
#pragma rodata-name (push, "BANK1")
const Physics far_physics = { 20, 21 };
const char far_tiles[6] = { 22, 23, 24, 25, 26, 27 };
#pragma rodata-name (pop)
const Physics *physics = &far_physics;
const char *only_far = far_tiles + 4, *either = far_tiles, banks[] = { 0, 1 };
void switch_bank(void) { *(char *)(banks + 1) = 1; }
void main(void) {}
"#;

#[test]
fn a_pointer_does_not_read_the_wrong_bank() {
    let mut game = Program::in_c("-O", &[("main.c", SOURCE)]).harness();
    game.run_until("main", 10).unwrap();
    let far = [
        ("*far_tiles", 22),
        ("*(far_tiles + 1)", 23),
        ("(&far_tiles[1])[1]", 24),
        ("(&far_physics)->jump", 21),
        ("*(char *)&far_physics", 20),
        ("physics->jump", 21),
        ("only_far[1]", 27),
        ("*(only_far - 4)", 22),
    ];
    let scope = Scope::new(game.symbols(), game.console());
    let value = |text: &str| scope.evaluate(&text.parse().unwrap()).unwrap();
    for (text, _) in far {
        let found = value(text).number(game.console());
        assert!(
            matches!(found, Err(NameError::BankNotMapped { .. })),
            "{text}: {found:?}"
        );
    }
    let (_, pointee) = value("physics").children(game.console()).next().unwrap();
    assert_eq!(
        pointee.display(game.console()),
        "(`_far_physics` is not switched in)"
    );
    assert_eq!(
        value("*either").display(game.console()),
        "12 ($0C) in the bank that is switched in; the pointer may mean `_far_tiles` in another"
    );
    assert_eq!(value("*near_tiles").display(game.console()), "10 ($0A)");

    game.call("switch_bank", nestegg_romtest::Args::default())
        .unwrap();
    let scope = Scope::new(game.symbols(), game.console());
    for (text, expected) in far {
        assert_eq!(scope.number(&text.parse().unwrap()), Ok(expected), "{text}");
    }
}

#[test]
fn a_pointer_that_fits_several_banks_is_refused_where_they_differ() {
    let program = Program::in_c("-O", &[("main.c", SOURCE)]);
    for pair in [
        "'*either' = '> 0'",
        "'either[0]' = 12",
        "'*(either + 0)' = 12",
        "'either[1]-1' = 12",
        "word.'*either' = '> 0'",
        "near_tiles = '*either - 2'",
    ] {
        let found = failure(&program, &format!("expect = {{ {pair} }}")).expect(pair);
        assert!(found.contains("or `_far_tiles` in another"), "{found}");
    }
    for pair in [
        "'either[1]' = 23",
        "'*(char *)(unsigned)either' = 12",
        "either = 'far_tiles'",
    ] {
        assert_eq!(failure(&program, &format!("expect = {{ {pair} }}")), None);
    }

    let mut game = program.harness();
    game.run_until("main", 10).unwrap();
    let scope = Scope::new(game.symbols(), game.console());
    let condition = |text: &str| scope.number(&text.parse().unwrap());
    assert!(condition("*either == 22").is_err());
    assert_eq!(condition("either[1] == 23"), Ok(1));
}
