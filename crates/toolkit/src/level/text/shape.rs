//! The size of a text grid, and whether the text leaves it in doubt.

use std::collections::BTreeMap;

use super::{Row, Rows, number};
use crate::level::error::excerpt;
use crate::level::grid::{BLANK, EMPTY};
use crate::level::{Cause, Error, MAX_CELLS, Note, Numbers, Options, Place, Result, Size};

/// The size to expect: the one that was stated, or else whole rooms.
#[derive(Clone, Copy)]
pub(super) struct Target {
    size: Option<Size>,
    pad: bool,
    room: Size,
}

impl Target {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            size: options.size,
            pad: options.pad && options.size.is_some(),
            room: options.rooms.unwrap_or(Size::ROOM),
        }
    }

    pub(super) fn fits(self, found: Size) -> bool {
        match self.size {
            Some(size) if self.pad => size.holds(found) && found.height == size.height,
            Some(size) => found == size,
            None => found.is_whole(self.room),
        }
    }
}

pub(super) struct Shape {
    pub size: Size,
    pub empty_lines_are_rows: bool,
}

/// A row's number of cells, and whether the last is blank, as it is after a closing comma.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Length {
    cells: usize,
    open: bool,
}

impl Length {
    fn closed(self) -> usize {
        self.cells - usize::from(self.open)
    }
}

/// How many lines there are of some kind, and the first of them.
#[derive(Clone, Copy, Default)]
struct Lines {
    count: usize,
    first: usize,
}

impl Lines {
    fn one(line: usize) -> Self {
        Self {
            count: 1,
            first: line,
        }
    }

    fn add(&mut self, more: Self) {
        if self.count == 0 || (more.count > 0 && more.first < self.first) {
            self.first = more.first;
        }
        self.count += more.count;
    }
}

/// What the cells hold, as far as that bears on how to read them.
#[derive(Default)]
struct Contents {
    /// A blank that is not merely the end of a row after a closing comma.
    blanks: bool,
    zero: bool,
    minus_one: bool,
    first_flipped: Option<Place>,
    no_decimals: bool,
    thousands: Option<Error>,
    /// The columns up to the last that holds a number.
    width: usize,
}

impl Contents {
    /// Checks a row's cells, and returns its length.
    fn add(&mut self, row: &Row, numbers: Numbers) -> Result<Length> {
        const DIGITS_OF_A_FLIP: usize = 9;
        let mut length = Length::default();
        for (x, text) in row.cells().enumerate() {
            let cell = number::cell(text, numbers).map_err(|cause| cause.at(row.place(x)))?;
            self.blanks |= length.open;
            length = Length {
                cells: x + 1,
                open: cell == BLANK,
            };
            if length.open {
                continue;
            }
            self.width = self.width.max(x + 1);
            self.zero |= cell == 0;
            self.minus_one |= cell == EMPTY;
            if text.len() >= DIGITS_OF_A_FLIP && number::whole_number(text) != Some(cell) {
                self.first_flipped.get_or_insert(row.place(x));
            }
            self.no_decimals = self.no_decimals || (cell != 0 && !text.contains(['.', ',']));
            if number::may_be_thousands(text) && self.thousands.is_none() {
                self.thousands = Some(Cause::Thousands(excerpt(text)).at(row.place(x)));
            }
        }
        Ok(length)
    }
}

/// A first pass over a grid. It counts down to the last row that holds a number.
pub(super) struct Survey {
    target: Target,
    numbers: Numbers,
    has_commas: bool,
    headings: Option<usize>,
    contents: Contents,
    /// Lines with cells in them.
    rows: Lines,
    lengths: BTreeMap<Length, Lines>,
    last: Length,
    empty_lines: Lines,
    empty_line_among_rows: bool,
    /// Rows of bare separators below the last number.
    blank_rows_below: usize,
}

impl Survey {
    pub(super) fn take(rows: Rows, headings: Option<usize>, options: &Options) -> Result<Self> {
        let mut survey = Self {
            target: Target::new(options),
            numbers: options.numbers,
            has_commas: rows.has_commas(),
            headings,
            contents: Contents::default(),
            rows: Lines::default(),
            lengths: BTreeMap::new(),
            last: Length::default(),
            empty_lines: Lines::default(),
            empty_line_among_rows: false,
            blank_rows_below: 0,
        };
        // These count only if another number follows them.
        let mut empty_lines = Lines::default();
        let mut blank_rows = BTreeMap::<Length, Lines>::new();
        let mut cells = 0;
        for row in rows {
            let line = Lines::one(row.line);
            if row.is_empty() {
                empty_lines.add(line);
            } else if row.is_blank() {
                let length = Length {
                    cells: row.cells().count().max(1),
                    open: true,
                };
                blank_rows.entry(length).or_default().add(line);
                cells += length.closed();
            } else {
                survey.empty_line_among_rows |= empty_lines.count > 0 && survey.rows.count > 0;
                survey.empty_lines.add(std::mem::take(&mut empty_lines));
                while let Some((length, lines)) = blank_rows.pop_first() {
                    survey.contents.blanks = true;
                    survey.add(length, lines);
                }
                survey.last = survey.contents.add(&row, options.numbers)?;
                survey.add(survey.last, line);
                cells += survey.last.closed();
            }
            if cells > MAX_CELLS {
                return Err(Cause::TooManyCells.at(Place::Line(row.line)));
            }
        }
        survey.blank_rows_below = blank_rows.values().map(|lines| lines.count).sum();
        match survey.contents.thousands.take() {
            Some(error) if survey.contents.no_decimals => Err(error),
            _ if survey.rows.count == 0 => Err(Cause::NoCells.at(Place::Line(1))),
            _ => Ok(survey),
        }
    }

    fn add(&mut self, length: Length, lines: Lines) {
        self.rows.add(lines);
        self.lengths.entry(length).or_default().add(lines);
    }

    /// Whether the grid needs one more row to have the expected size.
    pub(super) fn lacks_one_row(&self) -> bool {
        let width = self.even_width().unwrap_or(self.contents.width);
        let fits = |height| self.fitting_height(width, height).is_some();
        let lines = self.rows.count + self.empty_lines.count;
        !fits(self.rows.count) && !fits(lines) && fits(lines + 1)
    }

    pub(super) fn shape(&self, notes: &mut Vec<Note>) -> Result<Shape> {
        let Target {
            size: wanted,
            pad,
            room,
        } = self.target;
        let start = Place::Line(self.rows.first);
        let mut width = match self.even_width() {
            Some(width) => width,
            None if pad => self.contents.width,
            None => return Err(self.unequal_row()),
        };
        if let Some(wanted) = wanted {
            // Blank columns past the stated size are no part of the grid.
            width = width.min(wanted.width.max(self.contents.width));
        }
        let empty_lines_are_rows = self.empty_lines_are_rows(width)?;
        let mut height = self.rows.count;
        if empty_lines_are_rows {
            height += self.empty_lines.count;
        } else if self.empty_line_among_rows || (self.empty_lines.count > 0 && !self.is_paste()) {
            notes.push(Note::EmptyLines(self.empty_lines.count));
        }
        height = self
            .fitting_height(width, height)
            .unwrap_or(height + self.blank_rows_below);

        let found = Size::new(width, height);
        let has_blanks = self.contents.blanks
            || height > self.rows.count
            || self.lengths.keys().any(|length| length.closed() < width);
        match wanted {
            Some(wanted) if !wanted.holds(found) => {
                return Err(Cause::WrongSize { found, wanted }.at(start));
            }
            None if has_blanks && !found.is_whole(room) => {
                let suggested = self.suggested_size();
                return Err(Cause::BlanksInPartRoom {
                    found,
                    room,
                    suggested,
                }
                .at(start));
            }
            None if self.may_have_a_blank_column(found) => {
                return Err(Cause::CommaOrColumn(found).at(start));
            }
            _ => {}
        }
        if has_blanks && !pad && (self.contents.zero || self.contents.minus_one) {
            notes.push(Note::MixedAir);
        }
        if self.is_paste() && self.numbers == Numbers::Unstated && !self.contents.minus_one {
            // LDtk's export has the same shape, but nearly always holds a 0 and never a flip.
            if !self.contents.zero || self.contents.first_flipped.is_some() {
                return Err(Cause::MaybeGids.at(start));
            }
            notes.push(Note::PasteReadAsIds);
        }
        Ok(Shape {
            size: found.checked()?,
            empty_lines_are_rows,
        })
    }

    pub(super) fn first_flipped(&self) -> Option<Place> {
        self.contents.first_flipped
    }

    /// Every row but the last has a closing comma.
    fn last_row_alone_is_closed(&self) -> bool {
        let others = Length {
            cells: self.last.cells + 1,
            open: true,
        };
        self.lengths
            .get(&others)
            .is_some_and(|lines| lines.count + 1 == self.rows.count)
    }

    /// Whether this is shaped like the inside of a `.tmx` layer.
    fn is_paste(&self) -> bool {
        self.has_commas
            && !self.contents.blanks
            && !self.last.open
            && self.last_row_alone_is_closed()
    }

    fn air_is_typed(&self) -> bool {
        !self.contents.blanks && (self.contents.zero || self.contents.minus_one || self.is_paste())
    }

    /// The width, if all rows have the same one.
    fn even_width(&self) -> Option<usize> {
        let Length { cells, .. } = self.last;
        let mut lengths = self.lengths.keys();
        if lengths.clone().all(|length| length.cells == cells) {
            let closing_commas = lengths.all(|length| length.open) && !self.last_column_is_blank();
            Some(cells - usize::from(closing_commas))
        } else if self.contents.blanks {
            self.last_row_alone_is_closed().then_some(cells)
        } else {
            let width = self.last.closed();
            lengths
                .all(|length| length.closed() == width)
                .then_some(width)
        }
    }

    /// Whether a separator at the end of every row is a blank column, not punctuation.
    fn last_column_is_blank(&self) -> bool {
        let cells = self.last.cells;
        let is_expected = |width: usize| match self.target.size {
            Some(size) => width == size.width,
            None => width.is_multiple_of(self.target.room.width),
        };
        let is_stated = self.headings == Some(cells)
            || self.target.size.is_some_and(|size| size.width == cells);
        is_stated || (self.contents.blanks && !is_expected(cells - 1))
    }

    /// Whether the closing commas, read as a column, would make whole rooms of a grid that is not.
    fn may_have_a_blank_column(&self, found: Size) -> bool {
        let wider = Size::new(found.width + 1, found.height);
        let all_open = self.lengths.keys().all(|length| length.open);
        all_open && self.headings.is_none() && self.target.fits(wider) && !self.target.fits(found)
    }

    /// The height at which the grid has the expected size, if the blank rows below can give it.
    fn fitting_height(&self, width: usize, height: usize) -> Option<usize> {
        let most = height + self.blank_rows_below;
        // Where air is typed out, blank rows are only a sheet's margin, and never a further room.
        let preferred = if self.air_is_typed() { height } else { most };
        std::iter::once(preferred)
            .chain(height..=most)
            .find(|&height| self.target.fits(Size::new(width, height)))
    }

    /// An exporter that drops trailing blanks turns a row of sky into an empty line; a typist
    /// leaves one for air.
    fn empty_lines_are_rows(&self, width: usize) -> Result<bool> {
        let (rows, empty) = (self.rows.count, self.empty_lines.count);
        if empty == 0 {
            return Ok(false);
        }
        if self.target.pad {
            return Ok(!self.is_paste() && !self.target.fits(Size::new(width, rows)));
        }
        let fits = |height| self.fitting_height(width, height).is_some();
        let only_above = self.air_is_typed() && !self.empty_line_among_rows;
        if !fits(rows + empty) && (fits(rows) || only_above) {
            return Ok(false);
        }
        let cause = Cause::UnequalRow {
            found: 0,
            expected: width,
            suggested: self.suggested_size(),
        };
        Err(cause.at(Place::Line(self.empty_lines.first)))
    }

    /// Blames the first row whose length is not the commonest.
    fn unequal_row(&self) -> Error {
        let open_rows: usize = self
            .lengths
            .iter()
            .filter(|(length, _)| length.open)
            .map(|(_, lines)| lines.count)
            .sum();
        let closing_commas = if self.contents.blanks {
            open_rows + 1 >= self.rows.count
        } else {
            2 * open_rows > self.rows.count
        };
        let mut widths = BTreeMap::<usize, Lines>::new();
        for (length, &lines) in &self.lengths {
            let width = if closing_commas {
                length.closed()
            } else {
                length.cells
            };
            widths.entry(width).or_default().add(lines);
        }
        let commonest = widths.iter().max_by_key(|(_, lines)| lines.count);
        let expected = commonest.map_or(0, |(&width, _)| width);
        widths.remove(&expected);
        let (found, lines) = widths
            .into_iter()
            .min_by_key(|(_, lines)| lines.first)
            .unwrap_or_default();
        Cause::UnequalRow {
            found,
            expected,
            suggested: self.suggested_size(),
        }
        .at(Place::Line(lines.first))
    }

    fn suggested_size(&self) -> Size {
        let found = Size::new(
            self.contents.width,
            self.rows.count + self.empty_lines.count,
        );
        self.target
            .size
            .unwrap_or(found.rounded_up(self.target.room))
    }
}
