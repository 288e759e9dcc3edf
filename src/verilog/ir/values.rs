//! Static analysis of the values that an expression can take.

use std::ops::RangeInclusive;

use super::{Expr, ExprKind, Statement};
use crate::verilog::logic::{Binary, Word};

impl Expr {
    /// The width without any constant zero-extension.
    pub fn significant_bits(&self) -> u32 {
        match &self.kind {
            ExprKind::Concat(parts) => {
                let is_zero =
                    |part: &&Self| part.constant().is_some_and(|bits| bits.is_all(Word::ZERO));
                self.width
                    - parts.iter().rev().take_while(is_zero).map(|part| part.width).sum::<u32>()
            }
            _ => self.width,
        }
    }

    /// Bounds on an index or an unsigned number, whenever it is known.
    pub fn bounds(&self) -> Option<RangeInclusive<i64>> {
        let bits = self.significant_bits();
        let all = (bits < 63).then(|| 0..=(1 << bits) - 1);
        let closer = match &self.kind {
            ExprKind::Constant(bits) => {
                return bits.view().integer(self.width == 64).map(|only| only..=only);
            }
            ExprKind::Concat(parts) if parts[0].width == bits => parts[0].bounds(),
            ExprKind::Binary(operator, pair) => arithmetic_bounds(*operator, pair),
            _ => None,
        };
        // A narrow result wraps around.
        let fits = |closer: &RangeInclusive<i64>| {
            all.as_ref().map_or(self.width == 64, |all| {
                all.contains(closer.start()) && all.contains(closer.end())
            })
        };
        closer.filter(fits).or(all)
    }

    /// If it compares a value of at most 64 bits with a 32-bit constant, returns the value, the
    /// constant, and whether the operator is `===`.
    pub fn comparison(&self) -> Option<(&Self, u32, bool)> {
        let ExprKind::Binary(operator @ (Binary::Identical | Binary::Equal), pair) = &self.kind
        else {
            return None;
        };
        let [value, number] =
            if pair[0].constant().is_some() { [&pair[1], &pair[0]] } else { [&pair[0], &pair[1]] };
        let number = u32::try_from(number.constant()?.view().saturated()?).ok()?;
        (value.width <= 64).then_some((value, number, *operator == Binary::Identical))
    }

    /// If the condition only compares `selector` with constants, adds those to `found`.
    fn numbers<'e>(&'e self, selector: &mut Option<&'e Self>, found: &mut Vec<u32>) -> Option<()> {
        if let ExprKind::Binary(Binary::Or, pair) = &self.kind {
            return pair.iter().try_for_each(|each| each.numbers(selector, found));
        }
        let (value, number, _) = self.comparison()?;
        (*selector.get_or_insert(value) == value).then(|| found.push(number))
    }
}

fn arithmetic_bounds(operator: Binary, [left, right]: &[Expr; 2]) -> Option<RangeInclusive<i64>> {
    match operator {
        Binary::Within => return Some(0..=right.fixed()? - 1),
        Binary::Add | Binary::Subtract | Binary::Multiply => {}
        _ => return None,
    }
    let [(a, b), (c, d)] = [left.bounds()?.into_inner(), right.bounds()?.into_inner()];
    Some(match operator {
        Binary::Add => a.checked_add(c)?..=b.checked_add(d)?,
        Binary::Subtract => a.checked_sub(d)?..=b.checked_sub(c)?,
        _ if a >= 0 && c >= 0 => a.checked_mul(c)?..=b.checked_mul(d)?,
        _ => return None,
    })
}

/// The leading branches of an `if` chain that all compare one value with constants, as a `case`
/// does.
pub struct Cases<'e> {
    pub selector: &'e Expr,
    /// The constants that select each branch.
    pub numbers: Vec<Vec<u32>>,
}

impl<'e> Cases<'e> {
    pub fn of(branches: &'e [(Expr, Vec<Statement>)]) -> Option<Self> {
        let mut selector = None;
        let each = branches.iter().map_while(|(condition, _)| {
            let mut found = Vec::new();
            condition.numbers(&mut selector, &mut found).map(|()| found)
        });
        let numbers = each.collect();
        Some(Self { selector: selector?, numbers })
    }

    /// Whether every known value has a branch.
    pub fn is_full(&self) -> bool {
        let count = 1u64.unbounded_shl(self.selector.significant_bits());
        let listed = self.numbers.iter().flatten().filter(|&&number| u64::from(number) < count);
        count > 0 && rustc_hash::FxHashSet::from_iter(listed).len() as u64 == count
    }
}
