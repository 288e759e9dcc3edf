//! Characters in pasted text that look like ASCII ones, or are invisible.

use crate::text::is_unprintable;

/// A note about the first such character in `text`.
pub fn note(text: &str) -> Option<String> {
    text.chars().filter(|c| !c.is_ascii()).find_map(|c| {
        let (kind, fix) = describe(c)?;
        Some(format!("this holds {kind}, U+{:04X}; {fix}", u32::from(c)))
    })
}

fn describe(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "type a plain one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "type `-`"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "type a straight one"),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", "type it in ASCII"),
        _ if is_unprintable(c) => ("an invisible character", "remove it"),
        _ if c.is_whitespace() => ("an unusual space", "type a plain one"),
        _ => return None,
    })
}
