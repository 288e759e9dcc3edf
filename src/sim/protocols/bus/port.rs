//! A memory-mapped port of either protocol, and the traffic that passes on it.

use crate::sim::protocols::avalon_mm::AvalonMm;
use crate::sim::protocols::axi4_lite::Axi4Lite;
use crate::sim::wire::Wire;
use crate::sim::{Error, Model};

/// An Avalon-MM or AXI4-Lite interface of a model.
#[derive(Clone, Debug)]
pub struct BusPort(pub(in crate::sim) BusKind);

#[derive(Clone, Debug)]
pub enum BusKind {
    AvalonMm(Box<AvalonMm>),
    Axi4Lite(Box<Axi4Lite>),
}

impl BusPort {
    /// The ports `<prefix>_address` and so on. It needs `read`, `readdata` and `readdatavalid`, or
    /// `write` and `writedata`, or both. It may lack `waitrequest`, `byteenable` and `burstcount`.
    ///
    /// # Errors
    ///
    /// A port that it needs does not exist.
    pub fn avalon_mm(model: &Model, prefix: &str) -> Result<Self, Error> {
        let wire = |role: &str| Wire::bind(model, &format!("{prefix}_{role}"));
        Ok(Self(BusKind::AvalonMm(Box::new(AvalonMm::bind(wire)?))))
    }

    /// The ports `<prefix>_awaddr` and so on, with up to 64 bits of data. It may lack `awprot` and
    /// `arprot`.
    ///
    /// # Errors
    ///
    /// A port that it needs does not exist, or the data is too wide.
    pub fn axi4_lite(model: &Model, prefix: &str) -> Result<Self, Error> {
        let wire = |role: &str| Wire::bind(model, &format!("{prefix}_{role}"));
        Ok(Self(BusKind::Axi4Lite(Box::new(Axi4Lite::bind(wire)?))))
    }
}
