//! The noise channel: a 15-bit shift register with feedback.

use crate::Model;
use crate::envelope::Envelope;
use crate::length_counter::LengthCounter;
use crate::timer::Channel;

const fn periods(model: Model) -> [u16; 16] {
    match model {
        Model::Ntsc => [
            4, 8, 16, 32, 64, 96, 128, 160, 202, 254, 380, 508, 762, 1016, 2034, 4068,
        ],
        Model::Pal => [
            4, 8, 14, 30, 60, 88, 118, 148, 188, 236, 354, 472, 708, 944, 1890, 3778,
        ],
    }
}

/// The bit that feeds back, and the ticks after which the shifter repeats: for each of its modes.
const TAPS: [u32; 2] = [1, 6];
const LOOP_TICKS: [u32; 2] = [32_767, 93];

/// For the long loop and a leap of `[place][digit]` ticks in base 32, what each bit of the shifter
/// turns into. The feedback is linear, so any other value turns into the XOR of what its bits do.
static LEAPS: [[[u16; 16]; 32]; 3] = {
    let mut leaps = [[[0; 16]; 32]; 3];
    let mut entry = 0;
    while entry < 3 * 32 * 15 {
        let (place, digit, bit) = (entry / 15 / 32, entry / 15 % 32, entry % 15);
        leaps[place][digit][bit] = match (place, digit) {
            (_, 0) => 1 << bit,
            (0, 1) => shifted(1 << bit, TAPS[0], 1),
            (_, 1) => leapt(leaps[place - 1][31][bit], &leaps[place - 1][1]),
            _ => leapt(leaps[place][digit - 1][bit], &leaps[place][1]),
        };
        entry += 1;
    }
    leaps
};

/// Shifts by up to 15 - `tap` places: as far as the feedback needs no bit that it has made.
#[inline]
const fn shifted(shifter: u16, tap: u32, places: u32) -> u16 {
    let feedback = shifter ^ shifter >> tap;
    (shifter >> places | feedback << (15 - places)) & 0x7FFF
}

#[inline]
const fn leapt(shifter: u16, leap: &[u16; 16]) -> u16 {
    let (mut sum, mut bit) = (0, 0);
    while bit < 16 {
        sum ^= leap[bit] & (shifter >> bit & 1).wrapping_neg();
        bit += 1;
    }
    sum
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Noise {
    pub(crate) envelope: Envelope,
    pub(crate) length: LengthCounter,
    period: u16,
    timer: u16,
    /// Feeds back from bit 6 instead of bit 1, which gives a metallic loop of 93 steps.
    short_loop: bool,
    shifter: u16,
}

impl Noise {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            envelope: Envelope::default(),
            length: LengthCounter::default(),
            period: periods(model)[0],
            timer: 2,
            short_loop: false,
            shifter: 1,
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.period > 0 && self.timer > 0 && self.shifter < 0x8000
    }

    pub(crate) fn write(&mut self, register: u8, value: u8, model: Model) {
        match register {
            0 => {
                self.envelope.control = value;
                self.length.write_halt(self.envelope.loops());
            }
            1 => {}
            2 => {
                self.short_loop = value & 0x80 != 0;
                self.period = periods(model)[usize::from(value % 16)];
            }
            _ => {
                self.length.write_length(value);
                self.envelope.restart = true;
            }
        }
    }

    pub(crate) fn already_holds(&self, register: u8, value: u8, model: Model) -> bool {
        match register {
            0 => self.envelope.control == value,
            2 => {
                let period = periods(model)[usize::from(value % 16)];
                (self.short_loop, self.period) == (value & 0x80 != 0, period)
            }
            _ => false,
        }
    }

    #[inline]
    fn tap(&self) -> u32 {
        TAPS[usize::from(self.short_loop)]
    }

    #[inline]
    fn shift(&mut self, places: u32) {
        self.shifter = shifted(self.shifter, self.tap(), places);
    }

    #[inline(never)]
    fn leap(&mut self, ticks: u32) {
        if self.short_loop {
            let (ticks, most) = (ticks % LOOP_TICKS[1], 15 - TAPS[1]);
            (0..ticks / most).for_each(|_| self.shift(most));
            return self.shift(ticks % most);
        }
        let mut ticks = (ticks % LOOP_TICKS[0]) as usize;
        for leaps in &LEAPS {
            self.shifter = leapt(self.shifter, &leaps[ticks % 32]);
            ticks /= 32;
        }
    }

    /// Makes `ticks`, and calls `on_edge` with the number of each that changes the wave, from 0.
    #[inline]
    pub(crate) fn tick_through_edges(&mut self, ticks: u32, mut on_edge: impl FnMut(u32)) {
        let mut done = 0;
        while done < ticks {
            // The shifter holds the wave's coming values.
            let places = (ticks - done).min(15 - self.tap());
            let mut edges = (self.shifter ^ self.shifter >> 1) & ((1 << places) - 1);
            while edges != 0 {
                on_edge(done + edges.trailing_zeros());
                edges &= edges - 1;
            }
            self.shift(places);
            done += places;
        }
    }

    /// The output while the wave is high.
    #[inline]
    pub(crate) fn volume(&self) -> u8 {
        if self.length.is_running() {
            self.envelope.volume()
        } else {
            0
        }
    }

    /// 1 while the wave is high.
    #[inline]
    pub(crate) fn wave(&self) -> u8 {
        !self.shifter as u8 & 1
    }
}

impl Channel for Noise {
    fn timer(&mut self) -> &mut u16 {
        &mut self.timer
    }

    fn period(&self) -> u32 {
        self.period.into()
    }

    fn is_moving(&self) -> bool {
        self.volume() > 0
    }

    fn tick(&mut self) {
        self.shift(1);
    }

    fn tick_by(&mut self, ticks: u32) {
        if ticks <= 15 - self.tap() {
            self.shift(ticks);
        } else {
            self.leap(ticks);
        }
    }
}
