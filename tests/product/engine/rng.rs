//! The random number generator for random Verilog.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Random choices whose sequence is the same on every platform.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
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
