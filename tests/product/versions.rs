//! Host programs on the real driver, against hardware of each CSR version.

use cragen::host::{Bus, Driver, NdRange, Waiting};
use cragen::sim::{Bench, Engine};
use cragen::{Design, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::project::{Project, repository};

/// The first block takes 256 bytes in version 3 and 512 later, so even the bases differ.
const PROGRAM_SPEC: &str = "
kernels:
  - {name: spacer, args: [{name: wide, type: u1200}]}
  - {name: adder, sources: adder.v, args: [{name: a, type: i32}, {name: b, type: i32}]}
  - {name: raster, sources: raster.v, ndrange: true, args: [{name: stride, type: u16}]}
pipes:
  - {name: sum, type: i32, from: adder, to: {protocol: csr, uses_ready: false}}
  - {name: addresses, type: u32, packets: true, from: raster, to: avalon_st}
globals: [{name: scratch, type: i40, init: -1}]";

fn example(csr: &str, body: &str) -> Design {
    Design::parse(&format!("name: t\ncsr: {{{csr}}}\n{body}"), repository().join("specs/t.yaml"))
        .unwrap()
}

fn connect(design: &Design) -> Driver<Bench> {
    Driver::connect(Bench::new(design, Engine::Embedded).unwrap(), design.register_map()).unwrap()
}

/// It knows nothing of versions or of the bus.
fn host_program(driver: &mut Driver<impl Bus>) -> Result<(), cragen::host::Error> {
    for a in 0..5 {
        driver.launch("adder", &[("a", a.into()), ("b", (-10).into())])?;
    }
    driver.set_ndrange(
        "raster",
        &NdRange::new(&[2, 2], &[1, 1]).unwrap().with_offset(&[1, 3]).unwrap(),
    )?;
    driver.launch("raster", &[("stride", 10.into())])?;
    assert_eq!((driver.wait("raster")?, driver.wait("adder")?), (1, 5));
    assert_eq!(
        (driver.read_pipe("sum")?, driver.read_arg("adder", "b")?),
        ((-6).into(), (-10).into())
    );
    assert_eq!(driver.read_global("scratch")?, (-1).into());
    driver.write_global("scratch", 1i64 << 38)?;
    assert_eq!(driver.read_global("scratch")?, (1i64 << 38).into());
    Ok(())
}

#[test]
fn one_program_and_one_map_serve_every_version() {
    let map = example("readback: true", PROGRAM_SPEC).register_map().any_version();
    for version in 3..=5 {
        for (bus, waiting) in
            [("avalon_mm", Waiting::Polling), ("axi4_lite, data_width: 32", Waiting::Interrupt)]
        {
            let hardware =
                example(&format!("readback: true, version: {version}, bus: {bus}"), PROGRAM_SPEC);
            let mut driver =
                Driver::connect(Bench::new(&hardware, Engine::Embedded).unwrap(), map.clone())
                    .unwrap();
            assert_eq!(driver.version(), Some(version));
            driver.set_waiting(waiting);
            host_program(&mut driver).unwrap();
            let beats = driver.bus_mut().receive("addresses", 4).unwrap();
            assert_eq!(
                Vec::from_iter(beats.into_iter().map(|beat| beat.value)),
                [31, 32, 41, 42].map(Value::from)
            );
        }
    }
}

const RAMP_SPEC: &str = "
kernels: [{name: ramp, sources: ramp.v, args: [{name: first, type: u16}, {name: length, type: u8}]}]
pipes: [{name: out, type: u16, from: ramp, to: avalon_st}]";

/// Each run sends its own number, and lasts a random time. The counter is the smallest there is.
fn random_launches(csr: &str, waiting: Waiting) {
    const LAUNCHES: u64 = 10_000;
    let design = example(&format!("finish_counter_bits: 2, {csr}"), RAMP_SPEC);
    let mut driver = connect(&design);
    driver.set_waiting(waiting);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut expected, mut finishes, mut queued) = (Vec::new(), 0, 0);
    for run in 0..LAUNCHES {
        let length = rng.random_range(0..16);
        driver.launch("ramp", &[("first", run.into()), ("length", length.into())]).unwrap();
        expected.extend((run..run + length).map(Value::from));
        match rng.random_range(0..20) {
            0 => finishes += driver.wait("ramp").unwrap(),
            1..5 => driver.bus_mut().idle(rng.random_range(0..12)).unwrap(),
            5..8 => {
                let mut status = [0];
                driver.bus_mut().read(0, &mut status).unwrap();
                queued += u32::from(status[0] >> 2 & 1);
            }
            _ => {}
        }
    }
    assert_eq!(finishes + driver.wait("ramp").unwrap(), LAUNCHES);
    let beats = driver.bus_mut().receive("out", expected.len()).unwrap();
    assert!(beats.into_iter().map(|beat| beat.value).eq(expected));
    assert!(queued > 300, "only {queued} of the looks found two runs outstanding");
}

#[test]
fn ten_thousand_random_launches_lose_none_in_version_4() {
    random_launches("version: 4", Waiting::Interrupt);
}

#[test]
fn ten_thousand_random_launches_lose_none_in_version_5() {
    random_launches("version: 5", Waiting::Polling);
}

#[test]
fn waiting_by_interrupt_leaves_the_bus_alone() {
    let design = example("version: 5", RAMP_SPEC);
    let reads = [Waiting::Polling, Waiting::Interrupt].map(|waiting| {
        let mut driver = connect(&design);
        driver.set_waiting(waiting);
        driver.launch("ramp", &[("length", 255.into())]).unwrap();
        driver.wait("ramp").unwrap();
        driver.bus().bus_reads()
    });
    // The version, the layout ID, the status before and after the interrupt, and the counter.
    assert!(reads[0] > 50 && reads[1] == 5, "{reads:?}");
}

#[test]
fn a_kernel_that_never_finishes_is_named_however_it_is_waited_for() {
    let project = Project::example("threshold");
    for (control, waiting) in
        [("csr", Waiting::Polling), ("csr", Waiting::Interrupt), ("streaming", Waiting::Interrupt)]
    {
        let spec = project
            .read("threshold.yaml")
            .replace("    sources:", &format!("    control: {control}\n    sources:"));
        let design = Design::parse(&spec, project.path("t.yaml")).unwrap();
        let mut driver = connect(&design);
        driver.bus_mut().set_timeout(50);
        driver.set_waiting(waiting);
        driver.launch("threshold", &[]).unwrap();
        let message = driver.wait("threshold").unwrap_err().to_string();
        assert!(
            message.starts_with("kernel `threshold` has not finished: no progress for 50 cycles"),
            "{message}"
        );
    }
}

#[test]
fn a_protocol_violation_during_a_wait_is_not_reported_as_a_timeout() {
    let project = Project::new();
    project.write("k.v", "module k(input clock, input resetn, input start, output done); assign done = start ? 1'bx : 1'b0; endmodule");
    let design = Design::parse(
        "{name: t, kernels: [{name: k, sources: k.v, control: streaming}]}",
        project.path("t.yaml"),
    )
    .unwrap();
    let bus: Box<dyn Bus<Error = _>> = Box::new(Bench::new(&design, Engine::Embedded).unwrap());
    let mut driver = Driver::connect(bus, design.register_map()).unwrap();
    driver.launch("k", &[]).unwrap();
    let error = driver.wait("k").unwrap_err();
    assert!(matches!(error, cragen::host::Error::Bus(_)), "{error}");
}
