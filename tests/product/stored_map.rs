//! The JSON that `generate` writes, as the register map of a program that has no spec.

use cragen::Design;
use cragen::sim::{Bench, Engine};
use cragen_host::{Driver, Error, RegisterMap};

use crate::project::Project;

fn connect(project: &Project, json: &str) -> Result<Driver<Bench>, Error> {
    let design = Design::load(project.path("adder.yaml")).unwrap();
    Driver::connect(Bench::new(&design, Engine::Embedded).unwrap(), RegisterMap::from_json(json)?)
}

#[test]
fn a_stored_map_drives_the_design_in_each_version_and_on_a_board() {
    for setting in
        ["csr: {version: 3}", "csr: {version: 4}", "csr: {bus: axi4_lite}", "board: {name: b}"]
    {
        let project = Project::example("adder");
        project.edit("adder.yaml", "\nkernels:", &format!("\n{setting}\nkernels:"));
        project.run("generate adder.yaml -o out").exits(0);
        let mut driver = connect(&project, &project.read("out/adder_ip.json")).unwrap();
        driver.launch("adder", &[("a", 40.into()), ("b", (-2).into())]).unwrap();
        assert_eq!(driver.wait("adder").unwrap(), 1, "{setting}");
        assert_eq!(driver.read_pipe("sum").unwrap(), 38.into(), "{setting}");
    }
}

#[test]
fn a_stale_map_is_refused_by_its_layout_id() {
    let project = Project::example("adder");
    let stale = project.run("map adder.yaml --json").exits(0).text;
    project.edit("adder.yaml", "\npipes:", "\nglobals: [{name: g, type: u8}]\npipes:");
    assert!(matches!(connect(&project, &stale), Err(Error::Layout { .. })));
}

#[test]
fn the_other_json_that_cragen_writes_is_refused_with_the_name_of_the_right_file() {
    let project = Project::example("adder");
    project.run("generate adder.yaml -o out").exits(0);
    for text in [project.read("out/.cragen.json"), project.run("schema").exits(0).text] {
        let error = RegisterMap::from_json(&text).unwrap_err().to_string();
        assert!(error.contains("does not describe a design: use `<name>.json`"), "{error}");
    }
}
