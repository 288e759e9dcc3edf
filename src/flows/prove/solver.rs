//! Settles one part with `yosys-smtbmc` and Z3.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use super::yosys::{Goal, Netlist, Selection};
use super::{Property, Settings, Verdict};
use crate::tools::{SMTBMC, Tool};

/// Properties hold from the cycle after the first reset, which induction takes from here.
const BASE_CYCLES: u32 = 2;

/// Why there is no verdict.
#[derive(Clone)]
pub enum Stop {
    OutOfTime,
    /// The system's code for an error.
    System(i32),
    Error(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        error.raw_os_error().map_or_else(|| Self::Error(error.to_string()), Self::System)
    }
}

/// What a tool printed.
pub struct Log {
    tool: Tool,
    pub success: bool,
    text: String,
}

impl Log {
    /// The rest of each line that has this text.
    fn after<'a>(&'a self, marker: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(move |line| Some(line.split_once(marker)?.1))
    }

    fn last_cycle(&self) -> Option<u32> {
        self.after("Checking assertions in step ").last()?.trim_end_matches('.').parse().ok()
    }

    pub fn unexpected(&self) -> Stop {
        let last_lines = Vec::from_iter(self.text.lines().rev().take(10));
        let text = Vec::from_iter(last_lines.into_iter().rev()).join("\n");
        Stop::Error(format!("`{}` failed:\n{text}", self.tool.program))
    }
}

pub fn run<'a>(
    tool: Tool,
    folder: &Path,
    deadline: Instant,
    log: &str,
    arguments: impl IntoIterator<Item = &'a OsStr>,
) -> Result<Log, Stop> {
    let (time, log) = (deadline.saturating_duration_since(Instant::now()), folder.join(log));
    let ending =
        tool.run_within(time, &log, |command| command.current_dir(folder).args(arguments))?;
    Ok(Log { tool, success: ending.ok_or(Stop::OutOfTime)?, text: read(&log)? })
}

fn read(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into())
}

/// The properties that a trace breaks in its last cycle.
struct Failure {
    cycle: u32,
    broken: Vec<Property>,
    trace: PathBuf,
}

pub struct Solver<'a> {
    pub folder: &'a Path,
    pub deadline: Instant,
    settings: Settings,
    /// From the name of a cell.
    describe: &'a dyn Fn(&str) -> Property,
    /// Those that the solver was given.
    pub properties: Vec<Property>,
    pub covers_reached: usize,
}

impl<'a> Solver<'a> {
    pub fn new(
        folder: &'a Path,
        deadline: Instant,
        settings: Settings,
        describe: &'a dyn Fn(&str) -> Property,
    ) -> Self {
        Self { folder, deadline, settings, describe, properties: Vec::new(), covers_reached: 0 }
    }

    pub fn settle(&mut self, netlist: &Netlist, selection: &Selection) -> Result<Verdict, Stop> {
        let (folder, deadline) = (self.folder, self.deadline);
        let export = |goal| netlist.export(folder, deadline, selection, goal);
        let file = export(Goal::Everything)?;
        self.properties = self.described(
            read(&folder.join("properties.txt"))?
                .lines()
                .filter_map(|line| Some(line.split_once('/')?.1)),
        );
        // Z3 has a much faster core for problems that it gets in one piece. `--presat` fails if the
        // assumptions contradict each other.
        let base = ["--noincr", "--presat", "-t", &BASE_CYCLES.to_string()];
        let stuck = match self.check("base", &file, &base)? {
            None => self.check("induction", &file, &["--noincr", "-i", "-t", "1"])?,
            failure => failure,
        };
        match stuck {
            Some(stuck) => self.search(&export(Goal::Promises)?, stuck),
            None if self.settings.with_covers => self.cover(&export(Goal::Covers)?),
            None => Ok(Verdict::Proved),
        }
    }

    /// Looks for a trace from reset that breaks a promise.
    fn search(&self, file: &str, stuck: Failure) -> Result<Verdict, Stop> {
        let depth = self.settings.depth.max(BASE_CYCLES);
        let cycles = match self.check("failure", file, &["-t", &depth.to_string()]) {
            Ok(Some(Failure { cycle, broken, trace })) => {
                return Ok(Verdict::Failed { cycle, broken, trace });
            }
            Ok(None) => depth,
            Err(Stop::OutOfTime) => {
                let log = Log {
                    tool: SMTBMC,
                    success: false,
                    text: read(&self.folder.join("failure.log"))?,
                };
                log.last_cycle().ok_or(Stop::OutOfTime)?
            }
            Err(error) => return Err(error),
        };
        Ok(Verdict::Bounded { cycles, unproved: stuck.broken, trace: stuck.trace })
    }

    fn check(&self, name: &str, file: &str, options: &[&str]) -> Result<Option<Failure>, Stop> {
        let trace = format!("{name}.vcd");
        let log = self.smtbmc(name, file, &[options, &["--dump-vcd", &trace]].concat())?;
        let cells = log
            .after("Assert failed in ")
            .filter_map(|rest| rest.split(": ").nth(1)?.split(' ').next());
        let broken = self.described(cells);
        match (log.after("Status: ").last(), broken.is_empty()) {
            (Some("PASSED"), true) if log.success => Ok(None),
            (Some("FAILED"), false) => Ok(Some(Failure {
                cycle: log.last_cycle().unwrap_or(0),
                broken,
                trace: self.folder.join(trace),
            })),
            _ => Err(log.unexpected()),
        }
    }

    fn cover(&mut self, file: &str) -> Result<Verdict, Stop> {
        let log = self.smtbmc("cover", file, &["-c", "-t", &self.settings.depth.to_string()])?;
        self.covers_reached = log.after("Reached cover statement").count();
        let cells = log
            .after("Unreached cover statement at ")
            .filter_map(|rest| rest.trim_end_matches('.').split(' ').next_back());
        match self.described(cells) {
            unreached if !unreached.is_empty() => Ok(Verdict::Uncovered(unreached)),
            _ if log.success => Ok(Verdict::Proved),
            _ => Err(log.unexpected()),
        }
    }

    fn smtbmc(&self, name: &str, file: &str, options: &[&str]) -> Result<Log, Stop> {
        let common = ["-s", "z3", "--unroll", "--noprogress"];
        let arguments = common.iter().chain(options).chain([&file]).map(OsStr::new);
        run(SMTBMC, self.folder, self.deadline, &format!("{name}.log"), arguments)
    }

    /// Promises come before lemmas.
    fn described<'c>(&self, cells: impl Iterator<Item = &'c str>) -> Vec<Property> {
        let mut properties = Vec::from_iter(cells.map(self.describe));
        properties.sort_by(|a, b| (a.is_lemma, a).cmp(&(b.is_lemma, b)));
        properties
    }
}
