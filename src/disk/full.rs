//! Names a full disk as the cause of a failure in a temporary folder.

use std::env;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// How the C library words the two errors. A compiler removes the file that did not fit, so its
/// message is the only sign.
const COMPLAINTS: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
const PROBE: [u8; 16 << 10] = [b'x'; 16 << 10];

/// For an error from within `folder`. Any other error, or one that already names its file,
/// stays as it is.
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

/// Call it after a tool has run in `folder`, even with success: Yosys and Verilator cut a file
/// short in silence. `failure` is what the tool printed, if it failed.
pub fn require_room(folder: &Path, failure: Option<&str>) -> io::Result<()> {
    let says = |complaint: &&str| failure.is_some_and(|text| text.contains(complaint));
    if let Some(complaint) = COMPLAINTS.into_iter().find(says) {
        return Err(full(folder, complaint));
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
