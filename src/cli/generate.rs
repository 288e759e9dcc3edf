//! `cragen generate`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Outcome, Specs, Status, folder, load, report, show, sim, worst};
use crate::Design;
use crate::kernels;
use crate::output::{Action, Plan};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    specs: Specs,
    /// The output folder [default: generated/NAME]. With several specs, each goes to DIR/NAME
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Also simulate, as `cragen sim` does with no options
    #[arg(long)]
    verify: bool,
    /// Write nothing, and fail if the folder is out of date
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace another design, and files in the way that were edited or that cragen did not write
    #[arg(long)]
    force: bool,
}

/// Nothing is written unless every spec is valid and no file is in the way.
pub fn run(options: &Options) -> Status {
    let loaded: Vec<_> = options.specs.paths.iter().map(load).collect();
    let Some(designs) = loaded.into_iter().collect::<Option<Vec<_>>>() else {
        return Status::Failed;
    };
    let mut plans = Vec::new();
    let mut folders = HashMap::new();
    let planned = worst(designs.iter().map(|design| {
        report(plan(design, options, &mut folders).map(|(plan, status)| {
            plans.push(plan);
            status
        }))
    }));
    if planned != Status::Success {
        return planned;
    }
    worst(designs.iter().zip(&mut plans).map(|(design, plan)| report(apply(design, plan, options))))
}

fn destination(design: &Design, options: &Options) -> PathBuf {
    match (&options.output, options.specs.paths.len()) {
        (Some(folder), 1) => folder.clone(),
        (parent, _) => {
            parent.as_deref().unwrap_or(Path::new(folder::DEFAULT_PARENT)).join(&design.name)
        }
    }
}

/// `taken` holds the spec that each design name so far came from.
fn plan<'d>(
    design: &'d Design,
    options: &Options,
    taken: &mut HashMap<String, &'d Path>,
) -> anyhow::Result<(Plan, Status)> {
    let spec = &design.spec.path;
    if let Some(first) = taken.insert(design.name.to_lowercase(), spec) {
        anyhow::bail!(
            "`{}` and `{}` both define the design `{}`; rename one, or generate them separately with -o",
            first.display(),
            spec.display(),
            design.name
        );
    }
    kernels::check(design)?;
    let mut plan = Plan::new(design, &destination(design, options), options.force)?;
    plan.warnings.iter().for_each(show);
    let status = if options.check { Status::Success } else { folder::require_clear(&mut plan)? };
    Ok((plan, status))
}

fn apply(design: &Design, plan: &mut Plan, options: &Options) -> Outcome {
    let status = if options.check { compare(design, plan) } else { folder::write(design, plan)? };
    if options.verify {
        return Ok(status.max(sim::verify(design)?));
    }
    Ok(status)
}

fn compare(design: &Design, plan: &Plan) -> Status {
    let mut differences: Vec<_> = (plan.changes.iter())
        .filter_map(|change| {
            let reason = match change.action {
                Action::Unchanged | Action::Keep => return None,
                Action::Create => "is missing",
                Action::Update | Action::Refuse(_) => "differs",
                Action::Remove => "is no longer needed",
            };
            Some(format!("  {} {reason}", change.path.display()))
        })
        .collect();
    if differences.is_empty() && !plan.record_is_current() {
        differences.push(format!("  {} is missing or differs", plan.record_path.display()));
    }
    if differences.is_empty() {
        outln!("{}: {} is up to date", design.name, plan.folder.display());
        return Status::Success;
    }
    errln!(
        "error: `{}` is out of date:\n{}\nhelp: run `cragen generate` without --check",
        plan.folder.display(),
        differences.join("\n")
    );
    Status::Failed
}
