//! What a front end supplies: somewhere to keep a game's files.

use std::fmt::Debug;
use std::io;
use std::time::Duration;

/// A file in a [`Storage`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// How long ago it was written.
    pub age: Duration,
}

/// The files of one game.
///
/// A name is what follows the game's own name on a disk: `.sav` for `game.sav`, and
/// `.backups/game-1.sav` for a file in `game.backups/`.
///
/// Changes must take effect in the order in which they are made. A crash may lose the last few, but
/// must not leave a file half written.
pub trait Storage: Debug + Send + Sync {
    /// The files whose names start with `prefix`, in any order. Those in a folder need only be
    /// listed if `prefix` names that folder.
    ///
    /// # Errors
    /// If that can't be known now.
    fn list(&self, prefix: &str) -> io::Result<Vec<Entry>>;

    /// A file's bytes, or `None` if there is no such file.
    ///
    /// # Errors
    /// If it may exist, but can't be read now.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Writes a file, in place of any with that name.
    ///
    /// # Errors
    /// If it can't be written. The old file must then be unchanged.
    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Deletes a file, if there is one.
    ///
    /// # Errors
    /// If it may still exist.
    fn remove(&self, name: &str) -> io::Result<()>;

    /// Whether a file is known to be protected from [`replace`](Self::replace).
    fn is_read_only(&self, _name: &str) -> bool {
        false
    }

    /// What to call a file when telling the player about it. Keep it short.
    fn describe(&self, name: &str) -> String;
}
