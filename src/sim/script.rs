//! Runs the spec's `tests` through the host driver, against the user's kernels.

use super::bench::DEFAULT_TIMEOUT;
use super::checkers::KernelChecker;
use super::{Bench, Error};
use crate::design::pipe::Pipe;
use crate::design::script::{Step, Test};
use crate::design::{Control, Kernel};
use crate::diagnostic::Diagnostic;
use crate::host::{self, Bus, Driver, NdRange, Wait};
use crate::text::{Span, counted};
use crate::value::{Type, Value};
use crate::{Design, Diagnostics};

pub enum Outcome {
    /// With a note for each loose end that the test left.
    Passed {
        cycles: u64,
        notes: Vec<String>,
    },
    Failed(Diagnostics),
}

/// Why a step failed.
struct Failure {
    /// What the step was about when it did.
    message: String,
    cause: Option<Error>,
}

impl Failure {
    fn wrong(message: String) -> Self {
        Self { message, cause: None }
    }

    fn during(message: String, cause: impl Into<Error>) -> Self {
        Self { message, cause: Some(cause.into()) }
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self::during(String::new(), cause)
    }
}

/// A kernel that the test needs and that has no sources yet.
pub fn missing_kernel<'d>(design: &'d Design, test: &Test) -> Option<&'d str> {
    let used = test.steps.iter().flat_map(|step| match step.value {
        Step::Launch { kernel, .. } | Step::Wait { kernel } => [Some(kernel), None],
        Step::Send { pipe, .. } | Step::Expect { pipe, .. } => {
            design.pipes[pipe].ends().map(|(_, end)| end.kernel())
        }
        Step::Write { address, .. } | Step::Read { address, .. } => {
            let holds = |kernel: &Kernel| kernel.block.is_some_and(|block| block.holds(address));
            [design.kernels.iter().position(holds), None]
        }
        // Any other writer acts only once it is launched.
        Step::Get { global, .. } => {
            let is_autorun = |&writer: &usize| design.kernels[writer].control == Control::Autorun;
            [design.globals[global].writer.filter(is_autorun), None]
        }
        Step::Set { .. } | Step::Idle { .. } => [None, None],
    });
    used.flatten()
        .map(|kernel| &design.kernels[kernel])
        .find(|kernel| kernel.is_stub)
        .map(|kernel| kernel.name.as_str())
}

/// Runs one test from power-on. The bench can then run another.
pub fn run(design: &Design, test: &Test, bench: &mut Bench, seed: u64) -> Outcome {
    let began = bench.cycle();
    let mut current = 0;
    match run_steps(design, test, bench, seed, &mut current) {
        Ok(()) => Outcome::Passed { cycles: bench.cycle() - began, notes: loose_ends(bench) },
        Err(failure) => {
            let span = test.steps.get(current).map(|step| step.span);
            let place = format!("test `{}` failed at step {}", test.name, current + 1);
            Outcome::Failed(Diagnostics::from(explain(design, span, &place, failure, seed)))
        }
    }
}

fn run_steps(
    design: &Design,
    test: &Test,
    bench: &mut Bench,
    seed: u64,
    current: &mut usize,
) -> Result<(), Failure> {
    bench.set_seed(seed);
    bench.set_timeout(test.timeout.unwrap_or(DEFAULT_TIMEOUT));
    bench.power_cycle()?;
    bench.rigs.sinks().for_each(|sink| sink.wanted = Some(0));
    for step in &test.steps {
        if let Step::Expect { pipe, data, .. } = &step.value
            && let Some(sink) = &mut bench.rigs.pipes[*pipe].sink
        {
            *sink.wanted.get_or_insert(0) += data.len() as u64;
        }
    }
    let mut driver = Driver::connect(bench, design.register_map())?;
    for (index, step) in test.steps.iter().enumerate() {
        *current = index;
        run_step(design, &step.value, &mut driver)?;
    }
    Ok(())
}

fn run_step(design: &Design, step: &Step, driver: &mut Driver<&mut Bench>) -> Result<(), Failure> {
    match step {
        Step::Launch { kernel, args, ndrange } => {
            let kernel = &design.kernels[*kernel];
            launch(kernel, args, ndrange.as_ref(), driver).map_err(|cause| {
                Failure::during(format!("launching kernel `{}`", kernel.name), cause)
            })?;
        }
        Step::Wait { kernel } => {
            let name = &design.kernels[*kernel].name;
            driver
                .wait(name)
                .map_err(|cause| Failure::during(format!("waiting for kernel `{name}`"), cause))?;
        }
        Step::Send { pipe, data } => match &design.pipes[*pipe] {
            pipe if pipe.csr_end().is_some() => {
                data.iter().try_for_each(|value| driver.write_pipe(&pipe.name, value.clone()))?
            }
            pipe => driver.bus_mut().send(&pipe.name, data.iter().cloned())?,
        },
        Step::Expect { pipe, data, packet } => match &design.pipes[*pipe] {
            pipe if pipe.csr_end().is_some() => {
                data.iter().try_for_each(|value| poll_until_equal(pipe, value, driver))?
            }
            pipe => expect_beats(pipe, data, *packet, driver.bus_mut())?,
        },
        Step::Set { global, value } => {
            driver.write_global(&design.globals[*global].name, value.clone())?
        }
        Step::Get { global, expect } => {
            let global = &design.globals[*global];
            let found = driver.read_global(&global.name)?;
            compare(|| format!("global `{}`", global.name), global.register.ty, expect, &found)?;
        }
        Step::Write { address, ty, value } => {
            let bytes = ty.encode(value).map_err(|misfit| Failure::wrong(misfit.to_string()))?;
            driver.bus_mut().write(*address, &bytes)?;
            driver.forget();
        }
        Step::Read { address, ty, expect } => {
            let mut bytes = vec![0; ty.bytes()];
            driver.bus_mut().read(*address, &mut bytes)?;
            compare(|| format!("reading {address:#x}"), *ty, expect, &ty.decode(&bytes))?;
        }
        Step::Idle { cycles } => driver.bus_mut().idle(*cycles)?,
    }
    Ok(())
}

fn launch(
    kernel: &Kernel,
    args: &[(String, Value)],
    ndrange: Option<&NdRange>,
    driver: &mut Driver<&mut Bench>,
) -> Result<(), host::Error> {
    ndrange.into_iter().try_for_each(|range| driver.set_ndrange(&kernel.name, range))?;
    let args: Vec<_> = args.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    match kernel.control {
        Control::Autorun => driver.set_args(&kernel.name, &args),
        Control::Csr | Control::Streaming { .. } => driver.launch(&kernel.name, &args),
    }
}

fn compare(
    place: impl Fn() -> String,
    ty: Type,
    expected: &Value,
    found: &Value,
) -> Result<(), Failure> {
    if found == expected {
        Ok(())
    } else {
        Err(Failure::wrong(mismatch(&place(), ty, expected, found)))
    }
}

fn mismatch(place: &str, ty: Type, expected: &Value, found: &Value) -> String {
    format!("{place}: expected {}, got {}", ty.show(expected), ty.show(found))
}

fn expect_beats(
    pipe: &Pipe,
    data: &[Value],
    packet: bool,
    bench: &mut Bench,
) -> Result<(), Failure> {
    for (index, expected) in data.iter().enumerate() {
        let place = || format!("beat {} of {} on pipe `{}`", index + 1, data.len(), pipe.name);
        let beats = bench.receive(&pipe.name, 1);
        let beat =
            &beats.map_err(|cause| Failure::during(format!("waiting for {}", place()), cause))?[0];
        compare(place, pipe.ty, expected, &beat.value)?;
        let framing = [
            ("startofpacket", beat.start_of_packet, index == 0),
            ("endofpacket", beat.end_of_packet, index + 1 == data.len()),
        ];
        if let Some((role, found, right)) =
            framing.into_iter().find(|(_, found, right)| packet && found != right)
        {
            return Err(Failure::wrong(format!(
                "{}: expected `{role}` {}, got {}",
                place(),
                u8::from(right),
                u8::from(found)
            )));
        }
    }
    Ok(())
}

fn poll_until_equal(
    pipe: &Pipe,
    expected: &Value,
    driver: &mut Driver<&mut Bench>,
) -> Result<(), Failure> {
    let mut wait = Wait::default();
    loop {
        let found = driver.read_pipe(&pipe.name)?;
        if found == *expected {
            return Ok(());
        }
        driver.bus_mut().pause(wait).map_err(|cause| {
            Failure::during(
                mismatch(&format!("polling pipe `{}`", pipe.name), pipe.ty, expected, &found),
                cause,
            )
        })?;
        wait.pauses += 1;
    }
}

fn explain(
    design: &Design,
    span: Option<Span>,
    place: &str,
    failure: Failure,
    seed: u64,
) -> Diagnostic {
    let mut help = format!("`--seed {seed} --vcd FILE` repeats this run and records its waveform");
    let mut notes = Vec::new();
    let cause = match failure.cause {
        Some(Error::Hang { cycles, waits }) => {
            notes = waits;
            help = format!("if the kernel is only slow, raise the test's `timeout`; {help}");
            format!("no progress for {}", counted(cycles, "cycle"))
        }
        cause => cause.map(|cause| cause.to_string()).unwrap_or_default(),
    };
    let parts: Vec<_> =
        [place, &failure.message, &cause].into_iter().filter(|part| !part.is_empty()).collect();
    Diagnostic::error(&design.spec, span, parts.join(": "), help).with_notes(notes)
}

/// What a test may have meant to check, and did not.
fn loose_ends(bench: &Bench) -> Vec<String> {
    let mut notes = Vec::new();
    for rig in &bench.rigs.kernels {
        let KernelChecker { ports, is_running, disturbed, .. } = &rig.checker;
        let is_starting = rig.is_starting(bench.circuit());
        notes.extend(
            (*is_running || is_starting)
                .then(|| format!("kernel `{}` was still running", rig.kernel.name)),
        );
        notes.extend(disturbed.map(|input| {
            format!(
                "{} changed during a run, which `fast_launch_depth: 0` forbids",
                ports.inputs[input].wire.label
            )
        }));
    }
    for rig in &bench.rigs.pipes {
        let unsent = rig.source.as_ref().map_or(0, |source| source.queue.len());
        let unread = rig.sink.as_ref().map_or(0, |sink| sink.surplus() as usize);
        let left = unsent + rig.scoreboard.held() + unread;
        notes.extend(
            (left > 0).then(|| {
                format!("pipe `{}` was left with {}", rig.pipe.name, counted(left, "beat"))
            }),
        );
    }
    notes
}
