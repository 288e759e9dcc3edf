//! `cragen synth`

mod json;
mod tables;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::ValueHint;

use super::{Outcome, Status, each_file, progress, report, wrong_usage};
use crate::Design;
use crate::design::ports::CLOCK;
use crate::flows::synth::{self, Family, Figures, Settings, Subject};
use crate::text::{is_name, printable};
use crate::verilog::Source;

const DISCLAIMER: &str = "These figures come from Yosys and nextpnr, not from a vendor's tools, whose results will differ.";

/// What the figures cover.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Scope {
    Shell,
    ShellAndKernels,
    Verilog,
}

/// Yosys may warn of each bit of a wire.
const MAX_WARNINGS: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// A YAML spec or, with --top, Verilog files
    #[arg(value_name = "SPEC", required = true, value_hint = ValueHint::FilePath)]
    paths: Vec<PathBuf>,
    /// Measure the shell together with the kernels in the spec's `sources`
    #[arg(long, conflicts_with = "top")]
    kernels: bool,
    /// Measure for this family only
    #[arg(long)]
    family: Option<Family>,
    /// Leave out the clock rate, which takes most of the time
    #[arg(long)]
    no_clock_rate: bool,
    /// Leave out the area by module, which takes a second synthesis
    #[arg(long)]
    no_modules: bool,
    /// Print JSON for other programs
    #[arg(long)]
    json: bool,
    /// The time limit for each run of a tool
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    timeout: u32,
    /// Measure this module of any Verilog, in the same way as a shell
    #[arg(long, value_name = "MODULE", value_parser = module_name)]
    top: Option<String>,
    /// With --top: the module's clock [default: clock]
    #[arg(long, value_name = "PORT", requires = "top")]
    clock: Option<String>,
    /// With --top: an output that is not timed, like a shell's arguments. It may be repeated
    #[arg(long, value_name = "PORT", requires = "top")]
    open: Vec<String>,
}

/// The name goes into scripts, so it must be plain.
fn module_name(text: &str) -> Result<String, &'static str> {
    let is_plain = is_name(text.trim_start_matches('_'));
    is_plain.then(|| text.into()).ok_or("write a name of letters, digits and `_`")
}

pub fn run(options: &Options) -> Status {
    let has = |extensions: [&str; 2]| {
        let mut found = options.paths.iter().filter_map(|path| path.extension());
        found.any(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    match &options.top {
        Some(_) if has(["yaml", "yml"]) => {
            wrong_usage("synth", "`--top` takes Verilog files, not a spec")
        }
        Some(top) => report(of_verilog(top, options)),
        None if options.paths.len() > 1 || has(["v", "sv"]) => {
            wrong_usage("synth", "give one spec, or Verilog files with `--top`")
        }
        None => each_file(&options.paths, |design| of_design(design, options)),
    }
}

fn of_design(design: &Design, options: &Options) -> Outcome {
    synth::require_yosys()?;
    if !options.kernels {
        measure(&Subject::shell(design)?, Scope::Shell, options)?;
        if !options.json && !design.kernels.is_empty() {
            outln!("They cover only the shell, not the kernels; `--kernels` adds those.");
        }
        return Ok(Status::Success);
    }
    crate::kernels::check(design)?;
    let subject = Subject::with_kernels(design, crate::kernels::sources(design)?)?;
    measure(&subject, Scope::ShellAndKernels, options)
}

fn of_verilog(top: &str, options: &Options) -> Outcome {
    synth::require_yosys()?;
    let read = |path: &PathBuf| {
        Source::read(path).with_context(|| format!("cannot read `{}`", path.display()))
    };
    let sources = options.paths.iter().map(read).collect::<Result<_, _>>()?;
    let clock = options.clock.as_deref().unwrap_or(CLOCK);
    measure(&Subject::verilog(top, sources, clock, &options.open), Scope::Verilog, options)
}

fn measure(subject: &Subject, scope: Scope, options: &Options) -> Outcome {
    let families = options.family.map_or(Family::ALL.into(), |family| vec![family]);
    let settings = Settings {
        timeout: Duration::from_secs(options.timeout.into()),
        with_modules: !options.no_modules,
        with_clock_rate: !options.no_clock_rate,
    };
    let figures = progress::spinner(&format!("{}: synthesising", subject.top), || {
        synth::measure(subject, &families, settings)
    })?;
    if options.json {
        outln!("{:#}", json::document(&subject.top, scope, &figures));
    } else {
        warn(&figures);
        figures.iter().for_each(|figures| tables::print(&subject.top, figures));
        outln!("{DISCLAIMER}");
    }
    Ok(Status::Success)
}

fn warn(figures: &[Figures]) {
    let mut seen = HashSet::new();
    let all = figures.iter().flat_map(|figures| &figures.warnings);
    let distinct = Vec::from_iter(all.filter(|warning| seen.insert(*warning)));
    for warning in distinct.iter().take(MAX_WARNINGS) {
        errln!("warning: Yosys: {}", printable(warning));
    }
    if distinct.len() > MAX_WARNINGS {
        errln!("help: `--json` lists all {} of its warnings", distinct.len());
    }
}
