//! `cragen map`

use std::path::PathBuf;
use std::slice;

use super::{Status, each_file};
use crate::emit;

#[derive(clap::Args)]
pub struct Options {
    /// A YAML spec
    #[arg(value_hint = clap::ValueHint::FilePath)]
    spec: PathBuf,
    /// Print JSON for other programs: the text of the generated .json file
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Status {
    let print = if options.json { emit::json } else { emit::map };
    each_file(slice::from_ref(&options.spec), |design| {
        outln!("{}", print(design));
        Ok(Status::Success)
    })
}
