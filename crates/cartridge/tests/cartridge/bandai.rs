//! Bandai's boards.

use nestegg_cartridge::PpuEvent;

use crate::rig::{File, HORIZONTAL, Rig, SINGLE, VERTICAL, pages_from};

#[test]
fn the_fcg_and_lz93d50_answer_at_their_own_addresses() {
    for (submapper, base, answers) in [
        (0, 0x6000, true),
        (0, 0x8000, true),
        (4, 0x7FF0, true),
        (4, 0x8000, false),
        (5, 0x6000, false),
        (5, 0xFFF0, true),
    ] {
        let mut rig = File::new(16, 256, 256).submapper(submapper).load();
        rig.write(&[(base + 3, 200), (base + 8, 5), (base + 9, 1)]);
        let expected = if answers {
            ([10, 11, 30, 31], 200, HORIZONTAL)
        } else {
            ([0, 1, 30, 31], 0, VERTICAL)
        };
        assert_eq!((rig.prg(), rig.chr()[3], rig.nametables()), expected);
    }
}

#[test]
fn only_the_lz93d50_latches_its_count() {
    for (submapper, base, cycles) in [(4, 0x6000, 0x02FD), (5, 0x8000, 0x00FD)] {
        let mut rig = File::new(16, 32, 8).submapper(submapper).load();
        rig.write(&[(base + 12, 1), (base + 10, 1), (base + 12, 2)]);
        // Four cycles have been counted by the last of those writes.
        assert_eq!(rig.cycles_to_irq(), Some(cycles));
        assert!(!rig.write(&[(base + 10, 0)]).irq());
    }
}

/// A game's side of the I²C bus, with the clock at bit 5 of `$800D` or bit 3 of `$8000`.
struct Bus<'a>(&'a mut Rig, bool);

impl Bus<'_> {
    fn set(&mut self, clock: u8, data: u8) {
        if self.1 {
            self.0.write(&[(0x800D, data << 6), (0x8000, clock << 3)]);
        } else {
            self.0.write(&[(0x800D, data << 6 | clock << 5)]);
        }
    }

    /// Turns the data line over while the clock is high: to 0 to start, or to 1 to stop.
    fn mark(&mut self, data: u8) -> &mut Self {
        for (clock, data) in [(0, 1 - data), (1, 1 - data), (1, data), (0, data)] {
            self.set(clock, data);
        }
        self
    }

    fn bit(&mut self, data: u8) -> u8 {
        self.set(0, data);
        self.set(1, data);
        let seen = self.0.read(0x6000);
        assert_eq!(seen & 0xE7, 0x60, "the other lines are open");
        self.set(0, data);
        seen >> 4 & 1
    }

    fn byte(&mut self, byte: u8) -> u8 {
        (0..8)
            .rev()
            .fold(0, |seen, bit| seen << 1 | self.bit(byte >> bit & 1))
    }

    fn send(&mut self, bytes: &[u8]) -> &mut Self {
        self.mark(0);
        for &byte in bytes {
            self.byte(byte);
            assert_eq!(self.bit(1), 0, "{byte:02X} is not acknowledged");
        }
        self
    }

    fn receive_two(&mut self) -> [u8; 2] {
        [0, 1].map(|is_last| (self.byte(0xFF), self.bit(is_last)).0)
    }
}

#[test]
fn a_24c02_keeps_256_bytes_without_a_battery_bit() {
    let mut rig = File::new(16, 32, 8).ines().load();
    let mut bus = Bus(&mut rig, false);
    bus.send(&[0xA0, 0x96, 0x12, 0xC4, 0x56]).mark(1);
    assert_eq!(
        bus.send(&[0xA0, 0x96]).send(&[0xA1]).receive_two(),
        [0x12, 0xC4]
    );
    bus.mark(1).mark(0).byte(0x50);
    assert_eq!(bus.bit(1), 1, "that is another chip's address");
    let saved = rig.save_data().unwrap();
    assert_eq!(
        (saved.len(), &saved[0x90..0x98]),
        (256, &[0x56, 0, 0, 0, 0, 0, 0x12, 0xC4][..])
    );
    assert_eq!(File::new(16, 32, 8).submapper(5).load().save_data(), None);
}

#[test]
fn turning_to_read_an_acknowledgement_does_not_end_the_command() {
    for clock_high in [0x20, 0x60] {
        let mut rig = File::new(16, 32, 8).ines().load();
        let mut bus = Bus(&mut rig, false);
        bus.mark(0);
        for byte in [0xA0, 7, 0x77] {
            bus.byte(byte);
            let writes = [clock_high & 0x40, clock_high, clock_high | 0x80];
            bus.0.write(&writes.map(|value| (0x800D, value)));
            assert_eq!(bus.0.read(0x6000) & 0x10, 0);
            bus.set(0, 0);
        }
        assert_eq!(rig.save_data().unwrap()[7], 0x77);
    }
}

#[test]
fn an_x24c01_takes_its_address_in_the_command() {
    for (mapper, on_cartridge, start) in [(159, false, 0), (157, true, 256)] {
        let mut rig = File::new(mapper, 32, 0).load();
        let mut bus = Bus(&mut rig, on_cartridge);
        bus.send(&[0x45 << 1, 0x9A, 0x3B]).mark(1);
        assert_eq!(bus.send(&[0x45 << 1 | 1]).receive_two(), [0x9A, 0x3B]);
        let saved = rig.save_data().unwrap();
        assert_eq!((saved.len(), saved[start + 0x46]), (start + 128, 0x3B));
    }
}

#[test]
fn the_datach_has_a_24c02_of_its_own() {
    let mut rig = File::new(157, 256, 0).load();
    Bus(&mut rig, false).send(&[0xA0, 7, 0x77]).mark(1);
    assert_eq!(rig.save_data().unwrap()[7], 0x77);
}

#[test]
fn famicom_jump_2_has_an_outer_bank_and_ram() {
    let mut rig = File::new(153, 512, 0).nvram(8).load();
    assert_eq!(
        rig.write(&[(0x8008, 2), (0x8002, 1)]).prg(),
        [36, 37, 62, 63]
    );
    assert_eq!(rig.echo(0x6000, 1), None);
    assert_eq!(
        rig.write(&[(0x800D, 0x20), (0x8009, 3)]).echo(0x6000, 1),
        Some(1)
    );
    assert_eq!(rig.nametables(), SINGLE);
}

#[test]
fn oeka_kids_has_tiles_for_each_quarter_of_the_screen() {
    let mut rig = File::new(96, 128, 32).load();
    rig.write(&[(0x8002, 6)]);
    for address in [0x0000, 0x2200, 0x2300] {
        rig.ppu_event(PpuEvent::Address(address));
    }
    assert_eq!(
        (rig.prg(), rig.chr()),
        ([8, 9, 10, 11], [24, 25, 26, 27, 28, 29, 30, 31])
    );
    for address in [0x1000, 0x2D00] {
        rig.ppu_event(PpuEvent::Address(address));
    }
    assert_eq!(rig.chr()[0], 20);
}

#[test]
fn karaoke_studio_switches_between_two_roms() {
    let mut rig = File::new(188, 256, 8).load();
    assert_eq!(rig.write(&[(0xC002, 0x12)]).prg(), [4, 5, 14, 15]);
    assert_eq!(rig.write(&[(0xC002, 0x22)]).prg(), [20, 21, 14, 15]);
    assert_eq!(
        (rig.nametables(), rig.chr(), rig.read(0x6000)),
        (HORIZONTAL, pages_from(0), 0x63)
    );
    assert_eq!(
        File::new(188, 128, 0)
            .load()
            .write(&[(0xC002, 2)])
            .cpu_read(0x8000),
        None
    );
}
