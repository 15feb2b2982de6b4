//! Art conversion, through the public API.

mod colours;
mod drawn;
mod fitting;
mod sheets;

use nestegg_ppu::Palette;
use nestegg_toolkit::art::Image;
use png::ColorType;

/// The colour of a pixel, or `None` if it is transparent.
type Paint<'a> = &'a dyn Fn(usize, usize) -> Option<u8>;

/// Every colour once.
fn distinct_colours() -> Vec<u8> {
    let is_distinct = |&n: &u8| n == 0x0F || (n % 16 < 14 && ![0x0D, 0x1D, 0x20].contains(&n));
    (0..64).filter(is_distinct).collect()
}

/// An indexed file has the console's colours for its palette.
fn png((width, height): (usize, usize), kind: ColorType, paint: Paint) -> Vec<u8> {
    let palette = Palette::default();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(kind);
    if kind == ColorType::Indexed {
        encoder.set_palette((0..64).flat_map(|n| palette.rgb(n)).collect::<Vec<_>>());
    }
    let mut data = Vec::new();
    for colour in (0..width * height).map(|at| paint(at % width, at / width)) {
        let [red, green, blue] = palette.rgb(colour.unwrap_or(0));
        match kind {
            ColorType::Indexed => data.push(colour.unwrap()),
            ColorType::Rgb => data.extend([red, green, blue]),
            _ => data.extend([red, green, blue, colour.map_or(0, |_| 255)]),
        }
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&data).unwrap();
    writer.finish().unwrap();
    file
}

fn image(size: (usize, usize), paint: Paint) -> Image {
    Image::parse("art.png", &png(size, ColorType::Rgba, paint)).unwrap()
}

/// A row of cells, each striped in its own colours.
fn cells(side: usize, colours: &[impl AsRef<[u8]>]) -> Image {
    image((side * colours.len(), side), &|x, _| {
        let colours = colours[x / side].as_ref();
        Some(colours[x % side % colours.len()])
    })
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} not in: {message}"
    );
}
