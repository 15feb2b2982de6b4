//! Playing in real time. Frames follow the clock, the clock locks to a display of nearly the
//! console's rate, and the sample rate is nudged until the sound device keeps step too.

mod clock;
mod display;
mod sound;

use std::ops::RangeInclusive;
use std::time::Duration;

use nestegg::{Console, Region};

pub use self::clock::FrameClock;
pub use self::sound::{Helping, SoundFeed};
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
/// A front end calls [`steps_due`](Self::steps_due) as often as it likes, and does the steps. If it
/// has vsync, it also calls [`display_refreshed`](Self::display_refreshed). The game then runs at the
/// display's rate, with no dropped or doubled frames, if that is within 0.5% of the console's rate
/// or of a whole multiple of it.
#[derive(Debug)]
pub struct Pacer {
    clock: FrameClock,
    feed: SoundFeed,
    wants_one_frame: bool,
    /// Whether any sound has been queued since steps were last due.
    has_played_sound: bool,
    /// No frames run. Rewinding still works.
    pub is_paused: bool,
    /// The game runs at half speed.
    pub is_slow: bool,
    /// The console's sample rate is left alone, as a WAV file needs.
    pub keeps_sample_rate: bool,
}

impl Pacer {
    /// How much sound waits in the queue, on average, unless the user chooses otherwise.
    pub const DEFAULT_SOUND_LATENCY: Duration = Duration::from_millis(30);
    /// What the user may choose from.
    pub const SOUND_LATENCIES: RangeInclusive<Duration> =
        Duration::from_millis(15)..=Duration::from_millis(200);

    /// For a sound device that plays this many samples a second.
    pub fn new(device_rate: u32) -> Self {
        Self {
            clock: FrameClock::default(),
            feed: SoundFeed::new(device_rate),
            wants_one_frame: false,
            has_played_sound: false,
            is_paused: false,
            is_slow: false,
            keeps_sample_rate: false,
        }
    }

    /// Sets how much sound waits in the queue, within [`SOUND_LATENCIES`](Self::SOUND_LATENCIES).
    /// It grows by up to 40 ms if the device keeps running dry.
    pub fn set_sound_latency(&mut self, latency: Duration) {
        let (shortest, longest) = Self::SOUND_LATENCIES.into_inner();
        self.feed.set_latency(latency.clamp(shortest, longest));
    }

    /// Gives the display's refresh rate, which may be rounded to a whole number, or 0 if it is
    /// unknown. Call it again when the display changes.
    ///
    /// This is for a front end that sleeps between frames, and so does not see every refresh. One
    /// that is woken by every refresh, as a web page is, leaves the rate to be measured.
    pub fn set_display_rate(&mut self, hz: f64) {
        self.clock.set_display_rate(hz);
    }

    /// Call when a wait for vsync ends. If vsync turns out not to wait, frames follow the clock.
    pub fn display_refreshed(&mut self, now: Duration) {
        self.clock.display_refreshed(now);
    }

    /// Whether frames follow the display.
    pub fn is_locked(&self) -> bool {
        self.clock.is_locked()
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
        if ticks == 0 {
            return None;
        }
        if !std::mem::take(&mut self.has_played_sound) {
            self.feed.interrupt();
        }
        Some(match Pace::of(controls, self.is_paused) {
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
            self.has_played_sound = true;
            let helping = self.feed.feed(queued, console.samples().len());
            samples.resize(helping.silence, 0);
            if helping.has_room {
                samples.extend(console.samples());
            }
        }
        if !self.keeps_sample_rate {
            let speed = self.speed() * self.clock.speed();
            console.set_sample_rate(self.feed.sample_rate() / speed);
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
