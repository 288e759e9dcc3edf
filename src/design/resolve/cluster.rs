//! Decides how many items make one run of a cluster, from its control and its `iterations`.

use crate::design::Control;
use crate::design::cluster::{Cluster, Items};
use crate::diagnostic::{Code, Errors};
use crate::spec::cluster::{self as written, Iterations};
use crate::spec::kernel::Kernel;
use crate::text::{Located, Span};
use crate::value::Type;

pub fn resolve(kernel: &Kernel<'_>, errors: &mut Errors) -> Option<Cluster> {
    let written::Cluster { latency, stall_enable, iterations, pipelined } =
        kernel.cluster.as_ref()?;
    let mut items = items(kernel, iterations.as_ref(), errors);
    if pipelined.is_some_and(|span| can_pipeline(span, kernel.control, items, errors)) {
        items = Items::Pipelined;
    }
    if latency.value == 0 {
        check_no_latency(kernel, latency.span, *stall_enable, errors);
    }
    Some(Cluster {
        latency: latency.value,
        stall_enable: stall_enable.is_some(),
        items,
        origin: latency.span,
    })
}

fn check_no_latency(
    kernel: &Kernel<'_>,
    span: Span,
    stall_enable: Option<Span>,
    errors: &mut Errors,
) {
    if kernel.joins.span.is_none() {
        let help = format!(
            "use 1 to {}, or join a module that has no clock with `connect`",
            written::MAX_LATENCY
        );
        errors.add(
            Code::OutOfRange,
            span,
            "`latency` cannot be `0` for a module that has a clock",
            help,
        );
    } else if let Some(span) = stall_enable {
        let message = "a cluster of latency 0 has no register to stall";
        errors.add(Code::ClusterPorts, span, message, "remove `stall_enable`");
    }
}

fn items(
    kernel: &Kernel<'_>,
    iterations: Option<&Located<Iterations<'_>>>,
    errors: &mut Errors,
) -> Items {
    match (kernel.control, iterations) {
        (Control::Autorun, iterations) => {
            if let Some(iterations) = iterations {
                let message = "an autorun cluster has no runs: it processes items continuously";
                errors.add(Code::Iterations, iterations.span, message, "remove `iterations`");
            }
            Items::Endless
        }
        (_, None) => Items::Fixed(1),
        (_, Some(Located { value: Iterations::Fixed(count), .. })) => Items::Fixed(*count),
        (_, Some(Located { value: Iterations::Argument(name), span })) => {
            let names = kernel.args.iter().map(|arg| arg.name.value);
            let Some(index) = names.clone().position(|known| known == name.value) else {
                errors.unknown(Code::UnknownName, *span, "argument", name.value, names);
                return Items::Fixed(1);
            };
            let counts = |ty: &&Type| {
                matches!(ty, Type::Unsigned(_) | Type::Signed(_) | Type::Bool | Type::Pointer)
            };
            if let Some(ty) = kernel.args[index].ty.as_ref().filter(|ty| !counts(ty)) {
                let message =
                    format!("argument `{}` has type `{ty}`, and cannot count items", name.value);
                errors.add(
                    Code::Iterations,
                    *span,
                    message,
                    "give it an integer type, such as `u32`",
                );
            }
            Items::Argument(index)
        }
    }
}

fn can_pipeline(span: Span, control: Control, items: Items, errors: &mut Errors) -> bool {
    if !matches!(control, Control::Streaming { .. }) {
        let message = "`pipelined` accepts a run every cycle, which needs streaming control";
        errors.add(
            Code::Pipelined,
            span,
            message,
            "add `control: streaming`, or remove `pipelined`",
        );
        return false;
    }
    if items != Items::Fixed(1) {
        let message = "`pipelined` accepts a run every cycle, so a run must be one item";
        errors.add(Code::Pipelined, span, message, "remove `iterations` or `pipelined`");
    }
    true
}
