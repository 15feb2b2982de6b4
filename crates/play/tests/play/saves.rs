//! The save policy, on storage in memory that can fail and crash.

mod property;
mod storage;

use std::time::Duration;

use nestegg::Cartridge;
use nestegg::cartridge::Disk;
use nestegg_play::{
    Files, Game, Input, NewRom, Place, Relation, Rewound, RomFile, SaveError, Saves, Session,
    Setup, Storage, Undoable,
};

use storage::Memory;

/// A game with battery RAM that does nothing. Each `number` gives another ROM.
fn game(number: u8) -> Game {
    let mut rom = crate::rom(&[1, 0, 0x02]);
    rom[16] = number;
    // jmp $F000
    rom[16 + 0x3000..][..3].copy_from_slice(&[0x4C, 0, 0xF0]);
    Game::open("game.nes", rom).unwrap()
}

/// A game that is open, as a front end has it.
struct Sitting {
    session: Session,
    saves: Saves,
}

impl Sitting {
    fn open(game: Game, place: Place) -> Self {
        let mut session = Session::new(game, Setup::default());
        let mut saves = Saves::new(&session, place);
        saves.load_battery_save(&mut session);
        Self { session, saves }
    }

    fn at(storage: &Memory, number: u8) -> Self {
        Self::open(game(number), Place::new(Files::new(storage.clone())))
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.session.play_frame(Input::default());
            self.saves.count_frame(&self.session);
        }
    }

    /// The number that stands for the player's progress. A blank save has 0.
    fn progress(&self) -> u32 {
        progress_in(self.session.console().cartridge().save_data().unwrap())
    }

    /// Saves in the game.
    fn reach(&mut self, progress: u32) {
        // A state is taken as the first of these frames starts, so rewinding passes over the save.
        self.play(2);
        let cartridge = self.session.console_mut().cartridge_mut();
        cartridge.save_data_mut().unwrap()[..4].copy_from_slice(&progress.to_le_bytes());
        self.play(1);
    }

    fn answer(&mut self, offer: Option<usize>) {
        assert!(self.saves.question().is_some());
        self.saves.answer(&mut self.session, offer);
    }

    fn state(&self) -> Vec<u8> {
        self.session.console().save_state()
    }

    fn load(&mut self, state: &[u8]) {
        self.saves.load_state(&mut self.session, state).unwrap();
    }

    fn quit(mut self) {
        self.saves.flush(&self.session).unwrap();
        self.saves.keep_resume_point(&self.session).unwrap();
    }

    fn quit_at(mut self, progress: u32) {
        self.reach(progress);
        self.quit();
    }
}

fn progress_in(file: &[u8]) -> u32 {
    u32::from_le_bytes(*file.first_chunk().unwrap())
}

fn file_with(progress: u32) -> Vec<u8> {
    let mut file = progress.to_le_bytes().to_vec();
    file.resize(0x2000, 0);
    file
}

fn backups(storage: &Memory) -> Vec<u32> {
    let files = storage.files().into_iter();
    let backups = files.filter(|(name, _)| name.starts_with(".backups/"));
    backups.map(|(_, file)| progress_in(&file)).collect()
}

#[test]
fn another_rom_at_the_same_place_is_asked_about_once_and_both_keep_their_own() {
    for (answer, expected) in [(Some(0), 7), (None, 0)] {
        let storage = Memory::default();
        Sitting::at(&storage, 1).quit_at(7);
        // Leaving without an answer decides nothing.
        Sitting::at(&storage, 2).quit();
        let mut second = Sitting::at(&storage, 2);
        second.answer(answer);
        second.quit();
        let second = Sitting::at(&storage, 2);
        assert!(second.saves.question().is_none());
        assert_eq!(second.progress(), expected);
        second.quit_at(9);
        for (rom, progress) in [(1, 7), (2, 9), (1, 7)] {
            assert_eq!(Sitting::at(&storage, rom).progress(), progress);
            assert_eq!(progress_in(&storage.files()[".sav"]), progress);
        }
    }
}

#[test]
fn an_update_of_an_earlier_rom_is_offered_its_save_too() {
    let storage = Memory::default();
    Sitting::at(&storage, 1).quit_at(7);
    let mut other = Sitting::at(&storage, 2);
    other.answer(None);
    other.quit_at(9);
    let mut update = Sitting::at(&storage, 3);
    update.answer(Some(1));
    assert_eq!(update.progress(), 7);
}

#[test]
fn known_updates_and_rebuilds_carry_on_unasked_and_rebuilds_leave_no_copies() {
    for (new_rom, saves_kept) in [(NewRom::Update, 3), (NewRom::Rebuild, 1)] {
        let storage = Memory::default();
        for build in 0..3 {
            let mut place = Place::new(Files::new(storage.clone()));
            place.new_rom = new_rom;
            let sitting = Sitting::open(game(build), place);
            assert_eq!(sitting.progress(), u32::from(build));
            sitting.quit_at(u32::from(build) + 1);
        }
        let files = storage.files();
        let saves = files
            .keys()
            .filter(|name| name.rsplit('.').next() == Some("sav"));
        assert_eq!(saves.count(), saves_kept);
    }
}

#[test]
fn a_save_that_cannot_be_read_at_the_start_is_never_replaced() {
    let storage = Memory::default();
    Sitting::at(&storage, 1).quit_at(7);
    storage.set_unreadable(true);
    let mut blind = Sitting::at(&storage, 1);
    blind.reach(1);
    assert!(blind.saves.flush(&blind.session).is_err());
    storage.set_unreadable(false);
    blind.saves.flush(&blind.session).unwrap();
    assert!(blind.saves.take_notices()[1].contains(".sav-1.bak"));
    blind.quit_at(2);
    assert_eq!(Sitting::at(&storage, 1).progress(), 7);
    assert_eq!(progress_in(&storage.files()[".sav-1.bak"]), 2);
}

#[test]
fn a_stand_in_gives_way_to_a_restored_backup_and_is_kept() {
    let (home, spare) = (Memory::default(), Memory::default());
    let open = || {
        let files = Files::new(home.clone()).with_spare(spare.clone());
        Sitting::open(game(1), Place::new(files))
    };
    open().quit_at(1);
    home.set_read_only(true);
    open().quit_at(2);
    assert_eq!(open().progress(), 2);
    home.set_read_only(false);
    for restored in [50, 1] {
        home.put(".sav", file_with(restored), Duration::from_hours(999));
        assert_eq!(open().progress(), restored);
    }
    assert_eq!(progress_in(&home.files()[".sav-1.bak"]), 2);
}

#[test]
fn each_save_that_a_load_replaces_is_backed_up_once() {
    let storage = Memory::default();
    let mut sitting = Sitting::at(&storage, 1);
    sitting.reach(1);
    let state = sitting.state();
    for progress in (2..30).chain([2, 3]) {
        sitting.play(10);
        sitting.reach(progress);
        sitting.load(&state);
    }
    let mut kept = backups(&storage);
    kept.sort_unstable();
    assert_eq!(kept, (2..30).collect::<Vec<_>>());
}

#[test]
fn work_ram_has_the_first_and_the_last_load_backed_up_and_then_one_every_three_minutes() {
    let storage = Memory::default();
    let mut sitting = Sitting::at(&storage, 1);
    let state = sitting.state();
    let mut progress = 0;
    let mut play_and_load = |sitting: &mut Sitting, steps| {
        for _ in 0..steps {
            progress += 1;
            sitting.reach(progress);
        }
        sitting.load(&state);
    };
    for _ in 0..25 {
        play_and_load(&mut sitting, 40);
    }
    assert_eq!(backups(&storage), [40, 1000]);
    play_and_load(&mut sitting, 3000);
    play_and_load(&mut sitting, 40);
    assert_eq!(backups(&storage), [40, 4000, 4040]);
}

#[test]
fn rewinding_past_a_save_says_so_and_backs_it_up() {
    let storage = Memory::default();
    let mut sitting = Sitting::at(&storage, 1);
    sitting.reach(5);
    let mut rewind = || sitting.saves.rewind(&mut sitting.session, 1).unwrap();
    let steps = [rewind(), rewind(), rewind()];
    assert_eq!(steps, [Rewound::PastSave, Rewound::Back, Rewound::NotAtAll]);
    assert_eq!(backups(&storage), [5]);
}

#[test]
fn backups_go_only_when_they_are_old_and_far_from_the_last() {
    let storage = Memory::default();
    let name = |number| format!(".backups/game-{number}.sav");
    for number in 1..=60 {
        let days = if number == 2 { 29 } else { 31 };
        storage.put(&name(number), file_with(1), Duration::from_hours(24 * days));
    }
    let mut sitting = Sitting::at(&storage, 1);
    let state = sitting.state();
    sitting.reach(5);
    sitting.load(&state);
    let left = (1..=62).filter(|&number| storage.files().contains_key(&name(number)));
    assert!(left.eq([2].into_iter().chain(12..=61)));
}

#[test]
fn looking_at_the_title_screen_never_pushes_out_the_place_where_the_player_was() {
    let storage = Memory::default();
    let mut sitting = Sitting::at(&storage, 1);
    sitting.play(600);
    let place = sitting.state();
    sitting.quit();
    for boot in 1..6 {
        Sitting::at(&storage, 1).quit_at(boot);
    }
    let sitting = Sitting::at(&storage, 1);
    let points = sitting.saves.resume_points(&sitting.session).unwrap();
    assert!(points.len() == 3 && points[2].bytes == place);
}

#[test]
fn resuming_cannot_be_undone_and_a_load_while_paused_is_resumed_from() {
    let storage = Memory::default();
    Sitting::at(&storage, 1).quit_at(1);
    let mut sitting = Sitting::at(&storage, 1);
    let first = sitting
        .saves
        .resume_points(&sitting.session)
        .unwrap()
        .remove(0);
    sitting
        .saves
        .resume(&mut sitting.session, &first.bytes)
        .unwrap();
    sitting.play(3);
    assert_eq!(sitting.saves.next_undo(), None);
    let state = sitting.state();
    sitting.play(3);
    sitting.saves.keep_resume_point(&sitting.session).unwrap();
    sitting.load(&state);
    sitting.saves.keep_resume_point(&sitting.session).unwrap();
    let points = sitting.saves.resume_points(&sitting.session).unwrap();
    assert!(points.len() == 2 && points[0].bytes == state);
}

#[test]
fn a_deletion_is_undone_and_redone() {
    let mut sitting = Sitting::at(&Memory::default(), 1);
    let Sitting { session, saves } = &mut sitting;
    saves.save_state(session, 4).unwrap();
    saves.delete_state(session, 4).unwrap();
    for is_redo in [false, true] {
        let undo = saves.undo(session).unwrap().unwrap();
        assert_eq!((undo.of, undo.is_redo), (Undoable::Delete(4), is_redo));
        assert_eq!(saves.state(session, 4).unwrap().is_none(), is_redo);
    }
    assert_eq!(saves.slots_used(session).unwrap(), [4]);
}

#[test]
fn a_file_that_the_player_supplies_is_used_only_if_it_is_a_save_and_the_last_is_kept() {
    let storage = Memory::default();
    let mut sitting = Sitting::at(&storage, 1);
    sitting.reach(3);
    let Sitting { session, saves } = &mut sitting;
    let mut try_file = |file: &[u8]| saves.use_battery_save(session, file);
    assert!(matches!(try_file(&[]), Err(SaveError::Empty)));
    assert!(matches!(try_file(&[1; 99]), Err(SaveError::NotOurs(_))));
    assert!(matches!(try_file(&file_with(8)), Ok(None)));
    assert_eq!((sitting.progress(), backups(&storage)), (8, vec![3]));
}

/// One side that holds these files.
fn disk_side(files: &[&[u8]]) -> Vec<u8> {
    let mut side = b"\x01*NINTENDO-HVC*".to_vec();
    side.resize(56, 0);
    side.extend([2, files.len() as u8]);
    for file in files {
        side.extend(
            [3; 13]
                .iter()
                .chain(&[file.len() as u8, 0, 0, 4])
                .chain(*file),
        );
    }
    side.resize(65_500, 0);
    side
}

#[test]
fn a_patched_disk_gets_the_files_that_the_original_saved() {
    let open = |files: &[&[u8]]| {
        let image = RomFile::new("game.fds", disk_side(files)).unwrap();
        image.with_bios(vec![0; 0x2000]).into_game().unwrap()
    };
    let original = open(&[b"program", b"no save"]);
    let saved = {
        let played = disk_side(&[b"program", b"level 5", b"scores"]);
        let blank = disk_side(&[b"program", b"no save"]);
        let cartridge = Cartridge::with_disk(&Disk::parse(&blank).unwrap(), &[0; 0x2000]);
        let format = nestegg_play::SaveFormat::of(&cartridge.unwrap()).unwrap();
        format.write(&played)
    };
    let start = |patched: &[&[u8]]| {
        let theirs = Memory::default();
        theirs.put(".sav", saved.clone(), Duration::ZERO);
        let mut place = Place::new(Files::new(Memory::default()));
        let relation = Relation::Original(Box::new(original.clone()));
        place.relatives.push((relation, Files::new(theirs)));
        Sitting::open(open(patched), place)
    };
    let mut translated = start(&[b"a longer program", b"no save"]);
    translated.answer(Some(0));
    let disk = translated
        .session
        .console()
        .cartridge()
        .save_data()
        .unwrap();
    assert!(disk == disk_side(&[b"a longer program", b"level 5", b"scores"]));
    // This patch changes the file that the game saves in.
    assert!(
        start(&[b"program", b"another layout"])
            .saves
            .question()
            .is_none()
    );
}

#[test]
fn saves_that_hold_their_own_crc_are_told_apart() {
    let (home, spare) = (Memory::default(), Memory::default());
    let open = || {
        let files = Files::new(home.clone()).with_spare(spare.clone());
        Sitting::open(game(1), Place::new(files))
    };
    let save_with_crc = |sitting: &mut Sitting, progress: u32| {
        sitting.reach(progress);
        let cartridge = sitting.session.console_mut().cartridge_mut();
        let crc = crc32fast::hash(&progress.to_le_bytes());
        cartridge.save_data_mut().unwrap()[4..8].copy_from_slice(&crc.to_le_bytes());
        sitting.saves.flush(&sitting.session).unwrap();
    };
    let mut sitting = open();
    let state = sitting.state();
    for progress in 1..4 {
        save_with_crc(&mut sitting, progress);
        assert_eq!(open().progress(), progress);
        sitting.load(&state);
    }
    assert_eq!(backups(&home), [1, 2, 3]);
}

#[test]
fn a_rom_finds_its_tagged_save_when_the_record_of_the_owner_is_deleted() {
    let storage = Memory::default();
    Sitting::at(&storage, 1).quit_at(7);
    let mut second = Sitting::at(&storage, 2);
    second.answer(None);
    second.quit_at(9);
    storage.remove(".sav.owner").unwrap();
    assert_eq!(Sitting::at(&storage, 1).progress(), 7);
    // The other ROM's save had to be set aside, and is offered after the first one's.
    let mut second = Sitting::at(&storage, 2);
    second.answer(Some(1));
    assert_eq!(second.progress(), 9);
}
