//! Calling routines and running to labels.

use nestegg_romtest::{Args, Error, NameError};

use crate::program::Program;

const SOURCE: &str = "
.zeropage
turns: .res 1
.code
reset:
    start_up
    picture_on
loop:
    wait_nmi
    inc turns
    jmp loop
double:
    pha
    pla
    asl
    rts
next_frame:
    wait_nmi
    rts
hang:
    forever
crash:
    .byte $02
";

#[test]
fn a_call_counts_cycles_and_stack_and_leaves_the_game_running() {
    let mut game = Program::new(SOURCE).harness();
    for frames in [0, 5] {
        game.run_frames(frames);
        let before = game.read("frames").unwrap();
        let returned = game
            .call(
                "double",
                Args {
                    a: 0xC0,
                    ..Args::default()
                },
            )
            .unwrap();
        assert_eq!(
            (returned.a, returned.carry, returned.negative),
            (0x80, true, true)
        );
        assert_eq!(
            (returned.cycles, returned.stack_bytes),
            (6 + 3 + 4 + 2 + 6, 3)
        );
        assert_eq!(game.read("frames").unwrap(), before, "no NMI ran");
    }
    game.run_frames(2);
    let turns = game.read("turns").unwrap();
    game.run_frames(3);
    assert_eq!(game.read("turns").unwrap(), turns + 3);
}

#[test]
fn a_routine_that_waits_for_an_nmi_gets_one() {
    let mut game = Program::new(SOURCE).harness();
    game.run_frames(5);
    let before = game.read("frames").unwrap();
    game.call("next_frame", Args::default()).unwrap();
    assert_eq!(game.read("frames").unwrap(), before + 1);
}

#[test]
fn running_to_a_label_stops_at_each_arrival() {
    let mut game = Program::new(SOURCE).harness();
    for turns in 0..3 {
        game.run_until("loop", 5).unwrap();
        assert_eq!(game.read("turns").unwrap(), turns);
    }
}

#[test]
fn what_cannot_finish_is_an_error() {
    let game = Program::new(SOURCE).harness();
    let error = game.clone().run_until("hang", 3).unwrap_err();
    assert!(
        matches!(error, Error::OutOfFrames { frames: 3, .. }),
        "{error}"
    );
    let error = game.clone().call("hang", Args::default()).unwrap_err();
    assert!(error.to_string().ends_with("hang (game.s:21)"), "{error}");
    let error = game.clone().call("crash", Args::default()).unwrap_err();
    assert!(matches!(error, Error::Jammed { .. }), "{error}");
    let error = game.clone().write("crash", 2).unwrap_err();
    assert!(
        matches!(error, Error::Name(NameError::NotRam { .. })),
        "{error}"
    );
}
