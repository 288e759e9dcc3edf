//! Avalon-ST sources and sinks that stall at random.

use std::collections::VecDeque;
use std::iter;

use rand::RngExt;

use super::USUAL_RATE;
use crate::sim::interface::{AvalonSt, ReadyCycles};
use crate::sim::{Circuit, Rng};

pub struct RawBeat {
    pub words: Vec<u64>,
    /// Start and end of packet.
    pub framing: [bool; 2],
}

pub struct Source {
    stream: AvalonSt,
    ready_cycles: ReadyCycles,
    /// The chance of offering a beat in a cycle.
    pub rate: f64,
    /// Invents beats instead of taking them from the queue. While stalled it changes its data and
    /// withdraws its offer, as Avalon allows.
    pub is_endless: bool,
    pub queue: VecDeque<RawBeat>,
    is_stalled: bool,
    in_packet: bool,
}

impl Source {
    pub fn new(stream: AvalonSt) -> Self {
        Self {
            ready_cycles: ReadyCycles::new(stream.ready_latency),
            stream,
            rate: USUAL_RATE,
            is_endless: false,
            queue: VecDeque::new(),
            is_stalled: false,
            in_packet: false,
        }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.ready_cycles = ReadyCycles::new(self.stream.ready_latency);
        self.queue.clear();
        (self.is_stalled, self.in_packet) = (false, false);
        circuit.set(self.stream.valid.port, 0);
    }

    /// With `valid` low the payload carries noise, which the sink must ignore.
    pub fn drive(&self, circuit: &mut Circuit, rng: &mut Rng) {
        let queued = self.queue.front();
        let is_willing = rng.random_bool(self.rate) || (self.is_stalled && !self.is_endless);
        let valid = is_willing
            && self.ready_cycles.next_permits_valid()
            && (self.is_endless || queued.is_some());
        circuit.set(self.stream.valid.port, valid.into());
        let framing = if let Some(beat) = queued.filter(|_| valid) {
            circuit.set_words(self.stream.data.port, beat.words.iter().copied());
            beat.framing
        } else {
            circuit.set_words(self.stream.data.port, iter::repeat_with(|| rng.random()));
            [if valid { !self.in_packet } else { rng.random() }, rng.random_bool(0.25)]
        };
        for (wire, level) in self.stream.framing.iter().flatten().zip(framing) {
            circuit.set(wire.port, level.into());
        }
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let is_ready_cycle =
            self.ready_cycles.advance(circuit.get(self.stream.ready.port) == Some(1));
        let valid = self.stream.valid.is_high(circuit)?;
        self.is_stalled = valid && !is_ready_cycle;
        if valid && is_ready_cycle {
            self.queue.pop_front();
            self.in_packet = !self.stream.framing(circuit)?[1];
        }
        Ok(())
    }
}

pub struct Sink {
    stream: AvalonSt,
    ready_cycles: ReadyCycles,
    /// The chance of raising `ready` in a cycle.
    pub rate: f64,
    /// How many beats after reset anyone will ask for, if that is known. Later ones are dropped, so
    /// that a kernel which never stops sending cannot fill the memory.
    pub wanted: Option<u64>,
    received: u64,
    pub queue: VecDeque<RawBeat>,
}

impl Sink {
    pub fn new(stream: AvalonSt) -> Self {
        Self {
            ready_cycles: ReadyCycles::new(stream.ready_latency),
            stream,
            rate: USUAL_RATE,
            wanted: None,
            received: 0,
            queue: VecDeque::new(),
        }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.ready_cycles = ReadyCycles::new(self.stream.ready_latency);
        self.queue.clear();
        self.received = 0;
        circuit.set(self.stream.ready.port, 0);
    }

    /// How many beats came beyond those that were wanted.
    pub fn surplus(&self) -> u64 {
        self.wanted.map_or(0, |wanted| self.received.saturating_sub(wanted))
    }

    pub fn drive(&self, circuit: &mut Circuit, rng: &mut Rng) {
        circuit.set(self.stream.ready.port, rng.random_bool(self.rate).into());
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let is_ready_cycle = self.ready_cycles.advance(self.stream.ready.is_high(circuit)?);
        if !is_ready_cycle || !self.stream.valid.is_high(circuit)? {
            return Ok(());
        }
        self.received += 1;
        if self.wanted.is_none_or(|wanted| self.received <= wanted) {
            let words = self.stream.data.words(circuit)?.to_vec();
            self.queue.push_back(RawBeat { words, framing: self.stream.framing(circuit)? });
        }
        Ok(())
    }
}
