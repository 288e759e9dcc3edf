//! Inlines calls, unrolls loops and folds constants. Afterwards no expression holds a statement.

mod calls;
mod loops;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::whole_assignment;
use crate::verilog::ir::{
    Action, Design, Expr, ExprKind, FunctionId, Label, Place, Process, Statement, Trigger,
    Variable, VariableId,
};
use crate::verilog::limits::{MAX_ELABORATED, MAX_NESTING};
use crate::verilog::logic::Bits;
use crate::verilog::{Location, Result};

/// The limit on tracked values. Each branch copies them all, so it is kept small.
const MAX_KNOWN: usize = 64;

/// The tracked variables whose values are known at some point of a process.
type Known = FxHashMap<VariableId, Bits>;

pub struct Simplifier<'a> {
    design: &'a mut Design,
    storage: &'a [VariableId],
    /// The wires that may turn out to be constant. `constants` has those that did.
    candidates: FxHashSet<VariableId>,
    constants: Known,
    /// Loop counters. Local variables are tracked too.
    counters: FxHashSet<VariableId>,
    /// `None` in unreachable code, such as after an exit.
    known: Option<Known>,
    /// Each open block, with what is known at all the exits from it so far.
    blocks: Vec<(Label, Option<Known>)>,
    calls: Vec<FunctionId>,
    /// A recursive call's own copies of its variables.
    copies: FxHashMap<VariableId, VariableId>,
    /// The loops that are too long to unroll.
    long_loops: FxHashSet<Location>,
    /// The variables of the loops and calls that are being expanded.
    active: Vec<VariableId>,
    is_wire: bool,
    /// False for code that runs only at power-on, which is not worth unrolling or folding.
    runs_often: bool,
    work: u64,
    most_work: u64,
    constant_steps: u64,
    nesting: u32,
    at: Location,
}

fn meet(a: Option<Known>, b: Option<Known>) -> Option<Known> {
    let (mut a, b) = match (a, b) {
        (Some(a), Some(b)) => (a, b),
        (a, b) => return a.or(b),
    };
    a.retain(|variable, value| b.get(variable) == Some(value));
    Some(a)
}

impl<'a> Simplifier<'a> {
    pub fn new(
        design: &'a mut Design,
        storage: &'a [VariableId],
        candidates: FxHashSet<VariableId>,
    ) -> Self {
        Self {
            design,
            storage,
            candidates,
            constants: Known::default(),
            counters: FxHashSet::default(),
            known: None,
            blocks: Vec::new(),
            calls: Vec::new(),
            copies: FxHashMap::default(),
            long_loops: FxHashSet::default(),
            active: Vec::new(),
            is_wire: false,
            runs_often: false,
            work: 0,
            most_work: MAX_ELABORATED,
            constant_steps: 0,
            nesting: 0,
            at: Location::default(),
        }
    }

    pub fn run(mut self) -> Result<()> {
        let mut processes =
            Vec::from_iter(std::mem::take(&mut self.design.processes).into_iter().map(Some));
        // Wires come first, so that their constants reach every block.
        for is_wire in [true, false] {
            for slot in &mut processes {
                if let Some(process) =
                    slot.take_if(|each| matches!(each.trigger, Trigger::Continuous) == is_wire)
                {
                    *slot = self.process(process)?;
                }
            }
        }
        self.design.processes = processes.into_iter().flatten().collect();
        Ok(())
    }

    /// `None` if it only drives a wire with a constant.
    fn process(&mut self, Process { mut trigger, body, at }: Process) -> Result<Option<Process>> {
        (self.at, self.known) = (at, Some(Known::default()));
        self.runs_often = !trigger.is_power_on();
        self.is_wire = matches!(trigger, Trigger::Continuous);
        self.counters.clear();
        self.find_counters(&body);
        let watched: Vec<&mut Expr> = match &mut trigger {
            Trigger::Edges(edges) => edges.iter_mut().map(|edge| &mut edge.signal).collect(),
            Trigger::Combinational { listed, .. } => listed.iter_mut().flatten().collect(),
            _ => Vec::new(),
        };
        for signal in watched {
            if signal.has_effects() {
                return Err(at.unsupported("a call in a sensitivity list"));
            }
            *signal = self.expr(signal, &mut Vec::new())?;
        }
        let process = Process { trigger, body: self.body(&body)?, at };
        if let Some((wire, value)) = whole_assignment(self.design, &process)
            && let Some(value) = value.constant().filter(|_| self.candidates.contains(&wire))
        {
            self.design.variables[wire as usize].initial = value.clone();
            self.constants.insert(wire, value.clone());
            return Ok(None);
        }
        Ok(Some(process))
    }

    fn renamed(&self, variable: VariableId) -> VariableId {
        let copy = if self.copies.is_empty() { None } else { self.copies.get(&variable) };
        *copy.or(self.storage.get(variable as usize)).unwrap_or(&variable)
    }

    /// Only inlined calls count against the limit. Code outside them raises it by as much as it
    /// uses.
    fn spend(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.calls.is_empty() {
            self.most_work += work;
        }
        if self.work > self.most_work || self.nesting > 8 * MAX_NESTING {
            return Err(self.at.unsupported(format!(
                "calls that expand to over {MAX_ELABORATED} operators in total"
            )));
        }
        Ok(())
    }

    /// Simplifies an expression, and moves the statements inside it to `out`.
    fn expr(&mut self, expr: &Expr, out: &mut Vec<Statement>) -> Result<Expr> {
        self.spend(1 + u64::from(expr.width / 64))?;
        self.nesting += 1;
        let simpler = self.simpler(expr, out);
        self.nesting -= 1;
        simpler
    }

    fn simpler(&mut self, expr: &Expr, out: &mut Vec<Statement>) -> Result<Expr> {
        match &expr.kind {
            ExprKind::Read(variable, element) => {
                let (variable, element) = (self.renamed(*variable), self.expr(element, out)?);
                let known = self
                    .known
                    .as_ref()
                    .and_then(|known| known.get(&variable))
                    .or(self.constants.get(&variable));
                if let Some(value) = known.filter(|_| element.fixed() == Some(0)) {
                    return Ok(value.clone().into());
                }

                Ok(Expr::read(variable, element, expr.width))
            }
            ExprKind::After(statements, value) => {
                self.statements(statements, out)?;
                self.expr(value, out)
            }
            ExprKind::Random => {
                let drawn = self.design.add(Variable::temporary(Bits::number(32, 0), self.at));
                out.push(self.design.set(drawn, expr.clone()));
                Ok(self.design.read(drawn))
            }
            ExprKind::Choose(three) => self.choose(three, out),
            _ => expr.rebuilt(|operand| self.expr(operand, out)),
        }
    }

    /// Only the selected arm has its side effects, or both arms if the condition is unknown.
    fn choose(
        &mut self,
        [condition, yes, no]: &[Expr; 3],
        out: &mut Vec<Statement>,
    ) -> Result<Expr> {
        let mut condition = self.expr(condition, out)?;
        if let Some(level) = condition.constant().and_then(|bits| bits.view().saturated()) {
            return self.expr(if level == 1 { yes } else { no }, out);
        }
        let mut guarded = Vec::new();
        let mut arm = |arm| {
            let (known, mut effects) = (self.known.clone(), Vec::new());
            let value = self.expr(arm, &mut effects);
            self.known = meet(self.known.take(), known);
            guarded.push(effects);
            value
        };
        let (yes, no) = (arm(yes)?, arm(no)?);
        if guarded.iter().any(|effects| !effects.is_empty()) {
            let held = self.design.add(Variable::temporary(Bits::number(1, 0), self.at));
            out.push(self.design.set(held, condition));
            condition = self.design.read(held);
        }
        for (effects, skipped_at) in
            guarded.into_iter().zip([0, 1]).filter(|(effects, _)| !effects.is_empty())
        {
            out.push(Statement::when(condition.clone().is(skipped_at).inverted(), effects));
        }
        Ok(condition.choose(yes, no))
    }

    fn body(&mut self, statements: &[Statement]) -> Result<Vec<Statement>> {
        let mut out = Vec::with_capacity(statements.len());
        self.statements(statements, &mut out)?;
        Ok(out)
    }

    fn statements(&mut self, statements: &[Statement], out: &mut Vec<Statement>) -> Result<()> {
        self.nesting += 1;
        for statement in statements {
            if self.known.is_none() {
                break;
            }
            self.spend(4)?;
            self.statement(statement, out)?;
        }
        self.nesting -= 1;
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, out: &mut Vec<Statement>) -> Result<()> {
        match statement {
            Statement::Assign { places, value, is_blocking } => {
                let value = self.expr(value, out)?;
                let place = |place: &Place| {
                    let (element, offset) =
                        (self.expr(&place.element, out)?, self.expr(&place.offset, out)?);
                    Ok(Place {
                        variable: self.renamed(place.variable),
                        element,
                        offset,
                        width: place.width,
                    })
                };
                let places = places.iter().map(place).collect::<Result<_>>()?;
                self.assign(places, value, *is_blocking, out);
            }
            Statement::If { branches, otherwise } => self.choice(branches, otherwise, out)?,
            Statement::Loop { condition, body, step, at } => {
                self.repeat(condition, body, step, *at, out)?
            }
            Statement::Block(label, body) => {
                self.blocks.push((*label, None));
                let mut body = self.body(body)?;
                let at_exits = self.blocks.pop().and_then(|(_, known)| known);
                self.known = meet(self.known.take(), at_exits);
                body.pop_if(|last| *last == Statement::Exit(*label));
                let mut is_left = false;
                Statement::walk(&body, &mut |inner| is_left |= *inner == Statement::Exit(*label));
                if is_left {
                    out.push(Statement::Block(*label, body))
                } else {
                    out.append(&mut body)
                }
            }
            Statement::Exit(label) => {
                if let Some((_, at_exits)) =
                    self.blocks.iter_mut().rev().find(|(own, _)| own == label)
                {
                    *at_exits = meet(at_exits.take(), self.known.take());
                }

                out.push(statement.clone());
            }
            Statement::Call { function, inputs, outputs, at } => {
                self.call(*function, inputs, outputs, *at, out)?
            }
            Statement::Task { task, arguments } => {
                let known = self.known.clone();
                if task.action == Action::PrintOnceSettled {
                    self.known = Some(Known::default());
                }
                let arguments = arguments
                    .iter()
                    .map(|argument| self.expr(argument, out))
                    .collect::<Result<_>>()?;
                self.known = meet(self.known.take(), known);
                out.push(Statement::Task { task: task.clone(), arguments });
            }
            Statement::Delay { .. } => {
                // Another block may write a counter meanwhile.
                self.known = Some(Known::default());
                out.push(statement.clone());
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        places: Vec<Place>,
        value: Expr,
        is_blocking: bool,
        out: &mut Vec<Statement>,
    ) {
        if let Some(known) = &mut self.known {
            places.iter().for_each(|place| drop(known.remove(&place.variable)));
            if let ([place], Some(value), true) = (&places[..], value.constant(), is_blocking)
                && (self.counters.contains(&place.variable)
                    || self.design.variable(place.variable).kind.is_local())
                && self.design.is_whole(place)
            {
                if known.len() >= MAX_KNOWN {
                    let newest = &self.active[self.active.len().saturating_sub(MAX_KNOWN / 2)..];
                    known.retain(|variable, _| newest.contains(variable));
                }
                known.insert(place.variable, value.clone());
            }
        }
        out.push(Statement::Assign { places, value, is_blocking });
    }

    fn choice(
        &mut self,
        branches: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        // A condition with side effects starts a new `if`, inside the `else` of the previous one.
        let (mut choices, mut last, mut at_ends) =
            (vec![(Vec::new(), Vec::new())], otherwise, None);
        for (condition, body) in branches {
            let mut effects = Vec::new();
            let condition = self.expr(condition, &mut effects)?;
            if !effects.is_empty() {
                choices.push((effects, Vec::new()));
            }
            match condition.constant().map(Bits::is_true) {
                Some(false) => continue,
                Some(true) => {
                    last = body;
                    break;
                }
                None => {}
            }
            let known = self.known.clone();
            let body = self.body(body)?;
            at_ends = meet(at_ends, std::mem::replace(&mut self.known, known));
            if let Some((_, branches)) = choices.last_mut() {
                branches.push((condition, body));
            }
        }
        let mut rest = self.body(last)?;
        self.known = meet(at_ends, self.known.take());
        for (mut effects, branches) in choices.into_iter().rev() {
            match branches.is_empty() {
                true => effects.append(&mut rest),
                false => effects.push(Statement::If { branches, otherwise: rest }),
            }
            rest = effects;
        }
        out.append(&mut rest);
        Ok(())
    }
}
