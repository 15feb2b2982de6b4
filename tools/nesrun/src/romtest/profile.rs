//! `nesrun profile`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use nestegg_files::{Draft, Error};
use nestegg_romtest::{Profiler, Tracer};

use super::{BudgetArgs, Session, SessionArgs, print_lines, progress};
use crate::game::MachineArgs;
use crate::kinds;

const EXAMPLES: &str = "\
Examples:
  nesrun profile game.nes --input level1.in --from 200 --frames 2000
  nesrun profile game.nes --random 1 --folded game.folded
  nesrun profile game.nes --from 411 --frames 412 --trace frame411.log

\"frame used\" and the routines' mean and worst are cycles per game frame: one pass of the main loop,
which takes two or more console frames when the game lags.";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ProfileArgs {
    #[command(flatten)]
    pub(crate) session: SessionArgs,
    /// Measure and trace from this frame on, leaving out start-up and menus
    #[arg(long, value_name = "FRAME", default_value_t = 0)]
    from: u64,
    /// How many routines to list
    #[arg(long, value_name = "N", default_value_t = 30)]
    top: u16,
    /// Write folded stacks, for a flame graph
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Log every instruction, with symbols (about 1 MB for each frame)
    #[arg(long, value_name = "FILE", requires = "frames")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn run(args: &ProfileArgs) -> Result<ExitCode> {
    let outputs = [
        (&args.folded, kinds::FOLDED_STACKS),
        (&args.trace, kinds::TRACE),
    ];
    args.session.check_outputs(&outputs)?;
    let session = args.session.open(&args.machine)?;
    let (from, frames) = (args.from, session.frames);
    ensure!(
        from < frames,
        "--from {from} is past the run's {frames} frames; raise --frames"
    );

    let mut profiler = Profiler::new(&session.harness);
    profiler.set_frame_interval(args.budget.frame_interval);
    for frame in progress(frames, "frames").wrap_iter(0..frames) {
        if frame == from {
            profiler.start_over();
        }
        profiler.run_frame(session.input.at(frame));
    }
    let profile = profiler.finish();

    if let Some(path) = &args.folded {
        nestegg_files::write(path, profile.folded_stacks())?;
    }
    if let Some(path) = &args.trace {
        write_trace(session, from, path)?;
    }
    let overruns = args.budget.overruns(&profile.lag_frames, profile.busy);
    print_lines(format!("{profile:.*}", usize::from(args.top)).lines())?;
    print_lines(&overruns)?;
    Ok(if overruns.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn write_trace(session: Session, from: u64, path: &Path) -> Result<()> {
    let Session {
        mut harness,
        input,
        frames,
        ..
    } = session;
    let mut log = Draft::new(path)?;
    let mut tracer = Tracer::new(harness.symbols().clone(), &mut log);
    harness.play(&input, from);
    for frame in progress(frames - from, "frames traced").wrap_iter(from..frames) {
        harness.hold(input.at(frame));
        tracer
            .run_frame(harness.console_mut())
            .map_err(Error::writing(path))?;
    }
    Ok(log.commit()?)
}
