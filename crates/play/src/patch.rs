//! IPS, BPS and UPS patches, as translations and hacks are shared.

use nestegg::Cartridge;

/// The most bytes that a patch, and the ROM that it makes, may have.
pub const MAX_PATCH_SIZE: usize = Cartridge::MAX_FILE_SIZE;
/// The endings of patches' file names, in the order in which they are looked for beside a ROM.
pub const PATCH_EXTENSIONS: [&str; 3] = ["bps", "ips", "ups"];
const HEADER_SIZE: usize = 16;

/// Why a patch was not applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// It is in none of the three formats.
    #[error("this is not an IPS, BPS or UPS patch; if it came in an archive, unpack it")]
    NotAPatch,
    /// It is cut short, or contradicts itself.
    #[error("the patch is damaged or cut short")]
    Damaged,
    /// It would write more than [`MAX_PATCH_SIZE`].
    #[error("the patch would write more than {} MiB", MAX_PATCH_SIZE >> 20)]
    TooLarge,
    /// The ROM is what the patch would make.
    #[error("the ROM has this patch already")]
    AlreadyApplied,
    /// It was made for another ROM.
    #[error("the patch is for a ROM with the CRC-32 {wanted:08X}, and this one has {found:08X}")]
    OtherRom {
        /// The checksum that the patch names.
        wanted: u32,
        /// That of the file, header and all.
        found: u32,
    },
}

/// The file that a patch makes of a ROM file.
///
/// An IPS patch counts from the start of the header, and cannot tell whether it suits the ROM. A
/// BPS or UPS patch can, and may be for the file with or without its header.
///
/// ```
/// let patched = nestegg_play::patch(b"....", b"PATCH\0\0\x01\0\x02hiEOF")?;
/// assert_eq!(patched, b".hi.");
/// # Ok::<(), nestegg_play::PatchError>(())
/// ```
///
/// # Errors
/// If the patch is damaged, or for another ROM.
pub fn patch(rom: &[u8], patch: &[u8]) -> Result<Vec<u8>, PatchError> {
    if let Some(records) = patch.strip_prefix(b"PATCH") {
        apply_ips(rom, Reader(records))
    } else if patch.starts_with(b"BPS1") {
        apply_checked(rom, patch, run_bps)
    } else if patch.starts_with(b"UPS1") {
        apply_checked(rom, patch, run_ups)
    } else {
        Err(PatchError::NotAPatch)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], PatchError> {
        self.0.split_off(..count).ok_or(PatchError::Damaged)
    }

    fn big_endian(&mut self, count: usize) -> Result<usize, PatchError> {
        let bytes = self.take(count)?.iter();
        Ok(bytes.fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// An IPS record's offset, length and bytes. A single byte is repeated to fill the length.
    fn ips_record(&mut self) -> Result<(usize, usize, &'a [u8]), PatchError> {
        let start = self.big_endian(3)?;
        Ok(match self.big_endian(2)? {
            0 => (start, self.big_endian(2)?, self.take(1)?),
            length => (start, length, self.take(length)?),
        })
    }

    /// The end mark `EOF` is also how the offset `$454F46` is written. It is an offset if a whole
    /// record starts there, and otherwise the end, which padding may follow.
    fn is_at_ips_end(mut self) -> bool {
        self.0.starts_with(b"EOF")
            && !matches!(self.ips_record(), Ok((_, 1.., _)) if self.0.len() >= 3)
    }

    /// The size of the file that a BPS or UPS patch makes, from the start of the patch.
    fn target_size(&mut self) -> Result<usize, PatchError> {
        let _signature = self.take(4)?;
        let _source_size = self.number()?;
        match self.number()? {
            size @ ..=MAX_PATCH_SIZE => Ok(size),
            _ => Err(PatchError::TooLarge),
        }
    }

    /// A BPS or UPS number: seven bits a byte, lowest first, biased so that each number has one spelling.
    fn number(&mut self) -> Result<usize, PatchError> {
        let mut number = 0_u64;
        for shift in (0..42).step_by(7) {
            let byte = self.take(1)?[0];
            number += u64::from(byte & 0x7F) << shift;
            if byte & 0x80 != 0 {
                return usize::try_from(number).map_err(|_| PatchError::TooLarge);
            }
            number += 0x80 << shift;
        }
        Err(PatchError::TooLarge)
    }

    /// Moves `place` by a distance whose lowest bit is its sign.
    fn bps_seek(&mut self, place: usize) -> Result<usize, PatchError> {
        match self.number()? {
            forward if forward & 1 == 0 => place.checked_add(forward >> 1),
            back => place.checked_sub(back >> 1),
        }
        .ok_or(PatchError::Damaged)
    }
}

fn apply_ips(rom: &[u8], mut records: Reader<'_>) -> Result<Vec<u8>, PatchError> {
    let mut out = rom.to_vec();
    // Eight bytes can ask for a run of 64 KiB, so the work is limited as well as the size.
    let mut written = 0;
    while !records.is_at_ips_end() {
        let (start, length, bytes) = records.ips_record()?;
        written += length;
        if written > MAX_PATCH_SIZE {
            return Err(PatchError::TooLarge);
        }
        out.resize(out.len().max(start + length), 0);
        match (&mut out[start..][..length], bytes) {
            (run, &[byte]) => run.fill(byte),
            (span, _) => span.copy_from_slice(bytes),
        }
    }
    records.take(3)?;
    // Lunar IPS ends with the new size of a file that shrinks.
    if records.0.len() == 3 {
        out.truncate(records.big_endian(3)?);
    }
    Ok(out)
}

/// Runs a BPS or UPS patch. Both end with the CRC-32s of the source, the result and the patch.
fn apply_checked(
    rom: &[u8],
    patch: &[u8],
    run: fn(&[u8], Reader<'_>) -> Result<Vec<u8>, PatchError>,
) -> Result<Vec<u8>, PatchError> {
    let (body, footer) = patch.split_last_chunk::<12>().ok_or(PatchError::Damaged)?;
    let [wanted, made, own] = [0, 1, 2].map(|n| u32::from_le_bytes(footer.as_chunks().0[n]));
    if crc32fast::hash(&patch[..patch.len() - 4]) != own {
        return Err(PatchError::Damaged);
    }
    let (header, bare) = rom.split_at(HEADER_SIZE.min(rom.len()));
    let (found, found_bare) = (crc32fast::hash(rom), crc32fast::hash(bare));
    let (header, source) = if found == wanted {
        (&[][..], rom)
    } else if found_bare == wanted {
        (header, bare)
    } else if [found, found_bare].contains(&made) {
        return Err(PatchError::AlreadyApplied);
    } else {
        return Err(PatchError::OtherRom { wanted, found });
    };
    let mut out = run(source, Reader(body))?;
    if crc32fast::hash(&out) != made {
        return Err(PatchError::Damaged);
    }
    // A patch for the bare ROM may bring a header of its own.
    if !out.starts_with(b"NES\x1A") {
        out.splice(..0, header.iter().copied());
    }
    Ok(out)
}

/// Each hunk skips some bytes, and then flips bits in the next ones, up to a zero.
fn run_ups(source: &[u8], mut hunks: Reader<'_>) -> Result<Vec<u8>, PatchError> {
    let mut out = source.to_vec();
    out.resize(hunks.target_size()?, 0);
    let mut at = 0_usize;
    while !hunks.0.is_empty() {
        at = at.saturating_add(hunks.number()?);
        let length = hunks.0.iter().position(|&byte| byte == 0);
        let flips = hunks.take(length.ok_or(PatchError::Damaged)? + 1)?;
        // A patch that shrinks a file also covers the part that is cut off, so that it can be undone.
        for (cell, flip) in out.iter_mut().skip(at).zip(flips) {
            *cell ^= flip;
        }
        at = at.saturating_add(flips.len());
    }
    Ok(out)
}

fn run_bps(source: &[u8], mut actions: Reader<'_>) -> Result<Vec<u8>, PatchError> {
    let size = actions.target_size()?;
    let metadata = actions.number()?;
    actions.take(metadata)?;

    let mut out = Vec::with_capacity(size + HEADER_SIZE);
    let (mut in_source, mut in_out) = (0, 0);
    let from_source =
        |start: usize, length| Reader(source.get(start..).unwrap_or(&[])).take(length);
    while !actions.0.is_empty() {
        let action = actions.number()?;
        let length = (action >> 2) + 1;
        if length > size - out.len() {
            return Err(PatchError::Damaged);
        }
        match action & 3 {
            0 => out.extend(from_source(out.len(), length)?),
            1 => out.extend(actions.take(length)?),
            2 => {
                in_source = actions.bps_seek(in_source)?;
                out.extend(from_source(in_source, length)?);
                in_source += length;
            }
            _ => {
                in_out = actions.bps_seek(in_out)?;
                // A byte at a time: a copy may run into what it has itself written.
                for _ in 0..length {
                    out.push(*out.get(in_out).ok_or(PatchError::Damaged)?);
                    in_out += 1;
                }
            }
        }
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROM: &[u8] = b"NES\x1A............abcdefgh";

    /// A BPS patch whose numbers are all below 128.
    fn bps(source: &[u8], target: &[u8], actions: &[u8]) -> Vec<u8> {
        let sizes = [source.len() as u8 | 0x80, target.len() as u8 | 0x80, 0x81];
        sealed(
            &[b"BPS1", &sizes[..], b"?", actions].concat(),
            source,
            target,
        )
    }

    /// The same for UPS.
    fn ups(source: &[u8], target: &[u8], hunks: &[u8]) -> Vec<u8> {
        let sizes = [source.len() as u8 | 0x80, target.len() as u8 | 0x80];
        sealed(&[b"UPS1", &sizes[..], hunks].concat(), source, target)
    }

    fn sealed(body: &[u8], source: &[u8], target: &[u8]) -> Vec<u8> {
        let sums = [source, target].map(|file| crc32fast::hash(file).to_le_bytes());
        let mut patch = [body, sums.as_flattened()].concat();
        patch.extend(crc32fast::hash(&patch).to_le_bytes());
        patch
    }

    #[test]
    fn an_ips_record_at_the_offset_that_spells_eof_is_applied() {
        let records = b"PATCHEOF\0\x02hiEOF\0\0\0\x01!\0\0\0\0\x01XEOF";
        let patched = patch(b"abcd", records).unwrap();
        assert_eq!(&patched[..4], b"Xbcd");
        assert_eq!(&patched[0x45_4F46..], b"!i");
        assert_eq!(patch(b"abcd", &records[..25]), Err(PatchError::Damaged));
    }

    #[test]
    fn padding_may_follow_an_ips_patch() {
        for padding in [&b"\r\n"[..], &[0; 100], &[0x1A; 100]] {
            let file = [b"PATCH\0\0\0\0\x01XEOF", padding].concat();
            assert_eq!(patch(b"abcd", &file).unwrap(), b"Xbcd");
        }
    }

    #[test]
    fn ups_changes_grows_and_shrinks() {
        // Skip 1 and flip the case of 2; then skip 4 after the zero, and add a byte.
        let hunks = [0x81, 0x20, 0x20, 0, 0x84, b'!', 0];
        let file = ups(b"abcdefgh", b"aBCdefgh!", &hunks);
        assert_eq!(patch(b"abcdefgh", &file).unwrap(), b"aBCdefgh!");
        assert_eq!(
            patch(ROM, &file).unwrap(),
            [&ROM[..16], b"aBCdefgh!"].concat()
        );
        let back = ups(b"aBCdefgh!", b"abcdefgh", &hunks);
        assert_eq!(patch(b"aBCdefgh!", &back).unwrap(), b"abcdefgh");
    }

    #[test]
    fn all_three_checksums_of_a_ups_patch_are_verified() {
        let hunks = [0x80, 0x20, 0];
        let mut file = ups(b"ab", b"Ab", &hunks);
        assert_eq!(patch(b"Ab", &file), Err(PatchError::AlreadyApplied));
        assert!(matches!(
            patch(b"xb", &file),
            Err(PatchError::OtherRom { .. })
        ));
        let wrong_result = ups(b"ab", b"AB", &hunks);
        assert_eq!(patch(b"ab", &wrong_result), Err(PatchError::Damaged));
        *file.last_mut().unwrap() ^= 1;
        assert_eq!(patch(b"ab", &file), Err(PatchError::Damaged));
    }

    #[test]
    fn ips_writes_repeats_grows_and_shrinks() {
        let grown = patch(b"abcd", b"PATCH\0\0\0\0\x01X\0\0\x05\0\0\0\x03zEOF");
        assert_eq!(grown.unwrap(), b"Xbcd\0zzz");
        assert_eq!(patch(b"abcd", b"PATCHEOF\0\0\x02").unwrap(), b"ab");
    }

    #[test]
    fn an_ips_patch_that_is_cut_short_or_endless_is_refused() {
        let whole = b"PATCH\0\0\0\0\x02hiEOF";
        for length in 5..whole.len() {
            assert_eq!(patch(ROM, &whole[..length]), Err(PatchError::Damaged));
        }
        let runs = [&b"PATCH"[..], &b"\0\0\0\0\0\xFF\xFF!".repeat(2000)].concat();
        assert_eq!(patch(ROM, &runs), Err(PatchError::TooLarge));
        assert_eq!(patch(ROM, b"PK\x03\x04"), Err(PatchError::NotAPatch));
    }

    #[test]
    fn bps_has_four_actions_and_finds_the_rom_under_its_header() {
        // Keep 2, add "X", copy 2 from 6 on, and copy 4 of its own from 3 on.
        let actions = [0x84, 0x81, b'X', 0x86, 0x8C, 0x8F, 0x86];
        let file = bps(b"abcdefgh", b"abXghghgh", &actions);
        assert_eq!(patch(b"abcdefgh", &file).unwrap(), b"abXghghgh");
        let patched = patch(ROM, &file).unwrap();
        assert_eq!(patched, [&ROM[..16], b"abXghghgh"].concat());
        assert_eq!(patch(&patched, &file), Err(PatchError::AlreadyApplied));
        let other = patch(b"abcdefgX", &file);
        assert!(matches!(other, Err(PatchError::OtherRom { .. })));
        assert_eq!(patch(ROM, &file[..20]), Err(PatchError::Damaged));
    }

    #[test]
    fn a_number_of_two_bytes_is_biased() {
        assert_eq!(Reader(&[0x00, 0x80]).number(), Ok(128));
        assert_eq!(Reader(&[0x7F, 0xFF]).number(), Ok(16_511));
    }
}
