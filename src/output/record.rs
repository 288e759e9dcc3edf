//! The record of what cragen wrote into an output folder. Users commit it, so its format is
//! versioned: `docs/reference/output.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::digest::sha256;

pub const OF_GENERATE: &str = ".cragen.json";
pub const OF_MMD: &str = ".cragen-mmd.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// A file has two hashes only while it is being replaced.
    files: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it is in format {0}, from a newer cragen; upgrade cragen")]
    Newer(u32),
    #[error("it is damaged ({0}); restore it, or use --force to start a new one")]
    Damaged(String),
}

impl Default for Record {
    fn default() -> Self {
        Self { format: FORMAT, files: BTreeMap::new() }
    }
}

impl Record {
    pub fn parse(bytes: &[u8]) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let text = &encoding_rs::UTF_8.decode(bytes).0;
        let damaged = |error: serde_json::Error| RecordError::Damaged(error.to_string());
        let Versioned { format } = serde_json::from_str(text).map_err(damaged)?;
        if format > FORMAT {
            return Err(RecordError::Newer(format));
        }
        let record: Self = serde_json::from_str(text).map_err(damaged)?;
        // A listed file may get deleted, so none may lie outside the folder.
        if let Some(path) = record.paths().find(|path| !is_inside(path)) {
            return Err(RecordError::Damaged(format!("`{path}` is not inside the folder")));
        }
        Ok(record)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("maps of strings serialise") + "\n"
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn lists(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Whether cragen wrote content with this [`hash`] at this path.
    pub fn has_hash(&self, path: &str, hash: &str) -> bool {
        self.files.get(path).is_some_and(|hashes| hashes.contains(hash))
    }

    pub fn add(&mut self, path: &str, hash: String) {
        self.files.entry(path.into()).or_default().insert(hash);
    }

    /// Copies the hashes that `other` has for one path.
    pub fn inherit(&mut self, other: &Self, path: &str) {
        for hash in other.files.get(path).into_iter().flatten() {
            self.add(path, hash.clone());
        }
    }
}

/// Whether a path is relative, stays inside the folder, and has no `.` or empty parts.
pub fn is_inside(path: &str) -> bool {
    path.split('/').all(|part| Path::new(part).file_name() == Some(part.as_ref()))
}

/// A checkout may have turned line ends into CRLF, which is not an edit.
pub fn hash(content: &[u8]) -> String {
    if !content.contains(&b'\r') {
        return sha256([content]);
    }
    let lines = content.split_inclusive(|&byte| byte == b'\n');
    sha256(lines.flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(text) => [text, b"\n"],
        None => [line, b""],
    }))
}
