//! One game's battery save: loading it, keeping its file up to date, and backing it up.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nestegg::Cartridge;

use super::backups::Backups;
use super::owner::Owner;
use super::place::RomId;
use super::search::{Search, Start};
use super::writer::Writer;
use super::{Offer, Place, Question};
use crate::{SaveFormat, SaveTrouble};

/// A cartridge's battery save, and the file that it is kept in. Flash and disks count too.
///
/// [`Saves`](super::Saves) has one. Use it alone only where another program does the rewinding and
/// the save states, as with libretro.
#[derive(Debug)]
pub struct BatterySave {
    place: Place,
    rom: RomId,
    format: SaveFormat,
    question: Option<Question>,
    backups: Backups,
    /// A write may run on another thread.
    shared: Arc<Mutex<Shared>>,
}

#[derive(Debug)]
struct Shared {
    writer: Writer,
    /// The cartridge's data as it was last loaded or written. `None` forces a write.
    stored: Option<Vec<u8>>,
    /// The data that is to be written next, and its file.
    wanted: Option<(Vec<u8>, Vec<u8>)>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A write that is due. It can be sent to another thread, because a disk may take longer than the
/// sound queue lasts. It always writes the latest save, so one that runs late does no harm.
#[derive(Debug)]
#[must_use]
pub struct PendingWrite(Arc<Mutex<Shared>>);

impl PendingWrite {
    /// Writes the battery save.
    ///
    /// # Errors
    /// If the storage fails. The write will then be due again.
    pub fn run(self) -> io::Result<()> {
        let mut shared = lock(&self.0);
        if let Some((data, file)) = shared.wanted.take() {
            shared.writer.write(&file).map_err(|error| {
                io::Error::new(error.kind(), format!("The game is not saved: {error}"))
            })?;
            shared.stored = Some(data);
        }
        Ok(())
    }
}

impl BatterySave {
    /// For a cartridge that has not been played yet; `None` if it saves nothing. This reads no file.
    pub fn new(cartridge: &Cartridge, place: Place) -> Option<Self> {
        let format = SaveFormat::of(cartridge)?;
        let rom = RomId(cartridge.rom_hash());
        let shared = Shared {
            writer: Writer::new(place.clone(), rom),
            stored: Some(format.blank().to_vec()),
            wanted: None,
        };
        Some(Self {
            place,
            rom,
            format,
            question: None,
            backups: Backups::default(),
            shared: Arc::new(Mutex::new(shared)),
        })
    }

    /// The format of its file.
    pub fn format(&self) -> &SaveFormat {
        &self.format
    }

    /// Says whose save the file is if nothing records that. Call this before [`load`](Self::load)
    /// with the original, if another program has patched the ROM and kept its file name.
    pub fn presume_owner(&self, original: &Cartridge) {
        let original = RomId(original.rom_hash());
        if original != self.rom && matches!(Owner::at(&self.place, self.rom), Ok(Owner::Unrecorded))
        {
            // A storage that refuses this could not keep the original's save apart either.
            let _ = Owner::of(original).write(&self.place.files, self.place.battery_name);
        }
    }

    /// Puts the game's save in the cartridge, unless there is a [`question`](Self::question).
    ///
    /// Returns `false` if a file was not understood and no copy could be made of it either. Our own
    /// writes retry the copy first, but the caller must not let anything else replace that file.
    pub fn load(&mut self, cartridge: &mut Cartridge) -> bool {
        self.try_load(cartridge).unwrap_or_else(|error| {
            lock(&self.shared).writer.started_blind = true;
            self.tell(format!("Playing without the battery save: {error}."));
            true
        })
    }

    fn try_load(&mut self, cartridge: &mut Cartridge) -> io::Result<bool> {
        let (files, plain_name) = (&self.place.files, self.place.battery_name);
        for kept in files
            .set_aside_old_stand_ins(plain_name)
            .unwrap_or_default()
        {
            let [save, kept] = [plain_name, &kept].map(|name| files.describe(name));
            self.tell(format!(
                "{save} has changed, so it is loaded. What you played while it could not be \
                 written is kept as {kept}."
            ));
        }
        let owner = Owner::at(&self.place, self.rom)?;
        let search = Search {
            place: &self.place,
            rom: self.rom,
            format: &self.format,
        };
        match search.start(&owner)? {
            Start::Blank => _ = self.put_in(cartridge, &[], None),
            Start::Own(name, file) => return Ok(self.load_own(cartridge, &owner, &name, file)),
            Start::Copy(offer) => self.start_from(cartridge, Some(&offer)),
            Start::Ask(question) => self.question = Some(question),
        }
        Ok(true)
    }

    fn load_own(
        &self,
        cartridge: &mut Cartridge,
        owner: &Owner,
        name: &str,
        file: Vec<u8>,
    ) -> bool {
        let (files, plain_name) = (&self.place.files, self.place.battery_name);
        // Beside bare flash, the first release kept the hash of the ROM that wrote it.
        let hash = files.read(&format!("{name}.hash")).unwrap_or_default();
        if let Some(trouble) = self.put_in(cartridge, &file, hash.as_deref()) {
            let kept = files.set_aside(plain_name, &file);
            let may_replace = kept.is_ok() || trouble == SaveTrouble::Partial;
            let fate = match kept {
                Ok(kept) => format!(" It is kept as {}.", files.describe(&kept)),
                Err(_) if may_replace => String::new(),
                Err(_) => " Move it away for this game to save.".to_owned(),
            };
            self.tell(format!("{}: {trouble}.{fate}", files.describe(name)));
            return may_replace;
        }
        let mut shared = lock(&self.shared);
        shared.writer.known = Some(file);
        shared.stored = cartridge.save_data().map(<[u8]>::to_vec);
        drop(shared);
        if name != plain_name {
            self.claim(cartridge);
        } else if *owner != Owner::of(self.rom) {
            // If this fails, the first write tries again.
            let _ = Owner::of(self.rom).write(files, plain_name);
        }
        true
    }

    fn put_in(
        &self,
        cartridge: &mut Cartridge,
        file: &[u8],
        hash: Option<&[u8]>,
    ) -> Option<SaveTrouble> {
        let saved = self.format.read(file, hash);
        cartridge.save_data_mut()?.copy_from_slice(&saved.data);
        saved.trouble
    }

    fn start_from(&self, cartridge: &mut Cartridge, offer: Option<&Offer>) {
        if let Some(offer) = offer
            && let Some(trouble) = self.put_in(cartridge, &offer.file, None)
        {
            self.tell(format!("{}: {trouble}.", offer.description));
        }
        self.claim(cartridge);
    }

    /// What the player must decide before play begins, if anything.
    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    /// Starts from a copy of the offer with this index, or with `None` from a blank save. The
    /// question is not asked again.
    pub fn answer(&mut self, cartridge: &mut Cartridge, offer: Option<usize>) {
        if let Some(question) = self.question.take() {
            let offer = offer.and_then(|index| question.offers().get(index));
            self.start_from(cartridge, offer);
        }
    }

    /// Answers any question when there is nobody to ask, by taking the first offer, and says so.
    /// No answer loses a save.
    pub fn answer_unasked(&mut self, cartridge: &mut Cartridge) {
        if let Some(question) = &self.question {
            let source = &question.offers()[0].description;
            self.tell(format!("This ROM starts from a copy of {source}."));
            self.answer(cartridge, Some(0));
        }
    }

    /// Writes the save now, changed or not, which makes the plain file this ROM's. A failure is
    /// reported by the next write that is due.
    pub fn claim(&self, cartridge: &Cartridge) {
        lock(&self.shared).stored = None;
        let _ = self.pending_write(cartridge).map(PendingWrite::run);
    }

    /// Has the player's save backed up before it next changes. Call this when a script plays.
    pub fn back_up_before_next_write(&self) {
        lock(&self.shared).writer.owes_backup = true;
    }

    /// The write to make, if the save has changed. This waits for any write that is running.
    pub fn pending_write(&self, cartridge: &Cartridge) -> Option<PendingWrite> {
        let data = cartridge.save_data()?;
        let mut shared = lock(&self.shared);
        shared.wanted = None;
        if shared.stored.as_deref() == Some(data) {
            return None;
        }
        let file = self.format.write(cartridge.save_data_in_use()?);
        shared.wanted = Some((data.to_vec(), file));
        Some(PendingWrite(Arc::clone(&self.shared)))
    }

    /// Call after every frame, so that saving a game can be told from using its RAM for work.
    pub fn count_frame(&mut self, cartridge: &Cartridge) {
        self.backups.count_frame(cartridge);
    }

    /// Whether the game has lately been using its battery RAM as work RAM.
    pub fn is_work_ram(&self) -> bool {
        self.backups.is_work_ram()
    }

    /// Call with the present save's file when a save state or rewinding is about to replace it.
    ///
    /// # Errors
    /// If it needs a backup, and that can't be written.
    pub fn before_jump(&mut self, file: &[u8]) -> io::Result<()> {
        self.backups.before_jump(&self.place, file)
    }

    pub(super) fn back_up(&mut self, file: &[u8]) -> io::Result<()> {
        self.backups.keep_lasting(&self.place, file)
    }

    fn tell(&self, notice: String) {
        lock(&self.shared).writer.notices.push(notice);
    }

    /// What the player has yet to be told. This doesn't wait for a write that is running.
    pub fn take_notices(&self) -> Vec<String> {
        match self.shared.try_lock() {
            Ok(mut shared) => std::mem::take(&mut shared.writer.notices),
            Err(_) => Vec::new(),
        }
    }
}
