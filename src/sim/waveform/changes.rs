//! Finds the signals that differ from one sample to the next, and formats their values.

use std::io;

/// Most words keep their value, so they are compared this many at a time.
const BLOCK_WORDS: usize = 32;

pub struct Changes {
    signals: Vec<Place>,
    /// The signal that each word belongs to.
    owners: Vec<usize>,
    /// Empty before the first sample.
    last: Sample,
    spare: Sample,
    digits: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Place {
    first_word: usize,
    bits: usize,
}

#[derive(Default)]
struct Sample {
    bits: Vec<u64>,
    unknown: Vec<u64>,
}

impl Changes {
    pub fn new(widths: Vec<u32>) -> Self {
        let mut owners = Vec::new();
        let place = |(signal, bits): (usize, u32)| {
            let place = Place { first_word: owners.len(), bits: bits as usize };
            owners.resize(place.first_word + place.bits.div_ceil(64), signal);
            place
        };
        let signals = widths.into_iter().enumerate().map(place).collect();
        let (last, spare) = Default::default();
        Self { signals, owners, last, spare, digits: Vec::new() }
    }

    /// Takes a sample and reports each signal that has changed, which the first time is all of
    /// them.
    pub fn since_last(
        &mut self,
        sample: impl FnOnce(&mut Vec<u64>, &mut Vec<u64>),
        mut report: impl FnMut(usize, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        std::mem::swap(&mut self.last, &mut self.spare);
        let (now, before, words) = (&mut self.last, &self.spare, self.owners.len());
        now.bits.clear();
        now.unknown.clear();
        sample(&mut now.bits, &mut now.unknown);
        now.bits.resize(words, 0);
        now.unknown.resize(words, 0);

        let (is_first, mut reported) = (before.bits.is_empty(), None);
        for start in (0..words).step_by(BLOCK_WORDS) {
            let block = start..words.min(start + BLOCK_WORDS);
            let is_same = |now: &[u64], before: &[u64]| now[block.clone()] == before[block.clone()];
            if !is_first
                && is_same(&now.bits, &before.bits)
                && is_same(&now.unknown, &before.unknown)
            {
                continue;
            }
            for word in block {
                let differs = is_first
                    || (now.bits[word], now.unknown[word])
                        != (before.bits[word], before.unknown[word]);
                let signal = self.owners[word];
                if differs && reported.replace(signal) != Some(signal) {
                    now.spell(self.signals[signal], &mut self.digits);
                    report(signal, &self.digits)?;
                }
            }
        }
        Ok(())
    }
}

impl Sample {
    fn spell(&self, place: Place, digits: &mut Vec<u8>) {
        digits.resize(place.bits, 0);
        for (digits, word) in digits.rchunks_mut(64).zip(place.first_word..) {
            let (bits, unknown) = (self.bits[word], self.unknown[word]);
            for (bit, digit) in digits.iter_mut().rev().enumerate() {
                *digit = b"01xz"[((unknown >> bit & 1) << 1 | bits >> bit & 1) as usize];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_is_reported_once_and_only_if_it_changed() {
        let mut changes = Changes::new(vec![4, 0, 66, 1]);
        let mut after = |bits: [u64; 4], unknown: [u64; 4]| {
            let mut found = Vec::new();
            let sample = |to_bits: &mut Vec<u64>, to_unknown: &mut Vec<u64>| {
                to_bits.extend(bits);
                to_unknown.extend(unknown);
            };
            let report = |signal, digits: &[u8]| {
                found.push(format!("{signal}={}", String::from_utf8_lossy(digits)));
                Ok(())
            };
            changes.since_last(sample, report).unwrap();
            found.join(" ")
        };
        assert_eq!(after([0; 4], [0; 4]), format!("0=0000 2={:066} 3=0", 0));
        assert_eq!(after([0; 4], [0; 4]), "");
        assert_eq!(after([5, 1, 2, 0], [3, 0, 0, 0]), format!("0=01xz 2=1{:065}", 1));
        assert_eq!(after([5, 1, 2, 0], [3, 0, 0, 1]), "3=x");
    }
}
