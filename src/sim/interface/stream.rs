//! An Avalon-ST or AXI4-Stream port. Whichever it is, its beats have data and [`Marks`].

use super::{Role, Wire};
use crate::design::end::Protocol;
use crate::sim::beats::Marks;
use crate::sim::{Circuit, Error, Model, Random};
use crate::spec::end::MAX_READY_LATENCY;
use crate::value::Type;

/// An Avalon-ST or AXI4-Stream interface of a model.
///
/// Only the data port must exist. With no valid, every ready cycle brings a beat. With no ready,
/// every cycle is a ready cycle.
#[derive(Clone, Debug)]
pub struct StreamPort {
    pub(in crate::sim) protocol: Protocol,
    pub(in crate::sim) data: Wire,
    pub(in crate::sim) valid: Role,
    pub(in crate::sim) ready: Role,
    pub(in crate::sim) start: Role,
    pub(in crate::sim) end: Role,
    /// `empty`, or `tkeep`.
    pub(in crate::sim) tail: Role,
    pub(in crate::sim) ready_latency: u32,
    pub(in crate::sim) ty: Type,
    /// In a beat, or 1 if the port cannot tell of empty ones.
    pub(in crate::sim) symbols: u32,
}

impl StreamPort {
    /// The ports `<prefix>_data`, `_valid`, `_ready`, `_startofpacket`, `_endofpacket` and `_empty`.
    ///
    /// # Errors
    ///
    /// There is no data port, only one of the packet marks exists, or the latency is above 64.
    pub fn avalon_st(model: &Model, prefix: &str, ready_latency: u32) -> Result<Self, Error> {
        if ready_latency > MAX_READY_LATENCY {
            return Err(Error::Misuse(format!("a ready latency is at most {MAX_READY_LATENCY}")));
        }
        let name = |role: &str| format!("{prefix}_{role}");
        let data = Wire::bind(model, &name("data"))?;
        let port = Self::bind(Protocol::AvalonSt, data, |role| Wire::find(model, &name(role)));
        if port.start.exists() != port.end.exists() {
            Wire::bind(
                model,
                &name(if port.end.exists() { "startofpacket" } else { "endofpacket" }),
            )?;
        }
        Ok(Self { ready_latency, ..port })
    }

    /// The ports `<prefix>_tdata`, `_tvalid`, `_tready`, `_tlast` and `_tkeep`. The stream must be
    /// packed: `tkeep` is read only with `tlast`, and is contiguous from bit 0.
    ///
    /// # Errors
    ///
    /// There is no data port.
    pub fn axi_stream(model: &Model, prefix: &str) -> Result<Self, Error> {
        let data = Wire::bind(model, &format!("{prefix}_tdata"))?;
        Ok(Self::bind(Protocol::AxiStream, data, |role| {
            Wire::find(model, &format!("{prefix}_{role}"))
        }))
    }

    /// `find` gives the port of a role, if there is one.
    pub(in crate::sim) fn bind(
        protocol: Protocol,
        data: Wire,
        find: impl Fn(&str) -> Option<Wire>,
    ) -> Self {
        let (start, [valid, ready, end, tail]) = match protocol {
            Protocol::AvalonSt => {
                (find("startofpacket"), ["valid", "ready", "endofpacket", "empty"].map(&find))
            }
            Protocol::AxiStream => (None, ["tvalid", "tready", "tlast", "tkeep"].map(&find)),
        };
        let [start, end, tail] = [start, end, tail].map(|wire| Role::new(wire, 0));
        let symbols = match protocol {
            Protocol::AvalonSt => 1 << tail.bits().min(16),
            Protocol::AxiStream => tail.bits().max(1),
        };
        let [valid, ready] = [valid, ready].map(|wire| Role::new(wire, 1));
        let ty = Type::Unsigned(data.port.bits());
        Self { protocol, data, valid, ready, start, end, tail, ready_latency: 0, ty, symbols }
    }

    pub(in crate::sim) fn is_axi(&self) -> bool {
        self.protocol == Protocol::AxiStream
    }

    /// The wires that travel with a beat.
    pub(in crate::sim) fn payload(&self) -> impl Iterator<Item = &Wire> {
        [&self.data].into_iter().chain(super::existing([&self.start, &self.end, &self.tail]))
    }

    /// Whether a beat is on offer.
    pub(in crate::sim) fn is_valid(
        &self,
        is_ready_cycle: bool,
        circuit: &Circuit,
    ) -> Result<bool, String> {
        let is_possible = self.valid.exists() || self.ready_latency == 0 || is_ready_cycle;
        Ok(is_possible && self.valid.is_high(circuit)?)
    }

    /// Those of the beat on offer. AXI marks no start, so it needs to know whether a packet is open.
    pub(in crate::sim) fn marks(
        &self,
        in_packet: bool,
        circuit: &Circuit,
    ) -> Result<Marks, String> {
        let ends = self.end.is_high(circuit)?;
        let starts = match self.protocol {
            Protocol::AvalonSt => self.start.is_high(circuit)?,
            Protocol::AxiStream => self.end.exists() && !in_packet,
        };
        Ok(Marks { starts, ends, empty: if ends { self.empty(circuit)? } else { 0 } })
    }

    fn empty(&self, circuit: &Circuit) -> Result<u32, String> {
        let (Some(words), label) = (self.tail.words(circuit)?, self.tail.label()) else {
            return Ok(0);
        };
        if !self.is_axi() {
            return match words[0] {
                empty if empty < u64::from(self.symbols) => Ok(empty as u32),
                empty => {
                    Err(format!("{label} is {empty}, but a beat has {} symbols", self.symbols))
                }
            };
        }
        let kept: u32 = words.iter().map(|word| word.count_ones()).sum();
        if kept == 0 || !words.iter().copied().eq(low_ones(kept).take(words.len())) {
            return Err(format!("{label} is not contiguous from bit 0 at the end of a packet"));
        }
        Ok(self.symbols - kept)
    }

    pub(in crate::sim) fn set_marks(&self, marks: Marks, circuit: &mut Circuit) {
        self.start.set(circuit, marks.starts);
        self.end.set(circuit, marks.ends);
        match self.protocol {
            Protocol::AvalonSt => self.tail.set(circuit, marks.empty),
            Protocol::AxiStream => {
                self.tail.set_words(circuit, low_ones(self.symbols - marks.empty))
            }
        }
    }

    /// Drives a beat that means nothing, which a sink must ignore.
    pub(in crate::sim) fn set_noise(&self, circuit: &mut Circuit, random: &mut Random) {
        self.payload().for_each(|wire| circuit.set_words(wire.port, random.noise()));
    }

    /// Drives a random beat that keeps the rules. `empty` and `tkeep` are noise where nobody may read them.
    pub(in crate::sim) fn set_random_beat(
        &self,
        starts: bool,
        circuit: &mut Circuit,
        random: &mut Random,
    ) {
        circuit.set_words(self.data.port, random.noise());
        let marks =
            Marks { starts, ends: random.chance(0.25), empty: random.range(0..self.symbols) };
        self.set_marks(marks, circuit);
        if !marks.ends {
            self.tail.set_words(circuit, random.noise());
        }
    }
}

/// The words of a number whose lowest `count` bits are set.
fn low_ones(count: u32) -> impl Iterator<Item = u64> {
    (0..).map(move |word| !u64::MAX.unbounded_shl(count.saturating_sub(word * u64::BITS)))
}

/// Tells the ready cycles of a stream: those in which `ready` was high `latency` cycles earlier.
#[derive(Clone, Copy, Debug)]
pub struct ReadyCycles {
    latency: u32,
    /// Bit n is `ready` as it was n cycles before the latest.
    history: u128,
}

impl ReadyCycles {
    pub fn new(latency: u32) -> Self {
        Self { latency, history: 0 }
    }

    /// Whether a source may raise `valid` in the cycle that comes next.
    pub fn next_permits_valid(self) -> bool {
        self.latency == 0 || self.history >> (self.latency - 1) & 1 == 1
    }

    /// Takes in one cycle, and returns whether it is a ready cycle.
    pub fn advance(&mut self, ready: bool) -> bool {
        self.history = self.history << 1 | u128::from(ready);
        self.history >> self.latency & 1 == 1
    }
}
