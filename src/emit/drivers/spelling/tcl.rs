//! Types as the Tcl driver's tables list them.

use crate::emit::drivers::types::{Kind, Shape};

impl Shape {
    /// A kind, a number of bits, and then whatever else that kind needs.
    pub fn tcl_type(&self) -> String {
        let (kind, bits) = (self.kind_name(), self.bits);
        let element = match (self.converted(), self.kind) {
            (Some(own), Kind::Struct) => format!("Struct {bits} {}", own.name),
            (Some(own), _) => format!("Enum {bits} {} {kind}", own.name),
            (None, _) => format!("{kind} {bits}"),
        };
        let arrays = self.lengths.iter().rev().zip(self.strides().rev());
        arrays.fold(element, |inner, (length, stride)| {
            format!("Array {} {length} {{{inner}}}", length * stride)
        })
    }
}
