//! Predicts a kernel's results: each is 0 after reset, and then what the kernel showed as a run
//! ended, or with the result's valid. An unknown bit is carried along, and fails only its reader.

use super::register_file::RegisterFile;
use crate::design::regmap::Register;
use crate::design::result::RunResult;
use crate::design::{Design, Kernel};
use crate::engine::words::{bytes_of, hex};
use crate::sim::protocols::kernel::{StreamingPorts, kernel_wire};
use crate::sim::wire::{Wire, unknown_value};
use crate::sim::{Circuit, Error, Model};
use crate::value::Type;

pub struct ResultScoreboard {
    value: Wire,
    valid: Option<Wire>,
    holder: Holder,
}

enum Holder {
    /// The register file has its value.
    Register(Register),
    Port(Box<ResultPort>),
}

/// A result under streaming control.
struct ResultPort {
    wire: Wire,
    title: String,
    ty: Type,
    held: Planes,
    /// What the port showed when `done` was last taken.
    taken: Planes,
}

/// A value with 0 in its unknown bits, and a mask of those.
#[derive(Clone)]
struct Planes {
    known: Vec<u64>,
    unknown: Vec<u64>,
}

impl Planes {
    fn clear(&mut self) {
        self.known.fill(0);
        self.unknown.fill(0);
    }

    fn load(&mut self, wire: &Wire, circuit: &Circuit) {
        self.known.iter_mut().zip(circuit.known_bits(wire.port)).for_each(|(to, word)| *to = word);
        self.unknown.copy_from_slice(circuit.planes(wire.port).1);
    }
}

/// What messages call a result.
pub fn result_title(kernel: &Kernel, result: &RunResult) -> String {
    format!("result `{}` of kernel `{}`", result.name, kernel.name)
}

impl ResultScoreboard {
    pub fn new(
        design: &Design,
        kernel: &Kernel,
        result: &RunResult,
        model: &Model,
    ) -> Result<Self, Error> {
        let holder = match result.register {
            Some(link) => Holder::Register(design.regmap[link].clone()),
            None => {
                let zeros = vec![0; result.ty.bits().div_ceil(u64::BITS) as usize];
                let held = Planes { known: zeros.clone(), unknown: zeros };
                Holder::Port(Box::new(ResultPort {
                    wire: Wire::bind(model, &kernel.outside_port(&result.port()))?,
                    title: result_title(kernel, result),
                    ty: result.ty.clone(),
                    taken: held.clone(),
                    held,
                }))
            }
        };
        let valid = result.has_valid.then(|| kernel_wire(model, kernel, &result.valid_port()));
        Ok(Self {
            value: kernel_wire(model, kernel, &result.port())?,
            valid: valid.transpose()?,
            holder,
        })
    }

    fn port(&self) -> Option<&ResultPort> {
        match &self.holder {
            Holder::Port(port) => Some(port),
            Holder::Register(_) => None,
        }
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        [&self.value].into_iter().chain(&self.valid).chain(self.port().map(|port| &port.wire))
    }

    pub fn reset(&mut self) {
        if let Holder::Port(port) = &mut self.holder {
            port.held.clear();
            port.taken.clear();
        }
    }

    /// The bytes that came with the latest `done` that was taken. `None` for a register.
    pub fn taken(&self) -> Option<Result<Vec<u8>, String>> {
        let ResultPort { title, ty, taken: Planes { known, unknown }, .. } = self.port()?;
        Some(match unknown.iter().all(|&word| word == 0) {
            true => Ok(bytes_of(known)),
            false => Err(unknown_value(title, Some(ty), unknown.iter().copied())),
        })
    }

    /// Checks this cycle, then updates its state as the next clock edge will.
    pub fn sample(
        &mut self,
        run_ends: bool,
        file: Option<&mut RegisterFile>,
        streaming: Option<&StreamingPorts>,
        circuit: &Circuit,
    ) -> Result<(), String> {
        let captures = self.valid.as_ref().map_or(Ok(run_ends), |valid| valid.is_high(circuit))?;
        match (&mut self.holder, file, streaming) {
            (Holder::Register(register), Some(file), _) if captures => {
                file.store_with_unknowns(register, self.value.port, circuit);
            }
            (Holder::Port(port), _, Some(streaming)) => {
                port.check(circuit)?;
                // It stands still for as long as `done` is high.
                match streaming.done.is_high(circuit)? {
                    true if streaming.takes_done(circuit)? => port.taken.load(&port.wire, circuit),
                    false if captures => port.held.load(&self.value, circuit),
                    _ => {}
                }
            }
            (Holder::Register(_) | Holder::Port(_), ..) => {}
        }
        Ok(())
    }
}

impl ResultPort {
    fn check(&self, circuit: &Circuit) -> Result<(), String> {
        let Planes { known, unknown } = &self.held;
        let found = self.wire.bits_in_use(unknown.iter().map(|word| !word), circuit)?;
        if found.clone().eq(known.iter().copied()) {
            return Ok(());
        }
        let (label, found, known) = (&self.wire.label, hex(found), hex(known.iter().copied()));
        Err(format!("{label} is {found}, but the result should be {known}"))
    }
}
