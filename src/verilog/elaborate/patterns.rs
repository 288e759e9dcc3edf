//! Assignment patterns: `'{a, b}`, `'{name: a, default: b}` and `'{4{a}}`.

use super::concatenations::{is_replication, joined};
use super::types::{Shape, Type};
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::Expr;
use crate::verilog::read::Part;

/// Each key, or `None` for `default`, with its value.
fn entries(pattern: Node<'_>) -> Vec<(Option<Node<'_>>, Node<'_>)> {
    let parts = Vec::from_iter(pattern.parts());
    let entry = |three: &[Part<'_>]| matches!(three, [_, Part::Word(":"), Part::Node(_)]);
    let pair = |three: &'_ [_]| match *three {
        [Part::Node(key), _, Part::Node(value)] => Some((Some(key), value)),
        [_, _, Part::Node(value)] => Some((None, value)),
        _ => None,
    };
    parts.windows(3).filter(|three| entry(three)).filter_map(pair).collect()
}

/// The value of a pattern that has nothing but a `default`.
pub fn only_default(node: Node<'_>) -> Option<Node<'_>> {
    let is_one = node.kind() == SyntaxKind::AssignPattern && node.has("default") && !node.has(",");
    node.after(":").filter(|_| is_one)
}

impl<'a> Elaborator<'a> {
    pub(super) fn pattern(&mut self, node: Node<'a>, ty: &Type) -> Result<Expr> {
        let at = node.at();
        ty.checked_width(at)?;
        // The types of the members or elements, from left to right.
        let (parts, range) = match (&ty.shape, ty.dimension()) {
            (Shape::Struct { members, .. }, _)
                if members.iter().map(|each| each.ty.bits).sum::<u64>() == ty.bits =>
            {
                (Vec::from_iter(members.iter().map(|member| member.ty.clone())), None)
            }
            (Shape::Struct { .. }, _) | (_, None) => {
                return Err(at.error("a pattern needs an array or a struct"));
            }
            (_, Some((element, range))) => (vec![element; range.count() as usize], Some(range)),
        };
        self.spend(parts.len() as u64, at)?;
        let mut default = None;
        let mut given = vec![None; parts.len()];
        if is_replication(node) {
            let (count, items) =
                (self.count(node.child(0)?, 1)? as usize, node.child(1)?.children());
            given = items
                .clone()
                .cycle()
                .take((count * items.count()).min(parts.len() + 1))
                .map(Some)
                .collect();
        } else if !node.has(":") {
            given = node.children().map(Some).collect();
        }
        for (key, value) in entries(node) {
            let Some(key) = key else {
                default = Some(value);
                continue;
            };
            if key.kind() == SyntaxKind::DataType {
                return Err(key.at().unsupported("a type as a pattern's key"));
            }
            self.spend(if range.is_none() { parts.len() as u64 / 32 } else { 0 }, at)?;
            let position = match (&ty.shape, range) {
                (_, Some(range)) => {
                    let index = self.integer(key)?;
                    let is_inside =
                        (0..range.count() as i64).contains(&index.saturating_sub(range.low()));
                    is_inside.then(|| index.abs_diff(range.left) as usize)
                }
                (Shape::Struct { members, .. }, _) => {
                    members.iter().position(|each| Some(&*each.name) == key.name())
                }
                _ => None,
            };
            let unknown =
                || key.at().error(format!("this array or struct has no {}", key.excerpt()));
            given[position.ok_or_else(unknown)?] = Some(value);
        }
        if given.len() != parts.len() {
            return Err(at.error(format!("this pattern needs {} values", parts.len())));
        }
        let value = |(given, ty): (Option<Node<'a>>, &Type)| match (given, default) {
            (Some(value), _) => self.assigned(value, ty),
            (None, Some(value)) => self.default_for(value, ty),
            (None, None) => Err(at.error("this pattern leaves out a member or an element")),
        };
        joined(given.into_iter().zip(&parts).map(value).collect::<Result<_>>()?, at)
    }

    /// A `default` applies recursively inside unpacked arrays and structs, unless its value has
    /// their type.
    pub(super) fn default_for(&mut self, value: Node<'a>, ty: &Type) -> Result<Expr> {
        let is_nested = ty.is_unpacked() || matches!(ty.shape, Shape::Struct { .. });
        if !is_nested
            || value.kind() == SyntaxKind::AssignPattern && !matches!(ty.shape, Shape::Array { .. })
        {
            return self.assigned(value, ty);
        }
        let own = if value.kind() == SyntaxKind::AssignPattern {
            None
        } else {
            Some(self.type_of(value)?)
        };
        let is_struct = |ty: &Type| matches!(ty.shape, Shape::Struct { .. });
        match (&ty.shape, own) {
            (_, None) => self.assigned(value, ty),
            (_, Some(own)) if own.is_laid_out_as(ty) && is_struct(&own) == is_struct(ty) => {
                self.assigned(value, ty)
            }
            (Shape::Array { element, range, .. }, _) => Ok(self
                .nested(value, |this| this.default_for(value, element))?
                .repeat(range.count() as u32)),
            (Shape::Struct { members, is_packed: false, .. }, _) => {
                let each = members
                    .iter()
                    .map(|each| self.nested(value, |this| this.default_for(value, &each.ty)));
                joined(each.collect::<Result<_>>()?, value.at())
            }
            // Tools differ on whether a packed struct takes the value whole, or each member does.
            _ => match self.assigned(value, ty)? {
                uniform if uniform.is_uniform() => Ok(uniform),
                _ => Err(value.at().unsupported(
                    "a `default` for a packed struct, unless all its bits are the same",
                )),
            },
        }
    }
}
