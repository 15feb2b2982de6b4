//! Generated maps on the console, against Tiled's own pictures of them.
//!
//! `tiled/N.png` is what `tmxrasterizer` 1.8 draws for the seed N, cut to the first screen. After a
//! change to the generator, run the ignored test with `UPDATE_PICTURES=1`.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nestegg_toolkit::art::Drawing;

use super::{Rgb, SHOW_MAP, hex, png, project, rgb, shown};
use crate::support::write;

const KEPT: u32 = 10;
const SKY: u8 = 0x21;
const KEY: Rgb = [0xFF, 0, 0xFE];

struct Dice(u32);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(1);
        noise(self.0) % end
    }

    fn around(&mut self, reach: usize) -> i32 {
        self.below(2 * reach + 1) as i32 - reach as i32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

fn noise(seed: u32) -> usize {
    let mixed = seed.wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 12) as usize
}

/// Writes a project. Returns it, and how far its layers reach past the map's left and top.
fn generate(name: &str, seed: u32) -> (PathBuf, [usize; 2]) {
    let folder = project(name, SHOW_MAP);
    let dice = &mut Dice(seed << 16);
    // A tint turns white into the third colour of the palette.
    let is_tinted = seed % 4 == 3;
    let colours = if is_tinted {
        [0x0F, 0x30, 0x30]
    } else {
        [0x07, 0x1A, 0x38]
    };
    let speckle = |salt: u32, x: usize, y: usize| {
        let value = noise(seed * 7 + salt + 1000 * (x + 100 * y) as u32) % 5;
        colours.get(value).map(|&colour| rgb(colour))
    };

    // The first tileset has alpha. The second has gaps, a drawing offset and a transparent colour.
    write(&folder, "maps/a.png", png(32, 16, |x, y| speckle(0, x, y)));
    let [margin, spacing] = [dice.below(3), dice.below(3)];
    let side = 2 * margin + 32 + spacing;
    write(
        &folder,
        "maps/b.png",
        png(side, side, |x, y| speckle(1, x, y).or(Some(KEY))),
    );
    let thing = png(16, 16, |x, y| speckle(2, x, y));
    write(&folder, "maps/thing.png", &thing);
    write(&folder, "sprites/thing.png", &thing);

    let width = dice.pick(&[16, 20]);
    let order = dice.pick(&["right-down", "right-up", "left-down", "left-up"]);
    let alignment = dice.pick(&["unspecified", "topleft", "center", "bottom", "right"]);
    let offsets = [
        dice.around(12),
        dice.around(12),
        dice.around(5),
        dice.around(5),
    ];
    let grid = r#"tilewidth="16" tileheight="16""#;
    let mut map = format!(
        r##"<map version="1.8" orientation="orthogonal" renderorder="{order}" width="{width}" height="15" {grid} backgroundcolor="#{}">
        <tileset firstgid="1" name="a" {grid}><image source="a.png"/></tileset>
        <tileset firstgid="3" name="b" {grid} margin="{margin}" spacing="{spacing}">
            <tileoffset x="{}" y="{}"/><image source="b.png" trans="{}"/></tileset>
        <tileset firstgid="7" name="c" {grid} objectalignment="{alignment}">
            <tileoffset x="{}" y="{}"/><image source="thing.png"/></tileset>"##,
        hex(rgb(SKY)),
        offsets[0],
        offsets[1],
        hex(KEY),
        offsets[2],
        offsets[3],
    );

    let mut overhang = [0; 2];
    for number in 0..4 {
        let mut gids = vec![0; width * 15];
        let flipped = |dice: &mut Dice, gids: usize| (1 + dice.below(gids)) | dice.below(8) << 29;
        // Shifted tiles soon fill a pattern table, so only the bottom layer has many.
        let (offset, group_offset) = if number == 0 {
            gids.fill_with(|| dice.below(2) * flipped(dice, 2));
            ([16 * dice.around(1), 16 * dice.around(1)], [0; 2])
        } else {
            let place = dice.below(gids.len() - width - 1);
            for step in [0, 1, width, width + 1] {
                gids[place + step] = flipped(dice, 6);
            }
            ([dice.around(20), dice.around(20)], [dice.around(3), 0])
        };
        for axis in 0..2 {
            overhang[axis] = overhang[axis].max(-offset[axis] - group_offset[axis]);
        }
        let is_visible = u8::from(number == 0 || dice.below(6) > 0);
        let tint = hex(rgb(if is_tinted && number % 2 == 0 {
            0x16
        } else {
            0x30
        }));
        let data = gids
            .iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(",");
        let _ = write!(
            map,
            r##"<group offsetx="{}" visible="{is_visible}">
            <layer name="{number}" width="{width}" height="15" offsetx="{}" offsety="{}" tintcolor="#{tint}">
            <data encoding="csv">{data}</data></layer></group>"##,
            group_offset[0], offset[0], offset[1],
        );
    }

    let _ = write!(
        map,
        r#"<objectgroup offsetx="{}" offsety="3">"#,
        dice.below(9)
    );
    for id in 1..=3 {
        let tile = 7 | dice.below(4) << 30;
        let [x, y] = [64 * id + dice.below(8), 30 + dice.below(170)];
        let rotation = dice.pick(&[0, 0, 180]);
        let _ = write!(
            map,
            r#"<object id="{id}" name="thing" gid="{tile}" x="{x}" y="{y}" width="16" height="16" rotation="{rotation}"/>"#
        );
    }
    write(&folder, "maps/m.tmx", map + "</objectgroup></map>");
    (folder, overhang.map(|pixels| pixels as usize))
}

#[track_caller]
fn assert_shows(folder: &Path, picture: &[u8], seed: u32) {
    let expected = Drawing::parse("expected.png", picture).unwrap();
    let colours: Vec<_> = (0..64).map(rgb).collect();
    let shown = shown(folder);
    let mut pairs = shown.iter().zip(expected.pixels());
    let difference =
        pairs.position(|(&shown, expected)| Some(colours[usize::from(shown)]) != expected);
    assert_eq!(expected.size(), (256, 240));
    assert_eq!(
        difference.map(|at| (at % 256, at / 256)),
        None,
        "seed {seed}"
    );
}

fn kept_picture(seed: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/homebrew/assets/tiled/{seed}.png"))
}

#[test]
fn flips_offsets_and_transparency_are_drawn_as_tiled_drew_them() {
    for seed in 0..KEPT {
        let (folder, _) = generate("generated", seed);
        assert_shows(&folder, &fs::read(kept_picture(seed)).unwrap(), seed);
    }
}

#[test]
#[ignore = "needs Tiled"]
fn many_maps_are_drawn_as_tiled_draws_them() {
    for seed in 0..200 {
        let (folder, [left, top]) = generate("rasterized", seed);
        let run = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(&folder);
            let output = command
                .env("QT_QPA_PLATFORM", "offscreen")
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
        };
        run(
            "tmxrasterizer",
            &["--no-smoothing", "maps/m.tmx", "whole.png"],
        );
        let whole = Drawing::open(folder.join("whole.png")).unwrap();
        // It leaves out the background colour, which the editor shows.
        let picture = png(256, 240, |x, y| {
            whole.pixel(left + x, top + y).or(Some(rgb(SKY)))
        });
        if seed < KEPT && std::env::var_os("UPDATE_PICTURES").is_some() {
            fs::write(kept_picture(seed), &picture).unwrap();
        }
        if seed >= KEPT && seed % 2 == 0 {
            run(
                "tiled",
                &["--export-map", "json", "maps/m.tmx", "maps/m.tmj"],
            );
            fs::remove_file(folder.join("maps/m.tmx")).unwrap();
        }
        assert_shows(&folder, &picture, seed);
    }
}
