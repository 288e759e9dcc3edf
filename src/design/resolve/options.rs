//! Gathers what holds for all of the design's Verilog: its sources, macros and include folders.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use crate::design::Kernel;
use crate::design::joining::Setting;
use crate::diagnostic::{Code, Errors};
use crate::spec::{Spec, Word, files};
use crate::text::{Located, TextFile, quoted};

pub fn setting((name, value): &(Word<'_>, String)) -> Setting {
    Setting { name: name.value.into(), origin: name.span, value: value.clone() }
}

/// Each macro once, in spec order.
pub fn defines(spec: &Spec<'_>, errors: &mut Errors) -> Vec<Setting> {
    let (mut defines, mut firsts) = (Vec::new(), HashMap::new());
    for define @ (name, text) in spec.kernels.iter().flat_map(|kernel| &kernel.options.defines) {
        let (first, first_text) = firsts.entry(name.value).or_insert_with(|| {
            defines.push(setting(define));
            (name.span, text)
        });
        if *first_text != text {
            let [before, now] = [*first_text, text].map(|text| quoted(text));
            let message = format!("macro `{}` is defined as {before} and as {now}", name.value);
            let help =
                "a macro holds for the whole design, so give it one value, or use `parameters`";
            errors.clash(Code::DefineConflict, [*first, name.span], message, help);
        }
    }
    defines
}

/// Each folder once, in spec order.
pub fn include_dirs(spec: &Spec<'_>, file: &TextFile, errors: &mut Errors) -> Vec<PathBuf> {
    let (mut folders, mut seen) = (Vec::new(), HashSet::new());
    for name in spec.kernels.iter().flat_map(|kernel| &kernel.options.include_dirs) {
        let path = file.relative_path(name.value);
        match path.canonicalize().ok().filter(|real| real.is_dir()) {
            Some(real) => folders.extend(seen.insert(real).then_some(path)),
            None if errors.is_full() => break,
            None => {
                let message = format!("there is no folder {}", files::shown(&path));
                let help = files::help_for_missing(&path, "give a path relative to the spec");
                errors.add(Code::Unreadable, name.span, message, help);
            }
        }
    }
    folders
}

/// Lists each source file once, and gives each kernel the files of all kernels that share its module.
pub fn sources(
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
