//! Turns a folder's art and levels into files for `.incbin`. The word before a file's extension
//! chooses the conversion.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use nestegg_toolkit::art::Picture;
use nestegg_toolkit::level::{Encoding, Level, Options};
use nestegg_toolkit::pack::Bits;

use crate::{files, stem};

/// Converts `folder/art/*.png` and `folder/levels/*.csv` into `out`.
pub(crate) fn convert(folder: &Path, out: &Path) -> Result<()> {
    for file in files(&folder.join("art"), "png")? {
        convert_art(&file, out).with_context(|| file.display().to_string())?;
    }
    for file in files(&folder.join("levels"), "csv")? {
        convert_level(&file, out)?;
    }
    Ok(())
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
            "{}: name it {name}.csv, or put rle, pack1, pack2 or pack4 before .csv",
            file.display()
        ),
    }
    let level = Level::open(file, &options)?;
    Ok(fs::write(out.join(format!("{name}.bin")), level.bytes())?)
}
