//! The text of every error and warning.
//!
//! To cover a new message, add a line to a spec in `errors/`, and review the snapshot. A spec is
//! run by `check`, unless its first line is another command, such as `# cragen sim`.

use std::collections::BTreeSet;
use std::fs;

use crate::project::{Project, files_in, repository};

fn project_with_error_files() -> Project {
    let project = Project::new();
    let root = repository().join("tests/product/errors/files");
    for folder in [&root, &root.join("other")] {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            project.write(name, fs::read(&path).unwrap());
        }
    }
    project
}

/// Each spec by name, with those that are too large or too odd to keep in a file.
fn specs() -> Vec<(String, Vec<u8>)> {
    let kept = files_in("tests/product/errors", "yaml").into_iter().map(|path| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read(&path).unwrap())
    });
    let wide = format!(
        "name: t\npipes: [{{name: p, type: u8192, from: avalon_st, to: avalon_st}}]\n\
         tests: [{{name: a, steps: [send: {{pipe: p, data: [\n1,\n{}]}}]}}]",
        "1,".repeat(1 << 16)
    );
    let made: [(_, Vec<u8>); 4] = [
        ("too_large", "#".repeat(17 << 20).into()),
        ("latin_1", b"name: t # caf\xe9\nkernels: [{name: k, description: caf\xe9}]\n".into()),
        ("too_much_data", wide.into()),
        ("long_line", format!("{{name: t, {}kernel: 1}}", " ".repeat(5000)).into()),
    ];
    kept.chain(made.map(|(name, spec)| (name.to_owned(), spec))).collect()
}

#[test]
fn every_code_has_a_snapshot() {
    let mut seen = BTreeSet::new();
    for (name, spec) in specs() {
        let text = String::from_utf8_lossy(&spec);
        let command = text.strip_prefix("# cragen ").and_then(|rest| rest.lines().next());
        let project = project_with_error_files();
        project.write("spec.yaml", &spec);
        let run = project.run(&format!("{} spec.yaml", command.unwrap_or("check")));
        let mut codes = Vec::new();
        for line in run.text.lines() {
            let coded = line.strip_prefix("error[").or(line.strip_prefix("warning["));
            codes.extend(coded.map(|rest| rest[..4].to_owned()));
        }
        // What a simulation prints before its errors belongs to other tests.
        let shown = run.text.lines().skip_while(|line| !line.contains("]: "));
        let shown = Vec::from_iter(shown).join("\n");
        insta::assert_snapshot!(name, shown);
        if codes.iter().any(|code| code.starts_with('E')) {
            run.exits(1);
        }
        seen.extend(codes);
    }
    let docs = fs::read_to_string(repository().join("docs/reference/diagnostics.md")).unwrap();
    let listed = docs.lines().filter_map(|row| Some(row.strip_prefix("| `")?[..4].to_owned()));
    let differing =
        Vec::from_iter(BTreeSet::from_iter(listed).symmetric_difference(&seen).cloned());
    assert!(differing.is_empty(), "in the docs or in a snapshot, but not in both: {differing:?}");
}

#[test]
fn every_command_reports_the_same_errors_and_writes_nothing() {
    for name in ["values", "names", "steps", "syntax"] {
        let project = project_with_error_files();
        let spec = repository().join(format!("tests/product/errors/{name}.yaml"));
        project.write("spec.yaml", fs::read(spec).unwrap());
        let checked = project.run("check spec.yaml").exits(1);
        for command in ["generate", "map", "sim", "lint"] {
            assert_eq!(project.run(&format!("{command} spec.yaml")).exits(1).text, checked.text);
        }
        assert!(!project.path("generated").exists());
    }
}

#[test]
fn what_is_not_a_spec_is_refused_with_its_cause() {
    let cases = [
        ("", "1:1", "expected a spec, found nothing"),
        ("name: t\n", "1:7", "has no kernels, pipes or globals"),
        ("name: t\nkernels:\n\t- name: k\n", "3:2", "not with tabs"),
        ("name: t\npipes: [{name: é, \"\n", "2:19", "close every bracket"),
        ("name: t\rkernels:\r  - name: k\r    typo: 1\r", "4:5", "unknown key `typo`"),
        ("name: t\r\nkernels:\r\n  - name: k\r\n    typo: 1\r\n", "4:5", "unknown key `typo`"),
        ("```yaml\nname: t\n```\n", "1:1", "Markdown"),
        ("name:\u{a0}t\nkernels: [name: k]\n", "", "no-break space"),
        ("name: t\n<<<<<<< HEAD\nkernels: []\n", "", "conflict marker"),
        ("name: t\nkernels: [{name: k, sources: \"rtl\\k.v\"}]", "2:", "use single quotes"),
        ("name: t\nkernels: [{name: k, sources: \"rtl\\top.v\"}]", "2:30", "use single quotes"),
        ("name: t\nkernels: *all\n", "2:10", "`&name`"),
        ("name: t\nrst: !resetn | a[0]\n", "2:", "write `~`"),
        ("name: t\na: 'hff\n", "", "in double quotes"),
        ("name: t\n<<: 1\n", "2:", "alias of a map"),
        ("name: t\n<<: {ports: plain, ports: intel}\n", "2:20", "duplicate key `ports`"),
        (
            "name: t\n<<: [{&k ports: plain, csr: {}, *k : intel}]\n",
            "2:33",
            "duplicate key `ports`",
        ),
        ("name:\u{a0}t\n\n# note\nkernels: []\n", "4:1", "on line 1, replace each no-break"),
        ("name:t\nkernels: []\n", "2:8", "on line 1, put a space after the colon"),
        ("name: t\n\x1a", "2:1", "remove this character"),
        ("name: t\nkernels: &all [*all]\n", "2:16", "only after the value"),
        ("name: t\nkernels:\n-name: k\n", "3:1", "after the dash: `- name`"),
        ("n\0a\0m\0e\0", "1:2", "not UTF-8"),
    ];
    for (content, place, words) in cases {
        let run = Project::new().write("spec.yaml", content).run("check spec.yaml").exits(1);
        run.says(&format!("spec.yaml:{place}")).says(words).says("help:");
    }
    Project::example("adder")
        .run("check adder.yml")
        .exits(1)
        .says("error[E001]: cannot read the spec")
        .says("did you mean `adder.yaml`?");
}
