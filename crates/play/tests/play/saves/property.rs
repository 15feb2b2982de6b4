//! Random sequences of all that can happen to a player's files.
//!
//! Every save in a game gets a number of its own. A model notes which numbers each ROM at each
//! place may start with, and the test holds the policy to that:
//!
//! - A game starts with the last save that was reported written, or a later one of its own.
//! - It starts with another game's only if the player chose a copy of that.
//! - A save that a load or rewinding has replaced is in some file.
//! - A slot holds the state that the same ROM saved there.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use nestegg_play::{Files, Place, Relation, SaveError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::storage::{Fuse, Memory};
use super::{Sitting, file_with, game, progress_in};

const FOLDERS: usize = 2;

#[derive(Clone, Copy, Debug)]
enum Event {
    /// Quits any game, and starts the one in a folder. The player gives this answer if asked.
    Open(usize, Option<usize>),
    /// Puts an update or another game in the place of a folder's ROM.
    ReplaceRom(usize, u8),
    /// Adds, replaces or removes the patch beside it.
    Patch(usize, Option<u8>),
    /// Gives the ROM and all its files a new name, or moves their folder.
    Rename(usize),
    /// Another emulator plays the ROM, or the player restores a backup.
    ReplaceSave(usize),
    SaveInGame,
    Flush,
    SaveState(u32),
    LoadState(u32),
    Undo,
    Rewind(u64),
    PowerCycle,
    ReadOnly(usize, bool),
    SpareFull(bool),
    /// After this many more changes, all writes fail.
    FailAfter(usize),
    Recover,
    /// The program ends without writing anything more.
    Crash,
}

fn event() -> impl Strategy<Value = Event> {
    let folder = || 0..FOLDERS;
    let answer = prop::option::of(0..2_usize);
    prop_oneof![
        8 => (folder(), answer).prop_map(|(folder, answer)| Event::Open(folder, answer)),
        3 => (folder(), 0..3_u8).prop_map(|(folder, rom)| Event::ReplaceRom(folder, rom)),
        2 => (folder(), prop::option::of(1..3_u8)).prop_map(|(at, patch)| Event::Patch(at, patch)),
        1 => folder().prop_map(Event::Rename),
        1 => folder().prop_map(Event::ReplaceSave),
        10 => Just(Event::SaveInGame),
        4 => Just(Event::Flush),
        3 => (0..2_u32).prop_map(Event::SaveState),
        3 => (0..2_u32).prop_map(Event::LoadState),
        1 => Just(Event::Undo),
        2 => (1..6_u64).prop_map(Event::Rewind),
        1 => Just(Event::PowerCycle),
        2 => (folder(), any::<bool>()).prop_map(|(folder, is)| Event::ReadOnly(folder, is)),
        1 => any::<bool>().prop_map(Event::SpareFull),
        3 => (0..8_usize).prop_map(Event::FailAfter),
        3 => Just(Event::Recover),
        2 => Just(Event::Crash),
    ]
}

/// A ROM, perhaps a patch, and the files of each.
struct Folder {
    rom: u8,
    patch: Option<u8>,
    /// For the ROM alone, and with a patch.
    homes: [Memory; 2],
    spares: [Memory; 2],
}

impl Folder {
    fn files(&self, is_patched: bool) -> Files {
        let index = usize::from(is_patched);
        Files::new(self.homes[index].clone()).with_spare(self.spares[index].clone())
    }
}

/// A folder, and the number of the ROM after any patch.
type GameId = (usize, u8);

struct World {
    fuse: Fuse,
    folders: [Folder; FOLDERS],
    open: Option<(GameId, Sitting)>,
    last_progress: u32,
    /// What each game may start with: the last write that succeeded, and any that failed since.
    may_start_with: BTreeMap<GameId, BTreeSet<u32>>,
    /// The same for the state in each slot.
    slots: BTreeMap<(GameId, u32), BTreeSet<Option<Vec<u8>>>>,
    /// Saves that a jump or a restored file has replaced.
    must_be_kept: BTreeSet<u32>,
}

impl World {
    fn new() -> Self {
        let fuse = Fuse::default();
        let pair = || [(); 2].map(|()| Memory::with_fuse(&fuse));
        Self {
            folders: [(); FOLDERS].map(|()| Folder {
                rom: 0,
                patch: None,
                homes: pair(),
                spares: pair(),
            }),
            fuse,
            open: None,
            last_progress: 0,
            may_start_with: BTreeMap::new(),
            slots: BTreeMap::new(),
            must_be_kept: BTreeSet::new(),
        }
    }

    fn may_start_with(&mut self, id: GameId) -> &mut BTreeSet<u32> {
        self.may_start_with.entry(id).or_insert([0].into())
    }

    fn flush(&mut self) {
        let Some((id, sitting)) = &self.open else {
            return;
        };
        let (id, progress) = (*id, sitting.progress());
        if sitting.saves.flush(&sitting.session).is_ok() {
            self.may_start_with(id).clear();
        }
        self.may_start_with(id).insert(progress);
    }

    fn quit(&mut self) {
        self.flush();
        if let Some((_, mut sitting)) = self.open.take() {
            let _ = sitting.saves.keep_resume_point(&sitting.session);
        }
    }

    fn open(&mut self, index: usize, answer: Option<usize>) {
        self.quit();
        let folder = &self.folders[index];
        let id = (index, folder.rom + 10 * folder.patch.unwrap_or(0));
        let mut place = Place::new(folder.files(folder.patch.is_some()));
        if folder.patch.is_some() {
            let original = Relation::Original(Box::new(game(folder.rom)));
            place.relatives.push((original, folder.files(false)));
        }
        let mut sitting = Sitting::open(game(id.1), place);
        let allowed = self.may_start_with(id);
        assert!(
            allowed.contains(&sitting.progress()),
            "game {id:?} starts with {}, not one of {allowed:?}",
            sitting.progress()
        );
        if sitting.saves.question().is_some() {
            sitting.answer(answer);
            assert!(answer.is_some() || sitting.progress() == 0);
            allowed.insert(sitting.progress());
            let is_from_this_folder = self.saves_in(index).contains(&sitting.progress());
            assert!(sitting.progress() == 0 || is_from_this_folder);
        }
        self.open = Some((id, sitting));
    }

    /// The progress in every battery save file of a folder, backups included.
    fn saves_in(&self, folder: usize) -> BTreeSet<u32> {
        let Folder { homes, spares, .. } = &self.folders[folder];
        let files = homes.iter().chain(spares).flat_map(Memory::files);
        let saves = files.filter(|(_, file)| file.len() == 0x2000);
        saves.map(|(_, file)| progress_in(&file)).collect()
    }

    /// The new file is for the ROM that played there last, which we make sure of first.
    fn replace_save(&mut self, index: usize) {
        self.recover();
        self.open(index, None);
        self.last_progress += 1;
        let (id, mut sitting) = self.open.take().unwrap();
        sitting.reach(self.last_progress);
        sitting.saves.flush(&sitting.session).unwrap();
        let folder = &self.folders[index];
        let home = &folder.homes[usize::from(folder.patch.is_some())];
        if home.files().get(".sav") != Some(&file_with(self.last_progress)) {
            // It went to a stand-in, which the new file does not overwrite.
            self.must_be_kept.insert(self.last_progress);
        }
        self.last_progress += 1;
        home.put(
            ".sav",
            file_with(self.last_progress),
            Duration::from_hours(99),
        );
        *self.may_start_with(id) = [self.last_progress].into();
    }

    fn rename(&mut self, index: usize) {
        self.quit();
        for home in &mut self.folders[index].homes {
            let renamed = Memory::with_fuse(&self.fuse);
            for (name, file) in home.files() {
                renamed.put(&name, file, Duration::ZERO);
            }
            *home = renamed;
        }
    }

    fn recover(&self) {
        *self.fuse.lock().unwrap() = None;
        self.set_spares_full(false);
    }

    fn set_spares_full(&self, is_full: bool) {
        for spare in self.folders.iter().flat_map(|folder| &folder.spares) {
            spare.set_read_only(is_full);
        }
    }

    fn jump<T>(&mut self, jump: impl FnOnce(&mut Sitting) -> Result<T, SaveError>) {
        let Some((_, sitting)) = &mut self.open else {
            return;
        };
        // A load straight after another replaces only what the first one loaded.
        sitting.play(1);
        let before = sitting.progress();
        let went = jump(sitting).is_ok();
        assert!(went || sitting.progress() == before);
        if before != 0 && sitting.progress() != before {
            self.must_be_kept.insert(before);
        }
    }

    fn check_slot(&mut self, slot: u32) -> Option<Vec<u8>> {
        let (id, sitting) = self.open.as_ref()?;
        let state = sitting.saves.state(&sitting.session, slot).unwrap();
        let state = state.map(|state| state.bytes);
        let allowed = self.slots.entry((*id, slot)).or_insert([None].into());
        assert!(allowed.contains(&state), "game {id:?} has lost slot {slot}");
        state
    }

    fn save_state(&mut self, slot: u32) {
        self.check_slot(slot);
        if let Some((id, sitting)) = &mut self.open {
            let allowed = self.slots.get_mut(&(*id, slot)).unwrap();
            if sitting.saves.save_state(&sitting.session, slot).is_ok() {
                allowed.clear();
            }
            allowed.insert(Some(sitting.state()));
        }
    }

    fn undo(&mut self) {
        // Undoing an overwrite brings back what the slot held before.
        if let Some((id, sitting)) = &self.open {
            for (slot, allowed) in self.slots.iter_mut().filter(|(slot, _)| slot.0 == *id) {
                let earlier = sitting.saves.earlier_state(&sitting.session, slot.1);
                allowed.extend(earlier.unwrap().map(|state| Some(state.bytes)));
            }
        }
        self.jump(|sitting| sitting.saves.undo(&mut sitting.session));
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Open(folder, answer) => self.open(folder, answer),
            Event::ReplaceRom(folder, rom) => self.folders[folder].rom = rom,
            Event::Patch(folder, patch) => self.folders[folder].patch = patch,
            Event::Rename(folder) => self.rename(folder),
            Event::ReplaceSave(folder) => self.replace_save(folder),
            Event::SaveInGame => {
                if let Some((_, sitting)) = &mut self.open {
                    self.last_progress += 1;
                    sitting.reach(self.last_progress);
                    sitting.play(8);
                }
            }
            Event::Flush => self.flush(),
            Event::SaveState(slot) => self.save_state(slot),
            Event::LoadState(slot) => {
                if let Some(state) = self.check_slot(slot) {
                    self.jump(|sitting| sitting.saves.load_state(&mut sitting.session, &state));
                }
            }
            Event::Undo => self.undo(),
            Event::Rewind(frames) => {
                self.jump(|sitting| sitting.saves.rewind(&mut sitting.session, frames));
            }
            Event::PowerCycle => {
                if let Some((_, sitting)) = &mut self.open {
                    sitting.saves.power_cycle(&mut sitting.session);
                }
            }
            Event::ReadOnly(folder, is_read_only) => {
                for home in &self.folders[folder].homes {
                    home.set_read_only(is_read_only);
                }
            }
            Event::SpareFull(is_full) => self.set_spares_full(is_full),
            Event::FailAfter(changes) => *self.fuse.lock().unwrap() = Some(changes),
            Event::Recover => self.recover(),
            Event::Crash => self.open = None,
        }
    }

    /// Opens every game that has been played once more.
    fn check_all(&mut self) {
        self.recover();
        self.quit();
        for (index, rom) in self.may_start_with.clone().into_keys() {
            self.folders[index].rom = rom % 10;
            self.folders[index].patch = Some(rom / 10).filter(|&patch| patch > 0);
            self.open(index, None);
            self.check_slot(0);
            self.check_slot(1);
        }
        let kept: BTreeSet<_> = (0..FOLDERS)
            .flat_map(|folder| self.saves_in(folder))
            .collect();
        assert!(
            kept.is_superset(&self.must_be_kept),
            "{kept:?} lacks one of {:?}",
            self.must_be_kept
        );
    }
}

proptest! {
    // PROPTEST_CASES asks for more.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_progress_is_lost_or_given_to_another_game(events in prop::collection::vec(event(), 0..120)) {
        let mut world = World::new();
        for event in events {
            world.apply(event);
        }
        world.check_all();
    }
}
