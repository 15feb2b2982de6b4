//! The menu as a stack of lists with a cursor. `pages` fills them, and `commands` obeys them.

mod draw;
mod layout;
mod mouse;
mod search;
mod sheet;

use nestegg_play::Action;

use layout::Layout;
use mouse::Mouse;
pub(super) use sheet::{
    Binding, CheatCommand, Command, Field, Item, Page, SearchCommand, Setting, Sheet, Value,
};

/// More than any cheat, name or search needs, in bytes.
const LONGEST_TEXT: usize = 256;

/// A step through the menu, from any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Rows(isize),
    Pages(isize),
    /// Left is -1, and right is 1.
    Across(isize),
    Choose,
    /// Deletes the last letter that was typed, or the binding at the cursor.
    Erase,
    Back,
}

impl Move {
    /// These keys work whatever they are bound to, so that no binding can lock the menu.
    pub(super) fn of_key(name: &str) -> Option<Self> {
        Some(match name {
            "Up" => Self::Rows(-1),
            "Down" => Self::Rows(1),
            "PageUp" => Self::Pages(-1),
            "PageDown" => Self::Pages(1),
            "Home" => Self::Rows(isize::MIN),
            "End" => Self::Rows(isize::MAX),
            "Left" => Self::Across(-1),
            "Right" => Self::Across(1),
            "Return" | "Keypad Enter" | "Space" => Self::Choose,
            "Backspace" | "Shift+Backspace" | "Delete" => Self::Erase,
            "Escape" => Self::Back,
            _ => return None,
        })
    }

    pub(super) fn of_action(action: Action) -> Option<Self> {
        Some(match action {
            Action::Up => Self::Rows(-1),
            Action::Down => Self::Rows(1),
            Action::Left => Self::Across(-1),
            Action::Right => Self::Across(1),
            Action::A | Action::Start => Self::Choose,
            Action::B | Action::Menu => Self::Back,
            _ => return None,
        })
    }

    pub(super) fn repeats(self) -> bool {
        !matches!(self, Self::Choose | Self::Back)
    }
}

/// Where the player is on a page.
#[derive(Debug)]
struct Place {
    page: Page,
    /// The cursor's row, and the first row in view. A search leaves fewer rows than items.
    cursor: usize,
    top: usize,
    /// The cursor's cell in a [`Value::Pair`].
    column: usize,
    typed: String,
}

#[derive(Debug, Default)]
pub(super) struct Menu {
    /// Empty while the menu is closed.
    places: Vec<Place>,
    /// That of the last place.
    sheet: Sheet,
    /// Each item's label as a search sees it.
    search_keys: Vec<String>,
    /// The item on each row.
    rows: Vec<usize>,
    window: (u32, u32),
    layout: Layout,
    mouse: Mouse,
}

/// Pages.
impl Menu {
    pub(super) fn is_open(&self) -> bool {
        !self.places.is_empty()
    }

    pub(super) fn hides_game(&self) -> bool {
        self.is_open() && !self.sheet.is_panel
    }

    pub(super) fn page(&self) -> Option<&Page> {
        self.places.last().map(|place| &place.page)
    }

    pub(super) fn binding(&self) -> Option<Binding> {
        match self.page()? {
            &Page::Bind(binding) => Some(binding),
            _ => None,
        }
    }

    /// Nothing lies behind the list of games at the start, and the question of which save to use
    /// must be answered.
    pub(super) fn can_go_back(&self) -> bool {
        !matches!(&self.places[..], [only] if matches!(only.page, Page::Home | Page::WhichSave))
    }

    /// [`show`](Self::show) must follow, as it must after [`pop`](Self::pop).
    pub(super) fn push(&mut self, page: Page, cursor: usize) {
        self.mouse.forget_page();
        self.places.push(Place {
            page,
            cursor,
            top: 0,
            column: 0,
            typed: String::new(),
        });
    }

    pub(super) fn pop(&mut self) {
        self.mouse.forget_page();
        self.places.pop();
    }

    pub(super) fn close(&mut self) {
        self.mouse.forget_page();
        self.places.clear();
        self.show(Sheet::default());
    }

    pub(super) fn show(&mut self, sheet: Sheet) {
        self.search_keys.clear();
        if sheet.field == Some(Field::Search) {
            let keys = sheet.items.iter().map(|item| search::fold(&item.label));
            self.search_keys.extend(keys);
        }
        self.sheet = sheet;
        self.layout = Layout::new(self.window, &self.sheet);
        self.find_rows();
    }

    /// Takes the window's size in pixels.
    pub(super) fn resize(&mut self, window: (u32, u32)) {
        if window != self.window {
            self.window = window;
            self.mouse.forget_movement();
            self.layout = Layout::new(window, &self.sheet);
            self.move_by(0);
        }
    }
}

/// The cursor.
impl Menu {
    pub(super) fn item(&self) -> Option<&Item> {
        self.item_on(self.places.last()?.cursor)
    }

    fn item_on(&self, row: usize) -> Option<&Item> {
        self.sheet.items.get(*self.rows.get(row)?)
    }

    pub(super) fn column(&self) -> usize {
        self.places.last().map_or(0, |place| place.column)
    }

    fn can_choose(&self, row: usize) -> bool {
        self.item_on(row).is_some_and(|item| item.command.is_some())
    }

    /// A single step wraps round the ends. A page with nothing to choose only scrolls.
    pub(super) fn move_by(&mut self, steps: isize) {
        let rows = 0..self.rows.len();
        let choices: Vec<usize> = rows.filter(|&row| self.can_choose(row)).collect();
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
        // A heading above the cursor is kept in view too.
        let has_heading = choices
            .binary_search(&place.cursor.wrapping_sub(1))
            .is_err();
        let highest = place.cursor.saturating_sub(usize::from(has_heading));
        let lowest = (place.cursor + 1).saturating_sub(self.layout.rows);
        place.top = place.top.clamp(lowest, highest.max(lowest));
        self.scroll(0);
    }

    /// Moves the list under the cursor, which stays at the same height.
    pub(super) fn turn_pages(&mut self, pages: isize) {
        let rows = pages * self.layout.rows.max(2) as isize;
        self.scroll(rows);
        if self.item().is_some_and(|item| item.command.is_some()) {
            self.move_by(rows);
        }
    }

    /// Goes to the other cell, or else turns a long list's page, as a gamepad has no key for that.
    pub(super) fn move_across(&mut self, steps: isize) {
        let is_pair = self
            .item()
            .is_some_and(|item| matches!(item.value, Value::Pair(_)));
        let is_long = self.last_top() > 0 && !self.sheet.is_panel;
        match self.places.last_mut() {
            Some(place) if is_pair => place.column = usize::from(steps > 0),
            _ if is_long => self.turn_pages(steps),
            _ => {}
        }
    }

    /// The first row in view when the list has scrolled to its end.
    fn last_top(&self) -> usize {
        self.rows.len().saturating_sub(self.layout.rows)
    }

    fn scroll(&mut self, rows: isize) {
        let last_top = self.last_top();
        if let Some(place) = self.places.last_mut() {
            place.top = place.top.saturating_add_signed(rows).min(last_top);
        }
    }

    /// Puts the cursor on the item that does this, in the middle of the list.
    pub(super) fn select(&mut self, command: &Command) {
        let does_it = |item: &Item| item.command.as_ref() == Some(command);
        let row = (0..self.rows.len()).find(|&row| self.item_on(row).is_some_and(does_it));
        if let (Some(place), Some(row)) = (self.places.last_mut(), row) {
            place.cursor = row;
            place.top = row.saturating_sub(self.layout.rows / 2);
            self.move_by(0);
        }
    }
}

/// Typing.
impl Menu {
    pub(super) fn takes_text(&self) -> bool {
        self.sheet.field.is_some()
    }

    pub(super) fn typed(&self) -> &str {
        self.places.last().map_or("", |place| &place.typed)
    }

    pub(super) fn is_searching(&self) -> bool {
        self.sheet.field == Some(Field::Search) && !self.typed().is_empty()
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut String)) {
        let Some(place) = self
            .places
            .last_mut()
            .filter(|_| self.sheet.field.is_some())
        else {
            return;
        };
        let before = place.typed.clone();
        change(&mut place.typed);
        place.typed.retain(|letter| !letter.is_control());
        place
            .typed
            .truncate(place.typed.floor_char_boundary(LONGEST_TEXT));
        if self.sheet.field == Some(Field::Search) && place.typed != before {
            place.cursor = 0;
            place.top = 0;
            self.find_rows();
        }
    }

    fn find_rows(&mut self) {
        self.rows = if self.is_searching() {
            search::matches(&self.search_keys, self.typed())
        } else {
            (0..self.sheet.items.len()).collect()
        };
        self.move_by(0);
    }
}
