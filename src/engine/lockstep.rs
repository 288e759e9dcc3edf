//! Runs both engines on the same inputs, and checks that their outputs agree.

use std::sync::Arc;

use super::error::Error;
use super::job::Job;
use super::signals::{Layout, Values};
use super::simulator::{Compiled, Simulator, Traced};
use super::words::hex;
use super::{embedded, verilator};

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    let (embedded, verilator) = (embedded::compile(job)?, verilator::compile(job, false)?);
    if embedded.layout != verilator.layout {
        return Err(Error::Build(format!("the engines see different ports on `{}`", job.top)));
    }
    let start_embedded = Arc::clone(&embedded.start);
    let start = move || -> Result<Box<dyn Simulator>, Error> {
        Ok(Box::new(Lockstep {
            embedded: start_embedded()?,
            verilator: (verilator.start)()?,
            theirs: Values::new(&verilator.layout),
            layout: Arc::clone(&verilator.layout),
        }))
    };
    Ok(Compiled { start: Arc::new(start), ..embedded })
}

struct Lockstep {
    embedded: Box<dyn Simulator>,
    verilator: Box<dyn Simulator>,
    theirs: Values,
    layout: Arc<Layout>,
}

impl Simulator for Lockstep {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        self.theirs.bits.clone_from(&values.bits);
        self.theirs.new_inputs.clone_from(&values.new_inputs);
        self.theirs.new_outputs.clear();
        self.embedded.settle(values)?;
        self.verilator.settle(&mut self.theirs)?;
        // Verilator has to pick 0 or 1 where the embedded engine has X or Z. The checkers make sure
        // that no such bit is used.
        let differs =
            |word: usize| (values.bits[word] ^ self.theirs.bits[word]) & !values.unknown[word] != 0;
        match self.layout.ports.iter().find(|(_, port)| port.words().any(differs)) {
            None => Ok(()),
            Some((name, port)) => {
                let [ours, theirs] = [&*values, &self.theirs]
                    .map(|values| hex(values.bits[port.words()].iter().copied()));
                Err(format!("`{name}` is {ours} on the embedded engine, but {theirs} on Verilator"))
            }
        }
    }

    fn finish(&mut self) -> Result<(), String> {
        self.embedded.finish().and_then(|()| self.verilator.finish())
    }

    fn traced(&self) -> Vec<Traced> {
        self.embedded.traced()
    }

    fn sample(&mut self, bits: &mut Vec<u64>, unknown: &mut Vec<u64>) {
        self.embedded.sample(bits, unknown);
    }
}
