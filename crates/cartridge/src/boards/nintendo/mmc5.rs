//! Mapper 5: the MMC5, with banks of four sizes, a KiB of its own RAM, a scanline counter, a
//! multiplier and three sound channels. The later MMC5A's timer and pins are left out.

mod prg;
mod scanlines;
mod video;

use nestegg_apu::expansion;

use crate::{
    AdvancedBoard, Board, Header, InnerRam, IrqForecast, Memory, PpuEvent, Sound, Substitution,
    Tile, Watch,
};
use prg::Prg;
use scanlines::Scanlines;
use video::Video;

const OAM_DMA: u16 = 0x4014;
const NMI_VECTOR: u16 = 0xFFFA;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Mmc5 {
    prg: Prg,
    video: Video,
    scanlines: Scanlines,
    multiplier: Multiplier,
    sound: expansion::Mmc5,
}

/// `$5205` and `$5206`: written as two factors, and read as their product.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Multiplier {
    factors: [u8; 2],
}

impl Default for Multiplier {
    fn default() -> Self {
        Self { factors: [0xFF; 2] }
    }
}

impl Multiplier {
    pub(crate) fn write(&mut self, address: u16, value: u8) {
        self.factors[usize::from(address == 0x5206)] = value;
    }

    pub(crate) fn read(self, address: u16) -> u8 {
        let [one, other] = self.factors.map(u16::from);
        (one * other).to_le_bytes()[usize::from(address == 0x5206)]
    }
}

impl Mmc5 {
    /// OAM DMA and switching rendering on both restart the count of lines.
    fn overhear(&mut self, address: u16, value: u8, memory: &mut Memory) {
        let was_rendering = self.video.believes_rendering();
        self.video.overhear(address, value, memory);
        if address == OAM_DMA || self.video.believes_rendering() && !was_rendering {
            self.scanlines.restart();
        }
    }

    fn map_prg(&self, memory: &mut Memory) {
        self.prg.map(memory);
        memory.watch_reads(NMI_VECTOR & 0xFC00, 1);
        if self.sound.takes_reads() {
            memory.watch_reads(0x8000, 16);
        }
    }
}

impl Board for Mmc5 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        self.video.map(memory);
        memory.watch_ppu(Watch::Scanlines);
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address {
            0x5000..=0x5015 => {
                self.sound.write(address, value);
                if address == 0x5010 {
                    self.map_prg(memory);
                }
            }
            0x5100 | 0x5102 | 0x5103 | 0x5113..=0x5117 => {
                self.prg.write(address, value);
                self.map_prg(memory);
            }
            0x5203 => self.scanlines.target = value,
            0x5204 => self.scanlines.irq_enabled = value & 0x80 != 0,
            0x5205 | 0x5206 => self.multiplier.write(address, value),
            0x5C00..=0x5FFF => {
                // While the PPU has the RAM, a write arrives whole only during the picture.
                let value = if self.scanlines.is_in_frame() {
                    value
                } else {
                    0
                };
                self.video.write_exram(address, value, memory);
            }
            _ => self.video.write(address, value, memory),
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address, 0x5101 | 0x5104..=0x5107 | 0x5120..=0x5130 | 0x5200..=0x5204 | 0x5C00..=0x5FFF)
    }

    fn read(&self, address: u16, _: &Memory) -> Option<u8> {
        match address {
            0x5204 => Some(self.scanlines.status()),
            0x5205 | 0x5206 => Some(self.multiplier.read(address)),
            _ => self.sound.peek(address),
        }
    }

    /// The chip notices that the CPU's clock has stopped.
    fn reset(&mut self) {
        self.prg.reset();
        self.video.reset();
        self.scanlines.irq_enabled = false;
        self.sound.write(0x5010, 0);
    }

    fn irq(&self) -> bool {
        self.scanlines.is_pending && self.scanlines.irq_enabled || self.sound.irq()
    }

    /// Every change of `$5204` is forecast, so that a loop which polls it can be skipped.
    fn next_irq(&self) -> IrqForecast {
        IrqForecast::AfterLines(self.scanlines.lines_to_change())
    }
}

impl AdvancedBoard for Mmc5 {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        match address {
            0x5010 | 0x5015 => true,
            0x5204 => self.scanlines.is_pending,
            0x8000..0xC000 => self.sound.takes_reads(),
            NMI_VECTOR | 0xFFFB => self.scanlines.status() != 0,
            _ => false,
        }
    }

    fn live_read(&mut self, address: u16, open_bus: u8, _: u64, memory: &mut Memory) -> u8 {
        let value = memory.read(address).or_else(|| self.read(address, memory));
        let value = value.unwrap_or(open_bus);
        match address {
            0x5010 => self.sound.acknowledge(),
            0x5204 => self.scanlines.is_pending = false,
            0x8000..0xC000 => self.sound.take_sample(value),
            NMI_VECTOR.. => self.scanlines.restart(),
            _ => {}
        }
        value
    }

    fn read_needs_ppu(&self, address: u16) -> bool {
        address >= NMI_VECTOR
    }

    fn inner_ram(&self, _: &Header) -> InnerRam {
        InnerRam::Volatile(video::INNER_RAM_SIZE)
    }

    #[expect(
        clippy::inline_always,
        reason = "each caller reports one kind of event"
    )]
    #[inline(always)]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        match event {
            PpuEvent::RegisterWritten { address, value } => self.overhear(address, value, memory),
            PpuEvent::LineStarted => self.scanlines.start_line(),
            PpuEvent::RenderingStopped => self.scanlines.stop(),
            _ => {}
        }
    }

    fn heeds_ppu_write(&self, address: u16, value: u8) -> bool {
        self.video.after_overhearing(address, value) != self.video
    }

    #[inline]
    fn substitution(&self) -> Substitution {
        if self.video.splits() {
            Substitution::ByLine
        } else if self.video.extends_attributes() {
            Substitution::ByAddress
        } else {
            Substitution::None
        }
    }

    #[inline]
    fn substitute_tile<'a>(
        &self,
        address: u16,
        line: u8,
        column: u8,
        memory: &'a Memory,
    ) -> Option<Tile<'a>> {
        let split = self.video.split_tile(line, column, memory);
        split.or_else(|| self.video.extended_tile(address, memory))
    }

    fn play(&mut self, sound: &mut Sound<'_>, _: &mut Memory) {
        self.sound.play(sound);
    }

    fn needs_sound(&self, address: u16) -> bool {
        matches!(address, 0x5000..=0x5015 | 0x8000..0xC000)
    }
}
