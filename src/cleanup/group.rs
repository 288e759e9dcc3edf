//! Runs a tool in a process group of its own, so that all that it starts can be killed with it.

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::io::{Result, retry_on_intr};
    use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

    use crate::cleanup::{Busy, state, state_while_running};

    /// The group's leader waits until its pipe from this process closes, and then kills the group.
    /// So the tool also stops after SIGKILL, or after Ctrl-C in a program that has no handler.
    const LEADER: &str = "read line; kill -s KILL 0";

    /// Dropping it kills every process in it.
    pub struct Group {
        leader: Child,
        _busy: Busy,
    }

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let busy = Busy::begin();
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", LEADER]).env_clear().process_group(0);
            let leader =
                shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            let group = Self { leader, _busy: busy };
            // Under the lock, so that an exit either finds the tool or keeps it from starting.
            let mut state = state();
            if state.is_exiting {
                return Err(io::ErrorKind::Interrupted.into());
            }
            state.groups.push(group.leader.id());
            let child = command.process_group(group.leader.id().cast_signed()).spawn()?;
            Ok((group, child))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            let id = self.leader.id();
            kill(id);
            state().groups.retain(|group| *group != id);
            // Reap the leader, and the orphans that this process has adopted.
            let reap = || -> Result<_> { waitpgid(pid(id), WaitOptions::empty()) };
            while retry_on_intr(reap).is_ok() {}
        }
    }

    fn pid(id: u32) -> Pid {
        Pid::from_raw(id.cast_signed()).expect("a child's ID is positive")
    }

    pub fn kill(id: u32) {
        let _ = kill_process_group(pid(id), Signal::KILL);
    }

    /// Forwards a job control signal, which the terminal sends only to this process's own group.
    pub fn signal_all(signal: Signal) {
        for &id in &state_while_running().groups {
            let _ = kill_process_group(pid(id), signal);
        }
    }
}

/// On other platforms the console sends Ctrl-C to every process.
#[cfg(not(unix))]
mod other {
    use std::io;
    use std::process::{Child, Command};

    pub struct Group;

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            Ok((Self, command.spawn()?))
        }
    }

    pub fn kill(_: u32) {}
}
