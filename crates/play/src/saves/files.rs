//! A game's files, with stand-ins for those that can't be written where they belong.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::place::untagged;
use super::{Entry, Storage};

/// Starts the name of a stand-in for a file that exists. That file's fingerprint follows.
const STANDS_IN_FOR: &str = ".over-";
const FINGERPRINT_DIGITS: usize = 8;

/// A game's [`Storage`], and perhaps a spare one for when that can't be written.
///
/// A file in the spare storage is a *stand-in*. Its name records what the real file held when it
/// was written, so it gives way as soon as the real file changes. Dates are never compared.
#[derive(Clone, Debug)]
pub struct Files {
    home: Arc<dyn Storage>,
    spare: Option<Arc<dyn Storage>>,
}

/// Tells files apart. A CRC-32 would not: all saves of a game that stores their CRC-32 in them have
/// the same one.
pub(super) fn fingerprint(file: &[u8]) -> u32 {
    let [a, b, c, d, ..] = Sha256::digest(file).0;
    u32::from_be_bytes([a, b, c, d])
}

fn stand_in_name(name: &str, real: Option<&[u8]>) -> String {
    match real {
        Some(real) => format!("{STANDS_IN_FOR}{:08x}{name}", fingerprint(real)),
        None => name.to_owned(),
    }
}

fn real_name(stand_in: &str) -> &str {
    let rest = stand_in.strip_prefix(STANDS_IN_FOR);
    rest.and_then(|rest| rest.get(FINGERPRINT_DIGITS..))
        .unwrap_or(stand_in)
}

/// A spare storage that we may not even read has never been written by us.
fn unless_denied<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(T::default()),
        result => result,
    }
}

impl Files {
    /// Files that have no spare storage.
    pub fn new(home: impl Storage + 'static) -> Self {
        Self {
            home: Arc::new(home),
            spare: None,
        }
    }

    /// Adds a spare storage, which no other game may use.
    #[must_use]
    pub fn with_spare(mut self, spare: impl Storage + 'static) -> Self {
        self.spare = Some(Arc::new(spare));
        self
    }

    pub(super) fn describe(&self, name: &str) -> String {
        self.home.describe(name)
    }

    fn naming(&self, verb: &str, name: &str, error: &io::Error) -> io::Error {
        let message = format!("can't {verb} {}: {error}", self.describe(name));
        io::Error::new(error.kind(), message)
    }

    /// The most recently written files come first.
    pub(super) fn list(&self, prefix: &str) -> io::Result<Vec<Entry>> {
        let mut entries = self.home.list(prefix)?;
        if let Some(spare) = &self.spare {
            entries.extend(unless_denied(spare.list(prefix))?);
            for Entry { name, age } in unless_denied(spare.list(STANDS_IN_FOR))? {
                let name = real_name(&name).to_owned();
                entries.push(Entry { name, age });
            }
        }
        entries.retain(|entry| {
            entry.name.starts_with(prefix) && !entry.name.starts_with(STANDS_IN_FOR)
        });
        entries.sort_by_key(|entry| entry.age);
        let mut seen = std::collections::BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.name.clone()));
        Ok(entries)
    }

    pub(super) fn age(&self, name: &str) -> Duration {
        let entries = self.list(name).unwrap_or_default();
        let entry = entries.iter().find(|entry| entry.name == name);
        entry.map_or(Duration::ZERO, |entry| entry.age)
    }

    pub(super) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let read = || {
            let real = self.home.read(name)?;
            let Some(spare) = &self.spare else {
                return Ok(real);
            };
            let stand_in = unless_denied(spare.read(&stand_in_name(name, real.as_deref())))?;
            Ok(stand_in.or(real))
        };
        read().map_err(|error| self.naming("read", name, &error))
    }

    pub(super) fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let replace = || {
            let Some(spare) = &self.spare else {
                return self.home.replace(name, bytes);
            };
            let real = self.home.read(name)?;
            let present = stand_in_name(name, real.as_deref());
            // An old stand-in for these very bytes would hide them once they are written.
            spare.remove(&stand_in_name(name, Some(bytes)))?;
            if real.as_deref() == Some(bytes) {
                return Ok(());
            }
            match self.home.replace(name, bytes) {
                // The stand-in has given way already, so it does no harm if it stays.
                Ok(()) => _ = spare.remove(&present),
                Err(error) => spare.replace(&present, bytes).map_err(|_| error)?,
            }
            Ok(())
        };
        replace().map_err(|error| self.naming("write", name, &error))
    }

    pub(super) fn remove(&self, name: &str) -> io::Result<()> {
        if let Some(spare) = &self.spare {
            let real = self.home.read(name)?;
            spare.remove(&stand_in_name(name, real.as_deref()))?;
            spare.remove(name)?;
        }
        self.home.remove(name)
    }

    pub(super) fn needs_stand_in(&self, name: &str) -> bool {
        self.home.is_read_only(name)
    }

    /// Sets aside each stand-in for this file that has given way, and returns their new names.
    pub(super) fn set_aside_old_stand_ins(&self, name: &str) -> io::Result<Vec<String>> {
        let mut kept = Vec::new();
        let Some(spare) = &self.spare else {
            return Ok(kept);
        };
        let present = stand_in_name(name, self.home.read(name)?.as_deref());
        for stand_in in unless_denied(spare.list("."))? {
            if real_name(&stand_in.name) == name
                && stand_in.name != present
                && let Some(bytes) = spare.read(&stand_in.name)?
            {
                kept.push(self.set_aside(name, &bytes)?);
                spare.remove(&stand_in.name)?;
            }
        }
        Ok(kept)
    }

    /// The files that are named `prefix`, a number and `suffix`, each with its number.
    pub(super) fn numbered(&self, prefix: &str, suffix: &str) -> io::Result<Vec<(u64, Entry)>> {
        let with_number = |entry: Entry| {
            let digits = entry.name.strip_prefix(prefix)?.strip_suffix(suffix)?;
            Some((digits.parse::<u32>().ok()?.into(), entry))
        };
        let entries = self.list(prefix)?.into_iter();
        Ok(entries.filter_map(with_number).collect())
    }

    /// The name for the next [numbered](Self::numbered) file.
    pub(super) fn unused_name(&self, prefix: &str, suffix: &str) -> io::Result<String> {
        let used = self.numbered(prefix, suffix)?.into_iter();
        let mut number = used.map(|(number, _)| number).max().unwrap_or(0);
        // A file system that ignores letter case may hold more than it has listed.
        loop {
            number += 1;
            let name = format!("{prefix}{number}{suffix}");
            if self.read(&name)?.is_none() {
                return Ok(name);
            }
        }
    }

    /// The saves of other ROMs, and those that were set aside, the latest first.
    pub(super) fn saves_not_in_use(&self, plain_name: &str) -> io::Result<Vec<Entry>> {
        let set_aside = format!("{plain_name}-");
        let mut entries = self.list(".")?;
        entries.retain(|entry| {
            entry.name.starts_with(&set_aside) || untagged(&entry.name) == Some(plain_name)
        });
        Ok(entries)
    }

    /// Keeps what `.sav` holds as `.sav-N.bak` for good, unless such a file holds it already.
    pub(super) fn set_aside(&self, name: &str, bytes: &[u8]) -> io::Result<String> {
        let prefix = format!("{name}-");
        for (_, kept) in self.numbered(&prefix, ".bak")? {
            if self.read(&kept.name)?.as_deref() == Some(bytes) {
                return Ok(kept.name);
            }
        }
        let kept = self.unused_name(&prefix, ".bak")?;
        self.replace(&kept, bytes)?;
        Ok(kept)
    }
}
