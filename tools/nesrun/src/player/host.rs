//! What the player needs from the machine that it runs on. Tests supply a simulated one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::canvas::{Canvas, Scaling};

pub(crate) trait Host {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
    fn sleep(&mut self, time: Duration);
    fn poll_event(&mut self) -> Option<Event>;
    /// May wait for the display, or not.
    fn present(&mut self, canvas: &Canvas, scaling: Scaling) -> Result<()>;
    fn set_title(&mut self, title: &str);
    fn toggle_fullscreen(&mut self) -> Result<()>;
    /// How many samples wait to be played; `None` if there is no sound device.
    fn queued_sound(&self) -> Option<usize>;
    fn queue_sound(&mut self, samples: &[i16]);
}

/// Tells gamepads apart while they stay plugged in.
pub(crate) type GamepadId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Keyboard,
    Gamepad(GamepadId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    StickX,
    StickY,
    LeftTrigger,
    RightTrigger,
}

/// Keys and buttons go by their names in the settings file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// Comes again and again while a key is held.
    Down(Device, String),
    Up(Device, String),
    Moved(GamepadId, Axis, i16),
    Plugged(GamepadId),
    Unplugged(GamepadId),
    Dropped(PathBuf),
    Quit,
}
