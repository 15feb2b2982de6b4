//! Files as text, and which reader that text is for.

use std::borrow::Cow;
use std::path::Path;

use super::{Cause, MAX_FILE_SIZE, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Xml,
    Json,
    Grid,
}

impl Syntax {
    pub(super) fn of(text: &str) -> Self {
        // A bracket alone is not enough: it may open a grid's title.
        const XML: [&str; 6] = ["<?", "<!", "<map", "<tileset", "<layer", "<data"];
        let text = text.trim_start();
        if XML.iter().any(|opening| text.starts_with(opening)) {
            Self::Xml
        } else if text
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with(['"', '}', '/']))
        {
            Self::Json
        } else {
            Self::Grid
        }
    }
}

pub(super) fn read(file: &Path) -> Result<String> {
    let bytes = crate::reads::read(file, MAX_FILE_SIZE)?;
    let text = decode(&bytes).map_err(|error| error.in_file(file))?;
    Ok(text.into_owned())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let refuse = |what, advice| Err(Cause::WrongKindOfFile { what, advice }.into());
    if bytes.len() > MAX_FILE_SIZE {
        Err(Cause::FileTooLarge.into())
    } else if bytes.starts_with(b"PK\x03\x04") {
        refuse("a workbook or another zip file", "export the sheet as CSV")
    } else if is_binary(bytes) {
        refuse(
            "binary data, or UTF-16 with no byte-order mark",
            "save the level as UTF-8 CSV, .tmx or .tmj",
        )
    } else {
        Ok(encoding_rs::UTF_8.decode(bytes).0)
    }
}

/// No level has megabytes that are not ASCII, and decoding them could treble the file in memory.
fn is_binary(bytes: &[u8]) -> bool {
    const MOST_PROSE: usize = 4 << 20;
    let is_utf_16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    !is_utf_16
        && (bytes.contains(&0) || bytes.iter().filter(|byte| !byte.is_ascii()).count() > MOST_PROSE)
}
