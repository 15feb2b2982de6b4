//! A host with a simulated clock, display and sound device, and events from a list.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use nestegg_play::SAMPLE_RATE;

use crate::player::canvas::Canvas;
use crate::player::host::{Event, Host};
use crate::player::scene::Scene;

#[derive(Debug, Default)]
pub(super) struct SimulatedHost {
    now: Duration,
    queued: usize,
    is_fullscreen: bool,
    pub(super) loudest: i16,
    pub(super) events: VecDeque<Event>,
    pub(super) shown: Scene,
    /// The window's size, if it is not four times the console's picture.
    pub(super) size: Option<(u32, u32)>,
    /// That of a display with vsync.
    pub(super) refresh_rate: Option<f64>,
    pub(super) takes_text: bool,
    pub(super) title: String,
}

impl SimulatedHost {
    pub(super) fn picture(&self) -> &Canvas {
        &self.shown.picture.as_ref().unwrap().canvas
    }
}

impl Host for SimulatedHost {
    fn now(&self) -> Duration {
        self.now
    }

    fn sleep(&mut self, time: Duration) {
        self.now += time;
        let played = time.as_secs_f64() * f64::from(SAMPLE_RATE);
        self.queued = self.queued.saturating_sub(played as usize);
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn size(&self) -> (u32, u32) {
        self.size.unwrap_or((1024, 960))
    }

    fn present(&mut self, scene: Scene) -> Result<bool> {
        self.shown = scene;
        if let Some(rate) = self.refresh_rate {
            let refreshes = (self.now.as_secs_f64() * rate + 0.001).ceil();
            self.sleep(Duration::from_secs_f64(refreshes / rate).saturating_sub(self.now));
        }
        Ok(self.refresh_rate.is_some())
    }

    fn take_refresh_rate(&mut self) -> Option<f64> {
        self.refresh_rate.map(f64::floor)
    }

    fn set_text_input(&mut self, is_on: bool) {
        self.takes_text = is_on;
    }

    fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.title);
    }

    fn is_fullscreen(&self) -> bool {
        self.is_fullscreen
    }

    fn set_fullscreen(&mut self, is_on: bool) -> Result<()> {
        self.is_fullscreen = is_on;
        Ok(())
    }

    fn queued_sound(&self) -> Option<usize> {
        Some(self.queued)
    }

    fn queue_sound(&mut self, samples: &[i16]) {
        self.queued += samples.len();
        self.loudest = samples.iter().fold(self.loudest, |most, &it| most.max(it));
    }
}
