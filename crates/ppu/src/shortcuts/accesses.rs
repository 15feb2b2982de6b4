//! A queue of register accesses, for most of which the beam need not stop.

use core::iter::Peekable;

use crate::beam::{Beam, DOTS_PER_LINE, VISIBLE_LINES};
use crate::delays::{DATA_DOTS, Delays};
use crate::{Frame, Mask, Ppu, VideoBus, palette_ram};

/// The most tints that are put off at once.
const MOST_TINTS: usize = 64;

/// A read or write of a register, for [`Ppu::access_registers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterAccess {
    /// When it takes place.
    pub clock: u64,
    /// Its low three bits select the register.
    pub address: u16,
    /// What is written; `None` for a read.
    pub value: Option<u8>,
}

impl RegisterAccess {
    #[inline]
    fn is_of_data(self) -> bool {
        self.address % 8 == 7
    }
}

impl Ppu {
    /// Runs to each access's clock, and makes it. Returns how many dots had to be run one at a
    /// time.
    #[inline]
    pub fn access_registers(
        &mut self,
        accesses: impl IntoIterator<Item = RegisterAccess>,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> u64 {
        let (mut accesses, mut stepped) = (accesses.into_iter().peekable(), 0);
        let (mut tints, mut count) = ([(0, Mask::empty()); MOST_TINTS], 0);
        while let Some(mut access) = accesses.next() {
            if let Some(value) = access.value
                && self.is_unseen_by_renderer(access.address, value)
                && count < MOST_TINTS
                && let Some(next) = accesses.peek()
                && self.is_in_this_picture(access.clock, next.clock)
            {
                self.io_latch.drive(value, 0xFF);
                if access.address % 8 == 1 {
                    let dots = (access.clock - self.beam.clock) as u32;
                    tints[count] = (dots, Mask::from_bits_retain(value));
                    count += 1;
                }
                continue;
            }
            let start = (count > 0).then(|| self.beam.clone());
            // A stream hands back a later access, which the beam has yet to reach.
            loop {
                stepped += self.run_to(access.clock, bus, frame.as_deref_mut());
                if count > 0
                    && let Some(start) = &start
                {
                    let tints = &tints[..core::mem::take(&mut count)];
                    self.apply_tints(start, tints, frame.as_deref_mut());
                }
                access = self.stream_data(access, &mut accesses, bus);
                if access.clock <= self.beam.clock {
                    break;
                }
            }
            self.access_register(access);
        }
        stepped
    }

    #[inline(always)]
    fn access_register(&mut self, access: RegisterAccess) {
        match access.value {
            Some(value) => self.write_register(access.address, value),
            None => _ = self.read_register(access.address),
        }
    }

    /// Whether a write changes only the data lines, and perhaps greyscale and emphasis.
    #[inline]
    fn is_unseen_by_renderer(&self, address: u16, value: u8) -> bool {
        let mut scroll = self.scroll;
        scroll.select_nametable(value);
        match address % 8 {
            _ if self.warming_up => false,
            0 => value == self.control.bits() && scroll.t == self.scroll.t,
            1 => Mask::TINT.contains(Mask::from_bits_retain(value) ^ self.mask),
            _ => false,
        }
    }

    /// Whether both clocks come, in this order, in the picture that is being drawn.
    #[inline]
    fn is_in_this_picture(&self, clock: u64, next: u64) -> bool {
        self.beam.is_visible()
            && (self.beam.clock..next).contains(&clock)
            && next <= self.beam.clock_after(VISIBLE_LINES - 1, DOTS_PER_LINE - 1)
    }

    /// Makes up for writes that were due so many dots after `start`, which the beam has now passed.
    fn apply_tints(&mut self, start: &Beam, tints: &[(u32, Mask)], mut frame: Option<&mut Frame>) {
        for &(dots, mask) in tints {
            (self.mask, self.active_mask) = (mask, mask);
            let mut beam = start.clone();
            beam.leap(dots);
            self.tint_from(&beam, frame.as_deref_mut());
        }
    }

    /// Makes accesses of `$2007` at once, from one that is due, for as long as nothing could tell
    /// their times: not the renderer, the picture, or a board that watches the high address lines.
    /// Returns the first access that it has not made.
    #[inline(always)]
    fn stream_data(
        &mut self,
        mut access: RegisterAccess,
        later: &mut Peekable<impl Iterator<Item = RegisterAccess>>,
        bus: &mut impl VideoBus,
    ) -> RegisterAccess {
        if !access.is_of_data() || !self.address_bus.has_high_lines_of(self.scroll.v) {
            return access;
        }
        let (until, step) = (self.blank_until(), self.control.address_step());
        let mut next_address = self.scroll.v + step;
        while self.address_bus.has_high_lines_of(next_address)
            && let Some(next) = later.next_if(|next| {
                let settled = access.clock + u64::from(DATA_DOTS);
                next.is_of_data() && settled < next.clock && next.clock < until
            })
        {
            if let Some(value) = access.value {
                self.io_latch.drive(value, 0xFF);
                self.write_buffer = value;
                self.empty_write_buffer(false, bus);
                self.scroll.add(step);
            } else {
                self.read_register(access.address);
                self.settle_while_idle(bus);
            }
            access = next;
            next_address += step;
        }
        access
    }

    /// A clock before which no flag changes, nothing is fetched, and no pixel depends on the low
    /// byte of `v`.
    #[inline]
    fn blank_until(&self) -> u64 {
        if self.delays.any() {
            0
        } else if !self.beam.is_on_fetch_line() {
            let pre_render = self.beam.clock_after(self.beam.pre_render_line(), 0);
            self.next_event().min(pre_render)
        } else if self.mask.renders() || palette_ram::contains(self.scroll.v) {
            0
        } else {
            self.next_event()
        }
    }

    /// What the coming reads of `$2007` will give, if rendering is off, they are five dots apart or
    /// more, and nothing else is accessed.
    #[inline]
    pub fn data_stream(&self) -> Option<DataStream> {
        let is_filling = self.delays == Delays::DATA_READ;
        (!self.mask.renders() && (is_filling || !self.delays.any())).then(|| DataStream {
            address: self.scroll.v,
            step: self.control.address_step(),
            buffer: (!is_filling).then_some(self.read_buffer),
        })
    }
}

/// See [`Ppu::data_stream`].
#[derive(Clone, Copy, Debug)]
pub struct DataStream {
    address: u16,
    step: u16,
    /// `None` if it is yet to be filled from `address`.
    buffer: Option<u8>,
}

impl DataStream {
    /// The next byte, given a `memory` whose reads have no effect. Palette RAM ends the stream.
    #[inline]
    pub fn read(&mut self, memory: impl FnOnce(u16) -> u8) -> Option<u8> {
        let value = self.buffer.take().unwrap_or_else(|| {
            let value = memory(self.address & 0x3FFF);
            self.address = self.address.wrapping_add(self.step);
            value
        });
        (!palette_ram::contains(self.address)).then_some(value)
    }
}
