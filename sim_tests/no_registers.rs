//! A design with no CSR, launched through its ports. This also shows how to write a `Bus`.

use cragen::host::{Bus, Driver, Ports, Wait, Waiting};
use cragen::sim::{Bench, Engine, Error};
use cragen::{Design, Value};

/// It reaches the ports of a simulation, and fails on any register access.
struct PortsOnly(Bench);

impl Bus for PortsOnly {
    type Error = Box<dyn std::error::Error + Send + Sync>;

    fn read(&mut self, address: u64, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(format!("the driver read {address:#x}").into())
    }

    fn write(&mut self, address: u64, _: &[u8]) -> Result<(), Self::Error> {
        Err(format!("the driver wrote {address:#x}").into())
    }

    fn pause(&mut self, wait: Wait) -> Result<(), Self::Error> {
        Ok(self.0.pause(wait)?)
    }

    fn is_time_limit(&self, error: &Self::Error) -> bool {
        error.downcast_ref().is_some_and(|error| self.0.is_time_limit(error))
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        Some(&mut self.0)
    }
}

#[test]
fn there_is_no_bus_port_and_the_driver_makes_no_access() -> Result<(), Error> {
    let design = Design::load("specs/gcd.yaml")?;
    let bench = Bench::new(&design, Engine::Embedded)?;
    for port in ["csr_ring_root_avs_address", "csr_axil_awaddr", "kernel_irqs"] {
        assert!(bench.circuit().model().port(port).is_err(), "{port}");
    }

    let mut driver = Driver::connect(PortsOnly(bench), design.register_map())?;
    driver.set_waiting(Waiting::Interrupt);
    assert_eq!(driver.version(), None);
    for a in 1..=12 {
        driver.launch("gcd", &[("a", a.into()), ("b", 12.into())])?;
    }
    assert_eq!(driver.wait("gcd")?, 12);

    let beats = driver.bus_mut().0.receive("divisor", 12)?;
    let divisors: Vec<_> = beats.into_iter().map(|beat| beat.value).collect();
    assert_eq!(divisors, [1, 2, 3, 4, 1, 6, 1, 4, 3, 2, 1, 12].map(Value::from));
    Ok(())
}
