//! Reaches the variables inside a Verilated model, to give them other values at power-on.
//!
//! Verilator's own option for that draws them all at random, and could not tell which one matters.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int};

use crate::engine::power_on::{Contents, Register};
use crate::verilog::logic::{Word, ones, word_count, word_spans};
use crate::verilog::verilator::verilog_name;

/// The width of each member in the model's headers, by its name.
pub fn widths(header: &str) -> impl Iterator<Item = (String, u32)> {
    header.lines().filter_map(|line| {
        let (high, rest) = line.split_once("Data/*")?.1.split_once(':')?;
        let low: i32 = rest.split_once("*/")?.0.parse().ok()?;
        let name = line.rsplit(' ').next()?.strip_suffix(';')?;
        Some((name.into(), high.parse::<i32>().ok()?.abs_diff(low) + 1))
    })
}

/// The class of the module whose variables get their first values in this code.
pub fn class_that_starts_in(code: &str) -> Option<&str> {
    let start = code.lines().find(|line| is_start(line))?;
    Some(start.split_once(" Vmodel_")?.1.split_once("___ctor_var_reset")?.0)
}

fn is_start(line: &str) -> bool {
    line.ends_with('{') && line.contains("_ctor_var_reset")
}

/// Has the code that gives each variable its first value report it to the shim.
pub fn report_variables(class: &str, code: &str, widths: &HashMap<String, u32>) -> String {
    let (mut patched, mut is_inside) = (String::new(), false);
    for line in code.lines() {
        if !line.starts_with(' ') {
            is_inside = is_start(line);
        }
        patched.extend([line, "\n"]);
        patched.extend(is_inside.then(|| report(class, line, widths)).flatten());
    }
    patched
}

/// For a line like `vlSelf->m[i] = VL_RAND_RESET_I(8);`, `VL_ZERO_RESET_W(99, vlSelf->w);` or `vlSelf->b = 0;`.
fn report(class: &str, line: &str, widths: &HashMap<String, u32>) -> Option<String> {
    let element = line.split_once("vlSelf->")?.1.split([' ', ',', ')']).next()?;
    let member = element.split('[').next()?;
    let bits = match line.split_once("_RESET_") {
        Some((_, call)) => call.get(2..)?.split([',', ')']).next()?.parse().ok()?,
        None => {
            *widths.get(member).filter(|_| line.ends_with(" = 0;") && !element.contains('.'))?
        }
    };
    let is_root = class == "__024root";
    if member.contains("__V") || member.contains('.') || is_root && !member.contains("__DOT__") {
        return None;
    }
    let path = if is_root { member.into() } else { format!("{class}__DOT__{member}") };
    let is_two_state = !line.contains("_RAND_RESET_");
    Some(format!("cragen_add_variable(\"{path}\", &vlSelf->{element}, {bits}, {is_two_state});\n"))
}

/// As the shim declares it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Variable {
    path: *const c_char,
    storage: *mut u8,
    elements: usize,
    bits: c_int,
    is_two_state: bool,
}

/// Each method needs the model to be alive, and not running.
impl Variable {
    pub unsafe fn register(&self, first: usize) -> Register {
        // SAFETY: it is a string literal of the model's.
        let path = unsafe { CStr::from_ptr(self.path) }.to_string_lossy();
        let signs = [("__PVT__", ""), ("__BRA__", "["), ("__KET__", "]"), ("__DOT__", ".")];
        let path = signs.iter().fold(path.into_owned(), |path, (old, new)| path.replace(old, new));
        let path = verilog_name(&path);
        let (scope, name) = path.rsplit_once('.').unwrap_or(("", &path));
        Register {
            name: name.into(),
            scope: scope.into(),
            declaration: None,
            bits: self.bits as u32,
            lowest: None,
            is_two_state: self.is_two_state,
            words: first..first + self.elements * word_count(self.bits as u32),
        }
    }

    /// The address, bytes and bits of each word.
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

    pub unsafe fn write(&self, contents: &Contents, first: usize) {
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
