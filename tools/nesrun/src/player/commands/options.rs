//! Changing the settings, and each game's console.

use anyhow::{Context, Result, ensure};
use nestegg::Device;
use nestegg_play::{ConsoleOption, RunAhead, Setup};

use crate::player::fit::Scaling;
use crate::player::host::Host;
use crate::player::menu::Setting;
use crate::player::playing::open;
use crate::player::settings::{Colours, Overscan};
use crate::player::{Player, places};

/// The value that comes so many after the present one, going round.
fn cycle<T: Copy + PartialEq>(values: &[T], present: T, steps: isize) -> T {
    let index = values
        .iter()
        .position(|&value| value == present)
        .unwrap_or(0);
    values[(index as isize + steps).rem_euclid(values.len() as isize) as usize]
}

impl<H: Host> Player<'_, H> {
    /// `steps` is 1 or -1.
    pub(super) fn adjust(&mut self, setting: Setting, steps: isize) -> Result<()> {
        match setting {
            Setting::Volume => {
                self.speaker.is_muted = false;
                self.settings
                    .change(|settings| settings.volume = settings.volume.turned(steps))
            }
            Setting::SoundLatency => {
                let latency = self.settings.sound_latency.turned(steps);
                self.pacer.set_sound_latency(latency.time());
                self.settings
                    .change(|settings| settings.sound_latency = latency)
            }
            Setting::RunAhead => {
                let run_ahead = cycle(&RunAhead::ALL, self.run_ahead(), steps);
                self.run_ahead = None;
                self.settings
                    .change(|settings| settings.run_ahead = run_ahead)
            }
            Setting::Palette => self.change_palette(steps),
            Setting::Scaling => {
                let scaling = cycle(&Scaling::ALL, self.settings.scaling, steps);
                self.settings.change(|settings| settings.scaling = scaling)
            }
            Setting::Overscan => {
                let overscan = cycle(
                    &[Overscan::Show, Overscan::Hide],
                    self.settings.overscan,
                    steps,
                );
                self.settings
                    .change(|settings| settings.overscan = overscan)
            }
            Setting::Scanlines => self.settings.change(|settings| settings.scanlines ^= true),
            Setting::Composite => self.settings.change(|settings| settings.composite ^= true),
            Setting::Zapper => self.switch_device(Device::Zapper, &[1]),
            Setting::FourScore => self.switch_device(Device::FourScore, &[0, 1]),
            Setting::Console(name) => {
                let option = ConsoleOption::named(name).context("no such option")?;
                let mut setup = open(&mut self.playing)?.session.setup().clone();
                let present = option.get(&setup);
                option.set(&mut setup, cycle(&option.values(), &present, steps))?;
                self.change_setup(&setup)
            }
        }
    }

    fn change_palette(&mut self, steps: isize) -> Result<()> {
        // `None` is the user's file, or with no file the default palette.
        let built_in = Colours::all().skip(usize::from(!self.settings.has_palette_file()));
        let choices: Vec<_> = [None].into_iter().chain(built_in.map(Some)).collect();
        let colours = cycle(&choices, self.settings.colours, steps);
        let remembered = self.settings.change(|settings| settings.colours = colours);
        self.display.viewer.palette = self.settings.load_palette()?;
        remembered
    }

    /// Plugs a device into its ports, or takes it out. What it displaces leaves altogether, since
    /// half a Four Score is of no use.
    fn switch_device(&mut self, device: Device, its_ports: &[usize]) -> Result<()> {
        let session = &open(&mut self.playing)?.session;
        let plugged = session.console().devices().ports;
        let mut ports = plugged;
        let is_wanted = !ports.contains(&device);
        for port in &mut ports {
            if [device, Device::FourScore].contains(port) {
                *port = Device::Pad;
            }
        }
        for &port in its_ports.iter().filter(|_| is_wanted) {
            ports[port] = device;
        }
        let own = session.game().devices().ports;
        let mut setup = session.setup().clone();
        for (port, choice) in setup.devices.ports.iter_mut().enumerate() {
            // A save state may have brought a device, which only a definite choice takes out.
            let is_from_state = choice.is_none() && plugged[port] != own[port];
            *choice = (ports[port] != own[port] || is_from_state).then_some(ports[port]);
        }
        self.change_setup(&setup)
    }

    fn change_setup(&mut self, setup: &Setup) -> Result<()> {
        ensure!(
            self.captures.recording.is_none(),
            "You can't change the console while recording."
        );
        let session = &mut open(&mut self.playing)?.session;
        let before = session.setup().clone();
        session.set_setup(setup.clone());
        if setup.region != before.region && needs_other_console(session) {
            self.messages.say("Power off and on to change the region");
        }
        let name = places::unique_name(session.game());
        self.settings.change(|settings| {
            let usual = settings.setup(None);
            settings
                .games
                .entry(name)
                .or_default()
                .remember(&before, setup, &usual);
            settings.games.retain(|_, options| !options.is_empty());
        })
    }

    pub(super) fn power_cycle(&mut self) -> Result<()> {
        let playing = open(&mut self.playing)?;
        // Undo can't cross to another region, so the place is kept for when the player goes back.
        if needs_other_console(&playing.session) && !self.args.is_scripted() {
            playing.saves.keep_resume_point(&playing.session)?;
        }
        playing.saves.power_cycle(&mut playing.session);
        Ok(())
    }
}

fn needs_other_console(session: &nestegg_play::Session) -> bool {
    session.setup().region.unwrap_or(session.game().region()) != session.console().region()
}
