//! Edits to the preprocessed Verilog that Verilator gets.

use std::ops::Range;
use std::path::Path;

/// The name that Verilator is given for a file. Release 5.006 truncates it at a space, but not at a
/// no-break space.
pub fn file_name_for_verilator(path: &Path) -> String {
    let name = path.to_string_lossy();
    name.replace(|c: char| c.is_control() || "\"\\%".contains(c), "_").replace(' ', "\u{a0}")
}

/// The span of each word, string and punctuation mark. The preprocessor has removed the comments.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut tokens, mut end) = (text.as_bytes(), Vec::new(), 0);
    let is_in_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_$`".contains(byte) || *byte > 127;
    while let Some(first) = bytes.get(end) {
        let (start, rest) = (end, bytes[end + 1..].iter());
        end += 1 + match first {
            b'"' => {
                let mut is_escaped = false;
                let is_inside = |&&byte: &&u8| {
                    let is_inside = is_escaped || byte != b'"';
                    is_escaped = !is_escaped && byte == b'\\';
                    is_inside
                };
                rest.take_while(is_inside).count() + 1
            }
            b'\\' => rest.take_while(|byte| !byte.is_ascii_whitespace()).count(),
            _ if is_in_word(first) => rest.take_while(|byte| is_in_word(byte)).count(),
            _ => 0,
        };
        tokens.extend((!first.is_ascii_whitespace()).then_some(start..end.min(text.len())));
    }
    tokens
}

/// The offset of the first `delimiter` that is not inside brackets.
pub fn next_delimiter(text: &str, tokens: &[Range<usize>], delimiter: &str) -> Option<usize> {
    let mut depth = 0;
    let found = tokens.iter().find(|&token| {
        let token = &text[token.clone()];
        depth += i32::from(matches!(token, "(" | "[" | "{"))
            - i32::from(matches!(token, ")" | "]" | "}"));
        depth < 0 || depth == 0 && token == delimiter
    });
    found.filter(|&token| text[token.clone()] == *delimiter).map(|token| token.start)
}

/// Removes the instances of the modules that Verilator's `report` says are missing. `None` if there
/// are no such instances.
pub fn without_missing_modules(text: &str, report: &str) -> Option<String> {
    let after = report.split("Cannot find file containing module: '").skip(1);
    let missing = Vec::from_iter(after.filter_map(|rest| Some(rest.split_once('\'')?.0)));
    let (tokens, mut edited, mut copied) = (tokens(text), String::new(), 0);
    for (index, pair) in tokens.windows(2).enumerate() {
        let [name, next] = [0, 1].map(|each| &text[pair[each].clone()]);
        let is_instance = missing.contains(&name.trim_start_matches('\\'))
            && next.starts_with(|c: char| c.is_ascii_alphabetic() || "#_\\".contains(c));
        if is_instance
            && pair[0].start >= copied
            && let Some(end) = next_delimiter(text, &tokens[index..], ";")
        {
            edited += &text[copied..pair[0].start];
            edited.extend(text[pair[0].start..end].matches('\n'));
            copied = end;
        }
    }
    (copied > 0).then(|| edited + &text[copied..])
}
