//! Rewrites the operators that hide an unknown bit, for a symbolic run. There X stands only for a
//! bit that may be 0 or 1, as it may in hardware.

use std::convert::Infallible;

use crate::verilog::ir::{Expr, ExprKind, Process, Statement};
use crate::verilog::logic::{Binary, Bits, Unary, Word};

/// It reads no bit that it did not read before, so the plan still holds.
pub fn keep_unknowns(process: &mut Process) {
    let replace = |expr: &mut Expr| *expr = rewritten(expr);
    Statement::walk_mut(&mut process.body, &mut |statement| match statement {
        Statement::Assign { places, value, .. } => {
            let indexes = places.iter_mut().flat_map(|it| [&mut it.element, &mut it.offset]);
            indexes.filter(|index| index.constant().is_none()).chain([value]).for_each(replace)
        }
        Statement::If { branches, .. } => branches.iter_mut().for_each(|it| replace(&mut it.0)),
        Statement::Loop { condition, .. } => replace(condition),
        _ => {}
    });
}

fn map_words(bits: &Bits, change: impl Fn(Word) -> Word) -> Expr {
    let changed =
        Bits { words: bits.words.iter().copied().map(change).collect(), width: bits.width };
    changed.slice(0, bits.width).into()
}

fn rewritten(expr: &Expr) -> Expr {
    match &expr.kind {
        // A value that the designer does not care about says nothing of power-on.
        ExprKind::Constant(bits) => {
            map_words(bits, |word| Word { unknown: word.floating(), ..word })
        }
        ExprKind::Unary(Unary::Known, inner) => rewritten(inner),
        ExprKind::Unary(Unary::CountOnes, inner) => {
            let inner = rewritten(inner);
            let parity = inner.clone().unary(Unary::Parity, 1);
            let doubt = parity.clone().with(Binary::Xor, parity).repeat(expr.width);
            inner.unary(Unary::CountOnes, expr.width).with(Binary::Xor, doubt)
        }
        ExprKind::Binary(
            operator @ (Binary::Identical | Binary::Wildcard | Binary::MatchesZ | Binary::MatchesX),
            pair,
        ) => comparison(*operator, pair),
        _ => {
            let Ok(expr) = expr.rebuilt(|operand| Ok::<_, Infallible>(rewritten(operand)));
            expr
        }
    }
}

fn comparison(operator: Binary, [a, b]: &[Expr; 2]) -> Expr {
    let has_unknowns = |side: &Expr| side.constant().is_some_and(|bits| !bits.view().is_known());
    let (value, label) = if has_unknowns(a) { (b, a) } else { (a, b) };
    let value = rewritten(value);
    let Some(bits) = label.constant().filter(|_| has_unknowns(label)) else {
        return value.binary(Binary::Equal, rewritten(label), 1);
    };
    let has_x = bits.words.iter().any(|word| word.unknown != word.floating());
    match operator {
        // As in `$isunknown`. No bit of hardware is X.
        Binary::Identical | Binary::MatchesZ if has_x => Expr::number(1, 0),
        Binary::Identical => value.binary(operator, label.clone(), 1),
        _ => {
            let compared = map_words(bits, |word| Word::known(!word.unknown));
            let wanted = map_words(bits, |word| Word::known(word.known_ones()));
            value.with(Binary::And, compared).binary(Binary::Equal, wanted, 1)
        }
    }
}
