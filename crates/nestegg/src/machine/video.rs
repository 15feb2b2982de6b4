//! The wires between the PPU and the cartridge.
#![allow(
    clippy::inline_always,
    reason = "each fetch site knows its layer and its pages"
)]

use crate::cartridge::{self, PpuEvent, Watch};
use crate::ppu::{Layer, Pages, Substitution, Tile, VideoBus, WatchedReads};
use crate::{Cartridge, Region};

pub(crate) struct Video<'a> {
    cartridge: &'a mut Cartridge,
    watch: Watch,
    region: Region,
}

impl<'a> Video<'a> {
    #[inline]
    pub(crate) fn new(cartridge: &'a mut Cartridge, region: Region) -> Self {
        Self {
            watch: cartridge.watches(),
            cartridge,
            region,
        }
    }

    #[inline(always)]
    fn page(&self, page: usize, layer: Layer) -> &[u8; 1024] {
        match layer {
            _ if page >= 8 => self.cartridge.video_page(page),
            Layer::Background => self.cartridge.background_page(page),
            Layer::Sprites => self.cartridge.sprite_page(page),
        }
    }

    #[inline]
    fn report_read(&mut self, address: u16) {
        if matches!(self.watch, Watch::PatternReads | Watch::LatchTiles) && address < 0x2000 {
            self.report_pattern_read(address);
        }
    }

    #[inline(never)]
    fn report_pattern_read(&mut self, address: u16) {
        self.cartridge.ppu_event(PpuEvent::PatternRead(address));
    }
}

impl VideoBus for Video<'_> {
    #[inline]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.cartridge.ppu_read(address);
        self.report_read(address);
        value
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8) {
        self.cartridge.ppu_write(address, value);
    }

    #[inline(always)]
    fn fetch(&mut self, address: u16, layer: Layer) -> u8 {
        let value = self.page(usize::from(address) / 1024, layer)[usize::from(address) % 1024];
        self.report_read(address);
        value
    }

    #[inline]
    fn watched_reads(&self) -> WatchedReads {
        match self.watch {
            Watch::Nothing | Watch::A12 | Watch::A12Edges | Watch::Scanlines => WatchedReads::None,
            Watch::LatchTiles => WatchedReads::LatchTiles,
            _ => WatchedReads::All,
        }
    }

    #[inline(always)]
    fn pages(&self) -> Option<Pages<'_>> {
        (self.watched_reads() != WatchedReads::All)
            .then(|| core::array::from_fn(|page| self.page(page, Layer::Background)))
    }

    #[inline]
    fn sprite_pages(&self) -> Option<[&[u8; 1024]; 8]> {
        Some(core::array::from_fn(|page| self.page(page, Layer::Sprites)))
    }

    #[inline]
    fn substitution(&self) -> Substitution {
        if self.watch != Watch::Scanlines {
            return Substitution::None;
        }
        match self.cartridge.substitution() {
            cartridge::Substitution::None => Substitution::None,
            cartridge::Substitution::ByAddress => Substitution::ByAddress,
            cartridge::Substitution::ByLine => Substitution::ByLine,
        }
    }

    #[inline]
    fn substitute_tile(&self, address: u16, line: u8, column: u8) -> Option<Tile<'_>> {
        let tile = self.cartridge.substitute_tile(address, line, column)?;
        Some(Tile {
            pattern: tile.pattern,
            palette: tile.palette,
            row: tile.row,
        })
    }

    #[inline(always)]
    fn line_started(&mut self) {
        if self.watch == Watch::Scanlines {
            self.cartridge.ppu_event(PpuEvent::LineStarted);
        }
    }

    #[inline(always)]
    fn rendering_stopped(&mut self) {
        if self.watch == Watch::Scanlines {
            self.cartridge.ppu_event(PpuEvent::RenderingStopped);
        }
    }

    #[inline]
    fn watches_a12(&self) -> bool {
        matches!(self.watch, Watch::A12 | Watch::A12Edges)
    }

    #[inline]
    fn watches_a12_dips(&self) -> bool {
        self.watch == Watch::A12Edges
    }

    #[inline(never)]
    fn a12_changed(&mut self, high: bool, clock: u64) {
        let cycle = self.region.cycle_of(clock + 1);
        self.cartridge.ppu_event(PpuEvent::A12 { high, cycle });
    }

    #[inline(never)]
    fn a12_changes(&mut self, changes: &mut [(bool, u64)]) {
        for (_, time) in &mut *changes {
            *time = self.region.cycle_of(*time + 1);
        }
        self.cartridge.a12_changes(changes);
    }

    #[inline]
    fn watches_addresses(&self) -> bool {
        self.watch == Watch::Addresses
    }

    #[inline(never)]
    fn address_changed(&mut self, address: u16) {
        self.cartridge.ppu_event(PpuEvent::Address(address));
    }
}
