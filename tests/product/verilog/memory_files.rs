//! `$readmemh` and `$readmemb` find their files from any working folder.

use std::fs;

use super::{case_for, sim};
use crate::project::{Project, Run};

/// The sum of four tables, which are named in four ways.
const LOADS: &str = r#"
  `define BITS "bits.mem"
  reg [7:0] bits [0:3];
  initial $readmemb(`BITS, bits);
  wire [7:0] given, built;
  rom #("given.hex") first (index_data, given);
  rom #({"of_", "lib.hex"}) second (index_data, built);
  assign value_data = rom[index_data] + bits[index_data] + given + built;"#;

const ROM: &str = "module rom #(parameter [8*20-1:0] FILE = 0) (input [1:0] index, output [7:0] value);
                     reg [7:0] words [0:3]; initial $readmemh(FILE, words, 0, 3); assign value = words[index];
                   endmodule";

fn tables_are_found(engine: &str) {
    let project = case_for(engine, "readmemh");
    project.edit("ip/lut.v", "  assign value_data = rom[index_data];", LOADS);
    project.edit("ip/t.yaml", "table.hex]", "table.hex, ../lib/rom.v, tables/bits.mem]");
    project.edit("ip/t.yaml", "[0x11, 0x44]", "[0x18, 0x4b]").write("lib/rom.v", ROM);
    project.write("ip/tables/bits.mem", "1 0 0 1").write("ip/given.hex", "2 0 0 2");
    project.write("lib/of_lib.hex", "4 0 0 4");
    // These decoys, in the working folder and next to other sources, must not be picked.
    for decoy in
        ["table.hex", "bits.mem", "given.hex", "of_lib.hex", "ip/of_lib.hex", "lib/table.hex"]
    {
        project.write(decoy, "0 0 0 0");
    }
    let run = || project.run(&sim(engine, "ip/t.yaml"));
    run().exits(0);
    Run::of(project.command(&sim(engine, "t.yaml")).current_dir(project.path("ip"))).exits(0);

    project.edit("ip/table.hex", "44", "45");
    run().exits(1).says("expected 75 (0x4b), got 76");
    fs::remove_file(project.path("ip/given.hex")).unwrap();
    run()
        .exits(1)
        .says("rom.v")
        .says("cannot find `given.hex` in this source's folder or among `sources`");
}

#[test]
fn tables_are_found_on_the_embedded_engine() {
    tables_are_found("embedded");
    Project::case("readmemh").run(&sim("embedded", "ip/t.yaml")).exits(0);
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn tables_are_found_on_verilator() {
    tables_are_found("verilator");
}

#[test]
fn a_table_elsewhere_must_be_listed_and_only_once() {
    let project = Project::case("readmemh");
    project.edit("ip/lut.v", "table.hex", "far.hex").write("far.hex", project.read("ip/table.hex"));
    let run = || project.run(&sim("embedded", "ip/t.yaml"));
    run().exits(1).says("list its path under `sources`");
    project.edit("ip/t.yaml", "table.hex", "../far.hex");
    run().exits(0);
    project.write("ip/x/far.hex", "0").edit("ip/t.yaml", "../far.hex", "../far.hex, x/far.hex");
    run().exits(1).says("`far.hex` could be `ip/../far.hex` or `ip/x/far.hex`");
}

#[test]
fn the_project_files_list_a_mem_as_data() {
    let project = Project::case("readmemh");
    project.write("ip/t.mem", "00").edit("ip/t.yaml", "table.hex", "t.mem");
    project.run("generate ip/t.yaml -o out").exits(0);
    for (file, kind) in
        [("lut_ip.qip", "MISC_FILE"), ("lut_ip_hw.tcl", "OTHER"), ("lut_ip.core", "file_type: mem")]
    {
        let text = project.read(&format!("out/{file}"));
        assert!(text.lines().any(|line| line.contains("t.mem") && line.contains(kind)), "{text}");
    }
    assert!(!project.read("out/lut_ip.f").lines().any(|line| line == "../ip/t.mem"));
}

#[test]
fn the_project_files_list_a_table_that_only_the_verilog_names() {
    let project = Project::case("readmemh");
    for sources in ["lut.v, table.hex", "lut.v"] {
        project.edit("ip/t.yaml", "lut.v, table.hex", sources);
        project.run("generate ip/t.yaml -o out").exits(0);
        assert_eq!(project.read("out/lut_ip.qip").matches("ip/table.hex").count(), 1, "{sources}");
    }
}
