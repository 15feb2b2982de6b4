//! Battery saves and save states of MMC1 and MMC5 games, whose RAM size depends on the header and on
//! the database, and so may change between runs. The fixtures' ROMs leave a mark at `$6001` in each bank.

use nestegg::{Cartridge, Config, Console};
use nestegg_play::{SaveFormat, SaveTrouble};

use crate::released_states::unpack;

const BANK: usize = 0x2000;
const WORK: u8 = 0x77;
const SAVE: u8 = 0x42;

struct Kind {
    /// Its fixtures. The first was recorded with the database.
    fixtures: [&'static str; 2],
    /// Byte 10 of the NES 2.0 headers that have enough RAM for it.
    nes2_ram: &'static [u8],
    /// The register value and the mark of each bank that has a battery, and of each that has none.
    saved: &'static [(u8, u8)],
    unsaved: &'static [(u8, u8)],
}

const SOROM: Kind = Kind {
    fixtures: ["known-as-sorom-2", "sorom-no-database"],
    nes2_ram: &[0x77, 0x80, 0x90],
    saved: &[(8, SAVE)],
    unsaved: &[(0, WORK)],
};
const ETROM: Kind = Kind {
    fixtures: ["known-as-etrom", "etrom-no-database"],
    nes2_ram: &[0x77, 0x80, 0xA0, 0xB0],
    saved: &[(0, SAVE)],
    unsaved: &[(4, WORK)],
};
const SXROM: Kind = Kind {
    fixtures: ["known-as-sxrom", "sxrom-no-database"],
    nes2_ram: &[0x90],
    saved: &[(0, 0x40), (4, 0x41), (8, 0x42), (12, 0x43)],
    unsaved: &[],
};

impl Kind {
    fn nes2(&self, ram: u8) -> Cartridge {
        let mut rom = unpack(&format!("{}.nes", self.fixtures[0]));
        rom[7] |= 8;
        rom[10] = ram;
        Cartridge::new(&rom).unwrap()
    }

    /// The game with and without the database, and under each NES 2.0 header.
    fn cartridges(&self) -> Vec<Cartridge> {
        let rom = unpack(&format!("{}.nes", self.fixtures[0]));
        let ines = [Cartridge::new(&rom), Cartridge::without_database(&rom)];
        let nes2 = self.nes2_ram.iter().map(|&ram| self.nes2(ram));
        ines.map(Result::unwrap).into_iter().chain(nes2).collect()
    }

    /// The battery save and save state of each fixture, and of a run now on each cartridge.
    fn stored(&self) -> Vec<(Vec<u8>, Vec<u8>)> {
        let mut stored = Vec::new();
        for name in self.fixtures {
            stored.push((
                unpack(&format!("{name}.sav")),
                unpack(&format!("{name}.state")),
            ));
        }
        for cartridge in self.cartridges() {
            let mut console = Console::with_config(cartridge, &Config::default());
            for _ in 0..6 {
                console.run_frame();
            }
            let save = console.cartridge().save_data_in_use().unwrap();
            stored.push((save.to_vec(), console.save_state()));
        }
        stored
    }
}

fn select_bank(cartridge: &mut Cartridge, register: u8) {
    if cartridge.header().mapper == 5 {
        for (address, value) in [(0x5102, 2), (0x5103, 1), (0x5113, register)] {
            cartridge.cpu_write(address, value, 0);
        }
    } else {
        for bit in 0..5 {
            cartridge.cpu_write(0xA000, register >> bit & 1, 0);
        }
    }
}

#[track_caller]
fn assert_marks(cartridge: &Cartridge, marks: &[(u8, u8)], source: usize) {
    let mut cartridge = cartridge.clone();
    for &(register, mark) in marks {
        select_bank(&mut cartridge, register);
        let header = cartridge.header();
        assert_eq!(
            cartridge.cpu_read(0x6001),
            Some(mark),
            "from {source} to {header:?}"
        );
    }
}

fn load_save(cartridge: &mut Cartridge, file: &[u8]) -> Option<SaveTrouble> {
    let saved = SaveFormat::of(cartridge).unwrap().read(file, None);
    cartridge.load_save_data(&saved.data).unwrap();
    saved.trouble
}

/// A file whose banks have these marks. A bank whose mark is 0 is empty.
fn file(marks: &[u8]) -> Vec<u8> {
    let mut file = vec![0; marks.len() * BANK];
    for (bank, &mark) in file.chunks_mut(BANK).zip(marks) {
        bank[1] = mark;
    }
    file
}

#[test]
fn saves_and_states_move_between_any_two_sizes_of_ram() {
    for kind in [SOROM, ETROM, SXROM] {
        let cartridges = kind.cartridges();
        for (source, (save, state)) in kind.stored().iter().enumerate() {
            for mut cartridge in cartridges.iter().cloned() {
                let mut console = Console::with_config(cartridge.clone(), &Config::default());
                console.load_state(state).unwrap();
                // The fixture does not say which of two MMC5 chips had the battery.
                // If the size has not changed, the header is taken to be the same.
                let header = cartridge.header();
                if (source, header.mapper, header.prg_nvram_size) != (0, 5, 2 * BANK) {
                    assert_marks(console.cartridge(), kind.saved, source);
                    assert_marks(console.cartridge(), kind.unsaved, source);
                }

                assert_eq!(load_save(&mut cartridge, save), None, "from {source}");
                assert_marks(&cartridge, kind.saved, source);
            }
        }
    }
}

#[test]
fn progress_survives_a_run_on_each_cartridge_in_turn() {
    for kind in [SOROM, ETROM] {
        let (register, _) = kind.saved[0];
        let cartridges = kind.cartridges();
        let mut save = file(&[1]);
        let pairs = cartridges
            .iter()
            .flat_map(|first| cartridges.iter().map(move |next| [first, next]));
        for (mut cartridge, runs) in pairs.flatten().cloned().zip(1..) {
            load_save(&mut cartridge, &save);
            assert_marks(&cartridge, &[(register, runs)], save.len());
            select_bank(&mut cartridge, kind.unsaved[0].0);
            cartridge.cpu_write(0x6002, runs, 0);
            select_bank(&mut cartridge, register);
            cartridge.cpu_write(0x6001, runs + 1, 0);
            save = cartridge.save_data_in_use().unwrap().to_vec();
        }
    }
}

#[test]
fn other_emulators_files_give_the_bank_with_the_battery() {
    let with_exram = [file(&[SAVE]), vec![0x55; 1024]].concat();
    for (kind, file) in [
        (SOROM, file(&[WORK, SAVE])),
        (SOROM, file(&[SAVE, 0])),
        (ETROM, file(&[SAVE, WORK])),
        (ETROM, file(&[SAVE, 0, 0, 0])),
        (ETROM, with_exram),
    ] {
        for mut cartridge in kind.cartridges() {
            assert_eq!(load_save(&mut cartridge, &file), None);
            match cartridge.save_data().unwrap() {
                data if data.len() == file.len() => assert!(data == file),
                _ => assert_marks(&cartridge, kind.saved, file.len()),
            }
        }
    }
}

#[test]
fn sorom_finds_its_save_in_a_larger_file_and_reports_what_it_cannot_take() {
    for (marks, mark, trouble) in [
        (&[SAVE, 0, 0, 0], SAVE, None),
        (&[WORK, SAVE, 0, 0], SAVE, None),
        // The game set the bank line that SOROM ignores.
        (&[9, WORK, 9, SAVE], SAVE, None),
        // The game erased its save, and the unused banks still have the old one.
        (&[WORK, 9, 0, 9], 0, None),
        (&[1, 2, 3, 4], 3, Some(SaveTrouble::Partial)),
    ] {
        let mut cartridge = SOROM.nes2(0x77);
        assert_eq!(load_save(&mut cartridge, &file(marks)), trouble);
        assert_marks(&cartridge, &[(8, mark)], 0);
    }
}

#[test]
fn a_cartridge_with_one_bank_takes_the_one_with_the_battery() {
    for kind in [SOROM, ETROM] {
        let mut console = Console::with_config(kind.nes2(0x70), &Config::default());
        let state = unpack(&format!("{}.state", kind.fixtures[0]));
        console.load_state(&state).unwrap();
        assert_marks(console.cartridge(), kind.saved, 0);
    }
}
