//! A game in a folder of its own, and the way from its sources, pictures and maps to a ROM. This is
//! all that `nesrun new` and `nesrun build` do; `docs/homebrew-projects.md` describes the folder.
//!
//! ```no_run
//! use nestegg_toolkit::project::{Project, Template};
//!
//! Template::Scroller.create("hop")?;
//! let built = Project::open("hop")?.build()?;
//! print!("{}{}", built.warnings, built.usage);
//! # Ok::<(), nestegg_toolkit::project::Error>(())
//! ```

mod assets;
mod code;
mod converted;
mod dates;
mod error;
mod external;
mod folder;
mod library;
mod mapper;
mod options;
mod outputs;
mod step;
mod template;
mod usage;
mod watch;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use nestegg_files as files;
use walkdir::WalkDir;

pub use error::Error;
pub use folder::files_in;
pub use library::Library;
pub use template::Template;
pub use usage::{Gauge, Usage};
pub use watch::Watch;

use crate::reads::{self, MAX_FILE_SIZE, Reads};
use code::Job;
use options::Options;

type Result<T, E = Error> = std::result::Result<T, E>;

const BUILD: &str = "build";
/// Where the player keeps battery saves and save states. A build leaves it alone.
const SAVES: &str = "saves";
/// Under the folder of the ROM: all that can be made again.
const WORK: &str = "nestegg";

/// A folder with a game's sources.
#[derive(Clone, Debug)]
pub struct Project {
    /// As it was given, for messages.
    folder: PathBuf,
    absolute: PathBuf,
}

/// What a build has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The iNES file.
    pub rom: PathBuf,
    /// ld65's debug file. It names sources from the project's folder.
    pub dbg: PathBuf,
    /// Lines of warnings, also from the sources that have not changed.
    pub warnings: String,
    /// How full the cartridge and the RAM are.
    pub usage: Usage,
    /// The sources that had to be compiled or assembled, from the project's folder.
    pub compiled: Vec<PathBuf>,
    /// The sources, pictures and maps that it is made of, by absolute paths.
    pub inputs: Vec<PathBuf>,
    reads: Reads,
}

impl Project {
    /// Finds a project. Its files are read by each build.
    ///
    /// # Errors
    /// If the folder has no C or assembly source.
    pub fn open(folder: impl Into<PathBuf>) -> Result<Self> {
        let project = Self::at(folder.into())?;
        if project.sources()?.is_empty() {
            return Err(Error::NoSources(project.folder));
        }
        Ok(project)
    }

    fn at(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            absolute: folder.canonicalize().map_err(Error::reading(&folder))?,
            folder,
        })
    }

    /// Its folder, by an absolute path with no links.
    pub fn absolute(&self) -> &Path {
        &self.absolute
    }

    /// The name of its folder, and so of its ROM.
    pub fn name(&self) -> &OsStr {
        name_of(&self.absolute)
    }

    /// Every file in the folder, except hidden ones and those in `build/` and `saves/`.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let left_out = [BUILD, SAVES].map(|name| self.absolute.join(name));
        let entries = WalkDir::new(&self.absolute).min_depth(1).follow_links(true);
        (entries.into_iter())
            .filter_entry(move |entry| {
                !left_out.iter().any(|path| path == entry.path())
                    && !folder::is_hidden(entry.path())
            })
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
            .map(walkdir::DirEntry::into_path)
    }

    /// Brings `build/NAME.nes` and `NAME.dbg` up to date. After a failure they are as they were.
    ///
    /// # Errors
    /// If cc65 is not installed, or a source, picture, map or option is at fault.
    pub fn build(&self) -> Result<Built> {
        let out = self.path(BUILD);
        let _lock = lock(&out)?;
        let home = Path::new(BUILD).join(WORK).join("lib");
        let library = Library::install_from(&self.absolute, &home)?;
        self.make(&library, &out)
    }

    /// As [`build`](Self::build), into any folder, and with a library that projects can share.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn build_into(&self, out: &Path, library: &Library) -> Result<Built> {
        let _lock = lock(out)?;
        self.make(library, out)
    }

    fn make(&self, library: &Library, out: &Path) -> Result<Built> {
        let work = out.join(WORK);
        let work = work.canonicalize().map_err(Error::reading(&work))?;
        let (made, reads) = reads::record(|| -> Result<_> {
            let options = Options::open(&self.path(options::FILE))?;
            let mut assets = assets::convert(self, &options, &work)?;
            converted::refuse_rivals(self, &work.join(assets::FOLDER))?;
            let (linked, by_code) =
                reads::record(|| Job::new(self, library, &work)?.link(&options, &assets));
            let not_included = converted::not_included(self, &by_code);
            by_code.pass_on();
            let linked = linked?;
            assets.warnings += &not_included?;
            Ok((options, assets, linked))
        });
        reads.clone().pass_on();
        let (options, assets, linked) = made?;

        let library_folder = self.absolute.join(&library.folder);
        let inputs: BTreeSet<_> = (reads.files())
            .filter(|file| !file.starts_with(&work) && !file.starts_with(&library_folder))
            .filter(|file| file.is_file())
            .flat_map(Path::canonicalize)
            .collect();
        let inputs = Vec::from_iter(inputs);
        self.list_inputs(&work, &inputs)?;

        let rom = self.output(out, "nes");
        let dbg = self.output(out, "dbg");
        // The ROM comes last, as it is what others watch.
        folder::update(&dbg, &linked.debug_file)?;
        folder::update(&self.output(out, "map"), linked.map.as_bytes())?;
        folder::update(&rom, &linked.rom)?;
        Ok(Built {
            rom,
            dbg,
            usage: Usage::new(&linked, options.mapper, &assets),
            warnings: assets.warnings + &assets::unused::warnings(self, &inputs) + &linked.warnings,
            compiled: linked.compiled,
            inputs,
            reads,
        })
    }

    /// A file of the project as its user would name it.
    fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        if self.folder == Path::new(".") {
            file.as_ref().to_owned()
        } else {
            self.folder.join(file)
        }
    }

    fn output(&self, out: &Path, extension: &str) -> PathBuf {
        files::with_ending(&out.join(self.name()), &format!(".{extension}"))
    }

    /// From the project's folder, in the order in which they are linked.
    fn sources(&self) -> Result<Vec<PathBuf>> {
        self.own_files(&["s", "c"])
    }

    /// The files with each extension in turn, in the folder itself and then in `src`.
    fn own_files(&self, extensions: &[&str]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for part in ["", "src"] {
            for extension in extensions {
                let files = files_in(&self.absolute.join(part), &[extension])?;
                found.extend(files.iter().map(|file| self.relative(file).to_owned()));
            }
        }
        Ok(found)
    }

    /// An absolute path as cc65's programs get it. They run in the project's folder, so that no
    /// letter of its name can trouble them, and so that they name files briefly.
    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.absolute).unwrap_or(path)
    }
}

fn name_of(folder: &Path) -> &OsStr {
    folder.file_name().unwrap_or("game".as_ref())
}

/// Keeps a second build, such as one by `--watch`, waiting until the result is dropped.
fn lock(out: &Path) -> Result<File> {
    let work = out.join(WORK);
    folder::create(&work)?;
    let path = work.join("lock");
    let file = File::create(&path).map_err(files::Error::writing(&path))?;
    // A file system that has no locks can still be built on.
    let _ = file.lock();
    Ok(file)
}
