//! Inlines calls, unrolls loops and folds constants. Afterwards no expression holds a statement.

use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::whole_assignment;
use crate::verilog::ir::{
    Action, Design, Evaluator, Expr, ExprKind, FunctionId, Label, Place, Process, Statement, Task,
    Trigger, VariableId, VariableKind,
};
use crate::verilog::limits::{MAX_ELABORATED, MAX_INLINED_RECURSION, MAX_NESTING};
use crate::verilog::logic::Bits;
use crate::verilog::{Location, Result};

/// A loop that would grow larger than this stays a loop.
const MAX_UNROLLED: u64 = 100_000;

/// The tracked variables whose values are known at some point of a process.
type Known = FxHashMap<VariableId, Bits>;

pub struct Simplifier<'a> {
    design: &'a mut Design,
    storage: &'a [VariableId],
    /// The wires that may turn out to be constants, and those that have.
    candidates: FxHashSet<VariableId>,
    constants: Known,
    /// Loop counters. Local variables are tracked too.
    counters: FxHashSet<VariableId>,
    /// `None` where nothing runs, as after an exit.
    known: Option<Known>,
    /// Each open block, with what is known at all the exits from it so far.
    blocks: Vec<(Label, Option<Known>)>,
    calls: Vec<FunctionId>,
    /// A recursive call's own copies of its variables.
    copies: FxHashMap<VariableId, VariableId>,
    /// The loops that are too long to unroll.
    long_loops: FxHashSet<Location>,
    /// Of counters that were not known, and of exits. Either needs each step's value stored.
    counter_uses: u64,
    /// Code that runs once is left as it is.
    runs_often: bool,
    work: u64,
    most_work: u64,
    constant_steps: u64,
    nesting: u32,
    at: Location,
}

fn meet(a: Option<Known>, b: Option<Known>) -> Option<Known> {
    let (Some(mut a), Some(b)) = (a.clone(), &b) else { return a.or(b) };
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
            counter_uses: 0,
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
        self.runs_often = !matches!(trigger, Trigger::Initial | Trigger::Initializer);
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

    fn find_counters(&mut self, body: &[Statement]) {
        for statement in body {
            statement.walk(&mut |inner| {
                let Statement::Loop { step, .. } = inner else { return };
                for statement in step {
                    if let Statement::Assign { places, .. } = statement {
                        self.counters.extend(places.iter().map(|place| place.variable));
                    }
                }
            });
        }
    }

    fn renamed(&self, variable: VariableId) -> VariableId {
        let copy = if self.copies.is_empty() { None } else { self.copies.get(&variable) };
        *copy.or(self.storage.get(variable as usize)).unwrap_or(&variable)
    }

    /// What was written once costs nothing. Only copies of it count against the limit.
    fn spend(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.calls.is_empty() {
            self.most_work += work;
        }
        if self.work > self.most_work || self.nesting > 8 * MAX_NESTING {
            return Err(self
                .at
                .unsupported(format!("calls that make over {MAX_ELABORATED} operators in all")));
        }
        Ok(())
    }

    /// The statements within it go to `out`.
    fn expr(&mut self, expr: &Expr, out: &mut Vec<Statement>) -> Result<Expr> {
        self.spend(1 + u64::from(expr.width / 256))?;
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
                self.counter_uses += u64::from(self.counters.contains(&variable));
                Ok(Expr::read(variable, element, expr.width))
            }
            ExprKind::After(statements, value) => {
                self.statements(statements, out)?;
                self.expr(value, out)
            }
            ExprKind::Random => {
                let drawn = self
                    .design
                    .add(crate::verilog::ir::Variable::temporary(Bits::number(32, 0), self.at));
                out.push(self.design.set(drawn, expr.clone()));
                Ok(self.design.read(drawn))
            }
            ExprKind::Choose(three) => self.choose(three, out),
            _ => expr.rebuilt(|operand| self.expr(operand, out)),
        }
    }

    /// Only the arm that is chosen has its effects, or both if the condition is unknown.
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
            let held = self
                .design
                .add(crate::verilog::ir::Variable::temporary(Bits::number(1, 0), self.at));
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
                body.iter().for_each(|each| {
                    each.walk(&mut |inner| {
                        is_left |= matches!(inner, Statement::Exit(own) if own == label)
                    })
                });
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
                self.counter_uses += u64::from(self.calls.is_empty());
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
                out.push(Statement::Task { task: std::sync::Arc::<Task>::clone(task), arguments });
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
                && known.len() < 64
            {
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
        // A condition with effects starts a new choice, inside the `else` of the one before.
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
            choices
                .last_mut()
                .into_iter()
                .zip([(condition, body)])
                .for_each(|(choice, branch)| choice.1.push(branch));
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

    fn repeat(
        &mut self,
        condition: &Expr,
        body: &[Statement],
        step: &[Statement],
        at: Location,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        if self.runs_often && !self.long_loops.contains(&at) && self.work < MAX_ELABORATED / 2 {
            let (known, mut unrolled) = (self.known.clone(), Vec::new());
            if self.unroll(condition, body, step, at, &mut unrolled)? {
                out.append(&mut unrolled);
                return Ok(());
            }
            self.known = known;
        }
        // Anything may have been written by an earlier pass.
        self.counter_uses += 1;
        self.known = Some(Known::default());
        let mut effects = Vec::new();
        let condition = self.expr(condition, &mut effects)?;
        let (mut body, step) = (self.body(body)?, self.body(step)?);
        self.known = Some(Known::default());
        if effects.is_empty() {
            out.push(Statement::Loop { condition, body, step, at });
            return Ok(());
        }
        let label = Label::MAX - self.nesting;
        effects.push(Statement::when(condition.is(1).inverted(), vec![Statement::Exit(label)]));
        effects.append(&mut body);
        let endless = Statement::Loop { condition: Expr::number(1, 1), body: effects, step, at };
        out.push(Statement::Block(label, vec![endless]));
        Ok(())
    }

    /// Returns whether the loop came to its end.
    fn unroll(
        &mut self,
        condition: &Expr,
        body: &[Statement],
        step: &[Statement],
        at: Location,
        out: &mut Vec<Statement>,
    ) -> Result<bool> {
        let (start, uses, mut steps) = (self.work, self.counter_uses, Vec::new());
        while self.known.is_some() {
            match self.expr(condition, out)?.constant().map(Bits::is_true) {
                Some(false) => break,
                Some(true) if self.work - start <= MAX_UNROLLED => {}
                outcome => {
                    self.long_loops.extend(outcome.map(|_| at));
                    return Ok(false);
                }
            }
            self.statements(body, out)?;
            let before = out.len();
            self.statements(step, out)?;
            let is_count = match &out[before..] {
                [Statement::Assign { places, value, is_blocking: true }] => {
                    value.constant().is_some()
                        && matches!(&places[..], [place] if self.design.is_whole(place))
                }
                _ => false,
            };
            steps.extend(is_count.then_some(before));
        }
        // Every use had the counter's value as a constant, so only the last needs storing.
        if uses == self.counter_uses && self.blocks.iter().all(|(_, at_exits)| at_exits.is_none()) {
            steps.pop();
            let (mut index, mut steps) = (0.., steps.into_iter().peekable());
            out.retain(|_| index.next().is_some_and(|index| steps.next_if_eq(&index).is_none()));
        }
        Ok(true)
    }

    fn call(
        &mut self,
        id: FunctionId,
        inputs: &[Expr],
        outputs: &[VariableId],
        at: Location,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let inputs =
            inputs.iter().map(|input| self.expr(input, out)).collect::<Result<Vec<_>>>()?;
        let outputs = Vec::from_iter(outputs.iter().map(|&output| self.renamed(output)));
        if let ([output], true) =
            (&outputs[..], self.runs_often && inputs.iter().all(|input| input.constant().is_some()))
        {
            let call = Statement::Call {
                function: id,
                inputs: inputs.clone(),
                outputs: outputs.clone(),
                at,
            };
            let call = Expr::after(vec![call], self.design.read(*output));
            if let Some(value) = Evaluator::attempt(self.design, &mut self.constant_steps, &call) {
                self.assign(vec![self.design.place(*output)], value.into(), true, out);
                return Ok(());
            }
        }
        let function = self.design.functions[id as usize].clone();
        let (None, Some(body)) = (&function.refusal, &function.body) else {
            return Err(function.refusal.clone().unwrap_or_else(|| at.unsupported("this call")));
        };
        let depth = self.calls.iter().filter(|&&active| active == id).count();
        if depth >= MAX_INLINED_RECURSION {
            let reason = format!(
                "the embedded engine does not support recursion over {MAX_INLINED_RECURSION} deep"
            );
            out.push(Statement::report(
                Action::Stop,
                format!("{reason}; use `--engine verilator`"),
                at,
            ));
            return Ok(());
        }
        let outer_copies = self.copies.clone();
        // Several `initial` blocks may be waiting inside one task.
        for &variable in function.variables.iter().filter(|_| depth > 0 || !self.runs_often) {
            if self.design.variable(variable).kind == VariableKind::Temporary {
                let copy = self.design.add(self.design.variable(variable).clone());
                self.copies.insert(variable, copy);
            } else if depth > 0 {
                return Err(
                    at.unsupported("recursion in a function or task that is not `automatic`")
                );
            }
        }
        for (&formal, value) in function.inputs.iter().zip(inputs) {
            self.assign(vec![self.design.place(self.renamed(formal))], value, true, out);
        }
        self.calls.push(id);
        self.spend(function.variables.len() as u64 + self.copies.len() as u64)?;
        self.find_counters(body);
        self.statements(body, out)?;
        self.calls.pop();
        for (&formal, output) in function.outputs.iter().zip(outputs) {
            let value = self.expr(&self.design.read(formal), out)?;
            self.assign(vec![self.design.place(output)], value, true, out);
        }
        self.copies = outer_copies;
        Ok(())
    }
}
