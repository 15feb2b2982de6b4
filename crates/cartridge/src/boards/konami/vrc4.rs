//! Mappers 21, 22, 23 and 25: Konami's VRC4, and the VRC2, which lacks its counter, its second PRG
//! layout and its single screens. The boards differ in which two address lines pick a register.

use super::irq::VrcIrq;
use crate::boards::banks::{map_chr_banks, map_prg_banks, set_nibble, two_and_last_two};
use crate::{AdvancedBoard, Board, Header, IrqForecast, Memory, Mirroring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc4 {
    prg_banks: [u8; 2],
    prg_swapped: bool,
    chr_banks: [u16; 8],
    /// Until it is written, the header's applies, as in other emulators.
    mirroring: Option<u8>,
    /// The VRC2's pins for an EEPROM, which on Contra's board are joined into one bit of memory.
    loopback: bool,
    counter: VrcIrq,
}

fn is_vrc2(header: &Header) -> bool {
    header.mapper == 22 || header.submapper >= 3
}

/// The address as the chip sees it: `$x000` to `$x003`.
#[inline]
fn register(address: u16, header: &Header) -> u16 {
    let [low_lines, high_lines] = match header.mapper {
        21 => [[0x02, 0x04], [0x40, 0x80]],
        22 => [[0x02, 0x01]; 2],
        23 => [[0x01, 0x02], [0x04, 0x08]],
        _ => [[0x02, 0x01], [0x08, 0x04]],
    };
    let [a0, a1] = match header.submapper {
        1 | 3 => low_lines,
        2 | 4 => high_lines,
        // Games leave the other board's lines low, so both can be listened to at once.
        _ => [0, 1].map(|pin| low_lines[pin] | high_lines[pin]),
    };
    address & 0xF000 | u16::from(address & a1 != 0) << 1 | u16::from(address & a0 != 0)
}

impl Vrc4 {
    fn map_prg(&self, memory: &mut Memory) {
        map_prg_banks(memory, two_and_last_two(self.prg_banks, self.prg_swapped));
    }

    fn map_video(&self, memory: &mut Memory) {
        // Mapper 22 leaves the lowest CHR line unconnected.
        let shift = u16::from(memory.header().mapper == 22);
        map_chr_banks(memory, self.chr_banks.map(|bank| bank >> shift));
        if let Some(bits) = self.mirroring {
            memory.set_mirroring(Mirroring::from_vrc_bits(bits));
        }
    }

    fn write_chr(&mut self, register: u16, value: u8, is_vrc2: bool) {
        let bank = &mut self.chr_banks[usize::from((register - 0xB000) >> 11 | register >> 1 & 1)];
        set_nibble(bank, register & 1, value);
        if register & 1 != 0 && !is_vrc2 {
            set_nibble(bank, 2, value >> 4 & 1);
        }
    }
}

impl Board for Vrc4 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        self.map_video(memory);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let header = memory.header();
        let (is_vrc2, changes_video) = (
            is_vrc2(header),
            self.write_needs_ppu(address, value, memory),
        );
        // Wai Wai World, a VRC2 game, writes $FF and must not get a single screen.
        let may_be_vrc2 = header.submapper == 0 && value == 0xFF;
        // Every licensed game that uses these lines of mapper 23 has a VRC2.
        let is_on_vrc2_lines = (header.mapper, header.submapper, address & 0x0C) == (23, 0, 0);
        let latch = &mut self.counter.latch;
        match register(address, header) {
            0x6000..0x7000 => self.loopback = value & 1 != 0,
            0x8000..0x9000 => self.prg_banks[0] = value & 31,
            0x9000..0xA000 if is_vrc2 => self.mirroring = Some(value & 1),
            0x9002 if !is_on_vrc2_lines => self.prg_swapped = value & 2 != 0,
            0x9000..=0x9002 => self.mirroring = Some(if may_be_vrc2 { 1 } else { value }),
            0xA000..0xB000 => self.prg_banks[1] = value & 31,
            register @ 0xB000..0xF000 => self.write_chr(register, value, is_vrc2),
            _ if is_vrc2 => {}
            0xF000 => *latch = *latch & 0xF0 | value & 0x0F,
            0xF001 => *latch = *latch & 0x0F | value << 4,
            0xF002 => self.counter.write_control(value),
            0xF003 => self.counter.acknowledge(),
            _ => {}
        }
        if changes_video {
            self.map_video(memory);
        }
        if (0x8000..0xB000).contains(&address) {
            self.map_prg(memory);
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address >> 12, 0x9 | 0xB..=0xE)
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.counter.irq()
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq()
    }
}

impl AdvancedBoard for Vrc4 {
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        address >> 12 == 0x6 && is_vrc2(memory.header()) && memory.work_ram().is_empty()
    }

    fn live_read(&mut self, _: u16, open_bus: u8, _: u64, _: &mut Memory) -> u8 {
        open_bus & !1 | u8::from(self.loopback)
    }
}
