//! The messages for a file that the spec names, and that cannot be read.

use std::io;
use std::path::Path;

use super::BACKSLASH_IN_QUOTES;
use crate::diagnostic::similar_file;
use crate::text::quoted;

/// The path as a message shows it. It is cut short only if it is too long for any file system.
pub fn shown(path: &Path) -> String {
    const LONGEST: usize = 4096;
    let text = path.to_string_lossy();
    if text.len() <= LONGEST { format!("`{text}`") } else { quoted(&text) }
}

/// A hint about a likely mistake in this path, or else the `general` help.
pub fn help_for_missing(path: &Path, general: &str) -> String {
    // YAML has turned the `\t` of "rtl\top.v" into a tab.
    if path.to_string_lossy().contains(char::is_control) {
        return BACKSLASH_IN_QUOTES.into();
    }
    similar_file(path).unwrap_or_else(|| general.into())
}

pub fn help_for_unreadable(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::FileTooLarge => "split it between several steps".into(),
        _ => help_for_missing(path, "give a path relative to the spec"),
    }
}
