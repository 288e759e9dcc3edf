//! One of the spec's own types, in the terms that every form of the datasheet lists.

use crate::design::regmap::position;
use crate::text::counted;
use crate::value::{Field, Type, Value};

#[derive(Default)]
pub struct Definition<'a> {
    /// Its name in the JSON.
    pub kind: &'static str,
    pub description: &'a str,
    /// The integer that holds an enum or fixed point.
    pub base: Option<&'a Type>,
    pub fields: Option<&'a [Field]>,
    pub values: Option<&'a [(String, Value)]>,
    pub fraction_bits: Option<u32>,
}

/// A line of a struct's layout. `field` is `None` for padding.
pub struct Extent<'a> {
    /// Such as `28:16`.
    pub position: String,
    pub field: Option<&'a Field>,
}

impl<'a> Definition<'a> {
    pub fn of(ty: &'a Type) -> Self {
        let named = |kind, description| Self { kind, description, ..Self::default() };
        match ty {
            Type::Struct(own) => {
                Self { fields: Some(&own.fields), ..named("struct", &own.description) }
            }
            Type::Enum(own) => Self {
                base: Some(&own.base),
                values: Some(&own.values),
                ..named("enum", &own.description)
            },
            Type::Fixed(own) => Self {
                base: Some(&own.base),
                fraction_bits: Some(own.fraction_bits),
                ..named("fixed", &own.description)
            },
            Type::Unsigned(_)
            | Type::Signed(_)
            | Type::Bool
            | Type::F32
            | Type::F64
            | Type::Pointer
            | Type::Array(_) => Self::default(),
        }
    }
}

/// Such as "struct of 29 bits". It is empty for a type that is not the spec's own.
pub fn summary(ty: &Type) -> String {
    match Definition::of(ty) {
        Definition { fields: Some(_), .. } => format!("struct of {}", counted(ty.bits(), "bit")),
        Definition { base: Some(base), fraction_bits: Some(bits), .. } => {
            format!("fixed point in {base}, with {}", counted(bits, "fraction bit"))
        }
        Definition { base: Some(base), .. } => format!("enum in {base}"),
        Definition { .. } => String::new(),
    }
}

/// A struct's fields and padding, from the lowest bit.
pub fn extents(ty: &Type) -> Vec<Extent<'_>> {
    let Some(fields) = Definition::of(ty).fields else { return Vec::new() };
    let mut fields = Vec::from_iter(fields);
    fields.sort_by_key(|field| field.offset);
    let padding = |start: u32, end: u32| {
        (start < end).then(|| Extent { position: position(start, end - start), field: None })
    };
    let (mut extents, mut next) = (Vec::new(), 0);
    for field in fields {
        extents.extend(padding(next, field.offset));
        extents
            .push(Extent { position: position(field.offset, field.ty.bits()), field: Some(field) });
        next = field.offset + field.ty.bits();
    }
    extents.extend(padding(next, ty.bits()));
    extents
}
