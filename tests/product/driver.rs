//! The host driver's traffic at literal addresses, on a bus that plays a script.

use std::collections::VecDeque;

use cragen::host::{Bus, Driver, Error, NdRange, RegisterMap, Wait, Waiting};
use cragen::{Design, Value};

const IDLE: u32 = 0x0005_0000;
const RUNNING: u32 = 0x0005_8000;
const DONE: u32 = 0x2;
const BUSY: u32 = 0x4;

/// Answers reads from a list, and logs every access.
#[derive(Debug, Default)]
struct Scripted {
    answers: VecDeque<u32>,
    log: Vec<String>,
    fails_writes: bool,
}

impl Bus for Scripted {
    type Error = &'static str;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.log.push(format!("R {address:#x}"));
        bytes.copy_from_slice(&self.answers.pop_front().ok_or("unexpected read")?.to_le_bytes());
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Self::Error> {
        self.log.push(format!(
            "W {address:#x} {}",
            bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        ));
        if self.fails_writes { Err("link down") } else { Ok(()) }
    }

    fn pause(&mut self, wait: Wait) -> Result<(), Self::Error> {
        if wait.pauses < 2 { Ok(()) } else { Err("time is up") }
    }

    fn pause_for_interrupt(&mut self, wait: Wait) -> Result<(), Self::Error> {
        self.log.push("sleep".into());
        self.pause(wait)
    }
}

const FIVE_ARGUMENTS: &str = "
name: t
kernels:
  - name: k
    args: [{name: p, type: pointer}, {name: a, type: u32}, {name: b, type: u8}, {name: c, type: u16}, {name: d, type: u64}]";

fn register_map(spec: &str) -> RegisterMap {
    Design::parse(spec, "t.yaml").unwrap().register_map()
}

/// `statuses` answer the reads that connecting makes, except the second, which reads the layout ID.
fn connect_to(map: RegisterMap, statuses: &[u32]) -> Result<Driver<Scripted>, Error> {
    let mut answers = VecDeque::from(statuses.to_vec());
    answers.insert(1, map.layout_id().unwrap());
    let mut driver = Driver::connect(Scripted { answers, ..Scripted::default() }, map)?;
    let traffic = traffic(&mut driver);
    assert_eq!((traffic.len(), traffic[1].as_str()), (statuses.len() + 1, "R 0x4"));
    Ok(driver)
}

fn connect(status: u32) -> Result<Driver<Scripted>, Error> {
    connect_to(register_map(FIVE_ARGUMENTS), &[status])
}

fn traffic(driver: &mut Driver<Scripted>) -> Vec<String> {
    std::mem::take(&mut driver.bus_mut().log)
}

const START: &str = "W 0x8 01000000";

/// The first write is byte for byte the one that Intel's runtime makes for these arguments.
#[test]
fn a_launch_writes_only_the_arguments_that_changed() {
    let mut driver = connect(IDLE).unwrap();
    let mut args: [(_, Value); 5] = [
        ("p", 0x400.into()),
        ("a", 0xa3a2_a1a0u32.into()),
        ("b", 0xb0.into()),
        ("c", 0xc1c0.into()),
        ("d", 0xd7d6_d5d4_d3d2_d1d0u64.into()),
    ];
    driver.launch("k", &args).unwrap();
    assert_eq!(
        traffic(&mut driver),
        ["W 0x80 0004000000000000a0a1a2a3b0c0c1d0d1d2d3d4d5d6d7", START]
    );

    (args[0].1, args[3].1) = (0.into(), 0xe1e0.into());
    driver.launch("k", &args).unwrap();
    assert_eq!(traffic(&mut driver), ["W 0x80 0000000000000000", "W 0x8d e0e1", START]);
}

#[test]
fn a_launch_leaves_the_arguments_of_a_waiting_start_alone() {
    let mut driver = connect(RUNNING | BUSY).unwrap();
    driver.bus_mut().answers = [RUNNING | BUSY, RUNNING | DONE, 1, IDLE | DONE, 2].into();
    driver.launch("k", &[("b", 1.into())]).unwrap();
    assert_eq!(traffic(&mut driver), ["R 0x0", "R 0x0", "R 0x30", "W 0x8c 01", START]);
    assert_eq!(driver.wait("k").unwrap(), 3);
}

#[test]
fn another_version_is_refused() {
    for (status, version) in [(0x0004_0000, 4), (0, 0), (u32::MAX, 0xffff)] {
        assert!(
            matches!(connect(status), Err(Error::Version { found, expected: 5, .. }) if found == version)
        );
    }
    let refusal = |map, status| connect_to(map, &[status]).unwrap_err().to_string();
    assert_eq!(
        refusal(register_map(FIVE_ARGUMENTS), 0x0003_0000),
        "the hardware reports CSR version 3, but the register map is for version 5"
    );
    assert!(
        refusal(register_map(FIVE_ARGUMENTS).any_version(), 0x0006_0000)
            .contains("unknown CSR version 6")
    );
}

/// The starts and the completions are those of Intel's runtime.
#[test]
fn older_versions_move_the_arguments_and_start_through_the_status() {
    let cases: [(u32, &[u32], &[&str]); 2] = [
        (0x0004_0000, &[DONE, 1], &["W 0x84 01", "R 0x0", "W 0x0 01000400", "R 0x0", "R 0x28"]),
        (
            0x0003_0000,
            &[DONE],
            &["W 0x6c 01", "R 0x0", "W 0x0 01000300", "R 0x0", "W 0x0 00000000"],
        ),
    ];
    for (idle, finish, expected) in cases {
        let mut driver = connect_to(register_map(FIVE_ARGUMENTS).any_version(), &[idle]).unwrap();
        driver.bus_mut().answers =
            [idle, idle | finish[0]].into_iter().chain(finish[1..].iter().copied()).collect();
        driver.launch("k", &[("b", 1.into())]).unwrap();
        assert_eq!(driver.wait("k").unwrap(), 1);
        assert_eq!(traffic(&mut driver), expected);
    }
}

#[test]
fn without_a_second_slot_a_launch_waits_for_the_run_before_it() {
    let direct = format!("{FIVE_ARGUMENTS}\n    fast_launch_depth: 0");
    let mut driver = connect_to(register_map(&direct), &[RUNNING]).unwrap();
    driver.bus_mut().answers = [RUNNING, IDLE | DONE, 1].into();
    driver.launch("k", &[("b", 1.into())]).unwrap();
    assert_eq!(traffic(&mut driver), ["R 0x0", "R 0x0", "R 0x30", "W 0x8c 01", START]);
}

#[test]
fn earlier_finishes_are_collected_before_a_launch() {
    let mut driver = connect(IDLE | DONE).unwrap();
    driver.bus_mut().answers = [IDLE | DONE, 3, IDLE | DONE, 1].into();
    driver.launch("k", &[]).unwrap();
    assert_eq!(traffic(&mut driver), ["R 0x0", "R 0x30", START]);
    assert_eq!(driver.wait("k").unwrap(), 4);
}

/// The first write is byte for byte the one that Intel's runtime makes for this range.
#[test]
fn work_sizes_are_written_when_they_change() {
    let mut driver =
        connect_to(register_map("{name: t, kernels: [{name: k, ndrange: true}]}"), &[IDLE])
            .unwrap();
    let range = NdRange::new(&[12, 10], &[4, 2]).unwrap().with_offset(&[0x70, 0x90]).unwrap();
    for range in [&range, &range, &range.clone().with_offset(&[0x70, 0]).unwrap()] {
        driver.set_ndrange("k", range).unwrap();
    }
    assert_eq!(
        traffic(&mut driver),
        [
            "W 0x38 02000000080000000c0000000a000000010000000300000005000000010000000400000002000000\
             01000000",
            "W 0x68 700000000000000090000000000000000000000000000000",
            "W 0x70 0000000000000000"
        ]
    );
}

#[test]
fn the_driver_does_not_wait_for_an_interrupt_that_its_read_may_have_cleared() {
    let mut driver = connect(RUNNING | BUSY).unwrap();
    driver.set_waiting(Waiting::Interrupt);
    // The second run ends between the read of the status and that of the counter.
    driver.bus_mut().answers = [RUNNING | BUSY, RUNNING | DONE, 2, IDLE].into();
    assert_eq!(driver.wait("k").unwrap(), 2);
    assert_eq!(traffic(&mut driver), ["R 0x0", "sleep", "R 0x0", "R 0x30", "R 0x0"]);
}

#[test]
fn the_finish_of_another_kernel_is_kept_and_does_not_hold_the_interrupt_high() {
    let map = register_map("{name: t, kernels: [name: slow, name: idle, name: quick]}");
    let mut driver = connect_to(map, &[RUNNING, IDLE, RUNNING]).unwrap();
    driver.set_waiting(Waiting::Interrupt);
    driver.bus_mut().answers = [RUNNING, IDLE | DONE, 1, IDLE | DONE, 1, IDLE].into();
    assert_eq!(driver.wait("slow").unwrap(), 1);
    assert_eq!(traffic(&mut driver), ["R 0x0", "R 0x200", "R 0x230", "sleep", "R 0x0", "R 0x30"]);
    assert_eq!(driver.wait("quick").unwrap(), 1);
}

#[test]
fn what_the_design_or_the_bus_does_not_offer_is_refused() {
    let spec = "
name: t
csr: {version: 3}
kernels:
  - {name: k, ndrange: true, args: [{name: r, type: u8}, {name: c, type: u8, interface: conduit}]}
  - {name: s, control: streaming, args: [{name: r, type: u8, interface: csr}]}
  - {name: a, control: autorun}
globals: [{name: seen, type: u8, host_access: read}, {name: given, type: u8, host_access: write}]";
    let mut driver = connect_to(register_map(spec), &[0x0003_0000]).unwrap();
    let far = NdRange::default().with_offset(&[1 << 32]).unwrap();
    let refusals = [
        (driver.launch("k", &[("r", 1.into()), ("c", 1.into())]), "reaches only registers"),
        (driver.launch("s", &[("r", 1.into())]), "reaches only registers"),
        (driver.launch("a", &[]), "`a` is autorun"),
        (driver.wait("a").map(drop), "`a` is autorun"),
        (driver.set_args("k", &[("work_dim", 1.into())]), "there is no argument"),
        (driver.set_ndrange("s", &NdRange::default()), "`ndrange: true`"),
        (driver.set_ndrange("k", &far), "`global_offset_x`: `4294967296` does not fit `u32`"),
        (driver.read_arg("k", "r").map(drop), "`readback: true`"),
        (driver.write_global("seen", 1), "`host_access: read`"),
        (driver.write_global("given", -1), "does not fit `u8`"),
        (driver.read_global("given").map(drop), "`host_access: write`"),
    ];
    for (outcome, words) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(traffic(&mut driver).is_empty());

    // Other logic may start the kernel, and the host still sets its registers.
    driver.set_args("s", &[("r", 1.into())]).unwrap();
    assert_eq!(traffic(&mut driver), ["W 0x160 01"]);
}

#[test]
fn a_bad_call_writes_nothing() {
    let mut driver = connect(IDLE).unwrap();
    let mut refusal = |kernel, arg, value: i32| {
        driver.launch(kernel, &[("a", 1.into()), (arg, value.into())]).unwrap_err().to_string()
    };
    assert_eq!(refusal("K", "b", 1), "there is no kernel `K`: did you mean `k`?");
    assert!(refusal("k", "size", 1).starts_with("there is no argument `size`"));
    assert_eq!(
        refusal("k", "b", 256),
        "bad value for `b`: `256` does not fit `u8`: `u8` takes a whole number from 0 to 255"
    );
    assert!(matches!(driver.read_pipe("sum"), Err(Error::Unknown { .. })));
    assert!(traffic(&mut driver).is_empty());
}

#[test]
fn the_bus_ends_a_wait() {
    let mut driver = connect(RUNNING).unwrap();
    driver.bus_mut().answers = [RUNNING; 3].into();
    assert_eq!(
        driver.wait("k").unwrap_err().to_string(),
        "kernel `k` has not finished: time is up"
    );
    driver.bus_mut().answers = [IDLE | DONE, 1].into();
    assert_eq!(driver.wait("k").unwrap(), 1);
}

#[test]
fn a_launch_that_finds_no_slot_in_time_starts_nothing() {
    let mut driver = connect(RUNNING | BUSY).unwrap();
    driver.bus_mut().answers = [RUNNING | BUSY; 3].into();
    assert!(matches!(driver.launch("k", &[("b", 1.into())]), Err(Error::Unfinished { .. })));
    assert_eq!(traffic(&mut driver), ["R 0x0"; 3]);
}

#[test]
fn a_board_that_disappears_reports_no_false_finish() {
    for answers in [&[u32::MAX][..], &[IDLE | DONE, u32::MAX, u32::MAX]] {
        let mut driver = connect(RUNNING).unwrap();
        driver.bus_mut().answers = answers.to_vec().into();
        assert!(matches!(driver.wait("k"), Err(Error::Version { found: 0xffff, .. })));
    }
}

#[test]
fn an_argument_is_written_again_after_its_write_failed() {
    let mut driver = connect(IDLE).unwrap();
    driver.set_args("k", &[("b", 1.into())]).unwrap();
    driver.bus_mut().fails_writes = true;
    assert!(driver.set_args("k", &[("b", 2.into())]).is_err());
    driver.bus_mut().fails_writes = false;
    driver.set_args("k", &[("b", 1.into())]).unwrap();
    assert_eq!(traffic(&mut driver), ["W 0x8c 01", "W 0x8c 02", "W 0x8c 01"]);
}
