//! Cuts decimal text into rows and cells.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord};

use crate::data::number::without_sign;
use crate::text::TextFile;

/// In order of precedence: a comma may also be part of a number.
const SEPARATORS: [u8; 4] = *b"\t;, ";

pub struct Table<'f> {
    /// The file's text, with each byte of a comment or a blank line made a line end.
    text: Vec<u8>,
    /// `None` if no row has two cells.
    pub separator: Option<u8>,
    /// A line such as `sep=;` gave it.
    pub is_stated: bool,
    /// The last comment before the first row, where NumPy puts the titles.
    heading: &'f str,
}

#[derive(Clone, Default)]
pub struct Row {
    /// Its offset in the file.
    pub start: usize,
    record: StringRecord,
    is_spaced: bool,
    /// The number of cells.
    pub width: usize,
    /// The number of cells up to the last one that is not empty.
    pub filled: usize,
    /// A quote in it is never closed, and so has swallowed the rest of the file.
    pub has_open_quote: bool,
}

pub struct Rows<'t> {
    text: &'t [u8],
    reader: csv::Reader<&'t [u8]>,
    row: Row,
}

impl<'f> Table<'f> {
    pub fn new(file: &'f TextFile) -> Self {
        let mut table =
            Self { text: file.text.clone().into(), separator: None, is_stated: false, heading: "" };
        let (mut stated, mut start, mut lines) = (None, 0, 0);
        // The separators that every line has, and that any has.
        let (mut in_all, mut in_any, mut in_title) = (u8::MAX, 0, 0);
        // Old DOS programs end a file with this.
        let text = file.text.trim_end_matches('\x1a');
        table.text.truncate(text.len());
        for line in text.split(['\n', '\r']) {
            let range = start..start + line.len();
            start = range.end + 1;
            let mut content = &line[..comment_start(line)];
            if lines == 0 {
                let comment = line[content.len()..].trim_start_matches('#').trim();
                if content.trim().is_empty() && !comment.is_empty() {
                    table.heading = comment;
                }
                if let Some(&[separator]) = stated_separator(content) {
                    (stated, content) = (Some(separator), "");
                }
            }
            // A tab is how a spreadsheet shows empty cells.
            if content.trim_matches(|c: char| c.is_whitespace() && c != '\t').is_empty() {
                content = "";
            }
            table.blank(range.start + content.len()..range.end);
            if content.trim().is_empty() {
                continue;
            }
            lines += 1;
            match separators_in(content) {
                found if lines == 1 && !starts_like_a_number(content) => in_title = found,
                found => (in_all, in_any) = (in_all & found, in_any | found),
            }
        }
        // Titles may hold spaces and commas of their own, so they count only if they stand alone.
        let found = [in_all & in_any & !bit(b' '), in_any, if lines == 1 { in_title } else { 0 }];
        let first = |found: u8| SEPARATORS.get(found.trailing_zeros() as usize).copied();
        table.separator = stated.or(found.into_iter().find_map(first));
        table.is_stated = stated.is_some();
        table
    }

    fn blank(&mut self, range: Range<usize>) {
        self.text[range].fill(b'\n');
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.text, self.separator)
    }

    /// The comment above the rows, cut as they are or else at its spaces or commas, if that gives
    /// this many cells.
    pub fn heading(&self, width: usize) -> Option<Row> {
        [self.separator, Some(b','), Some(b' ')].into_iter().find_map(|separator| {
            let mut rows = Rows::new(self.heading.as_bytes(), separator);
            rows.advance().filter(|row| row.width == width).cloned()
        })
    }
}

impl<'t> Rows<'t> {
    fn new(text: &'t [u8], separator: Option<u8>) -> Self {
        let mut builder = ReaderBuilder::new();
        // No text holds a NUL, so with that each line is one cell.
        builder.has_headers(false).flexible(true).delimiter(separator.unwrap_or(0));
        let row = Row { is_spaced: separator == Some(b' '), ..Row::default() };
        Self { text, reader: builder.from_reader(text), row }
    }

    pub fn advance(&mut self) -> Option<&Row> {
        let before = self.reader.position().byte() as usize;
        // The text is UTF-8 and in memory, so nothing can fail.
        self.reader.read_record(&mut self.row.record).ok().filter(|&is_read| is_read)?;
        let written = &self.text[before..self.reader.position().byte() as usize];
        let blank = written.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        self.row.start = before + blank;
        self.row.has_open_quote = before + written.len() == self.text.len()
            && self.row.record.as_slice().contains(['\r', '\n'])
            && written.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        let (mut width, mut filled) = (0, 0);
        for cell in self.row.cells() {
            width += 1;
            filled = if cell.is_empty() { filled } else { width };
        }
        (self.row.width, self.row.filled) = (width, filled);
        Some(&self.row)
    }
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        let cells =
            self.record.iter().map(str::trim).filter(|cell| !self.is_spaced || !cell.is_empty());
        // After a space, the reader takes quotes for part of the text.
        cells.map(|cell| cell.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(cell))
    }

    /// Its cells are empty, and there are several or they are tabs. `""` alone is one empty cell.
    pub fn is_blank(&self) -> bool {
        self.filled == 0 && (self.record.len() > 1 || !self.record.as_slice().is_empty())
    }
}

pub fn starts_like_a_number(text: &str) -> bool {
    let text = without_sign(text.trim_start().trim_start_matches('"'));
    text.trim_start_matches(['.', ',']).starts_with(|c: char| c.is_ascii_digit())
}

/// What a spreadsheet writes for a formula that failed, such as `#N/A` or `#DIV/0!`.
pub fn starts_with_error_value(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let word = rest.split([',', ';', '\t']).next().unwrap_or_default().trim_end();
    let is_upper_case = |name: &str| name.chars().all(|c| c.is_uppercase() || "/0_¡¿".contains(c));
    ["N/A", "NV", "N/D", "N/B"].contains(&word)
        || word.strip_suffix(['!', '?']).is_some_and(|name| !name.is_empty() && is_upper_case(name))
}

/// A comment is a whole line, or follows a row of numbers after ` # `.
fn comment_start(line: &str) -> usize {
    let Some(start) = line.find('#') else { return line.len() };
    let (before, comment) = line.split_at(start);
    let is_comment = match before.trim().is_empty() {
        true => !starts_with_error_value(comment),
        false => {
            starts_like_a_number(before)
                && before.ends_with(' ')
                && !before.contains('"')
                && comment.starts_with("# ")
        }
    };
    match is_comment {
        true if before.trim().is_empty() => 0,
        true => start,
        false => line.len(),
    }
}

/// Excel's `sep=;`.
fn stated_separator(line: &str) -> Option<&[u8]> {
    let (key, rest) = line.trim_matches('"').split_at_checked(4)?;
    key.eq_ignore_ascii_case("sep=").then_some(rest.as_bytes())
}

fn bit(separator: u8) -> u8 {
    SEPARATORS.iter().position(|&known| known == separator).map_or(0, |index| 1 << index)
}

/// The separators outside quotes, as a bit mask. White space beside a comma or a semicolon is only
/// padding.
fn separators_in(line: &str) -> u8 {
    let (mut found, mut is_quoted, mut previous) = (0, false, 0);
    for byte in line.trim().bytes() {
        is_quoted ^= byte == b'"';
        let is_padding = byte == b'\t' && b",;".contains(&previous);
        if !is_quoted && !is_padding {
            found |= bit(byte);
        }
        previous = byte;
    }
    found
}
