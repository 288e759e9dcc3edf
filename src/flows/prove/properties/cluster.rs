//! A cluster's items, and the runs that they make up.

use super::kernel::Run;
use super::{PropertyBuilder, Store, bit};
use crate::design::cluster::{Cluster, Items};
use crate::design::end::{Endpoint, Side};
use crate::design::pipe::Storage;
use crate::design::ports::{ENABLE, ITEM_VALID};
use crate::design::{Control, Kernel};
use crate::emit::parts::{HIGH, Instance, concatenation};
use crate::value::Type;

/// The wires by which a run follows its items.
struct Flow {
    is_wanted: String,
    enters: String,
    leaves: String,
    items: String,
}

/// The payloads of a kernel's pipes on one side.
#[derive(Default)]
struct Payloads {
    at_kernel: Vec<String>,
    at_pipes: Vec<String>,
    bits: u32,
}

impl PropertyBuilder<'_> {
    /// Returns the runs of a pipelined cluster, which has no other control.
    pub(super) fn cluster(&mut self, kernel: &Kernel, cluster: &Cluster) -> Option<Run> {
        let is_wanted = match cluster.items {
            Items::Endless => self.design.inner_reset().into(),
            _ => self.wire("is_wanted", 1),
        };
        let (enters, leaves) = (self.wire("enters", 1), self.wire("leaves", 1));
        let flow = Flow { is_wanted, enters, leaves, items: self.wire("items", 16) };
        self.items(kernel, cluster, &flow);
        match cluster.items {
            Items::Endless => {}
            Items::Pipelined => return Some(self.pipelined(kernel, cluster, flow)),
            Items::Fixed(count) => {
                let bits = count.max(1).ilog2() + 1;
                self.iterations(kernel, format!("{bits}'d{count}"), Type::Unsigned(bits), flow);
            }
            Items::Argument(index) => {
                let arg = &kernel.args[index];
                self.iterations(kernel, kernel.shell_port(&arg.port), arg.ty, flow);
            }
        }
        None
    }

    fn items(&mut self, kernel: &Kernel, cluster: &Cluster, flow: &Flow) {
        let mut checker = (self.checker("cluster", "").parameter("LATENCY", cluster.latency))
            .connect("is_wanted", &flow.is_wanted)
            .connect_each([ENABLE, ITEM_VALID], |port| kernel.shell_port(port))
            .connect("enters", &flow.enters)
            .connect("leaves", &flow.leaves)
            .connect("items", &flow.items)
            .connect(
                "in_flight",
                self.probe_part(&kernel.name, "stages", "in_flight", cluster.latency),
            );
        for (side, count, prefix) in
            [(Side::Leaving, "INPUTS", "in"), (Side::Entering, "OUTPUTS", "out")]
        {
            checker = checker.parameter(count, kernel.pipes_on(side).count());
            for role in ["valid", "ready"] {
                let ends = self.design.ends_at(kernel, side).map(|(_, end)| end.signal(role));
                let ends = Vec::from_iter(ends);
                // With no pipes, the port's range is [-1:0].
                let signal =
                    if ends.is_empty() { format!("{{2{{{HIGH}}}}}") } else { concatenation(&ends) };
                checker = checker.connect(format!("{prefix}_{role}"), signal);
            }
        }
        let outputs = kernel.pipes_on(Side::Entering).count() as u32;
        if outputs > 1 {
            checker =
                checker.connect("taken", self.probe_part(&kernel.name, "fork", "taken", outputs));
        }
        let beats = self.payloads(kernel, Side::Leaving);
        self.claim_same("the kernel gets the beats of its item", &beats.at_kernel, &beats.at_pipes);
        let checker = self.results(kernel, checker);
        self.add(checker);
    }

    /// Completes the checker with the exit FIFO, if there is one.
    fn results(&mut self, kernel: &Kernel, checker: Instance) -> Instance {
        let Payloads { at_kernel, at_pipes, bits } = self.payloads(kernel, Side::Entering);
        let storage =
            self.design.exit_fifo(kernel).map(|address_bits| Storage::Fifo { address_bits });
        let Some((storage, store)) =
            storage.and_then(|storage| Some((storage, Store::new(storage, bits, false)?)))
        else {
            self.claim_same("results enter their pipes unchanged", &at_kernel, &at_pipes);
            return checker;
        };
        let exit = self.assume_store(&store, self.shell.names.of(&kernel.name, "exit"));
        self.claim_same("results enter the exit FIFO unchanged", &at_kernel, &[exit.in_data]);
        self.claim_same("results enter their pipes unchanged", &at_pipes, &[exit.out_data]);
        (checker.parameter("SLOTS", storage.capacity()))
            .connect(
                "claimed",
                self.probe_part(&kernel.name, "stages", "claimed", store.count_bits()),
            )
            .connect("exit_held", exit.held)
            .connect("exit_in_valid", exit.in_valid)
            .connect("exit_in_ready", exit.in_ready)
            .connect("exit_out_valid", exit.out_valid)
            .connect("exit_out_ready", exit.out_ready)
    }

    fn payloads(&self, kernel: &Kernel, side: Side) -> Payloads {
        let mut payloads = Payloads::default();
        for (pipe, end) in self.design.ends_at(kernel, side) {
            let Endpoint::Kernel { port, .. } = &end.endpoint else { continue };
            for (role, bits) in pipe.payload() {
                payloads.at_kernel.push(kernel.shell_port(&format!("{port}_{role}")));
                payloads.at_pipes.push(end.signal(role));
                payloads.bits += bits;
            }
        }
        payloads
    }

    fn claim_same(&mut self, words: &str, left: &[String], right: &[String]) {
        if !left.is_empty() {
            self.claim_equal("", words, &concatenation(left), &concatenation(right));
        }
    }

    fn iterations(&mut self, kernel: &Kernel, count: String, ty: Type, flow: Flow) {
        let [start, done] = kernel.run_signals().expect("its runs come one at a time");
        let mut checker = (self.checker("iterations", ""))
            .parameter("COUNT_BITS", ty.bits())
            .parameter("IS_SIGNED", bit(matches!(ty, Type::Signed(_))))
            .connect("start", start)
            .connect("done", done)
            .connect("count", count)
            .connect("enters", flow.enters)
            .connect("items", flow.items)
            .connect("is_wanted", flow.is_wanted);
        for (signal, bits) in [("running", 1), ("wanted", 1), ("left", ty.bits())] {
            checker =
                checker.connect(signal, self.probe_part(&kernel.name, "iterations", signal, bits));
        }
        self.add(checker);
    }

    fn pipelined(&mut self, kernel: &Kernel, cluster: &Cluster, flow: Flow) -> Run {
        let (start, count_bits) = (self.wire("start", 1), cluster.run_count_bits());
        let mut checker = (self.streaming_checker("pipelined", kernel))
            .parameter("COUNT_BITS", count_bits)
            .parameter(
                "DONE_CAN_STALL",
                bit(kernel.control == Control::Streaming { downstream_stall: true }),
            )
            .connect("enters", flow.enters)
            .connect("leaves", flow.leaves)
            .connect("items", flow.items)
            .connect("start", &start)
            .connect("is_wanted", &flow.is_wanted);
        for (signal, bits) in [("wanted", 1), ("unreported", count_bits), ("finished", count_bits)]
        {
            checker =
                checker.connect(signal, self.probe_part(&kernel.name, "control", signal, bits));
        }
        self.add(checker);
        Run { start, in_run: flow.is_wanted }
    }
}
