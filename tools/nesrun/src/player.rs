//! The desktop player: `nestegg-play` with files, settings and a menu. Nothing here knows of SDL:
//! it all goes through [`Host`], so that tests can play with a simulated clock, devices and events.
//!
//! This file opens and closes games. In `main_loop`, `events` turns each key press or click into a
//! request, `commands` carries it out, and `display` makes the scene that the window shows.
//!
//! To add a menu item, add a [`Command`](menu::Command), list it on a page in `pages`, and carry it
//! out in `commands`. The tests in `tests/menu.rs` show how to choose an item by its label.

mod beside;
pub(crate) mod canvas;
mod captures;
mod cheats;
mod commands;
mod composite;
pub(crate) mod debugged;
mod display;
mod events;
mod fit;
mod fonts;
mod gif;
pub(crate) mod host;
mod hud;
mod main_loop;
mod mapping;
mod menu;
mod messages;
mod music;
mod pages;
mod painter;
mod places;
mod playing;
mod recent;
mod recording;
pub(crate) mod scene;
pub(crate) mod settings;
mod speaker;
#[cfg(test)]
mod tests;
mod views;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nestegg_play::{
    ArchiveError, Game, InputScript, OpenError, Pacer, RamSearch, RunAhead, SAMPLE_RATE,
};
use nestegg_romtest::Image;

use crate::game::{self, Origin, Rom};
use crate::inspect::Viewer;
use crate::outputs::Outputs;
use crate::run_args::RunArgs;
use captures::Captures;
use display::Display;
use events::Inputs;
use host::Host;
use menu::{Menu, Page};
use messages::Messages;
use music::NowPlaying;
use playing::Playing;
use recording::Recording;
use settings::SettingsFile;
use speaker::Speaker;
use watch::Watch;

/// A user with no home folder gets the working one.
pub(crate) fn data_folder() -> PathBuf {
    game::user_folders().map_or(".".into(), |folders| folders.data_dir().to_owned())
}

/// The game that the options name. `None` if they name none, or a zip to choose from.
pub(crate) fn first_game(args: &RunArgs) -> Result<Option<Game>> {
    let origin = args.game.origin();
    match args.game.is_given().then(|| origin.open()).transpose() {
        Err(error) if games_in_zip(&error).is_some() && !args.needs_game() => Ok(None),
        opened => opened,
    }
}

/// The names to choose from, if a zip did not open because it holds several games.
fn games_in_zip(error: &anyhow::Error) -> Option<&[String]> {
    match error.downcast_ref()? {
        OpenError::Archive(ArchiveError::Several(names)) => Some(names),
        _ => None,
    }
}

pub(crate) struct Player<'a, H> {
    host: H,
    args: &'a RunArgs,
    settings: SettingsFile,
    data_folder: PathBuf,
    /// `None` until a game is chosen.
    playing: Option<Playing>,
    watch: Option<Watch>,
    ram_search: Option<RamSearch>,
    /// That of `--run-ahead`, until the menu changes the setting.
    run_ahead: Option<RunAhead>,
    inputs: Inputs,
    pacer: Pacer,
    display: Display,
    speaker: Speaker,
    captures: Captures<'a>,
    menu: Menu,
    messages: Messages,
    quit_wanted: bool,
}

impl<'a, H: Host> Player<'a, H> {
    /// `game` is what [`first_game`] gave.
    pub(crate) fn new(
        host: H,
        args: &'a RunArgs,
        game: Option<Game>,
        settings: SettingsFile,
        data_folder: PathBuf,
    ) -> Result<Self> {
        let overlay = args.inspect.overlay(&args.game.origin())?;
        let mut viewer = Viewer::new(args.palette.as_deref(), overlay)?;
        if args.palette.is_none() {
            viewer.palette = settings.load_palette()?;
        }
        let mut player = Self {
            host,
            args,
            settings,
            data_folder,
            playing: None,
            watch: None,
            ram_search: None,
            run_ahead: args.window.run_ahead,
            inputs: Inputs::default(),
            pacer: Pacer::new(SAMPLE_RATE),
            display: Display::new(viewer),
            speaker: Speaker::default(),
            captures: Captures::default(),
            menu: Menu::default(),
            messages: Messages::default(),
            quit_wanted: false,
        };
        player.pacer.keeps_sample_rate = args.outputs.wav.is_some();
        player
            .pacer
            .set_sound_latency(player.settings.sound_latency.time());
        player.menu.resize(player.host.size());
        if let Some(game) = game {
            player.start_as_asked(game)?;
        } else {
            player.open_page(Page::Home);
            if args.game.is_given() {
                player.change_game(args.game.origin().rom)?;
            }
        }
        Ok(player)
    }

    fn start_as_asked(&mut self, game: Game) -> Result<()> {
        let args = self.args;
        let playing = self.power_on(args.game.origin(), game, args.script()?);
        let console = playing.session.console();
        let mut also_read = playing.location.battery_paths();
        also_read.extend(self.settings.paths());
        args.check_outputs(console, &also_read)?;
        self.captures.outputs = Some(Outputs::open(&args.outputs, args.frames, console.region())?);

        self.begin(playing);
        self.start_watching(args.inspect.symbols.as_deref());
        if let Some(path) = &args.load_state {
            let state = game::read_state(path)?;
            self.load_state(&state, Some(path))?;
        }
        let playing = playing::open(&mut self.playing)?;
        game::start_script(&playing.script, playing.session.console_mut());
        if let Some(path) = &args.window.record {
            ensure!(
                !playing.script.goes_by_strobes(),
                "an .r08 movie counts controller reads, not frames, so it can't be recorded; \
                 leave out --record"
            );
            let palette = args.palette.as_deref().or(self.settings.palette_file());
            self.captures.recording = Some(Recording::start(path, playing, args, palette));
        }
        Ok(())
    }

    fn power_on(&mut self, origin: Origin, game: Game, mut script: InputScript) -> Playing {
        if let Some(path) = origin.path() {
            self.messages.leave_out_folder_of(path);
        }
        let (origin, game) = beside::patch(&origin, &mut self.messages).unwrap_or((origin, game));
        // A script or a movie must play the same for everyone.
        let own_name = self
            .args
            .input
            .is_none()
            .then(|| places::unique_name(&game));
        let mut setup = self
            .args
            .machine
            .over(self.settings.setup(own_name.as_deref()));
        script.settle(&mut setup);
        // The codes on the command line would do harm in another game.
        if origin.rom != self.args.game.origin().rom {
            setup.cheats.0.clear();
        }
        let listed = beside::cheats(&origin, &mut self.messages);
        setup.cheats.0.extend(listed.0);
        if let Some(name) = &own_name {
            if let Some(switches) = self.settings.cheats.get(name) {
                cheats::add_remembered(switches, &mut setup.cheats);
            }
            if let Some(names) = self.settings.cheat_names.get(name) {
                cheats::give_names(names, &mut setup.cheats);
            }
        }
        if let on @ 1.. = setup.cheats.0.iter().filter(|cheat| cheat.is_on).count() {
            self.messages.say(format!("Cheats on: {on}"));
        }
        let is_rebuild =
            self.watch.is_some() && matches!(&self.playing, Some(last) if last.origin == origin);
        Playing::new(origin, game, setup, script, &self.data_folder, is_rebuild)
    }

    fn begin(&mut self, mut playing: Playing) {
        let Playing {
            origin,
            session,
            saves,
            script,
            ..
        } = &mut playing;
        for warning in session.game().warnings() {
            self.messages.warn(warning.to_string());
        }
        session.console_mut().set_audio_enabled(!self.args.no_audio);
        if !script.is_movie() {
            saves.load_battery_save(session);
        } else if session.save_format().is_some() {
            self.messages.say("A movie plays without the battery save");
        }
        let is_own_play = !self.args.is_scripted();
        if !is_own_play {
            saves.answer_unasked(session);
        } else if let Some(rom) = origin.path() {
            self.messages
                .warn_on_error(recent::add(&self.data_folder, rom));
        }
        if let (Some(battery), Some(_)) = (saves.battery(), &self.args.input) {
            battery.back_up_before_next_write();
        }
        self.display.music = NowPlaying::of(origin, session.game().name(), session.console());
        playing.show_notices(&mut self.messages);
        self.playing = Some(playing);
        self.ram_search = None;
        self.display.forget_scroll();
        self.set_paused(false);
        let hint = messages::first_keys(&self.settings.keymap, self.has_zapper());
        if self.display.music.is_none() {
            self.messages.hint(hint);
        }
        self.ask_how_to_start();
    }

    /// Shows the next page that comes before play, if any is left.
    fn ask_how_to_start(&mut self) {
        self.close_menu();
        let Some(playing) = self.playing.as_ref().filter(|_| !self.args.is_scripted()) else {
            return;
        };
        if playing.saves.question().is_some() {
            self.open_page(Page::WhichSave);
        } else if !playing.resume_points().is_empty() {
            self.open_page(Page::Resume);
        }
    }

    /// Writes what a game leaves behind. Only the battery save's failure is returned.
    fn put_away(&mut self) -> Result<()> {
        self.captures.stop_gif(&mut self.messages);
        let Some(playing) = &mut self.playing else {
            return Ok(());
        };
        if !self.args.is_scripted() {
            let kept = playing.saves.keep_resume_point(&playing.session);
            self.messages.warn_on_error(kept.map_err(Into::into));
            let console = playing.session.console();
            let has_picture = playing.session.frame() > 0 && self.display.music.is_none();
            if let Some(rom) = playing.origin.path().filter(|_| has_picture) {
                let picture = Image::of_frame(console.frame(), &self.display.viewer.palette);
                recent::keep_picture(&self.data_folder, rom, &picture);
            }
        }
        playing.flush()
    }

    /// On failure the present game goes on.
    fn switch_to(&mut self, origin: Origin, script: InputScript) -> Result<()> {
        ensure!(
            self.captures.recording.is_none(),
            "You can't change games while recording."
        );
        let game = origin.open()?;
        self.messages.clear_warning();
        self.put_away()?;
        self.messages.say(format!("Loaded {}", game.name()));
        let mut playing = self.power_on(origin, game, script);
        playing.script.start(playing.session.console_mut());
        self.begin(playing);
        Ok(())
    }

    /// Of the options about a game, only `--bios` applies to another one.
    fn change_game(&mut self, rom: Rom) -> Result<()> {
        let origin = Origin {
            rom,
            no_database: false,
            track: None,
            bios: self.args.game.changes.bios.clone(),
            patch: None,
        };
        if let Some(path) = origin.path() {
            self.messages.leave_out_folder_of(path);
        }
        if let Err(error) = self.switch_to(origin.clone(), InputScript::default()) {
            let Some((zip, names)) = origin.path().zip(games_in_zip(&error)) else {
                return Err(error);
            };
            self.open_page(Page::Zip(zip.to_owned(), names.to_vec()));
            return Ok(());
        }
        self.display.viewer.overlay = None;
        self.start_watching(None);
        Ok(())
    }

    fn start_watching(&mut self, symbols: Option<&Path>) {
        let playing = self.playing.as_ref().filter(|_| self.args.window.watch);
        let rom = playing.and_then(|playing| playing.origin.path());
        self.watch = rom.map(|rom| Watch::new(game::sources(Some(rom), symbols)));
    }

    fn reload_if_rebuilt(&mut self) -> Result<()> {
        if let (Some(watch), Some(playing)) = (&mut self.watch, &self.playing)
            && watch.has_changed(self.host.now())
        {
            let origin = playing.origin.clone();
            self.switch_to(origin.clone(), playing.script.clone())
                .context("still running the last build")?;
            // The map may have moved, and no overlay is better than one of the wrong bytes.
            self.display.viewer.overlay = None;
            self.display.viewer.overlay = self.args.inspect.overlay(&origin)?;
        }
        Ok(())
    }
}
