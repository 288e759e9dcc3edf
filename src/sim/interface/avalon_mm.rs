//! An Avalon-MM port.

use super::{Command, Wire};
use crate::sim::{Circuit, Error};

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

impl AvalonMm {
    /// `wire` binds the port of a role.
    pub fn bind(wire: impl Fn(&str) -> Result<Wire, Error>) -> Result<Self, Error> {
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
