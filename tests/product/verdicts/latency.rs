//! A cluster whose module's latency differs from the spec's.

use super::{Row, check_rows, row};
use crate::project::Project;

#[test]
fn constant_inputs_do_not_hide_a_wrong_latency() {
    let project = Project::case("cluster-latency");
    let sim = |spec: &str| project.run(&format!("sim {spec} --cycles 1"));
    for spec in ["long.yaml", "far.yaml"] {
        sim(spec).exits(1).says("error[E512]").says("`y_data` of module `gain` has `latency: 2`");
    }
    project.edit("far.yaml", "latency: 20", "latency: 2");
    let print = "always @(posedge clock) if (item_valid) $display(\"took\");\nendmodule";
    project.edit("gain.v", "endmodule", print);
    assert_eq!(sim("far.yaml").exits(0).text.matches("took").count(), 2);
}

/// Each has a latency of 3, if any, and gives 6 for a first item of 5.
const MODULES: [(&str, &str); 9] = [
    ("plain", "a <= i_data + 1; b <= a; o_data <= b;"),
    ("held", "if (item_valid) a <= i_data + 1; b <= a; o_data <= b;"),
    ("sum", "if (item_valid) a <= a + i_data; b <= a + 1; o_data <= b;"),
    ("peak", "if (item_valid && i_data > a) a <= i_data; b <= a + 1; o_data <= b;"),
    ("rare", "if (item_valid) a <= i_data == 5 ? 6 : 0; b <= a; o_data <= b;"),
    ("even", "a <= i_data == 5 || i_data == ~8'd5 ? 6 : 0; b <= a; o_data <= b;"),
    ("stamp", "t <= t + 1; a <= i_data == 5 ? 6 : t; b <= a; o_data <= b;"),
    (
        "picky",
        "if (item_valid && i_data > 9) $fatal(1, \"big\"); if (item_valid) a <= i_data + 1; b <= a; o_data <= b;",
    ),
    ("skewed", "a <= i_data; b <= a; o_data <= b / 5 + a;"),
];

/// Each cluster is its module, the keys of `cluster`, its protocol, and its failure message.
fn check_clusters(project: Project, options: &str, clusters: &[(&str, &str, &str, &str)]) {
    let module = |(name, body): (&str, &str)| {
        format!(
            "module {name}(input clock, resetn, enable, item_valid, input [7:0] i_data, output reg [7:0] o_data);
               reg [7:0] a, b, t;
               always @(posedge clock) if (!resetn) {{a, b, t, o_data}} <= 0; else if (enable) begin {body} end
             endmodule\n"
        )
    };
    let deaf = module(("deaf", MODULES[1].1)).replace("if (enable)", "");
    project.write("k.v", MODULES.map(module).concat() + &deaf);
    let (mut kernels, mut pipes, mut rows) = (String::new(), String::new(), Vec::<Row>::new());
    for (index, &(module, keys, end, words)) in clusters.iter().enumerate() {
        let (k, has_runs) = (format!("k{index}"), keys.contains("iterations"));
        let control = if has_runs { "csr" } else { "autorun" };
        kernels += &format!(
            "  - {{name: {k}, module: {module}, sources: k.v, control: {control}, cluster: {{{keys}}}}}\n"
        );
        pipes += &format!(
            "  - {{name: {k}_x, type: u8, from: {end}, to: {{kernel: {k}, port: i}}}}\n  \
               - {{name: {k}_y, type: u8, from: {{kernel: {k}, port: o}}, to: {end}}}\n"
        );
        let launch = if has_runs { format!("launch: {k}, ") } else { String::new() };
        let steps =
            format!("{launch}send: {{pipe: {k}_x, data: 5}}, expect: {{pipe: {k}_y, data: 6}}");
        let steps = if keys.contains("iterations: 2") {
            steps.replace("data: 5", "data: [5, 5]").replace("data: 6", "data: [6, 6]")
        } else {
            steps
        };
        let named = format!("kernel `{k}`");
        rows.push(if words.is_empty() { row(&steps, &[]) } else { row(&steps, &[&named, words]) });
    }
    check_rows(&project, &format!("name: t\nkernels:\n{kernels}pipes:\n{pipes}"), options, &rows);
}

const REAL: &str = "has `latency: 3`";

#[test]
fn one_item_is_enough_to_show_a_wrong_latency() {
    let mut clusters = Vec::new();
    for module in ["plain", "held", "sum", "peak", "rare", "even"] {
        clusters.extend([
            (module, "latency: 3", "csr", ""),
            (module, "latency: 3, stall_enable: true", "avalon_st", ""),
            (module, "latency: 4", "csr", REAL),
            (module, "latency: 40, stall_enable: true", "axi_stream", REAL),
            (module, "latency: 2", "csr", REAL),
            (module, "latency: 1", "avalon_st", REAL),
        ]);
    }
    clusters.extend([
        // Its assertion would stop it on random items.
        ("picky", "latency: 3", "csr", ""),
        ("picky", "latency: 4", "csr", REAL),
        // Its results depend on time, which is not a wrong latency.
        ("stamp", "latency: 3", "csr", ""),
        ("stamp", "latency: 4", "csr", "depends on the inputs between items"),
        ("skewed", "latency: 3", "csr", "depends on the inputs between items"),
        ("deaf", "latency: 3", "csr", ""),
        ("deaf", "latency: 3, stall_enable: true", "csr", "seems to ignore `enable`"),
        // Items of different runs never meet, so a result that is held can be taken late.
        ("held", "latency: 5, iterations: 1", "csr", ""),
        ("deaf", "latency: 3, iterations: 1, stall_enable: true", "csr", ""),
        ("sum", "latency: 400", "csr", REAL),
        ("peak", "latency: 400", "csr", REAL),
        ("held", "latency: 50, iterations: 2", "csr", REAL),
        ("held", "latency: 3, iterations: 2", "csr", ""),
        ("plain", "latency: 5, iterations: 1", "csr", REAL),
    ]);
    for clusters in clusters.chunks(10) {
        check_clusters(Project::new(), "--seed 7", clusters);
    }
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_shows_a_wrong_latency_too() {
    let clusters = [
        ("sum", "latency: 3", "csr", ""),
        ("sum", "latency: 4", "csr", REAL),
        ("plain", "latency: 2", "csr", REAL),
        ("plain", "latency: 20", "csr", REAL),
    ];
    check_clusters(Project::new().with_tools(), "--engine verilator", &clusters);
}

#[test]
fn every_output_is_measured_under_every_setting() {
    let kernel = "module two(input clock, resetn, enable, item_valid, input [7:0] arg_gain, x_data,
                             output reg [7:0] y_data, z_data);
                    reg [7:0] x;
                    always @(posedge clock) if (enable) begin
                      if (item_valid) x <= x_data;
                      y_data <= x;
                      if (item_valid) z_data <= x_data * arg_gain;
                    end
                  endmodule";
    let design = "name: t
kernels: [{name: two, sources: k.v, control: autorun, args: [{name: gain, type: u8}], cluster: {latency: 2}}]
pipes: [{name: x, type: u8, from: csr, to: two}, {name: y, type: u8, from: two, to: csr}, {name: z, type: u8, from: two, to: csr}]";
    let item = |gain: u32| {
        format!(
            "launch: {{kernel: two, args: {{gain: {gain}}}}}, send: {{pipe: x, data: 1}}, \
             expect: {{pipe: y, data: 1}}, expect: {{pipe: z, data: {gain}}}"
        )
    };
    let steps = format!("{}, {}", item(0), item(3));
    let project = Project::new();
    project.write("k.v", kernel);
    check_rows(
        &project,
        design,
        "",
        &[row(&steps, &["`z_data` of module `two` has `latency: 1`"])],
    );
    project.edit("k.v", "if (item_valid) z_data <= x_data", "z_data <= x");
    check_rows(&project, design, "", &[row(&steps, &[])]);
}

#[test]
#[ignore = "needs Verilator"]
fn a_module_that_only_verilator_reads_is_measured_there() {
    let project = Project::case("cluster-latency").with_tools();
    let more = "  string word = \"took\";
      always @(posedge clock) if (item_valid) begin $display(\"%s %0d\", word, x_data); assert (x_data < 9); end
      endmodule";
    project.edit("gain.v", "endmodule", more);
    let run = project.run("sim long.yaml --cycles 1").exits(1).says("has `latency: 2`");
    assert_eq!(run.text.matches("took ").count(), 2, "{}", run.text);
}
