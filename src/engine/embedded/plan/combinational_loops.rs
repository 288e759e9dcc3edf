//! Finds combinational loops, bit by bit. Processes often feed each other without such a loop, like
//! the stages of a carry chain that share one vector.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ANY, Usage, usage};
use crate::verilog::Result;
use crate::verilog::ir::{Design, Expr, ExprKind, Label, Place, Statement, Trigger, VariableId};
use crate::verilog::logic::{Binary, Unary, Word, word_spans};

/// The limit on the analysis of one group of processes. Beyond it, a loop is found only if it
/// oscillates.
const MAX_WORK: u64 = 4_000_000;

/// Where a bit's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// The process has not written it.
    Earlier,
    Zero,
    One,
    /// It depends on nothing that could be part of the loop.
    Outside,
    Node(NodeIndex),
}

/// A variable and an element, or [`ANY`] for what is written at a variable index.
type Element = (VariableId, u32);
type Values = FxHashMap<Element, Vec<Source>>;

pub struct Checker<'a> {
    design: &'a Design,
    usages: &'a [Usage],
    /// An edge leads from a bit to one that it depends on. The node of a variable's bit holds the
    /// variable and the process that writes it.
    graph: DiGraph<Option<(VariableId, usize)>, ()>,
    /// The bits as other processes see them.
    settled: FxHashMap<(Element, u32), NodeIndex>,
    written: FxHashSet<VariableId>,
    process: usize,
    values: Values,
    undo: Vec<(Element, Option<Vec<Source>>)>,
    /// What the conditions around the current statement depend on. `blocks` has the same for the
    /// exits from each open block.
    control: Source,
    blocks: Vec<(Label, Option<Source>)>,
    loops: u32,
    /// The work spent on earlier groups.
    total_work: u64,
    work: u64,
}

/// Used instead of a bit's index, to mean all bits of all elements.
const WHOLE: u32 = u32::MAX;

impl<'a> Checker<'a> {
    pub fn new(design: &'a Design, usages: &'a [Usage]) -> Self {
        let (graph, settled, written, values, undo, blocks) = Default::default();
        Self {
            design,
            usages,
            graph,
            settled,
            written,
            process: 0,
            values,
            undo,
            control: Source::Outside,
            blocks,
            loops: 0,
            total_work: 0,
            work: 0,
        }
    }

    /// Checks one group of processes that feed each other.
    pub fn check(&mut self, members: &[usize]) -> Result<()> {
        // Many large groups together must not take long either.
        self.total_work += std::mem::take(&mut self.work);
        if self.total_work > 3 * MAX_WORK {
            return Ok(());
        }
        self.graph.clear();
        self.settled.clear();
        self.written =
            members.iter().flat_map(|&index| self.usages[index].written.keys()).copied().collect();
        for &index in members {
            self.process = index;
            self.statements(&self.design.processes[index].body);
            self.undo.clear();
            for (element, bits) in std::mem::take(&mut self.values) {
                self.publish(element, bits);
            }
        }
        if self.work > MAX_WORK {
            return Ok(());
        }
        let is_loop = |nodes: &Vec<NodeIndex>| {
            nodes.len() > 1 || self.graph.contains_edge(nodes[0], nodes[0])
        };
        let loops = kosaraju_scc(&self.graph).into_iter().filter(is_loop);
        let signals = loops.map(|nodes| {
            BTreeSet::from_iter(nodes.into_iter().filter_map(|node| self.graph[node]))
        });
        let Some(signals) = signals
            .filter(|signals| !signals.is_empty() && !self.is_loop_of_latches(signals))
            .min()
        else {
            return Ok(());
        };
        let mut names = Vec::from_iter(
            signals
                .iter()
                .map(|&(variable, _)| format!("`{}`", self.design.variable(variable).name)),
        );
        names.dedup();
        names.truncate(4);
        let process = signals.iter().map(|&(_, process)| process).max().unwrap_or_default();
        Err(self.design.processes[process]
            .at
            .error(format!("there is a combinational loop through {}", names.join(", "))))
    }

    /// Two latches that are open alternately form a flip-flop, and not a loop.
    fn is_loop_of_latches(&self, signals: &BTreeSet<(VariableId, usize)>) -> bool {
        let is_latch = |&&(variable, process): &&(VariableId, usize)| {
            self.usages[process].written.get(&variable).is_some_and(|writes| writes.is_latched)
        };
        BTreeSet::from_iter(signals.iter().filter(is_latch).map(|&(_, process)| process)).len() > 1
    }

    /// Connects the final value that the process gives an element to the value that other processes
    /// read.
    fn publish(&mut self, element: Element, bits: Vec<Source>) {
        let variable = element.0;
        for (source, bit) in bits
            .into_iter()
            .zip(0..)
            .filter(|_| self.written.contains(&variable))
            .collect::<Vec<_>>()
        {
            if let Source::Node(source) = source {
                let (seen, whole) =
                    (self.settled((element, bit)), self.settled(((variable, ANY), WHOLE)));
                self.graph[seen] = Some((variable, self.process));
                self.graph.extend_with_edges([(seen, source), (whole, seen)]);
            }
        }
    }

    fn settled(&mut self, key: (Element, u32)) -> NodeIndex {
        let ((variable, element), bit) = key;
        if let Some(&node) = self.settled.get(&key) {
            return node;
        }
        let node = self.graph.add_node(None);
        self.settled.insert(key, node);
        if element != ANY && self.design.variable(variable).elements > 1 {
            let anywhere = self.settled(((variable, ANY), bit));
            self.graph.add_edge(node, anywhere, ());
        }
        node
    }

    fn union(&mut self, sources: impl IntoIterator<Item = Source>) -> Source {
        let mut nodes = smallvec::SmallVec::<[NodeIndex; 4]>::new();
        for source in sources {
            self.work += 1;
            if let Source::Node(node) = source
                && nodes.last() != Some(&node)
            {
                nodes.push(node);
            }
        }
        match nodes[..] {
            [] => Source::Outside,
            [only] => Source::Node(only),
            _ => {
                let node = self.graph.add_node(None);
                self.graph.extend_with_edges(nodes.into_iter().map(|source| (node, source)));
                Source::Node(node)
            }
        }
    }

    fn read(&mut self, variable: VariableId, index: &Expr, low: u32, width: u32) -> Vec<Source> {
        // A loop that is not unrolled usually reads what an earlier iteration wrote. That cannot be
        // determined here, so it is assumed.
        let usage = &self.usages[self.process];
        let is_seen = self.written.contains(&variable)
            && usage.reads_variable(variable)
            && !(self.loops > 0 && usage.written.contains_key(&variable));
        if index.constant().is_none()
            && let Some(some) = usage::elements(self.design, variable, index)
        {
            let mut bits = vec![self.bits(index); width as usize];
            for element in some {
                self.work += u64::from(width);
                bits.iter_mut()
                    .zip(self.read(variable, &Expr::index(element.into()), low, width))
                    .for_each(|(all, one)| all.push(one));
            }
            return bits.into_iter().map(|sources| self.made_of(sources)).collect();
        }
        let Some(element) = index.fixed().map(|element| element as u32) else {
            let own = self
                .values
                .iter()
                .filter(|(element, _)| element.0 == variable)
                .flat_map(|(_, bits)| bits);
            let mut sources = Vec::from_iter(own.copied());
            self.work += self.values.len() as u64;
            sources.extend(self.bits(index));
            if is_seen && self.usages[self.process].reads.contains_key(&(variable, ANY)) {
                sources.push(Source::Node(self.settled(((variable, ANY), WHOLE))));
            }
            return vec![self.union(sources); width as usize];
        };
        let each = |bit: u32| {
            let own = |element| {
                self.values
                    .get(&(variable, element))
                    .map_or(Source::Earlier, |bits| bits[bit as usize])
            };
            let (fixed, anywhere) = (own(element), own(ANY));
            let fixed = match fixed {
                Source::Earlier if is_seen => {
                    Source::Node(self.settled(((variable, element), bit)))
                }
                Source::Earlier => Source::Outside,
                written => written,
            };
            if anywhere == Source::Earlier { fixed } else { self.union([fixed, anywhere]) }
        };
        (low..low + width).map(each).collect()
    }

    fn bits(&mut self, expr: &Expr) -> Vec<Source> {
        self.work += u64::from(expr.width);
        let width = expr.width as usize;
        match &expr.kind {
            _ if self.work > MAX_WORK => vec![Source::Outside; width],
            ExprKind::Constant(value) => {
                let words = value.words.iter().zip(word_spans(value.width));
                let each = words.flat_map(|(word, (_, count))| {
                    (0..count).map(move |bit| word.shifted_down(bit).masked(1))
                });
                each.map(|bit| match bit {
                    Word { unknown: 0, bits: 0 } => Source::Zero,
                    Word { unknown: 0, .. } => Source::One,
                    _ => Source::Outside,
                })
                .collect()
            }
            ExprKind::Read(variable, element) => self.read(*variable, element, 0, expr.width),
            ExprKind::Slice(whole, low) => match &whole.kind {
                ExprKind::Read(variable, element) => {
                    self.read(*variable, element, *low, expr.width)
                }
                _ => self.bits(whole)[*low as usize..][..width].to_vec(),
            },
            ExprKind::Concat(parts) => parts.iter().flat_map(|part| self.bits(part)).collect(),
            ExprKind::Repeat(part) => self.bits(part).into_iter().cycle().take(width).collect(),
            ExprKind::Unary(Unary::Known, a) => self.bits(a),
            ExprKind::Unary(Unary::Not, a) => {
                self.bits(a).into_iter().map(|bit| self.changed(bit)).collect()
            }
            ExprKind::Unary(Unary::SignExtend, a) => {
                let mut bits = self.bits(a);
                bits.resize(width, bits[bits.len() - 1]);
                bits
            }
            ExprKind::Binary(operator, pair) => self.binary(*operator, pair, width),
            ExprKind::Choose(three) => {
                let [condition, yes, no] = three.each_ref().map(|operand| self.bits(operand));
                yes.into_iter()
                    .zip(no)
                    .map(|pair| self.merged(&<[_; 2]>::from(pair), condition[0]))
                    .collect()
            }
            _ => {
                let all =
                    Vec::from_iter(expr.operands().iter().flat_map(|operand| self.bits(operand)));
                let all = self.union(all);
                vec![self.changed(all); width]
            }
        }
    }

    /// A new node for a value that is computed from this one. Two bits count as equal only if they
    /// have the same source.
    fn changed(&mut self, source: Source) -> Source {
        let Source::Node(source) = source else { return Source::Outside };
        let node = self.graph.add_node(None);
        self.graph.add_edge(node, source, ());
        Source::Node(node)
    }

    fn made_of(&mut self, sources: impl IntoIterator<Item = Source>) -> Source {
        let before = self.graph.node_count();
        let union = self.union(sources);
        if self.graph.node_count() > before { union } else { self.changed(union) }
    }

    fn binary(&mut self, operator: Binary, [a, b]: &[Expr; 2], width: usize) -> Vec<Source> {
        let places = b
            .constant()
            .and_then(|places| places.view().saturated())
            .map(|places| places.min(width as u64) as usize);
        let selected = usage::clipped(b, width as u32, a.width);
        let (mut a, b) = (self.bits(a), self.bits(b));
        if operator == Binary::Select {
            a = a
                .drain(selected.start as usize..selected.end.max(selected.start) as usize)
                .collect();
        }
        match (operator, places) {
            (Binary::And | Binary::Or | Binary::Xor | Binary::Resolve(_), _) => {
                let each = |pair: (Source, Source)| match (operator, pair) {
                    (Binary::And, (Source::Zero, _) | (_, Source::Zero)) => Source::Zero,
                    (Binary::Or, (Source::One, _) | (_, Source::One)) => Source::One,
                    _ => self.made_of(<[_; 2]>::from(pair)),
                };
                a.into_iter().zip(b).map(each).collect()
            }
            (Binary::Add | Binary::Subtract | Binary::Multiply, _) => {
                let carried = |carry: &mut Source, (a, b)| {
                    *carry = self.made_of([*carry, a, b]);
                    Some(*carry)
                };
                a.into_iter().zip(b).scan(Source::Outside, carried).collect()
            }
            (Binary::ShiftLeft, Some(places)) => {
                std::iter::repeat_n(Source::Zero, places).chain(a).take(width).collect()
            }
            (Binary::ShiftRight { is_signed }, Some(places)) => {
                a.resize(width + places, if is_signed { a[width - 1] } else { Source::Zero });
                a.split_off(places)
            }
            _ => {
                let all = self.union(a.into_iter().chain(b));
                (0..width).map(|_| self.changed(all)).collect()
            }
        }
    }

    /// The source of a bit that a condition selects from these choices.
    fn merged(&mut self, choices: &[Source], condition: Source) -> Source {
        match choices[0] {
            same if same != Source::Outside && choices.iter().all(|&choice| choice == same) => same,
            _ => self.made_of(choices.iter().copied().chain([condition])),
        }
    }

    fn change(&mut self, element: Element) -> &mut Vec<Source> {
        let width = self.design.variable(element.0).initial.width as usize;
        self.work += width as u64 / 8;
        self.undo.push((element, self.values.get(&element).cloned()));
        self.values.entry(element).or_insert_with(|| vec![Source::Earlier; width])
    }

    fn write(&mut self, place: &Place, value: &[Source]) {
        let left = Vec::from_iter(self.blocks.iter().filter_map(|block| block.1));
        let indexes = [&place.element, &place.offset].map(|index| self.bits(index));
        let condition = self.union(indexes.into_iter().flatten().chain(left.iter().copied()));
        let anywhere = place.offset.fixed().is_none().then(|| self.union(value.iter().copied()));
        let is_sure = left.is_empty() && place.element.fixed().is_some() && anywhere.is_none();
        let elements = usage::elements(self.design, place.variable, &place.element);
        for element in
            elements.clone().into_iter().flatten().chain(elements.is_none().then_some(ANY))
        {
            let mut bits = std::mem::take(self.change((place.variable, element)));
            for at in usage::bits(self.design, place) {
                let new = anywhere.unwrap_or_else(|| {
                    value[(i64::from(at) - place.offset.fixed().unwrap_or(0)) as usize]
                });
                bits[at as usize] =
                    if is_sure { new } else { self.merged(&[bits[at as usize], new], condition) };
            }
            self.values.insert((place.variable, element), bits);
        }
    }

    /// Analyses each branch from the current state, and merges the results.
    fn either<'s>(&mut self, branches: impl Iterator<Item = (Option<&'s Expr>, &'s [Statement])>) {
        let (mark, outer, mut condition) = (self.undo.len(), self.control, Source::Outside);
        let mut outcomes = Vec::<(Source, Values)>::new();
        for (test, body) in branches {
            let tested = test.map(|test| self.bits(test)).unwrap_or_default();
            condition = self.union(tested.into_iter().chain([condition]));
            self.control = self.union([outer, condition]);
            self.statements(body);
            let mut changed = Values::default();
            for (element, old) in self.undo.drain(mark..).rev() {
                let new = match old {
                    Some(old) => self.values.insert(element, old),
                    None => self.values.remove(&element),
                };
                changed.entry(element).or_insert(new.unwrap_or_default());
            }
            outcomes.push((condition, changed));
        }
        self.control = outer;
        let elements =
            FxHashSet::from_iter(outcomes.iter().flat_map(|(_, changed)| changed.keys().copied()));
        for element in elements {
            let mut bits = std::mem::take(self.change(element));
            for (index, bit) in bits.iter_mut().enumerate() {
                self.work += outcomes.len() as u64;
                if self.work > MAX_WORK {
                    break;
                }
                let old = *bit;
                let mut choices = outcomes.iter().rev().map(|(condition, changed)| {
                    (*condition, changed.get(&element).map_or(old, |bits| bits[index]))
                });
                let last = choices.next().map_or(old, |(_, source)| source);
                *bit = choices.fold(last, |later, (condition, source)| {
                    self.merged(&[later, source], condition)
                });
            }
            self.values.insert(element, bits);
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                _ if self.work > MAX_WORK => return,
                Statement::Assign { places, value, .. } => self.assign(places, value),
                Statement::If { branches, otherwise } => {
                    let branches = branches.iter().map(|(test, body)| (Some(test), &body[..]));
                    self.either(branches.chain([(None, &otherwise[..])]));
                }
                Statement::Loop { condition, body, step, .. } => {
                    self.loops += 1;
                    for part in [body, step, body, step] {
                        self.either([(Some(condition), &part[..]), (None, &[])].into_iter());
                    }
                    self.loops -= 1;
                }
                Statement::Block(label, body) => {
                    self.blocks.push((*label, None));
                    self.statements(body);
                    self.blocks.pop();
                }
                Statement::Exit(label) => {
                    if let Some(index) = self.blocks.iter().rposition(|block| block.0 == *label) {
                        self.blocks[index].1 = Some(
                            self.union(self.blocks[index].1.into_iter().chain([self.control])),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, places: &[Place], value: &Expr) {
        // In an `always` block, `q = q` only says that a latch keeps its value.
        let is_block = !matches!(self.design.processes[self.process].trigger, Trigger::Continuous);
        let current = |place: &Place| {
            let whole = Expr::read(
                place.variable,
                place.element.clone(),
                self.design.variable(place.variable).initial.width,
            );
            whole.select(place.offset.clone(), place.width)
        };
        if is_block && matches!(places, [place] if current(place) == *value) {
            return;
        }
        let (bits, mut low) = (self.bits(value), 0);
        for place in places {
            self.write(place, &bits[low..][..place.width as usize]);
            low += place.width as usize;
        }
    }
}
