//! Clusters with real kernels: both styles, their rate, and a spec that misdescribes its module.

use cragen::host::Driver;
use cragen::sim::attach::Random;
use cragen::sim::{Bench, Engine};
use cragen::{Design, Value};

use crate::project::{Project, Run};

const STYLES: [&str; 2] = ["stall_enable: false", "stall_enable: true"];

fn fir_in(style: &str) -> Project {
    let project = Project::example("fir");
    project.edit("fir.yaml", STYLES[0], style);
    project
}

fn connect(design: &Design, rate: f64) -> Driver<Bench> {
    let mut bench = Bench::new(design, Engine::Embedded).unwrap();
    bench.set_rate(rate);
    Driver::connect(bench, design.register_map()).unwrap()
}

fn received(driver: &mut Driver<Bench>, pipe: &str, count: usize) -> Vec<i64> {
    let beats = driver.bus_mut().receive(pipe, count).unwrap();
    beats.iter().map(|beat| beat.value.to_i64().unwrap()).collect()
}

#[test]
fn the_fir_gives_the_same_results_in_both_styles_at_an_item_a_cycle() {
    let (taps, mut random) = ([3, -128, 127, -41], Random::new(7));
    let samples = Vec::from_iter((0..500).map(|_| (random.word() % 4096) as i64 - 2048));
    let filter =
        |index: usize| samples[..=index].iter().rev().zip(taps).map(|(x, tap)| x * tap).sum();
    let right: Vec<i64> = (0..samples.len()).map(filter).collect();
    let args =
        ["tap0", "tap1", "tap2", "tap3", "count"].into_iter().zip(taps.into_iter().chain([500]));
    let args = Vec::from_iter(args.map(|(name, value)| (name, Value::from(value))));

    for (style, rate) in
        STYLES.into_iter().flat_map(|style| [1.0, 0.7, 0.2].map(|rate| (style, rate)))
    {
        let project = fir_in(style);
        let mut driver = connect(&Design::load(project.path("fir.yaml")).unwrap(), rate);
        driver.bus_mut().send("samples", samples.clone()).unwrap();
        driver.launch("fir", &args).unwrap();
        let mut found = received(&mut driver, "filtered", 1);
        let first = driver.bus().cycle();
        found.extend(received(&mut driver, "filtered", 499));
        assert_eq!(found, right, "{style} at rate {rate}");
        assert_eq!(driver.bus().cycle() - first == 499, rate == 1.0, "{style} at rate {rate}");
        assert_eq!(driver.wait("fir").unwrap(), 1);
    }
}

#[test]
fn a_wrong_latency_fails_and_the_real_one_is_named() {
    for (style, stated) in
        STYLES.into_iter().flat_map(|style| [1, 2, 4, 9].map(|stated| (style, stated)))
    {
        fir_in(style)
            .edit("fir.yaml", "latency: 3", &format!("latency: {stated}"))
            .run("sim fir.yaml --cycles 100")
            .exits(1)
            .says(&format!(
                "kernel `fir` states `latency: {stated}`, but `filtered_data` of module `fir` has `latency: 3`"
            ));
    }
}

#[test]
fn other_bugs_are_not_reported_as_a_wrong_latency() {
    fir_in(STYLES[0])
        .edit("fir.v", "p2_q + p3_q", "p2_q - p3_q")
        .run("sim fir.yaml --cycles 100")
        .exits(1)
        .never_says("latency");
    Project::example("adc")
        .edit("adc.v", "if (enable)", "if (1'b1)")
        .run("sim adc.yaml --cycles 100")
        .exits(1)
        .says("module `adc` seems to ignore `enable`");
}

#[test]
fn a_pipelined_cluster_takes_a_run_every_cycle_with_its_own_arguments() {
    let kernel = "module square(input clock, input resetn, input enable, input item_valid,
                                input [7:0] arg_x, output reg [15:0] y_data);
                    reg [7:0] x;
                    always @(posedge clock) if (enable) begin x <= arg_x; y_data <= x * x; end
                  endmodule";
    for (style, rate) in STYLES.into_iter().flat_map(|style| [1.0, 0.3].map(|rate| (style, rate))) {
        let spec = format!(
            "name: t
kernels:
  - name: square
    sources: square.v
    control: streaming
    args: [{{name: x, type: u8}}]
    cluster: {{latency: 2, pipelined: true, {style}}}
pipes: [{{name: y, type: u16, from: square, to: axi_stream}}]"
        );
        let project = Project::new();
        project.write("square.v", kernel);
        let mut driver = connect(&Design::parse(&spec, project.path("t.yaml")).unwrap(), rate);
        let began = driver.bus().cycle();
        (0..100).for_each(|x| driver.launch("square", &[("x", x.into())]).unwrap());
        assert_eq!(driver.bus().cycle() - began == 100, rate == 1.0, "{style} at rate {rate}");
        assert_eq!(driver.wait("square").unwrap(), 100);
        assert_eq!(received(&mut driver, "y", 100), Vec::from_iter((0..100).map(|x| x * x)));
    }
}

#[test]
fn a_cluster_wire_is_renamed_if_a_port_has_its_name() {
    let spec = "
name: t
kernels: [{name: k, cluster: {latency: 1}}]
pipes:
  - {name: item, type: u8, from: {protocol: avalon_st, prefix: item_to_k}, to: k}
  - {name: fits, type: u8, from: k, to: {protocol: avalon_st, prefix: k_result}}
  - {name: other, type: u8, from: k, to: csr}";
    Project::new().write("t.yaml", spec).run("sim t.yaml --cycles 500").exits(0);
}

#[test]
fn an_overflow_is_not_reported_as_a_bug_in_the_cluster_behind_it() {
    Project::example("adc")
        .edit("adc.yaml", "min_capacity: 16", "min_capacity: 2")
        .edit("adc.yaml", "    steps:", "    timeout: 300\n    steps:")
        .run("sim adc.yaml --cycles 100")
        .exits(1)
        .says("help: pipe `codes` overflowed")
        .never_says("ignore `enable`");
}

/// Two clusters of one module in a row, the second with the given latency.
fn sim_chain(latency: u32, other_pipes: &str, steps: &str) -> Run {
    let kernel = "module copy(input clock, input resetn, input enable, input item_valid,
                              input [7:0] i_data, output reg [7:0] o_data);
                    always @(posedge clock) if (enable) o_data <= i_data;
                  endmodule";
    let spec = format!(
        "name: t
kernels:
  - {{name: p, module: copy, sources: copy.v, cluster: {{latency: 1, iterations: 9, stall_enable: true}}}}
  - {{name: q, module: copy, cluster: {{latency: {latency}, iterations: 9, stall_enable: true}}}}
pipes:
  - {{name: m, type: u8, from: {{kernel: p, port: o}}, to: {{kernel: q, port: i}}}}
{other_pipes}
tests: [{{name: t, timeout: 200, steps: [{steps}]}}]"
    );
    Project::new().write("copy.v", kernel).write("t.yaml", spec).run("sim t.yaml --cycles 100")
}

const OUTSIDE: &str = "  - {name: x, type: u8, from: avalon_st, to: {kernel: p, port: i}}
  - {name: y, type: u8, from: {kernel: q, port: o}, to: csr}";
const SEND: &str = "send: {pipe: x, data: [1, 2, 3, 4, 5, 6, 7, 8, 9]}";
const EXPECT: &str = "expect: {pipe: y, data: [1, 2, 3, 4, 5, 6, 7, 8, 9]}";

#[test]
fn of_two_kernels_that_share_a_module_the_wrong_one_is_named() {
    let steps = format!("{SEND}, launch: p, launch: q, {EXPECT}");
    sim_chain(1, OUTSIDE, &steps).exits(0);
    sim_chain(2, OUTSIDE, &steps).exits(1).says("kernel `q` states `latency: 2`");
}

#[test]
fn a_hang_is_explained_from_what_the_step_waits_for() {
    let ring = "  - {name: back, type: u8, from: {kernel: q, port: o}, to: {kernel: p, port: i}}";
    let cases = [
        (
            OUTSIDE,
            format!("{SEND}, launch: p, launch: q, wait: q"),
            "raise the `min_capacity` of pipe `y`",
            true,
        ),
        (
            OUTSIDE,
            format!("{SEND}, launch: p, wait: p"),
            "launch kernel `q` sooner, or raise",
            true,
        ),
        (OUTSIDE, format!("{SEND}, launch: p, {EXPECT}"), "help: kernel `q` is idle", false),
        (OUTSIDE, format!("launch: p, launch: q, {EXPECT}"), "help: pipe `x` is empty", false),
        (ring, "launch: p, launch: q, wait: p".into(), "one of them must send first", true),
    ];
    for (pipes, steps, words, is_deadlock) in cases {
        let run = sim_chain(1, pipes, &steps).exits(1).says(words).never_says("`latency`");
        assert_eq!(run.text.contains("deadlock"), is_deadlock, "{}", run.text);
    }
}
