//! Reads and writes a variable inside a Verilated model, to try other values at power-on.

use std::ffi::{CStr, c_char, c_int};

use crate::engine::power_on::Register;
use crate::verilog::logic::{Word, ones, word_count, word_spans};
use crate::verilog::verilator::verilog_name;

/// Mirrors the shim's `Variable`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Variable {
    path: *const c_char,
    storage: *mut u8,
    elements: usize,
    bits: c_int,
    kind: c_int,
}

/// Values of the shim's `CragenKind`.
const TWO_STATE: c_int = 1;
const DONT_CARE: c_int = 2;

/// Each method needs the model to be alive, and not running.
impl Variable {
    pub unsafe fn register(&self, first: usize) -> Register {
        // SAFETY: it is a string literal of the model's.
        let path = unsafe { CStr::from_ptr(self.path) }.to_string_lossy();
        let escapes = [("__PVT__", ""), ("__BRA__", "["), ("__KET__", "]"), ("__DOT__", ".")];
        let unescaped = |text: &str| {
            let text =
                escapes.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
            verilog_name(&text)
        };
        let (scope, name) = path.rsplit_once("__DOT__").unwrap_or(("", &path));
        Register {
            name: unescaped(name),
            scope: unescaped(scope),
            declaration: None,
            bits: self.bits as u32,
            lowest: None,
            is_two_state: self.kind == TWO_STATE,
            is_dont_care: self.kind == DONT_CARE,
            words: first..first + self.elements * word_count(self.bits as u32),
        }
    }

    /// The address, the size in bytes and the width in bits of each word.
    fn words(&self) -> impl Iterator<Item = (*mut u8, usize, u32)> {
        let (bits, storage) = (self.bits as u32, self.storage);
        let stride = if bits <= 16 { bits.div_ceil(8) } else { 4 * bits.div_ceil(32) } as usize;
        (0..self.elements).flat_map(move |element| {
            word_spans(bits).map(move |(low, count)| {
                let start = storage.wrapping_add(element * stride + low as usize / 8);
                (start, count.div_ceil(8) as usize, count)
            })
        })
    }

    pub unsafe fn write(&self, contents: impl Fn(usize) -> Word, first: usize) {
        for ((storage, size, bits), index) in self.words().zip(first..) {
            let bytes = (contents(index).bits & ones(bits)).to_le_bytes();
            // SAFETY: the variable has `size` bytes there.
            unsafe { storage.copy_from_nonoverlapping(bytes.as_ptr(), size) };
        }
    }

    pub unsafe fn read(&self, words: &mut Vec<Word>) {
        for (storage, size, bits) in self.words() {
            let mut bytes = [0; 8];
            // SAFETY: as for a write.
            unsafe { storage.copy_to_nonoverlapping(bytes.as_mut_ptr(), size) };
            words.push(Word::known(u64::from_le_bytes(bytes) & ones(bits)));
        }
    }
}
