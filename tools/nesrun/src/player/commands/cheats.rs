//! Adding, naming and switching cheats, and the steps of a RAM search.

use anyhow::{Context, Result, ensure};
use nestegg_play::{CheatList, NamedCheat, RamFilter, RamSearch};

use crate::player::host::Host;
use crate::player::menu::{CheatCommand, Command, Page, SearchCommand};
use crate::player::messages::Messages;
use crate::player::playing::open;
use crate::player::{Player, beside, cheats, places};

/// In decimal, or in hex after `$` or `0x`.
fn parse_byte(typed: &str) -> Result<u8> {
    let typed = typed.trim();
    let parsed = match typed.strip_prefix('$').or(typed.strip_prefix("0x")) {
        Some(hex) => u8::from_str_radix(hex, 16),
        None => typed.parse(),
    };
    parsed.ok().context("Type a number from 0 to 255 first.")
}

impl<H: Host> Player<'_, H> {
    pub(super) fn edit_cheats(&mut self, command: &CheatCommand) -> Result<()> {
        let typed = self.menu.typed().trim().to_owned();
        match *command {
            CheatCommand::Switch(index) => self.change_cheats(|list| list.0[index].is_on ^= true),
            CheatCommand::RemoveDisabled => {
                self.change_cheats(|list| list.0.retain(|cheat| cheat.is_on))
            }
            CheatCommand::Add => self.add_cheat(NamedCheat::parse(&typed.to_uppercase())?),
            CheatCommand::Name(index) => {
                self.menu.pop();
                if self.menu.page() == Some(&Page::RenameCheat) {
                    self.menu.pop();
                }
                let named = self.change_cheats(|list| {
                    if !typed.is_empty() {
                        list.0[index].name = typed;
                    }
                });
                self.refresh_menu();
                self.menu
                    .select(&Command::Cheat(CheatCommand::Switch(index)));
                named
            }
        }
    }

    /// Switches it on, and asks for its name.
    fn add_cheat(&mut self, cheat: NamedCheat) -> Result<()> {
        let mut added = None;
        let remembered = self.change_cheats(|list| {
            let known = list.0.iter().position(|other| other.codes == cheat.codes);
            let index = known.unwrap_or(list.0.len());
            list.0.extend(known.is_none().then_some(cheat));
            list.0[index].is_on = true;
            added = Some(index);
        });
        if let Some(index) = added {
            if self.menu.page() == Some(&Page::NewCheat) {
                self.menu.pop();
            }
            self.open_page(Page::NameCheat(index));
        }
        remembered
    }

    fn change_cheats(&mut self, change: impl FnOnce(&mut CheatList)) -> Result<()> {
        ensure!(
            self.captures.recording.is_none(),
            "You can't change cheats while recording."
        );
        let playing = open(&mut self.playing)?;
        // Any trouble with the file was reported when the game was opened.
        let listed = beside::cheats(&playing.origin, &mut Messages::default());
        let session = &mut playing.session;
        let before = session.setup().cheats.clone();
        let mut after = before.clone();
        change(&mut after);
        session.set_cheats(after.clone());
        let game = places::unique_name(session.game());
        self.settings.change(|settings| {
            let switches = settings.cheats.entry(game.clone()).or_default();
            cheats::remember(switches, &before, &after, &listed);
            let names = settings.cheat_names.entry(game).or_default();
            cheats::remember_names(names, &before, &after);
            settings.cheats.retain(|_, switches| !switches.is_empty());
            settings.cheat_names.retain(|_, names| !names.is_empty());
        })
    }

    pub(super) fn search_ram(&mut self, command: SearchCommand) -> Result<()> {
        let session = &open(&mut self.playing)?.session;
        let console = session.console();
        let search = self.ram_search.as_mut().context("no search has begun")?;
        let number = parse_byte(self.menu.typed());
        match command {
            SearchCommand::Keep(filter) => search.keep(console, filter),
            SearchCommand::Equal => search.keep(console, RamFilter::EqualTo(number?)),
            SearchCommand::Greater => search.keep(console, RamFilter::GreaterThan(number?)),
            SearchCommand::Less => search.keep(console, RamFilter::LessThan(number?)),
            SearchCommand::Undo => ensure!(search.undo(), "There is no step to undo."),
            SearchCommand::Restart => *search = RamSearch::new(session.game(), console),
            SearchCommand::Hold(index) => {
                let candidate = search
                    .candidates(console)
                    .nth(index)
                    .context("no such address")?;
                let value = match self.menu.typed().trim() {
                    "" => candidate.value,
                    _ => number?,
                };
                return self.add_cheat(candidate.cheat(value));
            }
        }
        self.menu.edit(String::clear);
        Ok(())
    }
}
