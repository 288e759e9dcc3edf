//! How each language spells a name, a type, and the code that packs a value.

mod c;
mod c_words;
mod python;
mod rust;
mod tcl;

use std::collections::HashSet;

use heck::ToUpperCamelCase;

use super::types::{Kind, Shape};
use crate::Design;
use crate::design::keywords;
use crate::value::{Struct, Type, Value};
pub use rust::UNNAMED;

/// A name in each language. Tcl takes any name as it is.
#[derive(Clone, Default)]
pub struct Spellings {
    pub c: String,
    pub rust: String,
    pub python: String,
}

/// The names that a design's drivers declare for its kernels and types.
pub struct Names {
    /// By kernel.
    pub arguments: Vec<Spellings>,
    pub results: Vec<Spellings>,
    /// By type.
    pub types: Vec<Spellings>,
    /// By type: an enum's values, or the fraction bits of fixed point.
    pub constants: Vec<Vec<Spellings>>,
    c_scope: c::Scope,
    /// A member that is named like a type would hide it from the members after it, and a macro
    /// would replace one.
    c_declared: HashSet<String>,
    python_types: HashSet<String>,
}

impl Spellings {
    /// The members of a kernel's arguments or results. In C they always have a prefix.
    pub fn of_registers(names: &[&str], c_prefix: &str) -> Vec<Self> {
        let escaped =
            |keywords: &[&str]| underscored(owned(names), |name| keywords.contains(&name));
        let c = names.iter().map(|name| format!("{c_prefix}{name}")).collect();
        Self::zip(c, escaped(keywords::RUST), escaped(keywords::PYTHON))
    }

    fn zip(c: Vec<String>, rust: Vec<String>, python: Vec<String>) -> Vec<Self> {
        let all = c.into_iter().zip(rust).zip(python);
        all.map(|((c, rust), python)| Self { c, rust, python }).collect()
    }
}

impl Names {
    pub fn new(design: &Design) -> Self {
        let (name, kernels, c_scope) = (&design.name, &design.kernels, c::Scope::new(design));
        let type_names = Vec::from_iter(design.types.iter().map(Type::to_string));
        let groups = ["args", "results"].into_iter();
        let groups = groups.flat_map(|group| kernels.iter().map(move |own| (group, &own.name)));

        let mut c =
            Vec::from_iter(groups.clone().map(|(group, own)| format!("{name}_{group}_{own}")));
        let c_constants = design.types.iter().flat_map(|ty| {
            constants_of(ty).into_iter().map(move |own| format!("{name}_{ty}_{own}").to_uppercase())
        });
        let wanted = type_names.iter().map(|ty| format!("{name}_{ty}")).chain(c_constants);
        let mut c_names = underscored(wanted.collect(), |name| c_scope.reserves(name)).into_iter();
        c.extend(c_names.by_ref().take(type_names.len()));

        let camel =
            groups.map(|(group, own)| own.to_upper_camel_case() + &group.to_upper_camel_case());
        let camel =
            Vec::from_iter(camel.chain(type_names.iter().map(|ty| ty.to_upper_camel_case())));
        let [rust, python] = [rust::TYPES, python::TYPES].map(|own| numbered(camel.clone(), own));
        let mut arguments = Spellings::zip(c, rust, python);
        let types = arguments.split_off(2 * kernels.len());
        let results = arguments.split_off(kernels.len());

        let constants = design.types.iter().map(|ty| {
            let own = constants_of(ty);
            let c = c_names.by_ref().take(own.len()).collect();
            if !matches!(ty, Type::Enum(_)) {
                // No two types differ only in case, and nothing else ends like this.
                let shared =
                    Vec::from_iter(own.iter().map(|it| format!("{ty}_{it}").to_uppercase()));
                return Spellings::zip(c, shared.clone(), shared);
            }
            let rust = own.iter().map(|value| value.to_upper_camel_case()).collect();
            let python = own.iter().map(|value| value.to_uppercase()).collect();
            Spellings::zip(c, numbered(rust, &["Self", UNNAMED]), python)
        });
        let constants = Vec::from_iter(constants);
        Self {
            c_declared: types
                .iter()
                .chain(constants.iter().flatten())
                .map(|it| it.c.clone())
                .collect(),
            python_types: types.iter().map(|ty| ty.python.clone()).collect(),
            arguments,
            results,
            types,
            constants,
            c_scope,
        }
    }

    pub fn of_fields(&self, ty: &Struct) -> Vec<Spellings> {
        let names = || Vec::from_iter(ty.fields.iter().map(|field| field.name.clone()));
        let in_python = |name: &str| {
            keywords::PYTHON.contains(&name)
                || python::MEMBERS.contains(&name)
                || self.python_types.contains(name)
        };
        Spellings::zip(
            underscored(names(), |name| {
                self.c_scope.reserves(name) || self.c_declared.contains(name)
            }),
            underscored(names(), |name| keywords::RUST.contains(&name)),
            underscored(names(), in_python),
        )
    }
}

fn constants_of(ty: &Type) -> Vec<&str> {
    match ty {
        Type::Enum(own) => own.values.iter().map(|(name, _)| name.as_str()).collect(),
        _ => Vec::from_iter(matches!(ty, Type::Fixed(_)).then_some("fraction_bits")),
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

/// A name that is reserved, or that an earlier one has, gains as many `_` as it takes.
fn underscored(wanted: Vec<String>, is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    distinct(wanted, is_reserved, |name, attempt| name.to_owned() + &"_".repeat(attempt))
}

/// Camel case has no `_`, so such a name gains a number instead.
fn numbered(wanted: Vec<String>, reserved: &[&str]) -> Vec<String> {
    distinct(
        wanted,
        |name| reserved.contains(&name),
        |name, attempt| format!("{name}{}", attempt + 1),
    )
}

/// Every name that can stay as it is does so, before any other is changed.
fn distinct(
    mut names: Vec<String>,
    is_reserved: impl Fn(&str) -> bool,
    changed: impl Fn(&str, usize) -> String,
) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut claim = |name: &String| !is_reserved(name) && taken.insert(name.clone());
    for name in Vec::from_iter(names.iter_mut().filter(|name| !claim(name))) {
        let free = (1..).map(|attempt| changed(name, attempt)).find(&mut claim);
        *name = free.expect("there is no last attempt");
    }
    names
}

impl Shape {
    /// The bytes of a wide element.
    fn bytes(&self) -> u32 {
        self.bits.div_ceil(8)
    }

    fn container_bits(&self) -> u32 {
        self.bits.next_power_of_two().max(u8::BITS)
    }

    /// As the fixed code of Python and Tcl knows it.
    fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Unsigned => "Unsigned",
            Kind::Signed => "Signed",
            Kind::Bool => "Bool",
            Kind::Float => "Float",
            Kind::Struct => "Struct",
        }
    }

    /// A wide number as a list of its bytes, zero- or sign-extended.
    fn byte_list(&self, number: &Value) -> String {
        let extended = if self.is_signed() { Type::Signed } else { Type::Unsigned };
        let bytes = extended(8 * self.bytes()).encode(number).unwrap_or_default();
        Vec::from_iter(bytes.iter().map(u8::to_string)).join(", ")
    }

    /// `[i0][i1]`
    fn indexes(&self) -> String {
        (0..self.lengths.len()).map(|depth| format!("[i{depth}]")).collect()
    }

    /// A statement within a loop for each array. `head` is given the loop's depth and length.
    fn in_loops(
        &self,
        statement: &str,
        (indent, step): (usize, usize),
        head: impl Fn(usize, u32) -> String,
    ) -> String {
        let line = |depth: usize, text: &str| format!("{:1$}{text}", "", indent + step * depth);
        let depths = 0..self.lengths.len();
        let heads = depths.clone().map(|depth| line(depth, &head(depth, self.lengths[depth])));
        let ends = depths.clone().rev().map(|depth| line(depth, "}"));
        Vec::from_iter(heads.chain([line(depths.end, statement)]).chain(ends)).join("\n")
    }
}
