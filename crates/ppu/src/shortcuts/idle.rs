//! Dots on which the renderer is off.

use crate::beam::{DOTS_PER_LINE, FLAG_DOT};
use crate::oam::BITS_OF_BYTE;
use crate::{Frame, Ppu, VideoBus};

impl Ppu {
    #[inline]
    pub(super) fn skip_idle_dots(
        &mut self,
        available: u32,
        bus: &mut impl VideoBus,
        frame: Option<&mut Frame>,
    ) -> bool {
        let until_flags = (self.beam.next_vblank_edge() - self.beam.clock - 1) as u32;
        if until_flags == 0 || self.sprites.armed {
            return false;
        }
        self.address_bus.drive(self.scroll.v, self.beam.clock, bus);
        let available = available.min(until_flags);
        if self.beam.is_on_fetch_line() {
            self.blank_line(
                available.min((DOTS_PER_LINE - self.beam.dot).into()) as u16,
                frame,
            );
        } else if self.sprites.counting {
            return false;
        } else {
            self.beam
                .leap(available.min(self.beam.dots_before(self.beam.pre_render_line(), 0)));
        }
        true
    }

    fn blank_line(&mut self, dots: u16, frame: Option<&mut Frame>) {
        let x_at = |dot: u16| usize::from(dot.clamp(FLAG_DOT, 257) - 1);
        let pixels = x_at(self.beam.dot)..x_at(self.beam.dot + dots);
        self.sprites.count_by(pixels.clone());
        if let Some(frame) = frame
            && self.beam.is_visible()
        {
            frame.line_mut(self.beam.line)[pixels].fill(self.idle_colour());
        }
        self.beam.advance(dots, false);
    }

    /// Whether writes to `$2004` will reach OAM at all times before [`next_event`](Self::next_event),
    /// bar its last two dots.
    #[inline]
    pub fn is_oam_free(&self) -> bool {
        !self.delays.any() && !self.is_rendering()
    }

    /// Writes each byte to `$2004`, while [`is_oam_free`](Self::is_oam_free).
    pub fn write_oam(&mut self, bytes: &[u8]) {
        if let (0, Ok(page)) = (self.oam.address, <&[u8; 256]>::try_from(bytes)) {
            self.oam.primary = core::array::from_fn(|index| page[index] & BITS_OF_BYTE[index % 4]);
        } else {
            for &byte in bytes {
                self.oam.write(byte);
            }
        }
        if let Some(&last) = bytes.last() {
            self.io_latch.drive(last, 0xFF);
        }
    }
}
