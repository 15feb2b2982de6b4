//! The battery save as libretro has it: a buffer of ours, which the front end fills from the `.srm`
//! without saying how long that was, and writes back whenever it likes.
#![forbid(unsafe_code)]

use nestegg::Console;
use nestegg_play::{BatterySave, Files, Place};

use crate::save_folder::{SRM, SaveFolder};

/// Put where a shorter file would end. If it is still there after loading, the file did.
const PROBE: &[u8] = b"nestegg: no file";

#[derive(Debug)]
pub(crate) struct SaveRam {
    pub(crate) battery: BatterySave,
    folder: SaveFolder,
    /// The front end's buffer, unless that is the cartridge's RAM itself.
    copy: Option<Box<[u8]>>,
    /// The revision of the flash that `copy` holds.
    revision: Option<u64>,
    is_first_read: bool,
    /// The front end has asked for the buffer since we last looked at it.
    is_lent: bool,
    /// The buffer holds the only copy of a file that we cannot use, so it must stay as it is.
    is_frozen: bool,
}

impl SaveRam {
    /// `None` if the cartridge saves nothing.
    pub(crate) fn new(console: &mut Console, folder: SaveFolder) -> Option<Self> {
        let mut place = Place::new(Files::new(folder.clone()));
        place.battery_name = SRM;
        let battery = BatterySave::new(console.cartridge(), place)?;
        let mut lengths = battery.format().file_lengths();
        let room = lengths.pop()?;
        let mut this = Self {
            copy: (room != battery.format().blank().len()).then(|| vec![0; room].into()),
            revision: None,
            is_first_read: true,
            is_lent: true,
            is_frozen: false,
            battery,
            folder,
        };
        this.publish(console);
        let buffer = this.buffer(console);
        for end in lengths {
            buffer[end..]
                .iter_mut()
                .zip(PROBE)
                .for_each(|(byte, probe)| *byte = *probe);
        }
        Some(this)
    }

    fn buffer<'a>(&'a mut self, console: &'a mut Console) -> &'a mut [u8] {
        match &mut self.copy {
            Some(copy) => copy,
            None => console.cartridge_mut().save_data_mut().unwrap_or_default(),
        }
    }

    /// The buffer, which stays at one address.
    pub(crate) fn lend<'a>(&'a mut self, console: &'a mut Console) -> &'a mut [u8] {
        self.is_lent = true;
        self.buffer(console)
    }

    /// A file that is shorter than the buffer repeats, as an MMC6's RAM does on the bus.
    fn filled_with(&self, data: &[u8], room: usize) -> Vec<u8> {
        let file = self.battery.format().write(data);
        file.repeat(room / file.len())
    }

    /// Puts in the cartridge whatever the front end has put in the buffer. Returns what the player
    /// must be told.
    pub(crate) fn take_up(&mut self, console: &mut Console) -> Vec<String> {
        if !std::mem::take(&mut self.is_lent) || self.is_frozen {
            return Vec::new();
        }
        let mut file = self.buffer(console).to_vec();
        let data = console.cartridge().save_data().unwrap_or_default();
        if std::mem::take(&mut self.is_first_read) {
            file = self.file_within(file);
            if !file.is_empty()
                && let Some(original) = self.folder.unpatched_game()
            {
                self.battery.presume_owner(original.cartridge());
            }
        } else if file == self.filled_with(data, file.len()) {
            return Vec::new();
        }
        self.folder.give(file);
        let cartridge = console.cartridge_mut();
        self.is_frozen = !self.battery.load(cartridge);
        // A core has no way to ask the player.
        self.battery.answer_unasked(cartridge);
        if !self.is_frozen {
            // The front end is going to write this ROM's save to the .srm, whoever had it before.
            self.battery.claim(cartridge);
        }
        self.publish(console);
        self.battery.take_notices()
    }

    /// The file that was laid over our probes. The one on the disk may be longer than the buffer.
    fn file_within(&self, mut given: Vec<u8>) -> Vec<u8> {
        let blank = self.filled_with(self.battery.format().blank(), given.len());
        let mut length = given.len();
        for &end in self.battery.format().file_lengths().iter().rev().skip(1) {
            let probe = end..given.len().min(end + PROBE.len());
            if PROBE.starts_with(&given[probe.clone()]) {
                given[probe.clone()].copy_from_slice(&blank[probe]);
                length = if given[end..] == blank[end..] {
                    end
                } else {
                    length
                };
            }
        }
        if given == blank {
            return Vec::new();
        }
        let stored = self.folder.find_loaded(&given);
        given.truncate(length);
        stored.unwrap_or(given)
    }

    /// Brings the buffer up to date with the cartridge.
    pub(crate) fn publish(&mut self, console: &Console) {
        let cartridge = console.cartridge();
        let revision = (cartridge.header().has_flash()).then(|| cartridge.flash_revision());
        let is_stale = revision.is_none() || revision != self.revision;
        if let (Some(copy), Some(data)) = (&mut self.copy, cartridge.save_data())
            && is_stale
            && !self.is_frozen
        {
            let file = self.battery.format().write(data);
            copy.chunks_mut(file.len())
                .for_each(|part| part.copy_from_slice(&file));
            self.revision = revision;
        }
    }

    /// Call when a save state has been loaded, with the battery save from before that.
    pub(crate) fn back_up(&mut self, console: &Console, before: &[u8]) -> Option<String> {
        let after = console.cartridge().save_data_in_use()?;
        let format = self.battery.format();
        if before == after || format.blank().starts_with(before) || !self.folder.is_known() {
            return None;
        }
        let error = self.battery.before_jump(&format.write(before)).err()?;
        Some(format!(
            "The battery save was replaced with no backup: {error}"
        ))
    }
}
