//! Loads the values of a test step, from a list in the spec or from a data file.

mod bits;
mod decimal;
mod leaves;
mod npy;
mod number;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::slice::ChunksExact;
use std::sync::Arc;

use crate::diagnostic::{Code, Errors};
use crate::spec::data::{self as written, Column, Format};
use crate::spec::{files, typed_value};
use crate::text::{Span, TextFile, read_bytes};
use crate::value::Type;

const MAX_FILE_BYTES: u64 = 16 << 20;
/// For all steps together, since an alias can repeat a file and a short number can be a wide value.
const MAX_TOTAL_BYTES: usize = 64 << 20;
/// Limits the time spent on tables, each of which is read once for every column that steps use.
const MAX_TABLE_BYTES: u64 = 256 << 20;

/// Values of one type, end to end, each as [`Type::encode`] gives it.
#[derive(Clone, Debug)]
pub struct Data {
    pub ty: Type,
    pub bytes: Arc<[u8]>,
}

impl Data {
    pub fn values(&self) -> ChunksExact<'_, u8> {
        self.bytes.chunks_exact(self.ty.bytes())
    }
}

pub struct Loader<'a> {
    spec: &'a TextFile,
    /// How many more bytes may be loaded. `None` once that limit has been reported.
    room: Option<usize>,
    /// The total size of the tables read so far.
    table_bytes: u64,
    /// The contents of each file by its real path, so that it is read once however many steps use
    /// it.
    read: HashMap<(PathBuf, Format, Option<Column>, Type), Contents>,
    /// The files that have been read, in order.
    pub files: Vec<PathBuf>,
}

type Contents = Result<Arc<[u8]>, FileError>;

/// An error in a data file: its code, its message and its help.
#[derive(Clone)]
struct FileError(Code, String, String);

impl<'a> Loader<'a> {
    pub fn new(spec: &'a TextFile) -> Self {
        Self {
            spec,
            room: Some(MAX_TOTAL_BYTES),
            table_bytes: 0,
            read: HashMap::new(),
            files: Vec::new(),
        }
    }

    pub fn load(
        &mut self,
        data: &written::Data<'_>,
        ty: &Type,
        errors: &mut Errors,
    ) -> Option<Data> {
        let bytes = match data {
            written::Data::List(words) => {
                self.make_room(words.len() * ty.bytes(), words.first()?.span, errors)?;
                let values = (words.iter())
                    .map_while(|word| (!errors.is_full()).then(|| typed_value(ty, word, errors)));
                let bytes =
                    values.flatten().flat_map(|value| ty.encode(&value).unwrap_or_default());
                bytes.collect()
            }
            written::Data::File { name, format, column } => {
                let (room, path) = (self.room?, self.spec.relative_path(name.value));
                let real = path.canonicalize().unwrap_or_else(|_| path.clone());
                let read = self.read.entry((real, *format, column.clone(), ty.clone()));
                let bytes = read.or_insert_with(|| {
                    if column.is_some() || ty.is_composite() && *format == Format::Decimal {
                        count_table(&path, &mut self.table_bytes)?;
                    }
                    Ok(read_file(&path, *format, column.as_ref(), ty, room)?.into())
                });
                let bytes = bytes
                    .clone()
                    .map_err(|FileError(code, message, help)| {
                        errors.add(code, name.span, message, help)
                    })
                    .ok()?;
                self.files.push(path);
                self.make_room(bytes.len(), name.span, errors)?;
                bytes
            }
        };
        Some(Data { ty: ty.clone(), bytes })
    }

    fn make_room(&mut self, bytes: usize, span: Span, errors: &mut Errors) -> Option<()> {
        self.room = self.room?.checked_sub(bytes);
        if self.room.is_none() {
            let message =
                format!("the tests' data exceeds the limit of {} MiB here", MAX_TOTAL_BYTES >> 20);
            let help = "use less data, or send it from a test bench in Rust";
            errors.add(Code::DataLimit, span, message, help);
        }
        self.room.map(drop)
    }
}

fn count_table(path: &Path, total: &mut u64) -> Result<(), FileError> {
    *total += path.metadata().map_or(0, |file| file.len().min(MAX_FILE_BYTES));
    if *total > MAX_TABLE_BYTES {
        let message =
            format!("the tests' tables exceed the limit of {} MiB here", MAX_TABLE_BYTES >> 20);
        let help =
            "a table counts once for each `column`, so save large columns in files of their own";
        return Err(FileError(Code::DataLimit, message, help.into()));
    }
    Ok(())
}

/// Stops reading soon after the values exceed `room` bytes.
fn read_file(
    path: &Path,
    format: Format,
    column: Option<&Column>,
    ty: &Type,
    room: usize,
) -> Result<Vec<u8>, FileError> {
    let unread = |error| {
        let message = format!("cannot read {}: {error}", files::shown(path));
        FileError(Code::from(&error), message, files::help_for_unreadable(path, &error))
    };
    let text = || TextFile::read(path, MAX_FILE_BYTES).map_err(unread);
    let raw = || read_bytes(path, MAX_FILE_BYTES).map_err(unread);
    if column.is_some() && ty.leaf_count() > 1 {
        let message = format!("`column` picks one number from each row, and `{ty}` needs several");
        let help = "remove `column`; each field is read from the column that has its name";
        return Err(FileError(Code::DataColumn, message, help.into()));
    }
    let bytes = match format {
        Format::Hex => bits::from_hex(&text()?, ty, room),
        Format::Binary => bits::from_binary(path, raw()?, ty),
        Format::Decimal => decimal::read(&text()?, column, ty, room),
        Format::Npy => npy::read(path, &raw()?, column, ty, room),
    }?;
    if bytes.is_empty() {
        let message = format!("`{}` holds no values", path.display());
        return Err(FileError(Code::DataContent, message, "list at least one".into()));
    }
    Ok(bytes)
}
