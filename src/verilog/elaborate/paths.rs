//! A variable or a value with its indexes, part-selects and members, like `m[i].field[3:0]`.

use super::scope::Signal;
use super::typed::Typed;
use super::types::{Member, Range, Shape, Type};
use super::{Elaborator, Location, Node, Result};
use crate::verilog::ir::{Expr, Place, Statement};
use crate::verilog::logic::{Binary, Unary};

pub struct Path {
    pub ty: Type,
    pub root: Root,
    steps: Vec<Step>,
    /// Statements that must run before its indexes are evaluated.
    pub before: Vec<Statement>,
    at: Location,
}

pub enum Root {
    /// While unpacked dimensions remain, `element` is the first element of the selected sub-array.
    Variable {
        signal: Signal,
        element: Expr,
    },
    Value(Expr),
}

/// A select of bits from the result of the previous step.
struct Step {
    offset: Expr,
    width: u32,
    /// The width of one selected element. An element is either wholly in range or wholly out of it.
    unit: u32,
    /// The width of what it selects from.
    outer_width: u32,
}

impl Path {
    pub fn signal(signal: Signal, at: Location) -> Self {
        let (ty, root) = (signal.ty.clone(), Root::Variable { signal, element: Expr::index(0) });
        Self { ty, root, steps: Vec::new(), before: Vec::new(), at }
    }

    pub fn value(typed: Typed, at: Location) -> Self {
        let (ty, root) = (typed.ty.clone(), Root::Value(typed.finished()));
        Self { ty, root, steps: Vec::new(), before: Vec::new(), at }
    }

    /// Whether it selects several elements of an unpacked array.
    fn is_array(&self) -> bool {
        matches!(&self.root, Root::Variable { signal, .. } if !signal.is_argument)
            && matches!(self.ty.shape, Shape::Array { is_packed: false, .. })
            && self.steps.is_empty()
    }

    pub fn member(mut self, Member { ty, low, .. }: Member) -> Self {
        let (offset, width) = (Expr::index(low.into()), ty.width());
        self.steps.push(Step { offset, width, unit: width, outer_width: self.ty.width() });
        Self { ty, ..self }
    }

    /// The indexes of the selected elements, in the order of the flat value, and the width of one.
    fn elements(&self, first: &Expr) -> Result<(Vec<Expr>, u32)> {
        let width =
            self.steps.first().map_or(self.ty.checked_width(self.at)?, |step| step.outer_width);
        if !self.is_array() {
            return Ok((vec![first.clone()], width));
        }
        let each =
            self.ty.element_order().into_iter().map(|index| first.clone().plus(Expr::index(index)));
        Ok((each.collect(), self.ty.unpacked().1.width()))
    }

    /// The current value. The caller must run [`before`](Self::before) first.
    pub fn current(&self) -> Result<Typed> {
        let (whole, is_whole) = match &self.root {
            Root::Value(value) => (value.clone(), true),
            Root::Variable { signal, element } => {
                let (elements, width) = self.elements(element)?;
                let each =
                    elements.into_iter().map(|element| Expr::read(signal.variable, element, width));
                (Expr::concat(each), signal.ty.bits == self.ty.bits && element.fixed() == Some(0))
            }
        };
        let value = self
            .steps
            .iter()
            .fold(whole, |value, step| value.select(step.offset.clone(), step.width));
        // An out-of-range read of a two-state array gives 0.
        let is_known = is_whole && self.steps.is_empty();
        let value = match self.ty.is_four_state || is_known {
            true => value,
            false => value.unary(Unary::Known, self.ty.width()),
        };
        Ok(Typed::new(self.ty.clone(), value))
    }

    /// The places that a write goes to, least significant first. `None` if it is not a variable.
    pub fn places(&self) -> Result<Option<Vec<Place>>> {
        let Root::Variable { signal: Signal { variable, .. }, element } = &self.root else {
            return Ok(None);
        };
        let (elements, width) = self.elements(element)?;
        let place = |element, offset, width| Place { variable: *variable, element, offset, width };
        let Some((last, outer)) = self.steps.split_last() else {
            return Ok(Some(
                elements.into_iter().map(|each| place(each, Expr::index(0), width)).collect(),
            ));
        };
        if outer.is_empty() {
            return Ok(Some(vec![place(element.clone(), last.offset.clone(), last.width)]));
        }
        // An out-of-range write to an inner dimension must not spill into the neighbouring element.
        let inside = |offset: Expr, width: u32, outer_width: u32| {
            offset.within((outer_width + 1).saturating_sub(width))
        };
        let base =
            (outer.iter().map(|step| inside(step.offset.clone(), step.width, step.outer_width)))
                .fold(Expr::index(0), Expr::plus);
        let is_inside = inside(last.offset.clone(), last.width, last.outer_width).fixed().is_some();
        let unit = if is_inside { last.width } else { last.unit };
        let part = |low: u32| {
            let offset =
                inside(last.offset.clone().plus(Expr::index(low.into())), unit, last.outer_width);
            place(element.clone(), base.clone().plus(offset), unit)
        };
        Ok(Some((0..last.width).step_by(unit as usize).map(part).collect()))
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn read(&mut self, path: Path) -> Result<Typed> {
        if path.is_array() {
            self.spend(
                path.ty.checked_width(path.at).map(|_| 3 * path.ty.element_count())?,
                path.at,
            )?;
        }
        Ok(path.current()?.after(path.before))
    }

    /// Lowers an index to a 64-bit expression without side effects, which is safe to duplicate.
    fn index(&mut self, node: Node<'a>, before: &mut Vec<Statement>) -> Result<Expr> {
        let typed = self.integral(node)?;
        let is_signed = typed.ty.is_signed;
        let mut index = match typed.finished() {
            narrow if narrow.width <= 32 => narrow.resized(64, is_signed),
            wide => wide.unary(Unary::Index { is_signed }, 64),
        };
        if index.has_effects() {
            index = self.shared(index, before, node.at());
        }
        Ok(index)
    }

    /// Applies the index or part-select in `node`.
    pub(super) fn select(&mut self, mut path: Path, node: Node<'a>) -> Result<Path> {
        let (at, first, second) = (node.at(), node.child(1)?, node.children().nth(2));
        if matches!(path.ty.shape, Shape::Text) {
            return Err(at.unsupported("an index into a string"));
        }
        let (element, range) =
            path.ty.dimension().ok_or_else(|| at.error("this has no elements to select"))?;
        // The lowest index that is selected, and the range of the result.
        let (lowest, part) = match second {
            None => (self.index(first, &mut path.before)?, None),
            Some(right) if node.has(":") => {
                let part = self.range_between(first, right)?;
                if part.count() > 1
                    && range.count() > 1
                    && part.is_ascending() != range.is_ascending()
                    && !self.context.is_dead
                {
                    return Err(at.error(
                        "this part-select runs in the opposite direction to the declared range",
                    ));
                }
                (Expr::index(part.low()), Some(part))
            }
            Some(count) => {
                let last = i64::from(self.count(count, 1)?) - 1;
                let start = self.index(first, &mut path.before)?;
                let part = if range.is_ascending() {
                    Range { left: 0, right: last }
                } else {
                    Range { left: last, right: 0 }
                };
                (if node.has("-:") { start.plus(Expr::index(-last)) } else { start }, Some(part))
            }
        };
        let (count, is_array) = (part.map_or(1, Range::count), path.is_array());
        let ty = match part {
            None => element.clone(),
            Some(part) => element.clone().array(part, !path.ty.is_unpacked()),
        };
        if let (Root::Variable { signal, element: first }, true) = (&mut path.root, is_array) {
            let mut position = lowest.plus(Expr::index(-range.low()));
            let is_outermost = signal.ty.bits == path.ty.bits && first.fixed() == Some(0);
            if !is_outermost {
                position = position.within((range.count() + 1).saturating_sub(count) as u32);
                if part.is_some() && position.fixed().is_none() {
                    return Err(
                        at.unsupported("a slice of an inner array that may be out of range")
                    );
                }
            }
            *first = first.clone().plus(position.times(element.element_count() as u32));
        } else {
            let position = match range.is_ascending() {
                true => {
                    Expr::index(range.right - (count as i64 - 1)).with(Binary::Subtract, lowest)
                }
                false => lowest.plus(Expr::index(-range.right)),
            };
            let (width, unit, outer_width) =
                (ty.checked_width(at)?, element.width(), path.ty.width());
            self.spend(if path.steps.is_empty() { 0 } else { count }, at)?;
            path.steps.push(Step { offset: position.times(unit), width, unit, outer_width });
        }
        Ok(Path { ty, at, ..path })
    }
}
