//! Runs the spec's `tests` through the host driver, against the user's kernels.

mod steps;
mod suspects;

use super::bench::DEFAULT_TIMEOUT;
use super::checkers::KernelChecker;
use super::{Bench, Error};
use crate::design::script::{Beats, Contents, Step, Test};
use crate::design::{Control, Kernel};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::Driver;
use crate::text::counted;
use crate::{Design, Diagnostics};
use steps::Failure;
use suspects::Trial;

pub enum Outcome {
    /// With a note for each loose end that the test left.
    Passed {
        cycles: u64,
        notes: Vec<String>,
    },
    Failed(Diagnostics),
}

/// A kernel that the test needs and that has no sources yet.
pub fn missing_kernel<'d>(design: &'d Design, test: &Test) -> Option<&'d str> {
    let used = test.steps.iter().flat_map(|step| match step.value {
        Step::Launch { kernel, .. } | Step::Wait { kernel } => [Some(kernel), None],
        Step::Send(Beats { pipe, .. }) | Step::Expect { beats: Beats { pipe, .. }, .. } => {
            design.pipes[pipe].ends().map(|end| end.kernel())
        }
        Step::Write { address, .. } | Step::Read { address, .. } => {
            let holds = |kernel: &Kernel| kernel.block.is_some_and(|block| block.holds(address));
            [design.kernels.iter().position(holds), None]
        }
        Step::Get { global, .. } if !design.globals[global].register.access.reads() => [None, None],
        // Any other writer acts only once it is launched.
        Step::Get { global, .. } => [autorun(design, design.globals[global].writer), None],
        Step::Compare(Contents { kernel, .. }) => [autorun(design, Some(kernel)), None],
        Step::Set { .. } | Step::Load(_) | Step::Idle { .. } => [None, None],
    });
    used.flatten()
        .map(|kernel| &design.kernels[kernel])
        .find(|kernel| kernel.is_stub)
        .map(|kernel| kernel.name.as_str())
}

fn autorun(design: &Design, kernel: Option<usize>) -> Option<usize> {
    kernel.filter(|&kernel| design.kernels[kernel].control == Control::Autorun)
}

/// Returns the notes of all tests.
pub(super) fn run_all(design: &Design, bench: &mut Bench, seed: u64) -> Result<Vec<String>, Error> {
    let timeout = bench.timeout;
    let outcomes = design.tests.iter().map(|test| match run(design, test, bench, seed) {
        Outcome::Passed { notes, .. } => {
            Ok(Vec::from_iter(notes.iter().map(|note| format!("test `{}`: {note}", test.name))))
        }
        Outcome::Failed(diagnostics) => Err(Error::Test(diagnostics)),
    });
    let notes = outcomes.collect::<Result<Vec<_>, _>>();
    bench.set_timeout(timeout);
    bench.rigs.sinks().for_each(|sink| sink.wanted = None);
    Ok(notes?.concat())
}

/// Runs one test from power-on. The bench can then run another.
pub fn run(design: &Design, test: &Test, bench: &mut Bench, seed: u64) -> Outcome {
    let began = bench.cycle();
    let outcome = run_steps(design, test, bench, seed);
    let trial =
        Trial { design, test, steps: test.steps.len(), seed, cycles: bench.cycle() - began };
    let fault = match outcome {
        Err((step, failure)) => explain(Trial { steps: step + 1, ..trial }, failure, bench),
        Ok(()) => match trial.lucky_cluster(bench) {
            None => return Outcome::Passed { cycles: trial.cycles, notes: loose_ends(bench) },
            Some(finding) => {
                let message = format!(
                    "test `{}` passed only because a cluster's inputs stood still between items",
                    test.name
                );
                Diagnostic::new(
                    Code::LuckyCluster,
                    &design.spec,
                    finding.kernel.origin,
                    message,
                    finding.to_string(),
                )
            }
        },
    };
    Outcome::Failed(fault.into())
}

/// The trial ends with the step that failed.
fn explain(mut trial: Trial<'_>, failure: Failure, bench: &Bench) -> Diagnostic {
    let Trial { design, test, steps, seed, .. } = trial;
    let mut help = format!("`--seed {seed} --vcd FILE` repeats this run and records its waveform");
    let (mut notes, mut is_explained) = (Vec::new(), false);
    let is_hung = matches!(failure.cause, Some(Error::Hang { .. }));
    let code = if is_hung { Code::TestHung } else { Code::TestFailed };
    let cause = match failure.cause {
        Some(Error::Hang { cycles, waits, advice, is_deadlock }) => {
            (notes, is_explained) = (waits, advice.is_some());
            trial.cycles = trial.cycles.saturating_sub(cycles);
            let if_slow = format!("if the kernel is only slow, raise the test's `timeout`; {help}");
            help = Vec::from_iter(advice.into_iter().chain((!is_deadlock).then_some(if_slow)))
                .join("; ");
            let kind = if is_deadlock { "deadlock, with no" } else { "no" };
            format!("{kind} progress for {}", counted(cycles, "cycle"))
        }
        cause => cause.map(|cause| cause.to_string()).unwrap_or_default(),
    };
    let drops = Vec::from_iter(drops(bench));
    if !drops.is_empty() {
        (help, is_explained) = (drops.join("; "), true);
    }
    for finding in if is_explained { Vec::new() } else { trial.suspects(bench) } {
        match finding.is_to_blame() {
            true => help = finding.to_string(),
            false => notes.push(finding.to_string()),
        }
    }
    let place = format!("test `{}` failed at step {steps}", test.name);
    let parts =
        Vec::from_iter([place, failure.message, cause].into_iter().filter(|part| !part.is_empty()));
    let span = test.steps.get(steps - 1).map(|step| step.span);
    Diagnostic::new(code, &design.spec, span, parts.join(": "), help).with_notes(notes)
}

/// The error has the index of the step that failed.
fn run_steps(
    design: &Design,
    test: &Test,
    bench: &mut Bench,
    seed: u64,
) -> Result<(), (usize, Failure)> {
    let mut driver = prepare(design, test, bench, seed).map_err(|failure| (0, failure))?;
    let mut steps = test.steps.iter().enumerate();
    steps.try_for_each(|(index, step)| {
        steps::run(design, &step.value, &mut driver).map_err(|failure| (index, failure))
    })
}

fn prepare<'b>(
    design: &Design,
    test: &Test,
    bench: &'b mut Bench,
    seed: u64,
) -> Result<Driver<&'b mut Bench>, Failure> {
    bench.set_seed(seed);
    bench.set_timeout(test.timeout.unwrap_or(DEFAULT_TIMEOUT));
    bench.power_cycle()?;
    bench.rigs.sinks().for_each(|sink| sink.wanted = Some(0));
    for step in &test.steps {
        match &step.value {
            Step::Expect { beats: Beats { pipe, data, .. }, .. } => {
                let wanted =
                    bench.rigs.pipes[*pipe].sink.iter_mut().flat_map(|sink| &mut sink.wanted);
                wanted.for_each(|wanted| *wanted += data.values().len() as u64);
            }
            // A stream with no valid cannot wait for its step.
            Step::Send(beats) if !design.pipes[beats.pipe].from.uses_valid() => {
                steps::send(beats, bench)?
            }
            _ => {}
        }
    }
    Ok(Driver::connect(bench, design.register_map())?)
}

fn drops(bench: &Bench) -> impl Iterator<Item = String> {
    bench.rigs.pipes.iter().filter(|rig| rig.dropped > 0).map(|rig| {
        let (name, dropped) = (&rig.pipe.name, counted(rig.dropped, "beat"));
        let room = counted(rig.pipe.capacity(), "beat");
        format!("pipe `{name}` overflowed, and dropped {dropped}: it holds {room}, so read it sooner or raise its `min_capacity`")
    })
}

/// What a test may have meant to check, and did not.
fn loose_ends(bench: &Bench) -> Vec<String> {
    let mut notes = Vec::from_iter(drops(bench));
    for rig in bench.rigs.kernels.iter() {
        let (KernelChecker { ports, disturbed, .. }, name) = (&rig.checker, &rig.kernel.name);
        notes.extend(rig.has_run().then(|| format!("kernel `{name}` was still running")));
        notes.extend(disturbed.map(|input| {
            let label = &ports.inputs[input].wire.label;
            format!("{label} changed during a run, which `fast_launch_depth: 0` forbids")
        }));
        let unfinished = rig.memories.iter().filter(|rig| rig.memory.is_in_burst());
        notes.extend(
            unfinished.map(|rig| {
                format!("kernel `{name}` left a write burst to `{}` unfinished", rig.name)
            }),
        );
    }
    for rig in bench.rigs.pipes.iter() {
        let unread = rig.sink.as_ref().map_or(0, |sink| sink.surplus() as usize);
        let left =
            rig.unsent() + if rig.is_never_dry() { 0 } else { bench.rigs.held(rig) + unread };
        notes.extend(
            (left > 0).then(|| {
                format!("pipe `{}` was left with {}", rig.pipe.name, counted(left, "beat"))
            }),
        );
    }
    notes
}
