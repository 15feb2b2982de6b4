//! Each file in an asset folder is used or named.

use std::fs;

use nestegg_toolkit::project::Template;

use super::{SHOW_SCREEN, assert_says, png, project, refusal, shown, warnings};
use crate::support::{self, write};

/// Tile 2 of the second pattern table at 1,1, in the third palette of the second set.
const SESSION: &str = "NSTssTXT\r\n\r\nVarBankActive=4096\r\nVarPalBank=1\r\nVarPPUMask=0\r\n\
    VarNameW=32\r\nVarNameH=30\r\nPalette=0f[10]21[9]1621[26]\r\n\
    CHRMain=00[1020]ff[8]00[fd8]\r\nNameTable=00[21]0200[39e]\r\nAttrTable=0200[3f]\r\n";

#[test]
fn a_nexxt_session_is_a_screen() {
    let folder = project("session", SHOW_SCREEN);
    write(&folder, "screens/s.nss", SESSION);
    let colour = |at: usize| {
        if (at % 256 / 8, at / 256 / 8) == (1, 1) {
            0x16
        } else {
            0x21
        }
    };
    assert!(shown(&folder).into_iter().eq((0..256 * 240).map(colour)));
    assert_eq!(warnings(&folder), "");

    for (old, new, said) in [
        ("00[1020]", "0100[101f]", "other tables"),
        ("Mask=0", "Mask=32", "emphasis"),
        (
            "VarNameW",
            "MetaSprites=08[4]ff[fffc]\nVarNameW",
            "metasprites",
        ),
    ] {
        write(&folder, "screens/s.nss", SESSION.replace(old, new));
        assert_says(&warnings(&folder), &["s.nss", said]);
    }
    for (old, new, said) in [
        ("W=32", "W=64", "64x30"),
        ("[fd8]", "[ffffffffffff]", "`CHRMain`"),
        ("[39e]", "[39", "`NameTable`"),
        ("Bank=1", "Bank=4", "`Palette`"),
        ("NSTssTXT", "NSST2ses", "text format"),
    ] {
        write(&folder, "screens/s.nss", SESSION.replace(old, new));
        assert_says(&refusal(&folder), &["s.nss", said]);
    }
}

#[test]
fn the_second_half_of_a_chr_and_an_exported_session_are_named() {
    let folder = project("exports", SHOW_SCREEN);
    write(&folder, "screens/s.nam", [0; 1024]);
    write(&folder, "screens/s.pal", [0x0F; 16]);
    write(&folder, "screens/s.chr", [0; 8192]);
    assert_eq!(warnings(&folder), "");
    write(&folder, "screens/s.chr", [1; 8192]);
    write(&folder, "screens/s.nss", SESSION);
    let said = [
        "s.chr: warning",
        "first 4 KiB",
        "s.nss: warning: it is not used",
    ];
    assert_says(&warnings(&folder), &said);
}

#[test]
fn unused_files_are_named_and_side_files_are_not() {
    let folder = support::fresh_folder("unused");
    Template::Scroller.create(&folder).unwrap();
    write(&folder, "table.s", ".rodata\n.incbin \"table.bin\"");
    for file in [
        "art/table.bin",
        "maps/g.tiled-session",
        "maps/meadow.tmx~",
        "maps/.DS_Store",
        "maps/rules.txt",
        "screens/Thumbs.db",
        "sprites/hero.aseprite",
    ] {
        write(&folder, file, "1");
    }
    assert_eq!(warnings(&folder), "");

    // The code now includes this one in place of the one in art/.
    write(&folder, "table.bin", "2");
    let unused = [
        "art/table.bin",
        "art/more.chr",
        "levels/a.xlsx",
        "maps/old/cave.tmx",
        "maps/sea.png",
        "screens/end.chr",
        "sprites/bat.aseprite",
        "sprites/bat.gif",
    ];
    for file in unused {
        write(&folder, file, "1");
    }
    let said = warnings(&folder);
    assert_says(&said, &unused);
    assert_eq!(said.lines().count(), unused.len());
}

#[test]
fn a_picture_or_a_level_that_no_source_includes_is_named() {
    let folder = project("not-included", "void main(void) {}");
    write(&folder, "art/bat.16.png", png(16, 16, |_, _| None));
    write(&folder, "levels/cave.csv", "1,2\n3,4\n");
    assert_says(
        &warnings(&folder),
        &["bat.16.png", "\"bat.chr\"", "cave.csv", "\"cave.bin\""],
    );
    write(
        &folder,
        "data.s",
        ".rodata\n.incbin \"bat.chr\"\n.incbin \"cave.bin\"",
    );
    assert_eq!(warnings(&folder), "");
}

#[test]
fn the_later_frames_of_an_animated_png_are_named() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16, 16);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for grey in [0, 255] {
        writer.write_image_data(&[grey; 256]).unwrap();
    }
    writer.finish().unwrap();
    let folder = project("animated", SHOW_SCREEN);
    write(&folder, "screens/s.png", file);
    assert_says(&warnings(&folder), &["s.png", "first frame"]);
}

#[test]
fn several_tiled_projects_must_agree() {
    const FAST: &str =
        r#"{"propertyTypes": [{"name": "beetle", "members": [{"name": "fast", "value": true}]}]}"#;
    let folder = support::fresh_folder("two-projects");
    Template::Scroller.create(&folder).unwrap();
    let rom = || fs::read(support::build(&folder).unwrap().rom).unwrap();
    let slow = rom();
    write(&folder, "g.tiled-project", FAST);
    let fast = rom();
    assert!(fast != slow);
    write(&folder, "g copy.tiled-project", FAST);
    assert!(rom() == fast);
    write(&folder, "g copy.tiled-project", "{}");
    assert_says(
        &refusal(&folder),
        &["g copy.tiled-project", "g.tiled-project", "different"],
    );
}
