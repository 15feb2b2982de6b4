//! The window and its picture.
//!
//! It is drawn on the window's surface, not with a renderer: the `sdl2` crate's renderer does not
//! link against SDL before 2.28, which Debian 12 and Ubuntu 22.04 have.

use anyhow::{Context, Error, Result, anyhow, ensure};
use nestegg::Frame;
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::Rect;
use sdl2::surface::Surface;
use sdl2::video::{FullscreenType, Window};
use sdl2::{EventPump, Sdl, VideoSubsystem};

use crate::player::canvas::{Canvas, Scaling};

/// SDL's name for `0x00RRGGBB` in a native `u32`.
const XRGB: PixelFormatEnum = PixelFormatEnum::RGB888;

fn open_display(sdl: &Sdl) -> Result<VideoSubsystem> {
    let video = sdl.video().map_err(Error::msg)?;
    // With no display, SDL falls back on a driver that shows nothing.
    let driver = video.current_video_driver();
    let asked_for = sdl2::hint::get("SDL_VIDEODRIVER").is_some_and(|name| !name.is_empty());
    let is_unseen = matches!(driver, "offscreen" | "dummy" | "evdev");
    ensure!(
        asked_for || !is_unseen,
        "SDL found only its {driver} driver"
    );
    Ok(video)
}

pub(super) struct Screen {
    window: Window,
    /// Where the last picture went. While that stays the same, the border is still black.
    place: Option<Rect>,
}

impl Screen {
    pub(super) fn open(sdl: &Sdl, fullscreen: bool) -> Result<Self> {
        let video = open_display(sdl).map_err(|cause| {
            anyhow!("there is no display ({cause}); to run without one, use --headless --frames N")
        })?;
        // The compositor is what keeps the picture from tearing, and SDL would ask to bypass it.
        sdl2::hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
        if video.current_video_driver() == "x11" {
            // X shows plain memory directly. SDL's way through OpenGL is slow where there is no GPU.
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }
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
        sdl.mouse().show_cursor(!fullscreen);
        let mut window = builder.build().context("cannot open a window")?;
        window.set_minimum_size(width, height)?;
        Ok(Self {
            window,
            place: None,
        })
    }

    pub(super) fn present(
        &mut self,
        canvas: &Canvas,
        scaling: Scaling,
        events: &EventPump,
    ) -> Result<(), String> {
        // Resizing the window ends its surface, so it is asked for each time.
        let mut surface = self.window.surface(events)?;
        let (width, height) = canvas.fit(surface.size(), scaling);
        let place = Rect::from_center(surface.rect().center(), width, height);
        if self.place.replace(place) != Some(place) {
            surface.fill_rect(None, Color::BLACK)?;
        }
        // SDL repeats or drops pixels, which looks even only at whole multiples.
        let mut source = match place.width() as usize {
            width if width.is_multiple_of(canvas.width) => canvas.clone(),
            width => canvas.widened(width),
        };
        let (width, height) = (source.width as u32, source.height() as u32);
        let bytes = bytemuck::cast_slice_mut(&mut source.pixels);
        let source = Surface::from_data(bytes, width, height, width * 4, XRGB)?;
        source.blit_scaled(None, &mut surface, place)?;
        surface.update_window()
    }

    pub(super) fn set_title(&mut self, title: &str) {
        // Only a NUL, which a name inside an archive may hold, makes this fail.
        let _ = self.window.set_title(title);
    }

    pub(super) fn toggle_fullscreen(&mut self) -> Result<()> {
        let window = &mut self.window;
        let next = match window.fullscreen_state() {
            FullscreenType::Off => FullscreenType::Desktop,
            FullscreenType::Desktop | FullscreenType::True => FullscreenType::Off,
        };
        window.set_fullscreen(next).map_err(Error::msg)?;
        (window.subsystem().sdl().mouse()).show_cursor(next == FullscreenType::Off);
        Ok(())
    }
}
