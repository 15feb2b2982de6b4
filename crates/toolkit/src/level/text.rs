//! Grids of numbers: Tiled's and LDtk's CSV, spreadsheets, and typed text.
//!
//! [`margins`] steps over what stands above and beside the grid, [`shape`] finds its size, and only
//! then are its cells stored.

mod margins;
mod number;
mod rows;
mod shape;

pub(super) use number::whole_number;
pub(super) use rows::{Row, Rows};

use super::grid::{BLANK, Grid, Origin};
use super::{Cause, MAX_CELLS, Note, Numbers, Options, Result};
use shape::{Shape, Survey};

pub(super) fn read(text: &str, options: &Options, notes: &mut Vec<Note>) -> Result<Grid> {
    // Any line may be a row.
    if text
        .trim_end()
        .bytes()
        .filter(|&byte| byte == b'\n')
        .count()
        > MAX_CELLS
    {
        return Err(Cause::TooManyCells.into());
    }
    if options.layer.is_some() {
        notes.push(Note::Unused("--layer"));
    }
    let body = margins::skip(Rows::new(text), options, notes)?;
    let mut rows = body.rows;
    check_separated(&rows, options)?;
    let mut survey = Survey::take(rows.clone(), body.headings, options)?;
    if let Some(with_spacer) = body.with_spacer.filter(|_| survey.lacks_one_row()) {
        notes.push(Note::SpacerKept);
        rows = with_spacer;
        survey = Survey::take(rows.clone(), body.headings, options)?;
    }
    let shape = survey.shape(notes)?;
    if options.describes_picture() {
        notes.extend(survey.first_flipped().map(Note::FlipsLeftOut));
    }
    fill(rows, &shape, options)
}

/// Refuses rows typed as `10000001`, which would otherwise be one column of huge ids.
fn check_separated(rows: &Rows, options: &Options) -> Result<()> {
    const SHORTEST_ROW: usize = 5;
    let digits = |row: &Row| {
        let mut cells = row.cells();
        let only = cells.next().filter(|_| cells.next().is_none())?;
        let is_digits = only.bytes().all(|byte| byte.is_ascii_digit());
        (is_digits && only.len() >= SHORTEST_ROW).then_some(only.len())
    };
    let mut rows = rows.clone().filter(|row| !row.is_empty());
    match (rows.next(), rows.next()) {
        (Some(first), Some(second))
            if options.numbers == Numbers::Unstated
                && digits(&first).is_some_and(|length| digits(&second) == Some(length)) =>
        {
            Err(Cause::Unseparated.at(first.place(0)))
        }
        _ => Ok(()),
    }
}

fn fill(rows: Rows, shape: &Shape, options: &Options) -> Result<Grid> {
    let size = shape.size;
    let first_cell = rows.first_cell();
    let rows = rows.filter(|row| shape.empty_lines_are_rows || !row.is_empty());
    let mut cells = vec![BLANK; size.area()];
    let mut runs = Vec::new();
    let mut next_line = 0;
    for (y, (row, cells)) in rows.zip(cells.chunks_mut(size.width)).enumerate() {
        if row.line != next_line {
            runs.push((y, row.line));
        }
        next_line = row.line + 1;
        for (x, (text, cell)) in row.cells().zip(cells).enumerate() {
            *cell = number::cell(text, options.numbers).map_err(|cause| cause.at(row.place(x)))?;
        }
    }
    Ok(Grid {
        size,
        cells,
        origin: Origin::Text { runs, first_cell },
    })
}
