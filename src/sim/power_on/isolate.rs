//! Compares a power-on state that passes with one that fails, to isolate the few words that cause
//! the failure.

use std::sync::Arc;

use super::solve::bisect;
use super::trials::{Mode, Stalls, Trials, contents};
use crate::engine::power_on::{Contents, Register};
use crate::sim::Error;
use crate::verilog::logic::{Word, word_count};

/// How many words to name.
const MAX_CAUSES: usize = 4;

pub struct MissingReset<'s> {
    /// The words that fail the test together. The first is the one to fix.
    pub causes: Vec<Cause<'s>>,
    /// Whether the first cause does have a reset, and another register keeps a copy of its earlier
    /// value.
    pub has_reset: bool,
    pub stalls: Stalls,
    pub failure: String,
}

pub struct Cause<'s> {
    pub register: &'s Register,
    /// The position in an array, counted from 0.
    pub element: usize,
    /// The lowest bit of the word that holds `value`.
    pub low: u32,
    pub value: u64,
}

/// `None` if the suspected register turns out not to lack a reset. It then keeps its good value in
/// later trials.
pub fn find<'s>(
    trials: &mut Trials<'s, '_, '_>,
    good: &Contents,
    bad: &Contents,
) -> Result<Option<MissingReset<'s>>, Error> {
    // The words below `end`, and those listed, are as in the bad state.
    let mixed = |end: usize, listed: &[usize]| {
        let (good, bad, listed) = (Arc::clone(good), Arc::clone(bad), listed.to_vec());
        contents(
            move |word| if word < end || listed.contains(&word) { bad(word) } else { good(word) },
        )
    };
    let (mut words, mut end) = (Vec::new(), trials.words());
    while end > 0 && words.len() < MAX_CAUSES && trials.passes(&mixed(0, &words), Mode::Plain)? {
        end = bisect(end, |end| trials.passes(&mixed(end, &words), Mode::Plain))?;
        words.push(end);
    }
    let failing = mixed(end * usize::from(words.len() == MAX_CAUSES), &words);
    let failure = trials.play(&failing, Mode::Plain)?.failure;
    let failure = failure.filter(|_| !words.is_empty()).ok_or_else(unrepeatable)?;

    let ([_, after_good], [_, after_bad]) =
        (trials.around_reset(good)?, trials.around_reset(&failing)?);
    let mut ranked = Vec::new();
    for &word in &words {
        let (index, register) = trials.register_at(word);
        let (all, own) = (Arc::clone(&failing), Arc::clone(good));
        let without = contents(move |other| if other == word { own(other) } else { all(other) });
        let [_, after] = trials.around_reset(&without)?;
        let has_reset = after[register.words.clone()] == after_bad[register.words.clone()];
        if has_reset && disturbs_initial_value(trials, &after_good, &after_bad)? {
            trials.pinned[index] = Some(Arc::clone(good));
            return Ok(None);
        }
        let (place, size) = (word - register.words.start, word_count(register.bits));
        let (element, low) = (place / size, 64 * (place % size) as u32);
        let value = bad(word).bits & register.mask(word);
        ranked.push((has_reset, Cause { register, element, low, value }));
    }
    ranked.sort_by_key(|(has_reset, _)| *has_reset);
    let (has_reset, stalls) = (ranked[0].0, trials.stalls);
    let causes = ranked.into_iter().map(|(_, cause)| cause).collect();
    Ok(Some(MissingReset { causes, has_reset, stalls, failure }))
}

fn unrepeatable() -> Error {
    Error::Stopped("the test does not give the same result each time".into())
}

/// At the first edge a register with a reset still holds anything, and so may overwrite a register
/// that has only an initial value. Both count as reset, so that is no bug.
fn disturbs_initial_value(
    trials: &Trials<'_, '_, '_>,
    one: &[Word],
    other: &[Word],
) -> Result<bool, Error> {
    let [zeros, _] = trials.around_reset(&contents(|_| Word::ZERO))?;
    let [ones, _] = trials.around_reset(&contents(|_| Word::ONES))?;
    Ok((0..one.len()).any(|word| one[word] != other[word] && zeros[word] == ones[word]))
}
