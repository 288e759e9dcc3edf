//! Kernels in rust_hdl, beside Verilog ones and with the wrong ports. `specs/checksum.rs` has the
//! usual case.

use cragen::Design;
use cragen::sim::rust_hdl_core::prelude::*;
use cragen::sim::{Bench, Engine, Error, verilog_of};
use rust_hdl_widgets::prelude::{DFF, dff_setup};

use crate::project::Project;

/// A cluster of latency 1, with signed and wide ports.
#[derive(LogicBlock, Default)]
struct Widen {
    clock: Signal<In, Clock>,
    resetn: Signal<In, Bit>,
    enable: Signal<In, Bit>,
    item_valid: Signal<In, Bit>,
    filtered_data: Signal<In, Signed<22>>,
    wide_data: Signal<Out, Bits<100>>,
    result: DFF<Bits<100>>,
}

cragen::rust_kernel!(Widen { clock, resetn, enable, item_valid, filtered_data, wide_data });

impl Logic for Widen {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, result);
        self.wide_data.next = self.result.q.val();
        if self.enable.val() {
            self.result.d.next = bit_cast::<100, 22>(unsigned_cast(self.filtered_data.val())) << 72;
        }
    }
}

const SPEC: &str = "
name: t
kernels:
  - name: fir
    sources: fir.v
    cluster: {latency: 3, iterations: count}
    args:
      - {name: count, type: u16}
      - {name: tap0, type: i8}
      - {name: tap1, type: i8}
      - {name: tap2, type: i8}
      - {name: tap3, type: i8}
  - {name: widen, control: autorun, cluster: {latency: 1, stall_enable: true}}
pipes:
  - {name: samples, type: i12, from: avalon_st, to: fir}
  - {name: filtered, type: i22, from: fir, to: widen}
  - {name: wide, type: u100, from: widen, to: avalon_st}
tests:
  - name: passes through both
    steps:
      - launch: {kernel: fir, args: {count: 3, tap0: 1}}
      - send: {pipe: samples, data: [1, -1, 2]}
      - expect: {pipe: wide, data: [0x1_00_00000000_00000000, 0x3fffff_00_00000000_00000000]}
      - expect: {pipe: wide, data: [0x2_00_00000000_00000000]}
";

fn run_with_block(spec: &str, kernel: &str) -> Result<(), Error> {
    let project = Project::example("fir");
    let design = Design::parse(spec, project.path("t.yaml"))?;
    let mut bench = Bench::with_rust_kernels(
        &design,
        Engine::Embedded,
        [(kernel, Box::new(Widen::default()) as _)],
    )?;
    (0..10).try_for_each(|seed| bench.run_tests(seed).map(drop))
}

#[test]
fn a_block_runs_beside_a_verilog_kernel() {
    run_with_block(SPEC, "widen").unwrap();
    let failure = run_with_block(&SPEC.replace("[1, -1, 2]", "[1, -1, 3]"), "widen").unwrap_err();
    assert!(failure.to_string().contains("failed at step 4"), "{failure}");
}

#[test]
fn the_latency_of_a_block_is_measured() {
    let late = run_with_block(&SPEC.replace("latency: 1,", "latency: 2,"), "widen").unwrap_err();
    assert!(late.to_string().contains("of module `widen` has `latency: 1`"), "{late}");
}

#[test]
fn its_old_verilog_is_not_read() {
    run_with_block(&SPEC.replace("name: widen,", "name: widen, sources: fir.yaml,"), "widen")
        .unwrap();
}

#[test]
fn a_block_replaces_a_joined_module_and_is_still_measured() {
    let project = Project::example("fir");
    let old = "module widen(input clk, en, mode, input [21:0] x, output [99:0] y); assign y = 0; endmodule";
    project.write("old.v", old);
    let joins = "{clk: clock, en: enable, mode: export, x: filtered_data, y: wide_data}";
    let spec =
        SPEC.replace("name: widen,", &format!("name: widen, sources: old.v, connect: {joins},"));
    let run = |spec: &str| {
        let design = Design::parse(spec, project.path("t.yaml"))?;
        let block = [("widen", Box::new(Widen::default()) as _)];
        Bench::with_rust_kernels(&design, Engine::Embedded, block)?.run_tests(1)
    };
    assert_eq!(run(&spec).unwrap(), [""; 0]);
    let late = run(&spec.replace("latency: 1,", "latency: 2,")).unwrap_err();
    assert!(late.to_string().contains("of module `widen` has `latency: 1`"), "{late}");
}

#[test]
fn its_verilog_takes_its_place() {
    let project = Project::example("fir");
    project.write("widen.v", verilog_of(Widen::default(), "widen").unwrap());
    project.write("t.yaml", SPEC.replace("name: widen,", "name: widen, sources: widen.v,"));
    project.run("sim t.yaml --cycles 100").exits(0).says("1 passed");
}

#[test]
fn a_block_that_does_not_fit_is_refused() {
    let message = |spec: &str, kernel| run_with_block(spec, kernel).unwrap_err().to_string();
    assert!(message(SPEC, "widne").contains("did you mean `widen`?"));
    let wider = message(&SPEC.replace("u100", "u101"), "widen");
    assert!(
        wider.contains("`wide_data` of module `widen` has 100 bits, but the spec makes it 101"),
        "{wider}"
    );
    assert!(matches!(verilog_of(Widen::default(), "a b"), Err(Error::Misuse { .. })));
}
