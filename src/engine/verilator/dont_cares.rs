//! Lets a power-on trial choose the value of each X in the Verilog, as synthesis may.
//!
//! Verilator normally reads an X as 0. With [`FLAGS`] it makes a variable for each one, and an
//! `initial` statement that sets the variable's other bits.

use super::cpp::{Statement, identifier};
use crate::verilog::verilator::text::tokens;

/// Without the second flag, some of those variables would be local to a function.
pub const FLAGS: &[&str] = &["--x-assign", "unique", "-fno-localize"];

/// Part of the name of each such variable. The path of its instance comes before it.
const MARK: &str = "__Vxrand";

/// Whether preprocessed Verilog has a number with an X digit.
pub fn has_x_literal(verilog: &str) -> bool {
    let tokens = Vec::from_iter(tokens(verilog).into_iter().map(|span| &verilog[span]));
    (1..tokens.len()).filter(|&index| tokens[index - 1] == "'").any(|index| {
        // There may be a space between the base and the digits.
        let base = tokens[index].trim_start_matches(['s', 'S']).to_lowercase();
        let is_base = matches!(&*base, "b" | "o" | "d" | "h");
        tokens[index..].iter().take(1 + usize::from(is_base)).any(|it| it.contains(['x', 'X']))
    })
}

/// If the member holds an X, the start of its name that is the path of its instance.
pub fn instance_of(member: &str) -> Option<&str> {
    member.split_once(MARK).map(|(instance, _)| instance)
}

/// Each member that holds an X which the statement assigns to a variable of the same instance, with
/// that variable's name.
pub fn assignments(statement: &Statement<'_>) -> Vec<(String, String)> {
    let mut members = statement.members().map(identifier);
    let is_assignment = ["vlSelf", "VL_ASSIGN_W("].iter().any(|it| statement.text.starts_with(it));
    let Some(target) = members.next().filter(|_| is_assignment) else { return Vec::new() };
    // A `<=` first writes `__Vdly__name`, or for an array `__VdlyVal__name__v0`.
    let target = match target.strip_prefix("__Vdly").and_then(|rest| rest.split_once("__")) {
        Some(("", name)) => name,
        Some((_, name)) => name.rsplit_once("__v").map_or(name, |(name, _)| name),
        None => target,
    };
    let named = members.filter_map(|member| {
        let name = target.strip_prefix(instance_of(member)?)?;
        (!name.contains("__V")).then(|| (member.into(), name.into()))
    });
    named.collect()
}

/// Release 5.006 draws each X again in the `initial` statement, which would overwrite a trial's
/// value. This makes it read the variable instead, as later releases do.
pub fn keep_values(code: &str) -> String {
    let functions = code.split_inclusive("\n}\n").map(|function| {
        let is_initial = |line: &str| line.contains("_eval_initial") && line.ends_with('{');
        match function.contains(MARK) && function.lines().any(is_initial) {
            true => without_draws(function),
            false => function.into(),
        }
    });
    functions.collect()
}

fn without_draws(code: &str) -> String {
    const DRAW: &str = "VL_RAND_RESET_";
    let (mut edited, mut copied) = (String::new(), 0);
    for (start, _) in code.match_indices(DRAW) {
        let Some((call, rest)) = code[start..].split_once(')') else { continue };
        let replacement = match call[DRAW.len()..].strip_prefix("W(") {
            // A wide value goes through a temporary variable.
            Some(arguments) if arguments.contains(", __Vtemp") => {
                holder(rest).map(|holder| format!("VL_ASSIGN_W({arguments}, {holder})"))
            }
            Some(arguments) => holder(arguments).map(|_| String::new()),
            None => code[..start].rsplit(';').next().and_then(holder).map(str::to_owned),
        };
        if let Some(replacement) = replacement {
            edited.extend([&code[copied..start], &replacement]);
            copied = start + call.len() + 1;
        }
    }
    edited + &code[copied..]
}

/// The first expression in the text that names a variable for an X.
fn holder(text: &str) -> Option<&str> {
    let mark = text.find(MARK)?;
    let start = text[..mark].rfind([' ', ',', '(']).map_or(0, |before| before + 1);
    Some(&text[start..mark + identifier(&text[mark..]).len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_x_in_a_number_counts() {
        for text in ["a = 'x;", "a = 4'b10X1;", "a = 8'sh x;", "a = {4{1'bx}};"] {
            assert!(has_x_literal(text), "{text}");
        }
        for text in ["x = 4'b0 + x;", "a = '{x, 1};", "a = t'(x);", "$display(\"'x\");"] {
            assert!(!has_x_literal(text), "{text}");
        }
    }
}
