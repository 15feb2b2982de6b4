//! `art/` and `levels/`: files that become bytes for the game's own `.incbin`. The word before a
//! file's extension chooses the conversion.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::folder::{self, name_and_conversion};
use super::{Error, MAX_FILE_SIZE, Project, Result};
use crate::art::{ArtError, Picture};
use crate::level::{Encoding, Level, Note, Options};
use crate::pack::Bits;
use crate::reads::{self, Reads};

pub(super) const ART_EXTENSIONS: &[&str] = &["png"];
pub(super) const LEVEL_EXTENSIONS: &[&str] = &["csv", "tmx", "tmj"];

pub(super) fn name_of(file: &Path) -> String {
    name_and_conversion(file).0
}

pub(super) fn convert_art(files: &[PathBuf], out: &Path) -> Result<()> {
    for file in files {
        let (name, conversion) = name_and_conversion(file);
        let blame = |error: ArtError| Error::unsuited(file, error);
        let picture = reads::parse(file, MAX_FILE_SIZE, Picture::from_png)?;
        let chr = match conversion.as_str() {
            "" => picture.chr(),
            "16" => picture.chr_in_blocks(16, 16).map_err(blame)?,
            "map" => {
                let tiles = picture.tile_map().map_err(blame)?;
                folder::update(&out.join(format!("{name}.map")), &tiles.map)?;
                tiles.chr
            }
            _ => {
                let problem = format!("name it {name}.png, {name}.16.png or {name}.map.png");
                return Err(Error::unsuited(file, problem));
            }
        };
        folder::update(&out.join(format!("{name}.chr")), &chr)?;
    }
    Ok(())
}

pub(super) fn convert_level(file: &Path, out: &Path, warnings: &mut String) -> Result<()> {
    let (name, conversion) = name_and_conversion(file);
    let mut options = Options::default();
    match conversion.as_str() {
        "" => {}
        "rle" => options.rle = true,
        "pack1" => options.encoding = Encoding::Packed(Bits::One),
        "pack2" => options.encoding = Encoding::Packed(Bits::Two),
        "pack4" => options.encoding = Encoding::Packed(Bits::Four),
        _ => {
            let problem =
                "only rle, pack1, pack2 or pack4 may stand between its name and extension";
            return Err(Error::unsuited(file, problem));
        }
    }
    let level = Level::open(file, &options).map_err(|error| Error::Level {
        error,
        advice: "\nTo give csv2col options, run it yourself on a file outside levels/.",
    })?;
    pass_on_notes(&level, warnings);
    folder::update(&out.join(format!("{name}.bin")), level.bytes())
}

/// A line of warning for each picture or level whose bytes the code has not included.
pub(super) fn not_included(project: &Project, by_code: &Reads) -> Result<String> {
    let files = by_code.files().filter(|file| reads::is_file(file));
    let included: HashSet<_> = files.filter_map(|file| file.file_name()).collect();
    let mut warnings = String::new();
    for (part, extensions, made) in [
        ("art", ART_EXTENSIONS, "chr"),
        ("levels", LEVEL_EXTENSIONS, "bin"),
    ] {
        for file in folder::files_in(&project.path(part), extensions)? {
            let made = format!("{}.{made}", name_of(&file));
            if !included.contains(OsStr::new(&made)) {
                let file = file.display();
                let _ = writeln!(
                    warnings,
                    "{file}: warning: it is converted, but no source has .incbin \"{made}\""
                );
            }
        }
    }
    Ok(warnings)
}

/// Refuses a file that `.incbin` could take for one in the folder `made`, unless they are the same.
pub(super) fn refuse_rivals(project: &Project, made: &Path) -> Result<()> {
    let read = |file: &Path| reads::read(file, MAX_FILE_SIZE);
    for file in &folder::files_in(made, &["chr", "map", "bin"])? {
        for part in ["", "src", "art"] {
            let rival = project
                .path(part)
                .join(file.file_name().unwrap_or_default());
            if reads::is_file(&rival) && read(&rival)? != read(file)? {
                let problem = "the build makes another file of this name, from a picture in art/ \
                               or a level in levels/; rename or remove one of the two";
                return Err(Error::unsuited(&rival, problem));
            }
        }
    }
    Ok(())
}

pub(super) fn pass_on_notes(level: &Level, warnings: &mut String) {
    for note in level.notes() {
        // Only a layer named so is ever chosen over another layer of tiles without being asked for.
        let is_plain = matches!(note, Note::Layer(name) if !name.eq_ignore_ascii_case("collision"));
        // Tables, mazes and long maps have sizes of their own.
        if !is_plain && !note.is_about_lookup() {
            let _ = writeln!(warnings, "{}: note: {note}", level.file().display());
        }
    }
}
