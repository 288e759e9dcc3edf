//! Nets that are connected through ports, and nets with several drivers.

use std::collections::BTreeMap;

use super::links::{flatten, root};
use crate::verilog::Result;
use crate::verilog::ir::{
    Design, Direction, Expr, Place, Process, Statement, Trigger, Variable, VariableId, VariableKind,
};
use crate::verilog::limits::MAX_RESOLVED_BITS;
use crate::verilog::logic::{Binary, Bits, Resolution, Word};

/// Merges connected nets. Returns, for each variable, the one that represents its merged net.
pub fn join(design: &mut Design) -> Result<Vec<VariableId>> {
    let mut links = Vec::from_iter(0..design.variables.len() as VariableId);
    for (port, net) in std::mem::take(&mut design.joined) {
        let [port, net] = [port, net].map(|each| root(&mut links, each));
        match [port, net].map(|each| design.variable(each).kind) {
            [VariableKind::WIRE, _] => links[port as usize] = net,
            [own, theirs] if own == theirs || theirs == VariableKind::WIRE => {
                links[net as usize] = port
            }
            _ => {
                return Err(design
                    .variable(port)
                    .at
                    .unsupported("a port between nets of different kinds"));
            }
        }
    }
    flatten(&mut links);
    Ok(links)
}

/// One target of a continuous assignment.
struct Driver {
    bits: std::ops::Range<i64>,
    process: usize,
    place: usize,
}

/// Where drivers overlap, each gets its own net, and a new process resolves those nets.
pub fn resolve_drivers(design: &mut Design, storage: &[VariableId]) -> Result<()> {
    let inputs = design.ports.iter().filter(|port| port.direction == Direction::Input);
    let inputs =
        rustc_hash::FxHashSet::from_iter(inputs.map(|port| storage[port.variable as usize]));
    let mut all = BTreeMap::<_, Vec<Driver>>::new();
    for (index, process) in design.processes.iter().enumerate() {
        let at = process.at;
        for (number, place) in process.driven().iter().enumerate() {
            if place.element.constant().is_none() || place.offset.constant().is_none() {
                return Err(
                    at.error("the target of an `assign` or a port must have constant indexes")
                );
            }
            if inputs.contains(&place.variable) {
                return Err(at.error("this drives an input of the top module"));
            }
            if let Some((element, low)) = place.element.fixed().zip(place.offset.fixed()) {
                let driver = Driver {
                    bits: low..low + i64::from(place.width),
                    process: index,
                    place: number,
                };
                all.entry((place.variable, element)).or_default().push(driver);
            }
        }
    }
    let mut bits = 0;
    for ((variable, element), mut drivers) in all {
        drivers.sort_by_key(|driver| driver.bits.start);
        let mut rest = &drivers[..];
        while let [first, ..] = rest {
            // Find the next group of overlapping drivers.
            let mut span = first.bits.clone();
            let overlaps = |driver: &&Driver| {
                let overlaps = driver.bits.start < span.end;
                span.end = if overlaps { span.end.max(driver.bits.end) } else { span.end };
                overlaps
            };
            let run;
            (run, rest) = rest.split_at(rest.iter().take_while(overlaps).count().max(1));
            let at =
                design.processes[run.iter().fold(0, |last, driver| driver.process.max(last))].at;
            let Variable { name, kind, .. } = design.variable(variable);
            match *kind {
                VariableKind::Net { resolution, pull } if run.len() > 1 || pull != Word::Z => {
                    let width = (span.end - span.start) as u32;
                    bits += u64::from(width) * run.len() as u64;
                    if bits > MAX_RESOLVED_BITS {
                        return Err(at.unsupported(format!(
                            "nets with multiple drivers that total over {MAX_RESOLVED_BITS} bits"
                        )));
                    }
                    let place = Place {
                        variable,
                        element: Expr::index(element),
                        offset: Expr::index(span.start),
                        width,
                    };
                    resolve(design, place, run, resolution, pull);
                }
                _ if run.len() > 1 => {
                    return Err(at.error(format!("`{name}` is a variable, and has another driver")));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// `place` starts where the first driver does.
fn resolve(design: &mut Design, place: Place, drivers: &[Driver], rule: Resolution, pull: Word) {
    let (net, at) =
        (design.variable(place.variable).clone(), design.processes[drivers[0].process].at);
    let mut values = Vec::new();
    for driver in drivers {
        let floating = Bits::filled(place.width, Word::Z);
        let own = design.add(Variable {
            kind: VariableKind::WIRE,
            initial: floating,
            elements: 1,
            ..net.clone()
        });
        let offset = Expr::index(driver.bits.start - drivers[0].bits.start);
        let part = Place {
            offset,
            width: (driver.bits.end - driver.bits.start) as u32,
            ..design.place(own)
        };
        if let Some(Statement::Assign { places, .. }) =
            design.processes[driver.process].body.last_mut()
        {
            places[driver.place] = part;
        }
        values.push(design.read(own));
    }
    let mut value = Expr::reduced(values, Binary::Resolve(rule), 0);
    if pull != Word::Z {
        let weakness = if rule == Resolution::Supply { rule } else { Resolution::Pull };
        value = value.with(Binary::Resolve(weakness), Expr::filled(place.width, pull));
    }
    let body = vec![Statement::Assign { places: vec![place], value, is_blocking: true }];
    design.processes.push(Process { trigger: Trigger::Continuous, body, at });
}

/// A variable that only continuous assignments drive behaves as a net, so its undriven bits are Z.
pub fn float_undriven_bits(design: &mut Design, writers: &[Vec<usize>]) {
    let is_continuous =
        |&writer: &usize| matches!(design.processes[writer].trigger, Trigger::Continuous);
    for (variable, writers) in design.variables.iter_mut().zip(writers) {
        if !writers.is_empty()
            && writers.iter().all(is_continuous)
            && variable.initial.is_all(Word::X)
        {
            variable.initial = Bits::filled(variable.initial.width, Word::Z);
        }
    }
}
