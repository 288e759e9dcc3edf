//! A token, with its place in the sources.

use std::sync::Arc;

use sv_lexer::{KeywordVersion, Kind};

use crate::verilog::Location;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Arc<str>,
    pub at: Location,
    pub kind: Kind,
    pub follows_space: bool,
    pub starts_line: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_newer_keyword(&self) -> bool {
        self.kind == Kind::Keyword
            && !sv_lexer::is_keyword_in(KeywordVersion::V1364_2005, &self.text)
    }

    /// Turns a keyword into an identifier. The parser goes by a token's text, so it has to be an
    /// escaped identifier.
    pub(super) fn escape(&mut self) {
        (self.kind, self.text) = (Kind::EscapedIdentifier, format!("\\{}", self.text).into());
    }
}
