//! `cragen sim --json` and `--junit`.

use serde_json::{Value, json};

use super::{json_of, python};
use crate::project::Project;

const HOSTILE: &str = "<a b=\"c\">&amp; ]]> é\n\u{1b}[31m\u{1}\u{ffff} */ $x\\";
const EVERY_OUTCOME: &str =
    "sim mixed.yaml typo.yaml absent.yaml broken.yaml adder.yaml --cycles 1";

/// A kernel that prints, and a spec for each possible outcome.
fn project() -> Project {
    let project = Project::example("adder");
    let print = "always @(posedge clock) if (start) $display(\"adding {\");\nendmodule";
    project.edit("adder.v", "endmodule", print);
    let adder = project.read("adder.yaml");
    let more = r#"  - {name: "<a b=\"c\">&amp; ]]> é\n\e[31m\x01\uffff */ $x\\", steps: [read: {address: 0, expect: 1}]}
  - {name: needs a stub, steps: [launch: later]}
"#;
    project
        .write("mixed.yaml", adder.replace("\npipes:", "  - name: later\npipes:") + more)
        .write("typo.yaml", adder.replace("sources", "source"))
        .write("broken.yaml", adder.replace("adder.v", "broken.v"))
        .write("broken.v", project.read("adder.v").replace("endmodule", "lost part(); endmodule"));
    project
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
fn assert_holds(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "no `{words}` in {text}");
}

fn check_every_outcome(project: &Project, engine: &str) {
    let mut command = project.command(&format!("{EVERY_OUTCOME} --json --seed 9"));
    let report = json_of(command.env("CLICOLOR_FORCE", "1"), 1);
    assert_eq!(
        [&report["format"], &report["seed"], &report["passed"]],
        [&json!(1), &json!(9), &json!(false)]
    );
    assert_eq!(report["totals"], json!({"passed": 7, "failed": 1, "skipped": 3, "errors": 3}));
    let specs = &report["specs"];
    assert_eq!(each(specs, "name"), json!(["adder_ip", null, null, "adder_ip", "adder_ip"]));
    assert_eq!([&specs[0]["error"], &specs[1]["self_test"]], [&Value::Null; 2]);

    let tests = &specs[0]["tests"];
    assert_eq!(each(tests, "status"), json!(["passed", "passed", "failed", "skipped"]));
    assert_eq!(each(tests, "engine"), json!([engine, engine, engine, null]));
    assert!(tests[0]["cycles"].as_u64() > Some(10));
    assert_eq!(tests[2]["name"], HOSTILE);
    assert_holds(&tests[2]["message"], "--> mixed.yaml:");
    assert_holds(&tests[3]["message"], "kernel `later` has no `sources`");
    assert_holds(&specs[1]["error"], "error[E020]: unknown key `source`");
    assert_eq!(
        specs[1]["diagnostics"],
        json!([{"code": "E020", "severity": "error", "message": "unknown key `source`",
                "help": "did you mean `sources`?", "file": "typo.yaml", "line": 7, "column": 5}])
    );
    let codes = [0, 2, 4].map(|spec| each(&specs[spec]["diagnostics"], "code"));
    assert_eq!(codes, [json!(["E510"]), json!(["E001"]), json!([])]);
    assert_holds(&specs[2]["error"], "cannot read the spec");
    assert_holds(&specs[3]["error"], "lost");
    assert_eq!(specs[3]["self_test"]["status"], "passed");
    assert_eq!(each(&specs[3]["tests"], "status"), json!(["skipped", "skipped"]));

    let output = project.command("sim adder.yaml --cycles 1 --json").output().unwrap();
    assert!(output.status.success());
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["passed"], true);
    assert!(String::from_utf8_lossy(&output.stderr).contains("adding {\n"));
}

#[test]
#[cfg(unix)]
fn json_reports_every_outcome_and_is_alone_on_standard_output() {
    let project = project();
    check_every_outcome(&project, "embedded");
    let report = json_of(&mut project.command("sim adder.yaml --json --engine verilator"), 3);
    assert_holds(&report["specs"][0]["error"], "apt-get install verilator");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn json_is_the_same_on_verilator() {
    check_every_outcome(&project().with_tools(), "verilator");
}

#[test]
#[cfg(unix)]
fn the_json_in_the_docs_is_what_the_command_prints() {
    let page = crate::docs::Page::read("docs/reference/commands.md");
    let shown = page.block_with("json", "self_test");
    let project = Project::new();
    project.run("init demo").exits(0);
    let report = json_of(&mut project.command("sim demo/demo.yaml --json"), 0);
    // The length of the self-test may change between releases.
    let mut shown: Value = serde_json::from_str(shown).unwrap();
    shown["specs"][0]["self_test"]["cycles"] = report["specs"][0]["self_test"]["cycles"].clone();
    assert_eq!(report, shown);
}

#[test]
#[ignore = "needs python3"]
fn an_xml_parser_reads_every_outcome_in_the_junit_file() {
    let project = project();
    let plain = project.run(EVERY_OUTCOME).exits(1).text;
    assert_eq!(project.run(&format!("{EVERY_OUTCOME} --junit r.xml")).exits(1).text, plain);
    let report = json_of(python("junit.py").arg(project.path("r.xml")), 0);
    assert_eq!(
        ["tag", "tests", "failures", "errors"].map(|key| &report[key]),
        ["testsuites", "14", "1", "3"]
    );
    let suites = &report["in"];
    assert_eq!(
        each(suites, "name"),
        json!(["adder_ip", "typo.yaml", "absent.yaml", "adder_ip", "adder_ip"])
    );
    let outcomes = |suite: usize| {
        let cases = suites[suite]["in"].as_array().unwrap().iter();
        Value::from_iter(cases.map(|case| case["in"][0]["tag"].clone()))
    };
    assert_eq!(outcomes(0), json!([null, null, null, "failure", "skipped"]));
    assert_eq!(outcomes(1), json!(["error"]));
    assert_eq!(outcomes(3), json!([null, "skipped", "skipped", "error"]));
    let cases = &suites[0]["in"];
    assert_eq!([&cases[0]["name"], &cases[0]["classname"]], ["self-test", "adder_ip"]);
    assert_eq!(cases[3]["name"], "<a b=\"c\">&amp; ]]> é  [31m   */ $x\\");
    assert_holds(&cases[3]["in"][0]["text"], "expected 1");
    assert_eq!(suites[1]["in"][0]["in"][0]["message"], "error[E020]: unknown key `source`");
}

#[test]
fn a_junit_file_replaces_only_a_report() {
    let project = Project::example("adder");
    let sim = |file: &str| project.run(&format!("sim --cycles 1 --junit {file} adder.yaml"));
    project.write("system.qsys", "<?xml version=\"1.0\"?>\n<system/>");
    for file in ["adder.yaml", "system.qsys"] {
        let before = project.read(file);
        sim(file).exits(1).says("is not a JUnit report").never_says("self-test");
        assert_eq!(project.read(file), before);
    }
    sim("system.qsys/r.xml").exits(1).says("cannot write `system.qsys/r.xml`");
    sim("new/folder/r.xml").exits(0);
    sim("both --vcd both").exits(2).says("Usage: cragen sim");

    sim("r.xml").exits(0);
    project.edit("adder.yaml", "[42]", "[43]");
    sim("r.xml").exits(1);
    assert_eq!(project.read("r.xml").matches("<failure").count(), 1);
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn a_kernel_that_hangs_verilator_still_leaves_both_reports() {
    let project = Project::example("adder").with_tools();
    let endless = "reg [1:0] i; always @(posedge clock) if (start) for (i = 0; i <= arg_b[1:0] + 3'd4; i = i + 1) if (arg_a == 77) $display(i);\nendmodule";
    project.edit("adder.v", "endmodule", endless);
    let sim = "sim adder.yaml adder.yaml --cycles 1 --json --junit r.xml";
    let specs = &json_of(&mut project.command(sim), 1)["specs"];
    assert_eq!(each(&specs[0]["tests"], "status"), json!(["failed", "skipped"]));
    assert_holds(&specs[0]["tests"][0]["message"], "a kernel is hung");
    assert_holds(&specs[1]["error"], "not run");
    assert!(project.read("r.xml").contains("<failure message=\"a kernel is hung"));
}
