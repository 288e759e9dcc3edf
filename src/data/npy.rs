//! Reads a vector, or one column of a matrix, from a NumPy `.npy` file. Numbers convert by value.

use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, TypeChar};

use super::FileError;
use super::number::{push_float, push_integer};
use crate::diagnostic::Code;
use crate::spec::data::Column;
use crate::text::counted;
use crate::value::Type;

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MAX_HEADER_BYTES: usize = 10_000;
const BAD_HEADER: &str = "has a header that cannot be read";
const NOT_NUMBERS: &str = "holds no plain numbers";
const HOW_TO_SAVE: &str = "write one array of integers, floats or booleans with `numpy.save`";

/// Stops reading soon after the values exceed `room` bytes.
pub fn read(
    path: &Path,
    content: &[u8],
    column: Option<&Column>,
    ty: &Type,
    room: usize,
) -> Result<Vec<u8>, FileError> {
    let refuse = |code, problem: String, help: &str| {
        FileError(code, format!("`{}` {problem}", path.display()), help.into())
    };
    let malformed = |problem: String| refuse(Code::DataContent, problem, HOW_TO_SAVE);
    let mut data = content;
    check_header(content).map_err(|problem| malformed(problem.into()))?;
    let header = NpyHeader::from_reader(&mut data).map_err(|_| malformed(BAD_HEADER.into()))?;
    let DType::Plain(dtype) = header.dtype() else { return Err(malformed(NOT_NUMBERS.into())) };
    let size = dtype.size_field() as usize;
    let element: fn(u64, usize) -> Element = match (dtype.type_char(), size) {
        (TypeChar::Bool, _) => |bits, _| Element::Integer((bits != 0).into()),
        (TypeChar::Uint, ..=8) => |bits, _| Element::Integer(bits.into()),
        (TypeChar::Int, ..=8) => |bits, size| {
            let unused = 64 - 8 * size;
            Element::Integer(((bits << unused) as i64 >> unused).into())
        },
        (TypeChar::Float, 2) => |bits, _| Element::Float(from_half(bits as u16)),
        (TypeChar::Float, 4) => |bits, _| Element::Float(f32::from_bits(bits as u32).into()),
        (TypeChar::Float, 8) => |bits, _| Element::Float(f64::from_bits(bits)),
        (TypeChar::Float, _) => {
            let problem = "holds `longdouble`, whose format differs between machines";
            return Err(refuse(Code::DataAmbiguous, problem.into(), "save it as `float64`"));
        }
        _ => return Err(malformed(format!("{NOT_NUMBERS}, but `{dtype}`"))),
    };
    let needed = u128::from(header.len()) * u128::from(dtype.size_field());
    if needed != data.len() as u128 {
        let found = counted(data.len(), "byte");
        return Err(malformed(format!("has {found} of values, but its header specifies {needed}")));
    }
    let (first, step, count) = select(&header, column)
        .map_err(|(problem, help)| refuse(Code::DataColumn, problem, help))?;
    let mut bytes = Vec::new();
    for row in (0..count).take(room / ty.bytes() + 1) {
        let stored = data[(first + row * step) as usize * size..][..size].iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match dtype.endianness() {
            Endianness::Big => stored.fold(0, append),
            _ => stored.rfold(0, append),
        };
        let error = match element(bits, size) {
            Element::Integer(it) if !push_integer(it, ty, &mut bytes) => {
                ty.does_not_fit(&it.to_string())
            }
            Element::Float(it) if !push_float(it, ty, &mut bytes) => {
                ty.does_not_fit(&format!("{it:?}"))
            }
            _ => continue,
        };
        let problem = format!("at index {row}: {}", error.problem);
        return Err(refuse(Code::DataContent, problem, &error.accepted));
    }
    Ok(bytes)
}

enum Element {
    Integer(i128),
    Float(f64),
}

/// IEEE 754's binary16, which stable Rust has no type for.
fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

/// `npyz` trusts a header's length, parses any nesting, and multiplies the dimensions unchecked.
fn check_header(content: &[u8]) -> Result<(), &'static str> {
    let (length, rest) = match *content.strip_prefix(MAGIC).ok_or("is not a NumPy array")? {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return Err(BAD_HEADER),
    };
    let text = rest.get(..length).filter(|_| length <= MAX_HEADER_BYTES).ok_or(BAD_HEADER)?;
    let text = String::from_utf8_lossy(text);
    if text.contains('[') {
        return Err(NOT_NUMBERS);
    }
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let product = (words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit())))
        .try_fold(1u64, |product, size| product.checked_mul(size.parse::<u64>().ok()?.max(1)));
    let is_flat = text.matches(['{', '(']).count() <= 2 && !text.contains(['+', '-']);
    product.filter(|_| is_flat).map(drop).ok_or(BAD_HEADER)
}

/// The index of the first value in the file, the step to the next, and their count.
fn select(
    header: &NpyHeader,
    column: Option<&Column>,
) -> Result<(u64, u64, u64), (String, &'static str)> {
    let (shape, strides) = (header.shape(), header.strides());
    let is_vector = header.len() == 0 || shape.iter().filter(|&&size| size > 1).count() <= 1;
    let sizes = Vec::from_iter(shape.iter().map(u64::to_string)).join(", ");
    let problem = |what: &str| format!("has the shape ({sizes}), {what}");
    match (column, shape) {
        (Some(Column::Title(_)), _) => {
            Err(("has no titles".into(), "give `column` as a number from 0"))
        }
        (None, _) if is_vector => Ok((0, 1, header.len())),
        (Some(Column::Index(0)), [] | [_]) => Ok((0, 1, header.len())),
        (None, [_, _]) => Err((
            problem("so the step needs `column`"),
            "add `column:` and a number from 0, or save `array.ravel()` for all of it",
        )),
        (Some(&Column::Index(index)), &[rows, columns]) if (index as u64) < columns => {
            Ok((index as u64 * strides[1], strides[0], rows))
        }
        (Some(Column::Index(index)), [] | [_] | [_, _]) => {
            Err((problem(&format!("and so no column {index}")), "columns count from 0"))
        }
        _ => Err((problem("which is not a table"), "save `array.ravel()`, or a slice of it")),
    }
}
