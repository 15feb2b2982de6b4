//! UNROM 512 and its flash.

use crate::rig::{FOUR_SCREEN, File, Rig};

const KEY: [(u16, u8); 4] = [(0xC000, 1), (0x9555, 0xAA), (0xC000, 0), (0xAAAA, 0x55)];

pub(crate) fn flashable() -> File {
    File::new(30, 512, 0).ines().battery()
}

fn command(rig: &mut Rig, code: u8) -> &mut Rig {
    rig.write(&KEY).write(&[(0xC000, 1), (0x9555, code)])
}

pub(crate) fn program(rig: &mut Rig, bank: u8, address: u16, value: u8) -> Option<u8> {
    command(rig, 0xA0)
        .write(&[(0xC000, bank)])
        .echo(address, value)
}

#[test]
fn the_latch_selects_prg_and_chr_ram() {
    let mut rig = flashable().load();
    rig.write(&[(0xC000, 0x73), (0x8000, 0)]).ppu_write(0, 7);
    assert_eq!(rig.prg(), [38, 39, 62, 63]);
    assert_eq!(rig.write(&[(0xC000, 0x20)]).ppu_read(0), 0);
    assert_eq!(rig.write(&[(0xC000, 0x60)]).ppu_read(0), 7);
}

#[test]
fn four_screens_lie_in_the_last_chr_bank() {
    let mut rig = flashable().with(6, 9).load();
    assert_eq!(rig.nametables(), FOUR_SCREEN);
    rig.ppu_write(0x3400, 7);
    rig.write(&[(0xC000, 0x60)]);
    assert_eq!((rig.ppu_read(0x1400), rig.ppu_read(0x2400)), (7, 0));
}

#[test]
fn programming_needs_the_key_and_only_clears_bits() {
    let rig = &mut flashable().load();
    let untouched = rig.cartridge.clone();
    assert_eq!(rig.echo(0x8010, 0), Some(0xFF));
    assert_eq!(program(rig, 5, 0x8010, 0xF0), Some(0xF0));
    assert_eq!(program(rig, 5, 0x8010, 0x3F), Some(0x30));
    assert_eq!(rig.save_data().unwrap()[5 * 0x4000 + 0x10], 0x30);
    assert_eq!(untouched.save_data().unwrap(), &flashable().bytes()[16..]);
    assert_eq!(rig.rom_hash(), untouched.rom_hash());

    let mut tomorrow = flashable().load();
    tomorrow.load_save_data(rig.save_data().unwrap()).unwrap();
    assert_eq!(tomorrow.write(&[(0xC000, 5)]).cpu_read(0x8010), Some(0x30));
}

#[test]
fn erasing_fills_a_sector_or_the_chip() {
    let rig = &mut flashable().load();
    command(rig, 0x80)
        .write(&KEY)
        .write(&[(0xC000, 2), (0x9123, 0x30)]);
    let seen = [0x8C00, 0x9000, 0x9C00, 0xA000].map(|address| rig.cpu_read(address).unwrap());
    assert_eq!(seen, [35, 0xFF, 0xFF, 40]);
    command(command(rig, 0x80), 0x10);
    assert!(rig.save_data().unwrap().iter().all(|&byte| byte == 0xFF));
}

#[test]
fn the_chip_names_itself() {
    let rig = &mut flashable().load();
    command(rig, 0x90);
    assert_eq!(
        (rig.cpu_read(0x8000), rig.cpu_read(0x8001)),
        (Some(0xBF), Some(0xB7))
    );
    assert_eq!(rig.write(&[(0x8000, 0xF0)]).prg(), [2, 3, 62, 63]);
}

#[test]
fn without_the_battery_bit_the_program_is_rom() {
    let rig = &mut File::new(30, 512, 0).submapper(1).load();
    assert_eq!(program(rig, 5, 0x8010, 0), Some(0xFF));
    assert_eq!(rig.save_data(), None);
}
