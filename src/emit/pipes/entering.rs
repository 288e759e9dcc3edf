//! The entering adapter: from an end's own signals to the inner stream.

use super::{Builder, Link};
use crate::design::end::Protocol;
use crate::emit::library::Module;
use crate::emit::parts::{concatenation, conjunction, select};

impl Builder<'_, '_> {
    pub(super) fn entering(&mut self) -> Link {
        let (pipe, end) = (self.pipe, &self.pipe.from);
        let [valid, ready] = self.handshake(end);
        if let Some(loss) = end.loss() {
            let flag = (self.instance(Module::Overflow, "drops"))
                .connect("valid", &valid)
                .connect("fits", &ready)
                .connect("clear", end.signal("clear"))
                .connect(loss.role(), end.signal(loss.role()));
            self.section.instances.push(flag);
        }
        let is_axi = end.speaks(Protocol::AxiStream);
        let payload = pipe.carried().into_iter().map(|(role, bits)| match role {
            "data" => self.data(),
            _ if !is_axi => end.signal(role),
            "startofpacket" => self.packet_start(conjunction(&[&valid, &ready])),
            "endofpacket" => end.signal("tlast"),
            _ => self.empty(bits),
        });
        let payload: Vec<_> = payload.collect();
        if !is_axi && payload.len() < pipe.payload().len() {
            self.section.unused.push(end.signal("startofpacket"));
        }
        if pipe.counts_credits() {
            return Link {
                payload,
                valid: self.wire("push", 1),
                ready: self.wire("room_unused", 1),
            };
        }
        Link { payload, valid, ready }
    }

    /// With a ready latency, `ready` is a promise of a slot, and each beat that leaves frees one.
    pub(super) fn count_credits(&mut self, entering: &Link, leaving: &Link) {
        let end = &self.pipe.from;
        if !self.pipe.counts_credits() {
            return;
        }
        let [valid, ready] = self.handshake(end);
        let slots = self.pipe.storage().capacity();
        let credit_bits = slots.ilog2() + 1;
        let sink = (self.instance(Module::StSink, "sink"))
            .parameter("LATENCY", end.ready_latency())
            .parameter("CREDIT_BITS", credit_bits)
            .parameter("SLOTS", format!("{credit_bits}'d{slots}"))
            .connect("valid", valid)
            .connect("ready", ready)
            .connect("push", &entering.valid)
            .connect("pop", leaving.moves());
        self.section.instances.push(sink);
    }

    /// Without AXI's padding, and in the leaving end's symbol order.
    fn data(&mut self) -> String {
        let (pipe, bits) = (self.pipe, self.pipe.ty.bits());
        let port = pipe.from.core_signal("data");
        let width = if pipe.from.speaks(Protocol::AxiStream) { pipe.axi_data_bits() } else { bits };
        self.section.unused.extend((width > bits).then(|| select(&port, width, bits..width)));
        if !pipe.reverses_symbols() {
            return select(&port, width, 0..bits);
        }
        let lows = (0..pipe.symbols()).rev().map(|symbol| symbol * pipe.symbol_bits);
        let symbols: Vec<_> =
            lows.map(|low| select(&port, width, low..low + pipe.symbol_bits)).collect();
        let reversed = self.wire("reversed", bits);
        self.section.assigns.push((reversed.clone(), concatenation(&symbols)));
        reversed
    }

    fn packet_start(&mut self, moves: String) -> String {
        let wire = self.wire("startofpacket", 1);
        let framer = (self.instance(Module::PacketStart, "framer"))
            .connect("moves", moves)
            .connect("tlast", self.pipe.from.signal("tlast"))
            .connect("startofpacket", &wire);
        self.section.instances.push(framer);
        wire
    }

    fn empty(&mut self, bits: u32) -> String {
        let wire = self.wire("empty", bits);
        let counter = (self.instance(Module::KeepToEmpty, "keep"))
            .parameter("BYTES", self.pipe.symbols())
            .parameter("EMPTY_BITS", bits)
            .connect_each(["tlast", "tkeep"], |role| self.pipe.from.signal(role))
            .connect("empty", &wire);
        self.section.instances.push(counter);
        wire
    }
}
