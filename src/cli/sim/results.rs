//! The result of each spec and test, kept for the reports. It is consistent at every moment, since
//! a hung kernel ends the command from another thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::diagnostic::Record;
use crate::sim::Engine;
use crate::{Design, Diagnostics};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

/// The self-test, or one of the spec's tests.
#[derive(Clone, Serialize)]
pub struct Case {
    pub name: String,
    pub status: Verdict,
    pub engine: Option<&'static str>,
    /// How many cycles it ran, if it passed.
    pub cycles: Option<u64>,
    /// Why it did not pass.
    pub message: Option<String>,
    pub notes: Vec<String>,
    /// Left out of the JSON, so that the same run gives the same bytes.
    #[serde(skip)]
    pub time: Duration,
}

impl Case {
    fn not_run(name: &str) -> Self {
        Self {
            name: name.into(),
            status: Verdict::Skipped,
            engine: None,
            cycles: None,
            message: Some("not run, because of an earlier failure".into()),
            notes: Vec::new(),
            time: Duration::ZERO,
        }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct Suite {
    pub path: String,
    /// `None` unless the spec loaded.
    pub name: Option<String>,
    /// What went wrong outside any case.
    pub error: Option<String>,
    /// Every error and warning that has a code, whether or not it belongs to a case.
    pub diagnostics: Vec<Record>,
    pub self_test: Option<Case>,
    pub tests: Vec<Case>,
}

impl Suite {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.self_test.iter().chain(&self.tests)
    }

    fn case(&mut self, which: Which) -> Option<&mut Case> {
        match which {
            Which::SelfTest => self.self_test.as_mut(),
            Which::Test(index) => self.tests.get_mut(index),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Which {
    SelfTest,
    Test(usize),
}

/// The results so far. Each call applies to the spec that began last.
#[derive(Clone, Default)]
pub struct Results(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    suites: Vec<Suite>,
    running: Option<(Which, Instant)>,
}

impl State {
    fn case(&mut self, which: Which) -> Option<&mut Case> {
        self.suites.last_mut()?.case(which)
    }

    fn end_case(&mut self) -> Option<&mut Case> {
        let (which, began) = self.running.take()?;
        let case = self.case(which)?;
        case.time = began.elapsed();
        Some(case)
    }
}

impl Results {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_spec(&self, path: &Path) {
        self.state().suites.push(Suite { path: path.display().to_string(), ..Suite::default() });
    }

    pub fn loaded(&self, design: &Design) {
        if let Some(suite) = self.state().suites.last_mut() {
            suite.name = Some(design.name.clone());
            suite.self_test = Some(Case::not_run("self-test"));
            suite.tests = design.tests.iter().map(|test| Case::not_run(&test.name)).collect();
        }
    }

    pub fn record(&self, diagnostics: &Diagnostics) {
        if let Some(suite) = self.state().suites.last_mut() {
            suite.diagnostics.extend(diagnostics.records());
        }
    }

    pub fn skip(&self, which: Which, reason: String) {
        if let Some(case) = self.state().case(which) {
            case.message = Some(reason);
        }
    }

    pub fn start(&self, which: Which, engine: Engine) {
        let mut state = self.state();
        state.running = Some((which, Instant::now()));
        if let Some(case) = state.case(which) {
            case.engine = Some(if engine == Engine::Embedded { "embedded" } else { "verilator" });
        }
    }

    pub fn pass(&self, cycles: u64, notes: &[String]) {
        if let Some(case) = self.state().end_case() {
            (case.status, case.message) = (Verdict::Passed, None);
            (case.cycles, case.notes) = (Some(cycles), notes.into());
        }
    }

    /// Records a failure of the running case or, if none is running, of the spec.
    pub fn fail(&self, message: String) {
        let mut state = self.state();
        if let Some(case) = state.end_case() {
            (case.status, case.message) = (Verdict::Failed, Some(message));
        } else if let Some(suite) = state.suites.last_mut() {
            suite.error = Some(message);
        }
    }

    /// One for each of the command's specs, even if it ended before their turn.
    pub fn suites(&self, paths: &[PathBuf]) -> Vec<Suite> {
        let mut suites = self.state().suites.clone();
        suites.extend(paths.iter().skip(suites.len()).map(|path| Suite {
            path: path.display().to_string(),
            error: Some("not run, because the command ended early".into()),
            ..Suite::default()
        }));
        suites
    }
}
