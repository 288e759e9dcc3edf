//! Bounds the depth of an expression before reticle meets it. Its parser recurses, and its
//! elaborator takes minutes over a sum of 20,000 terms.

use reticle::diag::Diagnostic;
use reticle::verilog::{Punct, Token, TokenKind};

const MAX_DEPTH: usize = 2000;

/// A fault at the first token that lies behind too many open brackets and unfinished operators.
pub fn too_deep(tokens: &[Token]) -> Option<Diagnostic> {
    let mut open_brackets = Vec::new();
    let mut depth = 0;
    let first = tokens.iter().find(|token| {
        let TokenKind::Punct(punct) = token.kind else { return false };
        match punct {
            Punct::LParen | Punct::LBracket | Punct::LBrace | Punct::ApostropheBrace => {
                open_brackets.push(depth);
                depth += 1;
            }
            Punct::RParen | Punct::RBracket | Punct::RBrace => {
                depth = open_brackets.pop().unwrap_or(0)
            }
            Punct::Comma | Punct::Semi => depth = open_brackets.last().map_or(0, |outer| outer + 1),
            _ => depth += 1,
        }
        depth > MAX_DEPTH
    })?;
    Some(
        Diagnostic::error(format!("this expression is more than {MAX_DEPTH} operators deep"))
            .with_span(first.span),
    )
}
