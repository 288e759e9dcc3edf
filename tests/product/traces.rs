//! The register traffic of Intel's runtime, replayed at its literal offsets on every bus. No address
//! here comes from cragen.

use std::fs;

use cragen::host::Bus;
use cragen::sim::{Bench, Engine};
use cragen::{Design, Value};

use crate::project::{BUSES, Project, repository};

/// The runtime reaches the registers through a window at this address. What lies outside it is the
/// board's own interface.
const WINDOW: std::ops::Range<u64> = 0x1000..0x2000;

const FIVE_ARGUMENTS: &[(&str, u32)] =
    &[("arg_p", 64), ("arg_a", 32), ("arg_b", 8), ("arg_c", 16), ("arg_d", 64)];
const RANGE_AND_ARGUMENT: &[(&str, u32)] = &[
    ("work_dim", 32),
    ("work_group_size", 32),
    ("global_size_x", 32),
    ("global_size_y", 32),
    ("global_size_z", 32),
    ("num_groups_x", 32),
    ("num_groups_y", 32),
    ("num_groups_z", 32),
    ("local_size_x", 32),
    ("local_size_y", 32),
    ("local_size_z", 32),
    ("global_offset_x", 64),
    ("global_offset_y", 64),
    ("global_offset_z", 64),
    ("arg_n", 32),
];

/// A design whose kernel runs until it gets a beat from `finish`, and then sends each of its inputs
/// into `seen`.
fn design(project: &Project, csr: &str, inputs: &[(&str, u32)]) -> Design {
    let ports: String =
        inputs.iter().map(|(port, bits)| format!("input [{}:0] {port}, ", bits - 1)).collect();
    let choices: String = inputs
        .iter()
        .enumerate()
        .map(|(index, (port, _))| format!("sent == {index} ? {port} : "))
        .collect();
    project.write(
        "k.v",
        format!(
            "module k(input clock, input resetn, input start, output done, {ports}
               input finish_data, input finish_valid, output finish_ready,
               output [63:0] seen_data, output reg seen_valid, input seen_ready);
               reg running;
               reg [3:0] sent;
               assign finish_ready = running && !seen_valid;
               assign seen_data = {choices} 64'd0;
               assign done = seen_valid && seen_ready && sent == {last};
               always @(posedge clock) begin
                 running <= resetn && !done && (running || start);
                 seen_valid <= resetn && !done && (seen_valid || (finish_valid && finish_ready));
                 sent <= seen_valid ? sent + seen_ready : 4'd0;
               end
             endmodule",
            last = inputs.len() - 1
        ),
    );
    let args = inputs.iter().filter_map(|(port, bits)| {
        Some(format!("{{name: {}, type: u{bits}}}", port.strip_prefix("arg_")?))
    });
    let spec = format!(
        "name: t\ncsr: {{{csr}}}\n\
         kernels: [{{name: k, sources: k.v, ndrange: {}, args: [{}]}}]\n\
         pipes: [{{name: finish, type: bool, from: avalon_st, to: k}}, {{name: seen, type: u64, from: k, to: avalon_st}}]",
        inputs[0].0 == "work_dim",
        Vec::from_iter(args).join(", ")
    );
    Design::parse(&spec, project.path("t.yaml")).unwrap()
}

/// Each read must give what the runtime got. Returns the inputs of each run.
fn replay(trace: &str, bench: &mut Bench, inputs: usize) -> Vec<Vec<u64>> {
    let mut runs = Vec::new();
    for line in trace.lines() {
        if line == "# device: kernel 0 finishes one run" {
            bench.send("finish", [true]).unwrap();
            let seen = bench.receive("seen", inputs).unwrap();
            runs.push(seen.iter().map(|beat| beat.value.to_u64().unwrap()).collect());
        }
        let [direction @ ("R" | "W"), address, _, data] = Vec::from_iter(line.split(' '))[..]
        else {
            continue;
        };
        let address = address.parse::<Value>().unwrap().to_u64().unwrap();
        if !WINDOW.contains(&address) {
            continue;
        }
        let byte = |digit: usize| u8::from_str_radix(&data[digit..digit + 2], 16).unwrap();
        let recorded: Vec<_> = (0..data.len()).step_by(2).map(byte).collect();
        if direction == "W" {
            bench.write(address - WINDOW.start, &recorded).unwrap();
        } else {
            let mut found = vec![0; recorded.len()];
            bench.read(address - WINDOW.start, &mut found).unwrap();
            assert_eq!(found, recorded, "{line}");
        }
    }
    runs
}

fn assert_replays(name: &str, inputs: &[(&str, u32)], expected: &[&[u64]]) {
    let trace =
        fs::read_to_string(repository().join(format!("tests/traces/{name}.trace"))).unwrap();
    let version = trace.lines().find_map(|line| line.strip_prefix("# csr_version: ")).unwrap();
    for (bus, width) in BUSES {
        let (project, csr) =
            (Project::new(), format!("version: {version}, bus: {bus}, data_width: {width}"));
        let mut bench = Bench::new(&design(&project, &csr, inputs), Engine::Embedded).unwrap();
        assert_eq!(replay(&trace, &mut bench, inputs.len()), expected, "{name} on {csr}");
    }
}

#[test]
fn five_arguments_in_each_version() {
    let first: &[u64] = &[0x400, 0xa3a2_a1a0, 0xb0, 0xc1c0, 0xd7d6_d5d4_d3d2_d1d0];
    let third: &[u64] = &[0x400, 0xa3a2_a1a0, 0xb0, 0xe1e0, 0xd7d6_d5d4_d3d2_d1d0];
    for name in ["args_v3", "args_v4", "args_v5"] {
        assert_replays(name, FIVE_ARGUMENTS, &[first, first, third]);
    }
}

#[test]
fn a_range_twice_and_then_a_task() {
    let range: &[u64] = &[2, 8, 12, 10, 1, 3, 5, 1, 4, 2, 1, 0x70, 0x90, 0, 7];
    let task: &[u64] = &[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 7];
    assert_replays("ndrange_v5", RANGE_AND_ARGUMENT, &[range, range, task]);
}

#[test]
fn two_launches_outstanding() {
    assert_replays("fast_launch_v5", &[("arg_n", 32)], &[&[1], &[2], &[3], &[4]]);
}

/// The runtime's own bytes show where version 3 keeps the sizes, but they are all 1. These are not.
#[test]
fn work_sizes_lie_where_the_runtime_puts_them_in_the_older_versions() {
    let sizes: String = (1..=11).map(|size| format!("{size:02x}000000")).collect();
    let traces = [
        (3, format!("W 0x1028 60 {sizes}0c0000000d0000000e0000000f000000")),
        (
            4,
            format!(
                "W 0x1030 76 {sizes}000000000c000000000000000d000000000000000e000000000000000f000000"
            ),
        ),
    ];
    for (version, write) in traces {
        let project = Project::new();
        let design = design(&project, &format!("version: {version}"), RANGE_AND_ARGUMENT);
        let trace = format!("{write}\nW 0x1000 4 01000000\n# device: kernel 0 finishes one run");
        let runs = replay(
            &trace,
            &mut Bench::new(&design, Engine::Embedded).unwrap(),
            RANGE_AND_ARGUMENT.len(),
        );
        assert_eq!(runs, [Vec::from_iter(1..=15)]);
    }
}
