//! Clocks a circuit, and calls each driver and checker in every cycle.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::rust_kernel::RustKernelInstance;
use super::waveform::Waveform;
use super::{Circuit, Error, Model, Port, Random};
use crate::design::ports::{CLOCK, RESET};

pub const DEFAULT_SEED: u64 = 1;
pub const RESET_CYCLES: u64 = 2;

/// A driver, which sets some ports of a circuit, or a checker, which only watches them.
///
/// A [`Harness`] makes these calls. A loop of your own makes them in the same order.
pub trait Attachment {
    /// Forgets all traffic and idles its ports, just before a reset.
    fn reset(&mut self, _circuit: &mut Circuit) {}

    /// Like [`sample`](Self::sample), for a cycle of reset.
    ///
    /// # Errors
    ///
    /// A message that names the port and the rule that it broke.
    fn sample_in_reset(&mut self, _circuit: &Circuit) -> Result<(), String> {
        Ok(())
    }

    /// Sets its ports for a cycle, just after the rising edge that begins it.
    fn drive(&mut self, _circuit: &mut Circuit, _random: &mut Random) {}

    /// Observes the cycle, once all inputs have settled and before the edge that ends it.
    ///
    /// # Errors
    ///
    /// A message that names the port and the rule that it broke.
    fn sample(&mut self, circuit: &Circuit) -> Result<(), String>;
}

/// The clock and reset of any Verilog, for a test bench made of [`Attachment`]s.
///
/// ```
/// use cragen::sim::attach::{Harness, StreamChecker, StreamPort, StreamSink, StreamSource};
/// use cragen::sim::{Engine, Model, Source};
///
/// let text = "module t(input clock, input resetn,
///                      input [7:0] a_data, input a_valid, output a_ready,
///                      output [7:0] b_data, output b_valid, input b_ready);
///               assign {b_data, b_valid, a_ready} = {a_data + 8'd1, a_valid, b_ready};
///             endmodule";
/// let model = Model::compile("t", &[Source::new("t.v", text)], Engine::Embedded)?;
/// let output = StreamPort::avalon_st(&model, "b", 0)?;
/// let mut source = StreamSource::new(&StreamPort::avalon_st(&model, "a", 0)?)?;
/// let (mut sink, mut checker) = (StreamSink::new(&output)?, StreamChecker::new(&output));
///
/// let mut harness = Harness::new(&model)?;
/// harness.reset(&mut [&mut source, &mut sink, &mut checker])?;
/// source.send([41])?;
/// harness.run(20, &mut [&mut source, &mut sink, &mut checker])?;
/// assert_eq!(sink.take().map(|beat| beat.value), Some(42.into()));
/// # Ok::<(), cragen::sim::Error>(())
/// ```
pub struct Harness {
    circuit: Circuit,
    clock: Port,
    reset: Port,
    resets_when_high: bool,
    pub(super) random: Random,
    pub(super) rust_kernels: Vec<RustKernelInstance>,
    waveform: Option<Waveform>,
    cycle: u64,
    /// A copy of `cycle`, for another thread to watch.
    meter: Arc<AtomicU64>,
}

impl Harness {
    /// A circuit at power-on, with a `clock` and an active-low `resetn`.
    ///
    /// # Errors
    ///
    /// The model lacks one of those inputs, or cannot start.
    pub fn new(model: &Model) -> Result<Self, Error> {
        Self::with_ports(model, CLOCK, RESET, false)
    }

    /// Like [`new`](Self::new), for a clock and reset of any name.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_ports(
        model: &Model,
        clock: &str,
        reset: &str,
        resets_when_high: bool,
    ) -> Result<Self, Error> {
        let input = |name| match model.port(name)? {
            port if port.is_input() => Ok(port),
            _ => Err(Error::Misuse(format!("`{name}` is an output, so a harness cannot drive it"))),
        };
        let (clock, reset) = (input(clock)?, input(reset)?);
        Ok(Self {
            circuit: Circuit::new(model)?,
            clock,
            reset,
            resets_when_high,
            random: Random::new(DEFAULT_SEED),
            rust_kernels: Vec::new(),
            waveform: None,
            cycle: 0,
            meter: Arc::default(),
        })
    }

    /// Seeds the random stalls. The same seed gives the same cycles, on any engine.
    pub fn set_seed(&mut self, seed: u64) {
        self.random = Random::new(seed);
    }

    /// Records every port and named signal from now on, with 10 ns to a cycle. A path that ends in
    /// `.fst` gives FST. On Verilator, the signals inside need
    /// [`Engine::VerilatorTraced`](super::Engine::VerilatorTraced).
    ///
    /// # Errors
    ///
    /// The file cannot be written, or exists and is not a waveform.
    pub fn start_vcd(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.finish_vcd()?;
        self.waveform = Some(Waveform::create(path.as_ref(), &mut self.circuit)?);
        Ok(())
    }

    /// Ends the recording. Dropping the harness does too, but cannot report a failure.
    ///
    /// # Errors
    ///
    /// The file cannot be written.
    pub fn finish_vcd(&mut self) -> Result<(), Error> {
        Ok(self.waveform.take().map_or(Ok(()), Waveform::finish)?)
    }

    /// The circuit, just after the latest clock edge.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// The circuit, to set inputs that no attachment drives.
    pub fn circuit_mut(&mut self) -> &mut Circuit {
        &mut self.circuit
    }

    /// How many cycles have passed.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Resets the attachments, and the circuit for two cycles.
    ///
    /// # Errors
    ///
    /// A checker finds a violation, or the Verilog stops.
    pub fn reset(&mut self, attached: &mut [&mut dyn Attachment]) -> Result<(), Error> {
        attached.iter_mut().for_each(|part| part.reset(&mut self.circuit));
        self.circuit.set(self.reset, self.resets_when_high.into());
        for _ in 0..RESET_CYCLES {
            self.clock_once(|circuit| {
                attached.iter_mut().try_for_each(|part| part.sample_in_reset(circuit))
            })?;
        }
        self.circuit.set(self.reset, (!self.resets_when_high).into());
        Ok(())
    }

    /// Lets cycles pass. Give it the same attachments every time: the ports of one that is left out
    /// keep their last values.
    ///
    /// # Errors
    ///
    /// There has been no reset, a checker finds a violation, or the Verilog stops. No further cycle
    /// passes.
    pub fn run(&mut self, cycles: u64, attached: &mut [&mut dyn Attachment]) -> Result<(), Error> {
        if self.cycle == 0 {
            return Err(Error::Misuse("a harness needs a `reset` before it can `run`".into()));
        }
        for _ in 0..cycles {
            attached.iter_mut().for_each(|part| part.drive(&mut self.circuit, &mut self.random));
            self.clock_once(|circuit| {
                attached.iter_mut().try_for_each(|part| part.sample(circuit))
            })?;
        }
        Ok(())
    }

    /// Applies the inputs that were set since the latest clock edge. No time passes.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        let settled = RustKernelInstance::settle(&mut self.rust_kernels, &mut self.circuit, true);
        settled.map_err(|stop| Error::Stopped(format!("in cycle {}, {stop}", self.cycle)))
    }

    /// The cycle count, in a form that another thread can read.
    pub(super) fn cycle_meter(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.meter)
    }

    pub(super) fn violation(&self, message: String) -> Error {
        Error::Violation { cycle: self.cycle, message }
    }

    /// The inputs change as the clock falls, and are sampled just before it rises.
    fn clock_once(
        &mut self,
        sample: impl FnOnce(&Circuit) -> Result<(), String>,
    ) -> Result<(), Error> {
        self.set_clock(false)?;
        let verdict = sample(&self.circuit).map_err(|message| self.violation(message));
        self.circuit.forget_changes();
        // The edge comes even after a violation, so that a waveform shows all of that cycle.
        let edge = self.set_clock(true);
        self.cycle += 1;
        self.meter.store(self.cycle, Ordering::Relaxed);
        verdict.and(edge)
    }

    fn set_clock(&mut self, is_high: bool) -> Result<(), Error> {
        self.circuit.set(self.clock, is_high.into());
        let settled =
            RustKernelInstance::settle(&mut self.rust_kernels, &mut self.circuit, is_high);
        if let Some(waveform) = &mut self.waveform {
            waveform.record(2 * self.cycle + u64::from(is_high), &mut self.circuit)?;
        }
        settled.map_err(|stop| Error::Stopped(format!("in cycle {}, {stop}", self.cycle)))
    }
}

impl fmt::Debug for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness")
            .field("cycle", &self.cycle)
            .field("circuit", &self.circuit)
            .finish_non_exhaustive()
    }
}
