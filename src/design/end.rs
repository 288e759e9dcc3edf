//! One end of a pipe.

use super::guard::Guard;
use super::pipe::Pipe;
use super::registers::{Access, Atomicity, Register};
use crate::csr::FLAG_BYTES;
pub use crate::spec::end::{Protocol, Side, Stream};
use crate::text::Span;
use crate::value::Type;

#[derive(Clone, Debug)]
pub struct End {
    pub side: Side,
    pub endpoint: Endpoint,
    /// Starts the names of its signals in the shell: ports, or for a cluster or a register, wires.
    pub prefix: String,
    /// The name in the spec that the prefix was made from.
    pub origin: Span,
    /// For an end that can lose a beat, the wire that stands for the missing half of its handshake.
    pub inner_half: Option<String>,
    pub guard: Option<Guard>,
}

/// Who is at an end.
#[derive(Clone, Debug)]
pub enum Endpoint {
    /// `port` starts the names of the kernel's own ports.
    Kernel {
        kernel: usize,
        port: String,
    },
    Stream(Stream),
    Csr {
        address: u64,
        has_flag: bool,
        atomicity: Atomicity,
    },
}

/// What can befall an end that is unable to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// It enters with no ready, and a beat does not fit.
    Overflow,
    /// It leaves with no valid, and a ready cycle finds no beat.
    Underflow,
}

impl Loss {
    /// The role of its sticky output.
    pub fn role(self) -> &'static str {
        match self {
            Self::Overflow => "overflow",
            Self::Underflow => "underflow",
        }
    }
}

/// What raises an end's sticky output, which its input `clear` lowers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sticky {
    Loss(Loss),
    /// A beat breaks the promise of `packed`.
    Malformed,
}

impl Sticky {
    pub fn role(self) -> &'static str {
        match self {
            Self::Loss(loss) => loss.role(),
            Self::Malformed => "malformed",
        }
    }
}

impl End {
    /// The outside port of a role.
    pub fn port(&self, role: &str) -> String {
        format!("{}_{role}", self.prefix)
    }

    /// The signal of a role as the pipe has it, which is behind any guard.
    pub fn signal(&self, role: &str) -> String {
        let wire = self.guard.as_ref().and_then(|guard| guard.wire(role));
        wire.map_or_else(|| self.port(role), String::from)
    }

    /// `data`, `valid` or `ready`, which AXI spells with a `t`.
    pub fn core_role(&self, role: &'static str) -> &'static str {
        let spelt = ["tdata", "tvalid", "tready"].into_iter().find(|axi| axi[1..] == *role);
        spelt.filter(|_| self.speaks(Protocol::AxiStream)).unwrap_or(role)
    }

    pub fn core_signal(&self, role: &'static str) -> String {
        self.signal(self.core_role(role))
    }

    /// Valid and ready as the pipe has them. A half that the end lacks is always high, which is
    /// `None`, or if that can lose a beat, a wire that tells when.
    pub fn handshake(&self) -> [Option<String>; 2] {
        let [valid, ready] = self.halves(Self::signal, self.inner_half.clone());
        // A guard that drops beats makes gaps, even in a stream that has none.
        let dropping = || self.guard.as_ref()?.wire(self.core_role("valid")).map(String::from);
        [valid.or_else(dropping), ready]
    }

    /// The same, outside any guard.
    pub fn port_handshake(&self) -> [Option<String>; 2] {
        let filled = self.guard.as_ref().and_then(|guard| guard.filled.clone());
        self.halves(Self::port, filled.or_else(|| self.inner_half.clone()))
    }

    fn halves(&self, name: fn(&Self, &str) -> String, loss: Option<String>) -> [Option<String>; 2] {
        let half = |role, exists: bool| exists.then(|| name(self, self.core_role(role)));
        let [valid, ready] = [half("valid", self.uses_valid()), half("ready", self.uses_ready())];
        match self.side {
            Side::Entering => [valid, ready.or(loss)],
            Side::Leaving => [valid.or(loss), ready],
        }
    }

    pub fn kernel(&self) -> Option<usize> {
        match self.endpoint {
            Endpoint::Kernel { kernel, .. } => Some(kernel),
            _ => None,
        }
    }

    /// An outside port.
    pub fn stream(&self) -> Option<Stream> {
        match self.endpoint {
            Endpoint::Stream(stream) => Some(stream),
            _ => None,
        }
    }

    pub fn speaks(&self, protocol: Protocol) -> bool {
        self.stream().is_some_and(|stream| stream.protocol == protocol)
    }

    pub fn is_csr(&self) -> bool {
        matches!(self.endpoint, Endpoint::Csr { .. })
    }

    pub fn has_flag(&self) -> bool {
        matches!(self.endpoint, Endpoint::Csr { has_flag: true, .. })
    }

    /// A csr end with no flag, which only has the latest value.
    pub fn is_plain_register(&self) -> bool {
        self.is_csr() && !self.has_flag()
    }

    pub fn ready_latency(&self) -> u32 {
        self.stream().map_or(0, |stream| stream.ready_latency)
    }

    pub fn uses_valid(&self) -> bool {
        self.stream().is_none_or(|stream| stream.uses_valid)
    }

    pub fn uses_ready(&self) -> bool {
        self.stream().is_none_or(|stream| stream.uses_ready)
    }

    pub fn first_symbol_is_high(&self) -> bool {
        self.stream().is_some_and(|stream| stream.first_symbol_is_high)
    }

    pub fn is_packed(&self) -> bool {
        self.stream().is_some_and(|stream| stream.is_packed)
    }

    /// Of a leaving end.
    pub fn never_stalls(&self) -> bool {
        !self.uses_ready() || self.is_plain_register()
    }

    pub fn loss(&self) -> Option<Loss> {
        match self.side {
            Side::Entering => (!self.uses_ready()).then_some(Loss::Overflow),
            Side::Leaving => (!self.uses_valid()).then_some(Loss::Underflow),
        }
    }

    /// No end has two, since `packed` needs packets, and those enter only with ready.
    pub fn sticky(&self) -> Option<Sticky> {
        self.loss().map(Sticky::Loss).or(self.is_packed().then_some(Sticky::Malformed))
    }
}

/// An end in the registers.
#[derive(Clone, Debug)]
pub struct CsrEnd<'a> {
    pub pipe: &'a Pipe,
    pub end: &'a End,
    pub data: Register,
    /// Valid if it enters, and ready if it leaves. The host reads it, and acts by writing 1.
    pub flag: Option<Register>,
}

impl<'a> CsrEnd<'a> {
    pub(super) fn new(pipe: &'a Pipe, end: &'a End) -> Option<Self> {
        let Endpoint::Csr { address, has_flag, atomicity } = end.endpoint else { return None };
        let access = if end.side == Side::Entering { Access::Write } else { Access::Read };
        let data = Register { address, atomicity, ..Register::new(pipe.ty, access) };
        let flag = has_flag.then(|| Register {
            address: data.end().next_multiple_of(FLAG_BYTES),
            after_reset: (end.side == Side::Leaving).into(),
            ..Register::new(Type::Bool, Access::Read)
        });
        Some(Self { pipe, end, data, flag })
    }

    /// The first address after its registers.
    pub fn end_address(&self) -> u64 {
        self.flag.as_ref().map_or(self.data.end(), |flag| flag.address + FLAG_BYTES)
    }
}
