//! A kernel's runs, the inputs that each run gets, and its memory ports.

use super::PropertyBuilder;
use crate::design::ports::RESET;
use crate::design::{Control, Kernel};
use crate::emit::Launch;
use crate::emit::parts::{HIGH, Instance, zero_extended};

/// The wires that tell when a run takes its inputs, and for how long it needs them.
pub(super) struct Run {
    pub start: String,
    pub in_run: String,
}

impl PropertyBuilder<'_> {
    pub(super) fn kernel(&mut self, launch: &Launch<'_>) {
        let kernel = launch.kernel;
        self.begin(format!("kernel {}'s shell", kernel.name));
        let reset = self.design.inner_reset();
        self.claim_equal(
            "",
            "the kernel is reset with the shell",
            &kernel.shell_port(RESET),
            reset,
        );
        let run = kernel.run_signals().map(|signals| {
            let in_run = match kernel.control_base() {
                Some(base) => self.control(kernel, base, &signals),
                None => self.streaming(kernel, &signals),
            };
            let [start, _] = signals;
            Run { start, in_run }
        });
        let pipelined = kernel.cluster.as_ref().and_then(|cluster| self.cluster(kernel, cluster));
        self.inputs(launch, run.or(pipelined).as_ref());
        for memory in &kernel.memories {
            if self.design.board.is_some() {
                self.memory_guard(kernel, memory);
                continue;
            }
            for (role, ..) in memory.roles() {
                let [inside, outside] = [Kernel::shell_port, Kernel::outside_port]
                    .map(|name| name(kernel, &memory.port(role)));
                self.claim_equal(&outside, "a memory port passes through", &inside, &outside);
            }
        }
    }

    /// Returns the wire that is high from a run's start through its done.
    fn streaming(&mut self, kernel: &Kernel, [start, done]: &[String; 2]) -> String {
        let in_run = self.wire("in_run", 1);
        let checker = (self.streaming_checker("streaming", kernel))
            .connect("start", start)
            .connect("done", done)
            .connect("in_run", &in_run)
            .connect("running", self.probe_part(&kernel.name, "control", "running", 1));
        self.add(checker);
        in_run
    }

    pub(super) fn streaming_checker(&mut self, module: &str, kernel: &Kernel) -> Instance {
        let ready_in = match kernel.control {
            Control::Streaming { downstream_stall: true } => kernel.streaming_port("ready_in"),
            _ => HIGH.into(),
        };
        let ports = ["streaming_start", "streaming_ready_out", "streaming_done"];
        (self.checker(module, "").connect_each(ports, |port| kernel.outside_port(port)))
            .connect("streaming_ready_in", ready_in)
    }

    fn inputs(&mut self, launch: &Launch<'_>, run: Option<&Run>) {
        let kernel = launch.kernel;
        for input in kernel.inputs() {
            let (topic, port, bits) =
                (&input.port, kernel.shell_port(&input.port), input.ty.bits());
            let source = match &input.register {
                Some(register) => {
                    let value = launch.register(input);
                    self.register(topic, register, RESET, [&value, &value], None);
                    zero_extended(&value, register.ty.bits(), bits)
                }
                None => kernel.outside_port(&input.port),
            };
            match run.filter(|_| kernel.captures(input)) {
                Some(Run { start, in_run }) => {
                    self.each_slice(
                        topic,
                        bits,
                        [&source, &port],
                        |builder, topic, range, [source, port]| {
                            let checker = (builder.unreset_checker("argument", topic))
                                .parameter("BITS", range.len())
                                .connect("start", start)
                                .connect("in_run", in_run)
                                .connect("source", source)
                                .connect("port", port);
                            builder.add(checker);
                        },
                    );
                }
                None if port == source => {}
                None => {
                    self.claim_equal(topic, "the kernel sees its input directly", &port, &source)
                }
            }
        }
    }
}
