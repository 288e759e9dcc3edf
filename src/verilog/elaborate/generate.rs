//! Generate loops, and conditional generate constructs.

use super::scope::{ScopeId, Symbol};
use super::typed::Typed;
use super::types::Type;
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::logic::{Binary, Bits};

/// A block's name.
pub fn label(block: Node<'_>) -> Option<&str> {
    let is_block = matches!(block.kind(), SyntaxKind::GenerateBlock | SyntaxKind::SeqBlock);
    block.label().or_else(|| block.find(SyntaxKind::EndLabel)?.name()).filter(|_| is_block)
}

/// An `if` or `case` that is the whole branch of another belongs to the same construct.
fn is_choice(node: Node<'_>) -> bool {
    matches!(node.kind(), SyntaxKind::IfGenerate | SyntaxKind::CaseGenerate)
}

/// The names of all the blocks that a construct could make.
pub fn labels(construct: Node<'_>) -> Vec<&str> {
    let (mut names, mut pending) = (Vec::new(), vec![construct]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            SyntaxKind::GenerateBlock => names.extend(label(node)),
            SyntaxKind::LoopGenerate if node.key() == construct.key() => {
                names.extend(node.children().last().and_then(label))
            }
            SyntaxKind::IfGenerate | SyntaxKind::CaseGenerate | SyntaxKind::ElseClause => {
                pending.extend(node.children())
            }
            _ => {}
        }
    }
    names
}

impl<'a> Elaborator<'a> {
    /// Creates the construct's blocks on the first call, and declares their names. `number` counts
    /// the scope's generate constructs, and names a block like `genblk2`.
    pub(super) fn generate(&mut self, construct: Node<'a>, number: usize) -> Result<Vec<ScopeId>> {
        let key = (self.context.scope, construct.key());
        if let Some(blocks) = self.generated.get(&key) {
            return Ok(blocks.clone());
        }
        let name_of = |body| label(body).map_or_else(|| format!("genblk{number}"), String::from);
        let (body, symbol, blocks) = if construct.kind() == SyntaxKind::LoopGenerate {
            let body = construct.child(4)?;
            let blocks = self.generate_loop(construct, &name_of(body))?;
            let scopes = Vec::from_iter(blocks.iter().map(|&(_, scope)| scope));
            (body, Some(Symbol::Scopes(blocks.into())), scopes)
        } else if let Some(body) = self.chosen(construct)? {
            let scope = self.generate_block(body, name_of(body), None)?;
            (body, Some(Symbol::Scope(scope)), vec![scope])
        } else {
            (construct, None, Vec::new())
        };
        let symbols = &mut self.scope_mut().symbols;
        for name in labels(construct) {
            let is_own = |symbol: &Symbol<'_>| match symbol {
                Symbol::Pending(pending) => {
                    matches!(**pending, super::scope::Pending::GenerateBlock(_, own) if own == number)
                }
                other => matches!(other, Symbol::Resolving),
            };
            if symbols.get(name).is_some_and(is_own) {
                symbols.remove(name);
            }
        }
        if let Some((name, symbol)) = label(body).zip(symbol) {
            // Some tools let a block share its name with a signal, or with a block of another construct.
            symbols.entry(name).or_insert(symbol);
        }
        self.generated.insert(key, blocks.clone());
        Ok(blocks)
    }

    fn chosen(&mut self, construct: Node<'a>) -> Result<Option<Node<'a>>> {
        let mut next = Some(construct);
        while let Some(choice) = next.filter(|&node| is_choice(node)) {
            next = if choice.kind() == SyntaxKind::CaseGenerate {
                self.chosen_arm(choice)?
            } else if self.constant_condition(choice.child(0)?)? {
                choice.children().nth(1)
            } else {
                choice.find(SyntaxKind::ElseClause).and_then(|clause| clause.children().next())
            };
        }
        Ok(next)
    }

    fn chosen_arm(&mut self, case: Node<'a>) -> Result<Option<Node<'a>>> {
        let arms = case.arms();
        let groups = Vec::from_iter(arms.iter().map(|(labels, _)| &labels[..]));
        let matches = self.matches(case.child(0)?, &groups, Binary::Identical)?;
        for (condition, (_, body)) in matches.conditions.into_iter().zip(&arms) {
            let condition = crate::verilog::ir::Expr::after(matches.before.clone(), condition);
            if self.evaluate(&condition, case.at())?.is_true() {
                return Ok(Some(*body));
            }
        }
        Ok(arms.iter().find(|(labels, _)| labels.is_empty()).map(|(_, body)| *body))
    }

    fn generate_loop(&mut self, node: Node<'a>, name: &str) -> Result<Vec<(i64, ScopeId)>> {
        let ty = Type::vector(32, true);
        let (genvar, at) = (node.name().unwrap_or_default(), node.at());
        let (first, condition, step, body) =
            (node.child(1)?, node.child(2)?, node.child(3)?, node.child(4)?);
        if step.child(0)?.name() != Some(genvar) {
            return Err(step.at().error(format!("this loop's step must change `{genvar}`")));
        }
        let header = self.inner_scope(String::new(), at)?;
        let (mut blocks, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut next = self.assigned(first, &ty)?;
        loop {
            let value: Bits = self.evaluate(&next, at)?;
            let index = value
                .view()
                .integer(true)
                .ok_or_else(|| at.error(format!("`{genvar}` is unknown")))?;
            let symbol = Symbol::Constant(ty.clone(), value.clone());
            self.scopes[header].symbols.insert(genvar, symbol.clone());
            if !self.within(header, |this| this.constant_condition(condition))? {
                return Ok(blocks);
            }
            if !seen.insert(index) {
                return Err(at.error(format!("this loop never ends: `{genvar}` is {index} again")));
            }
            blocks.push((
                index,
                self.generate_block(body, format!("{name}[{index}]"), Some((genvar, symbol)))?,
            ));
            let current = || Ok(Typed::new(ty.clone(), value.into()));
            next = self
                .within(header, |this| this.new_value(step, &ty, current))?
                .converted(&ty, at)?;
        }
    }

    fn generate_block(
        &mut self,
        body: Node<'a>,
        name: String,
        genvar: Option<(&'a str, Symbol<'a>)>,
    ) -> Result<ScopeId> {
        let scope = self.inner_scope(name, body.at())?;
        self.scopes[scope].symbols.extend(genvar);
        self.within(scope, |this| match body.kind() {
            SyntaxKind::GenerateBlock => {
                body.children().try_for_each(|item| this.declare_item(item))
            }
            _ => this.declare_item(body),
        })?;
        Ok(scope)
    }
}
