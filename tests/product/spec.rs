//! Reading specs: the wrong ones, and right ones in unusual dress.

use std::fs;

use crate::project::{Project, files_in};

/// To cover a new message, add a line to a file in `faults/`, and review the snapshot.
#[test]
fn every_fault_is_located_and_explained_and_nothing_is_written() {
    for path in files_in("tests/product/faults", "yaml") {
        let project = Project::new();
        project.write("spec.yaml", fs::read(&path).unwrap());
        let checked = project.run("check spec.yaml").exits(1);
        insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), checked.text);
        for command in ["generate", "map", "sim", "lint"] {
            assert_eq!(project.run(&format!("{command} spec.yaml")).exits(1).text, checked.text);
        }
        assert!(!project.path("generated").exists());
    }
}

#[test]
fn what_is_not_a_spec_is_refused_with_its_cause() {
    let bomb: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)))
        .collect();
    let cases: [(Vec<u8>, &str, &str); 10] = [
        ("".into(), "1:1", "expected a spec, found nothing"),
        ("name: t\n".into(), "1:7", "holds nothing"),
        ("name: t\nkernels:\n\t- name: k\n".into(), "3:2", "tabs"),
        ("name: t\npipes: [{name: é, \"\n".into(), "2:19", "cannot read the YAML"),
        ("name: a\nname: b\n".into(), "2:1", "duplicate"),
        ("name: a\n---\nname: b\n".into(), "3:1", "a file of its own"),
        (b"name: t\n# caf\xe9\n".into(), "2:6", "not UTF-8"),
        (format!("a0: &a0 [1]\n{bomb}").into(), "", "past its limits"),
        ("[".repeat(200_000).into(), "1:", "limit"),
        ("#".repeat(17 << 20).into(), "", "limit of 16 MiB"),
    ];
    for (content, place, words) in cases {
        let run = Project::new().write("spec.yaml", content).run("check spec.yaml").exits(1);
        let run =
            run.says(format!("spec.yaml:{place}").trim_end_matches(':')).says(words).says("help:");
        assert!(run.text.len() < 1000);
    }
    Project::new()
        .run("check absent.yaml")
        .exits(1)
        .says("cannot read the spec")
        .says("absent.yaml");
}

#[test]
fn a_spec_as_people_save_it_gives_the_same_output() {
    let project = Project::example("threshold");
    project.run("generate threshold.yaml").exits(0);
    let clean = project.read("threshold.yaml");
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let defaults = "csr: {version: 5, bus: avalon_mm, data_width: 0x40, readback: False, readback_ram: true}\nglobals:\n";
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        utf16(&clean),
        format!("---\n{clean}{defaults}...\n").into(),
        clean.replace("min_capacity: 16", "min_capacity: 0x1_0\n    description:").into(),
        clean.replace("[threshold.v]", ".\\threshold.v").into(),
        clean
            .replace("    type: u8\n", "    <<: &byte {type: u8}\n")
            .replace("clipped, type: u8", "clipped, <<: *byte")
            .into(),
    ];
    project.write("threshold.v", utf16(&project.read("threshold.v").replace('\n', "\r\n")));
    for variant in variants {
        project
            .write("threshold.yaml", variant)
            .run("generate --check --verify threshold.yaml")
            .exits(0)
            .says("2 passed");
    }
}

#[test]
fn a_high_ready_latency_is_only_a_warning() {
    let spec = "{name: t, pipes: [{name: p, type: u8, from: avalon_st, to: {protocol: avalon_st, ready_latency: 27}}]}";
    Project::new()
        .write("t.yaml", spec)
        .run("check t.yaml")
        .exits(0)
        .says("warning: ready latency 27")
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
fn a_wire_gives_way_to_a_port_of_its_name() {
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
