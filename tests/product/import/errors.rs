//! What `import` refuses. It then writes nothing.

use crate::project::Project;

#[track_caller]
fn refused(project: &Project, arguments: &str, words: &[&str]) {
    let run = project.run(&format!("import {arguments} -o t.yaml")).exits(1);
    words.iter().fold(run, |run, words| run.says(words));
    assert!(!project.path("t.yaml").exists());
}

#[test]
fn a_misspelt_file_module_or_parameter_gets_a_suggestion() {
    let project = Project::case("import");
    refused(&project, "powr.v --top power", &["cannot read `powr.v`", "did you mean `power.v`?"]);
    refused(&project, "power.v --top powr", &["no module `powr`", "did you mean `power`?"]);
    refused(
        &project,
        "power.v --top power -P IWW=3",
        &["no parameter `IWW`", "did you mean `IW`?"],
    );
    refused(&project, "power.v --top power -I nowhere", &["no folder `nowhere`\nhelp: `-I`"]);
    refused(&project, ". --top power", &["`.` is a folder"]);
    refused(
        &project,
        "alu.sv --top alu",
        &["no package `alu_pkg`", "alu.sv:2:3", "list every file"],
    );
    project.run("import power.v --top power -P IW").exits(2).says("as in `WIDTH=8`");
    project.run("import power.v").exits(2).says("--top");
}

#[test]
fn only_a_parameter_that_an_instance_could_set_to_a_value_can_be_set() {
    let project = Project::new();
    let modules = "typedef enum {SLOW, FAST} speed_e;
        module listed #(type T = logic, speed_e SPEED = SLOW, localparam L = 1) (input T a);
          parameter BODY = 1;
        endmodule
        module old(a); parameter BODY = 1; input [BODY:0] a; endmodule
        module bare #(parameter N) (input a); endmodule";
    project.write("m.sv", modules);
    refused(&project, "m.sv --top listed -P T=1", &["`T` of module `listed` is a type"]);
    refused(
        &project,
        "m.sv --top listed -P L=1 -P BODY=2",
        &["`L` of", "`BODY` of module `listed` is local"],
    );
    refused(&project, "m.sv --top listed -P SPEED=FAST", &["is an enum", "`FAST` is 1"]);
    refused(&project, "m.sv --top old -P BODY=4'hFF", &["cannot be the value of a parameter"]);
    for value in ["4*4", "(2)", "1<<3", "$clog2(8)", "8-1"] {
        let arguments = format!("m.sv --top old -P BODY={value}");
        refused(&project, &arguments, &["cannot be the value of a parameter"]);
    }
    refused(&project, "m.sv --top bare", &["`N` has no default value", "parameters with `-P`"]);
    for arguments in ["listed -P SPEED=1", "old -P BODY=4'hF", "old -P BODY='h3", "bare -P N=+3"] {
        project.run(&format!("import m.sv --top {arguments}")).exits(0);
    }
}

#[test]
fn each_port_that_is_not_a_vector_is_named() {
    let project = Project::new();
    let module = "interface link_if; logic x; modport sink(input x); endinterface
        module m(input clk, link_if.sink link, absent_if.source far, input [7:0] taps [4],
                 output real gain);
        endmodule";
    project.write("m.sv", module);
    let words = [
        "port `link` of module `m` is an interface",
        "port `far` of module `m` is an interface",
        "port `taps` of module `m` is an unpacked array",
        "port `gain` of module `m` is a real number",
        "m.sv:2:",
    ];
    refused(&project, "m.sv --top m", &words);
}

#[test]
fn a_file_is_replaced_only_by_force_and_a_source_never() {
    let project = Project::case("import");
    let (import, source) = ("import power.v --top power -o", project.read("power.v"));
    project.write("t.yaml", "mine");
    project.run(&format!("{import} t.yaml")).exits(1).says("`t.yaml` already exists");
    assert_eq!(project.read("t.yaml"), "mine");
    project.run(&format!("{import} t.yaml --force")).exits(0);
    assert!(project.read("t.yaml").contains("name: power_ip"));
    project.run(&format!("{import} ./power.v --force")).exits(1).says("is one of the sources");
    assert_eq!(project.read("power.v"), source);
    project.write("m.v", "`include \"m.vh\"\nmodule m; endmodule").write("m.vh", "// mine");
    project.run("import m.v --top m -o m.vh --force").exits(1).says("is one of the sources");
    assert_eq!(project.read("m.vh"), "// mine");
    project.run(&format!("{import} new/")).exits(1).says("`new/` is not a file");
}
