//! The ports of one interface, bound by their prefix once. Models and checkers work through these.

mod avalon_mm;
mod avalon_st;
mod axi4_lite;
mod kernel;

pub use avalon_mm::AvalonMm;
pub use avalon_st::{AvalonSt, ReadyCycles};
pub use axi4_lite::{Axi4Lite, Channel, Payload};
#[cfg(test)]
pub use kernel::Input;
pub use kernel::{KernelPorts, RunPorts, StreamingPorts, kernel_wire};

use std::iter;

use super::signals::hex;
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

    pub fn expect_level(&self, circuit: &Circuit, right: bool) -> Result<(), String> {
        if self.is_high(circuit)? == right {
            return Ok(());
        }
        Err(format!("{} is {}, but should be {}", self.label, level(!right), level(right)))
    }

    /// `right` is extended with zeros, and `origin` says where it comes from.
    pub fn expect_words(
        &self,
        circuit: &Circuit,
        right: impl Iterator<Item = u64> + Clone,
        origin: &str,
    ) -> Result<(), String> {
        let found = self.words(circuit)?.iter().copied();
        if right.clone().chain(iter::repeat(0)).take(found.len()).eq(found.clone()) {
            return Ok(());
        }
        Err(format!("{} is {}, but {origin} {}", self.label, hex(found), hex(right)))
    }
}

/// One access to a register bus, whatever its protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub word: u64,
    pub byteenable: u64,
    /// `None` for a read.
    pub writedata: Option<u64>,
}

/// What the coming edge completes on a register bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub read: Option<Command>,
    pub write: Option<Command>,
    /// The data of the oldest unanswered read.
    pub readdata: Option<u64>,
    /// A response that is not OKAY.
    pub has_error: bool,
}

fn level(is_high: bool) -> &'static str {
    if is_high { "high" } else { "low" }
}
