//! A memory-mapped port of either protocol, and the traffic that passes on it.

use std::ops::Range;

use super::{AvalonMm, Axi4Lite, Wire};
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

/// One access to a register bus, whatever its protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub word: u64,
    pub byteenable: u64,
    /// `None` for a read.
    pub writedata: Option<u64>,
}

impl Command {
    /// The addresses of its whole word.
    pub fn bytes(self, word_bytes: u64) -> Range<u64> {
        self.word * word_bytes..(self.word + 1) * word_bytes
    }

    /// One command for each bus word that these bytes touch. `written` is `None` for a read.
    pub fn for_bytes(
        word_bytes: u64,
        bytes: Range<u64>,
        written: Option<&[u8]>,
    ) -> impl Iterator<Item = Self> {
        let Range { start, end } = bytes;
        let words = start / word_bytes..if start == end { 0 } else { end.div_ceil(word_bytes) };
        words.map(move |word| {
            let lanes = (word * word_bytes).max(start)..((word + 1) * word_bytes).min(end);
            let data = |written: &[u8]| {
                let placed =
                    |byte| u64::from(written[(byte - start) as usize]) << (8 * (byte % word_bytes));
                lanes.clone().map(placed).sum()
            };
            let byteenable = lanes.clone().map(|byte| 1 << (byte % word_bytes)).sum();
            Self { word, byteenable, writedata: written.map(data) }
        })
    }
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
