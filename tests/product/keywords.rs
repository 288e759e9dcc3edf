//! Every keyword of every output language can name a kernel, argument, pipe, port or global.

use std::collections::{BTreeSet, HashSet};
use std::process::Command;

use crate::project::{Project, Run, repository};

/// Each keyword, and each prefix of one that a suffix could complete, such as `join` for
/// `join_any`.
fn words() -> BTreeSet<&'static str> {
    let lines = include_str!("keywords.txt").lines().filter(|line| !line.starts_with('#'));
    let with_starts = |word: &'static str| {
        word.match_indices('_').map(move |(end, _)| &word[..end]).chain([word])
    };
    lines.flat_map(str::split_whitespace).flat_map(with_starts).collect()
}

fn generated() -> Project {
    let mut folded = HashSet::new();
    let (distinct, in_other_case): (Vec<_>, Vec<_>) =
        words().into_iter().partition(|word| folded.insert(word.to_lowercase()));
    let each = |words: &[&str], keys: &str| {
        let item = |word: &&str| format!("{{name: '{word}', {}}},\n  ", keys.replace('$', word));
        String::from_iter(words.iter().map(item))
    };
    let [bytes, other_bytes] = [&distinct, &in_other_case].map(|words| each(words, "type: u8"));
    let kernels = each(&distinct, "module: m");
    let pipes = each(&distinct, "type: u8, from: csr, to: {protocol: avalon_st, prefix: '$'}");
    let spec = format!(
        "name: t\ncsr: {{readback: true}}\nglobals: [{bytes}]\npipes: [{pipes}]\n\
         kernels: [{kernels} {{name: k0, args: [{bytes}]}}, {{name: k1, args: [{other_bytes}]}}]"
    );
    let project = Project::new();
    project.write("t.yaml", spec).run("generate t.yaml -o out").exits(0).never_says("warning");
    project
}

fn command(project: &Project, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(project.path("out"));
    command
}

#[test]
#[ignore = "needs gcc, g++, python3, tclsh, iverilog and systemrdl-compiler"]
fn each_languages_own_tool_takes_the_output() {
    let project = generated();
    for line in [
        "rustc --crate-type lib --emit metadata --edition 2024 -D warnings host/t.rs",
        "gcc -x c -std=c2x -fsyntax-only -Werror include/register_map_offsets.h",
        "g++ -x c++ -std=c++20 -fsyntax-only -Werror include/register_map_offsets.h",
        "python3 -B -W error host/t.py",
        "tclsh host/t.tcl",
        "iverilog -g2012 -t null -f t.f",
    ] {
        assert_eq!(Run::of(&mut command(&project, line)).exits(0).text, "", "{line}");
    }
    let script = repository().join("tests/rdl/elaborate.py");
    Run::of(command(&project, "python3").arg(script).arg("t.rdl")).exits(0).says("t.addrmap");
}

#[test]
fn no_module_can_be_named_with_a_keyword_of_verilog() {
    let list = include_str!("keywords.txt").split("\n\n").next().unwrap();
    for word in list.lines().skip(1).flat_map(str::split_whitespace) {
        let spec = format!("{{name: '{word}', kernels: [{{name: k, module: '{word}'}}]}}");
        let errors = cragen::Design::parse(&spec, "t.yaml").err().unwrap().to_string();
        assert_eq!(errors.matches("error[E104]").count(), 2, "{errors}");
    }
}
