//! Where a step's values come from: its `data`, or a `file`.

use std::path::Path;

use super::Word;
use super::reader::{Fields, Reader};
use super::shape::{Form, Key, words};
use crate::diagnostic::Code;
use crate::text::quoted;

pub enum Data<'a> {
    List(Vec<Word<'a>>),
    File(Word<'a>, Format),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Hex,
    Binary,
}

const EXTENSIONS: [(&str, Format); 5] = [
    ("hex", Format::Hex),
    ("mem", Format::Hex),
    ("txt", Format::Hex),
    ("bin", Format::Binary),
    ("raw", Format::Binary),
];

const FORMATS: [(&str, Format); 2] = [("hex", Format::Hex), ("binary", Format::Binary)];

pub(super) const DATA: Key =
    Key::new("data", Form::OneOrMore(&Form::Value), "The values, in order.").alternative();
pub(super) const FILE: Key =
    Key::new("file", Form::Text, "A file of the values, relative to the spec.").alternative();
pub(super) const FORMAT: Key = Key::new(
    "format",
    Form::Choice(|| words(&FORMATS)),
    "What the file holds, if its name does not tell.",
)
.beside("file");

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>) -> Option<Data<'a>> {
    match (fields.key_span("data"), fields.key_span("file")) {
        (Some(_), None) => {
            if let Some(span) = fields.key_span("format") {
                reader.faults.add(
                    Code::KeyOutOfPlace,
                    span,
                    "`format` is for a `file` only",
                    "remove it",
                );
            }
            let list = reader.filled_list(fields, "data");
            return Some(Data::List(reader.scalars(list, "a value")));
        }
        (None, Some(_)) => return read_file(reader, fields),
        (Some(data), Some(file)) => {
            let message = format!("{} takes `data` or `file`, not both", fields.shape.what);
            reader.faults.clash(
                Code::KeyOutOfPlace,
                [data, file],
                message,
                "give each a step of its own",
            );
        }
        (None, None) => {
            let message = format!("{} needs `data` or `file`", fields.shape.what);
            reader.faults.add(
                Code::MissingKey,
                fields.span,
                message,
                "add `data: [1, 2]` or `file: values.hex`",
            );
        }
    }
    None
}

/// Any bytes are valid binary, so the content cannot tell the format.
fn read_file<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>) -> Option<Data<'a>> {
    let file = reader.required_scalar(fields, "file", "a file name")?;
    if fields.get("format").is_some() {
        return Some(Data::File(file, reader.choice(fields, "format", &FORMATS)?.value));
    }
    let extension = Path::new(file.value).extension().unwrap_or_default();
    let known = EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    if known.is_none() {
        reader.faults.add(
            Code::DataFormat,
            file.span,
            format!("the name {} does not tell hex text from raw binary", quoted(file.value)),
            "add `format: hex` or `format: binary`, or end the name in `.hex` or `.bin`",
        );
    }
    Some(Data::File(file, known?.1))
}
