//! What the commands print as they write an output folder.

use super::{Outcome, Status};
use crate::Design;
use crate::output::{Action, Plan};
use crate::text::counted;

/// Without `-o`, a design's folder goes under this one.
pub const DEFAULT_PARENT: &str = "generated";

/// Reports each file that is in the way.
pub fn require_clear(plan: &mut Plan) -> Outcome {
    plan.confirm_obstacles()?;
    let mut status = Status::Success;
    for (path, obstacle) in plan.obstacles() {
        errln!("error: `{}` {obstacle}", path.display());
        status = Status::Failed;
    }
    Ok(status)
}

pub fn write(design: &Design, plan: &mut Plan) -> Outcome {
    plan.apply()?;
    let count = |actions: &[Action]| {
        plan.changes.iter().filter(|change| actions.contains(&change.action)).count()
    };
    let mut summary =
        format!("{} written", counted(count(&[Action::Create, Action::Update]), "file"));
    for (action, verb) in [(Action::Unchanged, "unchanged"), (Action::Remove, "removed")] {
        summary.extend((count(&[action]) > 0).then(|| format!(", {} {verb}", count(&[action]))));
    }
    outln!("{}: {summary} in {}", design.name, plan.folder.display());
    for change in &plan.changes {
        match change.action {
            Action::Keep if plan.is_stub(change) => outln!(
                "  note: {} has your changes, so it was left alone; it is not simulated until its kernel's `sources` names it",
                change.path.display()
            ),
            Action::Keep => {
                outln!("  note: {} has your changes, so it was left alone", change.path.display())
            }
            Action::Remove => {
                outln!("  removed {}, which this design does not need", change.path.display())
            }
            _ => {}
        }
    }
    Ok(Status::Success)
}
