//! Verilator, Icarus and Yosys: with them, and without.

use std::fs;
use std::process::Command;

use crate::project::{Project, Run, files_in, repository};

#[test]
fn a_missing_tool_is_exit_3_with_its_package() {
    let project = Project::example("adder");
    project.run("lint adder.yaml").exits(3).says("apt-get install verilator iverilog yosys");
    project
        .run("sim adder.yaml --engine verilator")
        .exits(3)
        .says("apt-get install verilator make g++");
}

#[test]
#[ignore = "needs verilator, iverilog and yosys"]
fn every_template_lints_clean_and_synthesises_with_no_latch() {
    let mut specs = files_in("specs", "yaml");
    specs.push(repository().join("tests/everything.yaml"));
    let small = Project::new();
    // The shapes that leave signals unused, or that a comment could turn into a directive.
    let shapes = [
        "{name: t, kernels: [name: verilator], csr: {finish_counter_bits: 32}}",
        "{name: t, kernels: [{name: synthesis, args: [{name: a, type: u3}, {name: b, type: u9}]}]}",
        "{name: t, pipes: [{name: p, type: bool, from: avalon_st, to: avalon_st}]}",
        "{name: t, kernels: [{name: arg, args: [{name: kernel, type: u8}]}]}",
        "{name: t, kernels: [{name: k, control: autorun}]}",
        "{name: t, kernels: [{name: k, control: streaming}]}",
        "{name: t, csr: {bus: axi4_lite}, globals: [{name: g, type: u8, host_access: read}]}",
        "{name: t, globals: [{name: g, type: u8, host_access: write}]}",
        "{name: t, csr: {data_width: 32, finish_counter_bits: 32}, kernels: [{name: k, base: 0xffffff00}]}",
    ];
    for (index, shape) in shapes.iter().enumerate() {
        specs.push(small.write(&format!("{index}.yaml"), shape).path(&format!("{index}.yaml")));
    }
    for spec in specs {
        let project = Project::new().with_tools();
        Run::of(project.command("lint").arg(&spec))
            .exits(0)
            .says("verilator: clean")
            .says("iverilog: clean")
            .says("yosys: clean");

        Run::of(project.command("generate -o out").arg(&spec)).exits(0);
        let shell = format!("{}_shell", cragen::Design::load(&spec).unwrap().name());
        yosys(&project, &format!("synth -top {shell}; select -assert-none t:*LATCH*"));
    }
}

#[track_caller]
fn yosys(project: &Project, script: &str) {
    let script = format!("read_verilog rtl/*.v; {script}");
    Run::of(Command::new("yosys").args(["-q", "-p", &script]).current_dir(project.path("out")))
        .exits(0);
}

#[test]
#[ignore = "needs yosys"]
fn a_fifo_of_512_beats_is_block_ram() {
    for latency in [0, 2] {
        let from = format!("{{protocol: avalon_st, ready_latency: {latency}}}");
        let project = Project::new();
        project.write("t.yaml", format!("{{name: t, pipes: [{{name: p, type: u32, min_capacity: 512, from: {from}, to: avalon_st}}]}}"));
        project.run("generate t.yaml -o out").exits(0);
        // 512 by 32 bits fills four iCE40 blocks exactly, and no flip-flop holds data.
        yosys(
            &project,
            "synth_ice40 -top t; select -assert-count 4 t:SB_RAM40_4K; select -assert-max 40 t:SB_DFF*",
        );
        yosys(&project, "synth_intel_alm -top t; select -assert-count 2 t:MISTRAL_M10K");
    }
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_builds_again_only_when_the_verilog_changes_and_keeps_its_cache_in_bounds() {
    let project = Project::example("adder").with_tools();
    let command = || {
        let mut command = project.command("sim adder.yaml");
        command.env("CRAGEN_CACHE_DIR", project.path("cache"));
        command
    };
    let sim = || Run::of(&mut command());
    let libraries = || {
        let toolchain =
            fs::read_dir(project.path("cache")).unwrap().next().unwrap().unwrap().path();
        let paths = fs::read_dir(toolchain).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension() == Some("so".as_ref())).count()
    };
    project.write("sum.vh", "`define SUM arg_a + arg_b\n").edit(
        "adder.v",
        "<= arg_a + arg_b",
        "<= `SUM",
    );
    project.edit("adder.v", "`default_nettype none", "`include \"sum.vh\"");
    sim().exits(0).says("running 2 tests on Verilator").never_says("warning");

    project.edit("adder.yaml", "{a: 40, b: 2}", "{a: 40, b: 1}").edit("adder.yaml", "[42]", "[41]");
    sim().exits(0);
    assert_eq!(libraries(), 1);

    project.edit("sum.vh", "+", "-");
    sim().exits(1).says("expected 41 (0x29), got 39 (0x27)");
    assert_eq!(libraries(), 2);

    // With no room, a build evicts all but the library that it is about to run.
    project.edit("sum.vh", "-", "+ 0 +");
    let within = |limit| Run::of(command().env("CRAGEN_CACHE_MIB", limit));
    within("1 GiB").exits(1).says("CRAGEN_CACHE_MIB must be a whole number");
    within("0").exits(0);
    assert_eq!(crate::generate::contents(&project.path("cache")).len(), 2, "and `runtime`, empty");
    assert_eq!(libraries(), 1);
}

#[test]
#[cfg(unix)]
#[ignore = "needs verilator, make and g++"]
fn other_tests_and_seeds_need_no_build_with_or_without_kernel_sources() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::example("adder").with_tools();
    let pipe = "{name: p, type: u32, min_capacity: 16, from: avalon_st, to: avalon_st}";
    let test =
        "{name: a beat, steps: [send: {pipe: p, data: [40]}, expect: {pipe: p, data: [40]}]}";
    project.write("bare.yaml", format!("{{name: bare, pipes: [{pipe}], tests: [{test}]}}"));
    let sim = || project.command("sim adder.yaml bare.yaml --engine verilator");
    Run::of(&mut sim()).exits(0);

    project.write("bin/make", "#!/bin/sh\necho a build began\nexit 1\n");
    fs::set_permissions(project.path("bin/make"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let again = || Run::of(sim().args(["--seed", "2", "--cycles", "9"]).env("PATH", &path));
    project.edit("adder.yaml", "{a: 40, b: 2}", "{a: 40, b: 1}").edit("adder.yaml", "[42]", "[41]");
    project.edit("bare.yaml", "[40]}, ", "[1, 2]}, ").edit("bare.yaml", "[40]", "[1, 2]");
    again().exits(0).says("adder_ip: 2 passed").says("bare: 1 passed");

    project.edit("bare.yaml", "name: bare", "name: renamed");
    again().exits(1).says("a build began");
}

#[test]
#[cfg(unix)]
#[ignore = "needs verilator, make and g++"]
fn runs_share_a_cache_in_which_a_build_was_killed() {
    use std::os::unix::fs::PermissionsExt;

    let project = &Project::example("adder").with_tools();
    let sim = || {
        let mut command = project.command("sim adder.yaml --cycles 1");
        command.env("CRAGEN_CACHE_DIR", project.path("cache"));
        command
    };
    // This make leaves truncated files, and kills the command that started it.
    project.write("bin/make", "#!/bin/sh\necho cut | tee model.so >verilated.o\nkill -9 $PPID\n");
    fs::set_permissions(project.path("bin/make"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    assert_eq!(sim().env("PATH", path).output().unwrap().status.code(), None);

    // And this is what a kill leaves while the cache is being written.
    let toolchain = fs::read_dir(project.path("cache")).unwrap().next().unwrap().unwrap().path();
    let litter = [".cragen.lock", "runtime/.verilated.o.cragen-new"].map(|at| toolchain.join(at));
    litter.iter().for_each(|path| fs::write(path, "cut").unwrap());

    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| Run::of(&mut sim()).exits(0).says("2 passed"));
        }
    });
    assert!(!litter.iter().any(|path| path.exists()));
    assert_eq!(fs::read_dir(toolchain).unwrap().count(), 2, "one library, and the run-time folder");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_takes_no_module_from_a_file_that_the_spec_does_not_list() {
    let project = Project::example("adder").with_tools();
    project.write("helper.v", "module helper; endmodule\n").edit(
        "adder.v",
        "endmodule",
        "helper helper(); endmodule",
    );
    project.run("sim adder.yaml").exits(1).says("'helper'");
    project.edit("adder.yaml", "[adder.v]", "[adder.v, helper.v]").run("sim adder.yaml").exits(0);
}
