//! What a program can see through `$4015` and the IRQ line.

use nestegg_apu::{Apu, Model, Synth};

const FRAME_FLAG: u8 = 0x40;

/// A chip whose `$4017` was written on a put cycle, and that cycle.
fn restarted(model: Model, value: u8) -> (Apu, u64) {
    let mut apu = Apu::new(model);
    apu.run_to(101, None);
    apu.write_register(0x4017, value);
    (apu, 101)
}

fn status_at(apu: &mut Apu, cycle: u64) -> u8 {
    apu.run_to(cycle, None);
    apu.peek_status(0)
}

#[test]
fn the_frame_flag_rises_on_time_and_a_write_on_a_get_cycle_waits_one_more() {
    for (model, cycles) in [(Model::Ntsc, 29_831), (Model::Pal, 33_255)] {
        for (written, delay) in [(101, cycles), (102, cycles + 1)] {
            let mut apu = Apu::new(model);
            apu.run_to(written, None);
            apu.write_register(0x4017, 0);
            assert_eq!(
                [delay - 1, delay].map(|after| status_at(&mut apu, written + after)),
                [0, FRAME_FLAG]
            );
            assert!(apu.irq());
        }
    }
}

#[test]
fn an_inhibited_flag_shows_for_two_cycles_without_an_irq() {
    let (mut apu, start) = restarted(Model::Ntsc, 0x40);
    let seen = [29_830, 29_831, 29_832, 29_833]
        .map(|after| (status_at(&mut apu, start + after), apu.irq()));
    assert_eq!(
        seen,
        [
            (0, false),
            (FRAME_FLAG, false),
            (FRAME_FLAG, false),
            (0, false)
        ]
    );
}

#[test]
fn a_read_clears_the_flag_on_the_next_get_cycle() {
    for (read, next) in [(30_001, 0), (30_002, FRAME_FLAG)] {
        let (mut apu, _) = restarted(Model::Ntsc, 0);
        apu.run_to(read, None);
        assert_eq!(apu.read_status(0), FRAME_FLAG);
        assert_eq!(
            [1, 2].map(|after| status_at(&mut apu, read + after)),
            [next, 0]
        );
    }
}

/// Starts a note of two half frames on the first pulse channel.
fn start_note(apu: &mut Apu) {
    apu.write_register(0x4015, 1);
    apu.write_register(0x4003, 0x18);
}

#[test]
fn five_step_mode_beats_at_once_and_never_interrupts() {
    let mut apu = Apu::new(Model::Ntsc);
    start_note(&mut apu);
    apu.run_to(101, None);
    apu.write_register(0x4017, 0x80);
    assert_eq!(
        [14_915, 14_916, 100_000].map(|after| status_at(&mut apu, 101 + after)),
        [1, 0, 0]
    );
}

#[test]
fn a_halt_or_reload_just_before_a_beat_is_too_late() {
    for (address, value) in [(0x4000, 0x20), (0x4003, 0x18)] {
        for (after, still_playing) in [(29_830, 1), (29_831, 0)] {
            let (mut apu, start) = restarted(Model::Ntsc, 0x40);
            start_note(&mut apu);
            apu.run_to(start + after, None);
            apu.write_register(address, value);
            assert_eq!(
                status_at(&mut apu, start + 30_000),
                still_playing,
                "{address:04X} after {after}"
            );
        }
    }
}

#[test]
fn a_sample_wraps_to_8000_and_ends_with_an_irq() {
    let (mut apu, _) = restarted(Model::Ntsc, 0x40);
    for (address, value) in [(0x4010, 0x8F), (0x4012, 0xFF), (0x4013, 4), (0x4015, 0x10)] {
        apu.write_register(address, value);
    }
    let mut fetched = Vec::new();
    while !apu.irq() {
        apu.run_to(apu.next_event(), None);
        if apu.wants_sample() {
            fetched.push((apu.sample_address(), apu.cycle()));
            apu.give_sample(0);
        }
    }
    assert_eq!(
        (fetched.len(), fetched[0], fetched[64].0),
        (65, (0xFFC0, 104), 0x8000)
    );
    assert_eq!(
        (fetched[64].1 - fetched[63].1, apu.peek_status(0)),
        (432, 0x80)
    );
}

/// The strength of `hz` in one second of `samples`.
fn strength(samples: &[i16], hz: f64) -> f64 {
    let (mut sine, mut cosine) = (0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let turn = std::f64::consts::TAU * index as f64 / samples.len() as f64;
        let windowed = f64::from(sample) * (1.0 - turn.cos());
        (sine, cosine) = (
            sine + windowed * (turn * hz).sin(),
            cosine + windowed * (turn * hz).cos(),
        );
    }
    sine.hypot(cosine)
}

#[test]
fn a_high_note_does_not_alias_at_any_rate() {
    for rate in [22_050.0, 44_100.0, 48_000.0, 96_000.0] {
        let (mut apu, mut synth) = (Apu::new(Model::Ntsc), Synth::new(1_792_000.0, rate));
        for (address, value) in [(0x4015, 1), (0x4000, 0xBF), (0x4002, 15), (0x4003, 0)] {
            apu.write_register(address, value);
        }
        apu.run_to(1_792_000, Some(&mut synth));
        let mut samples = Vec::new();
        synth.take_samples(&mut samples);

        let note = strength(&samples, 7000.0);
        for harmonic in [3.0, 5.0, 7.0, 9.0, 11.0]
            .map(|n| n * 7000.0)
            .into_iter()
            .filter(|&hz| hz > rate * 0.6)
        {
            let decibels = 20.0 * (strength(&samples, harmonic % rate) / note).log10();
            assert!(
                decibels < -50.0,
                "{harmonic} Hz folds back at {decibels:.0} dB at a rate of {rate}"
            );
        }
    }
}
