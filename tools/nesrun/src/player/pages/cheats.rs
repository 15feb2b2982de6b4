//! The pages of cheats, and the RAM search that finds new ones.

use nestegg_play::{RamFilter, RamSearch};

use crate::player::menu::Command::{self, Cheat, Open, Search};
use crate::player::menu::{CheatCommand, Field, Item, Page, SearchCommand, Sheet, Value};
use crate::player::playing::Playing;

/// Every character that a code can have.
const LETTERS: &str = "AEGIKLNOPSTUVXYZ0123456789BCDF:?+";
/// A longer list is of no use until the search has narrowed it.
const MOST_CANDIDATES: usize = 200;

pub(super) fn list_sheet(playing: &Playing) -> Sheet {
    let cheats = &playing.session.setup().cheats.0;
    let mut items = vec![
        Item::new("Add a code", Open(Page::NewCheat)),
        Item::new("Find a cheat by RAM search", Open(Page::RamSearch)),
    ];
    if !cheats.is_empty() {
        items.push(Item::heading("This game's cheats"));
    }
    for (index, cheat) in cheats.iter().enumerate() {
        let codes: Vec<_> = cheat.codes.iter().map(ToString::to_string).collect();
        let item = Item::new(&cheat.name, Cheat(CheatCommand::Switch(index)));
        items.push(
            item.with(Value::Switch(cheat.is_on))
                .noting(codes.join(" + ")),
        );
    }
    if !cheats.is_empty() {
        items.push(Item::heading("Edit"));
        items.push(Item::new("Rename a cheat", Open(Page::RenameCheat)));
    }
    if cheats.iter().any(|cheat| !cheat.is_on) {
        items.push(Item::new(
            "Remove disabled cheats",
            Cheat(CheatCommand::RemoveDisabled),
        ));
    }
    Sheet::new(
        "Cheats",
        items,
        "A .cht file beside the game is listed too.",
    )
    .with(Field::Search)
}

pub(super) fn code_sheet() -> Sheet {
    let mut items = vec![
        Item::new("Add it", Cheat(CheatCommand::Add)),
        Item::heading("Without a keyboard"),
        Item::new("Backspace", Command::Type(None)),
    ];
    items.extend(
        LETTERS
            .chars()
            .map(|letter| Item::new(letter, Command::Type(Some(letter)))),
    );
    let note = "Such as SXIOPO, 075A:08 or 075A?03:08. Join several with +.";
    Sheet::new("Add a code", items, note)
        .with(Field::Entry("A Game Genie code, or ADDRESS:VALUE in hex"))
}

pub(super) fn rename_sheet(playing: &Playing) -> Sheet {
    let cheats = playing.session.setup().cheats.0.iter().enumerate();
    let items = cheats.map(|(index, cheat)| Item::new(&cheat.name, Open(Page::NameCheat(index))));
    Sheet::new("Rename a cheat", items.collect(), "").with(Field::Search)
}

pub(super) fn name_sheet(playing: &Playing, index: usize) -> Sheet {
    let title = format!(
        "A name for {}",
        playing.session.setup().cheats.0[index].name
    );
    let items = vec![Item::new("Done", Cheat(CheatCommand::Name(index)))];
    Sheet::new(title, items, "Leave this empty to keep its name.")
        .with(Field::Entry("What it does, such as Infinite lives"))
}

pub(super) fn search_sheet(playing: &Playing, search: Option<&RamSearch>) -> Sheet {
    let count = search.map_or(0, RamSearch::count);
    let mut items = vec![
        Item::heading("Keep the addresses whose value is"),
        Item::new("Equal to the number", Search(SearchCommand::Equal)),
        Item::new("Greater than the number", Search(SearchCommand::Greater)),
        Item::new("Less than the number", Search(SearchCommand::Less)),
    ];
    for filter in [
        RamFilter::Decreased,
        RamFilter::Increased,
        RamFilter::Changed,
        RamFilter::Unchanged,
    ] {
        let label = format!("{filter} since the last step");
        items.push(Item::new(label, Search(SearchCommand::Keep(filter))));
    }
    items.extend([
        Item::new("Undo the last step", Search(SearchCommand::Undo)),
        Item::new("Start again", Search(SearchCommand::Restart)),
        Item::new("Back to the game", Command::Close),
    ]);
    if let Some(search) = search.filter(|_| (1..=MOST_CANDIDATES).contains(&count)) {
        items.push(Item::heading("Choose an address to make a cheat of it"));
        for (index, candidate) in search.candidates(playing.session.console()).enumerate() {
            let label = match candidate.bank {
                Some(bank) => format!("${:04X} in bank {bank}", candidate.address),
                None => format!("${:04X}", candidate.address),
            };
            let item = Item::new(label, Search(SearchCommand::Hold(index)))
                .showing(format!(
                    "was {}, is {}",
                    candidate.previous, candidate.value
                ))
                .noting(
                    "The cheat holds it at the number that is typed, or else at its present value.",
                );
            items.push(item);
        }
    }
    let note = "To find a count of lives, lose one, come back here, and keep what has decreased. Repeat until few are left.";
    Sheet::new(format!("RAM search: {count} left"), items, note)
        .with(Field::Entry("A number from 0 to 255"))
}
