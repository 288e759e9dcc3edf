//! What the command line says about reading the module. It all goes into the spec.

use std::path::{self, Path, PathBuf};

use anyhow::Context;

use super::yaml::{self, Writer};

#[derive(Clone)]
pub struct Settings {
    pub sources: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// Each name, with the text after its `=`.
    pub parameters: Vec<(String, String)>,
    pub defines: Vec<(String, String)>,
}

/// A value in double quotes is a string. One that may be a number or arithmetic goes without quotes,
/// so that the spec refuses `4*4`, and does not take it for three characters.
fn parameter(value: &str) -> String {
    let is_bare = value.contains(|c: char| c.is_ascii_digit())
        && value.starts_with(|c: char| c.is_ascii_alphanumeric() || "+-.($".contains(c))
        && !value.starts_with("- ")
        && !value.ends_with(' ')
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "_.'+-*/%<>()$ ".contains(c));
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(string) => yaml::quoted(string),
        None if is_bare || matches!(value, "true" | "false") => value.into(),
        None => yaml::quoted(value),
    }
}

fn define(text: &str) -> String {
    let is_number = text.parse::<i32>().is_ok_and(|number| number.to_string() == text);
    if is_number || text.is_empty() { text.into() } else { yaml::scalar(text) }
}

/// With `/`, which a spec takes on every system.
fn written(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
    yaml::scalar(if text.is_empty() { "." } else { &text })
}

impl Settings {
    /// The same, with each path relative to a folder that exists.
    pub fn seen_from(&self, folder: &Path) -> anyhow::Result<Self> {
        let real = |folder: &Path| {
            let real = Path::new(".").join(folder).canonicalize();
            real.with_context(|| format!("cannot find the folder `{}`", folder.display()))
        };
        let start = real(folder)?;
        let relative = |target: PathBuf| pathdiff::diff_paths(&target, &start).unwrap_or(target);
        // A link to a file stays, since its includes are looked for beside the link.
        let file = |path: &PathBuf| {
            let folder = real(path.parent().unwrap_or(path))?;
            anyhow::Ok(relative(folder.join(path.file_name().unwrap_or_default())))
        };
        let folders = self.include_dirs.iter().map(|folder| real(folder).map(relative));
        Ok(Self {
            sources: self.sources.iter().map(file).collect::<Result<_, _>>()?,
            include_dirs: folders.collect::<Result<_, _>>()?,
            ..self.clone()
        })
    }

    /// Writes them as keys of a kernel.
    pub(super) fn write(&self, out: &mut Writer, indent: usize) {
        out.list(indent, "sources", self.sources.iter().map(written));
        out.list(indent, "include_dirs", self.include_dirs.iter().map(written));
        for (key, pairs, value) in [
            ("defines", &self.defines, define as fn(&str) -> String),
            ("parameters", &self.parameters, parameter),
        ] {
            out.map(indent, key, pairs.iter().map(|(name, text)| (name, value(text))));
        }
    }
}
