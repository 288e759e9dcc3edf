//! Runs a self-contained Verilog module, and prints its checksum and the times as JSON.
//!
//! The module is `bench`, with inputs `clock` and `resetn` and an output `checksum`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use cragen::sim::{Circuit, Engine, Model, Source};

const RESET_CYCLES: u64 = 2;

#[derive(Parser)]
struct Options {
    /// The cycles to run after reset.
    cycles: u64,
    /// The Verilog files, in the order to compile them.
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let Options { cycles, files } = Options::parse();
    let sources = files
        .iter()
        .map(|file| Source::read(file).with_context(|| format!("cannot read `{}`", file.display())))
        .collect::<Result<Vec<_>>>()?;

    let began = Instant::now();
    let model = Model::compile("bench", &sources, Engine::Embedded)?;
    let mut circuit = Circuit::new(&model)?;
    let compile_seconds = began.elapsed().as_secs_f64();

    let resetn = model.port("resetn")?;
    circuit.set(resetn, 0);
    (0..RESET_CYCLES).try_for_each(|_| circuit.tick())?;
    circuit.set(resetn, 1);
    let began = Instant::now();
    (0..cycles).try_for_each(|_| circuit.tick())?;
    let run_seconds = began.elapsed().as_secs_f64();

    let checksum = circuit.get(model.port("checksum")?).context("`checksum` is unknown")?;
    let report = serde_json::json!({
        "checksum": format!("{checksum:08x}"),
        "compile_seconds": compile_seconds,
        "run_seconds": run_seconds,
    });
    println!("{report}");
    Ok(())
}
