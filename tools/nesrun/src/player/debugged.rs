//! The window of a game under the debugger: the player's keys, picture and sound, but no menu, no
//! states and no files, as the debugger alone decides what moment it is.

use std::mem;
use std::time::Duration;

use anyhow::Result;
use nestegg::{Console, Devices, Region};
use nestegg_debugger::{Refusal, Tick, Window, Wish};
use nestegg_play::{Action, Input, Pacer, SAMPLE_RATE, Step};

use super::display::{Contents, Display};
use super::events::{Context, Inputs, Request};
use super::host::{Event, Host};
use super::menu::Menu;
use super::settings::SettingsFile;
use super::speaker::Speaker;
use crate::inspect::Viewer;

pub(crate) struct Debugged<H> {
    host: H,
    settings: SettingsFile,
    display: Display,
    region: Region,
    inputs: Inputs,
    pacer: Pacer,
    speaker: Speaker,
    reset_wanted: bool,
}

impl<H: Host> Debugged<H> {
    pub(crate) fn new(host: H, settings: SettingsFile, region: Region) -> Result<Self> {
        let mut viewer = Viewer::new(None, None)?;
        viewer.palette = settings.load_palette()?;
        let mut pacer = Pacer::new(SAMPLE_RATE);
        pacer.set_sound_latency(settings.sound_latency.time());
        Ok(Self {
            host,
            display: Display::new(viewer),
            settings,
            region,
            inputs: Inputs::default(),
            pacer,
            speaker: Speaker::default(),
            reset_wanted: false,
        })
    }

    fn handle(&mut self, event: Event) -> Option<Action> {
        let mut context = Context {
            now: self.host.now(),
            keymap: &self.settings.keymap,
            menu: &mut Menu::default(),
            hidden_lines: self.settings.overscan.hidden_lines(),
            // There is no menu for the right button to open.
            has_zapper: true,
            shows_views: false,
        };
        match self.inputs.handle(event, &mut context)? {
            Request::Act(action) => Some(action),
            _ => None,
        }
    }
}

impl<H: Host> Window for Debugged<H> {
    fn time_to_tick(&self) -> Duration {
        self.pacer.time_to_next(self.host.now())
    }

    fn tick(&mut self) -> Tick {
        self.inputs.controls.end_frame();
        let mut wish = None;
        while let Some(event) = self.host.poll_event() {
            match self.handle(event) {
                Some(Action::Quit) => wish = Some(Wish::Quit),
                Some(Action::Pause | Action::Menu) => wish = wish.or(Some(Wish::Pause)),
                Some(Action::Reset) => self.reset_wanted = true,
                Some(Action::Mute) => self.speaker.is_muted ^= true,
                _ => {}
            }
        }
        let now = self.host.now();
        let steps = self
            .pacer
            .steps_due(now, self.region, &self.inputs.controls);
        let frames = steps.iter().flatten().filter(|&&step| step == Step::Frame);
        let frames = frames.count() as u32;
        Tick { frames, wish }
    }

    fn input(&mut self, devices: Devices) -> Input {
        let mut input = self.inputs.controls.input(devices);
        input.reset = mem::take(&mut self.reset_wanted);
        input
    }

    fn play_sound(&mut self, console: &mut Console) {
        let volume = self.settings.volume;
        self.speaker
            .play(console, &mut self.pacer, volume, &mut self.host);
    }

    fn show(&mut self, console: &Console, is_playing: bool) -> Result<(), Refusal> {
        let moment = format!("Frame {}, line {}", console.frame_count(), console.beam().0);
        let stopped_at = (!is_playing).then_some(moment.as_str());
        let scene = self.display.draw(&Contents {
            window: self.host.size(),
            console: Some(console),
            menu: &Menu::default(),
            settings: &self.settings,
            messages: &[],
            modes: stopped_at.as_slice(),
            aim: None,
        });
        self.inputs.follow(&scene);
        Ok(self.host.present_paced(scene, &mut self.pacer)?)
    }
}
