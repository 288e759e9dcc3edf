//! The host driver's traffic at literal addresses, on a bus that plays a script.

use std::collections::VecDeque;

use cragen::host::{Bus, Driver, Error, Wait};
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
}

fn connect(status: u32) -> Result<Driver<Scripted>, Error> {
    let spec = "
name: t
kernels:
  - name: k
    args: [{name: p, type: pointer}, {name: a, type: u32}, {name: b, type: u8}, {name: c, type: u16}, {name: d, type: u64}]";
    let map = Design::parse(spec, "t.yaml").unwrap().register_map();
    let mut driver =
        Driver::connect(Scripted { answers: [status].into(), ..Scripted::default() }, map)?;
    assert_eq!(traffic(&mut driver), ["R 0x0"]);
    Ok(driver)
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
    assert_eq!(driver.wait("k").unwrap_err().to_string(), "time is up");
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
