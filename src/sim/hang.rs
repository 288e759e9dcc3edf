//! Tells a slow design from a hung one, and says what a hung one waits for.

use super::rigs::{KernelRig, PipeRig, Rigs};
use crate::design::Control;
use crate::design::pipe::Side;
use crate::text::counted;

/// Grows whenever something happens that a test can be waiting for.
///
/// Each of these happens only so often: a kernel that pours out beats for ever makes no progress
/// once the test has all that it wants.
pub fn progress(rigs: &Rigs) -> u64 {
    let finishes = rigs.kernels.iter().map(|kernel| kernel.checker.finishes);
    let beats = rigs.pipes.iter().map(|rig| {
        let sent = rig
            .source
            .as_ref()
            .filter(|source| !source.is_endless)
            .and(rig.entering.as_ref())
            .map_or(0, |end| end.beats);
        let left = rig.leaving.as_ref().map_or(0, |end| end.beats);
        sent + left.min(sent.max(rig.sink.as_ref().and_then(|sink| sink.wanted).unwrap_or(0)))
    });
    finishes.chain(beats).sum()
}

/// One sentence for each kernel and each pipe.
pub fn waits(rigs: &Rigs, timeout: u64) -> Vec<String> {
    let kernels = rigs.kernels.iter().map(|kernel| kernel_wait(kernel, &rigs.pipes));
    kernels.chain(rigs.pipes.iter().map(|pipe| pipe_wait(pipe, &rigs.kernels, timeout))).collect()
}

fn kernel_wait(rig: &KernelRig, pipes: &[PipeRig]) -> String {
    let name = &rig.kernel.name;
    let is_autorun = rig.kernel.control == Control::Autorun;
    if !rig.checker.is_running && !is_autorun {
        return format!(
            "kernel `{name}` is idle after {}, and waits for a launch",
            counted(rig.checker.finishes, "run")
        );
    }
    let stalls = rig.kernel.pipes.iter().filter_map(|&(index, side)| {
        let pipe = &pipes[index];
        match (side, &pipe.entering, &pipe.leaving) {
            (Side::Leaving, _, Some(end)) if !end.valid && end.is_ready_cycle => {
                Some(format!("a beat from pipe `{}`", pipe.pipe.name))
            }
            (Side::Entering, Some(end), _)
                if end.valid && !end.is_ready_cycle && pipe.sink.is_none() =>
            {
                Some(format!("room in pipe `{}`", pipe.pipe.name))
            }
            _ => None,
        }
    });
    let state = if is_autorun { "always runs" } else { "is running, has not raised `done`" };
    match stalls.collect::<Vec<_>>().join(" and ") {
        stalls if !stalls.is_empty() => format!("kernel `{name}` {state}, and waits for {stalls}"),
        _ if is_autorun => format!("kernel `{name}` {state}, and waits for no pipe"),
        _ => format!("kernel `{name}` is running, and has not raised `done`"),
    }
}

fn pipe_wait(rig: &PipeRig, kernels: &[KernelRig], timeout: u64) -> String {
    let name = &rig.pipe.name;
    let party = |side| {
        rig.pipe
            .end(side)
            .kernel()
            .map_or("the test".into(), |kernel| format!("kernel `{}`", kernels[kernel].kernel.name))
    };
    let (writer, reader) = (party(Side::Entering), party(Side::Leaving));
    let (entering, leaving) = match (&rig.entering, &rig.leaving) {
        (Some(entering), Some(leaving)) => (entering, leaving),
        (Some(entering), None) => {
            return format!(
                "pipe `{name}` has had {} from {writer}",
                counted(entering.beats, "value")
            );
        }
        (None, _) => return format!("pipe `{name}` always offers its register to {reader}"),
    };
    let passed = format!("pipe `{name}` has passed {}", counted(leaving.beats, "beat"));
    let unsent = rig.source.as_ref().map_or(0, |source| source.queue.len());
    match rig.scoreboard.held() + unsent {
        _ if leaving.quiet_cycles < timeout / 2 => {
            format!("{passed}, and {writer} goes on sending")
        }
        0 if entering.valid => format!("{passed}, and waits for {reader} to take the next"),
        0 => format!("{passed}, is empty, and waits for {writer} to send"),
        waiting => format!("{passed}, and waits for {reader} to take {waiting} more"),
    }
}
