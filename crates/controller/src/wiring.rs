//! What each device puts on the data lines.
//!
//! | Device | D0 | D1 | D2 | D3 | D4 |
//! | --- | --- | --- | --- | --- | --- |
//! | Pad, Four Score | buttons | | | | |
//! | Zapper | | | | no light | trigger |
//! | Paddle | | | | button | knob |
//! | Power Pad | | | | 8 switches | 4 switches |
//! | Four-player adapter | | buttons | | | |
//! | Famicom paddle | | `$4016` button, `$4017` knob | | | |
//! | Family Trainer, `$4017` | | column 4 | column 3 | column 2 | column 1 |
//! | Microphone, `$4016` | | | sound | | |
//!
//! A Zapper, paddle or Power Pad lets the buttons of its port's pad through on D0, since a cartridge
//! that names one may have games for two pads too. With none held, D0 stays low, as on an NES.

use crate::{Buttons, Device, Devices, Expansion, Held, Peripherals, Port, zapper};

/// The data lines that no port drives.
const OPEN_BUS_BITS: u8 = 0xE0;
/// What follows the two pads on each of the Four Score's plugs, first bit lowest.
const FOUR_SCORE_SIGNATURES: [u8; 2] = [0x08, 0x04];
/// The order in which a Power Pad shifts out its switches on D3 and on D4.
const POWER_PAD_ORDER: [&[u8]; 2] = [&[2, 1, 5, 9, 6, 10, 11, 7], &[4, 3, 12, 8]];
/// The Family Trainer's rows as bits 0-2 of `$4016` choose them, each from D1 to D4.
const FAMILY_TRAINER_ROWS: [[u8; 4]; 3] = [[12, 11, 10, 9], [8, 7, 6, 5], [4, 3, 2, 1]];
/// What a paddle counts at the knob's two stops: all that either Arkanoid game uses.
const KNOB_COUNTS: (u16, u16) = (0x4D, 0xF2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Pad {
    held: Buttons,
    shifter: u8,
}

/// The bits that other devices have still to send to one port, next bit lowest. Ones follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Shifters {
    /// What a Four Score feeds into the pad's shifter.
    after_pad: u16,
    d1: u8,
    d3: u8,
    d4: u8,
}

/// All that two pads do not need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Extras {
    devices: Devices,
    held: Peripherals,
    shifters: [Shifters; 2],
    /// Bits 0-2 of `$4016`, kept only for a Family Trainer.
    ignored_rows: u8,
    /// The dot on which each Zapper goes dark.
    lit_until: [u64; 2],
}

#[cfg(feature = "serde")]
impl Extras {
    fn is_unused(&self) -> bool {
        *self == Self::default()
    }
}

/// The ports, what is plugged into them, and the strobe line that they share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Controllers {
    pads: [Pad; 2],
    strobe: bool,
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Extras::is_unused")
    )]
    extras: Extras,
}

/// The players' side.
impl Controllers {
    /// Plugs in these devices.
    pub fn set_devices(&mut self, devices: Devices) {
        if devices != self.extras.devices {
            for (pad, device) in self.pads.iter_mut().zip(devices.ports) {
                if device.leaves_d0_free() {
                    pad.shifter = 0;
                }
            }
            self.extras = Extras {
                devices,
                held: self.extras.held,
                ..Extras::default()
            };
            self.reload_while_strobed();
        }
    }

    /// What is plugged in.
    #[inline]
    pub fn devices(&self) -> Devices {
        self.extras.devices
    }

    /// Holds exactly these buttons. Opposite directions are allowed, as on a worn pad.
    pub fn set_buttons(&mut self, port: Port, buttons: Buttons) {
        self.pads[port as usize].held = buttons;
        self.reload_while_strobed();
    }

    /// The buttons that are held.
    pub fn buttons(&self, port: Port) -> Buttons {
        self.pads[port as usize].held
    }

    /// Holds exactly this, on every device.
    pub fn set_held(&mut self, held: Held) {
        [self.pads[0].held, self.pads[1].held] = held.pads;
        self.extras.held = held.peripherals;
        self.reload_while_strobed();
    }

    /// All that is held.
    pub fn held(&self) -> Held {
        Held {
            pads: self.pads.map(|pad| pad.held),
            peripherals: self.extras.held,
        }
    }
}

/// The picture's side. Time is a count of the PPU's dots.
impl Controllers {
    /// Whether either port has a Zapper.
    #[inline]
    pub fn has_zapper(&self) -> bool {
        self.extras.devices.ports.contains(&Device::Zapper)
    }

    /// If a Zapper in this port points at the screen, how many dots can run before it next has to
    /// [`see`](Self::see) one. `beam` is the line and dot that run next, in a frame of `scanlines`.
    #[inline]
    pub fn dots_before_seen(&self, port: Port, beam: (u16, u16), scanlines: u16) -> Option<u32> {
        let aim = self.extras.held.pointers[port as usize].aim?;
        (self.extras.devices.ports[port as usize] == Device::Zapper)
            .then(|| zapper::dots_before_spot(aim, beam, scanlines))
    }

    /// Shows the Zapper in this port a pixel of this colour index, drawn on this dot.
    pub fn see(&mut self, port: Port, colour: u8, dot: u64) {
        if let Some(dots) = zapper::lit_dots(colour) {
            let lit_until = &mut self.extras.lit_until[port as usize];
            *lit_until = dot.saturating_add(dots).max(*lit_until);
        }
    }
}

/// The console's side.
impl Controllers {
    /// Sets the level of the strobe line.
    #[inline]
    pub fn set_strobe(&mut self, high: bool) {
        self.strobe = high;
        self.reload_while_strobed();
    }

    /// The level of the strobe line.
    #[inline]
    pub fn strobe(&self) -> bool {
        self.strobe
    }

    /// Hands a write to `$4016` to the expansion port, which has three of its bits.
    #[inline]
    pub fn set_expansion_outputs(&mut self, value: u8) {
        if self.extras.devices.expansion == Expansion::FamilyTrainer {
            self.extras.ignored_rows = value & 7;
        }
    }

    /// What a read would return, given the value left on the data bus. A Zapper is dark.
    #[inline]
    pub fn peek(&self, port: Port, open_bus: u8) -> u8 {
        self.peek_at(port, open_bus, u64::MAX)
    }

    /// [`peek`](Self::peek) on this dot, when a Zapper may still be lit by what it has seen.
    #[inline]
    pub fn peek_at(&self, port: Port, open_bus: u8, dot: u64) -> u8 {
        let microphone = u8::from(port == Port::One && self.extras.held.microphone) << 2;
        let driven = if self.extras.devices == Devices::default() {
            self.pads[port as usize].shifter & 1
        } else {
            self.port_lines(port, dot) | self.expansion_lines(port)
        };
        open_bus & OPEN_BUS_BITS | driven | microphone
    }

    /// Moves the devices on to their next bit, as the end of a read does.
    #[inline]
    pub fn clock(&mut self, port: Port) {
        let mut next = 1;
        if self.extras.devices != Devices::default() {
            let shifters = &mut self.extras.shifters[port as usize];
            next = match self.extras.devices.ports[port as usize] {
                Device::FourScore => shifters.after_pad as u8 & 1,
                device => (!device.leaves_d0_free()).into(),
            };
            shifters.after_pad = shifters.after_pad >> 1 | 0x8000;
            for line in [&mut shifters.d1, &mut shifters.d3, &mut shifters.d4] {
                *line = *line >> 1 | 0x80;
            }
        }
        let pad = &mut self.pads[port as usize];
        pad.shifter = pad.shifter >> 1 | next << 7;
        self.reload_while_strobed();
    }

    /// One whole read: [`peek`](Self::peek), then [`clock`](Self::clock).
    #[inline]
    pub fn read(&mut self, port: Port, open_bus: u8) -> u8 {
        let value = self.peek(port, open_bus);
        self.clock(port);
        value
    }

    #[inline]
    fn port_lines(&self, port: Port, dot: u64) -> u8 {
        let (port, extras) = (port as usize, &self.extras);
        let Shifters { d3, d4, .. } = extras.shifters[port];
        let fire = u8::from(extras.held.pointers[port].fire);
        let (d3, d4) = match extras.devices.ports[port] {
            Device::None => return 0,
            Device::Pad | Device::FourScore => (0, 0),
            Device::Zapper => (u8::from(dot >= extras.lit_until[port]), fire),
            Device::Arkanoid => (fire, d4),
            Device::PowerPad => (d3, d4),
        };
        self.pads[port].shifter & 1 | (d3 & 1) << 3 | (d4 & 1) << 4
    }

    #[inline]
    fn expansion_lines(&self, port: Port) -> u8 {
        let extras = &self.extras;
        let from_d1 = match (extras.devices.expansion, port) {
            (Expansion::None, _) | (Expansion::FamilyTrainer, Port::One) => 0,
            (Expansion::Arkanoid, Port::One) => u8::from(extras.held.pointers[0].fire),
            (Expansion::FourPlayers | Expansion::Arkanoid, _) => {
                extras.shifters[port as usize].d1 & 1
            }
            (Expansion::FamilyTrainer, Port::Two) => (0..)
                .zip(&FAMILY_TRAINER_ROWS)
                .filter(|(row, _)| extras.ignored_rows >> row & 1 == 0)
                .fold(0x0F, |open, (_, row)| open & !extras.held.mat.gather(row)),
        };
        from_d1 << 1
    }

    #[inline]
    fn reload_while_strobed(&mut self) {
        if self.strobe {
            for pad in &mut self.pads {
                pad.shifter = pad.held.bits();
            }
            if self.extras.devices != Devices::default() {
                self.extras.shifters = [0, 1].map(|port| self.extras.latch(port));
            }
        }
    }
}

impl Extras {
    fn latch(&self, port: usize) -> Shifters {
        let held = &self.held;
        let second_pad = held.pads[port].bits();
        Shifters {
            after_pad: u16::from_le_bytes([second_pad, FOUR_SCORE_SIGNATURES[port]]),
            d1: match self.devices.expansion {
                Expansion::Arkanoid => knob_bits(held.pointers[0].knob),
                _ => second_pad,
            },
            d3: held.mat.gather(POWER_PAD_ORDER[0]),
            d4: match self.devices.ports[port] {
                Device::Arkanoid => knob_bits(held.pointers[port].knob),
                _ => held.mat.gather(POWER_PAD_ORDER[1]) | 0xF0,
            },
        }
    }
}

/// A paddle sends its count inverted, highest bit first. A real one takes some milliseconds to
/// count, so a game gets the position of its previous strobe; this one has it at once.
fn knob_bits(knob: u8) -> u8 {
    let (left, right) = KNOB_COUNTS;
    let count = left + u16::from(knob) * (right - left) / 255;
    !(count as u8).reverse_bits()
}
