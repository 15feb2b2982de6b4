//! A run with no window, sound device or pacing.

use anyhow::Result;

use crate::cli::{self, RunArgs};
use crate::game;
use crate::outputs::Outputs;

pub(crate) fn run(args: &RunArgs, frames: u64) -> Result<()> {
    let mut console = args.game.load()?.power_on(&args.machine);
    if let Some(path) = &args.load_state {
        cli::load_state(&mut console, path)?;
    }
    console.set_video_enabled(!args.no_video);
    console.set_audio_enabled(!args.no_audio);
    let script = args.script()?;
    let palette = cli::read_palette(args.palette.as_deref())?;
    let mut outputs = Outputs::open(args, console.region())?;

    for frame in 0..frames {
        game::play_frame(&mut console, script.at(frame));
        outputs.add_sound(console.samples())?;
    }

    if console.is_jammed() {
        log::warn!("{}", game::jam_report(&console));
    }
    outputs.finish(&console, &palette)
}
