//! Runs the examples in the README and `docs/`. Their Rust examples are doctests.

use std::fs;

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use crate::project::{Project, files_in, repository};

/// The text of every block that is fenced as this language.
fn blocks(language: &str) -> Vec<String> {
    let pages = files_in("docs", "md").into_iter().chain([repository().join("README.md")]);
    let of_page = |page: String| {
        let fenced = page.split("```").skip(1).step_by(2);
        fenced
            .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
            .collect::<Vec<_>>()
    };
    let blocks: Vec<_> =
        pages.flat_map(|page| of_page(fs::read_to_string(page).unwrap())).collect();
    assert!(!blocks.is_empty(), "the docs have no {language} block");
    blocks
}

/// The examples' kernels, and each Verilog block of the docs in a file named for its module.
fn project_with_kernels() -> Project {
    let project = Project::example("threshold");
    for verilog in blocks("verilog") {
        let module = verilog.split_once("module ").unwrap().1.split([' ', '(']).next().unwrap();
        project.write(&format!("{module}.v"), &verilog);
    }
    project
}

#[test]
fn every_spec_passes_its_tests() {
    let project = project_with_kernels();
    for spec in blocks("yaml") {
        project
            .write("spec.yaml", spec)
            .run("sim spec.yaml --cycles 200")
            .exits(0)
            .never_says("skipped")
            .never_says("-->");
    }
}

/// A block is a command after `$ `, and all that it prints.
#[test]
fn every_transcript_is_true() {
    for block in blocks("console") {
        let (command, printed) = block.strip_prefix("$ cragen ").unwrap().split_once('\n').unwrap();
        let project = Project::example("adder");
        project.write("typo.yaml", project.read("adder.yaml").replace("sources:", "source:"));
        assert_eq!(project.run(command).text.trim_end(), printed.trim_end());
    }
}

/// A diagram has a row of cycles, then rows of signals, and is played on this design's shell.
const TIMED: &str = "
name: t
kernels: [{name: k, args: [{name: limit, type: u8}]}]
pipes: [{name: p, type: u8, from: k, to: {protocol: avalon_st, ready_latency: 2}}]";

#[test]
fn every_timing_diagram_is_what_the_shell_does() {
    let model =
        Model::of_shell(&Design::parse(TIMED, "t.yaml").unwrap(), Engine::Embedded).unwrap();
    let port = |name: &str| {
        ["", "k_k_", "csr_ring_root_avs_"]
            .iter()
            .find_map(|prefix| model.port(&format!("{prefix}{name}")).ok())
            .unwrap()
    };
    for diagram in blocks("timing") {
        let mut circuit = Circuit::new(&model).unwrap();
        (0..2).for_each(|_| circuit.tick().unwrap());
        circuit.set(port("resetn"), 1);
        circuit.set(port("byteenable"), 0xff);
        let rows: Vec<Vec<_>> =
            diagram.lines().map(|row| row.split_whitespace().collect()).collect();
        for column in 1..rows[0].len() {
            // A dot is a value that does not matter.
            let cells = rows[1..].iter().filter(|row| row[column] != ".").map(|row| {
                (row[0], row[column].parse::<cragen::Value>().unwrap().to_u64().unwrap())
            });
            let (inputs, outputs): (Vec<_>, Vec<_>) =
                cells.partition(|(name, _)| port(name).is_input());
            inputs.into_iter().for_each(|(name, value)| circuit.set(port(name), value));
            circuit.settle().unwrap();
            for (name, value) in outputs {
                assert_eq!(
                    circuit.get(port(name)),
                    Some(value),
                    "{name} in cycle {}:\n{diagram}",
                    rows[0][column]
                );
            }
            circuit.tick().unwrap();
        }
    }
}
