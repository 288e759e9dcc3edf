//! Comments that keep a user's text as text, in each language.

use textwrap::{Options, WordSplitter};

use crate::emit::parts::{COLUMNS, Lines};
use crate::text::printable;

/// Where Python's formatters break a line unless told otherwise.
const PYTHON_COLUMNS: usize = 88;

/// `about` is cragen's text and `description` the user's.
pub struct Doc {
    about: String,
    description: String,
}

impl Doc {
    pub fn new(about: String, description: &str) -> Self {
        Self { about, description: description.trim().into() }
    }

    pub fn is_described(&self) -> bool {
        !self.description.is_empty()
    }

    /// Lines that start with `marker`, which holds any indent. The user's lines add `|`, so that no
    /// tool takes one for a directive.
    pub fn comment(&self, marker: &str) -> String {
        let (about, description) = self.wrapped(COLUMNS - marker.len() - " |  |".len());
        let mut comment = Lines::new(0, marker);
        for (start, lines) in [("", about), ("| ", description)] {
            for line in lines {
                // C and Tcl would join the next line to the comment. `??/` is C's trigraph for `\`.
                let is_joined = line.ends_with('\\') || line.ends_with("??/");
                comment.push(&[start, &line, if is_joined { " |" } else { "" }]);
            }
        }
        comment.text
    }

    /// Rust reads this as Markdown, and runs the code in it. So all but plain words are fenced off.
    pub fn rustdoc(&self, indent: usize) -> String {
        let (about, description) = self.wrapped(COLUMNS - indent - "/// | ".len());
        let is_plain = |line: &String| {
            line.starts_with(char::is_alphabetic)
                && line.chars().all(|c| c.is_alphanumeric() || " .,;'()-".contains(c))
        };
        let mut comment = Lines::new(indent, "///");
        about.iter().for_each(|line| comment.push(&[line]));
        if self.is_described() {
            comment.push(&[]);
        }
        if description.iter().all(is_plain) {
            description.iter().for_each(|line| comment.push(&[line]));
        } else {
            comment.push(&["```text"]);
            description.iter().for_each(|line| comment.push(&["| ", line]));
            comment.push(&["```"]);
        }
        comment.text
    }

    /// The lines of a Python string, with no quotes around them.
    pub fn escaped(&self, indent: usize) -> String {
        let (about, description) = self.wrapped(PYTHON_COLUMNS - indent - r#""""""""#.len());
        let lines =
            about.into_iter().chain(self.is_described().then(String::new)).chain(description);
        let escaped = lines.map(|line| line.trim().replace('\\', r"\\").replace('"', r#"\""#));
        textwrap::indent(&escaped.collect::<Vec<_>>().join("\n"), &" ".repeat(indent))
    }

    /// With a paragraph for each of the `others` that the user has described.
    pub fn docstring<'a>(
        &self,
        indent: usize,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> String {
        let others = others.into_iter().filter(|other| other.is_described());
        let others = others.map(|other| {
            Self::new(format!("{} {}", other.about, other.description), "").escaped(indent)
        });
        let text =
            [self.escaped(indent)].into_iter().chain(others).collect::<Vec<_>>().join("\n\n");
        let end = if text.contains('\n') { format!("\n{:indent$}", "") } else { String::new() };
        format!(r#"{:indent$}"""{}{end}""""#, "", text.trim_start())
    }

    fn wrapped(&self, width: usize) -> (Vec<String>, Vec<String>) {
        let options =
            Options::new(width).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        let wrap = |line: &str| -> Vec<String> {
            textwrap::wrap(&printable(line), &options)
                .iter()
                .map(|part| part.trim_end().into())
                .collect()
        };
        (wrap(&self.about), self.description.lines().flat_map(wrap).collect())
    }
}
