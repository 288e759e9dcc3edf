//! Tracks the signals of a model that was built with `--trace`, by reading the VCD text that it
//! writes.
//!
//! VCD is the only view of all signals that is the same in every release. The scope table of
//! Verilator 5.006 lacks multidimensional arrays, and has the wrong shape for some others.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::simulator::Traced;

#[derive(Default)]
pub struct Trace {
    signals: Vec<Traced>,
    /// The range in `words` for each VCD identifier code. Signals that are wired together share a
    /// code.
    codes: FxHashMap<Box<[u8]>, Range<usize>>,
    words: Vec<u64>,
    /// For each word of a sample, its index in `words`.
    order: Vec<usize>,
}

impl Trace {
    /// Reads the signals under the module `top` from a VCD header, which has one declaration on
    /// each line.
    pub fn new(header: &str, top: &str) -> Self {
        let (mut trace, mut scope) = (Self::default(), Vec::new());
        for line in header.lines() {
            match Vec::from_iter(line.split_ascii_whitespace())[..] {
                ["$scope", _, name, ..] => scope.push(name),
                ["$upscope", ..] => drop(scope.pop()),
                ["$var", kind, bits, code, name, ..] => {
                    // The first scope is the shim's name for the model.
                    if let (Some(scope), Ok(bits)) = (scope.get(1..), bits.parse())
                        && scope.first() == Some(&top)
                        && kind != "event"
                        && !name.contains("__Vstatic__")
                    {
                        let scope = scope.iter().map(|&name| name.into()).collect();
                        trace.declare(code, Traced { scope, name: name.into(), bits });
                    }
                }
                _ => {}
            }
        }
        trace
    }

    fn declare(&mut self, code: &str, signal: Traced) {
        let count = signal.bits.div_ceil(u64::BITS) as usize;
        let place = self.codes.entry(code.as_bytes().into()).or_insert_with(|| {
            self.words.resize(self.words.len() + count, 0);
            self.words.len() - count..self.words.len()
        });
        if place.len() == count {
            self.order.extend(place.clone());
            self.signals.push(signal);
        }
    }

    pub fn signals(&self) -> &[Traced] {
        &self.signals
    }

    /// Applies value changes like `1#`, `b0101 #` and `r0.5 #`.
    pub fn apply(&mut self, changes: &[u8]) {
        for line in changes.split(|&byte| byte == b'\n') {
            self.change(line);
        }
    }

    fn change(&mut self, line: &[u8]) -> Option<()> {
        let (value, code) = match line {
            [b'0' | b'1', code @ ..] => (&line[..1], code),
            [b'b' | b'r', rest @ ..] => {
                let space = rest.iter().rposition(|&byte| byte == b' ')?;
                (&rest[..space], &rest[space + 1..])
            }
            _ => return None,
        };
        let words = &mut self.words[self.codes.get(code)?.clone()];
        if line[0] == b'r' {
            *words.first_mut()? = str::from_utf8(value).ok()?.parse::<f64>().ok()?.to_bits();
        } else {
            words.fill(0);
            for (word, digits) in words.iter_mut().zip(value.rchunks(64)) {
                *word = digits.iter().fold(0, |word, digit| word << 1 | u64::from(digit & 1));
            }
        }
        Some(())
    }

    pub fn sample(&self, bits: &mut Vec<u64>, unknown: &mut Vec<u64>) {
        bits.extend(self.order.iter().map(|&word| self.words[word]));
        unknown.resize(unknown.len() + self.order.len(), 0);
    }
}
