//! Tracks the tools and temporary folders that must not outlive the process.
//!
//! Each is cleaned up when it is dropped. [`before_exit`] does the same for all of them at once,
//! from any thread. Nothing here handles a signal, since that is for the program to decide.

mod group;
mod scratch;

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use group::Group;
#[cfg(unix)]
pub use group::signal_all;
pub use scratch::Scratch;

/// How long an exit waits for work that is guarded by a [`Busy`].
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

struct State {
    is_exiting: bool,
    busy: usize,
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

static STATE: Mutex<State> =
    Mutex::new(State { is_exiting: false, busy: 0, groups: Vec::new(), folders: Vec::new() });
static CHANGED: Condvar = Condvar::new();

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Never returns once the process is exiting. So no thread starts more work, or reports a tool that
/// the exit has killed as a failure.
fn state_while_running() -> MutexGuard<'static, State> {
    CHANGED.wait_while(state(), |state| state.is_exiting).unwrap_or_else(PoisonError::into_inner)
}

/// Guards short work that an exit should let finish.
pub struct Busy(());

impl Busy {
    pub fn begin() -> Self {
        state_while_running().busy += 1;
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        state().busy -= 1;
        CHANGED.notify_all();
        drop(state_while_running());
    }
}

/// Kills every tool and removes every temporary folder. The caller must then end the process, since
/// other threads now block in this module. A second caller blocks too.
pub fn before_exit() {
    let mut state = state_while_running();
    state.is_exiting = true;
    state.groups.iter().copied().for_each(group::kill);
    let waited = CHANGED.wait_timeout_while(state, BUSY_TIMEOUT, |state| state.busy > 0);
    let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
    state.folders.iter().for_each(|folder| scratch::remove(folder));
}
