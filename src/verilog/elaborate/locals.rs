//! Variables that are declared among statements.

use super::assignments::Target;
use super::scope::{Signal, Symbol};
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Statement, VariableKind};

impl<'a> Elaborator<'a> {
    /// The statements that run each time a local declaration is reached.
    pub(super) fn local_declaration(&mut self, declaration: Node<'a>) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for declarator in declaration.all(SyntaxKind::Declarator) {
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
                Some(value) => self.initialize_static(&signal, value, declaration.has("static"))?,
                None => {}
            }
        }
        Ok(statements)
    }

    /// The standard initialises a static variable once. Unless it is declared `static`, some tools
    /// do so on every entry instead.
    fn initialize_static(
        &mut self,
        signal: &Signal,
        node: Node<'a>,
        is_explicit: bool,
    ) -> Result<()> {
        let ambiguous = node.at().unsupported(
            "this initial value, which some tools apply once and others on every entry; declare the variable `static` or `automatic`",
        );
        let value = self.assigned(node, &signal.ty)?;
        let Some(owner) = self.scope().owner else {
            let is_unambiguous =
                is_explicit || !self.context.is_in_always || value.constant().is_some();
            return if is_unambiguous { self.initialize(signal, node) } else { Err(ambiguous) };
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
