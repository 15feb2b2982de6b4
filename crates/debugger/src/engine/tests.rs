use nestegg::Buttons;

use super::*;

const SUM: u16 = 0x10;
const PRESSES: u16 = 0x11;

/// Each NMI adds 1 to `SUM`. While A is held it adds 2, and counts in `PRESSES`.
fn engine() -> Engine {
    engine_playing("")
}

fn engine_playing(script: &str) -> Engine {
    let reset = [0xA9, 0x80, 0x8D, 0x00, 0x20, 0x4C, 0x05, 0xC0]; // NMI on; JMP *
    let nmi = [
        0xA9, 0x01, 0x8D, 0x16, 0x40, 0x4A, 0x8D, 0x16, 0x40, // strobe the pads
        0xAD, 0x16, 0x40, 0x4A, 0x90, 0x02, 0xE6, 0x11, // LDA $4016; LSR; BCC +2; INC PRESSES
        0xA5, 0x10, 0x69, 0x01, 0x85, 0x10, 0x40, // LDA SUM; ADC #1; STA SUM; RTI
    ];
    let mut rom = [b"NES\x1A\x01\0\0\0\0\0\0\0\0\0\0\0", &reset[..], &nmi].concat();
    rom.resize(16 + 0x3FFA, 0);
    rom.extend([0x08, 0xC0, 0x00, 0xC0, 0x08, 0xC0]);
    let mut harness = Harness::new(&rom, Symbols::default()).unwrap();
    silence(harness.console_mut());
    Engine::new(&harness, script.parse().unwrap())
}

fn play(engine: &mut Engine, frames: u64, buttons: Buttons) {
    engine.go_forwards();
    for _ in 0..frames {
        assert!(engine.advance(buttons.into()).is_none());
    }
    engine.pause();
}

fn finish(engine: &mut Engine) -> Stopped {
    let stopped = (0..2000).find_map(|_| engine.advance(Input::default()));
    stopped.expect("it stops")
}

fn back_to_write(engine: &mut Engine, address: u16) -> Stopped {
    let trigger = Trigger::Data {
        ranges: vec![address..=address],
        reads: false,
        writes: true,
    };
    (engine.breakpoints).replace(&Group::Data, vec![(trigger, Rule::default())]);
    engine.go_backwards();
    let stopped = finish(engine);
    engine.breakpoints.replace(&Group::Data, Vec::new());
    stopped
}

fn set_sum(engine: &mut Engine, value: u8) {
    let edited = engine.edit(|console| {
        console.poke(SUM, value);
        Ok(())
    });
    edited.unwrap();
}

fn step(engine: &mut Engine, step: Step) {
    engine.step(step, false).unwrap();
    assert_eq!(finish(engine).reason, Reason::Step);
}

#[test]
fn stepping_back_passes_through_the_states_of_stepping_forwards() {
    let mut engine = engine();
    // Across a checkpoint, the end of a frame, an NMI and an edit.
    play(&mut engine, 20, Buttons::A);
    (0..3).for_each(|_| step(&mut engine, Step::Back));
    let mut states = Vec::new();
    for count in 0..20 {
        if count == 9 {
            set_sum(&mut engine, 200);
        }
        states.push(engine.console().clone());
        step(&mut engine, Step::In);
    }
    for state in states.iter().rev() {
        step(&mut engine, Step::Back);
        assert!(engine.console() == state, "at cycle {}", state.cycles());
    }
}

#[test]
fn the_past_plays_again_with_its_live_input_and_its_edits() {
    let mut engine = engine();
    play(&mut engine, 25, Buttons::empty());
    play(&mut engine, 3, Buttons::A);
    play(&mut engine, 5, Buttons::empty());
    set_sum(&mut engine, 100);
    play(&mut engine, 30, Buttons::empty());
    let end = engine.console().clone();

    assert_eq!(back_to_write(&mut engine, PRESSES).reason, Reason::Data);
    assert_eq!(
        (engine.timeline.now.frame, engine.console().peek(PRESSES)),
        (27, 2)
    );
    play(&mut engine, 63 - 27, Buttons::empty());
    assert!(*engine.console() == end);
    assert_eq!(end.peek(SUM), 130);
}

#[test]
fn a_button_or_an_edit_in_the_past_starts_another_future() {
    let mut engine = engine();
    play(&mut engine, 10, Buttons::empty());
    play(&mut engine, 1, Buttons::A);
    play(&mut engine, 10, Buttons::empty());
    play(&mut engine, 1, Buttons::A);
    set_sum(&mut engine, 100);
    back_to_write(&mut engine, PRESSES);
    back_to_write(&mut engine, PRESSES);
    play(&mut engine, 2, Buttons::B);
    play(&mut engine, 29, Buttons::empty());
    assert_eq!([SUM, PRESSES].map(|it| engine.console().peek(it)), [41, 1]);

    back_to_write(&mut engine, PRESSES);
    set_sum(&mut engine, 50);
    play(&mut engine, 31, Buttons::empty());
    assert_eq!(engine.console().peek(SUM), 82);
    back_to_write(&mut engine, SUM);
    assert_eq!(engine.console().peek(SUM), 81);
}

#[test]
fn time_goes_on_through_a_power_cycle() {
    let mut engine = engine_playing("25 a\n28 -\n30 power");
    play(&mut engine, 70, Buttons::empty());
    let end = engine.console().clone();
    assert_eq!([SUM, PRESSES].map(|address| end.peek(address)), [39, 0]);

    assert_eq!(back_to_write(&mut engine, SUM).reason, Reason::Data);
    assert_eq!(engine.timeline.now.frame, 69);
    assert_eq!(back_to_write(&mut engine, PRESSES).reason, Reason::Data);
    assert_eq!(engine.timeline.now.frame, 27);
    play(&mut engine, 70 - 27, Buttons::empty());
    assert!(*engine.console() == end);
}

#[test]
fn five_minutes_are_kept_and_no_more() {
    let mut engine = engine();
    // Leaping from checkpoint to checkpoint spares playing every step.
    for _ in 0..1000 {
        let now = &mut engine.timeline.now;
        (now.frame, now.has_input) = (now.frame + 19, false);
        play(&mut engine, 1, Buttons::empty());
    }
    assert_eq!(engine.enter().reason, Reason::Entry);
    assert_eq!(engine.timeline.now.frame, 19_800 - 18_000);
}
