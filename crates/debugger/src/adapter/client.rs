//! How the editor counts lines and spells paths.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum PathFormat {
    Uri,
    #[serde(other)]
    Path,
}

/// The arguments of `initialize`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Client {
    lines_start_at1: bool,
    columns_start_at1: bool,
    path_format: Option<PathFormat>,
    pub(super) supports_invalidated_event: bool,
}

impl Default for Client {
    fn default() -> Self {
        Self {
            lines_start_at1: true,
            columns_start_at1: true,
            path_format: None,
            supports_invalidated_event: false,
        }
    }
}

impl Client {
    pub(super) fn its_line(self, line: usize) -> usize {
        line.saturating_sub(usize::from(!self.lines_start_at1))
    }

    pub(super) fn our_line(self, line: usize) -> usize {
        line.saturating_add(usize::from(!self.lines_start_at1))
    }

    /// An object with the `source`, `line` and `column` of the start of a line.
    pub(super) fn location(self, file: &Path, line: usize) -> Value {
        // An editor would take `build/../game.c` for another file than `game.c`.
        let mut path = PathBuf::new();
        for part in file.components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                part => path.push(part),
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut path = path.to_string_lossy().into_owned();
        if self.path_format == Some(PathFormat::Uri) {
            let slashed = path.replace(std::path::MAIN_SEPARATOR, "/");
            let encoded = utf8_percent_encode(slashed.trim_start_matches('/'), ESCAPED_IN_URI);
            path = format!("file:///{encoded}");
        }
        json!({
            "source": { "name": name, "path": path },
            "line": self.its_line(line),
            "column": u8::from(self.columns_start_at1),
        })
    }
}

/// The path that an editor means by a path or a `file:` URI.
pub(super) fn our_path(path: &str) -> String {
    // On Windows, the slash before the drive is not part of the path.
    let scheme = if cfg!(windows) { "file:///" } else { "file://" };
    match path.strip_prefix(scheme) {
        Some(encoded) => percent_decode_str(encoded).decode_utf8_lossy().into_owned(),
        None => path.to_owned(),
    }
}
