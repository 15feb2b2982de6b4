//! `nesrun check`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nestegg_romtest::{Check, Kind, Report, Symbols};

use super::{BudgetArgs, SessionArgs, print_lines, progress, remark};
use crate::game::MachineArgs;
use crate::kinds;

const EXAMPLES: &str = "\
Examples:
  nesrun check game.nes --frames 600 --input level1.in
  nesrun check game.nes --random 1 --frames 36000 --max-lag-frames 0
  nesrun check game.nes --stack-floor 0x1E0 --allow uninit-read,power-on-ram

Prints one line for each finding. Exits with 1 if there are any, or if the game goes over a limit.";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) session: SessionArgs,
    /// Do not report these kinds of finding
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind_parser())]
    allow: Vec<Kind>,
    /// Report a stack overflow if the stack goes below this address or symbol
    #[arg(long, value_name = "ADDRESS")]
    stack_floor: Option<String>,
    /// Where to save the random input if it leads to a finding [default: GAME-SEED.in]
    #[arg(long, value_name = "FILE", requires = "random")]
    save_input: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.name())).try_map(|name| name.parse())
}

pub(crate) fn run(args: &CheckArgs) -> Result<ExitCode> {
    args.session
        .check_outputs(&[(&args.save_input, kinds::RANDOM_PLAY)])?;
    let session = args.session.open(&args.machine)?;
    let mut check = Check::new(session.frames);
    check.input = session.input;
    check.frame_interval = args.budget.frame_interval;
    check.allow.clone_from(&args.allow);
    check.stack_floor = (args.stack_floor.as_deref())
        .map(|name| stack_floor(name, session.harness.symbols()).context("--stack-floor"))
        .transpose()?;

    let bar = progress(check.frames, "frames");
    let report = check.run_with_progress(&session.harness, |frames| bar.set_position(frames));
    drop(bar);
    print_lines(&report.findings)?;
    let overruns = args.budget.overruns(&report.lag_frames, report.busy);
    print_lines(&overruns)?;
    remark(summary(&report, check.frames));

    if report.findings.is_empty() && overruns.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(seed) = args.session.random {
        let script = format!("{} {seed}\n{}", kinds::RANDOM_PLAY_MARK, check.input);
        let path = args
            .save_input
            .clone()
            .unwrap_or_else(|| free_name(&session.name, seed, &script));
        nestegg_files::write(&path, script)?;
        remark(format!(
            "to see it again, pass --input {} --frames {}",
            path.display(),
            check.frames
        ));
    }
    Ok(ExitCode::FAILURE)
}

fn stack_floor(name: &str, symbols: &Symbols) -> Result<u16> {
    let address = symbols.value(name)?;
    let in_page = u16::try_from(address)
        .ok()
        .filter(|address| (0x100..0x200).contains(address));
    in_page.with_context(|| {
        format!("${address:04X} is not in the stack's page; give an address from 0x100 to 0x1FF")
    })
}

fn summary(report: &Report, frames: u64) -> String {
    format!(
        "{frames} frames checked; findings: {}, lag frames: {}, lowest stack address: ${:04X}",
        report.findings.len(),
        report.lag_frames.len(),
        report.lowest_stack
    )
}

/// A name in the current folder that holds this very script, or nothing yet.
fn free_name(rom: &str, seed: u64, script: &str) -> PathBuf {
    let stem = Path::new(rom).file_stem().unwrap_or_default().display();
    let mut path = PathBuf::from(format!("{stem}-{seed}.in"));
    let mut copy = 1;
    while path.exists() && !fs::read(&path).is_ok_and(|held| held == script.as_bytes()) {
        copy += 1;
        path = format!("{stem}-{seed}-{copy}.in").into();
    }
    path
}
