//! Reading specs, data and kernels with unusual encodings, line ends and YAML syntax.

use crate::project::Project;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A text as each kind of editor saves it.
fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r").into(),
        utf16(&windows),
        utf16(text).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect(),
        windows.into(),
    ]
}

#[test]
fn a_spec_as_people_save_it_gives_the_same_output() {
    let project = Project::example("threshold");
    project.run("generate threshold.yaml").exits(0);
    let clean = project.read("threshold.yaml");
    let defaults = "csr: {version: 5, bus: avalon_mm, data_width: 0x40, readback: False, readback_ram: true}\nglobals:\n";
    let variants: [Vec<u8>; 6] = [
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
        format!("---\n{clean}---\n# the end\n").into(),
        format!("---\n{clean}{defaults}...\n").into(),
        clean.replace("min_capacity: 16", "min_capacity: 0x1_0\n    description:").into(),
        clean.replace("[threshold.v]", ".\\threshold.v").into(),
        clean
            .replace("    type: u8\n", "    <<: &byte {type: u8}\n")
            .replace("clipped, type: u8", "clipped, <<: *byte")
            .into(),
    ];
    project.write("threshold.v", utf16(&project.read("threshold.v").replace('\n', "\r\n")));
    for variant in variants.into_iter().chain(as_saved(&clean)) {
        project
            .write("threshold.yaml", variant)
            .run("generate --check --verify threshold.yaml")
            .exits(0)
            .says("2 passed");
    }
}

fn check_kernel_and_data_as_saved(project: Project, engine: &str) {
    let spec = r"
name: t
kernels: [{name: k, control: autorun, sources: mes sources\noyau é.v, description: Déjà vu.}]
pipes: [{name: x, type: u8, from: avalon_st, to: k}, {name: y, type: u8, from: k, to: avalon_st}]
tests: [{name: a, steps: [send: {pipe: x, file: 'données\à lire.HEX'}, expect: {pipe: y, data: [4, 19]}]}]";
    let kernel = "// Ajoute un décalage.
`include \"inc/offset.vh\"
module k (input clock, resetn, input [7:0] x_data, input x_valid, output x_ready,
          output [7:0] y_data, output y_valid, input y_ready);
  assign {y_data, y_valid, x_ready} = {x_data + `OFFSET, x_valid, y_ready};
endmodule
";
    let files = [
        ("mes sources/noyau é.v", as_saved(kernel)),
        ("mes sources/inc/offset.vh", as_saved("// µ\n`define OFFSET \\\n  8'd3\n")),
        ("données/à lire.HEX", as_saved("// µ\n01\n10\n")),
    ];
    project.write("t.yaml", spec);
    for form in 0..files[0].1.len() {
        for (name, forms) in &files {
            project.write(name, &forms[form]);
        }
        project.run(&format!("sim t.yaml --cycles 1 --engine {engine}")).exits(0).says("1 passed");
    }
}

#[test]
fn kernels_and_data_are_read_as_people_save_them() {
    check_kernel_and_data_as_saved(Project::new(), "embedded");
}

#[test]
#[ignore = "needs verilator"]
fn verilator_gets_kernels_as_people_save_them() {
    check_kernel_and_data_as_saved(Project::new().with_tools(), "verilator");
}

#[test]
fn a_high_ready_latency_is_only_a_warning() {
    let spec = "{name: t, pipes: [{name: p, type: u8, from: avalon_st, to: {protocol: avalon_st, ready_latency: 27}}]}";
    Project::new()
        .write("t.yaml", spec)
        .run("check t.yaml")
        .exits(0)
        .says("warning[W301]: ready latency 27")
        .says("t.yaml:1:97");
}

#[test]
fn a_description_stays_a_comment() {
    let spec = "{name: t, kernels: [{name: k, description: \"a\\rendmodule\\n synthesis translate_off\\u2028b\\0\"}]}";
    let project = Project::new();
    project.write("t.yaml", spec).run("generate t.yaml -o out").exits(0);
    let comment = "  // Kernel k.\n  // | a endmodule\n  // |  synthesis translate_off b\n";
    assert!(project.read("out/rtl/t_shell.v").contains(comment));
}

#[test]
fn a_wire_is_renamed_if_a_port_has_its_name() {
    let spec = "
name: t
kernels: [{name: k, args: [{name: a_push, type: u8}]}]
pipes: [{name: k_k_arg_a, type: u8, from: {protocol: avalon_st, ready_latency: 1}, to: k}]";
    Project::new().write("t.yaml", spec).run("sim t.yaml").exits(0);
}

#[test]
fn wrong_usage_is_exit_2() {
    let project = Project::example("adder");
    for arguments in [
        "",
        "check",
        "frobnicate adder.yaml",
        "sim adder.yaml --engine other",
        "sim adder.yaml adder.yaml --vcd w.vcd",
        "generate adder.yaml --check --force",
    ] {
        project.run(arguments).exits(2);
    }
}

#[test]
fn a_tag_that_would_be_dropped_is_refused_with_a_fix() {
    let project = Project::case("yaml-tag");
    let run = project.run("sim t.yaml").exits(1).says("t.yaml:2:").says("t.yaml:6:31");
    assert_eq!(run.text.matches("error[E009]").count(), 3);
    run.says("remove `!range` and write out the value").says("put the value in quotes");
    project.edit("t.yaml", "!range ", "").edit("t.yaml", "!include p.md", "'!include p.md'");
    project.run("sim t.yaml --cycles 1").exits(0);

    let with = |head: &str, description: &str| {
        let spec = format!(
            "{head}---\nname: t\nglobals: [{{name: g, type: u8, description: {description}}}]"
        );
        project.write("t.yaml", spec).run("check t.yaml")
    };
    for tagged in
        ["!!set {a}", "!!timestamp 2001-01-01", "!<x> a", "&a !b c", "!str a", "!!python/name:a b"]
    {
        with("", tagged).exits(1).says("error[E009]");
    }
    with("%TAG !! tag:example.com,2000:\n", "!!str a").exits(1).says("error[E009]");
    with("", "a !b").exits(0);
}

#[test]
fn standard_tags_are_accepted() {
    let spec = "!!map
name: !!str Null
globals: !!seq
  - &g {name: ! a, type: !<tag:yaml.org,2002:str> u8, init: !!int 0x10, description: !!binary aGVsbG8=}
  - {!!merge <<: *g, name: b, type: f32, init: !!float 1.5, description: !!null ~}
  - {name: c, type: bool, init: !!bool true}
tests: [{name: t, steps: [get: {global: a, expect: 16}, get: {global: b, expect: 1.5}, get: {global: c, expect: 1}]}]";
    let project = Project::new();
    project.write("t.yaml", spec).run("generate t.yaml -o out --verify").exits(0).says("1 passed");
    assert!(project.read("out/Null.json").contains("hello"));
}
