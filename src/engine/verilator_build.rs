//! Builds Verilog into a shared library with Verilator, and caches it by content.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs, io, thread};

use askama::Template;

use super::verilator_cache::{self, Entry, FOLDER_DIGITS, LIBRARY_DIGITS, RUNTIME};
use super::{Job, MAX_TRACED_ELEMENTS, inout_error, verilator_registers, verilator_text};
use crate::cleanup::Scratch;
use crate::design::ports::Direction;
use crate::digest::sha256;
use crate::output::{Lock, write_together};
use crate::sim::{Error, Source};
use crate::text::TextFile;
use crate::tools::{CXX, MAKE, Tool, VERILATOR};
use crate::verilog::kernel_ports::Declared;
use crate::verilog::read::Dialect;
use crate::verilog::{Parsed, includes, with_deep_stack};

const SHIM: &str = include_str!("../../templates/verilator/shim.cpp");
const MAKEFILE: &str = include_str!("../../templates/verilator/build.mk");
const PRECOMPILED: &str = include_str!("../../templates/verilator/verilated_all.h");
const HOOKS: &str = include_str!("../../templates/verilator/hooks.h");
const MEMORY_FILES: &str = include_str!("../../templates/verilator/memory_files.h");

const VERILATE: &[&str] = &[
    "--cc",
    "--exe",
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
    // Long names would otherwise be replaced by hashes, and no port could be told by its name.
    "--comp-limit-syms",
    "0",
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

/// A port as the generated C++ header declares it.
struct HeaderPort {
    member: String,
    /// `i`, `o` or `io`.
    kind: &'static str,
    bits: u32,
}

/// The path of the job's library, which is built unless the cache has it. `cpp` has the name and text of
/// each C++ file and header that goes in beside the shim.
pub fn library(job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Entry, Error> {
    Workspace::with(job, |work| cached_library(&work, job, cpp))
}

/// Like [`library`], for one that also has `cragen_trace`.
pub fn traced_library(job: &Job<'_>) -> Result<Entry, Error> {
    Workspace::with(job, |work| cached_library(&Workspace { is_traced: true, ..work }, job, &[]))
}

fn cached_library(work: &Workspace, job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Entry, Error> {
    let versions = [VERILATOR, CXX].map(|tool| work.run(tool, |command| command.arg("--version")));
    let toolchain = sha256([
        versions.into_iter().collect::<Result<String, _>>()?,
        VERILATE.concat(),
        BUILD.concat(),
        PATCHES.map(|(old, new)| [old, new].concat()).concat(),
        [MAKEFILE, PRECOMPILED, HOOKS].concat(),
        FLAG_VARIABLES.map(|name| env::var(name).unwrap_or_default()).concat(),
    ]);
    let probes = format!("{}{}", PortTable { job, ports: Vec::new() }, ProbeConfig { job });
    let trace = work.trace_flags().concat();
    let content = [SHIM, MEMORY_FILES, job.top, &probes, &trace, &work.verilog, &work.memory_files]
        .into_iter()
        .chain(cpp.iter().map(|(_, text)| *text));
    let content = content.map(|part| sha256([part]));

    let (root, limit) = (cache_folder()?, verilator_cache::limit()?);
    let cache = root.join(&toolchain[..FOLDER_DIGITS]);
    let library = cache.join(format!("{}.so", &sha256(content)[..LIBRARY_DIGITS]));
    match Entry::open(&library).map_err(in_cache(&cache))? {
        Some(entry) => Ok(entry),
        None => {
            work.build(job, cpp, &cache, &library).inspect(|_| verilator_cache::trim(&root, limit))
        }
    }
}

/// The ports of a module, for Verilog that only Verilator can read.
pub fn declared_ports(top: &str, sources: &[Source]) -> Result<Vec<Declared>, Error> {
    let job = Job { top, sources, probes: &[] };
    let declare = |port: HeaderPort| Declared {
        name: verilog_name(&port.member),
        direction: direction(port.kind),
        bits: port.bits,
    };
    let ports = Workspace::with(&job, |work| work.ports(&job))?;
    match ports.iter().find_map(|port| port.member.split_once(')')) {
        Some((array, _)) => {
            Err(Error::Build(format!("port `{}` is an unpacked array", verilog_name(array))))
        }
        None => Ok(ports.into_iter().map(declare).collect()),
    }
}

pub fn direction(kind: &str) -> Option<Direction> {
    match kind {
        "i" => Some(Direction::Input),
        "o" => Some(Direction::Output),
        _ => None,
    }
}

/// Undoes Verilator's escapes: `__SYM__` before a C++ keyword, and `__0` with two hex digits for a character.
pub fn verilog_name(member: &str) -> String {
    let mut rest = member.strip_prefix("__SYM__").unwrap_or(member);
    let mut name = String::new();
    while let Some((plain, escaped)) = rest.split_once("__0") {
        let Some(byte) = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok())
        else {
            break;
        };
        name.push_str(plain);
        name.push(byte.into());
        rest = &escaped[2..];
    }
    name + rest
}

fn cache_folder() -> io::Result<PathBuf> {
    let chosen =
        env::var_os("CRAGEN_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("cragen")));
    std::path::absolute(
        folder.ok_or_else(|| io::Error::other("there is no cache folder; set CRAGEN_CACHE_DIR"))?,
    )
}

/// Text for a copy of the file, in which messages name the user's own.
fn under_own_name(file: &TextFile) -> String {
    format!("`line 1 \"{}\" 0\n{}", verilator_text::own_name(&file.path), file.text)
}

/// Where a workspace keeps the included files.
const HEADERS: &str = "headers";

/// A temporary folder to build in.
struct Workspace {
    folder: Scratch,
    /// All of the sources, preprocessed. Verilator gets nothing else, so this can key the cache.
    /// Given the include folders, it would also take modules from files that the spec does not list.
    verilog: String,
    /// Where the shim looks for what `$readmemh` names.
    memory_files: String,
    is_traced: bool,
}

impl Workspace {
    fn with<T>(job: &Job<'_>, work: impl FnOnce(Self) -> Result<T, Error>) -> Result<T, Error> {
        Self::new(job).and_then(work).map_err(Error::naming_full_disk)
    }

    fn new(job: &Job<'_>) -> Result<Self, Error> {
        let (verilog, memory_files) = Default::default();
        let work = Self { folder: Scratch::new()?, verilog, memory_files, is_traced: false };
        work.copy_headers(job)?;
        let mut arguments = vec![OsString::from(format!("-I{HEADERS}"))];
        for include in includes::folders(job.sources) {
            let mut flag = OsString::from("-I");
            flag.push(env::current_dir()?.join(include));
            arguments.push(flag);
        }
        let compiled = with_deep_stack(|| Parsed::new(job.sources).compiled)?;
        for (index, (source, dialect)) in compiled.into_iter().enumerate() {
            let standard =
                if dialect == Dialect::SystemVerilog { "1800-2017" } else { "1364-2005" };
            let text = format!(
                "`begin_keywords \"{standard}\"\n{}\n`end_keywords\n",
                under_own_name(&source.file)
            );
            let copy = format!("source-{index}.sv");
            fs::write(work.path(&copy), text)?;
            arguments.push(copy.into());
        }
        let verilog =
            work.run(VERILATOR, |command| command.args(["-E", "-Wno-fatal"]).args(arguments))?;
        let (verilog, memory_files) = verilator_text::locate_memory_files(verilog, job.sources)?;
        Ok(Self { verilog, memory_files, ..work })
    }

    /// Verilator cannot read UTF-16. One that is named by way of `..` has no place here.
    fn copy_headers(&self, job: &Job<'_>) -> io::Result<()> {
        for header in includes::headers(job.sources) {
            let mut steps = Path::new(&header.name).components();
            if steps.all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
                let copy = self.path(HEADERS).join(&header.name);
                copy.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(copy, under_own_name(&header.file))?;
            }
        }
        Ok(())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(
        &self,
        tool: Tool,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<String, Error> {
        // An outer make's flags name a job server that this one cannot reach.
        let output =
            tool.run(|command| prepare(command.current_dir(&self.folder).env_remove("MAKEFLAGS")))?;
        if !output.success {
            return Err(Error::Build(format!("`{}` failed:\n{}", tool.program, output.text())));
        }
        Ok(output.stdout)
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
        for entry in fs::read_dir(&self.folder)? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            let Some(name) = name.to_str().and_then(|name| name.strip_prefix("Vmodel")) else {
                continue;
            };
            if !(name.ends_with(".cpp") || name.ends_with(".h")) {
                continue;
            }
            let mut code =
                PATCHES.iter().fold(read(&path)?, |code, (old, new)| code.replace(old, new));
            if let Some(class) = verilator_registers::class_that_starts_in(&code) {
                let header = read(&self.path(format!("Vmodel_{class}.h"))).unwrap_or_default();
                let widths = HashMap::from_iter(verilator_registers::widths(&header));
                code = verilator_registers::report_variables(class, &code, &widths);
            }
            fs::write(path, code)?;
        }
        Ok(())
    }

    /// A vendor's cell needs no model for this.
    fn ports(mut self, job: &Job<'_>) -> Result<Vec<HeaderPort>, Error> {
        loop {
            let error = match self.verilate(job, &[]) {
                Err(error) => error,
                ports => return ports,
            };
            let rest = verilator_text::without_missing_modules(&self.verilog, &error.to_string());
            self.verilog = rest.ok_or(error)?;
        }
    }

    /// Writes the model's C++, and returns its ports.
    fn verilate(&self, job: &Job<'_>, cpp: &[(&str, &str)]) -> Result<Vec<HeaderPort>, Error> {
        fs::write(self.path("all-sources.sv"), &self.verilog)?;
        fs::write(self.path("probes.vlt"), format!("{}\n", ProbeConfig { job }))?;
        cpp.iter().try_for_each(|(name, text)| fs::write(self.path(name), text))?;
        let compiled = cpp.iter().map(|(name, _)| name).filter(|name| name.ends_with(".cpp"));
        self.run(VERILATOR, |command| {
            command.args(VERILATE).args(self.trace_flags()).args(compiled).args([
                "--top-module",
                job.top,
                "probes.vlt",
                "all-sources.sv",
            ])
        })?;
        self.patch_code()?;
        Ok(fs::read_to_string(self.path("Vmodel.h"))?.lines().filter_map(header_port).collect())
    }

    fn build(
        &self,
        job: &Job<'_>,
        cpp: &[(&str, &str)],
        cache: &Path,
        library: &Path,
    ) -> Result<Entry, Error> {
        let ports = self.verilate(job, cpp)?;
        if let Some(port) = ports.iter().find(|port| direction(port.kind).is_none()) {
            return Err(inout_error(&verilog_name(&port.member)));
        }
        fs::write(self.path("ports.inc"), format!("{}\n", PortTable { job, ports }))?;
        fs::write(self.path("shim.cpp"), SHIM)?;
        fs::write(self.path("hooks.h"), HOOKS)?;
        fs::write(self.path("memory_files.h"), MEMORY_FILES)?;
        fs::write(self.path("memory_files.inc"), &self.memory_files)?;
        fs::write(self.path("build.mk"), MAKEFILE)?;
        fs::write(self.path("verilated_all.h"), PRECOMPILED)?;

        // Verilator's run-time library and its headers take most of a build, and are the same for
        // every model.
        let runtime = cache.join(RUNTIME);
        fs::create_dir_all(&runtime).map_err(in_cache(cache))?;
        let mut cached = Vec::new();
        for name in runtime_files(&runtime).map_err(in_cache(cache))? {
            if let Some(entry) = Entry::open(&runtime.join(&name)).map_err(in_cache(cache))? {
                fs::copy(entry, self.path(&name))?;
                cached.push(name);
            }
        }
        let jobs = thread::available_parallelism().map_or(1, usize::from);
        // Only a system task can print.
        let quiet = if self.verilog.contains('$') { "" } else { "-DCRAGEN_QUIET" };
        let traced = if self.is_traced { "-DCRAGEN_TRACED" } else { "" };
        let flags = format!("SHIM_FLAGS={quiet} {traced}");
        self.run(MAKE, |command| command.args(BUILD).arg(flags).arg(format!("-j{jobs}")))?;

        // Tools never write to the cache, since they may be killed in mid-file.
        let mut built = Vec::new();
        for name in runtime_files(self.folder.path())? {
            if !cached.contains(&name) {
                built.push((runtime.join(&name), fs::read(self.path(name))?));
            }
        }
        built.push((library.into(), fs::read(self.path("model.so"))?));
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

/// Reads a line like `VL_IN8(&clock,0,0);` or `VL_OUTW(&data,99,0,4);`.
fn header_port(line: &str) -> Option<HeaderPort> {
    let (name, arguments) =
        line.trim().strip_prefix("VL_")?.strip_suffix(");")?.split_once("(&")?;
    let kinds = [("INOUT", "io"), ("IN", "i"), ("OUT", "o")];
    let (_, kind) = kinds.into_iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let mut arguments = arguments.split(',');
    let member = arguments.next()?.to_owned();
    let mut bound = || arguments.next()?.trim().parse::<i32>().ok();
    Some(HeaderPort { member, kind, bits: bound()?.abs_diff(bound()?) + 1 })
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
