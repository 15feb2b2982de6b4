//! `--watch`: notices when files have been rebuilt.
//!
//! It looks at the paths, not at open files, so it does not matter whether a build writes in
//! place, renames, or first deletes the whole folder.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

type Stamps = Vec<Option<(SystemTime, u64)>>;

#[derive(Debug)]
pub(super) struct Watch {
    /// The ROM, then wherever its symbols may be.
    paths: Vec<PathBuf>,
    reported: Stamps,
    last_seen: Stamps,
    next_look: Duration,
}

impl Watch {
    pub(super) fn new(paths: Vec<PathBuf>) -> Self {
        let stamps = stamps(&paths);
        Self {
            paths,
            reported: stamps.clone(),
            last_seen: stamps,
            next_look: Duration::ZERO,
        }
    }

    /// True once for each change, when the ROM exists and the files have stopped changing.
    pub(super) fn has_changed(&mut self, now: Duration) -> bool {
        if now < self.next_look {
            return false;
        }
        self.next_look = now + INTERVAL;
        let before = std::mem::replace(&mut self.last_seen, stamps(&self.paths));
        let changed = before == self.last_seen && before != self.reported && before[0].is_some();
        if changed {
            self.reported = before;
        }
        changed
    }
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    let stamp = |path: &PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    };
    paths.iter().map(stamp).collect()
}
