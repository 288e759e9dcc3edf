//! Clocks. A design has one domain, so every clock that a stream or a register may belong to is the
//! shell's. Exporting one would leave a crossing with no synchroniser.

use super::resets;
use crate::import::draft::{Draft, Join};
use crate::import::evidence::Evidence;
use crate::import::port::Port;

const CLOCK: &[&str] = &["clk", "clock", "aclk", "ck"];

/// With one of these, the port is about a clock, and is not one.
#[rustfmt::skip]
const NOT_A_CLOCK: &[&str] = &[
    "en", "ena", "enable", "ce", "sel", "select", "gate", "locked", "lock", "ok", "stable", "req", "ack",
    "pol", "polarity", "phase", "inv", "mode", "valid", "ready", "stop", "off", "on", "disable", "dis",
    "div", "divide", "stretch", "edge", "rise", "fall", "tick", "pulse", "strobe", "stb", "cfg",
];

/// A clock of a serial link or of another rate or phase, which the shell's clock cannot stand in for.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "sclk", "bclk", "lrclk", "mclk", "refclk", "spi", "jtag", "i2c", "i2s", "ps2", "mdio", "sd", "ref",
    "serial", "baud", "rtc", "slow", "fast", "n", "90", "180", "270", "2x", "x2", "4x", "x4", "5x", "x5",
];

fn is_clock_word(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    CLOCK.contains(&word) || word.ends_with("clk") || word.ends_with("clock") && word != "block"
}

/// The words of its name that tell it from other clocks.
pub fn domain_of(port: &Port) -> Vec<&str> {
    port.words.iter().map(String::as_str).filter(|word| !is_clock_word(word)).collect()
}

/// Returns the clocks that it joins.
pub fn place<'a>(draft: &mut Draft<'a>, evidence: &Evidence) -> Vec<&'a Port> {
    let has_edges = |port: &Port| evidence.of(&port.name).clocked != [0, 0];
    let is_named = |port: &Port| {
        port.words.iter().any(|word| is_clock_word(word))
            && (has_edges(port) || !port.has(NOT_A_CLOCK))
    };
    let found = draft.those(|port| {
        port.is_input_bit() && (is_named(port) || has_edges(port)) && !resets::is_named(port)
    });
    // A port that is only sampled is data, whatever it is called.
    let is_sure = evidence.is_whole && found.iter().any(|port| has_edges(port));
    let is_real = |port: &&Port| !is_sure || has_edges(port) || domain_of(port).is_empty();
    let found = Vec::from_iter(found.into_iter().filter(is_real));
    let is_usual = |port: &&Port| is_named(port) && !port.has(FOREIGN);
    let (mut joined, mut foreign): (Vec<_>, Vec<_>) = found.into_iter().partition(is_usual);
    if joined.is_empty() {
        let edges = |index: &usize| evidence.of(&foreign[*index].name).clocked.iter().sum::<u32>();
        let busiest = (0..foreign.len()).rev().max_by_key(edges);
        joined.extend(busiest.map(|index| foreign.remove(index)));
    }
    let is_falling = |port: &Port| matches!(evidence.of(&port.name).clocked, [(1..), 0]);
    let comment = match joined[..] {
        [only] if is_falling(only) => "The module acts on the falling edge.",
        [] | [_] => "",
        _ => "A design has one clock so far, so these all run from it.",
    };
    // If only some are inverted, the module's own crossings still work.
    let join = |port| (port, Join::to(if is_falling(port) { "~clock" } else { "clock" }));
    draft.join(comment, joined.iter().copied().map(join));
    draft.export(
        "Another clock. Pipes and registers run from `clock`, so export any port of its domain too.",
        foreign,
    );
    joined
}
