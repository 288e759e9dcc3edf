//! Under `errors`, reads and writes each byte alone, since the response depends on single bytes.

use super::SelfTest;
use super::registers::used_words;
use crate::design::bus::Space;
use crate::sim::Error;
use crate::sim::protocols::transaction::Command;

/// A design with more gets a sample.
const MAX_WORDS: usize = 128;

impl SelfTest<'_> {
    pub(super) fn every_byte(&mut self, space: &Space) -> Result<(), Error> {
        let blocks = self.design.regmap.blocks.iter();
        let mut words = Vec::from_iter(blocks.flat_map(|block| used_words(space, block)));
        self.bench.harness.random.shuffle(&mut words);
        words.truncate(MAX_WORDS);
        for word in words.into_iter().map(|address| address / space.word_bytes) {
            for byteenable in (0..space.word_bytes).map(|lane| 1 << lane).chain([0]) {
                // A 0 starts no run.
                for writedata in [None, Some(0)] {
                    self.push(Command { word, byteenable, writedata });
                }
            }
            self.bench.finish_commands()?;
        }
        Ok(())
    }
}
