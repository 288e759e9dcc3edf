//! The `board` settings.

use super::Word;
use super::reader::Reader;
use super::shape::{Form, Key, Shape};
use super::yaml::Node;
use crate::diagnostic::Code;
use crate::text::Located;

pub struct Board<'a> {
    pub name: Word<'a>,
    pub memory_bytes: Option<Located<u64>>,
}

/// Intel's runtime reserves the start of a memory, and allocates the rest in units of this size.
pub const MEMORY_UNIT: u64 = 1024;
pub const MIN_MEMORY_BYTES: u64 = 4 * MEMORY_UNIT;
/// The runtime puts the device's index in the higher bits of a buffer's address.
const MAX_MEMORY_BYTES: u64 = 1 << 48;

pub(super) const BOARD: Shape = Shape {
    what: "a board",
    example: "{name: simboard}",
    keys: &[
        Key::new("name", Form::Name, "The board's name in the autodiscovery ROM.").required(),
        Key::new(
            "memory_bytes",
            Form::Integer(MIN_MEMORY_BYTES, MAX_MEMORY_BYTES),
            "Device memory size, a multiple of 1024. The default is 1 GiB, or less if a memory port cannot address that much.",
        ),
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Board<'a>> {
    let fields = reader.fields(node, &BOARD)?;
    let memory_bytes = reader.located_integer(&fields, "memory_bytes");
    if let Some(bytes) = memory_bytes.as_ref().filter(|bytes| bytes.value % MEMORY_UNIT != 0) {
        let help = format!("use a multiple of {MEMORY_UNIT}");
        reader.errors.add(
            Code::OutOfRange,
            bytes.span,
            format!("`memory_bytes` cannot be {}", bytes.value),
            help,
        );
    }
    Some(Board { name: reader.required_name(&fields)?, memory_bytes })
}
