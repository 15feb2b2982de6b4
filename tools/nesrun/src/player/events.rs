//! Where each event goes: to the game's controllers, to the menu, or to a key that is being bound.

use std::path::PathBuf;
use std::time::Duration;

use nestegg::Frame;
use nestegg_play::{Action, Axis, Controls, GamepadId, Keymap, Source};

use super::host::{Event, MouseButton};
use super::menu::{Menu, Move};
use super::scene::{Rect, Scene};

/// A direction that is held on a gamepad repeats in the menu, as a key does.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(50);

/// What an event asks of the player, besides pressing the game's buttons.
#[derive(Debug)]
pub(super) enum Request {
    Act(Action),
    Move(Move),
    /// This key or button answers the page that waits for one.
    Bind(Source, String),
    Open(PathBuf),
    Say(String),
}

/// What the meaning of an event depends on.
pub(super) struct Context<'a> {
    pub(super) now: Duration,
    pub(super) keymap: &'a Keymap,
    pub(super) menu: &'a mut Menu,
    /// The lines that are cut from the top of the picture, and from its bottom.
    pub(super) hidden_lines: usize,
    pub(super) has_zapper: bool,
    pub(super) shows_views: bool,
}

/// The keyboard, the gamepads, the mouse and the window.
#[derive(Debug, Default)]
pub(super) struct Inputs {
    pub(super) controls: Controls,
    /// Where the game's picture is in the window.
    picture: Rect,
    /// The window's pixel that the mouse is over.
    pub(super) pointer: Option<(i32, i32)>,
    pub(super) is_minimised: bool,
    /// The direction that a gamepad holds in the menu, and when it next repeats.
    repeating: Option<(Action, Duration)>,
    /// A modifier that has gone down while a binding is wanted, with no other key after it.
    lone_modifier: Option<String>,
    /// The triggers that are pressed, which each count once for a binding.
    triggers: Vec<(GamepadId, Axis)>,
}

impl Inputs {
    pub(super) fn handle(&mut self, event: Event, context: &mut Context) -> Option<Request> {
        match event {
            Event::Down(source, name) => return self.press(source, &name, context),
            Event::Repeat(_) if context.menu.binding().is_some() => {}
            Event::Repeat(name) if context.menu.is_open() => {
                let step = Move::of_key(&name)?;
                return step.repeats().then_some(Request::Move(step));
            }
            Event::Repeat(name) => return self.controls.repeat(&name).map(Request::Act),
            Event::Up(source, name) => {
                self.controls.release(source, &name);
                let modifier = self.lone_modifier.take_if(|modifier| *modifier == name)?;
                return Some(Request::Bind(source, modifier));
            }
            Event::Text(text) => context.menu.edit(|typed| typed.push_str(&text)),
            Event::Moved(id, axis, position) => return self.tilt(id, axis, position, context),
            Event::Plugged(id) => {
                return Some(Request::Say(match self.controls.plug(id) {
                    Some(player) => format!("Gamepad: player {}", player + 1),
                    None => "Every player has a gamepad".to_owned(),
                }));
            }
            Event::Unplugged(id) => {
                self.controls.unplug(id);
                return Some(Request::Say("Gamepad unplugged".to_owned()));
            }
            Event::Pointed(pixel) => self.point(pixel, context),
            Event::Mouse(button, is_down) => return self.click(button, is_down, context),
            Event::DoubleClick if context.menu.is_open() => {
                return context.menu.click(true).map(Request::Move);
            }
            Event::DoubleClick => self.controls.click(Action::Fire, true),
            Event::Wheel(notches) => context.menu.turn_wheel(notches),
            Event::Minimised(is_minimised) => self.is_minimised = is_minimised,
            Event::Dropped(path) => return Some(Request::Open(path)),
            Event::Quit => return Some(Request::Act(Action::Quit)),
        }
        None
    }

    /// Notes where the game's picture is, for the mouse to aim at.
    pub(super) fn follow(&mut self, scene: &Scene) {
        if let Some(picture) = &scene.picture {
            self.picture = picture.place;
        }
    }

    /// Call on every tick while the menu is open.
    pub(super) fn repeat_held_direction(&mut self, now: Duration) -> Option<Move> {
        self.repeating
            .take_if(|(action, _)| !self.controls.is_held(*action));
        let (action, due) = self.repeating.as_mut().filter(|(_, due)| *due <= now)?;
        *due = now + REPEAT_INTERVAL;
        Move::of_action(*action)
    }

    fn press(&mut self, source: Source, name: &str, context: &Context) -> Option<Request> {
        let menu = &*context.menu;
        let chord = self.controls.chord(source, name);
        let action = self.controls.press(context.keymap, source, name);
        let is_keyboard = source == Source::Keyboard;
        if menu.binding().is_some() && name != "Escape" {
            self.lone_modifier = chord.is_none().then(|| name.to_owned());
            return Some(Request::Bind(source, chord?));
        }
        self.lone_modifier = None;
        if !is_keyboard {
            return self.route_gamepad(action?, context);
        }
        let key = chord.as_deref().unwrap_or(name);
        // Such a key also sends the text that it types.
        let is_typing = menu.takes_text() && (name.len() == 1 || name == "Space");
        match Move::of_key(key) {
            _ if is_typing && key.trim_start_matches("Shift+") == name => None,
            Some(step) if menu.is_open() => Some(Request::Move(step)),
            Some(Move::Back) if context.shows_views => Some(Request::Act(Action::Views)),
            _ if menu.takes_text() && action?.button().is_some() => None,
            _ => route(action?, menu),
        }
    }

    fn tilt(
        &mut self,
        id: GamepadId,
        axis: Axis,
        position: i16,
        context: &Context,
    ) -> Option<Request> {
        let action = self.controls.tilt(context.keymap, id, axis, position);
        let was_pressed = self.triggers.contains(&(id, axis));
        let trigger = axis.pressed_trigger(position).filter(|_| !was_pressed);
        if trigger.is_some() {
            self.triggers.push((id, axis));
        } else if axis.pressed_trigger(position.saturating_mul(2)).is_none() {
            self.triggers.retain(|&pressed| pressed != (id, axis));
        }
        if context.menu.binding().is_some() {
            return Some(Request::Bind(Source::Gamepad(id), trigger?.to_owned()));
        }
        self.route_gamepad(action?, context)
    }

    fn route_gamepad(&mut self, action: Action, context: &Context) -> Option<Request> {
        let request = route(action, context.menu);
        let repeats = matches!(request, Some(Request::Move(step)) if step.repeats());
        self.repeating = repeats.then_some((action, context.now + REPEAT_DELAY));
        request
    }

    fn click(
        &mut self,
        button: MouseButton,
        is_down: bool,
        context: &mut Context,
    ) -> Option<Request> {
        if !is_down {
            context.menu.release_click();
        }
        match button {
            MouseButton::Left if is_down && context.menu.is_open() => {
                return context.menu.click(false).map(Request::Move);
            }
            MouseButton::Right if is_down && context.menu.is_open() => {
                return Some(Request::Move(Move::Back));
            }
            MouseButton::Right if is_down && !context.has_zapper => {
                return Some(Request::Act(Action::Menu));
            }
            MouseButton::Middle if is_down && !context.menu.is_open() => {
                return Some(Request::Act(Action::Menu));
            }
            MouseButton::Middle => {}
            MouseButton::Left => self.controls.click(Action::Fire, is_down),
            MouseButton::Right => self.controls.click(Action::FireAway, is_down),
        }
        None
    }

    fn point(&mut self, pixel: Option<(i32, i32)>, context: &mut Context) {
        self.pointer = pixel;
        context.menu.point(pixel);
        let hidden = context.hidden_lines as i32;
        let place = self.picture;
        let Some((x, y)) = pixel.filter(|_| place.width > 0 && place.height > 0) else {
            return self.controls.point(-1, -1);
        };
        let lines = Frame::HEIGHT as i32 - 2 * hidden;
        self.controls.point(
            ((x - place.x) * Frame::WIDTH as i32).div_euclid(place.width as i32),
            ((y - place.y) * lines).div_euclid(place.height as i32) + hidden,
        );
    }
}

/// In the menu, the controller's buttons steer it, and only a few other actions work.
fn route(action: Action, menu: &Menu) -> Option<Request> {
    if !menu.is_open() || matches!(action, Action::Fullscreen | Action::Help | Action::Quit) {
        Some(Request::Act(action))
    } else {
        Move::of_action(action).map(Request::Move)
    }
}
