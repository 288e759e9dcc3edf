//! A simulated board for Intel's OpenCL runtime: a board library over the Verilated design, and the
//! two files that lead the runtime to it.

mod aocx;
mod library;
mod reach;

use std::path::Path;

use crate::design::board::Board;
use crate::diagnostic::{Code, Diagnostic};
use crate::{Design, Diagnostics};
pub use library::build;
pub use reach::warnings;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the runtime cannot load a library from {0:?}: its path must be one line of UTF-8")]
    Path(std::path::PathBuf),
    #[error("cannot write the .aocx: {0}")]
    Aocx(#[from] object::write::Error),
}

pub fn require_board(design: &Design) -> Result<&Board, Diagnostics> {
    design.board.as_ref().ok_or_else(|| {
        let message = "the runtime needs a kernel interface, and this design has none";
        Diagnostic::new(
            Code::NoBoard,
            &design.spec,
            None,
            message,
            "add `board: {name: simboard}` to the spec",
        )
        .into()
    })
}

/// The name and contents of each file. The `.fcd` gives the library's path in `folder`. That must
/// be absolute, since the runtime resolves a relative path from the host program's working folder.
pub fn files(
    design: &Design,
    board: &Board,
    library: Vec<u8>,
    folder: &Path,
) -> Result<[(String, Vec<u8>); 3], Error> {
    let library_name = format!("lib{}_mmd.so", design.name);
    let path = folder.join(&library_name);
    let line = path.to_str().filter(|line| !line.contains(char::is_control));
    let fcd = format!("{}\n", line.ok_or_else(|| Error::Path(folder.into()))?);
    Ok([
        (library_name, library),
        (format!("{}.fcd", design.name), fcd.into()),
        (format!("{}.aocx", design.name), aocx::aocx(&reach::device(design, board))?),
    ])
}
