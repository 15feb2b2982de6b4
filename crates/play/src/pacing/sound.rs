//! Keeping a sound device's queue level. All times are in seconds.

use std::time::Duration;

use super::Pacer;

/// A device that lets this much more than the target pile up has stalled, and further sound would
/// only be heard late.
const MAX_EXCESS: f64 = 0.040;
/// The largest change of rate, a twelfth of a semitone, and the error that brings it on.
const MAX_NUDGE: f64 = 0.005;
const FULL_NUDGE_ERROR: f64 = 0.004;
/// Devices take sound in blocks, so one reading of the queue says little.
const FRAMES_AVERAGED: f64 = 32.0;
/// A queue that runs dry twice within this many frames is too short for its device.
const DRY_SPELL_FRAMES: u32 = 1800;
/// The target then grows by a step, up to a limit.
const MARGIN_STEP: f64 = 0.005;
const MAX_MARGIN: f64 = 0.040;

/// What to add to the sound queue for one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Helping {
    /// First, this many samples of silence.
    pub silence: usize,
    /// Then the frame's samples, if there is room.
    pub has_room: bool,
}

/// Keeps about [`Pacer::DEFAULT_SOUND_LATENCY`] of sound in a device's queue.
#[derive(Debug)]
pub struct SoundFeed {
    device_rate: f64,
    /// The mean length of the queue that the user wants. It swings by half a frame each way.
    latency: Duration,
    /// What has been added to that for this device.
    margin: f64,
    /// By how much the queue has lately been too short.
    shortfall: f64,
    /// Whether the queue has been left to empty, as in a pause.
    was_interrupted: bool,
    frames_since_dry: u32,
}

impl SoundFeed {
    /// For a queue that is played at this many samples a second.
    pub fn new(device_rate: u32) -> Self {
        Self {
            device_rate: device_rate.into(),
            latency: Pacer::DEFAULT_SOUND_LATENCY,
            margin: 0.0,
            shortfall: 0.0,
            was_interrupted: true,
            frames_since_dry: u32::MAX,
        }
    }

    pub(super) fn set_latency(&mut self, latency: Duration) {
        if latency != self.latency {
            self.latency = latency;
            self.margin = 0.0;
        }
    }

    /// Call when a frame's time has passed with no sound, so that the device is not blamed.
    pub(super) fn interrupt(&mut self) {
        self.was_interrupted = true;
    }

    /// Takes the number of samples that wait in the queue, and that of the new frame's.
    pub fn feed(&mut self, queued: usize, new: usize) -> Helping {
        self.watch_for_dry_spells(queued == 0);
        let [queued_time, new_time] = [queued, new].map(|count| count as f64 / self.device_rate);
        // Slow motion's frames are twice as long, so the queue swings further.
        let target = (self.latency.as_secs_f64() + self.margin).max(new_time * 0.75);
        let shortfall = target - queued_time - new_time / 2.0;
        let mut silence = 0;
        if queued == 0 {
            // At the start and after a pause; nudging alone would take seconds to fill the queue.
            silence = (shortfall * self.device_rate) as usize;
        } else {
            self.shortfall += (shortfall - self.shortfall) / FRAMES_AVERAGED;
        }
        Helping {
            silence,
            has_room: queued_time < target + MAX_EXCESS,
        }
    }

    fn watch_for_dry_spells(&mut self, is_dry: bool) {
        self.frames_since_dry = self.frames_since_dry.saturating_add(1);
        let was_interrupted = std::mem::take(&mut self.was_interrupted);
        if is_dry && !was_interrupted {
            if self.frames_since_dry < DRY_SPELL_FRAMES {
                self.margin = (self.margin + MARGIN_STEP).min(MAX_MARGIN);
            }
            self.frames_since_dry = 0;
        }
    }

    /// The rate at which the next frame's sound should be made.
    pub fn sample_rate(&self) -> f64 {
        let nudge = (self.shortfall / FULL_NUDGE_ERROR).clamp(-1.0, 1.0) * MAX_NUDGE;
        self.device_rate * (1.0 + nudge)
    }
}
