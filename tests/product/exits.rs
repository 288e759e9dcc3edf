//! However a command ends, it leaves no process and no temporary file. Scripts stand in for the
//! tools, so each test knows when one is running.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::project::{Project, Run};

/// It makes a temporary file, starts a grandchild that ignores signals, and waits.
const SLOW: &str = r#"trap '' INT TERM HUP
: >"$TMPDIR/litter"
sleep 600 &
echo $$ $! >>"$PROCESSES"
wait"#;

const COMMANDS: [&str; 6] = [
    "sim scale.yaml --engine verilator",
    "generate scale.yaml --verify",
    "mmd scale.yaml",
    "lint scale.yaml",
    "prove scale.yaml",
    "synth scale.yaml",
];

/// A project in which every tool is this script.
fn project(script: &str) -> Project {
    let project = Project::example("scale");
    for tool in ["verilator", "make", "g++", "yosys", "yosys-smtbmc", "z3"] {
        let name = format!("bin/{tool}");
        project.write(&name, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
        fs::set_permissions(project.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    fs::create_dir(project.path("tmp")).unwrap();
    project
}

fn with_stand_ins(project: &Project, mut command: Command) -> Command {
    project.write("processes", "");
    command.env("PATH", project.path("bin")).env("TMPDIR", project.path("tmp"));
    command.env("PROCESSES", project.path("processes"));
    command
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..12_000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("{what} never happened");
}

/// Returns once a tool is running. The test's own parent may ignore signals, so `env` resets them.
fn start(project: &Project, arguments: &str, signals: &str) -> Child {
    let setup = format!("exec /usr/bin/env --default-signal {signals} \"$0\" \"$@\"");
    let mut command = with_stand_ins(project, project.command_after(&setup, arguments));
    let child = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    eventually("a tool's start", || project.read("processes").contains('\n'));
    child.unwrap()
}

/// The letter for the state of each tool's process that still exists.
fn states(project: &Project) -> String {
    let state = |id| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.chars().next()
    };
    project.read("processes").split_whitespace().filter_map(state).collect()
}

#[track_caller]
fn assert_clean(project: &Project, case: &str) {
    assert_eq!(states(project), "", "{case}");
    assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 0, "{case}");
}

#[test]
fn a_signal_leaves_nothing_behind_and_is_the_exit_status() {
    let project = project(SLOW);
    let signals = [Signal::INT, Signal::TERM, Signal::HUP];
    for (index, arguments) in COMMANDS.into_iter().enumerate() {
        for (turn, send) in [kill_process, kill_process_group].into_iter().enumerate() {
            let (signal, child) = (signals[(index + turn) % 3], start(&project, arguments, ""));
            assert_ne!(fs::read_dir(project.path("tmp")).unwrap().count(), 0);
            send(Pid::from_child(&child), signal).unwrap();
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(signal.as_raw()), "{arguments}");
            assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments}");
            assert_clean(&project, arguments);
        }
    }
}

#[test]
fn even_sigkill_ends_the_tools() {
    let project = project(SLOW);
    let mut child = start(&project, "lint scale.yaml", "");
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("the tools' end", || states(&project).chars().all(|state| state == 'Z'));
}

#[test]
fn ctrl_z_suspends_the_tools_and_nohup_still_works() {
    let project = project(SLOW);
    let mut child = start(&project, "lint scale.yaml", "--ignore-signal=HUP");
    let id = Pid::from_child(&child);
    kill_process(id, Signal::HUP).unwrap();
    kill_process(id, Signal::TSTP).unwrap();
    eventually("the tools' stop", || states(&project) == "TT");
    eventually("the tools' resumption", || {
        kill_process(id, Signal::CONT).unwrap();
        states(&project) == "SS"
    });
    kill_process(id, Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_clean(&project, "after Ctrl-Z");
}

#[test]
fn a_time_limit_leaves_nothing_behind_even_with_a_closed_pipe() {
    let project = project(SLOW);
    project
        .write("t.yaml", "{name: t, pipes: [{name: p, type: u8, from: avalon_st, to: avalon_st}]}");
    for arguments in
        ["prove t.yaml --timeout 1", "synth t.yaml --family ice40 --no-modules --timeout 1"]
    {
        let mut command = with_stand_ins(&project, project.command(arguments));
        Run::of(command.stdout(std::io::pipe().unwrap().1)).exits(1).says("raise `--timeout`");
        assert_clean(&project, arguments);
    }
}

#[test]
fn a_full_disk_is_reported_as_the_cause_of_a_tool_failure() {
    let full = project("echo 'cannot write a.s: No space left on device' >&2; exit 1");
    let broken = project("echo 'internal error' >&2; exit 1");
    for arguments in COMMANDS {
        let run =
            |project| Run::of(&mut with_stand_ins(project, project.command(arguments))).exits(1);
        run(&full)
            .says(full.path("tmp").to_str().unwrap())
            .says("` is full: No space left on device")
            .says("TMPDIR");
        run(&broken).says("internal error").never_says("is full");
        assert_clean(&full, arguments);
    }
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn the_library_handles_no_signal() {
    let caught = || {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap()
    };
    let source = cragen::sim::Source::new("t.v", "module t; not verilog");
    let error = cragen::sim::Model::compile("t", &[source], cragen::sim::Engine::Verilator).err();
    assert!(error.is_some());
    for signal in [Signal::HUP, Signal::INT, Signal::TERM, Signal::TSTP, Signal::CHILD] {
        assert_eq!(caught() >> (signal.as_raw() - 1) & 1, 0, "{signal:?}");
    }
}
