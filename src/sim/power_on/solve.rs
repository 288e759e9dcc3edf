//! Finds the rare power-on state that fails a test, such as the one bad value of a counter.
//!
//! It first narrows the unknown words down to a few that reach a port, and then fixes their bits
//! one by one. A symbolic run that passes rules out every value of the bits that are still unknown.

use super::trials::{Mode, Trials, contents};
use crate::engine::power_on::Contents;
use crate::sim::Error;
use crate::verilog::logic::Word;

/// The limits on the words in a group that reaches a port only as a whole, and on the number of
/// groups.
const MAX_WORDS: usize = 8;
const MAX_GROUPS: usize = 8;
/// Enough for every value of 8 bits, even if nothing can be ruled out.
const MAX_RUNS_EACH: u64 = 520;

pub enum Solution {
    Fails(Contents),
    /// This word reaches a port, and every value that was tried passes.
    Passes {
        word: usize,
        was_exhaustive: bool,
    },
    /// The symbolic run fails with no unknown at power-on too, so it shows nothing.
    Inconclusive,
}

/// The test must pass with every register at 0, and fail in a symbolic run with all unknown.
pub fn failing_state(trials: &mut Trials<'_, '_, '_>) -> Result<Solution, Error> {
    let (mut cleared, mut unproven) = (Vec::new(), None);
    for round in 0..=MAX_GROUPS {
        if round > 0 && trials.passes(&unknown_in(trials.words(), &cleared, &[]), Mode::Symbolic)? {
            break;
        }
        let group = reaching_words(trials, &cleared)?;
        let Some(&first) = group.first() else { return Ok(Solution::Inconclusive) };
        if round == MAX_GROUPS || round > 0 && trials.is_over_budget() {
            unproven = unproven.or(Some(first));
            break;
        }
        let bits_of = |(index, &word): (usize, &usize)| {
            let mask = trials.register_at(word).1.mask(word);
            (0..mask.count_ones()).map(move |bit| (index, 1 << bit))
        };
        let mut bits = Vec::from_iter(group.iter().enumerate().flat_map(bits_of));
        // A sum is settled from its lowest bit up, and a comparison from its highest down.
        let mut is_exhausted = false;
        for _ in 0..2 {
            match descend(trials, &group, &bits)? {
                Descent::Fails(state) => return Ok(Solution::Fails(state)),
                Descent::Exhausted => is_exhausted = true,
                Descent::GaveUp => bits.reverse(),
            }
            if is_exhausted {
                break;
            }
        }
        unproven = unproven.or((!is_exhausted).then_some(first));
        cleared.extend(group);
    }
    Ok(Solution::Passes {
        word: unproven.unwrap_or(cleared[0]),
        was_exhaustive: unproven.is_none(),
    })
}

/// The words below `end` that are not `cleared` are unknown, and so are those of the `group`. The
/// rest are 0.
fn unknown_in(end: usize, cleared: &[usize], group: &[usize]) -> Contents {
    let (cleared, group) = (cleared.to_vec(), group.to_vec());
    contents(move |word| match word < end && !cleared.contains(&word) || group.contains(&word) {
        true => Word::X,
        false => Word::ZERO,
    })
}

/// A few words that fail the symbolic run if they alone are unknown.
fn reaching_words(trials: &mut Trials<'_, '_, '_>, cleared: &[usize]) -> Result<Vec<usize>, Error> {
    let (mut group, mut end) = (Vec::new(), trials.words());
    while end > 0
        && group.len() < MAX_WORDS
        && trials.passes(&unknown_in(0, &[], &group), Mode::Symbolic)?
    {
        end = bisect(end, |end| trials.passes(&unknown_in(end, cleared, &group), Mode::Symbolic))?;
        group.push(end);
    }
    Ok(group)
}

/// A number that passes while the next does not, given that 0 passes and `high` does not.
pub fn bisect(
    mut high: usize,
    mut passes: impl FnMut(usize) -> Result<bool, Error>,
) -> Result<usize, Error> {
    let mut low = 0;
    while high - low > 1 {
        let middle = low.midpoint(high);
        *if passes(middle)? { &mut low } else { &mut high } = middle;
    }
    Ok(low)
}

enum Descent {
    Fails(Contents),
    Exhausted,
    GaveUp,
}

/// `bits` has the index in the group and the mask of each, in the order in which to fix them.
fn descend(
    trials: &mut Trials<'_, '_, '_>,
    group: &[usize],
    bits: &[(usize, u64)],
) -> Result<Descent, Error> {
    // `least` runs are enough if one value of each bit is ruled out, so even a long test gets that
    // many.
    let (began, least) = (trials.runs, 2 * bits.len() as u64 + 16);
    let mut open = vec![(0, vec![Word::X; group.len()])];
    while let Some((fixed, values)) = open.pop() {
        if trials.runs - began
            > if trials.is_over_budget() { least } else { least.max(MAX_RUNS_EACH) }
        {
            return Ok(Descent::GaveUp);
        }
        let words = Vec::from_iter(group.iter().copied().zip(values.iter().copied()));
        let state = contents(move |word| {
            words.iter().find(|given| given.0 == word).map_or(Word::ZERO, |given| given.1)
        });
        match bits.get(fixed) {
            None if !trials.passes(&state, Mode::Plain)? => return Ok(Descent::Fails(state)),
            Some(&(index, mask)) if fixed == 0 || !trials.passes(&state, Mode::Symbolic)? => {
                for level in [Word::ONES, Word::ZERO] {
                    let mut values = values.clone();
                    values[index] = values[index].with(mask, level);
                    open.push((fixed + 1, values));
                }
            }
            _ => {}
        }
    }
    Ok(Descent::Exhausted)
}
