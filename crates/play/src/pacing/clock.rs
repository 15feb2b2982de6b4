//! When frames are due.

use std::time::Duration;

use super::display::DisplayLock;

/// After a longer hold-up, the lost time is given up instead of raced through.
const MAX_CATCH_UP: u32 = 6;

/// Says when frames are due, whatever the display's rate. `now` is the time since any fixed moment.
#[derive(Debug, Default)]
pub struct FrameClock {
    next_frame: Option<Duration>,
    /// The rate that was last asked for.
    frame_rate: f64,
    display: DisplayLock,
}

impl FrameClock {
    /// How long a host that can sleep should do so.
    pub fn time_to_next(&self, now: Duration) -> Duration {
        self.next_frame.unwrap_or(now).saturating_sub(now)
    }

    /// How many frames to run now.
    pub fn take_due(&mut self, now: Duration, frame_rate: f64) -> u32 {
        if frame_rate.total_cmp(&self.frame_rate).is_ne() {
            self.frame_rate = frame_rate;
            self.display.start_again();
        }
        let period = Duration::from_secs_f64(1.0 / (frame_rate * self.speed()));
        let due = self.next_frame.unwrap_or(now);
        let Some(late) = now.checked_sub(due) else {
            return 0;
        };
        // Time is given up in whole frames, which keeps the clock in phase with the display.
        let frames = (late.div_duration_f64(period) as u32).saturating_add(1);
        self.next_frame = Some(due + period * frames);
        if frames > MAX_CATCH_UP { 1 } else { frames }
    }

    /// The rate of frames, as a multiple of the rate that was asked for.
    pub(super) fn speed(&self) -> f64 {
        self.display.speed()
    }

    pub(super) fn is_locked(&self) -> bool {
        self.display.is_locked()
    }

    pub(super) fn set_display_rate(&mut self, hz: f64) {
        self.display.set_rate(hz);
    }

    pub(super) fn display_refreshed(&mut self, now: Duration) {
        if let Some(next_frame) = &mut self.next_frame {
            let due = next_frame.as_secs_f64();
            let shift = (self.display).refreshed(now.as_secs_f64(), due, self.frame_rate);
            *next_frame = Duration::from_secs_f64((due + shift).max(0.0));
        }
    }
}
