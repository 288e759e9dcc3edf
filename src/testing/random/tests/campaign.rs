//! Checks a range of seeds on every core, lists each failure, and shrinks the first.

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread;

use proptest::test_runner::{Config, TestCaseError, TestError, TestRunner};

use crate::flows::lint::{Verdict, lint};
use crate::sim::self_test::{self, DEFAULT_CYCLES};
use crate::sim::{Bench, Engine, Model};
use crate::testing::random::{Project, project, shrinkable_project};
use crate::{Design, emit};

/// Shrinking stops at whichever comes first. Most steps change nothing in the text, and cost
/// nothing.
const MAX_SHRINK_STEPS: u32 = 4000;
const MAX_SHRINK_MILLISECONDS: u32 = 60_000;

#[derive(Clone, Copy, Debug)]
pub enum Check {
    Accept,
    Generate,
    Lint,
    SelfTest,
    /// The self-test, on both engines.
    Lockstep,
    /// The spec's own tests, on the top module with its stubs and drawn modules.
    Tests,
}

impl Check {
    pub fn run(self, project: impl Into<Project>, seed: u64) -> Result<(), String> {
        let (design, _folder) = project.into().load().map_err(|errors| errors.to_string())?;
        match self {
            Self::Accept => Ok(()),
            Self::Generate => generate(&design),
            Self::Lint => lint_clean(&design),
            Self::SelfTest => self_test(&design, Engine::Embedded, seed),
            Self::Lockstep => self_test(&design, Engine::Lockstep, seed),
            Self::Tests => tests(&design, seed),
        }
    }
}

/// Every output, each in a file of its own even where case is ignored.
fn generate(design: &Design) -> Result<(), String> {
    let mut paths = HashMap::new();
    for file in [emit::hardware(design, &[]), emit::software(design)].concat() {
        if let Some(other) = paths.insert(file.path.to_lowercase(), file.path.clone()) {
            return Err(format!("`{}` would replace `{other}`", file.path));
        }
    }
    Ok(())
}

fn lint_clean(design: &Design) -> Result<(), String> {
    let verdicts = lint(design).map_err(|error| error.to_string())?;
    verdicts.into_iter().try_for_each(|(tool, verdict)| match verdict {
        Verdict::Clean => Ok(()),
        Verdict::Findings(text) => Err(format!("{}: {text}", tool.program)),
        Verdict::NotInstalled => Err(format!("{} is not installed", tool.program)),
    })
}

fn self_test(design: &Design, engine: Engine, seed: u64) -> Result<(), String> {
    let outcome = Model::of_shell(design, engine).and_then(|model| {
        let mut bench = Bench::before_reset(design, &model)?;
        bench.set_seed(seed);
        self_test::run(design, &mut bench, DEFAULT_CYCLES)
    });
    outcome.map(drop).map_err(|error| error.to_string())
}

fn tests(design: &Design, seed: u64) -> Result<(), String> {
    let outcome = Bench::new(design, Engine::Embedded).and_then(|mut bench| bench.run_tests(seed));
    outcome.map(drop).map_err(|error| error.to_string())
}

pub struct Campaign {
    pub seeds: Range<u64>,
    pub checks: &'static [Check],
    /// How many of the first seeds have their self-test in lockstep.
    pub lockstep: u64,
}

impl Campaign {
    pub fn assert_passes(&self) {
        let failures = self.failures();
        println!(
            "seeds {:?}, {} in lockstep: {} failed",
            self.seeds,
            self.lockstep,
            failures.len()
        );
        let Some(&(seed, check)) = failures.first() else { return };
        let (shrunk, reason) = shrink(seed, |project| check.run(project, seed));
        panic!("failed: {failures:?}\nseed {seed} shrinks to\n\n{shrunk}\n{reason}");
    }

    /// In order of seed.
    fn failures(&self) -> Vec<(u64, Check)> {
        let seeds = Mutex::new(self.seeds.clone());
        let work = || {
            let seeds = std::iter::from_fn(|| seeds.lock().unwrap().next());
            Vec::from_iter(seeds.filter_map(|seed| Some((seed, self.first_failure(seed)?))))
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut failures = thread::scope(|scope| {
            let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
            Vec::from_iter(workers.into_iter().flat_map(|worker| worker.join().unwrap()))
        });
        failures.sort_by_key(|&(seed, _)| seed);
        failures
    }

    fn first_failure(&self, seed: u64) -> Option<Check> {
        let (project, is_lockstep) = (project(seed), seed - self.seeds.start < self.lockstep);
        let checks = self.checks.iter().map(|&check| match check {
            Check::SelfTest if is_lockstep => Check::Lockstep,
            check => check,
        });
        [Check::Accept].into_iter().chain(checks).find(|check| {
            let outcome = catch_unwind(AssertUnwindSafe(|| check.run(project.clone(), seed)));
            let outcome = outcome.unwrap_or_else(|_| Err("it panicked".into()));
            outcome.inspect_err(|reason| println!("seed {seed} fails {check:?}: {reason}")).is_err()
        })
    }
}

/// The smallest spec found that still fails, and why it does.
fn shrink(seed: u64, check: impl Fn(Project) -> Result<(), String>) -> (Project, String) {
    let mut runner = TestRunner::new(Config {
        max_shrink_iters: MAX_SHRINK_STEPS,
        max_shrink_time: MAX_SHRINK_MILLISECONDS,
        result_cache: proptest::test_runner::basic_result_cache,
        failure_persistence: None,
        ..Config::default()
    });
    match runner.run_one(shrinkable_project(seed), |it| check(it).map_err(TestCaseError::fail)) {
        Err(TestError::Fail(reason, shrunk)) => (shrunk, reason.to_string()),
        _ => (project(seed), "it passed when it was run again".into()),
    }
}

#[test]
fn a_failure_shrinks_to_what_causes_it() {
    let has_bug = |spec: &str| spec.contains("uses_empty: true");
    let is_large = |spec: &str| spec.lines().count() > 8;
    let seed =
        (0..).find(|&seed| has_bug(&project(seed).spec) && is_large(&project(seed).spec)).unwrap();
    let (shrunk, reason) =
        shrink(seed, |it| if has_bug(&it.spec) { Err("planted".into()) } else { Ok(()) });
    assert_eq!(reason, "planted");
    assert!(has_bug(&shrunk.spec) && shrunk.spec.lines().count() <= 5, "{shrunk}");
    shrunk.load().unwrap();
}
