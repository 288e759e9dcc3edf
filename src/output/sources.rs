//! Finds the relative path from an output folder to each of the user's Verilog files.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;

use super::{Error, io_error};
use crate::emit::{Usage, UserFile};
use crate::verilog::{Language, MemoryFiles, Source, includes, languages};
use crate::{Design, kernels};

/// The files that the design's sources include, in the order of search, then the sources, and
/// the tables that they load.
pub fn seen_from(folder: &Path, design: &Design) -> Result<Vec<UserFile>, Error> {
    let read = |path: &PathBuf| Source::read(path).map_err(io_error("read", path));
    // The others are listed unread, and add no folder to the search for includes.
    let paths = design.sources.iter().map(|source| &source.value);
    let (code, others): (Vec<_>, Vec<_>) = paths.partition(|path| Language::is_code(path));
    let options = Arc::new(kernels::Selection::all(design).options());
    let sources = code.into_iter().map(|path| Ok(read(path)?.with_options(&options)));
    let sources: Vec<_> = sources.collect::<Result<_, Error>>()?;
    let spec_folder = design.spec.folder();
    let (start, real_spec_folder) = (real(folder)?, real(spec_folder)?);
    let path_to = |path: &Path| {
        let written = path.strip_prefix(spec_folder).unwrap_or(path);
        relative_path(&start, &without_parent_parts(&real_spec_folder.join(written)))
    };

    let languages = languages(&sources).map_err(io_error("read", spec_folder))?;
    let search_order: HashMap<_, _> = includes::folders(&sources).into_iter().zip(0..).collect();
    let mut headers = includes::headers(&sources);
    headers.sort_by_key(|header| search_order[header.folder]);
    let mut files = Vec::new();
    for includes::Header { name, folder, source, .. } in headers {
        files.push(UserFile {
            path: path_to(&folder.join(&name))?,
            language: languages[source],
            usage: Usage::Included { name, folder: path_to(folder)? },
        });
    }
    let compiled: HashSet<_> =
        includes::compiled(&sources).into_iter().map(|Source { file, .. }| &file.path).collect();
    let code = sources.iter().map(|Source { file, .. }| &file.path).zip(languages);
    let (mut tables, mut seen) = (MemoryFiles::named_in(&options, &sources), HashSet::new());
    tables.extend(tables_named_by_spec(design, &sources));
    let others =
        others.into_iter().chain(&tables).filter(|path| seen.insert(path.canonicalize().ok()));
    let others = others.filter_map(|path| Some((path, Language::by_name(path)?)));
    for (path, language) in code.filter(|(path, _)| compiled.contains(path)).chain(others) {
        files.push(UserFile { path: path_to(path)?, language, usage: Usage::Compiled });
    }
    Ok(files)
}

/// The memory files that a parameter or a macro of the spec names.
fn tables_named_by_spec(design: &Design, sources: &[Source]) -> Vec<PathBuf> {
    let Some(Source { file: first, .. }) = sources.first() else { return Vec::new() };
    let settings =
        design.kernels.iter().flat_map(|kernel| &kernel.parameters).chain(&design.defines);
    let names = settings.filter_map(|setting| setting.value.strip_prefix('"')?.strip_suffix('"'));
    let names =
        names.filter(|name| Path::new(name).is_relative() && !Language::is_code(Path::new(name)));
    let places = MemoryFiles::of(sources);
    names.filter_map(|name| places.find(&first.path, name).ok()).collect()
}

/// The real path of a folder, which may not exist yet. Links are resolved, since a `..` inside the
/// folder leads to its real parent, and not back through a link.
fn real(folder: &Path) -> Result<PathBuf, Error> {
    let absolute = path::absolute(Path::new(".").join(folder)).map_err(io_error("find", folder))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}

/// The same file with no `..`. Other links stay, since where they lead differs between machines.
fn without_parent_parts(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            direct.push(part);
            continue;
        }
        if direct.is_symlink() {
            direct = direct.canonicalize().unwrap_or(direct);
        }
        direct.pop();
    }
    direct
}

fn relative_path(start: &Path, target: &Path) -> Result<String, Error> {
    let relative = pathdiff::diff_paths(target, start).unwrap_or_else(|| target.into());
    let Some(text) = relative.to_str() else {
        let cause = io::Error::other("its path from the output folder is not Unicode");
        return Err(io_error("list", target)(cause));
    };
    let text = text.replace(path::MAIN_SEPARATOR, "/");
    // To some tools, a leading `-`, `+`, `#` or `~` means something else.
    Ok(match text.chars().next() {
        None => ".".into(),
        Some(first) if first.is_alphanumeric() || "._/".contains(first) => text,
        Some(_) => format!("./{text}"),
    })
}
