//! Joins the parts of a spec by name.
//!
//! A part with an error gets a placeholder, so that the parts after it are still checked. The
//! caller discards the design if there was any error.

mod board;
mod cluster;
mod global;
mod kernel;
mod pipe;
mod script;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::data::Loader;
use super::mirror::Mirror;
use super::{Csr, Design, Kernel, files, layout, layout_id, names, wires};
use crate::board::SPAN;
use crate::diagnostic::{Code, Diagnostics, Errors};
use crate::spec::Spec;
use crate::text::{Located, TextFile};

/// `None` if it gave up on a spec with too many errors.
pub fn design(spec: &Spec<'_>, file: &Arc<TextFile>, errors: &mut Errors) -> Option<Design> {
    let kernel_index =
        names::index(spec.kernels.iter().map(|kernel| &kernel.name), "kernel", errors);
    let pipe_index = names::index(spec.pipes.iter().map(|pipe| &pipe.name), "pipe", errors);
    let global_index =
        names::index(spec.globals.iter().map(|global| &global.name), "global", errors);
    let arg_indexes: Vec<_> = (spec.kernels.iter())
        .map(|kernel| names::index(kernel.args.iter().map(|arg| &arg.name), "argument", errors))
        .collect();
    let memory_indexes: Vec<_> = (spec.kernels.iter())
        .map(|kernel| kernel.memories.iter().map(|memory| &memory.name))
        .map(|names| names::index(names, "memory port", errors))
        .collect();
    if errors.is_full() {
        return None;
    }

    let mut kernels = kernel::resolve_all(spec, errors);
    let resolved: Vec<_> =
        spec.pipes.iter().map(|pipe| pipe::resolve(pipe, spec, &kernel_index, errors)).collect();
    let mut pipes: Vec<_> = resolved.iter().flatten().cloned().collect();
    for (index, pipe) in pipes.iter().enumerate() {
        for end in pipe.ends() {
            if let Some(kernel) = end.kernel() {
                kernels[kernel].pipes.push((index, end.side));
            }
        }
    }
    let mut globals = global::resolve_all(spec, &mut kernels, &kernel_index, errors);
    let csr = layout::place(spec.csr, &mut kernels, &mut pipes, &mut globals, errors);
    let scope = script::Scope {
        spec,
        kernel_index,
        arg_indexes,
        memory_indexes,
        pipe_index,
        global_index,
        kernels: &kernels,
        globals: &globals,
        pipes: &resolved,
        span: spec.board.as_ref().map(|_| SPAN).or(csr.as_ref().map(|csr| csr.span())),
    };
    let mut loader = Loader::new(file);
    let mut design = Design {
        name: spec.name.as_ref().map_or("", |name| name.value).into(),
        spec: Arc::clone(file),
        tests: scope.tests(&mut loader, errors),
        data_files: loader.files,
        sources: sources(spec, file, &mut kernels, errors),
        csr,
        mirror: None,
        board: None,
        has_intel_ports: spec.has_intel_ports,
        kernels,
        pipes,
        globals,
        warnings: Diagnostics::default(),
    };
    design.board =
        spec.board.as_ref().map(|board| board::resolve(board, spec.csr, &design, errors));
    let ports = design.shell_ports();
    if let Some(name) = &spec.name {
        names::check(&design, &ports, name.span, errors);
        if spec.kernels.is_empty()
            && spec.pipes.is_empty()
            && spec.globals.is_empty()
            && !errors.has_errors()
        {
            errors.add(
                Code::Empty,
                name.span,
                "this design holds nothing",
                "add `kernels` or `pipes`",
            );
        }
    }
    if !errors.has_errors() {
        wires::name_all(&mut design, &ports);
        design.mirror = design.csr.as_ref().and_then(|csr| Mirror::new(csr, &design.kernels));
        design.csr = (design.csr.as_ref())
            .map(|csr| Csr { layout_id: layout_id::of(&design, csr, spec), ..csr.clone() });
    }
    Some(design)
}

/// Each file once. It also tells each kernel those that any kernel of its module names.
fn sources(
    spec: &Spec<'_>,
    file: &TextFile,
    kernels: &mut [Kernel],
    errors: &mut Errors,
) -> Vec<Located<PathBuf>> {
    let (mut sources, mut indexes) = (Vec::new(), HashMap::new());
    let mut of_module: HashMap<_, BTreeSet<_>> = HashMap::new();
    for kernel in &spec.kernels {
        for source in &kernel.sources {
            if errors.is_full() {
                break;
            }
            let path = file.beside(source.value);
            let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
                errors.add(
                    Code::Unreadable,
                    source.span,
                    format!("there is no file {}", files::shown(&path)),
                    files::help_for_missing(
                        &path,
                        "give a path relative to the spec, or leave `sources` out to get a stub",
                    ),
                );
                continue;
            };
            let index = *indexes.entry(real).or_insert_with(|| {
                sources.push(Located { value: path, span: source.span });
                sources.len() - 1
            });
            of_module.entry(kernel.module().value).or_default().insert(index);
        }
    }
    for kernel in kernels {
        kernel.sources = of_module.get(kernel.module.value.as_str()).cloned().unwrap_or_default();
    }
    sources
}
