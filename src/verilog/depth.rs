//! Bounds the depth of expressions and statements before reticle meets them. Its parser recurses,
//! and its elaborator takes minutes over a sum of 20,000 terms.

use reticle::diag::Diagnostic;
use reticle::verilog::{Keyword, Punct, Token, TokenKind};

const MAX_OPERATORS: usize = 2000;
const MAX_KEYWORDS: usize = 20_000;

/// How many of each stand unfinished before a token.
#[derive(Clone, Copy, Default)]
struct Depth {
    operators: usize,
    keywords: usize,
}

#[derive(Default)]
struct Nesting {
    depth: Depth,
    /// The depths just outside and just inside each open bracket or block.
    open: Vec<[Depth; 2]>,
}

/// A fault at the first token that lies too deep.
pub fn too_deep(tokens: &[Token]) -> Option<Diagnostic> {
    let mut nesting = Nesting::default();
    tokens.iter().zip(tokens.iter().skip(1)).find_map(|(token, next)| {
        nesting.pass(&token.kind, &next.kind);
        let message = if nesting.depth.operators > MAX_OPERATORS {
            format!("this expression is more than {MAX_OPERATORS} operators deep")
        } else if nesting.depth.keywords > MAX_KEYWORDS {
            format!("this statement is more than {MAX_KEYWORDS} keywords deep")
        } else {
            return None;
        };
        Some(Diagnostic::error(message).with_span(token.span))
    })
}

impl Nesting {
    fn pass(&mut self, token: &TokenKind, next: &TokenKind) {
        use {Keyword::*, Punct::*};
        let Depth { operators, keywords } = self.depth;
        match token {
            TokenKind::Punct(LParen | LBracket | LBrace | ApostropheBrace) => {
                self.enter(Depth { operators: operators + 1, keywords });
            }
            TokenKind::Punct(RParen | RBracket | RBrace) => self.leave(),
            TokenKind::Punct(Comma | Semi) => self.end_item(next),
            TokenKind::Punct(_) => self.depth.operators += 1,
            TokenKind::Keyword(
                Begin | Fork | Case | Casex | Casez | Randcase | Generate | Module,
            ) => self.enter(Depth { operators: 0, keywords: keywords + 1 }),
            TokenKind::Keyword(
                End | Join | JoinAny | JoinNone | Endcase | Endgenerate | Endmodule,
            ) => {
                self.leave();
                self.end_item(next);
            }
            TokenKind::Keyword(_) => self.depth.keywords += 1,
            _ => {}
        }
    }

    fn enter(&mut self, inside: Depth) {
        self.open.push([self.depth, inside]);
        self.depth = inside;
    }

    fn leave(&mut self) {
        self.depth = self.open.pop().unwrap_or_default()[0];
    }

    fn end_item(&mut self, next: &TokenKind) {
        let inside = self.open.last().copied().unwrap_or_default()[1];
        self.depth.operators = inside.operators;
        // An `else` carries its `if` on.
        if !matches!(next, TokenKind::Keyword(Keyword::Else)) {
            self.depth.keywords = inside.keywords;
        }
    }
}
