//! Turns text and rounded boxes into a scene's shapes.
//!
//! Lengths here are in points, of which a window is about 720 high. So the menu looks the same at
//! any resolution, and its letters are drawn at the window's own.

use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use super::canvas::Canvas;
use super::fonts::{Fonts, stencil_pixel};
use super::scene::{Rect, Shape};

pub(super) const BACKGROUND: u32 = 0xFF14_161F;
pub(super) const RAISED: u32 = 0xFF25_2938;
pub(super) const TEXT: u32 = 0xFFF2_F3F7;
pub(super) const MUTED: u32 = 0xFF9B_A1B5;
pub(super) const ACCENT: u32 = 0xFFF8_C850;
pub(super) const SELECTION: u32 = 0xFF35_4A9C;

/// How many pixels make a point in a window of this size. Text in a tiny one stays legible.
pub(super) fn pixels_per_point((width, height): (u32, u32)) -> f32 {
    (height as f32 / 720.0).min(width as f32 / 800.0).max(0.6)
}

/// A rectangle, in points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Area {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: f32,
    pub(super) height: f32,
}

impl Area {
    pub(super) fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width: width.max(0.0),
            height: height.max(0.0),
        }
    }

    pub(super) fn of_window(window: (u32, u32)) -> Self {
        let scale = pixels_per_point(window);
        Self::new(0.0, 0.0, window.0 as f32 / scale, window.1 as f32 / scale)
    }

    pub(super) fn right(self) -> f32 {
        self.x + self.width
    }

    pub(super) fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub(super) fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub(super) fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// Smaller by these margins on each side.
    pub(super) fn inset(self, across: f32, down: f32) -> Self {
        let width = self.width - 2.0 * across;
        Self::new(
            self.x + across,
            self.y + down,
            width,
            self.height - 2.0 * down,
        )
    }

    /// The rest, and a part of this width at the right.
    pub(super) fn split_right(self, width: f32) -> (Self, Self) {
        let rest = Self::new(self.x, self.y, self.width - width, self.height);
        (rest, Self::new(rest.right(), self.y, width, self.height))
    }

    /// A part of this height at the top, and the rest.
    pub(super) fn split_top(self, height: f32) -> (Self, Self) {
        let top = Self::new(self.x, self.y, self.width, height);
        (
            top,
            Self::new(self.x, top.bottom(), self.width, self.height - top.height),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// How text is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub(super) size: f32,
    pub(super) colour: u32,
    pub(super) align: Align,
}

impl Pen {
    pub(super) const fn new(size: f32, colour: u32) -> Self {
        Self {
            size,
            colour,
            align: Align::Left,
        }
    }

    pub(super) const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub(super) fn line_height(self) -> f32 {
        self.size * 1.25
    }
}

#[derive(Debug, Default)]
pub(super) struct Painter {
    fonts: Fonts,
    /// Pixels per point.
    scale: f32,
    shapes: Vec<Shape>,
    /// The four corners for each radius in pixels.
    corners: HashMap<u32, [Rc<Canvas>; 4]>,
    /// Each line of text in the last scene.
    #[cfg(test)]
    pub(super) written: Vec<String>,
}

impl Painter {
    /// Starts a scene, and returns the window's area.
    pub(super) fn begin(&mut self, window: (u32, u32)) -> Area {
        let scale = pixels_per_point(window);
        if mem::replace(&mut self.scale, scale).to_bits() != scale.to_bits() {
            self.fonts.forget_glyphs();
            self.corners.clear();
        }
        self.fonts.update();
        #[cfg(test)]
        self.written.clear();
        Area::of_window(window)
    }

    pub(super) fn finish(&mut self) -> Vec<Shape> {
        mem::take(&mut self.shapes)
    }

    fn pixels(&self, area: Area) -> Rect {
        let edges = [area.x, area.y, area.right(), area.bottom()];
        let [left, top, right, bottom] = edges.map(|edge| (edge * self.scale).round() as i32);
        Rect::new(left, top, (right - left) as u32, (bottom - top) as u32)
    }

    pub(super) fn fill(&mut self, area: Area, colour: u32) {
        self.rounded(area, 0.0, colour);
    }

    /// Its pieces do not overlap, so the colour may be translucent.
    pub(super) fn rounded(&mut self, area: Area, radius: f32, colour: u32) {
        let rect = self.pixels(area);
        let radius = ((radius * self.scale) as u32).min(rect.width.min(rect.height) / 2);
        let inner_width = rect.width - 2 * radius;
        let inner_height = rect.height - 2 * radius;
        let piece = |x: u32, y: u32, width, height| {
            Rect::new(rect.x + x as i32, rect.y + y as i32, width, height)
        };
        let strips = [
            piece(radius, 0, inner_width, radius),
            piece(0, radius, rect.width, inner_height),
            piece(radius, radius + inner_height, inner_width, radius),
        ];
        for strip in strips {
            if strip.width > 0 && strip.height > 0 {
                self.shapes.push(Shape::Fill(strip, colour));
            }
        }
        if radius > 0 {
            let corners = self.corners.entry(radius);
            for (index, corner) in (0..).zip(corners.or_insert_with(|| quarters_of_disc(radius))) {
                let x = index % 2 * (radius + inner_width);
                let place = piece(x, index / 2 * (radius + inner_height), radius, radius);
                self.shapes
                    .push(Shape::Stencil(Rc::clone(corner), place, colour));
            }
        }
    }

    pub(super) fn thumbnail(&mut self, area: Area, picture: &Rc<Canvas>) {
        let place = self.pixels(area);
        self.shapes
            .push(Shape::Thumbnail(Rc::clone(picture), place));
    }

    pub(super) fn width(&mut self, text: &str, pen: Pen) -> f32 {
        let advances = text.chars().map(|letter| self.fonts.advance(letter));
        advances.sum::<f32>() * pen.size
    }

    /// One line, in the middle of the area's height. One that is too long loses its middle, since
    /// files' names often differ only near their ends.
    pub(super) fn line(&mut self, area: Area, text: &str, pen: Pen) {
        let text = self.shortened(text, area.width, pen);
        let spare = area.width - self.width(&text, pen);
        let start = match pen.align {
            Align::Left => area.x,
            Align::Centre => area.x + spare / 2.0,
            Align::Right => area.x + spare,
        };
        let size = pen.size * self.scale;
        let mut x = start * self.scale;
        let baseline = (area.centre().1 * self.scale + size * 0.35).round() as i32;
        for letter in text.chars() {
            if let Some(glyph) = self.fonts.glyph(letter, size, x - x.floor()) {
                let place = Rect::new(
                    x.floor() as i32 + glyph.offset.0,
                    baseline + glyph.offset.1,
                    glyph.stencil.width as u32,
                    glyph.stencil.height() as u32,
                );
                self.shapes
                    .push(Shape::Stencil(glyph.stencil, place, pen.colour));
            }
            x += self.fonts.advance(letter) * size;
        }
        #[cfg(test)]
        self.written.push(text);
    }

    /// As many lines as the text needs and the area holds, in the middle of its height.
    pub(super) fn paragraph(&mut self, area: Area, text: &str, pen: Pen) {
        let most_lines = (area.height / pen.line_height() + 0.01) as usize;
        let lines = self.wrap(text, area.width, pen, most_lines);
        let mut y = area.centre().1 - lines.len() as f32 * pen.line_height() / 2.0;
        for line in lines {
            self.line(
                Area::new(area.x, y, area.width, pen.line_height()),
                line,
                pen,
            );
            y += pen.line_height();
        }
    }

    /// Breaks at spaces where it can. The last of `most_lines` takes all that is left.
    pub(super) fn wrap<'a>(
        &mut self,
        mut text: &'a str,
        width: f32,
        pen: Pen,
        most_lines: usize,
    ) -> Vec<&'a str> {
        let mut lines = Vec::new();
        while lines.len() + 1 < most_lines {
            let fitting = self.bytes_that_fit(text.chars(), width, pen);
            let end = match text[..fitting].find('\n') {
                Some(end) => end,
                None if fitting == text.len() || fitting == 0 => break,
                // Japanese has few spaces, and needs none to break at.
                None => (text[..fitting].rfind(' '))
                    .filter(|&space| space > fitting / 2)
                    .unwrap_or(fitting),
            };
            lines.push(&text[..end]);
            text = text[end..].trim_start();
        }
        lines.push(text);
        lines
    }

    fn bytes_that_fit(&mut self, text: impl Iterator<Item = char>, width: f32, pen: Pen) -> usize {
        // A box that was made to measure must hold its text despite rounding.
        let mut room = width + 0.01;
        let fitting = text.take_while(|&letter| {
            if letter != '\n' {
                room -= self.fonts.advance(letter) * pen.size;
            }
            room >= 0.0
        });
        fitting.map(char::len_utf8).sum()
    }

    fn shortened(&mut self, text: &str, width: f32, pen: Pen) -> String {
        let text = text.replace(char::is_control, " ");
        if self.bytes_that_fit(text.chars(), width, pen) == text.len() {
            return text;
        }
        let half = (width - self.width("…", pen)) / 2.0;
        let head = self.bytes_that_fit(text.chars(), half, pen);
        let tail = self.bytes_that_fit(text.chars().rev(), half, pen);
        format!("{}…{}", &text[..head], &text[text.len() - tail..])
    }
}

/// Top left, top right, bottom left and bottom right.
fn quarters_of_disc(radius: u32) -> [Rc<Canvas>; 4] {
    let side = radius as usize;
    [(side, side), (0, side), (side, 0), (0, 0)].map(|(centre_x, centre_y)| {
        let mut quarter = Canvas::filled(side, side, 0);
        for (index, pixel) in quarter.pixels.iter_mut().enumerate() {
            let x = (index % side) as f32 + 0.5 - centre_x as f32;
            let y = (index / side) as f32 + 0.5 - centre_y as f32;
            *pixel = stencil_pixel((radius as f32 + 0.5 - x.hypot(y)).clamp(0.0, 1.0));
        }
        Rc::new(quarter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_at_spaces_and_loses_its_middle_only_when_the_lines_run_out() {
        let mut painter = Painter::default();
        painter.begin((1280, 720));
        let pen = Pen::new(20.0, TEXT);
        let text = "one two three four five six\nseven";
        let width = painter.width("one two three f", pen);
        painter.paragraph(Area::new(0.0, 0.0, width, 100.0), text, pen);
        assert_eq!(painter.written, ["one two three", "four five six", "seven"]);
        painter.paragraph(Area::new(0.0, 0.0, width, 25.0), text, pen);
        let cut = &painter.written[3];
        assert!(cut.starts_with("one") && cut.contains('…') && cut.ends_with("seven"));
        painter.paragraph(Area::default(), "é洞", pen);
    }
}
