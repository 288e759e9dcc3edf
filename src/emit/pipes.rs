//! One pipe between two streams: entering adapter, storage, leaving adapter.

use super::library::{Library, Module};
use super::parts::{Instance, Names, Section, concatenation};
use crate::Design;
use crate::design::lfsr;
use crate::design::pipe::{End, Pipe, Storage, Stream};
use crate::text::counted;

/// The two signals of a handshake at ready latency 0.
struct Handshake {
    valid: String,
    ready: String,
}

impl Handshake {
    fn of(stream: &Stream) -> Self {
        Self { valid: stream.signal("valid"), ready: stream.signal("ready") }
    }
}

/// `None` for a csr pipe, which lives among the registers.
pub fn section(
    design: &Design,
    pipe: &Pipe,
    names: &mut Names,
    library: &mut Library<'_>,
) -> Option<Section> {
    let (from, to) = (pipe.from.stream()?, pipe.to.stream()?);
    let mut section = Section::new(&title(design, pipe), "");
    let mut name = |suffix: &str| names.fresh(format!("{}_{suffix}", pipe.name));

    let entering = match from.ready_latency {
        0 => Handshake::of(from),
        _ => Handshake {
            valid: section.wire(name("push"), 1),
            ready: section.wire(name("room_unused"), 1),
        },
    };
    let leaving = match (to.ready_latency, pipe.storage()) {
        (0, _) => Handshake::of(to),
        (_, Storage::None) => Handshake::of(from),
        _ => Handshake {
            valid: section.wire(name("offered"), 1),
            ready: section.wire(name("granted"), 1),
        },
    };

    if from.ready_latency > 0 {
        let slots = pipe.storage().capacity();
        let credit_bits = slots.ilog2() + 1;
        let sink = (library.instance(Module::StSink, name("sink")))
            .parameter("LATENCY", from.ready_latency)
            .parameter("CREDIT_BITS", credit_bits)
            .parameter("SLOTS", format!("{credit_bits}'d{slots}"))
            .connect("valid", from.signal("valid"))
            .connect("ready", from.signal("ready"))
            .connect("push", &entering.valid)
            .connect("pop", format!("{} && {}", leaving.valid, leaving.ready));
        section.instances.push(sink);
    }

    let payload = |stream: &Stream| {
        pipe.payload().iter().map(|(role, _)| stream.signal(role)).collect::<Vec<_>>()
    };
    if let Some(storage) = storage(pipe, &mut name, library) {
        let storage = storage
            .connect("in_data", concatenation(&payload(from)))
            .connect("in_valid", entering.valid)
            .connect("in_ready", entering.ready)
            .connect("out_data", concatenation(&payload(to)))
            .connect("out_valid", &leaving.valid)
            .connect("out_ready", &leaving.ready);
        section.instances.push(storage);
    } else {
        section.assigns.extend(payload(to).into_iter().zip(payload(from)));
        if to.ready_latency == 0 {
            section.assigns.extend([
                (to.signal("valid"), entering.valid),
                (entering.ready, to.signal("ready")),
            ]);
        }
    }

    if to.ready_latency > 0 {
        let source = (library.instance(Module::StSource, name("source")))
            .parameter("LATENCY", to.ready_latency)
            .connect("in_valid", leaving.valid)
            .connect("in_ready", leaving.ready)
            .connect("valid", to.signal("valid"))
            .connect("ready", to.signal("ready"));
        section.instances.push(source);
    }
    Some(section)
}

fn storage(
    pipe: &Pipe,
    name: &mut impl FnMut(&str) -> String,
    library: &mut Library<'_>,
) -> Option<Instance> {
    let width = pipe.payload_bits();
    match pipe.storage() {
        Storage::None => None,
        Storage::Skid => {
            Some(library.instance(Module::Skid, name("skid")).parameter("WIDTH", width))
        }
        Storage::Fifo { address_bits } => Some(
            (library.instance(Module::Fifo, name("fifo")))
                .parameter("WIDTH", width)
                .parameter("ADDRESS_BITS", address_bits)
                .parameter("TAPS", format!("{address_bits}'b{:b}", lfsr::taps(address_bits))),
        ),
    }
}

fn title(design: &Design, pipe: &Pipe) -> String {
    let describe = |end: &End| match end.kernel() {
        Some(kernel) => format!("kernel {}", design.kernels[kernel].name),
        None => format!("Avalon-ST at ready latency {}", end.ready_latency()),
    };
    let holds = match pipe.storage().capacity() {
        0 => "It stores nothing".into(),
        beats => format!("It holds {}", counted(beats, "beat")),
    };
    format!("Pipe {}: from {} to {}. {holds}.", pipe.name, describe(&pipe.from), describe(&pipe.to))
}
