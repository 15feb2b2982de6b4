//! Going back in time, and the saved game that this would undo.

use nestegg::Buttons;
use nestegg_play::{Game, Input, Session, Setup};

fn start() -> Session {
    let game = Game::open("game.nes", crate::rom(&[1, 0, 0x02])).unwrap();
    Session::new(game, Setup::default())
}

fn play(session: &mut Session, frames: u32) {
    for _ in 0..frames {
        session.play_frame(Input::default());
    }
}

#[test]
fn rewinding_gives_back_each_earlier_frame_exactly() {
    let (mut session, mut past) = (start(), Vec::new());
    for frame in 0..45_u8 {
        let mut input = Input::from(Buttons::from_bits_retain(frame.wrapping_mul(37)));
        input.reset = frame == 23;
        session.play_frame(input);
        past.push(session.console().save_state());
    }
    past.pop();
    while session.rewind(1, |_| Ok(())).unwrap() {
        assert!(Some(session.console().save_state()) == past.pop());
    }
    assert!(past.is_empty());
    assert_eq!(session.inputs().last_frame(), None);
}

#[test]
fn nothing_goes_back_without_its_backup() {
    let mut session = start();
    play(&mut session, 5);
    let state = session.console().save_state();
    play(&mut session, 5);
    let before = session.console().clone();
    assert!(session.rewind(1, |_| Err("full".into())).is_err());
    assert!(session.load_state(&state, |_| Err("full".into())).is_err());
    assert!(session.frame() == 10 && *session.console() == before);
}

#[test]
fn a_load_and_a_power_cycle_can_be_undone() {
    let mut session = start();
    assert!(!session.undo(|_| Ok(())).unwrap());
    let state = session.console().save_state();
    play(&mut session, 5);
    let (before, saved) = (session.console().clone(), session.saved_game());
    session.load_state(&state, |_| Ok(())).unwrap();
    assert!(session.undo(|_| Ok(())).unwrap() && *session.console() == before);
    session.power_cycle();
    assert!(session.console().frame_count() == 0 && session.saved_game() == saved);
    assert!(session.undo(|_| Ok(())).unwrap() && *session.console() == before);
}

#[test]
fn resuming_is_offered_only_beside_its_own_saved_game() {
    let mut first = start();
    play(&mut first, 5);
    let (state, then) = (first.console().save_state(), first.saved_game().unwrap());
    play(&mut first, 5);
    for (file, is_offered) in [(then, true), (first.saved_game().unwrap(), false)] {
        let mut second = start();
        assert_eq!(second.load_saved_game(&file, None), None);
        assert_eq!(second.can_resume(&state), is_offered);
    }
}

#[test]
fn a_game_with_banks_that_it_never_uses_resumes_with_no_backup() {
    let mmc1 = || Game::open("game.nes", crate::rom(&[2, 0, 0x12])).unwrap();
    let [mut first, mut second] = [mmc1(), mmc1()].map(|it| Session::new(it, Setup::default()));
    play(&mut first, 5);
    let (state, file) = (first.console().save_state(), first.saved_game().unwrap());
    assert!(first.has_saved_game() && file.len() < first.save_format().unwrap().blank().len());
    assert_eq!(second.load_saved_game(&file, None), None);
    assert!(second.can_resume(&state));
    (second.load_state(&state, |_| Err("needless".into()))).unwrap();
}

#[test]
fn a_new_setup_changes_devices_at_once_and_the_region_at_power_on() {
    use nestegg::{Device, Region};

    let game = Game::open("", crate::rom(&[1])).unwrap();
    let mut session = Session::new(game, Setup::default());
    let mut setup = Setup::default();
    setup.region = Some(Region::Pal);
    for (choice, device) in [(Some(Device::Zapper), Device::Zapper), (None, Device::Pad)] {
        setup.devices.ports[1] = choice;
        session.set_setup(setup.clone());
        assert_eq!(session.console().devices().ports[1], device);
    }
    for (choice, lines) in [(Some(100), 100), (None, 0)] {
        setup.overclock = choice;
        session.set_setup(setup.clone());
        assert_eq!(session.console().overclock(), lines);
    }
    assert_eq!(session.console().region(), Region::Ntsc);
    session.power_cycle();
    assert_eq!(session.console().region(), Region::Pal);
}

#[test]
fn a_new_setup_keeps_the_past_unless_the_game_can_see_the_change() {
    let game = Game::open("", crate::rom(&[1])).unwrap();
    let mut session = Session::new(game, Setup::default());
    for (name, value, can_rewind) in [
        ("no_sprite_limit", "true", true),
        ("region", "pal", true),
        ("overclock", "66", false),
        ("port2", "zapper", false),
    ] {
        (0..3).for_each(|_| session.play_frame(Input::default()));
        let mut setup = session.setup().clone();
        let option = nestegg_play::ConsoleOption::named(name).unwrap();
        option.set(&mut setup, value).unwrap();
        session.set_setup(setup);
        assert_eq!(session.rewind(1, |_| Ok(())).unwrap(), can_rewind, "{name}");
        assert!(!session.console().frame().has_sprite_limit());
    }
}
