//! Checks a `.npy` header before `npyz` reads it. That trusts the length, multiplies the dimensions
//! unchecked, and may parse what is in brackets twice for each level.

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MAX_HEADER_BYTES: usize = 10_000;
/// How many characters the parser may have to look at.
const MAX_WORK: u64 = 1 << 20;
pub const BAD_HEADER: &str = "has a header that cannot be read";

pub fn check(content: &[u8]) -> Result<(), &'static str> {
    let (length, rest) = match *content.strip_prefix(MAGIC).ok_or("is not a NumPy array")? {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return Err(BAD_HEADER),
    };
    let text = rest.get(..length).filter(|_| length <= MAX_HEADER_BYTES).ok_or(BAD_HEADER)?;
    let shape = shape_text(&String::from_utf8_lossy(text)).ok_or(BAD_HEADER)?;
    let words = shape.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let product = (words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit())))
        .try_fold(1u64, |product, size| product.checked_mul(size.parse::<u64>().ok()?.max(1)));
    product.map(drop).ok_or(BAD_HEADER)
}

/// What lies outside quotes and at most two brackets deep, as the shape does. `None` if the text is
/// too deep, or has anything that could hide a bracket or change a number.
fn shape_text(text: &str) -> Option<String> {
    if text.contains('\\') || text.contains("'''") || text.contains("\"\"\"") {
        return None;
    }
    let (mut shallow, mut depth, mut work, mut quote) = (String::new(), 0u32, 0, None);
    for c in text.chars() {
        match (quote, c) {
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '+' | '-') => return None,
            // A brace may open a dictionary or a set, which doubles the work again.
            (None, '{') if depth > 0 => return None,
            (None, '{' | '(' | '[') => depth += 1,
            (None, '}' | ')' | ']') => depth = depth.checked_sub(1)?,
            (None, _) => {}
        }
        shallow.push(if quote.is_none() && depth <= 2 { c } else { ' ' });
        work += 1u64.checked_shl(depth)?;
        if work > MAX_WORK {
            return None;
        }
    }
    Some(shallow)
}
