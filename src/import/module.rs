//! Reads the module that is to be imported.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};

use super::evidence::Evidence;
use super::port::{self, Port};
use super::settings::Settings;
use super::yaml::Writer;
use crate::diagnostic::{Code, similar_file, suggestion};
use crate::tools::VERILATOR;
use crate::verilog::{
    BadParameter, Cause, Elaborator, Error, Language, Needs, Outline, Override, Parsed,
    PartialDesign, PortsError, Source, TypedPort, UnpackedPort, verilator, with_deep_stack,
};
use crate::{Design, Diagnostics, kernels};

/// Each port is compared with many others.
const MAX_PORTS: usize = 10_000;

pub struct Module {
    pub(super) name: String,
    /// With the files in an order that other tools accept.
    pub settings: Settings,
    pub(super) sources: Vec<Source>,
    /// The sources, and the files that they include.
    pub files: Vec<PathBuf>,
    pub(super) parameters: Vec<Override>,
    pub(super) ports: Vec<Port>,
    pub(super) evidence: Evidence,
    /// Every module, interface and package in the sources.
    pub(super) units: Vec<String>,
    pub(super) missing_modules: BTreeSet<String>,
    /// Whether some of the files were left out.
    pub(super) has_unused_files: bool,
}

/// Reads the settings as a spec would, so that they mean the same here as there.
fn load(settings: &Settings) -> anyhow::Result<(Vec<Source>, Vec<Override>)> {
    let mut spec = Writer("name: imported\nkernels:\n  - name: k\n".into());
    settings.write(&mut spec, 4);
    let design = Design::parse(&spec.0, "<arguments>")?;
    Ok((kernels::sources(&design)?, design.kernels[0].overrides()))
}

/// Each file once.
fn distinct(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let real = path.canonicalize().map_err(|error| {
            let help = similar_file(path).map(|hint| format!("\nhelp: {hint}")).unwrap_or_default();
            anyhow!("cannot read `{}`: {error}{help}", path.display())
        })?;
        if real.is_dir() {
            let path = path.display();
            bail!(
                "`{path}` is a folder\nhelp: list its files or, if it holds headers, write `-I {path}`"
            );
        }
        files.extend(seen.insert(real).then(|| path.clone()));
    }
    Ok(files)
}

impl Module {
    pub fn read(name: &str, settings: &Settings) -> anyhow::Result<Self> {
        if let Some(folder) = settings.include_dirs.iter().find(|folder| !folder.is_dir()) {
            let folder = folder.display();
            bail!("there is no folder `{folder}`\nhelp: `-I` takes the folder that holds a header");
        }
        let (code, data): (Vec<_>, Vec<_>) =
            distinct(&settings.sources)?.into_iter().partition(|path| Language::is_code(path));
        let with = |indexes: &[usize]| Settings {
            sources: indexes.iter().map(|&index| &code[index]).chain(&data).cloned().collect(),
            ..settings.clone()
        };
        let needs = Needs::of(&load(&with(&Vec::from_iter(0..code.len())))?.0);
        let (all, reached) = (needs.order(), needs.reached_from(name));
        let needed = Vec::from_iter(all.iter().copied().filter(|index| reached.contains(index)));
        let units = Vec::from_iter(needs.units().map(String::from));
        let attempt = |indexes: &[usize]| {
            let settings = with(indexes);
            let (sources, parameters) = load(&settings)?;
            anyhow::Ok(Self {
                name: name.into(),
                settings,
                sources,
                files: Vec::new(),
                parameters,
                ports: Vec::new(),
                evidence: Evidence::default(),
                units: units.clone(),
                missing_modules: BTreeSet::new(),
                has_unused_files: indexes.len() < all.len(),
            })
        };
        // A pattern like `rtl/*.v` may also match a test bench that cannot be read.
        let can_prune = needed.len() < all.len() && units.iter().any(|unit| unit == name);
        let mut module = attempt(&all)?;
        if can_prune && !with_deep_stack(|| fit_together(&module.sources))? {
            module = attempt(&needed)?;
        }
        with_deep_stack(|| module.read_ports()).context("cannot start a thread")??;
        Ok(module)
    }

    fn read_ports(&mut self) -> anyhow::Result<()> {
        let parsed = Parsed::new(&self.sources);
        self.files = parsed.files.0.iter().map(|file| file.path.clone()).collect();
        let outline = match parsed.unread.first() {
            Some((_, error)) => Some(Err(error.clone().into())),
            None => match Elaborator::new(&parsed.trees) {
                Ok(mut elaborator) => elaborator.outline(&self.name, &self.parameters),
                Err(error) => Some(Err(error.into())),
            },
        };
        let ports = match outline {
            None => return Err(self.not_found(&parsed)),
            Some(Ok(Outline { ports, unpacked })) if unpacked.is_empty() => ports,
            Some(Ok(Outline { unpacked, .. })) => bail!(self.refuse_unpacked(&unpacked, &parsed)),
            Some(Err(PortsError::Parameters(refused))) => return Err(self.refuse(&refused)),
            Some(Err(PortsError::Unread(error))) => self.ask_verilator(&error, &parsed)?,
        };
        if ports.len() > MAX_PORTS {
            bail!("module `{}` has more than the limit of {MAX_PORTS} ports", self.name);
        }
        let mut seen = HashSet::new();
        let ports = ports.into_iter().filter(|port| seen.insert(port.name.clone()));
        self.ports = port::all(ports.collect());
        let elaborator = Elaborator::new(&parsed.trees).ok();
        let partial = elaborator.and_then(|it| it.partial_design(&self.name, &self.parameters));
        if let Some(PartialDesign { design, gaps }) = partial {
            self.evidence = Evidence::new(&design, gaps.count == 0);
            self.missing_modules = gaps.missing_modules;
            self.missing_modules.retain(|module| !self.units.contains(module));
        }
        Ok(())
    }

    fn ask_verilator(&self, error: &Error, parsed: &Parsed) -> anyhow::Result<Vec<TypedPort>> {
        let note = match VERILATOR.is_installed() {
            _ if error.cause == Cause::Runaway => {
                bail!(Diagnostics::from(parsed.files.refusal(error)))
            }
            false => "Verilator may be able to read this, but it is not installed".into(),
            true => match verilator::declared_ports(&self.name, &self.sources, &self.parameters) {
                Ok(ports) => return Ok(ports.into_iter().map(TypedPort::from).collect()),
                Err(PortsError::Parameters(refused)) => return Err(self.refuse(&refused)),
                Err(PortsError::Unread(refusal)) => {
                    let report = refusal.to_string();
                    let reason = report.lines().find(|line| line.starts_with("%Error"));
                    format!("Verilator cannot read it either: {}", reason.unwrap_or(&report))
                }
            },
        };
        let help = "list every file that the module needs, and give its include folders with `-I`, \
                    its macros with `-D` and its parameters with `-P`";
        let error = parsed.files.diagnostic(Code::UnreadKernel, error.at, &error.message, help);
        bail!(Diagnostics::from(error.with_notes(vec![note])))
    }

    fn not_found(&self, parsed: &Parsed) -> anyhow::Error {
        let modules = Vec::from_iter(parsed.modules().filter_map(|module| module.name()));
        let help = match self.settings.sources.iter().any(|path| Language::is_vhdl(path)) {
            true => "cragen does not read VHDL, so for an entity write `connect` by hand".into(),
            false if modules.is_empty() => "list the file that defines it".into(),
            false => suggestion(&self.name, modules),
        };
        anyhow!("the sources define no module `{}`\nhelp: {help}", self.name)
    }

    fn refuse(&self, parameters: &[BadParameter]) -> anyhow::Error {
        let each = |it: &BadParameter| format!("{}\nhelp: {}", it.message(&self.name), it.help);
        anyhow!(Vec::from_iter(parameters.iter().map(each)).join("\nerror: "))
    }

    fn refuse_unpacked(&self, ports: &[UnpackedPort], parsed: &Parsed) -> Diagnostics {
        let refusal = |UnpackedPort { name, kind, at }: &UnpackedPort| {
            let message = format!("port `{name}` of module `{}` is {kind}", self.name);
            let help = "only vectors of bits can be joined, so import a wrapper that has those";
            parsed.files.diagnostic(Code::UnreadKernel, *at, message, help)
        };
        ports.iter().map(refusal).collect()
    }
}

/// Whether every source parses, and no two define one module.
fn fit_together(sources: &[Source]) -> bool {
    let (parsed, mut seen) = (Parsed::new(sources), HashSet::new());
    parsed.unread.is_empty()
        && parsed.modules().all(|module| seen.insert(module.name()))
        && Elaborator::new(&parsed.trees).is_ok()
}
