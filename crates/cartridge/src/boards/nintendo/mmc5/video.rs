//! The PPU's windows, and the tiles that the chip puts in place of the nametable's.

use crate::boards::banks::map_chr_banks;
use crate::{Layer, Memory, RamAccess, Tile, Video as Source};

// The pages of inner RAM. Only ExRAM is RAM on the chip: the other two are nametables that it
// makes up, written out here so that the PPU can read them like any other.
const EXRAM: usize = 0;
const FILL: usize = 1;
const BLANK: usize = 2;
pub(super) const INNER_RAM_SIZE: usize = 3 * 1024;
const ATTRIBUTES: usize = 0x3C0;

// What `$5104` makes of ExRAM. In the first two modes it is the PPU's.
const EXTENDED_ATTRIBUTES: u8 = 1;
const CPU_RAM: u8 = 2;
const CPU_ROM: u8 = 3;

const SPLIT_ON: u8 = 0x80;
const SPLIT_ON_RIGHT: u8 = 0x40;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Video {
    chr_mode: u8,
    /// Eight for sprites, and four for the background. Each has the high bits of its time.
    chr_banks: [u16; 12],
    chr_high_bits: u8,
    background_was_written_last: bool,
    exram_mode: u8,
    nametables: u8,
    /// `$5200-$5202`.
    split: u8,
    split_scroll: u8,
    split_bank: u8,
    // Overheard from `$2000` and `$2001`.
    tall_sprites: bool,
    rendering: bool,
}

impl Video {
    /// The chip also sets `$5104` to 3. That is left out for the sake of programs that never write
    /// it, which other emulators start in mode 0.
    pub(super) fn reset(&mut self) {
        (self.chr_high_bits, self.split, self.split_scroll) = (0, 0, 0);
    }

    pub(super) fn map(&self, memory: &mut Memory) {
        self.map_patterns(memory);
        self.map_exram_and_nametables(memory);
    }

    pub(super) fn write(&mut self, address: u16, value: u8, memory: &mut Memory) {
        match address {
            0x5101 => self.chr_mode = value & 3,
            0x5104 => self.exram_mode = value & 3,
            0x5105 => self.nametables = value,
            0x5106 => page_mut(memory, FILL)[..ATTRIBUTES].fill(value),
            0x5107 => page_mut(memory, FILL)[ATTRIBUTES..].fill((value & 3) * 0x55),
            0x5120..=0x512B => {
                let bank = u16::from_le_bytes([value, self.chr_high_bits]);
                self.chr_banks[usize::from(address - 0x5120)] = bank;
                self.background_was_written_last = address >= 0x5128;
            }
            0x5130 => self.chr_high_bits = value & 3,
            0x5200 => self.split = value,
            0x5201 => self.split_scroll = value,
            0x5202 => self.split_bank = value,
            _ => {}
        }
        match address {
            0x5101 | 0x5120..=0x512B => self.map_patterns(memory),
            0x5104 | 0x5105 => self.map_exram_and_nametables(memory),
            _ => {}
        }
    }

    /// A write that no window took.
    pub(super) fn write_exram(&self, address: u16, value: u8, memory: &mut Memory) {
        if self.exram_mode < CPU_RAM {
            page_mut(memory, EXRAM)[usize::from(address % 0x400)] = value;
        }
    }

    /// The chip decodes the whole address, and so misses writes to the PPU's mirrors.
    #[inline]
    pub(super) fn after_overhearing(mut self, address: u16, value: u8) -> Self {
        match address {
            0x2000 => self.tall_sprites = value & 0x20 != 0,
            0x2001 => self.rendering = value & 0x18 != 0,
            _ => {}
        }
        self
    }

    pub(super) fn overhear(&mut self, address: u16, value: u8, memory: &mut Memory) {
        let before = (self.tall_sprites, self.is_layered());
        *self = self.after_overhearing(address, value);
        if (self.tall_sprites, self.is_layered()) != before {
            self.map_patterns(memory);
        }
    }

    pub(super) fn believes_rendering(&self) -> bool {
        self.rendering
    }

    /// Whether the background has banks of its own.
    fn is_layered(&self) -> bool {
        self.tall_sprites && self.rendering
    }

    fn pages(&self, layer: Layer) -> [usize; 8] {
        let size = 8 >> (self.chr_mode & 3);
        core::array::from_fn(|page| {
            // A bank is chosen by the register of its last page.
            let last = page | (size - 1);
            let register = match layer {
                Layer::Sprites => last,
                Layer::Background => 8 + last % 4,
            };
            usize::from(self.chr_banks[register]) * size + page % size
        })
    }

    /// With small sprites there is one set of banks. With tall ones, `$2007` sees the set that was
    /// written last (`mmc5test_v2`).
    fn map_patterns(&self, memory: &mut Memory) {
        let (background, sprites) = (self.pages(Layer::Background), self.pages(Layer::Sprites));
        let shows_background = self.tall_sprites && self.background_was_written_last;
        let pages = if shows_background {
            background
        } else {
            sprites
        };
        map_chr_banks(memory, pages);
        memory.map_layer(Layer::Background, self.is_layered().then_some(background));
        memory.map_layer(Layer::Sprites, self.is_layered().then_some(sprites));
    }

    fn map_exram_and_nametables(&self, memory: &mut Memory) {
        match self.exram_mode {
            CPU_RAM => memory.map_inner_ram(0x5C00, 1, EXRAM, RamAccess::ReadWrite),
            CPU_ROM => memory.map_inner_ram(0x5C00, 1, EXRAM, RamAccess::ReadOnly),
            _ => memory.unmap(0x5C00, 1),
        }
        for table in 0..4 {
            let address = 0x2000 + table * 0x400;
            match self.nametables >> (table * 2) & 3 {
                page @ (0 | 1) => memory.map_video(address, 1, Source::Nametables, page.into()),
                2 if self.exram_mode < CPU_RAM => {
                    memory.map_video(address, 1, Source::InnerRam, EXRAM);
                }
                choice => {
                    let page = if choice == 2 { BLANK } else { FILL };
                    memory.map_video(address, 1, Source::InnerRam, page);
                    memory.protect_video(address, 1);
                }
            }
        }
    }

    #[inline]
    pub(super) fn extends_attributes(&self) -> bool {
        self.exram_mode == EXTENDED_ATTRIBUTES && self.rendering
    }

    #[inline]
    pub(super) fn splits(&self) -> bool {
        self.split & SPLIT_ON != 0 && self.exram_mode < CPU_RAM && self.rendering
    }

    /// The chip's RAM gives each place on the screen a palette and a bank of its own.
    #[inline]
    pub(super) fn extended_tile<'a>(&self, address: u16, memory: &'a Memory) -> Option<Tile<'a>> {
        self.extends_attributes().then(|| {
            let (table, place) = (usize::from(address) / 1024, usize::from(address) % 1024);
            let extension = memory.inner_ram()[place];
            let bank = self.chr_high_bits << 6 | extension & 0x3F;
            Tile {
                pattern: pattern(bank, memory.video_page(table)[place], memory),
                palette: extension >> 6,
                row: None,
            }
        })
    }

    /// To one side of a column, the chip's RAM is the nametable, with a vertical scroll of its own.
    /// Its fine part works, as on a board in "SL" mode; Nintendo's need it to match the PPU's.
    #[inline]
    pub(super) fn split_tile<'a>(
        &self,
        line: u8,
        column: u8,
        memory: &'a Memory,
    ) -> Option<Tile<'a>> {
        let is_inside = (column >= self.split & 0x1F) == (self.split & SPLIT_ON_RIGHT != 0);
        (self.splits() && is_inside).then(|| {
            // As in the PPU, a scroll that starts in the attributes runs through them.
            let height = if self.split_scroll < 240 { 240 } else { 256 };
            let y = usize::from(self.split_scroll) + usize::from(line);
            let y = y.checked_sub(height).map_or(y, |y| y % 240);
            let (x, exram) = (usize::from(column % 32), memory.inner_ram());
            let attribute = exram[ATTRIBUTES + y / 32 * 8 + x / 4];
            Tile {
                pattern: pattern(self.split_bank, exram[y / 8 * 32 + x], memory),
                palette: attribute >> (y >> 2 & 4 | x & 2) & 3,
                row: Some(y as u8 % 8),
            }
        })
    }
}

fn page_mut(memory: &mut Memory, page: usize) -> &mut [u8] {
    &mut memory.inner_ram_mut()[page * 1024..][..1024]
}

/// A tile of a 4 KiB bank.
#[inline]
fn pattern(bank: u8, tile: u8, memory: &Memory) -> &[u8; 16] {
    let page = memory.chr_page(usize::from(bank) * 4 + usize::from(tile / 64));
    &page.as_chunks().0[usize::from(tile % 64)]
}
