//! `nesrun debug`: opening the game that an editor names, for `nestegg-debugger`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use nestegg_debugger::{Launch, Program};
use nestegg_play::{InputScript, SaveFormat, Session};
use nestegg_romtest::Harness;
use nestegg_toolkit::project::Project;

use crate::game::{self, GameArgs, MachineArgs};

/// The `args` of a launch configuration.
#[derive(Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Options {
    #[command(flatten)]
    game: GameArgs,
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn run() -> Result<()> {
    let open = |launch: &Launch| open(launch).map_err(|error| format!("{error:#}").into());
    Ok(nestegg_debugger::serve(io::stdin(), io::stdout(), open)?)
}

fn open(launch: &Launch) -> Result<Program> {
    let (mut rom, mut warnings) = (launch.program.clone(), Vec::new());
    if rom.is_dir() {
        let built = Project::open(rom)?.build()?;
        warnings.extend(built.warnings.lines().map(str::to_owned));
        rom = built.rom;
    }
    let words = launch.args.iter().map(PathBuf::from);
    let options = Options::try_parse_from(words.chain(["--".into(), rom])).map_err(|error| {
        let error = error.to_string();
        anyhow!("in `args`: {}", error.lines().next().unwrap_or_default())
    })?;
    let origin = options.game.origin();
    let (game, symbols) = (origin.open()?, origin.symbols(options.symbols.as_deref())?);
    warnings.extend(game.warnings().iter().map(ToString::to_string));

    let script = launch.input.as_ref().map(InputScript::open).transpose()?;
    let (mut script, mut setup) = (script.unwrap_or_default(), options.machine.setup());
    script.settle(&mut setup);
    let mut session = Session::new(game, setup);
    if let Some(path) = &launch.saved_game {
        let file = nestegg_files::read(path, SaveFormat::MAX_FILE_SIZE)?;
        (session.save_format())
            .context("`savedGame` is given, but this cartridge saves nothing")?;
        let trouble = session.load_saved_game(&file, None);
        warnings.extend(trouble.map(|trouble| format!("{}: {trouble}", path.display())));
    }
    let mut console = session.console().clone();
    game::start_script(&script, &mut console);

    let mut program = Program::new(Harness::with_console(console, symbols));
    (program.script, program.warnings) = (script, warnings);
    if !launch.headless {
        #[cfg(feature = "window")]
        let window = crate::window::for_debugger(session.game().name(), session.console().region());
        #[cfg(not(feature = "window"))]
        let window = Err(anyhow!("this nesrun was built without one"));
        let advice = "no window opens; to debug without one, launch with `\"headless\": true`";
        program.window = Some(window.context(advice)?);
    }
    Ok(program)
}
