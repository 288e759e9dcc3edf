//! The output folder: what is written, and what never is.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use cragen::Design;

use crate::project::{Project, Run, repository};

pub const SPEC: &str = "
name: t
kernels: [{name: k, args: [{name: a, type: u8}]}]
pipes: [{name: p, type: u8, min_capacity: 16, from: avalon_st, to: k}]
";
const GENERATE: &str = "generate t.yaml -o out";
const FORCE: &str = "generate t.yaml -o out --force";

fn generated() -> Project {
    let project = Project::new();
    project.write("t.yaml", SPEC).run(GENERATE).exits(0).says("20 files written");
    project
}

/// Every file below a folder, by its path from there. An empty folder counts as an empty file.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        match path.is_dir().then(|| contents(&path)).filter(|inner| !inner.is_empty()) {
            Some(inner) => found.extend(inner.into_iter().map(|(at, is)| (name.join(at), is))),
            None => drop(found.insert(name, fs::read(path).unwrap_or_default())),
        }
    }
    found
}

/// Checks that `out` holds what the spec would give in a new folder, and nothing else.
#[track_caller]
fn assert_as_new(project: &Project) {
    project.run("generate t.yaml -o new").exits(0);
    let [found, expected] = ["out", "new"].map(|folder| contents(&project.path(folder)));
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
    assert!(found == expected);
    fs::remove_dir_all(project.path("new")).unwrap();
}

fn convert_line_ends(folder: &Path, end: &str) {
    for (path, bytes) in contents(folder) {
        let text = String::from_utf8(bytes).unwrap();
        fs::write(folder.join(path), text.replace("\r\n", "\n").replace('\n', end)).unwrap();
    }
}

/// Runs with a limit on the size of a file. The write that exceeds it fails, or kills the process.
#[cfg(unix)]
fn run_out_of_room(project: &Project, arguments: &str, blocks: u32, is_killed: bool) -> Run {
    let trap = if is_killed { "" } else { "trap '' XFSZ;" };
    Run::of(
        &mut project.command_after(&format!("{trap} ulimit -c 0; ulimit -f {blocks}"), arguments),
    )
}

#[test]
fn unchanged_files_are_not_touched() {
    let project = generated();
    let watched =
        ["out/rtl/t.v", "out/stubs/k.v", "out/.cragen.json"].map(|name| project.path(name));
    for path in &watched {
        File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
    }
    project.run(GENERATE).exits(0).says("0 files written, 20 unchanged");
    for path in &watched {
        assert_eq!(path.metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
    }
}

#[test]
fn stale_files_are_removed_unless_they_were_edited() {
    let project = generated();
    project.write("out/rtl/notes.txt", "mine").edit(
        "t.yaml",
        "min_capacity: 16",
        "min_capacity: 2",
    );
    project.run(GENERATE).exits(0).says("1 removed");
    assert!(!project.path("out/rtl/t_shell_fifo.v").exists());

    project.write("out/rtl/t_shell_skid.v", "// tuned").edit(
        "t.yaml",
        "min_capacity: 2",
        "min_capacity: 0",
    );
    project.run(&format!("{GENERATE} --force")).exits(0).says("t_shell_skid.v has your changes");
    assert_eq!(project.read("out/rtl/t_shell_skid.v"), "// tuned");
    assert_eq!(project.read("out/rtl/notes.txt"), "mine");
}

#[test]
fn an_edited_file_stops_every_write_until_forced() {
    let project = generated();
    let top = project.read("out/rtl/t.v");
    project.write("out/rtl/t_shell.v", "// tuned").edit(
        "t.yaml",
        "name: a, type: u8",
        "name: a, type: u9",
    );
    project.run(GENERATE).exits(1).says("t_shell.v` has been edited").says("--force");
    assert_eq!(
        (project.read("out/rtl/t_shell.v"), project.read("out/rtl/t.v")),
        ("// tuned".into(), top)
    );

    project.run(&format!("{GENERATE} --force")).exits(0);
    project.run(&format!("{GENERATE} --check")).exits(0);
}

#[test]
fn a_foreign_file_in_the_way_is_an_error() {
    let project = Project::new();
    project.write("t.yaml", SPEC).write("out/rtl/t.v", "// mine");
    project.run(GENERATE).exits(1).says("was not written by cragen");
    assert_eq!(fs::read_dir(project.path("out/rtl")).unwrap().count(), 1);
    assert_eq!(project.read("out/rtl/t.v"), "// mine");
}

#[test]
fn a_stub_follows_the_spec_until_it_is_edited() {
    let project = generated();
    project.edit("t.yaml", "name: a,", "name: b,").run(GENERATE).exits(0);
    project.edit("out/stubs/k.v", "assign done = start;", "assign done = start && arg_b[0];");
    let edited = project.read("out/stubs/k.v");
    project.edit("t.yaml", "name: b,", "name: c,");
    project.run(GENERATE).exits(0).says("it is not simulated until");
    for flag in ["", "--force", "--check"] {
        project.run(&format!("{GENERATE} {flag}")).exits(0);
        assert_eq!(project.read("out/stubs/k.v"), edited);
    }
}

#[test]
fn a_file_that_sources_names_is_never_removed_or_replaced() {
    let project = generated();
    let stub = project.read("out/stubs/k.v");
    project.edit("t.yaml", "name: k,", "name: k, sources: [out/../out/stubs/k.v],");
    // The stub passes the port check, so its ports are exactly the right ones.
    project.run(&format!("{GENERATE} --force --verify")).exits(0);
    assert_eq!(project.read("out/stubs/k.v"), stub);

    project.write("out/rtl/t.v", &stub).edit("t.yaml", "out/../out/stubs/k.v", "out/rtl/t.v");
    project.run(&format!("{GENERATE} --force")).exits(1).says("one of the spec's `sources`");

    let spec = r#"{"name": "t", "kernels": [{"name": "k"}]}"#;
    project.write("t.json", spec).run("generate t.json -o . --force").exits(1).says("is the spec");
    assert_eq!(project.read("t.json"), spec);
    assert_eq!(project.read("out/rtl/t.v"), stub);
}

#[test]
fn check_writes_nothing_and_names_each_difference() {
    let project = generated();
    project.run("generate t.yaml -o elsewhere --check").exits(1).says("t.v is missing");
    assert!(!project.path("elsewhere").exists());

    project.edit("t.yaml", "min_capacity: 16", "min_capacity: 2");
    project
        .run(&format!("{GENERATE} --check"))
        .exits(1)
        .says("t_shell.v differs")
        .says("t_shell_skid.v is missing")
        .says("t_shell_fifo.v is no longer needed");
    assert!(project.path("out/rtl/t_shell_fifo.v").exists());
}

#[test]
fn a_checkout_with_crlf_is_not_an_edit() {
    let project = generated();
    convert_line_ends(&project.path(""), "\r\n");
    project.run(&format!("{GENERATE} --check")).exits(0);
    project.run(GENERATE).exits(0).says("0 files written");

    project.edit("t.yaml", "min_capacity: 16", "min_capacity: 2");
    project.edit("t.yaml", "name: a,", "name: b,");
    project.run(GENERATE).exits(0).says("1 removed").never_says("has your changes");
    assert!(project.read("out/stubs/k.v").contains("arg_b"));
    project.run(&format!("{GENERATE} --check")).exits(0);
}

#[test]
fn inputs_with_crlf_give_the_same_bytes() {
    for example in ["scale", "dma"] {
        let (project, spec) = (Project::example(example), format!("{example}.yaml"));
        let global =
            "globals:\n  - name: g\n    type: u8\n    description: |\n      Two\n      lines.\n";
        project.write(&spec, project.read(&spec) + global);
        project.run(&format!("generate {spec} -o lf")).exits(0);
        let expected = contents(&project.path("lf"));
        convert_line_ends(&project.path(""), "\r\n");
        project.run(&format!("generate {spec} -o crlf")).exits(0);
        assert!(contents(&project.path("crlf")) == expected, "{example}");
    }
}

#[test]
fn a_folder_where_a_file_must_go_stops_every_write_and_so_does_the_reverse() {
    let project = generated();
    project.edit("t.yaml", "min_capacity: 16", "min_capacity: 2");
    project.write("out/rtl/t_shell_skid.v/mine", "mine");
    let before = contents(&project.path("out"));
    project.run(&format!("{GENERATE} --force")).exits(1).says("t_shell_skid.v` is a folder");
    assert!(contents(&project.path("out")) == before);

    fs::remove_dir_all(project.path("out/rtl/t_shell_skid.v")).unwrap();
    fs::remove_dir_all(project.path("out/include")).unwrap();
    project.write("out/include", "mine").run(GENERATE).exits(1).says("include` is a file");
    project.run("generate t.yaml -o t.yaml").exits(1).says("`t.yaml` is a file");

    fs::remove_file(project.path("out/include")).unwrap();
    project.run(GENERATE).exits(0);
    assert_as_new(&project);
}

#[test]
#[cfg(unix)]
fn a_dangling_link_is_not_replaced() {
    let project = generated();
    fs::remove_file(project.path("out/t.f")).unwrap();
    std::os::unix::fs::symlink("unmounted/t.f", project.path("out/t.f")).unwrap();
    project.run(GENERATE).exits(1).says("t.f` has been edited");
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_changes_nothing() {
    let project = generated();
    let before = contents(&project.path("out"));
    project.edit("t.yaml", "name: t", "name: u");
    // First the write of the record fails, and then that of a file after several others.
    for blocks in [1, 16] {
        run_out_of_room(&project, FORCE, blocks, false).exits(1).says("cannot write `out/");
        assert!(contents(&project.path("out")) == before);
    }
    run_out_of_room(&project, "init x", 4, false).exits(1).says("cannot write `x/");
    assert!(contents(&project.path("x")).is_empty());
}

#[test]
#[cfg(unix)]
fn a_run_of_another_spec_cleans_up_after_a_run_that_was_killed() {
    for blocks in [1, 16] {
        let project = generated();
        let before = contents(&project.path("out"));
        project.edit("t.yaml", "name: t", "name: u");
        run_out_of_room(&project, FORCE, blocks, true).never_says("written");
        let after = contents(&project.path("out"));
        assert!(after.len() > before.len());
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));

        project.edit("t.yaml", "name: u", "name: t").edit("t.yaml", "name: a,", "name: b,");
        project.run(GENERATE).exits(0);
        assert_as_new(&project);
    }
}

#[test]
#[cfg(unix)]
fn init_finishes_what_an_interrupted_init_began() {
    let project = Project::new();
    project.run("init whole/x").exits(0);
    let whole = contents(&project.path("whole/x"));
    let recovers = || {
        project.run("init x").exits(0);
        assert!(contents(&project.path("x")) == whole);
    };
    run_out_of_room(&project, "init x", 4, true).never_says("written");
    assert!(!contents(&project.path("x")).keys().any(|path| whole.contains_key(path)));
    recovers();
    // Killed before the last file was renamed into place, and after.
    fs::remove_file(project.path("x/cragen.schema.json")).unwrap();
    recovers();
    project.write("x/.cragen.lock", "");
    recovers();
    project.run("init x").exits(1).says("x.yaml` already exists");
}

#[test]
fn commands_and_build_scripts_that_share_a_folder_take_turns() {
    let project = &Project::new();
    let specs = ["a", "b", "c", "d"].map(|name| {
        let spec = format!("{name}/t.yaml");
        project.write(&spec, SPEC.replace("name: p", &format!("name: {name}_pipe")));
        spec
    });
    project.edit("a/t.yaml", "name: k", "name: j").edit("a/t.yaml", "to: k", "to: j").edit(
        "c/t.yaml",
        "capacity: 16",
        "capacity: 2",
    );
    thread::scope(|scope| {
        for spec in &specs[..3] {
            let run = move || project.run(&format!("generate {spec} -o out")).exits(0);
            scope.spawn(move || (0..8).for_each(|_| drop(run().never_says("has your changes"))));
        }
        let design = Design::load(project.path(&specs[3])).unwrap();
        (0..16).for_each(|_| design.generate(project.path("out")).unwrap());
    });
    let is_current = |spec: &&String| {
        project.run(&format!("generate {spec} -o out --check")).text.contains("is up to date")
    };
    let last = specs.iter().find(is_current).expect("the folder is a mixture");
    assert_as_new(project.write("t.yaml", project.read(last)));
}

/// `released` has the whole record that release 0.1.0 wrote for `SPEC`, and four of its files: a
/// driver, a stub, the `.qip` that names the design, and a module that `changed` no longer needs.
/// Never regenerate them.
#[test]
fn a_folder_from_an_earlier_release_is_brought_up_to_date() {
    let changed = SPEC.replace("capacity: 16", "capacity: 2").replace("name: a,", "name: b,");
    for (spec, has_crlf) in [(SPEC, false), (&changed, false), (&changed, true)] {
        let project = Project::new();
        for (path, bytes) in contents(&repository().join("tests/product/released")) {
            project.write(&format!("out/{}", path.display()), bytes);
        }
        if has_crlf {
            convert_line_ends(&project.path("out"), "\r\n");
        }
        project.write("t.yaml", spec).run(GENERATE).exits(0).never_says("has your changes");
        // A file that has not changed keeps its line ends.
        if has_crlf {
            convert_line_ends(&project.path("out"), "\n");
        }
        assert_as_new(&project);
    }
}

#[test]
fn a_lost_record_is_rebuilt_and_a_bad_one_is_not_trusted() {
    let project = generated();
    let record = project.read("out/.cragen.json");
    fs::remove_file(project.path("out/.cragen.json")).unwrap();
    project.run(&format!("{GENERATE} --check")).exits(1).says(".cragen.json is missing");
    project.run(GENERATE).exits(0);
    assert_eq!(project.read("out/.cragen.json"), record);

    project.write("kept.v", project.read("out/rtl/t.v"));
    project
        .edit("out/.cragen.json", "rtl/t.v", "../kept.v")
        .run(GENERATE)
        .exits(1)
        .says("not inside the folder");
    project.run(&format!("{GENERATE} --force")).exits(0);
    assert!(project.path("kept.v").exists());

    project.write("out/.cragen.json", r#"{"format": 2}"#);
    project.run(&format!("{GENERATE} --force")).exits(1).says("from a newer cragen");
}

/// This is what users have committed, so it must open in every release.
#[test]
fn a_record_in_format_1_identifies_its_files_as_generated() {
    let sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let record = format!(
        r#"{{"format": 1, "files": {{"rtl/t.v": ["0", "{sha256_of_abc}"], "rtl/old.v": ["{sha256_of_abc}"]}}}}"#
    );
    let project = Project::new();
    project
        .write("t.yaml", SPEC)
        .write("out/.cragen.json", record)
        .write("out/rtl/t.v", "abc")
        .write("out/rtl/old.v", "abc");
    project.run(GENERATE).exits(0).says("20 files written, 1 removed");
}

#[test]
fn several_specs_get_a_folder_each_or_nothing_is_written() {
    let project = Project::example("adder");
    project.write("t.yaml", SPEC).write("same.yaml", SPEC).write("bad.yaml", "name: bad");
    project.run("generate t.yaml bad.yaml").exits(1);
    project.run("generate t.yaml same.yaml").exits(1).says("both define the design `t`");
    assert!(!project.path("generated").exists());

    project.run("generate t.yaml adder.yaml -o out").exits(0);
    assert!(
        project.path("out/t/rtl/t.v").exists()
            && project.path("out/adder_ip/rtl/adder_ip.v").exists()
    );
}

#[test]
fn a_design_of_pipes_alone_has_no_bus() {
    let project = Project::new();
    project
        .write("t.yaml", "{name: t, pipes: [{name: p, type: u8, from: avalon_st, to: avalon_st}]}");
    project.run(&format!("{GENERATE} --verify")).exits(0).says("14 files written");
    let top = project.read("out/rtl/t.v");
    assert!(top.contains("p_in_data") && !top.contains("csr") && !top.contains("irq"));
}
