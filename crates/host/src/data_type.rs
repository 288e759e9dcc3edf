//! Builds and takes apart the values of a spec's types.

use std::fmt;

use num_bigint::BigUint;

use crate::internal::messages::{counted, no_such};
use crate::internal::types::{Part, Type};
use crate::{Error, Value};

/// A type of a design, from [`RegisterMap::data_type`](crate::RegisterMap::data_type).
///
/// A [`Value`] is always one number: the packed bits of a struct or an array, the number of an enum,
/// or the raw integer of fixed point. This converts between that and names, paths and decimals. A
/// **path** names a part at any depth, as in `gain`, `taps[2]` or `[0].x`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataType(pub(crate) Type);

impl DataType {
    /// Its width, with any padding.
    pub fn bits(&self) -> u32 {
        self.0.bits()
    }

    /// For fixed point, how many bits follow the point.
    pub fn fraction_bits(&self) -> Option<u32> {
        if let Type::Fixed(own) = &self.0 { Some(own.fraction_bits) } else { None }
    }

    /// The paths of its own fields or elements, in order.
    pub fn paths(&self) -> Vec<String> {
        self.0.parts().iter().map(|part| part.title().into()).collect()
    }

    /// The type of a field or an element.
    ///
    /// # Errors
    ///
    /// It has no such part.
    pub fn part(&self, path: &str) -> Result<Self, Error> {
        Ok(Self(self.find(path)?.ty.clone()))
    }

    /// A value from its parts, in any order. Padding is 0.
    ///
    /// # Errors
    ///
    /// A path is unknown, a value does not fit, or a field is missing or is given twice.
    pub fn pack(&self, parts: &[(&str, Value)]) -> Result<Value, Error> {
        let (mut bits, mut is_given) = (BigUint::ZERO, vec![false; self.bits() as usize]);
        for (path, value) in parts {
            let part = self.find(path)?;
            let own = &mut is_given[part.bits().start as usize..part.bits().end as usize];
            if own.contains(&true) {
                return Err(Error::refused(format!("`{path}` of `{self}` is given twice")));
            }
            own.fill(true);
            bits |= BigUint::from_bytes_le(&encode(part.ty, path, value)?) << part.offset;
        }
        match self.0.leaves().iter().find(|leaf| !is_given[leaf.offset as usize]) {
            Some(leaf) => Err(Error::refused(format!("`{}` of `{self}` is missing", leaf.title()))),
            None => Ok(self.0.decode(&bits.to_bytes_le())),
        }
    }

    /// A value from all its own fields or elements, in order.
    ///
    /// # Errors
    ///
    /// There are too few or too many, or one does not fit.
    pub fn pack_in_order(
        &self,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Result<Value, Error> {
        let (parts, values) = (self.0.parts(), Vec::from_iter(values.into_iter().map(Into::into)));
        if parts.len() != values.len() || parts.is_empty() {
            let (own, given) = (counted(parts.len(), "part"), values.len());
            return Err(Error::refused(format!("`{self}` has {own}, and {given} were given")));
        }
        for (part, value) in parts.iter().zip(&values) {
            encode(part.ty, part.title(), value)?;
        }
        Ok(self.0.pack(&values))
    }

    /// One field or element of a value.
    ///
    /// # Errors
    ///
    /// The path is unknown, or the value does not fit this type.
    pub fn get(&self, value: &Value, path: &str) -> Result<Value, Error> {
        Ok(self.find(path)?.decode(&encode(&self.0, &self.to_string(), value)?))
    }

    /// Reads one word as a spec writes it: the name of an enum's value, or a number. A decimal for
    /// fixed point is rounded to the nearest value.
    ///
    /// # Errors
    ///
    /// It is no value of this type.
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        self.0.parse(text).map_err(|reason| Error::Value { name: self.to_string(), reason })
    }

    /// A value as a spec writes it, such as `run`, `-1.5` or `{x: 1, taps: [2, 3]}`. An enum value
    /// that has no name is its number.
    ///
    /// # Errors
    ///
    /// The value does not fit this type.
    pub fn format(&self, value: &Value) -> Result<String, Error> {
        encode(&self.0, &self.to_string(), value).map(|_| self.0.written(value))
    }

    fn find(&self, path: &str) -> Result<Part<'_>, Error> {
        let mut found = Part { path: String::new(), ty: &self.0, offset: 0 };
        let dotted = if path.starts_with('[') { path.into() } else { format!(".{path}") };
        let mut rest = dotted.as_str();
        while let Some(after_mark) = rest.get(1..) {
            let step = &rest[..after_mark.find(['.', '[']).map_or(rest.len(), |end| end + 1)];
            let parts = found.ty.parts();
            let Some(part) = parts.iter().find(|part| part.path == step) else {
                let kind = format!("part of `{}` named", found.ty);
                let message =
                    no_such(&kind, step.trim_start_matches('.'), parts.iter().map(Part::title));
                return Err(Error::Unknown { name: path.into(), message });
            };
            found = Part { offset: found.offset + part.offset, ..part.clone() };
            rest = &rest[step.len()..];
        }
        Ok(found)
    }
}

fn encode(ty: &Type, name: &str, value: &Value) -> Result<Vec<u8>, Error> {
    ty.encode(value).map_err(|reason| Error::Value { name: name.into(), reason })
}

/// Its name in the spec.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
