//! Assignments of every kind, and what may be their target.

use super::concatenations::{is_plain_concatenation, is_stream, stream_parts};
use super::paths::{Path, Root};
use super::patterns::only_default;
use super::scope::Signal;
use super::typed::Typed;
use super::types::{Type, checked_width};
use super::{Elaborator, Location, Node, Result, SyntaxKind, operators};
use crate::verilog::ir::{Direction, Expr, Place, Statement, Trigger, VariableKind};
use crate::verilog::logic::{Resolution, Unary};

pub fn is_assignment(operator: &str) -> bool {
    matches!(
        operator,
        "=" | "+="
            | "-="
            | "*="
            | "/="
            | "%="
            | "&="
            | "|="
            | "^="
            | "<<="
            | ">>="
            | "<<<="
            | ">>>="
    )
}

pub struct Target {
    pub ty: Type,
    /// The parts of a concatenation, least significant first.
    pub paths: Vec<Path>,
    pub before: Vec<Statement>,
    at: Location,
}

impl Target {
    pub fn of(mut path: Path, at: Location) -> Self {
        Self {
            ty: path.ty.clone(),
            before: std::mem::take(&mut path.before),
            paths: vec![path],
            at,
        }
    }

    pub fn signal(signal: &Signal, at: Location) -> Self {
        Self::of(Path::signal(signal.clone(), at), at)
    }

    pub fn current(&self) -> Result<Typed> {
        let parts = self.paths.iter().map(|path| Ok(path.current()?.finished()));
        Ok(Typed::new(self.ty.clone(), Expr::concat(parts.collect::<Result<Vec<_>>>()?)))
    }

    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.paths.iter().filter_map(|path| match &path.root {
            Root::Variable { signal, .. } => Some(signal),
            Root::Value(_) => None,
        })
    }

    pub fn places(&self) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        for path in &self.paths {
            places
                .extend(path.places()?.ok_or_else(|| self.at.error("this cannot be assigned to"))?);
        }
        Ok(places)
    }
}

impl<'a> Elaborator<'a> {
    pub(super) fn target(&mut self, node: Node<'a>) -> Result<Target> {
        let (at, is_stream) = (node.at(), node.kind() == SyntaxKind::ConcatExpr && is_stream(node));
        if !is_plain_concatenation(node) && !is_stream {
            let reference = self.reference(node)?;
            let target = Target::of(self.path_of(reference, node)?, at);
            if target.signals().next().is_none() {
                return Err(at.error("this cannot be assigned to"));
            }
            let is_input = |signal: &&Signal| {
                signal.direction == Some(Direction::Input) && !signal.is_argument
            };
            if let Some(input) = target.signals().find(is_input) {
                let name = &self.design.variable(input.variable).name;
                return Err(at.error(format!("`{name}` is an input, so it cannot be driven here")));
            }
            target.ty.checked_width(at)?;
            self.spend(3 * target.ty.element_count(), at)?;
            return Ok(target);
        }
        let (mut paths, mut before) = (Vec::new(), Vec::new());
        let items = if is_stream { stream_parts(node).1 } else { node.children().collect() };
        for item in items.into_iter().rev() {
            if item.kind() == SyntaxKind::ConcatExpr && !is_plain_concatenation(item) {
                return Err(item.unsupported());
            }
            let inner = self.nested(item, |this| this.target(item))?;
            if inner.ty.is_real() || inner.ty.is_unpacked() && !is_stream {
                return Err(item.at().error("only packed values can be concatenated"));
            }
            paths.extend(inner.paths);
            before.extend(inner.before);
        }
        if paths.is_empty() {
            return Err(at.error("this has zero width"));
        }
        let width = checked_width(paths.iter().map(|path| path.ty.bits).sum(), at)?;
        Ok(Target { ty: Type::vector(width, false), paths, before, at })
    }

    /// Converts `value` to the type of the target `node`, which may be a streaming concatenation.
    pub(super) fn value_for(&mut self, node: Node<'a>, ty: &Type, value: Typed) -> Result<Expr> {
        if node.kind() != SyntaxKind::ConcatExpr || !is_stream(node) {
            return value.converted(ty, node.at());
        }
        let narrow = || {
            node.at().error("this streaming concatenation is wider than the value assigned to it")
        };
        let spare = value.ty.width().checked_sub(ty.width()).ok_or_else(narrow)?;
        self.reordered(node, value.finished().slice(spare, ty.width()), false)
    }

    /// `value` must already have the target's type.
    fn store(
        &mut self,
        mut target: Target,
        mut value: Expr,
        is_blocking: bool,
    ) -> Result<Vec<Statement>> {
        let mut statements = std::mem::take(&mut target.before);
        if target.ty.is_four_state && target.paths.iter().any(|path| !path.ty.is_four_state) {
            let (whole, mut end) = (self.shared(value, &mut statements, target.at), 0);
            value = Expr::concat(target.paths.iter().map(|Path { ty, .. }| {
                end += ty.width();
                let part = whole.clone().slice(end - ty.width(), ty.width());
                if ty.is_four_state { part } else { part.unary(Unary::Known, ty.width()) }
            }));
        }
        statements.push(Statement::Assign { places: target.places()?, value, is_blocking });
        Ok(statements)
    }

    /// A procedural assignment.
    pub(super) fn write(
        &mut self,
        target: Target,
        value: Expr,
        is_blocking: bool,
    ) -> Result<Vec<Statement>> {
        for signal in target.signals() {
            let variable = self.design.variable(signal.variable);
            if matches!(variable.kind, VariableKind::Net { .. }) {
                let name = &variable.name;
                return Err(target
                    .at
                    .error(format!("`{name}` is a net, so only `assign` or a port can drive it")));
            }
            if variable.kind.is_local() && !is_blocking {
                return Err(target.at.unsupported(
                    "`<=` to an automatic variable, or to one of a function or task",
                ));
            }
        }
        self.store(target, value, is_blocking)
    }

    /// A continuous assignment.
    pub(super) fn drive(&mut self, target: Target, value: Expr, at: Location) -> Result<()> {
        let is_supply = |signal: &Signal| {
            let kind = self.design.variable(signal.variable).kind;
            matches!(kind, VariableKind::Net { resolution: Resolution::Supply, .. })
        };
        if target.signals().any(is_supply) {
            return Err(at.unsupported("a driver on a supply net"));
        }
        let body = self.store(target, value, true)?;
        self.add_process(Trigger::Continuous, body, at);
        Ok(())
    }

    /// The target and the new value of `a = b`, `a <= b`, `a += b` or `a++`.
    pub(super) fn assignment(&mut self, node: Node<'a>) -> Result<(Target, Expr)> {
        let left = node.child(0)?;
        let target = self.target(left)?;
        let value = self.new_value(node, &target.ty, || target.current())?;
        let value = self.value_for(left, &target.ty, value)?;
        Ok((target, value))
    }

    pub(super) fn new_value(
        &mut self,
        node: Node<'a>,
        ty: &Type,
        current: impl FnOnce() -> Result<Typed>,
    ) -> Result<Typed> {
        // The right-hand side, without its delay if it has one.
        let right = || {
            node.child(1).map(|right| {
                right
                    .children()
                    .last()
                    .filter(|_| right.kind() == SyntaxKind::TimedExpr)
                    .unwrap_or(right)
            })
        };
        match node.word() {
            "=" | "<=" => self.typed_for(right()?, Some(ty)),
            step @ ("++" | "--") => {
                operators::apply(&step[1..], current()?, Typed::int(1), node.at())
            }
            compound if is_assignment(compound) => {
                let operand = self.typed(right()?)?;
                if operand.ty.is_real() && !ty.is_real() {
                    return Err(node.at().unsupported(format!(
                        "`{compound}` of a real number to an integer, which tools round differently"
                    )));
                }
                operators::apply(&compound[..compound.len() - 1], current()?, operand, node.at())
            }
            _ => Err(node.at().error("this must be an assignment")),
        }
    }

    /// An assignment, `++` or `--` that is used as a value inside an expression.
    pub(super) fn assignment_value(&mut self, node: Node<'a>) -> Result<Typed> {
        let (mut target, value) = self.assignment(node)?;
        let (mut statements, ty) = (std::mem::take(&mut target.before), target.ty.clone());
        let result = self.temporary(ty.width(), node.at());
        let (kept, stored) = match node.kind() {
            SyntaxKind::PostfixExpr => (target.current()?.finished(), value),
            _ => (value, self.design.read(result)),
        };
        statements.push(self.design.set(result, kept));
        statements.extend(self.write(target, stored, true)?);
        Ok(Typed::new(ty, Expr::after(statements, self.design.read(result))))
    }

    /// Applies a declaration's initial value at power-on. For a net, that is a continuous
    /// assignment.
    pub(super) fn initialize(&mut self, signal: &Signal, node: Node<'a>) -> Result<()> {
        let (at, target) = (node.at(), Target::signal(signal, node.at()));
        let (ranges, element) = signal.ty.unpacked();
        let variable = signal.variable as usize;
        let is_net = matches!(self.design.variables[variable].kind, VariableKind::Net { .. });
        // An array that is too large to be one value can still be filled.
        let fill = only_default(node)
            .filter(|fill| !ranges.is_empty() && !is_net && fill.kind() == SyntaxKind::Literal);
        let value = match fill {
            Some(fill) => self.default_for(fill, element)?,
            None => self.assigned(node, &signal.ty)?,
        };
        match value.constant() {
            _ if is_net => return self.drive(target, value, at),
            Some(bits) if ranges.is_empty() || fill.is_some() => {
                self.design.variables[variable].initial = bits.clone();
                self.design.preset.insert(signal.variable);
            }
            _ => {
                self.spend(3 * signal.ty.element_count(), at)?;
                let body = self.write(target, value, true)?;
                self.add_process(Trigger::Initializer, body, at);
            }
        }
        Ok(())
    }
}
