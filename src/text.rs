//! A user's text file in memory, and locations in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use cragen_host::internal::messages::{counted, quoted};

/// A range of bytes in a [`TextFile`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// A value and where the user wrote it.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Debug)]
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
    /// Made when a message first needs it.
    line_starts: OnceLock<Vec<usize>>,
}

/// The line that a span starts on.
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// The part of the span that lies on this line, relative to `text`.
    pub marked: Range<usize>,
}

impl Line<'_> {
    /// The column where the marked part starts, in characters counted from 1.
    pub fn column(&self) -> usize {
        self.text[..self.marked.start].chars().count() + 1
    }
}

impl TextFile {
    /// Reads at most `limit` bytes of UTF-8 or, given a byte-order mark, UTF-16.
    /// Bytes that are neither become U+FFFD.
    pub fn read(path: &Path, limit: u64) -> io::Result<Self> {
        Ok(Self::new(path, encoding_rs::UTF_8.decode(&read_bytes(path, limit)?).0))
    }

    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Resolves a path that is relative to this file. `\` is a separator on every platform.
    pub fn relative_path(&self, name: &str) -> PathBuf {
        self.folder().join(name.replace('\\', "/"))
    }

    /// A line ends with LF, CRLF or CR.
    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let (bytes, mut starts) = (self.text.as_bytes(), vec![0]);
            for (index, &byte) in bytes.iter().enumerate() {
                if byte == b'\n' || byte == b'\r' && bytes.get(index + 1) != Some(&b'\n') {
                    starts.push(index + 1);
                }
            }
            starts
        })
    }

    pub fn line(&self, span: Span) -> Line<'_> {
        let (starts, start) = (self.line_starts(), self.text.floor_char_boundary(span.start));
        let number = starts.partition_point(|&first| first <= start);
        let (first, next) = (starts[number - 1], starts.get(number).copied());
        let text = self.text[first..next.unwrap_or(self.text.len())].trim_end_matches(['\r', '\n']);
        let end = self.text.floor_char_boundary(span.end).max(start);
        let [start, end] = [start, end].map(|offset| (offset - first).min(text.len()));
        Line { number, text, marked: start..end }
    }

    /// The character at a line and column, each counted from 1.
    pub fn span_at(&self, line: usize, column: usize) -> Span {
        let before = self.line_starts().get(line.saturating_sub(1)).copied();
        let before = before.unwrap_or(self.text.len());
        let within: usize =
            self.text[before..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum();
        Span { start: before + within, end: before + within }
    }

    /// `file:line:column`
    pub fn position(&self, span: Span) -> String {
        let line = self.line(span);
        format!("{}:{}:{}", self.path.display(), line.number, line.column())
    }
}

pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let reason = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
    }
    Ok(bytes)
}

/// A letter, then letters, digits and `_`.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A name that Verilog can hold without an escape, unless it is a keyword.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$')
}

/// Whether a character could end a line, hide or reorder the text around it, or be refused by a
/// parser.
pub fn is_unprintable(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    let is_noncharacter = matches!(c, '\u{fdd0}'..='\u{fdef}') || c as u32 & 0xfffe == 0xfffe;
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || is_noncharacter
}

/// Replaces each unprintable character with a space.
pub fn printable(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text.into() } else { text.replace(is_unprintable, " ") }
}
