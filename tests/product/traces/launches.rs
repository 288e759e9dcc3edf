//! Launches, on a board and on bare registers. No address here comes from cragen.

use cragen::Design;
use cragen::sim::{Bench, Engine};

use super::{Trace, WINDOW};
use crate::project::{BUSES, Project};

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

/// The kernel runs until it gets a beat from `finish`, and then sends each of its inputs into
/// `seen`.
fn write_kernel(project: &Project, inputs: &[(&str, u32)]) {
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
}

/// `kernels` has the name and further keys of each, and all are that kernel.
fn design(head: &str, kernels: &[(&str, String)], inputs: &[(&str, u32)]) -> (Project, Design) {
    let project = Project::new();
    write_kernel(&project, inputs);
    let args = inputs.iter().filter_map(|(port, bits)| {
        let name = port.strip_prefix("arg_")?;
        let ty = if name == "p" { "pointer".into() } else { format!("u{bits}") };
        Some(format!("{{name: {name}, type: {ty}}}"))
    });
    let (args, is_ndrange) = (Vec::from_iter(args).join(", "), inputs[0].0 == "work_dim");
    let shared = format!("module: k, sources: k.v, ndrange: {is_ndrange}, args: [{args}]");
    let (mut listed, mut pipes) = (String::new(), String::new());
    for (index, (name, keys)) in kernels.iter().enumerate() {
        listed += &format!("  - {{name: {name}, {shared}, {keys}}}\n");
        pipes += &format!(
            "  - {{name: finish{index}, type: bool, from: avalon_st, to: {{kernel: {name}, port: finish}}}}\n  \
               - {{name: seen{index}, type: u64, from: {{kernel: {name}, port: seen}}, to: avalon_st}}\n"
        );
    }
    let spec = format!("name: t\n{head}\nkernels:\n{listed}pipes:\n{pipes}");
    let design = Design::parse(&spec, project.path("t.yaml")).unwrap();
    (project, design)
}

/// Returns the inputs of each run, in the order of their finishes.
fn replay(trace: &Trace, design: &Design, is_board: bool, inputs: usize) -> Vec<Vec<u64>> {
    let mut runs = Vec::new();
    let moved = |address| match is_board {
        true => Some(address),
        false => WINDOW.contains(&address).then(|| address - WINDOW.start),
    };
    trace.replay(&mut Bench::new(design, Engine::Embedded).unwrap(), moved, |bench, remark| {
        let kernel = remark.strip_prefix("device: kernel ");
        if let Some(kernel) = kernel.and_then(|rest| rest.strip_suffix(" finishes one run")) {
            bench.send(&format!("finish{kernel}"), [true]).unwrap();
            let seen = bench.receive(&format!("seen{kernel}"), inputs).unwrap();
            runs.push(seen.iter().map(|beat| beat.value.to_u64().unwrap()).collect());
        }
    });
    runs
}

/// On a board, and also with none if the trace stays in the first segment.
fn assert_replays(name: &str, inputs: &[(&str, u32)], expected: &[&[u64]]) {
    let trace = Trace::named(name);
    let (version, device) = (trace.header("csr_version"), trace.device());
    let kernels = Vec::from_iter(device.kernels.iter().map(|kernel| {
        let keys =
            format!("base: {}, fast_launch_depth: {}", kernel.base, kernel.fast_launch_depth);
        (kernel.name.as_str(), keys)
    }));
    let boards = [Some("board: {name: simboard}"), (kernels.len() == 1).then_some("")];
    for board in boards.into_iter().flatten() {
        for (bus, width) in BUSES {
            let head =
                format!("csr: {{version: {version}, bus: {bus}, data_width: {width}}}\n{board}");
            let (_project, design) = design(&head, &kernels, inputs);
            let runs = replay(&trace, &design, !board.is_empty(), inputs.len());
            assert_eq!(runs, expected, "{name} with {head}");
        }
    }
}

#[test]
fn five_arguments_in_each_version() {
    let first: &[u64] = &[0x400, 0xa3a2_a1a0, 0xb0, 0xc1c0, 0xd7d6_d5d4_d3d2_d1d0];
    let third: &[u64] = &[0x400, 0xa3a2_a1a0, 0xb0, 0xe1e0, 0xd7d6_d5d4_d3d2_d1d0];
    for name in ["args_v3", "args_v4", "args_v5", "e2e_args_v5"] {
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

#[test]
fn two_kernels_in_two_segments() {
    assert_replays("two_segments_v5", &[("arg_n", 32)], &[&[0x22], &[0x11]]);
}

#[test]
fn the_segment_and_the_arguments_outlive_a_software_reset() {
    assert_replays("reset_v5", &[("arg_n", 32)], &[&[0x22], &[0x22]]);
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
        let head = format!("csr: {{version: {version}}}");
        let (_project, design) = design(&head, &[("k", String::new())], RANGE_AND_ARGUMENT);
        let trace = format!("{write}\nW 0x1000 4 01000000\n# device: kernel 0 finishes one run");
        let runs = replay(&Trace(trace), &design, false, RANGE_AND_ARGUMENT.len());
        assert_eq!(runs, [Vec::from_iter(1..=15)]);
    }
}
