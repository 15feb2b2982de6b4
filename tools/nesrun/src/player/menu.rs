//! The menu as a stack of lists with a cursor. `pages` fills them, and `commands` obeys them.

mod layout;

use std::path::PathBuf;

use nestegg_play::{Action, Table};

use super::canvas::Canvas;
use crate::game::Rom;
pub(super) use layout::COLUMNS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Page {
    /// The games to choose from.
    Home,
    Folder(PathBuf),
    /// Asks whether a new ROM continues from another's battery save.
    WhichSave,
    /// The offer to go on from where the game was left.
    Resume,
    Main,
    States,
    Slot(u32),
    Controls,
    Bindings(Table),
    /// Waits for the key or button that is to do this.
    Bind(Table, Action),
    Picture,
    Cheats,
    /// With the code that has been typed so far.
    NewCheat(String),
    Help,
}

/// What choosing an item does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Open(Page),
    /// Shows another page in this one's place.
    Turn(Page),
    Close,
    /// Stays in the menu.
    Act(Action),
    /// Goes back to the game.
    ActAndClose(Action),
    Play(Rom),
    /// Answers `Page::WhichSave` with an offer, or with none.
    StartFrom(Option<usize>),
    Resume(Vec<u8>),
    Power,
    Save(u32),
    Load(u32),
    BringBack(u32),
    Volume,
    Composite,
    BuiltInKeys,
    SwitchCheat(usize),
    /// A letter of a cheat, or `None` to rub one out.
    Type(Option<char>),
    AddCheat(String),
    ForgetCheats,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    pub(super) label: String,
    pub(super) value: String,
    /// `None` for a heading, which the cursor passes over.
    pub(super) command: Option<Command>,
    /// Shown beside the list while the cursor is here.
    pub(super) picture: Option<Canvas>,
}

/// A page's contents.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub(super) title: String,
    pub(super) items: Vec<Item>,
    pub(super) note: String,
}

/// A step through the menu, from any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    By(isize),
    Less,
    More,
    Choose,
    Back,
}

impl Move {
    /// These keys work whatever they are bound to, so that no binding can lock the menu.
    pub(super) fn of_key(name: &str) -> Option<Self> {
        let page = layout::ROWS as isize - 1;
        Some(match name {
            "Up" => Self::By(-1),
            "Down" => Self::By(1),
            "PageUp" => Self::By(-page),
            "PageDown" => Self::By(page),
            "Home" => Self::By(isize::MIN),
            "End" => Self::By(isize::MAX),
            "Left" => Self::Less,
            "Right" => Self::More,
            "Return" | "Keypad Enter" | "Space" => Self::Choose,
            "Escape" => Self::Back,
            _ => return None,
        })
    }

    pub(super) fn of_action(action: Action) -> Option<Self> {
        Some(match action {
            Action::Up => Self::By(-1),
            Action::Down => Self::By(1),
            Action::Left => Self::Less,
            Action::Right => Self::More,
            Action::A | Action::Start => Self::Choose,
            Action::B | Action::Menu => Self::Back,
            _ => return None,
        })
    }

    pub(super) fn repeats(self) -> bool {
        !matches!(self, Self::Choose | Self::Back)
    }
}

#[derive(Debug)]
struct Place {
    page: Page,
    cursor: usize,
    /// The first item that shows.
    top: usize,
}

#[derive(Debug, Default)]
pub(super) struct Menu {
    /// Empty while the menu is closed.
    places: Vec<Place>,
    /// That of the last place.
    sheet: Sheet,
}

impl Menu {
    pub(super) fn is_open(&self) -> bool {
        !self.places.is_empty()
    }

    pub(super) fn depth(&self) -> usize {
        self.places.len()
    }

    pub(super) fn page(&self) -> Option<&Page> {
        self.places.last().map(|place| &place.page)
    }

    pub(super) fn page_mut(&mut self) -> Option<&mut Page> {
        self.places.last_mut().map(|place| &mut place.page)
    }

    pub(super) fn binding(&self) -> Option<&Page> {
        self.page().filter(|page| matches!(page, Page::Bind(..)))
    }

    /// [`show`](Self::show) must follow, as it must after [`pop`](Self::pop).
    pub(super) fn push(&mut self, page: Page, cursor: usize) {
        self.places.push(Place {
            page,
            cursor,
            top: 0,
        });
    }

    pub(super) fn pop(&mut self) {
        self.places.pop();
    }

    pub(super) fn close(&mut self) {
        *self = Self::default();
    }

    pub(super) fn show(&mut self, sheet: Sheet) {
        self.sheet = sheet;
        self.move_by(0);
    }

    pub(super) fn item(&self) -> Option<&Item> {
        self.sheet.items.get(self.places.last()?.cursor)
    }

    /// A single step wraps round the ends. A page with nothing to choose only scrolls.
    pub(super) fn move_by(&mut self, steps: isize) {
        let items = self.sheet.items.iter().enumerate();
        let choices: Vec<usize> = items
            .filter(|it| it.1.command.is_some())
            .map(|it| it.0)
            .collect();
        let (Some(place), Some(last)) = (self.places.last_mut(), choices.len().checked_sub(1))
        else {
            return self.scroll(steps);
        };
        let here = choices
            .partition_point(|&choice| choice < place.cursor)
            .min(last);
        place.cursor = choices[match steps {
            -1 if here == 0 => last,
            1 if here == last => 0,
            _ => here.saturating_add_signed(steps).min(last),
        }];
        // The item above is kept in view too, since it may be this one's heading.
        let lowest = (place.cursor + 1).saturating_sub(layout::ROWS);
        place.top = place
            .top
            .clamp(lowest, place.cursor.saturating_sub(1).max(lowest));
    }

    pub(super) fn scroll(&mut self, rows: isize) {
        if let Some(place) = self.places.last_mut() {
            let lowest = self.sheet.items.len().saturating_sub(layout::ROWS);
            place.top = place.top.saturating_add_signed(rows).min(lowest);
        }
    }

    /// Goes to the next item whose name starts so.
    pub(super) fn seek(&mut self, start: &str) {
        if let Some(place) = self.places.last_mut() {
            let items = self.sheet.items.iter().enumerate();
            let mut onward = items.clone().skip(place.cursor + 1).chain(items);
            let found = onward.find(|(_, item)| item.label.to_uppercase().starts_with(start));
            place.cursor = found.map_or(place.cursor, |(index, _)| index);
            self.move_by(0);
        }
    }
}
