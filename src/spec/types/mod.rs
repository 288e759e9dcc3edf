//! The `types` list. An entry may use any other, so each is read after those that it contains.

mod definition;
mod name;

use std::collections::HashMap;

use super::reader::{Fields, Reader};
use super::yaml::{Kind, Node};
use super::{Index, Word};
use crate::diagnostic::Code;
use crate::value::{MAX_DEPTH, Type};
pub(super) use definition::DEFINITION;

/// Makes the types known to the reader, and returns them.
pub(super) fn read_all<'a>(reader: &mut Reader<'a, '_>, node: Option<&'a Node>) -> Vec<Type> {
    let entries = reader.each(node, |reader, node| {
        let fields = reader.fields(node, &DEFINITION)?;
        Some((reader.required_name(&fields)?, fields))
    });
    Index::new("type", entries.iter().map(|(name, _)| name), reader.errors);
    let mut walk = Walk { unread: HashMap::new(), open: Vec::new(), types: Vec::new() };
    for entry @ (name, _) in &entries {
        let stem = name.value.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_like_integer = ["u", "i"].contains(&stem) && stem != name.value;
        if is_like_integer || Type::from_name(name.value).is_some() {
            let message = format!("`{}` is named like a built-in type", name.value);
            reader.errors.add(Code::ReservedName, name.span, message, "choose another name");
        } else {
            reader.types.insert(name.value, None);
            walk.unread.entry(name.value).or_insert(entry);
        }
    }
    entries.iter().for_each(|(name, _)| walk.visit(reader, name));
    walk.types
}

struct Walk<'a, 'e> {
    unread: HashMap<&'a str, &'e (Word<'a>, Fields<'a>)>,
    /// The types that are being read, from the outermost.
    open: Vec<&'a str>,
    types: Vec<Type>,
}

impl<'a> Walk<'a, '_> {
    /// Reads the type that a word names, unless that has been done.
    fn visit(&mut self, reader: &mut Reader<'a, '_>, used: &Word<'a>) {
        if let Some(first) = self.open.iter().position(|&open| open == used.value) {
            let cycle = Vec::from_iter(self.open[first..].iter().copied().chain([used.value]));
            let message = format!("type `{}` contains itself: {}", used.value, cycle.join(" > "));
            let help = "a type is one flat vector of bits, so give this field another type";
            return reader.errors.add(Code::RecursiveType, used.span, message, help);
        }
        if self.open.len() > MAX_DEPTH && self.unread.contains_key(used.value) {
            return reader.refuse_depth(used.span);
        }
        let Some((name, fields)) = self.unread.remove(used.value) else { return };
        self.open.push(name.value);
        contained(reader, fields).iter().for_each(|inner| self.visit(reader, inner));
        self.open.pop();
        let ty = definition::read(reader, name, fields);
        self.types.extend(ty.clone());
        reader.types.insert(name.value, ty);
    }
}

/// The names of the types that an entry uses. Its errors are left for the real reading.
fn contained<'a>(reader: &Reader<'a, '_>, entry: &Fields<'a>) -> Vec<Word<'a>> {
    let type_of = |field: &'a Node| {
        let Kind::Map(pairs) = &field.kind else { return None };
        pairs.iter().find(|(key, _)| reader.scalar_text(key) == Some("type")).map(|(_, ty)| ty)
    };
    let fields = match entry.get("fields").map(|node| &node.kind) {
        Some(Kind::List(fields)) => fields.as_slice(),
        _ => &[],
    };
    let word = |node: &'a Node| {
        Some(Word { value: name::element_name(reader.scalar_text(node)?), span: node.span })
    };
    fields.iter().filter_map(type_of).chain(entry.get("type")).filter_map(word).collect()
}
