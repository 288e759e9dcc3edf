//! Escapes a user's names and text for SystemRDL.

use crate::emit::datasheet::printable_lines;

/// The keywords and reserved words of SystemRDL 2.0.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "accesstype", "addressingtype", "addrmap", "alias", "all", "alternate", "bit",
    "boolean", "bothedge", "byte", "compact", "component", "componentwidth", "constraint",
    "default", "encode", "enum", "external", "false", "field", "fullalign", "hw", "inside", "int",
    "internal", "level", "longint", "mem", "na", "negedge", "nonsticky", "number", "onreadtype",
    "onwritetype", "posedge", "precedencetype", "property", "r", "rclr", "real", "ref", "reg",
    "regalign", "regfile", "rset", "ruser", "rw", "rw1", "shortint", "shortreal", "signal",
    "signed", "string", "struct", "sw", "this", "true", "type", "unsigned", "w", "w1", "wclr",
    "with", "within", "woclr", "woset", "wot", "wr", "wset", "wuser", "wzc", "wzs", "wzt",
];

/// The words of RDLFormatCode that can follow `[` or `[/`.
const FORMAT_CODES: &str =
    "b br code color email i img index instname lb list name p quote rb size sp u url";

pub fn identifier(name: &str) -> String {
    if KEYWORDS.contains(&name) { format!("\\{name}") } else { name.into() }
}

/// The inside of a string that renders as this text.
///
/// The preprocessor runs `<% %>` as Perl and obeys `` `include `` even in a string. Then a
/// description is read as RDLFormatCode, and by systemrdl-compiler as Markdown with HTML in it. Many
/// tools print it as it stands, so only a character that would act is replaced.
pub fn string(text: &str) -> String {
    printable_lines(text).iter().map(|line| escape(line)).collect::<Vec<_>>().join("[br]")
}

fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    for (index, c) in line.char_indices() {
        let (before, rest) = (escaped.chars().next_back(), &line[index + c.len_utf8()..]);
        let is_before_space = rest.starts_with(' ');
        let acts = match c {
            '`' | '\\' => true,
            '<' | '&' => !is_before_space,
            '*' => !(is_before_space && before == Some(' ')),
            '_' => !before.is_some_and(char::is_alphanumeric),
            '(' => before == Some(']'),
            _ => false,
        };
        match c {
            '"' => escaped.push_str("\\\""),
            '[' if starts_format_code(rest) => escaped.push_str("[lb]"),
            _ if acts => escaped.push_str(&format!("&#{};", u32::from(c))),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn starts_format_code(after_bracket: &str) -> bool {
    let code = after_bracket.strip_prefix('/').unwrap_or(after_bracket);
    let word = code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    FORMAT_CODES.split(' ').any(|known| known == word)
}
