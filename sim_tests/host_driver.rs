//! A host program against the simulated design. Start here for a test bench of your own.

use cragen::host::Driver;
use cragen::sim::{Bench, Engine, Error};
use cragen::{Design, Value};

fn connect(spec: &str) -> Result<Driver<Bench>, Error> {
    let design = Design::load(spec)?;
    let bench = Bench::new(&design, Engine::Embedded)?;
    Ok(Driver::connect(bench, design.register_map())?)
}

#[test]
fn each_packet_is_clipped_at_the_limit_of_its_own_run() -> Result<(), Error> {
    let mut driver = connect("specs/threshold.yaml")?;
    let limits = [200u8, 17, 0, 255];
    for limit in limits {
        driver.bus_mut().send("pixels", 0..=255u8)?;
        driver.launch("threshold", &[("limit", limit.into())])?;
    }
    assert_eq!(driver.wait("threshold")?, 4);

    for limit in limits {
        let packet = driver.bus_mut().receive("clipped", 256)?;
        assert!(packet[0].start_of_packet && packet[255].end_of_packet);
        for (pixel, beat) in (0..=255u8).zip(packet) {
            assert_eq!(beat.value, Value::from(pixel.min(limit)));
        }
    }
    Ok(())
}

#[test]
fn a_repeat_launch_is_one_write_and_starts_the_kernel_in_the_next_cycle() -> Result<(), Error> {
    let mut driver = connect("specs/adder.yaml")?;
    let start = driver.bus().circuit().model().port("k_adder_start")?;
    let args = [("a", 5.into()), ("b", (-7).into())];
    driver.launch("adder", &args)?;
    driver.wait("adder")?;

    let counts = |bench: &Bench| (bench.cycle(), bench.bus_writes(), bench.bus_reads());
    let (cycle, writes, reads) = counts(driver.bus());
    assert_eq!(driver.bus().circuit().get(start), Some(0));
    driver.launch("adder", &args)?;

    // One cycle has passed, and its edge accepted the write. This is the cycle after.
    assert_eq!(counts(driver.bus()), (cycle + 1, writes + 1, reads));
    assert_eq!(driver.bus().circuit().get(start), Some(1));
    driver.bus_mut().idle(1)?;
    assert_eq!(driver.bus().circuit().get(start), Some(0));

    assert_eq!(driver.wait("adder")?, 1);
    assert_eq!(driver.read_pipe("sum")?, Value::from(-2));
    Ok(())
}
