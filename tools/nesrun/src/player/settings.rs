//! The settings file: reading it, and writing changes into it as its owner would.

mod values;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::{Context, Result, ensure};
use nestegg::Palette;
use nestegg_files::folder_of;
use nestegg_play::{Bindings, Keymap, RunAhead, Setup, Spellers, Table, text};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, TableLike};

use super::cheats::{Names, Switches};
use super::fit::Scaling;
use crate::inspect::Viewer;
pub(crate) use values::{Colours, GameOptions, Overscan, SoundLatency, Volume};

const MAX_FILE_SIZE: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    palette: Option<PathBuf>,
    /// A built-in palette, which is used in place of the file.
    pub(crate) colours: Option<Colours>,
    pub(crate) scaling: Scaling,
    pub(crate) overscan: Overscan,
    pub(crate) composite: bool,
    pub(crate) scanlines: bool,
    pub(crate) fullscreen: bool,
    pub(crate) volume: Volume,
    pub(crate) sound_latency: SoundLatency,
    pub(crate) run_ahead: RunAhead,
    /// The console's options, which are read and written apart from the rest.
    #[serde(skip)]
    setup: Setup,
    #[serde(skip)]
    pub(crate) keymap: Keymap,
    // The keymap's tables, while they are read or written.
    player1: Bindings,
    player2: Bindings,
    keys: Bindings,
    gamepad: Bindings,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    gamepad1: Bindings,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    gamepad2: Bindings,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    gamepad3: Bindings,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    gamepad4: Bindings,
    // These go by the name that a game has in the data folder.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) games: BTreeMap<String, GameOptions>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) cheat_names: BTreeMap<String, Names>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) cheats: BTreeMap<String, Switches>,
}

impl Settings {
    fn tables(&mut self) -> [&mut Bindings; 4] {
        [
            &mut self.player1,
            &mut self.player2,
            &mut self.keys,
            &mut self.gamepad,
        ]
    }

    fn gamepad_tables(&mut self) -> [&mut Bindings; Keymap::PLAYERS] {
        [
            &mut self.gamepad1,
            &mut self.gamepad2,
            &mut self.gamepad3,
            &mut self.gamepad4,
        ]
    }

    fn parse(file: &[u8], spellers: Spellers) -> Result<Self> {
        let (setup, mut settings) = Setup::from_toml::<Self>(&text::decode(file))?;
        settings.setup = setup;
        settings.keymap = Keymap::with_choices(settings.tables().map(mem::take), spellers)?;
        for (player, bindings) in settings
            .gamepad_tables()
            .map(mem::take)
            .into_iter()
            .enumerate()
        {
            settings
                .keymap
                .set_gamepad_choices(player, bindings, spellers)?;
        }
        Ok(settings)
    }

    pub(crate) fn to_toml(&self) -> Result<String> {
        let mut whole = self.clone();
        for (bindings, table) in whole.tables().into_iter().zip(Table::ALL) {
            bindings.clone_from(self.keymap.bindings(table));
        }
        for (player, bindings) in whole.gamepad_tables().into_iter().enumerate() {
            bindings.clone_from(self.keymap.gamepad_choices(player));
        }
        Ok(self.setup.to_toml() + &toml::to_string(&whole)?)
    }

    /// The console's options for every game, under those of this one.
    pub(super) fn setup(&self, game: Option<&str>) -> Setup {
        let mut setup = self.setup.clone();
        if let Some(options) = game.and_then(|name| self.games.get(name)) {
            options.apply(&mut setup);
        }
        setup
    }

    pub(super) fn has_palette_file(&self) -> bool {
        self.palette.is_some()
    }

    /// The `.pal` file, if it is in use.
    pub(super) fn palette_file(&self) -> Option<&Path> {
        self.palette.as_deref().filter(|_| self.colours.is_none())
    }

    pub(super) fn load_palette(&self) -> Result<Palette> {
        match self.colours {
            Some(colours) => Ok(colours.named().palette()),
            None => Ok(Viewer::new(self.palette_file(), None)?.palette),
        }
    }
}

/// The settings in force, and where changes to them go.
#[derive(Debug)]
pub(crate) struct SettingsFile {
    path: Option<PathBuf>,
    spellers: Spellers,
    settings: Settings,
}

impl Deref for SettingsFile {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl SettingsFile {
    pub(crate) fn usual_path() -> Option<PathBuf> {
        Some(crate::game::settings_folder()?.join("nesrun.toml"))
    }

    /// Reads the given file, or else the user's own if there is one.
    pub(crate) fn load(given: Option<&Path>, spellers: Spellers) -> Result<Self> {
        if let Some(path) = given {
            path.metadata()
                .with_context(|| path.display().to_string())?;
        }
        Self::at(
            given.map(Path::to_owned).or_else(Self::usual_path),
            spellers,
        )
    }

    /// The file need not be there yet.
    pub(super) fn at(path: Option<PathBuf>, spellers: Spellers) -> Result<Self> {
        let mut settings = Settings::default();
        if let Some(path) = path.as_ref().filter(|it| it.exists()) {
            settings =
                nestegg_files::parse(path, MAX_FILE_SIZE, |it| Settings::parse(it, spellers))?;
            settings.palette = settings.palette.map(|it| path.with_file_name("").join(it));
        }
        Ok(Self {
            path,
            spellers,
            settings,
        })
    }

    /// The file, and those that it names.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        [self.path.clone(), self.palette.clone()]
            .into_iter()
            .flatten()
    }

    /// The change holds for this run even if it cannot be written.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let before = self.to_toml()?;
        change(&mut self.settings);
        (self.write_changes(&before, &self.to_toml()?)).context("the setting is not remembered")
    }

    /// The file is read again, as its owner may have edited it since.
    fn write_changes(&self, before: &str, after: &str) -> Result<()> {
        let path = self
            .path
            .as_ref()
            .context("there is no config folder; set HOME")?;
        if before == after {
            return Ok(());
        }
        let held = path
            .exists()
            .then(|| nestegg_files::read(path, MAX_FILE_SIZE));
        let held = held.transpose()?.unwrap_or_default();
        let held = text::decode(&held);
        ensure!(
            !held.contains(char::REPLACEMENT_CHARACTER),
            "writing {} would spoil its comments; save it as UTF-8",
            path.display()
        );
        let mut document: DocumentMut = held.parse()?;
        let [before, after] = [before, after].map(str::parse::<DocumentMut>);
        copy_changes(
            Some(before?.as_table()),
            after?.as_table(),
            document.as_table_mut(),
        );
        let file = document.to_string();
        Settings::parse(file.as_bytes(), self.spellers)?;
        fs::create_dir_all(folder_of(path))?;
        Ok(nestegg_files::write(path, file)?)
    }
}

/// Makes in `file` the changes that lead from `before` to `after`, keeping all comments.
fn copy_changes(before: Option<&dyn TableLike>, after: &dyn TableLike, file: &mut dyn TableLike) {
    for (gone, _) in before
        .iter()
        .flat_map(|it| it.iter())
        .filter(|it| !after.contains_key(it.0))
    {
        file.remove(gone);
    }
    for (key, new) in after.iter() {
        let old = before.and_then(|it| it.get(key));
        let spelt = |item: &Item| {
            DocumentMut::from(toml_edit::Table::from_iter([(key, item.clone())])).to_string()
        };
        if old.is_some_and(|old| spelt(old) == spelt(new)) {
            continue;
        }
        if let Some(table) = new.as_table_like() {
            let mut empty = toml_edit::Table::new();
            empty.set_implicit(true);
            if let Some(place) = file.entry(key).or_insert(empty.into()).as_table_like_mut() {
                copy_changes(old.and_then(Item::as_table_like), table, place);
            }
        } else if let Some(mut value) = new.as_value().cloned() {
            let place = file.entry(key).or_insert(Item::None);
            *value.decor_mut() = place
                .as_value()
                .map(|it| it.decor().clone())
                .unwrap_or_default();
            *place = value.into();
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use nestegg_play::Action;
    use nestegg_tests::Scratch;

    use super::*;

    pub(in crate::player) const SPELLERS: Spellers = Spellers {
        key: |name| {
            Some(if name.len() == 1 {
                name.to_uppercase()
            } else {
                name.to_owned()
            })
        },
        gamepad_button: |name| Some(name.to_lowercase()),
    };

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text.as_bytes(), SPELLERS)
    }

    #[test]
    fn an_empty_file_changes_nothing() {
        assert_eq!(parse("").unwrap(), Settings::default());
    }

    #[test]
    fn the_way_a_file_is_saved_changes_nothing() {
        let clean = parse("scaling = '8:7'\n[keys]\nmute = 'Q'").unwrap();
        assert_eq!(clean.scaling, Scaling::Ntsc);
        let windows = "\u{FEFF}scaling = '8:7' \r\n[keys]\r\nmute = ' q '\r\n";
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(windows).unwrap(), clean);
        assert_eq!(Settings::parse(&utf16, SPELLERS).unwrap(), clean);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, said) in [
            ("\nscale = 2", "line 2"),
            ("volume = 101", "from 0 to 100"),
            ("sound_latency = 1", "from 15 to 200"),
            ("colours = 'pink'", "vivid"),
            ("[games.a]\nregion = 'mars'", "ntsc, pal"),
            ("[games.a]\nspeed = 2", "`speed` is no option"),
            ("[gamepad2]\na = 'x'\nb = 'x'", "gamepad2"),
            ("[keys]\npaws = 'P'", "unknown variant `paws`"),
            ("[keys]\npause = 1", "a name in quotes"),
            ("player1.a = 'q'\nkeys.quit = 'Q'", "used by [player1] a"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.contains(said), "{text}: {error}");
        }
    }

    #[test]
    fn comments_in_an_unknown_encoding_are_not_written_over() {
        let folder = Scratch::with_game();
        folder.write("s.toml", b"# caf\xE9\n");
        let mut settings = SettingsFile::load(Some(&folder.path("s.toml")), SPELLERS).unwrap();
        let error = settings.change(|it| it.composite = true).unwrap_err();
        assert!(format!("{error:#}").contains("UTF-8") && settings.composite);
        assert_eq!(folder.read("s.toml"), b"# caf\xE9\n");
    }

    #[test]
    fn a_change_touches_only_its_own_lines() {
        let folder = Scratch::with_game();
        folder.write(
            "s.toml",
            "# Mine\nvolume = 50  # at night\n\n[player1]\n# jump\na = 'J'\n",
        );
        let mut settings = SettingsFile::load(Some(&folder.path("s.toml")), SPELLERS).unwrap();
        let changed = settings.change(|it| {
            (it.volume, it.composite) = (it.volume.turned(1), true);
            it.keymap.bind(Table::Player1, Action::A, vec!["M".into()]);
        });
        changed.unwrap();
        let expected = "# Mine\nvolume = 60  # at night\ncomposite = true\n\n[player1]\n# jump\na = [\"M\"]\n\n[keys]\nmute = []\n";
        assert_eq!(String::from_utf8(folder.read("s.toml")).unwrap(), expected);
    }
}
