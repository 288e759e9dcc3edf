//! A design's circuit with its rigs, stepped one clock cycle at a time.

mod host_side;

use std::fmt;
use std::path::Path;

use rand::SeedableRng;

use super::models::RawBeat;
use super::rigs::Rigs;
use super::signals::{bytes_of, words_of};
use super::waveform::Waveform;
use super::{Circuit, Engine, Error, Model, Port, Rng, hang};
use crate::design::ports::{CLOCK, RESET};
use crate::diagnostic::no_such;
use crate::{Design, Value};

pub const DEFAULT_SEED: u64 = 1;
pub const DEFAULT_TIMEOUT: u64 = 100_000;
const RESET_CYCLES: u64 = 2;

/// One beat that left a pipe.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beat {
    /// The data, read as the pipe's type.
    pub value: Value,
    /// Always false on a pipe without packets.
    pub start_of_packet: bool,
    /// Always false on a pipe without packets.
    pub end_of_packet: bool,
}

/// A design under test. It plays the host, streaming control and every outside stream, with random
/// stalls, and has checkers on every port, the kernels' included.
///
/// Time passes only inside a call, and the first broken rule fails that call.
///
/// ```
/// use cragen::host::Driver;
/// use cragen::sim::{Bench, Engine};
///
/// let design = cragen::Design::load("specs/threshold.yaml")?;
/// let mut bench = Bench::new(&design, Engine::Embedded)?;
/// bench.send("pixels", [10, 250])?;
/// let mut driver = Driver::connect(bench, design.register_map())?;
/// driver.launch("threshold", &[("limit", 200.into())])?;
/// let beats = driver.bus_mut().receive("clipped", 2)?;
/// assert_eq!(beats[1].value, 200.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bench {
    circuit: Circuit,
    clock: Port,
    resetn: Port,
    pub(super) rigs: Rigs,
    pub(super) rng: Rng,
    waveform: Option<Waveform>,
    cycle: u64,
    timeout: u64,
    /// The latest [`hang::progress`], and the cycle in which it was first seen.
    progress: (u64, u64),
}

impl Bench {
    /// Compiles the design with its real kernels, and resets it.
    ///
    /// # Errors
    ///
    /// As for [`Model::of_design`].
    pub fn new(design: &Design, engine: Engine) -> Result<Self, Error> {
        Self::with_model(design, &Model::of_design(design, engine)?)
    }

    /// A bench on a model of this design that is already compiled. With [`Model::of_shell`], the
    /// bench also plays the kernels, whose runs then last a random time.
    ///
    /// # Errors
    ///
    /// The model lacks a port of the design, or breaks a rule in reset.
    pub fn with_model(design: &Design, model: &Model) -> Result<Self, Error> {
        let mut bench = Self::before_reset(design, model)?;
        bench.reset()?;
        Ok(bench)
    }

    pub(crate) fn before_reset(design: &Design, model: &Model) -> Result<Self, Error> {
        Ok(Self {
            circuit: Circuit::new(model)?,
            clock: model.port(CLOCK)?,
            resetn: model.port(RESET)?,
            rigs: Rigs::new(design, model)?,
            rng: Rng::seed_from_u64(DEFAULT_SEED),
            waveform: None,
            cycle: 0,
            timeout: DEFAULT_TIMEOUT,
            progress: (0, 0),
        })
    }

    /// Seeds the random stalls. The same seed gives the same cycles, on any engine.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = Rng::seed_from_u64(seed);
    }

    /// Sets how many cycles a wait may go without progress: 100,000 at first. Progress is a finished
    /// run, a sent beat that moves on, or the arrival of a beat that [`receive`](Self::receive) asks for.
    pub fn set_timeout(&mut self, cycles: u64) {
        self.timeout = cycles;
    }

    /// Records every port from now on, with 10 ns to a cycle.
    ///
    /// # Errors
    ///
    /// The file cannot be written, or exists and is not a waveform.
    pub fn start_vcd(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.finish_vcd()?;
        self.waveform = Some(Waveform::create(path.as_ref(), &self.circuit)?);
        Ok(())
    }

    /// Ends the recording. Dropping the bench does too, but cannot report a failure.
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

    /// How many cycles have passed.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// How many reads the bus port has accepted.
    pub fn bus_reads(&self) -> u64 {
        self.rigs.bus.as_ref().map_or(0, |bus| bus.reads)
    }

    /// How many writes the bus port has accepted.
    pub fn bus_writes(&self) -> u64 {
        self.rigs.bus.as_ref().map_or(0, |bus| bus.writes)
    }

    /// Holds `resetn` low for two cycles, drops all queued beats and starts, and sets conduits to 0.
    ///
    /// # Errors
    ///
    /// A rule is broken.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.rigs.reset(&mut self.circuit);
        self.circuit.set(self.resetn, 0);
        (0..RESET_CYCLES).try_for_each(|_| self.run_cycle(Rigs::sample_in_reset))?;
        self.circuit.set(self.resetn, 1);
        Ok(())
    }

    /// Like [`Self::reset`], but what no reset clears is forgotten too.
    pub(crate) fn power_cycle(&mut self) -> Result<(), Error> {
        self.circuit.restart()?;
        self.reset()
    }

    /// Lets cycles pass. Streams keep moving.
    ///
    /// # Errors
    ///
    /// A rule is broken.
    pub fn idle(&mut self, cycles: u64) -> Result<(), Error> {
        (0..cycles).try_for_each(|_| self.step())
    }

    /// Queues beats for a pipe that enters by Avalon-ST, as one packet if it has packets.
    ///
    /// # Errors
    ///
    /// There is no such pipe, or a value does not fit it. Nothing is queued then.
    pub fn send(
        &mut self,
        pipe: &str,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Result<(), Error> {
        let index = self.find_pipe(pipe)?;
        let rig = &mut self.rigs.pipes[index];
        let source = rig
            .source
            .as_mut()
            .ok_or_else(|| Error::Misuse(format!("pipe `{pipe}` does not enter by a stream")))?;
        let encoded: Result<Vec<_>, _> =
            values.into_iter().map(|value| rig.pipe.ty.encode(&value.into())).collect();
        let encoded = encoded
            .map_err(|reason| Error::Misuse(format!("bad value for pipe `{pipe}`: {reason}")))?;
        let beat = |(index, bytes): (usize, &Vec<u8>)| RawBeat {
            words: words_of(bytes).collect(),
            framing: [index == 0, index + 1 == encoded.len()],
        };
        source.queue.extend(encoded.iter().enumerate().map(beat));
        Ok(())
    }

    /// Takes the next beats of a pipe that leaves by Avalon-ST, and waits for those that have not come.
    ///
    /// # Errors
    ///
    /// There is no such pipe, a rule is broken, or the wait makes no progress.
    pub fn receive(&mut self, pipe: &str, count: usize) -> Result<Vec<Beat>, Error> {
        let index = self.find_pipe(pipe)?;
        self.start_waiting();
        let mut beats = Vec::new();
        while beats.len() < count {
            let rig = &mut self.rigs.pipes[index];
            let sink = rig.sink.as_mut().ok_or_else(|| {
                Error::Misuse(format!("pipe `{pipe}` does not leave by a stream"))
            })?;
            let Some(RawBeat { words, framing: [start_of_packet, end_of_packet] }) =
                sink.queue.pop_front()
            else {
                self.keep_waiting()?;
                continue;
            };
            beats.push(Beat {
                value: rig.pipe.ty.decode(&bytes_of(&words)),
                start_of_packet,
                end_of_packet,
            });
            self.start_waiting();
        }
        Ok(beats)
    }

    fn find_pipe(&self, name: &str) -> Result<usize, Error> {
        let mut names = self.rigs.pipes.iter().map(|rig| rig.pipe.name.as_str());
        let all = names.clone();
        names.position(|pipe| pipe == name).ok_or_else(|| Error::Misuse(no_such("pipe", name, all)))
    }

    pub(super) fn step(&mut self) -> Result<(), Error> {
        self.rigs.drive(&mut self.circuit, &mut self.rng);
        self.run_cycle(Rigs::sample)
    }

    /// The inputs change as the clock falls, and are sampled just before it rises.
    fn run_cycle(
        &mut self,
        sample: fn(&mut Rigs, &Circuit) -> Result<(), String>,
    ) -> Result<(), Error> {
        self.set_clock(0)?;
        let verdict =
            sample(&mut self.rigs, &self.circuit).map_err(|message| self.violation(message));
        // The edge comes even after a broken rule, so that a waveform shows that cycle whole.
        let edge = self.set_clock(1);
        self.cycle += 1;
        verdict.and(edge)
    }

    fn set_clock(&mut self, level: u64) -> Result<(), Error> {
        self.circuit.set(self.clock, level);
        let settled = self.circuit.settle();
        if let Some(waveform) = &mut self.waveform {
            waveform.record(2 * self.cycle + level, &self.circuit)?;
        }
        settled.map_err(|stop| Error::Stopped(format!("in cycle {}, {stop}", self.cycle)))
    }

    pub(super) fn violation(&self, message: String) -> Error {
        Error::Violation { cycle: self.cycle, message }
    }

    fn start_waiting(&mut self) {
        self.progress = (hang::progress(&self.rigs), self.cycle);
    }

    fn keep_waiting(&mut self) -> Result<(), Error> {
        self.step()?;
        let (seen, since) = self.progress;
        if hang::progress(&self.rigs) != seen {
            self.start_waiting();
        } else if self.cycle - since >= self.timeout {
            return Err(Error::Hang {
                cycles: self.timeout,
                waits: hang::waits(&self.rigs, self.timeout),
            });
        }
        Ok(())
    }
}

impl fmt::Debug for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bench")
            .field("cycle", &self.cycle)
            .field("circuit", &self.circuit)
            .finish_non_exhaustive()
    }
}
