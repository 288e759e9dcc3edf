//! Collects the errors of one file, so that they can all be reported at once.

use std::sync::Arc;

use super::{Code, Diagnostic, Diagnostics, suggestion};
use crate::text::{Span, TextFile, quoted};

/// A file with this many is hardly a spec, and millions would exhaust the memory.
const MAX_ERRORS: usize = 1000;
/// The budget for all "did you mean" searches together, in pairs of characters compared.
const SEARCH_EFFORT: usize = 30_000_000;

pub(crate) struct Errors {
    file: Arc<TextFile>,
    found: Vec<Diagnostic>,
    errors: usize,
    effort_left: usize,
}

impl Errors {
    pub fn new(file: &Arc<TextFile>) -> Self {
        Self { file: Arc::clone(file), found: Vec::new(), errors: 0, effort_left: SEARCH_EFFORT }
    }

    /// An error or a warning, as the code says.
    pub fn add(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.push(Diagnostic::new(code, &self.file, span, message, help));
    }

    pub fn push(&mut self, entry: Diagnostic) {
        if !self.is_full() {
            self.errors += usize::from(entry.is_error);
            self.found.push(entry);
        }
    }

    /// Reports a conflict between two places. The error points at the later one.
    pub fn clash(
        &mut self,
        code: Code,
        spans: [Span; 2],
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let (first, later) = (spans[0].min(spans[1]), spans[0].max(spans[1]));
        self.push(Diagnostic {
            is_clash: true,
            related: (first != later).then_some((first, "the other one")),
            ..Diagnostic::new(code, &self.file, later, message, help)
        });
    }

    /// Reports a word that is not among the `known` ones of its `kind`.
    pub fn unknown<'a>(
        &mut self,
        code: Code,
        span: Span,
        kind: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let help = self.suggestion(word, known);
        self.add(code, span, format!("unknown {kind} {}", quoted(word)), help);
    }

    /// The known word that was probably meant, for as long as the budget for such searches lasts.
    pub fn suggestion<'a>(
        &mut self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> String {
        // Even a short word costs a few allocations for each one that it is compared with.
        let effort_of_each = word.len().clamp(8, 128).pow(2);
        let affordable = self.effort_left / effort_of_each;
        let known = Vec::from_iter(known.into_iter().take(affordable + 1));
        self.effort_left = self.effort_left.saturating_sub(known.len() * effort_of_each);
        match known.len() <= affordable {
            true => suggestion(word, known),
            false => "check the spelling".into(),
        }
    }

    /// How many errors there are so far.
    pub fn count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether the limit has been reached, so that callers can stop looking for errors.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    pub fn finish(mut self) -> Diagnostics {
        let is_partial = self.is_full();
        self.found.sort_by_key(|entry| (entry.span, !entry.is_error));
        // An alias repeats an error, and one bad name makes many identifiers clash.
        self.found.dedup_by(|later, first| {
            later.span == first.span && (later.message == first.message || later.is_clash)
        });
        Diagnostics { entries: self.found, is_partial }
    }
}
