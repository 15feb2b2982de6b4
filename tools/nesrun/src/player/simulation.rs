//! A host with a simulated clock, display and sound device, and events from a list.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::canvas::{Canvas, Scaling};
use super::host::{Event, Host};
use crate::game::SAMPLE_RATE;

/// A device that plays in blocks at its own rate, behind a converter that reads our queue in blocks.
#[derive(Debug)]
pub(super) struct Speaker {
    block_time: f64,
    samples_per_block: f64,
    converted: f64,
    queued: usize,
    blocks: u64,
    queued_sum: f64,
    pub(super) gaps: u32,
    pub(super) heard: bool,
}

impl Speaker {
    const BLOCK: usize = 512;

    /// `drift` is how fast its crystal runs against the clock.
    pub(super) fn new(rate: f64, drift: f64) -> Self {
        Self {
            block_time: Self::BLOCK as f64 / (rate * drift),
            samples_per_block: Self::BLOCK as f64 * f64::from(SAMPLE_RATE) / rate,
            converted: 0.0,
            queued: 0,
            blocks: 0,
            queued_sum: 0.0,
            gaps: 0,
            heard: false,
        }
    }

    fn play_until(&mut self, now: Duration) {
        while (self.blocks + 1) as f64 * self.block_time <= now.as_secs_f64() {
            self.blocks += 1;
            self.queued_sum += self.queued as f64;
            while self.converted < self.samples_per_block {
                self.gaps += u32::from(self.queued < Self::BLOCK);
                self.queued = self.queued.saturating_sub(Self::BLOCK);
                self.converted += Self::BLOCK as f64;
            }
            self.converted -= self.samples_per_block;
            self.queued_sum += self.queued as f64;
        }
    }

    pub(super) fn mean_queued(&self) -> f64 {
        self.queued_sum / (2 * self.blocks) as f64
    }
}

#[derive(Debug)]
pub(super) struct SimulatedHost {
    now: Duration,
    sleeps: u64,
    /// The rate of a display whose driver makes every picture wait for it.
    display: Option<f64>,
    pub(super) speaker: Speaker,
    pub(super) events: VecDeque<Event>,
    pub(super) shown: Canvas,
    pub(super) title: String,
}

impl Default for SimulatedHost {
    fn default() -> Self {
        Self::new(None, Speaker::new(48_000.0, 1.0))
    }
}

impl SimulatedHost {
    pub(super) fn new(display: Option<f64>, speaker: Speaker) -> Self {
        Self {
            now: Duration::ZERO,
            sleeps: 0,
            display,
            speaker,
            events: VecDeque::new(),
            shown: Canvas::default(),
            title: String::new(),
        }
    }

    pub(super) fn wait_for_display(&mut self) {
        if let Some(rate) = self.display {
            let refreshes = (self.now.as_secs_f64() * rate + 1e-4).ceil();
            self.now = Duration::from_secs_f64(refreshes / rate);
            self.speaker.play_until(self.now);
        }
    }
}

impl Host for SimulatedHost {
    fn now(&self) -> Duration {
        self.now
    }

    /// Oversleeps by up to 2 ms, as real systems do.
    fn sleep(&mut self, time: Duration) {
        self.sleeps += 1;
        if !time.is_zero() {
            self.now += time + Duration::from_micros(self.sleeps * 7919 % 2000);
        }
        self.speaker.play_until(self.now);
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn present(&mut self, canvas: &Canvas, _: Scaling) -> Result<()> {
        self.shown.clone_from(canvas);
        self.wait_for_display();
        Ok(())
    }

    fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.title);
    }

    fn toggle_fullscreen(&mut self) -> Result<()> {
        Ok(())
    }

    fn queued_sound(&self) -> Option<usize> {
        Some(self.speaker.queued)
    }

    fn queue_sound(&mut self, samples: &[i16]) {
        self.speaker.queued += samples.len();
        self.speaker.heard |= samples.first().is_some_and(|&first| first != 0);
    }
}
