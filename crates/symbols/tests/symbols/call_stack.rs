//! The call stack, and the locals of each of its frames.

use std::ops::ControlFlow;

use nestegg_romtest::Harness;
use nestegg_symbols::{CallStack, Entry, Scope, run_observed};

use crate::program::Program;

/// Runs until the CPU arrives at a label or a line for this many times.
pub(crate) fn run_to(game: &mut Harness, place: &str, mut times: usize) -> CallStack {
    let targets = game.symbols().code(place).unwrap();
    let mut stack = CallStack::new(game.symbols(), game.console());
    while times > 0 {
        assert!(game.console().frame_count() < 20, "{place} is not reached");
        run_observed(game.console_mut(), |console, step| {
            stack.observe(console, step);
            times -= usize::from(targets.iter().any(|target| target.is_at(step.next)));
            if times == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
    }
    stack
}

#[test]
fn the_stack_leads_through_interrupts_and_banks() {
    let mut game = Program::new(
        r#".segment "BANK1"
        .proc far
        spin: jmp spin
        .endproc
        .code
        one: .byte 1
        reset: start_up
        picture_on
        put one, 1
        jsr far
        .proc nmi
        jsr music
        rti
        .endproc
        .proc music
        jmp note
        .endproc
        .proc note
        rts
        .endproc"#,
    )
    .harness();
    let stack = run_to(&mut game, "note", 2);
    let frames = stack.frames(game.console());
    let seen = frames.iter().map(|frame| {
        let line = game.symbols().source_at(frame.place).unwrap().line;
        (
            game.symbols().name_at(frame.routine).unwrap(),
            frame.entry,
            line,
        )
    });
    let expected = [
        ("note", Entry::Jump, 19),
        ("music", Entry::Call, 16),
        ("nmi", Entry::Nmi, 12),
        ("far", Entry::Call, 3),
        ("reset", Entry::Start, 10),
    ];
    assert_eq!(
        seen.collect::<Vec<_>>(),
        expected.map(|(name, entry, line)| (name.to_owned(), entry, line))
    );
    assert_eq!((stack.depth(), stack.interrupt_depth()), (5, 1));
    assert_eq!(
        game.symbols().code("game.s:3").unwrap()[0].rom_offset(),
        Some(0x4000)
    );
}

const LOCALS: &str = "
int total;
static void leaf(void) { ++total; }
int __cdecl__ plain(int first, char second) { leaf(); return first + second; }
int walk(int depth, char tag, long wide) {
    char outer = tag + 1;
    static unsigned char visits;
    register int quick;
    int pair[2];
    pair[0] = pair[1] = quick = depth * 100;
    ++visits;
    if (depth) {
        int inner = -depth;
        char outer = 9;
        total += inner + outer + walk(depth - 1, tag, wide + 1);
    } else {
        long other = wide;
        total += plain(300, 4) + other;
    }
    return outer + quick + pair[0];
}
void main(void) { walk(1, 50, 70000); }
";

#[test]
fn each_frame_has_the_locals_of_its_line() {
    for flags in ["-Oirs", "-O", "-t nes"] {
        let mut game = Program::in_c(flags, &[("main.c", LOCALS)]).harness();
        let stack = run_to(&mut game, "leaf", 1);
        let (symbols, console) = (game.symbols(), game.console());
        let frames = stack.frames(console);
        let locals = |depth: usize| {
            let locals = Scope::new(symbols, console)
                .in_frame(frames[depth])
                .locals();
            let shown = locals.iter().map(|(name, value)| {
                let shown = value
                    .number(console)
                    .map_or_else(|_| value.display(console), |it| it.to_string());
                format!("{name}={shown}")
            });
            shown.collect::<Vec<_>>().join(" ")
        };
        assert_eq!(locals(1), "first=300 second=4", "{flags}");
        assert_eq!(
            locals(2),
            "depth=0 tag=50 wide=70001 outer=51 visits=2 quick=0 pair=[0, 0] other=70001",
            "{flags}"
        );
        assert_eq!(
            locals(3),
            "depth=1 tag=50 wide=70000 visits=2 quick=100 pair=[100, 100] inner=-1 outer=9",
            "{flags}"
        );
        let scope = Scope::new(symbols, console).in_frame(frames[3]);
        assert_eq!(
            scope
                .number(&"pair[depth] + inner".parse().unwrap())
                .unwrap(),
            99
        );
        assert_eq!(game.read("walk::visits").unwrap(), 2);
    }
}

#[test]
fn locals_that_the_compiler_made_static_are_found() {
    let mut game = Program::in_c("-O -Cl", &[("main.c", LOCALS)]).harness();
    let stack = run_to(&mut game, "main.c:15", 1);
    let scope =
        Scope::new(game.symbols(), game.console()).in_frame(stack.frames(game.console())[0]);
    let number = |text: &str| scope.number(&text.parse().unwrap()).unwrap();
    assert_eq!(
        ["depth", "inner", "outer", "visits", "pair[1]"].map(number),
        [1, -1, 9, 1, 100]
    );
}
