//! A lock on a folder, so that only one run writes it at a time.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Error, io_error};
use crate::cleanup::Busy;

const NAME: &str = ".cragen.lock";

/// The system releases it when a process dies, so the file that a killed run leaves blocks nobody.
pub struct Lock {
    path: PathBuf,
    file: Handle,
    /// Delays an exit by signal until the writes are done, so that no draft or lock file is left.
    _busy: Busy,
}

impl Lock {
    /// Makes the folder, and waits until no other run holds its lock.
    pub fn acquire(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(io_error("make the folder", folder))?;
        let path = folder.join(NAME);
        Self::wait_for(path.clone()).map_err(io_error("write", &path))
    }

    fn wait_for(path: PathBuf) -> io::Result<Self> {
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            let file = Handle::from_file(file)?;
            // The run that we waited for has removed its file, and a third may have made a new one.
            match Handle::from_path(&path) {
                Ok(current) if current == file => {
                    return Ok(Self { path, file, _busy: Busy::begin() });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// Whether a run is writing the folder, or was killed there.
    pub fn is_present(folder: &Path) -> bool {
        folder.join(NAME).exists()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If it stays, the next run takes it over.
        let _ = fs::remove_file(&self.path);
        // A child that another thread is starting would share the lock until it runs its program.
        let _ = self.file.as_file().unlock();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn the_lock_is_exclusive_and_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, mark) = (folder.path(), folder.path().join("mark"));
        let take_turns = || {
            for _ in 0..200 {
                let _lock = Lock::acquire(folder).unwrap();
                File::create_new(&mark).unwrap();
                thread::yield_now();
                fs::remove_file(&mark).unwrap();
            }
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(take_turns))));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    }
}
