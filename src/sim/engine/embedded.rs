//! The engine that needs no tool. reticle elaborates the Verilog, and its four-state, event-driven
//! simulator runs whatever [`bytecode`] cannot.

use std::collections::HashMap;
use std::sync::Arc;

use reticle::diag::Diagnostic;
use reticle::ir::{self, Delay, TimeUnit};
use reticle::logic::Logic;
use reticle::sim::{self, FileProvider, NetHandle, SimOptions, Status};

use super::bytecode::{self, Machine, Program};
use super::{Compiled, Job, Simulator, inout_error, room};
use crate::design::ports::Direction;
use crate::sim::signals::{Layout, Port, Values};
use crate::sim::{Error, Source};
use crate::verilog::{Files, Parsed, hazards, kernel_ports};

const HELP: &str =
    "mend the Verilog or, if it is legal and beyond the embedded engine, use Verilator";
/// Long enough that a delay like `q <= #1 d` ends within half a cycle.
const SETTLING_NS: u64 = 1000;
const MAX_MEMORY_BYTES: u64 = 1 << 30;

struct Elaborated {
    design: ir::Design,
    files: Files,
    top: String,
    /// Where each probed wire lies.
    scopes: HashMap<String, String>,
    memory_bytes: u64,
}

impl Elaborated {
    /// The full name of a port's net.
    fn path(&self, port: &str) -> String {
        format!("{}.{port}", self.scopes.get(port).unwrap_or(&self.top))
    }
}

type Running<'a> = sim::Simulator<'a>;

self_cell::self_cell!(
    /// reticle's simulator borrows its design, so the two are owned together.
    struct Owned {
        owner: Arc<Elaborated>,
        #[not_covariant]
        dependent: Running,
    }
);

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    let (interpreted, translated) = compile_both_ways(job)?;
    Ok(translated.unwrap_or(interpreted))
}

/// For reticle's simulator, and as bytecode if the Verilog allows.
pub fn compile_both_ways(job: &Job<'_>) -> Result<(Compiled, Option<Compiled>), Error> {
    let parsed = Parsed::new(job.sources);
    let mut design =
        parsed.elaborate(job.top).map_err(|faults| parsed.files.errors(&faults, HELP))?;
    let top = design
        .top_module()
        .ok_or_else(|| Error::Build(format!("there is no module `{}`", job.top)))?;
    let memory_bytes = memory_bytes(&design, top);
    let mut ports: Vec<_> = job
        .probes
        .iter()
        .map(|probe| (probe.name.clone(), Direction::Output, probe.bits))
        .collect();
    for port in &top.ports {
        let direction =
            kernel_ports::direction(port.dir).ok_or_else(|| inout_error(port.name.as_str()))?;
        let bits = top.nets[port.net]
            .ty
            .width()
            .ok_or_else(|| Error::Build(format!("port `{}` is not a vector of bits", port.name)))?;
        ports.push((port.name.to_string(), direction, bits));
    }
    let (layout, top) = (Arc::new(Layout::new(ports)), top.name.to_string());
    let warnings = hazards::find(&parsed, &design);
    design.modules.iter_mut().for_each(|(_, module)| restore_signs(module));
    let scopes = job.probes.iter().map(|probe| (probe.name.clone(), probe.scope.clone())).collect();
    let elaborated =
        Arc::new(Elaborated { design, files: parsed.files, top, scopes, memory_bytes });
    let program = bytecode::translate(&elaborated.design, &layout, |port| elaborated.path(port));
    require_room(program.as_ref().map_or(memory_bytes, Program::memory_bytes))?;
    let interpreted = Compiled {
        layout: Arc::clone(&layout),
        warnings,
        start: Arc::new(move || Ok(Box::new(Embedded::start(&elaborated, &layout)?))),
    };
    let translated = program.map(Arc::new).map(|program| Compiled {
        start: Arc::new(move || {
            require_room(program.memory_bytes())?;
            Ok(Box::new(Machine::new(&program)))
        }),
        ..interpreted.clone()
    });
    Ok((interpreted, translated))
}

/// reticle forgets that an array is signed when it reads a word, so each such read gets a cast.
fn restore_signs(module: &mut ir::Module) {
    for id in module.exprs.ids() {
        let read = module.expr(id);
        if let (ir::ExprKind::MemRead { .. }, &ir::Type::Bits { width, signed: true }) =
            (&read.kind, &read.ty)
        {
            let expr = module.add_expr(read.clone());
            module.exprs[id].kind = ir::ExprKind::Resize { expr, width, signed: true };
        }
    }
}

/// reticle keeps each word of a RAM in two vectors of its own.
fn memory_bytes(design: &ir::Design, module: &ir::Module) -> u64 {
    let own = module.memories.values().map(|memory| {
        memory.size.saturating_mul(120 + u64::from(memory.elem.width().unwrap_or(0)) / 4)
    });
    let children = module.instances.values().filter_map(|instance| instance.module.id());
    own.chain(children.map(|child| memory_bytes(design, design.module(child))))
        .fold(0, u64::saturating_add)
}

fn require_room(bytes: u64) -> Result<(), Error> {
    const NEED: &str = "this design's RAMs would take the embedded engine";
    const ADVICE: &str = "use Verilator, or lower `min_capacity`";
    if bytes > MAX_MEMORY_BYTES {
        return Err(Error::TooLarge(format!("{NEED} more than 1 GiB; {ADVICE}")));
    }
    room::require(bytes, NEED, ADVICE)
}

/// `$readmemh` opens files relative to the working folder, as it does on Verilator.
struct Disk;

impl FileProvider for Disk {
    fn read_file(&self, path: &str) -> Option<String> {
        Source::read(path).ok().map(|source| source.0.text.clone())
    }
}

struct Embedded {
    owned: Owned,
    inputs: Vec<(NetHandle, Port)>,
    outputs: Vec<(NetHandle, Port)>,
    /// The inputs as last applied, or `None` before the first time.
    applied: Option<Vec<u64>>,
}

impl Embedded {
    fn start(elaborated: &Arc<Elaborated>, layout: &Layout) -> Result<Self, Error> {
        // Each simulator has RAMs of its own, and others may be running.
        require_room(elaborated.memory_bytes)?;
        let owned = Owned::try_new(Arc::clone(elaborated), |owner| {
            let options = SimOptions { files: Some(Box::new(Disk)), ..SimOptions::default() };
            sim::Simulator::new(&owner.design, options)
                .map_err(|faults| owner.files.errors(&faults, HELP))
        })?;
        let nets: Result<Vec<_>, Error> = owned.with_dependent(|owner, running| {
            let find = |(name, port): &(String, Port)| {
                let net = running.net(&owner.path(name));
                Ok((
                    net.ok_or_else(|| {
                        Error::Build(format!("the embedded engine cannot reach `{name}`"))
                    })?,
                    *port,
                ))
            };
            layout.ports.iter().map(find).collect()
        });
        let (inputs, outputs) = nets?.into_iter().partition(|(_, port)| port.is_input());
        Ok(Self { owned, inputs, outputs, applied: None })
    }
}

impl Simulator for Embedded {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        self.owned.with_dependent_mut(|owner, running| {
            for &(net, port) in &self.inputs {
                let words = &values.bits[port.words()];
                if self.applied.as_ref().is_none_or(|applied| applied[port.words()] != *words) {
                    running.set(
                        net,
                        Logic::from_planes(
                            port.bits(),
                            false,
                            words.to_vec(),
                            vec![0; words.len()],
                        ),
                    );
                }
            }
            self.applied.get_or_insert_default().clone_from(&values.bits);
            running.run_for_delay(Delay::new(SETTLING_NS, TimeUnit::Ns));
            for &(net, port) in &self.outputs {
                let value = running.get(net);
                let planes = value.value_words().iter().zip(value.unknown_words());
                for (word, (&bits, &unknown)) in port.words().zip(planes) {
                    values.put_output(word, bits, unknown);
                }
            }
            report(running, &owner.files)
        })
    }
}

/// Passes on what the Verilog printed, and turns `$error` and its kind into a stop.
fn report(running: &mut Running<'_>, files: &Files) -> Result<(), String> {
    if !running.output().is_empty() {
        // A closed pipe must not end the simulation.
        let _ = std::io::Write::write_all(&mut std::io::stdout(), running.take_output().as_bytes());
    }
    if !running.messages().is_empty() {
        let messages = running.take_messages();
        if let Some((fault, reason)) =
            messages.iter().find_map(|found| Some((found, reason_to_stop(found)?)))
        {
            let place =
                fault.primary_span().map_or("the Verilog".into(), |span| files.position(span));
            return Err(format!("{place} stopped the simulation: {reason}"));
        }
    }
    match running.status() {
        Status::Running => Ok(()),
        Status::Stopped | Status::Finished => Err("the Verilog called `$stop` or `$finish`".into()),
    }
}

fn reason_to_stop(found: &Diagnostic) -> Option<String> {
    if found.is_error() {
        return Some(found.message.trim().into());
    }
    // reticle only warns of a function that it lacks, and goes on with a wrong value.
    let name =
        found.message.strip_prefix("unknown system function ")?.strip_suffix(" is ignored")?;
    Some(format!("unknown system function {name} needs Verilator"))
}
