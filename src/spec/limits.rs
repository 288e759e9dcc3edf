//! How large a spec may be.
//!
//! serde-saphyr enforces the same limits, but only by building the tree until it exceeds one, which
//! for an alias bomb takes a second and 200 MB. Adding up the sizes first expands no alias.

use std::collections::HashMap;
use std::sync::Arc;

use serde_saphyr::Budget;
use serde_saphyr::granit_parser::{ErrorKind, Event, Marker, Parser};
use serde_saphyr::options::AliasLimits;

use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, TextFile};

pub const MAX_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 32;
const MAX_SIZE: Size = Size { values: 1_000_000, text_bytes: 64 << 20 };

pub const HOW_TO_SHRINK: &str = "move test data out with `file:`, or split the design";

/// A size with all aliases expanded. Each key, list and map counts as a value too.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    text_bytes: usize,
}

pub fn budget() -> Option<Budget> {
    serde_saphyr::budget! {
        max_depth: MAX_DEPTH,
        max_nodes: MAX_SIZE.values,
        max_total_scalar_bytes: MAX_SIZE.text_bytes,
        max_events: 3 * MAX_SIZE.values,
        max_merge_keys: MAX_SIZE.values,
        max_anchors: MAX_SIZE.values,
        max_aliases: MAX_SIZE.values,
        // One anchor used many times is ordinary in a spec, and the node limit still holds.
        enforce_alias_anchor_ratio: false,
    }
}

pub fn alias_limits() -> AliasLimits {
    serde_saphyr::alias_limits! { max_total_replayed_events: 2 * MAX_SIZE.values }
}

/// Without an alias, a short text cannot be too large, so it need not be read twice.
pub fn may_be_too_large(text: &str) -> bool {
    // The densest is `[:,:,:]`, where two bytes make a map, a key and a value.
    text.contains('*') || 2 * text.len() > MAX_SIZE.values
}

/// The first place at which the spec exceeds a limit. Syntax errors are left to the real parse.
pub fn first_limit_exceeded(file: &Arc<TextFile>) -> Option<Diagnostic> {
    let place = |marker: &Marker| file.span_at(marker.line(), marker.col() + 1);
    let (mut total, mut open, mut anchored) = (Size::default(), Vec::new(), HashMap::new());
    for event in Parser::new_from_str(&file.text) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => {
                let is_too_deep = matches!(error.kind(), ErrorKind::RecursionLimitExceeded);
                return is_too_deep.then(|| too_deep(file, place(error.marker())));
            }
        };
        // The anchor of a node that ends here, and the total before that node.
        let mut ended = None;
        match event {
            Event::Scalar { value, anchor_id, .. } => {
                ended = Some((anchor_id, total));
                total = total.plus(Size { values: 1, text_bytes: value.len() });
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, total));
                total.values += 1;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => ended = open.pop(),
            Event::Alias { anchor_id, .. } => total = total.plus(*anchored.get(&anchor_id)?),
            _ => {}
        }
        if let Some((anchor @ 1.., before)) = ended {
            anchored.insert(anchor, total.minus(before));
        }
        if open.len() > MAX_DEPTH {
            return Some(too_deep(file, place(&span.start)));
        }
        if total.values > MAX_SIZE.values || total.text_bytes > MAX_SIZE.text_bytes {
            return Some(too_large(file, place(&span.start)));
        }
    }
    None
}

pub fn too_deep(file: &Arc<TextFile>, span: impl Into<Option<Span>>) -> Diagnostic {
    let message = format!("lists and maps are nested deeper than the limit of {MAX_DEPTH} here");
    Diagnostic::new(Code::TooDeep, file, span, message, "look for brackets that are never closed")
}

pub fn too_large(file: &Arc<TextFile>, span: impl Into<Option<Span>>) -> Diagnostic {
    let note = format!(
        "with its aliases expanded, a spec may hold {} values and {} MiB of text",
        MAX_SIZE.values,
        MAX_SIZE.text_bytes >> 20
    );
    let message = "the spec exceeds its size limits here";
    Diagnostic::new(Code::TooManyValues, file, span, message, HOW_TO_SHRINK).with_notes(vec![note])
}

impl Size {
    fn plus(self, other: Self) -> Self {
        Self { values: self.values + other.values, text_bytes: self.text_bytes + other.text_bytes }
    }

    fn minus(self, other: Self) -> Self {
        Self { values: self.values - other.values, text_bytes: self.text_bytes - other.text_bytes }
    }
}
