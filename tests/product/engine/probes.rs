//! The probes in `tests/engine/probes`: small modules that each have one right answer.
//!
//! A probe is a header, `=== Title [v] a=f3b7 b=c5fa y=0000c6x1`, then the body of `dut`, then
//! optionally `--- outside` and text that goes before `dut`. `[v]` or `[sv]` is the file's
//! extension. The inputs are held for four clock cycles, and then `y` is read. A digit `x` has an
//! unknown bit. With `y=refused`, the engine must refuse the probe by line. A title that ends in
//! `Icarus differs)` marks a probe that Icarus 11 gets wrong.

use std::collections::HashSet;
use std::fs;

use rayon::prelude::*;

use super::{embedded, icarus};
use crate::project::files_in;

const PORTS: &str = "input wire clock, input wire [15:0] a, input wire [15:0] b";

const REFUSED: &str = "refused";

struct Probe {
    title: String,
    file: String,
    a: u16,
    b: u16,
    y: String,
    verilog: String,
}

impl Probe {
    fn parse(text: &str) -> Option<Self> {
        let (header, rest) = text.split_once('\n')?;
        let [y, b, a, language, title] = header.rsplitn(5, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (body, outside) = rest.split_once("\n--- outside\n").unwrap_or((rest, ""));
        Some(Self {
            title: title.into(),
            file: format!("probe.{}", language.strip_prefix('[')?.strip_suffix(']')?),
            a: u16::from_str_radix(a.strip_prefix("a=")?, 16).ok()?,
            b: u16::from_str_radix(b.strip_prefix("b=")?, 16).ok()?,
            y: y.strip_prefix("y=")
                .filter(|digits| digits.len() == 8 || *digits == REFUSED)?
                .into(),
            verilog: format!(
                "{outside}\nmodule dut ({PORTS}, output wire [31:0] y);\n{body}\nendmodule\n"
            ),
        })
    }

    fn on_embedded(&self) -> Result<String, String> {
        // One port for each digit, since a port with any unknown bit has no value.
        let digits: String = (0..8).map(|n| format!(", output wire [3:0] y{n}")).collect();
        let text = format!(
            "{}module top ({PORTS}{digits});
               wire [31:0] y;
               dut dut (clock, a, b, y);
               assign {{y0, y1, y2, y3, y4, y5, y6, y7}} = y;
             endmodule\n",
            self.verilog
        );
        embedded(&self.file, &text, |model, circuit| {
            circuit.set(model.port("a")?, self.a.into());
            circuit.set(model.port("b")?, self.b.into());
            (0..4).try_for_each(|_| circuit.tick())?;
            let digit = |n| {
                let value = circuit.get(model.port(&format!("y{n}"))?);
                Ok(value.map_or("x".into(), |value| format!("{value:x}")))
            };
            (0..8).map(digit).collect()
        })
    }

    /// `None` if Icarus cannot compile the probe.
    fn on_icarus(&self) -> Option<String> {
        // As in a `Circuit`, the inputs are 0 at first. The `#0` lets every block see that change.
        let text = format!(
            "{}module bench;
               reg clock; reg [15:0] a, b; wire [31:0] y;
               dut dut (clock, a, b, y);
               initial begin
                 #0 clock = 0; a = 0; b = 0;
                 #10 a = {}; b = {};
                 repeat (4) begin #10 clock = 1; #10 clock = 0; end
                 #10 $display(\"y=%h\", y);
               end
             endmodule\n",
            self.verilog, self.a, self.b
        );
        let printed = icarus(&self.file, &text).ok()?;
        let y = printed.lines().find_map(|line| line.strip_prefix("y="));
        Some(y.map_or(printed.clone(), |y| y.replace(['X', 'Z', 'z'], "x")))
    }

    fn failure(&self, result: Result<String, String>) -> Option<String> {
        match result {
            Ok(y) if y == self.y => None,
            Ok(y) => Some(format!("wrong: {}: y is {y}, not {}", self.title, self.y)),
            Err(reason)
                if self.y == REFUSED
                    && reason.contains(&format!("--> {}:", self.file))
                    && reason.contains("`--engine verilator`") =>
            {
                None
            }
            Err(reason) => Some(format!("refused: {}: {reason}", self.title)),
        }
    }
}

fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    for path in files_in("tests/engine/probes", "txt") {
        let text = format!("\n{}", fs::read_to_string(path).unwrap().replace('\r', ""));
        let parse = |text| Probe::parse(text).unwrap_or_else(|| panic!("a bad header: {text}"));
        probes.extend(text.split("\n=== ").skip(1).map(parse));
    }
    let mut titles = HashSet::new();
    for probe in &probes {
        assert!(titles.insert(&probe.title), "two probes are called `{}`", probe.title);
    }
    probes
}

#[track_caller]
fn assert_none(failures: &[String], of: usize) {
    assert!(failures.is_empty(), "{}\n{} of {of} probes fail", failures.join("\n"), failures.len());
}

#[test]
fn every_probe_gives_its_value() {
    let probes = probes();
    let failures: Vec<_> =
        probes.par_iter().filter_map(|probe| probe.failure(probe.on_embedded())).collect();
    assert_none(&failures, probes.len());
}

#[test]
#[ignore = "needs iverilog"]
fn icarus_gives_the_same_values() {
    let probes = probes();
    let results: Vec<_> = probes
        .par_iter()
        .filter(|probe| probe.y != REFUSED && !probe.title.ends_with("Icarus differs)"))
        .filter_map(|probe| Some(probe.failure(Ok(probe.on_icarus()?))))
        .collect();
    // A bug in the bench would look like a probe that Icarus cannot compile.
    assert!(results.len() * 3 > probes.len() * 2, "Icarus compiled only {}", results.len());
    assert_none(&results.iter().flatten().cloned().collect::<Vec<_>>(), results.len());
}
