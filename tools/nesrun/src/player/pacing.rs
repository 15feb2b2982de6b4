//! Frames follow the clock, and the sample rate is nudged until the sound device follows too.

use std::time::Duration;

use super::host::Host;
use crate::game::SAMPLE_RATE;

/// After a longer hold-up, the lost time is given up instead of raced through.
const MAX_CATCH_UP: u32 = 6;

#[derive(Debug, Default)]
pub(super) struct FrameClock {
    next_frame: Option<Duration>,
}

impl FrameClock {
    /// Sleeps until a frame is due, and returns how many are.
    pub(super) fn wait(&mut self, host: &mut impl Host, frame_rate: f64) -> u32 {
        let period = Duration::from_secs_f64(1.0 / frame_rate);
        let due = self.next_frame.unwrap_or_else(|| host.now());
        host.sleep(due.saturating_sub(host.now()));
        let missed = host.now().saturating_sub(due).div_duration_f64(period) as u32;
        let (start, frames) = match missed {
            ..MAX_CATCH_UP => (due, missed + 1),
            _ => (host.now(), 1),
        };
        self.next_frame = Some(start + period * frames);
        frames
    }
}

const SAMPLES_PER_MS: f64 = SAMPLE_RATE as f64 / 1000.0;
/// The mean length of the queue. It swings about this by half a frame each way.
const TARGET: f64 = 50.0 * SAMPLES_PER_MS;
/// A device that lets this much pile up has stalled, and more would only be heard late.
const LIMIT: f64 = 90.0 * SAMPLES_PER_MS;
/// The largest change of rate, a twelfth of a semitone, and the error that brings it on.
const MAX_NUDGE: f64 = 0.005;
const FULL_NUDGE_ERROR: f64 = 10.0 * SAMPLES_PER_MS;
/// Devices take sound in blocks, so one reading of the queue says little.
const FRAMES_AVERAGED: f64 = 32.0;

#[derive(Debug, Default)]
pub(super) struct SoundFeed {
    /// By how many samples the queue has lately been too short.
    shortfall: f64,
}

impl SoundFeed {
    /// Queues one frame's sound.
    pub(super) fn feed(&mut self, host: &mut impl Host, samples: &[i16]) {
        let Some(queued) = host.queued_sound() else {
            return;
        };
        let shortfall = TARGET - queued as f64 - samples.len() as f64 / 2.0;
        if queued == 0 {
            // At the start and after a pause; nudging alone would take seconds to fill the queue.
            log::debug!("the sound queue is empty");
            host.queue_sound(&vec![0; shortfall as usize]);
        } else {
            self.shortfall += (shortfall - self.shortfall) / FRAMES_AVERAGED;
        }
        if (queued as f64) < LIMIT {
            host.queue_sound(samples);
        }
    }

    /// The rate at which the next frame's sound should be made.
    pub(super) fn sample_rate(&self) -> f64 {
        let nudge = (self.shortfall / FULL_NUDGE_ERROR).clamp(-1.0, 1.0) * MAX_NUDGE;
        f64::from(SAMPLE_RATE) * (1.0 + nudge)
    }
}

#[cfg(test)]
mod tests {
    use super::super::simulation::{SimulatedHost, Speaker};
    use super::*;

    const NTSC: f64 = 60.0988;

    /// The player's loop, around a console that only counts its samples. Returns the frames run.
    fn play(host: &mut SimulatedHost, frame_rate: f64, seconds: u64) -> u32 {
        let (mut clock, mut sound) = (FrameClock::default(), SoundFeed::default());
        let (mut frames, mut owed) = (0, 0.0);
        let silence = [0; 1000];
        while host.now().as_secs() < seconds {
            for _ in 0..clock.wait(host, frame_rate) {
                owed += sound.sample_rate() / frame_rate;
                sound.feed(host, &silence[..owed as usize]);
                owed = owed.fract();
                frames += 1;
            }
            host.wait_for_display();
        }
        frames
    }

    #[test]
    fn ten_minutes_keep_the_frame_rate_and_leave_no_gap() {
        for display in [None, Some(60.0), Some(75.0), Some(144.0)] {
            for device in [44_100.0, 48_000.0] {
                for (frame_rate, drift) in [(NTSC, 0.997), (NTSC, 1.003), (50.007, 1.0)] {
                    let case = format!("{display:?} Hz, {device} Hz x {drift}, {frame_rate}");
                    let mut host = SimulatedHost::new(display, Speaker::new(device, drift));
                    let rate = f64::from(play(&mut host, frame_rate, 600)) / 600.0;
                    assert!((rate / frame_rate - 1.0).abs() < 0.0005, "{case}: {rate}");
                    assert_eq!(host.speaker.gaps, 0, "{case}");
                    let queued = host.speaker.mean_queued() / SAMPLES_PER_MS;
                    assert!((40.0..60.0).contains(&queued), "{case}: {queued} ms");
                }
            }
        }
    }

    #[test]
    fn a_short_hold_up_is_made_good_and_a_long_one_is_not() {
        let mut host = SimulatedHost::default();
        let mut clock = FrameClock::default();
        let due = [0, 55, 5000, 0].map(|hold_up| {
            host.sleep(Duration::from_millis(hold_up));
            clock.wait(&mut host, NTSC)
        });
        assert_eq!(due, [1, 3, 1, 1]);
    }

    #[test]
    fn a_stalled_device_does_not_pile_up_sound() {
        let mut host = SimulatedHost::new(None, Speaker::new(48_000.0, 1e-6));
        assert!(play(&mut host, NTSC, 10) >= 600);
        assert!(host.queued_sound() < Some(110 * 48));
    }
}
