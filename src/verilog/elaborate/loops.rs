//! Lowers every kind of loop to [`Statement::Loop`].

use super::scope::Symbol;
use super::statements::ExitKind;
use super::typed::Typed;
use super::types::Type;
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::ir::{Expr, Statement, VariableId, VariableKind};
use crate::verilog::logic::{Binary, Unary};
use crate::verilog::read::Part;

const SIGNED_LESS: Binary = Binary::Less { is_signed: true };

impl<'a> Elaborator<'a> {
    pub(super) fn loop_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let at = node.at();
        let (mut before, condition, step) = match node.word() {
            "for" if node.find(SyntaxKind::DataDecl).is_some() => {
                return self.in_block(node, None, |this| this.for_loop(node));
            }
            "for" => return self.for_loop(node),
            "foreach" => return self.in_block(node, None, |this| this.foreach(node)),
            "forever" => (Vec::new(), Expr::number(1, 1), Vec::new()),
            "while" => (Vec::new(), self.condition(node.child(0)?)?, Vec::new()),
            "do" => {
                let (again, condition) = (self.temporary(1, at), self.condition(node.child(1)?)?);
                let first = self.design.set(again, Expr::number(1, 1));
                (vec![first], self.design.read(again), vec![self.design.set(again, condition)])
            }
            _ => {
                let count = self.numeric(node.child(0)?)?;
                let count = match (count.ty.is_real(), count.ty.is_signed) {
                    (true, _) => count.finished().unary(Unary::FromReal, 64),
                    (false, is_signed) => count.finished().unary(Unary::Index { is_signed }, 64),
                };
                let left = self.temporary(64, at);
                let condition = Expr::index(0).binary(SIGNED_LESS, self.design.read(left), 1);
                (vec![self.design.set(left, count)], condition, vec![self.stepped(left, -1)])
            }
        };
        before.push(Statement::Loop { condition, body: self.loop_body(node)?, step, at });
        Ok(before)
    }

    fn stepped(&self, counter: VariableId, step: i64) -> Statement {
        let current = self.design.read(counter);
        let step = Expr::number(current.width, step as u64);
        self.design.set(counter, current.with(Binary::Add, step))
    }

    fn loop_body(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let body = if node.has("do") { node.children().next() } else { node.children().last() };
        self.with_exit(ExitKind::Iteration, |this| this.statements(body.into_iter()))
    }

    fn counter(&mut self, name: &'a str, ty: Type, at: Location) -> Result<VariableId> {
        let signal = self.new_signal(name, ty, VariableKind::Temporary, false, at)?;
        let variable = signal.variable;
        self.define(name, Symbol::Signal(signal), at)?;
        Ok(variable)
    }

    fn for_loop(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let (mut before, mut condition, mut step) = (Vec::new(), Expr::number(1, 1), Vec::new());
        let (mut section, mut ty) = (0, Type::INT);
        for part in node.parts().take_while(|part| !matches!(part, Part::Word(")"))) {
            match (part, section) {
                (Part::Word(word), _) => section += usize::from(word == ";"),
                (Part::Node(declaration), 0) if declaration.kind() == SyntaxKind::DataDecl => {
                    if let Some(own) = declaration.find(SyntaxKind::DataType) {
                        ty = self.data_type(own)?;
                    }
                    let declarator = declaration
                        .find(SyntaxKind::Declarator)
                        .ok_or_else(|| node.unsupported())?;
                    let value = declarator.after("=").filter(|_| ty.element_count() == 1);
                    let value =
                        self.assigned(value.ok_or_else(|| declarator.unsupported())?, &ty)?;
                    let counter = self.counter(
                        declarator.name().unwrap_or_default(),
                        ty.clone(),
                        declarator.at(),
                    )?;
                    before.push(self.design.set(counter, value));
                }
                (Part::Node(first), 0) => before.extend(self.effect(first)?),
                (Part::Node(test), 1) => condition = self.condition(test)?,
                (Part::Node(next), _) => step.extend(self.effect(next)?),
            }
        }
        before.push(Statement::Loop {
            condition,
            body: self.loop_body(node)?,
            step,
            at: node.at(),
        });
        Ok(before)
    }

    /// The parser leaves the header of a `foreach` as plain tokens.
    fn foreach(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let (at, words) = (
            node.at(),
            Vec::from_iter(node.words().skip(2).map(|word| word.trim_start_matches('\\'))),
        );
        let open = words.iter().rposition(|&word| word == "[").ok_or_else(|| node.unsupported())?;
        let (path, [counters @ .., "]", ")"]) = (&words[..open], &words[open + 1..]) else {
            return Err(node.unsupported());
        };
        let (path, indexed) =
            path.split_at(path.iter().position(|&word| word == "[").unwrap_or(path.len()));
        let array = match *path {
            [package, "::", name] => {
                super::references::Reference::Symbol(self.lookup_in(package, name, node)?)
            }
            _ => self.chain(path.iter().copied().filter(|&word| word != "."), node)?,
        };
        if indexed.contains(&".") {
            return Err(node.unsupported());
        }
        let skipped = indexed.iter().filter(|&&word| word == "[").map(|_| &[][..]);
        let (mut ty, mut loops) = (self.path_of(array, node)?.ty, Vec::new());
        for counter in skipped.chain(counters.split(|&word| word == ",")) {
            let (element, range) =
                ty.dimension().ok_or_else(|| at.error("this has too few dimensions"))?;
            if let [name] = counter {
                loops.push((self.counter(name, Type::INT, at)?, range));
            }
            ty = element;
        }
        let mut body = if loops.is_empty() { Vec::new() } else { self.loop_body(node)? };
        for (counter, range) in loops.into_iter().rev() {
            let [first, last] = [range.left, range.right].map(|bound| Typed::int(bound).finished());
            let (current, step) =
                (self.design.read(counter), if range.is_ascending() { 1 } else { -1 });
            let is_past = if range.is_ascending() {
                last.binary(SIGNED_LESS, current, 1)
            } else {
                current.binary(SIGNED_LESS, last, 1)
            };
            let step = vec![self.stepped(counter, step)];
            body = vec![
                self.design.set(counter, first),
                Statement::Loop { condition: is_past.inverted(), body, step, at },
            ];
        }
        Ok(body)
    }
}
