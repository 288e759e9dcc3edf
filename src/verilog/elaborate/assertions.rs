//! Assertions, and the sampled-value functions such as `$past` and `$rose`.

use super::typed::Typed;
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::ir::{Action, Expr, ExprKind, Statement, Trigger, Variable, VariableKind};
use crate::verilog::logic::{Binary, Bits, Word};

impl<'a> Elaborator<'a> {
    pub(super) fn immediate_assertion(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        if node.has("cover") && node.children().count() == 1 {
            return Ok(Vec::new());
        }
        let condition = self.condition(node.child(0)?)?;
        let passed =
            node.children().skip(1).filter(|action| action.kind() != SyntaxKind::ElseClause);
        let branches = vec![(condition, self.statements(passed)?)];
        let otherwise = match node.has("cover") {
            true => Vec::new(),
            false => self.failure(node)?,
        };
        Ok(vec![Statement::If { branches, otherwise }])
    }

    /// What an assertion does when it fails.
    fn failure(&mut self, assertion: Node<'a>) -> Result<Vec<Statement>> {
        match assertion.find(SyntaxKind::ElseClause) {
            Some(clause) => self.statements(clause.children()),
            None => Ok(vec![Statement::report(
                Action::Stop,
                "an assertion failed".into(),
                assertion.at(),
            )]),
        }
    }

    /// The nearest `default clocking` or `default disable iff`.
    pub(super) fn default_item(&self, kind: SyntaxKind) -> Option<Node<'a>> {
        let scopes =
            std::iter::successors(Some(self.scope()), |scope| Some(&self.scopes[scope.parent?]));
        scopes
            .flat_map(|scope| &scope.items)
            .copied()
            .find(|item| item.kind() == kind && item.has("default"))
    }

    pub(super) fn concurrent_assertion(&mut self, node: Node<'a>) -> Result<()> {
        let has_pass_action = node
            .children()
            .skip(1)
            .any(|action| !matches!(action.kind(), SyntaxKind::EmptyStmt | SyntaxKind::ElseClause));
        match node.word() {
            _ if has_pass_action => {
                return Err(node.at().unsupported("a pass action on a concurrent assertion"));
            }
            "cover" | "restrict" => return Ok(()),
            "assert" | "assume" => {}
            _ => return Err(node.unsupported()),
        }
        self.within(self.context.scope, |this| {
            this.context.is_in_always = true;
            let fails = this.property_fails(node.child(0)?)?;
            let body = vec![Statement::when(fails, this.failure(node)?)];
            let clock = this.clock(node.at())?;
            this.add_process(clock, body, node.at());
            Ok(())
        })
    }

    pub(super) fn set_clock(&mut self, timing: Node<'a>) -> Result<()> {
        let (mut edges, None) = self.edges(timing)? else { return Err(timing.unsupported()) };
        let edge = edges.pop().filter(|_| edges.is_empty());
        if edge.is_none() || self.context.clock.is_some() && self.context.clock != edge {
            return Err(timing.at().unsupported("an assertion with several clocks"));
        }
        self.context.clock = edge;
        Ok(())
    }

    fn clock(&mut self, at: Location) -> Result<Trigger> {
        if self.context.clock.is_none()
            && let Some(timing) = self
                .default_item(SyntaxKind::ClockingDecl)
                .and_then(|block| block.find(SyntaxKind::TimingControl))
        {
            self.set_clock(timing)?;
        }
        let clock = self
            .context
            .clock
            .clone()
            .ok_or_else(|| at.unsupported("this outside a block with a single clock edge, unless there is a `default clocking`"))?;
        Ok(Trigger::Edges(vec![clock]))
    }

    /// Builds a shift register that holds the value at each of the last `cycles` clock edges, with
    /// the newest in the low bits. It shifts only while `gate` is 1, and is cleared while `clear`
    /// is 1.
    pub(super) fn history(
        &mut self,
        value: Expr,
        cycles: u32,

        [gate, clear]: [Expr; 2],
        at: Location,
    ) -> Result<Expr> {
        let is_local = |part: &Expr| matches!(part.kind, ExprKind::Read(variable, _) if self.design.variable(variable).kind.is_local());
        let may_be_local = if value.has_effects() {
            self.scope().is_procedural
        } else {
            value.any(&mut { is_local })
        };
        if may_be_local || self.scope().owner.is_some() {
            return Err(at.unsupported("`$past` of an automatic variable, or inside a function"));
        }
        let width = super::types::checked_width(u64::from(value.width) * u64::from(cycles), at)?;
        self.spend(u64::from(width / 64) + 16, at)?;
        let initial = Bits::filled(width, Word::ZERO);
        let register = self.design.add(Variable {
            kind: VariableKind::Variable,
            ..Variable::temporary(initial.clone(), at)
        });
        let store = |value| {
            vec![Statement::Assign {
                places: vec![self.design.place(register)],
                value,
                is_blocking: false,
            }]
        };
        let shifted = Expr::concat([value, self.design.read(register)]).slice(0, width);
        let branches = vec![(clear, store(initial.into())), (gate, store(shifted))];
        let clock = self.clock(at)?;
        self.add_process(clock, vec![Statement::If { branches, otherwise: Vec::new() }], at);
        Ok(self.design.read(register))
    }

    pub(super) fn sampled(
        &mut self,
        name: &str,
        value: Node<'a>,
        rest: &[Node<'a>],
        node: Node<'a>,
    ) -> Result<Typed> {
        let (cycles, gate) = match (name, rest) {
            (_, []) => (1, Expr::number(1, 1)),
            ("$past", &[cycles]) => (self.count(cycles, 1)?, Expr::number(1, 1)),
            ("$past", &[cycles, gate]) => (self.count(cycles, 1)?, self.condition(gate)?),
            _ => return Err(node.unsupported()),
        };
        let typed = self.typed(value)?;
        let (ty, now) = (typed.ty.clone(), typed.finished());

        let history = self.history(now.clone(), cycles, [gate, Expr::number(1, 0)], node.at())?;
        if let ExprKind::Read(register, _) = history.kind {
            // Before the first clock edges, the past value is the one that the declarations give.
            self.add_process(
                Trigger::Initializer,
                vec![self.design.set(register, now.clone().repeat(cycles))],
                node.at(),
            );
        }
        let past = history.slice((cycles - 1) * now.width, now.width);
        let became = |level| {
            now.clone()
                .slice(0, 1)
                .is(level)
                .with(Binary::And, past.clone().slice(0, 1).is(level).inverted())
        };
        Ok(Typed::unsigned(match name {
            "$rose" => became(1),
            "$fell" => became(0),
            "$stable" => now.binary(Binary::Identical, past, 1),
            "$changed" => now.binary(Binary::Identical, past, 1).inverted(),
            _ => return Ok(Typed::new(ty, past)),
        }))
    }
}
