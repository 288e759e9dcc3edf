//! The register traffic of Intel's runtime, replayed at its literal addresses on every bus.

mod launches;
mod pipes;
mod start_up;
mod strings;

use std::fs;
use std::ops::Range;

use cragen::host::Bus;
use cragen::host::autodiscovery::Device;
use cragen::sim::Bench;

use crate::project::repository;

/// The runtime reaches the registers through a window here. The rest is the board's own.
const WINDOW: Range<u64> = 0x1000..0x2000;
const SHORT_ROM: u64 = 0x2000;

struct Trace(String);

enum Line<'a> {
    Remark(&'a str),
    Write(u64, Vec<u8>),
    Read(u64, Vec<u8>),
}

impl Trace {
    fn named(name: &str) -> Self {
        Self(fs::read_to_string(repository().join(format!("tests/traces/{name}.trace"))).unwrap())
    }

    fn header(&self, key: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(&format!("# {key}: "))).unwrap()
    }

    fn device(&self) -> Device {
        self.header("autodiscovery").parse().unwrap()
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.0.lines().map(|line| {
            let [direction @ ("R" | "W"), address, size, data] =
                Vec::from_iter(line.split(' '))[..]
            else {
                return Line::Remark(line.strip_prefix("# ").unwrap());
            };
            // An `x` is whatever lay on the runtime's stack, and a `+` stands for zeros.
            let digits = data.trim_end_matches('+').replace('x', "f");
            let byte = |digit: usize| u8::from_str_radix(&digits[digit..digit + 2], 16).unwrap();
            let mut bytes = Vec::from_iter((0..digits.len()).step_by(2).map(byte));
            bytes.resize(size.parse().unwrap(), 0);
            let address = u64::from_str_radix(&address[2..], 16).unwrap();
            if direction == "W" { Line::Write(address, bytes) } else { Line::Read(address, bytes) }
        })
    }

    /// Makes each access at the address that `moved` gives, if any. Each read must give what the
    /// runtime got, but for the text of the ROM, which must describe the same kernels.
    fn replay(
        &self,
        bench: &mut Bench,
        moved: impl Fn(u64) -> Option<u64>,
        mut on_remark: impl FnMut(&mut Bench, &str),
    ) {
        for (number, line) in (1..).zip(self.lines()) {
            match line {
                Line::Remark(remark) => on_remark(bench, remark),
                Line::Write(address, bytes) => {
                    moved(address).into_iter().for_each(|to| bench.write(to, &bytes).unwrap())
                }
                Line::Read(address, recorded) => {
                    let Some(from) = moved(address) else { continue };
                    let found = read(bench, from, recorded.len());
                    match address {
                        SHORT_ROM => assert_eq!(launch_facts(&found), launch_facts(&recorded)),
                        _ => assert_eq!(found, recorded, "line {number}"),
                    }
                }
            }
        }
    }
}

fn read(bench: &mut Bench, address: u64, length: usize) -> Vec<u8> {
    let mut found = vec![0; length];
    bench.read(address, &mut found).unwrap();
    found
}

/// Everything in a ROM that affects the traffic of a launch.
fn launch_facts(rom: &[u8]) -> String {
    let device: Device = str::from_utf8(rom).unwrap().trim_end_matches('\0').parse().unwrap();
    let kernels = device.kernels.iter().map(|kernel| {
        let args = kernel.args.iter().map(|arg| (arg.bytes, arg.is_buffer, arg.port.is_some()));
        let control =
            (kernel.fast_launch_depth, kernel.is_ndrange, kernel.streaming_ports.is_some());
        (&kernel.name, kernel.base, kernel.bytes, control, Vec::from_iter(args))
    });
    format!("{} {} {:?}", device.board, device.has_csr, Vec::from_iter(kernels))
}
