//! From a ROM in `build/` back to the project that it was built from.

use std::path::{Path, PathBuf};

use nestegg_files as files;

use super::{BUILD, MAX_FILE_SIZE, Project, Result, WORK, code, folder, options};

/// In the work folder: the files that the last build was made from.
const INPUTS: &str = "inputs.json";
/// Any file in these is the author's work, whether or not a build reads it.
const SOURCE_FOLDERS: [&str; 6] = ["art", "levels", "maps", "screens", "sprites", "src"];
const CODE_EXTENSIONS: [&str; 5] = ["c", "cfg", "h", "inc", "s"];

impl Project {
    /// The project's folder, if this file lies in the `build/` of one. A project is known by its
    /// `nestegg.toml`, or by having been built.
    pub fn folder_that_builds(rom: &Path) -> Option<&Path> {
        let build = rom.parent().filter(|folder| folder.ends_with(BUILD))?;
        let folder = files::folder_of(build);
        let linked = build.join(WORK).join(code::LINKED).with_extension("nes");
        (folder.join(options::FILE).is_file() || linked.is_file()).then_some(folder)
    }

    /// The project in whose `build/` this file lies, even if it is named through a link or from
    /// inside `build/`. The file need not exist.
    pub fn that_builds(rom: &Path) -> Option<Self> {
        let resolved = files::resolve(rom);
        let folder = Self::folder_that_builds(rom).or(Self::folder_that_builds(&resolved))?;
        Self::at(folder.to_owned()).ok()
    }

    /// Where [`build`](Self::build) writes the ROM.
    pub fn rom(&self) -> PathBuf {
        self.output(&self.path(BUILD), "nes")
    }

    /// Whether this file of `build/` stands for [the project's ROM](Self::rom). A ROM is named after
    /// its folder, so after a rename the old name is missing, or is an earlier build's.
    pub fn has_rom_named(&self, rom: &Path) -> bool {
        let debug_file = files::read(rom.with_extension("dbg"), MAX_FILE_SIZE);
        let mark = format!("{}.nes\"", code::LINKED);
        let is_earlier_build =
            debug_file.is_ok_and(|text| String::from_utf8_lossy(&text).contains(&mark));
        rom.file_name() == self.rom().file_name() || !rom.exists() || is_earlier_build
    }

    /// The files that no output may replace: the code, everything in the folders for art and maps,
    /// and whatever else the last build was made from. It builds nothing.
    pub fn source_files(&self) -> Vec<PathBuf> {
        let is_source = |file: &PathBuf| {
            let inner = self.relative(file);
            SOURCE_FOLDERS.iter().any(|name| inner.starts_with(name))
                || (CODE_EXTENSIONS.iter()).any(|extension| folder::has_extension(file, extension))
                || inner == Path::new(options::FILE)
        };
        let list = self.absolute.join(BUILD).join(WORK).join(INPUTS);
        let last_inputs = files::parse(list, MAX_FILE_SIZE, |text| {
            serde_json::from_slice::<Vec<PathBuf>>(text)
        });
        let last_inputs = last_inputs.into_iter().flatten();
        (self.files().filter(is_source))
            .chain(last_inputs.map(|file| self.absolute.join(file)))
            .collect()
    }

    /// Keeps a build's inputs for [`source_files`](Self::source_files).
    pub(super) fn list_inputs(&self, work: &Path, inputs: &[PathBuf]) -> Result<()> {
        // Relative paths stay right when the folder is renamed.
        let names = (inputs.iter()).map(|file| self.relative(file).to_string_lossy());
        let list: serde_json::Value = names.collect();
        folder::update(&work.join(INPUTS), list.to_string().as_bytes())
    }
}
