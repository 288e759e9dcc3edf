//! Alignment, and the line breaks of a long expression.

use crate::design::expr::{Expr, Gap, Token};

pub const COLUMNS: usize = 100;

/// With spaces after it, up to this length.
pub fn padded(text: &str, column: usize) -> String {
    let mut padded = String::with_capacity(column);
    padded.push_str(text);
    padded.extend(std::iter::repeat_n(' ', column.saturating_sub(text.len())));
    padded
}

/// Fills each line, and starts the next in column `indent`.
pub fn filled(value: &Expr, indent: usize) -> String {
    let width = COLUMNS.saturating_sub(indent).max(COLUMNS / 2);
    let (mut text, mut line) = (String::new(), 0);
    for Token { gap, text: token } in value.tokens() {
        if gap != Gap::None && line + 1 + token.len() > width {
            text += &format!("\n{:indent$}", "");
            line = 0;
        } else if gap != Gap::None {
            text.push(' ');
            line += 1;
        }
        text += &token;
        line += token.len();
    }
    text
}

/// On one line if it fits between column `indent` and `suffix`. Otherwise each part of a
/// concatenation and each term of a condition gets a line.
pub fn listed(value: &Expr, indent: usize, suffix: &str) -> String {
    let text = value.to_string();
    if indent + text.len() + suffix.len() <= COLUMNS {
        return text;
    }
    let spaced = |Token { gap, text }| match gap {
        Gap::None => text,
        Gap::AfterComma => format!("\n{:indent$} {text}", ""),
        Gap::BeforeTerm => format!("\n{:indent$}{text}", ""),
        Gap::AroundOperator => format!(" {text}"),
    };
    value.tokens().into_iter().map(spaced).collect()
}
