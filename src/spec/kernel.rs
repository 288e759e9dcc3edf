//! The `kernels` list.

use super::Word;
use super::reader::{Reader, Shape};
use super::yaml::Node;
use crate::value::Type;

pub struct Kernel<'a> {
    pub name: Word<'a>,
    module: Option<Word<'a>>,
    pub description: &'a str,
    pub sources: Vec<Word<'a>>,
    pub args: Vec<Argument<'a>>,
}

impl<'a> Kernel<'a> {
    pub fn module(&self) -> &Word<'a> {
        self.module.as_ref().unwrap_or(&self.name)
    }
}

pub struct Argument<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
}

const KERNEL: Shape = Shape {
    what: "a kernel",
    example: "{name: threshold, sources: [threshold.v]}",
    keys: &[
        "name",
        "description",
        "module",
        "sources",
        "args",
        "control",
        "fast_launch_depth",
        "ndrange",
    ],
    unsupported: &["downstream_stall", "base", "memories", "cluster"],
};

const ARGUMENT: Shape = Shape {
    what: "an argument",
    example: "{name: limit, type: u8}",
    keys: &["name", "type", "description", "interface"],
    unsupported: &[],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Kernel<'a>> {
    let fields = reader.fields(node, &KERNEL)?;
    reader.only_default(&fields, "control", "csr", &["streaming", "autorun"]);
    reader.only_default(&fields, "fast_launch_depth", "1", &["0"]);
    reader.only_default(&fields, "ndrange", "false", &["true"]);
    Some(Kernel {
        module: fields.get("module").and_then(|node| reader.name(node)),
        description: reader.description(&fields),
        sources: reader.scalars(fields.get("sources"), "a file name"),
        args: reader.each(fields.get("args"), read_argument),
        name: reader.required_name(&fields)?,
    })
}

fn read_argument<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Argument<'a>> {
    let fields = reader.fields(node, &ARGUMENT)?;
    reader.only_default(&fields, "interface", "csr", &["conduit"]);
    Some(Argument {
        description: reader.description(&fields),
        ty: reader.data_type(&fields),
        name: reader.required_name(&fields)?,
    })
}
