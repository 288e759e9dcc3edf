//! Inlines calls.

use super::Simplifier;
use crate::verilog::ir::{
    Action, Evaluator, Expr, Function, FunctionId, Statement, VariableId, VariableKind,
};
use crate::verilog::limits::MAX_INLINED_RECURSION;
use crate::verilog::logic::Bits;
use crate::verilog::{Location, Result};

impl Simplifier<'_> {
    pub(super) fn call(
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
        if let Some(value) = self.constant_result(id, &inputs, &outputs, at) {
            self.assign(vec![self.design.place(outputs[0])], value.into(), true, out);
            return Ok(());
        }
        let function = self.design.functions[id as usize].clone();
        let (None, Some(body)) = (&function.refusal, &function.body) else {
            return Err(function.refusal.clone().unwrap_or_else(|| at.unsupported("this call")));
        };
        let depth = self.calls.iter().filter(|&&active| active == id).count();
        if depth >= MAX_INLINED_RECURSION {
            let error = at.unsupported(format!("recursion over {MAX_INLINED_RECURSION} deep"));
            out.push(Statement::report(
                Action::Stop,
                format!("{}; {}", error.message, error.help()),
                at,
            ));
            return Ok(());
        }
        let (outer_copies, outer) = (self.copies.clone(), self.active.len());
        // Several `initial` blocks may be waiting inside one task.
        if depth > 0 || !self.runs_often {
            self.copy_variables(&function, depth > 0, at)?;
        }
        for (&formal, value) in function.inputs.iter().zip(inputs) {
            self.active.push(self.renamed(formal));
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
        let own = Vec::from_iter(function.variables.iter().map(|&variable| self.renamed(variable)));
        self.known
            .iter_mut()
            .for_each(|known| own.iter().for_each(|variable| _ = known.remove(variable)));
        self.copies = outer_copies;
        self.active.truncate(outer);
        Ok(())
    }

    /// The result of a call with constant arguments, if it can be computed now. A call of a static
    /// function from an `always` block still has to run, since a later call may read what it
    /// leaves.
    fn constant_result(
        &mut self,
        id: FunctionId,
        inputs: &[Expr],
        outputs: &[VariableId],
        at: Location,
    ) -> Option<Bits> {
        let (&[output], true) =
            (outputs, self.runs_often && inputs.iter().all(|input| input.constant().is_some()))
        else {
            return None;
        };
        let call =
            Statement::Call { function: id, inputs: inputs.to_vec(), outputs: vec![output], at };
        let call = Expr::after(vec![call], self.design.read(output));
        Evaluator::attempt(self.design, &mut self.constant_steps, &call, self.is_wire)
    }

    fn copy_variables(
        &mut self,
        function: &Function,
        is_recursive: bool,
        at: Location,
    ) -> Result<()> {
        for &variable in &function.variables {
            let declared = self.design.variable(variable).clone();
            self.spend(u64::from(declared.initial.width / 64))?;
            if declared.kind == VariableKind::Temporary {
                let copy = self.design.add(declared);
                self.copies.insert(variable, copy);
            } else if is_recursive {
                return Err(
                    at.unsupported("recursion in a function or task that is not `automatic`")
                );
            }
        }
        Ok(())
    }
}
