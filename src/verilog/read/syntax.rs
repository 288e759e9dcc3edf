//! A handle to a node of svlang's syntax tree.

use sv_lexer::Kind;
use sv_syntax::{Child, NodeId, SyntaxKind, Tree};

use super::settings::Settings;
use crate::verilog::{Error, Location, Result};

/// One source, with all that it includes.
pub struct Syntax {
    pub is_generated: bool,
    pub(super) tree: Tree,
    /// The location of each token.
    pub(super) locations: Vec<Location>,
    /// Each entry applies from that token's index on.
    pub(super) settings: Vec<(usize, Settings)>,
}

impl Syntax {
    pub fn root(&self) -> Node<'_> {
        Node { syntax: self, id: self.tree.root }
    }

    /// The finest time precision of its modules.
    pub fn finest_femtoseconds(&self) -> f64 {
        self.root().children().map(|item| item.settings().precision).fold(f64::INFINITY, f64::min)
    }

    pub fn token_count(&self) -> usize {
        self.locations.len()
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    syntax: &'a Syntax,
    id: NodeId,
}

/// A token or a child of a node.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Word(&'a str),
    Node(Node<'a>),
}

impl<'a> Node<'a> {
    pub fn kind(self) -> SyntaxKind {
        self.syntax.tree.kind(self.id)
    }

    /// An ID that is unique among the nodes of all sources.
    pub fn key(self) -> usize {
        std::ptr::from_ref(self.syntax.tree.node(self.id)).addr()
    }

    fn token(self, index: u32) -> &'a sv_syntax::Token {
        &self.syntax.tree.tokens[index as usize]
    }

    /// Its tokens and children in order, without attributes or a statement's label.
    pub fn parts(self) -> impl DoubleEndedIterator<Item = Part<'a>> + Clone {
        self.syntax.tree.node(self.id).children.iter().filter_map(move |child| match *child {
            Child::Token(index) => Some(Part::Word(&self.token(index).text)),
            Child::Node(id) => {
                let node = Self { id, ..self };
                let is_aside = matches!(node.kind(), SyntaxKind::Attribute | SyntaxKind::StmtLabel);
                (!is_aside).then_some(Part::Node(node))
            }
        })
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.parts().filter_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Word(_) => None,
        })
    }

    pub fn all(self, kind: SyntaxKind) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn find(self, kind: SyntaxKind) -> Option<Self> {
        self.all(kind).next()
    }

    pub fn child(self, index: usize) -> Result<Self> {
        self.children().nth(index).ok_or_else(|| self.unsupported())
    }

    /// The `name:` before a statement or a block.
    pub fn label(self) -> Option<&'a str> {
        Self { id: self.syntax.tree.child(self.id, SyntaxKind::StmtLabel)?, ..self }.name()
    }

    /// The children between its commas, with `None` for an empty position.
    pub fn separated(self) -> Vec<Option<Self>> {
        let mut items = vec![None];
        for part in self.parts() {
            match part {
                Part::Word(",") => items.push(None),
                Part::Word(_) => {}
                Part::Node(node) => {
                    items.last_mut().into_iter().for_each(|last| *last = Some(node))
                }
            }
        }
        if matches!(items[..], [None]) { Vec::new() } else { items }
    }

    /// The arms of a `case`, each with its labels. `default` has none.
    pub fn arms(self) -> Vec<(Vec<Self>, Self)> {
        let (mut arms, mut labels, mut is_body_next) = (Vec::new(), Vec::new(), false);
        for part in self.parts().skip_while(|part| !matches!(part, Part::Word(")"))) {
            match part {
                Part::Word(word) => is_body_next = matches!(word, ":" | "default"),
                Part::Node(body) if std::mem::take(&mut is_body_next) => {
                    arms.push((std::mem::take(&mut labels), body))
                }
                Part::Node(label) => labels.push(label),
            }
        }
        arms
    }

    /// The first child after this word.
    pub fn after(self, word: &str) -> Option<Self> {
        let is_before = |part: &Part<'_>| !matches!(part, Part::Word(found) if *found == word);
        self.parts().skip_while(is_before).find_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Word(_) => None,
        })
    }

    /// Its own tokens, and not those of its children.
    pub fn words(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.parts().filter_map(|part| match part {
            Part::Word(word) => Some(word),
            Part::Node(_) => None,
        })
    }

    /// The first of its own tokens, if it has one.
    pub fn word(self) -> &'a str {
        self.words().next().unwrap_or_default()
    }

    pub fn has(self, word: &str) -> bool {
        self.words().any(|found| found == word)
    }

    /// Its own identifiers. An escaped identifier loses its backslash, since it is the same name.
    pub fn identifiers(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.syntax.tree.node(self.id).children.iter().filter_map(move |child| match *child {
            Child::Token(index) => match self.token(index) {
                token if token.kind == Kind::Identifier => Some(&*token.text),
                token if token.kind == Kind::EscapedIdentifier => Some(&token.text[1..]),
                _ => None,
            },
            Child::Node(_) => None,
        })
    }

    /// The name that it declares, or else its first identifier.
    pub fn name(self) -> Option<&'a str> {
        self.find(SyntaxKind::Name).unwrap_or(self).identifiers().next()
    }

    fn bounds(self) -> (usize, usize) {
        let (first, last) = self.syntax.tree.token_bounds(self.id).unwrap_or_default();
        (first as usize, last as usize)
    }

    /// Whether it starts after `other` ends, in the same source.
    pub fn follows(self, other: Self) -> bool {
        std::ptr::eq(self.syntax, other.syntax) && self.bounds().0 > other.bounds().1
    }

    pub fn first_token_kind(self) -> Option<Kind> {
        self.syntax.tree.tokens.get(self.bounds().0).map(|token| token.kind)
    }

    /// The span from its first token to its last, or only the first if a macro or an include
    /// separates them.
    pub fn at(self) -> Location {
        let (first, last) = self.bounds();
        let [first, last] = [first, last].map(|index| self.syntax.locations.get(index).copied());
        match first.zip(last) {
            Some((first, last)) if first.file == last.file && first.end <= last.end => {
                Location { end: last.end, ..first }
            }
            _ => first.unwrap_or_default(),
        }
    }

    /// The location of its name, or else of the whole node.
    pub fn name_at(self) -> Location {
        self.find(SyntaxKind::Name).unwrap_or(self).at()
    }

    pub fn settings(self) -> Settings {
        let all = &self.syntax.settings;
        all[all.partition_point(|(from, _)| *from <= self.bounds().0) - 1].1
    }

    /// Its first few tokens, for a message.
    pub fn excerpt(self) -> String {
        const MAX_TOKENS: usize = 6;
        let (first, last) = self.bounds();
        let mut text = String::new();
        for token in self.syntax.tree.tokens.iter().take(last + 1).skip(first).take(MAX_TOKENS) {
            text.extend((token.space_before && !text.is_empty()).then_some(' '));
            text.extend(token.text.chars().take(40));
        }
        format!("`{text}{}`", if last - first >= MAX_TOKENS { " ..." } else { "" })
    }

    pub fn unsupported(self) -> Box<Error> {
        self.at().unsupported(self.excerpt())
    }
}
