//! The spec as the user wrote it, with the place of every name.
//!
//! This stage checks each value alone. Whatever relates two values belongs to [`crate::design`].
//! Reading carries on past a fault: a part that could not be read is `None`, or left out.

pub mod kernel;
pub mod pipe;
mod reader;
pub mod script;
pub mod yaml;

use crate::diagnostic::Faults;
use crate::text::Located;
use reader::{Reader, Shape};
use yaml::Node;

/// A single value's text, borrowed from the YAML tree.
pub type Word<'a> = Located<&'a str>;

pub struct Spec<'a> {
    pub name: Option<Word<'a>>,
    pub finish_counter_bits: u32,
    pub kernels: Vec<kernel::Kernel<'a>>,
    pub pipes: Vec<pipe::Pipe<'a>>,
    pub tests: Vec<script::Test<'a>>,
}

const SPEC: Shape = Shape {
    what: "a spec",
    example: "name: my_ip",
    keys: &["name", "csr", "kernels", "pipes", "tests"],
    unsupported: &["globals", "board", "ports"],
};

const CSR: Shape = Shape {
    what: "the `csr` settings",
    example: "{finish_counter_bits: 8}",
    keys: &["version", "bus", "data_width", "readback", "readback_ram", "finish_counter_bits"],
    unsupported: &[],
};

pub fn read<'a>(root: &'a Node, text: &'a str, faults: &mut Faults) -> Option<Spec<'a>> {
    let reader = &mut Reader { text, faults };
    let fields = reader.fields(root, &SPEC)?;
    let spec = Spec {
        name: reader.required_name(&fields),
        finish_counter_bits: fields.get("csr").and_then(|node| read_csr(reader, node)).unwrap_or(8),
        kernels: reader.each(fields.get("kernels"), kernel::read),
        pipes: reader.each(fields.get("pipes"), pipe::read),
        tests: reader.each(fields.get("tests"), script::read),
    };
    Some(spec)
}

/// Returns `finish_counter_bits`, the one setting that offers a choice so far.
fn read_csr<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<u32> {
    let fields = reader.fields(node, &CSR)?;
    reader.only_default(&fields, "version", "5", &["3", "4"]);
    reader.only_default(&fields, "bus", "avalon_mm", &["axi4_lite"]);
    reader.only_default(&fields, "data_width", "64", &["32"]);
    reader.only_default(&fields, "readback", "false", &["true"]);
    // It only permits a RAM for read-back, so with no read-back both values hold.
    reader.flag(&fields, "readback_ram");
    reader.optional_integer(&fields, "finish_counter_bits", 2..=32).map(|bits| bits as u32)
}
