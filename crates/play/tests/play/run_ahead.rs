//! Run-ahead, on games whose lag is known.

use nestegg::Buttons;
use nestegg_play::{Game, Input, RunAhead, Session, Setup};

/// Where the game keeps how many frames it takes to show A, and B.
const LAGS: [u16; 2] = [0x20, 0x21];

/// A game that colours the screen by A and B as they were some frames ago. It also makes a sound
/// and changes its battery RAM by them.
fn game(lags: [u8; 2], run_ahead: RunAhead) -> Session {
    #[rustfmt::skip]
    let program = [
        0xA9, 0x80, 0x8D, 0x00, 0x20, 0x4C, 0x05, 0xF0, // turn NMI on, and wait
        0xA2, 0x07, 0xB5, 0x00, 0x95, 0x01, 0xCA, 0x10, 0xF9, // NMI: move $00-$07 up by one
        0xA9, 0x01, 0x8D, 0x16, 0x40, 0x4A, 0x8D, 0x16, 0x40, // strobe
        0xAD, 0x16, 0x40, 0x4A, 0xAD, 0x16, 0x40, 0x2A, 0x29, 0x03, 0x85, 0x00, // $00 = B, A
        0xAD, 0x16, 0x40, 0x29, 0x01, 0x8D, 0x01, 0x20, // Select turns the picture grey at once
        0xA5, 0x00, 0x8D, 0x11, 0x40, 0x6D, 0x00, 0x60, 0x8D, 0x00, 0x60, // to the DMC; add to $6000
        0xA6, 0x20, 0xB5, 0x00, 0x29, 0x01, 0x85, 0x10, // the old A
        0xA6, 0x21, 0xB5, 0x00, 0x29, 0x02, 0x05, 0x10, // and the old B
        0xA2, 0x3F, 0xA0, 0x00, 0x8E, 0x06, 0x20, 0x8C, 0x06, 0x20, 0x8D, 0x07, 0x20, // backdrop
        0x8C, 0x06, 0x20, 0x8C, 0x06, 0x20, 0x40,
    ];
    let mut rom = crate::rom(&[1, 0, 2]);
    let end = rom.len();
    rom[end - 0x1000..][..program.len()].copy_from_slice(&program);
    rom[end - 6] = 8;
    let mut session = Session::new(Game::open("", rom).unwrap(), Setup::default());
    session.set_run_ahead(run_ahead);
    set_lags(&mut session, lags);
    hold(&mut session, Buttons::empty(), 10);
    session
}

fn set_lags(session: &mut Session, lags: [u8; 2]) {
    for (address, lag) in LAGS.into_iter().zip(lags) {
        session.console_mut().poke(address, lag);
    }
}

/// Holds the buttons, and returns how many frames were shown before the picture changed.
fn hold(session: &mut Session, buttons: Buttons, frames: usize) -> Option<usize> {
    let before = session.shown().frame().clone();
    let mut lag = None;
    for frame in 0..frames {
        session.play_frame(buttons.into());
        session.look_ahead();
        if *session.shown().frame() != before {
            lag = lag.or(Some(frame));
        }
    }
    lag
}

#[test]
fn a_press_reaches_the_picture_sooner() {
    for lag in 0..=4 {
        for (run_ahead, removed) in [
            (RunAhead::Off, 0),
            (RunAhead::Frames(1), 1),
            (RunAhead::Frames(3), 3),
            (RunAhead::Auto, lag),
        ] {
            let mut session = game([lag; 2], run_ahead);
            let left = usize::from(lag.saturating_sub(removed));
            for buttons in [Buttons::A, Buttons::empty(), Buttons::B] {
                let measured = hold(&mut session, buttons, 8);
                assert_eq!(measured, Some(left), "lag {lag}, run-ahead {run_ahead}");
                assert_eq!(session.frames_ahead(), removed);
            }
        }
    }
}

#[test]
fn auto_goes_by_the_quickest_button() {
    let mut session = game([3, 1], RunAhead::Auto);
    assert_eq!(hold(&mut session, Buttons::A, 8), Some(2));
    assert_eq!(session.frames_ahead(), 1);
}

#[test]
fn a_quick_select_counts_only_when_it_is_pressed() {
    let mut session = game([2; 2], RunAhead::Auto);
    hold(&mut session, Buttons::A, 8);
    assert_eq!(session.frames_ahead(), 2);
    hold(&mut session, Buttons::A | Buttons::SELECT, 1);
    assert_eq!(session.frames_ahead(), 0);
}

#[test]
fn auto_falls_at_once_and_rises_slowly() {
    let mut session = game([3; 2], RunAhead::Auto);
    hold(&mut session, Buttons::A, 8);
    assert_eq!(session.frames_ahead(), 3);
    set_lags(&mut session, [1; 2]);
    hold(&mut session, Buttons::empty(), 1);
    assert_eq!(session.frames_ahead(), 1);

    set_lags(&mut session, [2; 2]);
    let chosen = [5, 10].map(|seconds| {
        for _ in 0..seconds {
            hold(&mut session, Buttons::A, 30);
            hold(&mut session, Buttons::empty(), 30);
        }
        session.frames_ahead()
    });
    assert_eq!(chosen, [1, 2]);
}

#[test]
fn nothing_changes_but_the_picture_that_is_shown() {
    for run_ahead in [RunAhead::Auto, RunAhead::Frames(4)] {
        let mut sessions = [RunAhead::Off, run_ahead].map(|setting| game([2; 2], setting));
        for frame in 0..100 {
            let mut input = Input::from(Buttons::from_bits_retain(frame / 3));
            input.reset = frame == 50;
            for session in &mut sessions {
                session.play_frame(input);
                session.look_ahead();
            }
            let [plain, ahead] = &sessions;
            assert_eq!(plain.console().samples(), ahead.console().samples());
            assert_eq!(plain.console().save_state(), ahead.console().save_state());
            assert_eq!(plain.saved_game(), ahead.saved_game());
            assert_eq!(plain.inputs(), ahead.inputs());
            assert!(plain.console().frame() == ahead.console().frame());
        }
    }
}

#[test]
fn the_picture_shown_is_the_one_to_come_with_cheats_a_zapper_and_an_overclock() {
    let mut setup = Setup::default();
    setup.overclock = Some(131);
    setup.no_sprite_limit = true;
    setup.devices.ports[1] = Some(nestegg::Device::Zapper);
    let cheat = nestegg_play::NamedCheat::parse("0021:04").unwrap();
    setup.cheats.0.push(cheat);
    let mut sessions = [RunAhead::Off, RunAhead::Frames(3)].map(|setting| game([1; 2], setting));
    for session in &mut sessions {
        session.set_setup(setup.clone());
    }
    for words in ["a aim:9,9+fire", "b aim:99,99", "a+b", "-"] {
        let input = Input::parse(words).unwrap();
        for session in &mut sessions {
            (0..3).for_each(|_| session.play_frame(input));
            assert!(session.rewind(2, |_| Ok(())).unwrap());
            session.play_frame(input);
            session.look_ahead();
        }
        let [plain, ahead] = &sessions;
        assert_eq!(plain.console().save_state(), ahead.console().save_state());
        let mut later = plain.console().clone();
        (0..3).for_each(|_| later.run_frame());
        assert!(ahead.shown().frame() == later.frame(), "{words}");
    }
}

#[test]
fn going_back_shows_the_real_console() {
    let mut session = game([2; 2], RunAhead::Frames(2));
    let state = session.console().save_state();
    hold(&mut session, Buttons::A, 5);
    session.rewind(1, |_| Ok(())).unwrap();
    session.look_ahead();
    assert!(session.shown() == session.console());
    hold(&mut session, Buttons::A, 1);
    assert!(session.shown() != session.console());
    session.load_state(&state, |_| Ok(())).unwrap();
    assert!(session.shown() == session.console());
}

#[test]
fn the_setting_is_read_as_it_is_written() {
    for run_ahead in RunAhead::ALL {
        assert_eq!(run_ahead.to_string().to_uppercase().parse(), Ok(run_ahead));
    }
    let error = "5".parse::<RunAhead>().unwrap_err().to_string();
    assert_eq!(
        error,
        "use off, auto, or a number of frames up to 4, not `5`"
    );
    #[cfg(feature = "toml")]
    for (value, run_ahead) in [
        (2.into(), RunAhead::Frames(2)),
        ("auto".into(), RunAhead::Auto),
    ] {
        assert_eq!(toml::Value::try_from(run_ahead).as_ref(), Ok(&value));
        assert_eq!(value.try_into(), Ok(run_ahead));
    }
}
