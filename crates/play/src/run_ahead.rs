//! Run-ahead: showing the picture of a few frames on, to hide a game's own input lag.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use nestegg::{Buttons, Console, Held};
use serde::{Deserialize, Serialize};

use crate::{Input, text};

/// How many frames of a game's input lag to remove.
///
/// Most games show a press one or two frames after they read it. Running ahead by that much shows
/// it at once. Running further skips the first frames of every movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Setting", into = "Setting")]
pub enum RunAhead {
    /// None.
    #[default]
    Off,
    /// As many as the game is measured to have, and never more than it has for any press.
    Auto,
    /// This many, up to [`MAX_FRAMES`](Self::MAX_FRAMES).
    Frames(u8),
}

impl RunAhead {
    /// The furthest that a game is run ahead.
    pub const MAX_FRAMES: u8 = 4;
    /// The choices for a menu.
    pub const ALL: [Self; 6] = [
        Self::Off,
        Self::Auto,
        Self::Frames(1),
        Self::Frames(2),
        Self::Frames(3),
        Self::Frames(4),
    ];
}

/// Some text that is not a [`RunAhead`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use off, auto, or a number of frames up to {}, not `{}`", RunAhead::MAX_FRAMES, .0)]
pub struct RunAheadError(String);

impl FromStr for RunAhead {
    type Err = RunAheadError;

    fn from_str(value: &str) -> Result<Self, Self::Err> {
        match value.trim().to_ascii_lowercase().as_str() {
            "off" | "0" => Ok(Self::Off),
            "auto" => Ok(Self::Auto),
            number => match number.parse() {
                Ok(frames @ 1..=Self::MAX_FRAMES) => Ok(Self::Frames(frames)),
                _ => Err(RunAheadError(text::excerpt(value))),
            },
        }
    }
}

impl fmt::Display for RunAhead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.pad("off"),
            Self::Auto => f.pad("auto"),
            Self::Frames(frames) => frames.fmt(f),
        }
    }
}

/// A [`RunAhead`] in a settings file, where a number needs no quotes.
#[derive(Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = r#"expected "off", "auto" or a number of frames"#
)]
enum Setting {
    Number(i64),
    Text(String),
}

impl TryFrom<Setting> for RunAhead {
    type Error = RunAheadError;

    fn try_from(setting: Setting) -> Result<Self, Self::Error> {
        match setting {
            Setting::Number(number) => number.to_string().parse(),
            Setting::Text(text) => text.parse(),
        }
    }
}

impl From<RunAhead> for Setting {
    fn from(run_ahead: RunAhead) -> Self {
        match run_ahead {
            RunAhead::Frames(frames) => Self::Number(frames.into()),
            _ => Self::Text(run_ahead.to_string()),
        }
    }
}

/// The buttons that a survey tries. Start and Select are left out, because games that lag in play
/// often blank the screen for a pause at once.
const SURVEYED: Buttons = Buttons::all().difference(Buttons::START.union(Buttons::SELECT));
/// The fewest frames between two surveys.
const SURVEY_INTERVAL: u32 = 60;
/// `Auto` takes the least lag of this many surveys. Each change of lag skips or repeats a frame,
/// so it should be rare, but a quick title screen should not decide for the whole game.
const SURVEYS_KEPT: usize = 12;

/// A copy of a console that runs ahead of it.
#[derive(Debug, Default)]
pub(crate) struct Lookahead {
    setting: RunAhead,
    ahead: Option<Box<Console>>,
    /// Whether a frame has been played since the last run ahead.
    is_due: bool,
    /// The least lag found by each recent survey, or by a press since. Oldest first.
    lags: VecDeque<u8>,
    frames_to_survey: u32,
}

impl Lookahead {
    pub(crate) fn set(&mut self, setting: RunAhead) {
        if setting != self.setting {
            *self = Self {
                setting,
                ..Self::default()
            };
        }
    }

    pub(crate) fn frames(&self) -> u8 {
        match self.setting {
            RunAhead::Off => 0,
            RunAhead::Auto => self.lags.iter().copied().min().unwrap_or(0),
            RunAhead::Frames(frames) => frames.min(RunAhead::MAX_FRAMES),
        }
    }

    pub(crate) fn console(&self) -> Option<&Console> {
        self.ahead.as_deref()
    }

    /// Call when the real console has jumped, so that its own picture is shown.
    pub(crate) fn forget(&mut self) {
        self.ahead = None;
        self.is_due = false;
    }

    /// Call before the real console plays a frame with this input.
    pub(crate) fn before_frame(&mut self, console: &Console, input: Input) {
        self.ahead = None;
        self.is_due = true;
        if self.setting == RunAhead::Auto {
            self.measure(console, input.into());
        }
    }

    pub(crate) fn run(&mut self, console: &Console) {
        let frames = self.frames();
        if std::mem::take(&mut self.is_due) && frames > 0 {
            let mut ahead = Box::new(silent_copy(console));
            for frame in 1..=frames {
                ahead.set_video_enabled(frame == frames);
                ahead.run_frame();
            }
            self.ahead = Some(ahead);
        }
    }

    /// Lag matters only when the input changes, so that is when it is measured. Every change is
    /// tried before it is shown. A survey now and then tries the other buttons too, because the first
    /// one that a player presses may be slower than the rest.
    fn measure(&mut self, console: &Console, next: Held) {
        self.frames_to_survey = self.frames_to_survey.saturating_sub(1);
        let held = console.held();
        if next == held {
            return;
        }
        if self.frames_to_survey == 0 {
            self.frames_to_survey = SURVEY_INTERVAL;
            let toggled = SURVEYED.iter().map(|button| {
                let mut other = held;
                other.pads[0].toggle(button);
                other
            });
            let changes = toggled.chain([next]);
            if let Some(lag) = least_lag(console, changes, RunAhead::MAX_FRAMES + 1) {
                if self.lags.len() == SURVEYS_KEPT {
                    self.lags.pop_front();
                }
                self.lags.push_back(lag);
            }
        } else if let Some(lag) = least_lag(console, [next], self.frames())
            && let Some(latest) = self.lags.back_mut()
        {
            *latest = lag;
        }
    }
}

fn silent_copy(console: &Console) -> Console {
    let mut copy = console.clone();
    copy.set_audio_enabled(false);
    copy.set_video_enabled(true);
    copy
}

/// The fewest frames whose pictures stay the same after one of these changes of input, if that is
/// under `limit`.
fn least_lag(console: &Console, changes: impl IntoIterator<Item = Held>, limit: u8) -> Option<u8> {
    if limit == 0 {
        return None;
    }
    let mut unchanged = silent_copy(console);
    let mut trials: Vec<Console> = (changes.into_iter())
        .map(|held| {
            let mut copy = unchanged.clone();
            Input::from(held).apply(&mut copy);
            copy
        })
        .collect();
    (0..limit).find(|_| {
        unchanged.run_frame();
        trials.iter_mut().any(|copy| {
            copy.run_frame();
            copy.frame() != unchanged.frame()
        })
    })
}
