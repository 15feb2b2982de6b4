//! The chip's own bus, on which eight pins carry first an address and then data.

/// `$0000-$2FFF` as twelve pages of 1 KiB.
pub type Pages<'a> = [&'a [u8; 1024]; 12];

/// What lies on the PPU's bus: pattern tables and nametables. Addresses are below `$4000`.
///
/// Only `read` and `write` are needed. [`pages`](Self::pages) makes rendering much faster.
pub trait VideoBus {
    /// Reads a byte.
    fn read(&mut self, address: u16) -> u8;

    /// Writes a byte.
    fn write(&mut self, address: u16, value: u8);

    /// All memory at once, if reading it has no side effects.
    #[inline]
    fn pages(&self) -> Option<Pages<'_>> {
        None
    }

    /// Whether [`a12_changed`](Self::a12_changed) should be called.
    #[inline]
    fn watches_a12(&self) -> bool {
        false
    }

    /// Address line 12 changes on the dot that starts at `clock`.
    ///
    /// Where [`pages`](Self::pages) serves, dips of four dots, which a scanline counter filters
    /// out, may go unreported, but never the last change before `run_to` returns.
    #[inline]
    fn a12_changed(&mut self, _high: bool, _clock: u64) {}
}

pub(crate) const A12: u16 = 0x1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AddressBus {
    /// Address lines 8-13, which have pins of their own.
    high: u8,
    /// The latch outside the chip that holds the low byte while its pins carry data.
    latch: u8,
    /// The byte last read.
    pub(crate) data: u8,
}

impl AddressBus {
    #[inline]
    fn address(&self) -> u16 {
        u16::from_le_bytes([self.latch, self.high & 0x3F])
    }

    #[inline]
    pub(crate) fn a12(&self) -> bool {
        self.address() & A12 != 0
    }

    /// Puts out the high lines, which follow their source on every dot.
    #[inline]
    pub(crate) fn drive(&mut self, address: u16, clock: u64, bus: &mut impl VideoBus) {
        let a12 = address & A12 != 0;
        if bus.watches_a12() && a12 != self.a12() {
            bus.a12_changed(a12, clock);
        }
        self.high = (address >> 8) as u8 & 0x3F;
    }

    /// The first dot of a fetch.
    #[inline]
    pub(crate) fn latch(&mut self, address: u16, clock: u64, bus: &mut impl VideoBus) {
        self.drive(address, clock, bus);
        self.latch = address as u8;
    }

    /// The second dot of a fetch. If `address` has changed since the first, the two are mixed
    /// (AccuracyCoin "Hybrid Addresses").
    #[inline]
    pub(crate) fn read(&mut self, address: u16, clock: u64, bus: &mut impl VideoBus) -> u8 {
        self.drive(address, clock, bus);
        self.data = bus.read(self.address());
        self.data
    }

    /// Both dots of a fetch that nothing disturbs.
    #[inline]
    pub(crate) fn fetch(&mut self, address: u16, clock: u64, bus: &mut impl VideoBus) -> u8 {
        self.latch(address, clock, bus);
        self.data = bus.read(address & 0x3FFF);
        self.data
    }

    /// A read while the latch is open: it takes the data that is on the pins in place of the
    /// address (AccuracyCoin "ALE + Read").
    pub(crate) fn read_through_open_latch(&mut self, bus: &mut impl VideoBus) {
        self.latch = self.data;
        self.data = bus.read(self.address());
    }

    #[inline]
    pub(crate) fn write(&self, value: u8, bus: &mut impl VideoBus) {
        bus.write(self.address(), value);
    }
}
