//! Text for the screen: short messages, and the list of keys.

use std::time::Duration;

use super::settings::{Action, Bindings, Settings};

#[derive(Debug)]
struct Message {
    text: String,
    time_left: Duration,
}

/// A warning has its own place, so that the next key pressed does not wipe it out.
#[derive(Debug, Default)]
pub(super) struct Messages {
    warning: Option<Message>,
    notice: Option<Message>,
}

impl Messages {
    pub(super) fn say(&mut self, text: impl Into<String>) {
        let (text, time_left) = (text.into(), Duration::from_secs(2));
        log::debug!("{text}");
        self.notice = Some(Message { text, time_left });
    }

    pub(super) fn warn(&mut self, text: String) {
        if self.warning.as_ref().is_none_or(|last| last.text != text) {
            log::warn!("{text}");
        }
        let time_left = Duration::from_secs(6);
        self.warning = Some(Message { text, time_left });
    }

    pub(super) fn warn_on_error(&mut self, result: anyhow::Result<()>) {
        if let Err(error) = result {
            self.warn(format!("{error:#}"));
        }
    }

    pub(super) fn clear_warning(&mut self) {
        self.warning = None;
    }

    pub(super) fn pass_time(&mut self, time: Duration) {
        for slot in [&mut self.warning, &mut self.notice] {
            slot.take_if(|message| {
                message.time_left = message.time_left.saturating_sub(time);
                message.time_left.is_zero()
            });
        }
    }

    pub(super) fn lines(&self, columns: usize) -> Vec<String> {
        let messages = [&self.warning, &self.notice].into_iter().flatten();
        let lines = messages.flat_map(|message| textwrap::wrap(&message.text, columns));
        lines.map(String::from).collect()
    }
}

/// The first key that does something.
pub(super) fn key_for(bindings: &Bindings, action: Action) -> &str {
    let key = bindings.get(&action).and_then(|names| names.0.first());
    key.map_or("-", String::as_str)
}

/// At most 24 lines of 31 characters, which is what fits with the overscan hidden.
pub(super) fn key_list(settings: &Settings) -> Vec<String> {
    use Action::{A, B, Down, Left, Right, Select, Start, Up};
    let mut lines = Vec::new();
    for (player, bindings) in [(1, &settings.player1), (2, &settings.player2)] {
        let key = |action| {
            key_for(bindings, action)
                .replace("Right ", "R")
                .replace("Left ", "L")
        };
        let pad = [Up, Left, Down, Right].map(key).join(" ");
        lines.push(format!("P{player} {pad}"));
        lines.push(format!("   A:{}  B:{}", key(A), key(B)));
        lines.push(format!("   Start:{}  Select:{}", key(Start), key(Select)));
    }
    lines.extend(settings.keys.keys().map(|&action| {
        let key = key_for(&settings.keys, action);
        format!("{key:<11} {}", action.name().replace('_', " "))
    }));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_outlasts_notices() {
        let mut messages = Messages::default();
        messages.warn("the disk is full".to_owned());
        messages.say("Slot 2");
        assert_eq!(messages.lines(10), ["the disk", "is full", "Slot 2"]);
        messages.pass_time(Duration::from_secs(3));
        assert_eq!(messages.lines(31), ["the disk is full"]);
        messages.pass_time(Duration::from_secs(3));
        assert!(messages.lines(31).is_empty());
    }

    #[test]
    fn the_list_of_keys_fits_the_screen() {
        let lines = key_list(&Settings::built_in());
        assert!(lines.len() <= 24 && lines.iter().all(|line| line.len() <= 31));
        assert!(lines.contains(&"Tab         fast forward".to_owned()));
    }
}
