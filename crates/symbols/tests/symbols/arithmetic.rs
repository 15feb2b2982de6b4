//! C's types in expressions, checked against what cc65 compiles.

use std::fmt::Write;

use nestegg_symbols::Scope;
use oorandom::Rand32;

use crate::program::Program;

/// cc65 2.19 makes an `unsigned long` of a `long` and an `unsigned`, where C makes a `long`. So a
/// program has only one of the two, with the literals of that type.
const FAMILIES: [(&str, [&str; 4]); 2] = [
    ("long", ["40000", "65535", "0x10001", "7L"]),
    ("unsigned", ["0x8001", "0xffff", "7u", "0100001"]),
];
const TYPES: [&str; 4] = ["signed char", "unsigned char", "int", "unsigned long"];
const EDGES: [u32; 10] = [
    0,
    1,
    0x7F,
    0x80,
    0xFF,
    0x7FFF,
    0x8000,
    0xFFFF,
    0x8000_0001,
    u32::MAX,
];
const LITERALS: [&str; 6] = ["3", "32767", "0x7fff", "0xffffffff", "70000u", "7ul"];
const OPERATORS: [&str; 18] = [
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&&",
    "||",
];
const VARIABLES: usize = 15;
/// As many as fit in the test program's fixed bank.
const EXPRESSIONS: usize = 60;

/// An expression as it is typed into the debugger, and as it is given to cc65.
///
/// They differ where cc65 2.19 departs from C. It promotes an `unsigned char` to `unsigned`, and
/// gives a truth value a narrow type, so those get a cast to `int`.
struct Sample {
    typed: String,
    compiled: String,
}

struct Generator {
    random: Rand32,
    types: Vec<&'static str>,
    literals: Vec<&'static str>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.rand_range(0..choices.len() as u32) as usize]
    }

    fn operand(&mut self) -> Sample {
        let index = self.random.rand_range(0..VARIABLES as u32) as usize;
        let promotion = if self.types[index % self.types.len()].ends_with("char") {
            "(int)"
        } else {
            ""
        };
        Sample {
            typed: format!("v{index}"),
            compiled: format!("{promotion}v{index}"),
        }
    }

    fn expression(&mut self, depth: u32) -> Sample {
        if depth == 0 {
            return self.operand();
        }
        let left = self.expression(depth - 1);
        let right_depth = self.random.rand_range(0..depth);
        let right = self.expression(right_depth);
        let operator = self.pick(&OPERATORS);
        let ty = self.pick(&self.types.clone());
        let unary = self.pick(&["-", "~", "!"]);
        let literal = self.pick(&self.literals.clone());
        let (form, is_narrow) = match (self.random.rand_range(0..10), operator) {
            (0, _) => (format!("({ty})A"), ty.ends_with("char")),
            (1, _) => (format!("{unary} A"), unary == "!"),
            // cc65 2.19 fails to widen a first branch that is itself a `?:`.
            (2, _) => ("(v0 & 1) ? A : (int)B".to_owned(), false),
            (_, "<<" | ">>") => (format!("A {operator} (B & 15)"), false),
            (_, "/" | "%") => (format!("A {operator} (B | 1)"), false),
            (3..6, "+" | "-" | "*" | "&" | "|" | "^") => (format!("A {operator} {literal}"), false),
            _ => (
                format!("A {operator} B"),
                operator.len() == 2 || "<>".contains(operator),
            ),
        };
        let promotion = if is_narrow { "(int)" } else { "" };
        let fill = |left: &str, right: &str| form.replace('A', left).replace('B', right);
        Sample {
            typed: format!("({})", fill(&left.typed, &right.typed)),
            compiled: format!("{promotion}({})", fill(&left.compiled, &right.compiled)),
        }
    }
}

#[test]
fn generated_expressions_give_what_cc65_gives() {
    let mut differences = Vec::new();
    for seed in 0..12 {
        let (ty, literals) = FAMILIES[seed as usize % 2];
        let mut generator = Generator {
            random: Rand32::new(seed),
            types: [&TYPES[..], &[ty]].concat(),
            literals: [&LITERALS[..], &literals].concat(),
        };
        let mut source = format!("long results[{EXPRESSIONS}];\nchar sizes[{EXPRESSIONS}];\n");
        for index in 0..VARIABLES {
            let ty = generator.types[index % generator.types.len()];
            let value = if index < 6 {
                generator.pick(&EDGES)
            } else {
                generator.random.rand_u32()
            };
            writeln!(source, "{ty} v{index} = ({ty}){value:#x}ul;").unwrap();
        }
        source += "void done(void) {}\nvoid main(void) {\n";
        let samples: Vec<Sample> = (0..EXPRESSIONS as u32)
            .map(|index| generator.expression(1 + index % 3))
            .collect();
        for (index, Sample { compiled, .. }) in samples.iter().enumerate() {
            writeln!(
                source,
                "results[{index}] = {compiled}; sizes[{index}] = sizeof({compiled});"
            )
            .unwrap();
        }
        let mut game = Program::in_c("-t nes", &[("main.c", &(source + "done(); }"))]).harness();
        game.run_until("done", 60).unwrap();
        let scope = Scope::new(game.symbols(), game.console());
        let number = |text: String| scope.number(&text.parse().unwrap()).unwrap();
        for (index, Sample { typed, .. }) in samples.iter().enumerate() {
            let ours = (
                number(typed.clone()) as i32,
                number(format!("sizeof(+{typed})")),
            );
            let cc65s = (
                number(format!("results[{index}]")) as i32,
                number(format!("sizes[{index}]")),
            );
            if ours != cc65s {
                differences.push(format!(
                    "seed {seed}: {typed} is {ours:?}, and {cc65s:?} to cc65"
                ));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

const SOURCE: &str = "
#define u8 unsigned char
#define ALL_BUT_ONE (~1u)
#define MINUTE (60 * 1000)
#define COUNT (sizeof(coins) / sizeof coins[0])
typedef signed char Step;
typedef struct Coin { u8 x; int worth; } Coin;
Coin coins[3] = { { 1, -2 }, { 3, 400 } };
unsigned big = 60000, zero = 0;
unsigned long clock = 60000;
u8 lives = 3;
void *anything = &coins[1];
void main(void) {}
";

#[test]
fn casts_sizeof_and_literals_follow_c() {
    let mut game = Program::in_c("-O", &[("main.c", SOURCE)]).harness();
    game.run_until("main", 10).unwrap();
    let scope = Scope::new(game.symbols(), game.console());
    let number = |text: &str| scope.number(&text.parse()?);
    for (text, expected) in [
        ("big > -1", 0),
        ("big > -1L", 1),
        ("big + big", 54464),
        ("-1L < big", 1),
        ("zero - 1", 65535),
        ("lives - 4", -1),
        ("200 * 200", -25536),
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("010 + 'A'", 73),
        ("ppu.scanline > -1", 1),
        ("(Step)big", 96),
        ("2 * (u8) - 1", 510),
        ("2 * (lives) - 1", 5),
        ("(const unsigned char)-1", 255),
        ("((Coin *)anything)->worth", 400),
        ("((struct Coin *)anything + (zero - 1))->worth", -2),
        ("*(u8 *)&big", 0x60),
        ("sizeof(Coin) * 10 + sizeof coins[0].worth", 32),
        ("sizeof(coins) + sizeof(long) + sizeof(Coin *)", 15),
        ("sizeof(40000) * 10 + sizeof(0x8000)", 42),
        ("COUNT", 3),
        ("ALL_BUT_ONE", 65534),
        ("zero ? 1 / zero : lives?-1:0u", 65535),
    ] {
        assert_eq!(number(text), Ok(expected), "{text}");
    }
    for (text, message) in [
        ("lives << 16", "a shift by more bits"),
        ("(Coni *)anything", "no type is named `Coni`"),
        ("(Coin)big", "cannot cast to `struct Coin`"),
        ("08", "cannot read"),
    ] {
        let error = number(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_test_files_arithmetic_wraps_around_only_in_a_cast() {
    let program = Program::in_c("-O", &[("main.c", SOURCE)]);
    for pair in [
        "clock = '60 * 1000'",
        "clock = 'MINUTE'",
        "clock = '< [big] * 2'",
        "clock = '< 1 << 16'",
        "lives = '> [zero] - 1'",
        "lives = '(u8)259'",
        "lives = 'sizeof(Coin)'",
        "'coins[1].worth' = '0400'",
    ] {
        assert_eq!(
            crate::failure(&program, &format!("expect = {{ {pair} }}")),
            None
        );
    }
}
