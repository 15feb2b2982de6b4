//! The attributes that change how an editor draws a layer, a tile or an object.

use std::fmt;

/// The tint that changes nothing.
pub(super) const NO_TINT: [u8; 3] = [u8::MAX; 3];

/// Something that an editor shows and the console cannot. It prints as the end of a sentence whose
/// subject is the layer, tile or object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effect {
    /// It is hidden, or its layer is.
    Hidden,
    /// Its opacity is below 1.
    Translucent,
    /// It has a blend mode other than normal.
    Blended,
    /// It scrolls at a speed of its own.
    Parallax,
    /// An object's layer has a tint.
    Tinted,
    /// A box is slanted, or a tile object is rotated by an angle that flips cannot give.
    Rotated,
    /// A tile object has another size than its tile.
    Scaled,
    /// An object is a text.
    Text,
    /// An object is a polygon or a polyline.
    Points,
    /// A tile has frames of animation.
    Animated,
    /// A tile has shapes from Tiled's collision editor.
    CollisionShapes,
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Hidden => "is hidden in the editor, but is in the game",
            Self::Translucent => "is partly transparent, but the console draws it opaque",
            Self::Blended => "has a blend mode, but the console draws it normally",
            Self::Parallax => "has a parallax factor, which is ignored",
            Self::Tinted => "is tinted, but sprites keep their own colours",
            Self::Rotated => {
                "is rotated, but sprites can only be flipped; its box is the upright one around it"
            }
            Self::Scaled => "is resized, which changes its box, but sprites keep their own size",
            Self::Text => "is a text, which is not drawn; the game can print it with ne_text",
            Self::Points => "is a polygon or polyline, and only its origin is kept",
            Self::Animated => "is animated in Tiled, but the game does not play that animation",
            Self::CollisionShapes => "has collision shapes, which are ignored",
        })
    }
}

/// How a layer is drawn.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// In pixels, to the right and down.
    pub offset: [f64; 2],
    pub is_visible: bool,
    pub opacity: f64,
    /// What red, green and blue are multiplied by, from 0 to 1.
    pub tint: [f64; 3],
    /// How fast it scrolls across and down. The map's own speed is 1.
    pub parallax: [f64; 2],
    pub is_blended: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            offset: [0.0; 2],
            is_visible: true,
            opacity: 1.0,
            tint: [1.0; 3],
            parallax: [1.0; 2],
            is_blended: false,
        }
    }
}

impl Style {
    /// Applies Tiled's `tintcolor`, whose alpha is one more opacity.
    pub(super) fn tinted(mut self, tint: Option<&str>) -> Self {
        if let Some(tint) = tint.and_then(parse_colour) {
            let [red, green, blue, alpha] = tint.map(|level| f64::from(level) / 255.0);
            self.tint = [red, green, blue];
            self.opacity *= alpha;
        }
        self
    }

    /// The style that a layer ends up with inside a group.
    pub(super) fn within(self, group: &Self) -> Self {
        Self {
            offset: [0, 1].map(|axis| self.offset[axis] + group.offset[axis]),
            is_visible: self.is_visible && group.is_visible,
            opacity: self.opacity * group.opacity,
            tint: [0, 1, 2].map(|channel| self.tint[channel] * group.tint[channel]),
            parallax: [0, 1].map(|axis| self.parallax[axis] * group.parallax[axis]),
            is_blended: self.is_blended || group.is_blended,
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        self.is_visible && self.opacity > 0.0
    }

    pub(super) fn has_parallax(&self) -> bool {
        self.parallax.iter().any(|speed| (speed - 1.0).abs() > 1e-6)
    }

    pub(super) fn tint_levels(&self) -> [u8; 3] {
        self.tint.map(|factor| (factor * 255.0).round() as u8)
    }

    /// What the console cannot show of a tile layer with this style.
    pub(super) fn effects(&self) -> Vec<Effect> {
        present([
            (Effect::Hidden, !self.is_shown()),
            (Effect::Translucent, self.is_shown() && self.opacity < 1.0),
            (Effect::Blended, self.is_blended),
            (Effect::Parallax, self.has_parallax()),
        ])
    }
}

/// The effects that are paired with `true`.
pub(super) fn present(effects: impl IntoIterator<Item = (Effect, bool)>) -> Vec<Effect> {
    let effects = effects.into_iter();
    effects
        .filter_map(|(effect, is_present)| is_present.then_some(effect))
        .collect()
}

/// Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`. Tiled may leave out the `#`, and
/// ignores a colour that it cannot read.
pub(super) fn parse_colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, u8::MAX]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}

/// As [`parse_colour`], for a colour that is either there or wholly transparent.
pub(super) fn parse_rgb(text: &str) -> Option<[u8; 3]> {
    let [red, green, blue, alpha] = parse_colour(text)?;
    (alpha > 0).then_some([red, green, blue])
}
