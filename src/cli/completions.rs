//! `cragen completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};

pub fn run(shell: Shell) -> Status {
    // clap_complete panics if a write fails, so let it write to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cragen", &mut script);
    outln!("{}", String::from_utf8_lossy(&script).trim_end());
    Status::Success
}
