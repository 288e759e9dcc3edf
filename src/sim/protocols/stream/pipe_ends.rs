//! Finds the signals of a design's pipes.

use super::port::StreamPort;
use crate::design::Design;
use crate::design::end::{End, Endpoint, Handshake, Side};
use crate::design::pipe::Pipe;
use crate::design::protocol::{Member, Protocol, StreamRole};
use crate::sim::protocols::kernel::{kernel_wire, labelled};
use crate::sim::wire::{OptionalWire, Wire};
use crate::sim::{Error, Model};

/// A signal of an end, under the name of the kernel's port if it is one.
pub fn end_wire(
    model: &Model,
    design: &Design,
    pipe: &Pipe,
    end: &End,
    member: &Member<StreamRole>,
) -> Result<Wire, Error> {
    let guarded = end.guard.as_ref().and_then(|guard| guard.wire(member.role));
    let name = guarded.map_or_else(|| member.info.name(&end.prefix), |wire| wire.name.clone());
    let mut sharers =
        pipe.ends().into_iter().filter(|other| pipe.is_direct || other.side == end.side);
    match sharers.find(|end| end.kernel().is_some()).map(|end| &end.endpoint) {
        Some(Endpoint::Kernel { kernel, port }) => {
            labelled(model, &design.kernels[*kernel], &name, &member.info.name(port))
        }
        _ => Wire::bind(model, &name),
    }
}

impl StreamPort {
    /// An end as its pipe has it, behind any guard.
    pub(in crate::sim) fn of_end(
        model: &Model,
        design: &Design,
        pipe: &Pipe,
        end: &End,
    ) -> Result<Self, Error> {
        let wire = |member: &_| end_wire(model, design, pipe, end, member);
        Self::with_handshake(model, pipe, end, end.handshake(), wire)
    }

    /// The ports of an outside stream.
    pub(in crate::sim) fn outside(model: &Model, pipe: &Pipe, end: &End) -> Result<Self, Error> {
        let wire = |member: &Member<StreamRole>| Wire::bind(model, &member.info.name(&end.prefix));
        Self::with_handshake(model, pipe, end, end.port_handshake(), wire)
    }

    /// A half of the handshake that is no port may be a wire of the shell.
    fn with_handshake(
        model: &Model,
        pipe: &Pipe,
        end: &End,
        handshake: Handshake,
        wire: impl Fn(&Member<StreamRole>) -> Result<Wire, Error>,
    ) -> Result<Self, Error> {
        let mut port = Self::with_roles(pipe, end.protocol(), &pipe.members(end), wire)?;
        port.ready_latency = end.ready_latency();
        for (half, name) in
            [&mut port.valid, &mut port.ready].into_iter().zip([handshake.valid, handshake.ready])
        {
            if let Some(name) = name.filter(|_| !half.exists()) {
                *half = OptionalWire::new(Some(Wire::bind(model, &name.name)?), 1);
            }
        }
        Ok(port)
    }

    /// The payload ports that a cluster has at this end of a pipe.
    pub(in crate::sim) fn of_cluster(
        model: &Model,
        design: &Design,
        pipe: &Pipe,
        side: Side,
    ) -> Result<Self, Error> {
        let Endpoint::Kernel { kernel, port } = &pipe.end(side).endpoint else {
            return Err(Error::Misuse(format!("no kernel is at that end of pipe `{}`", pipe.name)));
        };
        let wire = |member: &Member<StreamRole>| {
            kernel_wire(model, &design.kernels[*kernel], &member.info.name(port))
        };
        let mut members = pipe.members(pipe.end(side));
        members.retain(|member| matches!(member.role, StreamRole::Payload(_)));
        Self::with_roles(pipe, Protocol::AvalonSt, &members, wire)
    }

    /// Only these roles are looked for, since another interface could have a port with the name of any other.
    fn with_roles(
        pipe: &Pipe,
        protocol: Protocol,
        roles: &[Member<StreamRole>],
        wire: impl Fn(&Member<StreamRole>) -> Result<Wire, Error>,
    ) -> Result<Self, Error> {
        let wires: Vec<_> = roles.iter().map(wire).collect::<Result<_, _>>()?;
        let find = |wanted: &str| {
            Some(wires[roles.iter().position(|member| member.info.suffix == wanted)?].clone())
        };
        let symbols = if pipe.uses_empty { pipe.symbols() } else { 1 };
        Ok(Self { ty: pipe.ty, symbols, ..Self::bind(protocol, wires[0].clone(), find) })
    }
}
