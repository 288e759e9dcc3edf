//! YAML text to a tree in which every node knows its location.
//!
//! Deserialising straight into structs would stop at the first error; a tree lets the reader
//! report them all.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, Location, NonFiniteFloatPolicy, Spanned};

use super::{limits, syntax};
use crate::diagnostic::{Code, Errors};
use crate::text::{Span, TextFile};

pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

pub enum Kind {
    Null,
    Text(String),
    /// A number or a boolean. Its text is taken from the file, since YAML's own reading would
    /// round an integer of more than 64 bits.
    Literal,
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// If it returns `None`, it has recorded why.
pub fn parse(file: &Arc<TextFile>, errors: &mut Errors) -> Option<Node> {
    let breach =
        || limits::may_be_too_large(&file.text).then(|| limits::first_limit_exceeded(file))?;
    if let Some(error) = syntax::binary(file).or_else(breach) {
        errors.push(error);
        return None;
    }
    syntax::refuse_unknown_tags(file, errors);
    syntax::refuse_merged_duplicates(file, errors);
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        // The reader reports duplicate keys, together with the spec's other errors.
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        budget: limits::budget(),
        alias_limits: limits::alias_limits(),
    };
    let documents =
        serde_saphyr::from_str_multiple_with_options::<Node, Vec<_>>(&file.text, options)
            .map_err(|error| {
                errors.push(
                    limits::first_limit_exceeded(file)
                        .unwrap_or_else(|| syntax::explain(file, &error)),
                )
            })
            .ok();
    // The parser leaves out empty documents, such as the one after a final `---`.
    let mut documents = documents?.into_iter();
    let root = documents.next().unwrap_or(Node { span: Span::default(), kind: Kind::Null });
    if let Some(second) = documents.next() {
        let help = "put each design in a file of its own, or remove the `---` before this";
        errors.add(Code::SeveralDocuments, second.span, "a second YAML document starts here", help);
    }
    Some(root)
}

fn span_of(location: Location) -> Span {
    let span = location.span();
    let start = span.byte_offset().unwrap_or_default() as usize;
    Span { start, end: start + span.byte_len().unwrap_or_default() as usize }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let node = Spanned::<Kind>::deserialize(deserializer)?;
        Ok(Self { span: span_of(node.defined), kind: node.value })
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KindVisitor)
    }
}

struct KindVisitor;

macro_rules! visit_literals {
    ($($method:ident: $literal:ty),*) => {$(
        fn $method<E: de::Error>(self, _: $literal) -> Result<Kind, E> {
            Ok(Kind::Literal)
        }
    )*};
}

impl<'de> Visitor<'de> for KindVisitor {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list or a map")
    }

    visit_literals! {
        visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64
    }

    fn visit_unit<E: de::Error>(self) -> Result<Kind, E> {
        Ok(Kind::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Kind, E> {
        Ok(Kind::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Kind::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| access.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Kind::Map)
    }
}
