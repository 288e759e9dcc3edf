//! A pipe as a small graph of nodes, joined by typed links:
//!
//! ```text
//! [sink guard] -> [repacker] -> entering adapter -> storage -> leaving adapter -> [source guard]
//! ```
//!
//! Between the adapters runs the inner stream, at ready latency 0, so an adapter knows only its own
//! end. Each node first names its instances and the wires of its links, and then connects them.

mod entering;
mod guard;
mod leaving;
mod link;
mod repacker;
mod storage;

use super::builder::Builder;
use crate::Design;
use crate::design::end::{End, Endpoint};
use crate::design::pipe::{Pipe, REPACKER_BEATS, Storage};
use crate::design::protocol::Protocol;
use crate::text::counted;
pub use entering::Entering;
pub use guard::StreamGuard;
pub use leaving::Leaving;
pub use link::{Link, LinkId, Links};
pub use repacker::Repacker;
pub use storage::{Buffer, connect_storage};

pub struct PipeGraph<'a> {
    pub pipe: &'a Pipe,
    pub links: Links,
    /// In the order of their instances.
    pub nodes: Vec<Node>,
}

pub enum Node {
    Repacker(Repacker),
    Entering(Entering),
    Storage(Buffer),
    Leaving(Leaving),
    Guard(StreamGuard),
}

impl<'a> PipeGraph<'a> {
    pub(super) fn build(builder: &mut Builder<'a>, pipe: &'a Pipe) -> Self {
        let mut own = builder.section(&pipe.name, title(builder.design, pipe));
        let mut links = Links::default();
        let [from, to] = pipe.ends().map(|end| links.add(Link::of_end(pipe, end)));

        let repacker = pipe.repacks().then(|| Repacker::new(&mut own, &mut links, from));
        let offered = repacker.as_ref().map_or(from, |repacker| repacker.output);
        let entering = Entering::new(&mut own, &mut links, pipe, offered);
        let unbuffered = (pipe.storage() == Storage::None).then_some(entering.output);
        let leaving = Leaving::new(&mut own, &mut links, pipe, unbuffered, to);
        let storage = Buffer::new(&mut own, pipe.storage(), entering.output, leaving.input);
        let guards = pipe.ends().into_iter().zip([from, to]);
        let guards = Vec::from_iter(guards.filter_map(|(end, inner)| {
            StreamGuard::new(&mut own, &mut links, pipe, end, inner).map(Node::Guard)
        }));

        let exit = leaving.input;
        let mut nodes = Vec::from_iter(repacker.map(Node::Repacker));
        nodes.extend([Node::Entering(entering), Node::Storage(storage), Node::Leaving(leaving)]);
        nodes.extend(guards);
        for node in &nodes {
            match node {
                Node::Repacker(node) => node.connect(&mut own, &links),
                Node::Entering(node) => node.connect(&mut own, &links, pipe, exit),
                Node::Storage(node) => node.connect(&mut own, &links, pipe),
                Node::Leaving(node) => node.connect(&mut own, &links, pipe),
                Node::Guard(node) => node.connect(&mut own, &links, pipe),
            }
        }
        // Where the registers drive a kernel's ports, both ends are the same signals.
        if !pipe.is_direct {
            own.finish();
        }
        Self { pipe, links, nodes }
    }

    /// The leaving adapter that drives this link, if one does.
    pub fn source_of(&self, link: LinkId) -> Option<&Leaving> {
        self.nodes.iter().find_map(|node| {
            let Node::Leaving(adapter) = node else { return None };
            (adapter.output == link).then_some(adapter)
        })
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
            format!("It holds {beats} beats, besides the {REPACKER_BEATS} of its repacker")
        }
        0 => "It stores nothing".into(),
        beats => format!("It holds {}", counted(beats, "beat")),
    };
    let beside = if pipe.to.has_flag() { ", besides the beat in that register" } else { "" };
    let order = if pipe.reverses_symbols() { " The ends differ in symbol order." } else { "" };
    let [from, to] = pipe.ends().map(describe);
    format!("Pipe {}: from {from} to {to}. {holds}{beside}.{order}", pipe.name)
}
