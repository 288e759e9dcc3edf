//! Limits the nesting of expressions and statements before they reach the parser, which recurses.

use sv_lexer::Kind;

use super::token::Token;
use crate::verilog::Result;
use crate::verilog::limits::{MAX_KEYWORD_DEPTH, MAX_OPERATOR_DEPTH};

/// The number of operators and of keywords that are still open at a token.
#[derive(Clone, Copy, Default)]
struct Depth {
    operators: usize,
    keywords: usize,
}

#[derive(Default)]
struct Nesting {
    depth: Depth,
    /// The depths just outside and just inside each open bracket or block, and what closes it.
    open: Vec<(Depth, Depth, &'static str)>,
}

/// Fails at the first token that is nested too deeply.
pub fn check(tokens: &[Token]) -> Result<()> {
    let mut nesting = Nesting::default();
    for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
        nesting.pass(token, next);
        if nesting.depth.operators > MAX_OPERATOR_DEPTH {
            let what = format!("an expression more than {MAX_OPERATOR_DEPTH} operators deep");
            return Err(token.at.unsupported(what));
        }
        if nesting.depth.keywords > MAX_KEYWORD_DEPTH {
            let what = format!("a statement more than {MAX_KEYWORD_DEPTH} keywords deep");
            return Err(token.at.unsupported(what));
        }
    }
    Ok(())
}

/// The start of the token that closes `opener`. `interface` and `class` are left out, since those
/// keywords also appear where they open nothing.
fn closer(opener: &str) -> Option<&'static str> {
    Some(match opener {
        "(" => ")",
        "[" => "]",
        "{" | "'{" => "}",
        "begin" => "end",
        "fork" => "join",
        "case" | "casex" | "casez" | "randcase" => "endcase",
        "generate" => "endgenerate",
        "module" | "macromodule" => "endmodule",
        "program" => "endprogram",
        "package" => "endpackage",
        "checker" => "endchecker",
        _ => return None,
    })
}

impl Nesting {
    fn pass(&mut self, token: &Token, next: &Token) {
        let Depth { operators, keywords } = self.depth;
        let (text, is_keyword) = (&*token.text, token.kind == Kind::Keyword);
        if !is_keyword && token.kind != Kind::Punct {
            return;
        }
        if let Some(closer) = closer(text) {
            let inside = match is_keyword {
                true => Depth { operators: 0, keywords: keywords + 1 },
                false => Depth { operators: operators + 1, keywords },
            };
            self.open.push((self.depth, inside, closer));
            self.depth = inside;
        } else if let Some((outside, ..)) = self.open.pop_if(|open| text.starts_with(open.2)) {
            self.depth = outside;
            if is_keyword {
                self.end_item(next);
            }
        } else if matches!(text, "," | ";") {
            self.end_item(next);
        } else if is_keyword {
            self.depth.keywords += 1;
        } else {
            self.depth.operators += 1;
        }
    }

    fn end_item(&mut self, next: &Token) {
        let inside = self.open.last().map(|open| open.1).unwrap_or_default();
        self.depth.operators = inside.operators;
        // An `else` continues its `if`, which is therefore still open.
        if !next.is("else") {
            self.depth.keywords = inside.keywords;
        }
    }
}
