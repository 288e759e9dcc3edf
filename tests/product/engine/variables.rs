//! The variables that random Verilog declares.

use std::fmt;

use super::rng::Rng;

/// A vector, which displays as its declaration.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub width: usize,
    pub signed: bool,
    pub low: i64,
    pub ascending: bool,
}

impl Variable {
    pub fn plain(name: String, width: usize) -> Self {
        Self { name, width, signed: false, low: 0, ascending: false }
    }

    pub fn random(rng: &mut Rng, name: String, width: usize) -> Self {
        let low = if rng.one_in(5) { rng.below(17) as i64 - 8 } else { 0 };
        Self { name, width, signed: rng.one_in(2), low, ascending: rng.one_in(6) }
    }

    pub fn range(&self, low: i64, width: usize) -> String {
        let high = low + width as i64 - 1;
        if self.ascending { format!("[{low}:{high}]") } else { format!("[{high}:{low}]") }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.signed { "signed " } else { "" };
        write!(f, "{sign}{} {}", self.range(self.low, self.width), self.name)
    }
}

/// An unpacked array of words like `word`.
#[derive(Clone)]
pub struct Memory {
    pub word: Variable,
    pub first: i64,
    pub depth: usize,
}

/// A piece of a module, which drives one variable and shares no name with another.
pub struct Case {
    pub verilog: String,
    pub result: Variable,
}
