//! What can be chosen at power-on.

use crate::{Region, Shortcuts};

/// How a [`Console`](crate::Console) is built. Start from the default, and set fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The kind of console. `None` follows the ROM's header, and failing that is NTSC.
    pub region: Option<Region>,
    /// What RAM holds at power-on.
    pub ram_fill: RamFill,
    /// Whether the PPU ignores most writes for a frame after reset, as on a front-loading NES. By
    /// default it is ready at once, as a Famicom's is: some programs never start without that.
    pub warm_up: bool,
    /// Samples of sound a second. The default is 48,000.
    pub sample_rate: u32,
    /// All by default. They change nothing but the speed.
    pub shortcuts: Shortcuts,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            region: None,
            ram_fill: RamFill::Auto,
            warm_up: false,
            sample_rate: 48_000,
            shortcuts: Shortcuts::all(),
        }
    }
}

/// What the console's RAM holds at power-on, and the cartridge's unless it holds a trainer or a
/// battery save. On real hardware it varies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RamFill {
    /// All `$00`, unless the database knows that the game [needs](crate::Header::power_on_ram) `$FF`.
    #[default]
    Auto,
    /// All `$00`.
    Zeros,
    /// All `$FF`.
    Ones,
    /// Noise from a seed, the same in every release.
    Random(u64),
}

impl RamFill {
    /// `auto` is the byte that the game needs in this RAM.
    pub(crate) fn byte(self, index: u64, auto: u8) -> u8 {
        match self {
            Self::Auto => auto,
            Self::Zeros => 0x00,
            Self::Ones => 0xFF,
            Self::Random(seed) => {
                // SplitMix64, written out because input scripts rely on its never changing.
                let mixed = seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
                let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
                ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 56) as u8
            }
        }
    }
}
