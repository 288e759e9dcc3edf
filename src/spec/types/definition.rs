//! One entry of `types`: a struct, an enum or a fixed-point type.

use std::collections::HashMap;
use std::sync::Arc;

use crate::diagnostic::Code;
use crate::spec::reader::{Fields, Reader};
use crate::spec::shape::{DESCRIPTION, Form, Key, NAME, Presence, Shape, TYPE};
use crate::spec::yaml::Node;
use crate::spec::{Index, Word, typed_value};
use crate::text::counted;
use crate::value::{Enum, Field, Fixed, MAX_BITS, Struct, Type};

/// Each value of an enum is a few lines in every driver.
const MAX_VALUES: usize = 4096;

pub const DEFINITION: Shape = Shape {
    what: "a type",
    example: "{name: iq, fields: [{name: x, type: i16}, {name: y, type: i16}]}",
    keys: &[
        NAME,
        DESCRIPTION,
        Key::new(
            "fields",
            Form::List(&Form::Map(&FIELD)),
            "Makes it a struct. The first field is in the lowest bits.",
        )
        .alternative(),
        Key::new("bits", Form::Integer(1, MAX_BITS as u64), "Pads a struct to this width.")
            .only_with("fields"),
        Key {
            presence: Presence::Optional,
            about: "The integer type that holds an enum or a fixed-point number.",
            ..TYPE
        },
        Key::new(
            "values",
            Form::ByName(&Form::Number),
            "Makes it an enum: a number for each name.",
        )
        .alternative()
        .only_with("type"),
        Key::new(
            "fraction_bits",
            Form::Integer(0, MAX_BITS as u64),
            "Makes it fixed point, with this many bits after the point.",
        )
        .alternative()
        .only_with("type"),
    ],
};

const FIELD: Shape = Shape {
    what: "a field",
    example: "{name: x, type: i16}",
    keys: &[
        NAME,
        TYPE,
        DESCRIPTION,
        Key::new(
            "offset",
            Form::Integer(0, MAX_BITS as u64 - 1),
            "The position of its lowest bit. By default it follows the field before it.",
        ),
    ],
};

pub(super) fn read<'a>(
    reader: &mut Reader<'a, '_>,
    name: &Word<'a>,
    entry: &Fields<'a>,
) -> Option<Type> {
    let kinds = [("fields", "bits"), ("values", "type"), ("fraction_bits", "type")];
    let Some((kind, companion)) = kinds.into_iter().find(|(key, _)| entry.get(key).is_some())
    else {
        let message = format!("type `{}` needs `fields`, `values` or `fraction_bits`", name.value);
        let help = "a struct has `fields`, an enum `type` and `values`, and fixed point `type` and `fraction_bits`";
        reader.errors.add(Code::MissingKey, entry.span, message, help);
        return None;
    };
    for key in DEFINITION.names() {
        let is_allowed = [NAME.name, DESCRIPTION.name, kind, companion].contains(&key);
        if let Some(span) = entry.key_span(key).filter(|_| !is_allowed) {
            let message = format!("a type with `{kind}` has no `{key}`");
            reader.errors.add(Code::KeyOutOfPlace, span, message, "remove one of the two");
        }
    }
    let description = reader.description(entry).to_owned();
    if kind == "fields" {
        return read_struct(reader, name, description, entry);
    }
    let (name, base) = (name.value.into(), integer_type(reader, entry)?);
    if kind == "values" {
        return read_enum(reader, Enum { name, description, base, values: Vec::new() }, entry);
    }
    let fraction_bits = reader.optional_integer(entry, kind)? as u32;
    Some(Type::Fixed(Arc::new(Fixed { name, description, base, fraction_bits })))
}

fn integer_type<'a>(reader: &mut Reader<'a, '_>, entry: &Fields<'a>) -> Option<Type> {
    let ty = reader.data_type(entry)?;
    if !matches!(ty, Type::Unsigned(_) | Type::Signed(_)) {
        let message = format!("an enum or a fixed-point number cannot be held in `{ty}`");
        let help = "use an integer type, such as `u8` or `i16`";
        reader.errors.add(Code::UnknownType, entry.get("type")?.span, message, help);
        return None;
    }
    Some(ty)
}

fn read_enum<'a>(reader: &mut Reader<'a, '_>, mut ty: Enum, entry: &Fields<'a>) -> Option<Type> {
    let node = entry.get("values")?;
    let pairs = reader.values_by_name(node, "numbers by name", "{idle: 0, busy: 1}")?;
    if !(1..=MAX_VALUES).contains(&pairs.len()) {
        let message = format!("enum `{}` has {}", ty.name, counted(pairs.len(), "value"));
        reader.errors.add(Code::EnumValues, node.span, message, format!("list 1 to {MAX_VALUES}"));
        return None;
    }
    Index::new("value", pairs.iter().map(|(name, _)| name), reader.errors);
    let mut first_uses = HashMap::new();
    for (name, written) in &pairs {
        reader.check_name(name);
        let value = typed_value(&ty.base, written, reader.errors)?;
        if let Some(first) = first_uses.insert(value.clone(), name) {
            let message = format!("`{}` and `{}` are both {value}", first.value, name.value);
            let help = "give each name a number of its own";
            reader.errors.clash(Code::EnumValues, [first.span, name.span], message, help);
        }
        ty.values.push((name.value.into(), value));
    }
    Some(Type::Enum(Arc::new(ty)))
}

fn read_struct<'a>(
    reader: &mut Reader<'a, '_>,
    name: &Word<'a>,
    description: String,
    entry: &Fields<'a>,
) -> Option<Type> {
    let list = reader.filled_list(entry, "fields");
    let (nodes, mut next) = (reader.list(list).iter(), 0);
    let read = Vec::from_iter(nodes.map(|node| read_field(reader, node, &mut next)));
    let (names, fields): (Vec<_>, Vec<_>) = read.into_iter().collect::<Option<_>>()?;
    Index::new("field", names.iter(), reader.errors);
    let end = |field: &Field| field.offset + field.ty.bits();

    let mut by_offset = Vec::from_iter(fields.iter().zip(&names));
    by_offset.sort_by_key(|(field, _)| field.offset);
    let overlap = by_offset.array_windows().find(|[(low, _), (high, _)]| end(low) > high.offset);
    if let Some([(low, low_name), (high, high_name)]) = overlap {
        let message =
            format!("fields `{}` and `{}` overlap in bit {}", low.name, high.name, high.offset);
        let help = format!("`{}` ends at bit {}; move one of them", low.name, end(low) - 1);
        reader.errors.clash(Code::TypeLayout, [low_name.span, high_name.span], message, help);
        return None;
    }
    let mut bits = end(by_offset.last()?.0);
    if let Some(stated) = reader.located_integer(entry, "bits") {
        if stated.value < u64::from(bits) {
            let message = format!("the fields of `{}` take {}", name.value, counted(bits, "bit"));
            let help = format!("use {bits} or more, or remove `bits`");
            reader.errors.add(Code::TypeLayout, stated.span, message, help);
        }
        bits = bits.max(stated.value as u32);
    }
    let ty = Struct { name: name.value.into(), description, fields, bits };
    reader.within_limits(Type::Struct(Arc::new(ty)), bits.into(), name)
}

/// `next` is the bit after the field before it.
fn read_field<'a>(
    reader: &mut Reader<'a, '_>,
    node: &'a Node,
    next: &mut u32,
) -> Option<(Word<'a>, Field)> {
    let entry = reader.fields(node, &FIELD)?;
    let (name, ty) = (reader.required_name(&entry), reader.data_type(&entry));
    let offset = reader.optional_integer(&entry, "offset").map_or(*next, |offset| offset as u32);
    let (name, ty, description) = (name?, ty?, reader.description(&entry).into());
    *next = offset + ty.bits();
    Some((name.clone(), Field { name: name.value.into(), description, ty, offset }))
}
