//! From source text to syntax trees. The lexer and the parser are svlang's. The preprocessor is
//! cragen's, since svlang's has no limit on what a macro may grow to.

mod depth;
mod macros;
mod preprocess;
mod settings;
mod syntax;
mod token;

use sv_lexer::Kind;
use sv_preprocessor::{Origin, Output, PpToken};
pub use sv_syntax::SyntaxKind;
pub use syntax::{Node, Part, Syntax};

pub use self::preprocess::{Preprocessed, Preprocessor};
pub use self::settings::femtoseconds;
pub use self::token::Token;
use super::{Location, Result};

/// Which words are keywords.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Verilog,
    SystemVerilog,
}

pub fn parse(source: &Preprocessed, dialect: Dialect) -> Result<Syntax> {
    depth::check(&source.tokens)?;
    let convert = |token: &Token| {
        let mut token = token.clone();
        if dialect == Dialect::Verilog && token.is_newer_keyword() {
            token.escape();
        }
        // Marked as coming from a macro, a token needs no origin.
        PpToken {
            kind: token.kind,
            text: token.text,
            origin: Origin::default(),
            from_macro: true,
            written: Origin::default(),
            space_before: token.follows_space,
            from_arg: false,
        }
    };
    let tokens = source.tokens.iter().map(convert).collect();
    let tree = sv_syntax::parse_output(Output { tokens, ..Output::default() });
    if let Some(error) = tree.errors.first() {
        let token = source.tokens.get(error.token as usize).or(source.tokens.last());
        let message = match error.message.strip_suffix("found ``") {
            Some(start) => format!("{start}found the end of the file"),
            None => error.message.clone(),
        };
        return Err(token.map(|token| token.at).unwrap_or_default().error(message));
    }
    let locations = source.tokens.iter().map(|token| token.at).collect();
    Ok(Syntax {
        is_generated: source.is_generated,
        tree,
        locations,
        settings: source.settings.clone(),
    })
}

/// The tokens of a text, with no directive executed.
pub fn written_tokens(text: &str) -> Vec<Token> {
    macros::Lexer::default().tokens(text, 0, super::limits::MAX_TOKENS)
}

/// The quoted name in each `` `include `` of a text, in every branch of an `` `ifdef ``.
pub fn written_includes(text: &str) -> Vec<(Location, String)> {
    let tokens = written_tokens(text);
    let is_include =
        |pair: &&[Token]| pair[0].is("`include") && pair[1].kind == Kind::StringLiteral;
    let names = tokens.windows(2).filter(is_include).map(|pair| &pair[1]);
    names.map(|name| (name.at, name.text.trim_matches('"').into())).collect()
}
