//! Storage in memory that fails on request.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use nestegg_play::{Entry, Storage};

/// How many more changes succeed before the power goes, or `None` for all. Storages can share one.
pub(super) type Fuse = Arc<Mutex<Option<usize>>>;

#[derive(Debug, Default)]
struct Contents {
    files: BTreeMap<String, (Vec<u8>, Duration)>,
    is_read_only: bool,
    is_unreadable: bool,
}

/// Clones share their files.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    contents: Arc<Mutex<Contents>>,
    fuse: Fuse,
}

impl Memory {
    pub(super) fn with_fuse(fuse: &Fuse) -> Self {
        Self {
            contents: Arc::default(),
            fuse: Arc::clone(fuse),
        }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap()
    }

    pub(super) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let files = self.contents().files.clone().into_iter();
        files.map(|(name, (file, _))| (name, file)).collect()
    }

    /// Writes a file as another program would.
    pub(super) fn put(&self, name: &str, file: Vec<u8>, age: Duration) {
        self.contents().files.insert(name.to_owned(), (file, age));
    }

    pub(super) fn set_read_only(&self, is_read_only: bool) {
        self.contents().is_read_only = is_read_only;
    }

    pub(super) fn set_unreadable(&self, is_unreadable: bool) {
        self.contents().is_unreadable = is_unreadable;
    }

    fn to_read(&self) -> io::Result<MutexGuard<'_, Contents>> {
        let contents = Some(self.contents()).filter(|contents| !contents.is_unreadable);
        contents.ok_or_else(|| io::Error::other("it is unreadable"))
    }

    fn to_change(&self) -> io::Result<MutexGuard<'_, Contents>> {
        if let Some(changes) = &mut *self.fuse.lock().unwrap() {
            let left = changes.checked_sub(1);
            *changes = left.ok_or_else(|| io::Error::other("the power is off"))?;
        }
        let contents = Some(self.contents()).filter(|contents| !contents.is_read_only);
        contents.ok_or_else(|| io::Error::other("it is read-only"))
    }
}

impl Storage for Memory {
    fn list(&self, prefix: &str) -> io::Result<Vec<Entry>> {
        let contents = self.to_read()?;
        let files = contents.files.iter();
        let entries = files.map(|(name, &(_, age))| Entry {
            name: name.clone(),
            age,
        });
        Ok(entries
            .filter(|entry| entry.name.starts_with(prefix))
            .collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self
            .to_read()?
            .files
            .get(name)
            .map(|(file, _)| file.clone()))
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let file = (bytes.to_vec(), Duration::ZERO);
        self.to_change()?.files.insert(name.to_owned(), file);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        if self.contents().files.contains_key(name) {
            self.to_change()?.files.remove(name);
        }
        Ok(())
    }

    fn describe(&self, name: &str) -> String {
        format!("game{name}")
    }
}
