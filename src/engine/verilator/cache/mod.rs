//! The cache of Verilator's builds, which several runs may share.

mod entry;
mod eviction;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

use crate::disk::{Lock, write_together};
pub use entry::Entry;
use eviction::{FOLDER_DIGITS, LIBRARY_DIGITS, RUNTIME};

/// The part of the cache for one set of tools and flags.
pub struct Toolchain {
    root: PathBuf,
    folder: PathBuf,
    limit: u64,
}

impl Toolchain {
    /// `hash` covers the tools' versions and their flags.
    pub fn new(hash: &str) -> io::Result<Self> {
        let (root, limit) = (root()?, eviction::limit()?);
        Ok(Self { folder: root.join(&hash[..FOLDER_DIGITS]), root, limit })
    }

    /// The library with this content hash, if it has been built.
    pub fn library(&self, key: &str) -> io::Result<Option<Entry>> {
        Entry::open(&self.library_path(key)).map_err(|error| self.unusable(error))
    }

    /// Copies Verilator's compiled run-time library and headers to a build folder, if the cache has
    /// them. They take most of a build's time, and are the same for every model.
    pub fn copy_runtime_to(&self, build: &Path) -> io::Result<()> {
        let runtime = self.folder.join(RUNTIME);
        let names = fs::create_dir_all(&runtime).and_then(|()| runtime_files(&runtime));
        for name in names.map_err(|error| self.unusable(error))? {
            let entry = Entry::open(&runtime.join(&name)).map_err(|error| self.unusable(error))?;
            if let Some(entry) = entry {
                fs::copy(entry, build.join(name))?;
            }
        }
        Ok(())
    }

    /// Copies a finished library into the cache, with the run-time files in `build` that the cache
    /// lacks. The tools never write to the cache themselves, since they may be killed in mid-file.
    pub fn store(&self, key: &str, library: &Path, build: &Path) -> io::Result<Entry> {
        let mut files = Vec::new();
        for name in runtime_files(build)? {
            let cached = self.folder.join(RUNTIME).join(&name);
            if !cached.exists() {
                files.push((cached, fs::read(build.join(name))?));
            }
        }
        files.push((self.library_path(key), fs::read(library)?));

        let lock = Lock::acquire(&self.folder).map_err(|error| self.unusable(error))?;
        // Another run may have stored and loaded its own copy by now.
        files.retain(|(path, _)| !path.exists());
        write_together(&files).map_err(|error| self.unusable(error))?;
        let entry = self.library(key)?.ok_or_else(|| self.unusable(io::ErrorKind::NotFound))?;
        drop(lock);
        eviction::trim(&self.root, self.limit);
        Ok(entry)
    }

    fn library_path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{}.so", &key[..LIBRARY_DIGITS]))
    }

    fn unusable(&self, cause: impl fmt::Display) -> io::Error {
        let folder = self.folder.display();
        io::Error::other(format!(
            "cannot use the cache `{folder}`: {cause}; set CRAGEN_CACHE_DIR to move it"
        ))
    }
}

fn root() -> io::Result<PathBuf> {
    let chosen =
        env::var_os("CRAGEN_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("cragen")));
    std::path::absolute(
        folder.ok_or_else(|| io::Error::other("there is no cache folder; set CRAGEN_CACHE_DIR"))?,
    )
}

fn runtime_files(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| {
        name.starts_with("verilated") && [".o", ".gch"].iter().any(|kind| name.ends_with(kind))
    });
    Ok(names)
}
