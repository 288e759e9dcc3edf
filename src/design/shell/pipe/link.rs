//! The edges of a pipe's graph.

use crate::design::domain::DomainId;
use crate::design::end::{End, Handshake};
use crate::design::expr::{Expr, Signal};
use crate::design::pipe::Pipe;
use crate::design::protocol::{BeatLayout, Payload, StreamRole};

/// A stream between two nodes, or between a node and an end. Its type is its layout and its domain.
///
/// What an instance drives is a signal. Anything else may be any expression.
#[derive(Clone, Debug)]
pub struct Link {
    pub domain: DomainId,
    /// In the order of [`Payload`], so data comes first.
    pub payload: Vec<(Payload, Expr)>,
    pub valid: Expr,
    pub ready: Expr,
}

impl Link {
    /// An end's signals as the pipe has them, behind any guard.
    pub fn of_end(pipe: &Pipe, end: &End) -> Self {
        Self::new(end, pipe.payload(end), end.handshake())
    }

    /// An end's ports, outside any guard.
    pub fn of_ports(pipe: &Pipe, end: &End) -> Self {
        Self::new(end, pipe.port_payload(end), end.port_handshake())
    }

    fn new(end: &End, payload: Vec<(Payload, Signal)>, handshake: Handshake) -> Self {
        Self {
            domain: end.domain,
            payload: payload.into_iter().map(|(field, signal)| (field, signal.into())).collect(),
            valid: Expr::or_high(handshake.valid),
            ready: Expr::or_high(handshake.ready),
        }
    }

    pub fn layout(&self) -> BeatLayout {
        BeatLayout::new(|field| self.field(field).map(Expr::bits))
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        (self.layout(), self.domain) == (other.layout(), other.domain)
    }

    pub fn field(&self, wanted: Payload) -> Option<&Expr> {
        self.payload.iter().find(|(field, _)| *field == wanted).map(|(_, value)| value)
    }

    /// Its payload, then its valid and ready.
    pub fn signals(&self) -> impl Iterator<Item = (StreamRole, &Expr)> {
        let payload = self.payload.iter().map(|(field, value)| ((*field).into(), value));
        let [valid, ready] = StreamRole::HANDSHAKE;
        payload.chain([(valid, &self.valid), (ready, &self.ready)])
    }

    pub fn set(&mut self, role: StreamRole, value: Expr) {
        match role {
            StreamRole::Valid => self.valid = value,
            StreamRole::Ready => self.ready = value,
            StreamRole::Payload(wanted) => {
                let own = self.payload.iter_mut().find(|(field, _)| *field == wanted);
                own.expect("a link keeps its layout").1 = value;
            }
        }
    }

    pub fn data(&self) -> &Expr {
        &self.payload[0].1
    }

    /// Without packets, every beat counts as a last one.
    pub fn last(&self) -> Expr {
        Expr::or_high(self.field(Payload::EndOfPacket))
    }

    /// All of its payload as one vector.
    pub fn beat(&self) -> Expr {
        Expr::concat(self.payload.iter().map(|(_, value)| value))
    }

    /// High as a beat moves, at ready latency 0.
    pub fn moves(&self) -> Expr {
        Expr::all([&self.valid, &self.ready])
    }
}

/// An index into the links of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkId(usize);

#[derive(Default)]
pub struct Links(Vec<Link>);

impl Links {
    pub fn add(&mut self, link: Link) -> LinkId {
        self.0.push(link);
        LinkId(self.0.len() - 1)
    }
}

impl std::ops::Index<LinkId> for Links {
    type Output = Link;

    fn index(&self, id: LinkId) -> &Link {
        &self.0[id.0]
    }
}
