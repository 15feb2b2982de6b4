//! Pictures of a level, to check it by eye.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::MARK;
use crate::level::{Level, Size};

pub(in crate::level) fn sketch(level: &Level) -> String {
    const LARGEST: Size = Size::new(64, 30);
    let Size { width, height } = level.size;
    let step = Size::new(
        width.div_ceil(LARGEST.width),
        height.div_ceil(LARGEST.height),
    );
    // A character is about twice as tall as it is wide.
    let spacing = if 2 * width <= LARGEST.width { " " } else { "" };

    let mut text = String::new();
    for rows in level.cells.chunks(width * step.height) {
        for left in (0..width).step_by(step.width) {
            // The highest value stands for its block, so that a thin floor still shows.
            let block = rows
                .chunks(width)
                .flat_map(|row| row[left..].iter().take(step.width));
            text.push(symbol(block.copied().max().unwrap_or(0)));
            text.push_str(spacing);
        }
        text.truncate(text.len() - spacing.len());
        text.push('\n');
    }
    if step.area() > 1 {
        let _ = writeln!(text, "(a character for each {step} cells)");
    }

    let mut counts = [0_usize; 256];
    for &cell in &level.cells {
        counts[usize::from(cell)] += 1;
    }
    let used = (0..=255).zip(counts).filter(|&(_, count)| count > 0);
    let legend: Vec<_> = used
        .map(|(value, count)| format!("id {value} ({}): {count}", symbol(value)))
        .collect();
    for line in legend.chunks(4) {
        let _ = writeln!(text, "{}", line.join("   "));
    }
    text
}

fn symbol(value: u8) -> char {
    match value {
        0 => '.',
        _ => char::from_digit(value.into(), 36).unwrap_or('#'),
    }
}

pub(super) fn write_png(out: &mut dyn Write, level: &Level) -> io::Result<()> {
    const LONGEST_SIDE: usize = 4096;
    let Size { width, height } = level.size;
    let scale = (LONGEST_SIDE / width.max(height)).clamp(1, 16);
    let mut encoder = png::Encoder::new(out, (width * scale) as u32, (height * scale) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=255).flat_map(colour).collect::<Vec<_>>());
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Comment".to_owned(), MARK.to_owned())?;

    let mut pixels = Vec::with_capacity(level.cells.len() * scale * scale);
    for row in level
        .cells
        .chunks(width)
        .flat_map(|row| std::iter::repeat_n(row, scale))
    {
        pixels.extend(
            row.iter()
                .flat_map(|&cell| std::iter::repeat_n(cell, scale)),
        );
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

/// Black for 0, then bright colours. The large steps make neighbouring values unalike.
fn colour(value: u8) -> [u8; 3] {
    match value {
        0 => [0; 3],
        _ => [157_u8, 87, 211].map(|step| 255 - (value - 1).wrapping_mul(step) / 4 * 3),
    }
}
