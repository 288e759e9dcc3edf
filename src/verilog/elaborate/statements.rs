//! Procedural statements.

use super::assignments::{Target, is_assignment};
use super::scope::Symbol;
use super::{Elaborator, Node, Result, SyntaxKind, generate};
use crate::verilog::ir::{Expr, Label, Statement};

/// What `break`, `continue`, `disable` or `return` can exit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitKind<'a> {
    Loop,
    Iteration,
    Block(&'a str),
    Subroutine(&'a str),
}

pub struct Exit<'a> {
    kind: ExitKind<'a>,
    /// Assigned when the first statement that exits it is found.
    label: Option<Label>,
}

impl<'a> Elaborator<'a> {
    pub(super) fn statements(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
    ) -> Result<Vec<Statement>> {
        let mut all = Vec::new();
        for node in nodes {
            all.extend(self.statement(node)?);
        }
        Ok(all)
    }

    pub(super) fn statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        self.spend(3, node.at())?;
        self.nested(node, |this| match node.label() {
            Some(name) if node.kind() != SyntaxKind::SeqBlock => {
                this.with_exit(ExitKind::Block(name), |this| this.unlabelled(node))
            }
            _ => this.unlabelled(node),
        })
    }

    fn unlabelled(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        use SyntaxKind::*;
        match node.kind() {
            EmptyStmt | EndLabel | ParamDecl | TypedefDecl | ForwardTypedef | ImportDecl => {
                Ok(Vec::new())
            }
            DataDecl if self.scope().is_procedural => self.local_declaration(node),
            SeqBlock => self.block(node),
            ExprStmt => self.effect(node.child(0)?),
            IfStmt => self.if_statement(node),
            CaseStmt if !node.has("randcase") && !node.has("matches") => self.case_statement(node),
            LoopStmt | DoWhileStmt => {
                self.with_exit(ExitKind::Loop, |this| this.loop_statement(node))
            }
            AssertStmt => self.immediate_assertion(node),
            ReturnStmt => self.return_statement(node),
            JumpStmt => {
                let wanted = if node.has("break") { ExitKind::Loop } else { ExitKind::Iteration };
                self.leave(|kind| kind == wanted)
                    .ok_or_else(|| node.at().error("this is not in a loop"))
            }
            DisableStmt => {
                let name = node.name().filter(|_| !node.has("."));
                let is_named = |kind| matches!(kind, ExitKind::Block(own) | ExitKind::Subroutine(own) if Some(own) == name);
                self.leave(is_named)
                    .ok_or_else(|| node.at().unsupported("`disable` from outside its block"))
            }
            TimedStmt if node.child(0)?.word() == "#" => {
                let delay = self.delay(node.child(0)?)?;
                Ok([delay].into_iter().chain(self.statement(node.child(1)?)?).collect())
            }
            TimedStmt => Err(node
                .at()
                .unsupported("a wait for an event anywhere but straight after `always`")),
            ProcAssign => Err(node.at().unsupported(format!("`{}` inside a block", node.word()))),
            _ => Err(node.unsupported()),
        }
    }

    /// Runs `work` in a new procedural scope.
    pub(super) fn in_block<T>(
        &mut self,
        node: Node<'a>,
        name: Option<&'a str>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.context.scope;
        self.scope_mut().unnamed_blocks += usize::from(name.is_none());
        let unnamed = format!("unnamedblk{}", self.scope().unnamed_blocks);
        let inner = self.inner_scope(name.map_or(unnamed, String::from), node.at())?;
        if let Some(name) = name {
            self.scope_mut().symbols.entry(name).or_insert(Symbol::Scope(inner));
        }
        self.context.scope = inner;
        self.scope_mut().is_procedural = true;
        let outcome = work(self);
        self.context.scope = outer;
        outcome
    }

    fn block(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        use SyntaxKind::*;
        let name = generate::label(node);
        let declares =
            |item: Node<'a>| matches!(item.kind(), DataDecl | ParamDecl | TypedefDecl | ImportDecl);
        if name.is_none() && !node.children().any(declares) {
            return self.statements(node.children());
        }
        self.in_block(node, name, |this| {
            node.children().try_for_each(|item| this.declare_names(item).map(drop))?;
            this.with_exit(ExitKind::Block(name.unwrap_or_default()), |this| {
                this.statements(node.children())
            })
        })
    }

    pub(super) fn with_exit(
        &mut self,
        kind: ExitKind<'a>,
        body: impl FnOnce(&mut Self) -> Result<Vec<Statement>>,
    ) -> Result<Vec<Statement>> {
        self.context.exits.push(Exit { kind, label: None });
        let body = body(self);
        Ok(match self.context.exits.pop().and_then(|exit| exit.label) {
            Some(label) => vec![Statement::Block(label, body?)],
            None => body?,
        })
    }

    /// The statement that exits the innermost construct for which `is_wanted` holds.
    fn leave(&mut self, is_wanted: impl Fn(ExitKind<'a>) -> bool) -> Option<Vec<Statement>> {
        let exit = self.context.exits.iter_mut().rev().find(|exit| is_wanted(exit.kind))?;
        self.labels += 1;
        Some(vec![Statement::Exit(*exit.label.get_or_insert(self.labels))])
    }

    fn return_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let mut statements = match (node.children().next(), self.context.result.clone()) {
            (Some(value), Some(result)) => {
                let value = self.assigned(value, &result.ty)?;
                self.write(Target::signal(&result, node.at()), value, true)?
            }
            (Some(_), None) => return Err(node.at().error("only a function returns a value")),
            (None, _) => Vec::new(),
        };
        let exit = self.leave(|kind| matches!(kind, ExitKind::Subroutine(_)));
        statements
            .extend(exit.ok_or_else(|| node.at().error("this is not in a function or task"))?);
        Ok(statements)
    }

    /// An expression that is used as a statement.
    pub(super) fn effect(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        use SyntaxKind::*;
        match (node.kind(), node.word()) {
            (BinaryExpr, operator) if operator == "<=" || is_assignment(operator) => {
                self.assignment_statement(node)
            }
            (PrefixExpr | PostfixExpr, "++" | "--") => self.assignment_statement(node),
            (CastExpr, _) if node.child(0)?.has("void") => self.effect(node.child(1)?),
            _ => self.call_statement(node),
        }
    }

    fn assignment_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let (target, mut value) = self.assignment(node)?;
        let (is_blocking, mut statements) = (!node.has("<="), Vec::new());
        if let Some(timed) = node.find(SyntaxKind::TimedExpr) {
            let timing = timed.child(0)?;
            if timing.word() != "#" {
                return Err(timing.at().unsupported("a wait for an event inside an assignment"));
            }
            if is_blocking && !self.context.is_in_always {
                let held = self.temporary(value.width, node.at());
                statements.extend([self.design.set(held, value), self.delay(timing)?]);
                value = self.design.read(held);
            } else {
                self.design.ignored_delay = Some(timing.at());
            }
        }
        statements.extend(self.write(target, value, is_blocking)?);
        Ok(statements)
    }

    fn delay(&mut self, timing: Node<'a>) -> Result<Statement> {
        let at = timing.at();
        let length: Expr = self.numeric(timing.child(usize::from(timing.has(":")))?)?.real();
        let length =
            length.constant().ok_or_else(|| at.unsupported("a delay that is not constant"))?;
        if length.view().real().fract() != 0.0 {
            // A fraction would have to be rounded to the time precision, which is not modelled.
            self.design.ignored_delay = Some(at);
        }
        let femtoseconds = (length.view().real() * timing.settings().femtoseconds).round() as u64;
        Ok(Statement::Delay { femtoseconds, at })
    }
}
