//! Numbers of any width as 64-bit words, least significant first.

pub fn words_of(bytes: &[u8]) -> impl Iterator<Item = u64> + Clone {
    bytes.chunks(8).map(|chunk| match chunk.try_into() {
        Ok(whole) => u64::from_le_bytes(whole),
        Err(_) => chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    })
}

pub fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn hex(words: impl IntoIterator<Item = u64>) -> String {
    let bytes = bytes_of(&Vec::from_iter(words));
    format!("{:#x}", num_bigint::BigUint::from_bytes_le(&bytes))
}

/// The words of a number whose lowest `count` bits are set.
pub fn low_ones(count: u32) -> impl Iterator<Item = u64> + Clone {
    (0..).map(move |word| !u64::MAX.unbounded_shl(count.saturating_sub(word * u64::BITS)))
}

pub fn count_ones(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}
