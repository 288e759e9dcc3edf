//! Rewrites the operators that hide an unknown bit, such as `===`, for a symbolic run. In such a
//! run, X means a bit that is either 0 or 1, as in hardware.

use std::convert::Infallible;

use crate::verilog::ir::{Expr, ExprKind, Process, Statement};
use crate::verilog::logic::{Binary, Bits, Unary, Word};

/// The rewritten process reads no new bits, so the plan is still valid.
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
        // An X that is assigned is a variable by now. Any other does not depend on the power-on state.
        ExprKind::Constant(bits) => {
            map_words(bits, |word| Word { unknown: word.floating(), ..word })
        }
        ExprKind::Unary(Unary::Known, inner) => rewritten(inner),
        ExprKind::Unary(Unary::CountOnes, inner) => {
            let inner = rewritten(inner);
            let parity = inner.clone().unary(Unary::Parity, 1);
            let unknown_mask = parity.clone().with(Binary::Xor, parity).repeat(expr.width);
            inner.unary(Unary::CountOnes, expr.width).with(Binary::Xor, unknown_mask)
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
        // This is a test like `$isunknown`, and no bit is X in hardware.
        Binary::Identical | Binary::MatchesZ if has_x => Expr::number(1, 0),
        Binary::Identical => value.binary(operator, label.clone(), 1),
        _ => {
            let compared = map_words(bits, |word| Word::known(!word.unknown));
            let wanted = map_words(bits, |word| Word::known(word.known_ones()));
            value.with(Binary::And, compared).binary(Binary::Equal, wanted, 1)
        }
    }
}
