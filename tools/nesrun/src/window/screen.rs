//! The window.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, ensure};
use nestegg::Frame;
use sdl2::video::FullscreenType;
use sdl2::{Sdl, VideoSubsystem};

use super::renderer::{self, Renderer};
use crate::player::scene::Scene;

/// How long the pointer stays over a full screen after the mouse last moved.
const POINTER_TIME: Duration = Duration::from_secs(3);

/// With no display, SDL falls back on a driver that shows nothing.
pub(super) fn is_seen(video: &VideoSubsystem) -> bool {
    !matches!(
        video.current_video_driver(),
        "offscreen" | "dummy" | "evdev"
    )
}

fn open_display(sdl: &Sdl) -> Result<VideoSubsystem> {
    let video = sdl.video().map_err(Error::msg)?;
    let driver = video.current_video_driver();
    let asked_for = sdl2::hint::get("SDL_VIDEODRIVER").is_some_and(|name| !name.is_empty());
    ensure!(
        asked_for || is_seen(&video),
        "SDL found only its {driver} driver"
    );
    Ok(video)
}

pub(super) struct Screen {
    renderer: Renderer,
    /// What the window shows, unless the system has asked for it to be drawn again.
    shown: Option<Scene>,
    refresh_rate: Option<i32>,
    last_pointed: Option<Instant>,
}

impl Screen {
    pub(super) fn open(sdl: &Sdl, fullscreen: bool) -> Result<Self> {
        let video = open_display(sdl).map_err(|cause| {
            anyhow!("there is no display ({cause}); to run without one, use --headless --frames N")
        })?;
        // SDL would switch the compositor off for the whole desktop, even in a small window.
        sdl2::hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
        renderer::choose_driver();
        if video.current_video_driver() == "x11" {
            // X shows the software renderer's memory directly, with no need for OpenGL.
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }
        // An input method shows the text that is being composed, and its candidates, itself.
        sdl2::hint::set("SDL_IME_INTERNAL_EDITING", "1");
        sdl2::hint::set("SDL_IME_SHOW_UI", "1");
        // Text input is on by default, and lets an input method swallow held keys.
        video.text_input().stop();

        let (width, height) = (Frame::WIDTH as u32, Frame::HEIGHT as u32);
        let desktop = video
            .display_usable_bounds(0)
            .map_or(0, |area| area.height());
        let scale = (desktop * 9 / 10 / height).clamp(2, 4);
        // Wide enough for 8:7 pixels too.
        let mut builder = video.window("nesrun", (width * scale * 8).div_ceil(7), height * scale);
        builder.position_centered().resizable().allow_highdpi();
        if fullscreen {
            builder.fullscreen_desktop();
        }
        let mut window = builder.build().context("cannot open a window")?;
        window.set_minimum_size(width, height)?;
        Ok(Self {
            renderer: Renderer::new(window).context("cannot draw in the window")?,
            shown: None,
            refresh_rate: None,
            last_pointed: None,
        })
    }

    pub(super) fn video(&self) -> &VideoSubsystem {
        self.renderer.window().subsystem()
    }

    pub(super) fn size(&self) -> (u32, u32) {
        self.renderer.size()
    }

    /// Returns whether it was drawn with vsync.
    pub(super) fn present(&mut self, scene: Scene) -> Result<bool> {
        let is_pointing = self
            .last_pointed
            .is_some_and(|time| time.elapsed() < POINTER_TIME);
        let shows_pointer = (is_pointing || !self.is_fullscreen()) && !scene.hides_pointer;
        let mouse = self.video().sdl().mouse();
        if mouse.is_cursor_showing() != shows_pointer {
            mouse.show_cursor(shows_pointer);
        }
        // With vsync, waiting for the display is what paces the game, even while its picture is still.
        let paces_game = self.renderer.has_vsync() && scene.picture.is_some();
        if paces_game || self.shown.as_ref() != Some(&scene) {
            self.renderer.draw(&scene)?;
            self.shown = Some(scene);
        }
        Ok(paces_game)
    }

    /// The rate of the display that the window is on, if it has changed. Without vsync it is 0.
    pub(super) fn take_refresh_rate(&mut self) -> Option<f64> {
        // Whatever may change the rate also has the window drawn again.
        if self.shown.is_some() {
            return None;
        }
        let display = self.renderer.window().display_index();
        let mode = display.and_then(|display| self.video().current_display_mode(display));
        let rate = match mode {
            Ok(mode) if self.renderer.has_vsync() => mode.refresh_rate,
            _ => 0,
        };
        (self.refresh_rate.replace(rate) != Some(rate)).then_some(rate.into())
    }

    /// Call when the window's contents may have been lost.
    pub(super) fn redraw(&mut self) {
        self.shown = None;
    }

    pub(super) fn forget_textures(&mut self) {
        self.renderer.forget_textures();
        self.redraw();
    }

    /// Takes the mouse's place in the window's units, and returns its pixel.
    pub(super) fn point(&mut self, x: i32, y: i32) -> (i32, i32) {
        self.last_pointed = Some(Instant::now());
        let scale = f64::from(self.size().0) / f64::from(self.renderer.window().size().0);
        [x, y].map(|units| (f64::from(units) * scale) as i32).into()
    }

    pub(super) fn set_title(&mut self, title: &str) {
        // Only a NUL, which a name inside an archive may hold, makes this fail.
        let _ = self.renderer.window_mut().set_title(title);
    }

    pub(super) fn is_fullscreen(&self) -> bool {
        self.renderer.window().fullscreen_state() != FullscreenType::Off
    }

    pub(super) fn set_fullscreen(&mut self, is_on: bool) -> Result<()> {
        let kind = if is_on {
            FullscreenType::Desktop
        } else {
            FullscreenType::Off
        };
        self.renderer
            .window_mut()
            .set_fullscreen(kind)
            .map_err(Error::msg)
    }
}
