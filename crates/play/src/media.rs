//! Changing a disk's side or a music file's track, cycling the power, and naming sound channels.

use std::fmt;

use nestegg::{Buttons, Cartridge, Channels, Console};

/// A change of what is being played. Sides and tracks are counted from 0 here, and from 1 in
/// scripts and messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Put this side in the Disk System's drive.
    Side(u8),
    /// Take the disk out.
    Eject,
    /// Start this track.
    Track(u8),
    /// Switch the console off and on. RAM then holds this pattern, or else the console's own fill.
    Power(Option<RamPattern>),
}

/// What another emulator puts in RAM at power-on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RamPattern {
    /// All `$00`.
    Zeros,
    /// All `$FF`.
    Ones,
    /// Four of `$00`, then four of `$FF`: the default of FCEUX and BizHawk.
    Stripes,
}

impl RamPattern {
    pub(crate) const ALL: [Self; 3] = [Self::Zeros, Self::Ones, Self::Stripes];

    pub(crate) fn name(self) -> &'static str {
        ["zeros", "ff", "stripes"][self as usize]
    }

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Self::Zeros => &[0],
            Self::Ones => &[0xFF],
            Self::Stripes => &[0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF],
        }
    }
}

/// Repeats `pattern` through the console's RAM. An empty one changes nothing.
pub(crate) fn fill_ram(console: &mut Console, pattern: &[u8]) {
    for (cell, &byte) in console.ram_mut().iter_mut().zip(pattern.iter().cycle()) {
        *cell = byte;
    }
}

impl Change {
    /// The side or track that comes so many after the present one, going round; `None` for a
    /// cartridge.
    pub fn by(steps: isize, cartridge: &Cartridge) -> Option<Self> {
        let moved =
            |from: usize, count: usize| (from as isize + steps).rem_euclid(count as isize) as u8;
        match (
            cartridge.track(),
            cartridge.disk_sides(),
            cartridge.disk_side(),
        ) {
            (Some(track), ..) => Some(Self::Track(moved(track, cartridge.tracks()))),
            (_, 0, _) => None,
            (_, sides, side) => Some(match side {
                Some(side) => Self::Side(moved(side, sides)),
                None if steps == 0 => Self::Eject,
                None => Self::Side(0),
            }),
        }
    }

    /// Music reads no pad, so pressing left or right changes its track.
    pub(crate) fn by_pad(pressed: Buttons, cartridge: &Cartridge) -> Option<Self> {
        let [left, right] =
            [Buttons::LEFT, Buttons::RIGHT].map(|it| isize::from(pressed.contains(it)));
        cartridge.track().filter(|_| left != right)?;
        Self::by(right - left, cartridge)
    }

    /// Whether this cartridge has the side or the track.
    pub fn suits(self, cartridge: &Cartridge) -> bool {
        match self {
            Self::Side(side) => usize::from(side) < cartridge.disk_sides(),
            Self::Eject => cartridge.disk_sides() > 0,
            Self::Track(track) => usize::from(track) < cartridge.tracks(),
            Self::Power(_) => true,
        }
    }

    /// Makes the change, if it suits.
    pub fn apply(self, console: &mut Console) {
        let cartridge = console.cartridge_mut();
        match self {
            Self::Side(side) => _ = cartridge.insert_disk(Some(side.into())),
            Self::Eject => _ = cartridge.insert_disk(None),
            Self::Track(track) if cartridge.select_track(track.into()) => console.reset(),
            Self::Track(_) => {}
            Self::Power(pattern) => {
                console.power_cycle();
                fill_ram(console, pattern.map_or(&[], RamPattern::bytes));
            }
        }
    }

    /// What the player is told: `Disk 1, side B`, as on its label.
    pub fn label(self) -> String {
        match self {
            Self::Side(side) => format!(
                "Disk {}, side {}",
                side / 2 + 1,
                char::from(b'A' + side % 2)
            ),
            Self::Eject => "No disk".to_owned(),
            Self::Track(track) => format!("Track {}", u16::from(track) + 1),
            Self::Power(_) => "Power cycle".to_owned(),
        }
    }
}

/// As a script spells it.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Side(side) => write!(f, "side:{}", u16::from(side) + 1),
            Self::Eject => f.write_str("eject"),
            Self::Track(track) => write!(f, "track:{}", u16::from(track) + 1),
            Self::Power(None) => f.write_str("power"),
            Self::Power(Some(pattern)) => write!(f, "power:{}", pattern.name()),
        }
    }
}

/// What users call the APU's channels, and each chip.
pub const CHANNEL_NAMES: [(&str, Channels); 12] = [
    ("pulse1", Channels::PULSE_1),
    ("pulse2", Channels::PULSE_2),
    ("triangle", Channels::TRIANGLE),
    ("noise", Channels::NOISE),
    ("dmc", Channels::DMC),
    ("apu", Channels::APU),
    ("fds", Channels::FDS),
    ("mmc5", Channels::MMC5),
    ("n163", Channels::N163),
    ("5b", Channels::S5B),
    ("vrc6", Channels::VRC6),
    ("vrc7", Channels::VRC7),
];

/// A name that is not that of a sound channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use {}, or one channel of a chip, such as vrc6:3", CHANNEL_NAMES.map(|it| it.0).join(", "))]
pub struct UnknownChannel;

/// Reads one of [`CHANNEL_NAMES`] in any letter case, or `NAME:N` for one channel of it, from 1.
///
/// # Errors
/// For anything else.
pub fn parse_channels(text: &str) -> Result<Channels, UnknownChannel> {
    let (name, number) = text.trim().split_once(':').unzip();
    let is_named = |it: &&(&str, Channels)| it.0.eq_ignore_ascii_case(name.unwrap_or(text.trim()));
    let &(_, chip) = CHANNEL_NAMES.iter().find(is_named).ok_or(UnknownChannel)?;
    let Some(number) = number else {
        return Ok(chip);
    };
    let channel = counted_from_one(number).map(|index| chip.nth(index.into()));
    channel.filter(|it| !it.is_empty()).ok_or(UnknownChannel)
}

/// The index that a number from 1 to 256 stands for.
pub(crate) fn counted_from_one(number: &str) -> Option<u8> {
    number.parse::<u16>().ok()?.checked_sub(1)?.try_into().ok()
}
