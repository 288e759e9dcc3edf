//! Simulators whose registers power up as they are told to.

use std::ops::Range;
use std::sync::Arc;

use super::error::Error;
use super::simulator::{Compiled, Simulator};
use crate::text::{Span, TextFile};
use crate::verilog::logic::{Word, ones, word_count};

/// A variable of the user's that may hold state. Verilator counts wires too.
pub struct Register {
    pub name: String,
    /// The instance that has it.
    pub scope: String,
    pub declaration: Option<(Arc<TextFile>, Span)>,
    pub bits: u32,
    /// The index of the first element, if it is an array of one dimension.
    pub lowest: Option<i64>,
    /// Like `bit` and `int`, which a simulator starts at 0.
    pub is_two_state: bool,
    /// Its place among the words of all registers. Each element starts a word.
    pub words: Range<usize>,
}

impl Register {
    pub fn is_array(&self) -> bool {
        self.words.len() > word_count(self.bits)
    }

    /// The bits of one of its words that are in use.
    pub fn mask(&self, word: usize) -> u64 {
        let low = 64 * ((word - self.words.start) % word_count(self.bits)) as u32;
        ones((self.bits - low).min(64))
    }
}

/// Gives each word of the registers its value at power-on. An initial value then replaces it.
pub type Contents = Arc<dyn Fn(usize) -> Word + Send + Sync>;

/// How to start a simulator. It prints nothing, and no check counts until the first reset has ended.
pub struct Start {
    /// For each register.
    pub contents: Vec<Contents>,
    /// An unknown condition takes both branches, so that a known bit holds for every value of the unknown ones.
    pub is_symbolic: bool,
    pub has_checks: bool,
}

pub trait Inspectable: Simulator {
    /// Each word of the registers.
    fn registers(&self) -> Vec<Word>;

    /// Whether nothing is left of the unknown bits that it started with.
    fn is_known(&self) -> bool {
        true
    }

    /// Then it cannot tell which blocks have run.
    fn has_unknown_clock(&self) -> bool {
        false
    }
}

type Starter = dyn Fn(&Start) -> Result<Box<dyn Inspectable>, Error> + Send + Sync;

/// A design that is compiled to start in any state.
pub struct Adjustable {
    /// As it starts by itself.
    pub ordinary: Compiled,
    pub registers: Arc<[Register]>,
    pub can_be_symbolic: bool,
    /// Roughly the operations that a cycle may take.
    pub size: u64,
    pub start: Arc<Starter>,
}
