//! Elaborates the items of a module or a generate block.

use super::concatenations::is_plain_concatenation;
use super::scope::{ScopeId, Symbol};
use super::types::Type;
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::VariableKind;

impl<'a> Elaborator<'a> {
    pub(super) fn elaborate_scope(&mut self, scope: ScopeId) -> Result<()> {
        self.within(scope, |this| {
            let items = this.scope().items.clone();
            for &item in &items {
                this.declare_implicit_nets(item)?;
                this.collect_defparams(item)?;
            }
            if let Some(&any) = items.first().or(this.scope().module.as_ref()) {
                this.resolve_signals(any)?;
            }
            let mut constructs = 0;
            items.into_iter().try_for_each(|item| {
                let outcome = this.nested(item, |this| this.item(item, &mut constructs));
                this.unless_partial(item, outcome)
            })
        })
    }

    /// Resolves even the unused signals, so that a waveform shows them. An unused signal may have
    /// an unsupported type.
    fn resolve_signals(&mut self, node: Node<'a>) -> Result<()> {
        for name in self.scope().signals.clone() {
            let has_value = self.pending_value(name).is_some();
            match self.symbol(self.context.scope, name, node) {
                Err(error)
                    if error.cause != crate::verilog::Cause::Unsupported
                        || has_value
                        || self.budget == 0 =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An undeclared name in a port connection, or on the left of an `assign`, is an implicit wire.
    fn declare_implicit_nets(&mut self, item: Node<'a>) -> Result<()> {
        use SyntaxKind::*;
        let mut pending = match item.kind() {
            _ if !item.settings().has_implicit_nets => return Ok(()),
            ContinuousAssign => {
                Vec::from_iter(item.all(BinaryExpr).filter_map(|each| each.children().next()))
            }
            Instantiation | GateInst => {
                let arguments =
                    item.all(Instance).flat_map(|each| each.all(ArgList)).flat_map(Node::children);
                arguments.flat_map(Node::children).collect()
            }
            _ => return Ok(()),
        };
        while let Some(node) = pending.pop() {
            if is_plain_concatenation(node) {
                pending.extend(node.children());
            } else if let Some(name) = node.name().filter(|_| node.kind() == NameExpr)
                && self.declaring_scope(self.context.scope, name)?.is_none()
            {
                let signal =
                    self.new_signal(name, Type::LOGIC, VariableKind::WIRE, false, node.at())?;
                self.define(name, Symbol::Signal(signal), node.at())?;
            }
        }
        Ok(())
    }

    /// `constructs` counts the generate constructs that have been seen in this scope.
    fn item(&mut self, item: Node<'a>, constructs: &mut usize) -> Result<()> {
        use SyntaxKind::*;
        match item.kind() {
            ContinuousAssign => self.continuous_assignments(item),
            ProceduralBlock => self.procedure(item),
            Instantiation => {
                item.all(Instance).try_for_each(|instance| self.elaborate_instance(item, instance))
            }
            GateInst => self.gates(item),
            GenerateBlock | LoopGenerate | IfGenerate | CaseGenerate => {
                *constructs += 1;
                self.generate(item, *constructs)?
                    .into_iter()
                    .try_for_each(|block| self.elaborate_scope(block))
            }
            ConcurrentAssert => self.concurrent_assertion(item),
            AssertStmt => self.combinational(&[item], None),
            ElabTask => self.elaboration_task(item.child(0)?),
            // These were handled with the declarations, or are read by the assertions.
            ParamDecl | DefaultDisable | ClockingDecl => Ok(()),
            // Path delays are ignored, but a timing check with many arguments drives signals.
            SpecifyBlock => match item
                .all(TimingCheck)
                .find(|check| check.words().filter(|&word| word == ",").count() > 6)
            {
                Some(check) => Err(check.unsupported()),
                None => Ok(()),
            },
            _ => Err(item.unsupported()),
        }
    }

    /// Refuses drive strengths, and records that a delay is being ignored.
    pub(super) fn drive_options(&mut self, item: Node<'a>) -> Result<()> {
        if item.words().any(|word| {
            ["weak", "pull0", "pull1", "highz", "supply"].iter().any(|weak| word.starts_with(weak))
        }) {
            return Err(item.at().unsupported("drive strengths"));
        }
        if let Some(delay) = item.find(SyntaxKind::TimingControl) {
            self.design.ignored_delay = Some(delay.at());
        }
        Ok(())
    }

    fn continuous_assignments(&mut self, item: Node<'a>) -> Result<()> {
        self.drive_options(item)?;
        for node in item.children().filter(|node| node.kind() != SyntaxKind::TimingControl) {
            if node.word() != "=" || node.find(SyntaxKind::TimedExpr).is_some() {
                return Err(node.at().error("`assign` must be followed by `target = value`"));
            }
            let (target, value) = self.assignment(node)?;
            self.drive(target, value, node.at())?;
        }
        Ok(())
    }
}
