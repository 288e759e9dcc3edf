//! Concatenation, replication and streaming.

use super::references::Reference;
use super::scope::Symbol;
use super::typed::{Term, Typed};
use super::types::{Shape, Type, checked_width};
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::ir::Expr;
use crate::verilog::read::Part;

pub fn is_stream(node: Node<'_>) -> bool {
    node.has("<<") || node.has(">>")
}

/// `{count{...}}`, or the same in a pattern.
pub fn is_replication(node: Node<'_>) -> bool {
    node.children().count() == 2 && !node.has(",") && !node.has(":") && !is_stream(node)
}

/// A stream's block size, if it gives one, and its items.
pub fn stream_parts(node: Node<'_>) -> (Option<Node<'_>>, Vec<Node<'_>>) {
    let size = match node.parts().nth(2) {
        Some(Part::Node(size)) => Some(size),
        _ => None,
    };
    (size, node.children().skip(size.iter().len()).collect())
}

/// Concatenates the parts, with the first as the most significant.
pub fn joined(parts: Vec<Expr>, at: Location) -> Result<Expr> {
    checked_width(parts.iter().map(|part| u64::from(part.width)).sum(), at)?;
    Ok(Expr::concat(parts.into_iter().rev()))
}

impl<'a> Elaborator<'a> {
    pub(super) fn concatenation(&mut self, node: Node<'a>, target: Option<&Type>) -> Result<Typed> {
        let at = node.at();
        if is_stream(node) {
            return self.stream(node);
        }
        if is_replication(node) {
            let (count, part) = (self.count(node.child(0)?, 0)?, self.typed(node.child(1)?)?);
            checked_width(u64::from(count) * part.ty.bits, at)?;
            let count = if part.ty.bits == 0 { 0 } else { count };
            return Ok(Typed::unsigned(part.finished().repeat(count)));
        }
        if let Some(ty @ Type { shape: Shape::Array { element, is_packed: false, .. }, .. }) =
            target
        {
            return self.array_concatenation(node, ty, element);
        }
        let part = |item: Node<'a>| match self.typed(item)? {
            nothing if nothing.ty.bits == 0 => Ok(nothing.finished()),
            text if matches!(text.ty.shape, Shape::Text) => {
                let text = text.finished();
                Ok(if text == Expr::number(8, 0) && node.children().count() > 1 {
                    Expr::number(0, 0)
                } else {
                    text
                })
            }
            typed => Ok(typed.integral(item.at())?.finished()),
        };
        joined(node.children().map(part).collect::<Result<_>>()?, at).map(Typed::unsigned)
    }

    /// An unpacked array concatenation, in which each item is an element or an array of elements.
    fn array_concatenation(&mut self, node: Node<'a>, ty: &Type, element: &Type) -> Result<Typed> {
        let part = |item: Node<'a>| {
            let typed = self.typed_for(item, Some(element))?;
            match &typed.ty.shape {
                Shape::Array { element: own, is_packed: false, .. }
                    if own.is_laid_out_as(element) =>
                {
                    Ok(typed.finished())
                }
                _ => typed.converted(element, item.at()),
            }
        };
        let value = joined(node.children().map(part).collect::<Result<_>>()?, node.at())?;
        if u64::from(value.width) != ty.bits {
            return Err(node.at().error("this has the wrong number of elements for its array"));
        }
        Ok(Typed::new(ty.clone(), value))
    }

    fn stream(&mut self, node: Node<'a>) -> Result<Typed> {
        if node.has("with") {
            return Err(node.at().unsupported("`with` in a streaming concatenation"));
        }
        let part = |item| Ok(self.typed(item)?.finished());
        let value =
            joined(stream_parts(node).1.into_iter().map(part).collect::<Result<_>>()?, node.at())?;
        let value = self.reordered(node, value, true)?;
        Ok(Typed { ty: Type::vector(value.width, false), term: Term::Stream(value) })
    }

    /// Reverses the order of the blocks for `<<`. Packing cuts the blocks from the least
    /// significant bit up, and unpacking is the inverse.
    pub(super) fn reordered(&mut self, stream: Node<'a>, value: Expr, packs: bool) -> Result<Expr> {
        if stream.has(">>") {
            return Ok(value);
        }
        let size = match stream_parts(stream).0 {
            None => 1,
            Some(size) => match self.reference(size)? {
                Reference::Symbol(Symbol::Type(ty)) => ty.checked_width(size.at())?,
                _ => self.count(size, 1)?,
            },
        };
        let (mut before, width) = (Vec::new(), value.width);
        self.spend(u64::from(width / size) * u64::from(2 + width / 4096), stream.at())?;
        let value = self.shared(value, &mut before, stream.at());
        let mut blocks = Vec::from_iter((0..width).step_by(size as usize).map(|done| {
            let count = size.min(width - done);
            value.clone().slice(if packs { done } else { width - done - count }, count)
        }));
        if packs {
            blocks.reverse();
        }
        Ok(Expr::after(before, Expr::concat(blocks)))
    }
}

pub fn is_plain_concatenation(node: Node<'_>) -> bool {
    node.kind() == SyntaxKind::ConcatExpr && !is_stream(node) && !is_replication(node)
}
