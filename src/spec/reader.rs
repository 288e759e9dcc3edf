//! Takes typed values out of the YAML tree. A method that returns `None` has recorded why.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Word;
use super::hints::{intended_flag, intended_name, intended_number, unknown_key_hint};
use super::shape::{Shape, words};
use super::syntax;
use super::yaml::{Kind, Node};
use crate::diagnostic::{Code, Errors, did_you_mean, listing, suggestion};
use crate::text::{Located, Span, is_name, quoted};
use crate::value::{Type, Value, boolean};

/// Two names, with a prefix and a suffix, stay well under the 1024 characters that Verilog allows.
pub const MAX_NAME_LENGTH: usize = 100;
const MAX_VERILOG_NAME_LENGTH: usize = 800;

pub struct Reader<'a, 'f> {
    pub text: &'a str,
    pub errors: &'f mut Errors,
    /// The spec's own types. One that has an error is `None`.
    pub types: HashMap<&'a str, Option<Type>>,
}

/// The entries of one YAML map, already checked against the keys that it may have.
pub struct Fields<'n> {
    pub shape: &'static Shape,
    pub span: Span,
    entries: Vec<(&'n str, Span, &'n Node)>,
    /// Keys that seem to be misspelt. They are not reported again as missing.
    misspelt: Vec<&'static str>,
}

impl<'n> Fields<'n> {
    /// An empty map, for where the user wrote the one-word short form instead.
    pub fn none(shape: &'static Shape, span: Span) -> Self {
        Self { shape, span, entries: Vec::new(), misspelt: Vec::new() }
    }

    /// A key with nothing after it counts as absent.
    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.entry(key).map(|(_, node)| node)
    }

    pub fn key_span(&self, key: &str) -> Option<Span> {
        self.entry(key).map(|(span, _)| span)
    }

    fn range(&self, key: &str) -> RangeInclusive<u64> {
        let range = self.shape.key(key).and_then(|key| key.form.range());
        range.expect("a key that is read as a number is one in its shape")
    }

    fn entry(&self, key: &str) -> Option<(Span, &'n Node)> {
        let &(_, span, node) = self.entries.iter().find(|entry| entry.0 == key)?;
        (!matches!(node.kind, Kind::Null)).then_some((span, node))
    }
}

impl<'a> Reader<'a, '_> {
    pub fn wrong_kind<T>(
        &mut self,
        node: &'a Node,
        wanted: &str,
        help: impl Into<String>,
    ) -> Option<T> {
        let found = match (&node.kind, self.scalar_text(node)) {
            (_, Some(text)) => quoted(text),
            (Kind::List(_), _) => "a list".into(),
            (Kind::Map(_), _) => "a map".into(),
            _ => "nothing".into(),
        };
        self.errors.add(
            Code::WrongKind,
            node.span,
            format!("expected {wanted}, found {found}"),
            help,
        );
        None
    }

    pub fn scalar_text(&self, node: &'a Node) -> Option<&'a str> {
        match &node.kind {
            Kind::Text(text) => Some(text),
            Kind::Literal => self.text.get(node.span.start..node.span.end),
            _ => None,
        }
    }

    pub fn scalar(&mut self, node: &'a Node, wanted: &str) -> Option<Word<'a>> {
        match self.scalar_text(node) {
            Some(value) => {
                self.refuse_undecoded(value, node.span);
                Some(Located { value, span: node.span })
            }
            None => self.wrong_kind(
                node,
                wanted,
                "write a single value, in quotes if it holds `: ` or starts with a bracket",
            ),
        }
    }

    /// Bytes that are not UTF-8 do no harm in a comment, but in a value they would be misread.
    fn refuse_undecoded(&mut self, value: &str, span: Span) {
        if let Some(place) = syntax::undecoded(value).and(self.text.get(span.start..span.end))
            && let Some(offset) = syntax::undecoded(place)
        {
            let start = span.start + offset;
            let (message, help) = syntax::NOT_TEXT;
            self.errors.add(Code::NotText, Span { start, end: start }, message, help);
        }
    }

    /// YAML takes the `!` of `! resetn` for a tag, and drops it.
    pub fn refuse_dropped_not(&mut self, node: &Node) -> Option<()> {
        let before = self.text.get(..node.span.start).unwrap_or_default().trim_end_matches(' ');
        if !before.ends_with('!') {
            return Some(());
        }
        let span = Span { start: before.len() - 1, end: before.len() };
        self.errors.add(
            Code::UnknownTag,
            span,
            "YAML reads this `!` as a tag",
            syntax::WRITE_TILDE,
        );
        None
    }

    /// The pairs of a map whose keys the user chooses.
    pub fn pairs(
        &mut self,
        node: &'a Node,
        what: &str,
        example: &str,
    ) -> Option<Vec<(Word<'a>, &'a Node)>> {
        let Kind::Map(entries) = &node.kind else {
            return self.wrong_kind(node, what, format!("write it like `{example}`"));
        };
        let (mut pairs, mut seen) = (Vec::new(), HashSet::new());
        for (key, value) in entries {
            let Some(key) = self.scalar(key, "a key") else { continue };
            if seen.insert(key.value) {
                pairs.push((key, value));
            } else {
                syntax::report_duplicate(key.value, key.span, self.errors);
            }
        }
        Some(pairs)
    }

    pub fn fields(&mut self, node: &'a Node, shape: &'static Shape) -> Option<Fields<'a>> {
        let mut fields = Fields::none(shape, node.span);
        for (key, value) in self.pairs(node, shape.what, shape.example)? {
            if shape.key(key.value).is_some() {
                fields.entries.push((key.value, key.span, value));
            } else if !self.errors.is_full() {
                let after = self.text.get(key.span.end..).unwrap_or_default();
                let (meant, help) = unknown_key_hint(key.value, after, shape);
                fields.misspelt.extend(meant);
                let message = format!("unknown key {}", quoted(key.value));
                self.errors.add(Code::UnknownKey, key.span, message, help);
            }
        }
        Some(fields)
    }

    pub fn required(&mut self, fields: &Fields<'a>, key: &str) -> Option<&'a Node> {
        let node = fields.get(key);
        if node.is_none() && !fields.misspelt.contains(&key) {
            let message = format!("{} needs `{key}`", fields.shape.what);
            let written = fields.entries.iter().find(|entry| entry.0 == key);
            let help = match written.and_then(|(.., it)| self.text.get(it.span.start..it.span.end))
            {
                Some(word) if is_name(word) => {
                    format!("YAML reads `{word}` as no value, so write `\"{word}\"`")
                }
                _ => format!("add `{key}:` and its value"),
            };
            self.errors.add(Code::MissingKey, fields.span, message, help);
        }
        node
    }

    /// A required list that must not be empty, since a test would then check nothing.
    pub fn filled_list(&mut self, fields: &Fields<'a>, key: &str) -> Option<&'a Node> {
        let node = self.required(fields, key)?;
        if matches!(&node.kind, Kind::List(items) if items.is_empty()) {
            self.errors.add(
                Code::Empty,
                node.span,
                format!("`{key}` is empty"),
                "list at least one",
            );
        }
        Some(node)
    }

    /// Reads the items of an optional list, leaving out those that cannot be read.
    pub fn each<T>(
        &mut self,
        node: Option<&'a Node>,
        read: fn(&mut Self, &'a Node) -> Option<T>,
    ) -> Vec<T> {
        let items = self.list(node).iter();
        items
            .map_while(|item| (!self.errors.is_full()).then(|| read(self, item)))
            .flatten()
            .collect()
    }

    pub fn list(&mut self, node: Option<&'a Node>) -> &'a [Node] {
        let Some(node) = node else { return &[] };
        match &node.kind {
            Kind::List(items) => items,
            _ => self
                .wrong_kind(node, "a list", "start each item with `- `, or write `[a, b]`")
                .unwrap_or_default(),
        }
    }

    /// The items of an optional list of single values. One value stands for a list of one.
    pub fn one_or_more(&mut self, node: Option<&'a Node>) -> &'a [Node] {
        match node {
            Some(single) if self.scalar_text(single).is_some() => std::slice::from_ref(single),
            _ => self.list(node),
        }
    }

    pub fn scalars(&mut self, node: Option<&'a Node>, wanted: &str) -> Vec<Word<'a>> {
        let items = self.one_or_more(node).iter();
        let words =
            items.map_while(|item| (!self.errors.is_full()).then(|| self.scalar(item, wanted)));
        words.flatten().collect()
    }

    /// Also returns `None`, with no error, if the key is absent.
    pub fn integers(&mut self, fields: &Fields<'a>, key: &str) -> Option<Vec<u64>> {
        let (items, range) = (self.one_or_more(Some(fields.get(key)?)).iter(), fields.range(key));
        let numbers: Vec<_> = items.map(|item| self.integer(item, key, range.clone())).collect();
        numbers.into_iter().collect()
    }

    /// A name that is being declared. An invalid one is reported but still returned, so that its
    /// uses are not errors too, unless it is far too long to copy into every port's name.
    pub fn name(&mut self, node: &'a Node) -> Option<Word<'a>> {
        let name = self.scalar(node, "a name")?;
        self.check_name(&name);
        (name.value.len() <= 2 * MAX_NAME_LENGTH).then_some(name)
    }

    pub fn check_name(&mut self, name: &Word<'_>) {
        if !is_name(name.value) || name.value.len() > MAX_NAME_LENGTH {
            let help = match intended_name(name.value) {
                Some(meant) if meant.len() <= MAX_NAME_LENGTH => did_you_mean(&meant),
                _ => format!(
                    "start with a letter, then use letters, digits and `_`, up to {MAX_NAME_LENGTH} in all"
                ),
            };
            self.errors.add(
                Code::InvalidName,
                name.span,
                format!("{} is not a valid name", quoted(name.value)),
                help,
            );
        }
    }

    /// The name of a module's port or parameter. With an escape, that can hold any visible character.
    pub fn check_verilog_name(&mut self, name: &Word<'_>) -> Option<()> {
        let is_valid = (1..=MAX_VERILOG_NAME_LENGTH).contains(&name.value.len())
            && name.value.bytes().all(|byte| byte.is_ascii_graphic());
        if !is_valid {
            let message = format!("{} is not a valid name in Verilog", quoted(name.value));
            self.errors.add(Code::InvalidName, name.span, message, "write it as the module does");
        }
        is_valid.then_some(())
    }

    pub fn required_name(&mut self, fields: &Fields<'a>) -> Option<Word<'a>> {
        let node = self.required(fields, "name")?;
        self.name(node)
    }

    pub fn required_scalar(
        &mut self,
        fields: &Fields<'a>,
        key: &str,
        wanted: &str,
    ) -> Option<Word<'a>> {
        let node = self.required(fields, key)?;
        self.scalar(node, wanted)
    }

    pub fn description(&mut self, fields: &Fields<'a>) -> &'a str {
        let text = fields.get("description").and_then(|node| self.scalar(node, "text"));
        text.map_or("", |text| text.value)
    }

    pub fn integer(
        &mut self,
        node: &'a Node,
        key: &str,
        range: RangeInclusive<u64>,
    ) -> Option<u64> {
        let text = self.scalar(node, "a number")?.value;
        let number = text.parse::<Value>().ok().and_then(|value| value.to_u64());
        let number = number.filter(|number| range.contains(number));
        if number.is_none() {
            let help = match intended_number(text) {
                Some(meant) => did_you_mean(&meant),
                None => format!("use a whole number from {} to {}", range.start(), range.end()),
            };
            self.errors.add(
                Code::OutOfRange,
                node.span,
                format!("`{key}` cannot be {}", quoted(text)),
                help,
            );
        }
        number
    }

    pub fn optional_integer(&mut self, fields: &Fields<'a>, key: &str) -> Option<u64> {
        Some(self.located_integer(fields, key)?.value)
    }

    pub fn located_integer(&mut self, fields: &Fields<'a>, key: &str) -> Option<Located<u64>> {
        let node = fields.get(key)?;
        Some(Located { value: self.integer(node, key, fields.range(key))?, span: node.span })
    }

    pub fn required_integer(&mut self, fields: &Fields<'a>, key: &str) -> Option<Located<u64>> {
        self.required(fields, key)?;
        self.located_integer(fields, key)
    }

    pub fn flag(&mut self, fields: &Fields<'a>, key: &str) -> Option<Located<bool>> {
        let text = self.scalar(fields.get(key)?, "`true` or `false`")?;
        let flag = boolean(text.value);
        if flag.is_none() {
            let message = format!("`{key}` cannot be {}", quoted(text.value));
            let help =
                intended_flag(text.value).map_or("use `true` or `false`".into(), did_you_mean);
            self.errors.add(Code::UnknownChoice, text.span, message, help);
        }
        flag.map(|value| Located { value, span: text.span })
    }

    /// A key that takes one of a few words or numbers.
    pub fn choice<T: Copy>(
        &mut self,
        fields: &Fields<'a>,
        key: &str,
        choices: &[(impl Display, T)],
    ) -> Option<Located<T>> {
        self.choose(fields.get(key)?, key, choices)
    }

    /// An optional list of choices. Invalid ones are reported and left out.
    pub fn choices<T: Copy>(
        &mut self,
        fields: &Fields<'a>,
        key: &str,
        choices: &[(impl Display, T)],
    ) -> Vec<T> {
        let items = self.one_or_more(fields.get(key)).iter();
        let chosen = items
            .map_while(|item| (!self.errors.is_full()).then(|| self.choose(item, key, choices)));
        chosen.flatten().map(|choice| choice.value).collect()
    }

    fn choose<T: Copy>(
        &mut self,
        node: &'a Node,
        key: &str,
        choices: &[(impl Display, T)],
    ) -> Option<Located<T>> {
        let text = self.scalar(node, "a single value")?;
        let plain = plain_spelling(text.value);
        let chosen = choices.iter().find(|(word, _)| word.to_string() == plain);
        if chosen.is_none() {
            let words = words(choices);
            let words = words.iter().map(String::as_str);
            // Every digit is one typo away from every other, so a suggestion would be noise.
            let help = if text.value.parse::<f64>().is_ok() {
                listing(words)
            } else {
                suggestion(text.value, words)
            };
            self.errors.add(
                Code::UnknownChoice,
                text.span,
                format!("`{key}` cannot be {}", quoted(text.value)),
                help,
            );
        }
        chosen.map(|&(_, value)| Located { value, span: text.span })
    }

    /// The location of a flag, if it has this value.
    pub fn flag_at(&mut self, fields: &Fields<'a>, key: &str, value: bool) -> Option<Span> {
        self.flag(fields, key).filter(|flag| flag.value == value).map(|flag| flag.span)
    }
}

/// A number in decimal, so that `0x20` is the choice `32`.
fn plain_spelling(text: &str) -> String {
    text.parse::<Value>().map_or_else(|_| text.into(), |number| number.to_string())
}
