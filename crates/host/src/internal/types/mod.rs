//! The types of arguments, beats and globals, and how a value of each is encoded.

mod composite;
mod enumeration;
mod fixed;
mod show;

use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_traits::{One, ToPrimitive, Zero};

use super::messages::{counted, quoted};
pub use crate::value::MAX_BITS;
use crate::value::{Number, Value, ValueError};
pub use composite::{Array, Field, Part, Struct};
pub use enumeration::Enum;
pub use fixed::Fixed;

/// How many structs and arrays may lie inside one another.
pub const MAX_DEPTH: usize = 16;

/// YAML 1.2's spellings of a boolean.
pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Unsigned(u32),
    Signed(u32),
    Bool,
    F32,
    F64,
    Pointer,
    Struct(Arc<Struct>),
    Array(Arc<Array>),
    Enum(Arc<Enum>),
    Fixed(Arc<Fixed>),
}

impl Type {
    /// A built-in type.
    pub fn from_name(name: &str) -> Option<Self> {
        let width = |digits: &str| {
            let bits = digits.parse().ok().filter(|bits| (1..=MAX_BITS).contains(bits))?;
            (!digits.starts_with(['0', '+'])).then_some(bits)
        };
        match name {
            "bool" => Some(Self::Bool),
            "f32" => Some(Self::F32),
            "f64" => Some(Self::F64),
            "pointer" => Some(Self::Pointer),
            _ => match name.split_at_checked(1)? {
                ("u", digits) => width(digits).map(Self::Unsigned),
                ("i", digits) => width(digits).map(Self::Signed),
                _ => None,
            },
        }
    }

    /// A built-in type, one that `own` knows, or an array of either within the limits.
    pub fn resolve(name: &str, own: impl FnOnce(&str) -> Option<Self>) -> Option<Self> {
        let mut parts = name.split('[');
        let element = parts.next()?;
        parts.try_fold(Self::from_name(element).or_else(|| own(element))?, |element, rest| {
            let length: u32 = rest.strip_suffix(']')?.parse().ok()?;
            let fits = (1..=MAX_BITS / element.bits()).contains(&length);
            (fits && element.depth() < MAX_DEPTH)
                .then(|| Self::Array(Arc::new(Array { element, length })))
        })
    }

    pub fn bits(&self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => *bits,
            Self::Bool => 1,
            Self::F32 => 32,
            Self::F64 | Self::Pointer => 64,
            Self::Struct(own) => own.bits,
            Self::Array(own) => own.element.bits() * own.length,
            Self::Enum(own) => own.base.bits(),
            Self::Fixed(own) => own.base.bits(),
        }
    }

    /// The built-in type that has the same [`Value`] for the same bits.
    pub fn raw(&self) -> Self {
        match self {
            Self::Struct(_) | Self::Array(_) => Self::Unsigned(self.bits()),
            Self::Enum(own) => own.base.clone(),
            Self::Fixed(own) => own.base.clone(),
            built_in => built_in.clone(),
        }
    }

    /// Whether it is an integer in two's complement, or is held as one.
    pub fn is_signed(&self) -> bool {
        matches!(self.raw(), Self::Signed(_))
    }

    pub fn bytes(&self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Reads a single value as a spec writes it, and checks that it fits. For a struct or an array,
    /// that is its packed bits.
    pub fn parse(&self, text: &str) -> Result<Value, ValueError> {
        let value = match (self, boolean(text)) {
            (Self::F32 | Self::F64, _) => {
                self.parse_float(text).ok_or_else(|| self.does_not_fit(text))?
            }
            (Self::Enum(own), _) => return own.parse(text),
            (Self::Fixed(own), _) => return own.parse(text),
            (Self::Bool | Self::Unsigned(1), Some(flag)) => flag.into(),
            (Self::Bool, None) => text.parse().map_err(|_| self.does_not_fit(text))?,
            _ => text.parse()?,
        };
        self.encode(&value).map_err(|_| self.does_not_fit(text))?;
        Ok(value)
    }

    fn parse_float(&self, text: &str) -> Option<Value> {
        let digits = text.replace('_', "");
        let finite = match (text.to_ascii_lowercase().as_str(), self) {
            (".inf" | "+.inf", _) => return Some(f64::INFINITY.into()),
            ("-.inf", _) => return Some(f64::NEG_INFINITY.into()),
            (".nan", _) => return Some(f64::NAN.into()),
            // Going through an `f64` would round an `f32` twice.
            (_, Self::F32) => f64::from(digits.parse::<f32>().ok()?),
            _ => digits.parse().ok()?,
        };
        finite.is_finite().then(|| finite.into())
    }

    /// The value's bits, least significant byte first, with the padding of the last byte 0.
    pub fn encode(&self, value: &Value) -> Result<Vec<u8>, ValueError> {
        let does_not_fit = || self.does_not_fit(&value.to_string());
        let overflows = |float: f64| {
            float.is_infinite() && (value.integer().is_some() || value.to_f64().is_finite())
        };
        match self {
            Self::F32 if overflows(f64::from(value.to_f64() as f32)) => Err(does_not_fit()),
            Self::F64 if overflows(value.to_f64()) => Err(does_not_fit()),
            Self::F32 => Ok((value.to_f64() as f32).to_le_bytes().into()),
            Self::F64 => Ok(value.to_f64().to_le_bytes().into()),
            _ => {
                let (least, most) = self.range();
                let integer = value
                    .integer()
                    .filter(|&n| &least <= n && n <= &most)
                    .ok_or_else(does_not_fit)?;
                let mut bytes = (integer & self.mask()).to_bytes_le().1;
                bytes.resize(self.bytes(), 0);
                Ok(bytes)
            }
        }
    }

    /// Each value in turn, end to end.
    pub fn encode_all(
        &self,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Result<Vec<u8>, ValueError> {
        let encoded = values.into_iter().map(|value| self.encode(&value.into()));
        Ok(encoded.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The inverse of [`Self::encode`]. Bits above the type's width are ignored.
    pub fn decode(&self, bytes: &[u8]) -> Value {
        let bits = BigInt::from_bytes_le(Sign::Plus, bytes) & self.mask();
        match self {
            Self::F32 => f32::from_bits(bits.to_u32().unwrap_or_default()).into(),
            Self::F64 => f64::from_bits(bits.to_u64().unwrap_or_default()).into(),
            _ if self.is_signed() && bits.bit(u64::from(self.bits()) - 1) => {
                Value(Number::Integer(bits - (BigInt::one() << self.bits())))
            }
            _ => Value(Number::Integer(bits)),
        }
    }

    /// The value whose bits are all 0.
    pub fn zero(&self) -> Value {
        self.decode(&[])
    }

    fn mask(&self) -> BigInt {
        (BigInt::one() << self.bits()) - 1
    }

    fn range(&self) -> (BigInt, BigInt) {
        match self.raw() {
            Self::Signed(bits) => (-(BigInt::one() << (bits - 1)), self.mask() >> 1),
            _ => (BigInt::zero(), self.mask()),
        }
    }

    pub fn does_not_fit(&self, text: &str) -> ValueError {
        let accepted = match self {
            Self::Bool => "`true` or `false`".into(),
            Self::F32 | Self::F64 => {
                "a decimal number within its range, like `1.5` or `-2e-3`".into()
            }
            _ if self.bits() > 64 => format!("a whole number of {}", counted(self.bits(), "bit")),
            _ => format!("a whole number from {} to {}", self.range().0, self.range().1),
        };
        ValueError {
            problem: format!("{} does not fit `{self}`", quoted(text)),
            accepted: format!("`{self}` takes {accepted}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(type_name: &str, text: &str) -> Option<Vec<u8>> {
        let ty = Type::from_name(type_name).unwrap();
        let value = ty.parse(text).ok()?;
        let bytes = ty.encode(&value).unwrap();
        assert_eq!(ty.decode(&bytes), value, "{type_name} {text}");
        Some(bytes)
    }

    #[test]
    fn values_encode_to_their_little_endian_bits() {
        let cases: [(&str, &str, &[u8]); 13] = [
            ("u1", "true", &[1]),
            ("bool", "False", &[0]),
            ("u12", "0xA_BC", &[0xbc, 0x0a]),
            ("u8", "010", &[10]),
            ("u8", "0x_1f", &[0x1f]),
            ("i1", "-1", &[1]),
            ("i12", "-2048", &[0x00, 0x08]),
            ("i12", "-1", &[0xff, 0x0f]),
            ("u65", "18446744073709551617", &[1, 0, 0, 0, 0, 0, 0, 0, 1]),
            ("pointer", "0b1_0000_0000", &[0, 1, 0, 0, 0, 0, 0, 0]),
            ("f32", "1", &[0, 0, 0x80, 0x3f]),
            ("f32", "-.inf", &[0, 0, 0x80, 0xff]),
            ("f64", "-2.5", &[0, 0, 0, 0, 0, 0, 0x04, 0xc0]),
        ];
        for (ty, text, bytes) in cases {
            assert_eq!(encoded(ty, text).as_deref(), Some(bytes), "{ty} {text}");
        }
    }

    #[test]
    fn values_that_do_not_fit_are_refused() {
        let cases = [
            ("u8", "256"),
            ("u8", "-1"),
            ("u8", "1.5"),
            ("u8", "true"),
            ("u8", "++1"),
            ("u8", ""),
            ("i8", "128"),
            ("i8", "-129"),
            ("bool", "2"),
            ("bool", "yes"),
            ("bool", "tRuE"),
            ("f64", "infinity"),
            ("f32", "1e39"),
            ("f32", "0x3f800000"),
        ];
        for (ty, text) in cases {
            assert_eq!(encoded(ty, text), None, "{ty} {text}");
        }
        assert!(Type::F32.encode(&1e39.into()).is_err());
    }

    #[test]
    fn type_names_stay_within_the_limits() {
        assert_eq!(Type::from_name("i8192"), Some(Type::Signed(8192)));
        for name in ["u0", "u8193", "u08", "u+8", "u", "", "é8", "u99999999999999999999", "f16"] {
            assert_eq!(Type::from_name(name), None, "{name}");
        }
    }
}
