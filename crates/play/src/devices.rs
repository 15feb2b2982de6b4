//! Choosing what is plugged in. A user's option beats a script's or a movie's, which beats the
//! game's header.

use std::fmt;

use nestegg::{Console, Device, Devices, Expansion, Pointer};

use crate::text;

/// What somebody asks for in each socket. `None` leaves that socket to others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeviceChoice {
    /// Ports one and two.
    pub ports: [Option<Device>; 2],
    /// The Famicom's expansion port.
    pub expansion: Option<Expansion>,
}

impl DeviceChoice {
    /// A Four Score, which takes both ports.
    pub const FOUR_SCORE: Self = Self {
        ports: [Some(Device::FourScore); 2],
        expansion: None,
    };

    /// This choice, and `other` where it makes none.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            ports: [0, 1].map(|port| self.ports[port].or(other.ports[port])),
            expansion: self.expansion.or(other.expansion),
        }
    }

    /// This choice, and `usual` where it makes none.
    pub fn over(self, usual: Devices) -> Devices {
        Devices {
            ports: [0, 1].map(|port| self.ports[port].unwrap_or(usual.ports[port])),
            expansion: self.expansion.unwrap_or(usual.expansion),
        }
    }

    /// Changes the sockets of a console that this names.
    pub fn plug_into(self, console: &mut Console) {
        console.set_devices(self.over(console.devices()));
    }

    /// Reads a script's line. `None` if it is not about devices.
    pub(crate) fn parse_line(line: &str) -> Option<Result<Self, UnknownDevice>> {
        let (socket, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (mut choice, name) = (Self::default(), name.trim());
        let read = match socket.to_ascii_lowercase().as_str() {
            "port1" => parse_device(name).map(|device| choice.ports[0] = Some(device)),
            "port2" => parse_device(name).map(|device| choice.ports[1] = Some(device)),
            "expansion" => parse_expansion(name).map(|device| choice.expansion = Some(device)),
            "four-score" if name.is_empty() => return Some(Ok(Self::FOUR_SCORE)),
            _ => return None,
        };
        Some(read.map(|()| choice))
    }
}

/// Every socket.
impl From<Devices> for DeviceChoice {
    fn from(devices: Devices) -> Self {
        Self {
            ports: devices.ports.map(Some),
            expansion: Some(devices.expansion),
        }
    }
}

/// As the lines that start a script.
impl fmt::Display for DeviceChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (socket, name) in [
            ("port1", name_of(&Device::NAMES, self.ports[0])),
            ("port2", name_of(&Device::NAMES, self.ports[1])),
            ("expansion", name_of(&Expansion::NAMES, self.expansion)),
        ] {
            name.map_or(Ok(()), |name| writeln!(f, "{socket} {name}"))?;
        }
        Ok(())
    }
}

pub(crate) fn name_of<T: Copy + PartialEq>(
    names: &[(T, &'static str)],
    device: Option<T>,
) -> Option<&'static str> {
    Some(names.iter().find(|(named, _)| Some(*named) == device)?.1)
}

/// A name that is not that of a device for its socket.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` does not fit there; use one of {}", known.join(", "))]
pub struct UnknownDevice {
    name: String,
    known: Vec<&'static str>,
}

/// Reads one of [`Device::NAMES`], in any letter case.
///
/// # Errors
/// For anything else.
pub fn parse_device(name: &str) -> Result<Device, UnknownDevice> {
    named(&Device::NAMES, name)
}

/// Reads one of [`Expansion::NAMES`], in any letter case.
///
/// # Errors
/// For anything else.
pub fn parse_expansion(name: &str) -> Result<Expansion, UnknownDevice> {
    named(&Expansion::NAMES, name)
}

fn named<T: Copy>(names: &[(T, &'static str)], name: &str) -> Result<T, UnknownDevice> {
    let found = names.iter().find(|it| it.1.eq_ignore_ascii_case(name));
    found.map(|it| it.0).ok_or_else(|| UnknownDevice {
        name: text::excerpt(name),
        known: names.iter().map(|it| it.1).collect(),
    })
}

/// Whether these devices have pads 3 and 4.
pub fn has_four_pads(devices: Devices) -> bool {
    devices.ports.contains(&Device::FourScore) || devices.expansion == Expansion::FourPlayers
}

/// Whether one of them is a Power Pad or a Family Trainer.
pub(crate) fn has_mat(devices: Devices) -> bool {
    devices.ports.contains(&Device::PowerPad) || devices.expansion == Expansion::FamilyTrainer
}

/// Whether each of [`Peripherals::pointers`](nestegg::Peripherals::pointers) works a paddle.
pub fn paddles(devices: Devices) -> [bool; 2] {
    let [first, second] = devices.ports.map(|device| device == Device::Arkanoid);
    [first || devices.expansion == Expansion::Arkanoid, second]
}

/// One mouse, as each Zapper and paddle among `devices` takes it.
pub(crate) fn pointers_of(devices: Devices, mouse: Pointer) -> [Pointer; 2] {
    let paddles = paddles(devices);
    [0, 1].map(|port| {
        let is_zapper = devices.ports[port] == Device::Zapper;
        Pointer {
            aim: mouse.aim.filter(|_| is_zapper),
            knob: if paddles[port] { mouse.knob } else { 0 },
            fire: mouse.fire && (is_zapper || paddles[port]),
        }
    })
}
