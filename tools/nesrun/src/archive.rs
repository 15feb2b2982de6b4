//! The ROM inside a `.zip`.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail};
use nestegg::Cartridge;
use zip::ZipArchive;

use crate::files;

pub(crate) fn is_zip(file: &[u8]) -> bool {
    // The second is how an empty archive starts.
    file.starts_with(b"PK\x03\x04") || file.starts_with(b"PK\x05\x06")
}

/// The name and bytes of an archive's only `.nes` file.
pub(crate) fn unpack_rom(file: &[u8]) -> Result<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(file)).context("the zip file is damaged")?;
    let mut roms: Vec<(usize, String)> = (archive.file_names().enumerate())
        .filter_map(|(index, name)| Some((index, name.ok()?.into_owned())))
        .filter(|(_, name)| !name.ends_with('/') && is_rom_name(Path::new(name)))
        .collect();
    let (index, name) = match &roms[..] {
        [] => bail!("the zip file holds no .nes file"),
        [_] => roms.remove(0),
        [(_, first), (_, second), ..] => bail!(
            "the zip file holds {} ROMs, such as {first:?} and {second:?}; unpack the one you want",
            roms.len()
        ),
    };
    let mut unpack = || {
        let entry = archive.by_index(index)?;
        let size = entry.size();
        files::read_limited(entry, size, Cartridge::MAX_FILE_SIZE)
    };
    let rom = unpack().with_context(|| format!("cannot unpack {name:?}"))?;
    Ok((name, rom))
}

/// macOS packs a `._NAME` of metadata beside each file.
fn is_rom_name(name: &Path) -> bool {
    let is_metadata = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b"._");
    (name.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("nes"))
        && !name.file_name().is_some_and(is_metadata)
}
