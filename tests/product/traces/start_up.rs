//! How the runtime opens a board, under each ID.

use cragen::Design;
use cragen::host::Bus;
use cragen::host::autodiscovery::Device;
use cragen::sim::{Bench, Engine};

use super::{Line, Trace, launch_facts, read};
use crate::project::{BUSES, Project};

const KERNEL: &str = "module k(input clock, input resetn, input start, output done); \
                      assign done = start; endmodule";

fn on_every_bus(rest: &str, test: impl Fn(&mut Bench)) {
    let project = Project::new();
    project.write("k.v", KERNEL);
    for (bus, width) in BUSES {
        let csr = format!("csr: {{bus: {bus}, data_width: {width}}}");
        let spec = format!("name: t\nboard: {{name: simboard}}\n{csr}\n{rest}");
        let design = Design::parse(&spec, project.path("t.yaml")).unwrap();
        test(&mut Bench::new(&design, Engine::Embedded).unwrap());
    }
}

const ONE_KERNEL: &str = "kernels: [{name: k, sources: k.v, fast_launch_depth: 0}]\n";

/// Our board stalls the first read until the reset is over, which the runtime also accepts.
#[test]
fn a_reset_that_is_polled() {
    let trace = Trace::named("slow_reset");
    assert!(trace.0.contains("R 0x0030 4 00000000"));
    let trace = Trace(trace.0.replace("R 0x0030 4 00000000", "R 0x0030 4 01000000"));
    on_every_bus(ONE_KERNEL, |bench| trace.replay(bench, Some, |_, _| {}));
}

#[test]
fn a_board_with_no_registers() {
    let kernel = "kernels: [{name: k, control: streaming, fast_launch_depth: 0, args: [{name: n, type: u32}]}]";
    on_every_bus(kernel, |bench| Trace::named("no_csr").replay(bench, Some, |_, _| {}));
}

/// The recorded string is short, and ours must be long to get this ID. So the reads of the ROM are
/// made anew by the runtime's rule, which is first checked against the recording.
#[test]
fn a_rom_behind_the_window() {
    let start = |length: u64| (1 << 30) - (length + 9).next_power_of_two();
    let trace = Trace::named("rom_id2");
    let last_read = |line| match line {
        Line::Read(address, text) if text.len() > 4 => Some((address, text)),
        _ => None,
    };
    let (address, recorded) = trace.lines().find_map(last_read).unwrap();
    assert_eq!(address, 0x1000 + start(recorded.len() as u64) % 0x1000);

    let globals: String =
        (0..100).map(|index| format!("  - {{name: g{index:040}, type: u8}}\n")).collect();
    on_every_bus(&format!("{ONE_KERNEL}globals:\n{globals}"), |bench| {
        trace.replay(bench, |address| (address < 0x1f00).then_some(address), |_, _| {});

        bench.write(0x20, &0x3fff_f000_u32.to_le_bytes()).unwrap();
        let digits = String::from_utf8([0x1ff8, 0x1ffc].map(|at| read(bench, at, 4)).concat());
        let length = u64::from_str_radix(&digits.unwrap(), 16).unwrap();
        assert!(length > 4096);
        let mut text = Vec::new();
        for segment in (start(length)..start(length) + length).step_by(0x1000) {
            bench.write(0x20, &(segment as u32).to_le_bytes()).unwrap();
            text.extend(read(bench, 0x1000, 0x1000.min(length as usize - text.len())));
        }
        assert_eq!(launch_facts(&text), launch_facts(&recorded));
        assert_eq!(Device::read(bench).unwrap().globals.len(), 100);
    });
}
