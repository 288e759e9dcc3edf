//! Errors and warnings that point into a user's file, printed as rustc prints its own.

mod code;
mod errors;
mod lookalike;
mod suggest;

use std::sync::Arc;
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::text::{Span, TextFile, printable};
pub(crate) use code::Code;
pub(crate) use errors::Errors;
pub(crate) use suggest::{
    did_you_mean, listing, nearest, no_such, position_of, similar_file, suggestion,
};

/// Any more errors would push the first ones off the screen.
const MAX_SHOWN: usize = 100;
/// The bytes of a line that the renderer gets on each side of a mark. It shows fewer still, but
/// would take seconds to crop a whole spec on one line.
const MARGIN: usize = 500;

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    code: Code,
    is_error: bool,
    is_clash: bool,
    message: String,
    notes: Vec<String>,
    help: String,
    file: Arc<TextFile>,
    /// `None` when the error is the file as a whole.
    span: Option<Span>,
    related: Option<(Span, &'static str)>,
}

/// A diagnostic for a program to read. `docs/reference/commands.md` describes every key.
#[derive(Clone, Serialize)]
pub(crate) struct Record {
    code: &'static str,
    severity: &'static str,
    message: String,
    help: String,
    file: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl Diagnostic {
    /// An error or a warning, as the code says.
    pub fn new(
        code: Code,
        file: &Arc<TextFile>,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            code,
            is_error: code.is_error(),
            is_clash: false,
            message: message.into(),
            notes: Vec::new(),
            help: help.into(),
            file: Arc::clone(file),
            span: span.into(),
            related: None,
        }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    fn snippet(&self, span: Span, label: Option<&'static str>) -> Vec<Element<'_>> {
        let (line, path) = (self.file.line(span), self.file.path.to_string_lossy());
        let first = line.text.floor_char_boundary(line.marked.start.saturating_sub(MARGIN));
        let last = line.text.floor_char_boundary(line.marked.start + 2 * MARGIN);
        let marked = line.marked.start - first..line.marked.end.min(last) - first;
        let mark = match label {
            Some(label) => AnnotationKind::Context.span(marked).label(label),
            None => AnnotationKind::Primary.span(marked),
        };
        let snippet =
            Snippet::source(&line.text[first..last]).line_start(line.number).annotation(mark);
        if first == 0 {
            return vec![snippet.path(path).into()];
        }
        vec![Origin::path(path).line(line.number).char_column(line.column()).into(), snippet.into()]
    }

    /// A note for marked text that looks right, but holds a lookalike or invisible character.
    fn lookalike(&self) -> Option<String> {
        let line = self.file.line(self.span?);
        let end = line.marked.end.clamp(line.marked.start + 1, line.marked.start + MARGIN);
        lookalike::note(&line.text[line.marked.start..line.text.ceil_char_boundary(end)])
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&self.message).id(self.code.id()));
        let group = match self.span {
            Some(span) => group.elements(self.snippet(span, None)),
            None => group.element(Origin::path(self.file.path.to_string_lossy())),
        };
        let related =
            self.related.iter().flat_map(|&(span, label)| self.snippet(span, Some(label)));
        let notes = self.notes.iter().cloned().chain(self.lookalike());
        // Unlike a title, notes and help are passed to the terminal as they are.
        let group = group
            .elements(related)
            .elements(notes.map(|note| Level::NOTE.message(printable(&note))))
            .element(Level::HELP.message(printable(&self.help)));
        renderer.render(&[group])
    }

    fn record(&self) -> Record {
        let line = self.span.map(|span| self.file.line(span));
        Record {
            code: self.code.id(),
            severity: if self.is_error { "error" } else { "warning" },
            message: self.message.clone(),
            help: self.help.clone(),
            file: self.file.path.display().to_string(),
            line: line.as_ref().map(|line| line.number),
            column: line.map(|line| line.column()),
        }
    }
}

impl From<&io::Error> for Code {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::FileTooLarge => Self::FileTooLarge,
            _ => Self::Unreadable,
        }
    }
}

/// Everything found wrong in a spec or a kernel. Each entry prints its code, its file, line and
/// column, the offending text and a way to fix it.
#[derive(Clone, Default)]
pub struct Diagnostics {
    entries: Vec<Diagnostic>,
    /// Checking stopped at the limit on errors, so there may be more.
    is_partial: bool,
}

impl Diagnostics {
    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_error)
    }

    pub(crate) fn with(mut self, entry: Diagnostic) -> Self {
        self.entries.push(entry);
        self
    }

    pub(crate) fn into_entries(self) -> Vec<Diagnostic> {
        self.entries
    }

    pub(crate) fn with_note(mut self, note: &str) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.notes.push(note.into()));
        self
    }

    pub(crate) fn into_warnings(mut self) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.is_error = false);
        self
    }

    /// Errors first, so that warnings never push one out of sight.
    fn shown(&self) -> impl Iterator<Item = &Diagnostic> {
        let those = |is_error| self.entries.iter().filter(move |entry| entry.is_error == is_error);
        those(true).chain(those(false)).take(MAX_SHOWN)
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = Record> {
        self.shown().map(Diagnostic::record)
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let mut shown = Vec::from_iter(self.shown().map(|entry| entry.render(renderer)));
        shown.extend(match (self.entries.len() - shown.len(), self.is_partial) {
            (_, true) => Some("... and too many more to count".into()),
            (0, _) => None,
            (hidden, _) => Some(format!("... and {hidden} more")),
        });
        shown.join("\n\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(entry: Diagnostic) -> Self {
        Self::from_iter([entry])
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), is_partial: false }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

// `unwrap` and a `main` that returns an error print this form.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
