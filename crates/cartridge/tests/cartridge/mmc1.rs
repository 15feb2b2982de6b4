//! The MMC1 and its boards.

use crate::rig::{File, HORIZONTAL, Rig, VERTICAL, pages_from};

const CONTROL: u16 = 0x8000;
const CHR_0: u16 = 0xA000;
const CHR_1: u16 = 0xC000;
const PRG: u16 = 0xE000;

fn set(rig: &mut Rig, register: u16, value: u8) -> &mut Rig {
    rig.write(&[0, 1, 2, 3, 4].map(|bit| (register, value >> bit & 1)))
}

#[test]
fn prg_modes() {
    let rig = &mut File::new(1, 256, 0).load();
    assert_eq!(set(rig, PRG, 5).prg(), [10, 11, 30, 31]);
    assert_eq!(set(rig, CONTROL, 0x08).prg(), [0, 1, 10, 11]);
    assert_eq!(set(rig, CONTROL, 0x00).prg(), [8, 9, 10, 11]);
    assert_eq!(rig.write(&[(PRG, 1), (PRG, 0x80)]).prg(), [10, 11, 30, 31]);
    assert_eq!(set(rig, PRG, 2).prg(), [4, 5, 30, 31]);
}

#[test]
fn chr_modes_and_mirroring() {
    let rig = &mut File::new(1, 128, 128).load();
    set(rig, CHR_1, 20);
    assert_eq!(set(rig, CHR_0, 3).chr(), pages_from(8));
    assert_eq!(
        set(rig, CONTROL, 0x12).chr(),
        [12, 13, 14, 15, 80, 81, 82, 83]
    );
    assert_eq!(rig.nametables(), VERTICAL);
    assert_eq!(set(rig, CONTROL, 3).nametables(), HORIZONTAL);
    rig.assert_switches_screen(|rig, high| _ = set(rig, CONTROL, high.into()));
}

#[test]
fn a_write_on_the_next_cycle_can_only_reset() {
    let rig = &mut File::new(1, 256, 0).load();
    rig.cpu_write(PRG, 0xFF, 1);
    rig.cpu_write(PRG, 0x00, 2);
    assert_eq!(set(rig, PRG, 3).prg()[0], 6);
    rig.cpu_write(PRG, 0x01, 1000);
    rig.cpu_write(PRG, 0x80, 1001);
    assert_eq!(set(rig, PRG, 4).prg()[0], 8);
}

#[test]
fn ram_can_be_switched_off() {
    let snrom = File::new(1, 256, 0).ram(8);
    assert_eq!(set(&mut snrom.load(), PRG, 0x10).echo(0x6000, 1), None);
    assert_eq!(set(&mut snrom.load(), CHR_0, 0x10).echo(0x6000, 1), None);
    assert_eq!(
        set(&mut snrom.submapper(3).load(), PRG, 0x10).echo(0x6000, 1),
        Some(1)
    );
    let with_chr_rom = File::new(1, 256, 128).ram(8);
    assert_eq!(
        set(&mut with_chr_rom.load(), CHR_0, 0x10).echo(0x6000, 1),
        Some(1)
    );
}

#[test]
fn surom_switches_halves_with_the_fixed_bank() {
    let rig = &mut File::new(1, 512, 0).ram(8).load();
    assert_eq!(rig.prg(), [0, 1, 30, 31]);
    assert_eq!(set(rig, CHR_0, 0x10).prg(), [32, 33, 62, 63]);
    assert_eq!(rig.echo(0x6000, 1), Some(1));
}

#[test]
fn larger_rams_are_banked() {
    // SOROM, SZROM and SXROM; the CHR bank; and where $6000 then lies in the saved game.
    for (file, lines, saved_size, offset) in [
        (File::new(1, 256, 0).ram(8).nvram(8), 0x08, 0x2000, 0),
        (File::new(1, 128, 64).ram(8).nvram(8), 0x10, 0x2000, 0),
        (File::new(1, 512, 0).nvram(32), 0x08, 0x8000, 0x4000),
        (
            File::new(1, 512, 0).ines().battery().with(8, 4),
            0x04,
            0x8000,
            0x2000,
        ),
    ] {
        let rig = &mut file.load();
        rig.write(&[(0x6000, 1)]);
        set(rig, CHR_0, lines).write(&[(0x6000, 2)]);
        let saved = rig.save_data().unwrap();
        assert_eq!(
            (rig.work_ram()[0], saved.len(), saved[offset]),
            (1, saved_size, 2)
        );
    }
}

#[test]
fn serom_has_no_prg_banks() {
    assert_eq!(
        set(&mut File::new(1, 32, 16).submapper(5).load(), PRG, 1).prg(),
        [0, 1, 2, 3]
    );
}

#[test]
fn only_the_fifth_bit_of_a_video_register_needs_the_ppu() {
    let rig = &mut File::new(1, 128, 128).load();
    for _ in 0..4 {
        assert!(!rig.write_needs_ppu(CHR_0, 1));
        rig.write(&[(CHR_0, 1)]);
    }
    assert!(rig.write_needs_ppu(CHR_0, 1) && !rig.write_needs_ppu(PRG, 1));
}
