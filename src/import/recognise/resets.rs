//! Resets, and their polarity.

use super::clocks;
use crate::import::draft::{Draft, Join};
use crate::import::evidence::{Evidence, Uses};
use crate::import::port::Port;

const RESET: [&str; 2] = ["reset", "rst"];
/// Words that only end like a reset. Anything else may be glued on, as in `HRESETn` and `cpurst`.
const LOOKALIKES: [&str; 3] = ["first", "burst", "worst"];
const LOW: &[&str] = &["n", "b", "l", "x", "z", "low", "bar", "neg"];

/// Words that do not tell one reset from another.
#[rustfmt::skip]
const GENERAL: &[&str] = &[
    "a", "async", "sync", "ap", "sys", "system", "global", "main", "core", "hard", "hw", "por", "p", "h",
    "high", "rsi", "axi", "axis",
];

/// With one of these, the port is about a reset, or clears only a part of the module.
#[rustfmt::skip]
const NOT_THE_RESET: &[&str] = &[
    "soft", "sw", "req", "request", "done", "ack", "busy", "en", "enable", "val", "value", "cnt", "count",
    "counter", "acc", "accum", "stats", "scan", "test", "jtag", "mode", "sel", "mask",
];

/// For a word that means a reset, whether it says that the reset is active low.
fn reset_word(word: &str) -> Option<bool> {
    if matches!(word, "nres" | "resn") {
        return Some(true);
    }
    if word == "preset" || LOOKALIKES.iter().any(|other| word.contains(other)) {
        return None;
    }
    let (before, after) = RESET.iter().find_map(|stem| word.split_once(stem))?;
    let after = after.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_low = matches!(before, "n" | "na" | "an") || LOW.contains(&after);
    (after.is_empty() || LOW.contains(&after)).then_some(is_low)
}

pub fn is_named(port: &Port) -> bool {
    port.words.iter().any(|word| reset_word(word).is_some())
}

/// The words of its name that tell it from other resets.
fn domain_of(port: &Port) -> Vec<&str> {
    fn own_part(word: &str) -> &str {
        let glued = RESET.iter().find_map(|stem| word.split_once(stem));
        match reset_word(word) {
            // One or two letters tell its kind, as in `aresetn`.
            Some(_) => {
                glued.map(|(before, _)| before).filter(|it| it.len() > 2).unwrap_or_default()
            }
            None => word,
        }
    }
    let words = port.words.iter().map(|word| own_part(word));
    words.filter(|word| !word.is_empty() && !LOW.contains(word)).collect()
}

fn is_named_low(port: &Port) -> bool {
    // In `b_rst` and `x_rst`, the letter names a domain.
    let from_reset = port.words.iter().skip_while(|word| reset_word(word).is_none());
    let mut words = from_reset.chain(port.words.iter().filter(|word| *word == "n"));
    words.any(|word| reset_word(word).unwrap_or(LOW.contains(&word.as_str())))
}

/// The weight of the code's evidence that it resets when low, and when high.
fn weights(Uses { asynchronous, cleared, overridden, .. }: Uses) -> [u32; 2] {
    [0, 1].map(|level| 1000 * asynchronous[level] + 4 * cleared[level] + overridden[level])
}

fn is_active_low(port: &Port, evidence: &Evidence) -> bool {
    // A name that says so outweighs a few lines like `if (rst_n) running <= 1;`.
    const NAME: u32 = 3;
    let [low, high] = weights(evidence.of(&port.name));
    if is_named_low(port) { low + NAME >= high } else { low > high }
}

pub fn place<'a>(draft: &mut Draft<'a>, evidence: &Evidence, clocks: &[&Port]) {
    let named =
        draft.those(|port| port.is_input_bit() && is_named(port) && !port.has(NOT_THE_RESET));
    let is_of_a_clock = |port: &&Port| {
        let own = domain_of(port);
        own.iter().all(|word| GENERAL.contains(word))
            || clocks.iter().any(|clock| clocks::domain_of(clock) == own)
            || clocks.len() > 1 && named.len() == clocks.len()
    };
    let mut resets = Vec::from_iter(named.iter().copied().filter(is_of_a_clock));
    if resets.is_empty() {
        let asynchronous = draft
            .those(|port| port.is_input_bit() && evidence.of(&port.name).asynchronous != [0, 0]);
        let clears = draft.those(|port| port.is_input_bit() && port.has(&["aclr", "sclr"]));
        let (proved, others): (Vec<_>, Vec<_>) =
            named.iter().copied().partition(|port| weights(evidence.of(&port.name)) != [0, 0]);
        let likely = others.into_iter().filter(|port| domain_of(port).len() == 1).collect();
        let tiers = [proved, asynchronous, likely, clears];
        let only = tiers.into_iter().find(|ports| !ports.is_empty());
        resets = only.filter(|ports| ports.len() == 1).unwrap_or_default();
    }
    let is_low = |port: &Port| is_active_low(port, evidence);
    let comment = match resets.iter().any(|port| is_low(port) != is_named_low(port)) {
        true => "The polarity is from the module's code, and not from the name.",
        false => "",
    };
    let join = |port| (port, Join::to(if is_low(port) { "resetn" } else { "~resetn" }));
    draft.join(comment, resets.into_iter().map(join));
    draft.export(
        "This may be a reset too. If so, join it to `resetn`, or to `~resetn` if it is active high.",
        draft.those(|port| port.is_input_bit() && is_named(port)),
    );
}
