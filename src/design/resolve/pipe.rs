//! Joins each end of a pipe to its kernel, or names its ports.

use std::collections::HashMap;

use crate::design::pipe::{End, Pipe, Side, Stream};
use crate::design::ports;
use crate::diagnostic::Faults;
use crate::spec::{self, Spec};
use crate::text::{Span, quoted};
use crate::value::Type;

pub fn resolve(
    pipe: &spec::pipe::Pipe<'_>,
    spec: &Spec<'_>,
    kernel_index: &HashMap<&str, usize>,
    faults: &mut Faults,
) -> Option<Pipe> {
    let mut resolve = |end: &Option<spec::pipe::End<'_>>, side| {
        let stream =
            |prefix: String, origin: Span, ready_latency| Stream { prefix, origin, ready_latency };
        Some(match end.as_ref()? {
            spec::pipe::End::Kernel { kernel, port } => {
                let Some(&index) = kernel_index.get(kernel.value) else {
                    let known = spec
                        .kernels
                        .iter()
                        .map(|kernel| kernel.name.value)
                        .chain(spec::pipe::PROTOCOLS);
                    faults.unknown(kernel.span, "kernel or protocol", kernel.value, known);
                    return None;
                };
                let port = port.as_ref().unwrap_or(&pipe.name);
                End::Kernel {
                    kernel: index,
                    port: port.value.into(),
                    stream: stream(ports::shell_port(kernel.value, port.value), port.span, 0),
                }
            }
            spec::pipe::End::AvalonSt { ready_latency, prefix } => {
                End::AvalonSt(match (prefix, side) {
                    (Some(prefix), _) => stream(prefix.value.into(), prefix.span, *ready_latency),
                    (None, Side::Entering) => {
                        stream(format!("{}_in", pipe.name.value), pipe.name.span, *ready_latency)
                    }
                    (None, Side::Leaving) => {
                        stream(format!("{}_out", pipe.name.value), pipe.name.span, *ready_latency)
                    }
                })
            }
            spec::pipe::End::Csr => End::Csr(0),
        })
    };
    let (from, to) = (resolve(&pipe.from, Side::Entering), resolve(&pipe.to, Side::Leaving));
    let resolved = Pipe {
        name: pipe.name.value.into(),
        description: pipe.description.into(),
        ty: pipe.ty.unwrap_or(Type::Bool),
        packets: pipe.packets.is_some(),
        min_capacity: pipe.min_capacity.value,
        from: from?,
        to: to?,
    };
    if resolved.csr_end().is_some() {
        check_csr_pipe(pipe, &resolved, faults);
    }
    Some(resolved)
}

fn check_csr_pipe(written: &spec::pipe::Pipe<'_>, pipe: &Pipe, faults: &mut Faults) {
    if pipe.from.kernel().or(pipe.to.kernel()).is_none() {
        let feature = format!("a `csr` pipe that touches no kernel, like {},", quoted(&pipe.name));
        faults.unsupported(written.name.span, feature, "put a kernel at the other end");
    }
    if let Some(span) = written.packets {
        faults.error(
            span,
            "a pipe with a `csr` end cannot carry packets",
            "remove `packets`, or use `avalon_st`",
        );
    }
    if pipe.min_capacity > 0 {
        let message = "a `csr` end with no flag keeps only the latest value, so a FIFO would queue stale ones";
        faults.error(written.min_capacity.span, message, "remove `min_capacity`");
    }
}
