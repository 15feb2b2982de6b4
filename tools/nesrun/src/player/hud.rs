//! What is drawn over the game: messages, words such as "Paused", and the Zapper's crosshair.

use super::painter::{ACCENT, Area, Painter, Pen, TEXT};

const MARGIN: f32 = 16.0;
const PADDING: (f32, f32) = (14.0, 8.0);
const PATCH: u32 = 0xE625_2938;
const MOST_LINES: usize = 8;

/// Stacks the messages in the bottom left corner, with the last one lowest.
pub(super) fn draw_messages(painter: &mut Painter, window: Area, messages: &[String]) {
    let pen = Pen::new(18.0, TEXT);
    let room = window.width - 2.0 * (MARGIN + PADDING.0);
    let mut bottom = window.bottom() - MARGIN;
    for message in messages.iter().rev() {
        let lines = painter.wrap(message, room, pen, MOST_LINES);
        let widths = lines.iter().map(|line| painter.width(line, pen));
        let width = widths.fold(0.0, f32::max).min(room);
        let height = lines.len() as f32 * pen.line_height();
        let mut rest = Area::new(
            MARGIN + PADDING.0,
            bottom - PADDING.1 - height,
            width,
            height,
        );
        let patch = rest.inset(-PADDING.0, -PADDING.1);
        painter.rounded(patch, 8.0, PATCH);
        for line in lines {
            let row;
            (row, rest) = rest.split_top(pen.line_height());
            painter.line(row, line, pen);
        }
        bottom = patch.y - 6.0;
    }
}

/// Writes words such as "Paused" down the top right corner.
pub(super) fn draw_modes(painter: &mut Painter, window: Area, modes: &[&str]) {
    let pen = Pen::new(18.0, ACCENT);
    let mut top = MARGIN + PADDING.1;
    for mode in modes {
        let width = painter.width(mode, pen);
        let left = window.right() - MARGIN - PADDING.0 - width;
        let area = Area::new(left, top, width, pen.line_height());
        painter.rounded(area.inset(-PADDING.0, -PADDING.1), 8.0, PATCH);
        painter.line(area, mode, pen);
        top = area.bottom() + 2.0 * PADDING.1 + 6.0;
    }
}

/// White with a black edge, so that it shows on any background.
pub(super) fn draw_crosshair(painter: &mut Painter, (x, y): (f32, f32)) {
    let arms = [
        Area::new(x - 16.0, y - 1.0, 11.0, 2.0),
        Area::new(x + 5.0, y - 1.0, 11.0, 2.0),
        Area::new(x - 1.0, y - 16.0, 2.0, 11.0),
        Area::new(x - 1.0, y + 5.0, 2.0, 11.0),
    ];
    for arm in arms {
        painter.fill(arm.inset(-1.5, -1.5), 0xFF00_0000);
        painter.fill(arm, TEXT);
    }
}
