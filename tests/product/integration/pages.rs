//! Runs the commands and scripts in the docs that need outside tools.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use super::Output;
use crate::docs::{Page, guide};
use crate::project::{Project, Run, repository};

/// Runs lines of shell in the project, with `cragen` on `PATH`.
fn shell(project: &Project, script: &str) -> Run {
    let cragen = Path::new(env!("CARGO_BIN_EXE_cragen")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([cragen].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(project.path("")).env("PATH", path);
    command.env("CRAGEN_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("verilator cache"));
    Run::of(command.env("XDG_CACHE_HOME", project.path("home")))
}

#[test]
#[ignore = "needs iverilog"]
fn icarus_compiles_the_file_list() {
    let project = guide::project();
    project.run("generate total.yaml").exits(0);
    shell(&project, Page::read("docs/reference/output.md").block_with("sh", ".vvp")).exits(0);
    assert!(project.path("total_ip.vvp").exists());
}

#[test]
#[ignore = "needs verilator, iverilog, yosys, fusesoc, make and g++"]
fn each_check_for_ci_passes_and_fails_when_the_docs_say() {
    let project = guide::project();
    let [testing, output] = ["docs/guide/testing.md", "docs/reference/output.md"].map(Page::read);
    shell(&project, testing.block_with("sh", "cragen lint")).exits(0);
    let workflow = testing.block_with("yml", "jobs:").lines();
    let steps = Vec::from_iter(workflow.filter_map(|line| line.trim().strip_prefix("- run: ")));
    let [current, shell_only, verilator, sim] = steps[..] else { panic!("{steps:?}") };
    let [fusesoc, icarus] =
        ["fusesoc", "-Wall -t null"].map(|words| output.block_with("sh", words));
    for check in [current, shell_only, verilator, sim, fusesoc, icarus] {
        shell(&project, check).exits(0);
    }

    project.edit("total.v", "!= arg_count", "!= arg_count[3:0]");
    for check in [current, shell_only] {
        shell(&project, check).exits(0);
    }
    for check in [verilator, fusesoc] {
        shell(&project, check).exits(1).says("%Warning-WIDTH");
    }
    project.write("waivers.vlt", output.block_with("vlt", "lint_off"));
    shell(&project, &verilator.replace("-F", "waivers.vlt -F")).exits(0);
    project.edit("total.v", "arg_count[3:0]", "arg_count[9:2]");
    shell(&project, icarus).exits(1).says("warning");
    project.edit("total.yaml", "from: csr", "min_capacity: 64, from: csr");
    shell(&project, current).exits(1).says("differs");
}

#[test]
#[ignore = "needs tclsh"]
fn the_guides_system_joins_interfaces_that_exist() {
    let project = guide::project();
    let output = Output::new(&project, "total.yaml", "generated/total_ip");
    let build = || Run::of(output.tclsh("system.tcl", "_hw.tcl").arg("system.tcl"));
    build().exits(0).says("saved\tsystem.qsys");
    project.edit("system.tcl", "add_connection clk.clk_reset total.resetn", "");
    build().exits(1).says("nothing drives total.resetn");
    project.edit("system.tcl", "total.clock", "total.clk");
    build().exits(1).says("unknown interface clk");
}

#[test]
#[ignore = "needs iverilog"]
fn the_guides_top_resets_the_system_with_no_press_of_the_button() {
    let project = guide::project();
    let output = Output::new(&project, "total.yaml", "out");
    let bench = "
module system (input clk_clk, input reset_reset_n);
  total_ip total (.clock(clk_clk), .resetn(reset_reset_n));
endmodule
module tb;
  reg clock = 0;
  top top (.clock(clock), .button_n(1'b1));
  initial begin
    repeat (200) #1 clock = !clock;
    $display(\"reset %b, irq %b\", top.system.reset_reset_n, top.system.total.kernel_irqs);
  end
endmodule
";
    project.write("tb.v", bench);
    let run = || {
        let mut sh = output.tool("sh");
        Run::of(sh.args(["-c", "iverilog -s tb -o tb *.v out/rtl/*.v && vvp tb"])).exits(0)
    };
    run().says("reset 1, irq 0");
    project.edit("top.v", "(resetn)", "(button_n)");
    run().says("reset 1, irq x");
}

/// One access of a 32-bit Avalon-MM host, and then the data of two cycles later.
fn access(circuit: &mut Circuit, strobe: &str, address: u64, word: u64) -> Option<u64> {
    let model = circuit.model().clone();
    let port = |role: &str| model.port(&format!("csr_ring_root_avs_{role}")).unwrap();
    for (role, value) in
        [(strobe, 1), ("address", address / 4), ("writedata", word), ("byteenable", 15)]
    {
        circuit.set(port(role), value);
    }
    circuit.tick().unwrap();
    circuit.set(port(strobe), 0);
    circuit.tick().unwrap();
    circuit.settle().unwrap();
    assert_eq!(circuit.get(port("readdatavalid")), Some((strobe == "read").into()));
    circuit.get(port("readdata"))
}

#[test]
#[ignore = "needs tclsh"]
fn the_guides_console_script_gets_its_sum_from_the_verilog() {
    let project = guide::project();
    let output = Output::new(&project, "total.yaml", "generated/total_ip");
    let design = Design::load(project.path("total.yaml")).unwrap();
    let model = Model::of_design(&design, Engine::Embedded).unwrap();
    let mut circuit = Circuit::new(&model).unwrap();
    (0..2).for_each(|_| circuit.tick().unwrap());
    circuit.set(model.port("resetn").unwrap(), 1);

    let mut tclsh = output.tool("tclsh");
    tclsh.arg(repository().join("tests/platform_designer/console.tcl")).arg("run.tcl");
    let mut console = tclsh.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = console.stdin.take().unwrap();
    let mut printed = Vec::new();
    for line in BufReader::new(console.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let number = |text: &str| text.parse().unwrap();
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["read", address] => {
                let word = access(&mut circuit, "read", number(address), 0);
                writeln!(answers, "{}", word.unwrap()).unwrap();
            }
            ["write", address, word] => {
                access(&mut circuit, "write", number(address), number(word));
            }
            _ => printed.push(line),
        }
    }
    assert!(console.wait().unwrap().success());
    assert_eq!(printed, ["The sum is 42"]);
}
