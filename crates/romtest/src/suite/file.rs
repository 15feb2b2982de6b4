//! Reading a test file. Every mistake that can be seen without running it is found here.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nestegg_play::{Setup, TomlError, text};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{Action, Case, Limits, Step, verdict};
use crate::error::{Error, Result};
use crate::harness::{DEFAULT_FRAME_LIMIT, power_on};
use crate::{Harness, Input, InputScript, Symbols};

/// The most frames that one step may ask for: nearly two days of play.
const MAX_FRAMES: u64 = 10_000_000;
const MAX_FILE_SIZE: usize = 1 << 20;

type Key<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    rom: Key<String>,
    symbols: Key<String>,
    #[serde(default)]
    setup: Vec<Spanned<StepTable>>,
    #[serde(default)]
    case: Vec<CaseTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case, with a `name` and `steps`")]
struct CaseTable {
    name: Spanned<String>,
    steps: Vec<Spanned<StepTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step such as { wait = 10 }")]
struct StepTable {
    set: Key<Table>,
    hold: Key<String>,
    press: Key<String>,
    play: Key<String>,
    wait: Key<u64>,
    until: Key<Value>,
    call: Key<String>,
    verdict: Key<bool>,
    expect: Key<Table>,
    screen: Key<String>,
    within: Key<u64>,
    max_cycles: Key<u64>,
}

/// What reading a step needs to know of its file.
struct Source<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
    console: Setup,
    /// The files that it has named so far.
    named: RefCell<Vec<PathBuf>>,
    scripts: RefCell<HashMap<PathBuf, Arc<InputScript>>>,
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn mistake<T>(&self, at: &Spanned<T>, message: impl Display) -> Error {
        Error::invalid(self.path, Some(self.line(at.span().start)), &message)
    }

    /// Reads the value of a key, if it is there, and blames its line for a mistake.
    fn read<T, U, E: Display>(
        &self,
        key: Option<&Spanned<T>>,
        read: impl FnOnce(&T) -> Result<U, E>,
    ) -> Result<Option<U>> {
        key.map(|key| read(key.get_ref()).map_err(|error| self.mistake(key, error)))
            .transpose()
    }

    /// A path in the file, with either kind of slash.
    fn beside(&self, path: &str) -> PathBuf {
        let path = self.path.with_file_name("").join(path.replace('\\', "/"));
        self.named.borrow_mut().push(path.clone());
        path
    }

    /// Every case may play the same long script, so it is read once.
    fn script(&self, path: &str) -> Result<Arc<InputScript>> {
        Ok(match self.scripts.borrow_mut().entry(self.beside(path)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let mut script = InputScript::open(new.key())?;
                // The test file's devices and RAM fill win over the script's.
                script.settle(&mut self.console.clone());
                new.insert(script.into()).clone()
            }
        })
    }
}

pub(super) struct TestFile<'a> {
    source: Source<'a>,
    document: Document,
}

impl<'a> TestFile<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        let bytes = nestegg_files::read(path, MAX_FILE_SIZE)?;
        let text = text::decode(&bytes);
        let (console, document) = Setup::from_toml(&text).map_err(
            |TomlError {
                 line, mut message, ..
             }| {
                // Text that was pasted from a web page looks right, so the parser's words would puzzle.
                let written = text.lines().nth(line - 1).unwrap_or_default();
                if written.contains(['\u{A0}', '“', '”', '‘', '’']) {
                    message.push_str("; retype the line's no-break spaces and curly quotes");
                }
                Error::invalid(path, Some(line), &message)
            },
        )?;
        let source = Source {
            path,
            line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            console,
            named: RefCell::default(),
            scripts: RefCell::default(),
        };
        Ok(Self { source, document })
    }

    pub(super) fn rom(&self) -> Option<PathBuf> {
        Some(self.source.beside(self.document.rom.as_ref()?.get_ref()))
    }

    /// The ROM and symbols that the file names, or those of `other_rom` in their place.
    pub(super) fn harness(&self, other_rom: Option<&Path>) -> Result<Harness> {
        let Self { source, document } = self;
        let Some(rom) = &document.rom else {
            return Err(Error::invalid(
                source.path,
                Some(1),
                &"name the ROM first: rom = \"game.nes\"",
            ));
        };
        let named_rom = source.beside(rom.get_ref());
        let rom_path = other_rom.unwrap_or(&named_rom);
        let console =
            power_on(rom_path, &source.console).map_err(|error| source.mistake(rom, error))?;
        let symbols = source.read(document.symbols.as_ref(), |path| {
            let mut path = source.beside(path);
            if path.with_extension("") == named_rom.with_extension("") {
                path = rom_path.with_extension(path.extension().unwrap_or_default());
            }
            Symbols::open(path)
        })?;
        let symbols = match symbols {
            Some(symbols) => symbols,
            None => Symbols::beside(rom_path)?,
        };
        let mut named = source.named.borrow_mut();
        named.push(rom_path.to_owned());
        named.extend(Symbols::paths_beside(rom_path));
        Ok(Harness::with_console(console, symbols))
    }

    /// The files that have been named in what was read so far.
    pub(super) fn take_named(&self) -> Vec<PathBuf> {
        self.source.named.take()
    }

    pub(super) fn setup(&self, symbols: &Symbols) -> Result<Vec<Step>> {
        self.steps(&self.document.setup, symbols)
    }

    pub(super) fn cases(&self, symbols: &Symbols) -> Result<Vec<Case>> {
        if self.document.case.is_empty() {
            return Err(Error::invalid(
                self.source.path,
                None,
                &"there is nothing to test; add a [[case]]",
            ));
        }
        let mut names = HashSet::new();
        let case = |CaseTable { name, steps }: &'_ CaseTable| {
            if !names.insert(name.get_ref().clone()) {
                return Err(self
                    .source
                    .mistake(name, "an earlier case has the same name"));
            }
            if steps.is_empty() {
                return Err(self.source.mistake(name, "this case has no steps"));
            }
            let steps = self.steps(steps, symbols)?;
            Ok(Case {
                name: name.get_ref().clone(),
                steps,
            })
        };
        self.document.case.iter().map(case).collect()
    }

    fn steps(&self, tables: &[Spanned<StepTable>], symbols: &Symbols) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for table in tables {
            let mut reader = StepReader {
                source: &self.source,
                symbols,
                steps: Vec::new(),
            };
            reader.read(table.get_ref())?;
            if reader.steps.is_empty() {
                return Err(self.source.mistake(table, "this step does nothing"));
            }
            steps.append(&mut reader.steps);
        }
        Ok(steps)
    }
}

/// Turns the keys of one table into steps, in the order in which they run.
struct StepReader<'a> {
    source: &'a Source<'a>,
    symbols: &'a Symbols,
    steps: Vec<Step>,
}

impl StepReader<'_> {
    fn add<T, E: Display>(
        &mut self,
        key: Option<&Spanned<T>>,
        read: impl FnOnce(&T) -> Result<Action, E>,
    ) -> Result<()> {
        let line = key.map(|key| self.source.line(key.span().start));
        self.steps.extend(
            self.source
                .read(key, read)?
                .map(|action| Step { line, action }),
        );
        Ok(())
    }

    fn limits(&self, table: &StepTable, default_frames: u64) -> Result<Limits> {
        let runs_to_goal = table.until.is_some() || table.call.is_some();
        let frames = self.source.read(table.within.as_ref(), |&frames| {
            let applies = runs_to_goal || table.verdict.is_some();
            applies
                .then_some(frames)
                .ok_or("`within` goes with `until`, `call` or `verdict`".to_owned())
                .and_then(frame_count)
        })?;
        let cycles = self.source.read(table.max_cycles.as_ref(), |&cycles| {
            runs_to_goal
                .then_some(cycles)
                .ok_or("`max_cycles` goes with `until` or `call`")
        })?;
        Ok(Limits {
            frames: frames.unwrap_or(default_frames),
            cycles,
        })
    }

    fn read(&mut self, table: &StepTable) -> Result<()> {
        let (source, symbols) = (self.source, self.symbols);
        let limits = self.limits(table, DEFAULT_FRAME_LIMIT)?;

        // Registers that are set beside a call are its arguments, and leave the game's alone.
        let mut arguments = Vec::new();
        self.add(table.set.as_ref(), |pairs| {
            let mut assignments = Vec::new();
            for pair in super::pairs::parse(pairs, symbols)? {
                pair.check_settable(symbols)?;
                if pair.is_register() && table.call.is_some() {
                    arguments.push(pair);
                } else {
                    assignments.push(pair);
                }
            }
            Ok::<_, Error>(Action::Set(assignments))
        })?;
        self.add(table.hold.as_ref(), |pads| {
            Input::parse(pads).map(Action::Hold)
        })?;
        self.add(table.press.as_ref(), |pads| {
            Input::parse(pads).map(Action::Press)
        })?;
        self.add(table.play.as_ref(), |path| {
            let script = source.script(path).map_err(|error| error.to_string())?;
            let frames = script.last_frame().map_or(0, |last| last.saturating_add(1));
            frame_count(frames).map(|frames| Action::Play(script, frames))
        })?;
        self.add(table.wait.as_ref(), |&frames| {
            frame_count(frames).map(Action::Wait)
        })?;
        self.add(table.until.as_ref(), |goal| match goal {
            Value::String(name) => match symbols.code(name) {
                Ok(_) => Ok(Action::UntilLabel(name.clone(), limits)),
                Err(error) => Err(error.to_string()),
            },
            Value::Table(pairs) => {
                let pairs =
                    super::pairs::parse(pairs, symbols).map_err(|error| error.to_string())?;
                Ok(Action::UntilValues(pairs, limits))
            }
            _ => Err(
                "`until` takes a \"label\", a \"file.c:56\" or { name = value }; \
                 to wait for frames, use `wait`"
                    .to_owned(),
            ),
        })?;
        self.add(table.call.as_ref(), |name| {
            symbols.target(name).map(|_| Action::Call {
                routine: name.clone(),
                arguments,
                limits,
            })
        })?;
        let frames = self.limits(table, verdict::DEFAULT_FRAME_LIMIT)?.frames;
        self.add(table.verdict.as_ref(), |&wanted| {
            wanted
                .then_some(Action::Verdict(frames))
                .ok_or("`verdict` can only be true")
        })?;
        self.add(table.expect.as_ref(), |pairs| {
            super::pairs::parse(pairs, symbols).map(Action::Expect)
        })?;
        self.add(table.screen.as_ref(), |name| {
            let path = source.beside(name);
            let is_png = path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
            is_png
                .then_some(Action::Screen(path))
                .ok_or("`screen` takes the name of a .png file")
        })
    }
}

fn frame_count(frames: u64) -> Result<u64, String> {
    if frames > MAX_FRAMES {
        return Err(format!(
            "{frames} frames is over the limit of {MAX_FRAMES} for a step"
        ));
    }
    Ok(frames)
}
