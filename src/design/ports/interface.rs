//! The outside ports as a system sees them: in typed interfaces, where each port has a role.

use super::{Group, Port};
use crate::design::end::{Side, Stream};
use crate::design::registers::Agent;

#[derive(Clone, Debug)]
pub struct Interface {
    /// Usually what its ports' names start with, so two interfaces may ask for the same one.
    pub name: String,
    pub kind: Kind,
    /// Each port, after its role.
    pub signals: Vec<(String, Port)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Clock,
    Reset,
    Agent(Agent),
    Interrupt,
    Stream {
        side: Side,
        stream: Stream,
        symbol_bits: u32,
        uses_empty: bool,
    },
    /// An Avalon-MM host.
    Memory,
    /// Ports that follow no standard.
    Conduit,
}

impl Interface {
    pub(super) fn new(
        name: impl Into<String>,
        kind: Kind,
        signals: impl IntoIterator<Item = (impl Into<String>, Port)>,
    ) -> Self {
        let signals = signals.into_iter().map(|(role, port)| (role.into(), port));
        Self { name: name.into(), kind, signals: signals.collect() }
    }

    /// One port, which gives it its name.
    pub(super) fn single(kind: Kind, role: &str, port: Port) -> Self {
        Self::new(port.name.clone(), kind, [(role, port)])
    }

    /// From ports that are named by role alone. They become `<prefix>_<role>`.
    pub(super) fn prefixed(
        prefix: &str,
        kind: Kind,
        roles: impl IntoIterator<Item = Port>,
    ) -> Self {
        let signal = |port: Port| {
            let name = [prefix, &port.name].join("_");
            (port.name, Port { name, ..port })
        };
        Self::new(prefix, kind, roles.into_iter().map(signal))
    }
}

impl Group {
    /// The ports of these interfaces.
    pub(super) fn of(title: impl Into<String>, interfaces: Vec<Interface>) -> Self {
        let signals = interfaces.iter().flat_map(|interface| &interface.signals);
        let ports = signals.map(|(_, port)| port.clone()).collect();
        Self { interfaces, ..Self::new(title, ports) }
    }
}

impl Agent {
    /// The most reads that it has taken and not yet answered. It answers each two cycles later.
    pub fn pending_reads(&self) -> u32 {
        2
    }
}
