//! A kernel's runs, the inputs that each run gets, and its memory ports.

use strum::VariantArray;

use super::PropertyBuilder;
use super::checker::Checker;
use crate::design::Kernel;
use crate::design::domain::RESET;
use crate::design::expr::{Expr, Signal};
use crate::design::protocol::{AvalonRole, StreamingRole};
use crate::design::shell::KernelParts;
use crate::design::shell::launch::Launch;

/// The wires that tell when a run takes its inputs, and for how long it needs them.
pub(super) struct Run {
    pub start: String,
    pub in_run: String,
}

impl PropertyBuilder<'_> {
    pub(super) fn kernel(&mut self, parts: &KernelParts<'_>) {
        let kernel = parts.launch.kernel;
        self.begin(format!("kernel {}'s shell", kernel.name), kernel.domain);
        let words = "the kernel is reset with the shell";
        self.claim_equal("", words, kernel.shell_port(RESET), self.inner_reset());
        let run = kernel.run_signals().map(|signals| {
            let in_run =
                match (self.design.regmap.run_control(kernel.index), &parts.streaming_control) {
                    (Some(control), _) => self.control(kernel, control, &signals),
                    (None, Some(control)) => self.streaming(kernel, control, &signals),
                    (None, None) => unreachable!("registers or ports start every run"),
                };
            let [start, done] = signals;
            let run = Run { start: start.name, in_run };
            (self.handshake(parts, &run, &done), run)
        });
        let (finishes, run) = run.unzip();
        let cluster = kernel.cluster.as_ref().zip(parts.cluster.as_ref());
        let pipelined =
            cluster.and_then(|(cluster, parts)| self.cluster(kernel, cluster, parts, run.as_ref()));
        self.inputs(&parts.launch, run.or(pipelined).as_ref());
        finishes.iter().for_each(|finishes| self.run_results(kernel, finishes));
        self.memories(kernel);
    }

    fn memories(&mut self, kernel: &Kernel) {
        if self.design.board.is_some() {
            let guards = self.shell.memory_guards.iter();
            let own = guards.filter(|guard| guard.kernel.name == kernel.name);
            return own.for_each(|guard| self.memory_guard(guard));
        }
        for memory in &kernel.memories {
            for &role in AvalonRole::VARIANTS {
                let ports = memory.inside(kernel, role).zip(memory.outside(kernel, role));
                let Some((inside, outside)) = ports else { continue };
                self.claim_equal(&outside.name, "a memory port passes through", inside, &outside);
            }
        }
    }

    /// Returns the wire that is high from a run's start through its done.
    fn streaming(&mut self, kernel: &Kernel, control: &str, [start, done]: &[Signal; 2]) -> String {
        let in_run = self.wire("in_run", 1);
        let checker = (self.streaming_checker("streaming", kernel))
            .connect("start", start)
            .connect("done", done)
            .connect("in_run", &in_run)
            .connect("running", self.probe(control, "running_q", 1));
        self.add(checker);
        in_run
    }

    pub(super) fn streaming_checker(&mut self, module: &str, kernel: &Kernel) -> Checker {
        self.checker(module, "").connect_all(StreamingRole::VARIANTS.iter().map(|&role| {
            let port = kernel.has_streaming_port(role).then(|| kernel.streaming_port(role));
            (role.info().name("streaming"), Expr::or_high(port.map(Signal::bit)))
        }))
    }

    fn inputs(&mut self, launch: &Launch<'_>, run: Option<&Run>) {
        let kernel = launch.kernel;
        for input in kernel.inputs() {
            let (topic, port, bits) = (&input.port, kernel.shell_input(input), input.ty.bits());
            let source = match input.register {
                Some(source) => {
                    let (register, value) = (&self.design.regmap[source], launch.register(input));
                    self.register(topic, register, self.outer_reset(), &value.name, None);
                    Expr::from(value).zero_extended(bits)
                }
                None => Signal::new(kernel.outside_port(&input.port), bits).into(),
            };
            match run.filter(|_| kernel.captures(input)) {
                Some(run) => {
                    self.captured_input(topic, bits, [&source.to_string(), &port.name], run)
                }
                // The register is that very port.
                None if source == Expr::from(&port) => {}
                None => self.claim_equal(topic, "the kernel sees its input directly", port, source),
            }
        }
    }

    fn captured_input(&mut self, topic: &str, bits: u32, signals: [&str; 2], run: &Run) {
        self.each_slice(topic, bits, signals, |builder, topic, range, [source, port]| {
            let checker = (builder.unreset_checker("argument", topic))
                .parameter("BITS", range.len())
                .connect("start", &run.start)
                .connect("in_run", &run.in_run)
                .connect("source", source)
                .connect("port", port);
            builder.add(checker);
        });
    }
}
