//! A phase-locked loop that makes each frame fall due at the same point between two refreshes.
//!
//! The clock always says when frames run, and the display only steers it. So no display, and no
//! vsync that fails to wait, can make a game race or crawl. All times are in seconds.

/// How far from the console's rate a display may be.
const MAX_SPEED_CHANGE: f64 = 0.005;
/// How far off a stated or roughly measured rate may seem, and still be tried. Windows calls
/// 59.94 Hz "59".
const WORTH_TRYING: f64 = 0.025;
/// The loop's natural frequency, in radians a second. It is critically damped.
const RESPONSE: f64 = 1.2;
/// A larger error steers no harder, so that a stray late wake-up does little.
const MAX_ERROR: f64 = 0.002;
/// The mean error, in refreshes, at which a lock has failed. An unrelated display gives 0.25.
const MAX_MEAN_ERROR: f64 = 0.2;
/// The time over which that mean is taken.
const MEAN_TIME: f64 = 0.5;
/// The least time between a failed lock and the next try.
const RETRY_TIME: f64 = 5.0;
/// How many refreshes in a row must show that the phase has moved, before the next try.
const RETRY_REFRESHES: u32 = 8;
/// How many intervals one measurement of the display's rate takes.
const MEASURED_INTERVALS: u32 = 32;

#[derive(Debug, Default)]
pub(super) struct DisplayLock {
    /// Roughly, in hertz. 0 is unknown.
    rate: f64,
    /// Whether the host gave the rate, because it sleeps through some refreshes.
    host_sleeps: bool,
    last_refresh: f64,
    measured_time: f64,
    measured_intervals: u32,
    state: State,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Untried,
    Locked {
        /// The speed of the game, less 1.
        speed_change: f64,
        /// In refreshes.
        mean_error: f64,
    },
    /// A vsync that does not wait ends at the same point of every frame, whatever the clock does.
    /// So a lock is tried again only once the phase has moved.
    Failed {
        retry_at: f64,
        /// The error at the time, in refreshes.
        error: f64,
        refreshes_moved: u32,
    },
}

impl DisplayLock {
    pub(super) fn set_rate(&mut self, hz: f64) {
        if !self.host_sleeps || hz.total_cmp(&self.rate).is_ne() {
            self.rate = hz;
            self.host_sleeps = true;
            self.start_again();
        }
    }

    pub(super) fn start_again(&mut self) {
        self.state = State::Untried;
    }

    pub(super) fn is_locked(&self) -> bool {
        matches!(self.state, State::Locked { .. })
    }

    pub(super) fn speed(&self) -> f64 {
        match self.state {
            State::Locked { speed_change, .. } => 1.0 + speed_change,
            _ => 1.0,
        }
    }

    /// Takes the time of a refresh. Returns how much later than `due` the next frame should be.
    pub(super) fn refreshed(&mut self, now: f64, due: f64, frame_rate: f64) -> f64 {
        let interval = (now - self.last_refresh).clamp(0.0, MEAN_TIME / 10.0);
        self.last_refresh = now;
        if !self.host_sleeps {
            self.measure_rate(interval);
        }
        let multiple = (self.rate / frame_rate).round();
        if !multiple.is_normal() || multiple < 0.0 {
            self.start_again();
            return 0.0;
        }
        let is_worth_trying = (self.rate / (multiple * frame_rate) - 1.0).abs() < WORTH_TRYING;
        let period = 1.0 / (multiple * frame_rate * self.speed());
        // A host that sleeps needs time to run and draw the frame before the refresh. One that is
        // woken by the refresh is safest half way.
        let lead = if self.host_sleeps { 0.75 } else { 0.5 };
        let error = wrap((now - due) / period - lead);

        match &mut self.state {
            State::Untried if is_worth_trying => {
                self.state = State::Locked {
                    speed_change: 0.0,
                    mean_error: 0.0,
                };
                return error * period;
            }
            State::Untried => {}
            State::Locked {
                speed_change,
                mean_error,
            } => {
                let steering = (error * period).clamp(-MAX_ERROR, MAX_ERROR) * interval;
                *speed_change -= RESPONSE * RESPONSE * steering;
                *mean_error += (error.abs() - *mean_error) * interval / MEAN_TIME;
                if speed_change.abs() <= MAX_SPEED_CHANGE && *mean_error <= MAX_MEAN_ERROR {
                    return 2.0 * RESPONSE * steering;
                }
                self.state = State::Failed {
                    retry_at: now + RETRY_TIME,
                    error,
                    refreshes_moved: 0,
                };
            }
            State::Failed {
                retry_at,
                error: old_error,
                refreshes_moved,
            } => {
                let has_moved = now > *retry_at && wrap(error - *old_error).abs() > 0.25;
                *refreshes_moved = if has_moved { *refreshes_moved + 1 } else { 0 };
                if *refreshes_moved == RETRY_REFRESHES {
                    self.start_again();
                }
            }
        }
        0.0
    }

    fn measure_rate(&mut self, interval: f64) {
        self.measured_time += interval;
        self.measured_intervals += 1;
        if self.measured_intervals == MEASURED_INTERVALS {
            // A lock rides out missed refreshes, which would spoil a measurement.
            if !self.is_locked() {
                self.rate = f64::from(MEASURED_INTERVALS) / self.measured_time;
            }
            self.measured_time = 0.0;
            self.measured_intervals = 0;
        }
    }
}

/// The distance from the nearest whole number.
fn wrap(refreshes: f64) -> f64 {
    refreshes - refreshes.round()
}
