//! The record in an output folder.

use super::scratch;
use crate::output::record::Record;

/// No path in an accepted record may lead out of its folder, since that file could be removed.
pub fn record(input: &[u8]) -> bool {
    let Ok(record) = Record::parse(input) else { return false };
    for path in record.paths().map(scratch::path) {
        assert!(scratch::holds(&path) && path != scratch::path(""), "{}", path.display());
    }
    assert_eq!(Record::parse(record.to_text().as_bytes()).ok(), Some(record));
    true
}
