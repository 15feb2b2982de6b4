//! The whole player on a simulated host, with real files in a scratch folder.

mod cheats;
mod controls;
mod devices;
mod host;
mod library;
mod menu;
mod options;
mod play;
mod recording;
mod released;
mod saved_games;

use std::fs;
use std::time::Duration;

use clap::Parser;
use nestegg::{Console, Region};
use nestegg_play::Session;
use nestegg_play::Source::{self, Keyboard};
use nestegg_tests::{Scratch, tiny_roms as rom};

use self::host::SimulatedHost;
use super::host::{Event, MouseButton};
use super::settings::tests::SPELLERS;
use super::*;
use crate::cli::Cli;

type TestPlayer = Player<'static, SimulatedHost>;

/// Plays `game.nes` as a script would, with no list of recent games and no state to resume from.
fn play(folder: &Scratch, options: &str) -> TestPlayer {
    let limit = if options.contains("--frames") {
        ""
    } else {
        "--frames 99999"
    };
    start(folder, &format!("@game.nes {limit} {options}"))
}

/// In the words, `@` stands for the folder. The data folder is `data`, and the settings are
/// `game.toml`.
fn start(folder: &Scratch, words: &str) -> TestPlayer {
    let words = ["nesrun"].into_iter().chain(words.split_whitespace());
    let words = words.map(|word| {
        word.strip_prefix('@')
            .map_or(word.into(), |it| folder.path(it))
    });
    let args = Box::leak(Box::new(Cli::parse_from(words).run));
    let game = first_game(args).unwrap();
    let settings = SettingsFile::at(Some(folder.path("game.toml")), SPELLERS).unwrap();
    let data = folder.path("data");
    Player::new(SimulatedHost::default(), args, game, settings, data).unwrap()
}

impl TestPlayer {
    fn session(&self) -> &Session {
        &self.playing.as_ref().unwrap().session
    }

    fn console(&self) -> &Console {
        self.session().console()
    }

    fn console_mut(&mut self) -> &mut Console {
        self.playing.as_mut().unwrap().session.console_mut()
    }

    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick().unwrap();
            // The simulated clock outruns a real disk.
            while self.playing.as_ref().is_some_and(Playing::is_writing) {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    fn hold(&mut self, key: &str, ticks: u32) {
        self.host
            .events
            .push_back(Event::Down(Keyboard, key.into()));
        self.wait(ticks);
        self.host.events.push_back(Event::Up(Keyboard, key.into()));
    }

    fn tap(&mut self, key: &str) {
        self.hold(key, 1);
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.host.events.extend(events);
        self.wait(1);
    }

    fn press_button(&mut self, gamepad: u32, button: &str) {
        let source = Source::Gamepad(gamepad);
        self.send([
            Event::Down(source, button.into()),
            Event::Up(source, button.into()),
        ]);
    }

    /// Presses each letter's key, which sends its text too, as on a real keyboard.
    fn type_text(&mut self, text: &str) {
        self.wait(1);
        assert!(self.host.takes_text);
        for letter in text.chars() {
            let key = match letter {
                ' ' => "Space".to_owned(),
                _ if letter.is_ascii() => letter.to_uppercase().to_string(),
                _ => "A".to_owned(),
            };
            let down = Event::Down(Keyboard, key.clone());
            self.send([down, Event::Text(letter.into()), Event::Up(Keyboard, key)]);
        }
    }

    /// The label of the item at the cursor.
    fn selected(&self) -> &str {
        &self.menu.item().unwrap().label
    }

    /// Walks to the item whose label starts so.
    #[track_caller]
    fn go_to(&mut self, label: &str) {
        for _ in 0..50 {
            if self.selected().starts_with(label) {
                return;
            }
            self.tap("Down");
        }
        panic!("no {label} on {:?}", self.menu.page());
    }

    #[track_caller]
    fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.go_to(label);
            self.tap("Return");
        }
    }

    fn click_at(&mut self, pixel: (i32, i32)) {
        let [down, up] = [true, false].map(|is_down| Event::Mouse(MouseButton::Left, is_down));
        self.send([Event::Pointed(Some(pixel)), down, up]);
    }

    /// Clicks at a fraction of the width of the row with this label.
    #[track_caller]
    fn click(&mut self, label: &str, across: f32) {
        self.click_at(self.menu.pixel_of(label, across).unwrap());
    }

    /// Every line of text in the window.
    fn written(&self) -> &[String] {
        &self.display.painter.written
    }

    #[track_caller]
    fn assert_written(&self, text: &str) {
        let lines = self.written();
        assert!(
            lines.iter().any(|line| line.contains(text)),
            "{text:?} is not in {lines:?}"
        );
    }

    fn quit(mut self) {
        self.host.events.push_back(Event::Quit);
        self.run().unwrap();
    }

    fn saved_game(&self) -> Vec<u8> {
        self.session().saved_game().unwrap()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        let shown = self.messages.texts(true).join("\n");
        assert!(shown.contains(text), "{text:?} is not in {shown:?}");
    }
}
