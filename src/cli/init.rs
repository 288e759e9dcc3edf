//! `cragen init`

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use askama::Template;

use super::{Outcome, Status};
use crate::disk::{Lock, write_together};
use crate::{Design, spec};

const KERNEL_FILE: &str = "scale.v";
const SCHEMA_FILE: &str = "cragen.schema.json";
/// Leaves room for a prefix or suffix within the limit on a name.
const LONGEST_NAME: usize = 64;
const FALLBACK_NAME: &str = "my_ip";

#[derive(Template)]
#[template(path = "init/spec.yaml", escape = "none")]
struct Spec<'a> {
    name: &'a str,
    source: &'a str,
    schema: &'a str,
}

#[derive(Template)]
#[template(path = "init/scale.v", escape = "none")]
struct Kernel;

pub fn run(folder: &Path) -> Outcome {
    let mut spec_file = last_part(folder)?;
    let name = design_name(&spec_file.to_string_lossy());
    spec_file.push(".yaml");
    let spec = Spec { name: &name, source: KERNEL_FILE, schema: SCHEMA_FILE };
    let files = [
        (folder.join(spec_file), spec.to_string(), "the spec, with a test"),
        (folder.join(KERNEL_FILE), Kernel.to_string(), "its kernel"),
        (folder.join(SCHEMA_FILE), spec::schema(), "lets an editor complete and check the spec"),
    ]
    .map(|(path, text, about)| (path, text + "\n", about));
    let was_interrupted = Lock::is_present(folder);
    let _lock = Lock::acquire(folder)?;
    let in_the_way = in_the_way(&files, was_interrupted);
    if !in_the_way.is_empty() {
        in_the_way.iter().for_each(|path| errln!("error: `{}` already exists", path.display()));
        errln!("help: nothing was written; name another folder, or move that away");
        return Ok(Status::Failed);
    }
    write_together(&Vec::from_iter(files.iter().map(|(path, text, _)| (path.clone(), text))))?;

    outln!("{name}: 3 files written");
    files.iter().for_each(|(path, _, about)| outln!("  {}: {about}", path.display()));
    let spec = shell_word(&files[0].0);
    outln!("Next:\n  cragen generate {spec} --verify\n  cragen map {spec}");
    Ok(Status::Success)
}

/// The folder's own name, even if the path is `.`.
fn last_part(folder: &Path) -> anyhow::Result<OsString> {
    let named = match folder.file_name() {
        Some(_) => folder.into(),
        None => (folder.canonicalize())
            .with_context(|| format!("cannot find the folder `{}`", folder.display()))?,
    };
    Ok(named.file_name().unwrap_or(FALLBACK_NAME.as_ref()).into())
}

/// The legal design name that is closest to the folder's name. Loading the spec decides what is
/// legal.
fn design_name(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    name.truncate(LONGEST_NAME);
    let is_legal = |name: &String| {
        let spec = Spec { name, source: "", schema: SCHEMA_FILE };
        Design::parse(&spec.to_string(), "").is_ok()
    };
    let name = name.trim_matches('_');
    let candidates = [name.into(), format!("{name}_ip"), format!("ip_{name}")];
    let legal = candidates.into_iter().filter(|_| !name.is_empty()).find(is_legal);
    legal.unwrap_or_else(|| FALLBACK_NAME.into())
}

/// A file that already has the right text is not in the way, so that an interrupted run can be
/// repeated. After a run that finished, all of them are.
fn in_the_way<'a>(files: &'a [(PathBuf, String, &str)], was_interrupted: bool) -> Vec<&'a Path> {
    let has_text = |(path, text, _): &(PathBuf, String, _)| {
        path.is_file() && fs::read(path).is_ok_and(|found| found == text.as_bytes())
    };
    let is_finished = !was_interrupted && files.iter().all(has_text);
    // A dangling link is in the way too.
    let present = files.iter().filter(|(path, ..)| path.symlink_metadata().is_ok());
    present.filter(|file| is_finished || !has_text(file)).map(|(path, ..)| &**path).collect()
}

/// The path as one argument that can be pasted into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    let is_plain =
        |c: char| c.is_alphanumeric() || "_-./".contains(c) || std::path::is_separator(c);
    if text.chars().all(is_plain) { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
