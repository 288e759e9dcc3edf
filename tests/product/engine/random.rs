//! Random expressions and statements, on the embedded engine and on Icarus.
//!
//! | Variable | Sets |
//! |---|---|
//! | `CRAGEN_EXPRESSIONS` | How many expressions |
//! | `CRAGEN_STATEMENTS` | How many `always` blocks |
//! | `CRAGEN_FIRST_BATCH` | The first batch's number, which is its seed, to repeat a failure |

use std::env;
use std::fmt::Write;

use cragen::sim::Error;
use rayon::prelude::*;

use super::expressions::Scope;
use super::rng::Rng;
use super::variables::{Case, Variable};
use super::{embedded, icarus, statements};

/// Expressions that Icarus 11 gets wrong, by batch. It folds away an X before `- 2`, and one that is
/// `<=` the greatest value. In the third, the other arm of a `?:` changes a comparison.
const ICARUS_IS_WRONG: [(u64, &str); 3] = [(410, "y64"), (392, "y196"), (396, "y63")];

/// Many cases on the same inputs, since starting Icarus costs more than running it.
struct Batch {
    number: u64,
    file: &'static str,
    /// Parameters and functions that the cases use.
    prelude: String,
    inputs: Vec<Variable>,
    /// The bits of each input, cycle by cycle.
    stimulus: Vec<Vec<String>>,
    cases: Vec<Case>,
}

/// Each case's bits, cycle by cycle.
type Trace = Vec<Vec<String>>;

impl Batch {
    fn new(
        number: u64,
        size: usize,
        cycles: usize,
        case: fn(&mut Rng, &Scope, usize) -> Case,
    ) -> Self {
        let rng = &mut Rng::new(number);
        let (scope, prelude) = Scope::random(rng, number % 2 == 1, number % 3 == 2);
        let inputs = scope.inputs.clone();
        let mut cycle = |_| inputs.iter().map(|input| scope.bits(rng, input.width)).collect();
        let stimulus = (0..cycles).map(&mut cycle).collect();
        let cases = (0..size)
            .map(|index| case(rng, &scope, index))
            .filter(|case| !ICARUS_IS_WRONG.contains(&(number, &case.result.name)))
            .collect();
        let file = if scope.system_verilog { "random.sv" } else { "random.v" };
        Self { number, file, prelude, inputs, stimulus, cases }
    }

    /// `top` with these ports and this logic around the cases.
    fn module(&self, cases: &[Case], ports: &str, logic: &str) -> String {
        let mut text = format!("module top (input wire clock{ports});\n");
        self.inputs.iter().for_each(|input| writeln!(text, "wire {input};").unwrap());
        text += &self.prelude;
        cases.iter().for_each(|case| writeln!(text, "{}", case.verilog).unwrap());
        text + logic + "endmodule\n"
    }

    fn on_icarus(&self) -> Trace {
        let names: Vec<_> = self.inputs.iter().map(|input| input.name.as_str()).collect();
        let width: usize = self.inputs.iter().map(|input| input.width).sum();
        // One register drives every input, so no block sees some of them changed.
        let mut logic = format!("reg [{width}:1] all; assign {{{}}} = all;\n", names.join(", "));
        logic += "task show; begin\n";
        for case in &self.cases {
            writeln!(logic, "$display(\"=%b\", {});", case.result.name).unwrap();
        }
        let mut text = self.module(&self.cases, "", &(logic + "end endtask\n"));
        text += "module bench; reg clock = 0; top top (clock); initial begin #1 top.all = 0;\n";
        for cycle in &self.stimulus {
            let step = "#1 clock = 1; #1 clock = 0; #1 top.show;";
            writeln!(text, "#1 top.all = {width}'b{}; {step}", cycle.concat()).unwrap();
        }
        text += "end endmodule\n";
        let printed = icarus(self.file, &text)
            .unwrap_or_else(|reason| panic!("Icarus refuses batch {}: {reason}", self.number));
        let lines: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix('=')).collect();
        assert_eq!(lines.len(), self.cases.len() * self.stimulus.len(), "{printed}");
        let of_case = |index| lines.iter().skip(index).step_by(self.cases.len());
        (0..self.cases.len())
            .map(|index| of_case(index).map(|&line| line.into()).collect())
            .collect()
    }

    /// A `Circuit` sets and reads only known bits, so each four-state bit is passed as two known
    /// bits.
    fn on_embedded(&self, cases: &[Case]) -> Result<Trace, String> {
        let (mut ports, mut logic) = (String::new(), String::from(PLANES));
        for Variable { name, width, .. } in &self.inputs {
            write!(ports, ", input wire [{}:0] {name}_planes", 2 * width - 1).unwrap();
            writeln!(logic, "assign {name} = decode({name}_planes);").unwrap();
        }
        for Variable { name, width, .. } in cases.iter().map(|case| &case.result) {
            write!(ports, ", output wire [{}:0] {name}_planes", 2 * width - 1).unwrap();
            writeln!(logic, "assign {name}_planes = encode({name}, {width});").unwrap();
        }
        embedded(self.file, &self.module(cases, &ports, &logic), |model, circuit| {
            let port = |variable: &Variable| model.port(&format!("{}_planes", variable.name));
            let mut trace = vec![Vec::new(); cases.len()];
            for cycle in &self.stimulus {
                for (input, bits) in self.inputs.iter().zip(cycle) {
                    circuit.set_words(port(input)?, pack(bits));
                }
                circuit.tick()?;
                for (case, values) in cases.iter().zip(&mut trace) {
                    let words = circuit.words(port(&case.result)?);
                    let unknown = || "unknown after ===".into();
                    values
                        .push(words.map_or_else(unknown, |words| unpack(words, case.result.width)));
                }
            }
            Ok::<_, Error>(trace)
        })
    }

    /// A report for each case that differs. If the module is refused, bisection finds the case that
    /// causes it.
    fn failures(&self, cases: &[Case], expected: &[Vec<String>]) -> Vec<String> {
        let trace = match self.on_embedded(cases) {
            Ok(trace) => trace,
            Err(reason) if cases.len() == 1 => {
                return vec![self.report(&cases[0], &format!("refused: {reason}"))];
            }
            Err(reason) => {
                let half = cases.len() / 2;
                let mut failures = self.failures(&cases[..half], &expected[..half]);
                // One refusal is enough for a batch, and finding all would take long.
                if !failures.iter().any(|failure| failure.contains("refused: ")) {
                    failures.extend(self.failures(&cases[half..], &expected[half..]));
                }
                if failures.is_empty() {
                    failures.push(format!("batch {}, as a whole: refused: {reason}", self.number));
                }
                return failures;
            }
        };
        let compare = |((case, got), expected): ((&Case, &Vec<String>), &Vec<String>)| {
            let cycle = got.iter().zip(expected).position(|(got, expected)| got != expected)?;
            let mut text = String::new();
            for (input, bits) in self.inputs.iter().zip(&self.stimulus[cycle]) {
                if mentions(&case.verilog, &input.name) {
                    writeln!(text, "wire {input} = {}'b{bits};", input.width).unwrap();
                }
            }
            let (got, expected) = (&got[cycle], &expected[cycle]);
            write!(text, "in cycle {cycle}:\n  embedded {got}\n  Icarus   {expected}").unwrap();
            Some(self.report(case, &text))
        };
        cases.iter().zip(&trace).zip(expected).filter_map(compare).collect()
    }

    fn report(&self, case: &Case, failure: &str) -> String {
        let mut text = format!("batch {}, in {}:\n", self.number, self.file);
        for line in self.prelude.lines() {
            let name = line.rsplit_once("// ").map_or("", |(_, name)| name);
            if mentions(&case.verilog, name) {
                writeln!(text, "{line}").unwrap();
            }
        }
        format!("{text}{}\n{failure}\n", case.verilog)
    }
}

/// Two known bits for each four-state bit, in the order of `STATES`.
const PLANES: &str = "
function [255:0] decode(input [511:0] planes);
  integer n;
  for (n = 0; n < 256; n = n + 1)
    decode[n] = planes[2 * n + 1] ? (planes[2 * n] ? 1'bx : 1'bz) : planes[2 * n];
endfunction
function [1023:0] encode(input [511:0] value, input integer width);
  integer n;
  begin
    encode = 0;
    for (n = 0; n < width; n = n + 1) begin
      encode[2 * n] = value[n] === 1'b1 || value[n] === 1'bx;
      encode[2 * n + 1] = value[n] === 1'bz || value[n] === 1'bx;
    end
  end
endfunction
";
const STATES: [char; 4] = ['0', '1', 'z', 'x'];

fn pack(bits: &str) -> Vec<u64> {
    let mut words = vec![0; bits.len().div_ceil(32)];
    for (n, bit) in bits.chars().rev().enumerate() {
        let state = STATES.iter().position(|&state| state == bit).unwrap();
        words[n / 32] |= (state as u64) << (n % 32 * 2);
    }
    words
}

fn unpack(words: &[u64], width: usize) -> String {
    (0..width).rev().map(|n| STATES[(words[n / 32] >> (n % 32 * 2) & 3) as usize]).collect()
}

fn mentions(verilog: &str, name: &str) -> bool {
    verilog.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

fn compare(count: usize, size: usize, cycles: usize, case: fn(&mut Rng, &Scope, usize) -> Case) {
    let first = setting("CRAGEN_FIRST_BATCH", 0);
    let run = |number| {
        let batch = Batch::new(number as u64, size, cycles, case);
        batch.failures(&batch.cases, &batch.on_icarus())
    };
    let batches = first..first + count.div_ceil(size);
    let mut failures: Vec<_> = batches.into_par_iter().flat_map(run).collect();
    // The shortest are the easiest to understand.
    failures.sort_by_key(String::len);
    let shown = failures[..failures.len().min(20)].join("\n");
    assert!(failures.is_empty(), "{shown}\nat least {} of {count} cases fail", failures.len());
}

#[test]
#[ignore = "needs iverilog"]
fn expressions_give_the_values_of_icarus() {
    compare(setting("CRAGEN_EXPRESSIONS", 8000), 200, 6, Scope::case);
}

#[test]
#[ignore = "needs iverilog"]
fn statements_give_the_values_of_icarus() {
    compare(setting("CRAGEN_STATEMENTS", 1600), 100, 24, statements::case);
}
