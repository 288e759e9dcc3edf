//! Reads a NumPy `.npy` file: a vector, a column of a matrix or, for a struct or an array, a value
//! from each row or record. Numbers convert by value.

mod element;
mod header;

use std::path::Path;

use npyz::{DType, NpyHeader, TypeStr};

use super::FileError;
use super::leaves::Leaves;
use crate::diagnostic::{Code, suggestion};
use crate::spec::data::Column;
use crate::text::{counted, quoted};
use crate::value::Type;
use element::Storage;
use header::BAD_HEADER;

const NOT_NUMBERS: &str = "holds no plain numbers";
const HOW_TO_SAVE: &str = "write one array of integers, floats or booleans with `numpy.save`";
/// For the paths of all the fields and elements of a record.
const MAX_PATH_BYTES: usize = 4 << 20;

/// Where the values lie, in bytes.
struct Selection {
    rows: u64,
    step: u64,
    /// For each leaf, its place in the first row.
    columns: Vec<(u64, Storage)>,
}

/// Stops reading soon after the values exceed `room` bytes.
pub fn read(
    path: &Path,
    content: &[u8],
    column: Option<&Column>,
    ty: &Type,
    room: usize,
) -> Result<Vec<u8>, FileError> {
    read_values(content, column, &Leaves::new(ty), room).map_err(
        |FileError(code, problem, help)| {
            FileError(code, format!("`{}` {problem}", path.display()), help)
        },
    )
}

fn malformed(problem: impl Into<String>) -> FileError {
    FileError(Code::DataContent, problem.into(), HOW_TO_SAVE.into())
}

fn read_values(
    mut data: &[u8],
    column: Option<&Column>,
    leaves: &Leaves<'_>,
    room: usize,
) -> Result<Vec<u8>, FileError> {
    header::check(data).map_err(malformed)?;
    let header = NpyHeader::from_reader(&mut data).map_err(|_| malformed(BAD_HEADER))?;
    let dtype = header.dtype();
    let plain = if let DType::Plain(own) = &dtype { Some(Storage::new(own)?) } else { None };
    let size = dtype.num_bytes().filter(|_| !dtype.uses_pickled_array());
    let size = size.ok_or_else(|| malformed(NOT_NUMBERS))? as u64;
    let needed = u128::from(header.len()) * u128::from(size);
    if needed != data.len() as u128 {
        let found = counted(data.len(), "byte");
        return Err(malformed(format!("has {found} of values, but its header specifies {needed}")));
    }
    if data.is_empty() {
        return Ok(Vec::new());
    }
    let Selection { rows, step, columns } = match plain {
        Some(storage) => {
            let (rows, step, firsts) = select(&header, column, leaves)?;
            let columns = firsts.into_iter().map(|first| (first * size, storage)).collect();
            Selection { rows, step: step * size, columns }
        }
        None if !is_vector(&header) => {
            return Err(wrong_shape(
                &header,
                "which is not a list of records",
                "save `array.ravel()`",
            ));
        }
        None => {
            Selection { rows: header.len(), step: size, columns: fields(&dtype, column, leaves)? }
        }
    };
    let mut bytes = Vec::new();
    for row in (0..rows).take(room / leaves.ty.bytes() + 1) {
        leaves.push(&mut bytes, |index, bytes| {
            let (leaf, (first, storage)) = (&leaves.all[index], columns[index]);
            storage.push(&data[(first + row * step) as usize..], leaf, bytes).map_err(|error| {
                let problem = format!("at index {row}: {}{}", leaf.label(), error.problem);
                FileError(Code::DataContent, problem, error.accepted)
            })
        })?;
    }
    Ok(bytes)
}

fn is_vector(header: &NpyHeader) -> bool {
    header.shape().iter().filter(|&&size| size > 1).count() <= 1
}

fn wrong_shape(header: &NpyHeader, problem: &str, help: &str) -> FileError {
    let sizes = Vec::from_iter(header.shape().iter().map(u64::to_string)).join(", ");
    FileError(Code::DataColumn, format!("has the shape ({sizes}), {problem}"), help.into())
}

/// In an array of plain numbers: the count of values, the step from one to the next, and the index
/// of each leaf of the first.
fn select(
    header: &NpyHeader,
    column: Option<&Column>,
    leaves: &Leaves<'_>,
) -> Result<(u64, u64, Vec<u64>), FileError> {
    let (shape, strides) = (header.shape(), header.strides());
    let refuse = |problem: &str, help: &str| Err(wrong_shape(header, problem, help));
    match (column, shape) {
        _ if leaves.all.len() > 1 => select_rows(header, leaves),
        (Some(Column::Title(_)), _) => {
            let help = "give `column` as a number from 0";
            Err(FileError(Code::DataColumn, "has no titles".into(), help.into()))
        }
        (None, _) if is_vector(header) => Ok((header.len(), 1, vec![0])),
        (Some(Column::Index(0)), [] | [_]) => Ok((header.len(), 1, vec![0])),
        (None, [_, _]) => refuse(
            "so the step needs `column`",
            "add `column:` and a number from 0, or save `array.ravel()` for all of it",
        ),
        (Some(&Column::Index(index)), &[rows, columns]) if (index as u64) < columns => {
            Ok((rows, strides[0], vec![index as u64 * strides[1]]))
        }
        (Some(Column::Index(index)), [] | [_] | [_, _]) => {
            refuse(&format!("and so no column {index}"), "columns count from 0")
        }
        _ => refuse("which is not a table", "save `array.ravel()`, or a slice of it"),
    }
}

/// Each row is a value. It lists the leaves in order, or has the dimensions of the type's arrays.
fn select_rows(header: &NpyHeader, leaves: &Leaves<'_>) -> Result<(u64, u64, Vec<u64>), FileError> {
    let (count, mut lengths, mut element) = (leaves.all.len() as u64, Vec::new(), leaves.ty);
    while let Type::Array(own) = element {
        lengths.push(u64::from(own.length));
        element = &own.element;
    }
    lengths.extend(element.is_composite().then(|| element.leaf_count() as u64));
    let split = header.shape().split_first();
    let Some((&rows, inner)) = split.filter(|&(_, inner)| inner == [count] || inner == lengths)
    else {
        let problem = format!("but `{}` needs a row of {count} numbers for each value", leaves.ty);
        let help = format!("save `array.reshape(-1, {count})`, or a structured array");
        return Err(wrong_shape(header, &problem, &help));
    };
    let firsts =
        inner.iter().zip(&header.strides()[1..]).fold(vec![0], |outer, (&size, &stride)| {
            let within = |first: u64| (0..size).map(move |index| first + index * stride);
            outer.into_iter().flat_map(within).collect()
        });
    Ok((rows, header.strides()[0], firsts))
}

/// A number in a record: its path, its first byte, and its type.
type Member<'d> = (String, u64, &'d TypeStr);

/// The place of each leaf in a record of a structured array.
fn fields(
    dtype: &DType,
    column: Option<&Column>,
    leaves: &Leaves<'_>,
) -> Result<Vec<(u64, Storage)>, FileError> {
    let (mut members, mut budget) = (Vec::new(), MAX_PATH_BYTES);
    flatten(dtype, String::new(), 0, &mut members, &mut budget)
        .ok_or_else(|| malformed("has records with too many parts"))?;
    let titles = members.iter().map(|(path, ..)| path.as_str());
    let refuse = |problem: String, help: String| Err(FileError(Code::DataColumn, problem, help));
    let chosen = match column {
        None if leaves.ty.is_composite() => {
            leaves.columns(titles).map_err(|FileError(code, problem, help)| {
                FileError(code, format!("is structured, and {problem}"), help)
            })?
        }
        None if members.len() == 1 => vec![0],
        None => {
            let help = "add `column:` and the name of one".into();
            return refuse(
                format!("has {}, so the step needs `column`", counted(members.len(), "field")),
                help,
            );
        }
        Some(&Column::Index(index)) if index < members.len() => vec![index],
        Some(Column::Index(index)) => {
            return refuse(format!("has no column {index}"), "columns count from 0".into());
        }
        Some(Column::Title(title)) => {
            let is_exact = titles.clone().any(|own| own == title);
            let is_meant = |own: &str| own == title || !is_exact && own.eq_ignore_ascii_case(title);
            match Vec::from_iter((0..members.len()).filter(|&index| is_meant(&members[index].0))) {
                only if only.len() == 1 => only,
                _ => {
                    return refuse(
                        format!("has no one field named {}", quoted(title)),
                        suggestion(title, titles.take(1000)),
                    );
                }
            }
        }
    };
    let place = |index: usize| {
        let (path, first, dtype) = &members[index];
        let storage = Storage::new(dtype).map_err(|FileError(code, problem, help)| {
            FileError(code, format!("in field {} {problem}", quoted(path)), help)
        })?;
        Ok((*first, storage))
    };
    chosen.into_iter().map(place).collect()
}

/// `None` once the `budget` is spent.
fn flatten<'d>(
    dtype: &'d DType,
    path: String,
    mut first: u64,
    members: &mut Vec<Member<'d>>,
    budget: &mut usize,
) -> Option<()> {
    // Each part costs its path, so that neither many parts nor long names can fill the memory.
    *budget = budget.checked_sub(path.len() + 1)?;
    match dtype {
        DType::Plain(own) => members.push((path, first, own)),
        DType::Array(length, element) => {
            let size = element.num_bytes()? as u64;
            for index in 0..*length {
                flatten(
                    element,
                    format!("{path}[{index}]"),
                    first + index * size,
                    members,
                    budget,
                )?;
            }
        }
        DType::Record(fields) => {
            for field in fields {
                // NumPy fills the gaps of an aligned record with fields that have no name.
                if !field.name.is_empty() {
                    let dot = if path.is_empty() { "" } else { "." };
                    flatten(
                        &field.dtype,
                        format!("{path}{dot}{}", field.name),
                        first,
                        members,
                        budget,
                    )?;
                }
                first += field.dtype.num_bytes()? as u64;
            }
        }
    }
    Some(())
}
