//! Tells which design a folder holds, so that another does not replace it by mistake.

use std::path::Path;

use super::Error;
use super::read::read_record;
use super::record::{self, Record};
use crate::Design;

/// Each command writes one such file at the top of the folder, named for the design. So the records
/// of every release give the name.
const NAMED_FOR_THE_DESIGN: [&str; 2] = [".qip", ".aocx"];

/// Lets `mmd` refuse another design's folder before its slow build. The plan checks again.
pub fn require_own_for_board(design: &Design, folder: &Path) -> Result<(), Error> {
    require_own(&design.name, folder, &read_record(&folder.join(record::OF_MMD), false)?)
}

/// `own` is the running command's record. The other command's counts only if that shows no design,
/// since `--force` leaves the other command's files.
pub(super) fn require_own(name: &str, folder: &Path, own: &Record) -> Result<(), Error> {
    let mut found = designs(own, folder);
    for file in [record::OF_GENERATE, record::OF_MMD] {
        if found.is_empty() {
            found = designs(&read_record(&folder.join(file), false).unwrap_or_default(), folder);
        }
    }
    // A record has two names if a run was killed while it replaced one design by another.
    match found.first().filter(|_| found.iter().all(|found| found != name)) {
        Some(found) => Err(Error::OtherDesign {
            folder: folder.into(),
            found: crate::text::printable(found),
            wanted: name.into(),
        }),
        None => Ok(()),
    }
}

fn designs(record: &Record, folder: &Path) -> Vec<String> {
    // `rm out/*` leaves the record, but no design.
    if !record.paths().any(|path| folder.join(path).exists()) {
        return Vec::new();
    }
    let name = |path: &str| {
        NAMED_FOR_THE_DESIGN.iter().find_map(|suffix| path.strip_suffix(suffix)).map(String::from)
    };
    record.paths().filter(|path| !path.contains('/')).filter_map(name).collect()
}
