//! The front end's devices as the console's.
#![forbid(unsafe_code)]

use std::ffi::{CStr, c_uint};

use nestegg::{Buttons, Device, Devices, Expansion, Held, Mat, Pointer};
use nestegg_play::{DeviceChoice, Input, has_four_pads, paddles};

use crate::abi;
use crate::view::Crop;

/// The NES's buttons with their numbers on the RetroPad.
const BUTTONS: [(Buttons, c_uint, &CStr); 8] = [
    (Buttons::B, 0, c"B"),
    (Buttons::SELECT, 2, c"Select"),
    (Buttons::START, 3, c"Start"),
    (Buttons::UP, 4, c"D-Pad Up"),
    (Buttons::DOWN, 5, c"D-Pad Down"),
    (Buttons::LEFT, 6, c"D-Pad Left"),
    (Buttons::RIGHT, 7, c"D-Pad Right"),
    (Buttons::A, 8, c"A"),
];
/// The RetroPad's X and Y.
const TURBO_BUTTONS: [(Buttons, c_uint, &CStr); 2] =
    [(Buttons::A, 9, c"Turbo A"), (Buttons::B, 1, c"Turbo B")];
/// L and R on the first RetroPad.
const SHOULDERS: [(c_uint, &CStr); 2] = [(10, c"Previous disk side"), (11, c"Next disk side")];
/// L3 on the first RetroPad.
const MICROPHONE: c_uint = 14;
/// The RetroPad's first twelve buttons, when it is a mat.
const MAT: [&CStr; Mat::SWITCHES as usize] = [
    c"Mat 1", c"Mat 2", c"Mat 3", c"Mat 4", c"Mat 5", c"Mat 6", c"Mat 7", c"Mat 8", c"Mat 9",
    c"Mat 10", c"Mat 11", c"Mat 12",
];

const PAD: c_uint = abi::subclass(abi::DEVICE_JOYPAD, 0);
const POWER_PAD: c_uint = abi::subclass(abi::DEVICE_JOYPAD, 1);

/// What a player may put in either port. The first, which front ends start with, asks the game.
pub(crate) const KINDS: [(c_uint, &CStr, Option<Device>); 7] = [
    (abi::DEVICE_JOYPAD, c"Automatic", None),
    (PAD, c"Controller", Some(Device::Pad)),
    (abi::DEVICE_LIGHTGUN, c"Zapper", Some(Device::Zapper)),
    (abi::DEVICE_POINTER, c"Zapper (touch)", Some(Device::Zapper)),
    (
        abi::DEVICE_MOUSE,
        c"Arkanoid paddle",
        Some(Device::Arkanoid),
    ),
    (POWER_PAD, c"Power Pad", Some(Device::PowerPad)),
    (abi::DEVICE_NONE, c"None", Some(Device::None)),
];

/// The devices that the front end has chosen by these numbers.
pub(crate) fn choice(kinds: [c_uint; 2]) -> DeviceChoice {
    DeviceChoice {
        ports: kinds.map(|kind| KINDS.iter().find(|known| known.0 == kind)?.2),
        expansion: None,
    }
}

/// All that decides what each button of a RetroPad does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub devices: Devices,
    pub has_turbo: bool,
    pub has_disk: bool,
}

impl Layout {
    /// The RetroPad that is the mat, if there is one.
    fn mat_port(self) -> Option<usize> {
        let mut ports = self.devices.ports.iter();
        let in_port = ports.rposition(|&device| device == Device::PowerPad);
        in_port.or((self.devices.expansion == Expansion::FamilyTrainer).then_some(1))
    }

    /// The port, number and name of each button that does something.
    pub(crate) fn labels(self) -> Vec<(c_uint, c_uint, &'static CStr)> {
        let mut labels = vec![(0, MICROPHONE, c"Microphone")];
        for port in 0..4 {
            if self.mat_port() == Some(port as usize) {
                labels.extend((0..).zip(MAT).map(|(id, name)| (port, id, name)));
                continue;
            }
            labels.extend(BUTTONS.map(|(_, id, name)| (port, id, name)));
            if self.has_turbo {
                labels.extend(TURBO_BUTTONS.map(|(_, id, name)| (port, id, name)));
            }
            if self.has_disk && port == 0 {
                labels.extend(SHOULDERS.map(|(id, name)| (port, id, name)));
            }
        }
        labels
    }
}

/// What the players hold in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub input: Input,
    /// Each player's turbo buttons.
    pub turbo: [Buttons; 4],
    /// A bit for L, then one for R, if they change disk sides.
    pub shoulders: u8,
}

fn buttons_in(held: u16, table: &[(Buttons, c_uint, &CStr)]) -> Buttons {
    let pressed = table.iter().filter(|(_, id, _)| held >> id & 1 != 0);
    pressed.map(|(button, ..)| *button).collect()
}

/// Asks the front end what is held.
pub(crate) struct Reader<F> {
    /// Takes a port, a kind of device and one of its ids.
    pub state: F,
    /// One call can read a whole pad.
    pub has_bitmasks: bool,
    pub kinds: [c_uint; 2],
    pub crop: Crop,
}

impl<F: Fn(usize, c_uint, c_uint) -> i16> Reader<F> {
    /// A mouse turns a knob on from where it was `before`.
    pub(crate) fn read(&self, layout: Layout, before: Held) -> Reading {
        let devices = layout.devices;
        let mut reading = Reading::default();
        let input = &mut reading.input;
        for port in 0..if has_four_pads(devices) { 4 } else { 2 } {
            let held = self.retropad(port);
            input.peripherals.microphone |= port == 0 && held >> MICROPHONE & 1 != 0;
            if layout.mat_port() == Some(port) {
                input.peripherals.mat = Mat(held % (1 << Mat::SWITCHES));
                continue;
            }
            *input.pad_mut(port) = buttons_in(held, &BUTTONS);
            if layout.has_turbo {
                reading.turbo[port] = buttons_in(held, &TURBO_BUTTONS);
            }
            if layout.has_disk && port == 0 {
                reading.shoulders = (held >> SHOULDERS[0].0) as u8 & 3;
            }
        }
        for (port, hand) in input.peripherals.pointers.iter_mut().enumerate() {
            if devices.ports[port] == Device::Zapper {
                *hand = self.gun(port);
            } else if paddles(devices)[port] {
                let mouse = |id| (self.state)(port, abi::DEVICE_MOUSE, id);
                let knob = i16::from(before.peripherals.pointers[port].knob);
                hand.knob = knob.saturating_add(mouse(abi::MOUSE_X)).clamp(0, 255) as u8;
                hand.fire = mouse(abi::MOUSE_LEFT) != 0;
            }
        }
        reading
    }

    fn retropad(&self, port: usize) -> u16 {
        let state = |id| (self.state)(port, abi::DEVICE_JOYPAD, id);
        if self.kinds.get(port) == Some(&abi::DEVICE_NONE) {
            0
        } else if self.has_bitmasks {
            state(abi::DEVICE_ID_JOYPAD_MASK) as u16
        } else {
            (0..=MICROPHONE).fold(0, |held, id| held | u16::from(state(id) != 0) << id)
        }
    }

    fn gun(&self, port: usize) -> Pointer {
        let read = |kind, id| (self.state)(port, kind, id);
        let (place, is_away, fire) = if self.kinds[port] == abi::DEVICE_POINTER {
            let [x, y, pressed] = abi::POINTER_X_Y_PRESSED.map(|id| read(abi::DEVICE_POINTER, id));
            ([x, y], false, pressed != 0)
        } else {
            let gun = |id| read(abi::DEVICE_LIGHTGUN, id);
            let reloads = gun(abi::LIGHTGUN_RELOAD) != 0;
            (
                [abi::LIGHTGUN_SCREEN_X, abi::LIGHTGUN_SCREEN_Y].map(gun),
                reloads || gun(abi::LIGHTGUN_IS_OFFSCREEN) != 0,
                reloads || gun(abi::LIGHTGUN_TRIGGER) != 0,
            )
        };
        Pointer {
            aim: self.crop.pixel_at(place).filter(|_| !is_away),
            knob: 0,
            fire,
        }
    }
}
