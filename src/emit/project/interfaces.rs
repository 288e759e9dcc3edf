//! The outside interfaces, in Platform Designer's types and properties.

use crate::Design;
use crate::design::bus::{Agent, Bus};
use crate::design::end::{Side, Stream};
use crate::design::namespace::Names;
use crate::design::ports::{Direction, Group, Interface, Kind, Port, RolePort};
use crate::design::protocol::Protocol;
use crate::emit::parts::COLUMNS;

/// The most that Avalon-ST allows.
const MAX_SYMBOL_BITS: u32 = 512;

pub struct Section {
    pub comment: Vec<String>,
    pub interfaces: Vec<Declaration>,
}

pub struct Declaration {
    pub name: String,
    pub kind: &'static str,
    pub direction: &'static str,
    pub properties: Properties,
    pub ports: Vec<DeclaredPort>,
}

pub struct DeclaredPort {
    pub name: String,
    pub role: &'static str,
    pub direction: &'static str,
    pub bits: u32,
}

type Properties = Vec<(&'static str, String)>;

/// A kind, a direction, and the properties that are its own.
type Typed = (&'static str, &'static str, Properties);

macro_rules! properties {
    ($($name:ident: $value:expr),* $(,)?) => { vec![$((stringify!($name), $value.to_string())),*] };
}

/// The interfaces that others refer to come first, so they keep their names.
pub fn sections(design: &Design) -> Vec<Section> {
    let mut names = Names::new("", &[]);
    let section = |Group { title, interfaces, .. }| Section {
        comment: textwrap::wrap(&title, COLUMNS - "# ".len()).into_iter().map(Into::into).collect(),
        interfaces: interfaces.into_iter().map(|one| declare(design, one, &mut names)).collect(),
    };
    design.top_ports().into_iter().map(section).collect()
}

fn declare(design: &Design, interface: Interface, names: &mut Names) -> Declaration {
    let (kind, direction, own) = typed(design, interface.kind);
    let domain = design.domain(interface.domain);
    let mut properties = match interface.kind {
        Kind::Clock => Vec::new(),
        Kind::Reset => properties!(associatedClock: domain.clock),
        Kind::Agent(_) | Kind::Interrupt | Kind::Stream { .. } | Kind::Memory | Kind::Conduit => {
            properties!(associatedClock: domain.clock, associatedReset: domain.reset)
        }
    };
    properties.extend(own);
    let port =
        |RolePort { designer_role: role, port: Port { name, direction, bits, .. }, .. }| {
            let direction = match direction {
                Direction::Input => "Input",
                Direction::Output => "Output",
                Direction::Inout => "Bidir",
            };
            DeclaredPort { name, role, direction, bits }
        };
    let ports = interface.ports.into_iter().map(port).collect();
    Declaration { name: names.fresh(interface.name), kind, direction, properties, ports }
}

fn typed(design: &Design, kind: Kind) -> Typed {
    match kind {
        Kind::Clock => ("clock", "end", Vec::new()),
        Kind::Reset => ("reset", "end", properties!(synchronousEdges: "BOTH")),
        Kind::Agent(agent) => {
            let (kind, direction, mut properties) = typed_agent(&agent);
            let writes = agent.pending_write_responses();
            properties
                .extend(writes.map(|count| ("maximumPendingWriteTransactions", count.to_string())));
            (kind, direction, properties)
        }
        Kind::Interrupt => {
            let cause = design.agent().map(|bus| ("associatedAddressablePoint", bus.prefix.into()));
            ("interrupt", "end", Vec::from_iter(cause))
        }
        Kind::Stream { side, stream, symbol_bits, uses_empty } => {
            typed_stream(side, stream, symbol_bits, uses_empty)
        }
        Kind::Memory => (
            "avalon",
            "start",
            properties!(
                addressUnits: "SYMBOLS",
                bitsPerSymbol: 8,
                burstcountUnits: "WORDS",
                burstOnBurstBoundariesOnly: false,
                constantBurstBehavior: false,
                linewrapBursts: false,
                readLatency: 0,
                readWaitTime: 0,
                writeWaitTime: 0,
            ),
        ),
        Kind::Conduit => ("conduit", "end", Vec::new()),
    }
}

fn typed_agent(agent: &Agent) -> Typed {
    match agent.space.bus {
        // With waitrequest and readdatavalid, every fixed time has to be 0.
        Bus::AvalonMm => (
            "avalon",
            "end",
            properties!(
                addressUnits: "WORDS",
                addressAlignment: "DYNAMIC",
                bitsPerSymbol: 8,
                maximumPendingReadTransactions: agent.pending_reads(),
                timingUnits: "Cycles",
                readLatency: 0,
                readWaitTime: 0,
                writeWaitTime: 0,
                setupTime: 0,
                holdTime: 0,
                explicitAddressSpan: 0,
                isMemoryDevice: false,
                isNonVolatileStorage: false,
                burstOnBurstBoundariesOnly: false,
                linewrapBursts: false,
            ),
        ),
        // It takes a read while a write's response waits, and the other way round.
        Bus::Axi4Lite => (
            "axi4lite",
            "end",
            properties!(
                readAcceptanceCapability: 1,
                writeAcceptanceCapability: 1,
                combinedAcceptanceCapability: 2,
            ),
        ),
    }
}

fn typed_stream(side: Side, stream: Stream, symbol_bits: u32, uses_empty: bool) -> Typed {
    let direction = if side == Side::Entering { "end" } else { "start" };
    match stream.protocol {
        Protocol::AvalonSt => {}
        Protocol::AxiStream => return ("axi4stream", direction, Vec::new()),
    }
    // A symbol that is too wide is declared as several, unless `empty` would then count wrongly.
    if symbol_bits > MAX_SYMBOL_BITS && uses_empty {
        return ("conduit", "end", Vec::new());
    }
    let mut parts = 1..=symbol_bits.min(MAX_SYMBOL_BITS);
    let part = parts.rfind(|&bits| symbol_bits.is_multiple_of(bits)).unwrap_or(1);
    let properties = properties!(
        dataBitsPerSymbol: part,
        firstSymbolInHighOrderBits: stream.first_symbol_is_high,
        readyLatency: stream.ready_latency,
        maxChannel: 0,
    );
    ("avalon_streaming", direction, properties)
}
