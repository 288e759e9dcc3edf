//! `$readmemh` and `$readmemb`.

use super::super::bytecode::Call;
use super::{Program, State, apply, updates_of, view};
use crate::verilog::Source;
use crate::verilog::ir::{Action, Expr};
use crate::verilog::limits::MAX_SETTLING_STEPS;
use crate::verilog::logic::{Bits, Unary, Word, word_spans};

/// Each word and each `@address`, with its line.
fn items(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        loop {
            let length = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                [space, ..] if space.is_ascii_whitespace() => 1,
                [_, more @ ..] => {
                    let length = more
                        .iter()
                        .take_while(|&&byte| byte != b'/' && !byte.is_ascii_whitespace())
                        .count();
                    let item;
                    (item, rest) = rest.split_at(length + 1);
                    return Some((line, item));
                }
            };
            line += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
    })
}

impl State {
    pub(super) fn load(&mut self, program: &Program, call: &Call) -> Result<(), String> {
        let (Action::Load { lowest, radix, is_two_state, .. }, Some(array), [file, bounds @ ..]) =
            (call.task.action, call.memory, &call.arguments[..])
        else {
            return Ok(());
        };
        let name = String::from_utf8_lossy(&view(&self.slots, *file).text()).into_owned();
        let caller = &program.files.0[call.task.at.file as usize].path;
        let path = program.memory_files.find(caller, &name)?;
        let name = path.display();
        let source =
            Source::read(&path).map_err(|error| format!("cannot read `{name}`: {error}"))?;
        // Charge enough steps to end an infinite loop of loads, but never so many that one large
        // file fails.
        self.steps -= (16 * source.file.text.len() as i64).min(MAX_SETTLING_STEPS / 64);
        let whole = lowest..=lowest + i64::from(array.elements) - 1;
        let bound = |index: usize, default: &i64| match bounds.get(index) {
            Some(&bound) => {
                view(&self.slots, bound).integer(true).filter(|bound| whole.contains(bound))
            }
            None => Some(*default),
        };
        let (first, last) = bound(0, whole.start())
            .zip(bound(1, whole.end()))
            .ok_or("this range of addresses is not inside the memory")?;
        let mut address = first;
        for (line, item) in items(&source.file.text) {
            let wrong = |what: &str| {
                format!("{name}:{line}: `{}` {what}", String::from_iter(item.chars().take(40)))
            };
            let digits = item.replace('_', "");
            if let Some(digits) = digits.strip_prefix('@') {
                address =
                    i64::from_str_radix(digits, 16).map_err(|_| wrong("is not an address"))?;
                continue;
            }
            let value = Bits::from_digits(&digits, radix as u32)
                .ok_or_else(|| wrong("is not a number in this file's base"))?;
            if !(first.min(last)..=first.max(last)).contains(&address) {
                // With an explicit address range, the file may be longer than the range.
                return if bounds.len() > 1 && address.abs_diff(last) == 1 {
                    Ok(())
                } else {
                    Err(wrong("is outside the memory"))
                };
            }
            let mut value = Expr::from(value).resized(array.width, false);
            if is_two_state {
                value = value.unary(Unary::Known, array.width);
            }
            let words = value.constant().into_iter().flat_map(|bits| &bits.words);
            for (&word, (low, count)) in words.zip(word_spans(array.width)) {
                for update in updates_of(
                    array,
                    Word::known((address - lowest) as u64),
                    Word::known(low.into()),
                    word,
                    count,
                ) {
                    apply(update, &mut self.slots, &program.watchers, &mut self.flags);
                }
            }
            address += if first <= last { 1 } else { -1 };
        }
        Ok(())
    }
}
