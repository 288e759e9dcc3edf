//! `connect`, `assign` and `parameters`, at literal bit positions. `errors/` has what they refuse.

use cragen::Design;
use cragen::sim::{Circuit, Engine, Model};

use crate::project::Project;

/// `y` follows `a`, and each test exports one of the two.
const COPY: &str = "
module copy #(parameter WIDTH = 24) (input wire [WIDTH-1:0] a, output wire [WIDTH-1:0] y);
  assign y = a;
endmodule
";

const TYPES: &str = "
types:
  - {name: pair, fields: [{name: low, type: u3}, {name: high, type: i4, offset: 4}]}
  - {name: outer, bits: 24, fields: [{name: flag, type: bool}, {name: pairs, type: 'pair[2]', offset: 4}]}
";

fn circuit(project: &Project, spec: &str) -> (Model, Circuit) {
    let design = Design::parse(spec, project.path("t.yaml")).unwrap();
    let model = Model::of_design(&design, Engine::Embedded).unwrap();
    let circuit = Circuit::new(&model).unwrap();
    (model, circuit)
}

/// Sets one input of a design, and returns one of its signals.
fn response(spec: &str, (input, value): (&str, u64), output: &str) -> Option<u64> {
    let project = Project::new();
    project.write("copy.v", COPY);
    let (model, mut circuit) = circuit(&project, spec);
    circuit.set(model.port(input).unwrap(), value);
    circuit.settle().unwrap();
    circuit.get(model.port(output).unwrap())
}

#[test]
fn an_input_takes_fields_elements_bits_numbers_and_logic() {
    // The flag is 1, the first pair is (5, 0xa), and the second is (6, 0x3).
    let argument = 0x36a51;
    let cases = [
        (24, "arg_x", 0x36a51),
        (8, "'arg_x.pairs[1]'", 0x36),
        (4, "'arg_x.pairs[0].high'", 0xa),
        (1, "'arg_x.pairs[0].high[3]'", 1),
        (8, "'arg_x.pairs[11:4]'", 0x6a),
        (8, "['arg_x.pairs[0].low', arg_x.flag, 'arg_x.pairs[1].high']", 0b1011_0011),
        (12, "[-2, 'arg_x[7:4]', 4'b1001]", 0xe59),
        (4, "[1, 0, 'arg_x[1:0]']", 0b1001),
        (2, "['~arg_x.flag | arg_x[4] & ~arg_x[5]', '~(arg_x[4] | arg_x[5]) | 0']", 0b10),
        (44, "[0xab_cdef_0123, 'arg_x[3:0]']", 0xabc_def0_1231),
    ];
    for (width, joined, right) in cases {
        let spec = format!(
            "name: t{TYPES}kernels: [{{name: k, module: copy, sources: copy.v, control: autorun, \
             parameters: {{WIDTH: {width}}}, args: [{{name: x, type: outer, interface: conduit}}], \
             connect: {{a: {joined}, y: export}}}}]"
        );
        assert_eq!(response(&spec, ("k_arg_x", argument), "k_y"), Some(right), "{joined}");
    }
}

#[test]
fn an_output_drives_fields_and_wires_and_leaves_the_padding_0() {
    let g = "global_g_writedata";
    let cases = [
        (24, format!("y: {g}"), "", 0xffffff, 0xffffff),
        (24, format!("y: ~{g}"), "", 0x0000ff, 0xffff00),
        (17, format!("y: [{g}.flag, {g}.pairs]"), "", 0x1_1234, 0x12341),
        (20, format!("y: [open, {g}.pairs, {g}.flag]"), "", 0xe_2469, 0x12341),
        (
            9,
            format!("y: [{{wire: w}}, '~{g}.pairs[1].high', '{g}.pairs[1].low']"),
            "'global_g_writedata.pairs[0].high': [w, w], 'global_g_writedata.pairs[0].low': 7, \
             'global_g_writedata.flag': 'w[1] & ~w[0]'",
            0b1_0000_1110,
            0xe6a71,
        ),
    ];
    for (width, joined, assigned, value, right) in cases {
        let spec = format!(
            "name: t{TYPES}globals: [{{name: g, type: outer, writer: k}}]\n\
             kernels: [{{name: k, module: copy, sources: copy.v, control: autorun, \
             parameters: {{WIDTH: {width}}}, connect: {{a: export, {joined}}}, assign: {{{assigned}}}}}]"
        );
        let found = response(&spec, ("k_a", value), "k_k_global_g_writedata");
        assert_eq!(found, Some(right), "{joined}");
        assert_eq!(response(&spec, ("k_a", value), "k_k_global_g_write"), Some(1));
    }
}

#[test]
fn a_parameter_keeps_its_kind_and_its_value() {
    let project = Project::new();
    project.write(
        "k.v",
        r#"module k #(parameter FLAG = 0, NEGATIVE = 0, WIDE = 0, SIZED = 0, TEXT = "", DIGITS = "",
                      parameter real GAIN = 0.0) (output wire [6:0] y);
             assign y = {FLAG == 1, NEGATIVE < -4000000000.0 && NEGATIVE == -40'sd5000000000,
                         WIDE == 72'hff_0000_0000_0000_0001, {SIZED, SIZED} == 6'b101_101,
                         TEXT == "`a \"b\" \\ \303\251", DIGITS == "12", GAIN == 0.025};
           endmodule"#,
    );
    let spec = r#"
name: t
kernels:
  - name: k
    sources: k.v
    control: autorun
    connect: {y: export}
    parameters: {FLAG: true, NEGATIVE: -5_000_000_000, WIDE: 0xff_0000_0000_0000_0001, SIZED: 3'b101,
                 TEXT: '`a "b" \ é', DIGITS: "12", GAIN: 2.5e-2}"#;
    let (model, mut circuit) = circuit(&project, spec);
    circuit.settle().unwrap();
    assert_eq!(circuit.get(model.port("k_y").unwrap()), Some(0b111_1111));
}

#[test]
fn kernels_that_share_a_module_are_each_checked_with_their_own_parameters() {
    let project = Project::new();
    project.write(
        "k.v",
        "module m #(parameter W = 4) (input clock, resetn, input [W-1:0] arg_a); endmodule",
    );
    let kernel = |name, more, bits| {
        format!(
            "{{name: {name}, module: m, sources: k.v, control: autorun, {more} args: [{{name: a, type: u{bits}}}]}}"
        )
    };
    let check = |last_bits| {
        let kernels =
            [kernel("a", "parameters: {W: 9},", 9), kernel("b", "", 4), kernel("c", "", last_bits)];
        project
            .write("t.yaml", format!("{{name: t, kernels: [{}]}}", kernels.join(", ")))
            .run("check t.yaml")
    };
    check(4).exits(0);
    check(9).exits(1).says("has 4 bits, but the spec makes it 9");
}

#[test]
fn a_module_that_is_not_read_gets_a_port_for_each_signal_that_the_spec_leaves_out() {
    let project = Project::new();
    project.write("k.vhd", "").write(
        "t.yaml",
        "{name: t, kernels: [{name: k, sources: k.vhd, handshake: busy, parameters: {N: 3},
          connect: {clk: clock, idle: ~busy, mode: 2'd1, test: 0, debug: open, resetn: none}}]}",
    );
    project.run("generate t.yaml -o out").exits(0);
    let top = project.read("out/rtl/t.v").replace([' ', '\n'], "");
    let instance = "k#(.N(3))k_kernel(.start(k_k_start&&k_k_resetn),.clk(clock),\
                    .idle(k_idle_output),.mode(2'd1),.test(1'b0),.debug());assignk_k_busy=~k_idle_output;";
    assert!(top.contains(instance), "{top}");
}

#[test]
fn an_unchecked_module_is_joined_by_its_own_ports_if_they_can_be_read() {
    let spec = "{name: t, kernels: [{name: k, module: copy, sources: copy.v, check_ports: false,
                 control: autorun, connect: {a: export, y: export}}]}";
    assert_eq!(response(spec, ("k_a", 5), "k_y"), Some(5));
}

#[test]
fn a_module_with_initial_values_and_no_reset_sees_no_strobe_at_power_on() {
    let project = Project::new();
    project.write(
        "k.v",
        "module k(input c, s, v, output reg d = 0, output reg [7:0] runs = 0, beats = 0);
           always @(posedge c) begin d <= s; runs <= runs + s; beats <= beats + v; end
         endmodule",
    );
    let spec = "
name: t
kernels:
  - {name: k, sources: k.v, results: [{name: runs, type: u8}, {name: beats, type: u8}],
     connect: {c: clock, s: start, v: p_valid & p_data, d: done, runs: result_runs, beats: result_beats}}
pipes: [{name: p, type: bool, min_capacity: 2, from: avalon_st, to: {kernel: k, uses_ready: false}}]
tests:
  - {name: a, steps: [send: {pipe: p, data: [1, 1]}, idle: 40, launch: k, wait: {kernel: k, results: {runs: 1, beats: 2}}]}";
    project.write("t.yaml", spec).run("sim t.yaml --cycles 100").exits(0).says("1 passed");
}

#[test]
fn an_exported_port_cannot_take_the_name_of_another() {
    let project = Project::new();
    project.write("k.v", r"module k(input \a.b , input a_b, input irqs); endmodule");
    let check = |kernel: &str, connect: &str| {
        let spec = format!(
            "{{name: t, kernels: [{{name: {kernel}, module: k, sources: k.v, control: autorun, connect: {{{connect}}}}}, name: other]}}"
        );
        project.write("t.yaml", spec).run("check t.yaml")
    };
    check("k", "a.b: export, a_b: 0, irqs: export").exits(0);
    check("k", "a.b: export, a_b: export, irqs: 0")
        .exits(1)
        .says("two ports would be named `k_a_b`");
    check("kernel", "a.b: 0, a_b: 0, irqs: export")
        .exits(1)
        .says("two ports would be named `kernel_irqs`");
}
