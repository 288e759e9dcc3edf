//! Driving a circuit's ports by hand, cycle by cycle.
//!
//! The source and sink here follow Avalon's rules and share no code with cragen's own, so they
//! are an independent check of the pipes.

use cragen::Design;
use cragen::sim::{Circuit, Engine, Error, Model, Port};

const LATENCIES: [usize; 4] = [0, 1, 2, 8];
const CAPACITIES: [u64; 7] = [0, 1, 2, 3, 4, 16, 33];

/// One end of a pipe.
struct End {
    data: Port,
    valid: Port,
    ready: Port,
    latency: usize,
    /// `ready` in every cycle so far.
    readies: Vec<bool>,
    beats: u64,
}

impl End {
    fn new(model: &Model, prefix: &str, latency: usize) -> Result<Self, Error> {
        let port = |role: &str| model.port(&format!("{prefix}_{role}"));
        Ok(Self {
            data: port("data")?,
            valid: port("valid")?,
            ready: port("ready")?,
            latency,
            readies: Vec::new(),
            beats: 0,
        })
    }

    fn is_ready_cycle(&self, cycle: usize) -> bool {
        cycle.checked_sub(self.latency).is_some_and(|earlier| self.readies[earlier])
    }

    /// Beat n carries the number n, so one comparison finds a loss, a repeat or a swap.
    fn sample(&mut self, circuit: &Circuit) {
        self.readies.push(circuit.get(self.ready).expect("ready is known") == 1);
        let valid = circuit.get(self.valid).expect("valid is known") == 1;
        let is_ready_cycle = self.is_ready_cycle(self.readies.len() - 1);
        assert!(!valid || is_ready_cycle || self.latency == 0, "valid outside a ready cycle");
        if valid && is_ready_cycle {
            assert_eq!(circuit.get(self.data), Some(self.beats));
            self.beats += 1;
        }
    }
}

struct Pipe {
    circuit: Circuit,
    entering: End,
    leaving: End,
    min_capacity: u64,
    random: u64,
}

impl Pipe {
    /// A pipe between a kernel and Avalon-ST, just after reset. The test drives both ends.
    fn new(inward: bool, latency: usize, min_capacity: u64) -> Result<Self, Error> {
        let outside = format!("{{protocol: avalon_st, ready_latency: {latency}, prefix: outside}}");
        let (from, to) = if inward { (outside.as_str(), "k") } else { ("k", outside.as_str()) };
        let spec = format!(
            "{{name: t, kernels: [name: k], pipes: [{{name: p, type: u32, min_capacity: {min_capacity}, from: {from}, to: {to}}}]}}"
        );
        println!("{spec}");
        let model = Model::of_shell(&Design::parse(&spec, "t.yaml")?, Engine::Embedded)?;
        let mut circuit = Circuit::new(&model)?;
        circuit.tick()?;
        circuit.tick()?;
        circuit.set(model.port("resetn")?, 1);
        let (outside, kernel) =
            (End::new(&model, "outside", latency)?, End::new(&model, "k_k_p", 0)?);
        let (entering, leaving) = if inward { (outside, kernel) } else { (kernel, outside) };
        Ok(Self { circuit, entering, leaving, min_capacity, random: 1 })
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) % 100 < percent
    }

    /// Runs with the given percentages of cycles in which the source and the sink are active.
    fn run(&mut self, cycles: u64, source: u64, sink: u64) -> Result<(), Error> {
        for _ in 0..cycles {
            let (offers, takes) = (self.chance(source), self.chance(sink));
            let entering = &self.entering;
            let valid = offers
                && (entering.latency == 0 || entering.is_ready_cycle(entering.readies.len()));
            self.circuit.set(entering.valid, valid.into());
            self.circuit.set(entering.data, if valid { entering.beats } else { u64::MAX });
            self.circuit.set(self.leaving.ready, takes.into());
            self.circuit.settle()?;
            self.entering.sample(&self.circuit);
            self.leaving.sample(&self.circuit);
            self.circuit.tick()?;
        }
        Ok(())
    }
}

fn for_every_pipe(test: impl Fn(&mut Pipe) -> Result<(), Error>) -> Result<(), Error> {
    for inward in [true, false] {
        for latency in LATENCIES {
            for min_capacity in CAPACITIES {
                test(&mut Pipe::new(inward, latency, min_capacity)?)?;
            }
        }
    }
    Ok(())
}

#[test]
fn every_pipe_moves_a_beat_a_cycle_whether_it_starts_empty_or_full() -> Result<(), Error> {
    for_every_pipe(|pipe| {
        for stalled_cycles in [0, 100] {
            pipe.run(stalled_cycles, 100, 0)?;
            pipe.run(16, 100, 100)?;
            let (entered, left) = (pipe.entering.beats, pipe.leaving.beats);
            pipe.run(200, 100, 100)?;
            assert_eq!((pipe.entering.beats - entered, pipe.leaving.beats - left), (200, 200));
        }
        Ok(())
    })
}

#[test]
fn every_pipe_holds_its_capacity_under_backpressure() -> Result<(), Error> {
    for source in [100, 20] {
        for_every_pipe(|pipe| {
            pipe.run(600, source, 0)?;
            assert!(pipe.entering.beats >= pipe.min_capacity, "it holds {}", pipe.entering.beats);
            pipe.run(100, 0, 100)?;
            assert_eq!(pipe.leaving.beats, pipe.entering.beats);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn no_pipe_loses_a_beat_under_random_stalls() -> Result<(), Error> {
    for_every_pipe(|pipe| {
        for (source, sink) in [(50, 50), (90, 20), (20, 90), (100, 60), (60, 100)] {
            pipe.run(400, source, sink)?;
        }
        pipe.run(100, 0, 100)?;
        assert!(pipe.entering.beats > 500);
        assert_eq!(pipe.leaving.beats, pipe.entering.beats);
        Ok(())
    })
}
