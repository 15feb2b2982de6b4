//! A Disk System game's sides, as it has rewritten them.
//!
//! Our file is an image without a header, then a mark and the hash of the image that it began as.
//! Files move when a disk is rebuilt or patched, so the file of another image is not loaded.
//! Only when the unpatched image is at hand can we tell what the game wrote, and carry that over.

use nestegg::cartridge::Disk;

use super::Fit;

const MARK: &[u8; 8] = b"NESTEGG\x1A";
/// A side's first block, which names the game, its version and the side. No game rewrites it.
const LABEL_SIZE: usize = 56;

pub(super) fn write(data: &[u8], image_hash: &[u8; 32]) -> Vec<u8> {
    [data, MARK, image_hash].concat()
}

pub(super) fn file_lengths(size: usize) -> Vec<usize> {
    vec![size, size + Disk::HEADER_SIZE, size + MARK.len() + 32]
}

/// `data` starts as the image. Other emulators keep a plain copy, with or without its header.
pub(super) fn read(file: &[u8], image_hash: &[u8; 32], data: &mut [u8]) -> Option<Fit> {
    let marked = file
        .split_last_chunk()
        .and_then(|(rest, hash)| Some((rest.strip_suffix(MARK)?, hash)));
    let sides = match marked {
        Some((_, hash)) if hash != image_hash => return Some(Fit::OtherDisk),
        Some((sides, _)) => sides,
        None => {
            &file[file
                .len()
                .checked_sub(data.len())
                .filter(|&it| it <= Disk::HEADER_SIZE)?..]
        }
    };
    let is_this_disk = sides.len() == data.len()
        && (marked.is_some() || sides[..LABEL_SIZE] == data[..LABEL_SIZE]);
    is_this_disk.then(|| {
        data.copy_from_slice(sides);
        Fit::Whole
    })
}

const SIDE_SIZE: usize = 65_500;
/// The label is followed by a block that counts the files.
const FILE_COUNT: usize = LABEL_SIZE + 1;
const FILE_HEADER_SIZE: usize = 16;

/// A side's files, each with its header block and its data block.
fn files_of(side: &[u8]) -> Vec<&[u8]> {
    let mut rest = side.get(FILE_COUNT + 1..).unwrap_or_default();
    let mut files = Vec::new();
    while let Some(&[3, .., low, high, _, 4]) = rest.get(..=FILE_HEADER_SIZE)
        && let size = usize::from(u16::from_le_bytes([low, high]))
        && let Some((file, after)) = rest.split_at_checked(FILE_HEADER_SIZE + 1 + size)
    {
        files.push(file);
        rest = after;
    }
    files
}

/// Copies the files that play has changed or added, between `original` and `played`, to the
/// `patched` disk. Fails if the patch has changed one of them too, or they don't fit.
pub(super) fn carry_files(original: &[u8], played: &[u8], patched: &mut [u8]) -> bool {
    let sides = original.chunks(SIDE_SIZE).zip(played.chunks(SIDE_SIZE));
    sides
        .zip(patched.chunks_mut(SIDE_SIZE))
        .filter(|((original, played), _)| original != played)
        .all(|((original, played), side)| carry_side(original, played, side).is_some())
}

fn carry_side(original: &[u8], played: &[u8], side: &mut [u8]) -> Option<()> {
    let (before, mut files) = (files_of(original), files_of(side));
    // A game finds a file to rewrite by its position on the side.
    for (index, file) in files_of(played).into_iter().enumerate() {
        if before.get(index) == Some(&file) {
            continue;
        }
        if files.get(index) != before.get(index) || index > files.len() {
            return None;
        }
        files.splice(index..files.len().min(index + 1), [file]);
    }
    let files = files.concat();
    side.get_mut(FILE_COUNT + 1..)?
        .get_mut(..files.len())?
        .copy_from_slice(&files);
    if played[FILE_COUNT] != original[FILE_COUNT] {
        side[FILE_COUNT] = played[FILE_COUNT];
    }
    Some(())
}
