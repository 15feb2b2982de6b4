//! Art in other programs' palettes, and in none.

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
fn close_colours_of_different_pictures_are_named_if_they_become_one() {
    let folder = project("merged-across", SHOW_SCREEN);
    write(&folder, "screens/s.png", stripes(&[0xB0_3010]));
    write(&folder, "screens/t.png", stripes(&[0, 0xC8_3418]));
    write(&folder, "screens/u.png", stripes(&[0xC8_3418]));
    let said = warnings(&folder);
    assert_says(
        &said,
        &[
            "t.png: warning: #C83418, at 4,0",
            "#B03010 in ",
            "s.png",
            "both as $16",
        ],
    );
    assert_eq!(said.lines().count(), 1);

    // These are $16 in FCEUX and in Mesen.
    write(&folder, "screens/s.png", stripes(&[0xD8_2800]));
    for file in ["screens/t.png", "screens/u.png"] {
        write(&folder, file, stripes(&[0xB5_3120]));
    }
    assert_eq!(warnings(&folder), "");
}

#[test]
fn a_colour_that_cannot_have_its_nearest_is_named() {
    let folder = project("displaced", SHOW_SCREEN);
    write(&folder, "screens/s.png", stripes(&[0, 0x10_1010]));
    let number = shown(&folder)[4];
    assert_ne!(number, 0x0F);
    let said = format!("s.png: warning: #101010, at 4,0, is shown as ${number:02X}");
    assert_says(&warnings(&folder), &[&said, "its nearest, $0F"]);
}

#[test]
fn sheets_that_need_a_fifth_palette_are_listed_with_their_colours() {
    let folder = project("fifth-palette", "void main(void) {}");
    for (name, first) in [
        ("a", 0x14),
        ("b", 1),
        ("c", 4),
        ("d", 7),
        ("e", 0x11),
        ("f", 1),
    ] {
        let sheet = png(16, 16, |x, _| {
            (x % 4 > 0).then(|| rgb(first + x as u8 % 4 - 1))
        });
        write(&folder, &format!("sprites/{name}.png"), sheet);
    }
    assert_says(
        &refusal(&folder),
        &[
            "sprites: ",
            "fifth palette",
            "$14 $15 $16  a.png",
            "$01 $02 $03  b.png, f.png",
        ],
    );
    let four_colours = png(16, 16, |x, _| Some(rgb(1 + x as u8 % 4)));
    write(&folder, "sprites/g.png", four_colours);
    assert_says(&refusal(&folder), &["g.png: ", "at 0,0", "may have three"]);
}

#[test]
fn sheets_that_need_too_many_tiles_are_listed_with_their_counts() {
    let folder = project("many-sprites", "void main(void) {}");
    for (name, first, count) in [("a", 0, 160), ("b", 160, 128)] {
        // A tile's top row is full, and the next two have its number, so that no flip gives another.
        let sheet = png(16, count * 4, |x, y| {
            let tile = first + y / 8 * 2 + x / 8;
            let rows = [0xFF, tile << 1 | 1, tile >> 6 << 1, 1, 0, 0, 0, 0];
            (rows[y % 8] >> (x % 8) & 1 != 0).then(|| rgb(0x30))
        });
        write(&folder, &format!("sprites/{name}.png"), sheet);
    }
    assert_says(
        &refusal(&folder),
        &["256 different", "160  a.png", "128  b.png"],
    );
}
