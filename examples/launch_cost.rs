//! Measures what a launch costs in each CSR version, and prints the table in
//! `docs/reference/drivers.md`.

use cragen::host::{Bus, Driver, Wait};
use cragen::sim::{Bench, Engine, Error, Model};
use cragen::{Design, Value};

/// Cycles that an access takes to reach the shell, and a read's data to come back.
const LINK_DELAYS: [u64; 3] = [0, 5, 125];

/// A host at the far end of a link. It posts writes back to back, and stalls on a read.
struct Link {
    bench: Bench,
    delay: u64,
}

impl Bus for Link {
    type Error = Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.bench.read(address, bytes)?;
        // The data travels to the host, and only then can the next access travel here.
        self.bench.idle(2 * self.delay)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.bench.write(address, bytes)
    }

    fn pause(&mut self, wait: Wait) -> Result<(), Error> {
        self.bench.pause(wait)
    }
}

struct Cost {
    reads: u64,
    writes: u64,
    /// From the cycle in which the host calls `launch` to the one in which `start` is high.
    cycles: u64,
}

/// The second launch of an idle kernel, with two 64-bit arguments that are `second` this time.
fn measure(version: u32, delay: u64, second: u64) -> Result<Cost, Error> {
    let args = "[{name: a, type: u64}, {name: b, type: u64}]";
    let spec =
        format!("{{name: t, csr: {{version: {version}}}, kernels: [{{name: k, args: {args}}}]}}");
    let design = Design::parse(&spec, "launch_cost.yaml")?;
    let model = Model::of_shell(&design, Engine::Embedded)?;
    let link = Link { bench: Bench::with_model(&design, &model)?, delay };
    let mut driver = Driver::connect(link, design.register_map())?;
    let args = |value: u64| [("a", Value::from(value)), ("b", Value::from(value))];
    driver.launch("k", &args(1))?;
    driver.wait("k")?;

    let counts = |bench: &Bench| [bench.bus_reads(), bench.bus_writes(), bench.cycle()];
    let before = counts(&driver.bus().bench);
    driver.bus_mut().bench.idle(delay)?;
    driver.launch("k", &args(second))?;
    let (start, bench) = (model.port("k_k_start")?, &mut driver.bus_mut().bench);
    while bench.circuit().get(start) != Some(1) {
        bench.idle(1)?;
    }
    let [reads, writes, cycles] = std::array::from_fn(|index| counts(bench)[index] - before[index]);
    Ok(Cost { reads, writes, cycles })
}

fn table() -> Result<String, Error> {
    let links = LINK_DELAYS.map(|delay| format!(" Cycles, link of {delay} |")).concat();
    let rule = "---|".repeat(4 + LINK_DELAYS.len());
    let mut table = format!("| Arguments | Version | Reads | Writes |{links}\n|{rule}\n");
    for (arguments, second) in [("Unchanged", 1), ("Both new", 2)] {
        for version in 3..=5 {
            let Cost { reads, writes, .. } = measure(version, 0, second)?;
            table += &format!("| {arguments} | {version} | {reads} | {writes} |");
            for delay in LINK_DELAYS {
                table += &format!(" {} |", measure(version, delay, second)?.cycles);
            }
            table.push('\n');
        }
    }
    Ok(table)
}

fn main() -> Result<(), Error> {
    print!("{}", table()?);
    Ok(())
}

#[test]
fn the_docs_hold_the_measured_table() -> Result<(), Error> {
    let table = table()?;
    assert!(
        include_str!("../docs/reference/drivers.md").replace('\r', "").contains(&table),
        "{table}"
    );
    Ok(())
}
