//! RetroArch's compressed files, and the save state inside one of its `.state` files.

use std::iter;

use miniz_oxide::inflate::decompress_slice_iter_to_slice;

/// Far more than any of our save states takes.
const MAX_SIZE: usize = 64 << 20;

/// Takes the core's save state out of a file that RetroArch has compressed or wrapped. Any other
/// file, a damaged one included, comes back as it is, for `load_state` to judge.
pub fn unwrap_retroarch_state(file: Vec<u8>) -> Vec<u8> {
    let file = decompress_retroarch_file(file);
    match core_block(&file) {
        Some(state) => state.to_vec(),
        None => file,
    }
}

/// Decompresses a `.state` or `.srm` that RetroArch has compressed. Any other comes back as it is.
pub fn decompress_retroarch_file(file: Vec<u8>) -> Vec<u8> {
    decompress(&file).unwrap_or(file)
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.split_off(..4)?.try_into().ok()?;
    usize::try_from(u32::from_le_bytes(length)).ok()
}

/// The header has the size of a chunk and that of the whole. Each chunk is a length, then zlib data.
fn decompress(file: &[u8]) -> Option<Vec<u8>> {
    let mut rest = file.strip_prefix(b"#RZIPv\x01#")?;
    let chunk_size = take_length(&mut rest).filter(|&size| size > 0)?;
    let size = take_length(&mut rest).filter(|&size| size <= MAX_SIZE)?;
    take_length(&mut rest).filter(|&high_half| high_half == 0)?;
    let mut whole = vec![0; size];
    for chunk in whole.chunks_mut(chunk_size) {
        let length = take_length(&mut rest)?;
        let packed = iter::once(rest.split_off(..length)?);
        decompress_slice_iter_to_slice(chunk, packed, true, false).ok()?;
    }
    Some(whole)
}

/// Each block is a name, a length, and data that is padded to a multiple of 8 bytes.
fn core_block(file: &[u8]) -> Option<&[u8]> {
    let mut rest = file.strip_prefix(b"RASTATE\x01")?;
    loop {
        let name = rest.split_off(..4)?;
        let length = take_length(&mut rest)?;
        if name == b"MEM " {
            return rest.get(..length);
        }
        rest.split_off(..length.checked_next_multiple_of(8)?)?;
    }
}
