//! The expressions of `connect` and `assign`, such as `~busy & samples_data.taps[2][7:0]`.

use super::number::Number;
use crate::text::quoted;

/// How many brackets and `~` may lie inside one another.
const MAX_DEPTH: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub enum Term<'a> {
    Path(Path<'a>),
    Number(Number),
    Not(Box<Term<'a>>),
    /// Two or more operands of `&`.
    All(Vec<Term<'a>>),
    /// Two or more operands of `|`.
    Any(Vec<Term<'a>>),
}

/// A signal, or a part of one.
#[derive(Debug, PartialEq, Eq)]
pub struct Path<'a> {
    /// All of it, for messages.
    pub text: &'a str,
    pub name: &'a str,
    pub selects: Vec<Select<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select<'a> {
    Field(&'a str),
    /// An array's element, or else a bit.
    Index(u32),
    Bits {
        high: u32,
        low: u32,
    },
}

impl<'a> Term<'a> {
    /// The error says what was expected, and where.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut parser = Parser { rest: text, depth: 0 };
        let term = parser.any()?;
        if parser.rest.trim().is_empty() { Ok(term) } else { Err(parser.expected("`&` or `|`")) }
    }

    /// The names of the signals in it.
    pub fn names(&self) -> Vec<&'a str> {
        match self {
            Self::Path(path) => vec![path.name],
            Self::Number(_) => Vec::new(),
            Self::Not(operand) => operand.names(),
            Self::All(operands) | Self::Any(operands) => {
                operands.iter().flat_map(Self::names).collect()
            }
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} before {}", quoted(rest)),
        }
    }

    /// Takes the first of these spellings that comes next.
    fn take(&mut self, spellings: &[&str]) -> bool {
        let rest = spellings.iter().find_map(|it| self.rest.trim_start().strip_prefix(it));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, token: &str) -> Result<(), String> {
        if self.take(&[token]) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The name or the number that comes next, which is not taken yet.
    fn peek_word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let sign = usize::from(self.rest.starts_with('-'));
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_'".contains(c);
        let after = self.rest[sign..].trim_start_matches(is_in_word);
        &self.rest[..self.rest.len() - after.len()]
    }

    fn word<T>(&mut self, what: &str, read: impl Fn(&'a str) -> Option<T>) -> Result<T, String> {
        let word = self.peek_word();
        let value = read(word).ok_or_else(|| self.expected(what))?;
        self.rest = &self.rest[word.len()..];
        Ok(value)
    }

    fn name(&mut self, what: &str) -> Result<&'a str, String> {
        self.word(what, |word| word.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(word))
    }

    fn index(&mut self) -> Result<u32, String> {
        self.word("an index", |word| Number::parse(word)?.value.try_into().ok())
    }

    fn any(&mut self) -> Result<Term<'a>, String> {
        self.chain(&["||", "|"], Self::all, Term::Any)
    }

    fn all(&mut self) -> Result<Term<'a>, String> {
        self.chain(&["&&", "&"], Self::operand, Term::All)
    }

    fn chain(
        &mut self,
        operator: &[&str],
        operand: fn(&mut Self) -> Result<Term<'a>, String>,
        join: fn(Vec<Term<'a>>) -> Term<'a>,
    ) -> Result<Term<'a>, String> {
        let mut operands = vec![operand(self)?];
        while self.take(operator) {
            operands.push(operand(self)?);
        }
        Ok(<[Term<'_>; 1]>::try_from(operands).map_or_else(join, |[only]| only))
    }

    fn operand(&mut self) -> Result<Term<'a>, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it is nested deeper than the limit of {MAX_DEPTH}"));
        }
        let term = if self.take(&["~", "!"]) {
            Term::Not(Box::new(self.operand()?))
        } else if self.take(&["("]) {
            let inner = self.any()?;
            self.require(")")?;
            inner
        } else if let Ok(number) = self.word("a number", Number::parse) {
            Term::Number(number)
        } else {
            Term::Path(self.path()?)
        };
        self.depth -= 1;
        Ok(term)
    }

    fn path(&mut self) -> Result<Path<'a>, String> {
        let start = self.rest;
        let (name, mut selects) = (self.name("a signal or a whole number")?, Vec::new());
        loop {
            if self.take(&["."]) {
                selects.push(Select::Field(self.name("a field's name")?));
            } else if self.take(&["["]) {
                let high = self.index()?;
                selects.push(match self.take(&[":"]) {
                    true => Select::Bits { high, low: self.index()? },
                    false => Select::Index(high),
                });
                self.require("]")?;
            } else {
                return Ok(Path { text: &start[..start.len() - self.rest.len()], name, selects });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn and_binds_more_tightly_than_or() {
        let bit = |name| Term::Path(Path { text: name, name, selects: Vec::new() });
        let not_b = Term::Not(Box::new(bit("b")));
        let right = Term::Any(vec![bit("a"), Term::All(vec![not_b, bit("c")])]);
        assert_eq!(Term::parse("a | ~b & c").unwrap(), right);
        assert_eq!(Term::parse(" (a||(!b&&c)) ").unwrap(), right);
    }

    #[test]
    fn a_path_is_a_chain_of_selects() {
        let Term::Path(path) = Term::parse("x.taps[2][7 : 4]").unwrap() else { panic!() };
        let bits = Select::Bits { high: 7, low: 4 };
        assert_eq!(path.selects, [Select::Field("taps"), Select::Index(2), bits]);
    }

    #[test]
    fn an_error_says_where_it_is() {
        let cases = [
            ("a + b", "expected `&` or `|` before `+ b`"),
            ("a[3", "expected `]` at the end"),
            ("a[-1]", "expected an index before `-1]`"),
            ("a &", "expected a signal or a whole number at the end"),
            ("1'bx", "expected a signal or a whole number before `1'bx`"),
            (&"(".repeat(99), "it is nested deeper than the limit of 32"),
        ];
        for (text, error) in cases {
            assert_eq!(Term::parse(text).unwrap_err(), error);
        }
    }
}
