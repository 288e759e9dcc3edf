//! A port, with its name split into words, so that `i_valid`, `validIn` and `VALID_I` read alike.

use std::collections::HashSet;

use crate::verilog::ir::Direction;
use crate::verilog::{PackedType, TypedPort};

/// The words that other words are glued to, as in `ivalid`, `wdata`, `datain` and `tready0`.
#[rustfmt::skip]
const STEMS: &[&str] = &[
    "valid", "ready", "data", "last", "vld", "rdy", "tvalid", "tready", "tdata", "tlast", "tkeep",
    "tuser", "clk", "clock", "rst", "reset", "start", "done", "busy",
];
const GLUED_BEFORE: &[&str] = &["i", "o", "in", "out", "w", "r", "s", "m", "rx", "tx", "wr", "rd"];
const GLUED_AFTER: &[&str] = &["in", "out"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    In,
    Out,
}

#[derive(Debug)]
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub ty: PackedType,
    /// In lower case, without an `i` or `o` at either end that marks its direction.
    pub all_words: Vec<String>,
    /// The same without words like `in` and `output`.
    pub words: Vec<String>,
    /// The first of those words, and whether the name starts with it.
    pub side: Option<(Side, bool)>,
}

fn side_of(word: &str) -> Option<Side> {
    match word {
        "in" | "inp" | "input" => Some(Side::In),
        "out" | "oup" | "outp" | "output" => Some(Side::Out),
        _ => None,
    }
}

/// Splits at punctuation, and before a capital that follows a small letter or a digit.
fn split(name: &str) -> Vec<String> {
    let (mut spaced, mut is_after_small) = (String::new(), false);
    for c in name.chars() {
        spaced.extend((is_after_small && c.is_ascii_uppercase()).then_some(' '));
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        is_after_small = c.is_ascii_lowercase() || c.is_ascii_digit();
    }
    spaced.split_whitespace().flat_map(unglued).map(String::from).collect()
}

fn unglued(word: &str) -> Vec<&str> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let around = |&stem: &&'static str| {
        let (before, after) = word.split_once(stem)?;
        let is_known = (before.is_empty() || GLUED_BEFORE.contains(&before))
            && (is_number(after) || GLUED_AFTER.contains(&after));
        is_known.then(|| [before, stem, after].into_iter().filter(|it| !it.is_empty()).collect())
    };
    STEMS.iter().find_map(around).unwrap_or_else(|| vec![word])
}

/// An `i` is the in-phase part of a sample, and no direction, if a like port has `q` in its place.
pub fn all(ports: Vec<TypedPort>) -> Vec<Port> {
    let shape = |port: &TypedPort, words| (words, port.direction == Direction::Input, port.ty.bits);
    let shapes = HashSet::<_>::from_iter(ports.iter().map(|port| shape(port, split(&port.name))));
    let read = |port: TypedPort| {
        let words = split(&port.name);
        let is_in_phase = [0, words.len().saturating_sub(1)].map(|index| {
            let mut twin = words.clone();
            twin.get_mut(index).is_some_and(|word| std::mem::replace(word, "q".into()) == "i")
                && shapes.contains(&shape(&port, twin))
        });
        Port::new(port, is_in_phase)
    };
    ports.into_iter().map(read).collect()
}

impl Port {
    /// `keeps` says whether its first word, and its last, are sure to be no mark of direction.
    fn new(TypedPort { name, direction, ty }: TypedPort, keeps: [bool; 2]) -> Self {
        let mut all_words = split(&name);
        if let ([_, .., last], false) = (&mut all_words[..], keeps[1]) {
            match last.as_str() {
                "ni" | "no" => *last = "n".into(),
                "i" | "o" => drop(all_words.pop()),
                _ => {}
            }
        }
        if let ([first, _, ..], false) = (&all_words[..], keeps[0])
            && matches!(first.as_str(), "i" | "o" | "io")
        {
            all_words.remove(0);
        }
        // As in `total_o_ap_vld`, which goes with `total_o`.
        if let [_, .., mark, ap, _] = &all_words[..]
            && matches!((mark.as_str(), ap.as_str()), ("i" | "o", "ap"))
        {
            all_words.remove(all_words.len() - 3);
        }
        let mut sides = all_words.iter().enumerate();
        let side = sides.find_map(|(index, word)| Some((side_of(word)?, index == 0)));
        let words = all_words.iter().filter(|word| side_of(word).is_none()).cloned().collect();
        Self { name, direction, ty, all_words, words, side }
    }

    pub fn bits(&self) -> u32 {
        self.ty.bits
    }

    pub fn is_input(&self) -> bool {
        self.direction == Direction::Input
    }

    pub fn is_input_bit(&self) -> bool {
        self.is_input() && self.bits() == 1
    }

    pub fn is_output_bit(&self) -> bool {
        self.direction == Direction::Output && self.bits() == 1
    }

    pub fn has(&self, any: &[&str]) -> bool {
        has(&self.words, any)
    }

    pub fn starts_with(&self, any: &[&str]) -> bool {
        has(&self.words[..self.words.len().min(1)], any)
    }

    pub fn ends_with(&self, any: &[&str]) -> bool {
        has(&self.words[self.words.len().saturating_sub(1)..], any)
    }

    /// Some of its words as a name, with those that were glued together glued again.
    pub fn spelling<'w>(&self, words: impl IntoIterator<Item = &'w String>) -> String {
        let (name, mut spelt, mut last) = (self.name.to_lowercase(), String::new(), "");
        for word in words {
            let is_glued = last.is_empty()
                || !name.contains(&format!("{last}_{word}"))
                    && name.contains(&format!("{last}{word}"));
            spelt.extend([if is_glued { "" } else { "_" }, word]);
            last = word;
        }
        spelt
    }

    /// Its name without a mark of its direction, such as the `i_` of `i_gain`.
    pub fn short_name(&self) -> &str {
        let marks = if self.is_input() { ["i_", "_i"] } else { ["o_", "_o"] };
        let short = self.name.strip_prefix(marks[0]).or(self.name.strip_suffix(marks[1]));
        short.filter(|short| split(short).len() >= self.all_words.len()).unwrap_or(&self.name)
    }
}

pub fn has(words: &[String], any: &[&str]) -> bool {
    words.iter().any(|word| any.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_case_and_its_marks_of_direction() {
        for (name, words) in [
            ("in_r_TDATA", "r tdata"),
            ("rst_ni", "rst n"),
            ("iRST_N", "rst n"),
            ("S_AXI_ARESETn", "s axi aresetn"),
            ("io_out_bits_x", "bits x"),
            ("ovalid", "valid"),
            ("dataIn", "data"),
            ("mem_wdata_o", "mem w data"),
            ("tready0", "tready 0"),
            ("output_i_tdata", "i tdata"),
            ("invalidate", "invalidate"),
            ("restart", "restart"),
        ] {
            let (direction, ty) = (Direction::Input, PackedType::unsigned(1));
            let port = Port::new(TypedPort { name: name.into(), direction, ty }, [false; 2]);
            assert_eq!(port.words.join(" "), words, "{name}");
        }
    }
}
