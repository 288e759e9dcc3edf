//! `cragen map`

use super::{Outcome, Status};
use crate::{Design, emit};

pub fn run(design: &Design) -> Outcome {
    say!("{}", emit::map(design));
    Ok(Status::Success)
}
