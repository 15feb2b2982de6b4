//! The pages that find a game: the recent ones, folders, drives and zips.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use directories::UserDirs;
use nestegg_files::resolve;
use nestegg_play::{Action, RomFile};
use nestegg_toolkit::demos;

use super::Pages;
use crate::game::Rom;
use crate::player::canvas::Canvas;
use crate::player::menu::Command::{Act, Browse, Open, Play};
use crate::player::menu::{Field, Item, Page, Sheet};
use crate::player::recent;

const RECENT_SHOWN: usize = 8;

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// With `~` for the home folder.
fn short_path(path: &Path) -> String {
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path.display().to_string(),
    }
}

impl Pages<'_> {
    pub(super) fn home_sheet(&self) -> Sheet {
        let mut recent = recent::games(self.data_folder);
        recent.retain(|path| path.exists());
        recent.truncate(RECENT_SHOWN);
        let folder = match recent.first().and_then(|path| path.parent()) {
            Some(folder) => folder.to_owned(),
            None => std::env::current_dir().unwrap_or_default(),
        };

        let mut items = Vec::new();
        if !recent.is_empty() {
            items.push(Item::heading("Recent"));
        }
        for path in recent {
            let item = Item::new(name_of(&path), Play(Rom::File(path.clone())));
            let picture = match self.playing {
                Some(playing) if playing.origin.path().map(resolve) == Some(resolve(&path)) => {
                    Some(Canvas::of_frame(
                        playing.session.console().frame(),
                        self.palette,
                    ))
                }
                _ => recent::picture(self.data_folder, &path),
            };
            items.push(item.beside(picture).noting(short_path(&path)));
        }
        items.push(Item::heading("Games"));
        items.push(Item::new("Open a file", Open(Page::Folder(folder))));
        for &name in demos::NAMES {
            items.push(Item::new(name, Play(Rom::BuiltIn(name.into()))).showing("built in"));
        }
        if self.playing.is_none() {
            items.extend([
                Item::heading("Settings"),
                Item::new("Controls", Open(Page::Controls)),
                Item::new("Picture", Open(Page::Picture)),
                Item::new("Sound", Open(Page::Sound)),
                Item::new("Quit", Act(Action::Quit)),
            ]);
        }
        Sheet::new(
            "nesrun",
            items,
            "You can also drop a game's file on this window.",
        )
    }
}

/// Only a link needs a look at the disk, which is slow for thousands of files on a network.
fn is_folder(entry: &DirEntry) -> bool {
    match entry.file_type() {
        Ok(kind) if !kind.is_symlink() => kind.is_dir(),
        _ => entry.path().is_dir(),
    }
}

/// Leaves out what is hidden, our own folders of backups, and files that are not games.
fn item_for(entry: &DirEntry) -> Option<Item> {
    let name = entry.file_name().display().to_string();
    let lower_case = name.to_ascii_lowercase();
    let has_ending = |ending: &&str| lower_case.ends_with(ending);
    if name.starts_with('.') || has_ending(&".backups") {
        None
    } else if is_folder(entry) {
        Some(Item::new(name + "/", Browse(entry.path())))
    } else {
        let is_game = RomFile::ENDINGS.iter().chain(&[".zip"]).any(has_ending);
        is_game.then(|| Item::new(name, Play(Rom::File(entry.path()))))
    }
}

fn is_game(item: &Item) -> bool {
    matches!(item.command, Some(Play(_)))
}

fn count_games(items: &[Item]) -> String {
    match items.iter().filter(|item| is_game(item)).count() {
        0 => "No games here".to_owned(),
        1 => "1 game".to_owned(),
        count => format!("{count} games"),
    }
}

pub(super) fn folder_sheet(folder: &Path) -> Sheet {
    let mut items = Vec::new();
    let note = match folder.read_dir() {
        Ok(entries) => {
            items.extend(entries.filter_map(|entry| item_for(&entry.ok()?)));
            count_games(&items)
        }
        Err(error) => format!("This folder can't be read: {error}"),
    };
    items.sort_by_cached_key(|item| (is_game(item), item.label.to_lowercase()));
    items.insert(0, Item::new("Other drives and places", Open(Page::Drives)));
    if let Some(parent) = folder.parent() {
        items.insert(0, Item::new("Up one folder", Browse(parent.to_owned())));
    }
    Sheet::new(short_path(folder), items, &note).with(Field::Search)
}

pub(super) fn zip_sheet(zip: &Path, names: &[String]) -> Sheet {
    let play = |name: &String| Item::new(name, Play(Rom::InZip(zip.to_owned(), name.clone())));
    let mut items: Vec<_> = names.iter().map(play).collect();
    items.sort_by_cached_key(|item| item.label.to_lowercase());
    let note = count_games(&items);
    Sheet::new(name_of(zip), items, &note).with(Field::Search)
}

pub(super) fn drives_sheet() -> Sheet {
    let user = UserDirs::new();
    let mut places = Vec::new();
    if let Some(user) = &user {
        let named = [
            ("Home", Some(user.home_dir())),
            ("Desktop", user.desktop_dir()),
            ("Documents", user.document_dir()),
            ("Downloads", user.download_dir()),
        ];
        places.extend(
            named
                .into_iter()
                .filter_map(|(name, path)| Some((name, path?.to_owned()))),
        );
    }
    places.extend(std::env::current_dir().map(|path| ("Working folder", path)));

    let mut items = vec![Item::heading("Places")];
    for (name, path) in places {
        let shown = path.display().to_string();
        items.push(Item::new(name, Browse(path)).showing(shown));
    }
    items.push(Item::heading("Drives"));
    let user_name = user
        .map(|user| name_of(user.home_dir()))
        .unwrap_or_default();
    for drive in drives(&user_name) {
        items.push(Item::new(drive.display().to_string(), Browse(drive)));
    }
    Sheet::new("Drives and places", items, "")
}

/// Windows' drive letters, or the root and wherever macOS and Linux mount disks.
fn drives(user_name: &str) -> Vec<PathBuf> {
    let mut drives: Vec<PathBuf> = Vec::new();
    if cfg!(windows) {
        drives.extend(('A'..='Z').map(|letter| format!("{letter}:\\").into()));
    } else {
        drives.push("/".into());
        let own = ["/media", "/run/media"].map(|folder| Path::new(folder).join(user_name));
        for folder in ["/Volumes", "/mnt", "/media"]
            .map(PathBuf::from)
            .iter()
            .chain(&own)
        {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            drives.extend(
                entries
                    .map(|entry| entry.path())
                    .filter(|path| !own.contains(path)),
            );
        }
    }
    drives.retain(|drive| drive.is_dir());
    drives.sort();
    drives
}
