//! The external programs that cragen can use, found on `PATH`.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::cleanup::Group;
use crate::disk;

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

/// Programs that a task needs, and that are not on `PATH`.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "{task} needs programs that are not on PATH: {}\nhelp: on Debian or Ubuntu, run `apt-get install {}`",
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

    /// Runs the tool to its end, after `prepare` has given it arguments and a temporary folder to
    /// work in. A full disk is an error.
    pub fn run(self, prepare: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Output> {
        let mut command = self.command()?;
        prepare(&mut command).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (_group, child) = self.spawn(&mut command)?;
        let output = child.wait_with_output()?;
        let output = Output {
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        };
        require_room(&command, (!output.success).then_some(&output.stderr))?;
        Ok(output)
    }

    /// Like [`run`](Self::run), but all that the tool prints goes to `log`, and it is killed when
    /// its time is up. Returns whether it succeeded, or `None` after a timeout. This installs a
    /// SIGCHLD handler, so only the command line may call it, never the library.
    pub fn run_within(
        self,
        time: Duration,
        log: &Path,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> io::Result<Option<bool>> {
        let (mut command, file) = (self.command()?, File::create(log)?);
        prepare(&mut command).stdout(file.try_clone()?).stderr(file);
        let (_group, mut child) = self.spawn(&mut command)?;
        let success = child.wait_timeout(time)?.map(|status| status.success());
        if success.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let failure = (success == Some(false)).then(|| fs::read(log)).transpose()?;
        require_room(&command, failure.as_deref().map(String::from_utf8_lossy).as_deref())?;
        Ok(success)
    }

    fn command(self) -> io::Result<Command> {
        let program =
            which::which(self.program).map_err(io::Error::other).and_then(std::path::absolute);
        let mut command = Command::new(program.map_err(|error| self.cannot_run(&error))?);
        // The temporary files of a killed tool are then removed with its working folder. The path
        // is relative because Yosys passes it to ABC unquoted.
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, "."))).stdin(Stdio::null());
        Ok(command)
    }

    fn spawn(self, command: &mut Command) -> io::Result<(Group, Child)> {
        Group::spawn(command).map_err(|error| self.cannot_run(&error))
    }

    fn cannot_run(self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot run `{}`: {error}", self.program))
    }
}

fn require_room(command: &Command, failure: Option<&str>) -> io::Result<()> {
    command.get_current_dir().map_or(Ok(()), |folder| disk::require_room(folder, failure))
}
