//! Running the steps of one case.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use nestegg::Port;
use nestegg::cpu::Registers;
use nestegg_files::{Kind, Plan, folder_of};
use nestegg_symbols::Pair;

use super::{Action, Limits, RunOptions, Step, verdict};
use crate::error::Error;
use crate::{Harness, Image, Input};

/// How long `press` holds a button, and then leaves it up. A game that takes two frames a turn
/// still sees both.
const PRESS_FRAMES: u64 = 2;
const MAX_PICTURE_SIZE: usize = 16 << 20;
const MAX_MISMATCHES_SHOWN: usize = 16;

/// The pictures that `--update` has accepted in this run, so that two cases cannot both pass with
/// different screens in one file.
pub(super) type Accepted = Mutex<HashMap<PathBuf, Image>>;

/// Why a step failed.
#[derive(Clone, Default)]
pub(super) struct Fault {
    pub(super) line: Option<usize>,
    pub(super) message: String,
    pub(super) difference: Option<Image>,
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self {
            message,
            ..Self::default()
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

#[derive(Clone)]
pub(super) struct Runner<'a> {
    pub(super) harness: Harness,
    options: &'a RunOptions,
    pub(super) updated: Vec<PathBuf>,
    /// What the last call returned, until the game runs again.
    returned: Option<Registers>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(harness: Harness, options: &'a RunOptions) -> Self {
        Self {
            harness,
            options,
            updated: Vec::new(),
            returned: None,
        }
    }

    pub(super) fn run(&mut self, steps: &[Step]) -> Result<(), Fault> {
        steps.iter().try_for_each(|&Step { line, ref action }| {
            self.act(action).map_err(|fault| Fault { line, ..fault })
        })
    }

    fn act(&mut self, action: &Action) -> Result<(), Fault> {
        if !matches!(action, Action::Expect(_) | Action::Screen(_)) {
            self.returned = None;
        }
        match action {
            Action::Set(assignments) => self.set(assignments)?,
            Action::Hold(input) => self.harness.hold(*input),
            Action::Press(input) => self.press(*input),
            Action::Play(script, frames) => self.harness.play(script, *frames),
            Action::Wait(frames) => self.harness.run_frames(*frames),
            Action::UntilLabel(label, limits) => {
                let cycles = self.harness.run_until(label, limits.frames)?;
                limits.allow(&format!("reaching `{label}`"), cycles)?;
            }
            Action::UntilValues(pairs, limits) => self.run_until(pairs, *limits)?,
            Action::Call {
                routine,
                arguments,
                limits,
            } => self.call(routine, arguments, *limits)?,
            Action::Verdict(frames) => verdict::wait_for(self.harness.console_mut(), *frames)?,
            Action::Expect(pairs) => self.mismatches(pairs)?.map_or(Ok(()), Err)?,
            Action::Screen(path) => self.compare_screen(path)?,
        }
        Ok(self.harness.ensure_running()?)
    }

    fn set(&mut self, assignments: &[Pair]) -> Result<(), Error> {
        let symbols = self.harness.symbols().clone();
        for pair in assignments {
            if pair.is_register() {
                // The reset sequence would undo it.
                self.harness.registers();
            }
            pair.set(&symbols, self.harness.console_mut())?;
        }
        Ok(())
    }

    fn press(&mut self, input: Input) {
        let held = [Port::One, Port::Two].map(|port| self.harness.console().buttons(port));
        let pads = [0, 1].map(|pad| held[pad] | input.pads[pad]);
        for input in [Input { pads, ..input }, held.into()] {
            self.harness.hold(input);
            self.harness.run_frames(PRESS_FRAMES);
        }
    }

    fn run_until(&mut self, pairs: &[Pair], limits: Limits) -> Result<(), Fault> {
        let start = self.harness.console().cycles();
        let mut frames = 0;
        while let Some(mismatches) = self.mismatches(pairs)? {
            if frames == limits.frames {
                return Err(format!("gave up waiting after {frames} frames\n{mismatches}").into());
            }
            self.harness.run_frames(1);
            self.harness.ensure_running()?;
            frames += 1;
        }
        limits.allow("the wait", self.harness.console().cycles() - start)
    }

    fn call(&mut self, routine: &str, arguments: &[Pair], limits: Limits) -> Result<(), Fault> {
        let mut registers = self.harness.registers();
        for pair in arguments {
            pair.set_register(
                self.harness.symbols(),
                self.harness.console(),
                &mut registers,
            )
            .map_err(Error::from)?;
        }
        let call = self.harness.call_with(routine, registers, limits.frames)?;
        self.returned = Some(call.registers);
        limits.allow(&format!("`{routine}`"), call.cycles)
    }

    /// A line for each pair that does not hold, if there is one.
    fn mismatches(&self, pairs: &[Pair]) -> Result<Option<String>, Error> {
        let registers = self.returned.unwrap_or(self.harness.console().registers());
        let mut lines = Vec::new();
        for pair in pairs {
            lines.extend(pair.mismatch(
                self.harness.symbols(),
                self.harness.console(),
                registers,
            )?);
        }
        if lines.len() > MAX_MISMATCHES_SHOWN {
            let more = lines.split_off(MAX_MISMATCHES_SHOWN).len();
            lines.push(format!("and {more} more"));
        }
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }

    /// Stores the screen as the expected picture, unless this run has already accepted one for the
    /// file. Returns the accepted picture.
    fn accept(&mut self, path: &Path, screen: &Image) -> Result<Image, Fault> {
        let mut accepted = self
            .options
            .accepted
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(first) = accepted.get(path) {
            return Ok(first.clone());
        }
        let is_up_to_date = match read_picture(path) {
            Ok(stored) => stored == *screen,
            // A picture of another size is somebody's art, and no earlier screenshot.
            Err(error) if path.metadata().is_ok_and(|file| file.len() > 0) => {
                return Err(format!("{error}; --update replaces only screenshots, so name another file or delete this one").into());
            }
            Err(_) => false,
        };
        if !is_up_to_date {
            let mut plan = Plan::new(false);
            plan.inputs(&self.options.protected);
            write_picture(path, screen, &mut plan).map_err(Error::from)?;
            self.updated.push(path.to_owned());
        }
        accepted.insert(path.to_owned(), screen.clone());
        Ok(screen.clone())
    }

    fn compare_screen(&mut self, path: &Path) -> Result<(), Fault> {
        let found = self.harness.screen();
        let name = path.display();
        let (expected, advice) = if self.options.update {
            let advice =
                "another step has just accepted that picture, so give this one its own file";
            (self.accept(path, &found)?, advice)
        } else {
            let advice = "if the screen is right, accept it with --update";
            let stored = read_picture(path).map_err(|error| format!("{error}; {advice}"))?;
            (stored, advice)
        };
        let Some((x, y)) = found.differences(&expected).next() else {
            return Ok(());
        };
        let count = found.differences(&expected).count();
        Err(Fault {
            line: None,
            message: format!(
                "the screen differs from {name} in {count} pixels, the first at ({x}, {y}); {advice}"
            ),
            difference: Some(found.marked_against(&expected)),
        })
    }
}

impl Limits {
    fn allow(self, what: &str, cycles: u64) -> Result<(), Fault> {
        match self.cycles {
            Some(limit) if cycles > limit => {
                Err(format!("{what} took {cycles} cycles; expected at most {limit}").into())
            }
            _ => Ok(()),
        }
    }
}

fn read_picture(path: &Path) -> Result<Image, Error> {
    let file = nestegg_files::read(path, MAX_PICTURE_SIZE)?;
    Image::from_png(&file).map_err(|cause| Error::invalid(path, None, &cause))
}

/// Writes a picture if the plan allows it, and makes its folder.
pub(super) fn write_picture(
    path: &Path,
    image: &Image,
    plan: &mut Plan,
) -> nestegg_files::Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(nestegg_files::Error::writing(path))?;
    plan.output(path, Kind::PNG)?;
    nestegg_files::write(path, image.to_png())
}
