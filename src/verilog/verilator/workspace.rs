//! The temporary folder in which Verilator runs.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::text;
use crate::cleanup::Scratch;
use crate::text::TextFile;
use crate::tools::{Tool, VERILATOR};
use crate::verilog::read::Dialect;
use crate::verilog::{Parsed, Source, SpecOptions, includes, with_deep_stack};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{program}` failed:\n{report}")]
    Failed { program: &'static str, report: String },
    /// Verilator accepts the Verilog, but cragen cannot use the result.
    #[error("{0}")]
    Unusable(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The text for a copy of the file, with a `` `line `` directive so that messages name the
/// original.
fn with_line_directive(file: &TextFile) -> String {
    format!("`line 1 \"{}\" 0\n{}", text::file_name_for_verilator(&file.path), file.text)
}

/// Where a workspace keeps the included files.
const HEADERS: &str = "headers";
const DEFINES: &str = "defines.sv";

/// The flags for every translation to C++.
const VERILATE: &[&str] = &[
    "--cc",
    "--prefix",
    "Vmodel",
    "--Mdir",
    ".",
    "--no-MMD",
    "--assert",
    "--no-timing",
    "-Wno-fatal",
    "-Werror-MODDUP",
    "-Wno-lint",
    "-Wno-style",
    // The top is plain Verilog, so it can set an enum parameter only with a number.
    "-Wno-ENUMVALUE",
    // Long names would otherwise be replaced by hashes, and ports could not be found by name.
    "--comp-limit-syms",
    "0",
];

/// Release 5.006 must unroll a loop that has `<=` to an array, as in the shift registers that HLS tools
/// write. This slows other designs' builds, so it is only for a second attempt.
const UNROLL: &[&str] = &["--unroll-count", "4096", "--unroll-stmts", "1000000"];

pub struct Workspace {
    folder: Scratch,
    /// All of the sources, preprocessed. Verilator gets nothing else, so this can key a cache.
    /// Given the include folders, it would also take modules from files that the spec does not list.
    pub verilog: String,
}

impl Workspace {
    /// The flags that [`verilate`](Self::verilate) always passes, for the key of a cache.
    pub const FLAGS: &[&str] = VERILATE;

    /// Preprocesses the sources in a new folder.
    pub fn new(sources: &[Source]) -> Result<Self, Error> {
        let work = Self { folder: Scratch::new()?, verilog: String::new() };
        work.copy_headers(sources)?;
        let mut arguments = vec![OsString::from(format!("-I{HEADERS}"))];
        for include in includes::folders(sources) {
            let mut flag = OsString::from("-I");
            flag.push(env::current_dir()?.join(include));
            arguments.push(flag);
        }
        // Not `-D`, which would cut a text at a `+`. Either way the macros reach the cache's key
        // through the preprocessed text.
        let defines = SpecOptions::defines_of(sources);
        let define = |(name, text): &(String, String)| {
            format!("`define {name} {}\n\n", text.replace('\n', "\\\n"))
        };
        if !defines.is_empty() {
            fs::write(work.path(DEFINES), String::from_iter(defines.iter().map(define)))?;
            arguments.push(DEFINES.into());
        }
        let compiled = with_deep_stack(|| Parsed::new(sources).compiled)?;
        for (index, (source, dialect)) in compiled.into_iter().enumerate() {
            let standard =
                if dialect == Dialect::SystemVerilog { "1800-2017" } else { "1364-2005" };
            let hidden = defines.iter().filter(|_| source.is_generated);
            let undefined = String::from_iter(hidden.map(|(name, _)| format!("`undef {name}\n")));
            let text = format!(
                "{undefined}`begin_keywords \"{standard}\"\n{}\n`end_keywords\n",
                with_line_directive(&source.file)
            );
            let copy = format!("source-{index}.sv");
            fs::write(work.path(&copy), text)?;
            arguments.push(copy.into());
        }
        let verilog =
            work.run(VERILATOR, |command| command.args(["-E", "-Wno-fatal"]).args(arguments))?;
        Ok(Self { verilog, ..work })
    }

    /// Copies the included files as UTF-8, since Verilator cannot read UTF-16. A file that is named
    /// through `..` would land outside the folder, and is not copied.
    fn copy_headers(&self, sources: &[Source]) -> io::Result<()> {
        for header in includes::headers(sources) {
            let mut steps = Path::new(&header.name).components();
            if steps.all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
                let copy = self.path(HEADERS).join(&header.name);
                copy.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(copy, with_line_directive(&header.file))?;
            }
        }
        Ok(())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(
        &self,
        tool: Tool,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<String, Error> {
        // An outer make's flags name a job server that this one cannot reach.
        let output =
            tool.run(|command| prepare(command.current_dir(&self.folder).env_remove("MAKEFLAGS")))?;
        if !output.success {
            return Err(Error::Failed { program: tool.program, report: output.text() });
        }
        Ok(output.stdout)
    }

    /// Translates the Verilog to C++, whose model is the class `Vmodel`.
    pub fn verilate(&self, top: &str, arguments: &[&str]) -> Result<(), Error> {
        const ALL_SOURCES: &str = "all-sources.sv";
        fs::write(self.path(ALL_SOURCES), &self.verilog)?;
        let run = |extra: &[&str]| {
            self.run(VERILATOR, |command| {
                command.args(VERILATE).args(arguments).args(extra);
                command.args(["--top-module", top, ALL_SOURCES])
            })
        };
        match run(&[]) {
            Err(Error::Failed { report, .. }) if report.contains("BLKLOOPINIT") => run(UNROLL),
            other => other,
        }?;
        Ok(())
    }
}
