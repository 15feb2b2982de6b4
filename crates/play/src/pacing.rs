//! Frames follow the clock, and the sample rate is nudged until the sound device follows too.

use std::time::Duration;

use nestegg::{Console, Region};

use crate::{Action, Controls};

/// Samples a second, unless a host asks for another rate.
pub const SAMPLE_RATE: u32 = 48_000;

/// One thing that a [`Pacer`] asks its front end to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Run a frame.
    Frame,
    /// Queue what [`Pacer::sound`] gives for the frame that ran last.
    Sound,
    /// Go back by this many frames.
    Rewind(u32),
}

/// Plays a console in real time, with pause, frame advance, slow motion, fast forward and rewind.
///
/// A front end calls [`steps_due`](Self::steps_due) as often as it likes, and does the steps.
#[derive(Debug)]
pub struct Pacer {
    clock: FrameClock,
    feed: SoundFeed,
    wants_one_frame: bool,
    /// No frames run. Rewinding still works.
    pub is_paused: bool,
    /// The game runs at half speed.
    pub is_slow: bool,
    /// The console's sample rate is left alone, as a WAV file needs.
    pub keeps_sample_rate: bool,
}

impl Pacer {
    /// For a sound device that plays this many samples a second.
    pub fn new(device_rate: u32) -> Self {
        Self {
            clock: FrameClock::default(),
            feed: SoundFeed::new(device_rate),
            wants_one_frame: false,
            is_paused: false,
            is_slow: false,
            keeps_sample_rate: false,
        }
    }

    /// Pauses, and lets one more frame run.
    pub fn advance_one_frame(&mut self) {
        self.is_paused = true;
        self.wants_one_frame = true;
    }

    /// How long a front end that can sleep should do so. `now` is the time since any fixed moment.
    pub fn time_to_next(&self, now: Duration) -> Duration {
        self.clock.time_to_next(now)
    }

    /// What to do now, in order, or `None` if the next frame's time has not come. After the steps,
    /// call [`Controls::end_frame`].
    pub fn steps_due(
        &mut self,
        now: Duration,
        region: Region,
        controls: &Controls,
    ) -> Option<Vec<Step>> {
        let ticks = self.clock.take_due(now, region.frame_rate() * self.speed());
        (ticks > 0).then(|| match Pace::of(controls, self.is_paused) {
            Pace::Rewind(frames) => vec![Step::Rewind(frames * ticks)],
            Pace::Paused if std::mem::take(&mut self.wants_one_frame) => vec![Step::Frame],
            Pace::Paused => Vec::new(),
            Pace::Play(frames) => {
                let mut tick = vec![Step::Frame; frames as usize];
                tick.push(Step::Sound);
                tick.repeat(ticks as usize)
            }
        })
    }

    /// The samples to add to a sound queue that holds `queued` now. `None` means that nothing is
    /// being played. This also sets the console's sample rate, to keep the queue level.
    pub fn sound(&mut self, console: &mut Console, queued: Option<usize>) -> Vec<i16> {
        let mut samples = Vec::new();
        if let Some(queued) = queued {
            let helping = self.feed.feed(queued, console.samples().len());
            samples.resize(helping.silence, 0);
            if helping.has_room {
                samples.extend(console.samples());
            }
        }
        if !self.keeps_sample_rate {
            console.set_sample_rate(self.feed.sample_rate() / self.speed());
        }
        samples
    }

    fn speed(&self) -> f64 {
        if self.is_slow { Pace::SLOW_MOTION } else { 1.0 }
    }
}

/// How time passes in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Not at all.
    Paused,
    /// Backwards, by this many frames at each tick of the [`FrameClock`].
    Rewind(u32),
    /// Forwards, by this many. Only the last one's sound is played.
    Play(u32),
}

impl Pace {
    /// How fast the clock ticks in slow motion. The sound is stretched to match.
    pub const SLOW_MOTION: f64 = 0.5;

    /// The pace that the keys ask for. Rewinding works in a pause too, more finely.
    pub fn of(controls: &Controls, paused: bool) -> Self {
        match (controls.is_held(Action::Rewind), paused) {
            (true, true) => Self::Rewind(1),
            (true, false) => Self::Rewind(2),
            (false, true) => Self::Paused,
            (false, false) if controls.is_held(Action::FastForward) => Self::Play(4),
            (false, false) => Self::Play(1),
        }
    }
}

/// After a longer hold-up, the lost time is given up instead of raced through.
const MAX_CATCH_UP: u32 = 6;

/// Says when frames are due, whatever the display's rate. `now` is the time since any fixed moment.
#[derive(Debug, Default)]
pub struct FrameClock {
    next_frame: Option<Duration>,
}

impl FrameClock {
    /// How long a host that can sleep should do so.
    pub fn time_to_next(&self, now: Duration) -> Duration {
        self.next_frame.unwrap_or(now).saturating_sub(now)
    }

    /// How many frames to run now.
    pub fn take_due(&mut self, now: Duration, frame_rate: f64) -> u32 {
        let period = Duration::from_secs_f64(1.0 / frame_rate);
        let due = self.next_frame.unwrap_or(now);
        let Some(late) = now.checked_sub(due) else {
            return 0;
        };
        let (start, frames) = match late.div_duration_f64(period) as u32 {
            missed @ ..MAX_CATCH_UP => (due, missed + 1),
            _ => (now, 1),
        };
        self.next_frame = Some(start + period * frames);
        frames
    }
}

/// The mean length of the queue, in seconds. It swings about this by half a frame each way.
const TARGET: f64 = 0.050;
/// A device that lets this much pile up has stalled, and more would only be heard late.
const LIMIT: f64 = 0.090;
/// The largest change of rate, a twelfth of a semitone, and the error that brings it on.
const MAX_NUDGE: f64 = 0.005;
const FULL_NUDGE_ERROR: f64 = 0.010;
/// Devices take sound in blocks, so one reading of the queue says little.
const FRAMES_AVERAGED: f64 = 32.0;

/// What to add to the sound queue for one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Helping {
    /// First, this many samples of silence.
    pub silence: usize,
    /// Then the frame's samples, if there is room.
    pub has_room: bool,
}

/// Keeps about 50 ms of sound in a device's queue.
#[derive(Debug)]
pub struct SoundFeed {
    device_rate: f64,
    /// By how many seconds the queue has lately been too short.
    shortfall: f64,
}

impl SoundFeed {
    /// For a queue that is played at this many samples a second.
    pub fn new(device_rate: u32) -> Self {
        Self {
            device_rate: device_rate.into(),
            shortfall: 0.0,
        }
    }

    /// Takes the number of samples that wait in the queue, and that of the new frame's.
    pub fn feed(&mut self, queued: usize, new: usize) -> Helping {
        let [queued_time, new_time] = [queued, new].map(|count| count as f64 / self.device_rate);
        let shortfall = TARGET - queued_time - new_time / 2.0;
        let mut silence = 0;
        if queued == 0 {
            // At the start and after a pause; nudging alone would take seconds to fill the queue.
            silence = (shortfall * self.device_rate) as usize;
        } else {
            self.shortfall += (shortfall - self.shortfall) / FRAMES_AVERAGED;
        }
        Helping {
            silence,
            has_room: queued_time < LIMIT,
        }
    }

    /// The rate at which the next frame's sound should be made.
    pub fn sample_rate(&self) -> f64 {
        let nudge = (self.shortfall / FULL_NUDGE_ERROR).clamp(-1.0, 1.0) * MAX_NUDGE;
        self.device_rate * (1.0 + nudge)
    }
}
