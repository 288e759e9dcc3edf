//! A board's outside streams and memory ports, as partners see them that only `resetn` reaches.

use super::{PropertyBuilder, bit};
use crate::design::Kernel;
use crate::design::end::{End, Side};
use crate::design::memory::{Memory, PENDING_READ_BITS};
use crate::design::pipe::Pipe;
use crate::design::ports::{OLD_WRITES, RESET, SOFT_RESET};
use crate::emit::BOARD;
use crate::emit::parts::{HIGH, Instance, LOW, concatenation, or_high, zero_extended};

impl PropertyBuilder<'_> {
    fn guard_checker(&mut self, module: &str, topic: &str) -> Instance {
        self.unreset_checker(module, topic).connect_each([RESET, SOFT_RESET], str::to_owned)
    }

    /// Connects each port to the signal of that name and width inside a guard.
    fn probing(&mut self, checker: Instance, guard: &str, signals: &[(&str, u32)]) -> Instance {
        (signals.iter()).fold(checker, |checker, &(name, bits)| {
            checker.connect(name, self.probe(guard, name, bits))
        })
    }

    pub(super) fn stream_guard(&mut self, pipe: &Pipe, end: &End) {
        if end.guard.is_none() {
            return;
        }

        let [valid, ready] = end.port_handshake().map(or_high);
        let [inner_valid, inner_ready] = end.handshake().map(or_high);
        let role = if end.side == Side::Entering { "in_guard" } else { "out_guard" };
        let (guard, latency) = (self.shell.names.of(&pipe.name, role), end.ready_latency());
        let mut checker = match end.side {
            Side::Entering => {
                let checker = (self.guard_checker("sink_guard", ""))
                    .connect("out_valid", inner_valid)
                    .connect("out_ready", inner_ready);
                self.probing(checker, guard, &[("in_packet", 1), ("dropping", 1)])
            }
            Side::Leaving => self.source_guard(pipe, guard).connect("in_valid", inner_valid),
        };
        if latency > 0 {
            checker = checker.connect("past_ready", self.probe(guard, "late.past_ready", latency));
        }
        let checker = (checker.parameter("LATENCY", latency))
            .connect("valid", valid)
            .connect("ready", ready)
            .connect("last", or_high(pipe.packets.then(|| end.port(end.last_role()))));
        self.add(checker);
    }

    fn source_guard(&mut self, pipe: &Pipe, guard: &str) -> Instance {
        let (end, roles) = (&pipe.to, pipe.leaving_payload());
        let payload = |signal: &dyn Fn(&str, u32) -> String| {
            concatenation(&Vec::from_iter(roles.iter().map(|&(role, bits)| signal(role, bits))))
        };
        let closing = |role: &str, bits| match role {
            "endofpacket" | "tlast" | "tkeep" => format!("~{bits}'d0"),
            _ => format!("{bits}'d0"),
        };
        let width = roles.iter().map(|(_, bits)| bits).sum();
        let in_ready = match end.handshake() {
            [_, Some(ready)] => ready,
            // The pipe cannot be held back, so the guard must be done by the end of the reset.
            [_, None] => {
                let ready = self.probe(guard, "in_ready", 1);
                let is_done = format!("!{SOFT_RESET} || {ready}");
                self.claim("", "a port with no ready closes its packet during the reset", is_done);
                let [recovering, in_packet] =
                    ["recovering", "in_packet"].map(|name| self.probe(guard, name, 1));
                let is_due = format!("({in_packet} && {} == 1)", self.probe(BOARD, "resetting", 2));
                self.claim_equal("", "lemma it does so in the last cycle", &recovering, &is_due);
                self.subject().assumes_bus = true;
                ready
            }
        };
        let mut checker = (self.guard_checker("source_guard", "").parameter("WIDTH", width))
            .parameter("IS_AXI", bit(end.holds_stalled_beat()))
            .connect("payload", payload(&|role, _| end.port(role)))
            .connect("closing_beat", payload(&closing))
            .connect("in_payload", payload(&|role, _| end.signal(role)))
            .connect("in_ready", in_ready);
        if end.ready_latency() > 0 {
            let history = self.probe_part(&pipe.name, "source", "past_ready", end.ready_latency());
            checker = checker.connect("past_in_ready", history);
        }
        let state = [("in_packet", 1), ("recovering", 1), ("stalled", 1), ("past_payload", width)];
        self.probing(checker, guard, &state)
    }

    pub(super) fn memory_guard(&mut self, kernel: &Kernel, memory: &Memory) {
        let prefix = kernel.outside_port(&memory.name);
        let guard = self.shell.names.of(&prefix, "guard");
        let inside = |role: &str| kernel.shell_port(&memory.port(role));
        let outside = |role: &str| kernel.outside_port(&memory.port(role));
        let payload = |signal: &dyn Fn(&str) -> String| {
            concatenation(&Vec::from_iter(memory.command_payload().map(|(role, _)| signal(role))))
        };
        let payload_bits = memory.command_payload().map(|(_, bits)| bits).sum();
        let (bytes, burst_bits) = (memory.data_bits / 8, memory.burstcount_bits());
        let owed_bits = burst_bits + PENDING_READ_BITS;
        let mut checker = (self.guard_checker("memory_guard", &prefix))
            .parameter("PAYLOAD_BITS", payload_bits)
            .parameter("BYTES", bytes)
            .parameter("BURST_BITS", burst_bits)
            .parameter("OWED_BITS", owed_bits)
            .parameter("READS", bit(memory.access.reads()))
            .parameter("WRITES", bit(memory.access.writes()))
            .connect("in_payload", payload(&inside))
            .connect("payload", payload(&outside))
            .connect("old_write", self.probe(guard, "old_write", 1))
            .connect("any_old_write", if self.design.guards_writes() { OLD_WRITES } else { LOW });
        let roles = memory.roles();
        for role in ["read", "write", "byteenable", "burstcount", "waitrequest", "readdatavalid"] {
            let tied = if role == "burstcount" { HIGH } else { LOW };
            let [inner, outer] = match roles.iter().find(|(own, ..)| *own == role) {
                Some(&(_, _, bits)) if role == "burstcount" => {
                    [zero_extended(&inside(role), bits, burst_bits), outside(role)]
                }
                Some(_) => [inside(role), outside(role)],
                None => [tied.into(), tied.into()],
            };
            checker = checker.connect(format!("in_{role}"), inner).connect(role, outer);
        }
        let state = [
            ("recovering", 1),
            ("stalled_read", 1),
            ("stalled_write", 1),
            ("unwritten", burst_bits),
            ("owed", owed_bits),
            ("past_payload", payload_bits),
            ("past_byteenable", bytes),
            ("past_burstcount", burst_bits),
        ];
        let checker = self.probing(checker, guard, &state);
        self.add(checker);
        if memory.access.reads() {
            let words = "a memory port passes through";
            self.claim_equal(&prefix, words, &inside("readdata"), &outside("readdata"));
        }
    }

    /// Whether the software reset's register should read 1.
    pub(super) fn reset_is_over(&mut self) -> String {
        let written = self.design.guarded_memories().filter(|(_, memory)| memory.access.writes());
        let old_writes = written.map(|(kernel, memory)| {
            let guard = self.shell.names.of(&kernel.outside_port(&memory.name), "guard");
            self.probe(guard, "old_write", 1)
        });
        let is_unfinished = super::reads::any_of(&Vec::from_iter(old_writes));
        if self.design.guards_writes() {
            self.claim_equal(
                "",
                "only an old write holds back the ports",
                OLD_WRITES,
                &is_unfinished,
            );
        }
        format!("!{is_unfinished}")
    }
}
