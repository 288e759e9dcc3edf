//! One pipe: entering adapter, storage, leaving adapter. An adapter knows only its own end.

mod entering;
mod keep;
mod leaving;

use super::guards;
use super::library::{Library, Module};
use super::parts::{HIGH, Instance, Section, conjunction, or_high};
use crate::Design;
use crate::design::end::{End, Endpoint, Protocol};
use crate::design::pipe::{Pipe, REPACKER_BEATS, Storage};
use crate::design::wires::Names;
use crate::text::counted;

/// An adapter's side of the inner stream. What the adapter drives may be any expression, and what
/// it is given is a signal.
#[derive(Clone)]
struct Link {
    /// In the order of [`Pipe::carried`].
    payload: Vec<String>,
    valid: String,
    ready: String,
}

struct Builder<'a, 'l> {
    pipe: &'a Pipe,
    names: &'a mut Names,
    library: &'a mut Library<'l>,
    section: Section,
}

/// `None` if the registers drive a kernel's ports, with nothing between.
pub fn section(
    design: &Design,
    pipe: &Pipe,
    names: &mut Names,
    library: &mut Library<'_>,
) -> Option<Section> {
    if pipe.is_direct {
        return None;
    }
    let section = Section::new(&title(design, pipe), "");
    let mut builder = Builder { pipe, names, library, section };
    let entering = builder.entering();
    let storage = builder.storage();
    let leaving = builder.leaving_link(storage.is_none().then_some(&entering));
    builder.count_credits(&entering, &leaving);
    builder.join(entering, storage, &leaving);
    builder.leave(leaving);
    let Builder { mut section, .. } = builder;
    pipe.ends().into_iter().for_each(|end| guards::stream(pipe, end, &mut section, names, library));
    Some(section)
}

impl Builder<'_, '_> {
    fn name(&mut self, suffix: &str) -> String {
        self.names.part(&self.pipe.name, suffix)
    }

    fn wire(&mut self, suffix: &str, bits: u32) -> String {
        let name = self.name(suffix);
        self.section.wire(name, bits)
    }

    fn instance(&mut self, module: Module, suffix: &str) -> Instance {
        let name = self.name(suffix);
        self.library.instance(module, name)
    }

    /// An end's valid and ready.
    fn handshake(&mut self, end: &End) -> [String; 2] {
        end.inner_half.iter().for_each(|wire| drop(self.section.wire(wire.clone(), 1)));
        end.handshake().map(or_high)
    }

    fn storage(&mut self) -> Option<Instance> {
        let width = self.pipe.carried_bits();
        let storage = match self.pipe.storage() {
            Storage::None => return None,
            Storage::Stage => {
                return Some(self.instance(Module::Stage, "stage").parameter("WIDTH", width));
            }
            Storage::Skid => self.instance(Module::Skid, "skid").parameter("WIDTH", width),
            Storage::Fifo { address_bits } => {
                let name = self.name("fifo");
                self.library.fifo(name, width, address_bits)
            }
        };
        Some(match self.pipe.is_ready_in_reset() {
            true => storage.parameter("READY_IN_RESET", HIGH),
            false => storage,
        })
    }

    fn join(&mut self, entering: Link, storage: Option<Instance>, leaving: &Link) {
        let leaving = leaving.clone();
        if let Some(storage) = storage {
            let storage = storage
                .connect_stream("in", &entering.payload, entering.valid, entering.ready)
                .connect_stream("out", &leaving.payload, leaving.valid, leaving.ready);
            return self.section.instances.push(storage);
        }
        let payload = leaving.payload.into_iter().zip(entering.payload);
        let handshake = [(leaving.valid, entering.valid), (entering.ready, leaving.ready)];
        self.section.assigns.extend(payload.chain(handshake).filter(|(to, from)| to != from));
    }
}

impl Link {
    fn moves(&self) -> String {
        conjunction(&[&self.valid, &self.ready])
    }
}

fn title(design: &Design, pipe: &Pipe) -> String {
    let describe = |end: &End| match &end.endpoint {
        Endpoint::Kernel { kernel, .. } => format!("kernel {}", design.kernels[*kernel].name),
        Endpoint::Csr { .. } => "a register".into(),
        Endpoint::Stream(stream) if stream.protocol == Protocol::AvalonSt && stream.uses_ready => {
            format!("{} at ready latency {}", stream.protocol, stream.ready_latency)
        }
        Endpoint::Stream(stream) => stream.protocol.to_string(),
    };
    let holds = match pipe.storage().capacity() {
        0 if pipe.repacks() => format!("It holds the {REPACKER_BEATS} beats of its repacker"),
        beats if pipe.repacks() => {
            format!("It holds {beats} beats, beside the {REPACKER_BEATS} of its repacker")
        }
        0 => "It stores nothing".into(),
        beats => format!("It holds {}", counted(beats, "beat")),
    };
    let beside = if pipe.to.has_flag() { ", beside the beat in that register" } else { "" };
    let order = if pipe.reverses_symbols() { " The ends differ in symbol order." } else { "" };
    let [from, to] = pipe.ends().map(describe);
    format!("Pipe {}: from {from} to {to}. {holds}{beside}.{order}", pipe.name)
}
