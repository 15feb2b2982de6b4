//! What the XML and the JSON reader both produce: the parts of a file as Tiled saved them.

use crate::level::context::{MAX_PARTS, check_count};
use crate::level::layers::Layers;
use crate::level::{Cause, Properties, Result, Size};

pub(super) const IS_A_TILESET: Cause = Cause::WrongKindOfFile {
    what: "a tileset, not a map",
    advice: "give the .tmx or .tmj that uses it",
};

/// The `fillmode` of a tileset whose tiles are not stretched.
pub(super) const KEEP_ASPECT: &str = "preserve-aspect-fit";

/// A map whose layers and tilesets are listed but not yet decoded.
pub(super) struct SavedMap<'a> {
    pub size: Size,
    /// In pixels.
    pub cell: Size,
    /// `None` for a square grid.
    pub orientation: Option<String>,
    /// Such as `right-down`. It matters only where tiles overlap.
    pub render_order: String,
    pub background: Option<[u8; 3]>,
    /// The pictures of its image layers, from its folder.
    pub images: Vec<String>,
    /// In the order of their ids.
    pub tilesets: Vec<Listed<'a>>,
    pub layers: Layers<'a>,
}

/// A tileset as a map or a template lists it.
pub(super) struct Listed<'a> {
    pub first_gid: u32,
    pub name: String,
    /// The file that holds the tileset, if the map does not.
    pub source: Option<String>,
    /// The tileset as the map has it.
    pub text: &'a str,
}

/// An object as it is saved. What it leaves out comes from its template or its tile.
pub(super) struct Drawn {
    pub id: u32,
    pub name: Option<String>,
    pub template: Option<String>,
    pub gid: Option<u32>,
    pub position: [f64; 2],
    pub size: [Option<f64>; 2],
    /// In degrees, clockwise about `position`.
    pub rotation: Option<f64>,
    /// Those of a polygon or polyline, from `position`.
    pub points: Vec<[f64; 2]>,
    pub is_visible: Option<bool>,
    pub opacity: Option<f64>,
    pub is_text: bool,
    pub properties: Properties,
}

pub(super) struct Template<'a> {
    pub object: Drawn,
    pub tileset: Option<Listed<'a>>,
}

impl<'a> SavedMap<'a> {
    pub(super) fn new(
        size: Size,
        cell: [Option<usize>; 2],
        orientation: Option<String>,
    ) -> Result<Self> {
        let [width, height] = cell.map(|side| side.unwrap_or(16));
        Ok(Self {
            size: size.checked()?,
            cell: Size::new(width, height),
            orientation: orientation.filter(|kind| kind != "orthogonal"),
            render_order: String::new(),
            background: None,
            images: Vec::new(),
            tilesets: Vec::new(),
            layers: Layers::default(),
        })
    }

    pub(super) fn add_tileset(&mut self, tileset: Listed<'a>) -> Result<()> {
        self.tilesets.push(tileset);
        check_count(self.tilesets.len(), MAX_PARTS, "tilesets")
    }

    /// A layer's offset in pixels. Old versions of Tiled counted it in cells.
    pub(super) fn offset(&self, cells: [f64; 2], pixels: [f64; 2]) -> [f64; 2] {
        let cell = [self.cell.width, self.cell.height];
        [0, 1].map(|axis| cells[axis] * cell[axis] as f64 + pixels[axis])
    }

    /// The number of the tileset that has this tile.
    pub(super) fn owner(&self, gid: u32) -> Result<usize> {
        let after = self.tilesets.partition_point(|set| set.first_gid <= gid);
        let owner = after.checked_sub(1);
        let owner = owner.filter(|&number| self.tilesets[number].first_gid > 0);
        owner.ok_or_else(|| Cause::damaged(format_args!("tile {gid} is in no tileset")).into())
    }

    /// The numbers of the tilesets that these cells are painted from.
    pub(super) fn owners(&self, gids: &[u32]) -> Result<Vec<usize>> {
        if self.tilesets.is_empty() {
            return Ok(Vec::new());
        }
        let mut is_used = vec![false; self.tilesets.len()];
        let mut last_range = 0..0;
        for gid in gids.iter().filter(|&&gid| gid != 0) {
            if !last_range.contains(gid) {
                let number = self.owner(*gid)?;
                let next = self.tilesets.get(number + 1);
                last_range =
                    self.tilesets[number].first_gid..next.map_or(u32::MAX, |set| set.first_gid);
                is_used[number] = true;
            }
        }
        Ok((0..is_used.len()).filter(|&set| is_used[set]).collect())
    }
}
