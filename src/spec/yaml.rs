//! YAML text to a tree in which every node knows its place.
//!
//! Deserialising straight into structs would stop at the first fault; a tree lets the reader
//! report them all.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{
    Location, NonFiniteFloatPolicy, RenderOptions, SnippetMode, Spanned, UserMessageFormatter,
};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::text::{Span, TextFile};

const MAX_DEPTH: usize = 32;
/// Counted after aliases are expanded.
const MAX_NODES: usize = 1_000_000;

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

pub fn parse(file: &Arc<TextFile>) -> Result<Node, Diagnostics> {
    if let Some(start) = file.text.find([char::REPLACEMENT_CHARACTER, '\0']) {
        let span = Span { start, end: start };
        return Err(Diagnostic::error(
            file,
            span,
            "the spec is not UTF-8 text",
            "save it as UTF-8",
        )
        .into());
    }
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_merge_keys: MAX_NODES,
            max_aliases: MAX_NODES,
            // One anchor used many times is ordinary in a spec, and the node limit still holds.
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(&file.text, options)
        .map_err(|error| explain(file, &error).into())
}

fn explain(file: &Arc<TextFile>, error: &serde_saphyr::Error) -> Diagnostic {
    use serde_saphyr::Error;
    // A syntax error knows its line and column, but not its offset.
    let span =
        error.location().map(|place| file.span_at(place.line() as usize, place.column() as usize));
    let help = match error.original_error() {
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            let help = format!(
                "nest at most {MAX_DEPTH} deep, and keep under {MAX_NODES} values with aliases expanded"
            );
            return Diagnostic::error(file, span, "the spec grows past its limits here", help);
        }
        Error::DuplicateMappingKey { .. } => "keep one of the two",
        Error::MultipleDocuments { .. } => "put each design in a file of its own",
        _ => "indent with spaces, close every bracket, and quote text that holds `: ` or ` #`",
    };
    let mut plain = RenderOptions::new(&UserMessageFormatter);
    plain.snippets = SnippetMode::Off;
    let rendered = error.original_error().render_with_options(plain);
    let reason = rendered.rsplit_once(" at line ").map_or(rendered.as_str(), |(reason, _)| reason);
    Diagnostic::error(file, span, format!("cannot read the YAML: {reason}"), help)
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
