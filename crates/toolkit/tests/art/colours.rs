//! Which of the console's colours each RGB colour becomes.

use nestegg_toolkit::art::{ColourMap, Drawing, Palettes};
use proptest::prelude::*;

use crate::cells;

fn split(colour: u32) -> [u8; 3] {
    [16, 8, 0].map(|shift| (colour >> shift) as u8)
}

/// The numbers that a picture of these colours gets, and whether it is told of a merge.
fn matched(colours: &[u32]) -> (Vec<u8>, bool) {
    let size = (colours.len(), 1);
    let picture = [Drawing::from_fn("a.png".as_ref(), (0, 0), size, |x, _| {
        Some(split(colours[x]))
    })];
    let map = ColourMap::new(&[&picture], None).unwrap();
    let numbers = colours.iter().map(|&colour| map.number(split(colour)));
    let changes = map.changes(&[&picture]);
    let is_merged = changes
        .iter()
        .any(|change| change.to_string().contains("both as"));
    (numbers.collect(), is_merged)
}

#[test]
fn each_programs_palette_is_recognised() {
    for (program, colours) in [
        (
            "FCEUX",
            [
                0x74_7474, 0xA4_0000, 0xD8_2800, 0xC8_4C0C, 0x00_E8D8, 0xA8_F0BC,
            ],
        ),
        (
            "MESEN",
            [
                0x66_6666, 0x6C_0600, 0xB5_3120, 0x99_4E00, 0x48_CDDE, 0xBD_F4AB,
            ],
        ),
        (
            "NEXXT",
            [
                0x66_6765, 0x65_1100, 0xB5_3A00, 0x8F_4C00, 0x2F_C4CC, 0xB9_F0A6,
            ],
        ),
        (
            "YY CHR",
            [
                0x6B_6B6B, 0x60_0000, 0x9C_3900, 0x84_5E21, 0x4A_B5CE, 0xB5_E7AD,
            ],
        ),
        (
            "ASEPRITE",
            [
                0x79_7979, 0xA2_3000, 0xE3_5100, 0xC3_7100, 0x61_D3E3, 0xA2_F3A2,
            ],
        ),
        (
            "ASEPRITE NTSC",
            [
                0x52_5252, 0x3F_0904, 0x82_2E24, 0x6F_3F00, 0x56_B3C0, 0xBC_E6AE,
            ],
        ),
        (
            "WEB",
            [
                0x7C_7C7C, 0xA8_1000, 0xF8_3800, 0xE4_5C10, 0x00_E8D8, 0xB8_F8B8,
            ],
        ),
    ] {
        let expected = vec![0x00, 0x06, 0x16, 0x17, 0x2C, 0x3A];
        assert_eq!(matched(&colours), (expected, false), "{program}");
    }
}

#[test]
fn a_grey_alone_does_not_tell_a_palette() {
    // The first is $2D on the web, which is darker than $00 on the console.
    let (numbers, _) = matched(&[0x78_7878, 0x30_8030]);
    assert_eq!(numbers[0], 0x00);
}

#[test]
fn close_shades_keep_their_order_and_noise_is_one_colour() {
    assert_eq!(matched(&[0x90_9090, 0xA0_A0A0]), (vec![0x10, 0x3D], false));
    assert_eq!(matched(&[0, 0x01_0203]), (vec![0x0F, 0x0F], false));
}

#[test]
fn free_entries_make_text_readable() {
    let palette = |colours: &[u8]| {
        let fitted = Palettes::for_backgrounds(&[&cells(16, &[colours])], Some(colours[0]));
        fitted.unwrap().with_readable_text().bytes()[..8].to_vec()
    };
    assert_eq!(palette(&[0x0F, 0x30]), [0x0F, 0x0F, 0x0F, 0x30].repeat(2));
    assert_eq!(palette(&[0x0F, 0x01])[..4], [0x0F, 0x0F, 0x01, 0x30]);
    assert_eq!(
        palette(&[0x30, 0x02, 0x27]),
        [0x30, 0x30, 0x27, 0x02, 0x30, 0x30, 0x30, 0x0F]
    );
    assert_eq!(palette(&[0x0F, 1, 2, 3])[..4], [0x0F, 1, 2, 3]);
}

proptest! {
    #[test]
    fn different_colours_stay_different(
        base in 0..4_u32,
        steps in prop::collection::btree_set([0..6_u32, 0..6, 0..6], 1..25),
    ) {
        let level = |step: u32| 1 + 50 * base + 10 * step;
        let colour = |&[red, green, blue]: &[u32; 3]| level(red) << 16 | level(green) << 8 | level(blue);
        let colours: Vec<_> = steps.iter().map(colour).collect();
        let (mut numbers, is_merged) = matched(&colours);
        numbers.sort_unstable();
        numbers.dedup();
        prop_assert_eq!((numbers.len(), is_merged), (colours.len(), false));
    }
}
