//! Ends a command that is stuck inside Verilator. Its compiled code cannot be interrupted, so
//! nothing but the end of the process can stop an endless loop in a kernel.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::{Outcome, Status, progress};
use crate::sim::evaluation_under_way;

/// Far longer than any one clock edge takes.
const TIMEOUT_SECONDS: u32 = 10;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

pub fn watch(command: impl FnOnce() -> Status + Send + 'static) -> Outcome {
    let (report, finished) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || report.send(command()))?;
    // Counted in wake-ups, so that the time for which a job was suspended does not count.
    let (mut seen, mut seconds) = (None, 0);
    while seconds < TIMEOUT_SECONDS {
        match finished.recv_timeout(Duration::from_secs(1)) {
            Ok(status) => return Ok(status),
            Err(RecvTimeoutError::Disconnected) => anyhow::bail!("this is a bug in cragen"),
            Err(RecvTimeoutError::Timeout) => {
                let now = evaluation_under_way();
                seconds = if now.is_some() && now == seen { seconds + 1 } else { 0 };
                seen = now;
            }
        }
    }
    progress::clear();
    anyhow::bail!(
        "a kernel is hung: Verilator has spent {TIMEOUT_SECONDS} seconds within one clock cycle\n\
         help: look for a loop that never ends, such as one whose counter is too narrow; `--engine embedded` names its line"
    )
}
