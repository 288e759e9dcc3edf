//! A set of small indexes, one bit each, that never allocates once it is made.

use std::iter;

#[derive(Clone, Debug)]
pub struct IndexSet(Vec<u64>);

impl IndexSet {
    /// Empty, with room for the indexes below `bound`.
    pub fn new(bound: usize) -> Self {
        Self(vec![0; bound.div_ceil(64)])
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// In ascending order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut words, mut place, mut bits) = (self.0.iter().copied().enumerate(), 0, 0);
        iter::from_fn(move || {
            while bits == 0 {
                (place, bits) = words.next()?;
            }
            Some(place * 64 + take_lowest(&mut bits))
        })
    }

    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        for (place, bits) in self.0.iter_mut().enumerate() {
            let mut unasked = *bits;
            while unasked != 0 {
                let bit = take_lowest(&mut unasked);
                *bits &= !(u64::from(!keeps(place * 64 + bit)) << bit);
            }
        }
    }
}

#[inline]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros();
    *bits &= *bits - 1;
    lowest as usize
}
