//! The files beside a ROM that change its game.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use nestegg_files::with_ending;
use nestegg_play::{CheatList, Game, PATCH_EXTENSIONS, PatchError};

use super::messages::Messages;
use super::places::stem_of;
use crate::game::Origin;

fn find(origin: &Origin, extension: &str) -> Option<PathBuf> {
    let stem = stem_of(origin)?;
    let spellings = [extension.to_owned(), extension.to_uppercase()];
    let mut paths = spellings
        .iter()
        .map(|it| with_ending(&stem, &format!(".{it}")));
    paths.find(|path| path.is_file())
}

/// The game that a patch with the ROM's name makes. One that does not suit is left out, with a word.
pub(super) fn patch(origin: &Origin, messages: &mut Messages) -> Option<(Origin, Game)> {
    if origin.patch.is_some() {
        return None;
    }
    let path = PATCH_EXTENSIONS.iter().find_map(|it| find(origin, it))?;
    let said = format!("Patched with {}", path.file_name()?.display());
    let patched = Origin {
        patch: Some(path),
        ..origin.clone()
    };
    match patched.open() {
        Ok(game) => {
            messages.say(said);
            return Some((patched, game));
        }
        Err(error) if error.downcast_ref() == Some(&PatchError::AlreadyApplied) => {}
        Err(error) => messages.warn(format!("playing without the patch: {error:#}")),
    }
    None
}

/// The list in a `.cht` file with the game's name.
pub(super) fn cheats(origin: &Origin, messages: &mut Messages) -> CheatList {
    let mut list = CheatList::default();
    let Some(path) = find(origin, "cht") else {
        return list;
    };
    let mut read = || {
        let unreadable;
        (list, unreadable) =
            CheatList::parse_cht(&nestegg_files::read(&path, CheatList::MAX_FILE_SIZE)?);
        let path = path.display();
        if let Some(first) = unreadable.first() {
            let count = unreadable.len();
            bail!("{path}: left out {count}, starting with cheat{first}");
        }
        ensure!(
            !list.0.is_empty(),
            "{path}: no cheats in RetroArch's format"
        );
        Ok(())
    };
    messages.warn_on_error(read());
    list
}
