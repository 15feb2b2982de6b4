//! What a user may choose about the console.

mod options;
#[cfg(feature = "toml")]
mod toml_file;

use nestegg::{Channels, Config, Console, RamFill, Region, Shortcuts};

pub(crate) use self::options::parse_overclock;
pub use self::options::{ConsoleOption, OptionError, OptionKind};
#[cfg(feature = "toml")]
pub use self::toml_file::TomlError;
use crate::{CheatList, DeviceChoice, SAMPLE_RATE};

/// The user's choices, as plain values. Start from the default, and set fields, or set them by
/// name through [`ConsoleOption`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// `None` leaves it to the [game](crate::Game::region).
    pub region: Option<Region>,
    /// What is plugged in, where the [game](crate::Game::devices) is not to decide.
    pub devices: DeviceChoice,
    /// The cheats, on and off.
    pub cheats: CheatList,
    /// What RAM holds at power-on.
    pub ram_fill: RamFill,
    /// Whether the PPU ignores its first writes, as on a front-loading NES.
    pub warm_up: bool,
    /// Whether a line shows more than eight sprites. Only the picture changes.
    pub no_sprite_limit: bool,
    /// Scanlines of [extra CPU time](Console::set_overclock) in each frame. `None` is 0, or what a
    /// loaded save state had.
    pub overclock: Option<u16>,
    /// They change nothing but the speed.
    pub shortcuts: Shortcuts,
    /// Samples of sound a second.
    pub sample_rate: u32,
    /// The sound channels that are not heard.
    pub muted: Channels,
}

impl Default for Setup {
    fn default() -> Self {
        let config = Config::default();
        Self {
            region: None,
            devices: DeviceChoice::default(),
            cheats: CheatList::default(),
            ram_fill: config.ram_fill,
            warm_up: config.warm_up,
            no_sprite_limit: false,
            overclock: None,
            shortcuts: config.shortcuts,
            sample_rate: SAMPLE_RATE,
            muted: Channels::empty(),
        }
    }
}

impl Setup {
    pub(crate) fn config(&self, games_region: Region) -> Config {
        let mut config = Config::default();
        config.region = Some(self.region.unwrap_or(games_region));
        config.ram_fill = self.ram_fill;
        config.warm_up = self.warm_up;
        config.shortcuts = self.shortcuts;
        config.sample_rate = self.sample_rate;
        config
    }

    /// Applies the options that take effect at once: the sprite limit and the overclock.
    pub fn apply_enhancements(&self, console: &mut Console) {
        console.set_sprite_limit(!self.no_sprite_limit);
        if let Some(lines) = self.overclock {
            console.set_overclock(lines);
        }
    }
}

/// A name that is not that of a [`RamFill`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use zeros, ff, random, or random:SEED with a whole number")]
pub struct RamFillError;

/// Reads `zeros`, `ff`, `random` or `random:SEED`, in any letter case.
///
/// # Errors
/// For anything else.
pub fn parse_ram_fill(text: &str) -> Result<RamFill, RamFillError> {
    match text.to_ascii_lowercase().as_str() {
        "zeros" => Ok(RamFill::Zeros),
        "ff" => Ok(RamFill::Ones),
        "random" => Ok(RamFill::Random(0)),
        other => (other.strip_prefix("random:"))
            .and_then(|seed| seed.parse().ok())
            .map(RamFill::Random)
            .ok_or(RamFillError),
    }
}
