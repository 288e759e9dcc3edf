//! A dummy kernel's side of its handshake. It takes every liberty that the protocol allows, and its
//! outputs are random wherever the shell must ignore them.

use crate::sim::protocols::kernel::{HandshakePorts, RunPorts};
use crate::sim::wire::Wire;
use crate::sim::{Circuit, Random};

/// The chance in a cycle that one of `ap_ready` and `ap_done` comes ahead of the other.
const APART_RATE: f64 = 0.2;

pub struct DummyHandshake {
    run: RunPorts,
    own: Option<HandshakePorts>,
    /// The run in progress has yet to give `ap_ready`, and has yet to show its end.
    owes_ready: bool,
    owes_end: bool,
}

impl DummyHandshake {
    pub fn new(run: RunPorts, own: Option<HandshakePorts>) -> Self {
        Self { run, own, owes_ready: false, owes_end: false }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        (self.owes_ready, self.owes_end) = (false, false);
        if self.own.is_none() {
            circuit.set(self.run.done.port, 0);
        }
    }

    pub fn is_running(&self) -> bool {
        self.owes_ready || self.owes_end
    }

    /// Returns whether the run ends in this cycle, which it does with the chance `rate`. `start`
    /// comes from a register, so it already shows this cycle's value.
    pub fn drive(&mut self, rate: f64, circuit: &mut Circuit, random: &mut Random) -> bool {
        let starts = self.run.start.is_raised(circuit);
        let mut set = |wire: &Wire, level: bool| circuit.set(wire.port, level.into());
        match &self.own {
            None => {
                let ends = (starts || self.owes_end) && random.chance(rate);
                self.owes_end = (starts || self.owes_end) && !ends;
                set(&self.run.done, ends);
                ends
            }
            Some(HandshakePorts::Busy { busy, .. }) => {
                let ends = self.owes_end && random.chance(rate);
                set(busy, if self.owes_end { !ends } else { random.chance(0.5) });
                self.owes_end = starts || (self.owes_end && !ends);
                ends
            }
            Some(HandshakePorts::ApCtrlHs { done, ready, idle, .. }) => {
                let (owes_ready, owes_end) = (starts || self.owes_ready, starts || self.owes_end);
                let ends = (owes_ready || owes_end) && random.chance(rate);
                let is_apart = owes_ready && owes_end && !ends && random.chance(APART_RATE);
                let is_ready_first = starts || random.chance(0.5);
                let gives_ready = ends || (is_apart && is_ready_first);
                let gives_end = ends || (is_apart && !is_ready_first);
                (self.owes_ready, self.owes_end) =
                    (owes_ready && !gives_ready, owes_end && !gives_end);
                let shows_end = owes_end && !self.owes_end;
                let is_idle = !(shows_end && self.owes_ready) && random.chance(0.5);
                let done_is_ignored = !owes_end || (self.owes_ready && (starts || is_idle));
                set(idle, is_idle);
                set(ready, if owes_ready { !self.owes_ready } else { random.chance(0.5) });
                set(done, if done_is_ignored { random.chance(0.5) } else { shows_end });
                ends
            }
        }
    }
}
