//! Turns keys, gamepads and the mouse into the console's input and the player's own actions.

use std::collections::VecDeque;

use nestegg::{Buttons, Devices, Frame, Pointer};

use crate::keymap::Modifiers;
use crate::{Action, Input, Keymap, Table, devices, on_screen};

const OPPOSITES: [Buttons; 2] = [
    Buttons::LEFT.union(Buttons::RIGHT),
    Buttons::UP.union(Buttons::DOWN),
];
/// A turbo button is down for this many frames, then up for as many: 15 presses a second, which a
/// game that reads its pads every other frame still sees.
const TURBO_FRAMES: u32 = 2;
/// A gun that is fired away from the screen stays away for this many frames after the trigger is let
/// go, since a game flashes its targets only then.
const AWAY_FRAMES: u32 = 10;

/// Drops left with right, and up with down, for a host that is not told which came later. A real
/// pad cannot press them together, and games break.
pub fn without_opposites(buttons: Buttons) -> Buttons {
    let both = OPPOSITES.into_iter().filter(|&axis| buttons.contains(axis));
    buttons - both.collect()
}

/// Tells gamepads apart while they stay plugged in.
pub type GamepadId = u32;

/// What a key or button is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Any keyboard.
    Keyboard,
    /// One gamepad.
    Gamepad(GamepadId),
}

/// The parts of a gamepad that move by degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The left stick; positive is right.
    StickX,
    /// The left stick; positive is down.
    StickY,
    /// From 0.
    LeftTrigger,
    /// From 0.
    RightTrigger,
}

impl Axis {
    fn trigger(self) -> Option<&'static str> {
        match self {
            Self::StickX | Self::StickY => None,
            Self::LeftTrigger => Some("lefttrigger"),
            Self::RightTrigger => Some("righttrigger"),
        }
    }

    /// The name of the button that this is, if it is a trigger and far enough in.
    pub fn pressed_trigger(self, position: i16) -> Option<&'static str> {
        self.trigger()
            .filter(|_| i32::from(position) >= PRESSED_FROM)
    }
}

/// A stick or trigger counts as pressed from half way, and until it falls well short of that,
/// so that one resting near the line does not chatter.
const PRESSED_FROM: i32 = 16_000;
const RELEASED_UNDER: i32 = 12_000;

#[derive(Debug)]
struct Press {
    source: Source,
    name: String,
    /// The pad that a key belongs to. A gamepad's follows from its seat.
    keyboard_pad: usize,
    action: Action,
    /// A press counts for one frame even if it is over by then.
    frames: u32,
    released: bool,
}

impl Press {
    fn button(&self) -> Option<Buttons> {
        let is_up = self.action.is_turbo() && self.frames / TURBO_FRAMES % 2 == 1;
        self.action.button().filter(|_| !is_up)
    }
}

/// What is held down. Keys and buttons go by their names in the [`Keymap`].
#[derive(Debug, Default)]
pub struct Controls {
    /// The modifier keys that are down, by name.
    modifiers: Vec<String>,
    /// Oldest first.
    presses: Vec<Press>,
    /// Each player's gamepad.
    seats: [Option<GamepadId>; Keymap::PLAYERS],
    /// Gamepads that wait for a seat to come free.
    waiting: VecDeque<GamepadId>,
    /// Where the mouse is; its button is a press.
    mouse: Pointer,
    frames_away: u32,
}

impl Controls {
    /// Takes a press. Returns the action that it sets off.
    ///
    /// A key under Ctrl, Alt or the system key does only what that chord is bound to. A modifier
    /// that has a job of its own, as Right Shift does, is an ordinary key.
    pub fn press(&mut self, map: &Keymap, source: Source, name: &str) -> Option<Action> {
        if let Source::Gamepad(gamepad) = source {
            let action = match self.player(gamepad) {
                Some(player) => map.find_on_gamepad(player, name)?,
                None => map.find(source, name)?.1,
            };
            return self.hold(source, name, 0, action).then_some(action);
        }
        let chord = self.chord(source, name);
        let is_only_shifted = self.modifiers().is_shift_at_most();
        let found = (chord.as_deref().and_then(|chord| map.find(source, chord)))
            .or_else(|| map.find(source, name).filter(|_| is_only_shifted));
        let Some((table, action)) = found else {
            if chord.is_none() {
                self.modifiers.retain(|held| held != name);
                self.modifiers.push(name.to_owned());
            }
            return None;
        };
        let pad = usize::from(table == Table::Player2);
        self.hold(source, name, pad, action).then_some(action)
    }

    /// Takes the repeat of a key that is held. Returns the action, if it is one that repeats.
    pub fn repeat(&mut self, name: &str) -> Option<Action> {
        let press = self.held(Source::Keyboard, name)?;
        press.action.repeats().then_some(press.action)
    }

    fn modifiers(&self) -> Modifiers {
        Modifiers::of_keys(self.modifiers.iter().map(String::as_str))
    }

    /// What a key is called with the modifiers that are down; `None` if it is one of them.
    pub fn chord(&self, source: Source, name: &str) -> Option<String> {
        match source {
            Source::Keyboard if Modifiers::of_keys([name]) != Modifiers::default() => None,
            Source::Keyboard => Some(self.modifiers().before(name)),
            Source::Gamepad(_) => Some(name.to_owned()),
        }
    }

    fn hold(&mut self, source: Source, name: &str, keyboard_pad: usize, action: Action) -> bool {
        let is_new = self.held(source, name).is_none();
        if is_new {
            self.presses.push(Press {
                source,
                name: name.to_owned(),
                keyboard_pad,
                action,
                frames: 0,
                released: false,
            });
        }
        is_new
    }

    fn held(&mut self, source: Source, name: &str) -> Option<&mut Press> {
        let mut presses = self.presses.iter_mut();
        presses.find(|press| press.source == source && press.name == name && !press.released)
    }

    /// Takes the end of a press.
    pub fn release(&mut self, source: Source, name: &str) {
        self.modifiers.retain(|held| held != name);
        if let Some(press) = self.held(source, name) {
            press.released = true;
        }
        self.presses
            .retain(|press| !(press.released && press.frames > 0));
    }

    /// Takes a new position, and returns the action that it sets off. The stick always steers; the
    /// triggers are buttons with names.
    pub fn tilt(
        &mut self,
        map: &Keymap,
        gamepad: GamepadId,
        axis: Axis,
        position: i16,
    ) -> Option<Action> {
        let (source, position) = (Source::Gamepad(gamepad), i32::from(position));
        let ends: &[_] = match axis {
            Axis::StickX => &[
                ("stick left", -position, Some(Action::Left)),
                ("stick right", position, Some(Action::Right)),
            ],
            Axis::StickY => &[
                ("stick up", -position, Some(Action::Up)),
                ("stick down", position, Some(Action::Down)),
            ],
            _ => &[(axis.trigger()?, position, None)],
        };
        let mut set_off = None;
        for &(name, travel, direction) in ends {
            if travel < RELEASED_UNDER {
                self.release(source, name);
            } else if travel >= PRESSED_FROM && self.held(source, name).is_none() {
                match direction {
                    Some(direction) => _ = self.hold(source, name, 0, direction),
                    None => return self.press(map, source, name),
                }
                set_off = direction;
            }
        }
        set_off
    }

    /// Returns the pad, from 0, that the gamepad now works.
    pub fn plug(&mut self, gamepad: GamepadId) -> Option<usize> {
        if !self.seats.contains(&Some(gamepad)) {
            match self.seats.iter_mut().find(|seat| seat.is_none()) {
                Some(seat) => *seat = Some(gamepad),
                None => self.waiting.push_back(gamepad),
            }
        }
        self.player(gamepad)
    }

    /// Lets go of its buttons, and gives its seat to one that waits.
    pub fn unplug(&mut self, gamepad: GamepadId) {
        (self.presses).retain(|press| press.source != Source::Gamepad(gamepad));
        self.waiting.retain(|&other| other != gamepad);
        if let Some(pad) = self.player(gamepad) {
            self.seats[pad] = self.waiting.pop_front();
        }
    }

    /// Gives a gamepad to a player, counted from 0. The gamepad that the player had takes its place.
    ///
    /// # Panics
    /// Past the fourth player.
    pub fn assign(&mut self, gamepad: GamepadId, player: usize) {
        if let Some(seat) = self.player(gamepad) {
            self.seats.swap(seat, player);
        } else {
            self.waiting.retain(|&other| other != gamepad);
            if let Some(displaced) = self.seats[player].replace(gamepad) {
                self.plug(displaced);
            }
        }
    }

    /// The player, counted from 0, whose mapping a gamepad uses.
    pub fn player(&self, gamepad: GamepadId) -> Option<usize> {
        self.seats.iter().position(|&seat| seat == Some(gamepad))
    }

    /// The pad that a gamepad works in a game for this many. Later seats fill the empty ones.
    fn controller_of(&self, gamepad: GamepadId, players: usize) -> Option<usize> {
        let seat = self.player(gamepad)?;
        let Some(ahead) = self.seats.get(players..seat) else {
            return Some(seat);
        };
        let mut empty = (0..players).filter(|&seat| self.seats[seat].is_none());
        empty.nth(ahead.iter().flatten().count())
    }

    /// Takes the pixel that the mouse is at, which may be outside the picture.
    pub fn point(&mut self, x: i32, y: i32) {
        self.mouse.aim = on_screen(x, y);
        if (0..Frame::HEIGHT as i32).contains(&y) {
            self.mouse.knob = x.clamp(0, 255) as u8;
        }
    }

    /// Takes a button of the mouse going down or up, as [`Action::Fire`] or [`Action::FireAway`],
    /// or a finger on a button of pad 1 that is drawn on the screen.
    pub fn click(&mut self, action: Action, is_down: bool) {
        let name = format!("mouse {action}");
        if is_down {
            self.hold(Source::Keyboard, &name, 0, action);
        } else {
            self.release(Source::Keyboard, &name);
        }
    }

    /// Lets go of all but the modifiers, so that what worked a menu does not reach the game.
    pub fn let_go(&mut self) {
        self.presses.clear();
    }

    /// Whether a key or button for this is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.presses.iter().any(|press| press.action == action)
    }

    /// All that is held on these devices.
    pub fn input(&self, devices: Devices) -> Input {
        let mut input = Input::from(self.pads());
        let others = &mut input.peripherals;
        if devices::has_four_pads(devices) {
            [input.pads[0], input.pads[1], others.pads[0], others.pads[1]] = self.pads_of();
        }
        if devices::has_mat(devices) {
            let switches = Action::MAT.iter().rev();
            others.mat.0 = switches.fold(0, |bits, &it| bits << 1 | u16::from(self.is_held(it)));
        }
        others.microphone = self.is_held(Action::Microphone);
        let fires_away = self.is_held(Action::FireAway);
        let mouse = Pointer {
            aim: (self.mouse.aim).filter(|_| !fires_away && self.frames_away == 0),
            knob: self.mouse.knob,
            fire: fires_away || self.is_held(Action::Fire),
        };
        others.pointers = devices::pointers_of(devices, mouse);
        input
    }

    /// Pads 1 and 2, with no adapter for more.
    pub fn pads(&self) -> [Buttons; 2] {
        self.pads_of()
    }

    /// Of two opposite directions the later wins: a real pad cannot press both, and games break.
    fn pads_of<const PLAYERS: usize>(&self) -> [Buttons; PLAYERS] {
        let mut pads = [Buttons::empty(); PLAYERS];
        for press in &self.presses {
            let pad = match press.source {
                Source::Keyboard => Some(press.keyboard_pad),
                Source::Gamepad(gamepad) => self.controller_of(gamepad, PLAYERS),
            };
            if let (Some(pad), Some(button)) = (pad, press.button()) {
                for axis in OPPOSITES {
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
    pub fn end_frame(&mut self) {
        self.frames_away = if self.is_held(Action::FireAway) {
            AWAY_FRAMES
        } else {
            self.frames_away.saturating_sub(1)
        };
        self.presses.retain_mut(|press| {
            press.frames = press.frames.wrapping_add(1);
            !press.released
        });
    }
}
