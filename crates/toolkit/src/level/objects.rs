//! The things that are placed on a map: Tiled's objects and LDtk's entities.

use std::path::Path;

use super::context::{Context, check_count};
use super::editors::read_each;
use super::map::{Map, Source, Wanted};
use super::{Effect, Note, Options, Properties, Result, Size, input};

/// The most bytes in a class, a name, or text that becomes a constant.
pub(super) const LONGEST_NAME: usize = 256;

/// An object as its editor shows it, in whole pixels from the map's top left.
///
/// Its box is the upright one around it, however it is anchored or rotated. A point has no size,
/// and nor has a polygon or polyline, whose position is its origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Tiled's id. In LDtk, its place in its layer, from 1.
    pub id: u32,
    /// Its class, or that of its template or its tile. If it has none, its name.
    pub class: String,
    /// Its name, which is often empty.
    pub name: String,
    /// The left of its box.
    pub x: i32,
    /// The top of its box.
    pub y: i32,
    /// Of its box.
    pub width: i32,
    /// Of its box.
    pub height: i32,
    /// The tile that it shows, as [`Options::global_ids`] numbers it.
    pub tile: Option<u32>,
    /// Whether that tile is flipped across, and down. Half a turn counts as both.
    pub flips: [bool; 2],
    /// The X and Y of each point of a polygon or polyline.
    pub path: Vec<[i32; 2]>,
    /// Its own, and those that it inherits.
    pub properties: Properties,
    /// What its editor shows, beyond a box and a flipped tile.
    pub effects: Vec<Effect>,
}

impl Object {
    pub(super) fn new(
        id: u32,
        name: String,
        properties: Properties,
        corners: &[[f64; 2]],
    ) -> Result<Self> {
        let class = Some(properties.class()).filter(|class| !class.is_empty());
        let class = class.unwrap_or(&name);
        check_count(
            class.len().max(name.len()),
            LONGEST_NAME,
            "bytes in an object's name or class",
        )?;
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let all = corners.iter().map(|corner| corner[axis]);
            let low = all.clone().fold(f64::INFINITY, f64::min);
            let high = all.fold(f64::NEG_INFINITY, f64::max);
            (low.round() as i32, (high - low).round() as i32)
        });
        Ok(Self {
            id,
            class: class.to_owned(),
            name,
            x,
            y,
            width,
            height,
            tile: None,
            flips: [false; 2],
            path: Vec::new(),
            properties,
            effects: Vec::new(),
        })
    }
}

/// The objects of a map: those of the layer [`Options::objects`], or else of all its layers.
///
/// ```
/// use nestegg_toolkit::level::{Objects, Options};
///
/// let map = br#"<map width="16" height="15"><objectgroup name="things">
///     <object id="1" type="coin" x="32" y="47.6" width="8" height="8"/>
/// </objectgroup></map>"#;
/// let objects = Objects::parse("cave.tmx", map, &Options::default())?;
/// let coin = &objects.list()[0];
/// assert_eq!((coin.class.as_str(), coin.x, coin.y), ("coin", 32, 48));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Objects {
    pub(super) source: Source,
    /// The layer's name, if one was asked for.
    pub(super) layer: Option<String>,
    /// The map's size in cells, and a cell's in pixels.
    pub(super) sizes: Option<(Size, Size)>,
    list: Vec<Object>,
}

impl Objects {
    /// Reads a map, and the tilesets, templates and Tiled project that its objects lead to.
    ///
    /// # Errors
    /// If one of those cannot be read, or the layer or the LDtk level is not clear.
    pub fn open(file: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let file = file.as_ref();
        Ok(Self::read(file, &input::read(file)?, options, Wanted::Only)?.swap_remove(0))
    }

    /// As [`Objects::open`], for each level of an LDtk project.
    ///
    /// # Errors
    /// As for [`Objects::open`].
    pub fn open_all(file: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>> {
        let file = file.as_ref();
        Self::read(file, &input::read(file)?, options, Wanted::All)
    }

    /// As [`Objects::open`], from a map's content. `file` is not read, but other files are found
    /// from it.
    ///
    /// # Errors
    /// As for [`Objects::open`].
    pub fn parse(file: impl AsRef<Path>, content: &[u8], options: &Options) -> Result<Self> {
        let file = file.as_ref();
        let text = input::decode(content).map_err(|error| error.in_file(file))?;
        Ok(Self::read(file, &text, options, Wanted::Only)?.swap_remove(0))
    }

    fn read(file: &Path, text: &str, options: &Options, wanted: Wanted) -> Result<Vec<Self>> {
        let read = |map: &dyn Map, context: &mut Context| {
            let layers = map.layers().of_objects(options.objects.as_deref())?;
            let mut list = Vec::new();
            for layer in &layers {
                list.extend(map.objects(layer, context)?);
                if layer.style.has_parallax() {
                    let note = Note::LayerEffect(layer.label(), Effect::Parallax);
                    context.notes.push(note);
                }
            }
            let is_offset = layers.iter().any(|layer| layer.is_offset());
            context
                .notes
                .extend(is_offset.then_some(Note::ObjectsOffset));
            let sizes = layers.first().map(|layer| map.sizes(layer)).transpose()?;
            let layer = layers.first().filter(|_| options.objects.is_some());
            Ok((layer.map(|layer| layer.name().to_owned()), sizes, list))
        };
        let maps = read_each(text, &mut Context::new(file, options), wanted, read)?;
        let objects = maps.into_iter().map(|(source, (layer, sizes, list))| Self {
            source,
            layer,
            sizes,
            list,
        });
        Ok(objects.collect())
    }

    /// The objects, in the order of the file.
    pub fn list(&self) -> &[Object] {
        &self.list
    }

    /// Every file that was read, for a build system to watch.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.source.inputs()
    }

    /// What the author should hear about how the file was read.
    pub fn notes(&self) -> &[Note] {
        &self.source.notes
    }
}
