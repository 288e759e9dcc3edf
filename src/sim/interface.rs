//! The ports of one interface, bound by their prefix once. Models and checkers work through these.

use super::{Circuit, Error, Model, Port};

/// A port, with what to call it in a message.
#[derive(Clone)]
pub struct Wire {
    pub port: Port,
    pub label: String,
}

impl Wire {
    pub fn bind(model: &Model, name: &str) -> Result<Self, Error> {
        Ok(Self { port: model.port(name)?, label: format!("`{name}`") })
    }

    /// The value of a wire that must have one in this cycle.
    pub fn words<'c>(&self, circuit: &'c Circuit) -> Result<&'c [u64], String> {
        circuit.words(self.port).ok_or_else(|| {
            format!(
                "{} is unknown (X or Z): it is not driven, or comes from a register with no reset",
                self.label
            )
        })
    }

    pub fn value(&self, circuit: &Circuit) -> Result<u64, String> {
        Ok(self.words(circuit)?[0])
    }

    pub fn is_high(&self, circuit: &Circuit) -> Result<bool, String> {
        Ok(self.value(circuit)? == 1)
    }
}

#[derive(Clone)]
pub struct AvalonSt {
    pub data: Wire,
    pub valid: Wire,
    pub ready: Wire,
    /// Start and end of packet.
    pub framing: Option<[Wire; 2]>,
    pub ready_latency: u32,
}

impl AvalonSt {
    /// `wire` binds the port of a role.
    pub fn bind(
        wire: impl Fn(&str) -> Result<Wire, Error>,
        packets: bool,
        ready_latency: u32,
    ) -> Result<Self, Error> {
        Ok(Self {
            data: wire("data")?,
            valid: wire("valid")?,
            ready: wire("ready")?,
            framing: if packets {
                Some([wire("startofpacket")?, wire("endofpacket")?])
            } else {
                None
            },
            ready_latency,
        })
    }

    /// Start and end of packet, or both low if the stream has no packets.
    pub fn framing(&self, circuit: &Circuit) -> Result<[bool; 2], String> {
        match &self.framing {
            Some([start, end]) => Ok([start.is_high(circuit)?, end.is_high(circuit)?]),
            None => Ok([false; 2]),
        }
    }
}

/// Tells the ready cycles of a stream: those in which `ready` was high `latency` cycles earlier.
#[derive(Clone, Copy)]
pub struct ReadyCycles {
    latency: u32,
    /// Bit n is `ready` as it was n cycles before the latest.
    history: u128,
}

impl ReadyCycles {
    pub fn new(latency: u32) -> Self {
        Self { latency, history: 0 }
    }

    /// Whether a source may raise `valid` in the cycle that comes next.
    pub fn next_permits_valid(self) -> bool {
        self.latency == 0 || self.history >> (self.latency - 1) & 1 == 1
    }

    /// Takes in one cycle, and returns whether it is a ready cycle.
    pub fn advance(&mut self, ready: bool) -> bool {
        self.history = self.history << 1 | u128::from(ready);
        self.history >> self.latency & 1 == 1
    }
}

#[derive(Clone)]
pub struct AvalonMm {
    pub address: Wire,
    pub read: Wire,
    pub readdata: Wire,
    pub readdatavalid: Wire,
    pub write: Wire,
    pub writedata: Wire,
    pub byteenable: Wire,
    pub waitrequest: Wire,
}

/// One Avalon-MM access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub word: u64,
    pub byteenable: u64,
    /// `None` for a read.
    pub writedata: Option<u64>,
}

impl AvalonMm {
    pub fn bind(model: &Model, prefix: &str) -> Result<Self, Error> {
        let wire = |role: &str| Wire::bind(model, &format!("{prefix}_{role}"));
        Ok(Self {
            address: wire("address")?,
            read: wire("read")?,
            readdata: wire("readdata")?,
            readdatavalid: wire("readdatavalid")?,
            write: wire("write")?,
            writedata: wire("writedata")?,
            byteenable: wire("byteenable")?,
            waitrequest: wire("waitrequest")?,
        })
    }

    /// The command that the host offers in this cycle.
    pub fn command(&self, circuit: &Circuit) -> Result<Option<Command>, String> {
        let writedata = match (self.read.is_high(circuit)?, self.write.is_high(circuit)?) {
            (false, false) => return Ok(None),
            (true, true) => {
                return Err(format!("{} and {} are both high", self.read.label, self.write.label));
            }
            (true, false) => None,
            (false, true) => Some(self.writedata.value(circuit)?),
        };
        Ok(Some(Command {
            word: self.address.value(circuit)?,
            byteenable: self.byteenable.value(circuit)?,
            writedata,
        }))
    }

    /// The read data that the agent returns in this cycle.
    pub fn response(&self, circuit: &Circuit) -> Result<Option<u64>, String> {
        self.readdatavalid.is_high(circuit)?.then(|| self.readdata.value(circuit)).transpose()
    }
}

/// A kernel's control ports and arguments.
#[derive(Clone)]
pub struct KernelPorts {
    pub reset: Wire,
    pub start: Wire,
    pub done: Wire,
    pub args: Vec<Wire>,
}
