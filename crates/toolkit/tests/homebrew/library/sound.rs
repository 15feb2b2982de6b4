//! What `sound.s` writes to the APU.

use nestegg::AccessKind;
use nestegg_romtest::Harness;

use crate::support::{self, call, power_on};

const SCORES: &str = r#"
.include "sound.inc"
.export every_nmi := sound_update
.export main, scale, song, beep, drums, slide, crowded
main: jsr sound_init
:   jmp :-
.rodata
flat: tone 2, 15
    sustain 1
fading: envelope 1, "c84"
    sustain 2

scale: sound_score 1, :+, 0, :+, 0
:   instrument flat
    .repeat 84, semitones
        phrase lowest, semitones
    .endrepeat
    end_notes
lowest: notes "A1"
    end_notes

song: sound_score 2, melody, held, 0, 0
melody: instrument fading
    notes "A4 . - | Bb4"
    notes ". C#5"
    end_notes
held: instrument flat
:   notes "A3 . ."
    go_to :-

beep: sound_score 3, 0, :+, 0, 0
:   instrument flat
    notes "A5"
    end_notes

drums: sound_score 1, 0, 0, 0, :+
:   notes "k s h"
    instrument metal
    notes "x"
    end_notes
metal: tone 2, 5, 3
    sustain 1

slide: sound_score 3, :+, 0, 0, 0
:   instrument steep
    notes "A4"
    end_notes
steep: tone 0, 9, 100
    tone 0, 9, -100
    tone 0, 9, 0, -3
    sustain 1

crowded: sound_score 1, :+, :+, :+, :+
:   instrument wavering
    phrase :+, 1
    go_to :-
:   instrument wavering
    notes "C2"
    end_notes
wavering: tone 1, 9, 0, -1
    sustain 1
"#;

const PULSE_1: usize = 0;
const PULSE_2: usize = 1;
const TRIANGLE: usize = 2;
const NOISE: usize = 3;

/// The console, and the last value written to each of `$4000-$400F`.
struct Player {
    harness: Harness,
    registers: [[u8; 4]; 4],
    restarts: [u32; 4],
}

impl Player {
    fn playing(tune: &str) -> Self {
        let mut harness = power_on(&support::link("sound", SCORES));
        harness.run_frames(5);
        let mut player = Self {
            harness,
            registers: [[0; 4]; 4],
            restarts: [0; 4],
        };
        player.run_frame();
        player.start("sound_play_tune", tune);
        player
    }

    fn start(&mut self, routine: &'static str, score: &str) {
        let [low, high] = self.harness.address(score).unwrap().to_le_bytes();
        call(&mut self.harness, routine, [low, high, 0]);
    }

    /// Stops in mid-frame, after the NMI's update, so that a call does not hold one up.
    fn run_frame(&mut self) {
        let mut note = |access: nestegg::Access| {
            if let (AccessKind::Write, 0x4000..0x4010) = (access.kind, access.address) {
                let (channel, register) = (access.address / 4 % 4, access.address % 4);
                self.registers[usize::from(channel)][usize::from(register)] = access.value;
                self.restarts[usize::from(channel)] += u32::from(register == 3);
            }
        };
        let console = self.harness.console_mut();
        while !console.step_observed(&mut note).frame_ended {}
        while console.ppu().scanline() != 50 {
            console.step_observed(&mut note);
        }
    }

    fn period(&self, channel: usize) -> u16 {
        let [_, _, low, high] = self.registers[channel];
        u16::from_le_bytes([low, high])
    }

    /// Each frame's volume and period, both 0 in silence.
    fn listen(&mut self, channel: usize, frames: usize) -> Vec<(u8, u16)> {
        let mut frame = || {
            self.run_frame();
            let volume = self.registers[channel][0] & 15;
            (volume, if volume == 0 { 0 } else { self.period(channel) })
        };
        (0..frames).map(|_| frame()).collect()
    }
}

const A3: u16 = 507;
const A4: u16 = 253;
const A5: u16 = 126;
const SILENCE: (u8, u16) = (0, 0);

#[test]
fn every_note_has_the_period_nearest_to_equal_temperament() {
    let mut player = Player::playing("scale");
    for semitones in 0..84 {
        player.run_frame();
        let hz = 55.0 * (f64::from(semitones) / 12.0).exp2();
        for (channel, steps) in [(PULSE_1, 16.0), (TRIANGLE, 32.0)] {
            let exact = 1_789_773.0 / (steps * hz) - 1.0;
            let period = player.period(channel);
            assert!(
                (f64::from(period) - exact).abs() < 0.6,
                "{period} for {hz} Hz"
            );
        }
    }
}

#[test]
fn notes_rests_and_holds_last_their_rows() {
    let mut player = Player::playing("song");
    let fading = |period, frames| [12, 8, 4, 8].map(|volume| (volume, period))[..frames].to_vec();
    let expected = [
        fading(A4, 4),
        vec![SILENCE; 2],
        fading(239, 4),
        fading(201, 2),
        vec![SILENCE; 2],
    ];
    assert_eq!(player.listen(PULSE_1, 14), expected.concat());
}

#[test]
fn an_effect_covers_only_its_own_channel_and_gives_it_back() {
    let mut player = Player::playing("song");
    player.run_frame();
    player.start("sound_play_effect", "beep");
    let heard = player.listen(PULSE_2, 3);
    assert_eq!((heard, player.period(PULSE_1)), (vec![(15, A5); 3], A4));
    assert_eq!(player.listen(PULSE_2, 20), [(15, A3); 20]);
}

#[test]
fn a_held_or_repeated_note_does_not_restart_its_wave() {
    let mut player = Player::playing("song");
    player.listen(PULSE_2, 30);
    assert_eq!(player.restarts[PULSE_2], 1);
}

#[test]
fn a_pause_holds_the_tune_and_lets_effects_play() {
    let mut player = Player::playing("song");
    player.run_frame();
    call(&mut player.harness, "sound_pause", [1, 0, 0]);
    player.start("sound_play_effect", "beep");
    assert_eq!(player.listen(PULSE_2, 4)[2..], [(15, A5), SILENCE]);
    assert_eq!(player.listen(PULSE_1, 9), [SILENCE; 9]);
    call(&mut player.harness, "sound_pause", [0; 3]);
    assert_eq!(player.listen(PULSE_1, 2), [(8, A4), (4, A4)]);
}

#[test]
fn a_tune_plays_until_it_ends_or_is_stopped() {
    let is_playing =
        |player: &mut Player| !call(&mut player.harness, "sound_tune_playing", [0; 3]).zero;
    let mut player = Player::playing("beep");
    player.listen(PULSE_2, 3);
    assert!(is_playing(&mut player));
    player.run_frame();
    assert!(!is_playing(&mut player));

    player.start("sound_play_tune", "song");
    player.run_frame();
    call(&mut player.harness, "sound_stop", [0; 3]);
    assert_eq!(player.listen(PULSE_2, 1), [SILENCE]);
    assert!(!is_playing(&mut player));
}

#[test]
fn drums_set_the_period_and_mode_of_the_noise() {
    let heard = Player::playing("drums").listen(NOISE, 5);
    assert_eq!(heard, [(10, 11), (9, 9), (4, 2), (5, 0x83), SILENCE]);
}

#[test]
fn a_pitch_past_either_end_of_the_scale_stays_at_that_end() {
    let heard = Player::playing("slide").listen(PULSE_1, 3);
    assert_eq!(heard, [(9, 6), (9, 1709), (9, A4 - 3)]);
}

#[test]
fn the_busiest_frame_is_within_the_stated_cycles() {
    let mut player = Player::playing("crowded");
    player.start("sound_play_effect", "crowded");
    for _ in 0..4 {
        call(&mut player.harness, "sound_update", [0; 3]);
    }
    call(&mut player.harness, "sound_init", [0; 3]);
}
