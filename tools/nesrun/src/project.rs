//! `nesrun new` and `nesrun build`, and a project's folder given in place of a ROM.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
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

/// Builds the projects whose ROMs these test files name, so that none passes on an old one.
pub(crate) fn build_for_tests(tests: &[PathBuf]) -> Result<()> {
    let mut built = BTreeMap::new();
    for test in tests {
        if let Some(rom) = Suite::rom_named_by(test)?
            && let Some(folder) = Project::folder_that_builds(&rom)
        {
            let newest = match built.entry(nestegg_files::resolve(folder)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(build_and_warn(&Project::open(folder)?)?.rom),
            };
            ensure!(
                newest.file_name() == rom.file_name(),
                "{} names {}, but the project now builds {}; change its `rom`, or pass --no-build",
                test.display(),
                rom.display(),
                newest.display()
            );
        }
    }
    Ok(())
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
