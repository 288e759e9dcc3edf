//! Bus transactions in a form common to all buses, and the two traits that each bus implements.

use std::ops::Range;

use crate::sim::{Circuit, Random};

/// The codes of a response, which Avalon-MM and AXI share.
pub const OKAY: u64 = 0b00;
pub const SLVERR: u64 = 0b10;

/// One access to a register bus, whatever its protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub word: u64,
    pub byteenable: u64,
    /// `None` for a read.
    pub writedata: Option<u64>,
}

impl Command {
    /// The byte addresses of the whole word.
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

/// The transfers on a register bus that complete at the next clock edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub read: Option<Command>,
    pub write: Option<Command>,
    /// The data of the oldest unanswered read.
    pub readdata: Option<u64>,
    /// The code that comes with that data.
    pub read_response: Option<u64>,
    /// The code for the oldest unanswered write, on a bus that answers writes.
    pub write_response: Option<u64>,
}

impl Traffic {
    /// Whether there is a response that is not OKAY.
    pub fn has_error(&self) -> bool {
        [self.read_response, self.write_response].into_iter().flatten().any(|code| code != OKAY)
    }
}

/// The addresses and bytes that a port can reach.
#[derive(Clone, Copy, Debug)]
pub struct Addressing {
    pub address_bits: u32,
    /// How far the address moves from one word to the next.
    pub address_step: u64,
    pub word_bytes: u64,
    pub has_byteenable: bool,
}

/// Turns commands into the signals of one protocol.
pub trait BusDriver: Send {
    fn addressing(&self) -> Addressing;
    fn push(&mut self, command: Command);
    /// How many commands have not been accepted and answered.
    fn backlog(&self) -> usize;
    fn set_rate(&mut self, _rate: f64) {}

    fn reset(&mut self, circuit: &mut Circuit);
    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random);
    /// Returns the read data that comes in this cycle.
    fn sample(&mut self, circuit: &Circuit) -> Result<Option<u64>, String>;
}

/// Checks the rules of one protocol. It is also the monitor that reports each cycle's traffic.
pub trait ProtocolChecker: Send {
    fn reset(&mut self);
    fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String>;
    /// `timeout` is the most cycles that a response may take.
    fn sample(&mut self, timeout: u64, circuit: &Circuit) -> Result<Traffic, String>;
}
