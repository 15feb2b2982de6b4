//! What the player needs from the machine that it runs on. Tests supply a simulated one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use nestegg_play::{Axis, GamepadId, Pacer, Source};

use super::scene::Scene;

pub(crate) trait Host {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
    fn sleep(&mut self, time: Duration);
    fn poll_event(&mut self) -> Option<Event>;
    /// The window's size in pixels.
    fn size(&self) -> (u32, u32);
    /// Returns whether it was drawn with vsync.
    fn present(&mut self, scene: Scene) -> Result<bool>;
    /// The display's refresh rate, if it has changed since the last call; 0 if it is not known.
    fn take_refresh_rate(&mut self) -> Option<f64>;
    /// Whether keys are to send [`Event::Text`] too.
    fn set_text_input(&mut self, is_on: bool);
    fn set_title(&mut self, title: &str);
    fn is_fullscreen(&self) -> bool;
    fn set_fullscreen(&mut self, is_on: bool) -> Result<()>;
    /// How many samples wait to be played; `None` if there is no sound device.
    fn queued_sound(&self) -> Option<usize>;
    fn queue_sound(&mut self, samples: &[i16]);

    /// Presents a scene, and tells the pacer what that shows about the display.
    fn present_paced(&mut self, scene: Scene, pacer: &mut Pacer) -> Result<()> {
        if let Some(rate) = self.take_refresh_rate() {
            pacer.set_display_rate(rate);
        }
        if self.present(scene)? {
            pacer.display_refreshed(self.now());
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MouseButton {
    Left,
    Middle,
    Right,
}

/// Keys and buttons go by their names in the settings file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Down(Source, String),
    /// Comes again and again while a key is held.
    Repeat(String),
    Up(Source, String),
    /// What has been typed or pasted, by the keyboard's layout and any input method.
    Text(String),
    Moved(GamepadId, Axis, i16),
    Plugged(GamepadId),
    Unplugged(GamepadId),
    /// The pixel that the mouse is at, or `None` when it has left the window.
    Pointed(Option<(i32, i32)>),
    /// A button of the mouse has gone down (`true`) or up.
    Mouse(MouseButton, bool),
    /// Comes in place of the left button's second press.
    DoubleClick,
    /// Notches of the wheel; positive is away from the user.
    Wheel(i32),
    /// The window has been minimised (`true`) or brought back.
    Minimised(bool),
    Dropped(PathBuf),
    Quit,
}
