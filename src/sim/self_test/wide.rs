//! Reads and writes atomic values a word at a time, while the dummy kernels change them.

use super::SelfTest;
use super::registers::half_word;
use crate::csr::REGISTER_BYTES;
use crate::design::bus::Space;
use crate::design::regmap::Register;
use crate::sim::Error;
use crate::sim::protocols::transaction::Command;

/// A design with more gets a sample.
const MAX_VALUES: usize = 16;

impl SelfTest<'_> {
    pub(super) fn wide_values(&mut self, space: &Space) -> Result<(), Error> {
        let registers = self.design.regmap.registers();
        let mut values = Vec::from_iter(registers.filter(|register| register.is_atomic()));
        self.bench.harness.random.shuffle(&mut values);
        values.truncate(MAX_VALUES);
        if values.is_empty() {
            return Ok(());
        }
        for write_rate in [0.3, 0.0] {
            self.bench.env.dummy_kernels().for_each(|kernel| kernel.write_rate = write_rate);
            self.interleave(space, &values)?;
        }
        values.iter().try_for_each(|value| self.single_bytes(space, value))
    }

    /// Writes them all, and then writes them again in the middle of reading them. On a board it
    /// does so once more, with a software reset after each first word.
    fn interleave(&mut self, space: &Space, values: &[&Register]) -> Result<(), Error> {
        let longest = values.iter().map(|value| words(value).count()).max().unwrap_or(0);
        let passes = [(true, 0..longest), (false, 0..1), (true, 0..longest), (false, 1..longest)];
        for board in [None].into_iter().chain(self.design.board.as_ref().map(Some)) {
            for (writes, turns) in passes.clone() {
                for turn in turns {
                    self.one_word_of_each(space, values, turn, writes)?;
                    if let Some(board) = board.filter(|_| turn == 0) {
                        self.queue_software_reset(&board.space);
                        self.bench.finish_commands()?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The values take turns, to find two that wrongly share a staging register.
    fn one_word_of_each(
        &mut self,
        space: &Space,
        values: &[&Register],
        turn: usize,
        writes: bool,
    ) -> Result<(), Error> {
        for word in values.iter().filter_map(|value| words(value).nth(turn)) {
            let data = writes.then(|| self.bench.harness.random.word());
            self.push(half_word(space, word, data));
        }
        self.bench.finish_commands()
    }

    /// Each byte of the highest word commits, and each of the lowest captures.
    fn single_bytes(&mut self, space: &Space, value: &Register) -> Result<(), Error> {
        let one_byte = |byte: u64, writedata| Command {
            word: byte / space.word_bytes,
            byteenable: 1 << (byte % space.word_bytes),
            writedata,
        };
        for (lane, high) in (0..).zip(value.highest_word()..value.end()) {
            let low = value.address + lane;
            for byte in [low, high] {
                let data = self.bench.harness.random.word();
                self.push(one_byte(byte, Some(data)));
            }
            self.bench.finish_commands()?;
            [low, high].into_iter().for_each(|byte| self.push(one_byte(byte, None)));
            self.bench.finish_commands()?;
        }
        Ok(())
    }
}

/// The addresses of the 32-bit words that it touches.
fn words(value: &Register) -> impl Iterator<Item = u64> + use<> {
    (value.address - value.address % REGISTER_BYTES as u64..value.end()).step_by(REGISTER_BYTES)
}
