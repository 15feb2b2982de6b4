//! A `build.rs` that converts every map in `levels/`. The crate then has
//! `include_bytes!(concat!(env!("OUT_DIR"), "/cave.bin"))` for `levels/cave.tmx`.

use std::path::Path;
use std::{env, fs};

use nestegg_toolkit::level::{Format, Level, Options, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = env::var("OUT_DIR")?;
    let mut options = Options::default();
    options.rooms = Some(Size::ROOM);

    println!("cargo::rerun-if-changed=levels");
    for entry in fs::read_dir("levels")? {
        let entry = entry?;
        if entry
            .path()
            .extension()
            .is_none_or(|extension| extension != "tmx")
        {
            continue;
        }
        let output = Path::new(&out_dir)
            .join(entry.file_name())
            .with_extension("bin");
        match Level::open(entry.path(), &options) {
            Ok(level) => {
                for note in level.notes() {
                    println!("cargo::warning={}: {note}", level.file().display());
                }
                level.save(output, Format::Bin)?;
            }
            Err(error) => println!("cargo::error={error}"),
        }
    }
    Ok(())
}
