//! A file in the cache that is in use.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

/// A file that no run evicts until this is dropped.
pub struct Entry {
    path: PathBuf,
    _locked: Handle,
}

impl Entry {
    /// `None` if the cache does not have it.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        file.lock_shared()?;
        // Ignore a failure, so that a read-only cache still works.
        let _ = file.set_modified(SystemTime::now());
        let locked = Handle::from_file(file)?;
        let is_still_there = Handle::from_path(path).is_ok_and(|current| current == locked);
        Ok(is_still_there.then(|| Self { path: path.into(), _locked: locked }))
    }
}

impl Deref for Entry {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for Entry {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}
