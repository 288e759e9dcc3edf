//! The source of every random stall and value.

use std::iter;

use rand::distr::uniform::{SampleRange, SampleUniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// The default chance that a source offers a beat, or a sink or a memory is ready, in a cycle.
pub const DEFAULT_RATE: f64 = 0.75;

/// Random numbers whose sequence is the same on every platform, so a seed repeats a failure
/// anywhere.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The sequence of this seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// True with this probability: never at 0 or less, and always at 1 or more.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random::<f64>() < probability
    }

    /// 64 random bits.
    pub fn word(&mut self) -> u64 {
        self.0.random()
    }

    /// Endless random words, to fill a port of any width.
    pub(super) fn noise(&mut self) -> impl Iterator<Item = u64> {
        iter::repeat_with(|| self.word())
    }

    pub(super) fn range<T: SampleUniform>(&mut self, range: impl SampleRange<T>) -> T {
        self.0.random_range(range)
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.range(0..choices.len())]
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
