//! Pitch and loudness over time, for each feature of the APU, on the ROMs of `roms/sound/`.
//!
//! The expected values are Nestopia's (libretro), measured in the same way. A stopped triangle holds
//! its level and so softens noise and samples. It powers on at its top here and at its bottom in
//! Nestopia, so their loudness there was taken after running the triangle up.

use std::ops::Range;

use nestegg::{Region, Shortcuts};
use nestegg_tests::{assemble, power_on};

const SAMPLE_RATE: f64 = 48_000.0;
/// Frames of the full-volume tone with which every ROM starts. It counts as 0 dB.
const REFERENCE: Range<usize> = 11..21;
/// Frames are counted from when `script.inc` starts to count down that tone's length.
const FRAMES_LEFT: u16 = 0x02;
const REFERENCE_LENGTH: u8 = 30;
const SILENT_DB: f64 = -50.0;
const DB_TOLERANCE: f64 = 0.8;

/// Frames, and their pitch in Hz and loudness in dB. `None` is silence.
type Moment = (Range<usize>, Option<(f64, f64)>);

fn centred(frames: &[Vec<i16>]) -> Vec<f64> {
    let samples: Vec<f64> = frames.concat().into_iter().map(f64::from).collect();
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    samples.iter().map(|sample| sample - mean).collect()
}

fn correlation(samples: &[f64], lag: usize) -> f64 {
    let products = samples.iter().zip(&samples[lag..]).map(|(a, b)| a * b);
    products.sum::<f64>() / samples.len() as f64
}

fn level(samples: &[f64]) -> f64 {
    correlation(samples, 0).sqrt()
}

/// How often a second the wave rises through its middle.
fn rising_edges(samples: &[f64]) -> f64 {
    let extreme = |pick: fn(f64, f64) -> f64| samples.iter().copied().reduce(pick).unwrap();
    let middle = extreme(f64::min).midpoint(extreme(f64::max));
    let margin = level(samples) / 4.0;
    let mut was_low = false;
    let mut edges = Vec::new();
    for (index, &sample) in samples.iter().enumerate() {
        if was_low && sample > middle + margin {
            edges.push(index);
        }
        was_low = sample < middle - margin || was_low && sample <= middle + margin;
    }
    SAMPLE_RATE * (edges.len() - 1) as f64 / (edges[edges.len() - 1] - edges[0]) as f64
}

/// How often a second the whole wave repeats, from 70 to 800 Hz.
fn repeats(samples: &[f64]) -> f64 {
    let samples = &samples[..4000];
    let likeness: Vec<f64> = (0..700).map(|lag| correlation(samples, lag)).collect();
    let is_peak =
        |&lag: &usize| likeness[lag] > 0.7 * likeness[0] && likeness[lag] >= likeness[lag + 1];
    SAMPLE_RATE / (60..699).find(is_peak).expect("it does not repeat") as f64
}

fn assert_sounds(rom: &str, pitch_of: fn(&[f64]) -> f64, pitch_tolerance: f64, moments: &[Moment]) {
    let rom = assemble(&format!(".include \"sound/{rom}.s\""));
    let mut console = power_on(&rom, Region::Ntsc, Shortcuts::all());
    while console.peek(FRAMES_LEFT) != REFERENCE_LENGTH {
        console.run_frame();
    }
    let mut frames = vec![console.samples().to_vec()];
    for (span, expected) in moments {
        while frames.len() < span.end {
            console.run_frame();
            frames.push(console.samples().to_vec());
        }
        let samples = centred(&frames[span.clone()]);
        let db = 20.0 * (level(&samples) / level(&centred(&frames[REFERENCE]))).log10();
        let Some((expected_hz, expected_db)) = *expected else {
            assert!(
                db < SILENT_DB,
                "frames {span:?} are not silent but at {db:.1} dB"
            );
            continue;
        };
        let hz = pitch_of(&samples);
        assert!(
            (hz / expected_hz - 1.0).abs() < pitch_tolerance
                && (db - expected_db).abs() < DB_TOLERANCE,
            "frames {span:?} are {hz:.1} Hz at {db:.1} dB, not {expected_hz} Hz at {expected_db} dB"
        );
    }
}

#[test]
fn duty_sets_loudness_and_leaves_pitch_alone() {
    let moments = [
        (36..56, Some((440.4, -3.6))),
        (66..86, Some((440.4, -1.2))),
        (96..116, Some((440.4, 0.0))),
        (126..146, Some((440.4, -1.3))),
        (156..176, Some((880.8, -8.4))),
        (186..206, Some((880.8, -6.0))),
        (216..236, Some((880.8, -4.8))),
        (246..266, Some((880.8, -6.0))),
        (276..296, None),
    ];
    assert_sounds("duty", rising_edges, 0.007, &moments);
}

#[test]
fn envelopes_decay_loop_and_are_cut_off() {
    let moments = [
        (31..33, Some((440.4, 0.0))),
        (46..48, Some((440.4, -2.3))),
        (62..64, Some((440.4, -5.7))),
        (78..80, Some((440.4, -12.4))),
        (96..98, None),
        (108..110, Some((440.4, -1.1))),
        (116..118, Some((440.4, -5.1))),
        (124..126, Some((440.4, -14.4))),
        (131..133, None),
        (146..148, Some((440.4, -3.3))),
        (162..164, Some((440.4, -17.2))),
        (170..172, Some((440.4, -0.7))),
        (186..188, Some((440.4, -7.4))),
        (211..213, Some((440.7, -1.6))),
        (241..243, Some((440.4, -7.0))),
        (258..260, Some((440.4, -12.6))),
        (278..280, None),
        (286..288, Some((440.7, 0.0))),
        (301..303, Some((440.4, -2.2))),
        (308..310, None),
    ];
    assert_sounds("envelope", rising_edges, 0.007, &moments);
}

#[test]
fn sweeps_move_the_pitch_and_mute() {
    let moments = [
        (35..37, Some((392.6, 0.0))),
        (55..57, Some((292.7, 0.0))),
        (75..77, Some((217.7, 0.0))),
        (95..97, Some((161.2, 0.0))),
        (115..117, Some((119.3, -0.1))),
        (135..137, Some((88.3, -0.3))),
        (155..157, Some((65.3, -0.2))),
        (171..173, None),
        (182..184, Some((1107.7, -0.1))),
        (202..204, Some((1165.5, -0.1))),
        (222..224, Some((1229.2, -0.1))),
        (236..238, Some((1283.8, -0.1))),
        (242..244, Some((1107.7, -0.1))),
        (266..268, Some((1107.7, -0.1))),
        (281..283, None),
        (311..313, Some((109.1, 0.0))),
        (341..343, None),
    ];
    assert_sounds("sweep", rising_edges, 0.007, &moments);
}

#[test]
fn the_linear_counter_ends_the_triangle() {
    let moments = [
        (36..38, Some((441.3, 0.6))),
        (56..58, Some((440.4, 0.4))),
        (63..65, None),
        (77..79, Some((873.3, 0.5))),
        (86..88, Some((873.3, 0.5))),
        (93..95, None),
        (108..110, Some((219.2, 0.4))),
        (146..148, Some((221.2, 0.5))),
        (161..163, Some((221.2, 0.4))),
        (168..170, None),
        (182..184, Some((439.8, 0.5))),
        (186..188, Some((441.3, 0.5))),
        (193..195, None),
    ];
    assert_sounds("linear_counter", rising_edges, 0.007, &moments);
}

#[test]
fn long_noise_follows_its_period_and_volume() {
    let moments = [
        (36..56, Some((4686.2, -1.9))),
        (66..86, Some((2793.5, -1.6))),
        (96..116, Some((1763.1, -1.5))),
        (126..146, Some((877.8, -1.4))),
        (156..176, Some((449.4, -1.3))),
        (186..206, Some((1799.2, -10.4))),
        (216..236, None),
    ];
    assert_sounds("noise_long", rising_edges, 0.05, &moments);
}

#[test]
fn short_noise_repeats_every_93_steps() {
    let moments = [
        (36..56, Some((300.0, -2.2))),
        (66..86, Some((200.8, -1.9))),
        (96..116, Some((150.5, -1.7))),
        (126..146, Some((120.3, -1.6))),
        (156..176, Some((95.2, -1.6))),
        (186..206, None),
    ];
    assert_sounds("noise_short", repeats, 0.007, &moments);
}

#[test]
fn samples_play_at_their_rate_and_soften_the_triangle() {
    let moments = [
        (36..56, Some((1034.2, -8.2))),
        (66..86, Some((436.3, -8.4))),
        (96..116, Some((261.0, -8.4))),
        (126..146, Some((174.5, -8.4))),
        (156..161, None),
        (168..176, Some((1034.3, -8.4))),
        (184..189, None),
        (211..221, Some((440.4, 0.5))),
        (241..251, Some((440.4, -7.2))),
        (266..276, None),
    ];
    assert_sounds("dmc", rising_edges, 0.007, &moments);
}
