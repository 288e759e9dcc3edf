//! The order in which processes run.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::usage::Key;
use super::{ANY, Usage, combinational_loops};
use crate::verilog::Result;
use crate::verilog::ir::{Design, Trigger, VariableId};

/// The first nodes are the processes. An edge leads to what must run later.
struct Graph {
    edges: DiGraph<(), ()>,
    processes: usize,
}

impl Graph {
    fn new(processes: usize) -> Self {
        let mut edges = DiGraph::new();
        (0..processes).for_each(|_| _ = edges.add_node(()));
        Self { edges, processes }
    }

    fn connect(&mut self, earlier: usize, later: usize) {
        self.edges.add_edge(NodeIndex::new(earlier), NodeIndex::new(later), ());
    }

    /// Connects through a hub node, so that many-to-many needs few edges.
    fn connect_all(
        &mut self,
        earlier: impl Iterator<Item = usize>,
        later: impl Iterator<Item = usize>,
    ) {
        let hub = self.edges.add_node(()).index();
        earlier.for_each(|each| self.connect(each, hub));
        later.for_each(|each| self.connect(hub, each));
    }

    /// Each strongly connected group of processes, earliest first, and whether it has a cycle.
    fn groups(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<(Vec<usize>, bool)> {
        let group = |nodes: Vec<NodeIndex>| {
            let mut members = Vec::from_iter(nodes.iter().map(|node| node.index()));
            members.retain(|&index| index < self.processes && is_wanted(index));
            members.sort_unstable();
            (members, nodes.len() > 1 || self.edges.contains_edge(nodes[0], nodes[0]))
        };
        kosaraju_scc(&self.edges).into_iter().rev().map(group).collect()
    }
}

/// Returns the order, and the ranges of it whose processes feed each other. A true combinational
/// loop, in which a bit depends on itself, is an error.
pub fn combinational(
    design: &Design,
    usages: &[Usage],
) -> Result<(Vec<usize>, Vec<std::ops::Range<usize>>)> {
    let is_wanted = |index: usize| design.processes[index].trigger.is_combinational();
    let wanted = || usages.iter().enumerate().filter(|(index, _)| is_wanted(*index));
    let mut writers = FxHashMap::<Key, Vec<(usize, u64)>>::default();
    for (index, usage) in wanted() {
        usage
            .writes
            .iter()
            .for_each(|(&key, &mask)| writers.entry(key).or_default().push((index, mask)));
    }
    // For an array with a variable index, all of its writers and all of its readers.
    let mut arrays = std::collections::BTreeMap::<VariableId, [Vec<usize>; 2]>::new();
    let accesses = || {
        wanted().flat_map(|(index, usage)| {
            [(0, &usage.writes), (1, &usage.reads)].map(|(side, keys)| (index, side, keys))
        })
    };
    for (_, _, keys) in accesses() {
        arrays
            .extend(keys.keys().filter(|key| key.1 == ANY).map(|key| (key.0, Default::default())));
    }
    let mut graph = Graph::new(usages.len());
    for (index, side, keys) in accesses() {
        for (key, mask) in keys {
            let is_any = key.1 == ANY || writers.contains_key(&(key.0, ANY));
            if let Some(sides) = arrays.get_mut(&key.0).filter(|_| side == 0 || is_any) {
                sides[side].push(index);
            } else if side == 1 {
                let feeding = writers
                    .get(key)
                    .into_iter()
                    .flatten()
                    .filter(|(_, written)| written & mask != 0);
                feeding.for_each(|&(writer, _)| graph.connect(writer, index));
            }
        }
    }
    arrays
        .into_values()
        .for_each(|[writers, readers]| graph.connect_all(writers.into_iter(), readers.into_iter()));
    let groups = graph.groups(is_wanted);
    let mut checker = combinational_loops::Checker::new(design, usages);
    let mut feedback_groups = Vec::from_iter(
        groups.iter().filter(|(_, is_cyclic)| *is_cyclic).map(|(members, _)| members),
    );
    feedback_groups.sort_by_key(|members| members.len());
    feedback_groups.into_iter().try_for_each(|members| checker.check(members))?;
    let (mut order, mut feedback) = (Vec::new(), Vec::new());
    for (members, is_cyclic) in groups {
        feedback.extend(is_cyclic.then_some(order.len()..order.len() + members.len()));
        order.extend(members);
    }
    Ok((order, feedback))
}

/// In hardware, a flip-flop that is written with `=` still shows its old value to other blocks on
/// the same edge. So its readers run before its writer.
pub fn clocked(design: &Design, usages: &[Usage], writers: &[Vec<usize>]) -> Result<Vec<usize>> {
    let edges = |index: usize| design.processes[index].edges();
    let mut blocking = FxHashMap::default();
    let (mut graph, mut raced) = (Graph::new(usages.len()), std::collections::BTreeMap::new());
    for (reader, usage) in usages.iter().enumerate().filter(|(index, _)| !edges(*index).is_empty())
    {
        let mut variables = Vec::from_iter(usage.reads.keys().map(|key| key.0));
        variables.dedup();
        for variable in variables {
            let is_blocking = |&&writer: &&usize| {
                !edges(writer).is_empty() && usages[writer].written[&variable].is_blocking
            };
            let blocking = blocking.entry(variable).or_insert_with(|| {
                Vec::from_iter(writers[variable as usize].iter().filter(is_blocking))
            });
            for &&writer in &*blocking {
                let overlaps = |own| Usage::overlap(own, &usages[writer].writes, variable);
                // Two blocks that both write a RAM are its two ports, which have no defined order.
                if overlaps(&usage.reads) && !overlaps(&usage.writes) {
                    graph.connect(reader, writer);
                    raced.insert((reader, writer), variable);
                }
            }
        }
    }
    let groups = graph.groups(|index| !edges(index).is_empty());
    for (members, _) in groups.iter().filter(|(_, is_cyclic)| *is_cyclic) {
        let pairs = members.iter().flat_map(|&reader| raced.range((reader, 0)..(reader + 1, 0)));
        let is_race = |&(&(reader, writer), _): &(&(usize, usize), _)| {
            members.binary_search(&writer).is_ok()
                && edges(writer).iter().any(|edge| edges(reader).contains(edge))
        };
        if let Some((&(reader, _), &variable)) = pairs.into_iter().find(is_race) {
            let name = &design.variable(variable).name;
            return Err(design.processes[reader].at.error(format!(
                "this block races with the one that writes `{name}`, since each reads what the other writes with `=`; use `<=`"
            )));
        }
    }
    // Otherwise, blocks run in source order.
    let mut order = Vec::from_iter(groups.into_iter().flat_map(|(members, _)| members));
    let waits = rustc_hash::FxHashSet::from_iter(raced.into_keys().map(|(_, writer)| writer));
    order.sort_by_key(|index| if waits.contains(index) { usize::MAX } else { *index });
    Ok(order)
}

/// Orders the declarations' initial values, each after those that it reads.
pub fn initializers(design: &Design, usages: &[Usage], writers: &[Vec<usize>]) -> Vec<usize> {
    let is_wanted = |index: usize| matches!(design.processes[index].trigger, Trigger::Initializer);
    let mut graph = Graph::new(usages.len());
    for (reader, usage) in usages.iter().enumerate().filter(|(index, _)| is_wanted(*index)) {
        let feeding = usage.reads.keys().flat_map(|key| &writers[key.0 as usize]);
        feeding.for_each(|&writer| graph.connect(writer, reader));
    }
    graph.groups(is_wanted).into_iter().flat_map(|(members, _)| members).collect()
}
