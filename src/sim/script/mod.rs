//! Runs the spec's `tests` through the host driver, against the user's kernels.

mod steps;
mod suspects;

use super::bench::DEFAULT_TIMEOUT;
use super::checkers::KernelChecker;
use super::{Bench, Error};
use crate::design::script::{Beats, Contents, Step, Test};
use crate::design::{Control, Kernel};
use crate::diagnostic::Diagnostic;
use crate::host::Driver;
use crate::text::counted;
use crate::{Design, Diagnostics};
use steps::Failure;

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
        // Any other writer acts only once it is launched.
        Step::Get { global, .. } => {
            [design.globals[global].writer, None].map(|writer| autorun(design, writer))
        }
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

pub(super) fn run_all(design: &Design, bench: &mut Bench, seed: u64) -> Result<(), Error> {
    let (kernels, pipes) = (bench.rigs.kernels.iter(), bench.rigs.pipes.iter());
    let kernels = kernels.map(|rig| (&rig.kernel.name, rig.memories.len()));
    if !kernels.eq(design.kernels.iter().map(|kernel| (&kernel.name, kernel.memories.len())))
        || !pipes.map(|rig| &rig.pipe.name).eq(design.pipes.iter().map(|pipe| &pipe.name))
    {
        return Err(Error::Misuse(format!("this bench is not one of `{}`", design.name)));
    }
    let timeout = bench.timeout;
    let failure = design.tests.iter().find_map(|test| match run(design, test, bench, seed) {
        Outcome::Passed { .. } => None,
        Outcome::Failed(diagnostics) => Some(Error::Test(diagnostics)),
    });
    bench.set_timeout(timeout);
    bench.rigs.sinks().for_each(|sink| sink.wanted = None);
    failure.map_or(Ok(()), Err)
}

/// Runs one test from power-on. The bench can then run another.
pub fn run(design: &Design, test: &Test, bench: &mut Bench, seed: u64) -> Outcome {
    let began = bench.cycle();
    let Err((step, failure)) = run_steps(design, test, bench, seed) else {
        return Outcome::Passed { cycles: bench.cycle() - began, notes: loose_ends(bench) };
    };
    let mut help = format!("`--seed {seed} --vcd FILE` repeats this run and records its waveform");
    let mut notes = Vec::from_iter(drops(bench));
    let mut busy_cycles = Some(bench.cycle() - began);
    let cause = match failure.cause {
        Some(Error::Hang { cycles, waits, deadlock: Some(advice) }) => {
            (help, busy_cycles) = (advice, None);
            notes.extend(waits);
            format!("deadlock, with no progress for {}", counted(cycles, "cycle"))
        }
        Some(Error::Hang { cycles, waits, deadlock: None }) => {
            help = format!("if the kernel is only slow, raise the test's `timeout`; {help}");
            busy_cycles = busy_cycles.map(|all| all.saturating_sub(cycles));
            notes.extend(waits);
            format!("no progress for {}", counted(cycles, "cycle"))
        }
        cause => cause.map(|cause| cause.to_string()).unwrap_or_default(),
    };
    if let Some(cycles) = busy_cycles {
        let failed = suspects::FailedRun { design, test, step, seed, cycles };
        help = failed.blame_a_cluster(bench, &mut notes).unwrap_or(help);
    }
    let place = format!("test `{}` failed at step {}", test.name, step + 1);
    let parts =
        Vec::from_iter([place, failure.message, cause].into_iter().filter(|part| !part.is_empty()));
    let span = test.steps.get(step).map(|step| step.span);
    Outcome::Failed(
        Diagnostic::error(&design.spec, span, parts.join(": "), help).with_notes(notes).into(),
    )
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
        format!("pipe `{name}` overflowed, and dropped {dropped}: it holds {room}, and `min_capacity` sets that")
    })
}

/// What a test may have meant to check, and did not.
fn loose_ends(bench: &Bench) -> Vec<String> {
    let mut notes = Vec::from_iter(drops(bench));
    for rig in &bench.rigs.kernels {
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
    for rig in &bench.rigs.pipes {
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
