//! SDL's events as the player's, and the names of keys and buttons.

use anyhow::{Error, Result};
use nestegg_play::{Axis, Source, Spellers};
use sdl2::controller::{self, Button, GameController};
use sdl2::event::{Event as Sdl, WindowEvent};
use sdl2::keyboard::{Keycode, Mod, Scancode};
use sdl2::{EventPump, GameControllerSubsystem};

use super::screen::Screen;
use crate::player::host::{Event, MouseButton};

/// Keys go by their place, named as on a US keyboard, so that B lies beside A on every layout.
pub(super) const SPELLERS: Spellers = Spellers {
    key: |name| {
        let key = match name.to_lowercase().as_str() {
            "enter" => Scancode::Return,
            "esc" => Scancode::Escape,
            _ => Scancode::from_name(name)?,
        };
        Some(key.name().to_owned())
    },
    gamepad_button: |name| match name.to_lowercase().as_str() {
        trigger @ ("lefttrigger" | "righttrigger") => Some(trigger.to_owned()),
        _ => Button::from_string(name).map(Button::string),
    },
};

/// Ctrl, or a Mac's Command.
const PASTE_MODIFIERS: Mod = Mod::LCTRLMOD
    .union(Mod::RCTRLMOD)
    .union(Mod::LGUIMOD)
    .union(Mod::RGUIMOD);

pub(super) struct Input {
    /// SDL sends a gamepad's events only while it is open.
    gamepads: Vec<GameController>,
    gamepad_system: Option<GameControllerSubsystem>,
    events: EventPump,
}

impl Input {
    /// Gamepads that are already plugged in arrive as events too.
    pub(super) fn new(sdl: &sdl2::Sdl) -> Result<Self> {
        let gamepad_system = sdl.game_controller();
        Ok(Self {
            gamepads: Vec::new(),
            gamepad_system: (gamepad_system
                .inspect_err(|cause| log::warn!("no gamepads: {cause}")))
            .ok(),
            events: sdl.event_pump().map_err(Error::msg)?,
        })
    }

    pub(super) fn poll(&mut self, screen: &mut Screen) -> Option<Event> {
        loop {
            let event = self.events.poll_event()?;
            if let Some(event) = self.translate(event, screen) {
                return Some(event);
            }
        }
    }

    fn translate(&mut self, event: Sdl, screen: &mut Screen) -> Option<Event> {
        Some(match event {
            Sdl::Quit { .. } => Event::Quit,
            Sdl::DropFile { filename, .. } => Event::Dropped(filename.into()),
            Sdl::MouseMotion { x, y, .. } => Event::Pointed(Some(screen.point(x, y))),
            Sdl::Window { win_event, .. } => {
                screen.redraw();
                translate_window_event(win_event)?
            }
            Sdl::Display { .. }
            | Sdl::RenderTargetsReset { .. }
            | Sdl::RenderDeviceReset { .. } => {
                screen.forget_textures();
                return None;
            }
            Sdl::TextInput { text, .. } => Event::Text(text),
            Sdl::KeyDown {
                keycode: Some(Keycode::V),
                keymod,
                ..
            } if keymod.intersects(PASTE_MODIFIERS) && screen.video().text_input().is_active() => {
                Event::Text(screen.video().clipboard().clipboard_text().ok()?)
            }
            Sdl::MouseButtonDown {
                mouse_btn: sdl2::mouse::MouseButton::Left,
                clicks: 2,
                ..
            } => Event::DoubleClick,
            Sdl::MouseButtonDown { mouse_btn, .. } => {
                Event::Mouse(translate_button(mouse_btn)?, true)
            }
            Sdl::MouseButtonUp { mouse_btn, .. } => {
                Event::Mouse(translate_button(mouse_btn)?, false)
            }
            Sdl::MouseWheel { y, .. } => Event::Wheel(y),
            Sdl::KeyDown {
                scancode,
                repeat: true,
                ..
            } => Event::Repeat(scancode?.name().into()),
            // SDL releases all keys itself when the window loses the focus.
            Sdl::KeyDown { scancode, .. } => Event::Down(Source::Keyboard, scancode?.name().into()),
            Sdl::KeyUp { scancode, .. } => Event::Up(Source::Keyboard, scancode?.name().into()),
            Sdl::ControllerButtonDown { which, button, .. } => {
                Event::Down(Source::Gamepad(which), button.string())
            }
            Sdl::ControllerButtonUp { which, button, .. } => {
                Event::Up(Source::Gamepad(which), button.string())
            }
            Sdl::ControllerAxisMotion {
                which, axis, value, ..
            } => Event::Moved(which, translate_axis(axis)?, value),
            // Only in the two "added" events is `which` a place in a list, not an instance id.
            Sdl::ControllerDeviceAdded { which, .. } => self.open_gamepad(which)?,
            Sdl::JoyDeviceAdded { which, .. } => {
                if !self.gamepad_system.as_ref()?.is_game_controller(which) {
                    log::warn!(
                        "a joystick has no known layout; give it one in SDL_GAMECONTROLLERCONFIG"
                    );
                }
                return None;
            }
            Sdl::ControllerDeviceRemoved { which, .. } => {
                self.gamepads.retain(GameController::attached);
                Event::Unplugged(which)
            }
            _ => return None,
        })
    }

    fn open_gamepad(&mut self, index: u32) -> Option<Event> {
        let gamepad = (self.gamepad_system.as_ref()?.open(index))
            .inspect_err(|cause| log::warn!("cannot open a gamepad: {cause}"))
            .ok()?;
        let id = gamepad.instance_id();
        self.gamepads.push(gamepad);
        Some(Event::Plugged(id))
    }
}

fn translate_window_event(event: WindowEvent) -> Option<Event> {
    match event {
        WindowEvent::Leave => Some(Event::Pointed(None)),
        WindowEvent::Minimized => Some(Event::Minimised(true)),
        // Wayland does not say when a window is brought back, but gives it the focus.
        WindowEvent::Restored | WindowEvent::Maximized | WindowEvent::FocusGained => {
            Some(Event::Minimised(false))
        }
        _ => None,
    }
}

fn translate_button(button: sdl2::mouse::MouseButton) -> Option<MouseButton> {
    match button {
        sdl2::mouse::MouseButton::Left => Some(MouseButton::Left),
        sdl2::mouse::MouseButton::Middle => Some(MouseButton::Middle),
        sdl2::mouse::MouseButton::Right => Some(MouseButton::Right),
        _ => None,
    }
}

fn translate_axis(axis: controller::Axis) -> Option<Axis> {
    match axis {
        controller::Axis::LeftX => Some(Axis::StickX),
        controller::Axis::LeftY => Some(Axis::StickY),
        controller::Axis::TriggerLeft => Some(Axis::LeftTrigger),
        controller::Axis::TriggerRight => Some(Axis::RightTrigger),
        controller::Axis::RightX | controller::Axis::RightY => None,
    }
}

#[cfg(test)]
mod tests {
    use nestegg_play::{Keymap, Table};

    use super::*;

    #[test]
    fn the_built_in_names_are_spelled_as_events_spell_them() {
        let mut tables = Table::ALL.map(|table| Keymap::default().bindings(table).clone());
        let names = tables.iter_mut().flat_map(|table| table.values_mut());
        names
            .flat_map(|it| &mut it.0)
            .for_each(|name| name.make_ascii_uppercase());
        assert_eq!(
            Keymap::with_choices(tables, SPELLERS),
            Ok(Keymap::default())
        );
    }

    #[test]
    fn every_name_that_a_key_can_have_is_one_that_the_settings_take() {
        let keys = (4..100)
            .filter_map(Scancode::from_i32)
            .chain([Scancode::LCtrl, Scancode::RGui]);
        for name in keys.map(Scancode::name) {
            assert_eq!((SPELLERS.key)(name).as_deref(), Some(name));
        }
    }
}
