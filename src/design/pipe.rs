//! A pipe: what its beats carry, and how much it stores. `shell/pipe` builds its graph of nodes.

use super::end::{End, Side};
use super::expr::Signal;
use super::protocol::{BeatLayout, Member, Payload, Protocol, StreamRole};
use crate::text::Span;
use crate::value::{Type, ValueError};

/// A FIFO's slot is in use for the two cycles that a beat spends in it, and for one more until its
/// credit returns.
pub const SLOT_TURNAROUND: u32 = 3;
/// The beats that a repacker holds, before the storage.
pub const REPACKER_BEATS: u32 = 2;

#[derive(Clone, Debug)]
pub struct Pipe {
    /// Its place among the design's pipes.
    pub index: usize,
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub ty: Type,
    pub packets: bool,
    /// It has packets, and the spec does not say that their marks pass unjudged.
    pub is_framed: bool,
    pub uses_empty: bool,
    pub symbol_bits: u32,
    pub min_capacity: u32,
    pub from: End,
    pub to: End,
    /// The registers drive a kernel's ports, with nothing between. So the two ends are the same signals.
    pub is_direct: bool,
    pub has_software_reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The two ends are joined directly.
    None,
    /// One beat in a register, one cycle deep. Ready passes through it within a cycle.
    Stage,
    /// Two beats in registers, one cycle deep.
    Skid,
    /// `2^address_bits` beats, two cycles deep: a RAM less the one address that an LFSR never
    /// reaches, and the RAM's output register.
    Fifo { address_bits: u32 },
}

/// What becomes of the bytes that an entering `tkeep` leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NullBytes {
    /// They leave by AXI4-Stream as they came.
    Passed,
    /// They are removed, since `empty` can tell only of those at the end of a packet.
    Removed,
    /// The end is `packed`, so `tkeep` says no more than `empty` can.
    RuledOut,
}

impl Pipe {
    pub fn end(&self, side: Side) -> &End {
        match side {
            Side::Entering => &self.from,
            Side::Leaving => &self.to,
        }
    }

    pub fn ends(&self) -> [&End; 2] {
        [&self.from, &self.to]
    }

    pub fn touches_kernel(&self) -> bool {
        self.ends().iter().any(|end| end.kernel().is_some())
    }

    pub fn symbols(&self) -> u32 {
        self.ty.bits() / self.symbol_bits
    }

    /// Whether a packet can end with this many unused symbols.
    pub fn check_empty(&self, empty: u64) -> Result<(), ValueError> {
        let (name, symbols) = (&self.name, self.symbols());
        let (problem, accepted) = match self.uses_empty {
            _ if empty == 0 => return Ok(()),
            true if empty < u64::from(symbols) => return Ok(()),
            true => (
                format!("a beat of pipe `{name}` has {symbols} symbols, and one must be in use"),
                format!("use an `empty` from 0 to {}", symbols - 1),
            ),
            false => (
                format!("pipe `{name}` carries no `empty`"),
                "remove `empty`, or give the pipe `uses_empty: true`".into(),
            ),
        };
        Err(ValueError { problem, accepted })
    }

    /// `None` unless a `tkeep` enters.
    pub fn null_bytes(&self) -> Option<NullBytes> {
        let fate = match (self.from.is_packed(), self.to.is_axi()) {
            (true, _) => NullBytes::RuledOut,
            (false, true) => NullBytes::Passed,
            (false, false) => NullBytes::Removed,
        };
        (self.uses_empty && self.from.is_axi()).then_some(fate)
    }

    pub fn repacks(&self) -> bool {
        self.null_bytes() == Some(NullBytes::Removed)
    }

    /// A kernel takes a word as it comes, so only two outside ends can differ in their order.
    pub fn reverses_symbols(&self) -> bool {
        let [from, to] = self.ends().map(End::first_symbol_is_high);
        !self.touches_kernel() && from != to && self.symbols() > 1
    }

    /// The width of a field of its beats, on any protocol that has that field.
    fn field_bits(&self, field: Payload) -> Option<u32> {
        match field {
            Payload::Data => Some(self.ty.bits()),
            Payload::StartOfPacket | Payload::EndOfPacket => self.packets.then_some(1),
            Payload::Empty => self.uses_empty.then(|| self.symbols().next_power_of_two().ilog2()),
            Payload::Keep => self.uses_empty.then(|| self.symbols()),
        }
    }

    /// A beat on this protocol. AXI's `tdata` is padded to whole bytes.
    pub fn layout_on(&self, protocol: Protocol) -> BeatLayout {
        BeatLayout::new(|field| {
            let bits = protocol.info(field).and(self.field_bits(field))?;
            let is_padded = (protocol, field) == (Protocol::AxiStream, Payload::Data);
            Some(if is_padded { bits.next_multiple_of(8) } else { bits })
        })
    }

    /// A beat in its storage, which holds only what the leaving end needs.
    pub fn stored_layout(&self) -> BeatLayout {
        let passes_keep = self.null_bytes() == Some(NullBytes::Passed);
        BeatLayout::new(|field| {
            let is_stored = match field {
                Payload::Data | Payload::EndOfPacket => true,
                Payload::StartOfPacket => !self.to.is_axi(),
                Payload::Empty => !passes_keep,
                Payload::Keep => passes_keep,
            };
            self.field_bits(field).filter(|_| is_stored)
        })
    }

    /// The signals that an end has, in the order of its ports.
    pub fn members(&self, end: &End) -> Vec<Member<StreamRole>> {
        let mut members = end.protocol().members(&self.layout_on(end.protocol()));
        members.retain(|member| end.has(member.role));
        members
    }

    /// The ports that carry a beat at an end, outside any guard.
    pub fn port_payload(&self, end: &End) -> Vec<(Payload, Signal)> {
        let signal = |Member { role, info, bits }| match role {
            StreamRole::Payload(field) => Some((field, Signal::new(info.name(&end.prefix), bits))),
            StreamRole::Valid | StreamRole::Ready => None,
        };
        self.members(end).into_iter().filter_map(signal).collect()
    }

    /// The signals that carry a beat at an end, behind any guard.
    pub fn payload(&self, end: &End) -> Vec<(Payload, Signal)> {
        let guarded = |field: Payload| end.guard.as_ref()?.wire(field.into()).cloned();
        let ports = self.port_payload(end).into_iter();
        ports.map(|(field, port)| (field, guarded(field).unwrap_or(port))).collect()
    }

    /// With a ready latency, each cycle of `ready` reserves a slot, so the sink counts credits. A pipe
    /// that never stalls needs none, unless it has no valid and only they tell when a beat comes.
    pub fn counts_credits(&self) -> bool {
        let is_always_ready = self.to.never_stalls() && self.min_capacity == 0;
        self.from.ready_latency() > 0 && !(is_always_ready && self.from.uses_valid())
    }

    /// Whether slots that `ready` reserved before a software reset must still be there after it.
    pub fn keeps_credits(&self) -> bool {
        self.has_software_reset && self.counts_credits()
    }

    /// Whether a beat that cannot wait may come in the cycle after a reset.
    pub fn is_ready_in_reset(&self) -> bool {
        self.from.is_lossy() || self.keeps_credits()
    }

    pub fn storage(&self) -> Storage {
        let needed_by_ends = if self.counts_credits() {
            self.from.ready_latency() + SLOT_TURNAROUND
        } else if self.ends().iter().all(|end| end.kernel().is_some()) {
            // Registers between two kernels keep their logic in separate cycles.
            2
        } else {
            0
        };
        match needed_by_ends.max(self.min_capacity.saturating_sub(self.held_by_leaving_end())) {
            // AXI needs a stalled beat to stay unchanged, and valid to be low after a cycle of reset.
            0 if self.to.is_axi() && !self.wraps_axi() => Storage::Stage,
            0 => Storage::None,
            1 | 2 => Storage::Skid,
            beats => Storage::Fifo { address_bits: fifo_address_bits(beats) },
        }
    }

    /// Whether it only brings out a kernel's own AXI4-Stream. Its source then keeps AXI's rules for it.
    fn wraps_axi(&self) -> bool {
        let is_plain = |end: &End| end.is_axi() && end.uses_valid() && !end.is_lossy();
        self.touches_kernel() && !self.has_software_reset && self.ends().into_iter().all(is_plain)
    }

    /// The beats that it holds with nobody reading.
    pub fn capacity(&self) -> u32 {
        let repacker = if self.repacks() { REPACKER_BEATS } else { 0 };
        repacker + self.storage().capacity() + self.held_by_leaving_end()
    }

    /// A register with a flag keeps a beat until the host takes it.
    fn held_by_leaving_end(&self) -> u32 {
        self.to.has_flag().into()
    }
}

/// The address width of the smallest FIFO that holds this many beats, 3 or more.
pub fn fifo_address_bits(beats: u32) -> u32 {
    beats.next_power_of_two().ilog2()
}

impl Storage {
    pub fn capacity(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Stage => 1,
            Self::Skid => 2,
            Self::Fifo { address_bits } => 1 << address_bits,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Design;

    #[test]
    fn a_pipe_holds_the_least_that_gives_its_capacity_and_keeps_full_rate() {
        // (min_capacity, entering ready latency, leaving end, beats held)
        let cases = [
            (0, 0, "avalon_st", 0),
            (1, 0, "avalon_st", 2),
            (2, 0, "avalon_st", 2),
            (3, 0, "avalon_st", 4),
            (16, 2, "avalon_st", 16),
            (17, 0, "avalon_st", 32),
            (0, 1, "avalon_st", 4),
            (2, 5, "avalon_st", 8),
            (0, 6, "avalon_st", 16),
            (0, 6, "{protocol: avalon_st, uses_ready: false}", 0),
            (0, 0, "axi_stream", 1),
            (1, 0, "axi_stream", 2),
            (1, 0, "csr", 1),
            (17, 0, "csr", 17),
        ];
        for (min_capacity, latency, to, held) in cases {
            let yaml = format!(
                "{{name: t, pipes: [{{name: p, type: u8, min_capacity: {min_capacity}, \
                 from: {{protocol: avalon_st, ready_latency: {latency}}}, to: {to}}}]}}"
            );
            let design = Design::parse(&yaml, "t.yaml").unwrap();
            assert_eq!(design.pipes[0].capacity(), held, "{yaml}");
        }
    }
}
