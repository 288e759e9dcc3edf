//! The ports at a pipe's ends.

use super::interface::{Group, Interface, Kind};
use crate::design::end::{End, Endpoint, Side, Stream};
use crate::design::pipe::{NullBytes, Pipe};
use crate::design::port::Port;
use crate::design::protocol::{FlagRole, Member, Protocol, Role, Sticky, StreamRole};

impl Pipe {
    /// An end's signals under this prefix, with their directions as the pipe has them.
    pub fn end_ports(&self, end: &End, prefix: &str) -> Vec<Port> {
        let interface = self.interface(end, prefix, self.members(end));
        interface.ports.into_iter().map(|own| own.port).collect()
    }

    /// The kernel's own ports, if a kernel is at this end. A cluster has no valid and no ready.
    pub(super) fn kernel_ports(&self, side: Side, is_cluster: bool) -> Option<Group> {
        let end = self.end(side);
        let Endpoint::Kernel { port, .. } = &end.endpoint else { return None };
        let mut members = self.members(end);
        members.retain(|member| !is_cluster || member.role.is_payload());
        let timing = match (is_cluster, side) {
            (false, Side::Entering) if !end.uses_ready() => "a beat that does not fit is dropped",
            (false, Side::Leaving) if !end.uses_ready() => "a beat moves whenever valid is high",
            (false, _) if end.is_axi() => "AXI4-Stream, so a beat stays until it is taken",
            (false, _) => "a beat moves when valid and ready are both high",
            (true, Side::Entering) => "an item's result",
            (true, Side::Leaving) => "the beat of the item that enters",
        };
        let title = format!("Pipe {}, {}: {timing}.", self.name, self.ty);
        let interface = self.interface(end, port, members).flipped();
        Some(Group::of(title, vec![interface]).described(&self.description))
    }

    pub(super) fn outside_ports(&self, end: &End) -> Option<Group> {
        let flag = end.sticky().map(|sticky| {
            let members = [FlagRole::Flag(sticky), FlagRole::Clear].map(|role| Member {
                role: Role::Flag(role),
                info: role.info(),
                bits: 1,
            });
            let flag = Interface::prefixed(&end.flag_prefix, Kind::Conduit, end.domain, members);
            let name = end.flag_port(FlagRole::Flag(sticky)).name;
            Interface { name, ..flag.named_at(end.origin) }
        });
        let Some(stream) = end.stream() else {
            let cause =
                if end.is_lossy() { "does not fit is dropped, and" } else { "is not packed" };
            let title = format!(
                "Pipe {}: a beat from its kernel that {cause} raises {} until clear.",
                self.name,
                end.sticky()?.word()
            );
            return Some(Group::of(title, vec![flag?]));
        };
        let interfaces =
            [self.interface(end, &end.prefix, self.members(end))].into_iter().chain(flag);
        Some(
            Group::of(self.outside_title(end, stream), interfaces.collect())
                .described(&self.description),
        )
    }

    /// With the directions that the pipe has: it is the sink of its entering end.
    fn interface(&self, end: &End, prefix: &str, members: Vec<Member<StreamRole>>) -> Interface {
        let Self { symbol_bits, uses_empty, .. } = *self;
        let kind =
            Kind::Stream { side: end.side, stream: end.signalling(), symbol_bits, uses_empty };
        let members = members.into_iter().map(|member| member.among(Role::Stream));
        let mut source =
            Interface::prefixed(prefix, kind, end.domain, members).named_at(end.origin);
        // Data comes first.
        source.ports[0].port.ty = Some(self.ty.clone());
        match end.side {
            Side::Entering => source.flipped(),
            Side::Leaving => source,
        }
    }

    fn outside_title(&self, end: &End, stream: Stream) -> String {
        let role = if end.side == Side::Entering { "sink" } else { "source" };
        let mut title = format!("Pipe {}, {}: {} {role}", self.name, self.ty, stream.protocol);
        if stream.protocol == Protocol::AvalonSt && stream.uses_ready {
            title += &format!(", ready latency {}", stream.ready_latency);
        }
        if stream.first_symbol_is_high {
            title += &format!(", {}-bit symbols with the first in the high bits", self.symbol_bits);
        }
        title += match (end.side, stream.uses_valid, stream.uses_ready) {
            (Side::Entering, false, true) => ". Every ready cycle brings a beat",
            (Side::Entering, false, false) => ". Every cycle brings a beat",
            (Side::Leaving, _, false) => ". It is never stalled",
            _ => "",
        };
        title += match end.sticky() {
            Some(Sticky::Overflow) => {
                ". A beat that does not fit is dropped, and raises overflow until clear"
            }
            Some(Sticky::Underflow) => {
                ". With no beat it gives 0, which after the first beat raises underflow until clear"
            }
            Some(Sticky::Malformed) | None => "",
        };
        title += match self.null_bytes().filter(|_| end.side == Side::Entering) {
            Some(NullBytes::Passed) => ". Any tkeep passes as it is",
            Some(NullBytes::Removed) => ". It takes any tkeep, and removes the null bytes",
            Some(NullBytes::RuledOut) => {
                ". It must be packed, and a beat that is not raises malformed until clear"
            }
            None => "",
        };
        title + "."
    }
}
