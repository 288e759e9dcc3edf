//! Says what a hung design waits for.

mod cause;

use super::Error;
use super::rigs::{KernelRig, PipeRig, Rigs};
use crate::design::Control;
use crate::design::end::Side;
use crate::host::Subject;
use crate::text::counted;

pub fn report(rigs: &Rigs, timeout: u64, subject: Option<Subject>) -> Error {
    let hang = Hang { rigs, timeout };
    let kernels = (0..rigs.kernels.len()).map(|kernel| hang.kernel_state(kernel));
    let waits = kernels.chain(rigs.pipes.iter().map(|pipe| hang.pipe_state(pipe))).collect();
    let (advice, is_deadlock) = hang.cause(subject);
    Error::Hang { cycles: timeout, waits, advice, is_deadlock }
}

struct Hang<'a> {
    rigs: &'a Rigs,
    timeout: u64,
}

/// A kernel's end of a pipe that holds it up: for room if beats enter there, and otherwise for a beat.
type Need = (usize, Side);

impl Hang<'_> {
    fn is_moving(&self, rig: &PipeRig) -> bool {
        rig.leaving.seen.beats > 0
            && rig.quiet_cycles(Side::Leaving, self.rigs.cycles) < self.timeout / 2
    }

    fn is_full(&self, rig: &PipeRig) -> bool {
        let has_beat = self.rigs.held(rig) > 0 || rig.entering.seen.valid;
        has_beat && !rig.entering.seen.is_ready_cycle && rig.sink.is_none() && !self.is_moving(rig)
    }

    fn is_blocked(&self, (pipe, side): Need) -> bool {
        let rig = &self.rigs.pipes[pipe];
        match side {
            Side::Entering => self.is_full(rig),
            Side::Leaving => !rig.leaving.seen.valid && !self.is_moving(rig),
        }
    }

    /// The blocked ends at which the kernel has raised its half of the handshake.
    fn stalls(&self, kernel: &KernelRig) -> Vec<Need> {
        let is_asking = |&(pipe, side): &Need| {
            let seen = self.rigs.pipes[pipe].end(side).seen;
            match (side, &kernel.cluster) {
                (Side::Entering, _) => seen.valid,
                (Side::Leaving, Some(cluster)) => cluster.state.is_wanted,
                (Side::Leaving, None) => seen.is_ready_cycle,
            }
        };
        let ends = kernel.kernel.pipes.iter().copied();
        ends.filter(|&need| is_active(kernel) && self.is_blocked(need)).filter(is_asking).collect()
    }

    fn wish(&self, (pipe, side): Need) -> String {
        let name = &self.rigs.pipes[pipe].pipe.name;
        match side {
            Side::Entering => format!("room in pipe `{name}`"),
            Side::Leaving => format!("a beat from pipe `{name}`"),
        }
    }

    fn endpoint(&self, rig: &PipeRig, side: Side) -> String {
        let kernel = rig.pipe.end(side).kernel().map(|kernel| &self.rigs.kernels[kernel].kernel);
        kernel.map_or("the test".into(), |kernel| format!("kernel `{}`", kernel.name))
    }

    fn kernel_state(&self, kernel: usize) -> String {
        let rig = &self.rigs.kernels[kernel];
        let name = &rig.kernel.name;
        if !is_active(rig) {
            let runs = counted(rig.checker.finishes, "run");
            return format!("kernel `{name}` is idle after {runs}, and waits for a launch");
        }
        let is_autorun = rig.kernel.control == Control::Autorun;
        let state = if is_autorun { "always runs" } else { "is running, has not raised `done`" };
        let wishes = Vec::from_iter(self.needs(kernel).into_iter().map(|need| self.wish(need)));
        match (self.stalls(rig).is_empty(), wishes.is_empty()) {
            (false, _) => {
                format!("kernel `{name}` {state}, and waits for {}", wishes.join(" and "))
            }
            (true, false) => {
                format!("kernel `{name}` {state}, and may wait for {}", wishes.join(" or "))
            }
            _ if is_autorun => format!("kernel `{name}` {state}, and waits for no pipe"),
            _ => format!("kernel `{name}` is running, and has not raised `done`"),
        }
    }

    fn pipe_state(&self, rig: &PipeRig) -> String {
        let name = &rig.pipe.name;
        let [writer, reader] = [Side::Entering, Side::Leaving].map(|side| self.endpoint(rig, side));
        if rig.pipe.from.is_plain_register() {
            return format!("pipe `{name}` always offers its register to {reader}");
        }
        if rig.pipe.to.is_plain_register() {
            return format!(
                "pipe `{name}` has had {} from {writer}",
                counted(rig.entering.seen.beats, "value")
            );
        }
        let held = self.rigs.held(rig);
        let taken = rig.entering.seen.beats - held as u64;
        let passed = format!("pipe `{name}` has passed {}", counted(taken, "beat"));
        let full = if self.is_full(rig) && held > 0 { ", is full" } else { "" };
        match held + rig.unsent() {
            _ if self.is_moving(rig) => format!("{passed}, and {writer} goes on sending"),
            0 if rig.entering.seen.valid => {
                format!("{passed}, and waits for {reader} to take the next")
            }
            0 => format!("{passed}, is empty, and waits for {writer} to send"),
            waiting => format!("{passed}{full}, and waits for {reader} to take {waiting} more"),
        }
    }
}

fn is_active(rig: &KernelRig) -> bool {
    rig.has_run() || rig.kernel.control == Control::Autorun
}
