//! A stack that is deep enough for the front end.

use std::{io, panic, thread};

/// Parsing and elaboration recurse, as deeply as [`limits`](super::limits) allow. Only the pages of this stack that
/// are touched cost memory.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    const STACK_BYTES: usize = 192 << 20;
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
