//! `cragen sim`, and the simulation behind `generate --verify`.

mod json;
mod junit;
mod results;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;

use super::progress::{self, Gauge};
use super::terminal::{BAD, GOOD, painted};
use super::{Outcome, Specs, Status, diagnostics_in, report, show, watchdog, worst, wrong_usage};
use crate::script::Test;
use crate::sim::{
    Bench, DEFAULT_SEED, Engine, Error, Model, default_shell_engine, script, self_test,
};
use crate::text::counted;
use crate::{Design, Diagnostics};
use json::JsonOutput;
use junit::JunitFile;
use results::{Results, Which};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    settings: Settings,
    /// Print the results as one JSON document. All else goes to standard error
    #[arg(long)]
    json: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    junit: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Settings {
    /// The simulator [default: embedded for the self-test; for the tests, verilator if it is
    /// installed]
    #[arg(long, value_enum)]
    engine: Option<EngineName>,
    /// The seed of the random traffic and backpressure
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The number of cycles of random traffic in the self-test
    #[arg(long, value_name = "N", default_value_t = self_test::DEFAULT_CYCLES, value_parser = clap::value_parser!(u64).range(1..))]
    cycles: u64,
    /// Write a waveform of the tests, or of the self-test if it fails or no test runs. The format
    /// is FST if FILE ends in .fst
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    vcd: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { engine: None, seed: DEFAULT_SEED, cycles: self_test::DEFAULT_CYCLES, vcd: None }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    /// Built in, and four-state, so it catches X and Z values
    Embedded,
    /// Needs verilator, make and g++, and is faster
    Verilator,
}

impl Settings {
    fn engine(&self) -> Option<Engine> {
        self.engine.map(|name| match name {
            EngineName::Embedded => Engine::Embedded,
            EngineName::Verilator => Engine::Verilator,
        })
    }

    /// Verilator can record a design's internal signals only if the model is built with tracing.
    fn for_waveform(&self, engine: Engine) -> Engine {
        match engine {
            Engine::Verilator if self.vcd.is_some() => Engine::VerilatorTraced,
            other => other,
        }
    }

    fn bench(&self, design: &Design, model: &Model) -> Result<Bench, Error> {
        let mut bench = Bench::before_reset(design, model)?;
        bench.set_seed(self.seed);
        self.vcd.iter().try_for_each(|path| bench.start_vcd(path))?;
        Ok(bench)
    }
}

pub fn run(options: Options) -> Outcome {
    let Options { specs: Specs { paths }, settings, json, junit } = options;
    if settings.vcd.is_some() && paths.len() > 1 {
        wrong_usage("sim", "--vcd records one design, so it takes one spec");
    }
    if junit.is_some() && junit == settings.vcd {
        wrong_usage("sim", "--junit and --vcd each need a file of their own");
    }
    let json = json.then(JsonOutput::reserve).transpose();
    let json = json.context("cannot keep standard output for --json")?;
    let (results, seed) = (Results::default(), settings.seed);
    let (mut status, junit) = match junit.as_deref().map(JunitFile::create).transpose() {
        Ok(junit) => (simulate_files(paths.clone(), settings, &results), junit),
        Err(error) => (report(Err(error)), None),
    };
    let suites = results.suites(&paths);
    if let Some(junit) = junit {
        status = status.max(report(junit.write(&suites, seed).map(|()| status)));
    }
    json.into_iter().for_each(|json| json.write(&suites, seed));
    Ok(status)
}

/// It has a watchdog of its own, so that the reports are written even if a kernel hangs.
fn simulate_files(paths: Vec<PathBuf>, settings: Settings, results: &Results) -> Status {
    let conclude = |outcome: Outcome, results: &Results| {
        report(outcome.inspect_err(|error| {
            diagnostics_in(error).into_iter().for_each(|found| results.record(found));
            results.fail(format!("{error:#}"));
        }))
    };
    let shared = results.clone();
    let each = move |path: &PathBuf| conclude(simulate_file(path, &settings, &shared), &shared);
    conclude(watchdog::watch(move || worst(paths.iter().map(each))), results)
}

fn simulate_file(path: &Path, settings: &Settings, results: &Results) -> Outcome {
    results.begin_spec(path);
    let design = Design::load(path)?;
    show_and_record(design.warnings(), results);
    results.loaded(&design);
    crate::kernels::check(&design)?;
    simulate(&design, settings, results)
}

fn show_and_record(diagnostics: &Diagnostics, results: &Results) {
    show(diagnostics);
    results.record(diagnostics);
}

/// Simulates as `sim` does with no options.
pub fn verify(design: &Design) -> Outcome {
    simulate(design, &Settings::default(), &Results::default())
}

fn simulate(design: &Design, settings: &Settings, results: &Results) -> Outcome {
    let label = format!("{}: building the shell", design.name);
    let engine = settings.engine().unwrap_or_else(|| default_shell_engine(design));
    let model =
        progress::spinner(&label, || Model::of_shell(design, settings.for_waveform(engine)))?;
    run_self_test(design, &model, engine, settings, results)?;
    if design.tests.is_empty() && !design.kernels.is_empty() {
        outln!(
            "{}: only the shell was simulated, not the kernels; add `tests` for those",
            design.name
        );
    }
    if design.tests.is_empty() { Ok(Status::Success) } else { run_tests(design, settings, results) }
}

fn run_self_test(
    design: &Design,
    model: &Model,
    engine: Engine,
    settings: &Settings,
    results: &Results,
) -> anyhow::Result<()> {
    let mut bench = settings.bench(design, model)?;
    let meter = bench.cycle_meter();
    let gauge = Gauge { done: &meter, total: settings.cycles, cycles: &meter };
    results.start(Which::SelfTest, engine);
    let outcome = progress::bar(&format!("{}: self-test", design.name), gauge, || {
        self_test::run(design, &mut bench, settings.cycles)
    });
    bench.finish_vcd()?;
    let (name, Settings { seed, cycles, .. }) = (&design.name, settings);
    let report = outcome.map_err(|error| match error {
        Error::TooLarge(_) => error.into(),
        _ => anyhow::anyhow!(
            "the self-test of {name} failed on {engine} with seed {seed}: {error}\n\
             help: this is a bug in cragen, not in your kernel; `--seed {seed} --cycles {cycles} --vcd FILE` repeats it and records a waveform"
        )
    })?;
    results.pass(report.cycles, &report.notes);
    let totals = [
        (report.cycles, "cycle"),
        (report.runs, "run"),
        (report.beats, "beat"),
        (report.accesses, "bus command"),
    ];
    outln!(
        "{name}: self-test {} on {engine}, seed {seed} ({})",
        painted(GOOD, "passed"),
        totals.map(|(count, noun)| counted(count, noun)).join(", ")
    );
    report.notes.iter().for_each(|note| outln!("  note: {note}"));
    Ok(())
}

fn run_tests(design: &Design, settings: &Settings, results: &Results) -> Outcome {
    let name = &design.name;
    let mut runnable = Vec::new();
    for (index, test) in design.tests.iter().enumerate() {
        match script::missing_kernel(design, test) {
            Some(kernel) => {
                let reason = format!("kernel `{kernel}` has no `sources`");
                errln!("error: test `{}` is skipped: {reason}", test.name.escape_debug());
                results.skip(Which::Test(index), reason);
            }
            None => runnable.push((index, test)),
        }
    }
    let skipped = design.tests.len() - runnable.len();
    let mut failed = 0;
    if !runnable.is_empty() {
        let engine = settings.engine().unwrap_or_else(Engine::best_available);
        outln!("{name}: running {} on {engine}", counted(runnable.len(), "test"));
        let label = format!("{name}: building for {engine}");
        let model =
            progress::spinner(&label, || Model::of_design(design, settings.for_waveform(engine)))?;
        let mut bench = settings.bench(design, &model)?;
        let (done, meter) = (AtomicU64::new(0), bench.cycle_meter());
        let mut run_all = || {
            for &(index, test) in &runnable {
                results.start(Which::Test(index), engine);
                failed += usize::from(!run_test(design, test, &mut bench, settings.seed, results));
                done.fetch_add(1, Ordering::Relaxed);
            }
        };
        let gauge = Gauge { done: &done, total: runnable.len() as u64, cycles: &meter };
        match kernels_may_print(design) {
            true => run_all(),
            false => progress::bar(&format!("{name}: tests"), gauge, run_all),
        }
        bench.finish_vcd()?;
    }
    let status = if failed + skipped == 0 { Status::Success } else { Status::Failed };
    let skipped = if skipped > 0 {
        format!(", {}", painted(BAD, format!("{skipped} skipped")))
    } else {
        String::new()
    };
    let failures = format!("{failed} failed");
    let failures = if failed > 0 { painted(BAD, failures) } else { failures };
    outln!("{name}: {} passed, {failures}{skipped}", runnable.len() - failed);
    Ok(status)
}

/// What a kernel prints goes straight to the terminal, where a progress bar would overwrite it.
fn kernels_may_print(design: &Design) -> bool {
    const PRINTING_TASKS: [&str; 9] = [
        "$display",
        "$write",
        "$strobe",
        "$monitor",
        "$fdisplay",
        "$fwrite",
        "$info",
        "$warning",
        "`include",
    ];
    let sources = crate::kernels::sources(design).unwrap_or_default();
    sources.iter().any(|source| PRINTING_TASKS.iter().any(|sign| source.file.text.contains(sign)))
}

/// Returns whether it passed.
fn run_test(design: &Design, test: &Test, bench: &mut Bench, seed: u64, results: &Results) -> bool {
    let name = test.name.replace(char::is_control, " ");
    match script::run(design, test, bench, seed) {
        script::Outcome::Passed { cycles, notes } => {
            results.pass(cycles, &notes);
            outln!("  {}      {name} ({})", painted(GOOD, "ok"), counted(cycles, "cycle"));
            notes.iter().for_each(|note| outln!("          note: {note}"));
            true
        }
        script::Outcome::Failed(diagnostics) => {
            results.fail(diagnostics.to_string());
            outln!("  {}  {name}", painted(BAD, "FAILED"));
            show_and_record(&diagnostics, results);
            false
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_self_test_gives_its_seed() {
        let design = |capacity: u32| {
            let pipe = format!(
                "{{name: p, type: u8, min_capacity: {capacity}, from: avalon_st, to: avalon_st}}"
            );
            Design::parse(&format!("{{name: t, pipes: [{pipe}]}}"), "t.yaml").unwrap()
        };
        let too_small = Model::of_shell(&design(4), Engine::Embedded).unwrap();
        let settings = Settings { seed: 1234, ..Settings::default() };
        let failure =
            run_self_test(&design(8), &too_small, Engine::Embedded, &settings, &Results::default())
                .unwrap_err()
                .to_string();
        assert!(
            failure.contains("with seed 1234") && failure.contains("holds 4 beats"),
            "{failure}"
        );
    }
}
