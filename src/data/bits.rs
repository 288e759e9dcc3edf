//! Files that hold each value's bits: hex text and raw binary.

use std::path::Path;

use super::FileError;
use crate::diagnostic::Code;
use crate::text::{Span, TextFile, counted, quoted};
use crate::value::Type;

pub fn from_binary(path: &Path, mut bytes: Vec<u8>, ty: &Type) -> Result<Vec<u8>, FileError> {
    let layout = format!("a `{ty}` takes {}, little-endian", counted(ty.bytes(), "byte"));
    if !bytes.len().is_multiple_of(ty.bytes()) {
        let size = counted(bytes.len(), "byte");
        let message = format!("`{}` has {size}, so its last value is cut short", path.display());
        return Err(FileError(Code::DataContent, message, layout));
    }
    for (index, value) in bytes.chunks_exact_mut(ty.bytes()).enumerate() {
        if !clear_padding(value, ty) {
            let (path, offset) = (path.display(), index * ty.bytes());
            let message = format!("the value at byte {offset} of `{path}` does not fit `{ty}`");
            return Err(FileError(Code::DataContent, message, layout));
        }
    }
    Ok(bytes)
}

/// Clears the bits above the type's width. Returns whether they were 0, or a sign extension.
pub fn clear_padding(value: &mut [u8], ty: &Type) -> bool {
    let (last, used) = (&mut value[ty.bytes() - 1], (ty.bits() - 1) % 8 + 1);
    let is_extended = ty.is_signed() && *last as i8 >> (used - 1) == -1;
    let before = std::mem::replace(last, *last & u8::MAX >> (8 - used));
    is_extended || before == *last
}

pub fn from_hex(file: &TextFile, ty: &Type, room: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    for Span { start, end } in words(&file.text) {
        let word = &file.text[start..end];
        let refuse = |problem: &str, help: &str| {
            let place = file.position(Span { start, end });
            FileError(
                Code::DataContent,
                format!("{place}: {} {problem}", quoted(word)),
                help.into(),
            )
        };
        let filled = bytes.len();
        if let Some(digits) = word.strip_prefix('@') {
            let mut address = [0; size_of::<usize>()];
            let is_next = read_hex(digits, &mut address) == Some(true)
                && usize::from_le_bytes(address) == filled / ty.bytes();
            if !is_next {
                let help = "list the values in order from the first, with no gap";
                return Err(refuse("moves to another address", help));
            }
            continue;
        }
        bytes.resize(filled + ty.bytes(), 0);
        let value = &mut bytes[filled..];
        let fits =
            read_hex(word, value).ok_or_else(|| refuse("is not a hex number", advice(word)))?;
        if !fits || !clear_padding(value, ty) {
            let help =
                "each number is the bits of one value; put a space or a new line between two";
            return Err(refuse(&format!("does not fit `{ty}`"), help));
        }
        if bytes.len() > room {
            break;
        }
    }
    Ok(bytes)
}

fn advice(word: &str) -> &'static str {
    match word.chars().next() {
        Some(':') => "this looks like Intel HEX; convert it with `objcopy -I ihex -O binary`",
        Some('-') => "write a negative value in two's complement, such as `ff` for -1 in an `i8`",
        Some('/') => "close a comment that starts with `/*`",
        _ => "write numbers like `1f` or `0x1F`; if the file is raw binary, add `format: binary`",
    }
}

/// Fills a `value` of zeros, the lowest byte first, and returns whether the number fits. A file may
/// hold millions, so this allocates nothing.
fn read_hex(word: &str, value: &mut [u8]) -> Option<bool> {
    let ([b'0', b'x' | b'X', digits @ ..] | digits) = word.as_bytes();
    digits.first().filter(|first| first.is_ascii_hexdigit())?;
    let mut fits = true;
    for (place, &digit) in digits.iter().rev().filter(|&&digit| digit != b'_').enumerate() {
        let nibble = char::from(digit).to_digit(16)? as u8;
        match value.get_mut(place / 2) {
            Some(byte) => *byte |= nibble << (place % 2 * 4),
            None => fits &= nibble == 0,
        }
    }
    Some(fits)
}

/// The words between spaces, commas and comments.
fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_gap);
            if rest.starts_with("//") || rest.starts_with('#') {
                rest = rest.trim_start_matches(|c| !matches!(c, '\n' | '\r'));
            } else if let Some((_, after)) =
                rest.strip_prefix("/*").and_then(|c| c.split_once("*/"))
            {
                rest = after;
            } else {
                break;
            }
        }
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        rest = rest[first.len_utf8()..].trim_start_matches(|c| !is_gap(c) && !"/#".contains(c));
        Some(Span { start, end: text.len() - rest.len() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hex(text: &str, ty: &Type) -> Result<Vec<u8>, String> {
        from_hex(&TextFile::new("d.hex", text), ty, 100).map_err(|error| error.1)
    }

    #[test]
    fn hex_text_is_read_as_people_write_it() {
        let spellings = [
            "1 abc\nfff",
            "// header\r\n0x001, 0XA_BC,// two\r\nFFF#three\r\n",
            "@0 /* one\n */0001\r@1\tabc/**/ffff",
        ];
        for text in spellings {
            assert_eq!(
                hex(text, &Type::Signed(12)),
                Ok(vec![1, 0, 0xbc, 0x0a, 0xff, 0x0f]),
                "{text}"
            );
        }
    }

    #[test]
    fn errors_in_hex_text_are_located() {
        let cases = [
            ("1\n 1000", "d.hex:2:2: `1000` does not fit `u12`"),
            ("ffff", "d.hex:1:1: `ffff` does not fit `u12`"),
            ("1 @5 2", "d.hex:1:3: `@5` moves to another address"),
            ("é 1", "d.hex:1:1: `é` is not a hex number"),
            ("+1", "d.hex:1:1: `+1` is not a hex number"),
            ("1 /* 2", "d.hex:1:3: `/*` is not a hex number"),
        ];
        for (text, message) in cases {
            assert_eq!(hex(text, &Type::Unsigned(12)), Err(message.into()));
        }
    }

    #[test]
    fn binary_values_may_be_sign_extended() {
        let read = |bytes: &[u8], ty| from_binary(Path::new("d"), bytes.into(), ty).ok();
        assert_eq!(
            read(&[0xfe, 0xff, 0xfe, 0x0f], &Type::Signed(12)),
            Some([0xfe, 0x0f].repeat(2))
        );
        assert_eq!(read(&[0xfe, 0xf7], &Type::Signed(12)), None);
        assert_eq!(read(&[0xfe, 0xff], &Type::Unsigned(12)), None);
        assert_eq!(read(&[1, 2, 3], &Type::Unsigned(16)), None);
    }
}
