//! Types and values as text.

use std::fmt;

use num_bigint::BigUint;
use num_traits::Signed;

use super::Type;
use crate::value::Value;

impl Type {
    /// The value for a message: as a spec writes it, then as the bits that a waveform shows.
    pub fn show(&self, value: &Value) -> String {
        let bits = BigUint::from_bytes_le(&self.encode(value).unwrap_or_default());
        let is_plain = matches!(self, Self::Unsigned(_) | Self::Signed(_));
        if is_plain && bits.bits() > 64 && !value.integer().is_some_and(Signed::is_negative) {
            return format!("{bits:#x}");
        }
        format!("{} ({bits:#x})", self.written(value))
    }

    /// The value as a spec writes it. An enum value that has no name is its number.
    pub fn written(&self, value: &Value) -> String {
        let parts = |label: fn(&str) -> String| {
            let bytes = self.encode(value).unwrap_or_default();
            let parts = self.parts().into_iter();
            let parts =
                parts.map(|part| label(&part.path) + &part.ty.written(&part.decode(&bytes)));
            Vec::from_iter(parts).join(", ")
        };
        match (self, value.integer()) {
            (Self::F32, _) => format!("{:?}", value.to_f64() as f32),
            (Self::Struct(_), _) => format!("{{{}}}", parts(|path| format!("{}: ", &path[1..]))),
            (Self::Array(_), _) => format!("[{}]", parts(|_| String::new())),
            (Self::Enum(own), _) => own.name_of(value).map_or(value.to_string(), Into::into),
            (Self::Fixed(own), Some(raw)) => own.show(raw),
            _ => value.to_string(),
        }
    }

    /// Names the first field or element in which two values of a struct or an array differ.
    pub fn difference(&self, expected: &Value, found: &Value) -> Option<String> {
        if !self.is_composite() || expected == found {
            return None;
        }
        let bytes = [expected, found].map(|value| self.encode(value).unwrap_or_default());
        let in_leaf = self.leaves().into_iter().find_map(|leaf| {
            let [expected, found] = bytes.each_ref().map(|bytes| leaf.decode(bytes));
            let (kind, path) = match leaf.path.strip_prefix('.') {
                Some(path) => ("field", path),
                None => ("element", leaf.path.as_str()),
            };
            (expected != found).then(|| {
                let [expected, found] = [expected, found].map(|value| leaf.ty.show(&value));
                format!("{kind} `{path}` is {found}, and not {expected}")
            })
        });
        Some(in_leaf.unwrap_or("the fields are right, but the padding differs".into()))
    }
}

/// Its name in a spec.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Signed(bits) => write!(f, "i{bits}"),
            Self::Bool => f.write_str("bool"),
            Self::F32 => f.write_str("f32"),
            Self::F64 => f.write_str("f64"),
            Self::Pointer => f.write_str("pointer"),
            Self::Struct(own) => f.write_str(&own.name),
            Self::Array(own) => write!(f, "{}[{}]", own.element, own.length),
            Self::Enum(own) => f.write_str(&own.name),
            Self::Fixed(own) => f.write_str(&own.name),
        }
    }
}
