//! Random choices, and the variables that random Verilog declares.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Random choices whose sequence is the same on every platform.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit as u32) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// Mostly narrow, and often at the edge of a machine word.
    pub fn width(&mut self) -> usize {
        match self.below(10) {
            0..4 => 1 + self.below(8),
            4..7 => 1 + self.below(40),
            7..9 => *self.pick(&[31, 32, 33, 63, 64, 65, 127, 128, 129]),
            _ => 1 + self.below(200),
        }
    }
}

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

    pub fn random(dice: &mut Dice, name: String, width: usize) -> Self {
        let low = if dice.one_in(5) { dice.below(17) as i64 - 8 } else { 0 };
        Self { name, width, signed: dice.one_in(2), low, ascending: dice.one_in(6) }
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
