//! The rules of an Avalon-ST port. A stalled source may change its data, so that is not among them.

use crate::sim::Circuit;
use crate::sim::interface::{AvalonSt, ReadyCycles};
use crate::text::counted;

pub struct AvalonStChecker {
    pub stream: AvalonSt,
    ready_cycles: ReadyCycles,
    in_packet: bool,
    /// As they were in the latest cycle.
    pub valid: bool,
    pub is_ready_cycle: bool,
    /// Beats moved since reset.
    pub beats: u64,
    /// Cycles since a beat last moved.
    pub quiet_cycles: u64,
}

impl AvalonStChecker {
    pub fn new(stream: AvalonSt) -> Self {
        Self {
            ready_cycles: ReadyCycles::new(stream.ready_latency),
            stream,
            in_packet: false,
            valid: false,
            is_ready_cycle: false,
            beats: 0,
            quiet_cycles: u64::MAX,
        }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.stream.clone());
    }

    /// Whether a beat moves at the coming edge.
    pub fn moves(&self) -> bool {
        self.valid && self.is_ready_cycle
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let stream = &self.stream;
        self.valid = stream.valid.is_high(circuit)?;
        // At latency 0 a sink may compute ready from the data, which an empty FIFO leaves unknown.
        let ready = match stream.ready_latency {
            0 if !self.valid && circuit.words(stream.data.port).is_none() => {
                circuit.get(stream.ready.port) == Some(1)
            }
            _ => stream.ready.is_high(circuit)?,
        };
        self.is_ready_cycle = self.ready_cycles.advance(ready);
        self.quiet_cycles = if self.moves() { 0 } else { self.quiet_cycles.saturating_add(1) };
        if !self.valid {
            return Ok(());
        }
        if stream.ready_latency > 0 && !self.is_ready_cycle {
            let earlier = counted(stream.ready_latency, "cycle");
            return Err(format!(
                "{} is high, but {} was low {earlier} earlier",
                stream.valid.label, stream.ready.label
            ));
        }
        stream.data.words(circuit)?;
        let [starts, ends] = stream.framing(circuit)?;
        if !self.is_ready_cycle {
            return Ok(());
        }
        self.beats += 1;
        match &stream.framing {
            Some([start, _]) if starts && self.in_packet => Err(format!(
                "{} is high on beat {}, but the packet before it has not ended",
                start.label, self.beats
            )),
            Some([start, _]) if !starts && !self.in_packet => Err(format!(
                "{} is low on beat {}, which no open packet holds",
                start.label, self.beats
            )),
            _ => {
                self.in_packet = !ends;
                Ok(())
            }
        }
    }
}
