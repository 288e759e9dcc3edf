//! Finds the signals of a design's pipes.

use super::kernel::labelled;
use super::{Role, StreamPort, Wire, kernel_wire};
use crate::design::Design;
use crate::design::end::{End, Endpoint, Protocol, Side};
use crate::design::pipe::Pipe;
use crate::sim::{Error, Model};

/// A signal of an end, under the name of the kernel's port if it is one.
pub fn end_wire(
    model: &Model,
    design: &Design,
    pipe: &Pipe,
    end: &End,
    role: &str,
) -> Result<Wire, Error> {
    let mut sharers =
        pipe.ends().into_iter().filter(|other| pipe.is_direct || other.side == end.side);
    match sharers.find(|end| end.kernel().is_some()).map(|end| &end.endpoint) {
        Some(Endpoint::Kernel { kernel, port }) => {
            labelled(model, &design.kernels[*kernel], &end.signal(role), &format!("{port}_{role}"))
        }
        _ => Wire::bind(model, &end.signal(role)),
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
        let wire = |role: &str| end_wire(model, design, pipe, end, role);
        Self::with_handshake(model, pipe, end, end.handshake(), wire)
    }

    /// The ports of an outside stream.
    pub(in crate::sim) fn outside(model: &Model, pipe: &Pipe, end: &End) -> Result<Self, Error> {
        let wire = |role: &str| Wire::bind(model, &end.port(role));
        Self::with_handshake(model, pipe, end, end.port_handshake(), wire)
    }

    /// A half of the handshake that is no port may be a wire of the shell.
    fn with_handshake(
        model: &Model,
        pipe: &Pipe,
        end: &End,
        handshake: [Option<String>; 2],
        wire: impl Fn(&str) -> Result<Wire, Error>,
    ) -> Result<Self, Error> {
        let protocol = end.stream().map_or(Protocol::AvalonSt, |stream| stream.protocol);
        let mut port = Self::with_roles(pipe, protocol, &pipe.roles(end), wire)?;
        port.ready_latency = end.ready_latency();
        for (half, name) in [&mut port.valid, &mut port.ready].into_iter().zip(handshake) {
            if let Some(name) = name.filter(|_| !half.exists()) {
                *half = Role::new(Some(Wire::bind(model, &name)?), 1);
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
        let wire =
            |role: &str| kernel_wire(model, &design.kernels[*kernel], &format!("{port}_{role}"));
        Self::with_roles(pipe, Protocol::AvalonSt, &pipe.payload(), wire)
    }

    /// Only these roles are looked for, since another interface could have a port with the name of any other.
    fn with_roles(
        pipe: &Pipe,
        protocol: Protocol,
        roles: &[(&str, u32)],
        wire: impl Fn(&str) -> Result<Wire, Error>,
    ) -> Result<Self, Error> {
        let wires: Vec<_> = roles.iter().map(|(role, _)| wire(role)).collect::<Result<_, _>>()?;
        let find =
            |wanted: &str| Some(wires[roles.iter().position(|(role, _)| *role == wanted)?].clone());
        let symbols = if pipe.uses_empty { pipe.symbols() } else { 1 };
        Ok(Self { ty: pipe.ty, symbols, ..Self::bind(protocol, wires[0].clone(), find) })
    }
}
