//! The overlay must lie exactly on what the PPU draws from the same map.

use nestegg_romtest::nestegg::Palette;
use nestegg_romtest::{Harness, Image, Overlay, Scroll, SolidIds, views};

use crate::program::Program;

/// Draws two maps with white walls, one on each nametable, then runs `each_frame` in its NMI.
fn walls(each_frame: &str) -> Harness {
    let source = r"
map:  .repeat 240, cell
      .byte (cell .mod 7 = 0) * 3
      .endrepeat
map2: .repeat 240, cell
      .byte (cell .mod 5 = 0) * 4
      .endrepeat
.macro draw cells, nametable
    set_ppu_address nametable
    .repeat 30, row
    ldx #row / 2 * 16
:   lda cells,x
    beq :+
    lda #1
:   sta $2007
    sta $2007
    inx
    cpx #row / 2 * 16 + 16
    bne :--
    .endrepeat
.endmacro
reset:
    start_up
    draw map, $2000
    draw map2, $2400
    set_ppu_address $3F00
    .repeat 4, ink
    put $2007, $0F + (ink = 3) * $21
    .endrepeat
    put $2000, $80
    forever
nmi:
    put $2001, $0A
";
    let mut game = Program::new(&format!("{source}{each_frame}\nrti")).harness();
    game.run_frames(8);
    game
}

fn pixels(image: &Image) -> &[[u8; 3]] {
    image.rgb().as_chunks().0
}

/// For each pixel, whether it is a wall and whether it is tinted.
fn walls_and_tints(
    game: &mut Harness,
    maps: &[&str],
    solid: Option<SolidIds>,
) -> Vec<(bool, bool)> {
    let scroll = Scroll::run_frame(game.console_mut());
    let (plain, mut tinted) = (game.screen(), game.screen());
    Overlay::new(game.symbols(), maps, solid)
        .unwrap()
        .draw(game.console(), &scroll, &mut tinted);
    let black = Palette::default().rgb(0x0F);
    pixels(&plain)
        .iter()
        .zip(pixels(&tinted))
        .map(|(&plain, &tinted)| (plain != black, plain != tinted))
        .collect()
}

#[track_caller]
fn assert_on_the_walls(each_frame: &str) {
    let pixels = walls_and_tints(&mut walls(each_frame), &["map", "map2"], None);
    assert!(pixels.iter().filter(|pixel| pixel.0).count() > 5000);
    let wrong = pixels
        .chunks(256)
        .enumerate()
        .filter(|(_, line)| line.iter().any(|(wall, tint)| wall != tint));
    assert_eq!(
        wrong.map(|(y, _)| y).collect::<Vec<_>>(),
        [0; 0],
        "lines that are off"
    );
}

#[test]
fn the_overlay_follows_the_scroll() {
    assert_on_the_walls("put $2000, $80\nput $2005, 0\nput $2005, $FF");
    assert_on_the_walls("put $2000, $83\nput $2005, 101\nput $2005, 77");
}

#[test]
fn the_overlay_follows_a_split_screen() {
    let top = "put $2000, $80\nput $2005, 3\nput $2005, 0\ndelay 6";
    assert_on_the_walls(&format!("{top}\nput $2005, 83\nput $2005, 0"));
    let pixels = walls_and_tints(
        &mut walls(&format!("{top}\nset_ppu_address $0684")),
        &["map", "map2"],
        None,
    );
    let wrong_lines = pixels
        .chunks(256)
        .filter(|line| line.iter().any(|(wall, tint)| wall != tint));
    assert!(
        wrong_lines.count() <= 1,
        "only the line that the write tears may be off"
    );
}

#[test]
fn only_the_given_maps_and_ids_are_tinted() {
    let mut game = walls("put $2000, $80\nput $2005, 128\nput $2005, 0");
    for (maps, solid, tinted_half) in [
        (&["map"][..], None, 0),
        (&["map", "map2"], "1,4-9".parse().ok(), 1),
    ] {
        for (index, (wall, tint)) in walls_and_tints(&mut game, maps, solid)
            .into_iter()
            .enumerate()
        {
            assert_eq!(tint, wall && index / 128 % 2 == tinted_half);
        }
    }
    for list in ["", "3-1", "256", "1,,2"] {
        assert!(list.parse::<SolidIds>().is_err(), "{list}");
    }
}

#[test]
fn sprites_get_boxes() {
    let sprite = "ldx #0\nlda #$FF\n: sta $0200,x\ninx\nbne :-\nput $0200, 19\nput $0201, 0\nput $0203, 40\nput $4014, 2";
    let mut game = walls(&format!(
        "put $2001, 0\n{sprite}\nput $2001, $10\nput $2000, $A0"
    ));
    let pixels = walls_and_tints(&mut game, &["$0700"], None);
    let boxed = (0..pixels.len())
        .filter(|&index| pixels[index].1)
        .map(|index| (index % 256, index / 256));
    let boxed: Vec<_> = boxed.collect();
    assert_eq!(
        (boxed[0], boxed[boxed.len() - 1], boxed.len()),
        ((40, 20), (47, 35), 44)
    );
}

#[test]
fn the_views_show_nametables_window_patterns_and_palettes() {
    let mut game = walls("put $2000, $80\nput $2005, 100\nput $2005, 50");
    let (scroll, palette) = (Scroll::run_frame(game.console_mut()), Palette::default());
    assert_eq!(scroll, Scroll::of_registers(game.console()));
    let image = views(game.console(), &scroll, &palette);
    let at = |x: usize, y: usize| pixels(&image)[y * image.width() + x];
    let [black, white] = [0x0F, 0x30].map(|index| palette.rgb(index));
    assert_eq!(
        [at(5, 5), at(20, 5), at(256 + 85, 5), at(5, 245)],
        [white, black, white, white]
    );
    assert_eq!(
        [at(100, 50), at(355, 120), at(200, 289)],
        [[0xFF, 0, 0xFF]; 3]
    );
    assert_eq!(at(512 + 20, 5), [0xFF; 3]);
    assert_eq!([at(2 * 32 + 5, 490), at(3 * 32 + 5, 490)], [black, white]);
}
