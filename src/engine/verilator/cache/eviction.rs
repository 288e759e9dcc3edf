//! Keeps the cache of Verilator's builds within its limit, by evicting the least recently used files.
//!
//! A file's modification time is its last use. A run holds a shared lock on each file that it is
//! reading, and eviction skips those.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::disk::Lock;

const LIMIT_VARIABLE: &str = "CRAGEN_CACHE_MIB";
const DEFAULT_LIMIT_MIB: u64 = 512;

/// The number of hex digits in the name of a toolchain's folder, and in that of a library.
pub const FOLDER_DIGITS: usize = 16;
pub const LIBRARY_DIGITS: usize = 32;
/// The subfolder of a toolchain for the files that all its models share.
pub const RUNTIME: &str = "runtime";

/// The size limit in bytes.
pub fn limit() -> io::Result<u64> {
    let Some(text) = env::var_os(LIMIT_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_LIMIT_MIB << 20);
    };
    let mib: Option<u64> = text.to_str().and_then(|text| text.parse().ok());
    mib.map(|mib| mib.saturating_mul(1 << 20)).ok_or_else(|| {
        io::Error::other(format!("{LIMIT_VARIABLE} must be a whole number of MiB, not {text:?}"))
    })
}

/// Evicts files until at most `limit` bytes remain. A file that cannot be removed, such as another
/// user's, is skipped.
pub fn trim(cache: &Path, limit: u64) {
    let mut files = Vec::new();
    for toolchain in children(cache, |name| is_hex(name, FOLDER_DIGITS)) {
        let libraries = children(&toolchain, is_library);
        let runtime = children(&toolchain.join(RUNTIME), |name| name.starts_with("verilated"));
        files.extend(libraries.chain(runtime).filter_map(|path| {
            let found = path.symlink_metadata().ok().filter(|found| found.is_file())?;
            Some((found.modified().ok()?, found.len(), path, toolchain.clone()))
        }));
    }
    files.sort();
    let mut total: u64 = files.iter().map(|(_, bytes, ..)| bytes).sum();
    for (_, bytes, path, toolchain) in files {
        if total <= limit {
            break;
        }
        if evict(&path, &toolchain).is_ok() || !path.exists() {
            total -= bytes;
        }
    }
}

fn evict(path: &Path, toolchain: &Path) -> io::Result<()> {
    // A build holds this lock from its first write until it has opened its library.
    let _lock = Lock::acquire(toolchain).map_err(io::Error::other)?;
    let file = File::options().write(true).open(path)?;
    file.try_lock()?;
    fs::remove_file(path)
}

/// The entries of a folder whose names a build could have made. The user may keep other files
/// there. A temporary file from a killed build counts like the file that it was to become.
fn children(folder: &Path, is_ours: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let name = entry.file_name().into_string().ok()?;
        is_ours(crate::disk::drafted_name(&name).unwrap_or(&name)).then(|| entry.path())
    })
}

fn is_library(name: &str) -> bool {
    name.strip_suffix(".so").is_some_and(|hash| is_hex(hash, LIBRARY_DIGITS))
}

fn is_hex(name: &str, digits: usize) -> bool {
    name.len() == digits && name.bytes().all(|digit| digit.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::{Duration, SystemTime};

    use super::super::entry::Entry;
    use super::*;

    /// Makes a file of ten bytes that was last used at this second.
    fn file(cache: &Path, name: &str, second: u64) -> PathBuf {
        let path = cache.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "ten bytes.").unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(second);
        File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        path
    }

    fn library(toolchain: u8, model: u8) -> String {
        format!("{toolchain:016x}/{model:032x}.so")
    }

    #[test]
    fn the_least_recently_used_go_first_but_none_that_is_open_or_foreign() {
        let folder = tempfile::tempdir().unwrap();
        let cache = folder.path();
        let names = [
            library(1, 1),
            library(1, 2),
            format!("{:016x}/.{:032x}.so.cragen-new", 1, 3),
            format!("{:016x}/runtime/verilated.o", 2),
            library(2, 1),
        ];
        let files = Vec::from_iter(names.iter().zip(1..).map(|(name, at)| file(cache, name, at)));
        let foreign = ["notes/verilated.o", "a.so", &format!("{:016x}/mine.so", 1)];
        let foreign = foreign.map(|name| file(cache, name, 0));
        let left_after = |limit| {
            trim(cache, limit);
            String::from_iter(files.iter().map(|path| if path.exists() { 'x' } else { '-' }))
        };
        assert_eq!(left_after(50), "xxxxx");
        let open = Entry::open(&files[0]).unwrap().unwrap();
        assert_eq!(left_after(49), "x-xxx");
        assert_eq!(left_after(20), "x---x");
        assert_eq!(left_after(0), "x----");
        drop(open);
        // A child that another test is starting shares the lock until it runs its program.
        File::open(&files[0]).unwrap().lock().unwrap();
        assert_eq!(left_after(0), "-----");
        assert!(foreign.iter().all(|path| path.exists()));
    }

    #[test]
    fn an_entry_that_opens_can_be_read_during_any_eviction() {
        let folder = tempfile::tempdir().unwrap();
        let cache = folder.path();
        let path = file(cache, &library(1, 1), 0);
        let use_and_trim = || {
            for _ in 0..100 {
                let entry = Entry::open(&path).unwrap().unwrap_or_else(|| {
                    let _lock = Lock::acquire(path.parent().unwrap()).unwrap();
                    if !path.exists() {
                        crate::disk::write_together(&[(path.clone(), "ten bytes.")]).unwrap();
                    }
                    Entry::open(&path).unwrap().unwrap()
                });
                assert_eq!(fs::read(&entry).unwrap().len(), 10);
                drop(entry);
                trim(cache, 0);
            }
        };
        thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(use_and_trim))));
    }
}
