//! Doing a part of a build only if something that it depends on has changed.
//!
//! A step declares no inputs: [`reads`] records them. Files are compared by content, so a checkout
//! or a touch rebuilds nothing, and no edit is too quick or too old to be seen.

use std::hash::Hash;
use std::path::Path;
use std::sync::LazyLock;

use nestegg_files as files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{MAX_FILE_SIZE, Result};
use crate::reads::{self, Reads};

/// Tells this program from any other build of it, as two from git can have one version number.
static BUILDER: LazyLock<u64> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(|path| path.metadata());
    let program = program.map(|data| (data.len(), data.modified().ok()));
    reads::hash((env!("CARGO_PKG_VERSION"), program.ok()))
});

#[derive(Deserialize, Serialize)]
struct Record<T> {
    recipe: u64,
    reads: Reads,
    result: T,
}

/// Runs `work`, unless the file `record` shows that it has run with this recipe and that the files
/// that it read and wrote are as it left them.
pub(super) fn run<T: Serialize + DeserializeOwned>(
    record: &Path,
    recipe: impl Hash,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // The record's own path tells a project from a copy of it.
    let recipe = reads::hash((*BUILDER, record, recipe));
    let last = files::parse(record, MAX_FILE_SIZE, |text| {
        serde_json::from_slice::<Record<T>>(text)
    });
    if let Ok(last) = last
        && last.recipe == recipe
        && last.reads.still_hold()
    {
        last.reads.pass_on();
        return Ok(last.result);
    }

    if record.exists() {
        std::fs::remove_file(record).map_err(files::Error::writing(record))?;
    }
    let (result, mut reads) = reads::record(work);
    reads.remove_repeats();
    reads.clone().pass_on();
    let new = Record {
        recipe,
        reads,
        result: result?,
    };
    // JSON cannot hold a path that is not Unicode. Such a step runs every time.
    if let Ok(text) = serde_json::to_vec(&new) {
        files::write(record, text)?;
    }
    Ok(new.result)
}
