//! Builds the games under `homebrew/` with the toolkit and cc65. A game is a folder; nothing
//! here lists them. `docs/homebrew.md` describes the layout.
//!
//! ```no_run
//! use std::path::Path;
//!
//! let builder = homebrew::Builder::new(Path::new("homebrew"), Path::new("homebrew/build"))?;
//! println!("{}", builder.build("eggs")?.rom.display());
//! # anyhow::Ok(())
//! ```

mod assets;

use std::ffi::OsStr;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The files that a build made.
#[derive(Debug, Clone)]
pub struct Built {
    /// The iNES file.
    pub rom: PathBuf,
    /// ld65's debug file, with symbols and source lines.
    pub dbg: PathBuf,
}

/// The assembled library, ready to link games against.
#[derive(Debug)]
pub struct Builder {
    sources: PathBuf,
    out: PathBuf,
}

impl Builder {
    /// Assembles `sources/lib` into `out/lib/nestegg.lib`.
    ///
    /// # Errors
    ///
    /// If cc65 is missing or rejects a source, or a file cannot be read or written.
    pub fn new(sources: &Path, out: &Path) -> Result<Self> {
        let builder = Self {
            sources: path::absolute(sources)?,
            out: path::absolute(out)?,
        };
        let (lib, out) = (builder.sources.join("lib"), builder.empty_folder("lib")?);
        assets::convert(&lib, &out)?;
        let mut objects = Vec::new();
        // The archive knows an object by its file name alone.
        for (folder, prefix) in [(lib.clone(), ""), (lib.join("c"), "c_")] {
            for source in files(&folder, "s")? {
                let object = out.join(format!("{prefix}{}.o", stem(&source)));
                builder.assemble(&source, &object)?;
                objects.push(object);
            }
        }
        run(Command::new("ar65")
            .arg("a")
            .arg(builder.library())
            .args(objects))?;
        Ok(builder)
    }

    /// The names of the games: every folder beside `lib` that holds a source file.
    ///
    /// # Errors
    ///
    /// If a folder cannot be read.
    pub fn games(&self) -> Result<Vec<String>> {
        let mut games = Vec::new();
        for folder in files(&self.sources, "")? {
            if stem(&folder) != "lib" && !code_in(&folder)?.is_empty() {
                games.push(stem(&folder).to_owned());
            }
        }
        Ok(games)
    }

    /// Builds one of [`games`](Self::games) into `out/NAME/`.
    ///
    /// # Errors
    ///
    /// If there is no such game, or its art, levels or code are at fault.
    pub fn build(&self, name: &str) -> Result<Built> {
        let games = self.games()?;
        ensure!(
            games.iter().any(|game| game == name),
            "there is no game named {name}; choose from {}",
            games.join(", ")
        );
        self.build_folder(&self.sources.join(name))
    }

    /// Builds a game that lies anywhere, into the part of `out` named after its folder.
    ///
    /// # Errors
    ///
    /// If its art, levels or code are at fault.
    pub fn build_folder(&self, folder: &Path) -> Result<Built> {
        let name = stem(folder);
        ensure!(
            !["", "lib"].contains(&name),
            "{} cannot name a game",
            folder.display()
        );
        let out = self.empty_folder(name)?;
        assets::convert(folder, &out)?;

        let built = Built {
            rom: out.join(format!("{name}.nes")),
            dbg: out.join(format!("{name}.dbg")),
        };
        let config = files(folder, "cfg")?.pop();
        let mut link = Command::new("ld65");
        link.arg("-C")
            .arg(config.unwrap_or_else(|| self.sources.join("lib/nrom.cfg")));
        link.arg("-o").arg(&built.rom);
        link.arg("--dbgfile").arg(&built.dbg);
        link.arg("-m").arg(out.join(format!("{name}.map")));

        for source in code_in(folder)? {
            let object = out.join(format!(
                "{}.o",
                source.file_name().unwrap_or_default().display()
            ));
            if source.extension() == Some(OsStr::new("c")) {
                let assembly = object.with_extension("s");
                self.compile(&source, &assembly)?;
                self.assemble(&assembly, &object)?;
            } else {
                self.assemble(&source, &object)?;
            }
            link.arg(object);
        }
        // cc65's runtime adds nothing to a game that has no C.
        run(link.arg(self.library()).arg("none.lib"))?;
        Ok(built)
    }

    fn library(&self) -> PathBuf {
        self.out.join("lib/nestegg.lib")
    }

    /// Nothing from an earlier build may stand in for a source that has gone.
    fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.out.join(name);
        let cannot_write = || format!("cannot write to {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder).with_context(cannot_write)?;
        }
        fs::create_dir_all(&folder).with_context(cannot_write)?;
        Ok(folder)
    }

    fn compile(&self, source: &Path, assembly: &Path) -> Result<()> {
        let mut cc65 = Command::new("cc65");
        cc65.args(["-g", "-Oirs", "-I"])
            .arg(self.sources.join("lib/c"));
        run(cc65.arg("-o").arg(assembly).arg(source))
    }

    fn assemble(&self, source: &Path, object: &Path) -> Result<()> {
        let mut ca65 = Command::new("ca65");
        ca65.args(["-g", "-I"]).arg(self.sources.join("lib"));
        for assets in [object.with_file_name(""), self.out.join("lib")] {
            ca65.arg("--bin-include-dir").arg(assets);
        }
        run(ca65.arg("-o").arg(object).arg(source))
    }
}

/// Runs one of cc65's programs, passing on its warnings.
fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}; install cc65"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed:\n{messages}");
    eprint!("{messages}");
    Ok(())
}

fn code_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok([files(folder, "s")?, files(folder, "c")?].concat())
}

/// The entries of `folder` with this extension, sorted so that every system links in one order.
/// A folder that is not there has none.
///
/// # Errors
///
/// If the folder cannot be read.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
            let path = entry?.path();
            let matches = path.extension().unwrap_or_default();
            if matches.eq_ignore_ascii_case(extension) && !stem(&path).starts_with('.') {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(OsStr::to_str).unwrap_or_default()
}
