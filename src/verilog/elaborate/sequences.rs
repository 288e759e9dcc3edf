//! Properties over sequences of bounded length. A sequence is expanded into all the ways in which
//! it can match, and shift registers hold the past values of its conditions.

use super::calls::arguments;
use super::scope::Symbol;
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::ir::Expr;

use crate::verilog::read::Part;

const MAX_WAYS: usize = 64;
const MAX_CYCLES: usize = 256;

/// One way to match: for each cycle, the conditions that must hold.
#[derive(Clone, Default)]
struct Way {
    cycles: Vec<Vec<usize>>,
    /// It ends in an unbounded delay like `##[1:$]`, so the rest of the sequence can never be late.
    is_open: bool,
}

impl Way {
    /// Adds the conditions of `other`, starting at cycle `start`.
    fn overlaid(&self, start: usize, other: &Self) -> Self {
        let mut cycles = self.cycles.clone();
        cycles.resize(cycles.len().max(start + other.cycles.len()), Vec::new());
        cycles[start..].iter_mut().zip(&other.cycles).for_each(|(own, more)| own.extend(more));
        Self { cycles, is_open: self.is_open || other.is_open }
    }

    fn then(&self, delay: usize, other: &Self) -> Self {
        if self.is_open {
            self.clone()
        } else {
            self.overlaid(self.cycles.len() - 1 + delay, other)
        }
    }
}

/// Whenever one of the `antecedents` matches, one of the `consequents` must match, starting in the
/// antecedent's last cycle.
struct Property {
    antecedents: Vec<Way>,
    consequents: Vec<Way>,
}

#[derive(Default)]
struct Conditions {
    tested: Vec<Expr>,
    disable: Option<Expr>,
}

fn at_once() -> Vec<Way> {
    vec![Way { cycles: vec![Vec::new()], is_open: false }]
}

fn combined(
    a: &[Way],
    b: &[Way],
    at: Location,
    join: impl Fn(&Way, &Way) -> Way,
) -> Result<Vec<Way>> {
    let too_many = || {
        at.unsupported(format!(
            "a sequence of over {MAX_CYCLES} cycles or {MAX_WAYS} ways to match"
        ))
    };
    if a.len() * b.len() > MAX_WAYS {
        return Err(too_many());
    }
    let ways = Vec::from_iter(a.iter().flat_map(|a| b.iter().map(|b| join(a, b))));
    let is_long = |way: &Way| {
        way.cycles.len() > MAX_CYCLES || way.cycles.iter().any(|cycle| cycle.len() > MAX_CYCLES)
    };
    if ways.iter().any(is_long) { Err(too_many()) } else { Ok(ways) }
}

impl Property {
    fn of(consequents: Vec<Way>) -> Self {
        Self { antecedents: at_once(), consequents }
    }

    fn sequence(self, at: Location) -> Result<Vec<Way>> {
        match &self.antecedents[..] {
            [only] if matches!(&only.cycles[..], [cycle] if cycle.is_empty()) => {
                Ok(self.consequents)
            }
            _ => Err(at.unsupported("an implication or a `not` inside another operator")),
        }
    }

    fn bounded(self, at: Location) -> Result<Vec<Way>> {
        let ways = self.sequence(at)?;
        if ways.iter().any(|way| way.is_open) {
            Err(at.unsupported("an antecedent of unbounded length"))
        } else {
            Ok(ways)
        }
    }
}

impl<'a> Elaborator<'a> {
    /// One bit, which is 1 at a clock edge at which the property is seen to be false.
    pub(super) fn property_fails(&mut self, node: Node<'a>) -> Result<Expr> {
        let (at, mut conditions) = (node.at(), Conditions::default());
        let Property { antecedents, consequents } = self.property(node, &mut conditions)?;
        let default =
            self.default_item(SyntaxKind::DefaultDisable).filter(|_| conditions.disable.is_none());
        let default = default.map(|item| self.condition(item.child(0)?)).transpose()?;
        let disabled =
            conditions.disable.or(default).map_or(Expr::number(1, 0), |disable| disable.is(1));
        let longest = |ways: &[Way]| ways.iter().map(|way| way.cycles.len()).max().unwrap_or(1);
        let depth = (longest(&antecedents) + longest(&consequents) - 2) as u32;
        // Each condition's current value, followed by its values at earlier edges. The last entry
        // records whether the property was enabled.
        let mut values = Vec::new();
        for now in conditions.tested.into_iter().chain([disabled.clone().inverted()]) {
            let controls = [Expr::number(1, 1), disabled.clone()];
            let past =
                (depth > 0).then(|| self.history(now.clone(), depth, controls, at)).transpose()?;
            values.push(Expr::concat([now].into_iter().chain(past)));
        }
        let mut work = 0;
        let mut held = |cycles: &[Vec<usize>], first_age: usize| {
            let each = cycles
                .iter()
                .zip((0..=first_age).rev())
                .flat_map(|(tests, age)| tests.iter().map(move |&test| (test, age)));
            let all =
                Vec::from_iter(each.map(|(test, age)| values[test].clone().slice(age as u32, 1)));
            work += 4 * all.len() as u64;
            (work < 100_000)
                .then(|| Expr::all(all))
                .ok_or_else(|| at.unsupported("a property this large"))
        };
        let mut failures = Vec::new();
        for (antecedent, waited) in antecedents.iter().flat_map(|antecedent| {
            (0..longest(&consequents)).map(move |waited| (antecedent, waited))
        }) {
            let age = antecedent.cycles.len() - 1 + waited;
            let mut may_match = |seen: usize| {
                let each = consequents
                    .iter()
                    .map(|way| held(&way.cycles[..seen.min(way.cycles.len())], waited));
                each.collect::<Result<_>>().map(Expr::some)
            };
            let fails_now = [
                may_match(waited + 1)?.inverted(),
                if waited > 0 { may_match(waited)? } else { Expr::number(1, 1) },
            ];
            let is_on =
                [held(&[vec![values.len() - 1]], age)?, held(&[vec![values.len() - 1]], 0)?];
            failures.push(Expr::all(
                is_on
                    .into_iter()
                    .chain([held(&antecedent.cycles, age)?])
                    .chain(fails_now)
                    .collect(),
            ));
        }
        self.spend(work, at)?;
        Ok(Expr::some(failures))
    }

    fn property(&mut self, node: Node<'a>, conditions: &mut Conditions) -> Result<Property> {
        self.nested(node, |this| match node.kind() {
            SyntaxKind::PropertyExpr | SyntaxKind::SequenceExpr => {
                this.operators(&Vec::from_iter(node.parts()), node, conditions)
            }
            _ => this.operand(node, conditions),
        })
    }

    /// The parser leaves operators in a flat list, so their precedence is applied here.
    fn operators(
        &mut self,
        parts: &[Part<'a>],
        node: Node<'a>,
        conditions: &mut Conditions,
    ) -> Result<Property> {
        let at = node.at();
        let find = |wanted: &[&str]| {
            parts.iter().position(|part| matches!(part, Part::Word(word) if wanted.contains(word)))
        };
        let mut inner = |this: &mut Self, parts| {
            this.nested(node, |this| this.operators(parts, node, conditions))
        };
        if let Some(split) = find(&["|->", "|=>"]) {
            let (antecedents, rest) =
                (inner(self, &parts[..split])?.bounded(at)?, inner(self, &parts[split + 1..])?);
            let delay = usize::from(matches!(parts[split], Part::Word("|=>")));
            return Ok(Property {
                antecedents: combined(&antecedents, &rest.antecedents, at, |a, b| {
                    a.then(delay, b)
                })?,
                ..rest
            });
        }
        if let Some(split) = find(&["or"]).or(find(&["and"])) {
            let (a, b) = (
                inner(self, &parts[..split])?.sequence(at)?,
                inner(self, &parts[split + 1..])?.sequence(at)?,
            );
            return match parts[split] {
                Part::Word("or") => {
                    combined(&[a, b].concat(), &at_once(), at, |way, _| way.clone())
                }
                _ => combined(&a, &b, at, |a, b| a.overlaid(0, b)),
            }
            .map(Property::of);
        }
        let is_single = |operand: Node<'a>| operand.word().is_empty();
        match *parts {
            [Part::Word("("), Part::Node(only), Part::Word(")")] | [Part::Node(only)] => {
                self.property(only, conditions)
            }
            [Part::Word("not"), Part::Node(operand)] if is_single(operand) => Ok(Property {
                antecedents: self.property(operand, conditions)?.bounded(at)?,
                consequents: Vec::new(),
            }),
            [Part::Node(first), ref rest @ ..] if first.word() == "@" => {
                self.set_clock(first)?;
                inner(self, rest)
            }
            [Part::Node(first), ref rest @ ..] if first.kind() == SyntaxKind::DisableIff => {
                conditions.disable = Some(self.condition(first.child(0)?)?);
                self.operators(rest, node, conditions)
            }
            _ => self.concatenated(parts, node, conditions).map(Property::of),
        }
    }

    /// The minimum and maximum of `##[1:3]` or `[*2]`. For `$` there is no maximum.
    fn cycle_range(&mut self, node: Node<'a>) -> Result<(usize, Option<usize>)> {
        let bounds = node.children().map(|bound| Ok(self.count(bound, 0)? as usize));
        match bounds.collect::<Result<Vec<_>>>()?[..] {
            [least] if node.has("$") => Ok((least, None)),
            [exactly] => Ok((exactly, Some(exactly))),
            [least, most] if least <= most => Ok((least, Some(most))),
            _ => Err(node.unsupported()),
        }
    }

    /// Operands with delays between them, and repetitions after them.
    fn concatenated(
        &mut self,
        parts: &[Part<'a>],
        node: Node<'a>,
        conditions: &mut Conditions,
    ) -> Result<Vec<Way>> {
        let (at, mut ways) = (node.at(), at_once());
        let mut parts = parts.iter().peekable();
        while let Some(&part) = parts.next() {
            let next = match part {
                Part::Word(word) => return Err(at.unsupported(format!("`{word}` in a property"))),
                Part::Node(delay) if delay.word() == "##" => {
                    let idle = |delay: usize| Way {
                        cycles: vec![Vec::new(); delay.min(MAX_CYCLES) + 1],
                        is_open: false,
                    };
                    match self.cycle_range(delay)? {
                        (least, Some(most)) => {
                            (least..=most).take(MAX_WAYS + 1).map(idle).collect()
                        }
                        (_, None) => vec![Way { is_open: true, ..idle(0) }],
                    }
                }
                Part::Node(operand) => {
                    let mut once = self.property(operand, conditions)?.sequence(at)?;
                    while let Some(&Part::Node(times)) = parts.next_if(|part| matches!(part, Part::Node(next) if next.kind() == SyntaxKind::Repetition)) {
                        once = self.repeated(&once, times)?;
                    }
                    once
                }
            };
            ways = combined(&ways, &next, at, |a, b| a.then(0, b))?;
        }
        Ok(ways)
    }

    fn repeated(&mut self, once: &[Way], times: Node<'a>) -> Result<Vec<Way>> {
        let ((least @ 1.., Some(most)), true) = (self.cycle_range(times)?, times.has("*")) else {
            return Err(times.unsupported());
        };
        let (mut ways, mut so_far) = (Vec::new(), once.to_vec());
        for count in 1..=most.min(MAX_CYCLES + 1) {
            ways.extend(so_far.iter().filter(|_| count >= least).cloned());
            if count < most {
                so_far = combined(&so_far, once, times.at(), |a, b| a.then(1, b))?;
            }
        }
        Ok(ways)
    }

    /// A condition, or the use of a named sequence or property.
    fn operand(&mut self, node: Node<'a>, conditions: &mut Conditions) -> Result<Property> {
        let callee = if node.kind() == SyntaxKind::CallExpr { node.child(0)? } else { node };
        if let Some(name) = callee.name().filter(|_| callee.kind() == SyntaxKind::NameExpr)
            && let Symbol::Sequence(home, declaration) = self.lookup(name, callee)?
            && let Some(body) = declaration.find(SyntaxKind::PropertyExpr)
        {
            let formals = Vec::from_iter(
                declaration.find(SyntaxKind::PortList).into_iter().flat_map(Node::children),
            );
            let (actuals, outer) = (arguments(node), self.context.scope);
            if formals.len() != actuals.len() || declaration.find(SyntaxKind::DataDecl).is_some() {
                return Err(node
                    .at()
                    .unsupported("a property with variables, or with arguments left out"));
            }
            let scope = self.new_scope(name.into(), Some(home), Some(outer), node.at())?;
            for (formal, actual) in formals.into_iter().zip(actuals) {
                let name = formal
                    .find(SyntaxKind::Declarator)
                    .and_then(Node::name)
                    .filter(|_| formal.children().count() == 1);
                let actual = actual
                    .filter(|actual| !actual.has("."))
                    .and_then(|actual| actual.children().next());
                let (name, actual) = name.zip(actual).ok_or_else(|| {
                    node.at().unsupported("a property's argument with a type or a name")
                })?;
                self.scopes[scope].symbols.insert(name, Symbol::Sequence(outer, actual));
            }
            self.context.scope = scope;
            let property = self.property(body, conditions);
            self.context.scope = outer;
            return property;
        }
        let condition = self.condition(node)?;
        // A property samples the values from before the edge, which the engine cannot do for the
        // clock.
        if self
            .context
            .clock
            .as_ref()
            .is_some_and(|clock| condition.any(&mut |part| *part == clock.signal))
        {
            return Err(node.at().unsupported("a property that reads its own clock"));
        }
        conditions.tested.push(condition.is(1));
        Ok(Property::of(vec![Way {
            cycles: vec![vec![conditions.tested.len() - 1]],
            is_open: false,
        }]))
    }
}
