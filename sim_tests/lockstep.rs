//! Running both engines at once. Use this to learn whether the embedded engine gets your kernel right.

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
    let text = "module mixed(input [15:0] u, input signed [7:0] s, output [15:0] y);
                  assign y = u + s;
                endmodule";
    let model = Model::compile("mixed", &[Source::new("mixed.v", text)], Engine::Lockstep)?;
    assert!(model.warnings().to_string().contains("mixed.v:2:"));
    let mut circuit = Circuit::new(&model)?;
    circuit.set(model.port("s")?, 0x7f);
    circuit.settle()?;
    circuit.set(model.port("s")?, 0xff);
    let difference = circuit.settle().unwrap_err();
    assert_eq!(
        difference.to_string(),
        "`y` is 0xffff on the embedded engine, but 0xff on Verilator"
    );
    Ok(())
}
