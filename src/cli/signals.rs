//! Cleans up before a signal ends the command. Only the command does this, never the library.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::{io, process, ptr, thread};

use rustix::process::Signal;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::cleanup;

/// A thread with the default stack would take more of a limited address space.
const STACK_BYTES: usize = 256 << 10;

pub fn install() -> io::Result<()> {
    // The children of a killed tool become ours, so we can wait until they are gone.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));

    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP];
    let mut signals = Signals::new(wanted.into_iter().filter(|&signal| !is_ignored(signal)))?;
    let listen = move || signals.forever().for_each(handle);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(listen).map(drop)
}

fn handle(signal: c_int) {
    if signal == SIGTSTP {
        cleanup::signal_all(Signal::STOP);
        let _ = emulate_default_handler(signal);
        return cleanup::signal_all(Signal::CONT);
    }
    cleanup::before_exit();
    // Only death by the signal makes a calling script stop too. A container's first process is
    // immune.
    if process::id() != 1 {
        let _ = emulate_default_handler(signal);
    }
    process::exit(128 + signal);
}

/// Whether the signal was ignored at start-up, as SIGHUP is under `nohup`.
fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, the call only fills in `action`, and all zeros is a valid one
    // too.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
