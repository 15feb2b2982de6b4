//! Ctrl, Alt, the system key and Shift, as they come before a key in a chord.

use std::fmt;

const MODIFIERS: [&str; 4] = ["Ctrl", "Alt", "GUI", "Shift"];

/// Which of [`MODIFIERS`] are down, on either side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers([bool; 4]);

impl Modifiers {
    pub(crate) fn of_keys<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let mut held = Self::default();
        for key in keys {
            held.add(key.trim_start_matches("Left ").trim_start_matches("Right "));
        }
        held
    }

    /// Returns whether it is one.
    fn add(&mut self, name: &str) -> bool {
        let found = MODIFIERS
            .iter()
            .position(|modifier| modifier.eq_ignore_ascii_case(name));
        found.map(|index| self.0[index] = true).is_some()
    }

    /// Parts a chord from its key, which may itself be `Keypad +`.
    pub(super) fn split(mut chord: &str) -> (Self, &str) {
        let mut modifiers = Self::default();
        while let Some((first, rest)) = chord.split_once('+')
            && modifiers.add(first.trim())
        {
            chord = rest.trim();
        }
        (modifiers, chord)
    }

    pub(crate) fn is_shift_at_most(self) -> bool {
        matches!(self.0, [false, false, false, _])
    }

    pub(crate) fn before(self, key: &str) -> String {
        format!("{self}{key}")
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut held = MODIFIERS.iter().zip(self.0).filter(|(_, is_held)| *is_held);
        held.try_for_each(|(name, _)| write!(f, "{name}+"))
    }
}
