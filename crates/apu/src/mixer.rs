//! The two output pins, each a non-linear mix of its channels, followed from edge to edge.

use crate::synth::{Pin, Synth};
use crate::timer::Channel;
use crate::{Apu, NEVER};

/// The level of both pins at their loudest.
const FULL_SCALE: f32 = 28_500.0;

/// The level of the first pin, by the sum of the two pulses.
const PULSE_LEVELS: [i16; 31] = {
    let mut levels = [0; 31];
    let mut sum = 1;
    while sum < levels.len() {
        levels[sum] = (FULL_SCALE * 95.88 / (8128.0 / sum as f32 + 100.0)) as i16;
        sum += 1;
    }
    levels
};

/// The level of the second pin. A high sample level quietens the other two (`apu_mixer`).
#[inline]
pub(crate) const fn tnd_level(double_triangle: u8, noise: u8, dmc: u8) -> i16 {
    let conductance = double_triangle as f32 * (0.5 / 8227.0)
        + noise as f32 * (1.0 / 12241.0)
        + dmc as f32 * (1.0 / 22638.0);
    (FULL_SCALE * 159.79 * conductance / (1.0 + 100.0 * conductance)) as i16
}

/// When a channel next ticks, in cycles from the start of a span; never, if that cannot be heard.
struct NextTick(u32);

impl NextTick {
    #[inline]
    fn of(channel: &mut impl Channel) -> Self {
        Self(if channel.is_moving() {
            (*channel.timer()).into()
        } else {
            NEVER
        })
    }

    #[inline]
    fn reach(&mut self, time: u32, channel: &mut impl Channel) {
        if self.0 == time {
            channel.tick();
            self.0 += channel.period();
        }
    }

    #[inline]
    fn end(self, cycles: u32, channel: &mut impl Channel) {
        if self.0 == NEVER {
            channel.skip(cycles);
        } else {
            *channel.timer() = (self.0 - cycles) as u16;
        }
    }
}

impl Apu {
    /// Runs the channels' timers through `cycles` in which nothing else about them changes.
    #[inline]
    pub(crate) fn run_channels(&mut self, cycles: u32, synth: Option<&mut Synth>) {
        if let Some(synth) = synth {
            synth.make_room(cycles);
            self.play_pulses(cycles, synth);
            self.play_tnd(cycles, synth);
            synth.advance(cycles);
        } else {
            for pulse in &mut self.pulses {
                pulse.skip(cycles);
            }
            self.triangle.skip(cycles);
            self.noise.skip(cycles);
            self.dmc.skip(cycles);
        }
    }

    fn play_pulses(&mut self, cycles: u32, synth: &mut Synth) {
        let [one, two] = &mut self.pulses;
        let volumes = [one.volume(), two.volume()];
        let (mut next_one, mut next_two) = (NextTick::of(one), NextTick::of(two));
        let mut time = 0;
        while time <= cycles {
            next_one.reach(time, one);
            next_two.reach(time, two);
            let sum = volumes[0] * one.wave() + volumes[1] * two.wave();
            synth.set_level(Pin::Pulses, time, PULSE_LEVELS[usize::from(sum)]);
            time = next_one.0.min(next_two.0);
        }
        next_one.end(cycles, one);
        next_two.end(cycles, two);
    }

    fn play_tnd(&mut self, cycles: u32, synth: &mut Synth) {
        let Self {
            triangle,
            noise,
            dmc,
            ..
        } = self;
        let volume = noise.volume();
        let (mut next_triangle, mut next_noise, mut next_dmc) = (
            NextTick::of(triangle),
            NextTick::of(noise),
            NextTick::of(dmc),
        );
        let mut time = 0;
        while time <= cycles {
            next_triangle.reach(time, triangle);
            next_noise.reach(time, noise);
            next_dmc.reach(time, dmc);
            let levels = [
                tnd_level(triangle.double_output(), 0, dmc.output),
                tnd_level(triangle.double_output(), volume, dmc.output),
            ];
            synth.set_level(Pin::Tnd, time, levels[usize::from(noise.wave())]);

            // Noise can tick a hundred times as often as the others, between those two levels.
            let until = next_triangle.0.min(next_dmc.0).min(cycles + 1);
            while next_noise.0 < until {
                let ticks = noise.ticks_to_edge();
                let edge = next_noise.0 + (ticks - 1) * noise.period();
                if edge < until {
                    noise.tick_by(ticks);
                    next_noise.0 = edge + noise.period();
                    synth.set_level(Pin::Tnd, edge, levels[usize::from(noise.wave())]);
                } else {
                    next_noise.reach(next_noise.0, noise);
                }
            }
            time = until;
        }
        next_triangle.end(cycles, triangle);
        next_noise.end(cycles, noise);
        next_dmc.end(cycles, dmc);
    }
}
