//! The player's [`Host`] on SDL2.

mod input;
mod renderer;
mod screen;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use nestegg::Region;
use nestegg_debugger::Window;
use nestegg_play::SAMPLE_RATE;
use sdl2::audio::{AudioQueue, AudioSpecDesired};
use sdl2::{Sdl, VideoSubsystem};
use signal_hook::consts;

use crate::player::debugged::Debugged;
use crate::player::host::{Event, Host};
use crate::player::scene::Scene;
use crate::player::settings::SettingsFile;
use crate::player::{self, Player};
use crate::run_args::RunArgs;
use input::{Input, SPELLERS};
use screen::Screen;

/// The display, if anybody would see a window on it. Keep it while playing: an X server resets when
/// its last client leaves.
pub(crate) fn seen_display() -> Option<VideoSubsystem> {
    let video = sdl2::init().and_then(|sdl| sdl.video());
    video.ok().filter(screen::is_seen)
}

pub(crate) fn play(args: &RunArgs) -> Result<()> {
    let game = player::first_game(args)?;
    let settings = SettingsFile::load(args.window.settings.as_deref(), SPELLERS)?;
    let fullscreen = args.window.fullscreen || settings.fullscreen;
    let host = SdlHost::open(fullscreen, !args.no_audio, catch_signals()?)?;
    Player::new(host, args, game, settings, player::data_folder())?.run()
}

pub(crate) fn for_debugger(name: &str, region: Region) -> Result<Box<dyn Window>> {
    let settings = SettingsFile::load(None, SPELLERS)?;
    // There is nothing to save, so a signal may simply end the process.
    sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
    let mut host = SdlHost::open(false, true, Arc::default())?;
    host.set_title(&format!("{name} - nesrun debug"));
    Ok(Box::new(Debugged::new(host, settings, region)?))
}

pub(crate) fn print_settings(file: Option<&Path>) -> Result<()> {
    let settings = SettingsFile::load(file, SPELLERS)?.to_toml()?;
    let mut out = io::stdout();
    if let Some(path) = SettingsFile::usual_path() {
        writeln!(out, "# nesrun reads {}", path.display())?;
    }
    Ok(write!(out, "{settings}")?)
}

/// Makes these signals a request to quit, so that the game is saved. SDL would see to the first
/// two, but not when a shell has started us in the background with Ctrl-C ignored.
fn catch_signals() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [
        consts::SIGINT,
        consts::SIGTERM,
        #[cfg(unix)]
        consts::SIGHUP,
    ] {
        signal_hook::flag::register(signal, Arc::clone(&stop)).context("cannot catch signals")?;
    }
    Ok(stop)
}

/// SDL converts to the device's own rate and channels.
fn open_sound(sdl: &Sdl) -> Result<AudioQueue<i16>, String> {
    let format = AudioSpecDesired {
        freq: Some(SAMPLE_RATE as i32),
        channels: Some(1),
        samples: Some(256),
    };
    let queue = sdl.audio()?.open_queue(None, &format)?;
    queue.resume();
    Ok(queue)
}

struct SdlHost {
    screen: Screen,
    input: Input,
    sound: Option<AudioQueue<i16>>,
    start: Instant,
    stop: Arc<AtomicBool>,
}

impl SdlHost {
    fn open(fullscreen: bool, has_sound: bool, stop: Arc<AtomicBool>) -> Result<Self> {
        let sdl = sdl2::init().map_err(Error::msg)?;
        let screen = Screen::open(&sdl, fullscreen)?;
        let sound = has_sound.then(|| open_sound(&sdl)).transpose();
        Ok(Self {
            screen,
            input: Input::new(&sdl)?,
            sound: sound.unwrap_or_else(|cause| {
                log::warn!("playing without sound, as no sound device opens: {cause}");
                None
            }),
            start: Instant::now(),
            stop,
        })
    }
}

impl Host for SdlHost {
    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn sleep(&mut self, time: Duration) {
        std::thread::sleep(time);
    }

    fn poll_event(&mut self) -> Option<Event> {
        if self.stop.swap(false, Ordering::Relaxed) {
            return Some(Event::Quit);
        }
        self.input.poll(&mut self.screen)
    }

    fn size(&self) -> (u32, u32) {
        self.screen.size()
    }

    fn present(&mut self, scene: Scene) -> Result<bool> {
        self.screen
            .present(scene)
            .context("cannot draw in the window")
    }

    fn take_refresh_rate(&mut self) -> Option<f64> {
        self.screen.take_refresh_rate()
    }

    fn set_text_input(&mut self, is_on: bool) {
        let text_input = self.screen.video().text_input();
        match (text_input.is_active(), is_on) {
            (false, true) => text_input.start(),
            (true, false) => text_input.stop(),
            _ => {}
        }
    }

    fn set_title(&mut self, title: &str) {
        self.screen.set_title(title);
    }

    fn is_fullscreen(&self) -> bool {
        self.screen.is_fullscreen()
    }

    fn set_fullscreen(&mut self, is_on: bool) -> Result<()> {
        self.screen.set_fullscreen(is_on)
    }

    fn queued_sound(&self) -> Option<usize> {
        Some(self.sound.as_ref()?.size() as usize / size_of::<i16>())
    }

    fn queue_sound(&mut self, samples: &[i16]) {
        if let Some(Err(cause)) = self.sound.as_ref().map(|queue| queue.queue_audio(samples)) {
            log::warn!("playing on without sound: {cause}");
            self.sound = None;
        }
    }
}
