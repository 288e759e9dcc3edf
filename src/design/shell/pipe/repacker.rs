//! The node that removes the null bytes of an entering AXI4-Stream.

use super::link::{Link, LinkId, Links};
use crate::design::expr::Expr;
use crate::design::library::Module;
use crate::design::protocol::{Payload, Protocol, RoleInfo, StreamRole};
use crate::design::shell::builder::SectionBuilder;

pub struct Repacker {
    pub instance: String,
    pub input: LinkId,
    /// The same bytes, with no null byte before the end of a packet.
    pub output: LinkId,
}

/// The module's ports on each side. It would lose any other field.
fn ports(link: &Link) -> Vec<(StreamRole, RoleInfo, &Expr)> {
    let position = |role| match role {
        StreamRole::Payload(Payload::Data) => 0,
        StreamRole::Payload(Payload::Keep) => 1,
        StreamRole::Payload(Payload::EndOfPacket) => 2,
        StreamRole::Valid | StreamRole::Ready => 3,
        StreamRole::Payload(Payload::StartOfPacket | Payload::Empty) => {
            unreachable!("AXI4-Stream has no {role:?}")
        }
    };
    let port = |(role, value)| Some((role, Protocol::AxiStream.info(role)?, value));
    let mut ports = Vec::from_iter(link.signals().filter_map(port));
    ports.sort_by_key(|&(role, ..)| position(role));
    ports
}

impl Repacker {
    pub(super) fn new(own: &mut SectionBuilder<'_, '_>, links: &mut Links, input: LinkId) -> Self {
        let mut output = links[input].clone();
        for (role, info, value) in ports(&links[input]) {
            output.set(role, own.wire(&info.name("packed"), value.bits()).into());
        }
        Self { instance: own.name("repacker"), input, output: links.add(output) }
    }

    pub(super) fn connect(&self, own: &mut SectionBuilder<'_, '_>, links: &Links) {
        let input = &links[self.input];
        let mut repacker = (own.instance(Module::Repack, &self.instance, input.domain))
            .parameter("BYTES", input.data().bits() / 8);
        for (side, link) in [("in", input), ("out", &links[self.output])] {
            let ports = ports(link).into_iter();
            repacker = repacker.connect_all(ports.map(|(_, info, value)| (info.name(side), value)));
        }
        own.add(repacker);
    }
}
