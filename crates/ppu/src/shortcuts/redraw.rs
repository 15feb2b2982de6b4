//! Drawing a run of lines from memory, leaving alone those that the frame already shows.

use core::ops::Range;

use fearless_simd::Simd;

use super::evaluation::Ys;
use super::indices;
use super::line_runs::tile_rows;
use super::strip::Strip;
use super::tiles::{SpritePatterns, Tiles};
use crate::extra_sprites::{LIMIT, has_extra_sprites};
use crate::frame::{Cache, Lines, Style};
use crate::scroll::Scroll;
use crate::sprites::Sprite;
use crate::{Frame, Ppu, VideoBus, vector};

impl Ppu {
    /// Draws `lines`, which start at `scroll` and follow regular ones.
    #[inline(always)]
    pub(super) fn redraw<S: Simd>(
        &self,
        simd: S,
        lines: Range<u16>,
        scroll: Scroll,
        bus: &impl VideoBus,
        frame: &mut Frame,
    ) {
        let (Some(tiles), Some(patterns)) = (
            Tiles::new(bus, self.control),
            SpritePatterns::new(bus, self.control),
        ) else {
            return;
        };
        let (ys, height) = (
            Ys::new(simd, &self.oam.primary),
            self.control.sprite_height(),
        );
        let has_sprite_limit = frame.has_sprite_limit();
        let Frame {
            cache,
            lines: picture,
            ..
        } = frame;

        // A sprite matters if it is on these lines now, or was when they were drawn.
        let evaluated = lines.start.saturating_sub(1)..lines.end - 1;
        let before = Ys::new(simd, cache.oam()).on_lines(evaluated.clone(), 16);
        for index in indices(before | ys.on_lines(evaluated, height)) {
            let sprite = Sprite::at(&self.oam.primary, index);
            let half = |row: u16| patterns.at(sprite, u16::from(sprite.y) + row).0;
            cache.set_sprite(simd, index, sprite, height, [half(0), half(8)], picture);
        }

        let style = Style {
            fine_x: scroll.fine_x,
            mask: self.active_mask,
            palette: self.palette_ram.as_drawn(),
        };
        cache.set_table(simd, tiles.patterns);
        let mut strips = [Strip::EMPTY; 8];
        for (row, scroll) in tile_rows(lines, scroll) {
            let bottom = row.start + 7 - scroll.fine_y();
            cache.set_band(
                bottom,
                tiles.names(scroll),
                &style,
                picture,
                #[inline(always)]
                |decoded| tiles.decode(simd, scroll, row.start as u8, decoded),
            );
            let stale_lines = Cache::stale_lines(simd, picture, &row, bottom);
            // Lines with sprites are shown last. A vector load stalls soon after narrow stores.
            let mut in_strips = 0;
            for index in indices(stale_lines) {
                let line = row.start + index as u16;
                let mut sprites = if line == 0 {
                    0
                } else {
                    ys.on_line(line - 1, height)
                };
                if sprites.count_ones() as usize > LIMIT
                    && (has_sprite_limit || !has_extra_sprites(sprites, &self.oam.primary))
                {
                    sprites = indices(sprites).take(LIMIT).map(|index| 1 << index).sum();
                }
                let background = cache.background(line, bottom);
                if sprites == 0 && style.mask.shows_background(8) {
                    draw_background(simd, background, &style, picture, line);
                    Cache::mark_shown(picture, line, bottom);
                    continue;
                }
                let strip = &mut strips[index % 8];
                strip.fill(background, style.fine_x, style.mask);
                for index in indices(sprites) {
                    let (sprite, pixels) = cache.sprite(index % 64, line);
                    strip.lay_sprite(sprite.x, pixels, sprite.attributes);
                }
                in_strips |= 1 << index;
            }
            for index in indices(in_strips) {
                let line = row.start + index as u16;
                strips[index % 8].show(simd, 0..Frame::WIDTH, &style.palette, picture, line);
                Cache::mark_shown(picture, line, bottom);
            }
        }
    }
}

/// Draws a line that has no sprites.
#[inline(always)]
fn draw_background<S: Simd>(simd: S, tiles: &[u8], style: &Style, picture: &mut Lines, line: u16) {
    let pixels = &tiles[usize::from(style.fine_x % 8)..];
    let hidden = if style.mask.shows_background(0) { 0 } else { 8 };
    picture.edit(
        line,
        #[inline(always)]
        |out| vector::colour_background(simd, pixels, hidden, &style.palette, out),
    );
}
