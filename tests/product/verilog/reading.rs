//! Verilog that cannot be read, does not fit, or includes the wrong file stops every command.

use std::fs;

use cragen::Design;

use crate::project::Project;

const COMMANDS: [&str; 3] = ["check", "generate", "sim --cycles 1"];

#[track_caller]
fn refused(project: &Project, spec: &str, words: &[&str]) {
    for command in COMMANDS {
        let run = project.run(&format!("{command} {spec}")).exits(1);
        words.iter().fold(run, |run, words| run.says(words));
    }
    assert!(!project.path("generated").exists());
}

#[track_caller]
fn accepted(project: &Project, spec: &str) {
    for command in COMMANDS {
        project.run(&format!("{command} {spec}")).exits(0).never_says("warning");
    }
    fs::remove_dir_all(project.path("generated")).unwrap();
}

#[test]
fn a_kernel_that_cannot_be_read_is_refused_until_it_is_fixed_or_waived() {
    let project = Project::case("broken-kernel");
    refused(
        &project,
        "t.yaml",
        &["error[E605]", "k.v:3:3", "add `check_ports: false` to kernel `k`"],
    );
    accepted(project.edit("t.yaml", "name: k,", "name: k, check_ports: false,"), "t.yaml");
    let project = Project::case("broken-kernel");
    accepted(project.edit("k.v", "reg running ", "reg running;"), "t.yaml");
}

#[test]
fn a_waived_kernel_hides_no_other() {
    let project = Project::case("port-mismatch");
    project.write("secret.v", "module secret; `pragma protect begin_protected\n@#!? endmodule");
    project.edit(
        "t.yaml",
        "kernels: [",
        "kernels: [{name: secret, sources: secret.v, check_ports: false}, ",
    );
    project.run("check t.yaml").exits(1).says("error[E603]").never_says("secret");
}

#[test]
fn a_mismatched_port_is_refused_until_the_suggested_fix_is_made() {
    let project = Project::case("port-mismatch");
    refused(&project, "t.yaml", &["error[E603]", "declare `input wire [11:0] arg_limit`"]);
    let generate = || Design::load(project.path("t.yaml")).unwrap().generate(project.path("out"));
    assert!(generate().unwrap_err().to_string().contains("error[E603]"));
    assert!(!project.path("out").exists());

    project.edit("k.v", "input wire [7:0] arg_limit", "input wire [11:0] arg_limit");
    accepted(&project, "t.yaml");
    generate().unwrap();
}

#[test]
fn an_edited_stub_is_listed_only_while_it_fits_and_is_never_lost() {
    let (project, stub) = (Project::new(), "out/stubs/k.v");
    project.write("t.yaml", "{name: t, kernels: [{name: k, args: [{name: a, type: u8}]}]}");
    project.run("generate t.yaml -o out").exits(0);
    project.edit(stub, "endmodule", "// my work\nendmodule").run("generate t.yaml -o out").exits(0);

    project.edit("t.yaml", "u8", "u9");
    let run = project.run("generate t.yaml -o out --force").exits(0);
    run.says("declare `input wire [8:0] arg_a`").says("move it away to get a new one");
    let lists = || {
        ["t.f", "t.qip", "t.core", "t_hw.tcl"]
            .map(|list| project.read(&format!("out/{list}")).contains("stubs/k.v"))
    };
    assert_eq!(lists(), [false; 4]);
    project.edit(stub, "[7:0] arg_a", "[8:0] arg_a");
    project.run("generate t.yaml -o out").exits(0).never_says("warning");
    assert_eq!(lists(), [true; 4]);

    project.edit("t.yaml", "u9", "u10");
    fs::rename(project.path(stub), project.path("mine.v")).unwrap();
    project.run("generate t.yaml -o out").exits(0);
    assert!(
        project.read(stub).contains("[9:0] arg_a") && project.read("mine.v").contains("my work")
    );
}

#[test]
fn an_include_of_the_wrong_file_is_refused_until_the_suggested_fix_is_made() {
    let cases =
        [("direct.yaml", "b", "b.v", "b_defs.vh"), ("nested.yaml", "c", "top.vh", "top_defs.vh")];
    for (spec, folder, includer, fresh) in cases {
        let project = Project::case("wrong-include");
        let message = format!("error[E606]: this includes `a/defs.vh`, and not `{folder}/defs.vh`");
        let help =
            format!("rename `{folder}/defs.vh` to `{folder}/{fresh}`, and write \"{fresh}\"");
        refused(&project, spec, &[&message, &help]);
        let [old, new] = ["defs.vh", fresh].map(|name| project.path(&format!("{folder}/{name}")));
        fs::rename(old, new).unwrap();
        project.edit(&format!("{folder}/{includer}"), "defs.vh", fresh);
        accepted(project.edit(spec, "expect: 2", "expect: 7"), spec);
    }
}

#[test]
fn an_include_is_followed_through_macros_and_copies_but_not_comments() {
    let with = |include: &str| {
        let project = Project::case("wrong-include");
        project.edit("b/b.v", "`include \"defs.vh\"", include);
        for folder in ["a", "b"] {
            project.write(&format!("{folder}/same.vh"), "`include \"defs.vh\"\n");
        }
        project
    };
    for include in ["`define NAME \"defs.vh\"\n`include `NAME", "`include \"same.vh\""] {
        with(include).run("check direct.yaml").exits(1).says("and not `b/defs.vh`");
    }
    accepted(&with("/*\n`include \"defs.vh\"\n*/ `define GAIN 2"), "direct.yaml");
    accepted(with("`include \"same.vh\"").edit("b/defs.vh", "7", "2"), "direct.yaml");
}

#[test]
fn vhdl_is_not_read_and_a_vendor_cell_stops_only_sim() {
    let project = Project::case("port-mismatch");
    project.write("core.vhd", "entity core is end entity; -- `include \"x\" isn't Verilog");
    project.write("t.yaml", "{name: t, kernels: [{name: core, sources: core.vhd}]}");
    accepted(&project, "t.yaml");

    project.edit("k.v", "endmodule", "altsyncram ram (.clock0(clock)); endmodule").write(
        "t.yaml",
        "{name: t, kernels: [{name: k, sources: [k.v, core.vhd], args: [{name: limit, type: u9}]}],
          tests: [{name: runs, steps: [launch: {kernel: k, args: {limit: 1}}, wait: k]}]}",
    );
    refused(&project, "t.yaml", &["error[E603]"]);
    project.edit("t.yaml", "u9", "u8").run("generate t.yaml").exits(0).never_says("warning");
    project
        .run("sim t.yaml --cycles 1")
        .exits(1)
        .says("`altsyncram`")
        .says("neither engine reads VHDL");
}

#[test]
#[ignore = "needs verilator"]
fn verilator_reads_what_the_front_end_cannot_and_its_ports_are_checked() {
    let broken = Project::case("broken-kernel").with_tools();
    refused(&broken, "t.yaml", &["error[E605]", "Verilator cannot read it either"]);

    let project = Project::case("port-mismatch");
    project.edit("k.v", "[7:0]", "[`ifdef VERILATOR 7 `endif :0]");
    project.edit(
        "k.v",
        "endmodule",
        "altsyncram #(.kind(\"a;b\")) ram (.clock0(clock)); endmodule",
    );
    project.run("check t.yaml").exits(1).says("error[E605]").says("is not installed");
    let project = project.with_tools();
    refused(&project, "t.yaml", &["error[E603]", "has 8 bits"]);
    accepted(project.edit("t.yaml", "u12", "u8"), "t.yaml");
    project
        .edit("k.v", "arg_limit", "arg_limit [2]")
        .run("check t.yaml")
        .exits(1)
        .says("unpacked array");
}

#[test]
#[ignore = "needs verilator"]
fn an_unpacked_struct_does_not_pass_for_a_port_of_one_bit() {
    let project = Project::new().with_tools();
    project.write("t.yaml", "{name: t, kernels: [{name: k, sources: k.sv}]}");
    // Only Verilator reads the header, since the front end does not define that macro.
    let with_start = |ty: &str| {
        let kernel = format!(
            "typedef {ty} start_t;
             module k (input clock, resetn, input start_t start, output [`ifdef VERILATOR 0 `endif :0] done);
               assign done = start.go;
             endmodule"
        );
        project.write("k.sv", kernel)
    };
    let refusal = ["port `start` is not a vector of bits"];
    refused(with_start("struct { logic go; logic [7:0] mode; }"), "t.yaml", &refusal);
    accepted(with_start("struct packed { logic go; }"), "t.yaml");
}

#[test]
#[ignore = "needs verilator"]
fn an_extra_port_that_is_not_a_vector_is_refused() {
    for port in ["input real gain", "input string gain"] {
        let project = Project::new().with_tools();
        let kernel =
            format!("module k (input clock, resetn, start, output done, {port}); endmodule");
        project
            .write("k.sv", kernel)
            .write("t.yaml", "{name: t, kernels: [{name: k, sources: k.sv}]}");
        refused(&project, "t.yaml", &["port `gain` is not a vector of bits"]);
    }
}
