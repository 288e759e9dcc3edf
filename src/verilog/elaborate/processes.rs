//! `always` and `initial` blocks.

use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::ir::{Edge, Expr, Statement, Trigger, Variable, VariableKind};
use crate::verilog::logic::Bits;

/// The events of an `@(...)`, without the parentheses that group them.
fn events(timing: Node<'_>) -> Vec<Node<'_>> {
    let is_group = |node: Node<'_>| node.find(SyntaxKind::EventExpr).is_some();
    timing
        .children()
        .flat_map(|event| if is_group(event) { events(event) } else { vec![event] })
        .collect()
}

fn is_edge(event: &Node<'_>) -> bool {
    matches!(event.word(), "posedge" | "negedge" | "edge")
}

impl<'a> Elaborator<'a> {
    pub(super) fn procedure(&mut self, node: Node<'a>) -> Result<()> {
        let (keyword, at, mut body) = (node.word(), node.at(), node.child(0)?);
        match keyword {
            "final" => return self.final_block(body, at),
            "initial" if body.word() == "forever" => body = body.child(0)?,
            "initial" => {
                let body = self.statement(body)?;
                self.add_process(Trigger::Initial, body, at);
                return Ok(());
            }
            "always_comb" | "always_latch" => return self.combinational(&[body], None),
            _ => {}
        }
        // The event control may also be the first statement inside `begin`.
        let mut rest = Vec::new();
        while body.kind() == SyntaxKind::SeqBlock
            && let Some(first) = body.children().next()
        {
            rest.splice(..0, body.children().skip(1));
            body = first;
        }
        if body.kind() != SyntaxKind::TimedStmt || body.child(0)?.word() != "@" {
            return Err(at.unsupported("an `always` or `forever` that does not start with `@`"));
        }
        rest.insert(0, body.child(1)?);
        let (timing, body) = (body.child(0)?, &rest[..]);
        let events = events(timing);
        if events.iter().any(is_edge) {
            return self.clocked(timing, body);
        }
        let mut listed = Vec::new();
        for event in events {
            if event.has("iff") {
                return Err(event.unsupported());
            }
            let signal =
                if event.kind() == SyntaxKind::EventExpr { event.child(0)? } else { event };
            listed.push(self.typed(signal)?.finished());
        }
        self.combinational(body, Some(listed).filter(|_| !timing.has("*")))
    }

    fn final_block(&mut self, body: Node<'a>, at: Location) -> Result<()> {
        let bit = Variable {
            kind: VariableKind::Variable,
            ..Variable::temporary(Bits::number(1, 0), at)
        };
        let final_trigger = self.design.final_trigger.unwrap_or_else(|| self.design.add(bit));
        self.design.final_trigger = Some(final_trigger);
        let edge =
            Edge { signal: self.design.read(final_trigger), is_rising: true, is_reset: false };
        let body = self.statement(body)?;
        self.add_process(Trigger::Edges(vec![edge]), body, at);
        Ok(())
    }

    pub(super) fn combinational(
        &mut self,
        body: &[Node<'a>],
        listed: Option<Vec<Expr>>,
    ) -> Result<()> {
        let statements = self.always_body(body, None)?;
        self.add_process(Trigger::Combinational { listed }, statements, body[0].at());
        Ok(())
    }

    fn always_body(&mut self, body: &[Node<'a>], clock: Option<Edge>) -> Result<Vec<Statement>> {
        self.within(self.context.scope, |this| {
            (this.context.is_in_always, this.context.clock) = (true, clock);
            this.statements(body.iter().copied())
        })
    }

    /// The edges of an `@(...)`, and the condition of its `iff`.
    pub(super) fn edges(&mut self, timing: Node<'a>) -> Result<(Vec<Edge>, Option<Expr>)> {
        let (events, mut edges, mut condition) = (events(timing), Vec::new(), None);
        for event in &events {
            if !is_edge(event) {
                return Err(event.at().unsupported("an event without `posedge` or `negedge` here"));
            }
            if let Some(guard) = event.after("iff") {
                if events.len() > 1 {
                    return Err(guard.at().unsupported("`iff` on one of several edges"));
                }
                condition = Some(self.condition(guard)?);
            }
            let signal = self.integral(event.child(0)?)?.finished().slice(0, 1);
            for (is_rising, opposite) in [(true, "negedge"), (false, "posedge")] {
                edges.extend((!event.has(opposite)).then(|| Edge {
                    signal: signal.clone(),
                    is_rising,
                    is_reset: false,
                }));
            }
        }
        Ok((edges, condition))
    }

    fn clocked(&mut self, timing: Node<'a>, body: &[Node<'a>]) -> Result<()> {
        let (edges, condition) = self.edges(timing)?;
        let clock = edges.first().filter(|_| edges.len() == 1 && condition.is_none()).cloned();
        let mut statements = self.always_body(body, clock)?;
        if let Some(condition) = condition {
            statements = vec![Statement::when(condition, statements)];
        }
        self.add_process(Trigger::Edges(edges), statements, timing.at());
        Ok(())
    }
}
