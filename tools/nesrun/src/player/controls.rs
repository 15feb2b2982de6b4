//! Turns keys, gamepad buttons and sticks into the two pads and the player's own actions.

use std::collections::VecDeque;

use nestegg::Buttons;

use super::host::{Axis, Device, GamepadId};
use super::settings::{Action, Bindings, Settings};

/// A stick or trigger counts as pressed from half way, and until it falls well short of that,
/// so that one resting near the line does not chatter.
const PRESSED_FROM: i32 = 16_000;
const RELEASED_UNDER: i32 = 12_000;

#[derive(Debug)]
struct Press {
    device: Device,
    name: String,
    /// The pad that a key belongs to. A gamepad's follows from its seat.
    keyboard_pad: usize,
    action: Action,
    /// A press counts for one frame even if it is over by then.
    seen: bool,
    released: bool,
}

#[derive(Debug, Default)]
pub(super) struct Controls {
    /// Oldest first.
    presses: Vec<Press>,
    /// Each player's gamepad.
    seats: [Option<GamepadId>; 2],
    /// Gamepads that wait for a seat to come free.
    waiting: VecDeque<GamepadId>,
}

impl Controls {
    /// Returns the action that the press sets off.
    pub(super) fn press(&mut self, map: &Settings, device: Device, name: &str) -> Option<Action> {
        let tables: &[&Bindings] = match device {
            Device::Keyboard => &[&map.player1, &map.player2, &map.keys],
            Device::Gamepad(_) => &[&map.gamepad],
        };
        let (pad, action) = tables.iter().enumerate().find_map(|(pad, bindings)| {
            let mut bindings = bindings.iter();
            let found = bindings.find(|(_, names)| names.0.iter().any(|bound| bound == name))?;
            Some((pad, *found.0))
        })?;
        let is_new = self.hold(device, name, pad, action);
        (is_new || action == Action::FrameStep).then_some(action)
    }

    fn hold(&mut self, device: Device, name: &str, keyboard_pad: usize, action: Action) -> bool {
        let is_new = self.held(device, name).is_none();
        if is_new {
            self.presses.push(Press {
                device,
                name: name.to_owned(),
                keyboard_pad,
                action,
                seen: false,
                released: false,
            });
        }
        is_new
    }

    fn held(&mut self, device: Device, name: &str) -> Option<&mut Press> {
        let mut presses = self.presses.iter_mut();
        presses.find(|press| press.device == device && press.name == name && !press.released)
    }

    pub(super) fn release(&mut self, device: Device, name: &str) {
        if let Some(press) = self.held(device, name) {
            press.released = true;
        }
        self.presses.retain(|press| !(press.released && press.seen));
    }

    /// The stick always steers; the triggers are buttons with names.
    pub(super) fn tilt(
        &mut self,
        map: &Settings,
        gamepad: GamepadId,
        axis: Axis,
        position: i16,
    ) -> Option<Action> {
        let (device, position) = (Device::Gamepad(gamepad), i32::from(position));
        let ends: &[_] = match axis {
            Axis::StickX => &[
                ("stick left", -position, Some(Action::Left)),
                ("stick right", position, Some(Action::Right)),
            ],
            Axis::StickY => &[
                ("stick up", -position, Some(Action::Up)),
                ("stick down", position, Some(Action::Down)),
            ],
            Axis::LeftTrigger => &[("lefttrigger", position, None)],
            Axis::RightTrigger => &[("righttrigger", position, None)],
        };
        for &(name, travel, direction) in ends {
            if travel < RELEASED_UNDER {
                self.release(device, name);
            } else if travel >= PRESSED_FROM && self.held(device, name).is_none() {
                match direction {
                    Some(direction) => _ = self.hold(device, name, 0, direction),
                    None => return self.press(map, device, name),
                }
            }
        }
        None
    }

    /// Returns the pad, from 0, that the gamepad now works.
    pub(super) fn plug(&mut self, gamepad: GamepadId) -> Option<usize> {
        if !self.seats.contains(&Some(gamepad)) {
            match self.seats.iter_mut().find(|seat| seat.is_none()) {
                Some(seat) => *seat = Some(gamepad),
                None => self.waiting.push_back(gamepad),
            }
        }
        self.pad_of(gamepad)
    }

    pub(super) fn unplug(&mut self, gamepad: GamepadId) {
        (self.presses).retain(|press| press.device != Device::Gamepad(gamepad));
        self.waiting.retain(|&other| other != gamepad);
        if let Some(pad) = self.pad_of(gamepad) {
            self.seats[pad] = self.waiting.pop_front();
        }
    }

    fn pad_of(&self, gamepad: GamepadId) -> Option<usize> {
        self.seats.iter().position(|&seat| seat == Some(gamepad))
    }

    pub(super) fn is_held(&self, action: Action) -> bool {
        self.presses.iter().any(|press| press.action == action)
    }

    /// Of two opposite directions the later wins: a real pad cannot press both, and games break.
    pub(super) fn pads(&self) -> [Buttons; 2] {
        let mut pads = [Buttons::empty(); 2];
        for press in &self.presses {
            let pad = match press.device {
                Device::Keyboard => Some(press.keyboard_pad),
                Device::Gamepad(gamepad) => self.pad_of(gamepad),
            };
            if let (Some(pad), Some(button)) = (pad, press.action.button()) {
                for axis in [Buttons::LEFT | Buttons::RIGHT, Buttons::UP | Buttons::DOWN] {
                    if axis.contains(button) {
                        pads[pad].remove(axis);
                    }
                }
                pads[pad].insert(button);
            }
        }
        pads
    }

    /// Call when a frame's time has passed, so that presses which are over stop counting.
    pub(super) fn end_frame(&mut self) {
        self.presses.retain_mut(|press| {
            press.seen = true;
            !press.released
        });
    }
}

#[cfg(test)]
mod tests {
    use super::Device::{Gamepad, Keyboard};
    use super::*;

    const NONE: Buttons = Buttons::empty();

    fn setup() -> (Controls, Settings) {
        (Controls::default(), Settings::built_in())
    }

    #[test]
    fn a_tap_between_two_frames_lasts_one_frame() {
        let (mut controls, map) = setup();
        controls.press(&map, Keyboard, "H");
        controls.release(Keyboard, "H");
        assert_eq!(controls.pads(), [NONE, Buttons::A]);
        controls.end_frame();
        assert_eq!(controls.pads(), [NONE, NONE]);
    }

    #[test]
    fn the_later_of_two_opposites_wins_across_devices() {
        let (mut controls, map) = setup();
        controls.plug(7);
        controls.press(&map, Keyboard, "Left");
        controls.press(&map, Gamepad(7), "dpup");
        controls.tilt(&map, 7, Axis::StickX, i16::MAX);
        controls.press(&map, Keyboard, "Down");
        controls.press(&map, Keyboard, "Left"); // Key repeat is no new press.
        assert_eq!(controls.pads()[0], Buttons::RIGHT | Buttons::DOWN);
        controls.end_frame();
        controls.tilt(&map, 7, Axis::StickX, 0);
        assert_eq!(controls.pads()[0], Buttons::LEFT | Buttons::DOWN);
    }

    #[test]
    fn a_stick_near_its_threshold_does_not_chatter() {
        let (mut controls, map) = setup();
        controls.plug(0);
        let held = [-15_000, -17_000, -15_000, -11_000, i16::MIN].map(|position| {
            controls.tilt(&map, 0, Axis::StickY, position);
            controls.end_frame();
            controls.pads()[0] == Buttons::UP
        });
        assert_eq!(held, [false, true, true, false, true]);
    }

    #[test]
    fn only_frame_step_repeats() {
        let (mut controls, map) = setup();
        let actions = ["P", "P", "N", "N"].map(|key| controls.press(&map, Keyboard, key));
        let step = Some(Action::FrameStep);
        assert_eq!(actions, [Some(Action::Pause), None, step, step]);
    }

    #[test]
    fn a_trigger_is_a_button() {
        let (mut controls, map) = setup();
        controls.tilt(&map, 0, Axis::LeftTrigger, 30_000);
        assert!(controls.is_held(Action::Rewind));
    }

    #[test]
    fn unplugging_frees_the_buttons_and_the_seat_and_moves_no_other_player() {
        let (mut controls, map) = setup();
        let seats = [10, 11, 11].map(|id| controls.plug(id));
        assert_eq!(seats, [Some(0), Some(1), Some(1)]);
        controls.press(&map, Gamepad(10), "a");
        controls.press(&map, Gamepad(11), "start");
        controls.unplug(10);
        assert_eq!(controls.pads(), [NONE, Buttons::START]);

        assert_eq!([12, 13].map(|id| controls.plug(id)), [Some(0), None]);
        controls.press(&map, Gamepad(13), "x");
        assert_eq!(controls.pads(), [NONE, Buttons::START]);
        controls.unplug(11);
        assert_eq!(controls.pads(), [NONE, Buttons::B]);
    }
}
