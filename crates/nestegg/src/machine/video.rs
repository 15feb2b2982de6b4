//! The wires between the PPU and the cartridge.

use crate::cartridge::Watch;
use crate::ppu::{Pages, VideoBus};
use crate::{Cartridge, Region};

pub(super) struct Video<'a> {
    cartridge: &'a mut Cartridge,
    watch: Watch,
    region: Region,
}

impl<'a> Video<'a> {
    #[inline]
    pub(super) fn new(cartridge: &'a mut Cartridge, region: Region) -> Self {
        Self {
            watch: cartridge.watches(),
            cartridge,
            region,
        }
    }
}

impl VideoBus for Video<'_> {
    #[inline]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.cartridge.ppu_read(address);
        if self.watch == Watch::PatternReads && address < 0x2000 {
            self.cartridge.pattern_read(address);
        }
        value
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8) {
        self.cartridge.ppu_write(address, value);
    }

    #[inline]
    fn pages(&self) -> Option<Pages<'_>> {
        (self.watch != Watch::PatternReads)
            .then(|| core::array::from_fn(|page| self.cartridge.video_page(page)))
    }

    #[inline]
    fn watches_a12(&self) -> bool {
        self.watch == Watch::A12
    }

    #[inline(never)]
    fn a12_changed(&mut self, high: bool, clock: u64) {
        self.cartridge
            .a12_changed(high, self.region.cycle_of(clock + 1));
    }
}
