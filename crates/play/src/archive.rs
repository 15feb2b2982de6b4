//! The file inside a `.zip`.

use std::{io, iter};

use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

/// Why a `.zip` did not give the one file that was wanted of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArchiveError {
    /// It cannot be read.
    #[error("the zip file is damaged: {0}")]
    Damaged(io::Error),
    /// No name in it has one of these endings.
    #[error("the zip file holds nothing that ends in {}", .0.join(", "))]
    Missing(&'static [&'static str]),
    /// Several names in it have the wanted ending.
    #[error("the zip file holds {} such files, including {:?} and {:?}; unpack the one you want", .0.len(), .0[0], .0[1])]
    Several(Vec<String>),
    /// Nothing in it has the name that was asked for.
    #[error("the zip file holds nothing called {0:?}")]
    NotFound(String),
    /// The file needs a password, or is compressed by a method other than Deflate.
    #[error("{0:?} is encrypted or uses an unsupported compression method; unpack it first")]
    Unsupported(String),
    /// It unpacks to too much.
    #[error("{name:?} unpacks to {size} bytes, which is over the limit of {} MiB", limit >> 20)]
    TooLarge {
        /// Its name in the archive.
        name: String,
        /// Its size.
        size: u64,
        /// The limit, in bytes.
        limit: usize,
    },
}

fn damaged(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> ArchiveError {
    ArchiveError::Damaged(io::Error::new(io::ErrorKind::InvalidData, cause))
}

pub(crate) fn is_zip(file: &[u8]) -> bool {
    // The second is how an empty archive starts.
    file.starts_with(b"PK\x03\x04") || file.starts_with(b"PK\x05\x06")
}

/// The name and bytes of an archive's only file with one of these lower-case endings. Earlier endings
/// are preferred, so a game may come with its music.
pub(crate) fn unpack(
    file: &[u8],
    endings: &'static [&'static str],
    limit: usize,
) -> Result<(String, Vec<u8>), ArchiveError> {
    let archive = ZipArchive::from_slice(file).map_err(damaged)?;
    let records = records_of(&archive)?;
    extract(&archive, only_record(&records, endings)?, limit)
}

/// The names in an archive that have one of these lower-case endings, in alphabetical order.
pub(crate) fn list(file: &[u8], endings: &[&str]) -> Result<Vec<String>, ArchiveError> {
    let archive = ZipArchive::from_slice(file).map_err(damaged)?;
    let mut names: Vec<_> = (records_of(&archive)?.iter().map(name_of))
        .filter(|name| endings.iter().any(|ending| is_wanted(name, ending)))
        .collect();
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    Ok(names)
}

/// The bytes of the file that [`list`] calls `name`.
pub(crate) fn unpack_named(file: &[u8], name: &str, limit: usize) -> Result<Vec<u8>, ArchiveError> {
    let archive = ZipArchive::from_slice(file).map_err(damaged)?;
    let records = records_of(&archive)?;
    let record = (records.iter().find(|record| name_of(record) == name))
        .ok_or_else(|| ArchiveError::NotFound(name.to_owned()))?;
    Ok(extract(&archive, record, limit)?.1)
}

fn records_of<'a>(
    archive: &'a ZipSliceArchive<&[u8]>,
) -> Result<Vec<ZipFileHeaderRecord<'a>>, ArchiveError> {
    archive.entries().collect::<Result<_, _>>().map_err(damaged)
}

fn extract(
    archive: &ZipSliceArchive<&[u8]>,
    record: &ZipFileHeaderRecord<'_>,
    limit: usize,
) -> Result<(String, Vec<u8>), ArchiveError> {
    let name = name_of(record);
    let size = record.uncompressed_size_hint();
    if size > limit as u64 {
        return Err(ArchiveError::TooLarge { name, size, limit });
    }
    if record.flags().is_encrypted() {
        return Err(ArchiveError::Unsupported(name));
    }

    let packed = archive.get_entry(record.wayfinder()).map_err(damaged)?;
    let bytes = match record.compression_method() {
        CompressionMethod::STORE => packed.data().to_vec(),
        CompressionMethod::DEFLATE => inflate(packed.data(), size as usize)?,
        _ => return Err(ArchiveError::Unsupported(name)),
    };
    if bytes.len() as u64 != size || crc32fast::hash(&bytes) != record.crc32() {
        return Err(damaged("its contents do not match their size or checksum"));
    }
    Ok((name, bytes))
}

fn only_record<'a>(
    records: &'a [ZipFileHeaderRecord<'a>],
    endings: &'static [&'static str],
) -> Result<&'a ZipFileHeaderRecord<'a>, ArchiveError> {
    for ending in endings {
        let found: Vec<_> = (records.iter())
            .filter(|record| is_wanted(&name_of(record), ending))
            .collect();
        match found[..] {
            [] => {}
            [record] => return Ok(record),
            _ => {
                return Err(ArchiveError::Several(
                    found.into_iter().map(name_of).collect(),
                ));
            }
        }
    }
    Err(ArchiveError::Missing(endings))
}

/// Windows writes names in its own code page. Bytes that are not UTF-8 become `%XX`, so that
/// different files keep different names.
fn name_of(record: &ZipFileHeaderRecord<'_>) -> String {
    let mut name = String::new();
    for chunk in record.file_path().as_bytes().utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    name
}

/// macOS packs a `._NAME` of metadata beside each file.
fn is_wanted(name: &str, ending: &str) -> bool {
    let name = crate::text::file_name(name).to_ascii_lowercase();
    name.ends_with(ending) && !name.starts_with("._")
}

/// Never makes more than `size` bytes, whatever the data holds.
fn inflate(packed: &[u8], size: usize) -> Result<Vec<u8>, ArchiveError> {
    let mut bytes = vec![0; size];
    let length = decompress_slice_iter_to_slice(&mut bytes, iter::once(packed), false, true)
        .map_err(|_| damaged("its compressed data is not valid"))?;
    bytes.truncate(length);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::write::SimpleFileOptions;
    use zip::{CompressionMethod, ZipWriter};

    use super::*;

    const ROM: &[u8] = &[7; 3000];

    fn zip_of(options: SimpleFileOptions, names: &[&str]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            zip.start_file(*name, options).unwrap();
            zip.write_all(ROM).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn open(zip: &[u8]) -> Result<(String, Vec<u8>), ArchiveError> {
        unpack(zip, &[".nes", ".nsf"], 1 << 20)
    }

    #[test]
    fn a_rom_is_preferred_to_its_music_however_it_is_packed() {
        let deflated = SimpleFileOptions::default();
        let stored = deflated.compression_method(CompressionMethod::Stored);
        for options in [deflated, stored, deflated.large_file(true)] {
            let zip = zip_of(options, &["a.nsf", "b.nsf", "Pokémon.NES"]);
            assert_eq!(open(&zip).unwrap(), ("Pokémon.NES".into(), ROM.into()));
        }
    }

    #[test]
    fn one_of_several_roms_can_be_chosen() {
        use crate::RomFile;

        let names = [
            "eu/Game (Europe).nes",
            "readme.txt",
            "._B.nes",
            "B.NES",
            "a.nsf",
        ];
        let zip = zip_of(SimpleFileOptions::default(), &names);
        let listed = RomFile::list_zip(&zip).unwrap();
        assert_eq!(listed, ["a.nsf", "B.NES", "eu/Game (Europe).nes"]);
        let file = RomFile::from_zip("roms/all.zip", &zip, &listed[2]).unwrap();
        assert_eq!(file.bytes(), ROM);
        let error = RomFile::from_zip("all.zip", &zip, "c.nes").unwrap_err();
        assert_eq!(
            error.to_string(),
            r#"the zip file holds nothing called "c.nes""#
        );
        assert!(RomFile::list_zip(ROM).unwrap().is_empty());
    }

    #[test]
    fn names_that_are_not_utf8_stay_apart() {
        let mut zip = zip_of(SimpleFileOptions::default(), &["1.nes", "2.nes"]);
        for index in 1..zip.len() {
            if zip[index..].starts_with(b".nes") {
                zip[index - 1] |= 0x80;
            }
        }
        assert_eq!(list(&zip, &[".nes"]).unwrap(), ["%B1.nes", "%B2.nes"]);
    }

    #[test]
    fn damage_never_gives_other_bytes() {
        for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
            let options = SimpleFileOptions::default().compression_method(method);
            let zip = zip_of(options, &["a.nes"]);
            for index in 0..zip.len() {
                let mut changed = zip.clone();
                changed[index] ^= 0x11;
                if let Ok((_, bytes)) = open(&changed) {
                    assert_eq!(bytes, ROM, "byte {index}");
                }
                assert!(open(&zip[..index]).is_err());
            }
        }
    }

    #[test]
    fn a_password_or_another_method_is_named() {
        let zip = zip_of(SimpleFileOptions::default(), &["a.nes"]);
        let record = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02");
        // The flag for encryption, and LZMA's number.
        for (offset, value) in [(8, 1), (10, 14)] {
            let mut changed = zip.clone();
            changed[record.unwrap() + offset] = value;
            assert!(matches!(open(&changed), Err(ArchiveError::Unsupported(_))));
        }
    }
}
