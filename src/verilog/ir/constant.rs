//! Evaluates constant expressions that call functions.

use rustc_hash::FxHashMap;

use super::{
    Action, Design, Expr, ExprKind, FunctionId, Label, Place, Statement, VariableId, VariableKind,
};
use crate::verilog::limits::{MAX_CALL_DEPTH, MAX_CONSTANT_STEPS, MAX_NESTING};
use crate::verilog::logic::{Binary, Bits, Word};
use crate::verilog::{Location, Result};

pub struct Evaluator<'a> {
    design: &'a Design,
    /// A running total, shared by all the expressions of a design.
    steps: &'a mut u64,
    /// Whether the standard requires a constant here. If not, a call that prints, or that reads
    /// what an earlier call left in a static variable, is not treated as constant.
    is_required: bool,
    /// Whether a call may write a static variable. The write is then lost, and no later call sees
    /// it.
    takes_static: bool,
    /// The elements that have been written.
    values: FxHashMap<VariableId, Vec<Option<Bits>>>,
    calls: Vec<FunctionId>,
    nesting: u32,
    at: Location,
}

/// The block that a statement leaves, if any.
type Flow = Result<Option<Label>>;

impl<'a> Evaluator<'a> {
    pub fn required(design: &'a Design, steps: &'a mut u64, at: Location) -> Self {
        let (values, calls) = Default::default();
        Self { design, steps, is_required: true, takes_static: true, values, calls, nesting: 0, at }
    }

    /// Returns the value only if evaluating the expression at run time would certainly give the
    /// same result, with no side effect.
    pub fn attempt(
        design: &Design,
        steps: &mut u64,
        expr: &Expr,
        takes_static: bool,
    ) -> Option<Bits> {
        let required =
            Evaluator { takes_static, ..Evaluator::required(design, steps, Location::default()) };
        let value = Evaluator { is_required: false, ..required }.value(expr).ok();
        value.filter(|value| value.view().is_known())
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        *self.steps += steps;
        if *self.steps > MAX_CONSTANT_STEPS {
            return Err(self.at.unsupported(format!(
                "constant functions that take over {MAX_CONSTANT_STEPS} steps; does this one end?"
            )));
        }
        Ok(())
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting > 4 * MAX_NESTING {
            return Err(self.at.unsupported("a constant function with this much nesting"));
        }
        self.nesting += 1;
        let outcome = work(self);
        self.nesting -= 1;
        outcome
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Bits> {
        self.spend(1 + u64::from(expr.width / 256))?;
        self.nested(|this| this.compute(expr))
    }

    fn compute(&mut self, expr: &Expr) -> Result<Bits> {
        Ok(match &expr.kind {
            ExprKind::Constant(bits) => bits.clone(),
            ExprKind::Read(variable, element) => match self.element(*variable, element)? {
                Some(element) => self.stored(*variable, element)?.clone(),
                None => Bits::filled(expr.width, Word::X),
            },
            ExprKind::Slice(whole, low) => self.value(whole)?.slice((*low).into(), expr.width),
            ExprKind::Unary(operator, a) => operator.of(&self.value(a)?, expr.width),
            ExprKind::Binary(operator, pair) => {
                self.spend(operator.cost(pair[0].width, pair[1].width) / 8)?;
                Binary::of(*operator, &self.value(&pair[0])?, &self.value(&pair[1])?, expr.width)
            }
            ExprKind::Choose(three) => match self.value(&three[0])?.words[0] {
                Word { unknown: 0, bits } => self.value(&three[2 - bits as usize])?,
                _ => self.folded(expr)?,
            },
            ExprKind::After(statements, value) => {
                self.run(statements)?;
                self.value(value)?
            }
            _ => self.folded(expr)?,
        })
    }

    fn folded(&mut self, expr: &Expr) -> Result<Bits> {
        match expr.rebuilt(|operand| self.value(operand).map(Expr::from))?.kind {
            ExprKind::Constant(bits) => Ok(bits),
            _ => Err(self.at.error("this must be a constant")),
        }
    }

    fn element(&mut self, variable: VariableId, element: &Expr) -> Result<Option<usize>> {
        let index = match element.constant() {
            Some(bits) => bits.view().saturated(),
            None => self.value(element)?.view().saturated(),
        };
        let count = u64::from(self.design.variable(variable).elements);
        Ok(index.filter(|&index| index < count).map(|index| index as usize))
    }

    fn not_constant(&self, variable: VariableId) -> Box<crate::verilog::Error> {
        let name = &self.design.variable(variable).name;
        self.at.error(format!("this must be a constant, but it depends on `{name}`"))
    }

    fn stored(&self, variable: VariableId, element: usize) -> Result<&Bits> {
        let Some(elements) = self.values.get(&variable) else {
            return Err(self.not_constant(variable));
        };
        match elements.get(element) {
            Some(Some(bits)) => Ok(bits),
            _ if self.is_required => Ok(&self.design.variable(variable).initial),
            _ => Err(self.not_constant(variable)),
        }
    }

    fn slot(&mut self, variable: VariableId, element: usize) -> Result<&mut Bits> {
        let declared = self.design.variable(variable);
        if !declared.kind.is_local() || declared.kind == VariableKind::Static && !self.takes_static
        {
            return Err(self.not_constant(variable));
        }
        let known = self.values.get(&variable).map_or(0, Vec::len);
        let added = (element + 1).saturating_sub(known) as u64;
        self.spend(added * (4 + u64::from(declared.initial.width / 32)))?;
        let elements = self.values.entry(variable).or_default();
        elements.resize(known.max(element + 1), None);
        let is_required = self.is_required;
        Ok(elements[element].get_or_insert_with(|| match is_required {
            true => declared.initial.clone(),
            false => Bits::filled(declared.initial.width, Word::X),
        }))
    }

    fn assign(&mut self, places: &[Place], value: &Bits) -> Result<()> {
        let mut targets = smallvec::SmallVec::<[_; 2]>::new();
        for place in places {
            let offset = self.value(&place.offset)?.view().integer(true);
            targets.push(self.element(place.variable, &place.element)?.zip(offset));
        }
        let mut low = 0;
        for (place, target) in places.iter().zip(targets) {
            if let Some((element, offset)) = target {
                self.slot(place.variable, element)?.insert(offset, &value.slice(low, place.width));
            }
            low += i64::from(place.width);
        }
        Ok(())
    }

    fn run(&mut self, statements: &[Statement]) -> Flow {
        for statement in statements {
            self.spend(1)?;
            if let Some(label) = self.nested(|this| this.statement(statement))? {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        match statement {
            Statement::Assign { places, value, is_blocking: true } => {
                let value = self.value(value)?;
                self.assign(places, &value)?;
            }
            Statement::If { branches, otherwise } => {
                for (condition, body) in branches {
                    if self.holds(condition)? {
                        return self.run(body);
                    }
                }
                return self.run(otherwise);
            }
            Statement::Loop { condition, body, step, .. } => {
                while self.holds(condition)? {
                    for part in [body, step] {
                        if let Some(label) = self.run(part)? {
                            return Ok(Some(label));
                        }
                    }
                }
            }
            Statement::Block(own, body) => return Ok(self.run(body)?.filter(|label| label != own)),
            Statement::Exit(label) => return Ok(Some(*label)),
            Statement::Call { function, inputs, outputs, .. } => {
                self.call(*function, inputs, outputs)?;
            }
            Statement::Task { task, .. } if self.is_required && task.action == Action::Stop => {
                return Err(task.at.error("a constant function stops the simulation here"));
            }
            // The standard says that a constant function ignores system tasks.
            Statement::Task { .. } if self.is_required => {}
            _ => return Err(self.at.error("this must be a constant")),
        }
        Ok(None)
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool> {
        let value = self.value(condition)?;
        if !self.is_required && !value.view().is_known() {
            return Err(self.at.error("this is unknown"));
        }
        Ok(value.is_true())
    }

    fn call(&mut self, id: FunctionId, inputs: &[Expr], outputs: &[VariableId]) -> Result<()> {
        let function = &self.design.functions[id as usize];
        let Some(body) = &function.body else {
            return Err(self.at.error("this constant calls the function that it is a part of"));
        };
        if let Some(refusal) = function.refusal.as_ref().filter(|_| !self.is_required) {
            return Err(refusal.clone());
        }
        if self.calls.len() >= MAX_CALL_DEPTH {
            return Err(self.at.unsupported(format!("calls over {MAX_CALL_DEPTH} deep")));
        }
        self.spend(function.variables.len() as u64)?;
        let inputs = inputs.iter().map(|input| self.value(input)).collect::<Result<Vec<_>>>()?;
        let owned = || function.variables.iter().copied();
        let outer = Vec::from_iter(owned().map(|each| self.values.insert(each, Vec::new())));
        for (&formal, value) in function.inputs.iter().zip(inputs) {
            *self.slot(formal, 0)? = value;
        }
        self.calls.push(id);
        if self.is_required {
            self.run(&function.initializers)?;
        }
        self.run(body)?;
        self.calls.pop();
        let results = function.outputs.iter().map(|&formal| self.stored(formal, 0).cloned());
        let results = results.collect::<Result<Vec<_>>>()?;
        for (variable, elements) in owned().zip(outer) {
            self.values.insert(variable, elements.unwrap_or_default());
        }
        for (&output, value) in outputs.iter().zip(results) {
            *self.slot(output, 0)? = value;
        }
        Ok(())
    }
}
