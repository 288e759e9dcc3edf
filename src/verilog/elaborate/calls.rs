//! Functions and tasks, and calls of them.

use super::references::Reference;
use super::scope::{ScopeId, Signal, Symbol};
use super::statements::ExitKind;
use super::typed::Typed;
use super::types::Type;
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Direction, Function, FunctionId, Statement, VariableKind};

#[derive(Clone)]
pub struct Subroutine<'a> {
    /// The scope that declares it.
    scope: ScopeId,
    name: &'a str,
    formals: Vec<Formal<'a>>,
    result: Option<Type>,
}

#[derive(Clone)]
struct Formal<'a> {
    name: &'a str,
    signal: Signal,
    default: Option<Node<'a>>,
}

impl Formal<'_> {
    fn is_read(&self) -> bool {
        self.signal.direction != Some(Direction::Output)
    }

    fn is_written(&self) -> bool {
        self.signal.direction != Some(Direction::Input)
    }
}

/// The arguments of a call, or `None` where one is left blank.
pub fn arguments(call: Node<'_>) -> Vec<Option<Node<'_>>> {
    call.find(SyntaxKind::ArgList).map(Node::separated).unwrap_or_default()
}

impl<'a> Elaborator<'a> {
    pub(super) fn subroutine(&mut self, name: &'a str, node: Node<'a>) -> Result<FunctionId> {
        let (id, outer) = (self.design.functions.len() as FunctionId, self.context.scope);
        self.design.functions.push(Function::default());
        self.subroutines.push(Subroutine { scope: outer, name, formals: Vec::new(), result: None });
        let result = match node.find(SyntaxKind::ReturnType).map(|ty| ty.child(0)).transpose()? {
            Some(ty) if !ty.has("void") => Some(self.data_type(ty)?),
            None if node.kind() == SyntaxKind::FunctionDecl => Some(Type::LOGIC),
            _ => None,
        };
        self.context.scope = self.inner_scope(name.into(), node.at())?;
        let scope = self.scope_mut();
        (scope.owner, scope.is_procedural) = (Some(id), true);
        scope.is_automatic = node.has("automatic") || scope.is_automatic && !node.has("static");
        let is_automatic = scope.is_automatic;
        if let Some(list) = node.find(SyntaxKind::PortList) {
            self.declare_ports(list, Some(Direction::Input))?;
        }
        let statements = node.find(SyntaxKind::Body).ok_or_else(|| node.unsupported())?.children();
        statements.clone().try_for_each(|statement| self.declare_names(statement).map(drop))?;
        let ports = self.scope().ports.clone();
        let formals =
            ports.into_iter().map(|port| self.formal(port, node)).collect::<Result<Vec<_>>>()?;

        let variables = |wanted: fn(&Formal<'a>) -> bool| {
            Vec::from_iter(
                formals.iter().filter(|each| wanted(each)).map(|each| each.signal.variable),
            )
        };
        let (inputs, mut outputs) = (variables(Formal::is_read), variables(Formal::is_written));
        if let Some(ty) = &result {
            let kind = if is_automatic { VariableKind::Temporary } else { VariableKind::Static };
            let signal = self.new_signal(name, ty.clone(), kind, true, node.name_at())?;
            outputs.push(signal.variable);
            self.scope_mut().symbols.entry(name).or_insert(Symbol::Signal(signal.clone()));
            self.context.result = Some(signal);
        }
        let fresh = outputs.iter().filter(|output| is_automatic && !inputs.contains(output));
        let mut body = Vec::from_iter(fresh.map(|&output| {
            self.design.set(output, self.design.variable(output).initial.clone().into())
        }));
        let function = &mut self.design.functions[id as usize];
        (function.inputs, function.outputs) = (inputs, outputs);
        self.subroutines[id as usize] = Subroutine { scope: outer, name, formals, result };
        // Declare it before its body is elaborated, so that it can call itself.
        self.scopes[outer].symbols.insert(name, Symbol::Subroutine(id));
        body.extend(
            self.with_exit(ExitKind::Subroutine(name), |this| this.statements(statements))?,
        );
        self.design.functions[id as usize].body = Some(body.into());
        Ok(id)
    }

    fn formal(&mut self, name: &'a str, node: Node<'a>) -> Result<Formal<'a>> {
        match self.symbol(self.context.scope, name, node)? {
            Symbol::Signal(signal) => {
                Ok(Formal { name, signal, default: self.scope().defaults.get(name).copied() })
            }
            _ => Err(node.unsupported()),
        }
    }

    /// Resolves the name in a call. Inside a function, its bare name is the result variable, but in
    /// a call it still means the function.
    fn callee(&mut self, node: Node<'a>) -> Result<Reference<'a>> {
        let own = self.scope().owner.filter(|&id| {
            node.kind() == SyntaxKind::NameExpr
                && node.name() == Some(self.subroutines[id as usize].name)
        });
        own.map_or_else(|| self.reference(node), |id| Ok(Reference::Symbol(Symbol::Subroutine(id))))
    }

    pub(super) fn call(&mut self, node: Node<'a>) -> Result<Typed> {
        let (callee, given) = (node.child(0)?, arguments(node));
        if node.find(SyntaxKind::WithClause).is_some() {
            return Err(node.unsupported());
        }
        if callee.kind() == SyntaxKind::NameExpr && callee.word().starts_with('$') {
            return self.system_function(callee, &given, node);
        }
        if let ([Some(steps)], SyntaxKind::MemberExpr) = (&given[..], callee.kind())
            && let Reference::Path(path) = self.receiver(callee)?
        {
            let steps = self.count(steps.child(0)?, 0)?;
            return self.enum_method(path, callee.name().unwrap_or_default(), steps, node);
        }
        match self.callee(callee)? {
            Reference::Symbol(Symbol::Subroutine(id)) => self.call_value(id, &given, node),
            Reference::Path(method)
                if callee.kind() == SyntaxKind::MemberExpr && given.is_empty() =>
            {
                self.read(method)
            }
            _ => Err(callee.at().error(format!("{} is not a function", callee.excerpt()))),
        }
    }

    /// Resolves `a` in the method call `a.name(...)`.
    fn receiver(&mut self, callee: Node<'a>) -> Result<Reference<'a>> {
        match self.head(callee.child(0)?)? {
            scope @ Reference::Symbol(Symbol::Scope(_)) => Ok(scope),
            value => self.path_of(value, callee).map(Reference::Path),
        }
    }

    pub(super) fn call_value(
        &mut self,
        id: FunctionId,
        given: &[Option<Node<'a>>],
        node: Node<'a>,
    ) -> Result<Typed> {
        let (statements, result) = self.invoke(id, given, node)?;
        Ok(result
            .ok_or_else(|| node.at().error("a task or `void` function does not return a value"))?
            .after(statements))
    }

    /// A call that is used as a statement.
    pub(super) fn call_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let callee = if node.kind() == SyntaxKind::CallExpr { node.child(0)? } else { node };
        if callee.kind() == SyntaxKind::NameExpr && callee.word().starts_with('$') {
            return self.system_task(callee.word(), &arguments(node), node);
        }
        match self.callee(callee)? {
            Reference::Symbol(Symbol::Subroutine(id)) => {
                Ok(self.invoke(id, &arguments(node), node)?.0)
            }
            _ => Err(node.at().error(format!("{} is not a statement", node.excerpt()))),
        }
    }

    fn invoke(
        &mut self,
        id: FunctionId,
        given: &[Option<Node<'a>>],
        node: Node<'a>,
    ) -> Result<(Vec<Statement>, Option<Typed>)> {
        let (at, Subroutine { scope, name, formals, result }) =
            (node.at(), self.subroutines[id as usize].clone());
        self.spend(4 * formals.len() as u64 + 4, at)?;
        let mut actuals = vec![None; formals.len()];
        for (position, argument) in given.iter().enumerate() {
            let Some(argument) = argument else { continue };
            let position = match argument.has(".") {
                true => formals.iter().position(|formal| Some(formal.name) == argument.name()),
                false => Some(position).filter(|&position| position < formals.len()),
            };
            let unknown = || argument.at().error(format!("`{name}` has no such argument"));
            actuals[position.ok_or_else(unknown)?] = argument.children().next();
        }
        let (mut inputs, mut outputs, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        let mut statements = Vec::new();
        for (formal, actual) in formals.iter().zip(actuals) {
            let ty = &formal.signal.ty;
            match (actual, formal.default) {
                (Some(actual), _) if formal.is_written() => {
                    let (mut target, output) =
                        (self.target(actual)?, self.temporary(ty.width(), at));
                    statements.append(&mut target.before);
                    if formal.is_read() {
                        inputs.push(target.current()?.converted(ty, actual.at())?);
                    }
                    let value = Typed::new(ty.clone(), self.design.read(output))
                        .converted(&target.ty, actual.at())?;
                    copies.extend(self.write(target, value, true)?);
                    outputs.push(output);
                }
                (Some(actual), _) => inputs.push(self.assigned(actual, ty)?),
                (None, Some(default)) if !formal.is_written() => {
                    inputs.push(self.within(scope, |this| this.assigned(default, ty))?);
                }
                _ => {
                    return Err(at.error(format!(
                        "this call of `{name}` is missing the argument `{}`",
                        formal.name
                    )));
                }
            }
        }
        let result = result.map(|ty| {
            let output = self.temporary(ty.width(), at);
            outputs.push(output);
            Typed::new(ty, self.design.read(output))
        });
        statements.push(Statement::Call { function: id, inputs, outputs, at });
        statements.extend(copies);
        Ok((statements, result))
    }
}
