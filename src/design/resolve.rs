//! Joins the parts of a spec by name.
//!
//! A part with a fault gets a placeholder, so that the parts after it are still checked. The
//! caller discards the design if there was any fault.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::pipe::{End, Pipe, Side, Stream};
use super::{Argument, Design, Kernel, layout, names, ports, script};
use crate::diagnostic::{Diagnostics, Faults};
use crate::spec::{self, Spec};
use crate::text::{Located, Span, TextFile, quoted};
use crate::value::Type;

pub fn design(spec: &Spec<'_>, file: &Arc<TextFile>, faults: &mut Faults) -> Design {
    let kernel_index =
        names::index(spec.kernels.iter().map(|kernel| &kernel.name), "kernel", faults);
    let pipe_index = names::index(spec.pipes.iter().map(|pipe| &pipe.name), "pipe", faults);
    let arg_indexes: Vec<_> = (spec.kernels.iter())
        .map(|kernel| names::index(kernel.args.iter().map(|arg| &arg.name), "argument", faults))
        .collect();

    let mut kernels = kernels(spec, faults);
    let resolved: Vec<_> =
        spec.pipes.iter().map(|pipe| self::pipe(pipe, spec, &kernel_index, faults)).collect();
    let mut pipes: Vec<_> = resolved.iter().flatten().cloned().collect();
    for (index, pipe) in pipes.iter().enumerate() {
        for (side, end) in pipe.ends() {
            if let Some(kernel) = end.kernel() {
                kernels[kernel].pipes.push((index, side));
            }
        }
    }
    let csr = layout::place(&mut kernels, &mut pipes, spec.finish_counter_bits, faults);
    let scope = script::Scope {
        spec,
        kernel_index,
        arg_indexes,
        pipe_index,
        pipes: &resolved,
        csr: csr.as_ref(),
    };
    let design = Design {
        name: spec.name.as_ref().map_or("", |name| name.value).into(),
        spec: Arc::clone(file),
        tests: scope.tests(faults),
        sources: sources(spec, file, faults),
        csr,
        kernels,
        pipes,
        warnings: Diagnostics::default(),
    };
    if let Some(name) = &spec.name {
        names::check(&design, name.span, faults);
        if spec.kernels.is_empty() && spec.pipes.is_empty() && !faults.has_errors() {
            faults.error(name.span, "this design holds nothing", "add `kernels` or `pipes`");
        }
    }
    design
}

fn kernels(spec: &Spec<'_>, faults: &mut Faults) -> Vec<Kernel> {
    let supplied: HashSet<_> = (spec.kernels.iter())
        .filter(|kernel| !kernel.sources.is_empty())
        .map(|kernel| kernel.module().value)
        .collect();
    let resolve = |kernel: &spec::kernel::Kernel<'_>| {
        if spec::pipe::is_protocol(&kernel.name.value.to_lowercase()) {
            let message = format!(
                "`{}` is a protocol, so a pipe's end could not name this kernel",
                kernel.name.value
            );
            faults.error(
                kernel.name.span,
                message,
                "rename the kernel; `module:` can keep its Verilog name",
            );
        }
        let args = kernel.args.iter().map(|arg| Argument {
            name: arg.name.value.into(),
            origin: arg.name.span,
            description: arg.description.into(),
            ty: arg.ty.unwrap_or(Type::Bool),
            address: 0,
        });
        Kernel {
            name: kernel.name.value.into(),
            origin: kernel.name.span,
            description: kernel.description.into(),
            module: Located { value: kernel.module().value.into(), span: kernel.module().span },
            is_stub: !supplied.contains(kernel.module().value),
            args: args.collect(),
            pipes: Vec::new(),
            base: 0,
            block_bytes: 0,
            used_bytes: 0,
        }
    };
    spec.kernels.iter().map(resolve).collect()
}

fn sources(spec: &Spec<'_>, file: &TextFile, faults: &mut Faults) -> Vec<Located<PathBuf>> {
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for source in spec.kernels.iter().flat_map(|kernel| &kernel.sources) {
        // A spec written on Windows names the same files everywhere.
        let path = file.folder().join(source.value.replace('\\', "/"));
        match path.canonicalize() {
            Ok(real) if real.is_file() => {
                if seen.insert(real) {
                    sources.push(Located { value: path, span: source.span });
                }
            }
            _ => faults.error(
                source.span,
                format!("there is no file `{}`", path.display()),
                "give a path relative to the spec, or leave `sources` out to get a stub",
            ),
        }
    }
    sources
}

fn pipe(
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
