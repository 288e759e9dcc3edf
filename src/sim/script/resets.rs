//! Repeats a test from other power-on states, and reports a register that lacks a reset.

use super::outcome::Outcome;
use crate::Design;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::power_on::Register;
use crate::sim::harness::RESET_CYCLES;
use crate::sim::power_on::{self, Cause, Finding, MissingReset, Stalls, TrialResult};
use crate::sim::{Bench, Model};
use crate::text::Span;

/// A test, from the spec or written in Rust.
pub struct Case<'a> {
    pub design: &'a Design,
    pub name: &'a str,
    pub origin: Option<Span>,
    pub seed: u64,
}

impl Case<'_> {
    /// `outcome` is the result of the ordinary run, which `bench` has just made. `failure` runs the
    /// test on a bench with a seed, and describes the failure if there is one.
    pub fn check(
        &self,
        bench: &mut Bench,
        outcome: Outcome,
        mut failure: impl FnMut(&mut Bench, u64) -> Option<String>,
    ) -> Outcome {
        let Some(sources) = bench.circuit().model().sources.clone() else { return outcome };
        let mut play = |model: &Model, Stalls { seed, rate }| {
            bench.with_other_model(model, &sources.rust_kernels, |other_bench| {
                rate.into_iter().for_each(|rate| other_bench.set_rate(rate));
                let failure = failure(other_bench, seed);
                TrialResult { cycles: other_bench.cycle(), failure }
            })
        };
        let finding = power_on::search(
            &sources,
            self.seed,
            matches!(outcome, Outcome::Passed { .. }),
            &mut play,
        );
        match (finding, outcome) {
            (Some(Finding::Missing(missing)), Outcome::Passed { .. }) => {
                Outcome::Failed(self.diagnostic(&missing).into())
            }
            (Some(Finding::Missing(missing)), Outcome::Failed(errors)) => {
                Outcome::Failed(errors.with(self.diagnostic(&missing)))
            }
            (Some(Finding::UnknownOutput(failure)), _) => {
                let message =
                    format!("test `{}` depends on an output that is X or is not driven", self.name);
                let help = "drive each bit of it with a known value";
                let error = Diagnostic::new(
                    Code::MissingReset,
                    &self.design.spec,
                    self.origin,
                    message,
                    help,
                );
                let note =
                    format!("Verilator reads it as 0; with four states, the test fails {failure}");
                Outcome::Failed(error.with_notes(vec![note]).into())
            }
            (Some(Finding::Reaches { register, .. }), Outcome::Failed(errors)) => {
                Outcome::Failed(errors.with_note(&reaches(register)))
            }
            (Some(finding), Outcome::Passed { cycles, mut notes }) => {
                notes.extend(match finding {
                    Finding::Reaches { register, was_exhaustive: false } => Some(format!(
                        "{}; the test passed from each value that was tried, but not every value was tried",
                        reaches(register)
                    )),
                    Finding::Undecided(register) => Some(format!(
                        "{} may matter; the test passed from each state that was tried, but not every state was tried",
                        unknown_value(register)
                    )),
                    Finding::Unchecked(reason) => {
                        Some(format!("other power-on states could not be tried: {reason}"))
                    }
                    _ => None,
                });
                Outcome::Passed { cycles, notes }
            }
            (_, outcome) => outcome,
        }
    }

    fn diagnostic(&self, missing: &MissingReset<'_>) -> Diagnostic {
        let MissingReset { causes, has_reset, stalls, failure } = missing;
        let register = causes[0].register;
        let name = &register.name;
        let (problem, help) = match (has_reset, register.is_array()) {
            _ if register.is_dont_care => (
                format!("synthesis may choose any value for {}", dont_care(register)),
                "assign a known value; an X is neither a reset nor an initial value".into(),
            ),
            (true, _) => (
                format!("another register keeps a copy of the power-on value of `{name}`"),
                format!(
                    "reset the registers that `{name}` feeds too, since a reset may last only {RESET_CYCLES} cycles, or give them and `{name}` initial values"
                ),
            ),
            (false, true) => (
                format!("`{name}` is read before it is written"),
                "write each word before it is used, or fill the array in an `initial` block".into(),
            ),
            (false, false) => (
                format!("`{name}` has no reset"),
                format!(
                    "set it while `resetn` is low, which may be for only {RESET_CYCLES} cycles, or declare it with an initial value, as in `{name} = 0`"
                ),
            ),
        };
        let mut conditions = Vec::from_iter(causes.iter().map(powers_up));
        conditions.extend(stalls.rate.map(|_| "the stalls differ".into()));
        let note = format!("if {}, the test fails {failure}", conditions.join(" and "));
        let (file, span) = register
            .declaration
            .clone()
            .map(|(file, span)| (file, Some(span)))
            .unwrap_or((self.design.spec.clone(), self.origin));
        let subject = if register.is_dont_care { "an X" } else { "the state at power-on" };
        let message = format!("test `{}` depends on {subject}: {problem}", self.name);
        Diagnostic::new(Code::MissingReset, &file, span, message, help).with_notes(vec![note])
    }
}

fn dont_care(register: &Register) -> String {
    match &*register.name {
        "" => "an X in the Verilog".into(),
        name => format!("the X that is assigned to `{name}`"),
    }
}

fn reaches(register: &Register) -> String {
    format!("{} may reach a port", unknown_value(register))
}

fn unknown_value(register: &Register) -> String {
    let place = register.declaration.as_ref().map(|(file, span)| file.position(*span));
    let place = place.unwrap_or_else(|| register.scope.clone());
    match register.is_dont_care {
        true => format!("{} ({place})", dont_care(register)),
        false => format!("the value of `{}` ({place}) at power-on", register.name),
    }
}

fn powers_up(Cause { register, element, low, value }: &Cause<'_>) -> String {
    let Register { name, scope, bits, .. } = register;
    let word = match (register.is_array(), register.lowest) {
        _ if register.is_dont_care => dont_care(register),
        (true, Some(lowest)) => format!("`{name}[{}]`", lowest + *element as i64),
        (true, None) => format!("word {element} of `{name}`"),
        (false, _) => format!("`{name}`"),
    };
    let part = if *bits > 64 { format!(" in the bits from {low} up") } else { String::new() };
    let owner = if scope.is_empty() { String::new() } else { format!(" of `{scope}`") };
    let verb = if register.is_dont_care { "becomes" } else { "powers up as" };
    format!("{word}{owner} {verb} {value:#x}{part}")
}
