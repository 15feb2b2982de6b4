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

    #[inline]
    fn tap(&self) -> u32 {
        if self.short_loop { 6 } else { 1 }
    }

    /// Shifts by up to 15 - `tap` places: as far as the feedback needs no bit that it has made.
    #[inline]
    fn shift(&mut self, places: u32) {
        let feedback = self.shifter ^ self.shifter >> self.tap();
        self.shifter = (self.shifter >> places | feedback << (15 - places)) & 0x7FFF;
    }

    /// The ticks until the wave changes, or 14. The shifter holds that many of its coming values.
    #[inline]
    pub(crate) fn ticks_to_edge(&self) -> u32 {
        ((self.shifter ^ self.shifter >> 1) | 1 << 13).trailing_zeros() + 1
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

    fn tick_by(&mut self, mut ticks: u32) {
        let most = 15 - self.tap();
        while ticks > most {
            self.shift(most);
            ticks -= most;
        }
        self.shift(ticks);
    }
}
