//! The NES's two controller ports, each with a standard pad.
//!
//! A pad is an 8-bit shift register. While the strobe line (bit 0 of `$4016`) is high it copies
//! the buttons; once the line is low, each read of `$4016` or `$4017` hands over one button, A
//! first, and then ones. A port drives only the low five bits of the data bus.
//!
//! ```
//! use nestegg_controller::{Buttons, Controllers, Port};
//!
//! let mut pads = Controllers::default();
//! pads.set_buttons(Port::One, Buttons::A | Buttons::START);
//! pads.set_strobe(true);
//! pads.set_strobe(false);
//! let bits: Vec<u8> = (0..4).map(|_| pads.read(Port::One, 0x40)).collect();
//! assert_eq!(bits, [0x41, 0x40, 0x40, 0x41]);
//! ```
#![no_std]

bitflags::bitflags! {
    /// The buttons of a standard pad, in the order that it shifts them out.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Buttons: u8 {
        /// The A button.
        const A = 1 << 0;
        /// The B button.
        const B = 1 << 1;
        /// The Select button.
        const SELECT = 1 << 2;
        /// The Start button.
        const START = 1 << 3;
        /// Up on the d-pad.
        const UP = 1 << 4;
        /// Down on the d-pad.
        const DOWN = 1 << 5;
        /// Left on the d-pad.
        const LEFT = 1 << 6;
        /// Right on the d-pad.
        const RIGHT = 1 << 7;
    }
}

/// One of the two sockets on the console's front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Port {
    /// Read at `$4016`.
    One,
    /// Read at `$4017`.
    Two,
}

/// The data lines that no port drives.
const OPEN_BUS_BITS: u8 = 0xE0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Pad {
    held: Buttons,
    shifter: u8,
}

/// Both ports and the strobe line that they share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Controllers {
    pads: [Pad; 2],
    strobe: bool,
}

impl Controllers {
    /// Holds exactly these buttons. Opposite directions are allowed, as on a worn pad.
    pub fn set_buttons(&mut self, port: Port, buttons: Buttons) {
        self.pads[port as usize].held = buttons;
        self.reload_while_strobed();
    }

    /// The buttons that are held.
    pub fn buttons(&self, port: Port) -> Buttons {
        self.pads[port as usize].held
    }

    /// Sets the level of the strobe line.
    #[inline]
    pub fn set_strobe(&mut self, high: bool) {
        self.strobe = high;
        self.reload_while_strobed();
    }

    /// What a read would return, given the value left on the data bus.
    #[inline]
    pub fn peek(&self, port: Port, open_bus: u8) -> u8 {
        open_bus & OPEN_BUS_BITS | self.pads[port as usize].shifter & 1
    }

    /// Moves a pad on to its next button, as the end of a read does.
    #[inline]
    pub fn clock(&mut self, port: Port) {
        let pad = &mut self.pads[port as usize];
        pad.shifter = pad.shifter >> 1 | 0x80;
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
    fn reload_while_strobed(&mut self) {
        if self.strobe {
            for pad in &mut self.pads {
                pad.shifter = pad.held.bits();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn latched(port: Port, buttons: Buttons) -> Controllers {
        let mut pads = Controllers::default();
        pads.set_buttons(port, buttons);
        pads.set_strobe(true);
        pads.set_strobe(false);
        pads
    }

    #[test]
    fn ones_follow_the_eighth_button() {
        let mut pads = latched(Port::Two, Buttons::B | Buttons::RIGHT);
        let bits = [(); 10].map(|()| pads.read(Port::Two, 0));
        assert_eq!(bits, [0, 1, 0, 0, 0, 0, 0, 1, 1, 1]);
    }

    #[test]
    fn a_high_strobe_repeats_the_live_a_button() {
        let mut pads = Controllers::default();
        pads.set_strobe(true);
        assert_eq!(pads.read(Port::One, 0), 0);
        pads.set_buttons(Port::One, Buttons::A);
        assert_eq!([(); 3].map(|()| pads.read(Port::One, 0)), [1; 3]);
    }

    #[test]
    fn a_press_after_the_strobe_is_not_seen() {
        let mut pads = latched(Port::One, Buttons::empty());
        pads.set_buttons(Port::One, Buttons::A);
        assert_eq!(pads.read(Port::One, 0), 0);
    }

    #[test]
    fn ports_shift_apart_and_leave_the_top_bits_open() {
        let mut pads = latched(Port::One, Buttons::A);
        assert_eq!(pads.read(Port::Two, 0xFF), 0xE0);
        assert_eq!(pads.read(Port::One, 0xFF), 0xE1);
    }
}
