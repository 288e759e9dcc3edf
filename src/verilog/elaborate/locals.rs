//! Variables that are declared among statements.

use super::assignments::Target;
use super::scope::{Signal, Symbol};
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Statement, VariableKind};

impl<'a> Elaborator<'a> {
    /// What a declaration among statements does when it is reached.
    pub(super) fn local_declaration(&mut self, holder: Node<'a>) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for declarator in holder.all(SyntaxKind::Declarator) {
            let (at, name, value) =
                (declarator.at(), declarator.name().unwrap_or_default(), declarator.after("="));
            let Symbol::Signal(signal) = self.symbol(self.context.scope, name, declarator)? else {
                continue;
            };
            let kind = self.design.variable(signal.variable).kind;
            match value {
                _ if signal.is_argument => {}
                Some(value) if kind == VariableKind::Temporary => {
                    let value = self.assigned(value, &signal.ty)?;
                    statements.extend(self.write(Target::signal(&signal, at), value, true)?);
                }
                None if kind == VariableKind::Temporary => {
                    signal.ty.checked_width(at)?;
                    self.spend(3 * signal.ty.element_count(), at)?;
                    let value = signal.ty.default_value().into();
                    statements.extend(self.write(Target::signal(&signal, at), value, true)?);
                }
                Some(value) => self.initialize_static(&signal, value, holder.has("static"))?,
                None => {}
            }
        }
        Ok(statements)
    }

    /// The standard gives it its value once. Unless it says `static`, some tools do so at each entry.
    fn initialize_static(
        &mut self,
        signal: &Signal,
        node: Node<'a>,
        is_explicit: bool,
    ) -> Result<()> {
        let ambiguous = node.at().unsupported(
            "this value, which tools give either once or at each entry; declare the variable `static` or `automatic`",
        );
        let value = self.assigned(node, &signal.ty)?;
        let Some(owner) = self.scope().owner else {
            let is_clear = is_explicit || !self.context.is_in_always || value.constant().is_some();
            return if is_clear { self.initialize(signal, node) } else { Err(ambiguous) };
        };
        let statements = self.write(Target::signal(signal, node.at()), value, true)?;
        let function = &mut self.design.functions[owner as usize];
        function.initializers.extend(statements);
        if is_explicit {
            return self.initialize(signal, node);
        }
        function.refusal = Some(ambiguous);
        Ok(())
    }
}
