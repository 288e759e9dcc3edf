//! `cragen import`

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Context;
use clap::ValueHint;

use super::init::shell_word;
use super::terminal::show;
use super::{Outcome, Status};
use crate::disk::write_together;
use crate::import::{self, Imported, Module, Settings};
use crate::text::counted;

#[derive(clap::Args)]
pub struct Options {
    /// The module's Verilog and SystemVerilog files, in any order, and its memory files
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// The module
    #[arg(long, value_name = "MODULE")]
    top: String,
    /// Write the spec to this file, instead of printing it
    #[arg(short, long, value_name = "SPEC", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Set a parameter to a number or a string
    #[arg(short = 'P', long = "parameter", value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, String)>,
    /// Define a macro
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// Search this folder for included files
    #[arg(short = 'I', long = "include-dir", value_name = "DIR", value_hint = ValueHint::DirPath)]
    include_dirs: Vec<PathBuf>,
    /// Replace the spec if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

fn parameter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("give it a value, as in `WIDTH=8`")?;
    Ok((name.into(), value.into()))
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    parameter(text).or_else(|_| Ok((text.into(), String::new())))
}

/// The last value of each name, as with a compiler's options.
fn latest(pairs: &[(String, String)]) -> Vec<(String, String)> {
    let is_last = |&index: &usize| pairs[index + 1..].iter().all(|it| it.0 != pairs[index].0);
    (0..pairs.len()).filter(is_last).map(|index| pairs[index].clone()).collect()
}

pub fn run(options: &Options) -> Outcome {
    if let Some(path) = &options.output {
        require_free(path, &[], options)?;
    }
    let settings = Settings {
        sources: options.files.clone(),
        include_dirs: options.include_dirs.clone(),
        parameters: latest(&options.parameters),
        defines: latest(&options.defines),
    };
    let module = Module::read(&options.top, &settings)?;
    let Some(path) = &options.output else {
        let imported = import::spec(&module, &module.settings, Path::new("<spec>"))?;
        show(imported.design.warnings());
        outln!("{}", imported.text.trim_end());
        return Ok(Status::Success);
    };
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make `{}`", folder.display()))?;
    let Imported { text, design, exported } =
        import::spec(&module, &module.settings.seen_from(folder)?, path)?;
    require_free(path, &module.files, options)?;
    write_together(&[(path.clone(), text)])?;
    show(design.warnings());
    let kernel = &design.kernels[0];
    let parts = [
        (design.pipes.len(), "pipe"),
        (kernel.args.len(), "argument"),
        (kernel.results.len(), "result"),
        (kernel.memories.len(), "memory port"),
        (exported, "exported port"),
    ];
    let found = parts.iter().filter(|(count, _)| *count > 0);
    let found =
        String::from_iter(found.map(|&(count, noun)| format!(", {}", counted(count, noun))));
    outln!("{}: 1 kernel{found}", path.display());
    outln!("Next, read it, and then:\n  cragen generate {} --verify", shell_word(path));
    Ok(Status::Success)
}

/// Not even `--force` replaces one of the sources, or another file that has been `read`.
fn require_free(path: &Path, read: &[PathBuf], options: &Options) -> anyhow::Result<()> {
    let is_source = |file| same_file::is_same_file(file, path).unwrap_or(false);
    let shown = path.display();
    if options.files.iter().chain(read).any(is_source) {
        anyhow::bail!("`{shown}` is one of the sources\nhelp: name another file after `-o`");
    }
    if shown.to_string().ends_with(path::is_separator) || path.exists() && !path.is_file() {
        anyhow::bail!("`{shown}` is not a file\nhelp: name the spec's file after `-o`");
    }
    // A dangling link is in the way too.
    if path.symlink_metadata().is_ok() && !options.force {
        anyhow::bail!("`{shown}` already exists\nhelp: name another file, or add `--force`");
    }
    Ok(())
}
