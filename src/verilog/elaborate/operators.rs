//! The rules for the width and sign of each operator's result.

use super::typed::{Signed, Term, Typed};
use super::types::{Shape, Type};
use super::{Elaborator, Location, Node, Result};
use crate::verilog::ir::Expr;

use crate::verilog::logic::{Binary, Bits, RealBinary, RealUnary, Unary};

impl Typed {
    /// The truth value, as one bit.
    pub fn truth(self) -> Expr {
        if !self.ty.is_real() {
            return self.finished().truth();
        }
        self.finished()
            .binary(Binary::Real(RealBinary::Equal), Bits::real(0.0).into(), 1)
            .inverted()
    }

    pub fn with_sign(self, is_signed: bool) -> Self {
        Self::new(Type::vector(self.ty.width(), is_signed), self.finished())
    }

    fn inverted(self) -> Self {
        Self { ty: Type::vector(self.ty.width(), self.ty.is_signed), term: Term::Not(self.into()) }
    }

    fn paired(self, operator: Signed, other: Self) -> Self {
        let mut ty = common_type([&self, &other]);
        if ty.is_signed
            && [&self, &other].iter().any(|each| matches!(each.ty.shape, Shape::LargeDecimal))
        {
            ty.shape = Shape::LargeDecimal;
        }
        Self { ty, term: Term::Binary(operator, [self, other].into()) }
    }

    /// Lowers an operand of a comparison whose [`common_type`] is `ty`.
    pub fn compared_as(self, ty: &Type) -> Expr {
        if ty.is_real() { self.real() } else { self.sized(ty.width(), ty.is_signed) }
    }
}

pub fn common_type<'t>(operands: impl IntoIterator<Item = &'t Typed>) -> Type {
    let wider = |so_far: Type, Typed { ty, .. }: &Typed| match so_far.is_real() || ty.is_real() {
        true => Type::REAL,
        false => Type::vector(so_far.width().max(ty.width()), so_far.is_signed && ty.is_signed),
    };
    operands.into_iter().fold(Type::vector(0, true), wider)
}

/// `a <= b`, for operands that both have type `ty`.
pub fn is_at_most(a: Expr, b: Expr, ty: &Type) -> Expr {
    match ty.is_real() {
        true => a.binary(Binary::Real(RealBinary::AtMost), b, 1),
        false => b.binary(Binary::Less { is_signed: ty.is_signed }, a, 1).inverted(),
    }
}

/// `equality` is the comparison to use unless the operands are real numbers.
pub fn is_equal(a: Expr, equality: Binary, b: Expr, ty: &Type) -> Expr {
    let is_exact = b.constant().is_some_and(|bits| bits.view().is_known());
    let equality = match equality {
        _ if ty.is_real() => Binary::Real(RealBinary::Equal),
        Binary::Wildcard if is_exact => Binary::Equal,
        other => other,
    };
    a.binary(equality, b, 1)
}

fn compare(operator: &str, a: Typed, b: Typed) -> Expr {
    let ty = common_type([&a, &b]);
    let (a, b) = (a.compared_as(&ty), b.compared_as(&ty));
    let less = match ty.is_real() {
        true => Binary::Real(RealBinary::Less),
        false => Binary::Less { is_signed: ty.is_signed },
    };
    let equality = match operator {
        "<" => return a.binary(less, b, 1),
        ">" => return b.binary(less, a, 1),
        "<=" => return is_at_most(a, b, &ty),
        ">=" => return is_at_most(b, a, &ty),
        "==" | "!=" => Binary::Equal,
        "===" | "!==" => Binary::Identical,
        _ => Binary::Wildcard,
    };
    let equal = is_equal(a, equality, b, &ty);
    if operator.starts_with('!') { equal.inverted() } else { equal }
}

/// Applies any binary operator except the logical ones, such as `&&`.
pub fn apply(operator: &str, a: Typed, b: Typed, at: Location) -> Result<Typed> {
    let is_equality = matches!(operator, "==" | "!=" | "===" | "!==" | "==?" | "!=?");
    if is_equality && a.ty.is_unpacked() && a.ty.is_laid_out_as(&b.ty) {
        return Ok(Typed::unsigned(compare(operator, a, b)));
    }
    if !is_equality && [&a, &b].iter().any(|each| matches!(each.ty.shape, Shape::Text)) {
        return Err(at.unsupported(format!("`{operator}` on a `string`")));
    }
    let (a, b) = (a.numeric(at)?, b.numeric(at)?);
    let depends_on_sign = matches!(operator, "<" | ">" | "<=" | ">=" | "/" | "%" | ">>>")
        || a.ty.bits.max(b.ty.bits) > 32;
    if depends_on_sign && a.ty.is_signed && b.ty.is_signed {
        [&a, &b].iter().try_for_each(|each| each.require_unambiguous_sign(at))?;
    }
    if is_equality || matches!(operator, "<" | ">" | "<=" | ">=") {
        return Ok(Typed::unsigned(compare(operator, a, b)));
    }
    if a.ty.is_real() || b.ty.is_real() {
        let operator = match operator {
            "+" => RealBinary::Add,
            "-" => RealBinary::Subtract,
            "*" => RealBinary::Multiply,
            "/" => RealBinary::Divide,
            "**" => RealBinary::Power,
            _ => return Err(at.error(format!("`{operator}` cannot be applied to a real number"))),
        };
        return Ok(Typed::new(Type::REAL, a.real().with(Binary::Real(operator), b.real())));
    }
    let scale: Signed = match operator {
        "+" => return Ok(a.paired(|_| Binary::Add, b)),
        "-" => return Ok(a.paired(|_| Binary::Subtract, b)),
        "*" => return Ok(a.paired(|_| Binary::Multiply, b)),
        "/" => return Ok(a.paired(|is_signed| Binary::Divide { is_signed }, b)),
        "%" => return Ok(a.paired(|is_signed| Binary::Remainder { is_signed }, b)),
        "&" => return Ok(a.paired(|_| Binary::And, b)),
        "|" => return Ok(a.paired(|_| Binary::Or, b)),
        "^" => return Ok(a.paired(|_| Binary::Xor, b)),
        "~^" | "^~" => return Ok(a.paired(|_| Binary::Xor, b).inverted()),
        "<<" | "<<<" => |_| Binary::ShiftLeft,
        ">>" => |_| Binary::ShiftRight { is_signed: false },
        ">>>" => |is_signed| Binary::ShiftRight { is_signed },
        "**" if b.ty.is_signed => |is_signed| Binary::Power { is_signed, is_exponent_signed: true },
        "**" => |is_signed| Binary::Power { is_signed, is_exponent_signed: false },
        _ => return Err(at.unsupported(format!("`{operator}` here"))),
    };
    let ty = Type::vector(a.ty.width(), a.ty.is_signed);
    Ok(Typed { ty, term: Term::ShiftOrPower(scale, a.into(), b.finished()) })
}

impl<'a> Elaborator<'a> {
    pub(super) fn unary(&mut self, node: Node<'a>) -> Result<Typed> {
        let (operator, operand) = (node.word(), self.numeric(node.child(0)?)?);
        let reduction = match operator {
            "+" => return Ok(operand),
            "!" => return Ok(Typed::unsigned(operand.truth().inverted())),
            "-" if operand.ty.is_real() => {
                return Ok(Typed::new(
                    Type::REAL,
                    operand.real().unary(Unary::Real(RealUnary::NEGATE), 64),
                ));
            }
            "-" => {
                let zero = Typed::fill(Bits::number(1, 0), true);
                return Ok(zero.paired(|_| Binary::Subtract, operand));
            }
            "~" => return Ok(operand.integral(node.at())?.inverted()),
            "&" | "~&" => Unary::All,
            "|" | "~|" => Unary::Any,
            _ => Unary::Parity,
        };
        let bit = operand.integral(node.at())?.finished().unary(reduction, 1);
        Ok(Typed::unsigned(if operator.contains('~') { bit.inverted() } else { bit }))
    }

    pub(super) fn binary(&mut self, node: Node<'a>) -> Result<Typed> {
        let (operator, left, right) = (node.word(), node.child(0)?, node.child(1)?);
        match operator {
            "&&" | "||" | "->" | "<->" => self.logical(operator, left, right).map(Typed::unsigned),
            _ if super::assignments::is_assignment(operator) => self.assignment_value(node),
            _ => {
                let a = self.typed(left)?;
                let is_pattern = right.kind() == super::SyntaxKind::AssignPattern;
                let b = self.typed_for(right, Some(&a.ty).filter(|_| is_pattern))?;
                apply(operator, a, b, node.at())
            }
        }
    }

    fn logical(&mut self, operator: &str, left: Node<'a>, right: Node<'a>) -> Result<Expr> {
        let a = self.condition(left)?;
        let a = if operator == "->" { a.inverted() } else { a };
        let deciding = Expr::number(1, (operator != "&&").into());
        if a == deciding && operator != "<->" {
            return Ok(a);
        }
        let b = self.condition(right)?;
        Ok(match (operator, b.has_effects()) {
            ("<->", _) => a.with(Binary::Xor, b).inverted(),
            ("&&", true) => a.choose(b.with(Binary::And, deciding.clone().inverted()), deciding),
            ("&&", false) => a.with(Binary::And, b),
            (_, true) => a.choose(deciding.clone(), b.with(Binary::And, deciding)),
            (_, false) => a.with(Binary::Or, b),
        })
    }

    pub(super) fn conditional(&mut self, node: Node<'a>, target: Option<&Type>) -> Result<Typed> {
        let condition = self.condition(node.child(0)?)?;
        let level = condition.constant().and_then(|bits| bits.view().saturated());
        let mut arm = |index: usize, skipped_at| {
            let was_dead = self.context.is_dead;
            self.context.is_dead |= level == Some(skipped_at);
            let typed = node.child(index).and_then(|arm| self.typed_for(arm, target));
            self.context.is_dead = was_dead;
            typed
        };
        let (yes, no) = (arm(1, 0)?, arm(2, 1)?);
        if [&yes, &no].iter().any(|each| matches!(each.ty.shape, Shape::Text)) {
            let level = level.ok_or_else(|| {
                node.at().unsupported("a `?:` of strings whose condition is not constant")
            })?;
            return Ok(if level == 1 { yes } else { no });
        }
        if yes.ty.is_unpacked() && yes.ty.is_laid_out_as(&no.ty) {
            let ty = Type { is_four_state: true, ..yes.ty.clone() };
            return Ok(Typed::new(ty, condition.choose(yes.finished(), no.finished())));
        }
        let pair = [yes.numeric(node.at())?, no.numeric(node.at())?];
        let ty = common_type(&pair);
        if ty.is_real() {
            let [yes, no] = pair.map(Typed::real);
            return Ok(Typed::new(ty, condition.choose(yes, no)));
        }
        Ok(Typed { ty, term: Term::Choose(condition, pair.into()) })
    }
}
