//! How the menu looks.

use super::layout::{self, PADDING, PICTURE_FRAME};
use super::{Command, Field, Item, Menu, Value};
use crate::player::painter::{
    ACCENT, Align, Area, BACKGROUND, MUTED, Painter, Pen, RAISED, SELECTION, TEXT,
};

const RADIUS: f32 = 7.0;
const LABEL: Pen = Pen::new(19.0, TEXT);
const SMALL_LABEL: Pen = Pen::new(16.0, TEXT);
/// Two lines of this fit on a row.
const LONG_LABEL: Pen = Pen::new(14.0, TEXT);
const DETAIL: Pen = Pen::new(17.0, MUTED);

impl Menu {
    /// Messages go where the note is, so it gives way to them.
    pub(crate) fn draw(&self, painter: &mut Painter, has_messages: bool) {
        let Some(place) = self.places.last() else {
            return;
        };
        let layout = &self.layout;
        painter.fill(layout.background, BACKGROUND);
        self.draw_title(painter);
        painter.paragraph(layout.question, &self.sheet.question, Pen::new(20.0, TEXT));
        if let Some(field) = self.sheet.field {
            self.draw_field(painter, field);
        }
        let pen = if layout.has_long_labels {
            SMALL_LABEL
        } else {
            LABEL
        };
        for offset in 0..layout.rows {
            let row = place.top + offset;
            if let Some(item) = self.item_on(row) {
                let is_selected = row == place.cursor && item.command.is_some();
                let column = is_selected.then_some(place.column);
                draw_item(painter, layout.row(offset), item, column, pen);
            }
        }
        if self.rows.is_empty() && self.is_searching() {
            painter.line(
                layout.row(0).inset(PADDING, 0.0),
                "Nothing matches.",
                DETAIL,
            );
        }
        if let Some(thumb) = self.thumb() {
            painter.rounded(layout.scrollbar.inset(6.0, 0.0), 4.0, RAISED);
            painter.rounded(thumb.inset(6.0, 0.0), 4.0, MUTED);
        }
        let item = self.item();
        if let Some(picture) = item.and_then(|item| item.picture.as_ref()) {
            painter.rounded(layout.picture, RADIUS, RAISED);
            painter.thumbnail(layout.picture.inset(PICTURE_FRAME, PICTURE_FRAME), picture);
        }
        let note = item.map(|item| &item.note).filter(|note| !note.is_empty());
        let note = note.unwrap_or(&self.sheet.note);
        if !has_messages {
            painter.paragraph(layout.note, note, Pen::new(15.0, MUTED));
        }
    }

    fn draw_title(&self, painter: &mut Painter) {
        let whole = self.layout.title;
        let mut area = whole.inset(PADDING, 6.0);
        if self.can_go_back() {
            painter.line(area, "‹", Pen::new(34.0, ACCENT));
            area = area.split_right(area.width - 28.0).1;
        }
        let pens = [Pen::new(28.0, TEXT), Pen::new(19.0, TEXT)];
        write_to_fit(painter, area, &self.sheet.title, pens);
        let (_, rule) = whole.split_top(whole.height - 2.0);
        painter.fill(rule, RAISED);
        painter.fill(Area::new(rule.x, rule.y, 96.0, rule.height), ACCENT);
    }

    fn draw_field(&self, painter: &mut Painter, field: Field) {
        painter.rounded(self.layout.field, RADIUS, RAISED);
        let mut area = self.layout.field.inset(PADDING, 0.0);
        if self.is_searching() {
            let count;
            (area, count) = area.split_right(110.0);
            let found = format!("{} found", self.rows.len());
            painter.line(count, &found, DETAIL.aligned(Align::Right));
        }
        let caret = area.x + painter.width(self.typed(), LABEL).min(area.width);
        let (_, middle) = area.centre();
        painter.fill(Area::new(caret, middle - 11.0, 2.0, 22.0), ACCENT);
        match field {
            _ if !self.typed().is_empty() => painter.line(area, self.typed(), LABEL),
            Field::Search => painter.line(area.inset(8.0, 0.0), "Type to search", DETAIL),
            Field::Entry(hint) => painter.line(area.inset(8.0, 0.0), hint, DETAIL),
        }
    }
}

/// With the first pen if it fits on one line, and otherwise with the second.
fn write_to_fit(painter: &mut Painter, area: Area, text: &str, [large, small]: [Pen; 2]) {
    if painter.width(text, large) <= area.width {
        painter.line(area, text, large);
    } else {
        painter.paragraph(area, text, small);
    }
}

/// `column` is the cursor's, if it is on this item.
fn draw_item(painter: &mut Painter, row: Area, item: &Item, column: Option<usize>, pen: Pen) {
    let inside = row.inset(PADDING, 0.0);
    if item.command.is_none() && item.value == Value::None {
        let (_, lower) = inside.split_top(10.0);
        return painter.line(lower, &item.label, Pen::new(15.0, ACCENT));
    }
    let mut detail = DETAIL;
    if column.is_some() {
        painter.rounded(row, RADIUS, SELECTION);
        detail.colour = TEXT;
    }
    let label = match &item.value {
        Value::None if matches!(item.command, Some(Command::Open(_))) => {
            let (label, arrow) = inside.split_right(20.0);
            painter.line(
                arrow,
                "›",
                Pen::new(24.0, detail.colour).aligned(Align::Right),
            );
            label
        }
        Value::None => inside,
        Value::Text(text) => {
            let width = painter.width(text, detail) + PADDING;
            let (label, value) = inside.split_right(width.min(inside.width * 0.6));
            painter.line(value, text, detail.aligned(Align::Right));
            label
        }
        &Value::Switch(is_on) => {
            let (label, switch) = inside.split_right(42.0);
            draw_switch(painter, switch.inset(0.0, 7.0), is_on);
            label.split_right(PADDING).0
        }
        Value::Choice(text) => {
            let (label, choice) = layout::choice(row);
            let choice = choice.inset(PADDING, 0.0);
            painter.line(choice, "‹", Pen::new(24.0, ACCENT));
            painter.line(choice, "›", Pen::new(24.0, ACCENT).aligned(Align::Right));
            painter.line(choice.inset(12.0, 0.0), text, detail.aligned(Align::Centre));
            label.split_right(label.width - PADDING).1
        }
        Value::Pair(texts) => {
            let (label, cells) = layout::pair(row);
            for (index, (cell, text)) in cells.into_iter().zip(texts).enumerate() {
                let (fill, ink) = if column == Some(index) {
                    (ACCENT, BACKGROUND)
                } else {
                    (RAISED, TEXT)
                };
                painter.rounded(cell.inset(4.0, 4.0), 5.0, fill);
                let pen = Pen::new(17.0, ink).aligned(Align::Centre);
                painter.line(cell.inset(10.0, 0.0), text, pen);
            }
            label.inset(PADDING, 0.0)
        }
    };
    write_to_fit(painter, label, &item.label, [pen, LONG_LABEL]);
}

fn draw_switch(painter: &mut Painter, area: Area, is_on: bool) {
    let (track, knob, x) = if is_on {
        (ACCENT, BACKGROUND, area.right() - area.height)
    } else {
        (RAISED, MUTED, area.x)
    };
    painter.rounded(area, area.height, track);
    let square = Area::new(x, area.y, area.height, area.height);
    painter.rounded(square.inset(3.0, 3.0), area.height, knob);
}
