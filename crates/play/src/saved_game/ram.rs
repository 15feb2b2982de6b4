//! Battery RAM, in the shapes that emulators and flash cartridges give its file.

use nestegg::Header;
use nestegg::cartridge::{Format, RamBank};

use super::{Fit, is_empty};

const BANK: usize = 0x2000;
const MOST_PADDED: usize = 0x2_0000;
/// Some emulators put the MMC5's own RAM at the end of the file.
const MMC5_EXTRA: usize = 0x400;
const MMC6_SIZE: usize = 0x400;
/// Where `$7000`, at which an MMC6's RAM starts, lies in the 8 KiB of an MMC3.
const MMC6_START: usize = 0x1000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Ram {
    /// Some files start with this many bytes of RAM that has no battery.
    Plain {
        volatile: usize,
    },
    /// An MMC1's or MMC5's, whose file may hold more or fewer banks than the battery keeps.
    Banked(Header),
    Mmc6,
    /// iNES cannot tell the two chips apart, so the game runs with the MMC3's 8 KiB.
    Mmc3OrMmc6,
}

impl Ram {
    pub(super) fn of(header: &Header, size: usize) -> Self {
        match (header.mapper, size) {
            (4, MMC6_SIZE) => Self::Mmc6,
            (4, BANK) if header.format != Format::Nes2 => Self::Mmc3OrMmc6,
            _ if header.has_banked_ram() && size == header.prg_nvram_size => Self::Banked(*header),
            _ => Self::Plain {
                volatile: header.prg_ram_size,
            },
        }
    }

    pub(super) fn file_lengths(self, size: usize) -> Vec<usize> {
        match self {
            Self::Plain { .. } => vec![size],
            Self::Banked(_) => (BANK.ilog2()..=size.ilog2())
                .map(|bits| 1 << bits)
                .collect(),
            Self::Mmc6 | Self::Mmc3OrMmc6 => vec![MMC6_SIZE, BANK],
        }
    }

    pub(super) fn read(self, file: &[u8], data: &mut [u8]) -> Option<Fit> {
        let (length, size) = (file.len(), data.len());
        let is_padded = length > size && length.is_power_of_two() && length <= MOST_PADDED;
        let start = match self {
            _ if length == size => 0,
            Self::Banked(header) => {
                let (banks, extra) = file.as_chunks();
                if header.mapper == 5 && extra.len() == MMC5_EXTRA {
                    return self.read(banks.as_flattened(), data);
                }
                let volatile = header.prg_ram_size;
                return match header.ram_bank_sources(banks) {
                    Some(sources) if extra.is_empty() => {
                        Some(read_banks(banks, &sources, volatile / BANK, data))
                    }
                    _ => Self::Plain { volatile }.read(file, data),
                };
            }
            Self::Mmc3OrMmc6 if length == MMC6_SIZE => {
                for mirror in data[MMC6_START..].chunks_mut(MMC6_SIZE) {
                    mirror.copy_from_slice(file);
                }
                return Some(Fit::Whole);
            }
            // A game that has more than its header once said. The smaller chip repeated.
            _ if (1..size).contains(&length) && length.is_multiple_of(BANK) => {
                for (cell, byte) in data.iter_mut().zip(file.iter().cycle()) {
                    *cell = *byte;
                }
                return Some(Fit::Whole);
            }
            Self::Mmc6 if is_padded && length >= BANK => {
                let mut places = (MMC6_START..BANK).step_by(MMC6_SIZE);
                places
                    .find(|&at| !is_empty(&file[at..][..size]))
                    .unwrap_or(0)
            }
            Self::Plain { volatile } if length == volatile + size => {
                if is_empty(&file[volatile..]) {
                    0
                } else {
                    volatile
                }
            }
            _ if is_padded => 0,
            _ => return None,
        };
        data.copy_from_slice(file.get(start..start + size)?);
        let is_nothing_left = (file.chunks(size)).all(|part| part == data || is_empty(part));
        Some(if is_nothing_left {
            Fit::Whole
        } else {
            Fit::Partial
        })
    }
}

/// Reads a file that was written for a board with another amount of RAM. `sources` is what
/// [`Header::ram_bank_sources`] says of it, and its first `volatile_banks` have no battery.
fn read_banks(
    file: &[RamBank],
    sources: &[Vec<usize>],
    volatile_banks: usize,
    data: &mut [u8],
) -> Fit {
    let data: &mut [RamBank] = data.as_chunks_mut().0;
    let (volatile, rest) = sources.split_at(volatile_banks);
    let kept = &rest[..data.len()];
    for (bank, candidates) in data.iter_mut().zip(kept) {
        *bank = file[candidates[0]];
        // A file with padding where the battery's bank should be has the save before the padding.
        let is_padding = match file.len() {
            2 => is_empty(bank),
            _ => kept.len() <= 2 && candidates.iter().all(|&source| is_empty(&file[source])),
        };
        if is_padding && let Some(save) = file.iter().take(2).rfind(|bank| !is_empty(*bank)) {
            *bank = *save;
        }
    }

    let (volatile, kept) = (volatile.concat(), kept.concat());
    let is_lost = |(index, bank): (usize, &RamBank)| {
        // A smaller save is loaded into every bank, and stays in those that the game does not use.
        let is_old_copy = (0..file.len())
            .any(|other| other != index && !kept.contains(&other) && file[other] == *bank);
        !(is_empty(bank) || data.contains(bank) || volatile.contains(&index) || is_old_copy)
    };
    if file.iter().enumerate().any(is_lost) {
        Fit::Partial
    } else {
        Fit::Whole
    }
}
