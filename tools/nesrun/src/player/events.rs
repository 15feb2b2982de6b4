//! Where each event goes: to the game's controllers, to the menu, or to a key that is being bound.

use std::path::PathBuf;

use nestegg::Frame;
use nestegg_play::{Action, Controls, Keymap, Source};

use super::host::{Event, MouseButton};
use super::menu::{Menu, Move};

/// What an event asks of the player, besides pressing the game's buttons.
#[derive(Debug)]
pub(super) enum Request {
    Act(Action),
    Move(Move),
    /// A key was pressed in the menu. If the page has no use for it, the other request applies.
    Type(String, Option<Box<Self>>),
    /// This key or button answers the page that waits for one.
    Bind(Source, String),
    Open(PathBuf),
    Say(String),
}

/// What the meaning of an event depends on.
pub(super) struct Context<'a> {
    pub(super) keymap: &'a Keymap,
    pub(super) menu: &'a mut Menu,
    /// The lines that are cut from the top of the picture, and from its bottom.
    pub(super) hidden_lines: usize,
    pub(super) has_zapper: bool,
    pub(super) shows_views: bool,
}

/// The keyboard, the gamepads and the mouse.
#[derive(Debug, Default)]
pub(super) struct Inputs {
    pub(super) controls: Controls,
    /// The pixel of the console's picture that the mouse is over.
    pointer: Option<(usize, usize)>,
}

impl Inputs {
    pub(super) fn handle(&mut self, event: Event, context: &mut Context) -> Option<Request> {
        let is_binding = context.menu.binding().is_some();
        match event {
            Event::Down(source, name) => self.press(source, &name, context),
            Event::Repeat(name) if context.menu.is_open() => {
                let step = Move::of_key(&name)?;
                step.repeats().then_some(Request::Move(step))
            }
            Event::Repeat(name) => self.controls.repeat(&name).map(Request::Act),
            Event::Up(source, name) => {
                self.controls.release(source, &name);
                // A modifier is bound by itself only if no other key has followed it.
                let is_modifier = self.controls.chord(source, &name).is_none();
                (is_binding && is_modifier).then_some(Request::Bind(source, name))
            }
            Event::Moved(id, axis, position) => {
                let action = self.controls.tilt(context.keymap, id, axis, position);
                match axis.pressed_trigger(position).filter(|_| is_binding) {
                    Some(name) => Some(Request::Bind(Source::Gamepad(id), name.to_owned())),
                    None => route(action?, context.menu),
                }
            }
            Event::Plugged(id) => Some(Request::Say(match self.controls.plug(id) {
                Some(player) => format!("Gamepad: player {}", player + 1),
                None => "Every player has a gamepad".to_owned(),
            })),
            Event::Unplugged(id) => {
                self.controls.unplug(id);
                Some(Request::Say("Gamepad unplugged".to_owned()))
            }
            Event::Pointed(across, down) => {
                self.point(across, down, context);
                None
            }
            Event::Mouse(button, is_down) => self.click(button, is_down, context),
            Event::Wheel(notches) => {
                context.menu.scroll(-notches as isize);
                None
            }
            Event::Dropped(path) => Some(Request::Open(path)),
            Event::Quit => Some(Request::Act(Action::Quit)),
        }
    }

    fn press(&mut self, source: Source, name: &str, context: &Context) -> Option<Request> {
        let chord = self.controls.chord(source, name);
        let action = self.controls.press(context.keymap, source, name);
        let bound = action.and_then(|action| route(action, context.menu));
        let key = chord.as_deref().filter(|_| source == Source::Keyboard);
        match key {
            _ if context.menu.binding().is_some() && key != Some("Escape") => {
                Some(Request::Bind(source, chord?))
            }
            Some(key) if context.menu.is_open() => Some(match Move::of_key(key) {
                Some(step) => Request::Move(step),
                None => Request::Type(key.to_owned(), bound.map(Box::new)),
            }),
            Some("Escape") if context.shows_views => Some(Request::Act(Action::Views)),
            _ => bound,
        }
    }

    fn click(
        &mut self,
        button: MouseButton,
        is_down: bool,
        context: &mut Context,
    ) -> Option<Request> {
        match button {
            MouseButton::Left if is_down && context.menu.is_open() => {
                return context.menu.click(self.pointer?).map(Request::Move);
            }
            MouseButton::Right if is_down && context.menu.is_open() => {
                return Some(Request::Move(Move::Back));
            }
            MouseButton::Right if is_down && !context.has_zapper => {
                return Some(Request::Act(Action::Menu));
            }
            MouseButton::Left => self.controls.click(Action::Fire, is_down),
            MouseButton::Right => self.controls.click(Action::FireAway, is_down),
        }
        None
    }

    fn point(&mut self, across: f64, down: f64, context: &mut Context) {
        let hidden = context.hidden_lines;
        let x = across * Frame::WIDTH as f64;
        let y = down * (Frame::HEIGHT - 2 * hidden) as f64;
        let is_over = (0.0..1.0).contains(&across) && (0.0..1.0).contains(&down);
        self.pointer = is_over.then_some((x as usize, y as usize + hidden));
        self.controls
            .point(x.floor() as i32, y.floor() as i32 + hidden as i32);
        if let Some(pixel) = self.pointer {
            context.menu.hover(pixel);
        }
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
