//! Test files: named cases made of steps.

mod file;
mod outcome;
mod pairs;
mod run;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use nestegg_files::Plan;
use nestegg_play::Setup;
use nestegg_symbols::Pair;
use rayon::prelude::*;

use crate::error::Result;
use crate::harness::power_on;
use crate::{Harness, Input, InputScript, Symbols};

use file::TestFile;
pub use outcome::{Failure, Outcome, write_junit};
use run::{Accepted, Fault, Runner, write_picture};

/// The longest part of a case's name that goes into a file's name.
const MAX_SLUG: usize = 40;

#[derive(Clone, Copy, Debug)]
struct Limits {
    frames: u64,
    cycles: Option<u64>,
}

#[derive(Debug)]
enum Action {
    Set(Vec<Pair>),
    Hold(Input),
    Press(Input),
    Play(Arc<InputScript>, u64),
    Wait(u64),
    UntilLabel(String, Limits),
    UntilValues(Vec<Pair>, Limits),
    Call {
        routine: String,
        arguments: Vec<Pair>,
        limits: Limits,
    },
    Verdict(u64),
    Expect(Vec<Pair>),
    Screen(PathBuf),
}

#[derive(Debug)]
struct Step {
    line: Option<usize>,
    action: Action,
}

#[derive(Debug)]
struct Case {
    name: String,
    steps: Vec<Step>,
}

/// How to run [`Suite`]s. Use one for all the suites of a run.
#[derive(Debug, Default)]
pub struct RunOptions {
    /// Replace expected pictures by the screen.
    pub update: bool,
    /// Run only the cases whose names contain this.
    pub filter: String,
    /// Where a failure's pictures go. The default is `failures/` beside the test file.
    pub pictures: Option<PathBuf>,
    /// Files that no picture may replace, such as the game's source art.
    pub protected: Vec<PathBuf>,
    accepted: Accepted,
}

/// The cases of a test file, ready to run.
///
/// ```no_run
/// nestegg_romtest::Suite::open("tests/walls.toml")?.assert_passes();
/// # Ok::<(), nestegg_romtest::Error>(())
/// ```
#[derive(Debug)]
pub struct Suite {
    path: PathBuf,
    named: Vec<PathBuf>,
    harness: Harness,
    setup: Vec<Step>,
    cases: Vec<Case>,
}

fn is_rom(path: &Path) -> bool {
    (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("nes"))
}

impl Suite {
    /// Reads a test file, and the ROM and symbols that it names. A `.nes` file is taken as a ROM
    /// that reports its own result at `$6000`.
    ///
    /// # Errors
    /// If a file cannot be read, or at the first mistake in one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !is_rom(path) {
            let file = TestFile::open(path)?;
            return Self::new(path, &file, file.harness(None)?);
        }
        let action = Action::Verdict(verdict::DEFAULT_FRAME_LIMIT);
        Ok(Self {
            path: path.to_owned(),
            named: Vec::new(),
            harness: Harness::with_console(power_on(path, &Setup::default())?, Symbols::default()),
            setup: Vec::new(),
            cases: vec![Case {
                name: "verdict".to_owned(),
                steps: vec![Step { line: None, action }],
            }],
        })
    }

    /// Reads a test file as if it named this ROM, as is needed once a project has been renamed. If
    /// its `symbols` are named after its own ROM, those named after this one are used.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_with_rom(path: impl AsRef<Path>, rom: impl AsRef<Path>) -> Result<Self> {
        let file = TestFile::open(path.as_ref())?;
        Self::new(path.as_ref(), &file, file.harness(Some(rom.as_ref()))?)
    }

    /// The ROM that a test file names, which need not be there yet. A `.nes` file names none.
    ///
    /// # Errors
    /// If the file cannot be read, or is no test file.
    pub fn rom_named_by(path: &Path) -> Result<Option<PathBuf>> {
        Ok(if is_rom(path) {
            None
        } else {
            TestFile::open(path)?.rom()
        })
    }

    /// Reads a test file whose cases are to start from this harness, whatever ROM it names.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_on(path: impl AsRef<Path>, harness: Harness) -> Result<Self> {
        Self::new(path.as_ref(), &TestFile::open(path.as_ref())?, harness)
    }

    fn new(path: &Path, file: &TestFile, harness: Harness) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            setup: file.setup(harness.symbols())?,
            cases: file.cases(harness.symbols())?,
            named: file.take_named(),
            harness,
        })
    }

    /// The files that it reads: its own, and its ROM, symbols, scripts and pictures.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        [&self.path]
            .into_iter()
            .chain(&self.named)
            .map(PathBuf::as_path)
    }

    /// Runs the setup once, and the cases from there in parallel. Outcomes are in the file's order.
    pub fn run(&self, options: &RunOptions) -> Vec<Outcome> {
        let is_chosen = |(_, case): &(usize, &Case)| case.name.contains(&options.filter);
        let chosen: Vec<_> = self.cases.iter().enumerate().filter(is_chosen).collect();
        if chosen.is_empty() {
            return Vec::new();
        }
        let mut start = Runner::new(self.harness.clone(), options);
        let setup = start.run(&self.setup);
        let updated_by_setup = std::mem::take(&mut start.updated);
        let run_case = |(index, case): (usize, &Case)| {
            let (began, mut runner) = (Instant::now(), start.clone());
            let fault = setup.clone().and_then(|()| runner.run(&case.steps)).err();
            Outcome {
                file: self.path.clone(),
                name: case.name.clone(),
                failure: fault.map(|fault| {
                    let protected = self
                        .inputs()
                        .chain(options.protected.iter().map(PathBuf::as_path));
                    failure(
                        fault,
                        &runner.harness,
                        &self.picture_stem(index, options),
                        protected,
                    )
                }),
                updated: runner.updated,
                duration: began.elapsed(),
            }
        };
        let mut outcomes: Vec<Outcome> = chosen.into_par_iter().map(run_case).collect();
        outcomes[0].updated.splice(..0, updated_by_setup);
        outcomes
    }

    /// Runs every case, for use in a `#[test]`.
    ///
    /// # Panics
    /// With the text of every failure, if there is one.
    #[track_caller]
    pub fn assert_passes(&self) {
        let outcomes = self.run(&RunOptions::default());
        let failed = outcomes.iter().filter(|outcome| outcome.failure.is_some());
        let failed: Vec<String> = failed.map(Outcome::to_string).collect();
        assert!(failed.is_empty(), "{}", failed.join("\n"));
    }

    /// `FOLDER/FILE-NUMBER-CASE`. A folder that is shared by all files gets their whole paths.
    fn picture_stem(&self, case: usize, options: &RunOptions) -> PathBuf {
        let slug = |text: &str| -> Vec<char> {
            text.chars()
                .map(|c| if c.is_alphanumeric() { c } else { '-' })
                .collect()
        };
        let file = self.path.with_extension("");
        let (folder, file) = match &options.pictures {
            Some(folder) => (folder.clone(), file.as_os_str()),
            None => (
                self.path.with_file_name("failures"),
                file.file_name().unwrap_or_default(),
            ),
        };
        let file = slug(&file.to_string_lossy());
        let file: String = file[file.len().saturating_sub(MAX_SLUG)..].iter().collect();
        let name: String = slug(&self.cases[case].name).iter().take(MAX_SLUG).collect();
        folder.join(format!(
            "{}-{}-{name}",
            file.trim_start_matches('-'),
            case + 1
        ))
    }
}

/// Writes the pictures of a fault.
fn failure<'a>(
    fault: Fault,
    harness: &Harness,
    stem: &Path,
    protected: impl Iterator<Item = &'a Path>,
) -> Failure {
    let mut plan = Plan::new(false);
    plan.inputs(protected);
    let Fault {
        line,
        mut message,
        difference,
    } = fault;
    let mut pictures = Vec::new();
    for (extension, image) in ["png", "diff.png"]
        .into_iter()
        .zip([harness.screen()].into_iter().chain(difference))
    {
        let path = stem.with_extension(extension);
        if let Err(error) = write_picture(&path, &image, &mut plan) {
            message = format!("{message}\ncannot save the picture: {error}");
            break;
        }
        pictures.push(path);
    }
    let frame = harness.console().frame_count();
    Failure {
        line,
        frame,
        message,
        pictures,
    }
}
