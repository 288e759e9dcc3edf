//! Nets that ports join, and nets with several drivers.

use std::collections::BTreeMap;

use super::{flatten, root};
use crate::verilog::Result;
use crate::verilog::ir::{
    Design, Direction, Expr, Place, Process, Statement, Trigger, Variable, VariableId, VariableKind,
};
use crate::verilog::logic::{Binary, Bits, Resolution, Word};

/// For each variable, the one that stands for all that are joined to it.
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

/// A place of a continuous assignment.
struct Driver {
    bits: std::ops::Range<i64>,
    process: usize,
    place: usize,
}

/// Where drivers meet, each gets a net of its own, and a new process resolves those.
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
                    at.error("what `assign` or a port drives can have only constant indexes")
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
    for ((variable, element), mut drivers) in all {
        drivers.sort_by_key(|driver| driver.bits.start);
        let clash = drivers.windows(2).find(|pair| pair[1].bits.start < pair[0].bits.end);
        let clash = clash.map(|pair| design.processes[pair[0].process.max(pair[1].process)].at);
        let Variable { name, kind, .. } = design.variable(variable);
        match (*kind, clash) {
            (VariableKind::Net { resolution, pull }, _) if clash.is_some() || pull != Word::Z => {
                resolve(design, (variable, element), &drivers, resolution, pull);
            }
            (_, Some(at)) => {
                return Err(at.error(format!("`{name}` is a variable, and has another driver")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn resolve(
    design: &mut Design,
    (net, element): (VariableId, i64),
    drivers: &[Driver],
    rule: Resolution,
    pull: Word,
) {
    let (whole, at) = (design.variable(net).clone(), design.processes[drivers[0].process].at);
    let (width, mut values) = (whole.initial.width, Vec::new());
    for driver in drivers {
        let floating = Bits::filled(width, Word::Z);
        let own = design.add(Variable {
            kind: VariableKind::WIRE,
            initial: floating,
            elements: 1,
            ..whole.clone()
        });
        if let Some(Statement::Assign { places, .. }) =
            design.processes[driver.process].body.last_mut()
        {
            (places[driver.place].variable, places[driver.place].element) = (own, Expr::index(0));
        }
        values.push(design.read(own));
    }
    let mut value = Expr::reduced(values, Binary::Resolve(rule), 0);
    if pull != Word::Z {
        let weakness = if rule == Resolution::Supply { rule } else { Resolution::Pull };
        value = value.with(Binary::Resolve(weakness), Expr::filled(width, pull));
    }
    let places = vec![Place { element: Expr::index(element), ..design.place(net) }];
    let body = vec![Statement::Assign { places, value, is_blocking: true }];
    design.processes.push(Process { trigger: Trigger::Continuous, body, at });
}

/// A variable that only continuous assignments drive is a net in all but name.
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
