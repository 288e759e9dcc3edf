//! How a kernel's Verilog is compiled: its `parameters`, `defines` and `include_dirs`.

use super::Word;
use super::number::Number;
use super::reader::{Fields, Reader};
use super::shape::{Form, Key};
use super::yaml::{Kind, Node};
use crate::diagnostic::Code;
use crate::text::{is_identifier, is_unprintable, quoted};

/// Tools limit the length of a line, and of a command.
const MAX_TEXT_BYTES: usize = 4096;
/// No macro can have the name of a compiler directive.
#[rustfmt::skip]
const DIRECTIVES: [&str; 22] = [
    "__FILE__", "__LINE__", "begin_keywords", "celldefine", "default_nettype", "define", "else",
    "elsif", "end_keywords", "endcelldefine", "endif", "ifdef", "ifndef", "include", "line",
    "nounconnected_drive", "pragma", "resetall", "timescale", "unconnected_drive", "undef",
    "undefineall",
];

pub struct Options<'a> {
    /// Each name, with its value as a Verilog constant.
    pub parameters: Vec<(Word<'a>, String)>,
    /// Each name, with the macro's text.
    pub defines: Vec<(Word<'a>, String)>,
    pub include_dirs: Vec<Word<'a>>,
}

pub(super) const PARAMETERS: Key = Key::new(
    "parameters",
    Form::ByName(&Form::Text),
    "Values for the module's parameters: numbers, booleans or strings.",
);
pub(super) const DEFINES: Key = Key::new(
    "defines",
    Form::ByName(&Form::TextOrNothing),
    "Macros, each with its text. They hold for the whole design.",
);
pub(super) const INCLUDE_DIRS: Key = Key::new(
    "include_dirs",
    Form::OneOrMore(&Form::Text),
    "Folders to search for included files, relative to the spec.",
);

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, kernel: &Fields<'a>) -> Options<'a> {
    let mut each = |key: Key, read: fn(&mut Reader<'a, '_>, &Word<'a>, &'a Node) -> _| {
        let pairs = kernel.get(key.name).and_then(|it| reader.pairs(it, "a map", "{WIDTH: 8}"));
        let pairs = pairs.into_iter().flatten();
        pairs.filter_map(|(name, node)| Some(name.clone()).zip(read(reader, &name, node))).collect()
    };
    Options {
        parameters: each(PARAMETERS, parameter),
        defines: each(DEFINES, define),
        include_dirs: reader.scalars(kernel.get(INCLUDE_DIRS.name), "a folder's name"),
    }
}

fn parameter<'a>(reader: &mut Reader<'a, '_>, name: &Word<'a>, node: &'a Node) -> Option<String> {
    reader.check_verilog_name(name)?;
    let text = short_text(reader, node)?;
    if let Some(number) = number(reader, node, &text) {
        return Some(number);
    }
    // As strings, these would set the parameter to the codes of its characters.
    let is_literal = text.value.split_once('\'').is_some_and(|(width, rest)| {
        width.bytes().all(|byte| byte.is_ascii_digit())
            && rest.to_lowercase().trim_start_matches('s').starts_with(['b', 'd', 'h', 'o'])
    });
    let is_arithmetic = text.value.contains(['*', '+', '(', '$', '<', '>', '%', '`'])
        || text.value.contains(|c: char| c.is_ascii_digit())
            && !text.value.contains(|c: char| c.is_alphabetic());
    if matches!(node.kind, Kind::Literal)
        || (is_literal || is_arithmetic) && !is_quoted(reader, node)
    {
        let message = format!("{} cannot be the value of a parameter", quoted(text.value));
        let help = "work it out as a finite number, or use a literal that fits its width and has no `x` or `z`, or a string in quotes";
        reader.errors.add(Code::OutOfRange, text.span, message, help);
        return None;
    }
    Some(verilog_string(text.value))
}

fn define<'a>(reader: &mut Reader<'a, '_>, name: &Word<'a>, node: &'a Node) -> Option<String> {
    if !is_identifier(name.value) || DIRECTIVES.contains(&name.value) {
        let message = format!("{} is not a valid name for a macro", quoted(name.value));
        let help =
            "use letters, digits and `_`, and give its text as the value, as in `{WIDTH: 8}`";
        reader.errors.add(Code::InvalidName, name.span, message, help);
        return None;
    }
    if let Kind::Null = node.kind {
        return Some(String::new());
    }
    let text = short_text(reader, node)?;
    // Each of these would reach past the macro, in some tool.
    let is_one_line = !text.value.contains(is_unprintable)
        && !text.value.ends_with('\\')
        && !["//", "/*"].iter().any(|comment| text.value.contains(comment))
        && text.value.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 0;
    if !is_one_line {
        let message = format!("{} cannot be the text of a macro", quoted(text.value));
        let help = "write one line, with no comment and no open string, or define it in a header";
        reader.errors.add(Code::OutOfRange, text.span, message, help);
        return None;
    }
    // Verilog cannot read `true` or `0x10`. Any other text stays as it is.
    let is_foreign = !text.value.contains('\'') && text.value.contains(|c: char| c.is_alphabetic());
    let number = Number::parse(text.value).filter(|_| is_foreign && !is_quoted(reader, node));
    Some(number.map_or_else(|| text.value.trim().into(), |number| number.to_verilog()))
}

fn short_text<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Word<'a>> {
    reader.refuse_dropped_not(node)?;
    let text = reader.scalar(node, "a number, a boolean or a string")?;
    if text.value.len() > MAX_TEXT_BYTES {
        let message = format!("this value is longer than the limit of {MAX_TEXT_BYTES} bytes");
        reader.errors.add(Code::OutOfRange, text.span, message, "put it in a header");
        return None;
    }
    Some(text)
}

fn is_quoted(reader: &Reader<'_, '_>, node: &Node) -> bool {
    reader.text.get(node.span.start..).is_some_and(|rest| rest.starts_with(['"', '\'']))
}

/// The value as a Verilog constant, if it is a number. In quotes, only Verilog's own literals are.
fn number(reader: &Reader<'_, '_>, node: &Node, text: &Word<'_>) -> Option<String> {
    if is_quoted(reader, node) && !text.value.contains('\'') {
        return None;
    }
    let real = || text.value.parse::<f64>().ok().filter(|real| real.is_finite());
    let whole = Number::parse(text.value).map(|number| number.to_verilog());
    whole.or_else(|| Some(format!("{:?}", real()?)))
}

fn verilog_string(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
