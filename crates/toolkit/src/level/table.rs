//! Objects as parallel arrays, which a 6502 reads with one index.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::context::check_count;
use super::fields::Numbering;
use super::map::Source;
use super::{Cause, Note, Object, Objects, Options, Result, Size, Stream};

/// A map's objects as arrays of bytes, with an entry in each for every object.
///
/// The arrays are `class`, then `x`, `y`, `width` and `height` as `_lo` and `_hi`, then each of
/// [`Options::fields`]. A negative position is in two's complement. `docs/csv2col.md` gives the
/// arrays that rooms and paths add.
#[derive(Clone, Debug)]
pub struct ObjectTable {
    pub(super) source: Source,
    pub(super) layer: Option<String>,
    pub(super) name: Option<String>,
    /// That of the classes, and then each field's.
    pub(super) numberings: Arc<[Numbering]>,
    count: usize,
    arrays: Vec<(String, Vec<u8>)>,
}

impl ObjectTable {
    /// A table for each map. A class, or a field's text, has the same number in all of them.
    ///
    /// # Errors
    /// If a position or a field does not fit its bytes, or no object has a field.
    pub fn of_maps(maps: &[Objects], options: &Options) -> Result<Vec<Self>> {
        let classes = Numbering::of_classes(maps, &options.object_classes);
        let fields = options.fields.iter().map(|field| field.numbering(maps));
        let numberings: Arc<[_]> = [classes].into_iter().chain(fields).collect::<Result<_>>()?;
        let table = |map: &Objects| {
            Self::new(map, &numberings, options).map_err(|error| map.source.blame(error))
        };
        maps.iter().map(table).collect()
    }

    fn new(map: &Objects, numberings: &Arc<[Numbering]>, options: &Options) -> Result<Self> {
        check_count(map.list().len(), u16::MAX.into(), "objects")?;
        let rooms = RoomGrid::of(map, options)?;
        let rows = map.list().iter().map(|object| Row::new(object, rooms));
        let mut rows: Vec<_> = rows.collect::<Result<_>>()?;
        rows.sort_by_key(|row| match options.stream {
            None => (row.room, 0),
            Some(Stream::Across) => (row.room, row.object.x),
            Some(Stream::Down) => (row.room, row.object.y),
        });
        let mut table = Self {
            source: map.source.clone(),
            layer: map.layer.clone(),
            name: options.name.clone(),
            numberings: numberings.clone(),
            count: rows.len(),
            arrays: Vec::new(),
        };

        let classes = rows
            .iter()
            .map(|row| numberings[0].numbers[&row.object.class] as u16);
        table.add("class", false, classes);
        let mut negative = BTreeSet::new();
        for (at, name) in ["x", "y", "width", "height"].into_iter().enumerate() {
            let measures = rows.iter().map(|row| (row.object, row.measures[at]));
            table.add_pixels(name, measures, &mut negative)?;
        }
        for (field, numbering) in options.fields.iter().zip(&numberings[1..]) {
            let numbers = rows.iter().map(|row| field.number(row.object, numbering));
            table.add(
                field.name(),
                field.is_wide,
                numbers.collect::<Result<Vec<_>>>()?,
            );
        }
        if let Some(rooms) = rooms {
            let first = |room| rows.partition_point(|row| row.room < room) as u16;
            table.add("room", true, (0..=rooms.count.area()).map(first));
        }
        if options.paths {
            table.add_paths(&rows, &mut negative)?;
        } else if rows.iter().any(|row| !row.object.path.is_empty()) {
            table.source.notes.push(Note::PathsLeftOut);
        }
        if !negative.is_empty() {
            let note = Note::NegativePositions(Vec::from_iter(negative));
            table.source.notes.push(note);
        }
        Ok(table)
    }

    fn add(&mut self, name: &str, is_wide: bool, numbers: impl IntoIterator<Item = u16>) {
        let halves = numbers
            .into_iter()
            .map(|number| (number as u8, (number >> 8) as u8));
        let (low, high) = halves.unzip();
        if is_wide {
            self.arrays
                .extend([(format!("{name}_lo"), low), (format!("{name}_hi"), high)]);
        } else {
            self.arrays.push((name.to_owned(), low));
        }
    }

    /// Adds an array of words, which is signed if any of them is negative. The ids of the objects
    /// with such a word go into `negative`.
    fn add_pixels<'a>(
        &mut self,
        name: &str,
        measures: impl Iterator<Item = (&'a Object, i32)> + Clone,
        negative: &mut BTreeSet<u32>,
    ) -> Result<()> {
        let is_signed = measures.clone().any(|(_, pixels)| pixels < 0);
        let (range, holder) = if is_signed {
            (-0x8000..=0x7FFF, "a table with negative positions")
        } else {
            (0..=0xFFFF, "a table")
        };
        for (object, pixels) in measures.clone() {
            if !range.contains(&pixels) {
                let (low, high) = range.into_inner();
                let why =
                    format!("has {name} = {pixels}, and {holder} holds {low} to {high}; move it");
                return Err(Cause::bad_object(object, &why).into());
            }
            negative.extend((pixels < 0).then_some(object.id));
        }
        self.add(name, true, measures.map(|(_, pixels)| pixels as u16));
        Ok(())
    }

    fn add_paths(&mut self, rows: &[Row], negative: &mut BTreeSet<u32>) -> Result<()> {
        let mut firsts = vec![0];
        let mut points = Vec::new();
        for row in rows {
            points.extend(row.object.path.iter().map(|point| (row, point)));
            check_count(points.len(), u16::MAX.into(), "points")?;
            firsts.push(points.len() as u16);
        }
        self.add("path", true, firsts);
        for (axis, name) in ["point_x", "point_y"].into_iter().enumerate() {
            let measures = points
                .iter()
                .map(|(row, point)| (row.object, point[axis].saturating_sub(row.corner[axis])));
            self.add_pixels(name, measures, negative)?;
        }
        Ok(())
    }

    /// The map that it came from.
    pub fn file(&self) -> &Path {
        &self.source.file
    }

    /// Its name among the levels of an LDtk project.
    pub fn level(&self) -> Option<&str> {
        self.source.level.as_deref()
    }

    /// The name of the object layer, if one was asked for.
    pub fn layer(&self) -> Option<&str> {
        self.layer.as_deref()
    }

    /// How many objects it holds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each array's name and bytes, in the order in which they are written.
    pub fn arrays(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.arrays.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    /// What the author should hear about how the map was read.
    pub fn notes(&self) -> &[Note] {
        &self.source.notes
    }
}

/// How a map is cut into rooms.
#[derive(Clone, Copy)]
struct RoomGrid {
    count: Size,
    /// A room's size.
    pixels: Size,
}

impl RoomGrid {
    fn of(map: &Objects, options: &Options) -> Result<Option<Self>> {
        let Some((room, (size, cell))) = options.rooms.zip(map.sizes) else {
            return Ok(None);
        };
        let (room, cell) = (room.checked()?, cell.checked()?);
        let size = options.size.unwrap_or(size).checked()?;
        Ok(Some(Self {
            count: Size::new(
                size.width.div_ceil(room.width),
                size.height.div_ceil(room.height),
            ),
            pixels: Size::new(
                room.width.saturating_mul(cell.width),
                room.height.saturating_mul(cell.height),
            ),
        }))
    }
}

struct Row<'a> {
    object: &'a Object,
    room: usize,
    /// Of its room, which its position counts from.
    corner: [i32; 2],
    /// X, Y, width and height.
    measures: [i32; 4],
}

impl<'a> Row<'a> {
    fn new(object: &'a Object, rooms: Option<RoomGrid>) -> Result<Self> {
        let mut row = Self {
            object,
            room: 0,
            corner: [0; 2],
            measures: [0; 4],
        };
        if let Some(RoomGrid { count, pixels }) = rooms {
            let across = object.x.max(0) as usize / pixels.width;
            let down = object.y.max(0) as usize / pixels.height;
            if across >= count.width || down >= count.height {
                return Err(
                    Cause::bad_object(object, "is in no room; move it onto the map").into(),
                );
            }
            row.room = down * count.width + across;
            row.corner = [across * pixels.width, down * pixels.height].map(|at| at as i32);
        }
        row.measures = [
            object.x - row.corner[0],
            object.y - row.corner[1],
            object.width,
            object.height,
        ];
        Ok(row)
    }
}
