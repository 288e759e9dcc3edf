//! Running both engines at once. Use this to learn whether your kernel means the same to both.

use cragen::Design;
use cragen::host::Driver;
use cragen::sim::{Bench, Circuit, Engine, Error, Model, Source};

#[test]
#[ignore = "needs verilator, make and g++"]
fn the_engines_agree_on_a_long_run() -> Result<(), Error> {
    let design = Design::load("specs/threshold.yaml")?;
    let mut driver =
        Driver::connect(Bench::new(&design, Engine::Lockstep)?, design.register_map())?;
    for limit in 0..100u8 {
        driver.bus_mut().send("pixels", (0..=limit).map(|pixel| pixel.wrapping_mul(37)))?;
        driver.launch("threshold", &[("limit", limit.into())])?;
    }
    assert_eq!(driver.wait("threshold")?, 100);
    Ok(())
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn a_difference_stops_the_circuit_and_names_the_port() -> Result<(), Error> {
    let text = "module mixed(input [15:0] u, output [15:0] y);
                `ifdef VERILATOR
                  assign y = u[7:0];
                `else
                  assign y = u;
                `endif
                endmodule";
    let model = Model::compile("mixed", &[Source::new("mixed.v", text)], Engine::Lockstep)?;
    let mut circuit = Circuit::new(&model)?;
    circuit.set(model.port("u")?, 0x7f);
    circuit.settle()?;
    circuit.set(model.port("u")?, 0xffff);
    let difference = circuit.settle().unwrap_err();
    assert_eq!(
        difference.to_string(),
        "`y` is 0xffff on the embedded engine, but 0xff on Verilator"
    );
    Ok(())
}
