//! Elaborates the syntax of an expression into a [`Typed`].

use super::references::Reference;
use super::scope::Symbol;
use super::typed::Typed;
use super::types::{Type, checked_width};
use super::{Elaborator, Node, Result, SyntaxKind, literals};
use crate::verilog::ir::Expr;
use crate::verilog::logic::Unary;

impl<'a> Elaborator<'a> {
    pub(super) fn typed(&mut self, node: Node<'a>) -> Result<Typed> {
        self.typed_for(node, None)
    }

    /// `target` is the type that the value is assigned to. An assignment pattern takes its type
    /// from that.
    pub(super) fn typed_for(&mut self, node: Node<'a>, target: Option<&Type>) -> Result<Typed> {
        use SyntaxKind::*;
        let typed = self.nested(node, |this| match node.kind() {
            // The parser wraps the name in a delay like `#DELAY` in a literal node.
            Literal if node.children().next().is_some() => this.typed(node.child(0)?),
            Literal => literals::literal(node),
            // For `min:typ:max`, use the typical value.
            ParenExpr => this.typed_for(node.child(usize::from(node.has(":")))?, target),
            NameExpr if node.word().starts_with('$') => this.system_function(node, &[], node),
            NameExpr | ScopedExpr | MemberExpr | SelectExpr => match this.reference(node)? {
                Reference::Symbol(Symbol::Subroutine(id)) => this.call_value(id, &[], node),
                other => this.path_of(other, node).and_then(|path| this.read(path)),
            },
            CallExpr => this.call(node),
            PrefixExpr | PostfixExpr if node.has("++") || node.has("--") => {
                this.assignment_value(node)
            }
            PrefixExpr => this.unary(node),
            BinaryExpr => this.binary(node),
            CondExpr => this.conditional(node, target),
            InsideExpr => this.inside(node),
            ConcatExpr => this.concatenation(node, target),
            CastExpr => this.cast(node),
            AssignPattern => {
                let untyped = || {
                    node.at().unsupported(
                        "an assignment pattern whose type is not clear from its context",
                    )
                };
                let ty = target.ok_or_else(untyped)?;
                Ok(Typed::new(ty.clone(), this.pattern(node, ty)?))
            }
            _ => Err(node.unsupported()),
        })?;
        if typed.ty.bits > 64 {
            self.spend(typed.ty.bits / 64, node.at())?;
        }
        Ok(typed)
    }

    pub(super) fn numeric(&mut self, node: Node<'a>) -> Result<Typed> {
        self.typed(node)?.numeric(node.at())
    }

    pub(super) fn integral(&mut self, node: Node<'a>) -> Result<Typed> {
        self.typed(node)?.integral(node.at())
    }

    pub(super) fn assigned(&mut self, node: Node<'a>, ty: &Type) -> Result<Expr> {
        let typed = self.typed_for(node, Some(ty))?;
        self.spend(ty.bits.min(1 << 20) / 64, node.at())?;
        typed.converted(ty, node.at())
    }

    /// The expression's truth value, as one bit.
    pub(super) fn condition(&mut self, node: Node<'a>) -> Result<Expr> {
        Ok(self.numeric(node)?.truth())
    }

    pub(super) fn constant_condition(&mut self, node: Node<'a>) -> Result<bool> {
        let condition = self.condition(node)?;
        Ok(self.evaluate(&condition, node.at())?.is_true())
    }

    /// Evaluates a constant expression. A real number is rounded.
    pub(super) fn integer(&mut self, node: Node<'a>) -> Result<i64> {
        let typed = self.numeric(node)?;
        let is_signed = typed.ty.is_signed;
        let value = match typed.ty.is_real() {
            true => typed.finished().unary(Unary::FromReal, 64),
            false => typed.finished(),
        };
        let value = self.evaluate(&value, node.at())?.view().integer(is_signed);
        value.ok_or_else(|| node.at().error("this must be a known number of at most 64 bits"))
    }

    /// Evaluates a constant width or repeat count, which must be at least `least`.
    pub(super) fn count(&mut self, node: Node<'a>, least: i64) -> Result<u32> {
        match self.integer(node)? {
            count if count < least => {
                Err(node.at().error(format!("this is {count}, but must be at least {least}")))
            }
            count => checked_width(count as u64, node.at()),
        }
    }

    fn cast(&mut self, node: Node<'a>) -> Result<Typed> {
        let (kind, operand, at) = (node.child(0)?, node.child(1)?, node.at());
        if matches!(kind.word(), "signed" | "unsigned") {
            return Ok(self.integral(operand)?.with_sign(kind.has("signed")));
        }
        let ty = match self.reference(kind)? {
            Reference::Symbol(Symbol::Type(ty)) => ty,
            _ => {
                let (width, value) = (self.count(kind, 1)?, self.integral(operand)?);
                let ty = Type::vector(width, value.ty.is_signed);
                return Ok(Typed::new(ty.clone(), value.converted(&ty, at)?));
            }
        };
        let mut value = self.typed_for(operand, Some(&ty))?;
        if value.ty.is_unpacked() || ty.is_unpacked() {
            if value.ty.bits != ty.bits {
                return Err(
                    at.error("an array or struct can be cast only to a type of the same width")
                );
            }
            value.ty = Type {
                is_four_state: value.ty.is_four_state,
                is_signed: value.ty.is_signed,
                ..ty.clone()
            };
        }
        Ok(Typed::new(ty.clone(), value.converted(&ty, at)?))
    }
}
