//! The `types` of a design's JSON. Each may use only those before it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::node::{Node, Result};
use crate::internal::types::{Enum, Field, Fixed, MAX_BITS, MAX_DEPTH, Struct, Type};

#[derive(Default)]
pub struct Types<'a> {
    pub all: Vec<Type>,
    by_name: BTreeMap<&'a str, Type>,
}

impl<'a> Types<'a> {
    pub fn read(root: &Node<'a>) -> Result<Self> {
        let mut types = Self::default();
        for (name, node) in root.named_if_any("types")? {
            let ty = types.definition(name, &node)?;
            check_bits(&node, &ty)?;
            if ty.depth() > MAX_DEPTH {
                return node.error(format!("is nested deeper than {MAX_DEPTH}"));
            }
            types.by_name.insert(name, ty.clone());
            types.all.push(ty);
        }
        Ok(types)
    }

    /// The type that an object's `type` key names.
    pub fn of(&self, user: &Node<'_>) -> Result<Type> {
        let node = user.get("type")?;
        let ty = Type::resolve(node.text()?, |name| self.by_name.get(name).cloned());
        ty.map_or_else(|| node.unknown(), Ok)
    }

    fn definition(&self, name: &str, node: &Node<'_>) -> Result<Type> {
        let (name, description) = (name.into(), node.get("description")?.text()?.into());
        let (kind, limit) = (node.get("kind")?, MAX_BITS.into());
        Ok(match kind.text()? {
            "struct" => {
                let bits = node.get("bits")?.number(limit)? as u32;
                let fields = self.fields(node, bits)?;
                Type::Struct(Arc::new(Struct { name, description, fields, bits }))
            }
            "enum" => {
                let base = self.integer(node)?;
                let value = |(name, item): (&str, Node<'_>)| {
                    let number = item.get("value")?;
                    let value = base.parse(number.text()?);
                    Ok((name.into(), value.or_else(|error| number.error(error.problem))?))
                };
                let values = node.named("values")?.into_iter().map(value).collect::<Result<_>>()?;
                Type::Enum(Arc::new(Enum { name, description, base, values }))
            }
            "fixed" => {
                let fraction_bits = node.get("fraction_bits")?.number(limit)? as u32;
                let base = self.integer(node)?;
                Type::Fixed(Arc::new(Fixed { name, description, base, fraction_bits }))
            }
            _ => return kind.unknown(),
        })
    }

    fn integer(&self, node: &Node<'_>) -> Result<Type> {
        match self.of(node)? {
            ty @ (Type::Unsigned(_) | Type::Signed(_)) => Ok(ty),
            _ => node.get("type")?.error("must be an integer type"),
        }
    }

    fn fields(&self, node: &Node<'_>, bits: u32) -> Result<Vec<Field>> {
        let (mut fields, mut is_used) = (Vec::new(), vec![false; bits as usize]);
        for (name, item) in node.named("fields")? {
            let (ty, offset) = (self.of(&item)?, item.get("offset")?.number(MAX_BITS.into())?);
            check_bits(&item, &ty)?;
            match is_used.get_mut(offset as usize..offset as usize + ty.bits() as usize) {
                Some(own) if !own.contains(&true) => own.fill(true),
                _ => return item.error("overlaps another field, or lies outside its struct"),
            }
            let description = item.get("description")?.text()?.into();
            fields.push(Field { name: name.into(), description, ty, offset: offset as u32 });
        }
        if fields.is_empty() { node.error("has no fields") } else { Ok(fields) }
    }
}

fn check_bits(node: &Node<'_>, ty: &Type) -> Result<()> {
    let bits = node.get("bits")?;
    match bits.number(u64::MAX)? == u64::from(ty.bits()) {
        true => Ok(()),
        false => bits.error(format!("must be {}", ty.bits())),
    }
}
