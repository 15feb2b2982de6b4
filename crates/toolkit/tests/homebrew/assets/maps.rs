//! The attributes of Tiled's and LDtk's maps, one by one.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{SHOW_MAP, assert_says, hex, png, project, refusal, rgb, shown, warnings};
use crate::support::{self, write};

const INK: [u8; 3] = [0x16, 0x1A, 0x12];
const FLIP_ACROSS: u32 = 1 << 31;

/// Tile n has a dot of `INK[n % 3]` at n % 7, 1 + n / 7 % 6, and is otherwise transparent.
fn with_tiles(name: &str, count: usize) -> PathBuf {
    let folder = project(name, SHOW_MAP);
    let dot = |x: usize, y: usize| {
        let tile = x / 16 + y / 16 * 4;
        ((x % 16, y % 16) == (tile % 7, 1 + tile / 7 % 6)).then(|| rgb(INK[tile % 3]))
    };
    write(&folder, "maps/t.png", png(64, count / 4 * 16, dot));
    folder
}

/// A layer that starts with these cells.
fn layer(attributes: &str, gids: &[u32]) -> String {
    let cells = (0..240).map(|at| gids.get(at).unwrap_or(&0).to_string());
    let data = cells.collect::<Vec<_>>().join(",");
    format!(r#"<layer {attributes}><data encoding="csv">{data}</data></layer>"#)
}

fn write_map(folder: &Path, attributes: &str, tiles: &str, layers: &str) {
    let map = format!(
        r#"<map width="16" height="15" {attributes}>
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="t.png"/>{tiles}</tileset>
        {layers}</map>"#
    );
    write(folder, "maps/m.tmx", map);
}

/// The X, Y and colour of each pixel that is not the backdrop.
fn dots(folder: &Path) -> Vec<(usize, usize, u8)> {
    let shown = shown(folder);
    let backdrop = shown[shown.len() - 1];
    let pixels = shown.into_iter().enumerate();
    let dots = pixels.filter(|&(_, colour)| colour != backdrop);
    dots.map(|(at, colour)| (at % 256, at / 256, colour))
        .collect()
}

#[test]
fn a_flipped_or_stacked_tile_keeps_its_properties() {
    const PROBE: &str = r#"
        #include "assets.h"
        unsigned char found[5];
        static ne_actor eye;
        void main(void) {
            ne_world_open(map_m);
            ne_camera_start(&eye);
            found[0] = ne_world_cell(0, 0);
            found[1] = ne_world_traits(16, 0);
            found[2] = ne_world_traits(48, 0);
            ne_camera_destroy(16, 0);
            found[3] = ne_world_traits(16, 0);
            found[4] = ne_world_cell(16, 0) == ne_world_cell(32, 0);
        }"#;
    let folder = with_tiles("flipped-traits", 4);
    write(&folder, "game.c", PROBE);
    let tiles = r#"<tile id="0" type="solid"><properties><property name="becomes" type="int" value="1"/></properties></tile>
        <tile id="1" type="platform"/><tile id="2" type="hurts"/>"#;
    let layers = layer("", &[1, 1 | FLIP_ACROSS, 2 | FLIP_ACROSS, 2])
        + &layer(r#"name="Collision" visible="0""#, &[0, 0, 0, 3]);
    write_map(&folder, "", tiles, &layers);
    let mut harness = support::power_on(&support::build(&folder).unwrap());
    harness.run_frames(20);
    assert_eq!(
        harness.read_bytes("_found", 5).unwrap(),
        [1, 0xA0, 0x50, 0x40, 1]
    );
    write(&folder, "game.c", SHOW_MAP);
    assert_eq!(
        dots(&folder),
        [(0, 1, 0x16), (31, 1, 0x16), (46, 1, 0x1A), (49, 1, 0x1A)]
    );
}

#[test]
fn a_hidden_collision_layer_does_not_take_the_ids_of_visible_tiles() {
    const PROBE: &str = r#"
        #include "assets.h"
        unsigned char found;
        void main(void) { ne_world_open(map_m); found = ne_world_cell(0, 0); }"#;
    let folder = with_tiles("collision-tileset", 4);
    write(&folder, "game.c", PROBE);
    write(
        &folder,
        "maps/marks.png",
        png(16, 16, |_, _| Some(rgb(0x24))),
    );
    let marks = r#"<tileset firstgid="5" tilewidth="16" tileheight="16">
        <image source="marks.png"/><tile id="0" type="solid"/></tileset>"#;
    let hidden = layer(r#"name="collision" visible="0""#, &[0, 5, 5]);
    write_map(
        &folder,
        "",
        "",
        &[marks, &layer("", &[4]), &hidden].concat(),
    );
    let mut harness = support::power_on(&support::build(&folder).unwrap());
    harness.run_frames(20);
    assert_eq!(harness.read_bytes("_found", 1).unwrap(), [4]);
}

#[test]
fn a_large_tileset_lends_the_ids_of_its_unused_tiles() {
    let folder = with_tiles("large-tileset", 400);
    write_map(&folder, "", "", &layer("", &[1, 1 | FLIP_ACROSS, 400]));
    assert_eq!(dots(&folder), [(0, 1, 0x16), (31, 1, 0x16), (32, 4, 0x16)]);
    let plain = layer("", &(1..=240).collect::<Vec<_>>());
    write_map(&folder, "", "", &plain);
    let other = layer(
        "",
        &(1..=240).map(|gid| gid | FLIP_ACROSS).collect::<Vec<_>>(),
    );
    let first = std::fs::read_to_string(folder.join("maps/m.tmx")).unwrap();
    write(&folder, "maps/n.tmx", first.replace(&plain, &other));
    assert_says(
        &refusal(&folder),
        &["n.tmx", "240,0", "255 different cells"],
    );
}

#[test]
fn the_background_colour_is_the_backdrop() {
    let folder = with_tiles("background", 4);
    let colour = format!(r##"backgroundcolor="#{}""##, hex(rgb(0x24)));
    write_map(&folder, &colour, "", &layer("", &[1]));
    assert_eq!(shown(&folder)[0], 0x24);
    assert_eq!(warnings(&folder), "");
    write(&folder, "nestegg.toml", "backdrop = 0x21");
    assert_eq!(shown(&folder)[0], 0x21);
    assert_says(&warnings(&folder), &["m.tmx", "$24", "$21", "`backdrop`"]);
}

#[test]
fn background_colours_that_the_backdrop_replaces_take_no_rom() {
    let folder = with_tiles("many-backgrounds", 4);
    write(&folder, "nestegg.toml", "backdrop = 0x21");
    let rom_with = |colours: [u8; 2]| {
        for colour in colours {
            let first = std::fs::read(folder.join("maps/m.tmx")).unwrap_or_default();
            write(&folder, "maps/n.tmx", first);
            let colour = format!(r##"backgroundcolor="#{}""##, hex(rgb(colour)));
            write_map(&folder, &colour, "", &layer("", &[1]));
        }
        std::fs::read(support::build(&folder).unwrap().rom).unwrap()
    };
    assert!(rom_with([0x21, 0x21]) == rom_with([0x24, 0x21]));
    assert_says(&warnings(&folder), &["n.tmx", "$24", "`backdrop`"]);
}

#[test]
fn what_the_console_cannot_show_of_tileds_tiles_and_layers_is_named() {
    let folder = with_tiles("tile-effects", 4);
    let filled = r#"<objectgroup><object width="16" height="16"/></objectgroup>"#;
    let quiet = format!(
        r#"<tile id="0" type="solid">{filled}</tile><tile id="3"><animation><frame/></animation></tile>"#
    );
    let hidden = r#"<imagelayer visible="0"/><group visible="0"><imagelayer/></group>"#;
    write_map(&folder, "", &quiet, &(layer("", &[1, 2]) + hidden));
    assert_eq!(warnings(&folder), "");

    let tiles = format!(
        r#"<tile id="0" type="solid"><animation><frame tileid="1"/></animation></tile>
        <tile id="1">{filled}</tile>
        <tile id="2" type="solid"><objectgroup><object width="16" height="8"/></objectgroup></tile>"#
    );
    let layers = [
        layer(r#"name="a" opacity="0.5""#, &[1, 2, 3]),
        format!(
            r#"<group name="g" parallaxx="0.5">{}</group>"#,
            layer(r#"name="b""#, &[4])
        ),
        layer(r##"name="c" mode="multiply" tintcolor="#80ffffff""##, &[4]),
        layer(r#"name="d" offsety="20""#, &[1]),
        layer(r#"name="e" offsetx="-16""#, &[4]),
        r#"<imagelayer name="sky"><image source="sky.png"/></imagelayer>"#.into(),
    ];
    write(&folder, "maps/sky.png", "");
    write_map(
        &folder,
        r#"orientation="isometric""#,
        &tiles,
        &layers.concat(),
    );
    let said = warnings(&folder);
    assert_says(
        &said,
        &[
            "m.tmx: warning: tile 0 of t.png at 0,0 is animated",
            "tile 1 of t.png at 16,0 has collision shapes",
            "(likewise tile 2 of t.png at 32,0)",
            "\"a\" is partly transparent",
            "\"g/b\" has a parallax",
            "\"c\" has a blend mode",
            "\"c\" is partly transparent",
            "at 0,20 is drawn between cells",
            "at -16,0 is shifted off the map",
            "\"sky\" is not drawn",
            "isometric",
        ],
    );
    assert!(!said.contains("sky.png"), "{said}");

    write(&folder, "nestegg.toml", "layer = 'a'");
    write_map(
        &folder,
        "",
        "",
        &(layer(r#"name="a" visible="0""#, &[1]) + &layer(r#"name="b""#, &[2])),
    );
    assert_eq!(dots(&folder), [(0, 1, 0x16)]);
    assert_says(
        &warnings(&folder),
        &["\"a\" is hidden", "\"b\" is not drawn"],
    );
    let damaged = r#"<layer name="b"><data encoding="csv">1</data></layer>"#;
    write_map(&folder, "", "", &(layer(r#"name="a""#, &[1]) + damaged));
    assert_says(&warnings(&folder), &["\"b\" is not drawn"]);
    write_map(&folder, r#"tilewidth="8""#, "", &layer(r#"name="a""#, &[1]));
    assert_says(&refusal(&folder), &["m.tmx", "8x16 pixels"]);
}

#[test]
fn what_the_console_cannot_show_of_objects_is_named() {
    let folder = with_tiles("object-effects", 4);
    let objects = r##"<objectgroup opacity="0.5"><object name="zone" x="9" width="9" height="9" rotation="90"/></objectgroup>
        <objectgroup>
        <object name="a" gid="1" x="32" y="32" rotation="90"/>
        <object name="b" gid="1" x="32" y="32" width="32"/>
        <object name="slope" x="64" width="16" height="16" rotation="45"/>
        <object name="c" x="1" y="2" visible="0"/>
        <object name="d" x="1" y="2"><polygon points="0,0 1,1"/></object>
        <object name="e" x="1" y="2"><text>Hi</text></object>
        <object name="f" gid="2" x="32" y="32" opacity="0.5"/>
        </objectgroup>
        <objectgroup tintcolor="#ff0000" parallaxy="2"><object name="g" gid="1" y="16"/></objectgroup>"##;
    let shaped = r#"<tile id="1"><animation><frame/></animation>
        <objectgroup><object width="4" height="4"/></objectgroup></tile>"#;
    write_map(&folder, "", shaped, &(layer("", &[1]) + objects));
    let said = warnings(&folder);
    assert_says(
        &said,
        &[
            "the a at 32,32 is rotated",
            "the slope at 53,0",
            "the b at 32,16 is resized",
            "the c at 1,2 is hidden",
            "the d at 1,2 is a polygon",
            "the e at 1,2 is a text",
            "the f at 32,16 is partly transparent",
            "the f at 32,16 is animated",
            "the f at 32,16 has collision shapes",
            "the g at 0,0 is tinted",
            "the g at 0,0 has a parallax",
        ],
    );
    assert!(!said.contains("zone"), "{said}");
}

#[test]
fn an_object_may_hang_over_the_top_left_corner() {
    let folder = with_tiles("overhang", 4);
    let dot = |x, y| (x == 12 && y == 13).then(|| rgb(0x30));
    write(&folder, "sprites/thing.png", png(16, 16, dot));
    let object = r#"<objectgroup><object name="a" gid="1" x="-3" y="12"/></objectgroup>"#;
    write_map(&folder, "", "", &(layer("", &[1]) + object));
    assert_eq!(dots(&folder), [(0, 1, 0x16), (9, 9, 0x30)]);
}

fn ldtk_layer(name: &str, kind: &str, rest: &str) -> String {
    format!(
        r#"{{"__identifier": "{name}", "__type": "{kind}", "__cWid": 16, "__cHei": 15,
        "__gridSize": 16, {rest}}}"#
    )
}

fn write_ldtk(folder: &Path, levels: &[String]) {
    let project = format!(
        r#"{{"jsonVersion": "1.5.3", "levels": [{}], "defs": {{
        "layers": [{{"uid": 5, "parallaxFactorX": 0.5}}],
        "tilesets": [{{"uid": 9, "relPath": "t.png", "tileGridSize": 16}}]}}}}"#,
        levels.join(",")
    );
    write(folder, "maps/m.ldtk", project);
}

#[test]
fn ldtks_layers_are_flipped_shifted_and_stacked() {
    let folder = with_tiles("ldtk-picture", 4);
    let top =
        r#""__tilesetDefUid": 9, "__pxTotalOffsetX": -1, "gridTiles": [{"px": [0, 0], "t": 1}]"#;
    let rules = r#""__tilesetDefUid": 9, "autoLayerTiles": [{"px": [0, 0], "t": 0},
        {"px": [16, 0], "t": 0, "f": 1}, {"px": [16, 0], "t": 2, "f": 2}, {"px": [35, 5], "t": 0, "f": 3}]"#;
    let hidden =
        r#""visible": false, "__tilesetDefUid": 9, "gridTiles": [{"px": [64, 0], "t": 1}]"#;
    let layers = [
        ldtk_layer("Hidden", "Tiles", hidden),
        ldtk_layer("Top", "Tiles", top),
        ldtk_layer("Walls", "IntGrid", rules),
    ];
    let level = format!(
        r##"{{"identifier": "A", "__bgColor": "#{}", "layerInstances": [{}]}}"##,
        hex(rgb(0x24)),
        layers.join(",")
    );
    write_ldtk(&folder, &[level]);
    write(&folder, "maps/m/backups/old.ldtk", "");
    assert_eq!(
        dots(&folder),
        [(0, 1, 0x1A), (31, 1, 0x16), (18, 14, 0x12), (50, 19, 0x16)]
    );
    assert_eq!(shown(&folder)[0], 0x24);
    assert_eq!(warnings(&folder), "");
}

#[test]
fn what_the_console_cannot_show_of_ldtk_is_named_once_for_all_levels() {
    let folder = with_tiles("ldtk-effects", 4);
    write(&folder, "game.c", "void main(void) {}");
    let tiles = |more: &str, alpha: f32| {
        format!(
            r#"{more} "__tilesetDefUid": 9, "gridTiles": [{{"px": [0, 0], "t": 0, "a": {alpha}}}]"#
        )
    };
    let layers = [
        ldtk_layer("Far", "Tiles", &tiles(r#""layerDefUid": 5,"#, 1.0)),
        ldtk_layer("Fog", "Tiles", &tiles(r#""__opacity": 0.5,"#, 1.0)),
        ldtk_layer("Glass", "Tiles", &tiles("", 0.5)),
        ldtk_layer("Numbers", "IntGrid", r#""intGridCsv": []"#),
    ];
    let level = |number| {
        let layers = layers.join(",");
        format!(
            r#"{{"identifier": "L{number}", "bgRelPath": "sky.png", "layerInstances": [{layers}]}}"#
        )
    };
    write_ldtk(&folder, &(0..7).map(level).collect::<Vec<_>>());
    let said = warnings(&folder);
    assert_says(
        &said,
        &[
            "m.ldtk: warning: in level L0, the image \"sky.png\" is not drawn",
            "\"Far\" has a parallax",
            "\"Fog\" is partly transparent",
            "\"Glass\" is partly transparent",
            "\"Numbers\" is not drawn",
            "in level L4; and 2 more",
        ],
    );
    assert_eq!(said.lines().count(), 5);
}

#[test]
fn an_ldtk_projects_build_time_grows_with_its_levels_and_no_faster() {
    let tile = |at: usize| {
        format!(
            r#"{{"px": [{}, {}], "t": {}}}"#,
            at % 16 * 16,
            at / 16 * 16,
            at % 4
        )
    };
    let tiles = (0..240).map(tile).collect::<Vec<_>>().join(",");
    let art = ldtk_layer(
        "Art",
        "Tiles",
        &format!(r#""__tilesetDefUid": 9, "gridTiles": [{tiles}]"#),
    );
    let level = |number| format!(r#"{{"identifier": "L{number}", "layerInstances": [{art}]}}"#);
    let build_time = |count: usize| {
        let folder = with_tiles(&format!("ldtk-{count}"), 4);
        write(&folder, "game.c", "void main(void) {}");
        write(&folder, "nestegg.toml", "mapper = 30");
        write_ldtk(&folder, &(0..count).map(level).collect::<Vec<_>>());
        let start = Instant::now();
        support::build(&folder).unwrap();
        start.elapsed()
    };
    // If each level parsed the whole file, 16 times the levels would take 256 times as long.
    build_time(1);
    let [few, many] = [10, 160].map(build_time);
    assert!(many < few * 64, "{few:?}, {many:?}");
}
