//! Macro definitions, and their expansion.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sv_lexer::Kind;

use super::token::Token;
use crate::verilog::{Location, Result};

/// Interns the text of tokens, so that equal tokens share one string.
#[derive(Default)]
pub struct Lexer(FxHashSet<Arc<str>>);

impl Lexer {
    /// Gives up once there are more than `most` tokens.
    pub fn tokens(&mut self, text: &str, file: u32, most: usize) -> Vec<Token> {
        let (mut follows_space, mut starts_line, mut is_continued) = (true, true, false);
        let mut tokens = Vec::new();
        for token in sv_lexer::lex(text) {
            let (kind, own) = (token.kind, token.text(text));
            match kind {
                Kind::LineContinuation => is_continued = true,
                // A backslash with trailing space before the end of the line.
                Kind::Unknown if own == "\\" => is_continued = true,
                Kind::LineComment => is_continued = own.ends_with('\\'),
                Kind::Newline => starts_line |= !std::mem::take(&mut is_continued),
                Kind::Whitespace | Kind::BlockComment => {}
                _ if tokens.len() > most => break,
                _ => {
                    let at = Location { file, start: token.start, end: token.start + token.len };
                    let text = self.0.get(own).cloned().unwrap_or_else(|| own.into());
                    self.0.insert(Arc::clone(&text));
                    tokens.push(Token { text, at, kind, follows_space, starts_line });
                    starts_line = false;
                }
            }
            follows_space = kind.is_trivia();
        }
        tokens
    }
}

/// A parameter's name and its default value.
type Parameter = (Arc<str>, Option<Vec<Token>>);

pub struct Macro {
    /// `None` if the macro takes no argument list.
    pub parameters: Option<Vec<Parameter>>,
    body: Vec<Token>,
}

/// Splits the tokens after a `(` at top-level commas, up to the matching `)`.
pub fn arguments(
    at: Location,
    mut next: impl FnMut() -> Result<Option<Token>>,
) -> Result<Vec<Vec<Token>>> {
    let (mut done, mut current, mut depth) = (Vec::new(), Vec::new(), 0usize);
    while let Some(token) = next()? {
        match &*token.text {
            "," | ")" if depth == 0 => {
                done.push(std::mem::take(&mut current));
                if token.is(")") {
                    return Ok(done);
                }
                continue;
            }
            "(" | "[" | "{" | "'{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        current.push(token);
    }
    Err(at.error("this macro's `(` is never closed"))
}

impl Macro {
    /// Parses a definition from the rest of the line after the macro's name.
    pub fn define(line: Vec<Token>, at: Location) -> Result<Self> {
        let mut line = line.into_iter().peekable();
        let mut parameters = None;
        if line.next_if(|token| token.is("(") && !token.follows_space).is_some() {
            let parameter = |tokens: Vec<Token>| {
                Some((Arc::clone(&tokens.first()?.text), tokens.get(2..).map(<[_]>::to_vec)))
            };
            let listed = arguments(at, || Ok(line.next()))?;
            parameters = Some(listed.into_iter().filter_map(parameter).collect());
        }
        Ok(Self { parameters, body: line.collect() })
    }

    pub fn without_parameters(body: Vec<Token>) -> Self {
        Self { parameters: None, body }
    }

    /// One argument for each parameter, with the defaults filled in.
    pub fn complete(&self, mut given: Vec<Vec<Token>>, used: &Token) -> Result<Vec<Vec<Token>>> {
        let parameters = self.parameters.as_deref().unwrap_or_default();
        if parameters.is_empty() {
            given.retain(|argument| !argument.is_empty());
        }
        if given.len() > parameters.len() {
            return Err(used.at.error(format!("macro {} is given too many arguments", used.text)));
        }
        let mut given = given.into_iter();
        let fill = |(name, default): &Parameter| match (given.next(), default) {
            (Some(argument), _) if !argument.is_empty() || default.is_none() => Ok(argument),
            (_, Some(default)) => Ok(default.clone()),
            _ => {
                Err(used.at.error(format!("macro {} is missing the argument `{name}`", used.text)))
            }
        };
        parameters.iter().map(fill).collect()
    }

    /// Each token of the body, with its replacement: itself, or the argument that it names.
    pub fn pieces<'a>(
        &'a self,
        arguments: &'a [Vec<Token>],
    ) -> impl Iterator<Item = (&'a Token, &'a [Token])> + Clone {
        self.body.iter().map(|token| {
            let index = self.parameters.iter().flatten().position(|(name, _)| *name == token.text);
            (token, index.map_or(std::slice::from_ref(token), |index| &arguments[index]))
        })
    }

    pub fn pastes(&self) -> usize {
        self.body.iter().filter(|token| token.kind == Kind::MacroPaste).count()
    }

    /// In the body, `` `name `` uses the macro that the argument `name` names.
    fn named_by_argument(&self, token: &Token, arguments: &[Vec<Token>]) -> Option<Token> {
        let name = token.text.strip_prefix('`')?;
        let index = self.parameters.iter().flatten().position(|(own, _)| **own == *name)?;
        let [only] = &arguments[index][..] else { return None };
        (only.kind == Kind::Identifier)
            .then(|| Token { text: format!("`{}", only.text).into(), ..token.clone() })
    }

    /// The body with the arguments substituted, and with the tokens around each paste operator
    /// joined.
    pub fn substituted(
        &self,
        arguments: &[Vec<Token>],
        used: &Token,
        lexer: &mut Lexer,
    ) -> Vec<Token> {
        let (mut made, mut joins, mut has_space) = (Vec::<Token>::new(), false, false);
        for (written, piece) in self.pieces(arguments) {
            has_space |= written.follows_space;
            joins |= written.kind == Kind::MacroPaste;
            if written.kind == Kind::MacroPaste {
                continue;
            }
            for (index, token) in piece.iter().enumerate() {
                let named = self
                    .named_by_argument(token, arguments)
                    .filter(|_| std::ptr::eq(token, written));
                let token = named.as_ref().unwrap_or(token);
                let follows_space = match (made.is_empty(), index) {
                    (true, _) => used.follows_space,
                    (false, 0) => has_space,
                    _ => token.follows_space,
                };
                let placed = |token: Token, follows_space| Token {
                    at: used.at,
                    follows_space,
                    starts_line: false,
                    ..token
                };
                match made.pop_if(|_| joins && !follows_space) {
                    Some(left) => {
                        let joined =
                            lexer.tokens(&format!("{}{}", left.text, token.text), 0, usize::MAX);
                        let spaces =
                            [left.follows_space].into_iter().chain(std::iter::repeat(false));
                        made.extend(
                            joined.into_iter().zip(spaces).map(|(new, space)| placed(new, space)),
                        );
                    }
                    None => made.push(placed(token.clone(), follows_space)),
                }
                (joins, has_space) = (false, false);
            }
        }
        without_comments(made)
    }
}

/// A macro can paste a comment together, as in ``/``* text *``/``.
fn without_comments(mut tokens: Vec<Token>) -> Vec<Token> {
    while let Some(start) =
        tokens.iter().position(|token| token.kind == Kind::Unknown && token.text.starts_with("/*"))
        && let Some(length) =
            tokens[start..].windows(2).position(|pair| pair[0].is("*") && pair[1].is("/"))
    {
        tokens.drain(start..start + length + 2);
    }
    tokens
}

/// The string literal that the macro quote operator makes of these tokens.
pub fn stringified(tokens: &[Token]) -> String {
    let mut text = String::from('"');
    for token in tokens {
        text.extend(token.follows_space.then_some(' '));
        match token.kind {
            Kind::MacroEscapedQuote => text.push_str("\\\""),
            Kind::StringLiteral => {
                text.push_str(&token.text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            _ => text.push_str(&token.text),
        }
    }
    text + "\""
}
