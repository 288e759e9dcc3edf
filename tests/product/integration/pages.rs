//! Runs the commands and scripts in the tutorial, and in the pages on project files and linting.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use super::Output;
use crate::project::{Project, Run, repository};

/// The text of each block of one page that is fenced as this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    let blocks = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let blocks = Vec::from_iter(blocks.map(str::to_owned));
    assert!(!blocks.is_empty(), "{page} has no {language} block");
    blocks
}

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
#[ignore = "needs verilator, iverilog, fusesoc and make"]
fn the_commands_for_project_files_work() {
    let project = Project::example("adder");
    project.run("generate adder.yaml").exits(0);
    shell(&project, &blocks("reference/output.md", "sh").concat()).exits(0);
    assert!(project.path("adder_ip.vvp").exists());
}

#[test]
#[ignore = "needs verilator, iverilog, yosys, fusesoc, make and g++"]
fn each_check_for_ci_passes_and_fails_when_the_page_says() {
    let project = Project::example("threshold");
    project.run("generate threshold.yaml").exits(0);
    let checks = blocks("guide/testing.md", "sh");
    let [current, shell_only, verilator, fusesoc, icarus] = &checks[..] else {
        panic!("{checks:?}")
    };
    let workflow = blocks("guide/testing.md", "yml").concat();
    let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("- run: "));
    for script in steps.chain([fusesoc.as_str(), icarus]) {
        shell(&project, script).exits(0);
    }

    project.edit("threshold.v", "> arg_limit", "> arg_limit[3:0]");
    for check in [current, shell_only] {
        shell(&project, check).exits(0);
    }
    for check in [verilator, fusesoc] {
        shell(&project, check).exits(1).says("%Warning-WIDTH");
    }
    project.write("waivers.vlt", blocks("guide/testing.md", "vlt").concat());
    shell(&project, &verilator.replace("-F", "waivers.vlt -F")).exits(0);
    project.edit("threshold.v", "arg_limit[3:0]", "arg_limit[9:2]");
    shell(&project, icarus).exits(1).says("warning");
    project.edit("threshold.yaml", "min_capacity: 16", "min_capacity: 64");
    shell(&project, current).exits(1).says("differs");
}

/// A project as it stands before the tutorial's step 4, with its scripts.
fn tutorial() -> Project {
    let project = Project::new();
    let scripts = blocks("guide/fpga-project.md", "tcl");
    project.write("total.yaml", &blocks("guide/fpga-project.md", "yaml")[0]);
    project.write("total.v", &blocks("guide/fpga-project.md", "verilog")[0]);
    project.write("system.tcl", &scripts[0]).write("run.tcl", &scripts[1]);
    project
}

/// Those commands of the tutorial that start with this.
fn tutorial_commands(start: &str) -> Vec<String> {
    let block =
        blocks("guide/fpga-project.md", "sh").into_iter().find(|block| block.starts_with(start));
    block.unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn the_tutorial_starts_from_nothing() {
    let [init, cd, sim] = &tutorial_commands("cragen init")[..] else { panic!() };
    let project = Project::new();
    project.run(init.strip_prefix("cragen").unwrap()).exits(0);
    let folder = project.path(cd.strip_prefix("cd ").unwrap());
    Run::of(project.command(sim.strip_prefix("cragen").unwrap()).current_dir(folder)).exits(0);
}

#[test]
#[ignore = "needs tclsh"]
fn the_tutorials_system_joins_interfaces_that_exist() {
    let project = tutorial();
    for command in tutorial_commands("cragen sim") {
        project.run(command.strip_prefix("cragen").unwrap()).exits(0).never_says("skipped");
    }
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
fn the_tutorials_top_resets_the_system_with_no_press_of_the_button() {
    let project = tutorial();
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
    project.write("tb.v", bench).write("top.v", &blocks("guide/fpga-project.md", "verilog")[1]);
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
fn the_tutorials_console_script_gets_its_sum_from_the_verilog() {
    let project = tutorial();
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
