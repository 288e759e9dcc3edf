//! Alignment and line breaks. A line is too long only if one name in it leaves no room.

use crate::design::expr::{Expr, Gap, Token};

pub const COLUMNS: usize = 100;

/// With spaces after it, up to this length.
pub fn padded(text: &str, column: usize) -> String {
    let mut padded = String::with_capacity(column);
    padded.push_str(text);
    padded.extend(std::iter::repeat_n(' ', column.saturating_sub(text.len())));
    padded
}

/// Starts a new line in this column.
fn line_break(column: usize) -> String {
    format!("\n{:column$}", "")
}

/// The part of a concatenation lines up with the first, which follows the `{`.
fn column_of(gap: Gap, indent: usize) -> usize {
    indent + usize::from(gap == Gap::AfterComma)
}

/// Starts in column `indent`, and fills each line. One column is kept for what ends the statement.
pub fn filled(value: &Expr, indent: usize) -> String {
    let (mut text, mut column) = (String::new(), indent);
    for Token { gap, text: token } in value.tokens() {
        if gap != Gap::None && column + 1 + token.len() >= COLUMNS {
            column = column_of(gap, indent);
            text += &line_break(column);
        } else if gap != Gap::None {
            text.push(' ');
            column += 1;
        }
        text += &token;
        column += token.len();
    }
    text
}

/// On one line if it fits between column `indent` and `suffix`. Otherwise each part of a
/// concatenation and each operand gets a line.
pub fn listed(value: &Expr, indent: usize, suffix: &str) -> String {
    let text = value.to_string();
    if indent + text.len() + suffix.len() <= COLUMNS {
        return text;
    }
    let on_own_line = |Token { gap, text }| match gap {
        Gap::None => text,
        Gap::AfterComma | Gap::BeforeTerm | Gap::BeforeOperator => {
            line_break(column_of(gap, indent)) + &text
        }
    };
    value.tokens().into_iter().map(on_own_line).collect()
}

/// The form of a line that joins a name to an expression, such as `assign name = value;`.
#[derive(Clone, Copy)]
pub struct Statement {
    pub indent: usize,
    pub before: &'static str,
    pub between: &'static str,
    pub after: &'static str,
    /// Whether a long value gets a line for each of its parts, or fills its lines.
    pub is_listed: bool,
}

pub const ASSIGN: Statement =
    Statement { indent: 2, before: "assign ", between: " = ", after: ";", is_listed: false };

impl Statement {
    /// Each from its indent up to `after`, which the template adds. The values line up where there is room.
    pub fn aligned(self, pairs: &[(impl ToString, Expr)]) -> Vec<String> {
        let lines = Vec::from_iter(
            pairs.iter().map(|(name, value)| (name.to_string(), value, self.room_for(value))),
        );
        let mut by_length = Vec::from_iter(lines.iter().map(|(name, _, room)| (name.len(), *room)));
        by_length.sort_unstable();
        // The longest name to which all the shorter ones can be padded.
        let (mut column, mut least_room) = (0, COLUMNS);
        for (length, room) in by_length.into_iter().filter(|(length, room)| length <= room) {
            least_room = least_room.min(room);
            if length <= least_room {
                column = length;
            }
        }
        lines.iter().map(|(name, value, room)| self.line(name, column, value, *room)).collect()
    }

    /// How long a name can be, for each unbreakable part of its value to fit after it.
    fn room_for(self, value: &Expr) -> usize {
        let tokens = value.tokens();
        let widest = tokens.iter().map(|token| column_of(token.gap, token.text.len())).max();
        let fixed = self.indent + self.before.len() + self.between.len() + self.after.len();
        COLUMNS.saturating_sub(fixed + widest.unwrap_or(0))
    }

    fn line(self, name: &str, column: usize, value: &Expr, room: usize) -> String {
        let Self { indent, before, between, after, is_listed } = self;
        let print =
            |indent| if is_listed { listed(value, indent, after) } else { filled(value, indent) };
        if name.len() > room {
            let (between, next) = (between.trim_end(), indent + 2);
            return format!("{before}{name}{between}{}{}", line_break(next), print(next));
        }
        let start = [before, &padded(name, column), between].concat();
        let value = print(indent + start.len());
        start + &value
    }
}
