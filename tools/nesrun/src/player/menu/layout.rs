//! Where the menu's parts lie on the console's 256x240 picture, clear of its overscan.

use nestegg::Frame;

use super::{Command, Item, Menu, Move};
use crate::player::canvas::{Canvas, GLYPH, GREY, WHITE, YELLOW};

pub(super) const ROWS: usize = 15;
const ROW_HEIGHT: usize = 11;
const LEFT: usize = 12;
pub(in crate::player) const COLUMNS: usize = (Frame::WIDTH - 2 * LEFT) / GLYPH;
const TITLE_TOP: usize = 14;
const LIST_TOP: usize = 31;
const NOTE_TOP: usize = LIST_TOP + ROWS * ROW_HEIGHT + 6;
const BAR: u32 = 0x30_48B0;

const PICTURE_SIZE: (usize, usize) = (Frame::WIDTH / 2, Frame::HEIGHT / 2);
const PICTURE_LEFT: usize = Frame::WIDTH - PICTURE_SIZE.0 - 6;

impl Menu {
    /// A page with pictures leaves room for them.
    fn columns(&self) -> usize {
        if self.sheet.items.iter().any(|item| item.picture.is_some()) {
            (PICTURE_LEFT - LEFT - 4) / GLYPH
        } else {
            COLUMNS
        }
    }

    pub(in crate::player) fn draw(&self, canvas: &mut Canvas) {
        let Some(place) = self.places.last() else {
            return;
        };
        canvas.darken(0, Frame::HEIGHT);
        canvas.text(
            (LEFT, TITLE_TOP),
            &shortened(&self.sheet.title, COLUMNS),
            YELLOW,
        );
        canvas.fill((LEFT, TITLE_TOP + 11), (COLUMNS * GLYPH, 1), BAR);
        let (items, columns) = (&self.sheet.items, self.columns());
        for (row, (index, item)) in items
            .iter()
            .enumerate()
            .skip(place.top)
            .take(ROWS)
            .enumerate()
        {
            let top = LIST_TOP + row * ROW_HEIGHT;
            if index == place.cursor && item.command.is_some() {
                canvas.fill((LEFT - 3, top - 2), (columns * GLYPH + 5, ROW_HEIGHT), BAR);
            }
            draw_item(item, top, columns, canvas);
        }
        if items.len() > ROWS {
            let along = |rows: usize| rows * ROWS * ROW_HEIGHT / items.len();
            let at = (Frame::WIDTH - 7, LIST_TOP - 2 + along(place.top));
            canvas.fill(at, (2, along(ROWS).max(3)), GREY);
        }
        if let Some(picture) = self.item().and_then(|item| item.picture.as_ref()) {
            let (width, height) = PICTURE_SIZE;
            canvas.fill(
                (PICTURE_LEFT - 1, LIST_TOP - 2),
                (width + 2, height + 2),
                GREY,
            );
            canvas.paste((PICTURE_LEFT, LIST_TOP - 1), &picture.resized(PICTURE_SIZE));
        }
        for (row, line) in textwrap::wrap(&self.sheet.note, COLUMNS).iter().enumerate() {
            canvas.text((LEFT, NOTE_TOP + row * 10), line, GREY);
        }
    }

    /// Puts the cursor on the item at a pixel. Returns whether there is one.
    pub(in crate::player) fn hover(&mut self, (x, y): (usize, usize)) -> bool {
        let is_over_list = x < LEFT + self.columns() * GLYPH + 4;
        let row = (y + 2).checked_sub(LIST_TOP).map(|down| down / ROW_HEIGHT);
        let (Some(place), Some(row)) = (self.places.last_mut(), row) else {
            return false;
        };
        let item = self.sheet.items.get(place.top + row);
        let is_on_item = is_over_list && row < ROWS && item.is_some_and(|it| it.command.is_some());
        if is_on_item {
            place.cursor = place.top + row;
        }
        is_on_item
    }

    /// The title leads back, and the volume's arrows turn it.
    pub(in crate::player) fn click(&mut self, (x, y): (usize, usize)) -> Option<Move> {
        if !self.hover((x, y)) {
            return (y < LIST_TOP - 2).then_some(Move::Back);
        }
        let item = self.item()?;
        let middle_of_value = LEFT + COLUMNS * GLYPH - item.value.chars().count() * GLYPH / 2;
        Some(match item.command {
            Some(Command::Volume) if x < middle_of_value => Move::Less,
            _ => Move::Choose,
        })
    }
}

fn draw_item(item: &Item, top: usize, columns: usize, canvas: &mut Canvas) {
    let is_heading = item.command.is_none() && item.value.is_empty();
    let value = shortened(
        &item.value,
        columns - item.label.chars().count().min(columns / 3) - 1,
    );
    let value_start = columns - value.chars().count();
    let label = shortened(&item.label, value_start - usize::from(!value.is_empty()));
    canvas.text((LEFT, top), &label, if is_heading { GREY } else { WHITE });
    canvas.text((LEFT + value_start * GLYPH, top), &value, YELLOW);
}

/// Cuts the middle out, since files' names often differ only near their ends.
fn shortened(text: &str, columns: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= columns {
        return text.to_owned();
    }
    let tail = columns / 3;
    let ends = [
        &letters[..columns - tail - 1],
        &['~'],
        &letters[letters.len() - tail..],
    ];
    ends.concat().into_iter().collect()
}
