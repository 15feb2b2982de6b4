//! Carrying RAM over from a save state or battery save that was made when the cartridge was thought
//! to have another amount of it. That happens because an iNES header does not give the size.

use alloc::{vec, vec::Vec};

use crate::boards::{BuiltIn, Mmc1, Mmc5, Slot};
use crate::{Cartridge, Format, Header};

/// One bank of work RAM.
pub type RamBank = [u8; USUAL_RAM_SIZE];

/// What nearly every iNES file is taken to have, failing better knowledge.
pub(crate) const USUAL_RAM_SIZE: usize = 0x2000;
/// Where `$7000`, at which an MMC6's 1 KiB is used, lies in that.
const MMC6_START: usize = 0x1000;

/// Fills `ram` so that a program finds what it found in `old`: a smaller chip repeats.
pub(crate) fn refit(ram: &mut [u8], old: &[u8]) {
    let old = match (old.len(), ram.len()) {
        (0, _) => &[0],
        (USUAL_RAM_SIZE, 1024) => &old[MMC6_START..],
        _ => old,
    };
    for part in ram.chunks_mut(old.len()) {
        part.copy_from_slice(&old[..part.len()]);
    }
}

impl Header {
    /// Whether the sizes of its RAMs come from a rule or the database, which a release may change.
    pub(crate) fn leaves_ram_unstated(&self) -> bool {
        matches!(self.format, Format::Ines | Format::ArchaicInes)
    }

    /// Whether this is an MMC1 or MMC5, whose boards have work RAM of several sizes, and wire its
    /// banks differently for each.
    pub fn has_banked_ram(&self) -> bool {
        let sizes = [self.prg_ram_size, self.prg_nvram_size];
        matches!(self.mapper, 1 | 5 | 155)
            && sizes.iter().all(|size| size.is_multiple_of(USUAL_RAM_SIZE))
            && (1..=16).contains(&((sizes[0] + sizes[1]) / USUAL_RAM_SIZE))
    }

    /// Where this cartridge's work RAM is in `image`, which is the RAM of the same game on a board
    /// with any other amount, first chip first.
    ///
    /// For each bank of [`Cartridge::work_ram`], it lists the banks of `image` that the same
    /// register values select: at least one, and first the one that the game most likely used.
    /// It is `None` without [banked RAM](Self::has_banked_ram), or if no board has that amount.
    pub fn ram_bank_sources(&self, image: &[RamBank]) -> Option<Vec<Vec<usize>>> {
        if !self.has_banked_ram() || !image.len().is_power_of_two() || image.len() > 16 {
            return None;
        }
        let selected = |register, banks| match self.mapper {
            5 => Mmc5::ram_bank(register, banks).map(|bank| bank % banks),
            _ => Some(Mmc1::ram_bank(self, register, banks) % banks),
        };
        let size = (self.prg_ram_size + self.prg_nvram_size).next_power_of_two();
        let mut sources = vec![Vec::new(); size / USUAL_RAM_SIZE];
        for register in 0..32 {
            if let Some(bank) = selected(register, sources.len())
                && let Some(source) = selected(register, image.len())
                && !sources[bank].contains(&source)
            {
                sources[bank].push(source);
            }
        }
        for (bank, candidates) in sources.iter_mut().enumerate() {
            if candidates.is_empty() {
                candidates.push(bank % image.len());
            } else if self.mapper != 5 && image.len() == 2 {
                // Of an MMC1's two banks, the second has the battery.
                candidates.reverse();
            }
            // All banks start alike, so one that still has a twin was not used.
            let usual = candidates[0];
            let (unused, used): (Vec<usize>, _) = candidates.iter().partition(|&&source| {
                let content = &image[source];
                let has_twin = image.iter().filter(|&other| other == content).count() > 1;
                has_twin || source != usual && content.iter().all(|&byte| byte == content[0])
            });
            *candidates = [used, unused].concat();
        }
        if sources.len() == 2 && Mmc5::is_etrom(self) {
            sources.swap(0, 1);
        }
        Some(sources)
    }
}

impl Cartridge {
    /// The part of [`save_data`](Self::save_data) that a `.sav` file needs, which
    /// [`load_save_data`](Self::load_save_data) takes back. It is all of it, except for an MMC1 game
    /// that was given 32 KiB in case, and has kept to the first 8.
    pub fn save_data_in_use(&self) -> Option<&[u8]> {
        let (data, header) = (self.save_data()?, self.header());
        let Slot::BuiltIn(BuiltIn::Mmc1(mmc1)) = &self.slot else {
            return Some(data);
        };
        let (first, rest) = data.split_at(data.len().min(USUAL_RAM_SIZE));
        let is_rest_unused = header.leaves_ram_unstated()
            && rest.len() == 3 * USUAL_RAM_SIZE
            && !mmc1.has_switched_ram()
            // Banks that differ from each other were used in an earlier run.
            && rest[USUAL_RAM_SIZE..] == rest[..2 * USUAL_RAM_SIZE];
        Some(if is_rest_unused { first } else { data })
    }
}
