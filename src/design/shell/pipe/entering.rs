//! The entering adapter: from an end's own signals to the inner stream.

use super::link::{Link, LinkId, Links};
use crate::design::domain::SOFT_RESET;
use crate::design::expr::{Expr, Signal};
use crate::design::library::Module;
use crate::design::pipe::{NullBytes, Pipe};
use crate::design::protocol::{Payload, Sticky};
use crate::design::shell::builder::SectionBuilder;

/// More symbols are reversed in groups, since simulators take the square of a concatenation's length.
const GROUP_SYMBOLS: u32 = 64;

pub struct Entering {
    pub input: LinkId,
    pub output: LinkId,
    /// The instance that flags a dropped beat.
    overflow: Option<String>,
    /// From AXI4-Stream: the instance that marks the first beat of a packet, and its output.
    pub framer: Option<(String, Signal)>,
    /// From AXI4-Stream: the instance that turns `tkeep` into `empty`, and its output.
    pub empty_counter: Option<(String, Signal)>,
    /// With `packed`: the instance that flags a beat that is not, and the wire that tells one that is.
    malformed: Option<(String, Signal)>,
    /// With a ready latency: the instance that counts credits.
    pub credit_counter: Option<String>,
}

impl Entering {
    pub(super) fn new(
        own: &mut SectionBuilder<'_, '_>,
        links: &mut Links,
        pipe: &Pipe,
        input: LinkId,
    ) -> Self {
        let (offer, stored) = (&links[input], pipe.stored_layout());
        own.section.wires.extend(pipe.from.implied_handshake.clone());
        let (mut framer, mut empty_counter, mut malformed) = (None, None, None);
        let mut payload = Vec::new();
        for (field, bits) in stored.fields() {
            let value = match (field, offer.field(field)) {
                (Payload::Data, _) => data(own, pipe, offer.data()),
                (_, Some(given)) => given.clone(),
                (Payload::StartOfPacket, None) => {
                    let wire = own.wire("startofpacket", 1);
                    framer = Some((own.name("framer"), wire.clone()));
                    wire.into()
                }
                (Payload::Empty, None) => {
                    malformed = (pipe.null_bytes() == Some(NullBytes::RuledOut))
                        .then(|| (own.name("malformed_flag"), own.wire("is_packed", 1)));
                    let wire = own.wire("empty", bits);
                    empty_counter = Some((own.name("keep_to_empty"), wire.clone()));
                    wire.into()
                }
                (Payload::EndOfPacket | Payload::Keep, None) => {
                    unreachable!("{field:?} is stored only if it enters")
                }
            };
            payload.push((field, value));
        }
        // A leaving AXI4-Stream has no start of packet.
        let start = offer.field(Payload::StartOfPacket);
        own.section
            .unused
            .extend(start.filter(|_| stored.range(Payload::StartOfPacket).is_none()).cloned());

        let mut output = Link { payload, ..offer.clone() };
        if pipe.counts_credits() {
            output.valid = own.wire("push", 1).into();
            output.ready = own.unused_output("room").into();
        }
        Self {
            input,
            output: links.add(output),
            overflow: pipe.from.is_lossy().then(|| own.name("overflow_flag")),
            framer,
            empty_counter,
            malformed,
            credit_counter: pipe.counts_credits().then(|| own.name("sink")),
        }
    }

    /// Each beat that moves on `exit` has left the storage, and so returns a credit.
    pub(super) fn connect(
        &self,
        own: &mut SectionBuilder<'_, '_>,
        links: &Links,
        pipe: &Pipe,
        exit: LinkId,
    ) {
        let offer = &links[self.input];
        if let Some(name) = &self.overflow {
            let flag = (own.instance(Module::Overflow, name, offer.domain))
                .connect("valid", &offer.valid)
                .connect("fits", &offer.ready);
            own.add(flag.connect_all(pipe.from.flag_connections(Sticky::Overflow)));
        }
        if let Some((name, start)) = &self.framer {
            let framer = (own.instance(Module::PacketStart, name, offer.domain))
                .connect("moves", offer.moves())
                .connect("tlast", offer.last())
                .connect("startofpacket", start);
            own.add(framer);
        }
        self.count_empty(own, pipe, offer);
        if let Some(name) = &self.credit_counter {
            let domain = own.design.domain(offer.domain);
            let slots = pipe.storage().capacity();
            let credit_bits = slots.ilog2() + 1;
            let sink = (own.shell.library.instance(Module::StSink, name).clocked(domain.outer()))
                .connect_all(domain.software_reset.iter().map(|reset| (SOFT_RESET, reset)))
                .parameter("LATENCY", pipe.from.ready_latency())
                .parameter("CREDIT_BITS", credit_bits)
                .parameter("SLOTS", Expr::decimal(credit_bits, slots))
                .connect("valid", &offer.valid)
                .connect("ready", &offer.ready)
                .connect("push", &links[self.output].valid)
                .connect("pop", links[exit].moves());
            own.add(sink);
        }
    }

    fn count_empty(&self, own: &mut SectionBuilder<'_, '_>, pipe: &Pipe, offer: &Link) {
        let Some(((name, empty), keep)) =
            self.empty_counter.as_ref().zip(offer.field(Payload::Keep))
        else {
            return;
        };
        let mut last = offer.last();
        if let Some((name, is_packed)) = &self.malformed {
            let flag = (own.instance(Module::Malformed, name, offer.domain))
                .parameter("BYTES", keep.bits())
                .connect("moves", offer.moves())
                .connect("tlast", offer.last())
                .connect("tkeep", keep)
                .connect("is_packed", is_packed);
            own.add(flag.connect_all(pipe.from.flag_connections(Sticky::Malformed)));
            // A beat that is not packed passes whole, so that `empty` stays in its range.
            last = last.and(is_packed);
        }
        let counter = (own.shell.library.instance(Module::KeepToEmpty, name))
            .parameter("BYTES", keep.bits())
            .parameter("EMPTY_BITS", empty.bits)
            .connect("tlast", last)
            .connect("tkeep", keep)
            .connect("empty", empty);
        own.add(counter);
    }
}

/// The offered data without AXI's padding, and in the leaving end's symbol order.
fn data(own: &mut SectionBuilder<'_, '_>, pipe: &Pipe, offered: &Expr) -> Expr {
    let Expr::Signal(port) = offered else { unreachable!("an end or an instance drives it") };
    let (bits, symbol_bits) = (pipe.ty.bits(), pipe.symbol_bits);
    own.section.unused.extend((port.bits > bits).then(|| port.select(bits..port.bits)));
    if !pipe.reverses_symbols() {
        return port.select(0..bits);
    }
    let mut define = |suffix: &str, value| {
        let name = own.name(suffix);
        own.section.define(name, value)
    };
    if pipe.symbols() <= GROUP_SYMBOLS {
        return define("reversed", reversal(port, bits, symbol_bits)).into();
    }
    let mut groups = Vec::new();
    for (index, low) in (0..bits).step_by((GROUP_SYMBOLS * symbol_bits) as usize).enumerate() {
        let size = (bits - low).min(GROUP_SYMBOLS * symbol_bits);
        let group = define(&format!("group{index}"), port.select(low..low + size));
        groups.insert(0, define(&format!("reversed{index}"), reversal(&group, size, symbol_bits)));
    }
    define("reversed", Expr::concat(groups)).into()
}

/// The low `bits` of a signal, with their symbols in the opposite order.
fn reversal(signal: &Signal, bits: u32, symbol_bits: u32) -> Expr {
    let lows = (0..bits / symbol_bits).rev().map(|symbol| symbol * symbol_bits);
    Expr::concat(lows.map(|low| signal.select(low..low + symbol_bits)))
}
