//! An RGB picture.

use std::fmt;
use std::io::Cursor;

use nestegg::{Frame, Palette};

pub(crate) type Rgb = [u8; 3];

/// A picture of three bytes a pixel, row by row.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: usize,
    pixels: Vec<Rgb>,
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height())
    }
}

impl Image {
    pub(super) fn black(width: usize, height: usize) -> Self {
        let pixels = vec![[0; 3]; width * height];
        Self { width, pixels }
    }

    /// A frame of the console.
    pub fn of_frame(frame: &Frame, palette: &Palette) -> Self {
        let pixels = frame.to_rgb(palette).as_chunks().0.to_vec();
        Self {
            width: Frame::WIDTH,
            pixels,
        }
    }

    /// Reads a PNG of the size of a frame, however its colours are stored.
    ///
    /// # Errors
    /// If the file is damaged, or has another size.
    pub fn from_png(file: &[u8]) -> Result<Self, String> {
        let not_png = |error| format!("not a PNG: {error}");
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(not_png)?;
        let (width, height) = reader.info().size();
        if (width as usize, height as usize) != (Frame::WIDTH, Frame::HEIGHT) {
            return Err(format!(
                "the picture is {width}x{height}, and the screen is 256x240"
            ));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let layout = reader.next_frame(&mut samples).map_err(not_png)?;
        let colour = |pixel: &[u8]| pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
        let pixels = samples
            .chunks(layout.color_type.samples())
            .map(colour)
            .collect();
        Ok(Self {
            width: Frame::WIDTH,
            pixels,
        })
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels' red, green and blue.
    pub fn rgb(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The picture as a PNG file.
    #[expect(
        clippy::missing_panics_doc,
        reason = "the size is valid, and memory takes any write"
    )]
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.rgb()))
            .expect("a PNG can be written to memory");
        file
    }

    /// Moves a pixel towards a colour, by `strength` parts in 255. Outside the picture it does
    /// nothing.
    pub(super) fn tint(&mut self, x: usize, y: usize, colour: Rgb, strength: u8) {
        if let Some(pixel) = self
            .pixels
            .get_mut(y * self.width + x)
            .filter(|_| x < self.width)
        {
            *pixel = mix(*pixel, colour, strength);
        }
    }

    pub(super) fn set(&mut self, x: usize, y: usize, colour: Rgb) {
        self.tint(x, y, colour, u8::MAX);
    }

    /// The pixels that differ from another picture's, as `(x, y)`.
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.pixels.iter().zip(&other.pixels).enumerate();
        pairs
            .filter(|(_, (a, b))| a != b)
            .map(|(index, _)| (index % self.width, index / self.width))
    }

    /// This picture faded, with the pixels that differ from another's in full magenta.
    pub(crate) fn marked_against(&self, other: &Self) -> Self {
        let mut marked = self.clone();
        for pixel in &mut marked.pixels {
            *pixel = mix(*pixel, [0x60; 3], 190);
        }
        for (x, y) in self.differences(other) {
            marked.set(x, y, [0xFF, 0, 0xFF]);
        }
        marked
    }
}

fn mix(from: Rgb, to: Rgb, strength: u8) -> Rgb {
    let share = |value: u8, parts: u8| u16::from(value) * u16::from(parts);
    std::array::from_fn(|channel| {
        ((share(from[channel], !strength) + share(to[channel], strength)) / 255) as u8
    })
}
