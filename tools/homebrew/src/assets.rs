//! Turns a folder's art and levels into files for `.incbin`. The word before a file's extension
//! chooses the conversion.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use nestegg_toolkit::art::Picture;
use nestegg_toolkit::level::{Encoding, Level, Note, Options};
use nestegg_toolkit::pack::Bits;

use crate::{files, stem};

/// Converts `folder/art/*.png` and the grids and Tiled maps in `folder/levels` into `out`.
pub(crate) fn convert(folder: &Path, out: &Path) -> Result<()> {
    for file in named_apart(files(&folder.join("art"), "png")?)? {
        convert_art(&file, out).with_context(|| file.display().to_string())?;
    }
    let mut levels = Vec::new();
    for extension in ["csv", "tmx", "tmj"] {
        levels.extend(files(&folder.join("levels"), extension)?);
    }
    for file in named_apart(levels)? {
        convert_level(&file, out)?;
    }
    Ok(())
}

/// Refuses two files whose results would have one name, as one would silently replace the other.
fn named_apart(files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut names = HashMap::new();
    for file in &files {
        let (name, _) = name_and_conversion(file);
        if let Some(other) = names.insert(name.to_lowercase(), file) {
            bail!(
                "{} and {} would both become {name}; rename or remove one",
                other.display(),
                file.display()
            );
        }
    }
    Ok(files)
}

fn name_and_conversion(file: &Path) -> (&str, &str) {
    stem(file).split_once('.').unwrap_or((stem(file), ""))
}

fn convert_art(file: &Path, out: &Path) -> Result<()> {
    let (name, conversion) = name_and_conversion(file);
    let picture = Picture::from_png(&fs::read(file)?)?;
    let chr = match conversion {
        "" => picture.chr(),
        "16" => picture.chr_in_blocks(16, 16)?,
        "map" => {
            let tiles = picture.tile_map()?;
            fs::write(out.join(format!("{name}.map")), tiles.map)?;
            tiles.chr
        }
        _ => bail!("name it {name}.png, {name}.16.png or {name}.map.png"),
    };
    Ok(fs::write(out.join(format!("{name}.chr")), chr)?)
}

fn convert_level(file: &Path, out: &Path) -> Result<()> {
    let (name, conversion) = name_and_conversion(file);
    let mut options = Options::default();
    match conversion {
        "" => {}
        "rle" => options.rle = true,
        "pack1" => options.encoding = Encoding::Packed(Bits::One),
        "pack2" => options.encoding = Encoding::Packed(Bits::Two),
        "pack4" => options.encoding = Encoding::Packed(Bits::Four),
        _ => bail!(
            "{}: only rle, pack1, pack2 or pack4 may stand between its name and extension",
            file.display()
        ),
    }
    let level = Level::open(file, &options).context(
        "a level was refused; to give csv2col options, run it yourself on a file outside levels/",
    )?;
    // Tables and mazes have sizes of their own.
    for note in level.notes() {
        if !matches!(note, Note::UnsuitedToLookup(_)) {
            eprintln!("{}: note: {note}", file.display());
        }
    }
    Ok(fs::write(out.join(format!("{name}.bin")), level.bytes())?)
}
