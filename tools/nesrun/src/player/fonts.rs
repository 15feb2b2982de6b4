//! Letters at any size. A built-in font has Latin, Greek and Cyrillic, and the system's fonts
//! supply the rest.

mod system;

use std::collections::HashMap;
use std::rc::Rc;

use ab_glyph::{Font, FontArc, GlyphId, point};

use super::canvas::Canvas;
use system::SystemFonts;

/// A letter is drawn at this many places within a pixel, so that small text is evenly spaced.
const PHASES: f32 = 3.0;
/// Under 1, this thickens the strokes, which look thin when they are light on dark.
const GAMMA: f32 = 0.7;

/// A drawn letter, and its top left corner's distance from the start of its baseline.
#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub(super) stencil: Rc<Canvas>,
    pub(super) offset: (i32, i32),
}

#[derive(Debug)]
pub(super) struct Fonts {
    /// In order of preference.
    faces: Vec<FontArc>,
    system: SystemFonts,
    /// Each character's face, and its glyph there.
    found: HashMap<char, (usize, GlyphId)>,
    /// By character, size and phase. A space has none.
    glyphs: HashMap<(char, u32, u8), Option<Glyph>>,
}

impl Default for Fonts {
    fn default() -> Self {
        let built_in = FontArc::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT);
        Self {
            faces: vec![built_in.expect("the built-in font is valid")],
            system: SystemFonts::default(),
            found: HashMap::new(),
            glyphs: HashMap::new(),
        }
    }
}

impl Fonts {
    /// Takes in the fonts that have been found since the last call.
    pub(super) fn update(&mut self) {
        while let Some(face) = self.system.take_found() {
            self.faces.push(face);
            self.found.clear();
            self.forget_glyphs();
        }
    }

    /// Frees the drawn letters, for when their sizes go out of use.
    pub(super) fn forget_glyphs(&mut self) {
        self.glyphs.clear();
    }

    /// Until a font with the character is found, it is the built-in font's empty box.
    fn find(&mut self, character: char) -> (&FontArc, GlyphId) {
        let (face, id) = *self.found.entry(character).or_insert_with(|| {
            let ids = self.faces.iter().map(|face| face.glyph_id(character));
            let found = ids.enumerate().find(|(_, id)| id.0 != 0);
            found.unwrap_or_else(|| {
                self.system.look_for(character);
                (0, GlyphId(0))
            })
        });
        (&self.faces[face], id)
    }

    /// How far the next letter starts from this one, at a size of 1.
    pub(super) fn advance(&mut self, character: char) -> f32 {
        let (face, id) = self.find(character);
        face.h_advance_unscaled(id) / units_per_em(face)
    }

    /// `fraction` is the part of a pixel at which it starts.
    pub(super) fn glyph(&mut self, character: char, size: f32, fraction: f32) -> Option<Glyph> {
        let phase = (fraction * PHASES) as u8;
        let key = (character, size.to_bits(), phase);
        if let Some(glyph) = self.glyphs.get(&key) {
            return glyph.clone();
        }
        let (face, id) = self.find(character);
        let glyph = draw(face, id, size, f32::from(phase) / PHASES);
        self.glyphs.insert(key, glyph.clone());
        glyph
    }
}

fn units_per_em(face: &FontArc) -> f32 {
    face.units_per_em().unwrap_or(1000.0)
}

fn draw(face: &FontArc, id: GlyphId, size: f32, fraction: f32) -> Option<Glyph> {
    // `ab_glyph` scales by a font's whole height, but fonts match each other by their em.
    let scale = size * face.height_unscaled() / units_per_em(face);
    let outline = face.outline_glyph(id.with_scale_and_position(scale, point(fraction, 0.0)))?;
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let mut stencil = Canvas::filled(width, bounds.height() as usize, 0);
    outline.draw(|x, y, coverage| {
        let coverage = if coverage > 0.001 {
            coverage.powf(GAMMA)
        } else {
            0.0
        };
        stencil.pixels[y as usize * width + x as usize] = stencil_pixel(coverage);
    });
    (!stencil.pixels.is_empty()).then(|| Glyph {
        stencil: Rc::new(stencil),
        offset: (bounds.min.x as i32, bounds.min.y as i32),
    })
}

/// `coverage` is from 0 to 1.
pub(super) fn stencil_pixel(coverage: f32) -> u32 {
    u32::from_be_bytes([(coverage * 255.0) as u8, 0xFF, 0xFF, 0xFF])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_font_has_the_menus_signs_and_a_box_for_what_it_lacks() {
        let mut fonts = Fonts::default();
        for character in "Aé…‹›·ЖΩ".chars() {
            assert_ne!(fonts.find(character).1.0, 0, "{character}");
        }
        assert!(fonts.glyph('洞', 20.0, 0.0).is_some());
        assert!(fonts.glyph(' ', 20.0, 0.0).is_none() && fonts.advance(' ') > 0.0);
    }
}
