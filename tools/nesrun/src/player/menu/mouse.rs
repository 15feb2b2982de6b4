//! The mouse in the menu.

use std::mem;

use super::layout::{self, ROW_HEIGHT};
use super::{Menu, Move, Value};
use crate::player::painter::pixels_per_point;

const ROWS_PER_NOTCH: isize = 3;

#[derive(Debug, Default)]
pub(super) struct Mouse {
    /// In points. `None` while it is outside the window.
    position: Option<(f32, f32)>,
    /// The system reports a mouse that lies still, too, when the window appears or grows under it.
    /// That first report must not move the cursor.
    is_moving: bool,
    /// While the scrollbar's thumb is dragged, how far below its top it is held.
    grip: Option<f32>,
    /// The page that was clicked last is still showing.
    is_on_clicked_page: bool,
}

impl Mouse {
    pub(super) fn forget_movement(&mut self) {
        self.is_moving = false;
    }

    pub(super) fn forget_page(&mut self) {
        self.grip = None;
        self.is_on_clicked_page = false;
    }
}

impl Menu {
    /// Takes the window's pixel that the mouse has moved to.
    pub(crate) fn point(&mut self, pixel: Option<(i32, i32)>) {
        let scale = pixels_per_point(self.window);
        let position = pixel.map(|(x, y)| (x as f32 / scale, y as f32 / scale));
        let before = mem::replace(&mut self.mouse.position, position);
        let was_moving = mem::replace(&mut self.mouse.is_moving, position.is_some());
        match (self.mouse.grip, self.mouse.position, self.thumb()) {
            (Some(grip), Some((_, y)), Some(thumb)) => {
                let bar = self.layout.scrollbar;
                let along = (y - grip - bar.y) / (bar.height - thumb.height);
                self.scroll_to((along.clamp(0.0, 1.0) * self.last_top() as f32).round() as usize);
            }
            _ if was_moving && position != before => _ = self.hover(),
            _ => {}
        }
    }

    /// Positive is away from the user.
    pub(crate) fn turn_wheel(&mut self, notches: i32) {
        if let Some(place) = self.places.last() {
            let rows = -notches as isize * ROWS_PER_NOTCH;
            self.scroll_to(place.top.saturating_add_signed(rows));
            self.hover();
        }
    }

    /// The cursor is carried along, so that Return never chooses an item that is out of view.
    fn scroll_to(&mut self, top: usize) {
        let top = top.min(self.last_top());
        let in_view = top..top + self.layout.rows;
        let choices = in_view.filter(|&row| self.can_choose(row));
        let cursor = self.places.last().map_or(0, |place| place.cursor);
        let nearest = choices.min_by_key(|row| row.abs_diff(cursor));
        if let Some(place) = self.places.last_mut() {
            place.top = top;
            place.cursor = nearest.unwrap_or(cursor);
        }
    }

    /// Puts the cursor on the item under the mouse, and returns what a click there does.
    fn hover(&mut self) -> Option<Move> {
        let position = self.mouse.position?;
        if !self.layout.list.contains(position) {
            return None;
        }
        let offset = ((position.1 - self.layout.list.y) / ROW_HEIGHT) as usize;
        let area = self.layout.row(offset);
        let row = self.places.last()?.top + offset;
        let item = self.item_on(row).filter(|item| item.command.is_some())?;
        let (_, choice) = layout::choice(area);
        let (left_arrow, _) = choice.split_right(choice.width * 0.7);
        let is_less = matches!(item.value, Value::Choice(_)) && left_arrow.contains(position);

        let place = self.places.last_mut()?;
        place.cursor = row;
        place.column = usize::from(layout::pair(area).1[1].contains(position));
        Some(if is_less {
            Move::Across(-1)
        } else {
            Move::Choose
        })
    }

    /// Takes a press of the left button. The second half of a double click counts only on the page
    /// of the first, or it would choose whatever has come under the pointer.
    pub(crate) fn click(&mut self, is_double: bool) -> Option<Move> {
        if is_double && !self.mouse.is_on_clicked_page {
            return None;
        }
        self.mouse.is_on_clicked_page = true;
        let position = self.mouse.position?;
        if let Some(thumb) = self
            .thumb()
            .filter(|_| self.layout.scrollbar.contains(position))
        {
            if thumb.contains(position) {
                self.mouse.grip = Some(position.1 - thumb.y);
                return None;
            }
            return Some(Move::Pages(if position.1 < thumb.y { -1 } else { 1 }));
        }
        if self.layout.title.contains(position) || !self.layout.background.contains(position) {
            return Some(Move::Back);
        }
        self.hover()
    }

    pub(crate) fn release_click(&mut self) {
        self.mouse.grip = None;
    }
}
