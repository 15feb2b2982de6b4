//! The 6502 library, which this crate carries as source.

use std::env;
use std::path::{self, Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use rayon::prelude::*;

use super::{Error, Result, converted, dates, external, files_in, folder, mapper, step};
use crate::{cc65, reads};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lib");

const ARCHIVE: &str = "nestegg.lib";
/// These tell cc65's programs where to look for headers and libraries.
const SEARCH_VARIABLES: [&str; 4] = ["CA65_INC", "CC65_HOME", "CC65_INC", "LD65_LIB"];

/// A folder with the library's sources, its C headers in `c`, and all of it as `nestegg.lib`.
#[derive(Clone, Debug)]
pub struct Library {
    /// As cc65's programs get it.
    pub(super) folder: PathBuf,
    /// Changes with the sources, and with cc65.
    pub(super) version: u64,
}

impl Library {
    /// Writes the library out and assembles it, unless that has been done. The folder is the
    /// library's alone: anything else in it is deleted.
    ///
    /// # Errors
    /// If cc65 is not installed, or the folder cannot be written.
    pub fn install(folder: &Path) -> Result<Self> {
        let folder = path::absolute(folder).map_err(Error::reading(folder))?;
        Self::install_from(Path::new("."), &folder)
    }

    /// The archive, for ld65.
    pub fn archive(&self) -> PathBuf {
        self.folder.join(ARCHIVE)
    }

    /// For programs that run in `base`, from which `relative` leads to the library.
    pub(super) fn install_from(base: &Path, relative: &Path) -> Result<Self> {
        let sources = all_files(&SOURCES);
        let contents: Vec<_> =
            (sources.iter().map(|file| (file.path(), file.contents()))).collect();
        let assembler = cc65::run(base, "ca65", ["--version"])?;
        let library = Self {
            folder: relative.to_owned(),
            version: reads::hash((contents, assembler, SEARCH_VARIABLES.map(env::var_os))),
        };
        let home = base.join(relative);
        step::run(&home.join("built.json"), library.version, || {
            folder::recreate(&home)?;
            for source in sources {
                write_out(source, &home)?;
            }
            converted::convert_art(&files_in(&home.join("art"), &["png"])?, &home)?;
            library.assemble(base)?;
            external::note_outputs([home.join(ARCHIVE)]);
            Ok(())
        })?;
        Ok(library)
    }

    fn assemble(&self, base: &Path) -> Result<()> {
        let mut sources = all_files(&SOURCES);
        sources.retain(|file| folder::has_extension(file.path(), "s"));
        let assemble = |source: &&File| {
            // The archive knows an object by its file name alone.
            let name = source.path().to_string_lossy().replace(['/', '\\'], "_");
            let object = self.folder.join(name).with_extension("o");
            let source = self.folder.join(source.path());
            let (debug, include, output) = (Path::new("-g"), Path::new("-I"), Path::new("-o"));
            let arguments = [debug, include, &self.folder, output, &object, &source];
            cc65::run(base, "ca65", arguments)?;
            dates::clear_in_object(&base.join(&object))?;
            Ok(object)
        };
        let objects: Vec<_> = sources.par_iter().map(assemble).collect::<Result<_>>()?;
        let arguments = ["a".into(), self.archive()].into_iter().chain(objects);
        cc65::run(base, "ar65", arguments)?;
        Ok(())
    }
}

fn write_out(source: &File, home: &Path) -> Result<()> {
    let mut path = home.join(source.path());
    if folder::has_extension(&path, "in") {
        path.set_extension("");
        let layout = mapper::unrom512_layout(&String::from_utf8_lossy(source.contents()));
        folder::update(&path, layout.as_bytes())
    } else {
        folder::update(&path, source.contents())
    }
}

/// A folder's own files by name, which is the order of modules in a ROM, then those of its folders.
pub(super) fn all_files<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let mut files: Vec<_> = folder.files().collect();
    files.sort_by_key(|file| file.path());
    files.extend(folder.dirs().flat_map(all_files));
    files
}
