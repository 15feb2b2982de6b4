//! Building again whenever a project changes.

use std::time::{Duration, Instant};

use super::{Built, Project, Result};
use crate::reads::{self, Reads};

/// cc65 does not say which files a failed run has read, so a failed build is tried again after this
/// long even if nothing is seen to change.
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A slow build waits this many times its own length instead, to leave the CPU to the game.
const RETRY_RATIO: u32 = 10;

/// Keeps a project's ROM up to date. It watches all that the last build looked at, inside the
/// project's folder or not, and nothing else.
#[derive(Debug)]
pub struct Watch {
    project: Project,
    reads: Reads,
    failure: Option<Failure>,
    /// The stamp of `reads` at the last poll.
    seen: Option<u64>,
    /// Their stamp when they were last compared in full.
    compared: Option<u64>,
}

#[derive(Debug)]
struct Failure {
    message: String,
    retry_at: Instant,
}

impl Watch {
    /// Starts from a build of this project.
    pub fn new(project: Project, built: Built) -> Self {
        Self {
            project,
            reads: built.reads,
            failure: None,
            seen: None,
            compared: None,
        }
    }

    /// Builds if a file has changed and has been still since the last call, so call it several
    /// times a second. Returns the outcome, unless it is the same error as last time.
    pub fn poll(&mut self) -> Option<Result<Built>> {
        if !self.is_due() {
            return None;
        }
        let start = Instant::now();
        let (result, reads) = reads::record(|| self.project.build());
        self.reads = reads;
        self.compared = None;
        let last_failure = self.failure.take();
        if let Err(error) = &result {
            let message = error.to_string();
            let is_repeated = last_failure.is_some_and(|last| last.message == message);
            let retry_at = Instant::now() + RETRY_AFTER.max(start.elapsed() * RETRY_RATIO);
            self.failure = Some(Failure { message, retry_at });
            if is_repeated {
                return None;
            }
        }
        Some(result)
    }

    fn is_due(&mut self) -> bool {
        let stamp = Some(self.reads.stamp());
        if std::mem::replace(&mut self.seen, stamp) != stamp {
            return false;
        }
        let is_touched = std::mem::replace(&mut self.compared, stamp) != stamp;
        let should_retry =
            (self.failure.as_ref()).is_some_and(|failure| Instant::now() >= failure.retry_at);
        should_retry || (is_touched && !self.reads.still_hold())
    }
}
