//! Writes YAML with comments, which no serialiser does.

use crate::text::{is_unprintable, printable};

const WIDTH: usize = 100;
/// Words that some version of YAML does not read as text.
const SPECIAL: [&str; 7] = ["true", "false", "null", "yes", "no", "on", "off"];

pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if is_unprintable(c) => format!("\\U{:08x}", u32::from(c)),
        _ => c.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// The text, in quotes unless it reads as itself anywhere, also inside `{}` and `[]`.
pub fn scalar(text: &str) -> String {
    let start = text.trim_start_matches(['.', '/']);
    let is_word = start.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && (text.contains('/') || !text.starts_with('.'));
    let is_plain = is_word
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c))
        && !SPECIAL.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain || text == "." { text.into() } else { quoted(text) }
}

#[derive(Default)]
pub struct Writer(pub String);

impl Writer {
    pub fn line(&mut self, indent: usize, text: impl AsRef<str>) {
        self.0 += format!("{:indent$}{}", "", text.as_ref()).trim_end();
        self.0.push('\n');
    }

    pub fn comment(&mut self, indent: usize, text: &str) {
        let mut line = String::from("#");
        for word in printable(text).split_whitespace() {
            if line.len() > 1 && indent + line.len() + 1 + word.len() > WIDTH {
                self.line(indent, std::mem::replace(&mut line, "#".into()));
            }
            line = format!("{line} {word}");
        }
        if line.len() > 1 {
            self.line(indent, line);
        }
    }

    /// On one line if it fits, and not at all if it is empty.
    pub fn list(&mut self, indent: usize, key: &str, items: impl Iterator<Item = String>) {
        let items = Vec::from_iter(items);
        let flow = format!("{key}: [{}]", items.join(", "));
        if indent + flow.len() <= WIDTH && !items.is_empty() {
            return self.line(indent, flow);
        }
        self.block_list(indent, key, items);
    }

    pub fn block_list(&mut self, indent: usize, key: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.line(indent, format!("{key}:"));
        }
        items.iter().for_each(|item| self.line(indent + 2, format!("- {item}")));
    }

    /// Like [`Self::list`]. A value may be empty.
    pub fn map<'a>(
        &mut self,
        indent: usize,
        key: &str,
        pairs: impl Iterator<Item = (&'a String, String)>,
    ) {
        let entries =
            Vec::from_iter(pairs.map(|(name, value)| format!("{}: {value}", scalar(name))));
        let flow = format!("{key}: {{{}}}", entries.join(", "));
        match entries.iter().all(|entry| !entry.ends_with(' ')) && indent + flow.len() <= WIDTH {
            _ if entries.is_empty() => {}
            true => self.line(indent, flow),
            false => {
                self.line(indent, format!("{key}:"));
                entries.iter().for_each(|entry| self.line(indent + 2, entry));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::scalar;

    #[test]
    fn only_text_that_reads_as_itself_goes_without_quotes() {
        for plain in ["a", "_x", "y", "../rtl/a-b.v", "/a.v", "."] {
            assert_eq!(scalar(plain), plain);
        }
        for text in ["On", "null", "1e3", ".inf", "u8[4]", "a b", "a,b", "a:", "#a", "-", "é", ""]
        {
            assert_eq!(scalar(text), format!("\"{text}\""));
        }
        assert_eq!(scalar("a\"\\\n"), r#""a\"\\\U0000000a""#);
    }
}
