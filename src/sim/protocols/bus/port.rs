//! A memory-mapped port of any protocol. Each protocol's driver and checker are chosen here.

use crate::design::bus::Bus;
use crate::sim::protocols::avalon_mm::{AvalonMm, AvalonMmChecker, AvalonMmDriver};
use crate::sim::protocols::axi4_lite::{Axi4Lite, Axi4LiteChecker, Axi4LiteDriver};
use crate::sim::protocols::transaction::{BusDriver, ProtocolChecker};
use crate::sim::wire::{Wire, prefixed};
use crate::sim::{Error, Model};

/// An Avalon-MM or AXI4-Lite interface of a model.
#[derive(Clone, Debug)]
pub struct BusPort(Signals);

#[derive(Clone, Debug)]
enum Signals {
    AvalonMm(Box<AvalonMm>),
    Axi4Lite(Box<Axi4Lite>),
}

impl BusPort {
    /// The ports `<prefix>_address` and so on. It needs `read`, `readdata` and `readdatavalid`, or
    /// `write` and `writedata`, or both. It may lack `waitrequest`, `byteenable`, `burstcount`,
    /// `response` and `writeresponsevalid`.
    ///
    /// # Errors
    ///
    /// A port that it needs does not exist.
    pub fn avalon_mm(model: &Model, prefix: &str) -> Result<Self, Error> {
        Self::bind(Bus::AvalonMm, model, prefix)
    }

    /// The ports `<prefix>_awaddr` and so on, with up to 64 bits of data. It may lack `awprot` and
    /// `arprot`.
    ///
    /// # Errors
    ///
    /// A port that it needs does not exist, or the data is too wide.
    pub fn axi4_lite(model: &Model, prefix: &str) -> Result<Self, Error> {
        Self::bind(Bus::Axi4Lite, model, prefix)
    }

    pub(in crate::sim) fn bind(bus: Bus, model: &Model, prefix: &str) -> Result<Self, Error> {
        let wire = |role| Wire::bind(model, &prefixed(prefix, role));
        Ok(Self(match bus {
            Bus::AvalonMm => Signals::AvalonMm(Box::new(AvalonMm::bind(|role| wire(role.info()))?)),
            Bus::Axi4Lite => Signals::Axi4Lite(Box::new(Axi4Lite::bind(|role| wire(role.info()))?)),
        }))
    }

    pub(in crate::sim) fn of_avalon_mm(bus: &AvalonMm) -> Self {
        Self(Signals::AvalonMm(Box::new(bus.clone())))
    }

    pub(in crate::sim) fn as_avalon_mm(&self) -> Option<&AvalonMm> {
        match &self.0 {
            Signals::AvalonMm(bus) => Some(bus),
            Signals::Axi4Lite(_) => None,
        }
    }

    pub(super) fn driver(&self) -> Result<Box<dyn BusDriver>, Error> {
        Ok(match self.0.clone() {
            Signals::AvalonMm(bus) => Box::new(AvalonMmDriver::new(*bus)?),
            Signals::Axi4Lite(bus) => Box::new(Axi4LiteDriver::new(*bus)?),
        })
    }

    pub(super) fn checker(&self) -> Box<dyn ProtocolChecker> {
        match self.0.clone() {
            Signals::AvalonMm(bus) => Box::new(AvalonMmChecker::new(*bus)),
            Signals::Axi4Lite(bus) => Box::new(Axi4LiteChecker::new(*bus)),
        }
    }
}
