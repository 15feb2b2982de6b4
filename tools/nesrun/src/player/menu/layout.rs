//! Where the menu's parts lie in the window. Drawing and the mouse both go by this.

use super::{Menu, Sheet};
use crate::player::painter::Area;

pub(super) const ROW_HEIGHT: f32 = 36.0;
/// Between the edge of a row and its text.
pub(super) const PADDING: f32 = 14.0;
const PANEL_WIDTH: f32 = 470.0;
/// About that of an average letter in a label.
const LETTER_WIDTH: f32 = 9.0;
/// For a page with pictures or files' names, and for one whose values should stay near their labels.
const WIDE: f32 = 1180.0;
const NARROW: f32 = 820.0;
/// With its frame. Inside that it is a whole multiple of the console's picture at 720p, 1080p and 4K.
const PICTURE_WIDTH: f32 = 512.0 + 2.0 * PICTURE_FRAME;
pub(super) const PICTURE_FRAME: f32 = 6.0;
const SCROLLBAR_WIDTH: f32 = 20.0;
const SHORTEST_THUMB: f32 = 36.0;

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) background: Area,
    pub(super) title: Area,
    pub(super) question: Area,
    pub(super) field: Area,
    pub(super) list: Area,
    pub(super) scrollbar: Area,
    pub(super) picture: Area,
    pub(super) note: Area,
    /// How many rows the list has room for.
    pub(super) rows: usize,
    /// Its labels are all written smaller, which looks tidier than a mix of sizes.
    pub(super) has_long_labels: bool,
}

impl Layout {
    pub(super) fn new(window: (u32, u32), sheet: &Sheet) -> Self {
        let mut background = Area::of_window(window);
        if sheet.is_panel {
            background.width = background.width.min(PANEL_WIDTH);
        }
        let has_pictures = sheet.items.iter().any(|item| item.picture.is_some());
        let widest = if has_pictures || sheet.field.is_some() {
            WIDE
        } else {
            NARROW
        };
        let content = background.inset(((background.width - widest) / 2.0).max(16.0), 8.0);
        let height_if = |is_there: bool, height: f32| if is_there { height } else { 0.0 };
        let (title, rest) = content.split_top(66.0);
        let (_, rest) = rest.split_top(10.0);
        let (question, rest) = rest.split_top(height_if(!sheet.question.is_empty(), 110.0));
        let (field, rest) = rest.split_top(height_if(sheet.field.is_some(), 48.0));
        let (body, note) = rest.split_top(rest.height - 50.0);

        let picture_width = (body.width * 0.46).min(body.height).min(PICTURE_WIDTH);
        let (body, picture) = body.split_right(if has_pictures { picture_width } else { 0.0 });
        let picture_height =
            (picture.width - 2.0 * PICTURE_FRAME) * 240.0 / 256.0 + 2.0 * PICTURE_FRAME;
        let rows = ((body.height / ROW_HEIGHT) as usize).max(1);
        let (body, _) = body.split_top(rows as f32 * ROW_HEIGHT);
        let (list, scrollbar) = body.split_right(SCROLLBAR_WIDTH);
        Self {
            background,
            title,
            question: question.inset(PADDING, 0.0),
            field: field.split_top(38.0).0.split_right(SCROLLBAR_WIDTH).0,
            list,
            scrollbar,
            picture: picture.split_top(picture_height).0,
            note: note.inset(PADDING, 0.0),
            rows,
            has_long_labels: sheet
                .items
                .iter()
                .any(|item| item.label.len() as f32 * LETTER_WIDTH > list.width),
        }
    }

    /// That of the row which is this far below the first in view.
    pub(super) fn row(&self, offset: usize) -> Area {
        let top = self.list.y + offset as f32 * ROW_HEIGHT;
        Area::new(self.list.x, top, self.list.width, ROW_HEIGHT)
    }
}

/// A row's label, and its [`Value::Choice`](super::Value::Choice) with the arrows.
pub(super) fn choice(row: Area) -> (Area, Area) {
    row.split_right((row.width * 0.45).min(220.0))
}

/// A row's label, and the cells of its [`Value::Pair`](super::Value::Pair).
pub(super) fn pair(row: Area) -> (Area, [Area; 2]) {
    let width = (row.width * 0.3).min(260.0);
    let (rest, second) = row.split_right(width);
    let (label, first) = rest.split_right(width);
    (label, [first, second])
}

impl Menu {
    /// The part of the window that the menu leaves free.
    pub(crate) fn area_beside(&self, window: Area) -> Area {
        let taken = if self.is_open() {
            self.layout.background.width
        } else {
            0.0
        };
        window.split_right(window.width - taken).1
    }

    /// The part of the scrollbar that is dragged, if the list is long enough to scroll.
    pub(super) fn thumb(&self) -> Option<Area> {
        let top = self.places.last().filter(|_| self.last_top() > 0)?.top;
        let bar = self.layout.scrollbar;
        let share = self.layout.rows as f32 / self.rows.len() as f32;
        let height = (bar.height * share).max(SHORTEST_THUMB);
        let y = bar.y + (bar.height - height) * top as f32 / self.last_top() as f32;
        Some(Area::new(bar.x, y, bar.width, height))
    }

    /// The pixel at a fraction of the width of the row with this label, if it is in view.
    #[cfg(test)]
    pub(crate) fn pixel_of(&self, label: &str, across: f32) -> Option<(i32, i32)> {
        let top = self.places.last()?.top;
        let has_label = |item: &super::Item| item.label.starts_with(label);
        let mut offsets = 0..self.layout.rows;
        let offset = offsets.find(|offset| self.item_on(top + offset).is_some_and(has_label))?;
        let row = self.layout.row(offset);
        let scale = crate::player::painter::pixels_per_point(self.window);
        let x = row.x + row.width * across;
        Some(((x * scale) as i32, (row.centre().1 * scale) as i32))
    }
}
