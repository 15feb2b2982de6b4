//! Art in other programs' palettes, and in none.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::{
    Rgb, SHOW_SCREEN, assert_says, png, png_with_alpha, project, refusal, rgb, shown, warnings,
};
use crate::support::write;

/// Black, with four pixels of each colour at the left of each line.
fn stripes(colours: &[u32]) -> Vec<u8> {
    let split = |colour: u32| -> Rgb { [16, 8, 0].map(|shift| (colour >> shift) as u8) };
    png(256, 240, |x, _| {
        Some(colours.get(x / 4).copied().map(split).unwrap_or_default())
    })
}

fn numbers(shown: &[u8]) -> [u8; 3] {
    [shown[0], shown[4], shown[8]]
}

#[test]
fn art_in_fceuxs_palette_keeps_its_numbers() {
    let folder = project("fceux-art", SHOW_SCREEN);
    write(
        &folder,
        "screens/s.png",
        stripes(&[0xA4_0000, 0xD8_2800, 0xC8_4C0C]),
    );
    assert_eq!(numbers(&shown(&folder)), [0x06, 0x16, 0x17]);
    assert_eq!(warnings(&folder), "");
}

#[test]
fn a_project_may_name_its_palette() {
    let folder = project("own-palette", SHOW_SCREEN);
    write(&folder, "nestegg.toml", "palette = 'art/mine.pal'");
    write(
        &folder,
        "screens/s.png",
        stripes(&[0x01_0203, 0x50_0000, 0x90_9000]),
    );
    assert_says(&refusal(&folder), &["mine.pal"]);
    for chosen in [[0x2A, 0x11, 0x03], [0x04, 0x05, 0x3C]] {
        let mut palette = [[0xFF; 3]; 64];
        palette[0x0F] = [0; 3];
        for (number, colour) in chosen
            .into_iter()
            .zip([[1, 2, 3], [0x50, 0, 0], [0x90, 0x90, 0]])
        {
            palette[usize::from(number)] = colour;
        }
        write(&folder, "art/mine.pal", palette.as_flattened());
        assert_eq!(numbers(&shown(&folder)), chosen);
    }
    assert_eq!(warnings(&folder), "");
    write(&folder, "art/mine.pal", [0x0F; 16]);
    assert_says(&refusal(&folder), &["mine.pal", "192 bytes"]);
}

#[test]
fn a_colour_means_the_same_in_every_picture() {
    let folder = project("one-meaning", SHOW_SCREEN);
    let reds = [0xB0_3010, 0xC8_3418];
    write(&folder, "screens/s.png", stripes(&reds));
    let together = numbers(&shown(&folder));
    assert_ne!(together[0], together[1]);
    write(&folder, "screens/t.png", stripes(&reds));
    write(&folder, "screens/s.png", stripes(&reds[1..]));
    assert_eq!(shown(&folder)[0], together[1]);
}

#[test]
fn what_the_console_cannot_tell_apart_or_blend_is_named() {
    let folder = project("merged", SHOW_SCREEN);
    // Aseprite's $20 and $30 are both white on the console.
    write(
        &folder,
        "screens/s.png",
        stripes(&[0xFF_FFFF, 0xEB_EBEB, 0xDB_4161]),
    );
    assert_says(
        &warnings(&folder),
        &["s.png", "#EBEBEB, at 4,0", "#FFFFFF", "$30"],
    );
    let faded = |x, y| [255, 255, 255, if (x, y) == (9, 2) { 200 } else { 255 }];
    write(&folder, "screens/s.png", png_with_alpha(16, 16, faded));
    assert_says(&warnings(&folder), &["s.png", "9,2 is partly transparent"]);
}

#[test]
fn the_sheet_that_needs_a_fifth_palette_is_the_newest() {
    let folder = project("fifth-palette", "void main(void) {}");
    let soon = SystemTime::now() + Duration::from_mins(1);
    for (name, first) in ["b", "c", "d", "e", "a"]
        .into_iter()
        .zip([1, 4, 7, 0x11, 0x14])
    {
        let file = format!("sprites/{name}.png");
        let sheet = png(16, 16, |x, _| {
            (x % 4 > 0).then(|| rgb(first + x as u8 % 4 - 1))
        });
        write(&folder, &file, sheet);
        let file = File::options().write(true).open(folder.join(file)).unwrap();
        file.set_modified(soon + Duration::from_secs(first.into()))
            .unwrap();
    }
    assert_says(&refusal(&folder), &["a.png: ", "$14 $15 $16"]);
}
