//! The built-in palettes.

use nestegg::Palette;

/// A palette that a user can choose by name.
#[derive(Debug)]
pub struct NamedPalette {
    /// Its name in a settings file.
    pub name: &'static str,
    /// Its label in a menu.
    pub title: &'static str,
    make: fn() -> Palette,
}

impl NamedPalette {
    /// Every one, with the default first.
    pub const ALL: &[Self] = &[
        Self {
            name: "default",
            title: "Standard",
            make: Palette::default,
        },
        Self {
            name: "vivid",
            title: "Vivid",
            make: || adjusted(1.35, 0.92),
        },
        Self {
            name: "soft",
            title: "Soft",
            make: || adjusted(0.72, 0.92),
        },
        Self {
            name: "rgb",
            title: "RGB (PlayChoice-10)",
            make: rgb_ppu,
        },
        Self {
            name: "grey",
            title: "Black and white",
            make: || adjusted(0.0, 1.0),
        },
    ];

    /// The one with this [`name`](Self::name), in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        (Self::ALL.iter()).find(|palette| palette.name.eq_ignore_ascii_case(name))
    }

    /// Its colours.
    pub fn palette(&self) -> Palette {
        (self.make)()
    }
}

/// The default palette, with a television's colour and brightness knobs turned. A gamma under 1
/// lifts the darker colours.
fn adjusted(saturation: f32, gamma: f32) -> Palette {
    let base = Palette::default();
    palette_of((0..512).map(|entry| {
        let rgb = base.emphasised((entry % 64) as u8, (entry / 64) as u8);
        let levels = rgb.map(|level| f32::from(level) / 255.0);
        let luma = 0.299 * levels[0] + 0.587 * levels[1] + 0.114 * levels[2];
        levels.map(|level| ((luma.powf(gamma) + (level - luma) * saturation) * 255.0).round() as u8)
    }))
}

/// The palette ROM of the 2C03, the PPU of the PlayChoice-10: an octal digit each for red, green
/// and blue. From <https://www.nesdev.org/wiki/PPU_palettes>.
#[rustfmt::skip]
const RGB_PPU: [u16; 64] = [
    0o333, 0o014, 0o006, 0o326, 0o403, 0o503, 0o510, 0o420, 0o320, 0o120, 0o031, 0o040, 0o022, 0, 0, 0,
    0o555, 0o036, 0o027, 0o407, 0o507, 0o704, 0o700, 0o630, 0o430, 0o140, 0o040, 0o053, 0o044, 0, 0, 0,
    0o777, 0o357, 0o447, 0o637, 0o707, 0o737, 0o740, 0o750, 0o660, 0o360, 0o070, 0o276, 0o077, 0, 0, 0,
    0o777, 0o567, 0o657, 0o757, 0o747, 0o755, 0o764, 0o772, 0o773, 0o572, 0o473, 0o276, 0o467, 0, 0, 0,
];

/// On the real chip, emphasis turns a channel fully on, which makes games that use all three bits
/// plain white. Here it dims the other channels, as it does on a home console.
fn rgb_ppu() -> Palette {
    let rgb = |digits: u16| [6, 3, 0].map(|shift| ((digits >> shift & 7) * 255 / 7) as u8);
    palette_of(RGB_PPU.into_iter().map(rgb))
}

fn palette_of(colours: impl Iterator<Item = [u8; 3]>) -> Palette {
    let file: Vec<u8> = colours.flatten().collect();
    Palette::from_pal(&file).expect("a built-in palette has 64 or 512 colours")
}
