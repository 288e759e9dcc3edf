//! A queue of values of one width.

use std::collections::{TryReserveError, VecDeque};

use crate::engine::words::bytes_of;

/// The values' 64-bit words are stored end to end, so that a value costs no allocation.
#[derive(Clone, Debug)]
pub struct WordQueue {
    bits: u32,
    words_each: usize,
    words: VecDeque<u64>,
}

impl WordQueue {
    pub fn new(bits: u32) -> Self {
        Self { bits, words_each: bits.div_ceil(u64::BITS).max(1) as usize, words: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.words_each
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Makes room for more values. Without it, `push` aborts if memory runs out.
    #[inline]
    pub fn reserve(&mut self, values: usize) -> Result<(), TryReserveError> {
        self.words.try_reserve(values.saturating_mul(self.words_each))
    }

    /// The words are truncated, or extended with zeros, to fit.
    #[inline]
    pub fn push(&mut self, words: impl IntoIterator<Item = u64>) {
        let mut words = words.into_iter();
        for _ in 0..self.words_each {
            self.words.push_back(words.next().unwrap_or(0));
        }
    }

    /// The words of the oldest value.
    #[inline]
    pub fn front(&self) -> Option<impl Iterator<Item = u64> + Clone> {
        if self.words.is_empty() {
            return None;
        }
        Some((0..self.words_each).map(|index| self.words[index]))
    }

    /// The bytes of the oldest value.
    pub fn front_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = bytes_of(&Vec::from_iter(self.front()?));
        bytes.truncate(self.bits.div_ceil(8) as usize);
        Some(bytes)
    }

    /// Drops the oldest value, if there is one.
    #[inline]
    pub fn pop(&mut self) {
        for _ in 0..self.words_each {
            self.words.pop_front();
        }
    }
}

/// The message for a queue that could not grow to this many beats.
#[cold]
pub fn out_of_memory(beats: usize) -> String {
    format!("{beats} beats take more memory than this process can get")
}
