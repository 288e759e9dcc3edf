//! `if`, `case` and `inside`.

use super::operators::{common_type, is_at_most, is_equal};
use super::typed::Typed;
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Action, Expr, Statement};
use crate::verilog::logic::{Binary, Unary};

/// What a value is compared with.
enum Candidate {
    One(Typed),
    /// A range in `inside`. `None` is the open bound `$`.
    Between([Option<Typed>; 2]),
}

pub struct Matches {
    pub before: Vec<Statement>,
    /// For each group of labels, whether one of them matches.
    pub conditions: Vec<Expr>,
    /// The selector, and the labels that are not constants.
    compared: Vec<Expr>,
    /// Whether the labels are all different constants.
    is_parallel: bool,
}

impl<'a> Elaborator<'a> {
    fn candidates(
        &mut self,
        label: Node<'a>,
        before: &mut Vec<Statement>,
    ) -> Result<Vec<Candidate>> {
        if label.kind() == SyntaxKind::OpenRange {
            if !label.has(":") {
                return Err(label.unsupported());
            }
            let mut bound =
                |node: Node<'a>| (!node.has("$")).then(|| self.numeric(node)).transpose();
            return Ok(vec![Candidate::Between([
                bound(label.child(0)?)?,
                bound(label.child(1)?)?,
            ])]);
        }
        let typed = self.typed(label)?;
        let (ranges, element) = typed.ty.unpacked();
        if ranges.is_empty() || element.is_unpacked() {
            return Ok(vec![Candidate::One(typed.numeric(label.at())?)]);
        }
        let (element, count) = (element.clone(), typed.ty.element_count() as u32);
        self.spend(u64::from(count) * (8 + typed.ty.bits / 4096), label.at())?;
        let array = self.shared(typed.finished(), before, label.at());
        let each = |index| {
            Typed::new(
                element.clone(),
                array.clone().slice(index * element.width(), element.width()),
            )
        };
        Ok((0..count).map(each).map(Candidate::One).collect())
    }

    /// Compares a value with groups of labels. As in a `case`, all of them are sized together.
    pub(super) fn matches(
        &mut self,
        value: Node<'a>,
        groups: &[&[Node<'a>]],
        equality: Binary,
    ) -> Result<Matches> {
        let (selector, mut before, mut typed) = (self.numeric(value)?, Vec::new(), Vec::new());
        for labels in groups {
            let each = labels.iter().map(|&label| self.candidates(label, &mut before));
            typed.push(Vec::from_iter(each.collect::<Result<Vec<_>>>()?.into_iter().flatten()));
        }
        let operands = typed.iter().flatten().flat_map(|candidate| match candidate {
            Candidate::One(one) => [Some(one), None],
            Candidate::Between([low, high]) => [low.as_ref(), high.as_ref()],
        });
        let ty = common_type(operands.flatten().chain([&selector]));
        let selector = self.shared(selector.compared_as(&ty), &mut before, value.at());
        let (mut compared, mut constants) =
            (vec![selector.clone()], rustc_hash::FxHashSet::default());
        let mut is_parallel = true;
        let mut test = |candidate| match candidate {
            Candidate::One(label) => {
                let label = label.compared_as(&ty);
                let known = label.constant().filter(|bits| bits.view().is_known());
                is_parallel &= known.is_some_and(|bits| constants.insert(bits.words.clone()));
                compared.extend(label.constant().is_none().then(|| label.clone()));
                is_equal(selector.clone(), equality, label, &ty)
            }
            Candidate::Between([low, high]) => {
                is_parallel = false;
                let above = low.map(|low| is_at_most(low.compared_as(&ty), selector.clone(), &ty));
                let below =
                    high.map(|high| is_at_most(selector.clone(), high.compared_as(&ty), &ty));
                Expr::all(above.into_iter().chain(below).collect())
            }
        };
        let conditions = typed
            .into_iter()
            .map(|group| Expr::some(group.into_iter().map(&mut test).collect()))
            .collect();
        Ok(Matches { before, conditions, compared, is_parallel })
    }

    pub(super) fn inside(&mut self, node: Node<'a>) -> Result<Typed> {
        let (value, labels) = (node.child(0)?, Vec::from_iter(node.child(1)?.children()));
        // `inside` sizes each label separately against the value, unless the value has side effects
        // and so must be evaluated only once.
        let size =
            if self.numeric(value)?.finished().has_effects() { labels.len().max(1) } else { 1 };
        let each = |labels| {
            let Matches { before, conditions, .. } =
                self.matches(value, &[labels], Binary::Wildcard)?;
            Ok(Expr::after(before, Expr::some(conditions)))
        };
        Ok(Typed::unsigned(Expr::some(labels.chunks(size).map(each).collect::<Result<_>>()?)))
    }

    pub(super) fn case_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let equality = match () {
            () if node.has("inside") => Binary::Wildcard,
            () if node.has("casez") => Binary::MatchesZ,
            () if node.has("casex") => Binary::MatchesX,
            () => Binary::Identical,
        };
        let (defaults, arms): (Vec<_>, Vec<_>) =
            node.arms().into_iter().partition(|(labels, _)| labels.is_empty());
        if let Some((_, second)) = defaults.get(1) {
            return Err(second.at().error("this `case` has a second `default`"));
        }
        let groups = Vec::from_iter(arms.iter().map(|(labels, _)| &labels[..]));
        let matches = self.matches(node.child(0)?, &groups, equality)?;
        let (mut statements, check) =
            (matches.before.clone(), self.qualifier(node, &matches, defaults.is_empty()));
        let bodies = arms.iter().map(|(_, body)| Some(*body));
        let mut branches = matches
            .conditions
            .into_iter()
            .zip(bodies)
            .chain(defaults.iter().map(|(_, body)| (Expr::number(1, 1), Some(*body))));
        statements.extend(check);
        statements.extend(self.first_of(|_| Ok(branches.next()))?);
        Ok(statements)
    }

    pub(super) fn if_statement(&mut self, node: Node<'a>) -> Result<Vec<Statement>> {
        let is_plain_if = |next: Node<'a>| {
            next.kind() == SyntaxKind::IfStmt && next.word() == "if" && next.label().is_none()
        };
        let (mut next, mut conditions, mut has_else) = (Some(node), Vec::new(), false);
        let is_qualified = node.word() != "if";
        let choice = self.first_of(|this| {
            let Some(current) = next.take() else { return Ok(None) };
            if current.key() != node.key() && !is_plain_if(current) {
                has_else = true;
                return Ok(Some((Expr::number(1, 1), Some(current))));
            }
            next = current.find(SyntaxKind::ElseClause).and_then(|clause| clause.children().next());
            let condition = this.condition(current.child(0)?)?;
            conditions.extend(is_qualified.then(|| condition.clone()));
            Ok(Some((condition, current.children().nth(1))))
        })?;
        let matches = Matches {
            before: Vec::new(),
            compared: conditions.clone(),
            conditions,
            is_parallel: false,
        };
        Ok(self.qualifier(node, &matches, !has_else).into_iter().chain(choice).collect())
    }

    /// Builds an `if`/`else if` chain from the branches. A branch that can never run is not
    /// elaborated, so it may contain unsupported code.
    fn first_of(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Result<Option<(Expr, Option<Node<'a>>)>>,
    ) -> Result<Vec<Statement>> {
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        while let Some((condition, body)) = next(self)? {
            match condition.constant().map(|bits| bits.is_true()) {
                Some(false) => {}
                Some(true) => {
                    otherwise = self.statements(body.into_iter())?;
                    break;
                }
                None => branches.push((condition, self.statements(body.into_iter())?)),
            }
        }
        Ok(if branches.is_empty() {
            otherwise
        } else {
            vec![Statement::If { branches, otherwise }]
        })
    }

    /// The run-time checks for `unique` and `priority`. Synthesis assumes that they hold, so the
    /// hardware differs from the simulation when they do not.
    fn qualifier(&mut self, node: Node<'a>, matches: &Matches, may_miss: bool) -> Vec<Statement> {
        let word = node.word();
        if !matches!(word, "unique" | "unique0" | "priority")
            || matches.conditions.iter().any(Expr::has_effects)
        {
            return Vec::new();
        }
        let compared = Expr::concat(matches.compared.iter().cloned());
        let is_known = compared.has_unknown().inverted();
        let check = |is_broken: Expr, how: &str| {
            let report = Statement::report(
                Action::StopOnceSampled,
                format!("{how} of this `{word}` statement"),
                node.at(),
            );
            Statement::when(is_broken, vec![Statement::when(is_known.clone(), vec![report])])
        };
        let mut checks = Vec::new();
        if word != "priority" && !matches.is_parallel {
            let count =
                Expr::concat(matches.conditions.iter().cloned()).unary(Unary::CountOnes, 32);
            let is_several =
                Expr::number(32, 1).binary(Binary::Less { is_signed: false }, count, 1);
            checks.push(check(is_several, "the values match several branches"));
        }
        if word != "unique0" && may_miss {
            checks.push(check(
                Expr::some(matches.conditions.clone()).inverted(),
                "the values match no branch",
            ));
        }
        checks
    }
}
