//! `cragen mmd`

use std::path::{self, Path, PathBuf};

use clap::ValueHint;

use super::{Outcome, Status, each_file, folder, progress, show};
use crate::Design;
use crate::flows::mmd;
use crate::output::{self, Plan};

#[derive(clap::Args)]
pub struct Options {
    /// A YAML spec with a `board`
    #[arg(value_hint = ValueHint::FilePath)]
    spec: PathBuf,
    /// The output folder [default: generated/NAME]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Replace another design, and files in the way that were edited or that cragen did not write
    #[arg(long)]
    force: bool,
}

pub fn run(options: &Options) -> Status {
    each_file(std::slice::from_ref(&options.spec), |design| build(design, options))
}

fn build(design: &Design, options: &Options) -> Outcome {
    let board = mmd::require_board(design)?;
    crate::kernels::check(design)?;
    show(&mmd::warnings(design));
    let default = || Path::new(folder::DEFAULT_PARENT).join(&design.name);
    let destination = options.output.clone().unwrap_or_else(default);
    let place = path::absolute(&destination)?;
    if !options.force {
        output::require_own_for_board(design, &destination)?;
    }
    let label = format!("{}: building the board with Verilator", design.name);
    let library = progress::spinner(&label, || mmd::build(design, board))?;
    let files = mmd::files(design, board, library, &place)?;
    let mut plan = Plan::for_board(files, design, &destination, options.force)?;
    if folder::require_clear(&mut plan)? != Status::Success {
        return Ok(Status::Failed);
    }
    folder::write(design, &mut plan)?;
    outln!("  the runtime finds the board when ACL_BOARD_VENDOR_PATH is {}", place.display());
    Ok(Status::Success)
}
