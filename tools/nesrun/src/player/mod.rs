//! Everything that is decided while a game is played. Nothing here knows of SDL: it all goes
//! through [`Host`], so that tests can play with a simulated clock, devices and events.

mod actions;
mod battery;
pub(crate) mod canvas;
mod controls;
#[cfg(test)]
#[path = "../../tests/nesrun/folder.rs"]
mod folder;
mod history;
pub(crate) mod host;
mod messages;
mod pacing;
mod recording;
#[cfg(test)]
#[path = "../../tests/nesrun/rom.rs"]
mod rom;
mod session;
pub(crate) mod settings;
#[cfg(test)]
mod simulation;
mod storage;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nestegg::Buttons;
use nestegg_romtest::{InputScript, Overlay};

use crate::cli::RunArgs;
use crate::game::{self, Game};
use crate::inspect::Viewer;
use crate::outputs::Outputs;
use canvas::{Canvas, Overscan};
use controls::Controls;
use host::{Event, Host};
use messages::Messages;
use pacing::{FrameClock, SoundFeed};
use recording::Recording;
use session::Session;
use settings::{Action, Settings};
use watch::Watch;

const FAST_FORWARD_SPEED: u32 = 4;
const REWIND_SPEED: u32 = 2;
/// By now a game has set up the PPU, unless it did so while that was still warming up.
const START_UP_FRAMES: u64 = 180;

pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(storage::user_folders()?.data_dir().to_owned())
}

pub(crate) struct Player<'a, H> {
    host: H,
    args: &'a RunArgs,
    settings: Settings,
    data_folder: Option<PathBuf>,
    viewer: Viewer,
    /// Where the overlay waits while it is switched off.
    hidden_overlay: Option<Overlay>,

    session: Session,
    script: InputScript,
    outputs: Outputs<'a>,
    recording: Option<Recording>,
    watch: Option<Watch>,

    controls: Controls,
    clock: FrameClock,
    sound: SoundFeed,
    canvas: Canvas,
    messages: Messages,

    slot: u8,
    paused: bool,
    muted: bool,
    showing_keys: bool,
    showing_views: bool,
    step_wanted: bool,
    reset_wanted: bool,
    quit_wanted: bool,
}

impl<'a, H: Host> Player<'a, H> {
    pub(crate) fn new(
        host: H,
        args: &'a RunArgs,
        game: Game,
        settings: Settings,
        data_folder: Option<PathBuf>,
    ) -> Result<Self> {
        let session = Session::new(game, &args.machine, data_folder.as_deref());
        let palette = args.palette.as_deref().or(settings.palette.as_deref());
        let mut player = Self {
            host,
            args,
            viewer: Viewer::new(palette, args.inspect.overlay(&session.game)?)?,
            hidden_overlay: None,
            settings,
            data_folder,
            script: args.script()?,
            outputs: Outputs::open(args, session.console.region())?,
            session,
            recording: None,
            watch: None,
            controls: Controls::default(),
            clock: FrameClock::default(),
            sound: SoundFeed::default(),
            canvas: Canvas::default(),
            messages: Messages::default(),
            slot: 1,
            paused: false,
            muted: false,
            showing_keys: false,
            showing_views: false,
            step_wanted: false,
            reset_wanted: false,
            quit_wanted: false,
        };
        player.begin_session();
        player.start_watching(args.inspect.symbols.as_deref());
        if let Some(path) = &args.load_state {
            player.load_state(path)?;
        }
        if let Some(path) = &args.window.record {
            player.recording = Some(Recording::start(path, &player.session, args)?);
        }
        let help = messages::key_for(&player.settings.keys, Action::Help);
        player.messages.say(format!("{help} lists the keys"));
        Ok(player)
    }

    fn begin_session(&mut self) {
        self.messages.warn_on_error(self.session.load_saved_game());
        (self.session.console).set_audio_enabled(!self.args.no_audio);
        self.viewer.scroll = None;
        self.set_paused(false);
    }

    fn start_watching(&mut self, symbols: Option<&Path>) {
        let rom = self.session.game.path.as_deref();
        self.watch = (self.args.window.watch && rom.is_some())
            .then(|| Watch::new(game::sources(rom, symbols)));
    }

    /// Plays until the player quits or the frames that were asked for have run.
    pub(crate) fn run(mut self) -> Result<()> {
        let mut played = Ok(());
        while played.is_ok() && !self.is_over() {
            played = self.tick();
        }
        // Each is tried whatever became of the others.
        let saved = self.session.flush_saved_game();
        let recorded = (self.recording).map_or(Ok(()), |it| it.finish(&self.session));
        let written = self.outputs.finish(&self.session.console, &self.viewer);
        saved.and(played).and(recorded).and(written)
    }

    fn is_over(&self) -> bool {
        let frame = self.session.history.frame();
        self.quit_wanted || self.args.frames.is_some_and(|last| frame >= last)
    }

    /// Waits for the next frame's time, then does all that is due.
    fn tick(&mut self) -> Result<()> {
        let frame_rate = self.session.console.region().frame_rate();
        let frames = self.clock.wait(&mut self.host, frame_rate);
        (self.messages).pass_time(Duration::from_secs_f64(f64::from(frames) / frame_rate));
        while let Some(event) = self.host.poll_event() {
            let handled = self.handle(event);
            self.messages.warn_on_error(handled);
        }
        let reloaded = self.reload_if_rebuilt();
        self.messages.warn_on_error(reloaded);

        self.advance(frames)?;
        self.controls.end_frame();

        let saved = self.session.poll_saved_game(self.host.now());
        self.messages.warn_on_error(saved);
        self.draw()
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        let (controls, map) = (&mut self.controls, &self.settings);
        let mut action = None;
        match event {
            Event::Down(device, name) => action = controls.press(map, device, &name),
            Event::Up(device, name) => controls.release(device, &name),
            Event::Moved(id, axis, position) => action = controls.tilt(map, id, axis, position),
            Event::Plugged(id) => self.messages.say(match controls.plug(id) {
                Some(pad) => format!("Gamepad: player {}", pad + 1),
                None => "Both players have a gamepad".to_owned(),
            }),
            Event::Unplugged(id) => {
                controls.unplug(id);
                self.messages.say("Gamepad unplugged");
            }
            Event::Dropped(path) => {
                self.switch_to(&path)?;
                // The script and the symbols belong to the first game.
                self.script = InputScript::default();
                (self.viewer.overlay, self.hidden_overlay) = (None, None);
                self.start_watching(None);
            }
            Event::Quit => self.quit_wanted = true,
        }
        action.map_or(Ok(()), |action| self.act(action))
    }

    fn reload_if_rebuilt(&mut self) -> Result<()> {
        let now = self.host.now();
        if (self.watch.as_mut()).is_some_and(|watch| watch.has_changed(now))
            && let Some(path) = self.session.game.path.clone()
        {
            self.switch_to(&path)
                .context("still running the last build")?;
            // The map may have moved, and no overlay is better than one of the wrong bytes.
            let was_hidden = self.hidden_overlay.take().is_some();
            self.viewer.overlay = None;
            self.viewer.overlay = self.args.inspect.overlay(&self.session.game)?;
            if was_hidden {
                self.hidden_overlay = self.viewer.overlay.take();
            }
        }
        Ok(())
    }

    /// On failure the present game goes on.
    fn switch_to(&mut self, path: &Path) -> Result<()> {
        ensure!(
            self.recording.is_none(),
            "cannot change games while recording"
        );
        let game = Game::open(path)?;
        self.session.flush_saved_game()?;
        self.messages.clear_warning();
        self.messages.say(format!("Loaded {}", game.name));
        self.session = Session::new(game, &self.args.machine, self.data_folder.as_deref());
        self.begin_session();
        Ok(())
    }

    fn advance(&mut self, frames: u32) -> Result<()> {
        if self.controls.is_held(Action::Rewind) {
            let Session {
                console, history, ..
            } = &mut self.session;
            let back = if self.paused {
                1
            } else {
                frames * REWIND_SPEED
            };
            self.viewer.scroll = None;
            if !history.rewind(console, back.into())? {
                self.messages.say("Nothing earlier is kept");
            }
        } else if std::mem::take(&mut self.step_wanted) {
            self.play_frame()?;
            (self.messages).say(format!("Frame {}", self.session.history.frame()));
        } else if !self.paused {
            let fast = self.controls.is_held(Action::FastForward);
            for _ in 0..frames {
                for _ in 0..if fast { FAST_FORWARD_SPEED } else { 1 } {
                    self.play_frame()?;
                }
                self.play_sound();
            }
        }
        Ok(())
    }

    fn play_frame(&mut self) -> Result<()> {
        if self.is_over() {
            return Ok(());
        }
        let Session {
            console, history, ..
        } = &mut self.session;
        let mut input = self.script.at(history.frame());
        input.reset |= std::mem::take(&mut self.reset_wanted);
        for (pad, pressed) in input.pads.iter_mut().zip(self.controls.pads()) {
            if pressed != Buttons::empty() {
                *pad = pressed;
            }
        }
        if self.showing_views || self.viewer.overlay.is_some() {
            self.viewer.follow(console, input);
        } else {
            self.viewer.scroll = None;
        }
        let was_jammed = console.is_jammed();
        history.play_frame(console, input);
        if console.is_jammed() && !was_jammed {
            self.messages.warn(game::jam_report(console));
        }
        let (mask, control) = (console.ppu().mask(), console.ppu().control());
        let never_started =
            console.frame_count() == START_UP_FRAMES && mask.is_empty() && control.is_empty();
        if never_started && !self.args.machine.no_warm_up {
            self.messages
                .warn("No picture yet; if none comes, try --no-warm-up".to_owned());
        }
        self.outputs.add_sound(console.samples())
    }

    fn play_sound(&mut self) {
        let console = &mut self.session.console;
        if !self.muted {
            self.sound.feed(&mut self.host, console.samples());
        }
        // A WAV file states one rate.
        if self.args.outputs.wav.is_none() {
            console.set_sample_rate(self.sound.sample_rate());
        }
    }

    fn draw(&mut self) -> Result<()> {
        let (console, viewer) = (&self.session.console, &self.viewer);
        if self.showing_views {
            self.canvas.show_image(&viewer.views(console));
        } else if viewer.overlay.is_some() {
            self.canvas.show_image(&viewer.screen(console));
        } else {
            self.canvas.show_frame(console.frame(), &viewer.palette);
        }
        if self.settings.overscan == Overscan::Hide && !self.showing_views {
            self.canvas.crop_overscan();
        }
        self.canvas.write(&if self.showing_keys {
            messages::key_list(&self.settings)
        } else {
            self.messages.lines(self.canvas.columns())
        });
        self.host.present(&self.canvas, self.settings.scaling)
    }
}
