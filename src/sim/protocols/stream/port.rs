//! An Avalon-ST or AXI4-Stream port. Whichever it is, its beats have data and [`Framing`].

use super::beats::Framing;
use crate::design::protocol::Protocol;
use crate::engine::words::low_ones;
use crate::sim::wire::{OptionalWire, Wire, existing};
use crate::sim::{Circuit, Error, Model, Random};
use crate::spec::end::MAX_READY_LATENCY;
use crate::value::Type;

/// An Avalon-ST or AXI4-Stream interface of a model.
#[derive(Clone, Debug)]
pub struct StreamPort {
    pub(in crate::sim) protocol: Protocol,
    pub(in crate::sim) data: Wire,
    pub(in crate::sim) valid: OptionalWire,
    pub(in crate::sim) ready: OptionalWire,
    pub(in crate::sim) start: OptionalWire,
    pub(in crate::sim) end: OptionalWire,
    /// `empty`, or `tkeep`.
    pub(in crate::sim) tail: OptionalWire,
    pub(in crate::sim) ready_latency: u32,
    pub(in crate::sim) ty: Type,
    /// In a beat, or 1 if the port cannot tell of empty ones.
    pub(in crate::sim) symbols: u32,
}

impl StreamPort {
    /// The ports `<prefix>_data`, `_valid` and `_ready`, and if they exist `_startofpacket`,
    /// `_endofpacket` and `_empty`. A symbol is a byte, if the width of `empty` fits that.
    ///
    /// # Errors
    ///
    /// A port is missing, or the latency is above 64.
    pub fn avalon_st(model: &Model, prefix: &str, ready_latency: u32) -> Result<Self, Error> {
        Self::of_model(model, prefix, Protocol::AvalonSt, ready_latency, &["valid", "ready"])
    }

    /// The ports `<prefix>_tdata`, `_tvalid` and `_tready`, and if they exist `_tlast` and `_tkeep`.
    /// `tkeep` may have any pattern.
    ///
    /// # Errors
    ///
    /// A port is missing.
    pub fn axi_stream(model: &Model, prefix: &str) -> Result<Self, Error> {
        Self::of_model(model, prefix, Protocol::AxiStream, 0, &["tvalid", "tready"])
    }

    /// A stream of either protocol that may lack its valid, its ready or both. With no valid, every
    /// ready cycle brings a beat. With no ready, every cycle is a ready cycle.
    ///
    /// # Errors
    ///
    /// There is no data port, or a ready latency and no Avalon-ST ready.
    pub fn with_any_handshake(
        model: &Model,
        prefix: &str,
        ready_latency: u32,
    ) -> Result<Self, Error> {
        match (Wire::find(model, &format!("{prefix}_tdata")), ready_latency) {
            (Some(_), 0) => Self::of_model(model, prefix, Protocol::AxiStream, 0, &[]),
            (_, 0) => Self::of_model(model, prefix, Protocol::AvalonSt, 0, &[]),
            _ => Self::of_model(model, prefix, Protocol::AvalonSt, ready_latency, &["ready"]),
        }
    }

    fn of_model(
        model: &Model,
        prefix: &str,
        protocol: Protocol,
        ready_latency: u32,
        needed: &[&str],
    ) -> Result<Self, Error> {
        if ready_latency > MAX_READY_LATENCY {
            return Err(Error::Misuse(format!("a ready latency is at most {MAX_READY_LATENCY}")));
        }
        let wire = |role: &str| Wire::bind(model, &format!("{prefix}_{role}"));
        let data = wire(if protocol == Protocol::AxiStream { "tdata" } else { "data" })?;
        let port =
            Self::bind(protocol, data, |role| Wire::find(model, &format!("{prefix}_{role}")));
        let has_packets = !port.is_axi() && (port.start.exists() || port.end.exists());
        let framing = ["startofpacket", "endofpacket"].into_iter().filter(|_| has_packets);
        needed.iter().copied().chain(framing).try_for_each(|role| wire(role).map(drop))?;
        Ok(Self { ready_latency, ..port })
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
        let [start, end, tail] = [start, end, tail].map(|wire| OptionalWire::new(wire, 0));
        let bytes = data.port.bits().div_ceil(8);
        let symbols = match protocol {
            Protocol::AvalonSt if bytes.next_power_of_two().ilog2() == tail.bits() => bytes,
            Protocol::AvalonSt => 1 << tail.bits().min(16),
            Protocol::AxiStream => tail.bits().max(1),
        };
        let [valid, ready] = [valid, ready].map(|wire| OptionalWire::new(wire, 1));
        let ty = Type::Unsigned(data.port.bits());
        Self { protocol, data, valid, ready, start, end, tail, ready_latency: 0, ty, symbols }
    }

    pub(in crate::sim) fn is_axi(&self) -> bool {
        self.protocol == Protocol::AxiStream
    }

    pub(in crate::sim) fn has_keep(&self) -> bool {
        self.is_axi() && self.tail.exists()
    }

    /// `tkeep` of the beat on offer, if the port has it.
    pub(in crate::sim) fn keep<'c>(
        &self,
        circuit: &'c Circuit,
    ) -> Result<Option<&'c [u64]>, String> {
        if self.is_axi() { self.tail.words(circuit) } else { Ok(None) }
    }

    /// The wires that travel with a beat.
    pub(in crate::sim) fn payload(&self) -> impl Iterator<Item = &Wire> {
        [&self.data].into_iter().chain(existing([&self.start, &self.end, &self.tail]))
    }

    pub(in crate::sim) fn wires(&self) -> impl Iterator<Item = &Wire> {
        self.payload().chain(existing([&self.valid, &self.ready]))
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

    /// Those of the beat on offer. AXI framing no start, so it needs to know whether a packet is open.
    pub(in crate::sim) fn framing(
        &self,
        in_packet: bool,
        circuit: &Circuit,
    ) -> Result<Framing, String> {
        let ends = self.end.is_high(circuit)?;
        let starts = match self.protocol {
            Protocol::AvalonSt => self.start.is_high(circuit)?,
            Protocol::AxiStream => self.end.exists() && !in_packet,
        };
        Ok(Framing { starts, ends, empty: if ends { self.empty(circuit)? } else { 0 } })
    }

    /// The data of a beat with these framing. Its empty symbols and null bytes may be unknown, and then
    /// read as 0.
    pub(in crate::sim) fn data<'c>(
        &self,
        framing: Framing,
        circuit: &'c Circuit,
    ) -> Result<impl Iterator<Item = u64> + Clone + use<'c>, String> {
        let (_, unknown) = circuit.planes(self.data.port);
        if let Some(keep) = self.keep(circuit)? {
            self.data.bytes_in_use(Some(keep), circuit).map(drop)?;
        } else if framing.empty == 0 || !self.hides(unknown, framing.empty) {
            self.data.words(circuit)?;
        }
        Ok(circuit.known_bits(self.data.port))
    }

    /// Whether all these bits lie in the empty symbols. A kernel's Avalon-ST may have them at either end.
    fn hides(&self, bits: &[u64], empty: u32) -> bool {
        let (all, unused) = (self.ty.bits(), self.ty.bits() / self.symbols * empty);
        let is_above = bits.iter().zip(low_ones(all - unused)).all(|(bits, low)| bits & low == 0);
        is_above || bits.iter().zip(low_ones(unused)).all(|(bits, low)| bits & !low == 0)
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
        let top_word = words.iter().rposition(|&word| word != 0);
        let in_use = top_word.map_or(0, |top| top as u32 * u64::BITS + words[top].ilog2() + 1);
        Ok(self.symbols - in_use)
    }

    pub(in crate::sim) fn set_framing(&self, framing: Framing, circuit: &mut Circuit) {
        self.start.set(circuit, framing.starts);
        self.end.set(circuit, framing.ends);
        match self.protocol {
            Protocol::AvalonSt => self.tail.set(circuit, framing.empty),
            Protocol::AxiStream => {
                self.tail.set_words(circuit, low_ones(self.symbols - framing.empty))
            }
        }
    }

    /// Drives a beat that means nothing, which a sink must ignore.
    pub(in crate::sim) fn set_noise(&self, circuit: &mut Circuit, random: &mut Random) {
        self.payload().for_each(|wire| circuit.set_words(wire.port, random.noise()));
    }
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

    /// Whether `ready` has stood still for all of its latency.
    pub fn is_steady(self) -> bool {
        (self.history ^ self.history >> 1) & ((1 << self.latency) - 1) == 0
    }

    /// Takes in one cycle, and returns whether it is a ready cycle.
    pub fn advance(&mut self, ready: bool) -> bool {
        self.history = self.history << 1 | u128::from(ready);
        self.history >> self.latency & 1 == 1
    }
}
