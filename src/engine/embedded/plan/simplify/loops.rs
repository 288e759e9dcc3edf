//! Unrolls the loops whose counters are constants.

use super::{Known, Simplifier};
use crate::verilog::ir::{Expr, ExprKind, Label, Statement, VariableId};
use crate::verilog::limits::MAX_ELABORATED;
use crate::verilog::logic::Bits;
use crate::verilog::{Location, Result};

/// A loop that would grow larger than this stays a loop.
const MAX_UNROLLED: u64 = 100_000;

/// The variables that a loop's step assigns.
fn counters_of(step: &[Statement]) -> impl Iterator<Item = VariableId> {
    step.iter().flat_map(Statement::places).map(|place| place.variable)
}

impl Simplifier<'_> {
    pub(super) fn find_counters(&mut self, body: &[Statement]) {
        Statement::walk(body, &mut |statement| {
            if let Statement::Loop { step, .. } = statement {
                self.counters.extend(counters_of(step));
            }
        });
    }

    pub(super) fn repeat(
        &mut self,
        condition: &Expr,
        body: &[Statement],
        step: &[Statement],
        at: Location,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        if self.runs_often && !self.long_loops.contains(&at) && self.work < MAX_ELABORATED / 2 {
            let (known, outer, mut unrolled) = (self.known.clone(), self.active.len(), Vec::new());
            self.active
                .extend(Vec::from_iter(counters_of(step).map(|counter| self.renamed(counter))));
            let has_ended = self.unroll(condition, body, step, at, &mut unrolled)?;
            self.active.truncate(outer);
            if has_ended {
                out.append(&mut unrolled);
                return Ok(());
            }
            self.known = known;
        }
        // An earlier iteration may have written anything.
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
        let (start, mut steps) = (self.work, Vec::new());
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
            let is_count = matches!(&out[before..], [only @ Statement::Assign { value, is_blocking: true, .. }]
                if value.constant().is_some() && matches!(only.places(), [place] if self.design.is_whole(place)));
            steps.extend(is_count.then_some(before));
        }
        // Where every use of the counter has become a constant, only its last value needs storing.
        if let Some(last) = steps.pop()
            && !self.may_see(out[last].places()[0].variable, out)
        {
            let (mut index, mut steps) = (0.., steps.into_iter().peekable());
            out.retain(|_| index.next().is_some_and(|index| steps.next_if_eq(&index).is_none()));
        }
        Ok(true)
    }

    /// Whether the statements read the counter, or exit early so that later code may read it.
    fn may_see(&self, counter: VariableId, statements: &[Statement]) -> bool {
        let mut is_read =
            |part: &Expr| matches!(part.kind, ExprKind::Read(read, _) if read == counter);
        let mut may_see = false;
        Statement::walk(statements, &mut |statement| {
            may_see = may_see
                || statement.expressions().any(|expr| expr.any(&mut is_read))
                || self.blocks.iter().any(|&(label, _)| *statement == Statement::Exit(label));
        });
        may_see
    }
}
