//! How each language spells a name and a type.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;

use super::doc::Doc;
use super::items::{Inputs, Kind, Spellings, Variable};
use crate::design::keywords;

impl Spellings {
    /// A keyword gains as many `_` as it takes to differ from its `neighbours`.
    pub fn new(name: &str, neighbours: &HashSet<&str>) -> Self {
        let escaped = |keywords: &[&str]| {
            let mut spelled = name.to_owned();
            while keywords.contains(&name) && neighbours.contains(spelled.as_str()) {
                spelled.push('_');
            }
            spelled
        };
        Self {
            c: format!("arg_{name}"),
            rust: escaped(keywords::RUST),
            python: escaped(keywords::PYTHON),
        }
    }
}

/// Camel case drops `_`, so a later kernel that differs only in those gains a number.
pub fn arguments_type(kernel: &str, uses: &mut HashMap<String, usize>) -> String {
    let name = format!("{}Args", kernel.to_upper_camel_case());
    match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => name,
        count => format!("{name}{count}"),
    }
}

impl Variable {
    /// Whether C holds it as an array of bytes.
    pub fn is_wide_in_c(&self) -> bool {
        self.bits > u64::BITS
    }

    /// For a wide value, the type of one element.
    pub fn c_type(&self) -> String {
        match self.kind {
            _ if self.is_wide_in_c() => "uint8_t".into(),
            Kind::Unsigned => format!("uint{}_t", self.container_bits()),
            Kind::Signed => format!("int{}_t", self.container_bits()),
            Kind::Bool => "bool".into(),
            Kind::Float => if self.bits == 32 { "float" } else { "double" }.into(),
        }
    }

    /// What follows the name in a C declaration.
    pub fn c_length(&self) -> String {
        if self.is_wide_in_c() { format!("[{}]", self.bytes()) } else { String::new() }
    }

    pub fn is_wide_in_rust(&self) -> bool {
        self.bits > u128::BITS
    }

    pub fn rust_type(&self) -> String {
        match self.kind {
            _ if self.is_wide_in_rust() => format!("[u8; {}]", self.bytes()),
            Kind::Unsigned => format!("u{}", self.container_bits()),
            Kind::Signed => format!("i{}", self.container_bits()),
            Kind::Bool => "bool".into(),
            Kind::Float => format!("f{}", self.bits),
        }
    }

    pub fn python_type(&self) -> &'static str {
        match self.kind {
            Kind::Unsigned | Kind::Signed => "int",
            Kind::Bool => "bool",
            Kind::Float => "float",
        }
    }

    /// As the fixed code of Python and Tcl knows it.
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Unsigned => "Unsigned",
            Kind::Signed => "Signed",
            Kind::Bool => "Bool",
            Kind::Float => "Float",
        }
    }

    fn container_bits(&self) -> u32 {
        self.bits.next_power_of_two().max(u8::BITS)
    }
}

impl Inputs {
    pub fn docs(&self) -> impl Iterator<Item = &Doc> {
        self.fields.iter().map(|field| &field.doc)
    }

    /// Long arrays have no `Default`.
    pub fn derives_default(&self) -> bool {
        !self.fields.iter().any(Variable::is_wide_in_rust)
    }
}
