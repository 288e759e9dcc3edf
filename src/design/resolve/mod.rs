//! Joins the parts of a spec by name.
//!
//! A part with an error gets a placeholder, so that the parts after it are still checked. The
//! caller discards the design if there was any error.

mod board;
mod cluster;
mod global;
mod kernel;
mod pipe;
mod test_target;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::domain::{Domain, DomainId};
use super::mirror::Mirror;
use super::regmap::{intel, layout_id};
use super::{Design, Kernel, names, wires};
use crate::board::SPAN;
use crate::data::Loader;
use crate::diagnostic::{Code, Diagnostics, Errors};
use crate::script;
use crate::spec::{Names, Spec, files};
use crate::text::{Located, TextFile};
use test_target::TestTarget;

/// `None` if it gave up on a spec with too many errors.
pub fn design(spec: &Spec<'_>, file: &Arc<TextFile>, errors: &mut Errors) -> Option<Design> {
    let declared = Names::new(spec, errors);
    if errors.is_full() {
        return None;
    }

    let mut kernels = kernel::resolve_all(spec, errors);
    let resolved: Vec<_> = spec
        .pipes
        .iter()
        .map(|pipe| pipe::resolve(pipe, spec, &declared.kernels, errors))
        .collect();
    let mut pipes: Vec<_> = resolved.iter().flatten().cloned().collect();
    for (index, pipe) in pipes.iter_mut().enumerate() {
        pipe.index = index;
        for end in pipe.ends() {
            if let Some(kernel) = end.kernel() {
                kernels[kernel].pipes.push((index, end.side));
            }
        }
    }
    let globals = global::resolve_all(spec, &mut kernels, &declared.kernels, errors);
    let bus_domain = DomainId::DEFAULT;
    let layout = intel::Layout {
        settings: spec.csr,
        domain: bus_domain,
        kernels: &kernels,
        pipes: &pipes,
        globals: &globals,
    };
    let (regmap, csr) = layout.build(errors);
    let target = TestTarget {
        kernels: &kernels,
        pipes: &resolved,
        regmap: &regmap,
        address_span: spec
            .board
            .as_ref()
            .map(|_| SPAN)
            .or(csr.as_ref().map(|csr| csr.space.span())),
    };
    let mut loader = Loader::new(file);
    let mut design = Design {
        name: spec.name.as_ref().map_or("", |name| name.value).into(),
        spec: Arc::clone(file),
        tests: script::resolve(spec, &declared, &target, &mut loader, errors),
        data_files: loader.files,
        sources: sources(spec, file, &mut kernels, errors),
        domains: vec![Domain::single(spec.board.is_some())],
        bus_domain,
        csr,
        regmap,
        mirror: None,
        board: None,
        has_intel_ports: spec.has_intel_ports,
        types: spec.types.clone(),
        kernels,
        pipes,
        globals,
        warnings: Diagnostics::default(),
    };
    design.board =
        spec.board.as_ref().map(|board| board::resolve(board, spec.csr, &design, errors));
    if let Some(board) = &design.board {
        design.regmap.add_board(&board.rom, bus_domain);
    }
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
                "this design has no kernels, pipes or globals",
                "add `kernels` or `pipes`",
            );
        }
    }
    if !errors.has_errors() {
        wires::name_all(&mut design, &ports);
        design.mirror = design.csr.as_ref().and_then(|csr| Mirror::new(csr, &design.regmap));
        layout_id::assign(&mut design, spec);
    }
    Some(design)
}

/// Lists each source file once, and gives each kernel the files of all kernels that share its module.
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
            let path = file.relative_path(source.value);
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
