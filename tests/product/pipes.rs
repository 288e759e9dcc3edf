//! Pipes from the user's side: the flags at literal addresses, the driver's calls, and what a test
//! says when beats are lost or stuck.

use std::fs;

use cragen::host::{Bus, Driver, Error, Wait};
use cragen::sim::attach::{BusHost, BusPort, Harness};
use cragen::sim::{Bench, Engine, Model};
use cragen::{Design, Value};

use crate::project::{BUSES, Project, repository};

fn design(csr: &str, pipes: &str) -> Design {
    Design::parse(&format!("{{name: t, csr: {{{csr}}}, pipes: [{pipes}]}}"), "t.yaml").unwrap()
}

fn driver(design: &Design) -> Driver<Bench> {
    let mut bench = Bench::new(design, Engine::Embedded).unwrap();
    bench.set_timeout(200);
    Driver::connect(bench, design.register_map()).unwrap()
}

/// The arguments put the pipes where the recorded board had them.
const TRACED: &str = "
name: t
kernels: [{name: k, args: [{name: filler, type: u512}]}]
pipes:
  - {name: to_dev, type: u32, from: csr, to: k}
  - {name: to_host, type: u32, from: k, to: csr}
  - {name: knob, type: u32, from: {protocol: csr, uses_valid: false}, to: k}
  - {name: gauge, type: u32, from: k, to: {protocol: csr, uses_ready: false}}
";

#[test]
fn the_csr_pipe_traffic_of_intels_runtime_replays() {
    let model =
        Model::of_shell(&Design::parse(TRACED, "t.yaml").unwrap(), Engine::Embedded).unwrap();
    let port = |name: &str| model.port(&format!("k_k_{name}")).unwrap();
    let mut host = BusHost::new(&BusPort::avalon_mm(&model, "csr_ring_root_avs").unwrap()).unwrap();
    let mut harness = Harness::new(&model).unwrap();
    harness.reset(&mut [&mut host]).unwrap();
    harness.circuit_mut().set(port("to_host_data"), 0x33);
    harness.circuit_mut().set(port("gauge_data"), 0x55);

    let trace = fs::read_to_string(repository().join("tests/traces/e2e_csr_pipes.trace")).unwrap();
    let mut reads = 0;
    for line in trace.lines() {
        let strobe = match line.strip_prefix("# device: sets CRA word ") {
            Some("0xc8 to 0x0") => Some(port("to_dev_ready")),
            Some("0xd8 to 0x0") => Some(port("to_host_valid")),
            Some("0xe8 to 0x55") => Some(port("gauge_valid")),
            _ => None,
        };
        for (strobe, level) in strobe.into_iter().flat_map(|strobe| [(strobe, 1), (strobe, 0)]) {
            harness.circuit_mut().set(strobe, level);
            harness.run(1, &mut [&mut host]).unwrap();
        }
        let [direction, address, _, data] = Vec::from_iter(line.split(' '))[..] else { continue };
        let Some(address) = address.strip_prefix("0x10") else { continue };
        // The runtime leaves whatever was on its stack in the upper half of a flag.
        let (word, bytes) = (u64::from_str_radix(address, 16).unwrap() / 8, data.len() / 2);
        let recorded = u64::from_str_radix(&data.replace('x', "f"), 16).unwrap();
        let recorded = recorded.swap_bytes() >> (64 - 8 * bytes);
        match direction {
            "W" => host.write_bytes(word, recorded, (1 << bytes) - 1),
            _ => host.read(word),
        }
        .unwrap();
        harness.run(3, &mut [&mut host]).unwrap();
        if let Some(found) = host.take_readdata() {
            assert_eq!(found & u64::MAX >> (64 - 8 * bytes), recorded, "{line}");
            reads += 1;
        }
    }
    assert_eq!(reads, 9);
    let offers =
        ["to_dev_data", "to_dev_valid", "knob_data"].map(|name| harness.circuit().get(port(name)));
    assert_eq!(offers, [Some(0x22), Some(1), Some(0x44)]);
}

#[test]
fn wide_beats_queue_between_two_flags_on_every_bus() {
    let beat = |index: u128| Value::from(index << 100 | index << 50 | index);
    for (bus, width) in BUSES {
        let csr = format!("bus: {bus}, data_width: {width}");
        let mut driver =
            driver(&design(&csr, "{name: p, type: u130, min_capacity: 5, from: csr, to: csr}"));
        assert_eq!(driver.try_read_pipe("p").unwrap(), None);
        // The sixth beat stays valid in the register, and so blocks the seventh.
        (1..=6).for_each(|index| driver.write_pipe("p", beat(index)).unwrap());
        assert!(!driver.try_write_pipe("p", beat(7)).unwrap());
        assert!(matches!(driver.write_pipe("p", beat(7)), Err(Error::Blocked { .. })));

        let taken = std::iter::from_fn(|| driver.try_read_pipe("p").unwrap());
        assert_eq!(Vec::from_iter(taken), Vec::from_iter((1..=6).map(beat)), "{csr}");
        let blocked = driver.read_pipe("p").unwrap_err().to_string();
        assert!(
            blocked.starts_with("pipe `p` is blocked") && blocked.contains("is empty"),
            "{blocked}"
        );
    }
}

#[test]
fn one_host_program_serves_a_pipe_whatever_its_ends() {
    let ends = [
        "csr",
        "avalon_st",
        "axi_stream",
        "avalon_mm_uses_ready",
        "avalon_streaming_uses_ready",
        "axi_streaming",
    ];
    for (from, to) in ends.iter().zip(ends.iter().cycle().skip(1)) {
        let mut driver =
            driver(&design("", &format!("{{name: p, type: i12, from: {from}, to: {to}}}")));
        for value in [-2048, 7] {
            driver.write_pipe("p", value).unwrap();
            assert_eq!(driver.read_pipe("p").unwrap(), value.into(), "{from} to {to}");
        }
        assert_eq!(driver.try_read_pipe("p").unwrap(), None);
    }
}

/// It answers its version and this layout ID, and then reads as all ones.
struct Vanishing(u32);

impl Bus for Vanishing {
    type Error = String;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), String> {
        let word = [0x0005_0000, self.0].get(address as usize / 4).copied().unwrap_or(u32::MAX);
        bytes.copy_from_slice(&word.to_le_bytes());
        Ok(())
    }

    fn write(&mut self, _: u64, _: &[u8]) -> Result<(), String> {
        Err("nothing may be written".into())
    }

    fn pause(&mut self, _: Wait) -> Result<(), String> {
        Err("there is nothing to wait for".into())
    }
}

#[test]
fn a_dead_board_and_a_bus_with_no_streams_are_distinguished_from_a_blocked_pipe() {
    let design = design("", "{name: p, type: u32, from: csr, to: avalon_st}");
    let map = design.register_map();
    let mut driver = Driver::connect(Vanishing(map.layout_id().unwrap()), map).unwrap();
    assert!(matches!(driver.write_pipe("p", 1), Err(Error::Flag { found: u32::MAX, .. })));
    assert!(matches!(driver.read_pipe("p"), Err(Error::Refused { .. })));
}

/// Simulates one test on pipes alone.
fn sim(pipes: &str, steps: &str) -> crate::project::Run {
    let spec = format!(
        "{{name: t, pipes: [{pipes}], tests: [{{name: t, timeout: 300, steps: [{steps}]}}]}}"
    );
    Project::new().write("t.yaml", spec).run("sim t.yaml --cycles 100")
}

#[test]
fn a_send_to_a_flag_queues_and_returns() {
    let steps = "send: {pipe: p, data: [1, 2, 3, 4, 5]}, expect: {pipe: p, data: [1, 2, 3, 4, 5]}";
    for to in ["csr", "axi_stream"] {
        sim(&format!("{{name: p, type: u8, from: csr, to: {to}}}"), steps)
            .exits(0)
            .never_says("note:");
    }
}

#[test]
fn a_stream_with_no_valid_is_tested_by_its_real_beats() {
    let no_valid = "{protocol: avalon_st, uses_valid: false, ready_latency: 2}";
    let steps = "idle: 30, send: {pipe: p, data: [5, 0, 6]}, expect: {pipe: p, data: [5, 0, 6]}";
    for ends in [format!("from: {no_valid}, to: csr"), format!("from: csr, to: {no_valid}")] {
        sim(&format!("{{name: p, type: u8, {ends}}}"), steps).exits(0).never_says("note:");
    }
}

#[test]
fn a_dropped_beat_is_named_in_the_failure() {
    let pipe = "{name: p, type: u8, min_capacity: 3, from: {protocol: avalon_st, uses_ready: false}, to: csr}";
    let sent = "send: {pipe: p, data: [1, 2, 3, 4, 5]}, idle: 50";
    sim(pipe, &format!("{sent}, expect: {{pipe: p, data: [1, 2, 3, 4]}}"))
        .exits(1)
        .says("pipe `p` overflowed, and dropped 2 beats: it holds 3 beats");
}

#[test]
fn empty_is_checked_and_its_symbols_are_not() {
    let pipe =
        "{name: p, type: u24, packets: true, uses_empty: true, from: axi_stream, to: avalon_st}";
    let expect = |beat: &str| {
        sim(
            pipe,
            &format!("send: {{pipe: p, data: 0x030201, empty: 1}}, expect: {{pipe: p, {beat}}}"),
        )
    };
    expect("data: 0xff0201, empty: 1").exits(0);
    expect("data: 0x03ff01, empty: 1").exits(1).says("expected 261889 (0x3ff01)");
    expect("data: 0x030201, empty: 2").exits(1).says("expected `empty` 2, got 1");
}

#[test]
fn too_small_a_capacity_is_named_as_the_cause_of_a_deadlock() {
    let project = Project::example("centre");
    project.run("sim centre.yaml --cycles 100").exits(0);
    project
        .edit("centre.yaml", "min_capacity: 16", "min_capacity: 8")
        .run("sim centre.yaml --cycles 100")
        .exits(1)
        .says("pipe `delayed` has passed 0 beats, is full")
        .says("pipe `means` has passed 0 beats, is empty")
        .says("raise the `min_capacity` of pipe `delayed`, which holds 8 beats");
    // Here the kernels wait too, but for the test, and no capacity would help.
    Project::example("centre")
        .edit("centre.yaml", ", 7, 193]", "]")
        .run("sim centre.yaml --cycles 100")
        .exits(1)
        .says("waits for the test to send")
        .never_says("deadlock")
        .never_says("raise the `min_capacity`");
}

#[test]
fn a_wait_that_comes_before_the_reads_is_a_deadlock_too() {
    Project::example("checksum")
        .edit("checksum.yaml", "min_capacity: 3", "min_capacity: 1")
        .edit("checksum.yaml", "    steps:", "    timeout: 300\n    steps:")
        .run("sim checksum.yaml --cycles 100")
        .exits(1)
        .says("read pipe `sums` sooner, or raise the `min_capacity` of pipe `sums`");
}

#[test]
fn a_full_pipe_that_does_not_block_the_step_is_not_a_deadlock() {
    let kernels = "module slow(input clock, input resetn, input start, output done); assign done = 0; endmodule
                   module ticker(input clock, input resetn, output log_data, output log_valid, input log_ready);
                     assign {log_data, log_valid} = 2'b11;
                   endmodule";
    let spec = "
name: t
kernels: [{name: slow, sources: k.v}, {name: ticker, control: autorun, sources: k.v}]
pipes: [{name: log, type: bool, from: ticker, to: csr}]
tests: [{name: t, timeout: 100, steps: [launch: slow, wait: slow]}]";
    let run =
        Project::new().write("k.v", kernels).write("t.yaml", spec).run("sim t.yaml --cycles 100");
    run.exits(1).says("is full").says("raise the test's `timeout`").never_says("deadlock");
}

#[test]
fn two_ends_may_share_a_prefix() {
    let pipe = "{name: p, type: u8, from: {protocol: avalon_st, prefix: rx}, to: {protocol: axi_stream, prefix: rx}}";
    sim(pipe, "send: {pipe: p, data: [1, 2]}, expect: {pipe: p, data: [1, 2]}").exits(0);
}

#[test]
fn only_empty_symbols_may_be_unknown() {
    let spec = "
name: t
kernels: [{name: k, sources: k.v, control: autorun}]
pipes: [{name: o, type: u16, packets: true, uses_empty: true, from: k, to: axi_stream}]
tests: [{name: t, allow: extra_beats, steps: [expect: {pipe: o, data: 7, empty: 1}]}]";
    let sim = |data_and_empty: &str| {
        let kernel = format!(
            "module k(input clock, input resetn, output [15:0] o_data, output o_valid, input o_ready,
                      output o_startofpacket, output o_endofpacket, output o_empty);
               assign {{o_valid, o_startofpacket, o_endofpacket, o_data, o_empty}} = {{3'b111, {data_and_empty}}};
             endmodule"
        );
        Project::new().write("k.v", kernel).write("t.yaml", spec).run("sim t.yaml --cycles 100")
    };
    sim("16'hxx07, 1'b1").exits(0);
    sim("16'hxx07, 1'b0").exits(1).says("`o_data` of kernel `k` is unknown");
    sim("16'hxxx7, 1'b1").exits(1).says("`o_data` of kernel `k` is unknown");
    sim("16'h07xx, 1'b1").exits(1).says("`o_out_tdata` is unknown");
}
