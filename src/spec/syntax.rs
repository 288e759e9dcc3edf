//! Explains a YAML error in terms of the mistake that most likely caused it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::{Event, Marker, Parser, Tag};
use serde_saphyr::{Error, RenderOptions, SnippetMode, UserMessageFormatter};

use super::limits;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::text::{Span, TextFile, is_name, is_unprintable, quoted};

pub const NOT_TEXT: (&str, &str) = ("the spec is not UTF-8 text", "save it as UTF-8");

pub const WRITE_TILDE: &str = "to invert a signal, write `~`, as in `~resetn`";

/// Text that breaks a line of YAML, and how to fix it.
const LIKELY_CAUSES: [(&str, &str); 8] = [
    ("```", "remove the backticks, which belong to Markdown"),
    ("<<<<<<<", "finish the merge that left a conflict marker"),
    (
        "\u{a0}",
        "replace each no-break space with a plain one; text copied from a web page often has them",
    ),
    ("\u{3000}", "replace each full-width space with a plain one"),
    ("\u{ff1a}", "replace the full-width colon with `:` and a space"),
    ("\u{201c}", "replace the curly quotes with straight ones"),
    ("\u{fffd}", "some bytes are not UTF-8; save the spec as UTF-8"),
    ("\t", "indent with spaces, and not with tabs"),
];

/// The offset of the first bytes that could not be decoded.
pub fn undecoded(text: &str) -> Option<usize> {
    (!text.is_ascii()).then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten()
}

/// Reports a binary file. The parser would treat a NUL as the end of the file.
pub fn binary(file: &Arc<TextFile>) -> Option<Diagnostic> {
    /// A few in comments do no harm.
    const MAX_UNDECODED: usize = 100_000;
    let is_binary = || file.text.matches(char::REPLACEMENT_CHARACTER).nth(MAX_UNDECODED).is_some();
    let start = file.text.find('\0').or_else(|| undecoded(&file.text).filter(|_| is_binary()))?;
    Some(Diagnostic::new(Code::NotText, file, Span { start, end: start }, NOT_TEXT.0, NOT_TEXT.1))
}

/// The parser silently drops a tag that it does not know. That would lose the meaning of
/// `!range [0, 9]`, and the first word of `!urgent fix`.
pub fn refuse_unknown_tags(file: &Arc<TextFile>, errors: &mut Errors) {
    let may_be_inversion = file.text.contains("connect") || file.text.contains("assign");
    let events = file.text.contains('!').then(|| Parser::new_from_str(&file.text));
    for (event, span) in events.into_iter().flatten().map_while(Result::ok) {
        let Some((tag, start)) = event.tag().zip(span.tag_start()) else { continue };
        if is_supported(tag) {
            continue;
        }
        if errors.is_full() {
            break;
        }
        let (written, Span { start, .. }) =
            (tag.original(), file.span_at(start.line(), start.col() + 1));
        let (span, tag) = (Span { start, end: start + written.len() }, quoted(&written));
        let help = format!(
            "remove {tag} and write out the value that it stands for, or put the value in quotes if the `!` is part of its text"
        );
        let help = if may_be_inversion { format!("{WRITE_TILDE}; or {help}") } else { help };
        errors.add(
            Code::UnknownTag,
            span,
            format!("{tag} is a YAML tag, which a spec cannot use"),
            help,
        );
    }
}

/// The tags of the core schema, such as `!!str`, the bare `!`, and two more that the parser acts
/// on.
fn is_supported(tag: &Tag) -> bool {
    let standard = tag.suffix_in_namespace("tag:yaml.org,2002:");
    !tag.is_custom()
        || matches!(standard.as_deref(), Some("merge" | "binary"))
        || tag.suffix_in_namespace("!").is_some_and(|rest| rest.is_empty())
}

/// The reader finds duplicate keys in the tree, but never sees those of a map that is only merged
/// into another with `<<`: the parser keeps the first, and silently drops the rest.
pub fn refuse_merged_duplicates(file: &Arc<TextFile>, errors: &mut Errors) {
    /// A list or a map whose end has not been reached.
    enum Open {
        List,
        Map { keys: HashSet<Rc<str>>, expects_key: bool },
    }
    let events = file.text.contains("<<").then(|| Parser::new_from_str(&file.text));
    let (mut open, mut anchored) = (Vec::new(), HashMap::new());
    for (event, span) in events.into_iter().flatten().map_while(Result::ok) {
        let (text, opened) = match event {
            Event::Scalar { value, anchor_id, .. } => {
                let text: Rc<str> = value.into();
                anchored.insert(anchor_id, Rc::clone(&text));
                (Some(text), None)
            }
            Event::Alias { anchor_id, .. } => (anchored.get(&anchor_id).cloned(), None),
            Event::SequenceStart { .. } => (None, Some(Open::List)),
            Event::MappingStart { .. } => {
                (None, Some(Open::Map { keys: HashSet::new(), expects_key: true }))
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        if let Some(Open::Map { keys, expects_key }) = open.last_mut() {
            if let Some(key) = text.filter(|key| *expects_key && &**key != "<<")
                && !keys.insert(Rc::clone(&key))
                && !errors.is_full()
            {
                let offset = |at: Marker| file.span_at(at.line(), at.col() + 1).start;
                let span = Span { start: offset(span.start), end: offset(span.end) };
                report_duplicate(&key, span, errors);
            }
            *expects_key = !*expects_key;
        }
        open.extend(opened);
    }
}

pub fn report_duplicate(key: &str, span: Span, errors: &mut Errors) {
    let message = format!("duplicate key {}", quoted(key));
    errors.add(Code::DuplicateKey, span, message, "keep one of the two");
}

pub fn explain(file: &Arc<TextFile>, error: &Error) -> Diagnostic {
    let error = error.original_error();
    // A syntax error knows its line and column, but not its offset.
    let span =
        error.location().map(|place| file.span_at(place.line() as usize, place.column() as usize));
    let help = match error {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
            return limits::too_deep(file, span);
        }
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            return limits::too_large(file, span);
        }
        Error::UnknownAnchor { .. } => {
            Some("mark a value with `&name` before `*name` uses it, or quote the `*`")
        }
        Error::RecursiveReferencesRequireWeakTypes { .. } => {
            Some("use an alias only after the value that its anchor marks has ended")
        }
        Error::MergeValueNotMapOrSeqOfMaps { .. } => {
            Some("give `<<` the alias of a map, or a list of them")
        }
        _ => None,
    };
    let mut plain = RenderOptions::new(&UserMessageFormatter);
    plain.snippets = SnippetMode::Off;
    let rendered = error.render_with_options(plain);
    let reason = rendered.rsplit_once(" at line ").map_or(rendered.as_str(), |(reason, _)| reason);
    let help = help.map_or_else(|| likely_fix(file, span.unwrap_or_default(), reason), Into::into);
    Diagnostic::new(Code::Syntax, file, span, format!("cannot read the YAML: {reason}"), help)
}

fn likely_fix(file: &TextFile, span: Span, reason: &str) -> String {
    if reason.contains("escape") || reason.contains("hexadecimal") {
        return super::BACKSLASH_IN_QUOTES.into();
    }
    let line = file.line(span);
    if line.text[line.marked.start..].starts_with(|c| is_unprintable(c) && c != '\t') {
        return "remove this character, which an editor may not show".into();
    }
    // The parser often notices an error only on the next line that is not blank.
    let earlier = (1..line.number).rev().map(|number| file.line(file.span_at(number, 1)));
    let mut earlier = earlier.filter(|line| !line.text.trim_ascii_start().starts_with('#'));
    let before = earlier.find(|line| !line.text.trim_ascii().is_empty());
    let fix = [line].into_iter().chain(before).find_map(|line| {
        let sign =
            LIKELY_CAUSES.iter().find(|(sign, _)| line.text.contains(sign)).map(|(_, help)| *help);
        let help = sign.or(lacks_space(line.text).then_some("put a space after the colon"));
        let help = help.or(line.text.contains(": !").then_some(WRITE_TILDE));
        let help =
            help.or(
                has_bare_literal(line.text).then_some("put a literal like `'hFF` in double quotes")
            );
        let help = help.map(String::from).or_else(|| {
            let word = unquoted_index(line.text)?;
            Some(format!(
                "YAML needs quotes around a `[` inside `{{}}` or `[]`: write `\"{word}\"`"
            ))
        })?;
        Some(format!("on line {}, {help}", line.number))
    });
    fix.unwrap_or_else(|| {
        "line up the keys of a map, close every bracket, and quote text that holds `: ` or ` #`"
            .into()
    })
}

/// As in `a: '0`, where YAML sees the start of a string.
fn has_bare_literal(line: &str) -> bool {
    let rest = line.split_once(": '").map(|(_, rest)| rest);
    rest.is_some_and(|rest| !rest.contains('\'') && rest.starts_with(['0', '1', 'b', 'd', 'h']))
}

/// A word like `u8[4]` or `data[7:0]` that is not in quotes, on a line that may lie between brackets.
fn unquoted_index(line: &str) -> Option<&str> {
    let code = line.split(" #").next()?;
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_.~".contains(c);
    let (open, _) = code.match_indices('[').find(|&(at, _)| {
        let before = &code[..at];
        before.ends_with(is_in_word) && before.matches(['"', '\'']).count() % 2 == 0
    })?;
    let start = code[..open].trim_end_matches(is_in_word).len();
    let mut depth = 0;
    let length = code[open..].find(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth < 0 || depth == 0 && c != ']' && !is_in_word(c)
    });
    Some(&code[start..length.map_or(code.len(), |length| open + length)])
}

/// As in `name:adder`, which YAML reads as one word.
fn lacks_space(line: &str) -> bool {
    let entry = line.trim_start_matches([' ', '-']).split_once(':');
    entry.is_some_and(|(key, rest)| is_name(key) && rest.starts_with(|c| c != ' '))
}
