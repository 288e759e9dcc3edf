//! Beats in a simulation.

use std::collections::VecDeque;

use crate::Value;
use crate::engine::words::{bytes_of, count_ones, low_ones};

/// One beat that left a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beat {
    /// The data, read as the pipe's type. On a port of your own it is unsigned.
    pub value: Value,
    /// Always false without packets.
    pub start_of_packet: bool,
    /// Always false without packets.
    pub end_of_packet: bool,
    /// The unused symbols, from `empty`, or above the highest bit of `tkeep`. It is 0 except at the
    /// end of a packet.
    pub empty: u32,
    /// `tkeep`, on a port that has it. A byte whose bit is 0 is no part of the stream.
    pub keep: Option<Value>,
}

/// What a beat says of its packet, whatever the protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    pub starts: bool,
    pub ends: bool,
    pub empty: u32,
}

/// Whether `tkeep` says no more than `empty` can, in a beat of this many bytes.
pub fn is_packed(keep: &[u64], bytes: u32, is_last: bool) -> bool {
    let kept = count_ones(keep);
    let is_contiguous = keep.iter().zip(low_ones(kept)).all(|(&keep, ones)| keep == ones);
    is_contiguous && if is_last { kept > 0 } else { kept == bytes }
}

/// Beats of one width. Their words lie end to end, so that a beat costs no allocation.
#[derive(Clone, Debug)]
pub struct BeatQueue {
    words_each: usize,
    words: VecDeque<u64>,
    framing: VecDeque<Framing>,
}

impl BeatQueue {
    pub fn new(bits: u32) -> Self {
        let words_each = bits.div_ceil(u64::BITS) as usize;
        Self { words_each, words: VecDeque::new(), framing: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.framing.len()
    }

    pub fn is_empty(&self) -> bool {
        self.framing.is_empty()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.framing.clear();
    }

    /// Makes room for more beats, where `push` would abort if memory ran out.
    #[inline]
    pub fn reserve(&mut self, beats: usize) -> Result<(), String> {
        let words = self.words.try_reserve(beats.saturating_mul(self.words_each));
        words.and_then(|()| self.framing.try_reserve(beats)).map_err(|_| {
            format!("{} beats take more memory than this process can get", self.len() + beats)
        })
    }

    /// The words are cut, or extended with zeros, to fit.
    pub fn push(&mut self, words: impl IntoIterator<Item = u64>, framing: Framing) {
        let mut words = words.into_iter();
        (0..self.words_each).for_each(|_| self.words.push_back(words.next().unwrap_or(0)));
        self.framing.push_back(framing);
    }

    pub fn front(&self) -> Option<(impl Iterator<Item = u64> + Clone, Framing)> {
        let framing = *self.framing.front()?;
        Some(((0..self.words_each).map(|index| self.words[index]), framing))
    }

    /// The oldest beat as `length` bytes.
    pub fn front_bytes(&self, length: usize) -> Option<(Vec<u8>, Framing)> {
        let (words, framing) = self.front()?;
        let mut bytes = bytes_of(&Vec::from_iter(words));
        bytes.truncate(length);
        Some((bytes, framing))
    }

    /// Returns whether there was a beat to drop.
    pub fn pop(&mut self) -> bool {
        let had_one = self.framing.pop_front().is_some();
        for _ in 0..self.words_each {
            self.words.pop_front();
        }
        had_one
    }
}
