//! `NSFe` files, which hold in chunks what an NSF file holds in its header.

use super::next_chunk;
use crate::MusicError;
use crate::boards::nsf::NsfHeader;

pub(super) const SIGNATURE: &[u8] = b"NSFE";

/// Makes the NSF2 header that says the same as these chunks. Returns it with the program, and with
/// the chunks again, which also hold the metadata.
pub(super) fn split(chunks: &[u8]) -> Result<(NsfHeader, &[u8], &[u8]), MusicError> {
    let mut header = NsfHeader([0; _]);
    header.0[..6].copy_from_slice(b"NESM\x1A\x02");
    let mut info = None;
    let mut program = None;
    let mut regions = None;
    let mut rest = chunks;
    loop {
        let (name, data) = next_chunk(&mut rest).ok_or(MusicError::Truncated)?;
        // A chunk may leave out its last fields, which are then zeros.
        let byte = |at| data.get(at).copied().unwrap_or(0);
        let fields: [u8; 10] = core::array::from_fn(byte);
        match &name {
            b"INFO" if data.len() >= 8 => info = Some(fields),
            b"DATA" => program = Some(data),
            b"BANK" => header.set_banks(core::array::from_fn(byte)),
            b"RATE" => {
                header.0[0x6E..0x70].copy_from_slice(&fields[..2]);
                header.0[0x78..0x7A].copy_from_slice(&fields[2..4]);
            }
            b"NSF2" => header.0[0x7C] = fields[0],
            b"regn" => regions = Some(fields[0] & 3),
            b"NEND" => break,
            _ => {}
        }
        // Some files end without NEND.
        if rest.is_empty() {
            break;
        }
    }

    let missing = |name: &[u8; 4]| MusicError::MissingChunk { name: *name };
    let [addresses @ .., region, chips, tracks, first_track] = info.ok_or(missing(b"INFO"))?;
    header.0[6] = tracks;
    header.0[7] = first_track.saturating_add(1);
    header.0[8..14].copy_from_slice(&addresses);
    // `regn` has a bit for NTSC and one for PAL. The header has 0 for NTSC, 1 for PAL and 2 for both.
    header.0[0x7A] = match regions {
        Some(bits @ 1..) => bits - 1,
        _ => region,
    };
    header.0[0x7B] = chips;
    Ok((header, program.ok_or(missing(b"DATA"))?, chunks))
}
