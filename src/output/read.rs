//! Reads the files that an output folder already holds.

use std::fs;
use std::path::Path;

use super::record::{Record, RecordError};
use super::{Error, io_error};
use crate::disk::step::is_absent;

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if is_absent(&error) => Ok(None),
        read => read.map(Some).map_err(io_error("read", path)),
    }
}

/// An empty record if there is none or, with `force`, if it is damaged.
pub(super) fn read_record(path: &Path, force: bool) -> Result<Record, Error> {
    let Some(bytes) = read_if_present(path)? else { return Ok(Record::default()) };
    match Record::parse(&bytes) {
        Err(RecordError::Damaged(_)) if force => Ok(Record::default()),
        parsed => parsed.map_err(|cause| Error::Record { path: path.into(), cause }),
    }
}
