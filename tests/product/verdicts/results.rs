//! Results, initial arguments and status outputs, and the fields that a mismatch names.

use cragen::Design;
use cragen::host::Driver;
use cragen::sim::{Bench, Engine};

use super::{allowing, check_rows, row};
use crate::project::Project;

const KERNELS: &str = "
// A run takes 4 cycles. Only an `a` other than 0 gives a `high`, and `echo` has a valid after `when` cycles.
module split(input clk, rst, go, input [7:0] a, when, output fin, output [3:0] low, output reg [3:0] high,
             output [7:0] echo, output echo_valid, output [7:0] status);
  reg [7:0] t;
  assign {fin, low, echo, echo_valid, status} = {t == 4, a[3:0], a + t, t == 1 || t == when, high, 4'd6};
  always @(posedge clk) begin
    t <= rst ? 0 : go ? 1 : t + (t != 0);
    if (go && a != 0) high <= a[7:4];
  end
endmodule";

const DESIGN: &str = "
name: t
types:
  - {name: speed, type: u4, values: {slow: 1, fast: 2}}
  - {name: half, type: i4, fraction_bits: 1}
  - {name: pair, fields: [{name: low, type: half}, {name: high, type: speed}]}
kernels:
  - &split
    name: k
    module: split
    sources: k.v
    args: [{name: a, type: u8, init: 0x13, offset: 9}, {name: when, type: u8, init: 2, offset: 0}]
    results: [{name: pair, type: pair}, {name: echo, type: u8}]
    connect: &joins
      {clk: clock, rst: ~resetn, go: start, fin: done, a: arg_a, when: arg_when, low: result_pair.low,
       high: result_pair.high, echo: result_echo, echo_valid: result_echo_valid, status: global_g_writedata}
  - <<: *split
    name: s
    control: streaming
    args: [{name: a, type: u8}, {name: when, type: u8}]
    connect: {<<: *joins, status: open}
globals: [{name: g, type: pair, writer: k, host_access: read}]
pipes:
  - {name: p, type: 'pair[2]', from: avalon_st, to: avalon_st}
  - {name: plain, type: pair, from: avalon_st, to: {protocol: csr, uses_ready: false}}";

fn check(project: Project, options: &str, unknown: &str) {
    let mut rows = Vec::new();
    for k in ["k", "s"] {
        let run = |a: u8, when: u8, results: &str| {
            format!(
                "launch: {{kernel: {k}, args: {{a: {a}, when: {when}}}}}, wait: {{kernel: {k}, results: {{{results}}}}}"
            )
        };
        let title = format!("result `pair` of kernel `{k}`");
        let wrong = format!("{title}: field `high` is fast (0x2), and not slow (0x1)");
        rows.extend([
            row(&format!("wait: {{kernel: {k}, results: {{pair: 0x0, echo: 0}}}}"), &[]),
            row(&run(0x2f, 3, "pair: {low: -0.5, high: fast}, echo: 0x32"), &[]),
            row(&run(0x2f, 3, "pair: {low: -0.5, high: slow}"), &[&wrong]),
            row(&run(0x2f, 3, "echo: 0x33"), &["expected 51 (0x33), got 50 (0x32)"]),
            // What is unknown matters only if it is read.
            row(&format!("{}, {}", run(0, 2, "echo: 2"), run(0x11, 2, "pair: 0x11")), &[]),
            row(&run(0, 2, "pair: 0x0"), &[&unknown.replace("TITLE", &title)]),
        ]);
    }
    let late = "launch: {kernel: k, args: {when: 100}}, wait: {kernel: k, results: {echo: 0x14}}";
    let pairs = |high: &str| format!("{{pipe: p, data: [[0x11, {{low: 1, high: {high}}}]]}}");
    rows.extend([
        row("launch: k, wait: {kernel: k, results: {pair: 0x13, echo: 0x15}}", &[]),
        row(
            late,
            &["result `echo` of kernel `k` changed after step 2: expected 20 (0x14), got 119"],
        ),
        allowing("extra_beats", row(late, &[])),
        row("launch: k, wait: k, get: {global: g, expect: {low: 3, high: slow}}", &[]),
        row("launch: k, wait: k, get: {global: g, expect: 0x15}", &["field `low` is 3", "not 2.5"]),
        row("get: {global: g, expect: 0x06}", &[&unknown.replace("TITLE", "global `g`")]),
        row(
            &format!("send: {}, expect: {}", pairs("slow"), pairs("fast")),
            &["on pipe `p`: element `[1].high` is slow (0x1), and not fast (0x2)"],
        ),
        row(
            "send: {pipe: plain, data: 0x12}, expect: {pipe: plain, data: 0x22}",
            &["polling pipe `plain`: field `high` is slow (0x1)"],
        ),
    ]);
    check_rows(project.write("k.v", KERNELS), DESIGN, options, &rows);
}

#[test]
fn a_wrong_or_unknown_value_is_named_by_its_field() {
    check(Project::new(), "", "field `high` of TITLE is unknown");
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_finds_an_unknown_result_as_a_missing_reset() {
    check(Project::new().with_tools(), "--engine verilator", "`high` has no reset");
}

#[test]
fn a_wrong_value_in_memory_is_named_by_its_field() {
    let kernel = "module k(input clock, resetn, output [7:0] m_address, output m_read, m_byteenable, input [7:0] m_readdata,
                           input m_readdatavalid, m_waitrequest);
                    assign {m_address, m_read, m_byteenable} = 0;
                  endmodule";
    let design = "name: t
types: [{name: pair, fields: [{name: low, type: u4}, {name: high, type: i4}]}]
kernels:
  - {name: k, sources: k.v, control: autorun,
     memories: [{name: m, data_width: 8, address_width: 8, access: read}]}";
    let contents =
        |data: &str| format!("{{kernel: k, memory: m, address: 4, type: pair, data: [{data}]}}");
    let steps = format!(
        "load: {}, compare: {}",
        contents("0x11, 0xf2"),
        contents("0x11, {low: 2, high: 1}")
    );
    let rows = [row(&steps, &["the first at 0x5: field `high` is -1 (0xf), and not 1 (0x1)"])];
    check_rows(Project::new().write("k.v", kernel), design, "", &rows);
}

#[test]
fn a_bench_and_its_driver_read_the_same_results() {
    let project = Project::new();
    project.write("k.v", KERNELS);
    let design = Design::parse(DESIGN, project.path("t.yaml")).unwrap();
    let bench = Bench::new(&design, Engine::Embedded).unwrap();
    let mut driver = Driver::connect(bench, design.register_map()).unwrap();
    for kernel in ["k", "s"] {
        assert_eq!(driver.bus_mut().result(kernel, "echo").unwrap(), 0.into());
        driver.launch(kernel, &[("a", 0x21.into()), ("when", 3.into())]).unwrap();
        assert_eq!(driver.read_result(kernel, "pair").unwrap(), 0x21.into());
        assert_eq!(driver.bus_mut().result(kernel, "echo").unwrap(), 0x24.into());
    }
    // The port follows a later valid, but the value that came with `done` stays.
    driver.launch("s", &[("when", 50.into())]).unwrap();
    driver.bus_mut().idle(100).unwrap();
    assert_eq!(driver.bus_mut().sample("s_result_echo").unwrap(), 0x53.into());
    assert_eq!(driver.read_result("s", "echo").unwrap(), 0x22.into());
    let error = driver.bus_mut().result("k", "ehco").unwrap_err().to_string();
    assert!(error.contains("did you mean `echo`?"), "{error}");
}
