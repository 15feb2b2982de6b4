//! `nesrun new` and `nesrun build`, and a project's folder given in place of a ROM.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nestegg_romtest::Suite;
use nestegg_toolkit::project::{Built, Project, Template, Watch};

use crate::game::GameArgs;

/// How often `--watch` looks at the files. They must also have been still for this long.
const INTERVAL: Duration = Duration::from_millis(60);

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  nesrun new hop --template scroller\n  nesrun hop --watch")]
pub(crate) struct NewArgs {
    /// A folder that is empty, or not there yet
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// c: one screen. asm: a climb, in assembly. scroller: ten screens with enemies, in C
    #[arg(long, default_value = "c", ignore_case = true, value_parser = template_parser())]
    template: Template,
}

#[derive(Debug, Args)]
pub(crate) struct BuildArgs {
    /// The game's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

fn template_parser() -> impl TypedValueParser<Value = Template> {
    PossibleValuesParser::new(Template::ALL.map(Template::name)).map(|name| {
        let is_it = |template: &Template| template.name().eq_ignore_ascii_case(&name);
        Template::ALL.into_iter().find(is_it).unwrap_or_default()
    })
}

pub(crate) fn new(args: &NewArgs) -> Result<()> {
    args.template.create(&args.folder)?;
    writeln!(
        io::stdout(),
        "made {}; its README.md says what is where. In that folder:\n  \
         nesrun . --watch   play, and rebuild whenever a file is saved\n  \
         nesrun build       write the ROM into build/",
        args.folder.display()
    )?;
    Ok(())
}

pub(crate) fn build(args: &BuildArgs) -> Result<()> {
    let built = build_and_warn(&Project::open(&args.folder)?)?;
    write!(
        io::stdout(),
        "built {}\n{}",
        built.rom.display(),
        built.usage
    )?;
    Ok(())
}

/// If the game is a folder, builds it and puts its ROM in its place. With `watch` it goes on
/// building whenever a file changes, for the player to reload the ROM.
///
/// Whether the folder or its ROM was named, the project's sources become inputs of the run, so
/// that no output replaces one.
pub(crate) fn build_if_folder(game: &mut GameArgs, watch: bool) -> Result<()> {
    let Some(path) = &mut game.path else {
        return Ok(());
    };
    if path.is_dir() {
        let project = Project::open(&*path)?;
        let built = build_and_warn(&project)?;
        path.clone_from(&built.rom);
        if watch {
            thread::spawn(move || keep_building(Watch::new(project, built)));
        }
    }
    if let Some(project) = Project::that_builds(path) {
        game.built_from = project.source_files();
    }
    Ok(())
}

/// Opens test files. One that names a project's ROM runs on that ROM whatever the folder is called
/// now, and with `build` the project is built first, so that no test passes on an old ROM.
///
/// Also returns the sources of those projects, which no output may replace.
pub(crate) fn open_tests(tests: &[PathBuf], build: bool) -> Result<(Vec<Suite>, Vec<PathBuf>)> {
    let mut suites = Vec::new();
    let mut projects = BTreeMap::new();
    for test in tests {
        let named = Suite::rom_named_by(test)?;
        let project = named.as_deref().and_then(Project::that_builds);
        let (Some(named), Some(project)) = (named, project) else {
            suites.push(Suite::open(test)?);
            continue;
        };
        let (project, is_built) = projects
            .entry(project.absolute().to_owned())
            .or_insert((project, false));
        if !project.has_rom_named(&named) {
            suites.push(Suite::open(test)?);
            continue;
        }
        if build && !*is_built {
            build_and_warn(project)?;
            *is_built = true;
        }
        // With --no-build after a rename, there is only the ROM of the old name.
        let rom = Some(project.rom()).filter(|rom| rom.exists());
        suites.push(Suite::open_with_rom(test, rom.unwrap_or(named))?);
    }
    let sources = (projects.values()).flat_map(|(project, _)| project.source_files());
    Ok((suites, sources.collect()))
}

fn build_and_warn(project: &Project) -> Result<Built> {
    let built = project.build()?;
    write!(io::stderr(), "{}", built.warnings)?;
    Ok(built)
}

/// A failed build leaves the last ROM, which plays on.
fn keep_building(mut watch: Watch) {
    loop {
        thread::sleep(INTERVAL);
        let report = match watch.poll() {
            None => continue,
            Some(Ok(built)) => format!("{}built {}", built.warnings, built.rom.display()),
            Some(Err(error)) => format!("nesrun: {error}"),
        };
        let _ = writeln!(io::stderr(), "{report}");
    }
}
