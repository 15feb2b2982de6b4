//! The desktop player: `nestegg-play` with files, settings and a menu. Nothing here knows of SDL:
//! it all goes through [`Host`], so that tests can play with a simulated clock, devices and events.
//!
//! This file has the main loop, and opens and closes games. `events` turns each key press or click
//! into a request, and `commands` carries it out.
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
pub(crate) mod fit;
mod gif;
pub(crate) mod host;
mod menu;
mod messages;
mod pages;
mod places;
mod playing;
mod recent;
mod recording;
pub(crate) mod settings;
mod speaker;
#[cfg(test)]
mod tests;
mod views;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nestegg::Region;
use nestegg_play::{Game, InputScript, Pacer, SAMPLE_RATE, Step};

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
use playing::Playing;
use recording::Recording;
use settings::SettingsFile;
use speaker::Speaker;
use watch::Watch;

/// A user with no home folder gets the working one.
pub(crate) fn data_folder() -> PathBuf {
    game::user_folders().map_or(".".into(), |folders| folders.data_dir().to_owned())
}

pub(crate) struct Player<'a, H> {
    host: H,
    args: &'a RunArgs,
    settings: SettingsFile,
    data_folder: PathBuf,
    /// `None` until a game is chosen.
    playing: Option<Playing>,
    watch: Option<Watch>,
    inputs: Inputs,
    pacer: Pacer,
    display: Display,
    speaker: Speaker,
    captures: Captures<'a>,
    menu: Menu,
    messages: Messages,
    quit_wanted: bool,
}

/// Opening and closing games.
impl<'a, H: Host> Player<'a, H> {
    /// `game` is the one that the options name, if they do.
    pub(crate) fn new(
        host: H,
        args: &'a RunArgs,
        game: Option<Game>,
        settings: SettingsFile,
        data_folder: PathBuf,
    ) -> Result<Self> {
        let palette = args.palette.as_deref().or(settings.palette.as_deref());
        let viewer = Viewer::new(palette, args.inspect.overlay(&args.game.origin())?)?;
        let mut player = Self {
            host,
            args,
            settings,
            data_folder,
            playing: None,
            watch: None,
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
        match game {
            Some(game) => player.start_as_asked(game)?,
            None => player.open_page(Page::Home),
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
            let palette = args.palette.as_deref().or(self.settings.palette.as_deref());
            self.captures.recording = Some(Recording::start(path, playing, args, palette));
        }
        Ok(())
    }

    fn power_on(&mut self, origin: Origin, game: Game, mut script: InputScript) -> Playing {
        let (origin, game) = beside::patch(&origin, &mut self.messages).unwrap_or((origin, game));
        let mut setup = self.args.machine.over(self.settings.setup());
        script.settle(&mut setup);
        // The codes on the command line would do harm in another game.
        if origin.rom != self.args.game.origin().rom {
            setup.cheats.0.clear();
        }
        let listed = beside::cheats(&origin, &mut self.messages);
        setup.cheats.0.extend(listed.0);
        let remembered = self.settings.cheats.get(&places::unique_name(&game));
        if let Some(switches) = remembered.filter(|_| self.args.input.is_none()) {
            cheats::add_remembered(switches, &mut setup.cheats);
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
        playing.show_notices(&mut self.messages);
        self.playing = Some(playing);
        self.display.forget_scroll();
        self.set_paused(false);
        self.messages
            .hint(messages::first_keys(&self.settings.keymap));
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
        self.switch_to(origin, InputScript::default())?;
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

/// The main loop.
impl<H: Host> Player<'_, H> {
    /// Plays until the player quits or the frames that were asked for have run.
    pub(crate) fn run(mut self) -> Result<()> {
        let mut played = Ok(());
        while played.is_ok() && !self.is_over() {
            played = self.tick();
        }
        // Each is tried even if the others fail.
        let saved = self.put_away();
        let Some(playing) = &self.playing else {
            return played;
        };
        let captured = self.captures.finish(&playing.session, &self.display.viewer);
        saved.and(played).and(captured)
    }

    fn frame(&self) -> u64 {
        let playing = self.playing.as_ref();
        playing.map_or(0, |playing| playing.session.frame())
    }

    fn region(&self) -> Region {
        let playing = self.playing.as_ref();
        playing.map_or(Region::Ntsc, |playing| playing.session.console().region())
    }

    fn is_over(&self) -> bool {
        self.quit_wanted || self.args.frames.is_some_and(|last| self.frame() >= last)
    }

    /// Waits for the next frame's time, then does all that is due.
    fn tick(&mut self) -> Result<()> {
        self.host.sleep(self.pacer.time_to_next(self.host.now()));
        let now = self.host.now();
        self.messages.pass_time(now, !self.menu.is_open());
        while let Some(event) = self.host.poll_event() {
            let handled = self.handle(event);
            self.messages.warn_on_error(handled);
        }
        let reloaded = self.reload_if_rebuilt();
        self.messages.warn_on_error(reloaded);

        let region = self.region();
        if let Some(steps) = self.pacer.steps_due(now, region, &self.inputs.controls) {
            if !self.menu.is_open() {
                steps.into_iter().try_for_each(|step| self.take(step))?;
            }
            self.inputs.controls.end_frame();
        }
        if let Some(playing) = &mut self.playing {
            self.messages
                .warn_on_error(playing.keep_battery_save_written(now));
            playing.show_notices(&mut self.messages);
        }
        self.draw()
    }

    fn take(&mut self, step: Step) -> Result<()> {
        let is_over = self.is_over();
        let Some(playing) = &mut self.playing else {
            return Ok(());
        };
        match step {
            Step::Frame if is_over => {}
            Step::Frame => {
                let input = playing.next_input(&self.inputs.controls);
                self.display.follow(playing.session.console(), input);
                playing.play_frame(input, &mut self.messages);
                if self.pacer.is_paused {
                    self.messages
                        .say(format!("Frame {}", playing.session.frame()));
                }
                let palette = &self.display.viewer.palette;
                self.captures
                    .add_frame(&playing.session, palette, &mut self.messages)?;
            }
            Step::Sound => {
                let console = playing.session.console_mut();
                let volume = self.settings.volume;
                self.speaker
                    .play(console, &mut self.pacer, volume, &mut self.host);
            }
            Step::Rewind(frames) => {
                self.display.forget_scroll();
                let rewound = playing.rewind(frames, &mut self.messages);
                self.messages.warn_on_error(rewound);
            }
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let playing = self.playing.as_ref();
        let console = playing.map(|playing| playing.session.console());
        let (mut canvas, fit) = self.display.draw(console, &self.menu, &self.settings);
        let is_game_showing = !self.menu.is_open();
        if is_game_showing {
            let modes = [
                self.pacer.is_paused.then_some("Paused"),
                self.pacer.is_slow.then_some("Slow"),
                self.captures.gif.is_some().then_some("GIF"),
            ];
            display::name_modes(&mut canvas, modes.into_iter().flatten());
        }
        canvas.write(&self.messages.lines(canvas.columns(), is_game_showing));
        self.host.present(&canvas, fit)
    }
}
