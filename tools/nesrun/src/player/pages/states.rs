//! The pages of save states, resume points and battery saves.

use std::time::Duration;

use nestegg_play::StoredState;

use super::Pages;
use crate::player::canvas::Canvas;
use crate::player::menu::Command::{self, Close, Open};
use crate::player::menu::{Item, Page, Sheet};
use crate::player::playing::{Playing, SLOTS};

pub(super) fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Pages<'_> {
    fn thumbnail(&self, playing: &Playing, state: &StoredState) -> Option<Canvas> {
        let console = playing.session.preview(&state.bytes).ok()?;
        Some(Canvas::of_frame(console.frame(), self.palette))
    }

    pub(super) fn resume_sheet(&self, playing: &Playing) -> Sheet {
        let points = playing.resume_points();
        let labels = ["Resume", "The time before", "Earlier still"];
        let mut items = Vec::new();
        for (point, label) in points.iter().zip(labels) {
            let picture = self.thumbnail(playing, point);
            let item = Item::new(label, Command::Resume(point.bytes.clone()));
            items.push(item.showing(ago(point.age)).beside(picture));
        }
        // Resuming would take a newer battery save back, so then it is not the first choice.
        let (index, note) = match points.first() {
            _ if playing.session.frame() > 0 => (None, "Resuming can be undone.".to_owned()),
            Some(last) if playing.session.can_resume(&last.bytes) => {
                (Some(1), format!("You left this game {}.", ago(last.age)))
            }
            _ => (
                Some(0),
                "The battery save has changed since you left.".to_owned(),
            ),
        };
        if let Some(index) = index {
            items.insert(index, Item::new("Power on", Close));
        }
        Sheet::new(playing.session.game().name(), items, &note)
    }

    pub(super) fn states_sheet(&self, playing: &Playing) -> Sheet {
        let row = |slot| {
            let row = Item::new(format!("Slot {slot}"), Open(Page::Slot(slot)));
            match playing.saves.state(&playing.session, slot) {
                Ok(Some(state)) => row
                    .showing(ago(state.age))
                    .beside(self.thumbnail(playing, &state)),
                Ok(None) => row.showing("empty"),
                Err(_) => row.showing("unreadable"),
            }
        };
        Sheet::new(
            "Save states",
            (0..SLOTS).map(row).collect(),
            "Choose a slot to save in or to load.",
        )
    }

    pub(super) fn slot_sheet(&self, playing: &Playing, slot: u32) -> Sheet {
        let Playing { session, saves, .. } = playing;
        let mut items = Vec::new();
        if let Ok(Some(state)) = saves.state(session, slot) {
            items.push(
                Item::new("Load", Command::Load(slot)).beside(self.thumbnail(playing, &state)),
            );
        }
        let now = Canvas::of_frame(session.console().frame(), self.palette);
        items.push(Item::new("Save here", Command::Save(slot)).beside(Some(now)));
        if let Ok(Some(state)) = saves.earlier_state(session, slot) {
            let picture = self.thumbnail(playing, &state);
            items.push(
                Item::new(
                    "Bring back its earlier save state",
                    Command::BringBack(slot),
                )
                .beside(picture),
            );
        }
        Sheet::new(
            format!("Slot {slot}"),
            items,
            "Loading and saving can be undone.",
        )
    }
}

pub(super) fn which_save_sheet(playing: &Playing) -> Sheet {
    let question = playing.saves.question();
    let offers = question.iter().flat_map(|question| question.offers());
    let mut items = Vec::new();
    for (index, offer) in offers.enumerate() {
        let item = Item::new(&offer.description, Command::StartFrom(Some(index)));
        items.push(item.showing(ago(offer.age)));
    }
    items.push(Item::new("Start a new game", Command::StartFrom(None)));
    let note = "Whichever you choose, no save is deleted.";
    let text = question.map(ToString::to_string).unwrap_or_default();
    Sheet::new(playing.session.game().name(), items, note).asking(text)
}
