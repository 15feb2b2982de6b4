//! Finds an installed font that has a character. This can take a second, so a thread does it, and
//! only once a character is missing.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use ab_glyph::{Font, FontArc, FontRef, FontVec};
use fontdb::{Database, FaceInfo, Style, Weight};

#[derive(Debug, Default)]
pub(super) struct SystemFonts {
    asked: HashSet<char>,
    search: Option<(Sender<char>, Receiver<FontArc>)>,
}

impl SystemFonts {
    pub(super) fn look_for(&mut self, character: char) {
        if !self.asked.insert(character) {
            return;
        }
        let (wanted, _) = self.search.get_or_insert_with(|| {
            let (wanted, characters) = mpsc::channel();
            let (faces, found) = mpsc::channel();
            thread::spawn(move || {
                let mut database = Database::new();
                database.load_system_fonts();
                search(&database, characters, &faces);
            });
            (wanted, found)
        });
        // If a damaged font has stopped the thread, the character stays a box.
        let _ = wanted.send(character);
    }

    pub(super) fn take_found(&self) -> Option<FontArc> {
        self.search.as_ref()?.1.try_recv().ok()
    }
}

fn search(database: &Database, wanted: impl IntoIterator<Item = char>, found: &Sender<FontArc>) {
    let mut candidates: Vec<_> = database.faces().collect();
    candidates.sort_by_cached_key(|face| rank(face));
    let mut sent: Vec<FontArc> = Vec::new();
    for character in wanted {
        if sent.iter().any(|face| face.glyph_id(character).0 != 0) {
            continue;
        }
        let load_if_it_has_it = |data: &[u8], index| {
            let face = FontRef::try_from_slice_and_index(data, index).ok()?;
            let id = Some(face.glyph_id(character)).filter(|id| id.0 != 0)?;
            // A colour emoji font has only bitmaps.
            if face.outline(id).is_none() && !character.is_whitespace() {
                return None;
            }
            FontVec::try_from_vec_and_index(data.to_vec(), index).ok()
        };
        let mut faces = candidates.iter();
        if let Some(face) =
            faces.find_map(|face| database.with_face_data(face.id, load_if_it_has_it)?)
        {
            let face = FontArc::new(face);
            sent.push(face.clone());
            let _ = found.send(face);
        }
    }
}

/// Lowest for a plain sans-serif face. Of the shapes of Chinese characters, Japan's come first.
fn rank(face: &FaceInfo) -> impl Ord + use<> {
    let name = &face.post_script_name;
    let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
    (
        face.style != Style::Normal,
        face.monospaced || is_named(&["Mono"]),
        !is_named(&["Sans", "Gothic", "Segoe", "Meiryo"]),
        !is_named(&["jp", "JP", "Hiragino", "YuGothic", "Meiryo"]),
        face.weight.0.abs_diff(Weight::NORMAL.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_is_sent_once_and_only_if_it_has_the_character() {
        let mut database = Database::new();
        let (faces, found) = mpsc::channel();
        search(&database, ['→'], &faces);
        assert_eq!(found.try_iter().count(), 0);
        database.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.into());
        database.load_font_data(epaint_default_fonts::HACK_REGULAR.into());
        search(&database, "洞→←".chars(), &faces);
        let ids: Vec<_> = found.try_iter().map(|face| face.glyph_id('←').0).collect();
        assert!(matches!(ids[..], [id] if id != 0), "{ids:?}");
    }
}
