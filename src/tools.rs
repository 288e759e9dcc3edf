//! The outside programs that cragen can use, found on `PATH`.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    pub program: &'static str,
}

pub const VERILATOR: Tool = Tool { program: "verilator" };
pub const MAKE: Tool = Tool { program: "make" };
pub const CXX: Tool = Tool { program: "g++" };
pub const ICARUS: Tool = Tool { program: "iverilog" };
pub const YOSYS: Tool = Tool { program: "yosys" };
pub const SMTBMC: Tool = Tool { program: "yosys-smtbmc" };
pub const NEXTPNR_ICE40: Tool = Tool { program: "nextpnr-ice40" };
pub const Z3: Tool = Tool { program: "z3" };

/// Programs that a task needs and `PATH` lacks.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "{task} needs what is not on PATH: {}\nhelp: on Debian or Ubuntu, run `apt-get install {}`",
    programs.join(", "),
    packages.join(" ")
)]
pub struct MissingTools {
    task: &'static str,
    programs: Vec<&'static str>,
    packages: Vec<&'static str>,
}

pub(crate) fn require(task: &'static str, tools: &[Tool]) -> Result<(), MissingTools> {
    let missing = tools.iter().filter(|tool| !tool.is_installed());
    let (programs, mut packages): (Vec<_>, Vec<_>) =
        missing.map(|tool| (tool.program, tool.debian_package())).unzip();
    packages.dedup();
    if programs.is_empty() { Ok(()) } else { Err(MissingTools { task, programs, packages }) }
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

    fn debian_package(self) -> &'static str {
        if self == SMTBMC { YOSYS.program } else { self.program }
    }

    /// Runs the tool to its end, after `prepare` has given it arguments and a folder.
    pub fn run(self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Output> {
        let output = self.start(|command| prepare(command).output())?;
        Ok(Output {
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        })
    }

    /// Runs the tool with all that it prints going to `log`, and kills it when its time is up.
    /// Tells whether it succeeded, if it ended by itself.
    pub fn run_within(
        self,
        time: Duration,
        log: &Path,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> io::Result<Option<bool>> {
        let log = File::create(log)?;
        let mut child =
            self.start(|command| prepare(command).stdout(log.try_clone()?).stderr(log).spawn())?;
        let status = child.wait_timeout(time)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status.map(|status| status.success()))
    }

    fn start<T>(self, start: impl FnOnce(&mut Command) -> io::Result<T>) -> io::Result<T> {
        let program =
            which::which(self.program).map_err(io::Error::other).and_then(std::path::absolute);
        program.and_then(|program| start(Command::new(program).stdin(Stdio::null()))).map_err(
            |error| io::Error::new(error.kind(), format!("cannot run `{}`: {error}", self.program)),
        )
    }
}
