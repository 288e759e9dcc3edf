//! A kernel's `parameters`, `defines` and `include_dirs` reach every tool, through each project file.

use super::component::ports_equal_the_verilogs;
use super::{Output, facts};
use crate::project::{Project, Run};

const SPEC: &str = r#"
name: t
csr: {errors: true}
kernels:
  - name: k
    sources: [rtl/k.sv, rtl/part.v]
    include_dirs: [headers]
    parameters: {DEPTH: 0x10, TITLE: 'a "b" $c [d]', TABLE: table.hex}
    defines: {WIDTH: 12, MODE: fast, SUM: (2 + 3), TEXT: '"$x [y] \"z\""', MASK: 8'hF0, EMPTY: }
    connect: {pad: export, y: export}
"#;

/// Each module elaborates only if all that the spec sets has arrived.
const KERNEL: &str = r#"`define HEADER "limit.vh"
`include `HEADER
module k #(parameter DEPTH = 1, parameter TITLE = "", parameter TABLE = "") (
  input logic clock, input logic start, output logic done, inout wire pad, output logic [`WIDTH-1:0] y
);
  localparam fast = 7;
  `EMPTY reg [`WIDTH-1:0] rom [0:1];
  initial $readmemh(TABLE, rom);
  always_ff @(posedge clock) y <= rom[start];
  assign done = start;
  part part();
  if (DEPTH != `LIMIT || TITLE != "a \"b\" $c [d]" || `MODE != 7 || `TEXT != "$x [y] \"z\"") missing a();
endmodule
"#;
const PART: &str = "module part;
  wire idle = 1'b0;
  generate if (`SUM * `WIDTH != 60 || `MASK != 240) begin : wrong missing a(); end endgenerate
endmodule
";

fn project() -> Project {
    let project = Project::new();
    project.write("t.yaml", SPEC).write("rtl/k.sv", KERNEL).write("rtl/part.v", PART);
    project.write("headers/limit.vh", "`define LIMIT 16\n").write("rtl/table.hex", "123\nabc\n");
    project
}

#[test]
#[ignore = "needs tclsh, verilator, iverilog, fusesoc and make"]
fn the_lists_carry_them() {
    let project = project();
    let output = Output::new(&project, "t.yaml", "out");
    output.verilator(&[]).exits(0);
    output.icarus(&["-g2012"]).exits(0);
    output.fusesoc(&["--no-export"], &[]).exits(0);
    let text = output.quartus().exits(0).says("headers").says("table.hex").text;
    let macros =
        ["WIDTH=12", "MODE=fast", "SUM=(2 + 3)", r#"TEXT="$x [y] \"z\"""#, "MASK=8'hF0", "EMPTY"];
    assert_eq!(facts(&text, "VERILOG_MACRO").concat(), macros);

    project.edit("t.yaml", "(2 + 3)", "2 + 3");
    Output::new(&project, "t.yaml", "out").icarus(&["-g2012"]).says("missing");
}

#[test]
#[ignore = "needs tclsh, yosys and iverilog"]
fn each_file_of_the_component_has_them_when_it_is_compiled_alone() {
    let project = project();
    let output = Output::new(&project, "t.yaml", "out");
    let text = output.platform_designer().exits(0).says("k_pad\tBidir").text;
    let files = facts(&text, "file");
    let compiled =
        files.iter().filter(|file| file[0] == "SIM_VERILOG" && file[2].ends_with("VERILOG"));
    let mut icarus = output.tool("iverilog");
    // With `-u`, a macro does not reach the next file.
    icarus.args(["-u", "-g2012", "-t", "null", "-s", "t"]).args(compiled.map(|file| file[1]));
    Run::of(icarus.current_dir(output.gathered().join("SIM_VERILOG"))).exits(0);

    // That check has Yosys read the module at its defaults.
    project.write(
        "rtl/k.sv",
        KERNEL
            .replace("initial $readmemh(TABLE, rom);", "")
            .replace("missing a();", "assign pad = 1'b0;"),
    );
    ports_equal_the_verilogs(&Output::new(&project, "t.yaml", "out"));
}

#[test]
#[ignore = "needs yosys, verilator and iverilog"]
fn synthesis_and_the_linters_take_such_a_design() {
    let project = project().with_tools();
    project.run("synth t.yaml --kernels --family ice40 --no-clock-rate --no-modules").exits(0);
    project.run("lint t.yaml").exits(0).never_says("skipped");
}
