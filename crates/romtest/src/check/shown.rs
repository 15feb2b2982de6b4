//! Checks of the picture: unwritten video memory, unsafe colours and hidden sprites.

mod bands;
mod hidden;

use nestegg::ppu::{Control, Mask};
use nestegg::{AccessKind, BusCycle, Console};

use super::banks::Banks;
use super::{Findings, Kind, Moment, Seen};
use crate::Place;
use crate::observe::register::{OAM_ADDR, OAM_DATA, OAM_DMA, PPU_DATA, PPU_MASK};
use crate::observe::{rendering_is_on, unmirrored};

use bands::{Band, Bands, SAFE_LINES};
use hidden::HiddenSprites;

/// One frame in this many is looked at. A fault must be in two of them in a row, since nobody sees
/// a single frame as the picture comes on.
const SAMPLE_FRAMES: u64 = 4;
const FORBIDDEN_COLOUR: u8 = 0x0D;
const PALETTES: u16 = 0x3F00;
/// A sprite with this Y or more is below the picture, whatever its other bytes hold.
const HIDDEN_Y: u8 = 0xEF;

/// Something that is shown, and should not be.
#[derive(Clone, Copy, Debug)]
enum Flaw {
    Unwritten(&'static str, u16),
    UnwrittenSprite(usize),
    UnsetBank(u16),
}

#[derive(Clone, Debug)]
pub(super) struct Shown {
    /// For each 16 bytes of the cartridge's video RAM, a bit for each that has been written.
    written: Vec<u16>,
    /// Who last wrote each entry of the palettes.
    palette: [Option<Moment>; 32],
    oam_written: [bool; 256],
    oam_address: u8,
    /// The instruction that last wrote to OAM, or started OAM DMA.
    oam_filled_by: Place,
    hidden_sprites: HiddenSprites,
    bands: Bands,
    /// The instruction that last turned the picture on.
    turned_on_by: Place,
    was_on: bool,
    /// Of the kinds of [`Flaw`], those that the last sample had, and those that are reported.
    seen_before: [bool; 3],
    is_reported: [bool; 3],
}

impl Shown {
    pub(super) fn new(console: &Console) -> Self {
        Self {
            written: Vec::new(),
            palette: [None; 32],
            oam_written: [false; 256],
            oam_address: 0,
            oam_filled_by: Place::default(),
            hidden_sprites: HiddenSprites::new(),
            bands: Bands::new(console),
            turned_on_by: Place::default(),
            was_on: rendering_is_on(console),
            seen_before: [false; 3],
            is_reported: [false; 3],
        }
    }

    pub(super) fn observe(&mut self, seen: &Seen) {
        let BusCycle {
            kind,
            address,
            value,
            ..
        } = seen.step.last();
        self.bands.observe(seen, is_sampled(seen.frame));
        match (kind, unmirrored(address)) {
            // The write has not yet moved the address on.
            (AccessKind::Write, PPU_DATA) => {
                self.write(seen.console.ppu().vram_address() % 0x4000, seen);
            }
            (AccessKind::Write, OAM_ADDR) => self.oam_address = value,
            (AccessKind::Write, OAM_DATA) => {
                self.oam_written[usize::from(self.oam_address)] = true;
                self.oam_address = self.oam_address.wrapping_add(1);
                self.oam_filled_by = seen.step.place;
            }
            (AccessKind::Write, OAM_DMA) => {
                self.oam_written.fill(true);
                self.oam_filled_by = seen.step.place;
            }
            (AccessKind::Write, PPU_MASK) => {
                let is_on = rendering_is_on(seen.console);
                if !std::mem::replace(&mut self.was_on, is_on) {
                    self.turned_on_by = seen.step.place;
                }
            }
            _ => {}
        }
    }

    fn write(&mut self, address: u16, seen: &Seen) {
        if address >= PALETTES {
            let entry = usize::from(address % 32);
            self.palette[if entry % 4 == 0 { entry % 16 } else { entry }] = Some(seen.at_end());
        } else if let Some(offset) = seen.console.cartridge().video_ram_offset(address) {
            self.written
                .resize(self.written.len().max(offset / 16 + 1), 0);
            self.written[offset / 16] |= 1 << (offset % 16);
        }
    }

    /// Whether the game has set its palettes to black, so that no fault in the picture can be seen.
    pub(super) fn is_faded(&self, console: &Console) -> bool {
        let is_black = |colour: u8| colour % 16 >= 0x0E || matches!(colour, 0x0D | 0x1D);
        let mut entries = console.ppu().palette_ram().into_iter().zip(&self.palette);
        self.palette[1..].iter().any(Option::is_some)
            && entries.all(|(colour, writer)| is_black(colour) || writer.is_none())
    }

    pub(super) fn end_frame(
        &mut self,
        console: &Console,
        frame: u64,
        banks: &Banks,
        findings: &mut Findings,
    ) {
        if rendering_is_on(console) {
            self.oam_address = 0;
        }
        self.hidden_sprites.follow(console);
        if is_sampled(frame) {
            if self.is_faded(console) || !self.bands.shows_sprites() {
                self.hidden_sprites = HiddenSprites::new();
            }
            let at = Moment::now(console, frame, self.oam_filled_by);
            self.hidden_sprites
                .report(console, &self.bands, at, findings);
            let mut picture = Picture::new(self, console, banks);
            picture.look_at_background();
            picture.look_at_sprites();
            let (flaws, colours) = (picture.flaws, picture.colours);
            self.report_colour(console, colours, findings);
            self.report_flaws(console, frame, flaws, findings);
        }
        self.bands.start_frame(console);
    }

    fn report_colour(&self, console: &Console, colours: u32, findings: &mut Findings) {
        let (ppu, is_shown) = (console.ppu(), |entry: &usize| {
            (colours | 1) >> entry & 1 != 0
        });
        let entries = ppu.palette_ram();
        for entry in (0..32)
            .filter(is_shown)
            .filter(|&entry| entries[entry] == FORBIDDEN_COLOUR)
        {
            if let Some(at) = self.palette[entry].filter(|_| !ppu.mask().contains(Mask::GREYSCALE))
            {
                findings.add_once(Kind::ForbiddenColour, at, |_| {
                    format!(
                        "writes colour $0D to ${:04X}, and it is shown; some televisions lose \
                         the picture over it, so use $0F for black",
                        usize::from(PALETTES) + entry
                    )
                });
            }
        }
    }

    fn report_flaws(
        &mut self,
        console: &Console,
        frame: u64,
        flaws: [Option<Flaw>; 3],
        findings: &mut Findings,
    ) {
        let at = Moment::now(console, frame, self.turned_on_by);
        for (index, flaw) in flaws.into_iter().enumerate() {
            let lasts = std::mem::replace(&mut self.seen_before[index], flaw.is_some());
            let Some(flaw) = flaw.filter(|_| lasts && !self.is_reported[index]) else {
                continue;
            };
            self.is_reported[index] = true;
            let (kind, what) = match flaw {
                Flaw::Unwritten(what, address) => (
                    Kind::UninitVram,
                    format!(
                        "{what} at ${address:04X}, which nothing has written; clear it at start-up"
                    ),
                ),
                Flaw::UnwrittenSprite(sprite) => (
                    Kind::UninitOam,
                    format!("sprite {sprite}, which nothing has written; copy a page to OAM first"),
                ),
                Flaw::UnsetBank(address) => (
                    Kind::UnsetBank,
                    format!(
                        "the pattern at ${address:04X} before its bank is selected; select it first"
                    ),
                ),
            };
            findings.add_once(kind, at, |_| {
                format!("turns on a picture that shows {what}")
            });
        }
    }
}

fn is_sampled(frame: u64) -> bool {
    frame % SAMPLE_FRAMES == SAMPLE_FRAMES - 1
}

/// One frame, as it is being looked at.
struct Picture<'a> {
    shown: &'a Shown,
    console: &'a Console,
    banks: &'a Banks,
    /// For each KiB of the PPU's addresses, where it leads in video RAM.
    pages: [Option<usize>; 12],
    /// For each pattern that has been looked at, a bit for each of its colours.
    patterns: [u8; 512],
    is_faded: bool,
    /// A bit for each entry of the palettes that is shown.
    colours: u32,
    /// The first of each kind.
    flaws: [Option<Flaw>; 3],
}

impl<'a> Picture<'a> {
    fn new(shown: &'a Shown, console: &'a Console, banks: &'a Banks) -> Self {
        let page = |page: usize| console.cartridge().video_ram_offset(page as u16 * 0x400);
        Self {
            shown,
            console,
            banks,
            pages: std::array::from_fn(page),
            patterns: [0; 512],
            is_faded: shown.is_faded(console),
            colours: 0,
            flaws: [None; 3],
        }
    }

    fn note(&mut self, flaw: Flaw) {
        let index = match flaw {
            Flaw::Unwritten(..) => 0,
            Flaw::UnwrittenSprite(_) => 1,
            Flaw::UnsetBank(_) => 2,
        };
        if !self.is_faded {
            self.flaws[index].get_or_insert(flaw);
        }
    }

    /// The bits of the bytes that have been written, among the 16 around an address.
    fn written_around(&self, address: u16) -> u16 {
        let Some(page) = self.pages[usize::from(address / 0x400)] else {
            return u16::MAX;
        };
        let row = (page + usize::from(address % 0x400)) / 16;
        self.shown.written.get(row).copied().unwrap_or(0)
    }

    fn is_written(&self, address: u16) -> bool {
        self.written_around(address) >> (address % 16) & 1 != 0
    }

    /// A bit for each of the four colours that a pattern has.
    fn colours_of(&mut self, address: u16) -> u8 {
        let known = self.patterns[usize::from(address / 16)];
        if known != 0 {
            return known;
        }
        let cartridge = self.console.cartridge();
        if self.written_around(address) != u16::MAX {
            self.note(Flaw::Unwritten("the pattern", address));
        } else if self.banks.has_unset_patterns() && self.banks.is_pattern_unset(cartridge, address)
        {
            self.note(Flaw::UnsetBank(address));
        }
        let plane = |start: u16| {
            u64::from_le_bytes(std::array::from_fn(|row| {
                cartridge.ppu_read(start + row as u16)
            }))
        };
        let (low, high) = (plane(address), plane(address + 8));
        let pixels = [!low & !high, low & !high, !low & high, low & high];
        let colours = (0..4)
            .map(|colour| u8::from(pixels[colour] != 0) << colour)
            .sum();
        self.patterns[usize::from(address / 16)] = colours;
        colours
    }

    fn look_at_background(&mut self) {
        let shown = self.shown;
        for (band, row) in shown.bands.tile_rows() {
            self.look_at_row(band, row);
        }
        self.look_at_palettes();
    }

    /// `row` is the PPU's address of the row's first tile.
    fn look_at_row(&mut self, band: &Band, mut row: u16) {
        let cartridge = self.console.cartridge();
        let table = if band.control.contains(Control::BACKGROUND_AT_1000) {
            0x1000
        } else {
            0
        };
        for column in 0..32 + u16::from(band.fine_x > 0) {
            let tile = 0x2000 | row & 0x0FFF;
            let attribute = 0x23C0 | row & 0x0C00 | row >> 4 & 0x38 | row >> 2 & 7;
            let shift = row >> 4 & 4 | row & 2;
            row = if row % 32 == 31 {
                row ^ 0x041F
            } else {
                row + 1
            };
            if column == 0 && !band.mask.contains(Mask::BACKGROUND_LEFT) {
                continue;
            }
            if !self.is_written(tile) {
                self.note(Flaw::Unwritten("the tile", tile));
                continue;
            }
            let colours = self.colours_of(table + u16::from(cartridge.ppu_read(tile)) * 16);
            if colours > 1 && !self.is_written(attribute) && self.attributes_matter(colours) {
                self.note(Flaw::Unwritten("the attribute", attribute));
            }
            let palette = cartridge.ppu_read(attribute) >> shift & 3;
            self.colours |= u32::from(colours & 1) | u32::from(colours & !1) << (palette * 4);
        }
    }

    fn attributes_matter(&self, colours: u8) -> bool {
        let entries = self.console.ppu().palette_ram();
        let differs = |entry: usize| {
            self.shown.palette[entry].is_none() || entries[entry] != entries[entry % 4]
        };
        (1..16).any(|entry| entry % 4 != 0 && colours >> (entry % 4) & 1 != 0 && differs(entry))
    }

    fn look_at_sprites(&mut self) {
        let shown = self.shown;
        let (sprites, _) = self.console.ppu().oam().as_chunks::<4>();
        for (index, &[y, tile, attributes, _]) in sprites.iter().enumerate() {
            let written = &shown.oam_written[index * 4..][..4];
            if written[0] && y >= HIDDEN_Y {
                continue;
            }
            if written.contains(&false) {
                if shown.bands.shows_sprites() {
                    self.note(Flaw::UnwrittenSprite(index));
                }
                continue;
            }
            let line = u16::from(y) + 4;
            let band = shown.bands.at(line).filter(|_| SAFE_LINES.contains(&line));
            let Some(band) = band.filter(|band| band.mask.contains(Mask::SPRITES)) else {
                continue;
            };
            let tile = u16::from(tile);
            let colours = if band.control.contains(Control::TALL_SPRITES) {
                let top = (tile & 1) << 12 | (tile & !1) << 4;
                self.colours_of(top) | self.colours_of(top + 16)
            } else {
                let table = u16::from(band.control.contains(Control::SPRITES_AT_1000));
                self.colours_of(table << 12 | tile << 4)
            };
            self.colours |= u32::from(colours & !1) << (16 + attributes % 4 * 4);
        }
        self.look_at_palettes();
    }

    fn look_at_palettes(&mut self) {
        let is_unwritten = |&entry: &u16| {
            self.colours >> entry & 1 != 0 && self.shown.palette[usize::from(entry)].is_none()
        };
        if let Some(entry) = (0..32).find(is_unwritten) {
            self.note(Flaw::Unwritten("the colour", PALETTES + entry));
        }
    }
}
