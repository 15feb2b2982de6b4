//! The values that settings take. Each is checked as it is read.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use nestegg_play::{ConsoleOption, NamedPalette, Pacer, Setup};
use serde::{Deserialize, Serialize, Serializer};

/// What becomes of the top and bottom 8 lines, which most televisions hid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Overscan {
    #[default]
    Show,
    Hide,
}

impl Overscan {
    pub(crate) fn hidden_lines(self) -> usize {
        if self == Self::Hide { 8 } else { 0 }
    }
}

/// From 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "i64")]
pub(crate) struct Volume(u8);

impl Default for Volume {
    fn default() -> Self {
        Self(100)
    }
}

impl TryFrom<i64> for Volume {
    type Error = &'static str;

    fn try_from(percent: i64) -> Result<Self, Self::Error> {
        let percent = u8::try_from(percent).ok().filter(|&percent| percent <= 100);
        percent.map(Self).ok_or("the volume is from 0 to 100")
    }
}

impl Volume {
    pub(crate) fn turned(self, steps: isize) -> Self {
        Self(self.0.saturating_add_signed(10 * steps as i8).min(100))
    }

    /// Squared, so that equal steps sound about equal.
    pub(crate) fn gain(self) -> f32 {
        (f32::from(self.0) / 100.0).powi(2)
    }
}

impl fmt::Display for Volume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// How much sound is kept queued, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "i64")]
pub(crate) struct SoundLatency(u64);

impl Default for SoundLatency {
    fn default() -> Self {
        Self(Pacer::DEFAULT_SOUND_LATENCY.as_millis() as u64)
    }
}

impl TryFrom<i64> for SoundLatency {
    type Error = String;

    fn try_from(milliseconds: i64) -> Result<Self, String> {
        let latency = Self(milliseconds.max(0) as u64);
        let range = Pacer::SOUND_LATENCIES;
        if range.contains(&latency.time()) {
            return Ok(latency);
        }
        let [least, most] = [range.start(), range.end()].map(Duration::as_millis);
        Err(format!(
            "the sound latency is from {least} to {most} milliseconds"
        ))
    }
}

impl SoundLatency {
    const STEPS: [u64; 9] = [15, 20, 30, 40, 50, 70, 100, 150, 200];

    pub(crate) fn time(self) -> Duration {
        Duration::from_millis(self.0)
    }

    pub(crate) fn turned(self, steps: isize) -> Self {
        let mut all = Self::STEPS.into_iter();
        let next = if steps > 0 {
            all.find(|&step| step > self.0)
        } else {
            all.rfind(|&step| step < self.0)
        };
        Self(next.unwrap_or(self.0))
    }
}

/// One of [`NamedPalette::ALL`], by its index. A file has its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Colours(usize);

impl Colours {
    /// The default is first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..NamedPalette::ALL.len()).map(Self)
    }

    pub(crate) fn named(self) -> &'static NamedPalette {
        &NamedPalette::ALL[self.0]
    }
}

impl TryFrom<String> for Colours {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found =
            Self::all().find(|colours| colours.named().name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let names: Vec<_> = Self::all().map(|colours| colours.named().name).collect();
            format!("use one of {}", names.join(", "))
        })
    }
}

impl Serialize for Colours {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.named().name)
    }
}

/// One game's values for the [`ConsoleOption`]s, by their names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "toml::Table")]
pub(crate) struct GameOptions(BTreeMap<&'static str, String>);

impl TryFrom<toml::Table> for GameOptions {
    type Error = String;

    fn try_from(table: toml::Table) -> Result<Self, String> {
        let mut options = Self::default();
        for (name, value) in table {
            let option = ConsoleOption::named(&name)
                .ok_or_else(|| format!("`{name}` is no option of the console"))?;
            let value = match value {
                toml::Value::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
            let checked = option.set(&mut Setup::default(), &value);
            checked.map_err(|error| format!("{name}: {error}"))?;
            options.0.insert(option.name, value);
        }
        Ok(options)
    }
}

impl GameOptions {
    pub(super) fn apply(&self, setup: &mut Setup) {
        for option in ConsoleOption::ALL {
            if let Some(value) = self.0.get(option.name) {
                option
                    .set(setup, value)
                    .expect("it was checked when it was read");
            }
        }
    }

    /// Keeps only what has changed, so that a flag is not remembered unasked, and only what differs
    /// from `usual`, so that the game follows later changes to that.
    pub(crate) fn remember(&mut self, before: &Setup, after: &Setup, usual: &Setup) {
        for option in ConsoleOption::ALL {
            let value = option.get(after);
            if value == option.get(before) {
                continue;
            }
            if value == option.get(usual) {
                self.0.remove(option.name);
            } else {
                self.0.insert(option.name, value);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
