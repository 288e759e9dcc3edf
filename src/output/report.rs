//! Creates a report or waveform file that a command-line option names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Enough to tell one kind of file from another.
const HEAD_BYTES: u64 = 256;

/// Makes its folder too. It overwrites only a file that is empty or looks like one of this `kind`.
/// A forgotten file name, as in `--vcd *.yaml`, must not overwrite a spec.
pub fn create(path: &Path, kind: &str, is_of_kind: impl FnOnce(&str) -> bool) -> io::Result<File> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    if !head.is_empty() && !is_of_kind(&String::from_utf8_lossy(&head)) {
        let reason = format!("it exists and is not {kind}; name another file");
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, reason));
    }
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    File::create(path)
}
