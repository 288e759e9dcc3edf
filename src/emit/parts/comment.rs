//! Comments, which may hold the user's text.

use std::fmt;
use std::iter::repeat_n;

use super::wrap::COLUMNS;
use crate::text::printable;

/// Whole lines of `//` comment.
pub struct Comment(String);

impl Comment {
    /// `title` is cragen's text and `description` the user's.
    ///
    /// Tools obey a comment that starts with a word like `synthesis` or `verilator`, and a name can
    /// be such a word. So the user's lines start with `|`, and a title's further lines with `...`
    /// where they would otherwise start with one.
    pub fn new(indent: usize, title: &str, description: &str) -> Self {
        let width = COLUMNS - indent - "// | ".len();
        let mut comment = Lines::new(indent, "//");
        for line in textwrap::wrap(title, width) {
            let starts_with = |word: &str| {
                line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
            };
            let is_directive = DIRECTIVE_WORDS.into_iter().any(starts_with);
            comment.push(&[if is_directive { "... " } else { "" }, &line]);
        }
        for line in description.lines().map(printable) {
            textwrap::wrap(&line, width).iter().for_each(|part| comment.push(&["| ", part]));
        }
        Self(comment.text)
    }
}

/// Lines that each start with an indent and a marker, and that end in no space.
pub struct Lines<'a> {
    indent: usize,
    marker: &'a str,
    /// With no line end after the last.
    pub text: String,
}

impl<'a> Lines<'a> {
    pub fn new(indent: usize, marker: &'a str) -> Self {
        Self { indent, marker, text: String::with_capacity(COLUMNS) }
    }

    /// Adds one line of these pieces.
    pub fn push(&mut self, pieces: &[&str]) {
        self.text.extend((!self.text.is_empty()).then_some('\n'));
        self.text.extend(repeat_n(' ', self.indent));
        self.text.extend([self.marker, " "].iter().chain(pieces).copied());
        self.text.truncate(self.text.trim_end().len());
    }
}

const DIRECTIVE_WORDS: [&str; 8] =
    ["altera", "cadence", "exemplar", "pragma", "synopsys", "synthesis", "translate", "verilator"];

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
