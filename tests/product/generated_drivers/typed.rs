//! Each language's client drives a design with types, results, `init`, gaps and `errors`. It checks
//! what it reads, and this checks what it writes against literal words. A SLVERR fails the link.

use cragen::Design;
use cragen::host::Bus;
use cragen::sim::{Bench, Engine};

use super::clients::writes;
use super::link::Access::{self, Read, Write};
use super::link::{Traffic, serve};
use super::{C_WARNINGS, project, succeeds};
use crate::project::Project;

/// The clients' `config`, one byte up, since the argument is at offset 0x21.
#[rustfmt::skip]
const CONFIG_WORDS: [u32; 11] = [
    0x04e8_0900, 0x007f_f800, 0x0007_ff88, 0x0553_f000, 0, 0, 0, 0, 0, 0x1800_0000, 0x0000_00ed,
];

#[test]
#[ignore = "needs gcc"]
fn the_c_driver_moves_typed_values() {
    drive(|project| {
        let flags = format!("-std=c99 -O1 -fsanitize=undefined -fno-sanitize-recover {C_WARNINGS}");
        succeeds(project, &format!("gcc {flags} -Iout/include typed_client.c -o client"));
        "./client"
    });
}

#[test]
fn the_rust_driver_moves_typed_values() {
    drive(|project| {
        succeeds(project, "rustc --edition 2021 -D warnings typed_client.rs");
        "./typed_client"
    });
}

#[test]
#[ignore = "needs python3"]
fn the_python_driver_moves_typed_values() {
    drive(|project| {
        project.write("typed.py", project.read("out/host/typed.py"));
        "python3 -B typed_client.py"
    });
}

#[test]
#[ignore = "needs tclsh"]
fn the_tcl_driver_moves_typed_values() {
    drive(|_| "tclsh typed_client.tcl");
}

/// Without this, the tests above could not fail by touching a gap.
#[test]
fn the_link_fails_in_a_gap() {
    let project = project();
    let design = Design::load(project.path("typed.yaml")).unwrap();
    let bench = || Bench::new(&design, Engine::Embedded).unwrap();
    assert!(bench().read(0x80, &mut [0; 4]).is_ok());
    assert!(bench().read(0x84, &mut [0; 4]).is_err());
    let mut bench = bench();
    assert!(bench.write(0x64, &[0; 4]).and_then(|()| bench.read(0, &mut [0; 4])).is_err());
}

/// `build` gives the command that runs the client.
fn drive(build: fn(&Project) -> &'static str) {
    let project = project();
    let settings =
        [(3, 0x60, "data_width: 32"), (4, 0x78, "bus: axi4_lite"), (5, 0x80, "data_width: 64")];
    for (version, arguments, bus) in settings {
        let csr = format!("version: {version}, {bus}");
        project.write("spec.yaml", project.read("typed.yaml").replace("version: 5", &csr));
        project.run("generate spec.yaml -o out").exits(0);
        check(&serve(&project, "spec.yaml", build(&project)), version, arguments);
    }
}

fn check(traffic: &Traffic, version: u32, arguments: u64) {
    let written = |step| {
        // Version 3 clears `done` with a write.
        let is_kept = |access: &&Access| !matches!(access, Read(_) | Write(0, 0));
        Vec::from_iter(traffic.of(step).iter().filter(is_kept).copied())
    };
    let start = if version == 5 { Write(8, 1) } else { Write(0, version << 16 | 1) };
    assert_eq!(written("init"), [start]);
    assert_eq!(traffic.of("out_of_range"), []);
    let small = vec![Write(arguments, 0x0180_0000), Write(arguments + 0x10, 5)];
    assert_eq!(
        written("launch"),
        [small, writes(arguments + 0x20, CONFIG_WORDS), vec![start]].concat()
    );

    // The second launch polls until the first run is over, although the kernel could queue it.
    assert_eq!(traffic.of("second launch")[..2], [Read(0), Read(0)]);
    assert_eq!(written("second launch"), [Write(arguments + 0x10, 0), start]);
    let results = (0x50..0x7c).step_by(4).chain([0x80, 0x88, 0x90]);
    let results = Vec::from_iter(results.map(|offset| Read(arguments + offset)));
    assert!(traffic.of("results").ends_with(&results), "{:x?}", traffic.of("results"));

    let shared = if version == 3 { 0x200 } else { 0x300 };
    let words =
        [(8, 0x0005_1000), (0x10, 0x28d), (0x18, 0x1ffe_0001), (0x1c, 0x01ff_e200), (0x20, 1)];
    assert_eq!(written("shared"), words.map(|(offset, word)| Write(shared + offset, word)));
}
