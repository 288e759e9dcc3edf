//! Third-party RISC-V CPUs on the embedded engine, with Icarus as the reference.

use std::path::PathBuf;
use std::process::Command;

use cragen::sim::{Circuit, Engine, Model, Source};

use crate::project::{Project, Run, files_in, repository};

#[test]
#[ignore = "needs iverilog, and python3 with pythondata-cpu-picorv32"]
fn picorv32_runs_as_on_icarus() {
    runs_as_on_icarus("picorv32", vec![package("picorv32").join("picorv32.v")], 12_000);
}

#[test]
#[ignore = "needs iverilog, and python3 with pythondata-cpu-serv"]
fn serv_runs_as_on_icarus() {
    let rtl = package("serv").join("rtl");
    // It works a bit at a time, so a round takes 35,000 cycles.
    runs_as_on_icarus("serv", files_in(rtl.to_str().unwrap(), "v"), 75_000);
}

#[test]
#[ignore = "needs iverilog, and python3 with pythondata-cpu-vexriscv"]
fn vexriscv_runs_as_on_icarus() {
    runs_as_on_icarus("vexriscv", vec![package("vexriscv").join("VexRiscv.v")], 4_000);
}

pub fn package(cpu: &str) -> PathBuf {
    let script = format!("import pythondata_cpu_{cpu} as cpu; print(cpu.data_location)");
    Run::of(Command::new("python3").args(["-c", &script])).exits(0).text.trim_end().into()
}

pub fn benches() -> PathBuf {
    repository().join("tests/engine/cpus")
}

fn runs_as_on_icarus(cpu: &str, mut files: Vec<PathBuf>, cycles: u64) {
    files.extend([benches().join("memory.v"), benches().join(format!("{cpu}.v"))]);
    let sources: Vec<_> = files.iter().map(|file| Source::read(file).unwrap()).collect();
    let model = Model::compile("bench", &sources, Engine::Embedded)
        .unwrap_or_else(|error| panic!("{error}"));
    let mut circuit = Circuit::new(&model).unwrap();
    for (resetn, ticks) in [(0, 2), (1, cycles)] {
        circuit.set(model.port("resetn").unwrap(), resetn);
        (0..ticks).for_each(|_| circuit.tick().unwrap());
    }
    let [checksum, rounds, result] = ["checksum", "rounds", "result"].map(|name| {
        circuit.get(model.port(name).unwrap()).unwrap_or_else(|| panic!("`{name}` is unknown"))
    });

    // Two simulators would also agree on a CPU that had stopped.
    assert!(rounds >= 2, "the program finished {rounds} rounds");
    assert_eq!(result, u64::from(crc_after(rounds)));
    assert_eq!(format!("{checksum:08x}"), checksum_on_icarus(&files, cycles));
}

fn checksum_on_icarus(files: &[PathBuf], cycles: u64) -> String {
    let project = Project::new();
    let compiled = project.path("bench.vvp");
    let mut iverilog = Command::new("iverilog");
    iverilog.current_dir(benches()).args(["-s", "icarus", "-o"]).arg(&compiled);
    Run::of(iverilog.args(files).arg("icarus.v")).exits(0);
    let run = Run::of(Command::new("vvp").arg(&compiled).arg(format!("+cycles={cycles}")));
    run.exits(0).text.trim_end().into()
}

/// What the program in `memory.v` computes.
fn crc_after(rounds: u64) -> u32 {
    let (mut seed, mut crc) = (0x2545_f491_u32, u32::MAX);
    for _ in 0..rounds {
        let mut halves = [0; 8].map(|_| {
            seed ^= seed << 13;
            seed ^= seed >> 17;
            seed ^= seed << 5;
            seed as u16
        });
        halves.sort_by_key(|half| half.cast_signed());
        for index in 0..halves.len() {
            let half = u32::from(halves[index]);
            let (high, low) = (i32::from((half >> 8) as i8).cast_unsigned(), half & 0xff);
            let scrambled = (crc.cast_signed().wrapping_shr(low).cast_unsigned())
                .wrapping_sub(half.wrapping_shl(high))
                .wrapping_add(crc.wrapping_shr(high) | low)
                .wrapping_add((high.cast_signed() < crc.cast_signed()).into())
                .wrapping_sub((high < crc).into());
            halves[index] = (half & 0xff00 | scrambled & 0xff) as u16;
            let word = u32::from(halves[index | 1]) << 16 | u32::from(halves[index & !1]);
            crc ^= word ^ scrambled;
            for _ in 0..4 {
                crc = (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
            }
        }
    }
    crc
}
