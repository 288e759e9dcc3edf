//! The spec's own types: the bits of each field, and the number of each name.

use super::prose::Description;
use super::{Link, ids};
use crate::emit::datasheet::definition::{Definition, Extent, extents, summary};
use crate::value::Type;

pub struct TypeSection {
    pub id: String,
    pub name: String,
    pub summary: String,
    pub description: Description,
    pub fields: Vec<FieldRow>,
    /// Each number with its name.
    pub values: Vec<(String, String)>,
}

pub struct FieldRow {
    pub position: String,
    /// Empty for padding.
    pub name: String,
    pub ty: Link,
    pub description: Description,
}

pub fn section(ty: &Type) -> TypeSection {
    let Definition { description, values, .. } = Definition::of(ty);
    let row = |Extent { position, field }| FieldRow {
        position,
        name: field.map_or(String::new(), |field| field.name.clone()),
        ty: field.map_or(Link { id: None, text: String::new() }, |field| link(&field.ty)),
        description: Description::new(field.map_or("", |field| &field.description)),
    };
    let values =
        values.into_iter().flatten().map(|(name, value)| (value.to_string(), name.clone()));
    TypeSection {
        id: ids::own_type(&ty.to_string()),
        name: ty.to_string(),
        summary: summary(ty),
        description: Description::new(description),
        fields: extents(ty).into_iter().map(row).collect(),
        values: values.collect(),
    }
}

/// Its name, which leads to its section, or for an array to its element's.
pub fn link(ty: &Type) -> Link {
    let mut element = ty;
    while let Type::Array(own) = element {
        element = &own.element;
    }
    let is_own = !Definition::of(element).kind.is_empty();
    Link { id: is_own.then(|| ids::own_type(&element.to_string())), text: ty.to_string() }
}
