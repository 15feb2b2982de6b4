//! What is plugged in.

/// One of the two sockets on the console's front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Port {
    /// Read at `$4016`.
    One,
    /// Read at `$4017`.
    Two,
}

/// What is in a [`Port`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Device {
    /// Nothing.
    None,
    /// A standard pad.
    #[default]
    Pad,
    /// One of the Four Score's two plugs: pads 1 and 3 in port one, 2 and 4 in port two.
    FourScore,
    /// The light gun. The Famicom's answers as one in port two does.
    Zapper,
    /// The NES's Arkanoid paddle.
    Arkanoid,
    /// The exercise mat.
    PowerPad,
}

impl Device {
    /// Each device with the name that options and scripts give it.
    pub const NAMES: [(Self, &'static str); 6] = [
        (Self::Pad, "pad"),
        (Self::Zapper, "zapper"),
        (Self::Arkanoid, "arkanoid"),
        (Self::PowerPad, "power-pad"),
        (Self::FourScore, "four-score"),
        (Self::None, "none"),
    ];

    #[inline]
    pub(crate) fn leaves_d0_free(self) -> bool {
        matches!(self, Self::Zapper | Self::Arkanoid | Self::PowerPad)
    }
}

/// What is in the Famicom's expansion port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Expansion {
    /// Nothing.
    #[default]
    None,
    /// An adapter for pads 3 and 4.
    FourPlayers,
    /// The Famicom's Arkanoid paddle.
    Arkanoid,
    /// The Famicom's exercise mat.
    FamilyTrainer,
}

impl Expansion {
    /// Each device with the name that options and scripts give it.
    pub const NAMES: [(Self, &'static str); 4] = [
        (Self::FourPlayers, "four-players"),
        (Self::Arkanoid, "arkanoid"),
        (Self::FamilyTrainer, "family-trainer"),
        (Self::None, "none"),
    ];
}

/// What is in each socket. The default is two pads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Devices {
    /// Ports one and two.
    pub ports: [Device; 2],
    /// The Famicom's expansion port.
    pub expansion: Expansion,
}

impl Devices {
    /// These devices, with another in one port.
    #[must_use]
    pub fn with(mut self, port: Port, device: Device) -> Self {
        self.ports[port as usize] = device;
        self
    }

    /// What byte 15 of a NES 2.0 header asks for, or `None` if that is not emulated.
    pub fn from_nes2(code: u8) -> Option<Self> {
        use Device::{Arkanoid, FourScore, Pad, PowerPad, Zapper};
        let (ports, expansion) = match code {
            0x00 | 0x01 => ([Pad, Pad], Expansion::None),
            0x02 => ([FourScore, FourScore], Expansion::None),
            0x03 => ([Pad, Pad], Expansion::FourPlayers),
            // $2A is a multicart of which some game needs a device, nearly always a Zapper. The
            // second controller still works beside it.
            0x08 | 0x2A => ([Pad, Zapper], Expansion::None),
            0x49 => ([Zapper, Pad], Expansion::None),
            0x09 => ([Zapper, Zapper], Expansion::None),
            0x0B | 0x0C => ([Pad, PowerPad], Expansion::None),
            0x0D | 0x0E => ([Pad, Pad], Expansion::FamilyTrainer),
            0x0F => ([Pad, Arkanoid], Expansion::None),
            0x10 => ([Pad, Pad], Expansion::Arkanoid),
            // A second paddle, plugged into the first, answers as the NES's does in port two.
            0x11 => ([Pad, Arkanoid], Expansion::Arkanoid),
            _ => return None,
        };
        Some(Self { ports, expansion })
    }
}
