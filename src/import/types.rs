//! The spec's `types`, from the packed types of ports.

use super::names::{Names, legal};
use crate::value::Type;
use crate::verilog::{PackedType, Parts};

/// A spec allows no more in one enum.
const MAX_VALUES: usize = 4096;

#[derive(PartialEq)]
pub enum Definition {
    /// The name and the type of each field, from the lowest bits up.
    Struct(Vec<(String, String)>),
    Enum {
        base: String,
        values: Vec<(String, i64)>,
    },
}

#[derive(Default)]
pub struct Types {
    /// Each comes after the types that it contains.
    pub defined: Vec<(String, Definition)>,
    names: Names,
}

fn integer(ty: &PackedType) -> String {
    format!("{}{}", if ty.is_signed { 'i' } else { 'u' }, ty.bits)
}

impl Types {
    /// The type as a spec writes it. `hint` names a struct or an enum that has no `typedef`.
    pub fn of(&mut self, ty: &PackedType, hint: &str) -> String {
        match &ty.parts {
            Parts::Bits if ty.bits == 1 && !ty.is_signed => "bool".into(),
            Parts::Bits => integer(ty),
            Parts::Elements(element) => {
                format!("{}[{}]", self.of(element, hint), ty.bits / element.bits)
            }
            Parts::Members { name, members } => {
                let members = members.iter().map(|(name, ty)| (name.as_str(), ty));
                let fields = self.fields(members);
                self.define(name.as_deref(), hint, Definition::Struct(fields))
            }
            Parts::Values { name, values } => {
                let mut numbers = Vec::from_iter(values.iter().map(|(_, number)| number));
                numbers.sort();
                numbers.dedup();
                if numbers.len() != values.len() || values.len() > MAX_VALUES {
                    return integer(ty);
                }
                let mut names = Names::default();
                let values = values.iter().map(|(name, it)| (names.fresh(name, "value"), *it));
                let definition = Definition::Enum { base: integer(ty), values: values.collect() };
                self.define(name.as_deref(), hint, definition)
            }
        }
    }

    /// A struct of several ports, and the name of each one's field.
    pub fn of_ports<'a>(
        &mut self,
        ports: impl Iterator<Item = (&'a str, &'a PackedType)>,
        hint: &str,
    ) -> (String, Vec<String>) {
        let fields = self.fields(ports);
        let names = fields.iter().map(|(name, _)| name.clone()).collect();
        (self.define(None, hint, Definition::Struct(fields)), names)
    }

    fn fields<'a>(
        &mut self,
        members: impl Iterator<Item = (&'a str, &'a PackedType)>,
    ) -> Vec<(String, String)> {
        let mut names = Names::default();
        members.map(|(name, ty)| (names.fresh(name, "field"), self.of(ty, name))).collect()
    }

    fn define(&mut self, typedef: Option<&str>, hint: &str, definition: Definition) -> String {
        let wanted = legal(&typedef.map_or_else(|| format!("{hint}_t"), String::from), "type");
        let is_same = |(name, known): &&(String, Definition)| {
            *known == definition && (typedef.is_none() || name.starts_with(&wanted))
        };
        if let Some((name, _)) = self.defined.iter().find(is_same) {
            return name.clone();
        }
        let suffix = if Type::from_name(&wanted).is_some() { "_t" } else { "" };
        let name = self.names.fresh(&(wanted + suffix), "type");
        self.defined.push((name.clone(), definition));
        name
    }
}
