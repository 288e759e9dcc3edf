//! Builds Verilog into a shared library with Verilator, and caches it by content.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io, thread};

use askama::Template;

use super::cache::{self, Entry, FOLDER_DIGITS, LIBRARY_DIGITS, RUNTIME};
use super::memory_files::locate_memory_files;
use super::registers;
use crate::digest::sha256;
use crate::disk::{self, Lock, write_together};
use crate::engine::signals::Layout;
use crate::engine::{Error, Job, MAX_TRACED_ELEMENTS};
use crate::tools::{CXX, MAKE, VERILATOR};
use crate::verilog::ir::Direction;
use crate::verilog::verilator::{HeaderPort, Workspace, header_ports};

const SHIM: &str = include_str!("../../../templates/verilator/shim.cpp");
const MAKEFILE: &str = include_str!("../../../templates/verilator/build.mk");
const PRECOMPILED: &str = include_str!("../../../templates/verilator/verilated_all.h");
const HOOKS: &str = include_str!("../../../templates/verilator/hooks.h");
const MEMORY_FILES: &str = include_str!("../../../templates/verilator/memory_files.h");

const VERILATE: &[&str] = &[
    "--exe",
    "-CFLAGS",
    "-fPIC -fvisibility=hidden -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_FATAL -DVL_USER_WARN",
    "-LDFLAGS",
    "-shared",
];
/// Verilator would leave out a name that starts with `_`, and a wide vector.
const TRACE: &[&str] =
    &["--trace", "--trace-underscore", "--no-trace-params", "--trace-max-width", "1073741824"];
/// Edits to Verilator's C++. The first two call `hooks.h`, and the rest undo the side effects of tracing.
const PATCHES: [(&str, &str); 10] = [
    ("VL_READMEM_N(", "CRAGEN_READ_MEMORY("),
    (
        "_eval_initial(&(vlSymsp->TOP));",
        "_eval_initial(&(vlSymsp->TOP)); cragen_end_initial_blocks();",
    ),
    // A kernel's `$dumpvars` would write a file that nobody asked for, and take changes from the shim's trace.
    ("vlSymsp->_traceDumpOpen();", ";"),
    // A model has a method `trace`, in later releases even if it is not traced. So a port of that name
    // is escaped as a keyword is.
    ("(&trace,", "(&__SYM__trace,"),
    (", trace{vlSymsp->", ", __SYM__trace{vlSymsp->"),
    // These are in `verilated_all.h`.
    ("bufp->chgBit(", "cragen_chgBit(bufp, "),
    ("bufp->chgCData(", "cragen_chgCData(bufp, "),
    ("bufp->chgSData(", "cragen_chgSData(bufp, "),
    ("bufp->chgIData(", "cragen_chgIData(bufp, "),
    ("bufp->chgQData(", "cragen_chgQData(bufp, "),
];
const BUILD: &[&str] = &[
    "-f",
    "build.mk",
    "CXX=g++",
    "LINK=g++",
    "OPT_FAST=-O1",
    "OPT_GLOBAL=-O1",
    // Verilator's makefile refuses a folder with a space in its path, though it uses only relative ones.
    "CURDIR=.",
];

/// make takes these from the environment, so they change what is built.
const FLAG_VARIABLES: [&str; 4] = ["CPPFLAGS", "CXXFLAGS", "LDFLAGS", "LDLIBS"];

#[derive(Template)]
#[template(path = "verilator/ports.inc", escape = "none")]
struct PortTable<'a> {
    job: &'a Job<'a>,
    ports: Vec<HeaderPort>,
}

#[derive(Template)]
#[template(path = "verilator/probes.vlt", escape = "none")]
struct ProbeConfig<'a> {
    job: &'a Job<'a>,
}

impl ProbeConfig<'_> {
    /// Verilator 5.006 matches against its own spelling of a name, which escapes `__`.
    fn pattern(name: &str) -> String {
        name.replace("__", "_*")
    }
}

/// The path of the job's library, which is built unless the cache has it. `cpp` has the name and text of
/// each C++ file and header that goes in beside the shim.
pub fn library(job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Entry, Error> {
    build_or_reuse(job, cpp, false)
}

/// Like [`library`], for one that also has `cragen_trace`.
pub fn traced_library(job: &Job<'_>) -> Result<Entry, Error> {
    build_or_reuse(job, &[], true)
}

fn build_or_reuse(job: &Job<'_>, cpp: &[(&str, &str)], is_traced: bool) -> Result<Entry, Error> {
    let library = Build::new(job, is_traced).and_then(|build| cached_library(&build, job, cpp));
    library.map_err(|error| match error {
        Error::Io(error) => Error::Io(disk::explain(error)),
        other => other,
    })
}

fn cached_library(build: &Build, job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Entry, Error> {
    let work = &build.work;
    let versions = [VERILATOR, CXX].map(|tool| work.run(tool, |command| command.arg("--version")));
    let toolchain = sha256([
        versions.into_iter().collect::<Result<String, _>>()?,
        [Workspace::FLAGS, VERILATE].concat().concat(),
        BUILD.concat(),
        PATCHES.map(|(old, new)| [old, new].concat()).concat(),
        [MAKEFILE, PRECOMPILED, HOOKS].concat(),
        FLAG_VARIABLES.map(|name| env::var(name).unwrap_or_default()).concat(),
    ]);
    let probes = format!("{}{}", PortTable { job, ports: Vec::new() }, ProbeConfig { job });
    let trace = build.trace_flags().concat();
    let content =
        [SHIM, MEMORY_FILES, job.top, &probes, &trace, &work.verilog, &build.memory_files]
            .into_iter()
            .chain(cpp.iter().map(|(_, text)| *text));
    let content = content.map(|part| sha256([part]));

    let (root, limit) = (cache_folder()?, cache::limit()?);
    let cache = root.join(&toolchain[..FOLDER_DIGITS]);
    let library = cache.join(format!("{}.so", &sha256(content)[..LIBRARY_DIGITS]));
    match Entry::open(&library).map_err(in_cache(&cache))? {
        Some(entry) => Ok(entry),
        None => build.build(job, cpp, &cache, &library).inspect(|_| cache::trim(&root, limit)),
    }
}

fn cache_folder() -> io::Result<PathBuf> {
    let chosen =
        env::var_os("CRAGEN_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("cragen")));
    std::path::absolute(
        folder.ok_or_else(|| io::Error::other("there is no cache folder; set CRAGEN_CACHE_DIR"))?,
    )
}

struct Build {
    work: Workspace,
    /// Where the shim looks for what `$readmemh` names.
    memory_files: String,
    is_traced: bool,
}

impl Build {
    fn new(job: &Job<'_>, is_traced: bool) -> Result<Self, Error> {
        let mut work = Workspace::new(job.sources)?;
        let memory_files;
        (work.verilog, memory_files) = locate_memory_files(work.verilog, job.sources)?;
        Ok(Self { work, memory_files, is_traced })
    }

    fn trace_flags(&self) -> Vec<String> {
        if !self.is_traced {
            return Vec::new();
        }
        let largest = MAX_TRACED_ELEMENTS.to_string();
        TRACE.iter().chain(&["--trace-max-array", &largest]).map(|&flag| flag.into()).collect()
    }

    fn patch_code(&self) -> io::Result<()> {
        let read = |path: &Path| fs::read(path).map(|it| String::from_utf8_lossy(&it).into_owned());
        for entry in fs::read_dir(self.work.folder())? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            let Some(name) = name.to_str().and_then(|name| name.strip_prefix("Vmodel")) else {
                continue;
            };
            if !(name.ends_with(".cpp") || name.ends_with(".h")) {
                continue;
            }
            let mut code =
                PATCHES.iter().fold(read(&path)?, |code, (old, new)| code.replace(old, new));
            if let Some(class) = registers::class_that_starts_in(&code) {
                let header = read(&self.work.path(format!("Vmodel_{class}.h"))).unwrap_or_default();
                let widths = HashMap::from_iter(registers::widths(&header));
                code = registers::report_variables(class, &code, &widths);
            }
            fs::write(path, code)?;
        }
        Ok(())
    }

    /// Writes the model's C++, and returns its ports.
    fn verilate(&self, job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Vec<HeaderPort>, Error> {
        fs::write(self.work.path("probes.vlt"), format!("{}\n", ProbeConfig { job }))?;
        cpp.iter().try_for_each(|(name, text)| fs::write(self.work.path(name), text))?;
        let compiled = cpp.iter().map(|&(name, _)| name).filter(|name| name.ends_with(".cpp"));
        let trace = self.trace_flags();
        let flags = VERILATE.iter().copied().chain(trace.iter().map(String::as_str));
        self.work
            .verilate(job.top, &Vec::from_iter(flags.chain(compiled).chain(["probes.vlt"])))?;
        self.patch_code()?;
        Ok(header_ports(&self.work)?)
    }

    fn build(
        &self,
        job: &Job<'_>,
        cpp: &[(&str, &str)],
        cache: &Path,
        library: &Path,
    ) -> Result<Entry, Error> {
        let ports = self.verilate(job, cpp)?;
        // This refuses an `inout` before the long build.
        Layout::new(ports.iter().map(HeaderPort::declared).collect())?;
        fs::write(self.work.path("ports.inc"), format!("{}\n", PortTable { job, ports }))?;
        fs::write(self.work.path("shim.cpp"), SHIM)?;
        fs::write(self.work.path("hooks.h"), HOOKS)?;
        fs::write(self.work.path("memory_files.h"), MEMORY_FILES)?;
        fs::write(self.work.path("memory_files.inc"), &self.memory_files)?;
        fs::write(self.work.path("build.mk"), MAKEFILE)?;
        fs::write(self.work.path("verilated_all.h"), PRECOMPILED)?;

        // Verilator's run-time library and its headers take most of a build, and are the same for
        // every model.
        let runtime = cache.join(RUNTIME);
        fs::create_dir_all(&runtime).map_err(in_cache(cache))?;
        let mut cached = Vec::new();
        for name in runtime_files(&runtime).map_err(in_cache(cache))? {
            if let Some(entry) = Entry::open(&runtime.join(&name)).map_err(in_cache(cache))? {
                fs::copy(entry, self.work.path(&name))?;
                cached.push(name);
            }
        }
        let jobs = thread::available_parallelism().map_or(1, usize::from);
        // Only a system task can print.
        let quiet = if self.work.verilog.contains('$') { "" } else { "-DCRAGEN_QUIET" };
        let traced = if self.is_traced { "-DCRAGEN_TRACED" } else { "" };
        let flags = format!("SHIM_FLAGS={quiet} {traced}");
        self.work.run(MAKE, |command| command.args(BUILD).arg(flags).arg(format!("-j{jobs}")))?;

        // Tools never write to the cache, since they may be killed in mid-file.
        let mut built = Vec::new();
        for name in runtime_files(self.work.folder())? {
            if !cached.contains(&name) {
                built.push((runtime.join(&name), fs::read(self.work.path(name))?));
            }
        }
        built.push((library.into(), fs::read(self.work.path("model.so"))?));
        let _lock = Lock::acquire(cache).map_err(in_cache(cache))?;
        // Another run may have loaded its own copy by now.
        built.retain(|(path, _)| !path.exists());
        write_together(&built).map_err(in_cache(cache))?;
        let entry =
            Entry::open(library).and_then(|entry| entry.ok_or(io::ErrorKind::NotFound.into()));
        Ok(entry.map_err(in_cache(cache))?)
    }
}

fn in_cache<E: fmt::Display>(cache: &Path) -> impl FnOnce(E) -> io::Error {
    move |error| {
        let cache = cache.display();
        io::Error::other(format!(
            "cannot use the cache `{cache}`: {error}; set CRAGEN_CACHE_DIR to move it"
        ))
    }
}

fn runtime_files(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| {
        name.starts_with("verilated") && [".o", ".gch"].iter().any(|kind| name.ends_with(kind))
    });
    Ok(names)
}
