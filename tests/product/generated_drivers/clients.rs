//! Each language's client drives the simulated RTL. It checks its own results, and this checks its
//! traffic against literal addresses.

use super::link::Access::{self, Read, Write};
use super::link::{Traffic, serve};
use super::{C_WARNINGS, board_spec, core_spec, project, succeeds};
use crate::project::Project;

/// Builds `client` against the output in `out`, and gives the command that runs it.
type Build = fn(&Project, bool) -> String;

fn c(project: &Project, is_board: bool) -> String {
    let board = if is_board { "-DBOARD" } else { "" };
    let flags = format!("-std=c99 -O1 -fsanitize=undefined -fno-sanitize-recover {C_WARNINGS}");
    succeeds(project, &format!("gcc {flags} {board} -Iout/include client.c -o client"));
    "./client".into()
}

fn rust(project: &Project, is_board: bool) -> String {
    let board = if is_board { "--cfg board" } else { "" };
    succeeds(project, &format!("rustc --edition 2021 -D warnings {board} client.rs"));
    "./client".into()
}

fn python(project: &Project, is_board: bool) -> String {
    // The client imports the driver by the design's name.
    let name = if project.path("out/host/core.py").exists() { "core" } else { "adder_ip" };
    project.write(&format!("{name}.py"), project.read(&format!("out/host/{name}.py")));
    format!("python3 -B client.py {}", if is_board { "board" } else { "" })
}

fn tcl(_: &Project, is_board: bool) -> String {
    format!("tclsh client.tcl {}", if is_board { "board" } else { "" })
}

#[test]
#[ignore = "needs gcc"]
fn the_c_driver_runs_the_hardware() {
    drive_each_version(c);
    drive_a_board(c);
    let main = "int main(void) { return add(read32, write32, NULL); }";
    run_the_manual(c, "c", "c", |example| format!("#include \"link.h\"\n{example}{main}\n"));
}

#[test]
fn the_rust_driver_runs_the_hardware() {
    drive_each_version(rust);
    drive_a_board(rust);
    let main = "
        mod link;
        struct Link;
        impl adder_ip::Bus for Link {
            type Error = std::io::Error;
            fn read32(&mut self, at: u32) -> std::io::Result<u32> { link::read32(at) }
            fn write32(&mut self, at: u32, word: u32) -> std::io::Result<()> { link::write32(at, word) }
        }
        fn main() { add(Link).unwrap() }";
    run_the_manual(rust, "rust", "rs", |example| format!("{example}{main}"));
}

#[test]
#[ignore = "needs python3"]
fn the_python_driver_runs_the_hardware() {
    drive_each_version(python);
    drive_a_board(python);
    run_the_manual(python, "python", "py", |example| format!("from link import *\n{example}"));
}

#[test]
#[ignore = "needs tclsh"]
fn the_tcl_driver_runs_the_hardware() {
    drive_each_version(tcl);
    drive_a_board(tcl);
    run_the_manual(tcl, "tcl", "tcl", |example| format!("source link.tcl\n{example}"));
}

/// The guide's example in this language, with a link around it.
fn run_the_manual(build: Build, language: &str, extension: &str, linked: impl Fn(&str) -> String) {
    let page = crate::docs::Page::read("docs/guide/software.md");
    let client = linked(page.block_with(language, "adder_ip")).replace("generated/adder_ip", "out");
    let project = project();
    project
        .write(&format!("client.{extension}"), client)
        .run("generate adder.yaml -o out")
        .exits(0);
    let traffic = serve(&project, "adder.yaml", &build(&project, false));
    assert_eq!(
        traffic.of("")[..5],
        [Read(0), Read(4), Write(0x80, 40), Write(0x84, 2), Write(0x08, 1)]
    );
    assert!(traffic.has("1 run gave 42"));
}

/// What `mix_args` is in every client, from the first argument on.
#[rustfmt::skip]
const MIX_WORDS: [u32; 17] = [
    0x081f_fd01, 0x0405_0607, 0x0001_0203, 0xfebf_c000, 0xffff_ffff, 0x3fff_ffff,
    0x55, 0, 0, 0, 0, 0, 0x999a_0400, 0x9999_9999, 0x3210_3fb9, 0xba98_7654, 0xfedc,
];

pub fn writes(first: u64, words: impl IntoIterator<Item = u32>) -> Vec<Access> {
    (first..).step_by(4).zip(words).map(|(address, word)| Write(address, word)).collect()
}

fn table_words() -> Vec<u32> {
    let word =
        |first: usize| u32::from_le_bytes(std::array::from_fn(|n| ((first + n) % 251) as u8));
    (0..1024).step_by(4).map(word).collect()
}

fn drive_each_version(build: Build) {
    let project = project();
    let mut client = String::new();
    for (version, bus) in [(3, "data_width: 32"), (4, "bus: axi4_lite"), (5, "data_width: 64")] {
        project.write("spec.yaml", core_spec(&project, &format!("version: {version}, {bus}")));
        project.run("generate spec.yaml -o out").exits(0);
        client = build(&project, false);
        let traffic = serve(&project, "spec.yaml", &client);
        check_launches(&traffic, version);
        check_data(&traffic, version);
    }
    project.write("older.yaml", core_spec(&project, "version: 4"));
    let traffic = serve(&project, "older.yaml", &client);
    assert!(traffic.has("wrong version"));
    assert_eq!(traffic.of("connect"), [Read(0)]);

    project.write("renamed.yaml", project.read("core.yaml").replace("name: trim", "name: skew"));
    let traffic = serve(&project, "renamed.yaml", &client);
    assert!(traffic.has("wrong layout"));
    assert_eq!(traffic.of("connect"), [Read(0), Read(4)]);
}

fn arguments(version: usize) -> u64 {
    [0x60, 0x78, 0x80][version - 3]
}

fn check_launches(traffic: &Traffic, version: usize) {
    let start = match version {
        3 => vec![Read(0), Write(0, 0x0003_0001)],
        4 => vec![Read(0), Write(0, 0x0004_0001)],
        _ => vec![Write(0x08, 1)],
    };
    let launch =
        |words: &[u32]| [writes(arguments(version), words.to_vec()), start.clone()].concat();
    assert_eq!(traffic.of("connect"), [Read(0), Read(4), Read(0x100)]);
    assert_eq!(traffic.of("out_of_range"), []);
    assert_eq!(traffic.of("first launch"), launch(&MIX_WORDS));
    assert_eq!(traffic.of("same launch"), launch(&[]));
    assert_eq!(traffic.of("changed launch"), launch(&[0x080f_ff01]));
    let collect = [Write(0, 0), Read(0x28), Read(0x30)][version - 3];
    assert_eq!(traffic.of("run").last(), Some(&collect));
    assert!(traffic.has(if version == 3 { "1 queued" } else { "2 queued" }));

    let sizes = writes([0x128, 0x130, 0x138][version - 3], [2, 8, 12, 10, 1, 3, 5, 1, 4, 2, 1]);
    let (offsets, far) = match version {
        3 => (writes(0x154, [0x70, 0x90, 0]), vec![]),
        4 => (writes(0x160, [0x70, 0, 0x90, 0, 0, 0]), vec![Write(0x16c, 1)]),
        _ => (writes(0x168, [0x70, 0, 0x90, 0, 0, 0]), vec![Write(0x174, 1)]),
    };
    assert_eq!(traffic.of("range"), [sizes, offsets].concat());
    assert_eq!(traffic.of("far range"), far);
    assert_eq!(traffic.has("too far"), version == 3);
}

fn check_data(traffic: &Traffic, version: usize) {
    let (first, words) = (arguments(version), arguments(version) + 0x48);
    let (valid, ready) = (words + 8, words + 0x18);
    let offer = [Read(valid), Write(words, 7), Write(words + 4, 0), Write(valid, 1)];
    assert_eq!(traffic.of("tries"), [&[Read(ready)], &offer[..], &[Read(valid)]].concat());
    assert_eq!(traffic.of("blocked")[..120], [[Read(ready); 60], [Read(valid); 60]].concat());

    let settings = vec![Write(0x200 + first, 5), Write(0x300 + first, 0xbeef)];
    let level = writes(0x208 + first, [0xffff_ffff, 0x12]);
    assert_eq!(traffic.of("no control"), [settings, level].concat());
    let phases = [[1, 0], [2, 0]].map(|words| writes(0x400 + first, words));
    assert_eq!(traffic.of("every word"), phases.concat());
    assert_eq!(traffic.of("retry"), [Write(0x200 + first, 5)]);

    let (reads, sets) =
        ([Read(0x808), Read(0x810)], [Write(0x808, 0x400), Write(0x810, 0xff80_0000)]);
    assert_eq!(traffic.of("globals"), [reads, sets, reads].concat());
    assert_eq!(traffic.of("table"), writes(0x818, table_words()));
}

fn drive_a_board(build: Build) {
    let project = project();
    project.write("spec.yaml", board_spec(&project, "version: 5, data_width: 32"));
    project.run("generate spec.yaml -o out").exits(0);
    let traffic = serve(&project, "spec.yaml", &build(&project, true));
    assert_eq!(traffic.of("connect"), [Write(0x20, 0), Read(0x1000), Read(0x1004), Read(0x1100)]);
    assert_eq!(
        traffic.of("first launch"),
        [writes(0x1080, MIX_WORDS), writes(0x1008, [1])].concat()
    );
    assert_eq!(traffic.of("same launch"), [Write(0x1008, 1)]);
    assert_eq!(traffic.of("globals")[..2], [Write(0x20, 0x2000), Read(0x1008)]);
    let (mut below, segment) = (table_words(), vec![Write(0x20, 0x3000)]);
    let above = below.split_off(250);
    assert_eq!(
        traffic.of("table"),
        [writes(0x1c18, below), segment, writes(0x1000, above)].concat()
    );
    assert!(traffic.of("last").windows(2).any(|pair| pair == [Write(0x30, 0), Read(0x30)]));
}
