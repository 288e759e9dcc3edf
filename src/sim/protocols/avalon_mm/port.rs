//! An Avalon-MM port, of a register bus or of a memory.

use crate::design::protocol::AvalonRole;
use crate::sim::protocols::transaction::OKAY;
use crate::sim::wire::{OptionalWire, Wire, existing};
use crate::sim::{Circuit, Error};

#[derive(Clone, Debug)]
pub struct AvalonMm {
    pub address: Wire,
    pub read: OptionalWire,
    pub readdata: OptionalWire,
    pub readdatavalid: OptionalWire,
    pub write: OptionalWire,
    pub writedata: OptionalWire,
    pub byteenable: OptionalWire,
    pub waitrequest: OptionalWire,
    pub burstcount: OptionalWire,
    pub response: OptionalWire,
    pub writeresponsevalid: OptionalWire,
    pub max_burst: u64,
}

/// The words that a command has yet to move. A single access is a burst of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Burst {
    pub is_write: bool,
    pub address: u64,
    pub words: u64,
}

impl AvalonMm {
    /// `wire` gives the signal for a role, or an error if the port does not have it.
    pub fn bind(wire: impl Fn(AvalonRole) -> Result<Wire, Error>) -> Result<Self, Error> {
        let optional = |role, tied| OptionalWire::new(wire(role).ok(), tied);
        let needed_if = |is_needed: bool, role| {
            Ok::<_, Error>(OptionalWire::new(is_needed.then(|| wire(role)).transpose()?, 0))
        };
        let (address, write) = (wire(AvalonRole::Address)?, optional(AvalonRole::Write, 0));
        let reads = wire(AvalonRole::Read).is_ok() || !write.exists();
        let burstcount = optional(AvalonRole::BurstCount, 1);
        Ok(Self {
            address,
            read: needed_if(reads, AvalonRole::Read)?,
            readdata: needed_if(reads, AvalonRole::ReadData)?,
            readdatavalid: needed_if(reads, AvalonRole::ReadDataValid)?,
            writedata: needed_if(write.exists(), AvalonRole::WriteData)?,
            write,
            byteenable: optional(AvalonRole::ByteEnable, u64::MAX),
            waitrequest: optional(AvalonRole::WaitRequest, 0),
            response: optional(AvalonRole::Response, OKAY),
            writeresponsevalid: optional(AvalonRole::WriteResponseValid, 0),
            max_burst: 1 << burstcount.bits().saturating_sub(1).min(10),
            burstcount,
        })
    }

    pub fn word_bytes(&self) -> u64 {
        self.readdata.bits().max(self.writedata.bits()).div_ceil(8).into()
    }

    pub fn host_wires(&self) -> impl Iterator<Item = &Wire> {
        let Self { read, write, writedata, byteenable, burstcount, .. } = self;
        existing([read, write, writedata, byteenable, burstcount]).chain([&self.address])
    }

    pub fn agent_wires(&self) -> impl Iterator<Item = &Wire> {
        let Self { readdata, readdatavalid, waitrequest, response, writeresponsevalid, .. } = self;
        existing([readdata, readdatavalid, waitrequest, response, writeresponsevalid])
    }

    /// What the host offers in this cycle. `open` is the rest of a write burst that it has begun,
    /// whose later words have no address or count of their own.
    pub fn offer(&self, open: Option<Burst>, circuit: &Circuit) -> Result<Option<Burst>, String> {
        let (read, write) = (self.read.label(), self.write.label());
        match (self.read.is_high(circuit)?, self.write.is_high(circuit)?, open) {
            (false, false, _) => Ok(None),
            (true, true, _) => Err(format!("{read} and {write} are both high")),
            (true, false, Some(Burst { words, .. })) => Err(format!(
                "{read} is high in the middle of a write burst, with {words} of its words still to come"
            )),
            (false, true, Some(_)) => Ok(open),
            (_, is_write, None) => Ok(Some(Burst {
                is_write,
                address: self.address.value(circuit)?,
                words: self.burstcount.value(circuit)?,
            })),
        }
    }

    pub fn check_length(&self, Burst { words, .. }: Burst) -> Result<(), String> {
        if (1..=self.max_burst).contains(&words) {
            return Ok(());
        }
        let (label, most) = (self.burstcount.label(), self.max_burst);
        Err(format!("{label} is {words}, but a burst has 1 to {most} words"))
    }

    /// The write data, with 0 in the bytes that are not enabled.
    pub fn written<'c>(
        &self,
        circuit: &'c Circuit,
    ) -> Result<impl Iterator<Item = u64> + use<'c>, String> {
        let lanes = self.byteenable.words(circuit)?;
        let data = self.writedata.wire.as_ref().map(|data| data.bytes_in_use(lanes, circuit));
        Ok(data.transpose()?.into_iter().flatten())
    }

    /// The read data that the agent returns in this cycle, up to 64 bits of it. With an error it
    /// may be unknown, and then reads as 0.
    pub fn returned_data(&self, circuit: &Circuit) -> Result<Option<u64>, String> {
        Ok(match self.response_with(&self.readdatavalid, circuit)? {
            None => None,
            Some(OKAY) => Some(self.readdata.value(circuit)?),
            Some(_) => Some(self.readdata.value(circuit).unwrap_or(0)),
        })
    }

    /// The code on `response`, if this valid is high.
    pub fn response_with(
        &self,
        valid: &OptionalWire,
        circuit: &Circuit,
    ) -> Result<Option<u64>, String> {
        valid.is_high(circuit)?.then(|| self.response.value(circuit)).transpose()
    }
}

impl Burst {
    /// The rest of the burst after one word of this size.
    pub fn rest(self, word_bytes: u64) -> Option<Self> {
        let address = self.address.wrapping_add(word_bytes);
        (self.words > 1).then(|| Self { address, words: self.words - 1, ..self })
    }
}
