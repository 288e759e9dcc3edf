//! The two kinds of text on the page.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::emit::datasheet::printable_lines;

/// cragen's words, in which backticks mark names and numbers.
#[derive(Template)]
#[template(path = "datasheet/prose.html")]
pub struct Prose(pub String);

impl HtmlSafe for Prose {}

/// The user's words, which have no markup.
#[derive(Template)]
#[template(path = "datasheet/description.html")]
pub struct Description {
    lines: Vec<String>,
}

impl HtmlSafe for Description {}

impl Description {
    pub fn new(text: &str) -> Self {
        Self { lines: printable_lines(text) }
    }
}

/// A line of a list of terms.
pub struct Fact {
    pub term: &'static str,
    pub value: Prose,
}

pub fn fact(term: &'static str, value: impl Into<String>) -> Fact {
    Fact { term, value: Prose(value.into()) }
}

/// As `cragen map` prints an address.
pub fn hex(address: u64) -> String {
    format!("{address:#04x}")
}

/// A word address, and the byte within that word unless it is the first.
pub fn word_address(address: u64, word_bytes: u64) -> String {
    match address % word_bytes {
        0 => hex(address / word_bytes),
        byte => format!("{} +{byte}", hex(address / word_bytes)),
    }
}

/// In the largest unit that gives a whole number.
pub fn size(bytes: u64) -> String {
    const UNITS: [&str; 5] = ["bytes", "KiB", "MiB", "GiB", "TiB"];
    let unit = (bytes.trailing_zeros() as usize / 10).min(UNITS.len() - 1);
    format!("{} {}", bytes >> (10 * unit), UNITS[unit])
}
