//! Turns each X that the user's Verilog assigns into a variable that nothing writes.
//!
//! Synthesis may put any value in the place of an X, so `if (!resetn) r <= 'x` is no reset. The new
//! variable holds the same X in an ordinary run, and a power-on trial gives it other values.

use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::verilog::Location;
use crate::verilog::ir::{
    Design, Expr, ExprKind, Place, Statement, Variable, VariableId, VariableKind,
};
use crate::verilog::logic::{Binary, Bits, Unary};

/// In an array of up to this many bits, each element gets an X of its own. Larger ones share one.
const MAX_ARRAY_BITS: u64 = 1 << 20;

/// Maps each new variable to the one that it is assigned to.
pub type DontCares = FxHashMap<VariableId, VariableId>;

/// The new variables never change, so the order and the sensitivity of the processes stay valid.
pub fn extract_dont_cares(plan: &mut Plan, generated: &FxHashSet<u32>) -> DontCares {
    let (design, mut targets) = (&mut plan.design, DontCares::default());
    let mut processes = std::mem::take(&mut design.processes);
    for process in processes.iter_mut().filter(|each| !generated.contains(&each.at.file)) {
        Statement::walk_mut(&mut process.body, &mut |statement| {
            if let Statement::Assign { places, value, .. } = statement
                && has_dont_care(value)
                && let Some(place) = receiver(places, value)
            {
                *value = replaced(value, &mut |bits| {
                    let (variable, read) = add_variable(design, place, bits, process.at);
                    targets.insert(variable, place.variable);
                    read
                });
            }
        });
    }
    design.processes = processes;
    let count = design.variables.len();
    plan.storage.extend(plan.storage.len() as VariableId..count as VariableId);
    plan.writers.resize(count, Vec::new());
    plan.can_be_overwritten.resize(count, false);
    targets
}

/// Whether an X in an operand is a pattern, an index out of range, or 0, and so not a free value.
fn gives_x_a_meaning(expr: &Expr) -> bool {
    use Binary::{Identical, MatchesX, MatchesZ, Wildcard};
    matches!(
        expr.kind,
        ExprKind::Binary(Identical | Wildcard | MatchesZ | MatchesX, _)
            | ExprKind::Read(..)
            | ExprKind::Unary(Unary::Known, _)
    )
}

fn has_dont_care(expr: &Expr) -> bool {
    match expr.constant() {
        Some(bits) => !bits.view().is_known() && bits.words.iter().all(|it| it.floating() == 0),
        None => !gives_x_a_meaning(expr) && expr.operands().iter().any(has_dont_care),
    }
}

/// The first of the places that gets an X.
fn receiver<'p>(places: &'p [Place], value: &Expr) -> Option<&'p Place> {
    let mut end = 0;
    places.iter().find(|place| {
        end += place.width;
        has_dont_care(&value.clone().slice(end - place.width, place.width))
    })
}

fn replaced(expr: &Expr, replace: &mut impl FnMut(&Bits) -> Expr) -> Expr {
    match expr.constant() {
        _ if !has_dont_care(expr) => expr.clone(),
        Some(bits) => replace(bits),
        None => {
            let Ok(expr) = expr.rebuilt(|operand| Ok::<_, Infallible>(replaced(operand, replace)));
            expr
        }
    }
}

/// Returns the variable, and the expression that reads it.
fn add_variable(
    design: &mut Design,
    place: &Place,
    bits: &Bits,
    at: Location,
) -> (VariableId, Expr) {
    let target = design.variable(place.variable);
    let is_small = u64::from(target.elements) * u64::from(bits.width) <= MAX_ARRAY_BITS;
    let (elements, element) = match place.element.constant() {
        None if is_small => (target.elements, place.element.clone()),
        _ => (1, Expr::index(0)),
    };
    let (name, initial) = (target.name.clone(), bits.clone());
    let id = design.add(Variable { name, kind: VariableKind::Variable, initial, elements, at });
    (id, Expr::read(id, element, bits.width))
}
