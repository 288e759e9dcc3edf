//! The handshakes around a cluster: what lets an item in, and what takes its results out.

use super::launch::Launch;
use super::library::{Library, Module};
use super::parts::{HIGH, Instance, Section, concatenation, conjunction, select};
use crate::design::cluster::{Cluster, Items};
use crate::design::end::{End, Endpoint, Side};
use crate::design::pipe::Pipe;
use crate::design::ports::{ENABLE, ITEM_VALID};
use crate::design::wires::Names;
use crate::design::{Control, Design, Kernel};
use crate::text::counted;
use crate::value::Type;

struct Builder<'a, 'l> {
    design: &'a Design,
    kernel: &'a Kernel,
    cluster: &'a Cluster,
    names: &'a mut Names,
    library: &'a mut Library<'l>,
    section: Section,
}

/// The signals by which a run follows its items.
struct Flow {
    wanted: String,
    enters: String,
    leaves: String,
    drained: String,
}

/// `None` for any other kernel.
pub fn section(
    design: &Design,
    launch: &Launch<'_>,
    names: &mut Names,
    library: &mut Library<'_>,
) -> Option<Section> {
    let (kernel, cluster) = (launch.kernel, launch.kernel.cluster.as_ref()?);
    let mut section = Section::new(&title(design, kernel, cluster), "");
    for &(index, side) in &kernel.pipes {
        let pipe = &design.pipes[index];
        section.declare(design.end_wires(pipe, pipe.end(side)));
    }
    let mut builder = Builder { design, kernel, cluster, names, library, section };
    let flow = builder.pipeline();
    let runs = match (cluster.items, kernel.run_signals()) {
        (Items::Pipelined, _) => Some(builder.pipelined_runs(launch, flow)),
        (Items::Fixed(count), Some(run)) => {
            let bits = count.max(1).ilog2() + 1;
            Some(builder.counted_runs(run, format!("{bits}'d{count}"), Type::Unsigned(bits), flow))
        }
        (Items::Argument(index), Some(run)) => {
            let arg = &kernel.args[index];
            Some(builder.counted_runs(run, kernel.shell_port(&arg.port), arg.ty, flow))
        }
        _ => None,
    };
    builder.section.instances.splice(0..0, runs);
    Some(builder.section)
}

impl Builder<'_, '_> {
    fn wire(&mut self, suffix: &str, is_used: bool) -> String {
        let remark = if is_used { "" } else { "_unused" };
        self.section.wire(self.names.fresh(format!("{}_{suffix}{remark}", self.kernel.name)), 1)
    }

    fn instance(&mut self, module: Module, suffix: &str) -> Instance {
        self.library.instance(module, self.names.part(&self.kernel.name, suffix))
    }

    /// Each payload port of the kernel's pipes on one side, with the wire of the pipe's own end.
    fn payloads(&self, side: Side) -> (Vec<String>, Vec<String>) {
        let pairs = |(pipe, end): (&Pipe, &End)| {
            let Endpoint::Kernel { port, .. } = &end.endpoint else { return Vec::new() };
            let port = self.kernel.shell_port(port);
            let roles = pipe.payload().into_iter();
            roles.map(|(role, _)| (format!("{port}_{role}"), end.signal(role))).collect()
        };
        self.design.ends_at(self.kernel, side).flat_map(pairs).unzip()
    }

    fn handshakes(&self, side: Side) -> (Vec<String>, Vec<String>) {
        let ends = self.design.ends_at(self.kernel, side);
        ends.map(|(_, end)| (end.signal("valid"), end.signal("ready"))).unzip()
    }

    fn pipeline(&mut self) -> Flow {
        let has_runs = self.cluster.items != Items::Endless;
        let (valids, readies) = self.handshakes(Side::Leaving);
        // Nothing may be taken from a pipe during reset.
        let wanted =
            if has_runs { self.wire("wanted", true) } else { self.design.inner_reset().into() };
        let open = self.wire("open", has_runs || !valids.is_empty());
        let enters = match valids.len() {
            0 => open.clone(),
            1 => format!("{open} && {}", valids[0]),
            _ => {
                let enters = self.wire("enters", true);
                self.section
                    .assigns
                    .push((enters.clone(), format!("{open} && {}", conjunction(&valids))));
                enters
            }
        };
        // A beat is taken only with one from every other pipe.
        let ready = if valids.len() == 1 { &open } else { &enters };
        self.section.assigns.extend(readies.into_iter().map(|port| (port, ready.clone())));
        let (ports, wires) = self.payloads(Side::Leaving);
        self.section.assigns.extend(ports.into_iter().zip(wires));

        let exit_fifo = self.design.exit_fifo(self.kernel);
        let module = if exit_fifo.is_some() { Module::StallFree } else { Module::StallEnable };
        let stages = (self.instance(module, "stages"))
            .parameter("LATENCY", self.cluster.latency)
            .connect("wanted", &wanted)
            .connect("offered", conjunction(&valids))
            .connect("open", open)
            .connect(ENABLE, self.kernel.shell_port(ENABLE))
            .connect(ITEM_VALID, self.kernel.shell_port(ITEM_VALID));
        let drained = self.wire("drained", self.cluster.run_wires.is_some());
        let leaves = self.results(stages, exit_fifo, &drained);
        Flow { wanted, enters, leaves, drained }
    }

    /// Completes `stages`, and returns what is high as an item's results have all entered their pipes.
    fn results(&mut self, stages: Instance, exit_fifo: Option<u32>, drained: &str) -> String {
        let (valid, ready, fork) = self.fork();
        let leaves = conjunction(&[&valid, &ready]);
        let (ports, wires) = self.payloads(Side::Entering);
        if let Some(address_bits) = exit_fifo {
            let outputs = self.design.ends_at(self.kernel, Side::Entering);
            let width = outputs.flat_map(|(pipe, _)| pipe.payload()).map(|(_, bits)| bits).sum();
            let (push, room) = (self.wire("push", true), self.wire("room", false));
            let stages = (stages.parameter("SLOT_BITS", address_bits))
                .connect("result_valid", &push)
                .connect("leaves", &leaves)
                .connect("drained", drained);
            let name = self.names.part(&self.kernel.name, "exit");
            let fifo = (self.library.fifo(name, width, address_bits))
                .connect_stream("in", &ports, push, room)
                .connect_stream("out", &wires, valid, ready);
            self.section.instances.extend([stages, fifo]);
        } else {
            let stages = stages.connect("result_valid", valid).connect("result_ready", ready);
            self.section.instances.push(stages.connect("drained", drained));
            self.section.assigns.extend(wires.into_iter().zip(ports));
        }
        self.section.instances.extend(fork);
        leaves
    }

    /// One valid and one ready for all the output pipes.
    fn fork(&mut self) -> (String, String, Option<Instance>) {
        let (mut valids, mut readies) = self.handshakes(Side::Entering);
        match valids.len() {
            0 => (self.wire("leaves", self.kernel.is_pipelined()), HIGH.into(), None),
            1 => (valids.remove(0), readies.remove(0), None),
            outputs => {
                let (valid, ready) =
                    (self.wire("result_valid", true), self.wire("result_ready", true));
                let fork = (self.instance(Module::Fork, "fork"))
                    .parameter("OUTPUTS", outputs)
                    .connect("in_valid", &valid)
                    .connect("in_ready", &ready)
                    .connect("out_valid", concatenation(&valids))
                    .connect("out_ready", concatenation(&readies));
                (valid, ready, Some(fork))
            }
        }
    }

    fn counted_runs(
        &mut self,
        [start, done]: [String; 2],
        count: String,
        ty: Type,
        flow: Flow,
    ) -> Instance {
        // Under csr control the registers come first, and have declared them.
        if self.kernel.control != Control::Csr {
            self.section.wire(start.clone(), 1);
            self.section.wire(done.clone(), 1);
        }
        let sign = match ty {
            Type::Signed(bits) => select(&count, bits, bits - 1..bits),
            _ => "1'b0".into(),
        };
        (self.instance(Module::Iterations, "iterations"))
            .parameter("COUNT_BITS", ty.bits())
            .connect("start", start)
            .connect("done", done)
            .connect("count", count)
            .connect("count_is_negative", sign)
            .connect("wanted", flow.wanted)
            .connect("enters", flow.enters)
            .connect("drained", flow.drained)
    }

    fn pipelined_runs(&mut self, launch: &Launch<'_>, flow: Flow) -> Instance {
        let control = (self.instance(Module::Pipelined, "control"))
            .parameter("COUNT_BITS", self.cluster.run_count_bits())
            .parameter("DONE_CAN_STALL", format!("1'b{}", u8::from(launch.done_can_stall())));
        launch
            .connect_streaming(control)
            .connect("wanted", flow.wanted)
            .connect("enters", flow.enters)
            .connect("leaves", flow.leaves)
            .connect("free", self.section.wire(launch.free_wire(self.names), 1))
    }
}

fn title(design: &Design, kernel: &Kernel, cluster: &Cluster) -> String {
    let style = match design.exit_fifo(kernel) {
        Some(bits) => {
            format!("It never stalls, and an exit FIFO of {} catches its results", 1 << bits)
        }
        None if kernel.pipes_on(Side::Entering).next().is_none() => {
            "It has no results to stall it".into()
        }
        None => "A result that cannot leave stalls it".into(),
    };
    let items = match cluster.items {
        Items::Endless => "It takes items for ever".into(),
        Items::Pipelined => "A run is one item, and runs overlap".into(),
        Items::Fixed(count) => format!("A run is {}", counted(count, "item")),
        Items::Argument(index) => {
            format!("Argument {} gives a run's items", kernel.args[index].name)
        }
    };
    format!("Cluster {}, of latency {}. {style}. {items}.", kernel.name, cluster.latency)
}
