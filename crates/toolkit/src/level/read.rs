//! From a file's text to tile ids, and to what those mean.

use super::context::Context;
use super::editors::read_each;
use super::grid::Grid;
use super::input::Syntax;
use super::map::{Map, Source, Wanted};
use super::{Cause, Classes, IdMap, MAX_CELLS, Note, Numbers, Result, Size, Tileset};
use super::{text, tiled, tileset};

/// A level's ids, and their values under [`Classes::Property`].
type Ids = (Grid, IdMap);

/// Each wanted level of a file. There is at least one.
pub(super) fn levels(
    text: &str,
    context: &mut Context,
    wanted: Wanted,
) -> Result<Vec<(Source, Ids)>> {
    if Syntax::of(text) == Syntax::Grid {
        let ids = of_grid(text, context)?;
        return Ok(vec![(Source::take(context, None), ids)]);
    }
    let mut cells = 0;
    read_each(text, context, wanted, |map, context| {
        let ids = of_map(map, context)?;
        cells += (ids.0.size.area()).max(context.options.size.map_or(0, Size::area));
        if cells > MAX_CELLS {
            return Err(Cause::TooManyCells.into());
        }
        Ok(ids)
    })
}

fn of_grid(text: &str, context: &mut Context) -> Result<Ids> {
    context.note_unused("--level", context.options.level.is_some());
    context.note_unused("--global-ids", context.options.global_ids);
    let grid = text::read(text, context.options, &mut context.notes)?;
    with_values(grid, context, |_| Ok(Vec::new()))
}

fn of_map(map: &dyn Map, context: &mut Context) -> Result<Ids> {
    let options = context.options;
    let layer = map
        .layers()
        .choose(options.layer.as_deref(), &mut context.notes)?;
    context
        .notes
        .extend(layer.is_offset().then_some(Note::LayerOffset));
    let painted = map.cells(layer, context)?;
    if let Some(index) = painted
        .first_flipped
        .filter(|_| options.describes_picture())
    {
        let note = painted.grid.place(index).map(Note::FlipsLeftOut);
        context.notes.extend(note);
    }
    context.note_unused("--rulers", options.rulers);
    context.note_unused("--ids", options.numbers == Numbers::Ids);
    with_values(painted.grid, context, |context| {
        let read = |&number: &usize| {
            let mut tileset = map.tileset(number, context)?;
            if !painted.is_global {
                tileset.first_id = 0;
            }
            Ok(tileset)
        };
        painted.tilesets.iter().map(read).collect()
    })
}

fn with_values(
    grid: Grid,
    context: &mut Context,
    own_tilesets: impl FnOnce(&mut Context) -> Result<Vec<Tileset>>,
) -> Result<Ids> {
    let options = context.options;
    grid.check_painted()?;
    let Classes::Property(name) = &options.classes else {
        return Ok((grid, IdMap::default()));
    };
    let tilesets = match &options.tileset {
        Some(file) => vec![tiled::open_tileset(file, context)?],
        None => own_tilesets(context)?,
    };
    let values = tileset::property(name, &tilesets, &grid)?;
    let shaped = tileset::with_shapes(&tilesets, &grid);
    if !shaped.is_empty() {
        context.notes.push(Note::ShapesLeftOut(shaped));
    }
    Ok((grid, values))
}
