//! The outside programs that cragen can use, found on `PATH`.

use std::io;
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    /// Also the name of its Debian package.
    pub program: &'static str,
}

pub const VERILATOR: Tool = Tool { program: "verilator" };
pub const MAKE: Tool = Tool { program: "make" };
pub const CXX: Tool = Tool { program: "g++" };
pub const ICARUS: Tool = Tool { program: "iverilog" };
pub const YOSYS: Tool = Tool { program: "yosys" };

/// Programs that a task needs and `PATH` lacks.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "{task} needs what is not on PATH: {}\nhelp: on Debian or Ubuntu, run `apt-get install {}`",
    programs.join(", "),
    programs.join(" ")
)]
pub struct MissingTools {
    task: &'static str,
    programs: Vec<&'static str>,
}

pub(crate) fn require(task: &'static str, tools: &[Tool]) -> Result<(), MissingTools> {
    let programs: Vec<_> =
        tools.iter().filter(|tool| !tool.is_installed()).map(|tool| tool.program).collect();
    if programs.is_empty() { Ok(()) } else { Err(MissingTools { task, programs }) }
}

/// How a tool ended, and all that it printed.
pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn text(&self) -> String {
        [self.stdout.as_str(), &self.stderr].concat().trim_end().into()
    }
}

impl Tool {
    pub fn is_installed(self) -> bool {
        which::which(self.program).is_ok()
    }

    /// Runs the tool to its end, after `prepare` has given it arguments and a folder.
    pub fn run(self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Output> {
        let program =
            which::which(self.program).map_err(io::Error::other).and_then(std::path::absolute);
        let output = program
            .and_then(|program| prepare(Command::new(program).stdin(Stdio::null())).output());
        let output = output.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot run `{}`: {error}", self.program))
        })?;
        Ok(Output {
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        })
    }
}
