//! What ordinary programs see.

use nestegg_ppu::{Model, Palette};

use crate::rig::{CORNER, HIT, OVERFLOW, Rig, SHOW_ALL, SOLID};

fn draw(rig: &mut Rig, control: u8, scroll: [u8; 2], mask: u8) {
    rig.write(0x2000, control);
    rig.write(0x2005, scroll[0]);
    rig.write(0x2005, scroll[1]);
    rig.write(0x2001, mask);
    rig.finish_frame();
}

#[test]
fn each_quarter_of_an_attribute_byte_colours_four_tiles() {
    let mut rig = Rig::ntsc();
    rig.set(0x2000, &[SOLID[1]; 128]);
    rig.set(0x23C0, &[0b11_10_01_00]);
    draw(&mut rig, 0, [0, 0], SHOW_ALL);
    assert_eq!([rig.pixels(15, 15), rig.pixels(15, 16)], [[1, 5], [9, 13]]);
}

#[test]
fn scrolling_runs_on_into_the_next_nametables() {
    let mut rig = Rig::ntsc();
    rig.set(0x2400 + 29 * 32, &[CORNER]);
    rig.set(0x2C00, &[SOLID[2]]);
    draw(&mut rig, 0, [253, 230], SHOW_ALL);
    assert_eq!(
        [rig.pixels(2, 2), rig.pixels(2, 10)],
        [[0, 1, 0], [0, 2, 2]]
    );
}

#[test]
fn a_y_scroll_of_ff_is_minus_one() {
    let mut rig = Rig::ntsc();
    rig.set(0x2000 + 31 * 32 + 5, &[SOLID[2]]); // an attribute byte, fetched as a tile
    rig.set(0x2000, &[CORNER]);
    rig.set(0x2800, &[SOLID[3]; 32]); // the nametable below must not show
    rig.set_sprites(&[[0, CORNER, 0, 1]]);
    draw(&mut rig, 0, [0, 0xFF], SHOW_ALL);

    assert_eq!(
        rig.pixels(39, 0),
        [0, 2],
        "line 0 is the last line of row 31"
    );
    assert_eq!(
        rig.pixels(0, 1),
        [1, 17, 0],
        "the background's line 0 is level with a sprite at Y = 0"
    );
}

#[test]
fn a_split_changes_x_from_the_next_line_and_2006_changes_y() {
    let mut rig = Rig::ntsc();
    for row in 0..30 {
        rig.set(0x2001 + row * 32, &[SOLID[if row == 20 { 3 } else { 1 }]]);
    }
    rig.write(0x2001, SHOW_ALL);
    rig.go_to(50, 100);
    rig.write(0x2005, 8);
    rig.write(0x2005, 99);
    rig.go_to(90, 260);
    rig.point_at(20 * 32);
    rig.finish_frame();
    assert_eq!(
        [50, 51, 91].map(|y| rig.pixels(7, y)),
        [[0, 1], [1, 0], [0, 3]]
    );
}

#[test]
fn sprites_flip_and_tall_ones_pick_their_own_table() {
    let mut rig = Rig::ntsc();
    rig.set(0x1060, &[0x80]);
    rig.set(0x1078, &[0x40]);
    rig.set_sprites(&[[9, 7, 0x01, 20], [9, 7, 0xC0, 40]]);
    draw(&mut rig, 0x20, [0, 0], SHOW_ALL);
    assert_eq!([rig.pixels(20, 10), rig.pixels(20, 18)], [[21, 0], [0, 22]]);
    assert_eq!([rig.pixels(46, 25), rig.pixels(46, 17)], [[0, 17], [18, 0]]);
}

#[test]
fn a_sprite_behind_the_background_still_hides_later_ones() {
    let mut rig = Rig::ntsc();
    rig.set(0x2022, &[SOLID[1]]);
    rig.set_sprites(&[[9, SOLID[2], 0x20, 15], [9, SOLID[3], 0, 16]]);
    draw(&mut rig, 0, [0, 0], SHOW_ALL);
    assert_eq!([rig.pixels(15, 12), rig.pixels(22, 12)], [[18, 1], [1, 19]]);
}

#[test]
fn the_ninth_sprite_of_a_line_is_dropped_and_flagged() {
    for (count, flags) in [(8, 0), (9, OVERFLOW)] {
        let mut rig = Rig::ntsc();
        rig.set_sprites(
            &(0..count)
                .map(|n| [9, SOLID[1], 0, n * 8])
                .collect::<Vec<_>>(),
        );
        draw(&mut rig, 0, [0, 0], SHOW_ALL);
        assert_eq!(
            (rig.pixels(63, 10), rig.flags() & OVERFLOW),
            ([17, 0], flags)
        );
    }
}

#[test]
fn sprite_zero_hits_only_where_both_layers_show() {
    for (x, mask, flags) in [
        (7, SHOW_ALL, HIT),
        (7, 0x1C, 0),
        (7, 0x1A, 0),
        (8, 0x18, HIT),
        (254, SHOW_ALL, HIT),
        (255, SHOW_ALL, 0),
    ] {
        let mut rig = Rig::ntsc();
        rig.set(0x2020, &[SOLID[1]; 32]);
        rig.set_sprites(&[[9, CORNER, 0x20, x]]);
        draw(&mut rig, 0, [0, 0], mask);
        assert_eq!(rig.flags() & HIT, flags, "x {x}, mask {mask:02X}");
    }
}

#[test]
fn greyscale_and_emphasis_change_in_mid_line() {
    for (model, emphasis) in [(Model::Ntsc, 1), (Model::Pal, 2), (Model::Dendy, 2)] {
        let mut rig = Rig::new(model);
        rig.point_at(0x3F15);
        rig.go_to(10, 104);
        rig.write(0x2001, 0x21);
        rig.write(0x2001, 0);
        rig.finish_frame();
        assert_eq!(
            [rig.pixels(99, 10), rig.pixels(111, 10)],
            [[0x15, 0x10], [0x10, 0x15]]
        );
        assert_eq!(
            [99, 100, 112].map(|x| rig.frame.emphasis(x, 10)),
            [0, emphasis, 0]
        );

        let (palette, mut xrgb) = (Palette::default(), vec![0; 256 * 240]);
        rig.frame.write_xrgb(&palette, &mut xrgb);
        let rgb: Vec<u8> = xrgb
            .iter()
            .flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1))
            .collect();
        assert!(rgb == rig.frame.to_rgb(&palette));
        let mut rgba = vec![0; 256 * 240 * 4];
        rig.frame.write_rgba(&palette, &mut rgba);
        assert!(
            rgb.chunks(3)
                .zip(rgba.chunks(4))
                .all(|(rgb, rgba)| *rgba == [rgb, &[255]].concat())
        );
        assert_eq!(
            rgb[(10 * 256 + 100) * 3..][..3],
            palette.emphasised(0x10, emphasis)
        );
    }
}

#[test]
fn an_abandoned_picture_leaves_no_tint_on_the_next() {
    let mut rig = Rig::ntsc();
    rig.write(0x2001, 0xE1);
    rig.go_to(90, 0);
    rig.write(0x2001, 0);
    rig.ppu.reset();
    rig.finish_frame();
    assert_eq!(rig.frame.emphasis(0, 10), 0);
}

#[test]
fn reads_of_2007_are_a_byte_late_except_for_the_palette() {
    let mut rig = Rig::ntsc();
    rig.set(0x2100, &[1, 2]);
    rig.set(0x3F11, &[0x77]);
    rig.point_at(0x2100);
    assert_eq!([(); 3].map(|()| rig.read(0x2007)), [0, 1, 2]);
    rig.point_at(0x3F11);
    rig.write(0x2002, 0xFF);
    assert_eq!(rig.read(0x2007), 0xC0 | 0x11);
    rig.point_at(0x2100);
    assert_eq!(rig.read(0x2007), 0x77);
}
