//! The leaving adapter: from the inner stream to an end's own signals.

use super::link::{Link, LinkId, Links};
use crate::design::expr::Expr;
use crate::design::library::Module;
use crate::design::pipe::Pipe;
use crate::design::protocol::{Payload, Protocol, Sticky};
use crate::design::shell::builder::SectionBuilder;

pub struct Leaving {
    pub input: LinkId,
    pub output: LinkId,
    /// With a ready latency: the instance that delays `ready`.
    pub ready_delay: Option<String>,
    /// The instance that flags a ready cycle with no beat.
    pub underflow: Option<String>,
}

impl Leaving {
    /// Its input uses the end's own signals wherever they need no logic. Otherwise it uses those of
    /// `unbuffered`, which is the entering adapter's output if no storage lies between, or new wires.
    pub(super) fn new(
        own: &mut SectionBuilder<'_, '_>,
        links: &mut Links,
        pipe: &Pipe,
        unbuffered: Option<LinkId>,
        output: LinkId,
    ) -> Self {
        let (end, at_end, upstream) = (&pipe.to, &links[output], unbuffered.map(|id| &links[id]));
        let mut payload = Vec::new();
        for (field, bits) in pipe.stored_layout().fields() {
            let port = at_end.field(field).filter(|port| port.bits() == bits && !end.is_lossy());
            let value = port.or_else(|| upstream?.field(field)).cloned().unwrap_or_else(|| {
                let info = Protocol::AvalonSt.info(field).or(Protocol::AxiStream.info(field));
                own.wire(&info.expect("some protocol has it").name("next"), bits).into()
            });
            payload.push((field, value));
        }
        let [valid, ready] = match (end.ready_latency(), upstream) {
            (0, _) => [at_end.valid.clone(), at_end.ready.clone()],
            (_, Some(upstream)) => [upstream.valid.clone(), upstream.ready.clone()],
            (_, None) => ["offered", "granted"].map(|suffix| own.wire(suffix, 1).into()),
        };
        own.section.wires.extend(end.implied_handshake.clone());
        Self {
            input: links.add(Link { domain: end.domain, payload, valid, ready }),
            output,
            ready_delay: (end.ready_latency() > 0).then(|| own.name("source")),
            underflow: end.is_lossy().then(|| own.name("underflow_flag")),
        }
    }

    pub(super) fn connect(&self, own: &mut SectionBuilder<'_, '_>, links: &Links, pipe: &Pipe) {
        let (end, input, output) = (&pipe.to, &links[self.input], &links[self.output]);
        if let Some(name) = &self.ready_delay {
            let source = (own.instance(Module::StSource, name, output.domain))
                .parameter("LATENCY", end.ready_latency())
                .connect("in_valid", &input.valid)
                .connect("in_ready", &input.ready)
                .connect("valid", &output.valid)
                .connect("ready", &output.ready);
            own.add(source);
        }
        if let Some(name) = &self.underflow {
            let flag = (own.instance(Module::Underflow, name, output.domain))
                .connect("ready_cycle", &input.ready)
                .connect("filled", &output.valid)
                .connect_all(end.flag_connections(Sticky::Underflow));
            own.add(flag);
        }
        for (field, port) in &output.payload {
            let value = value_of(*field, port.bits(), input);
            own.section.assign(
                port,
                if end.is_lossy() { value.zero_unless(&output.valid) } else { value },
            );
        }
    }
}

/// What a leaving port of this field and width shows of the inner stream.
fn value_of(field: Payload, bits: u32, inner: &Link) -> Expr {
    if let Some(stored) = inner.field(field) {
        return stored.clone().zero_extended(bits);
    }
    match field {
        Payload::Keep => {
            let empty = inner.field(Payload::Empty).expect("one of the two is stored").clone();
            Expr::high().repeated(bits).shifted_right(empty.zero_unless(inner.last()))
        }
        Payload::Data | Payload::StartOfPacket | Payload::EndOfPacket | Payload::Empty => {
            unreachable!("{field:?} is stored if it leaves")
        }
    }
}
