//! What the window is asked to show: the game's picture, and shapes over it.
//!
//! A scene is small at any resolution, because the host does all the enlarging and blending.

use std::rc::Rc;

use super::canvas::Canvas;

/// A rectangle, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Rect {
    pub(super) fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scene {
    /// Drawn first, on black.
    pub(crate) picture: Option<Picture>,
    pub(crate) shapes: Vec<Shape>,
    /// The scene has a crosshair in place of the system's pointer.
    pub(crate) hides_pointer: bool,
}

/// A canvas that changes with every frame, and the place that it is enlarged to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub(crate) canvas: Canvas,
    pub(crate) place: Rect,
}

/// Colours are `0xAARRGGBB`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Fill(Rect, u32),
    /// A letter or a rounded corner: a white canvas, whose alpha says how much colour to paint.
    Stencil(Rc<Canvas>, Rect, u32),
    /// An opaque canvas that stays the same, stretched over the rectangle.
    Thumbnail(Rc<Canvas>, Rect),
}
