//! All that the commands print goes through here: in colour on a terminal, clear of the progress
//! bar, and with no panic if a stream cannot be written.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use annotate_snippets::Renderer;
use annotate_snippets::renderer::{AnsiColor, Style};
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};

use super::progress;
use crate::Diagnostics;

pub const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
const LABELS: [(&str, Style); 3] = [
    ("error:", BAD),
    ("warning:", AnsiColor::Yellow.on_default().bold()),
    ("help:", Style::new().bold()),
];

/// The first reason that standard output could not be written.
static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

fn has_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// Text with no colour is written as it is, since stripping would change what a user wrote.
fn write(mut stream: impl RawStream + AsLockedWrite, text: &str) -> io::Result<()> {
    let line = format!("{text}\n");
    progress::hidden(|| match has_colour(&stream) {
        true => AutoStream::always(stream).write_all(line.as_bytes()),
        false => stream.write_all(line.as_bytes()),
    })
}

pub fn print_out(text: &str) {
    check_written(write(io::stdout(), text));
}

/// Colours the label that starts a line, as diagnostics have theirs.
pub fn print_err(text: &str) {
    let labels = if has_colour(&io::stderr()) { LABELS.as_slice() } else { &[] };
    let paint = |line: &str| {
        let painted = labels.iter().find_map(|(label, style)| {
            Some(format!("{style}{label}{style:#}{}", line.strip_prefix(label)?))
        });
        painted.unwrap_or_else(|| line.into())
    };
    // There is nowhere left to report a failure.
    let _ = write(io::stderr(), &String::from_iter(text.split_inclusive('\n').map(paint)));
}

pub fn show(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        let renderer =
            if has_colour(&io::stderr()) { Renderer::styled() } else { Renderer::plain() };
        let _ = write(io::stderr(), &(diagnostics.render(&renderer) + "\n"));
    }
}

/// Colours a word, if standard output takes colour.
pub fn painted(style: Style, word: impl Display) -> String {
    if has_colour(&io::stdout()) { format!("{style}{word}{style:#}") } else { word.to_string() }
}

/// Remembers a failed write to standard output. A closed pipe is not a failure: a reader such as
/// `head` closes it once it has all that it wants.
pub fn check_written(result: io::Result<()>) {
    if let Some(error) = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = LOST_OUTPUT.set(error);
    }
}

/// Fails if some of standard output was lost.
pub fn finish() -> anyhow::Result<()> {
    check_written(io::stdout().flush());
    match LOST_OUTPUT.get() {
        Some(error) => anyhow::bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}
