//! Where a step's values come from: its `data`, or a `file`.

use std::path::Path;

use super::reader::{Fields, Reader};
use super::shape::{Form, Key, words};
use super::yaml::Kind;
use super::{Word, WrittenValue};
use crate::diagnostic::Code;
use crate::text::quoted;
use crate::value::boolean;

pub enum Data<'a> {
    List(Vec<WrittenValue<'a>>),
    File { name: Word<'a>, format: Format, column: Option<Column> },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Hex,
    Binary,
    Decimal,
    Npy,
}

/// Selects a column of a table.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Column {
    /// Counted from 0.
    Index(usize),
    Title(String),
}

const EXTENSIONS: [(&str, Format); 7] = [
    ("hex", Format::Hex),
    ("mem", Format::Hex),
    ("bin", Format::Binary),
    ("raw", Format::Binary),
    ("csv", Format::Decimal),
    ("tsv", Format::Decimal),
    ("npy", Format::Npy),
];

const FORMATS: [(&str, Format); 4] = [
    ("hex", Format::Hex),
    ("binary", Format::Binary),
    ("decimal", Format::Decimal),
    ("npy", Format::Npy),
];

pub(super) const DATA: Key =
    Key::new("data", Form::OneOrMore(&Form::Value), "The values, in order.").alternative();
pub(super) const FILE: Key =
    Key::new("file", Form::Text, "A file that holds the values. The path is relative to the spec.")
        .alternative();
pub(super) const FORMAT: Key = Key::new(
    "format",
    Form::Choice(|| words(&FORMATS)),
    "The file's format. By default its extension decides.",
)
.only_with("file");
pub(super) const COLUMN: Key = Key::new(
    "column",
    Form::IndexOrText,
    "The column to read from a table: its title, or its index from 0.",
)
.only_with("file");

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>) -> Option<Data<'a>> {
    match (fields.key_span("data"), fields.key_span("file")) {
        (Some(_), None) => {
            for key in ["format", "column"] {
                if let Some(span) = fields.key_span(key) {
                    let message = format!("`{key}` is for a `file` only");
                    reader.errors.add(Code::KeyOutOfPlace, span, message, "remove it");
                }
            }
            let list = reader.filled_list(fields, "data");
            return Some(Data::List(reader.values(list)));
        }
        (None, Some(_)) => return read_file(reader, fields),
        (Some(data), Some(file)) => {
            let message = format!("{} takes `data` or `file`, not both", fields.shape.what);
            reader.errors.clash(
                Code::KeyOutOfPlace,
                [data, file],
                message,
                "give each a step of its own",
            );
        }
        (None, None) => {
            let message = format!("{} needs `data` or `file`", fields.shape.what);
            reader.errors.add(
                Code::MissingKey,
                fields.span,
                message,
                "add `data: [1, 2]` or `file: values.hex`",
            );
        }
    }
    None
}

fn read_file<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>) -> Option<Data<'a>> {
    let name = reader.required_scalar(fields, "file", "a file name")?;
    let format = match fields.get("format") {
        Some(_) => reader.choice(fields, "format", &FORMATS)?.value,
        None => format_by_name(reader, &name)?,
    };
    let Some((node, span)) = fields.get("column").zip(fields.key_span("column")) else {
        return Some(Data::File { name, format, column: None });
    };
    if matches!(format, Format::Hex | Format::Binary) {
        let message = "`column` is for decimal text and `.npy` only";
        reader.errors.add(
            Code::KeyOutOfPlace,
            span,
            message,
            "remove it, or give `format: decimal`",
        );
    }
    let word = reader.scalar(node, "a title or a number")?;
    let column = match node.kind {
        Kind::Literal if boolean(word.value).is_none() => {
            Column::Index(reader.optional_integer(fields, "column")? as usize)
        }
        _ => Column::Title(word.value.into()),
    };
    Some(Data::File { name, format, column: Some(column) })
}

/// The format cannot be guessed from the content: any bytes are valid binary, and `10` is both hex
/// and decimal.
fn format_by_name(reader: &mut Reader<'_, '_>, name: &Word<'_>) -> Option<Format> {
    let extension = Path::new(name.value).extension().unwrap_or_default().to_ascii_lowercase();
    if let Some(&(_, format)) = EXTENSIONS.iter().find(|(known, _)| extension == *known) {
        return Some(format);
    }
    let help = match extension.to_str() {
        Some("txt") => {
            "add `format: decimal` to this step, or `format: hex` to read it as earlier releases did"
        }
        Some("xls" | "xlsx" | "ods" | "mat") => "save the values as `.csv`",
        Some("npz") => "save the array alone as `.npy`, with `numpy.save`",
        _ => {
            "add `format: decimal`, `hex`, `binary` or `npy`, or end the name in `.csv`, `.hex`, `.bin` or `.npy`"
        }
    };
    let message = format!("cannot tell the format of {} from its extension", quoted(name.value));
    reader.errors.add(Code::DataFormat, name.span, message, help);
    None
}
