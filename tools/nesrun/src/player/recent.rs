//! The games that were played last, as a list of paths in the data folder, and a picture of where
//! each was left.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use nestegg_romtest::Image;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;

const NAME: &str = "recent.toml";
const KEPT: usize = 20;

#[derive(Default, Deserialize, Serialize)]
struct List {
    games: Vec<PathBuf>,
}

/// The latest first. A list that cannot be read is an empty one.
pub(super) fn games(data_folder: &Path) -> Vec<PathBuf> {
    let list = nestegg_files::parse(data_folder.join(NAME), 1 << 20, |it| {
        toml::from_slice::<List>(it)
    });
    list.unwrap_or_default().games
}

pub(super) fn add(data_folder: &Path, rom: &Path) -> Result<()> {
    let write = || {
        let (rom, mut games) = (path::absolute(rom)?, games(data_folder));
        games.retain(|other| *other != rom);
        games.insert(0, rom);
        // TOML can hold only Unicode.
        games.retain(|game| game.to_str().is_some());
        for forgotten in games.split_off(KEPT.min(games.len())) {
            let _ = fs::remove_file(picture_path(data_folder, &forgotten));
        }
        fs::create_dir_all(data_folder)?;
        let list = toml::to_string_pretty(&List { games })?;
        anyhow::Ok(nestegg_files::write(data_folder.join(NAME), list)?)
    };
    write().context("the list of recent games is not kept")
}

fn picture_path(data_folder: &Path, rom: &Path) -> PathBuf {
    let rom = path::absolute(rom).unwrap_or_default();
    let id = crc32fast::hash(rom.as_os_str().as_encoded_bytes());
    data_folder.join("recent").join(format!("{id:08x}.png"))
}

/// A picture that can't be written is not worth a warning.
pub(super) fn keep_picture(data_folder: &Path, rom: &Path, picture: &Image) {
    let path = picture_path(data_folder, rom);
    let _ = fs::create_dir_all(nestegg_files::folder_of(&path));
    if let Err(error) = nestegg_files::write(path, picture.to_png()) {
        log::info!("{error}");
    }
}

pub(super) fn picture(data_folder: &Path, rom: &Path) -> Option<Canvas> {
    let file = nestegg_files::read(picture_path(data_folder, rom), 1 << 20).ok()?;
    Some(Canvas::of_image(&Image::from_png(&file).ok()?))
}
