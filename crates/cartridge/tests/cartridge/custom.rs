//! A board from outside the crate.

use nestegg_cartridge::{Board, Cartridge, CustomBoard, Memory};

use crate::rig::{File, Rig};

/// Selects a 32 KiB bank by any write, and reads it back from `$5000`. Also has ROM below that.
#[derive(Clone, Debug, PartialEq)]
struct Readable(u8);

impl Board for Readable {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0x8000, 32, self.0.into());
        memory.map_prg(0x4000, 4, 0);
    }

    fn write(&mut self, _: u16, value: u8, _: u64, memory: &mut Memory) {
        self.0 = value;
        self.map(memory);
    }

    fn read(&self, address: u16, _: &Memory) -> Option<u8> {
        (address == 0x5000).then_some(self.0)
    }
}

impl CustomBoard for Readable {
    fn save(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn restored(&self, saved: &[u8]) -> Option<Self> {
        saved.first().copied().map(Self)
    }
}

fn plugged_in() -> Rig {
    let file = File::new(250, 128, 8).bytes();
    let cartridge = Cartridge::with_board(&file, Readable(0)).unwrap();
    Rig {
        cartridge,
        cycle: 0,
    }
}

#[test]
fn it_is_mapped_read_and_cloned() {
    let mut rig = plugged_in();
    let mut copy = rig.cartridge.clone();
    assert_eq!((rig.echo(0x5000, 2), rig.prg()), (Some(2), [8, 9, 10, 11]));
    // Bank 4 is bank 0 again, so only the register differs.
    assert_ne!(rig.write(&[(0x5000, 4)]).cartridge, copy);
    copy.clone_from(&rig);
    assert_eq!(rig.cartridge, copy);
}

#[test]
fn its_rom_cannot_hide_the_consoles_registers() {
    let seen = [0x4016, 0x4400].map(|address| plugged_in().read_rom(address));
    assert_eq!(seen, [None, Some(1)]);
}

#[cfg(feature = "serde")]
#[test]
fn its_registers_are_in_the_state() {
    let state = plugged_in().write(&[(0x5000, 3)]).state();
    let mut rig = plugged_in();
    rig.restore(state.clone()).unwrap();
    assert_eq!(rig.prg(), [12, 13, 14, 15]);
    assert!(File::new(0, 128, 8).load().restore(state).is_err());
}
