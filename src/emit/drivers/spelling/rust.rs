//! Rust's names, types and statements.

use crate::emit::drivers::items::{Group, Variable};
use crate::emit::drivers::types::{Kind, Shape};
use crate::value::Value;

/// The variant that holds a number with no name.
pub const UNNAMED: &str = "Unnamed";

/// The types, traits and type parameters that the fixed code names.
#[rustfmt::skip]
pub const TYPES: &[&str] = &[
    "AsMut", "AsRef", "B", "Bus", "Bytes", "Copy", "Default", "Driver", "E", "Error", "Field", "FnMut",
    "From", "Kernel", "NdRange", "Option", "Place", "Result", "Self", "Sized",
];

impl Shape {
    fn is_wide_in_rust(&self) -> bool {
        self.bits > u128::BITS && self.kind != Kind::Struct
    }

    pub fn rust_type(&self) -> String {
        let element = match (&self.declared, self.kind) {
            (Some(own), _) => own.spelled.rust.clone(),
            _ if self.is_wide_in_rust() => format!("[u8; {}]", self.bytes()),
            (_, Kind::Unsigned | Kind::Struct) => format!("u{}", self.container_bits()),
            (_, Kind::Signed) => format!("i{}", self.container_bits()),
            (_, Kind::Bool) => "bool".into(),
            (_, Kind::Float) => format!("f{}", self.bits),
        };
        self.lengths.iter().rfold(element, |inner, length| format!("[{inner}; {length}]"))
    }

    /// A constant of this integer type, which is a pattern too.
    pub fn rust_constant(&self, number: &Value) -> String {
        match self.is_wide_in_rust() {
            true => format!("[{}]", self.byte_list(number)),
            false => number.to_string(),
        }
    }
}

impl Variable {
    /// Statements that add it to `words`, or return if it does not fit. It is the member of `owner`,
    /// which for a place is the whole expression. Within a struct, `words` is already borrowed.
    pub fn rust_put(&self, owner: &str, origin: &str) -> String {
        let whole = format!("{owner}{}", self.spelled.rust);
        let element =
            |depth: usize| depth.checked_sub(1).map_or(whole.clone(), |up| format!("item{up}"));
        let value = element(self.shape.lengths.len());
        let words = if origin.is_empty() { "&mut words" } else { "words" };
        let statement = match self.shape.kind {
            Kind::Struct => format!("{value}.pack({words}, {})?;", self.position(origin)),
            Kind::Unsigned | Kind::Signed | Kind::Bool | Kind::Float => {
                format!("{}.put({words}, {value})?;", self.rust_field(origin))
            }
        };
        self.shape.in_loops(&statement, (12, 4), |depth, _| {
            format!("for (i{depth}, &item{depth}) in {}.iter().enumerate() {{", element(depth))
        })
    }

    /// An expression that takes it from `words`.
    pub fn rust_get(&self, origin: &str) -> String {
        let words = if origin.is_empty() { "&words" } else { "words" };
        let element = match (self.shape.kind, &self.shape.declared) {
            (Kind::Struct, Some(own)) => {
                format!("{}::unpack({words}, {})", own.spelled.rust, self.position(origin))
            }
            _ => format!("{}.get({words})", self.rust_field(origin)),
        };
        let depths = 0..self.shape.lengths.len();
        depths.rfold(element, |inner, depth| format!("::core::array::from_fn(|i{depth}| {inner})"))
    }

    pub fn rust_field(&self, origin: &str) -> String {
        let constructor = if self.shape.is_signed() { "signed" } else { "new" };
        let (name, at, bits) = (&self.name, self.position(origin), self.shape.bits);
        format!("Field::{constructor}(\"{name}\", {at}, {bits})")
    }
}

impl Group {
    /// Long arrays have no `Default`, and a derived one would ignore an `init`.
    pub fn derives_default(&self) -> bool {
        let has_array = |field: &Variable| field.shape.is_array() || field.shape.is_wide_in_rust();
        !self.has_init() && !self.fields.iter().any(has_array)
    }
}
