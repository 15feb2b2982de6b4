//! What the build makes of an author's own levels.

use std::fs;

use crate::support::changed_example;

fn refusal(name: &str, changes: &[(&str, &str)]) -> String {
    format!("{:#}", changed_example(name, changes).unwrap_err())
}

#[test]
fn a_tiled_map_needs_no_export() {
    let map = format!(
        r#"<map width="16" height="15"><layer><data encoding="csv">{}</data></layer></map>"#,
        ["2"; 240].join(",")
    );
    let changes = [("levels/room.csv", ""), ("levels/room.tmx", &map)];
    let built = changed_example("tiled", &changes).unwrap();
    let room = fs::read(built.rom.with_file_name("nestegg/assets/room.bin")).unwrap();
    assert_eq!(room, [1; 240]);
}

#[test]
fn two_levels_cannot_share_a_name() {
    let message = refusal("clash", &[("levels/room.rle.csv", "1,1")]);
    assert!(message.contains("room.csv and"), "{message}");
}

#[test]
fn the_example_refuses_a_cropped_room() {
    let message = refusal("cropped", &[("levels/room.csv", "1,1\n1,1")]);
    assert!(message.contains("must be 16x15"), "{message}");
}
