//! The 28 six-bit colours inside the chip.

/// Whether an address on the PPU's bus is palette RAM's.
#[inline]
pub(crate) fn contains(address: u16) -> bool {
    address & 0x3F00 == 0x3F00
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub(crate) struct PaletteRam(#[cfg_attr(feature = "serde", serde(with = "serde_bytes"))] [u8; 32]);

impl Default for PaletteRam {
    /// Real palette RAM starts out unspecified. Black keeps a game's start-up from flashing.
    fn default() -> Self {
        Self([0x0F; 32])
    }
}

impl PaletteRam {
    pub(crate) fn is_valid(&self) -> bool {
        self.0.iter().all(|&colour| colour < 64)
    }

    #[inline]
    pub(crate) fn read(&self, address: u16) -> u8 {
        self.0[usize::from(address % 32)]
    }

    /// Colour 0 of each sprite palette is the same cell as the background palette's.
    #[inline]
    pub(crate) fn write(&mut self, address: u16, value: u8) {
        let index = usize::from(address % 32);
        self.0[index] = value & 0x3F;
        if index % 4 == 0 {
            self.0[index ^ 0x10] = value & 0x3F;
        }
    }

    /// The colour that each pixel value is drawn in: every transparent one is the backdrop.
    #[inline]
    pub(crate) fn as_drawn(&self) -> [u8; 32] {
        core::array::from_fn(|index| self.0[if index % 4 == 0 { 0 } else { index }])
    }
}
