//! The contract between a kernel and its shell, on both sides.

use crate::sim::Circuit;
use crate::sim::interface::KernelPorts;

pub struct KernelChecker {
    pub ports: KernelPorts,
    /// A run has started, and its `done` has not come.
    pub is_running: bool,
    /// Runs finished since reset.
    pub finishes: u64,
    /// Each argument as it was at the latest start.
    pub arguments: Vec<Vec<u64>>,
}

impl KernelChecker {
    pub fn new(ports: KernelPorts) -> Self {
        Self {
            arguments: vec![Vec::new(); ports.args.len()],
            ports,
            is_running: false,
            finishes: 0,
        }
    }

    pub fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        (self.is_running, self.finishes) = (false, 0);
        if self.ports.reset.is_high(circuit)? {
            return Err(format!("{} is high while the shell is in reset", self.ports.reset.label));
        }
        Ok(())
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let KernelPorts { reset, start, done, args } = &self.ports;
        if !reset.is_high(circuit)? {
            return Err(format!("{} is low while the shell is not in reset", reset.label));
        }
        let starts = start.is_high(circuit)?;
        if starts && self.is_running {
            return Err(format!("{} is high before the previous run is done", start.label));
        }
        self.is_running |= starts;
        if self.is_running {
            for (arg, at_start) in args.iter().zip(&mut self.arguments) {
                if starts {
                    arg.words(circuit)?.clone_into(at_start);
                } else if arg.words(circuit)? != at_start {
                    return Err(format!("{} changed during a run", arg.label));
                }
            }
        }
        if done.is_high(circuit)? {
            if !self.is_running {
                return Err(format!(
                    "{} is high, but no run is under way: it must be high for one cycle a run",
                    done.label
                ));
            }
            self.is_running = false;
            self.finishes += 1;
        }
        Ok(())
    }
}
