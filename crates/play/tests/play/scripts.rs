//! Input scripts, and the devices in them.

use nestegg::{Buttons, Device, Devices, Expansion, Port};
use nestegg_play::{DeviceChoice, Game, Input, InputError, InputScript, Setup};

use crate::rom;

fn script(text: &str) -> InputScript {
    InputScript::parse(text.as_bytes()).unwrap()
}

#[test]
fn buttons_are_held_and_reset_is_pressed_once() {
    let script = script("2 right+a left\n4 reset\n4 b\n");
    let played = [0, 2, 3, 4, 5].map(|frame| script.at(frame).to_string());
    assert_eq!(
        played,
        ["-", "a+right left", "a+right left", "b+reset", "b"]
    );
}

#[test]
fn the_way_a_script_is_typed_or_saved_changes_nothing() {
    let clean = script("1 a+b\n2 -\n");
    assert_eq!(script("\u{FEFF} 1\tA + B \r\n\r\n# rest\r2 - -"), clean);
    let utf16 = "\u{FEFF}1 a+b\r\n2 -".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    assert_eq!(InputScript::parse(&utf16), Ok(clean));
}

#[test]
fn mistakes_are_reported_with_their_line() {
    let backwards = InputError::OutOfOrder {
        frame: 4,
        previous: 5,
    };
    for (line, cause) in [
        ("9 jump", InputError::UnknownButton("jump".into())),
        ("9", InputError::PadCount(0)),
        ("9 a b up", InputError::PadCount(3)),
        ("-1 a", InputError::BadFrame("-1".into())),
        ("4 a", backwards),
    ] {
        let error = InputScript::parse(format!("5 a\n\n{line}").as_bytes());
        assert_eq!(error.map_err(|it| (it.line, it.cause)), Err((3, cause)));
    }
}

#[test]
fn the_random_player_follows_its_seed_and_keeps_what_came_before() {
    let played = |seed| {
        let mut script = script("3 select");
        script.play_randomly(seed, 10..5000);
        script
    };
    assert_eq!(played(1), played(1));
    assert_ne!(played(1), played(2));
    let script = played(1);
    assert_eq!(script.at(9), Buttons::SELECT.into());
    assert!(script.last_frame() < Some(5000));
    let pads = || (0..5000).map(|frame| script.at(frame).pads[0]);
    assert_eq!(pads().collect::<Buttons>(), Buttons::all());
    assert!(!pads().any(|pad| pad.contains(Buttons::LEFT | Buttons::RIGHT)));
}

#[test]
fn recording_over_the_past_drops_the_old_future() {
    let mut script = script("1 a\n5 b\n9 up");
    script.record(4, Buttons::A);
    script.record(6, Buttons::DOWN);
    assert_eq!(script.to_string(), "1 a\n6 down\n");
}

#[test]
fn every_device_is_written_as_it_is_read() {
    let text = "port1 arkanoid\nport2 zapper\nexpansion four-players\n\
                0 a+p3:b+knob:200+fire+reset p4:start+aim:0,239+mat:1+mat:12+mic\n\
                18446744073709551615 - aim:255,0+fire\n";
    assert_eq!(script(text).to_string(), text);
    assert_eq!(script(&text.to_uppercase()), script(text));
    let hands = script(text).at(9).peripherals.pointers;
    assert_eq!((hands[0].knob, hands[1].aim), (200, Some((0, 239))));
    assert_eq!(script("four-score").devices, DeviceChoice::FOUR_SCORE);
}

#[test]
fn mistakes_about_devices_are_named() {
    for (text, said) in [
        ("0 - aim:10,240", "to 255,239"),
        ("0 aim:10, 20", "no spaces"),
        ("0 knob:256", "from 0 to 255"),
        ("0 mat:0", "from 1 to 12"),
        ("0 p3:jump", "`jump` is not a button"),
        ("port2 gun", "use one of pad, zapper"),
        (
            "0 a\nport2 zapper",
            "line 2: devices are plugged in for the whole run",
        ),
    ] {
        let error = InputScript::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
    let shot = script("0 a\n7 - fire");
    let (pads, zapper) = (Devices::default(), Devices::from_nes2(8).unwrap());
    assert_eq!(shot.missing_device(pads), Some((7, "a Zapper in port 2")));
    assert_eq!(shot.missing_device(zapper), None);
}

#[test]
fn a_long_recording_holds_what_a_plain_list_does() {
    let (mut script, mut list) = (InputScript::default(), Vec::new());
    let mut random = oorandom::Rand32::new(1);
    for _ in 0..20_000 {
        let [back, pad, x, kind] = random.rand_u32().to_le_bytes();
        list.truncate(
            list.len()
                .saturating_sub(usize::from(back.saturating_sub(240))),
        );
        let mut input = Input::from(Buttons::from_bits_retain(pad & kind & 3));
        input.reset = kind == 0;
        input.peripherals.pointers[1].aim = (kind > 200).then_some((x, 7));
        script.record(list.len() as u64, input);
        list.push(input);
    }
    assert!(list.len() > 5000);
    assert!((0..).zip(&list).all(|(n, &input)| script.at(n) == input));
    assert_eq!(
        InputScript::parse(script.to_string().as_bytes()),
        Ok(script)
    );
}

#[test]
fn a_player_takes_over_a_pad_by_pressing_and_a_gun_by_firing() {
    let script = script("0 a b+aim:1,1\n9 a b+aim:2,2");
    let played = |frame, live| script.under(frame, Input::parse(live).unwrap()).to_string();
    assert_eq!(played(0, "up aim:5,5"), "up b+aim:1,1");
    assert_eq!(played(0, "- aim:5,5+fire"), "a b+aim:5,5+fire");
    assert_eq!(played(10, "- aim:5,5"), "a b+aim:5,5");
}

#[test]
fn an_option_beats_a_script_which_beats_the_header() {
    let zapper_game = [1, 1, 0, 8, 0, 0, 0, 0, 0, 0, 0, 8];
    let game = Game::open("", [rom(&zapper_game), vec![0; 0x2000]].concat()).unwrap();
    let mut setup = Setup::default();
    assert_eq!(game.power_on(&setup).devices(), game.devices());
    assert_eq!(game.devices().ports, [Device::Pad, Device::Zapper]);

    let mut script = script("port1 none\nexpansion arkanoid");
    setup.devices.ports[0] = Some(Device::PowerPad);
    script.settle(&mut setup);
    let mut console = game.power_on(&setup);
    script.start(&mut console);
    assert_eq!(console.devices().ports, [Device::PowerPad, Device::Zapper]);
    assert_eq!(console.devices().expansion, Expansion::Arkanoid);

    // A state brings its devices, unless it has only pads, as all had before there were others.
    let (chosen, state) = (console.devices(), console.save_state());
    console.set_devices(Devices::default());
    let old_state = console.save_state();
    let mut loaded = |state: &[u8], setup: &Setup| {
        game.load_state(&mut console, setup, state).unwrap();
        console.devices()
    };
    assert_eq!(loaded(&state, &Setup::default()), chosen);
    assert_eq!(loaded(&old_state, &Setup::default()), game.devices());
    setup.devices.ports[1] = Some(Device::Pad);
    assert_eq!(loaded(&state, &setup), chosen.with(Port::Two, Device::Pad));
}

#[test]
fn sides_and_tracks_change_for_one_frame_and_are_written_back() {
    let text = "5 a+side:2\n9 eject\n12 track:256\n";
    let script = InputScript::parse(text.as_bytes()).unwrap();
    assert_eq!(script.to_string(), text);
    let changes = [5, 6].map(|frame| script.at(frame).change);
    assert_eq!(changes, [Some(nestegg_play::Change::Side(1)), None]);
    assert!(InputScript::parse(b"5 side:0").is_err());
}

#[test]
fn a_recording_holds_its_overclock() {
    let game = Game::open("", rom(&[1])).unwrap();
    let mut setup = Setup::default();
    setup.overclock = Some(262);
    let mut session = nestegg_play::Session::new(game.clone(), setup);
    for word in ["-", "a", "power", "a"] {
        session.play_frame(Input::parse(word).unwrap());
    }
    let text = session.inputs().to_string();
    assert!(text.starts_with("overclock 262\n1 a\n"), "{text}");

    let replay = |choice| {
        let mut script = script(&text);
        let mut setup = Setup::default();
        setup.overclock = choice;
        script.settle(&mut setup);
        let mut console = game.power_on(&Setup::default());
        script.start(&mut console);
        for frame in 0..4 {
            script.at(frame).apply(&mut console);
            console.run_frame();
        }
        console
    };
    assert_eq!(replay(None).save_state(), session.console().save_state());
    assert_eq!(replay(Some(0)).overclock(), 0);

    for (text, advice) in [
        ("Overclock 1001", "from 0 to 1000"),
        ("overclock", "from 0 to 1000"),
        ("0 a\noverclock 5", "above the first frame"),
    ] {
        let error = InputScript::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}
