//! An end that cannot wait may lose a beat only for lack of room or data, and never silently.

use super::StreamChecker;
use crate::design::end::{End, Loss};
use crate::sim::interface::Wire;
use crate::sim::{Circuit, Error, Model};

pub struct LossScoreboard {
    loss: Loss,
    flag: Wire,
    pub clear: Wire,
    is_raised: bool,
}

impl LossScoreboard {
    /// `None` for an end that loses nothing.
    pub fn new(end: &End, model: &Model) -> Result<Option<Self>, Error> {
        let Some(loss) = end.loss() else { return Ok(None) };
        let [flag, clear] = [loss.role(), "clear"].map(|role| Wire::bind(model, &end.signal(role)));
        Ok(Some(Self { loss, flag: flag?, clear: clear?, is_raised: false }))
    }

    pub fn reset(&mut self) {
        self.is_raised = false;
    }

    /// Call it after the end's checker. `is_full` tells of the pipe as this cycle began.
    pub fn sample(
        &mut self,
        end: &StreamChecker,
        is_full: bool,
        circuit: &Circuit,
    ) -> Result<(), String> {
        self.flag.expect_level(circuit, self.is_raised)?;
        let is_lost = match self.loss {
            Loss::Overflow if end.seen.is_stalled() && !is_full => {
                return Err(format!(
                    "a beat at {} is dropped, but the pipe has room",
                    end.port.data.label
                ));
            }
            Loss::Overflow => end.seen.is_stalled(),
            Loss::Underflow if end.seen.is_ready_cycle && !end.seen.valid => {
                let mut payload = end.port.payload();
                payload.try_for_each(|wire| {
                    wire.expect_words(circuit, [0].into_iter(), "with no beat it gives")
                })?;
                end.seen.beats > 0
            }
            Loss::Underflow => false,
        };
        self.is_raised = is_lost || (self.is_raised && !self.clear.is_high(circuit)?);
        Ok(())
    }
}
