//! What stands above and beside a grid: a title, column letters, numbered rulers.

use super::number::{is_number, whole_number};
use super::shape::Target;
use super::{Row, Rows};
use crate::level::{Cause, Note, Numbers, Options, Place, Result, Size};

/// The grid itself.
pub(super) struct Body<'a> {
    pub rows: Rows<'a>,
    /// The same, starting with the blank row under the title.
    pub with_spacer: Option<Rows<'a>>,
    /// How many columns have a letter or a number above them.
    pub headings: Option<usize>,
}

pub(super) fn skip<'a>(
    rows: Rows<'a>,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Body<'a>> {
    let mut body = Body {
        rows,
        with_spacer: None,
        headings: None,
    };
    body.skip_title(options, notes);

    let Some((top, below)) = first_filled(&body.rows) else {
        return Err(Cause::NoCells.at(Place::Line(1)));
    };
    // A heading that starts in the second column has a ruler in the first.
    let mut has_corner = false;
    if let Some(letters) = column_letters(top.cells()) {
        body = Body {
            rows: below,
            with_spacer: None,
            headings: Some(letters),
        };
    } else if column_letters(top.cells().skip(1)).is_some() {
        if !options.rulers {
            return Err(Cause::Rulers.at(Place::Line(top.line)));
        }
        has_corner = true;
    }

    if let Some(edges) = Edges::of(&body.rows) {
        if options.rulers {
            body.skip_rulers(edges, has_corner, notes);
        } else if options.numbers == Numbers::Unstated {
            edges.check(Target::new(options), notes)?;
        }
    }
    Ok(body)
}

impl<'a> Body<'a> {
    fn skip_title(&mut self, options: &Options, notes: &mut Vec<Note>) {
        let mut below = self.rows.clone();
        // With padding, an empty line is a row, and what follows it is not the first line.
        let Some(first) = below.find(|row| options.pad || !row.is_empty()) else {
            return;
        };
        let width = first_filled(&below).map_or(0, |(row, _)| row.cells().count());
        let has_letters = (0..2).any(|corner| column_letters(first.cells().skip(corner)).is_some());
        if width > 0 && !has_letters && first.is_title(width) {
            notes.push(Note::Title(first.line));
            self.rows = below;
        } else if !self.rows.opens_with_comment() {
            return;
        }
        let mut below = self.rows.clone();
        if below.next().is_some_and(|row| row.is_blank()) {
            self.with_spacer = Some(std::mem::replace(&mut self.rows, below));
        }
    }

    /// Leaves out both edges, unless only one of them can be numbering.
    fn skip_rulers(&mut self, edges: Edges<'a>, has_corner: bool, notes: &mut Vec<Note>) {
        let lettered = self.headings.is_some();
        let mut top = if lettered {
            !is_number(edges.corner()) && count(edges.top()).is_some()
        } else {
            has_corner || !repeats(edges.top())
        };
        let mut side = !repeats(edges.side()) || (top && !is_number(edges.corner()));
        match (top || lettered, side) {
            (true, true) => {}
            (false, false) => {
                notes.push(Note::DoubtfulRulers);
                (top, side) = (true, true);
            }
            _ => notes.push(Note::OneRuler),
        }
        if top {
            self.headings = self
                .headings
                .or(count(edges.top()).map(|count| count.length + 1));
            (self.rows, self.with_spacer) = (edges.below, None);
        }
        if side {
            self.rows.skip_first_column();
            self.with_spacer = None;
            self.headings = self.headings.map(|headings| headings - 1);
        }
    }
}

/// The first row that is not blank, and the rows below it.
fn first_filled<'a>(rows: &Rows<'a>) -> Option<(Row<'a>, Rows<'a>)> {
    let mut below = rows.clone();
    let row = below.find(|row| !row.is_blank())?;
    Some((row, below))
}

/// How many cells there are, if they run `A`, `B` ... `Z`, `AA` as a spreadsheet's columns do.
fn column_letters<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let column = |cell: &str| {
        let letter =
            |column: i64, byte: u8| column * 26 + i64::from(byte.to_ascii_uppercase() - b'A') + 1;
        (cell.len() <= 4 && cell.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .then(|| cell.bytes().fold(0, letter))
    };
    Count::of(cells, column).map(|count| count.length)
}

/// Two or more cells that go up by one, followed only by blanks.
#[derive(Clone, Copy)]
struct Count {
    first: i64,
    length: usize,
}

impl Count {
    fn of<'a>(
        mut cells: impl Iterator<Item = &'a str>,
        value: impl Fn(&str) -> Option<i64>,
    ) -> Option<Self> {
        let first = value(cells.next().filter(|cell| !cell.is_empty())?)?;
        let mut count = Self { first, length: 1 };
        for cell in cells.by_ref().take_while(|cell| !cell.is_empty()) {
            if value(cell)? != count.end() {
                return None;
            }
            count.length += 1;
        }
        (count.length >= 2 && cells.all(str::is_empty)).then_some(count)
    }

    /// The number that would come next.
    fn end(self) -> i64 {
        self.first + self.length as i64
    }
}

fn count<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Count> {
    let hex_digit = |cell: &str| cell.parse::<char>().ok()?.to_digit(16);
    Count::of(cells, |cell| {
        whole_number(cell)
            .or_else(|| hex_digit(cell))
            .map(i64::from)
    })
}

/// Whether the cells go 0, 16, 32, as a room's columns and rows do in pixels.
fn counts_pixels<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let block = |cell: &str| whole_number::<i64>(cell).filter(|pixel| pixel % 16 == 0);
    Count::of(cells, |cell| Some(block(cell)? / 16))
        .is_some_and(|count| count.first == 0 && count.length >= 4)
}

/// Whether the same value stands twice running, as it does in a level and in no ruler.
fn repeats<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut filled = cells.clone().filter(|cell| !cell.is_empty());
    let is_sparse = cells
        .clone()
        .skip_while(|cell| !cell.is_empty())
        .any(|cell| !cell.is_empty());
    filled.next().is_none()
        || is_sparse
        || cells
            .clone()
            .zip(cells.skip(1))
            .any(|(a, b)| a == b && !a.is_empty())
}

/// A grid's first row and column.
struct Edges<'a> {
    first: Row<'a>,
    below: Rows<'a>,
}

impl<'a> Edges<'a> {
    fn of(rows: &Rows<'a>) -> Option<Self> {
        first_filled(rows).map(|(first, below)| Self { first, below })
    }

    fn corner(&self) -> &'a str {
        self.first.cells().next().unwrap_or_default()
    }

    /// The first row, without the corner.
    fn top(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.first.cells().skip(1)
    }

    /// The first column, without the corner.
    fn side(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.below
            .clone()
            .filter(|row| !row.is_empty())
            .filter_map(|row| row.cells().next())
    }

    /// Refuses edges that are probably numbering. A tile sheet's edges count up too, so a grid of
    /// the expected size gets the benefit of the doubt.
    fn check(&self, target: Target, notes: &mut Vec<Note>) -> Result<()> {
        const SHORTEST_LONE_RULER: usize = 5;
        let (top, side) = (count(self.top()), count(self.side()));
        let refusal = Err(Cause::Rulers.at(Place::Line(self.first.line)));
        let has_corner = top.is_some() && side.is_some() && !is_number(self.corner());
        if has_corner || (counts_pixels(self.top()) && counts_pixels(self.side())) {
            return refusal;
        }
        let [top, side] =
            [top, side].map(|count| count.filter(|count| (0..=2).contains(&count.first)));
        let both = top
            .zip(side)
            .is_some_and(|(top, side)| top.length.min(side.length) >= 3);
        let [top, side] =
            [top, side].map(|count| count.filter(|count| count.length >= SHORTEST_LONE_RULER));
        if !both && top.or(side).is_none() {
            return Ok(());
        }

        let Size { width, height } = self.size();
        let fits = |width, height| target.fits(Size::new(width, height));
        let second_row = first_filled(&self.below)
            .into_iter()
            .flat_map(|(row, _)| row.cells());
        let top = top.is_some_and(|top| stands_out(top, second_row, fits(width, height - 1)));
        let side = side.is_some_and(|side| stands_out(side, self.top(), fits(width - 1, height)));
        if (both || top || side) && !fits(width, height) {
            return refusal;
        }
        notes.push(Note::RulerReadAsCells);
        Ok(())
    }

    fn size(&self) -> Size {
        let is_open = |row: Row| row.cells().last().is_none_or(str::is_empty);
        let closing_commas = is_open(self.first) && self.below.clone().all(is_open);
        Size::new(
            self.first.cells().count() - usize::from(closing_commas),
            1 + self.side().count(),
        )
    }
}

/// Whether an edge that counts up is unlike the `others` beside it, and so not part of a pattern.
fn stands_out<'a>(edge: Count, others: impl Iterator<Item = &'a str>, fits_without: bool) -> bool {
    let mut others = others.filter_map(whole_number::<i64>).peekable();
    let carries_on = others.peek() == Some(&edge.end());
    (fits_without && !carries_on) || others.all(|other| other < edge.end() - 1)
}
