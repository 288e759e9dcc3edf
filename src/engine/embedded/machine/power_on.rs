//! What happens before the first cycle.

use super::{Address, HALF_CYCLE_FEMTOSECONDS, Outcome, Program, State};
use crate::verilog::logic::Word;

impl State {
    #[cold]
    pub(super) fn power_on(&mut self, program: &Program) -> Outcome {
        program.initializers.iter().try_for_each(|&address| self.run_alone(program, address))?;
        // An `initial` block may read a wire, and an `always` block what an `initial` one has set.
        for flag in program.wires.iter().map(|&flag| flag as usize) {
            self.flags[flag / 64] &= !(1 << (flag % 64));
            self.run_alone(program, program.entries[flag].0)?;
        }
        program
            .initial_blocks
            .iter()
            .try_for_each(|&address| self.run_initial(program, address))?;
        self.run_combinational(program)?;
        while self.commit(program) {
            self.run_combinational(program)?;
        }
        // A clock's initial level is not an edge, but an asynchronous reset that starts active does
        // reset.
        self.flags[program.first_clocked..program.first_stale].fill(0);
        for reset in &program.resets {
            let is_active =
                self.slots[reset.slot as usize] == Word::known(reset.is_active_high.into());
            self.flags[reset.process as usize / 64] |= u64::from(is_active) << (reset.process % 64);
        }
        self.has_fired = false;
        self.run_clocked(program)?;
        self.settle(program)?;
        self.finish_initial_blocks(program)
    }

    /// Assertions in an `initial` block are meant to run at power-on, so they are not ignored.
    fn run_initial(&mut self, program: &Program, address: Address) -> Outcome {
        let ignored_checks = std::mem::replace(&mut self.ignores_checks, self.is_trial);
        let outcome = self.run_alone(program, address);
        self.ignores_checks = ignored_checks;
        outcome
    }

    /// All `initial` blocks run to their end before the first clock edge, so a longer delay is
    /// refused.
    fn finish_initial_blocks(&mut self, program: &Program) -> Outcome {
        while let Some(&(time, _, at)) = self.waiting_blocks.iter().min_by_key(|block| block.0) {
            if time >= HALF_CYCLE_FEMTOSECONDS && !program.inputs.is_empty() {
                return Err(super::tasks::refusal(
                    program,
                    at,
                    "an `initial` block that waits for 5 ns or more",
                ));
            }
            self.femtoseconds = time;
            self.steps -= 16 * self.waiting_blocks.len() as i64;
            let due = Vec::from_iter(self.waiting_blocks.extract_if(.., |block| block.0 == time));
            due.into_iter().try_for_each(|(_, address, _)| self.run_initial(program, address))?;
            self.settle(program)?;
        }
        Ok(())
    }
}
