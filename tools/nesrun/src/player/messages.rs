//! Text for the screen: warnings, notices, and the first seconds' hint.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use nestegg_play::{Action, Keymap, Table};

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
    hint: Option<Message>,
    /// The time that was given last.
    now: Option<Duration>,
    /// Each ends with a separator. The longest is first.
    known_folders: Vec<String>,
}

impl Messages {
    pub(super) fn say(&mut self, text: impl Into<String>) {
        let (text, time_left) = (text.into(), Duration::from_secs(2));
        log::debug!("{text}");
        self.notice = Some(Message { text, time_left });
    }

    pub(super) fn hint(&mut self, text: String) {
        let time_left = Duration::from_secs(5);
        self.hint = Some(Message { text, time_left });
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

    /// The hint waits until the game shows.
    pub(super) fn pass_time(&mut self, now: Duration, is_game_showing: bool) {
        let time = now.saturating_sub(self.now.replace(now).unwrap_or(now));
        let hint = is_game_showing.then_some(&mut self.hint);
        for slot in [&mut self.warning, &mut self.notice]
            .into_iter()
            .chain(hint)
        {
            slot.take_if(|message| {
                message.time_left = message.time_left.saturating_sub(time);
                message.time_left.is_zero()
            });
        }
    }

    /// The player knows which folder a game is in, so messages on screen name only the files there.
    /// The log keeps whole paths.
    pub(super) fn leave_out_folder_of(&mut self, file: &Path) {
        let folder = file.parent().filter(|folder| folder.file_name().is_some());
        let prefix = folder.map(|folder| folder.join("").display().to_string());
        if let Some(prefix) = prefix.filter(|prefix| !self.known_folders.contains(prefix)) {
            self.known_folders.push(prefix);
            self.known_folders
                .sort_by_key(|prefix| Reverse(prefix.len()));
        }
    }

    pub(super) fn texts(&self, is_game_showing: bool) -> Vec<String> {
        let hint = self.hint.as_ref().filter(|_| is_game_showing);
        let mut texts = Vec::new();
        for message in [self.warning.as_ref(), self.notice.as_ref(), hint]
            .into_iter()
            .flatten()
        {
            // With the space, a prefix is found only at the start of a path.
            let mut text = format!(" {}", message.text);
            for prefix in &self.known_folders {
                text = text.replace(&format!(" {prefix}"), " ");
            }
            texts.push(text.split_off(1));
        }
        texts
    }
}

/// The keys that a new player needs.
pub(super) fn first_keys(map: &Keymap, has_zapper: bool) -> String {
    let key = |table, action| {
        map.names(table, action)
            .first()
            .map_or("none", String::as_str)
    };
    let [a, b, start] = [Action::A, Action::B, Action::Start].map(|it| key(Table::Player1, it));
    let [menu, help] = [Action::Menu, Action::Help].map(|it| key(Table::Keys, it));
    if has_zapper {
        return format!(
            "Zapper: the mouse  ·  Start: {start}  ·  Menu: {menu} or the middle button"
        );
    }
    format!("A: {a}  ·  B: {b}  ·  Start: {start}  ·  Menu: {menu}  ·  All keys: {help}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_outlasts_notices() {
        let mut messages = Messages::default();
        messages.pass_time(Duration::ZERO, true);
        messages.warn("the disk is full".to_owned());
        messages.say("Slot 2");
        assert_eq!(messages.texts(true), ["the disk is full", "Slot 2"]);
        messages.pass_time(Duration::from_secs(3), true);
        assert_eq!(messages.texts(true), ["the disk is full"]);
        messages.pass_time(Duration::from_secs(6), true);
        assert!(messages.texts(true).is_empty());
    }
}
