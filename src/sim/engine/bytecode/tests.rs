//! Bytecode must agree with reticle's simulator in every bit, X and Z included.

use crate::design::ports::{CLOCK, RESET};
use crate::prove::samples;
use crate::sim::engine::{Compiled, Job, embedded};
use crate::sim::signals::Values;
use crate::sim::{Circuit, Engine, Model, Random, Source};
use crate::{Design, emit};

fn compile(top: &str, sources: &[Source]) -> (Compiled, Option<Compiled>) {
    embedded::compile_both_ways(&Job { top, sources, probes: &[] }).unwrap()
}

fn compile_text(text: &str) -> (Compiled, Option<Compiled>) {
    compile("t", &[Source::new("t.v", text)])
}

/// Inputs are random, and change only as the clock falls.
fn assert_agree((interpreted, translated): (Compiled, Option<Compiled>), cycles: u32, text: &str) {
    let translated = translated.unwrap_or_else(|| panic!("not translated:\n{text}"));
    let (layout, mut random) = (&interpreted.layout, Random::new(cycles.into()));
    let mut simulators = [&interpreted, &translated].map(|compiled| (compiled.start)().unwrap());
    let mut values = Values::new(layout);
    for step in 0..2 * cycles {
        for (name, port) in layout.ports.iter().filter(|(_, port)| port.is_input()) {
            let words = &mut values.bits[port.words()];
            match name.as_str() {
                CLOCK => words[0] = (step % 2).into(),
                _ if step % 2 == 1 => {}
                RESET => words[0] = (step > 4 && random.chance(0.98)).into(),
                _ => words.fill_with(|| {
                    let choices = [0, u64::MAX, random.range(0..80), random.word(), random.word()];
                    random.pick(&choices)
                }),
            }
            words[words.len() - 1] &= port.top_mask();
        }
        let [right, found] = simulators.each_mut().map(|simulator| {
            let mut settled = values.clone();
            simulator.settle(&mut settled).unwrap();
            settled
        });
        for (name, port) in &layout.ports {
            let planes =
                |of: &Values| [&of.bits, &of.unknown].map(|all| all[port.words()].to_vec());
            assert_eq!(planes(&found), planes(&right), "`{name}` in step {step} of\n{text}");
        }
    }
}

#[test]
fn every_shell_is_translated_and_runs_alike() {
    let examples = std::fs::read_dir("specs").unwrap().map(|entry| entry.unwrap().path());
    let written = (examples.filter(|path| path.extension() == Some("yaml".as_ref())))
        .chain(["tests/everything.yaml".into(), "tests/control.yaml".into()])
        .map(|path| Design::load(path).unwrap());
    let drawn = (0..40).map(|seed| Design::parse(&crate::random::spec(seed), "t.yaml").unwrap());
    let samples = samples::SPECS.map(|spec| Design::parse(spec, "t.yaml").unwrap());
    for design in written.chain(drawn).chain(samples) {
        let files = emit::shell_rtl(&design).into_iter();
        let sources = Vec::from_iter(files.map(|file| Source::new(file.path, file.text)));
        assert_agree(compile(&design.shell_name(), &sources), 100, &design.spec.text);
    }
}

/// The wires hold X and Z at times.
const NARROW: [&str; 8] = ["w1", "w9", "w64", "i3", "i33", "s5", "s64", "7'd5"];
const WIDE: [&str; 3] = ["w130", "i65", "s100"];
const OPERANDS: &str = "
    input i1, input [2:0] i3, input [32:0] i33, input [64:0] i65,
    input signed [4:0] s5, input signed [63:0] s64, input signed [99:0] s100);
  wire         w1   = i3[0] ? i1 : i3[1] ? 1'bz : 1'bx;
  wire [8:0]   w9   = i1 ? i33[8:0] : {i3, 3'bzx1, s5[2:0]};
  wire [63:0]  w64  = i3 > 1 ? i65[64:1] : {w9, s64[54:0]};
  wire [129:0] w130 = {w1, s100[64:0], w64};";

/// Only a narrow expression, in a narrow context, may have arithmetic.
fn expression(random: &mut Random, is_wide: bool, depth: u32) -> String {
    if depth == 0 {
        let wide = is_wide && random.chance(0.5);
        return random.pick(if wide { &WIDE } else { &NARROW }).into();
    }
    let [a, b, c] = [(); 3].map(|()| expression(random, is_wide, depth - 1));
    let (narrow, places) = (expression(random, false, 0), random.range(0..140));
    match random.range(0..if is_wide { 7 } else { 10 }) {
        0 => format!("({}{a})", random.pick(&["~", "!", "&", "|", "^", "~&", "~|", "~^"])),
        1 => format!("({a} {} {b})", random.pick(&["&", "|", "^", "~^", "&&", "||"])),
        2 => format!("({a} {} {b})", random.pick(&["==", "!=", "===", "!=="])),
        3 => format!("({a} ? {b} : {c})"),
        4 => format!("({a} {} {places})", random.pick(&["<<", ">>", ">>>"])),
        5 if is_wide => format!("{{{a}, {{{}{{{b}}}}}}}", random.range(1..4)),
        5 => format!("{{w9[{narrow}], w64[{narrow}], w130[{} +: 20]}}", places % 110),
        6 => format!("{}({a})", random.pick(&["$signed", "$unsigned"])),
        7 => format!("({a} {} {b})", random.pick(&["+", "-", "*", "+ -"])),
        8 => format!("({a} {} {b})", random.pick(&["<", "<=", ">", ">="])),
        _ => format!("({a} {} {narrow})", random.pick(&["<<", ">>"])),
    }
}

#[test]
fn random_expressions_give_the_same_four_states() {
    let mut random = Random::new(1);
    for case in 0..1500 {
        let is_wide = case % 2 == 1;
        let high = random.range(0..if is_wide { 200 } else { 64 });
        let value = expression(&mut random, is_wide, 1 + case % 3);
        let text = format!("module t(output [{high}:0] y,{OPERANDS} assign y = {value}; endmodule");
        assert_agree(compile_text(&text), 20, &text);
    }
}

#[test]
fn each_kind_of_case_has_its_wildcards() {
    for kind in ["case", "casez", "casex"] {
        let text = format!(
            "module t(output reg [2:0] y, output reg wide,{OPERANDS}
              always @* begin
                {kind} (w9[5:2])
                  4'b1?0?: y = 1;
                  4'b0x10, 4'b0001: y = 2;
                  {{w1, i3}}: y = 3;
                  4'b1110: y = 4;
                  default: y = 0;
                endcase
                {kind} (w130)
                  {{1'b1, 65'bz, i1, 63'bz}}: wide = 1;
                  default: wide = 0;
                endcase
              end
            endmodule"
        );
        assert_agree(compile_text(&text), 500, &text);
    }
}

#[test]
fn statements_and_ports_run_alike() {
    let text = "
      module inner(input [7:0] a, output signed [7:0] b, output [69:0] c);
        assign b = $signed(a[7:4]);
        assign c[68:61] = a;
      endmodule
      module t(input clock, input resetn, input [2:0] at, input [99:0] d, output [7:0] extended,
               output [69:0] split, output [99:0] q, output reg [63:0] x, output reg [63:0] y,
               output reg [3:0] count, output reg [7:0] latch, output reg [7:0] ones, output reg slow);
        inner inner(.a(d[7:0] + 8'd1), .b(extended), .c({split[9:0], split[69:10]}));
        reg [99:0] ram [0:5];
        reg [2:0] unset;
        assign q = ram[d[0] ? at : unset];
        always @(negedge clock) if (resetn && count[0]) unset <= count[3:1];
        always @(posedge clock) begin
          ram[at] <= d;
          ram[unset] <= ~d;
          case (at ^ unset)
            0, 1: {x, y} = {y, x};
            2: x = d[63:0];
            3'bxxx: y = d[99:36];
            default: x[5] = 1'b1;
          endcase
        end
        always @(posedge clock or negedge resetn) if (!resetn) count <= 0; else count <= count + 1;
        initial slow = 0;
        wire halved = count[1];
        always @(posedge halved) slow <= !slow;
        integer i;
        always @* begin
          if (at[0]) latch = d[7:0];
          ones = 0;
          for (i = 99; i >= 0; i = i - 3) ones = ones + d[i];
        end
      endmodule";
    assert_agree(compile_text(text), 500, text);
}

#[test]
fn what_is_not_known_is_left_to_reticle() {
    for body in [
        "always @* $display(a);",
        "assign #1 y = a;",
        "assign y = a / 3;",
        "wire [71:0] w = {9{a}} + 1;",
        "assign y = a[a[1:0] +: 2];",
        "reg [7:0] r; always @* r[a[2:0]] = 1'b1;",
        "reg r; always @(a) r = a[0];",
        "assign y = a; assign y[3] = 1'bz;",
        "integer i; reg r; always @* for (i = 0; i < a; i = i + 1) r = a[0];",
        "reg [1:0] i; reg r; always @* for (i = 0; i < 4; i = i + 1) r = a[i];",
    ] {
        let text = format!("module t(input [7:0] a, output [7:0] y); {body} endmodule");
        assert!(compile_text(&text).1.is_none(), "{body}");
    }
}

#[test]
fn logic_that_oscillates_stops_the_simulation() {
    let text = "module t(input a, output y); assign y = a && !y; endmodule";
    assert!(compile_text(text).1.is_some());
    let model = Model::compile("t", &[Source::new("t.v", text)], Engine::Embedded).unwrap();
    let mut circuit = Circuit::new(&model).unwrap();
    circuit.set(model.port("a").unwrap(), 1);
    assert!(circuit.settle().unwrap_err().to_string().contains("did not settle"));
}
