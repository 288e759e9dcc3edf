//! Accesses that get SLVERR.

use cragen::Design;
use cragen::host::Bus;
use cragen::sim::attach::{BusChecker, BusHost, BusPort, Harness, Memory};
use cragen::sim::{Bench, Engine, Error, Model, Source};

use super::{check_rows, row};
use crate::project::{BUSES, Project};

/// Argument `a` is at 0x81 and 0x82, and `b` at 0x90. The status at 0 is read-only.
fn spec(bus: &str, width: u64) -> String {
    format!(
        "name: t
csr: {{errors: true, readback: true, bus: {bus}, data_width: {width}}}
kernels: [{{name: k, sources: k.v, args: [{{name: a, type: u16, offset: 1, init: 0x1234}}, {{name: b, type: u8, offset: 16}}]}}]"
    )
}

const KERNEL: &str =
    "module k(input clock, resetn, start, output done, input [15:0] arg_a, input [7:0] arg_b);
  assign done = start;
endmodule";

#[test]
fn a_step_fails_unless_it_expects_the_response_that_it_gets() {
    let rows = [
        row(
            "launch: {kernel: k, args: {a: 1, b: 2}}, wait: k, read: {address: 0x90, expect: 2}",
            &[],
        ),
        row("read: {address: 0x80, expect: 0x123400}, write: {address: 0x80, value: 0}", &[]),
        row(
            "read: {address: 0x88, expect: 0, error: true}, write: {address: 0, value: 0, error: true}",
            &[],
        ),
        row(
            "write: {address: 0x83, bytes: 1, value: 9, error: true}, read: {address: 0x80, expect: 0x123400}",
            &[],
        ),
        row(
            "read: {address: 0x88, expect: 0}",
            &["a read at 0x88 gets SLVERR: it touches no register"],
        ),
        row(
            "write: {address: 0, value: 0}",
            &["a write at 0x0 gets SLVERR: it touches no writable byte"],
        ),
        row("write: {address: 0x90, bytes: 12, value: 0}", &["gets SLVERR"]),
        row(
            "read: {address: 0x90, expect: 0, error: true}",
            &["reading 0x90: expected SLVERR, got OKAY"],
        ),
        row(
            "write: {address: 0x82, bytes: 1, value: 0, error: true}",
            &["writing 0x82: expected SLVERR"],
        ),
        row("read: {address: 0x88, expect: 1, error: true}", &["expected 1 (0x1), got 0"]),
    ];
    for (bus, width) in BUSES {
        check_rows(Project::new().write("k.v", KERNEL), &spec(bus, width), "", &rows);
    }
}

#[test]
fn a_call_on_a_bench_fails_and_the_next_one_works() {
    let project = Project::new();
    project.write("k.v", KERNEL);
    for (bus, width) in BUSES {
        let design = Design::parse(&spec(bus, width), project.path("t.yaml")).unwrap();
        let (mut bench, mut bytes) = (Bench::new(&design, Engine::Embedded).unwrap(), [0; 2]);
        let Err(Error::BusResponse { address, is_write: true, .. }) = bench.write(0x82, &[7; 8])
        else {
            panic!("{bus} of {width} bits takes a write to a gap");
        };
        assert_eq!(address, if width == 32 { 0x84 } else { 0x88 });
        bench.read(0x81, &mut bytes).unwrap();
        assert_eq!(bytes, [0x34, 7]);
    }
}

/// Wires from the host of a test bench to its memory.
#[test]
fn a_host_and_a_memory_keep_write_responses_in_order() {
    let text = "module t(input clock, resetn,
        input [7:0] h_address, h_writedata, input h_read, h_write, output [7:0] h_readdata,
        output h_readdatavalid, h_waitrequest, h_writeresponsevalid, output [1:0] h_response,
        output [7:0] m_address, m_writedata, output m_read, m_write, input [7:0] m_readdata,
        input m_readdatavalid, m_waitrequest, m_writeresponsevalid, input [1:0] m_response);
      assign {m_address, m_writedata, m_read, m_write} = {h_address, h_writedata, h_read, h_write};
      assign {h_readdata, h_readdatavalid, h_waitrequest} = {m_readdata, m_readdatavalid, m_waitrequest};
      assign {h_writeresponsevalid, h_response} = {m_writeresponsevalid, m_response | {m_writeresponsevalid, 1'b0}};
    endmodule";
    let model = Model::compile("t", &[Source::new("t.v", text)], Engine::Embedded).unwrap();
    let [near, far] = ["h", "m"].map(|prefix| BusPort::avalon_mm(&model, prefix).unwrap());
    let (mut host, mut checker) = (BusHost::new(&near).unwrap(), BusChecker::new(&near));
    let (mut memory, mut harness) = (Memory::new(&far).unwrap(), Harness::new(&model).unwrap());
    harness.reset(&mut [&mut host, &mut memory, &mut checker]).unwrap();
    for address in 0..10 {
        host.read(address / 2).unwrap();
        host.write(address, address + 1).unwrap();
    }
    while host.pending() > 0 {
        harness.run(1, &mut [&mut host, &mut memory, &mut checker]).unwrap();
    }
    assert_eq!(
        Vec::from_iter(std::iter::from_fn(|| host.take_readdata())),
        [0, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    );
    assert_eq!((checker.writes(), checker.errors()), (10, 10));
}
