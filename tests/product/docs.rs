//! Runs the examples in the README and `docs/`, and checks their links. Their Rust examples are
//! doctests.

pub mod guide;
mod links;
mod page;

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model, Port};
pub use page::Page;

use crate::project::{Project, Run};

fn blocks_of(pages: impl IntoIterator<Item = Page>, language: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    for page in pages {
        blocks.extend(page.blocks_in(language).map(str::to_owned));
    }
    assert!(!blocks.is_empty(), "the docs have no {language} block");
    blocks
}

/// The text of every block in this language.
pub fn blocks(language: &str) -> Vec<String> {
    blocks_of(Page::all(), language)
}

/// The same outside the guide, whose blocks build on each other.
fn standalone_blocks(language: &str) -> Vec<String> {
    blocks_of(Page::all().into_iter().filter(|page| !page.is_in_guide()), language)
}

/// A transcript is a command after `$ `, and all that it prints. A line of `...` stands for any lines.
fn check_transcript(project: &Project, transcript: &str) -> Run {
    let (command, shown) = transcript.strip_prefix("$ cragen ").unwrap().split_once('\n').unwrap();
    let run = project.run(command);
    if !shown.contains("...\n") {
        assert_eq!(run.text.trim_end(), shown.trim_end());
    }
    shown.split("...\n").fold(run, Run::says)
}

#[test]
fn every_spec_passes_its_tests() {
    let project = Project::example("");
    for spec in standalone_blocks("yaml") {
        project
            .write("spec.yaml", spec)
            .run("sim spec.yaml --cycles 200")
            .exits(0)
            .never_says("skipped")
            .never_says("-->");
    }
}

#[test]
fn every_transcript_is_true() {
    let edited = [
        ("typo.yaml", "adder.yaml", "sources:", "source:"),
        ("too_late.yaml", "fir.yaml", "latency: 3", "latency: 4"),
    ];
    for transcript in standalone_blocks("console") {
        let project = Project::example("");
        for (copy, original, old, new) in edited {
            project.write(copy, project.read(original).replace(old, new));
        }
        check_transcript(&project, &transcript);
    }
}

/// The guide's Rust example needs a generated driver, so `generated_drivers` runs it instead.
#[test]
fn every_page_with_a_rust_example_is_a_doctest() {
    for page in Page::all().iter().filter(|page| !page.path.ends_with("guide/software.md")) {
        if page.blocks.iter().any(|block| block.language.starts_with("rust")) {
            let path = page.path.to_str().unwrap().replace('\\', "/");
            assert!(include_str!("../../src/lib.rs").contains(&path), "src/lib.rs lacks {path}");
        }
    }
}

/// A diagram has a row of cycles, then rows of signals. It is played on the first of these shells
/// that has them all.
const TIMED: [&str; 8] = [
    "{name: t, kernels: [{name: k, args: [{name: limit, type: u8}]}],
      pipes: [{name: p, type: u8, from: k, to: {protocol: avalon_st, ready_latency: 2}}]}",
    "{name: t, csr: {bus: axi4_lite}, kernels: [name: k]}",
    "{name: t, kernels: [{name: s, control: streaming, args: [{name: n, type: u8}]}]}",
    "{name: t, pipes: [
      {name: b, type: u16, packets: true, uses_empty: true, from: avalon_st, to: axi_stream},
      {name: r, type: u16, packets: true, uses_empty: true, from: axi_stream, to: avalon_st},
      {name: a, type: u8, min_capacity: 2, from: {protocol: avalon_st, uses_ready: false}, to: avalon_st}]}",
    "{name: t, kernels: [name: k], pipes: [{name: c, type: u8, from: csr, to: k}]}",
    "{name: t, kernels: [{name: k, control: autorun, cluster: {latency: 2}}],
      pipes: [{name: x, type: u8, from: avalon_st, to: k}, {name: y, type: u8, from: k, to: avalon_st}]}",
    "{name: t, kernels: [{name: k, control: autorun, cluster: {latency: 2, stall_enable: true}}],
      pipes: [{name: u, type: u8, from: avalon_st, to: k}, {name: v, type: u8, from: k, to: avalon_st}]}",
    "{name: t, kernels: [{name: q, control: streaming, args: [{name: n, type: u8}],
                          cluster: {latency: 1, pipelined: true}}]}",
];

fn find_port(model: &Model, name: &str) -> Option<Port> {
    let prefixes = ["", "k_k_", "k_s_", "k_q_", "s_", "csr_ring_root_avs_", "csr_axil_"];
    prefixes.iter().find_map(|prefix| model.port(&format!("{prefix}{name}")).ok())
}

#[test]
fn every_timing_diagram_is_what_the_shell_does() {
    let models = TIMED.map(|spec| {
        Model::of_shell(&Design::parse(spec, "t.yaml").unwrap(), Engine::Embedded).unwrap()
    });
    for diagram in blocks("timing") {
        let rows: Vec<Vec<_>> =
            diagram.lines().map(|row| row.split_whitespace().collect()).collect();
        let has_rows =
            |model: &&Model| rows[1..].iter().all(|row| find_port(model, row[0]).is_some());
        let model = models.iter().find(has_rows).unwrap();
        let port = |name: &str| find_port(model, name).unwrap();
        let mut circuit = Circuit::new(model).unwrap();
        (0..2).for_each(|_| circuit.tick().unwrap());
        circuit.set(port("resetn"), 1);
        find_port(model, "byteenable").into_iter().for_each(|port| circuit.set(port, 0xff));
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
