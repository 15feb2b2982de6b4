//! The saved game of a cartridge that saves to flash, which holds its program too.
//!
//! A front end puts the `.srm` in place without asking, even if an earlier build of the game wrote
//! it. So it is given a copy of the flash, followed by a checksum of each sector of the ROM, and a
//! sector counts only if the ROM's is still the same. The new program runs, with the old progress.
#![forbid(unsafe_code)]

const SECTOR_SIZE: usize = 0x1000;

#[derive(Debug)]
pub(crate) struct FlashFile {
    /// A file without the checksums, as other emulators write it, leaves ours in place.
    pub bytes: Box<[u8]>,
    checksums: Vec<[u8; 4]>,
}

impl FlashFile {
    pub(crate) fn new(rom: &[u8]) -> Self {
        let checksum = |sector| crc32fast::hash(sector).to_le_bytes();
        let checksums: Vec<_> = rom.chunks(SECTOR_SIZE).map(checksum).collect();
        Self {
            bytes: [rom, checksums.as_flattened()].concat().into(),
            checksums,
        }
    }

    /// Takes up whatever the front end has put in the file.
    pub(crate) fn copy_to(&self, flash: &mut [u8]) {
        let (saved, noted) = self.bytes.split_at(flash.len());
        let suits = (noted.chunks(4).zip(&self.checksums)).map(|(noted, ours)| noted == ours);
        let sectors = flash.chunks_mut(SECTOR_SIZE).zip(saved.chunks(SECTOR_SIZE));
        for ((sector, saved), _) in sectors.zip(suits).filter(|&(_, suits)| suits) {
            sector.copy_from_slice(saved);
        }
    }

    pub(crate) fn copy_from(&mut self, flash: &[u8]) {
        let (saved, noted) = self.bytes.split_at_mut(flash.len());
        saved.copy_from_slice(flash);
        noted.copy_from_slice(self.checksums.as_flattened());
    }
}
