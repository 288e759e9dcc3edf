//! Tells a block's asynchronous resets from its clock.

use super::Usage;
use crate::verilog::ir::{Design, Edge, Expr, Statement, Trigger};

/// An edge in a block's sensitivity list is an asynchronous reset if the block tests its signal. If
/// the block tests them all, the one that it tests last is the clock.
pub fn mark(design: &mut Design) {
    for index in 0..design.processes.len() {
        let (process, mut tests) = (&design.processes[index], Vec::new());
        if process.edges().len() < 2 {
            continue;
        }
        Statement::walk(&process.body, &mut |statement| tests.extend(statement.expressions()));
        let first_test = |edge: &Edge| {
            let own = Usage::of_values(design, [&edge.signal]).reads;
            let is_test = |&test: &&Expr| {
                let read = Usage::of_values(design, [test]).reads;
                own.keys().any(|key| Usage::overlap(&own, &read, key.0))
            };
            let is_one_way =
                process.edges().iter().filter(|other| other.signal == edge.signal).count() == 1;
            tests.iter().position(is_test).filter(|_| is_one_way).unwrap_or(usize::MAX)
        };
        let first_tests = Vec::from_iter(process.edges().iter().map(first_test));
        let last = first_tests.iter().copied().max();
        if let Trigger::Edges(edges) = &mut design.processes[index].trigger {
            edges
                .iter_mut()
                .zip(first_tests)
                .for_each(|(edge, position)| edge.is_reset = Some(position) != last);
        }
    }
}
