//! Quotes paths for Tcl and for YAML.

use crate::text::is_unprintable;

/// Whether this path has no character that is special to any tool.
pub fn is_plain(path: &str) -> bool {
    path.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
}

/// One word of Tcl.
pub fn tcl(text: &str) -> String {
    if is_plain(text) { text.into() } else { quoted(text, "$[]{}") }
}

/// A YAML string. It is always quoted, since `on`, `null` and `1.0` would be something else.
pub fn yaml(text: &str) -> String {
    quoted(text, "")
}

/// Between double quotes, with a `\` before each of `special`. Tcl and YAML both read `\uXXXX`.
fn quoted(text: &str, special: &str) -> String {
    let escaped = |c: char| match c {
        _ if is_unprintable(c) && c <= '\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ if "\"\\".contains(c) || special.contains(c) => format!("\\{c}"),
        _ => c.into(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}
