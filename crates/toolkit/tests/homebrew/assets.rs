//! What an editor shows is what the console shows, or the build says what differs and where.

mod colours;
mod files;
mod generated;
mod maps;

use std::path::{Path, PathBuf};

use nestegg::Palette;

use crate::support::{self, write};

type Rgb = [u8; 3];

/// Shows `maps/m`, and draws each actor with the first frame of `sprites/thing.png`.
const SHOW_MAP: &str = r#"
#include "assets.h"
#include "core.h"
static ne_actor eye;
void main(void) {
    ne_actor *actor;
    ne_world_open(map_m);
    ne_camera_start(&eye);
    ne_actors_start();
    ne_screen_fade_in();
    for (;;) {
        ne_camera_sprites_begin();
#ifdef FRAMES_THING
        for (actor = ne_actors; actor != ne_actors + ACTORS; ++actor)
            if (actor->kind) ne_actor_draw(actor, frames_thing[0]);
#else
        actor = ne_actors;
#endif
        ne_sprites_end();
        ne_frame_wait();
    }
}"#;

const SHOW_SCREEN: &str = r#"
#include "assets.h"
#include "core.h"
void main(void) { ne_screen_draw(screen_s); ne_screen_fade_in(); }"#;

fn project(name: &str, code: &str) -> PathBuf {
    let folder = support::fresh_folder(name);
    write(&folder, "nestegg.toml", "");
    write(&folder, "game.c", code);
    folder
}

fn rgb(colour: u8) -> Rgb {
    Palette::default().rgb(colour)
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

fn png(width: usize, height: usize, colour: impl Fn(usize, usize) -> Option<Rgb>) -> Vec<u8> {
    png_with_alpha(width, height, |x, y| match colour(x, y) {
        Some([red, green, blue]) => [red, green, blue, 255],
        None => [0; 4],
    })
}

fn png_with_alpha(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Vec<u8> {
    let pixels = (0..width * height).flat_map(|at| pixel(at % width, at / width));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    writer
        .write_image_data(&pixels.collect::<Vec<_>>())
        .unwrap();
    writer.finish().unwrap();
    file
}

/// The colour of each pixel, once the game has faded in.
#[track_caller]
fn shown(folder: &Path) -> Vec<u8> {
    let built = support::build(folder).unwrap_or_else(|error| panic!("{error}"));
    let mut harness = support::power_on(&built);
    harness.run_frames(45);
    harness.console().frame().indices().to_vec()
}

/// Those of a build, which a second build with nothing to do must repeat.
#[track_caller]
fn warnings(folder: &Path) -> String {
    let build = || support::build(folder).unwrap_or_else(|error| panic!("{error}"));
    let first = build().warnings;
    assert_eq!(build().warnings, first);
    first
}

#[track_caller]
fn refusal(folder: &Path) -> String {
    support::build(folder).unwrap_err().to_string()
}

#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    let is_said = words.iter().all(|word| message.contains(word));
    assert!(is_said, "{words:?} not in: {message}");
}
