//! The main loop: wait for a frame's time, take in events, run the game, and draw.

use anyhow::Result;
use nestegg::{Device, Region};
use nestegg_play::{RunAhead, Step};

use super::Player;
use super::display::Contents;
use super::host::Host;
use super::playing::Playing;

impl<H: Host> Player<'_, H> {
    /// Plays until the player quits or the frames that were asked for have run.
    pub(crate) fn run(mut self) -> Result<()> {
        let mut played = Ok(());
        while played.is_ok() && !self.is_over() {
            played = self.tick();
        }
        // Each is tried even if the others fail.
        let saved = self.put_away();
        let Some(playing) = &self.playing else {
            return played;
        };
        let captured = self.captures.finish(&playing.session, &self.display.viewer);
        saved.and(played).and(captured)
    }

    pub(super) fn frame(&self) -> u64 {
        let playing = self.playing.as_ref();
        playing.map_or(0, |playing| playing.session.frame())
    }

    fn region(&self) -> Region {
        let playing = self.playing.as_ref();
        playing.map_or(Region::Ntsc, |playing| playing.session.console().region())
    }

    pub(super) fn has_zapper(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| {
            let devices = playing.session.console().devices();
            devices.ports.contains(&Device::Zapper)
        })
    }

    pub(super) fn run_ahead(&self) -> RunAhead {
        self.run_ahead.unwrap_or(self.settings.run_ahead)
    }

    pub(super) fn is_over(&self) -> bool {
        self.quit_wanted || self.args.frames.is_some_and(|last| self.frame() >= last)
    }

    /// Waits for the next frame's time, then does all that is due.
    pub(super) fn tick(&mut self) -> Result<()> {
        self.host.sleep(self.pacer.time_to_next(self.host.now()));
        let now = self.host.now();
        self.messages.pass_time(now, !self.menu.is_open());
        self.menu.resize(self.host.size());
        while let Some(event) = self.host.poll_event() {
            let handled = self.handle(event);
            self.messages.warn_on_error(handled);
        }
        if let Some(step) = self
            .inputs
            .repeat_held_direction(now)
            .filter(|_| self.menu.is_open())
        {
            let moved = self.move_in_menu(step);
            self.messages.warn_on_error(moved);
        }
        self.host.set_text_input(self.menu.takes_text());
        let reloaded = self.reload_if_rebuilt();
        self.messages.warn_on_error(reloaded);

        let region = self.region();
        if let Some(steps) = self.pacer.steps_due(now, region, &self.inputs.controls) {
            // A run that was given its length is left to finish.
            let is_away = self.inputs.is_minimised && self.args.frames.is_none();
            if !self.menu.is_open() && (!is_away || self.display.music.is_some()) {
                steps.into_iter().try_for_each(|step| self.take(step))?;
            }
            self.inputs.controls.end_frame();
        }
        if let Some(playing) = &mut self.playing {
            playing.session.look_ahead();
            self.messages
                .warn_on_error(playing.keep_battery_save_written(now));
            playing.show_notices(&mut self.messages);
        }
        self.draw()
    }

    fn take(&mut self, step: Step) -> Result<()> {
        let is_over = self.is_over();
        let run_ahead = self.run_ahead();
        let Some(playing) = &mut self.playing else {
            return Ok(());
        };
        match step {
            Step::Frame if is_over => {}
            Step::Frame => {
                let input = playing.next_input(&self.inputs.controls);
                self.display.follow(playing.session.console(), input);
                playing.session.set_run_ahead(run_ahead);
                playing.play_frame(input, &mut self.messages);
                if let Some(music) = &mut self.display.music {
                    music.follow(
                        playing.session.console(),
                        input.reset || input.change.is_some(),
                    );
                }
                if self.pacer.is_paused {
                    self.messages
                        .say(format!("Frame {}", playing.session.frame()));
                }
                let palette = &self.display.viewer.palette;
                self.captures
                    .add_frame(&playing.session, palette, &mut self.messages)?;
            }
            Step::Sound => {
                let console = playing.session.console_mut();
                let volume = self.settings.volume;
                self.speaker
                    .play(console, &mut self.pacer, volume, &mut self.host);
            }
            Step::Rewind(frames) => {
                self.display.forget_scroll();
                let rewound = playing.rewind(frames, &mut self.messages);
                self.messages.warn_on_error(rewound);
            }
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        if self.inputs.is_minimised {
            return Ok(());
        }
        let modes = [
            self.pacer.is_paused.then_some("Paused"),
            self.pacer.is_slow.then_some("Slow"),
            self.captures.gif.is_some().then_some("GIF"),
        ];
        let modes: Vec<_> = modes.into_iter().flatten().collect();
        let aim = self.inputs.pointer.filter(|_| self.has_zapper());
        // Whoever steps through frames or inspects them wants the one that has really run.
        let shows_present = self.pacer.is_paused || self.display.is_inspecting();
        let console = self.playing.as_ref().map(|Playing { session, .. }| {
            if shows_present {
                session.console()
            } else {
                session.shown()
            }
        });
        let scene = self.display.draw(&Contents {
            window: self.host.size(),
            console,
            menu: &self.menu,
            settings: &self.settings,
            messages: &self.messages.texts(!self.menu.is_open()),
            modes: &modes,
            aim,
        });
        self.inputs.follow(&scene);
        self.host.present_paced(scene, &mut self.pacer)
    }
}
