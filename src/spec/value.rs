//! A value as the spec writes it, and its reading once its type is known.

use super::Word;
use super::hints::intended_number;
use super::reader::{Fields, Reader};
use super::yaml::{Kind, Node};
use crate::diagnostic::{Code, Errors, did_you_mean};
use crate::text::{Located, Span, counted, quoted};
use crate::value::{Struct, Type, Value, ValueError};

pub type WrittenValue<'a> = Located<Written<'a>>;

pub enum Written<'a> {
    Single(&'a str),
    List(Vec<WrittenValue<'a>>),
    Map(Vec<(Word<'a>, WrittenValue<'a>)>),
}

impl<'a> Reader<'a, '_> {
    pub fn value(&mut self, node: &'a Node) -> Option<WrittenValue<'a>> {
        let value = match &node.kind {
            Kind::List(items) => {
                Written::List(items.iter().map(|item| self.value(item)).collect::<Option<_>>()?)
            }
            Kind::Map(_) => Written::Map(self.values_by_name(node, "a value", "{x: 1}")?),
            Kind::Null | Kind::Text(_) | Kind::Literal => {
                Written::Single(self.scalar(node, "a value")?.value)
            }
        };
        Some(Located { value, span: node.span })
    }

    pub fn values_by_name(
        &mut self,
        node: &'a Node,
        what: &str,
        example: &str,
    ) -> Option<Vec<(Word<'a>, WrittenValue<'a>)>> {
        let pairs = self.pairs(node, what, example)?.into_iter();
        let values = Vec::from_iter(pairs.map(|(name, node)| Some((name, self.value(node)?))));
        values.into_iter().collect()
    }

    /// The items of an optional list. A single value or a map stands for a list of one.
    pub fn values(&mut self, node: Option<&'a Node>) -> Vec<WrittenValue<'a>> {
        match node {
            Some(Node { kind: Kind::List(_), .. }) | None => self.each(node, Self::value),
            Some(single) => Vec::from_iter(self.value(single)),
        }
    }

    pub fn required_value(&mut self, fields: &Fields<'a>, key: &str) -> Option<WrittenValue<'a>> {
        let node = self.required(fields, key)?;
        self.value(node)
    }

    /// The value of `init`, if the map has one that fits.
    pub fn initial_value(&mut self, fields: &Fields<'a>, ty: Option<&Type>) -> Option<Value> {
        let written = self.value(fields.get("init")?)?;
        typed_value(ty?, &written, self.errors)
    }
}

/// Reads a value of this type, or reports why it does not fit.
pub fn typed_value(ty: &Type, written: &WrittenValue<'_>, errors: &mut Errors) -> Option<Value> {
    let span = written.span;
    let found = match (ty, &written.value) {
        (Type::Struct(own), Written::Map(pairs)) => {
            return Some(ty.pack(&field_values(own, pairs, span, errors)?));
        }
        (Type::Array(own), Written::List(items)) if items.len() == own.length as usize => {
            let values = items.iter().map(|item| typed_value(&own.element, item, errors));
            return Some(ty.pack(&values.collect::<Option<Vec<_>>>()?));
        }
        (_, Written::Single(text)) if !ty.is_composite() || is_packed(ty, text) => {
            return single_value(ty, text, span, errors);
        }
        (_, Written::Single(text)) => quoted(text),
        (_, Written::List(items)) => format!("a list of {}", items.len()),
        (_, Written::Map(_)) => "a map".into(),
    };
    let (wanted, help) = match ty {
        Type::Struct(own) => {
            ("a map".into(), format!("name each field, as in `{{{}: ...}}`", own.fields[0].name))
        }
        Type::Array(own) => (
            format!("a list of {}", counted(own.length, "element")),
            "give each value its own brackets, as in `data: [[1, 2], [3, 4]]`".into(),
        ),
        _ => ("a single value".to_owned(), "remove the brackets around it".into()),
    };
    errors.add(Code::WrongKind, span, format!("expected {wanted} for `{ty}`, found {found}"), help);
    None
}

/// Whether a number gives all the bits of a struct or an array. One that is decimal, or as short as
/// an element, is more likely an element that lacks its brackets.
fn is_packed(ty: &Type, text: &str) -> bool {
    let Some(digits) = text.strip_prefix("0x") else { return false };
    let bits = 4 * digits.replace('_', "").len();
    let Type::Array(own) = ty else { return true };
    bits > own.element.bits().next_multiple_of(4) as usize || bits >= ty.bits() as usize
}

fn single_value(ty: &Type, text: &str, span: Span, errors: &mut Errors) -> Option<Value> {
    let refuse = |error: ValueError| {
        let help = intended_number(text).map_or(error.accepted, |meant| did_you_mean(&meant));
        errors.add(Code::ValueDoesNotFit, span, error.problem, help);
    };
    ty.parse(text).map_err(refuse).ok()
}

/// In the order of the fields. None has a default, so that a test cannot overlook one.
fn field_values(
    ty: &Struct,
    pairs: &[(Word<'_>, WrittenValue<'_>)],
    span: Span,
    errors: &mut Errors,
) -> Option<Vec<Value>> {
    let names = || ty.fields.iter().map(|field| field.name.as_str());
    let mut values = vec![None; ty.fields.len()];
    for (place, (name, written)) in pairs.iter().enumerate() {
        let is_in_order = ty.fields.get(place).is_some_and(|field| field.name == name.value);
        let index = is_in_order.then_some(place);
        let Some(index) = index.or_else(|| names().position(|known| known == name.value)) else {
            errors.unknown(Code::UnknownName, name.span, "field", name.value, names());
            return None;
        };
        values[index] = Some(typed_value(&ty.fields[index].ty, written, errors)?);
    }
    if let Some((name, _)) = names().zip(&values).find(|(_, value)| value.is_none()) {
        let message = format!("a value of `{}` needs field `{name}`", ty.name);
        errors.add(Code::MissingKey, span, message, format!("add `{name}:` and its value"));
    }
    values.into_iter().collect()
}
