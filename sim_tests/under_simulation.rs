//! The generated Verilog inside a rust_hdl `LogicBlock`, under rust_hdl's own `Simulation`.

use cragen::Design;
use cragen::sim::rust_hdl_core::prelude::*;
use cragen::sim::{Engine, Model, Port, SendCircuit};

#[derive(LogicBlock)]
struct Board {
    clock: Signal<In, Clock>,
    adder: SendCircuit,
}

impl Logic for Board {
    fn update(&mut self) {}
}

#[derive(Clone, Copy)]
struct Ports {
    clock: Port,
    resetn: Port,
    address: Port,
    read: Port,
    readdata: Port,
    readdatavalid: Port,
    write: Port,
    writedata: Port,
    byteenable: Port,
    interrupt: Port,
}

impl Ports {
    fn find(model: &Model) -> Result<Self, cragen::sim::Error> {
        let bus = |role: &str| model.port(&format!("csr_ring_root_avs_{role}"));
        Ok(Self {
            clock: model.port("clock")?,
            resetn: model.port("resetn")?,
            address: bus("address")?,
            read: bus("read")?,
            readdata: bus("readdata")?,
            readdatavalid: bus("readdatavalid")?,
            write: bus("write")?,
            writedata: bus("writedata")?,
            byteenable: bus("byteenable")?,
            interrupt: model.port("kernel_irqs")?,
        })
    }
}

/// A test bench must end with `done` or `halt`, as `sim_assert_eq!` does. One that returns
/// without either hangs the simulation.
fn add_two_numbers(mut sim: Sim<Board>, ports: Ports) -> Result<(), SimError> {
    let mut board = sim.init()?;
    wait_clock_cycles!(sim, clock, board, 2);
    board.adder.set(ports.resetn, 1);
    board.adder.set(ports.byteenable, 0xff);

    // The address counts words: both arguments at byte 0x80, then the start register at 0x08.
    board.adder.set(ports.write, 1);
    for (word, data) in [(0x10, 40 << 32 | 2), (0x01, 1)] {
        board.adder.set(ports.address, word);
        board.adder.set(ports.writedata, data);
        wait_clock_cycle!(sim, clock, board);
    }
    board.adder.set(ports.write, 0);

    board = sim.watch(move |board| board.adder.get(ports.interrupt) == Some(1), board)?;
    board.adder.set(ports.address, 0x11);
    board.adder.set(ports.read, 1);
    board = sim.watch(move |board| board.adder.get(ports.readdatavalid) == Some(1), board)?;
    sim_assert_eq!(sim, board.adder.get(ports.readdata), Some(42), board);
    sim_assert!(sim, board.adder.check().is_ok(), board);
    sim.done(board)
}

fn simulate_on(engine: Engine) -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::of_design(&Design::load("specs/adder.yaml")?, engine)?;
    let ports = Ports::find(&model)?;
    let board = Board { clock: Signal::default(), adder: SendCircuit::threaded(&model)? };

    let mut simulation = Simulation::new();
    simulation.add_clock(5_000, |board: &mut Box<Board>| board.clock.next = !board.clock.val());
    // `hdl_gen` cannot wire up ports that are known only at run time, so custom logic does.
    simulation.add_custom_logic(move |board: &mut Board| {
        board.adder.set(ports.clock, board.clock.val().clk.into())
    });
    simulation.add_testbench(move |sim| add_two_numbers(sim, ports));

    let mut waveform = Vec::new();
    assert_eq!(simulation.run_traced(Box::new(board), 1_000_000, &mut waveform), Ok(()));
    assert!(String::from_utf8(waveform)?.contains("k_adder_start"));
    Ok(())
}

#[test]
fn the_adder_on_the_embedded_engine() -> Result<(), Box<dyn std::error::Error>> {
    simulate_on(Engine::Embedded)
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn the_adder_on_verilator() -> Result<(), Box<dyn std::error::Error>> {
    simulate_on(Engine::Verilator)
}
