//! `nesrun test`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use nestegg_files::Plan;
use nestegg_romtest::{Outcome, RunOptions, Suite, write_junit};
use rayon::prelude::*;

use super::{print_lines, progress};
use crate::{kinds, project};

const EXAMPLES: &str = r#"Examples:
  nesrun test tests/*.toml --junit results.xml
  nesrun test tests/title.toml --update
  nesrun test instr_timing.nes

A test file:
  rom = "game.nes"
  symbols = "game.dbg"

  [[case]]
  name = "a wall stops the player"
  steps = [
    { until = "main_loop" },
    { hold = "left", wait = 120 },
    { expect = { player_x = 16 }, screen = "wall.png" },
  ]"#;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TestArgs {
    /// Test files, or .nes files that report their own result at $6000
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Run only the cases whose names contain this
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
    /// Accept each screen as the expected picture
    #[arg(long)]
    update: bool,
    /// Take a project's ROM as it is, without building it first
    #[arg(long)]
    no_build: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Where to write the pictures of failures [default: failures/ beside each file]
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// Let the report replace a file that is not an earlier one
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &TestArgs) -> Result<ExitCode> {
    let (suites, sources) = project::open_tests(&args.files, !args.no_build)?;
    if let Some(path) = &args.junit {
        let mut plan = Plan::new(args.force);
        plan.inputs(suites.iter().flat_map(Suite::inputs));
        plan.inputs(&sources);
        plan.output(path, kinds::JUNIT)?;
    }
    let mut options = RunOptions::default();
    options.update = args.update;
    options.filter = args.case.clone().unwrap_or_default();
    options.pictures.clone_from(&args.pictures);
    options.protected = sources;

    let bar = progress(suites.len() as u64, "files");
    let finished = suites
        .par_iter()
        .map(|suite| suite.run(&options))
        .inspect(|_| bar.inc(1));
    let outcomes: Vec<Outcome> = finished.flatten_iter().collect();
    drop(bar);
    ensure!(
        !outcomes.is_empty(),
        "no case has `{}` in its name",
        options.filter
    );

    let failed = outcomes
        .iter()
        .filter(|outcome| outcome.failure.is_some())
        .count();
    print_lines(&outcomes)?;
    print_lines([format!(
        "{} passed, {failed} failed",
        outcomes.len() - failed
    )])?;
    if let Some(path) = &args.junit {
        let mut xml = Vec::new();
        write_junit(&outcomes, &mut xml)?;
        nestegg_files::write(path, xml)?;
    }
    Ok(if failed == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
