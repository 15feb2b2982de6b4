//! What the window shows: the game, its music or the PPU's memory, and the menu and messages.

use nestegg::Console;
use nestegg_play::Input;
use nestegg_romtest::Image;

use super::canvas::Canvas;
use super::fit::Scaling;
use super::menu::Menu;
use super::music::NowPlaying;
use super::painter::{Area, Painter, pixels_per_point};
use super::scene::{Picture, Scene};
use super::settings::Settings;
use super::{composite, hud, views};
use crate::inspect::Viewer;

#[derive(Debug)]
pub(super) struct Display {
    pub(super) viewer: Viewer,
    /// The PPU's memory is shown in place of the game.
    pub(super) shows_views: bool,
    hides_overlay: bool,
    pub(super) music: Option<NowPlaying>,
    pub(super) painter: Painter,
}

/// All that goes into a scene.
pub(super) struct Contents<'a> {
    pub(super) window: (u32, u32),
    pub(super) console: Option<&'a Console>,
    pub(super) menu: &'a Menu,
    pub(super) settings: &'a Settings,
    pub(super) messages: &'a [String],
    /// Words such as "Paused".
    pub(super) modes: &'a [&'a str],
    /// The window's pixel that a Zapper points at.
    pub(super) aim: Option<(i32, i32)>,
}

impl Display {
    pub(super) fn new(viewer: Viewer) -> Self {
        Self {
            viewer,
            shows_views: false,
            hides_overlay: false,
            music: None,
            painter: Painter::default(),
        }
    }

    /// Returns what to tell the player.
    pub(super) fn toggle_overlay(&mut self) -> &'static str {
        if self.viewer.overlay.is_none() {
            return "Start with --overlay MAP";
        }
        self.hides_overlay ^= true;
        if self.hides_overlay {
            "Overlay off"
        } else {
            "Overlay on"
        }
    }

    fn shows_overlay(&self) -> bool {
        self.viewer.overlay.is_some() && !self.hides_overlay
    }

    pub(super) fn is_inspecting(&self) -> bool {
        self.shows_views || self.shows_overlay()
    }

    /// Call before each frame, because the views and the overlay need each scanline's scroll.
    pub(super) fn follow(&mut self, console: &Console, input: Input) {
        if self.is_inspecting() {
            self.viewer.follow(console, input);
        } else {
            self.forget_scroll();
        }
    }

    /// Call when the console has jumped to another moment.
    pub(super) fn forget_scroll(&mut self) {
        self.viewer.scroll = None;
    }

    /// What is showing, without any text or filter.
    pub(super) fn screenshot(&self, console: &Console) -> Image {
        if self.shows_views {
            self.viewer.views(console)
        } else if self.shows_overlay() {
            self.viewer.screen(console)
        } else {
            Image::of_frame(console.frame(), &self.viewer.palette)
        }
    }

    pub(super) fn draw(&mut self, contents: &Contents) -> Scene {
        let menu = contents.menu;
        let window = self.painter.begin(contents.window);
        let mut scene = Scene::default();
        if let Some(console) = contents.console.filter(|_| !menu.hides_game()) {
            match &self.music {
                Some(music) if !self.shows_views => {
                    music.draw(&mut self.painter, menu.area_beside(window), console);
                }
                _ => scene.picture = Some(self.picture(console, contents)),
            }
        }
        let painter = &mut self.painter;
        if menu.is_open() {
            menu.draw(painter, !contents.messages.is_empty());
        } else {
            hud::draw_modes(painter, window, contents.modes);
            if let Some((x, y)) = contents.aim {
                let scale = pixels_per_point(contents.window);
                hud::draw_crosshair(painter, (x as f32 / scale, y as f32 / scale));
                scene.hides_pointer = true;
            }
        }
        hud::draw_messages(painter, window, contents.messages);
        scene.shapes = painter.finish();
        scene
    }

    fn picture(&self, console: &Console, contents: &Contents) -> Picture {
        let Contents {
            settings, window, ..
        } = *contents;
        if self.shows_views && !contents.menu.is_open() {
            let canvas = views::labelled(console, &self.viewer);
            return Scaling::Whole.place(canvas, console.region(), window);
        }
        let mut canvas = if self.shows_overlay() {
            Canvas::of_image(&self.viewer.screen(console))
        } else {
            Canvas::of_frame(console.frame(), &self.viewer.palette)
        };
        if settings.composite {
            canvas = composite::filter(&canvas, console.frame_count());
        }
        canvas.crop(settings.overscan.hidden_lines());
        let mut picture = settings.scaling.place(canvas, console.region(), window);
        if settings.scanlines {
            picture.add_scanlines();
        }
        // It moves out from under the menu, as far as the window allows.
        let free = contents.menu.area_beside(Area::of_window(window));
        let taken = (free.x * pixels_per_point(window)) as i32;
        let spare = window.0 as i32 - picture.place.width as i32;
        picture.place.x = taken.midpoint(spare).min(spare);
        picture
    }
}
