//! A run with no window, sound device or pacing.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use nestegg_romtest::Tracer;

use crate::cli::{self, RunArgs};
use crate::inspect::Viewer;
use crate::outputs::Outputs;
use crate::{files, game};

pub(crate) fn run(args: &RunArgs, frames: u64) -> Result<()> {
    let game = args.game.load()?;
    let mut console = game.power_on(&args.machine);
    if let Some(path) = &args.load_state {
        cli::load_state(&mut console, path)?;
    }
    console.set_video_enabled(!args.no_video);
    console.set_audio_enabled(!args.no_audio);
    let script = args.script()?;
    let mut viewer = Viewer::new(args.palette.as_deref(), args.inspect.overlay(&game)?)?;
    let needs_scroll = viewer.overlay.is_some() || args.outputs.views.is_some();
    let mut outputs = Outputs::open(args, console.region())?;

    let mut play = |run_frame: &mut dyn FnMut(&mut _) -> Result<()>| {
        (0..frames).try_for_each(|frame| {
            let input = script.at(frame);
            if needs_scroll && frame + 1 == frames {
                viewer.follow(&console, input);
            }
            input.apply(&mut console);
            run_frame(&mut console)?;
            outputs.add_sound(console.samples())
        })
    };
    if let Some(path) = &args.outputs.trace {
        let symbols = game.symbols(args.inspect.symbols.as_deref())?;
        let failure = || files::cannot_write(path);
        let mut log = BufWriter::new(File::create(path).with_context(failure)?);
        let mut tracer = Tracer::new(symbols, &mut log);
        play(&mut |console| tracer.run_frame(console).with_context(failure))?;
        log.flush().with_context(failure)?;
    } else {
        play(&mut |console| {
            console.run_frame();
            Ok(())
        })?;
    }

    if console.is_jammed() {
        log::warn!("{}", game::jam_report(&console));
    }
    outputs.finish(&console, &viewer)
}
