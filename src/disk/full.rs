//! Reports a full disk as the cause of a failure in a temporary folder.

use std::env;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// How the C library words the two errors. A compiler removes the file that did not fit, so its
/// message is the only sign.
const DISK_FULL_MESSAGES: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
const PROBE: [u8; 16 << 10] = [b'x'; 16 << 10];

/// Adds `folder` and a hint to a disk-full error. Any other error, or one that already names its
/// file, is returned unchanged.
pub fn explain_in(folder: &Path, error: io::Error) -> io::Error {
    match error.raw_os_error().is_some() && is_full(&error) {
        true => full(folder, &error.to_string()),
        false => error,
    }
}

/// Like [`explain_in`], for the system's temporary folder.
pub fn explain(error: io::Error) -> io::Error {
    explain_in(&env::temp_dir(), error)
}

/// Call this after a tool has run in `folder`, even if it succeeded: Yosys and Verilator truncate
/// files silently. `failure` is what the tool printed, if it failed.
pub fn require_room(folder: &Path, failure: Option<&str>) -> io::Result<()> {
    let says = |message: &&str| failure.is_some_and(|text| text.contains(message));
    if let Some(message) = DISK_FULL_MESSAGES.into_iter().find(says) {
        return Err(full(folder, message));
    }
    match tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&PROBE)) {
        Err(error) if is_full(&error) => Err(full(folder, &error.to_string())),
        _ => Ok(()),
    }
}

fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

fn full(folder: &Path, cause: &str) -> io::Error {
    let message = format!(
        "the disk that holds `{}` is full: {cause}\nhelp: free some space there; TMPDIR moves cragen's temporary folders",
        folder.display()
    );
    io::Error::new(ErrorKind::StorageFull, message)
}
