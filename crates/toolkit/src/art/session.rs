//! The sessions of NEXXT and NES Screen Tool.
//!
//! A session is lines of `Key=value`. Bytes are pairs of hex digits, and `[n]` after one says, in
//! hex, how many times it stands there.

use std::collections::HashMap;

use super::{ArtError, Palettes, Result, Screen, Tiles};

const SIGNATURE: &str = "NSTssTXT";
const TABLE_SIZE: usize = 0x1000;
const PALETTES_SIZE: usize = 16;
/// No field that is read is longer.
const MOST_BYTES: usize = 1 << 20;
/// The bits of PPUMASK for greyscale and emphasis.
const TINT_BITS: usize = 0xE1;

/// The screen of a `.nss` file, with the pattern table and palettes that its editor had selected.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Session {
    /// The nametable and its attributes.
    pub screen: Screen,
    /// The selected palettes.
    pub palettes: Palettes,
    /// The selected pattern table.
    pub tiles: Tiles,
    /// Its other pattern tables are not blank.
    pub has_other_tiles: bool,
    /// The editor shows it with greyscale or colour emphasis.
    pub is_tinted: bool,
    /// It holds metasprites too.
    pub has_metasprites: bool,
}

impl Session {
    /// Reads a `.nss` file.
    ///
    /// # Errors
    /// If it is damaged, in the old binary format, or not of 32x30 tiles.
    pub fn from_nss(file: &[u8]) -> Result<Self> {
        let text = String::from_utf8_lossy(file);
        if !text.trim_start_matches('\u{FEFF}').starts_with(SIGNATURE) {
            let problem = "it is not a session in NEXXT's text format; open it there and save it";
            return Err(ArtError::Session(problem.into()));
        }
        let fields = Fields(
            text.split(['\r', '\n'])
                .filter_map(|line| line.split_once('='))
                .collect(),
        );
        let width = fields.number("VarNameW", 32)?;
        let height = fields.number("VarNameH", 30)?;
        if (width, height) != (32, 30) {
            return Err(ArtError::Session(format!(
                "its canvas is {width}x{height} tiles, and a screen is 32x30; resize it"
            )));
        }
        let nam = [fields.bytes("NameTable")?, fields.bytes("AttrTable")?].concat();

        let mut chr = fields.bytes("CHRMain")?;
        let start = fields.number("VarBankActive", 0)?;
        let table = chr
            .get_mut(start..)
            .and_then(|rest| rest.get_mut(..TABLE_SIZE));
        let table = table.ok_or_else(|| damaged("CHRMain"))?;
        let tiles = Tiles::from_chr(table)?;
        table.fill(0);

        let sets = fields.bytes("Palette")?;
        let set = sets
            .chunks(PALETTES_SIZE)
            .nth(fields.number("VarPalBank", 0)?);
        // An unused sprite is all `$FF`.
        let metasprites = fields.bytes("MetaSprites").unwrap_or_default();
        Ok(Self {
            has_metasprites: metasprites.iter().any(|&byte| byte != 0xFF),
            screen: Screen::from_nam(&nam).map_err(|_| damaged("NameTable"))?,
            palettes: Palettes::from_pal(set.ok_or_else(|| damaged("Palette"))?)?,
            tiles,
            has_other_tiles: chr.iter().any(|&byte| byte != 0),
            is_tinted: fields.number("VarPPUMask", 0)? & TINT_BITS != 0,
        })
    }
}

struct Fields<'a>(HashMap<&'a str, &'a str>);

impl Fields<'_> {
    fn number(&self, key: &str, default: usize) -> Result<usize> {
        match self.0.get(key) {
            Some(text) => text.trim().parse().map_err(|_| damaged(key)),
            None => Ok(default),
        }
    }

    fn bytes(&self, key: &str) -> Result<Vec<u8>> {
        let bytes = self.0.get(key).and_then(|text| expand(text.trim()));
        bytes.ok_or_else(|| damaged(key))
    }
}

fn expand(mut text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while !text.is_empty() {
        let (digits, rest) = text.split_at_checked(2)?;
        let (count, rest) = match rest.strip_prefix('[') {
            Some(rest) => rest.split_once(']')?,
            None => ("1", rest),
        };
        let length = usize::from_str_radix(count, 16)
            .ok()?
            .checked_add(bytes.len())?;
        if length > MOST_BYTES {
            return None;
        }
        bytes.resize(length, u8::from_str_radix(digits, 16).ok()?);
        text = rest;
    }
    Some(bytes)
}

fn damaged(key: &str) -> ArtError {
    ArtError::Session(format!(
        "the session's `{key}` is missing or damaged; save it again from NEXXT"
    ))
}
