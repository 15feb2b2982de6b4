//! The whole player on a simulated host, with real files in a scratch folder.

mod devices;
mod host;
mod menu;
mod play;
mod recording;
mod released;
mod saved_games;

use std::fs;
use std::time::Duration;

use clap::Parser;
use nestegg::Console;
use nestegg_play::Session;
use nestegg_play::Source::{self, Keyboard};
use nestegg_tests::{Scratch, tiny_roms as rom};

use self::host::SimulatedHost;
use super::host::Event;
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
    let game = args
        .game
        .is_given()
        .then(|| args.game.origin().open().unwrap());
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

    fn quit(mut self) {
        self.host.events.push_back(Event::Quit);
        self.run().unwrap();
    }

    fn saved_game(&self) -> Vec<u8> {
        self.session().saved_game().unwrap()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        let shown = self.messages.lines(1000, true).join("\n");
        assert!(shown.contains(text), "{text:?} is not in {shown:?}");
    }
}
