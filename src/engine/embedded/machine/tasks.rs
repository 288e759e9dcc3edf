//! System tasks, assertions, and the reasons for which a simulation stops.

use std::io::Write;

use super::super::bytecode::Call;
use super::{Outcome, Program, Reason, State, view};
use crate::verilog::Location;
use crate::verilog::ir::{Action, render};
use crate::verilog::limits::MAX_SETTLING_STEPS;

/// The steps charged for a system task, so that an infinite loop that prints is stopped as quickly
/// as any other.
pub const STEPS: i64 = 2000;

/// A failed check in a combinational process. It is dropped when that process runs again.
pub struct Violation {
    pub process: u32,
    /// Whether an input of its process was unknown.
    has_unknowns: bool,
    waits_for_edge: bool,
    reason: Reason,
}

fn stop(program: &Program, at: Location, reason: &str) -> Reason {
    format!("{} stopped the simulation: {}", program.files.position(at), reason.trim()).into()
}

pub fn refusal(program: &Program, at: Location, what: &str) -> Reason {
    let error = at.unsupported(what);
    format!("{}: {}; {}", program.files.position(at), error.message, error.help()).into()
}

pub fn too_many_steps(program: &Program, at: Location) -> Reason {
    let reason = format!(
        "this does not end within {MAX_SETTLING_STEPS} steps; is a loop's counter too narrow? If it does end, use `--engine verilator`"
    );
    stop(program, at, &reason)
}

/// `flag` belongs to a process that keeps running.
pub fn oscillation(program: &Program, flag: usize) -> Reason {
    let reason = "the Verilog did not settle: a combinational loop or a loop of clocks oscillates";
    stop(program, program.origins[flag], reason)
}

/// The next of the numbers that the standard defines for `$random`.
pub fn random(seed: &mut u32) -> u32 {
    *seed = if *seed == 0 { 259_341_593 } else { *seed }.wrapping_mul(69069).wrapping_add(1);
    let one_to_two = f64::from(f32::from_bits(*seed >> 9 | 1f32.to_bits()));
    let (low, span) = (f64::from(i32::MIN), f64::from(u32::MAX));
    let drawn = span * (one_to_two + one_to_two / f64::from(1 << 23) - 1.0) + low;
    let scaled = (drawn - low) / span * (span + 1.0) + low;
    (if scaled >= 0.0 { scaled } else { scaled - 1.0 }) as i64 as u32
}

impl State {
    pub(super) fn task(&mut self, program: &Program, call: &Call) -> Outcome {
        let (task, at) = (&call.task, call.task.at);
        let text = render(
            &task.message,
            call.arguments.iter().map(|&argument| view(&self.slots, argument)),
        );
        let squares = call.arguments.iter().map(|argument| i64::from(argument.width / 64).pow(2));
        self.steps -= STEPS + 16 * text.len() as i64 + squares.sum::<i64>();
        let printed = match task.action {
            // A trial prints nothing. It also skips `unique` and `priority` checks, which power-on
            // data that is not used yet may violate.
            Action::Print
            | Action::PrintOnceSettled
            | Action::PrintError
            | Action::Note(_)
            | Action::StopOnceSampled
                if self.is_trial =>
            {
                return Ok(());
            }
            Action::Print | Action::PrintOnceSettled => text,
            Action::Note(severity) => {
                format!("{}: {severity}: {text}\n", program.files.position(at))
            }
            Action::Stop | Action::StopOnceSampled => {
                return self.fail(call, stop(program, at, &text));
            }
            Action::PrintError => {
                let _ = std::io::stderr().write_all(text.as_bytes());
                return Ok(());
            }
            Action::Load { .. } => {
                return self.load(program, call).map_err(|reason| stop(program, at, &reason));
            }
        };
        // A closed pipe must not end the simulation.
        let _ = std::io::stdout().write_all(printed.as_bytes());
        Ok(())
    }

    /// In combinational logic, a failed check counts only if it still fails once the design has
    /// settled, and not before the registers have values.
    fn fail(&mut self, call: &Call, reason: Reason) -> Outcome {
        let waits_for_edge = call.task.action == Action::StopOnceSampled;
        let Some((process, inputs)) = &call.logic else {
            let ignores_checks = self.ignores_checks || waits_for_edge && self.is_in_reset;
            return if ignores_checks { Ok(()) } else { Err(reason) };
        };
        let is_unknown = |&(slot, bits): &(u32, u64)| self.slots[slot as usize].unknown & bits != 0;
        let has_unknowns = inputs.iter().any(is_unknown);
        if !self
            .violations
            .iter()
            .any(|other| other.process == *process && other.waits_for_edge == waits_for_edge)
        {
            self.violations.push(Violation {
                process: *process,
                waits_for_edge,
                has_unknowns,
                reason,
            });
        }
        Ok(())
    }

    pub(super) fn check_violations(&self, is_at_edge: bool) -> Outcome {
        let counts = |violation: &&Violation| match violation.waits_for_edge {
            _ if self.ignores_checks => false,
            true => is_at_edge && !self.is_in_reset,
            false => {
                !is_at_edge
                    && !(violation.has_unknowns && (self.is_in_reset || !self.has_been_clocked))
            }
        };
        self.violations
            .iter()
            .find(counts)
            .map_or(Ok(()), |violation| Err(violation.reason.clone()))
    }
}
