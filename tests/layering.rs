//! Checks that the top-level modules of `src/` import only downwards, so that they form no cycle.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module may import only those before it.
const ORDER: &str = "board csr value text digest diagnostic cleanup disk tools verilog engine \
    spec data host script design kernels load emit output generate import sim flows cli testing";

/// Imports that the order would allow. The model reads no Verilog, and generating simulates nothing.
const FORBIDDEN: [(&str, &str); 2] = [
    ("spec data host script design", "verilog engine"),
    ("kernels emit output generate", "engine"),
];

/// The module behind each type that `lib.rs` re-exports.
const EXPORTS: [(&str, &str); 5] = [
    ("Design", "design"),
    ("Diagnostics", "diagnostic"),
    ("GenerateError", "generate"),
    ("Value", "value"),
    ("ValueError", "value"),
];

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// The names in the crate's root that a file uses. `depth` is how many `super::` lead there.
/// Comments and the unit tests at the end of the file do not count.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
    let code = code.replace(&"super::".repeat(depth), "crate::");
    code.split("crate::").skip(1).flat_map(first_names).collect()
}

/// `a` for `a::b`, and `a` and `d` for `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<String> {
    let name = |text: &str| {
        let characters = text.trim_start().chars();
        String::from_iter(characters.take_while(|&c| c.is_alphanumeric() || c == '_'))
    };
    if !path.starts_with('{') {
        return vec![name(path)];
    }
    let (mut names, mut nesting) = (Vec::new(), 0);
    for (index, c) in path.char_indices() {
        nesting += i32::from(c == '{') - i32::from(c == '}');
        match (c, nesting) {
            (_, 0) => break,
            ('{' | ',', 1) => names.push(name(&path[index + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn may_import(module: &str, name: &str) -> bool {
    let imported = EXPORTS.iter().find(|(export, _)| *export == name).map_or(name, |(_, it)| it);
    let position = |list: &str, module| list.split_whitespace().position(|it| it == module);
    let level =
        |module| position(ORDER, module).unwrap_or_else(|| panic!("add `{module}` to `ORDER`"));
    let is_forbidden = (FORBIDDEN.iter())
        .any(|(from, to)| position(from, module).and(position(to, imported)).is_some());
    level(imported) <= level(module) && !is_forbidden
}

#[test]
fn modules_import_only_downwards() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut checked, mut violations) = (0, Vec::new());
    for file in files_below(&root).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = Vec::from_iter(path.iter().map(|part| part.to_str().unwrap()));
        if matches!(parts[..], ["lib" | "main"]) || parts.contains(&"tests") {
            continue;
        }
        let depth = parts.iter().filter(|&&part| part != "mod").count();
        for name in imports(&fs::read_to_string(file).unwrap(), depth) {
            checked += 1;
            if !may_import(parts[0], &name) {
                violations.push(format!("src/{}.rs imports `{name}`", path.display()));
            }
        }
    }
    assert!(checked > 100, "only {checked} imports were found");
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn every_form_of_import_is_found() {
    let source = "
use crate::a::X;
use crate::{b::{Y, Z}, c,
};
use super::super::d;
use super::sibling;
/// See [`crate::documented`].
fn f() { crate::e::g() }
#[cfg(test)]
mod tests { use crate::tested; }";
    assert_eq!(Vec::from_iter(imports(source, 2)), ["a", "b", "c", "d", "e"]);
}

#[test]
fn an_upward_or_forbidden_import_is_refused() {
    assert!(may_import("emit", "Design") && may_import("design", "spec"));
    let refused =
        [("spec", "host"), ("spec", "Design"), ("engine", "design"), ("output", "engine")];
    for (module, name) in refused {
        assert!(!may_import(module, name), "{module} may import {name}");
    }
}
