//! Input at and past each limit, with 1 GiB of memory.

use crate::project::Project;

const PIPE: &str = "name: t\npipes: [{name: p, type: u32, from: avalon_st, to: avalon_st}]\n";
const MIB: usize = 1 << 20;

#[track_caller]
fn assert_refused(project: &Project, spec: impl AsRef<[u8]>, words: &str) {
    project.write("t.yaml", spec);
    let run = project.run_in_1_gib("generate t.yaml").exits(1).says(words).says("t.yaml");
    assert!(run.text.len() < 100_000, "{} bytes were printed", run.text.len());
    assert!(!project.path("generated").exists());
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn with_steps(steps: &str) -> String {
    format!("{PIPE}tests: [{{name: a, steps: [{steps}]}}]")
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let bomb = |open, close| {
        let level = |n| format!("a{}: &a{0} {open}{}{close}\n", n + 1, format!("*a{n},").repeat(9));
        format!("a0: &a0 {{k: 1}}\n{}", numbered(12, level))
    };
    let junk = Vec::from_iter((0..MIB as u32).map(|n| (n.wrapping_mul(0x9e37_79b9) >> 13) as u8));
    let cases: [(Vec<u8>, _); 12] = [
        (format!("a: 1\n---\n{}", bomb("[", "]")).into(), "E008"),
        (bomb("[", "]").into(), "E008"),
        (bomb("{<<: [", "]}").into(), "E008"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(MIB), "*a,".repeat(1000)).into(), "E008"),
        (format!("[{}]", "1,".repeat(7 * MIB)).into(), "E008"),
        ("[".repeat(200_000).into(), "E007"),
        ("{a: ".repeat(200_000).into(), "E007"),
        ("- ".repeat(200_000).into(), "E007"),
        (format!("a: &a {0}{1}\nb: {0}*a{1}", "[".repeat(20), "]".repeat(20)).into(), "E007"),
        ("#".repeat(16 * MIB + 1).into(), "limit of 16 MiB"),
        (junk, "E002"),
        (vec![0x80; MIB], "E002"),
    ];
    cases.into_iter().for_each(|(spec, words)| assert_refused(&Project::new(), spec, words));
    Project::new().run_in_1_gib("generate /dev/zero").exits(1).says("limit of 16 MiB");
}

#[test]
fn a_number_or_name_past_its_limit_is_refused() {
    let cases = [
        ("u32", "u8193".into(), "E026"),
        ("u32", "u99999999999999999999".into(), "E026"),
        ("u32", "u32, min_capacity: 16777217".into(), "from 0 to 16777216"),
        ("u32", format!("u32, min_capacity: {}", "9".repeat(MIB)), "from 0 to 16777216"),
        ("name: p", format!("name: {}", "p".repeat(101)), "E101"),
        ("name: p", format!("name: {}", "p".repeat(8 * MIB)), "E101"),
    ];
    for (old, new, words) in cases {
        assert_refused(&Project::new(), PIPE.replace(old, &new), words);
    }
}

#[test]
fn a_very_long_list_of_errors_is_truncated() {
    let cases = [
        format!("name: t\npipes: [{}]", "{},".repeat(300_000)),
        format!("name: t\nkernels: [{}]", "{name: k},".repeat(50_000)),
        format!("name: t\n{}", numbered(50_000, |n| format!("key{n}: 1\n"))),
        with_steps(&format!("send: {{pipe: p, data: [{}]}}", "x,".repeat(100_000))),
    ];
    for spec in cases {
        assert_refused(&Project::new(), spec, "... and too many more to count");
    }
    let keys = numbered(150, |n| format!("key{n}: 1\n"));
    assert_refused(&Project::new(), format!("{PIPE}{keys}"), "... and 50 more");
}

#[test]
fn data_past_a_limit_is_refused() {
    let project = Project::new();
    project.write("large.bin", vec![0; 16 * MIB]).write("larger.bin", vec![0; 16 * MIB + 4]);
    let again_and_again = |file| {
        with_steps(&format!("&s {{send: {{pipe: p, file: {file}}}}}, {}", "*s,".repeat(500)))
    };
    assert_refused(&project, again_and_again("large.bin"), "limit of 64 MiB");
    assert_refused(&project, again_and_again("larger.bin"), "limit of 16 MiB");
    assert_refused(&project, again_and_again("/dev/zero, format: hex"), "limit of 16 MiB");
    project.write("junk.npy", vec![0; 16 * MIB]);
    let columns = numbered(20, |n| format!("send: {{pipe: p, file: junk.npy, column: {n}}},"));
    assert_refused(&project, with_steps(&columns), "limit of 256 MiB");
}

#[test]
fn verilog_that_nests_too_deep_is_not_parsed() {
    let check = |body: String| {
        let project = Project::new();
        project.write("t.yaml", "{name: t, kernels: [{name: k, control: autorun, sources: k.v}]}");
        project.write(
            "k.v",
            format!("module k(input clock, resetn); reg a; initial {body} endmodule"),
        );
        project.run_in_1_gib("check t.yaml")
    };
    for opening in [
        "begin ",
        "fork ",
        "if (a) ",
        "if (a) ; else ",
        "if (a) begin end else ",
        "case (a) 0: ;1: ",
    ] {
        check(opening.repeat(100_000)).exits(1).says("more than 20000 keywords deep");
    }
    check("begin ".repeat(19_000) + &"end ".repeat(19_000)).exits(0);
    check("if (a) a = 0; else ".repeat(9000) + ";").exits(0);
    check(format!("begin {} end", "if (a) begin a = 0; end else a = 1;".repeat(30_000))).exits(0);
}

#[test]
fn a_spec_at_its_limits_is_read() {
    let kernel = |n| format!("- {{name: k{n}, description: {}}}\n", "word ".repeat(3000));
    let widest = PIPE.replace("u32", "u8192, min_capacity: 0x100_0000");
    let spec = format!("{widest}kernels:\n{}", numbered(1100, kernel));
    let padding = "#".repeat(16 * MIB - spec.len());
    let project = Project::new();
    project.write("t.yaml", spec + &padding);
    project.run_in_1_gib("check t.yaml").exits(0).says("1100 kernels, 1 pipe");
}
