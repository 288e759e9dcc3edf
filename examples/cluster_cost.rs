//! Measures the FIR of `specs/` in both styles of cluster, and prints the table in
//! `docs/reference/kernels.md`. It needs `yosys`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use cragen::Design;
use cragen::host::Driver;
use cragen::sim::{Bench, Engine};

const ITEMS: u32 = 1000;

/// The cycles from a sample's entry to its result's exit, and the items a cycle, with no stall.
fn speed(design: &Design) -> Result<(u64, f64), Box<dyn Error>> {
    let mut driver = Driver::connect(Bench::new(design, Engine::Embedded)?, design.register_map())?;
    driver.launch("fir", &[("count", ITEMS.into())])?;
    let bench = driver.bus_mut();
    bench.set_rate(1.0);
    bench.idle(10)?;
    bench.send("samples", 0..ITEMS)?;
    let entry = bench.cycle();
    bench.receive("filtered", 1)?;
    let exit = bench.cycle() - 1;
    bench.receive("filtered", ITEMS as usize - 1)?;
    Ok((exit - entry, f64::from(ITEMS) / (bench.cycle() - exit) as f64))
}

/// LUTs, flip-flops and RAM blocks on iCE40.
fn area(folder: &Path, top: &str) -> Result<[usize; 3], Box<dyn Error>> {
    let script = format!("read_verilog fir.v out/rtl/*.v; synth_ice40 -top {top} -json cells.json");
    if !Command::new("yosys").args(["-q", "-p", &script]).current_dir(folder).status()?.success() {
        return Err("yosys failed".into());
    }
    let netlist: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("cells.json"))?)?;
    let cells = netlist["modules"][top]["cells"].as_object().ok_or("the netlist has no cells")?;
    let count = |kind| {
        cells
            .values()
            .filter(|cell| cell["type"].as_str().is_some_and(|name| name.starts_with(kind)))
            .count()
    };
    Ok(["SB_LUT4", "SB_DFF", "SB_RAM"].map(count))
}

fn table() -> Result<String, Box<dyn Error>> {
    let mut table = "| `stall_enable` | Latency | Items a cycle | Shell: LUTs | Flip-flops | RAMs | With the kernel: LUTs | Flip-flops | RAMs |\n".to_owned();
    table += &format!("{}|\n", "|---".repeat(9));
    for style in [false, true] {
        let folder = tempfile::tempdir()?;
        let (spec, out) = (folder.path().join("fir.yaml"), folder.path().join("out"));
        fs::copy("specs/fir.v", folder.path().join("fir.v"))?;
        fs::write(
            &spec,
            fs::read_to_string("specs/fir.yaml")?
                .replace("stall_enable: false", &format!("stall_enable: {style}")),
        )?;
        let design = Design::load(&spec)?;
        design.generate(&out)?;
        let (latency, rate) = speed(&design)?;
        let cells = [area(folder.path(), "fir_ip_shell")?, area(folder.path(), "fir_ip")?];
        let cells = Vec::from_iter(cells.as_flattened().iter().map(usize::to_string));
        table += &format!("| `{style}` | {latency} | {rate} | {} |\n", cells.join(" | "));
    }
    Ok(table)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", table()?);
    Ok(())
}

/// Counts are exact for one release of Yosys only. With another, only the speeds are compared.
#[test]
#[ignore = "needs yosys"]
fn the_docs_have_this_table() -> Result<(), Box<dyn Error>> {
    let (docs, version) = (
        fs::read_to_string("docs/reference/kernels.md")?,
        Command::new("yosys").arg("-V").output()?.stdout,
    );
    let columns = if version.starts_with(b"Yosys 0.23 ") { usize::MAX } else { 4 };
    for line in table()?.lines() {
        let measured: String = line.split_inclusive('|').take(columns).collect();
        assert!(docs.contains(&measured), "{measured}");
    }
    Ok(())
}
