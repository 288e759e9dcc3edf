//! Every beat that enters a pipe must leave it once, unchanged and in order.

use std::collections::VecDeque;

use super::AvalonStChecker;
use crate::sim::Circuit;
use crate::sim::signals::hex;

/// The beats inside a pipe. Their words lie end to end, so that a beat costs no allocation.
#[derive(Default)]
pub struct PipeScoreboard {
    words: VecDeque<u64>,
    framing: VecDeque<[bool; 2]>,
}

impl PipeScoreboard {
    pub fn held(&self) -> usize {
        self.framing.len()
    }

    /// Call it after both ends' checkers.
    pub fn sample(
        &mut self,
        entering: &AvalonStChecker,
        leaving: &AvalonStChecker,
        circuit: &Circuit,
    ) -> Result<(), String> {
        if entering.moves() {
            self.words.extend(entering.stream.data.words(circuit)?);
            self.framing.push_back(entering.stream.framing(circuit)?);
        }
        if !leaving.moves() {
            return Ok(());
        }
        let (data, beat) = (&leaving.stream.data, leaving.beats);
        let Some(framing) = self.framing.pop_front() else {
            return Err(format!("beat {beat} leaves at {}, but never entered", data.label));
        };
        let words = data.words(circuit)?;
        if !self.words.range(..words.len()).eq(words) {
            let entered = hex(self.words.range(..words.len()).copied());
            return Err(format!(
                "beat {beat} entered as {entered}, but leaves at {} as {}",
                data.label,
                hex(words.iter().copied())
            ));
        }
        self.words.drain(..words.len());
        if framing != leaving.stream.framing(circuit)? {
            return Err(format!(
                "beat {beat} leaves at {} with its start or end of packet changed",
                data.label
            ));
        }
        Ok(())
    }
}
