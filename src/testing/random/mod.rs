//! Random specs from the whole language, valid by construction.
//!
//! A [`draft`] is a set of independent random choices, so that each can shrink alone. [`legalize`]
//! drops the choices that conflict, and [`names`] keeps names from clashing. Neither uses cragen's
//! own checks, so a spec that cragen refuses shows a bug in this generator or in those checks.

mod draft;
mod legalize;
mod names;
mod tests;
mod yaml;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// The YAML text of a valid spec that names no other file. A seed always gives the same one.
pub(crate) fn spec(seed: u64) -> String {
    shrinkable_spec(seed).current()
}

fn shrinkable_spec(seed: u64) -> impl ValueTree<Value = String> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let specs = draft::design().prop_map(|design| legalize::spec(&design));
    specs.new_tree(&mut TestRunner::new_with_rng(Config::default(), random)).unwrap()
}
