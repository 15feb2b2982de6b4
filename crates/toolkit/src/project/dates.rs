//! Taking the sources' dates out of what cc65's programs write.
//!
//! ld65 copies those dates into the debug file, and lists a header once for each date under which
//! an object knows it. Without them, equal sources give an equal debug file.

use std::fs;
use std::path::Path;

use nestegg_files as files;

use super::{MAX_FILE_SIZE, Result};

/// The magic number of ca65's objects, and the version of the format that is known here.
const OBJECT_START: &[u8] = b"Uzna\x11\x00";
/// Where an object's header has the offset of its table of source files.
const FILE_TABLE_OFFSET: usize = 16;

/// For cc65's output, which has a line `.dbg file, "game.c", SIZE, DATE` for each source.
pub(super) fn clear_in_assembly(file: &Path) -> Result<()> {
    let bytes = files::read(file, MAX_FILE_SIZE)?;
    let mut cleared = String::new();
    for line in String::from_utf8_lossy(&bytes).split_inclusive('\n') {
        if line.starts_with("\t.dbg\t\tfile, ")
            && let Some((start, _date)) = line.rsplit_once(", ")
        {
            cleared.extend([start, ", 0\n"]);
        } else {
            cleared.push_str(line);
        }
    }
    Ok(fs::write(file, cleared).map_err(files::Error::writing(file))?)
}

/// For ca65's output. An object of an unknown format keeps its dates, and links all the same.
pub(super) fn clear_in_object(file: &Path) -> Result<()> {
    let mut object = files::read(file, MAX_FILE_SIZE)?;
    if object.starts_with(OBJECT_START) && clear_file_table(&mut object).is_some() {
        fs::write(file, object).map_err(files::Error::writing(file))?;
    }
    Ok(())
}

/// The table has a count, and then a name's number, a 32-bit date and a size for each file.
fn clear_file_table(object: &mut [u8]) -> Option<()> {
    let offset = object.get(FILE_TABLE_OFFSET..)?.first_chunk()?;
    let mut at = u32::from_le_bytes(*offset) as usize;
    for _ in 0..read_number(object, &mut at)? {
        read_number(object, &mut at)?;
        object.get_mut(at..at + 4)?.fill(0);
        at += 4;
        read_number(object, &mut at)?;
    }
    Some(())
}

/// A number has seven bits in each byte, lowest first. Bit 7 says that another byte follows.
fn read_number(object: &[u8], at: &mut usize) -> Option<u32> {
    let mut number = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let byte = *object.get(*at)?;
        *at += 1;
        number |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
