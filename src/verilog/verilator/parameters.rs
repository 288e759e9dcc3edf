//! Sets the parameters of the top module, in the preprocessed Verilog that Verilator gets.
//!
//! Verilator's `-G` reads only some constants, and does not say which parameters could be set.

use std::ops::Range;

use super::text::tokens;
use super::workspace::Error;
use crate::verilog::parameters::{Override, ParameterKind, PortsError, require_settable};

struct Parameter<'a> {
    name: &'a str,
    kind: ParameterKind,
    /// From its `=` to the end of its value. Empty if it has none.
    default: Range<usize>,
}

/// A token, with its offset and the number of brackets around it.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
    depth: i32,
}

/// The text with each override as the default of its parameter.
pub fn with_defaults(
    text: &str,
    top: &str,
    overrides: &[Override],
) -> Result<String, PortsError<Error>> {
    // Verilator reports a missing module.
    let Some(module) = module_tokens(text, top) else { return Ok(text.into()) };
    let declared = parameters(&module);
    require_settable(&Vec::from_iter(declared.iter().map(|it| (it.name, it.kind))), overrides)?;
    let mut edited = text.to_owned();
    for parameter in declared.iter().rev().filter(|it| it.kind == ParameterKind::Settable) {
        if let Some((_, value)) = overrides.iter().find(|(name, _)| name == parameter.name) {
            let lines = String::from_iter(text[parameter.default.clone()].matches('\n'));
            edited.replace_range(parameter.default.clone(), &format!(" = {value}{lines}"));
        }
    }
    Ok(edited)
}

/// The tokens after the module's name, without `` `line `` directives.
fn module_tokens<'a>(text: &'a str, top: &str) -> Option<Vec<Token<'a>>> {
    let (mut all, mut spans, mut depth) = (Vec::new(), tokens(text).into_iter(), 0);
    while let Some(span) = spans.next() {
        let word = &text[span.clone()];
        match word {
            "`line" => _ = spans.nth(2),
            "automatic" | "static" => {}
            _ => {
                depth -= i32::from(matches!(word, ")" | "]" | "}"));
                all.push(Token { text: word, start: span.start, depth });
                depth += i32::from(matches!(word, "(" | "[" | "{"));
            }
        }
    }
    let is_start = |pair: &[Token<'_>]| {
        matches!(pair[0].text, "module" | "macromodule")
            && pair[1].text.trim_start_matches('\\') == top
    };
    let rest = all[all.windows(2).position(is_start)? + 2..].iter().copied();
    Some(rest.take_while(|token| token.text != "endmodule").collect())
}

fn parameters<'a>(module: &[Token<'a>]) -> Vec<Parameter<'a>> {
    let is_end = |token: &Token<'_>| token.text == ";" && token.depth == 0;
    let mut statements = module.split_inclusive(is_end);
    let header = statements.find(|statement| statement[0].text != "import").unwrap_or_default();
    let (mut found, has_list) = (Vec::new(), header.first().is_some_and(|it| it.text == "#"));
    if has_list && let Some(list) = header.get(2..) {
        let end = list.iter().position(|token| token.depth == 0).map_or(0, |last| last + 1);
        found.extend(declared_in(&list[..end], 1, false));
    }
    let mut blocks = 0;
    for statement in statements {
        let is_prototype = matches!(statement[0].text, "import" | "export" | "extern");
        for (index, token) in statement.iter().enumerate() {
            match token.text {
                "begin" | "function" | "task" if !is_prototype => blocks += 1,
                "end" | "endfunction" | "endtask" => blocks -= 1,
                "parameter" | "localparam" if blocks == 0 && token.depth == 0 => {
                    found.extend(declared_in(&statement[index..], 0, has_list));
                }
                _ => {}
            }
        }
    }
    found
}

/// The parameters in a list that has its commas at this depth, and ends with its `)` or `;`.
fn declared_in<'a>(list: &[Token<'a>], depth: i32, are_local: bool) -> Vec<Parameter<'a>> {
    let (mut found, mut is_local, mut is_type) = (Vec::new(), false, false);
    for entry in list.split_inclusive(|token| token.text == "," && token.depth == depth) {
        let end = entry[entry.len() - 1].start;
        let outer = || entry.iter().filter(|token| token.depth == depth);
        let is_word =
            |word: &&str| word.starts_with(|c: char| c.is_alphabetic() || "_\\".contains(c));
        let before = outer().map(|token| token.text).take_while(|&word| word != "=");
        let words = Vec::from_iter(before.filter(is_word));
        let Some((name, keywords)) = words.split_last() else { continue };
        if !keywords.is_empty() {
            is_type = keywords.contains(&"type");
            is_local =
                keywords.contains(&"localparam") || is_local && !keywords.contains(&"parameter");
        }
        let kind = match is_type {
            _ if is_local || are_local => ParameterKind::Local,
            true => ParameterKind::Type,
            false => ParameterKind::Settable,
        };
        let start = outer().find(|token| token.text == "=").map_or(end, |token| token.start);
        found.push(Parameter { name: name.trim_start_matches('\\'), kind, default: start..end });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "module other #(parameter Z = 1); endmodule
module m import p::*; #(parameter int A = f(1, 2), B = {1, 2},
`line 3 \"m.sv\" 0
  logic [3:0] C, type T = logic, U = bit, localparam L = 1, M = 2) (input a);
  parameter BODY = 3;
  function f; parameter INNER = 1; endfunction
endmodule
module old (a); parameter [1:0] X = 1, Y = 2; localparam K = 0; endmodule";

    fn set(top: &str, overrides: &[(&str, &str)]) -> Result<String, PortsError<Error>> {
        let overrides = overrides.iter().map(|&(name, value)| (name.into(), value.into()));
        with_defaults(TEXT, top, &Vec::from_iter(overrides))
    }

    #[test]
    fn an_override_replaces_the_default() {
        let text = set("m", &[("A", "-3"), ("C", "\"a, b\"")]).unwrap();
        assert!(text.contains("int A  = -3, B = {1, 2},"), "{text}");
        assert!(text.contains("[3:0] C = \"a, b\", type"), "{text}");
        assert!(set("old", &[("Y", "1.5")]).unwrap().contains("X = 1, Y  = 1.5; localparam"));
    }

    #[test]
    fn only_a_value_parameter_that_is_not_local_can_be_set() {
        let names = ["U", "M", "BODY", "INNER", "Z"].map(|name| (name, "1"));
        let Err(PortsError::Parameters(refused)) = set("m", &names) else { panic!() };
        let words = ["is a type", "is local", "is local", "has no", "has no"];
        assert_eq!(refused.len(), words.len());
        for (bad, words) in refused.iter().zip(words) {
            assert!(bad.message("m").contains(words), "{bad:?}");
        }
        assert!(refused[4].help.contains("`C`"), "{refused:?}");
    }
}
