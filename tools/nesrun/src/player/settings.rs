//! The settings file: keys, palette and picture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use nestegg::Buttons;
use serde::{Deserialize, Serialize};

use super::canvas::{Overscan, Scaling};
use crate::files;

/// What a key or a gamepad's button can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    Select,
    Start,
    Help,
    Quit,
    Pause,
    FrameStep,
    FastForward,
    Rewind,
    Reset,
    SaveState,
    LoadState,
    PreviousSlot,
    NextSlot,
    Screenshot,
    Mute,
    Fullscreen,
    Scaling,
    Overscan,
    Views,
    Overlay,
}

impl Action {
    /// The button of the console's pad that this is, if it is one.
    pub(crate) fn button(self) -> Option<Buttons> {
        Some(match self {
            Self::Up => Buttons::UP,
            Self::Down => Buttons::DOWN,
            Self::Left => Buttons::LEFT,
            Self::Right => Buttons::RIGHT,
            Self::A => Buttons::A,
            Self::B => Buttons::B,
            Self::Select => Buttons::SELECT,
            Self::Start => Buttons::START,
            _ => return None,
        })
    }

    /// As the settings file spells it.
    pub(crate) fn name(self) -> String {
        let name = toml::Value::try_from(self).ok();
        let name = name.as_ref().and_then(toml::Value::as_str);
        name.unwrap_or_default().to_owned()
    }
}

/// The keys or buttons for one action.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "OneOrMore")]
pub(crate) struct Names(pub(crate) Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Names {
    fn from(names: OneOrMore) -> Self {
        Self(match names {
            OneOrMore::One(name) => vec![name],
            OneOrMore::More(names) => names,
        })
    }
}

pub(crate) type Bindings = BTreeMap<Action, Names>;

/// Gives the spelling that events use for a name, or `None` if nothing is called that.
pub(crate) type Speller = fn(&str) -> Option<String>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spellers {
    pub(crate) key: Speller,
    pub(crate) gamepad_button: Speller,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) palette: Option<PathBuf>,
    pub(crate) scaling: Scaling,
    pub(crate) overscan: Overscan,
    pub(crate) player1: Bindings,
    pub(crate) player2: Bindings,
    pub(crate) keys: Bindings,
    pub(crate) gamepad: Bindings,
}

impl Settings {
    pub(crate) fn built_in() -> Self {
        toml::from_str(include_str!("defaults.toml")).expect("the built-in settings are valid")
    }

    pub(crate) fn usual_path() -> Option<PathBuf> {
        Some(
            super::storage::user_folders()?
                .config_dir()
                .join("nesrun.toml"),
        )
    }

    /// Reads the given file, or else the user's own if there is one.
    pub(crate) fn load(given: Option<&Path>, spellers: Spellers) -> Result<Self> {
        let usual = Self::usual_path().filter(|path| path.exists());
        let Some(path) = given.or(usual.as_deref()) else {
            return Ok(Self::built_in());
        };
        let mut settings = files::parse(path, 1 << 20, |file| Self::parse(file, spellers))?;
        settings.palette = (settings.palette).map(|palette| path.with_file_name("").join(palette));
        Ok(settings)
    }

    /// Whatever the file leaves out is as built in, unless the file uses that key for another job.
    fn parse(file: &[u8], spellers: Spellers) -> Result<Self> {
        let mut settings: Self = toml::from_str(&encoding_rs::UTF_8.decode(file).0)?;
        let built_in = Self::built_in();
        for (table, action) in [
            ("player1", &settings.player1),
            ("player2", &settings.player2),
        ]
        .into_iter()
        .flat_map(|(table, bindings)| bindings.keys().map(move |action| (table, action)))
        {
            let name = action.name();
            ensure!(
                action.button().is_some(),
                "[{table}] {name}: move it to [keys]"
            );
        }
        if let Some(action) = (settings.keys.keys()).find(|action| action.button().is_some()) {
            bail!(
                "[keys] {}: move it to [player1] or [player2]",
                action.name()
            );
        }
        let keyboard = &mut [
            ("player1", &mut settings.player1, built_in.player1),
            ("player2", &mut settings.player2, built_in.player2),
            ("keys", &mut settings.keys, built_in.keys),
        ];
        complete(keyboard, spellers.key, KEY_EXAMPLES)?;
        let gamepad = &mut [("gamepad", &mut settings.gamepad, built_in.gamepad)];
        complete(gamepad, spellers.gamepad_button, BUTTON_EXAMPLES)?;
        Ok(settings)
    }
}

const KEY_EXAMPLES: &str = r#""X", "Space", "Return", "Left Shift", "Up", "F5" or "Keypad 8""#;
const BUTTON_EXAMPLES: &str = r#""a", "y", "back", "dpup", "leftshoulder" or "righttrigger""#;

/// Checks the tables of one device, each with its name and built-in bindings, and fills them up.
fn complete(
    tables: &mut [(&str, &mut Bindings, Bindings)],
    spell: Speller,
    examples: &str,
) -> Result<()> {
    let mut taken = BTreeMap::new();
    for (table, bindings, _) in tables.iter_mut() {
        for (action, names) in bindings.iter_mut() {
            let place = format!("[{table}] {}", action.name());
            for name in &mut names.0 {
                *name = spell(name.trim()).with_context(|| {
                    format!("{place}: nothing is called {name:?}; use a name such as {examples}")
                })?;
                if let Some(other) = taken.insert(name.clone(), place.clone()) {
                    bail!("{place}: {name:?} is already used by {other}; choose another");
                }
            }
        }
    }
    for (_, bindings, built_in) in tables {
        for (action, mut names) in std::mem::take(built_in) {
            names.0.retain(|name| !taken.contains_key(name));
            bindings.entry(action).or_insert(names);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPELLERS: Spellers = Spellers {
        key: |name| (name.len() == 1).then(|| name.to_uppercase()),
        gamepad_button: |name| Some(name.to_lowercase()),
    };

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text.as_bytes(), SPELLERS)
    }

    #[test]
    fn an_empty_file_changes_nothing() {
        assert_eq!(parse("").unwrap(), Settings::built_in());
    }

    #[test]
    fn a_chosen_key_loses_its_built_in_job() {
        let settings = parse("[player1]\nup = ['w', 'p']").unwrap();
        assert_eq!(settings.player1[&Action::Up].0, ["W", "P"]);
        assert_eq!(settings.player1[&Action::A].0, ["X"]);
        assert!(settings.player2[&Action::Up].0.is_empty());
        assert!(settings.keys[&Action::Pause].0.is_empty());
    }

    #[test]
    fn the_way_a_file_is_saved_changes_nothing() {
        let clean = parse("scaling = '8:7'\n[keys]\nmute = 'Q'").unwrap();
        assert_eq!(clean.scaling, Scaling::Television);
        let windows = "\u{FEFF}scaling = '8:7' \r\n[keys]\r\nmute = ' q '\r\n";
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(windows).unwrap(), clean);
        assert_eq!(Settings::parse(&utf16, SPELLERS).unwrap(), clean);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, said) in [
            ("\nscale = 2", "line 2"),
            ("[keys]\npaws = 'P'", "unknown variant `paws`"),
            ("[keys]\npause = 1", "a name in quotes"),
            ("[keys]\npause = 'Paws'", "[keys] pause: nothing is called"),
            ("[keys]\nstart = 'P'", "move it to [player1]"),
            (
                "[player2]\nframe_step = 'P'",
                "frame_step: move it to [keys]",
            ),
            ("player1.a = 'q'\nkeys.quit = 'Q'", "used by [player1] a"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.contains(said), "{text}: {error}");
        }
    }
}
