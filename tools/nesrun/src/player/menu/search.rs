//! Which items a search finds.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Drops what people leave out or vary when they search: case, accents, apostrophes and full stops,
/// the width of letters, and the choice between Japan's two syllabaries.
pub(super) fn fold(text: &str) -> String {
    let letters = text.nfkd().flat_map(char::to_lowercase);
    letters
        .filter(|&letter| !is_combining_mark(letter) && !"'’.".contains(letter))
        .map(|letter| match letter {
            // Katakana lie 0x60 after their hiragana.
            'ァ'..='ヶ' => char::from_u32(u32::from(letter) - 0x60).unwrap_or(letter),
            _ => letter,
        })
        .collect()
}

/// The indexes of the folded `keys` that have every word. Those that start with the words are first.
pub(super) fn matches(keys: &[String], typed: &str) -> Vec<usize> {
    let typed = fold(typed);
    let has_all = |key: &str| typed.split_whitespace().all(|word| key.contains(word));
    let mut found: Vec<_> = (0..keys.len())
        .filter(|&index| has_all(&keys[index]))
        .collect();
    found.sort_by_key(|&index| !keys[index].starts_with(typed.trim()));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        let names = [
            "Casanova",
            "Nova the Squirrel",
            "Poke\u{301}mon",
            "Kirby's",
            "ゼルダの伝説 ２",
        ];
        let keys = names.map(fold);
        for (typed, expected) in [
            ("NOVA", &[1, 0][..]),
            ("squ  nova ", &[1]),
            ("pokemon", &[2]),
            ("Pokémon", &[2]),
            ("kirbys", &[3]),
            ("ぜるだ　2", &[4]),
            ("zelda", &[]),
        ] {
            assert_eq!(matches(&keys, typed), expected, "{typed}");
        }
    }
}
