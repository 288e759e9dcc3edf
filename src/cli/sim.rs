//! `cragen sim`, and the simulation behind `generate --verify`.

use std::path::PathBuf;

use super::{Outcome, Specs, Status, each_file, show, wrong_usage};
use crate::Design;
use crate::design::script::Test;
use crate::sim::{Bench, DEFAULT_SEED, Engine, Error, Model, script, self_test};
use crate::text::counted;
use crate::verilog::kernel_ports;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
pub struct Settings {
    /// What runs the Verilog [default: embedded, but verilator for the tests if it is installed]
    #[arg(long, value_enum)]
    engine: Option<EngineName>,
    /// Seeds the random traffic and stalls
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The length of the self-test's random traffic
    #[arg(long, value_name = "N", default_value_t = self_test::DEFAULT_CYCLES, value_parser = clap::value_parser!(u64).range(1..))]
    cycles: u64,
    /// Record a waveform of the tests, or of the self-test if it fails or no test runs
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { engine: None, seed: DEFAULT_SEED, cycles: self_test::DEFAULT_CYCLES, vcd: None }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    /// Needs no tool, and catches unknown values
    Embedded,
    /// Needs verilator, make and g++, and is much faster
    Verilator,
}

impl Settings {
    fn engine(&self) -> Option<Engine> {
        self.engine.map(|name| match name {
            EngineName::Embedded => Engine::Embedded,
            EngineName::Verilator => Engine::Verilator,
        })
    }

    fn bench(&self, design: &Design, model: &Model) -> Result<Bench, Error> {
        let mut bench = Bench::before_reset(design, model)?;
        bench.set_seed(self.seed);
        self.vcd.iter().try_for_each(|path| bench.start_vcd(path))?;
        Ok(bench)
    }
}

pub fn run(options: &Options) -> Status {
    if options.settings.vcd.is_some() && options.specs.paths.len() > 1 {
        wrong_usage("--vcd records one design, so it takes one spec");
    }
    each_file(&options.specs.paths, |design| {
        check_kernels(design)?;
        simulate(design, &options.settings)
    })
}

/// Reports a port that does not fit before anything is written or simulated.
pub fn check_kernels(design: &Design) -> anyhow::Result<()> {
    let unchecked = kernel_ports::require_fit(design)?.diagnostics;
    // Otherwise the engine that runs the tests reads those kernels, and has the last word.
    if design.tests.is_empty() {
        show(&unchecked);
    }
    Ok(())
}

pub fn simulate(design: &Design, settings: &Settings) -> Outcome {
    let (model, engine) = compile_shell(design, settings)?;
    run_self_test(design, &model, engine, settings)?;
    if design.tests.is_empty() { Ok(Status::Success) } else { run_tests(design, settings) }
}

fn compile_shell(design: &Design, settings: &Settings) -> Result<(Model, Engine), Error> {
    // The embedded engine starts at once, and only it sees unknown values.
    let mut engine = settings.engine().unwrap_or(Engine::Embedded);
    let model = match Model::of_shell(design, engine) {
        Err(Error::TooLarge(_))
            if settings.engine.is_none() && Engine::best_available() != engine =>
        {
            engine = Engine::best_available();
            Model::of_shell(design, engine)?
        }
        model => model?,
    };
    Ok((model, engine))
}

fn run_self_test(
    design: &Design,
    model: &Model,
    engine: Engine,
    settings: &Settings,
) -> anyhow::Result<()> {
    let mut bench = settings.bench(design, model)?;
    let outcome = self_test::run(design, &mut bench, settings.cycles);
    bench.finish_vcd()?;
    let (name, Settings { seed, cycles, .. }) = (&design.name, settings);
    let report = outcome.map_err(|error| {
        anyhow::anyhow!(
            "the self-test of {name} failed on {engine} with seed {seed}: {error}\n\
             help: this is a fault in cragen, not in your kernel; `--seed {seed} --cycles {cycles} --vcd FILE` repeats and records it"
        )
    })?;
    let totals = [
        (report.cycles, "cycle"),
        (report.runs, "run"),
        (report.beats, "beat"),
        (report.accesses, "bus command"),
    ];
    say!(
        "{name}: self-test passed on {engine}, seed {seed} ({})",
        totals.map(|(count, noun)| counted(count, noun)).join(", ")
    );
    report.notes.iter().for_each(|note| say!("  note: {note}"));
    Ok(())
}

fn run_tests(design: &Design, settings: &Settings) -> Outcome {
    let name = &design.name;
    let mut runnable: Vec<&Test> = Vec::new();
    for test in &design.tests {
        match script::missing_kernel(design, test) {
            Some(kernel) => complain!(
                "warning: test `{}` is skipped: kernel `{kernel}` has no `sources`",
                test.name.escape_debug()
            ),
            None => runnable.push(test),
        }
    }
    let skipped = design.tests.len() - runnable.len();
    let mut failed = 0;
    if !runnable.is_empty() {
        let engine = settings.engine().unwrap_or_else(Engine::best_available);
        say!("{name}: running {} on {engine}", counted(runnable.len(), "test"));
        if engine == Engine::Embedded && !design.sources.is_empty() {
            complain!(
                "warning: the embedded engine can get unusual Verilog wrong; confirm your kernels on Verilator"
            );
        }
        let model = Model::of_design(design, engine)?;
        show(model.warnings());
        let mut bench = settings.bench(design, &model)?;
        failed = runnable
            .iter()
            .filter(|test| !run_test(design, test, &mut bench, settings.seed))
            .count();
        bench.finish_vcd()?;
    }
    let skipped = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
    say!("{name}: {} passed, {failed} failed{skipped}", runnable.len() - failed);
    Ok(if failed == 0 { Status::Success } else { Status::Failed })
}

/// Returns whether it passed.
fn run_test(design: &Design, test: &Test, bench: &mut Bench, seed: u64) -> bool {
    let name = test.name.replace(char::is_control, " ");
    match script::run(design, test, bench, seed) {
        script::Outcome::Passed { cycles, notes } => {
            say!("  ok      {name} ({})", counted(cycles, "cycle"));
            notes.iter().for_each(|note| say!("          note: {note}"));
            true
        }
        script::Outcome::Failed(diagnostics) => {
            say!("  FAILED  {name}");
            show(&diagnostics);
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
        let failure = run_self_test(&design(8), &too_small, Engine::Embedded, &settings)
            .unwrap_err()
            .to_string();
        assert!(
            failure.contains("with seed 1234") && failure.contains("holds 4 beats"),
            "{failure}"
        );
    }
}
