//! The two output pins, followed from edge to edge.

use crate::levels::{PULSE_LEVELS, TRIANGLE_AT_REST, tnd_level};
use crate::pulse::Pulse;
use crate::synth::{Pin, Synth};
use crate::timer::Channel;
use crate::{Apu, Channels, NEVER};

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

/// A pulse channel's wave, from edge to edge.
struct NextEdge {
    /// In cycles from the start of a span; never, if that cannot be heard.
    time: u32,
    /// The output until then, and after.
    outputs: (u8, u8),
    /// The cycles from that edge to the next, and from that to the one after.
    lengths: (u32, u32),
}

impl NextEdge {
    #[inline]
    fn of(pulse: &mut Pulse, volume: u8) -> Self {
        let (period, output) = (pulse.period(), volume * pulse.wave());
        let first = u32::from(*pulse.timer()) + (pulse.ticks_to_edge() - 1) * period;
        let high = pulse.high_ticks() * period;
        let low = 8 * period - high;
        Self {
            time: if volume == 0 { NEVER } else { first },
            outputs: (output, volume - output),
            lengths: if output == 0 {
                (high, low)
            } else {
                (low, high)
            },
        }
    }

    /// The output at `time`, which is not past the edge.
    #[inline]
    fn reach(&mut self, time: u32) -> u8 {
        if self.time == time {
            self.time += self.lengths.0;
            self.outputs = (self.outputs.1, self.outputs.0);
            self.lengths = (self.lengths.1, self.lengths.0);
        }
        self.outputs.0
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
        let [one, two] = &self.pulses;
        let volumes = [
            one.volume() & synth.mask(Channels::PULSE_1),
            two.volume() & synth.mask(Channels::PULSE_2),
        ];
        let mut edges = [0, 1].map(|index| NextEdge::of(&mut self.pulses[index], volumes[index]));
        let mut time = 0;
        while time <= cycles {
            let sum = edges[0].reach(time) + edges[1].reach(time);
            synth.set_level(Pin::Pulses, time, PULSE_LEVELS[usize::from(sum)]);
            time = edges[0].time.min(edges[1].time);
        }
        for pulse in &mut self.pulses {
            pulse.skip(cycles);
        }
    }

    fn play_tnd(&mut self, cycles: u32, synth: &mut Synth) {
        let Self {
            triangle,
            noise,
            dmc,
            ..
        } = self;
        let volume = noise.volume() & synth.mask(Channels::NOISE);
        let (triangle_mask, dmc_mask) = (synth.mask(Channels::TRIANGLE), synth.mask(Channels::DMC));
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
            let slope =
                triangle.double_output() & triangle_mask | TRIANGLE_AT_REST & !triangle_mask;
            let sample = dmc.output & dmc_mask;
            let levels = [
                tnd_level(slope, 0, sample),
                tnd_level(slope, volume, sample),
            ];
            synth.set_level(Pin::Tnd, time, levels[usize::from(noise.wave())]);

            // Noise can tick a hundred times as often as the others, between those two levels.
            let until = next_triangle.0.min(next_dmc.0).min(cycles + 1);
            if next_noise.0 < until {
                let (first, period) = (next_noise.0, noise.period());
                let ticks = (until - first).div_ceil(period);
                let mut wave = noise.wave();
                noise.tick_through_edges(ticks, |tick| {
                    wave ^= 1;
                    synth.set_level(
                        Pin::Tnd,
                        first + tick * period,
                        levels[usize::from(wave % 2)],
                    );
                });
                next_noise.0 += ticks * period;
            }
            time = until;
        }
        next_triangle.end(cycles, triangle);
        next_noise.end(cycles, noise);
        next_dmc.end(cycles, dmc);
    }
}
