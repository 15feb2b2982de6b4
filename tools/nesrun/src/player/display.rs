//! What the window shows: the game or the PPU's memory, and the menu over it.

use nestegg::{Console, Region};
use nestegg_play::Input;
use nestegg_romtest::Image;

use super::canvas::{Canvas, GLYPH, YELLOW};
use super::fit::Fit;
use super::menu::Menu;
use super::settings::Settings;
use super::{composite, views};
use crate::inspect::Viewer;

#[derive(Debug)]
pub(super) struct Display {
    pub(super) viewer: Viewer,
    /// The PPU's memory is shown in place of the game.
    pub(super) shows_views: bool,
    hides_overlay: bool,
}

impl Display {
    pub(super) fn new(viewer: Viewer) -> Self {
        Self {
            viewer,
            shows_views: false,
            hides_overlay: false,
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

    /// Call before each frame, because the views and the overlay need each scanline's scroll.
    pub(super) fn follow(&mut self, console: &Console, input: Input) {
        if self.shows_views || self.shows_overlay() {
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

    pub(super) fn draw(
        &self,
        console: Option<&Console>,
        menu: &Menu,
        settings: &Settings,
    ) -> (Canvas, Fit) {
        let mut canvas = match console {
            Some(console) if self.shows_views && !menu.is_open() => {
                return (views::labelled(console, &self.viewer), Fit::SQUARE);
            }
            Some(console) if settings.composite => {
                composite::filter(&self.picture(console), console.frame_count())
            }
            Some(console) => self.picture(console),
            None => Canvas::default(),
        };
        menu.draw(&mut canvas);
        canvas.crop(settings.overscan.hidden_lines());
        let region = console.map_or(Region::Ntsc, Console::region);
        (canvas, settings.scaling.fit(region))
    }

    fn picture(&self, console: &Console) -> Canvas {
        if self.shows_overlay() {
            Canvas::of_image(&self.viewer.screen(console))
        } else {
            Canvas::of_frame(console.frame(), &self.viewer.palette)
        }
    }
}

/// Writes words such as "Paused" down the top right corner.
pub(super) fn name_modes<'a>(canvas: &mut Canvas, modes: impl Iterator<Item = &'a str>) {
    for (row, name) in modes.enumerate() {
        let left = canvas.across() - name.len() * GLYPH - 8;
        canvas.label((left, 4 + row * 12), name, YELLOW);
    }
}
