//! Runs the installed linters over the generated Verilog.
//!
//! Stubs replace the kernels, so that the user's own code is not linted.

mod stand_ins;

use std::path::Path;
use std::{fs, io};

use crate::cleanup::Scratch;
use crate::emit::File;
use crate::tools::{self, ICARUS, MissingTools, Tool, VERILATOR, YOSYS};
use crate::{Design, disk};

pub const LINTERS: [Tool; 3] = [VERILATOR, ICARUS, YOSYS];

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Clean,
    /// What the tool printed.
    Findings(String),
    NotInstalled,
}

/// Any one linter will do.
pub fn require_a_linter() -> Result<(), MissingTools> {
    if LINTERS.iter().any(|tool| tool.is_installed()) {
        Ok(())
    } else {
        tools::require("linting", &LINTERS)
    }
}

pub fn lint(design: &Design) -> io::Result<Vec<(Tool, Verdict)>> {
    lint_files(&design.name, &stand_ins::files(design)).map_err(disk::explain)
}

pub(crate) fn lint_files(top: &str, files: &[File]) -> io::Result<Vec<(Tool, Verdict)>> {
    let folder = Scratch::new()?;
    for file in files {
        let path = folder.path().join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, &file.text)?;
    }
    let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
    LINTERS.into_iter().map(|tool| Ok((tool, run(tool, top, &paths, folder.path())?))).collect()
}

fn run(tool: Tool, top: &str, paths: &[&str], folder: &Path) -> io::Result<Verdict> {
    if !tool.is_installed() {
        return Ok(Verdict::NotInstalled);
    }
    // Synthesis stops before mapping to gates, which would turn a deep FIFO into millions of
    // flip-flops. Latches, loops and undriven wires have all shown by then.
    let script = format!(
        "synth -flatten -top {top} -run :fine; check -assert; select -assert-none t:$dlatch t:$adlatch t:$dlatchsr t:$sr"
    );
    let arguments: &[&str] = match tool {
        VERILATOR => &["--lint-only", "-Wall", "--top-module", top],
        ICARUS => &["-g2001", "-Wall", "-t", "null", "-s", top],
        _ => &["-q", "-p", &script],
    };
    let output = tool.run(|command| command.current_dir(folder).args(arguments).args(paths))?;
    // Verilator fails on any warning, and newer releases print statistics even when all is well.
    let is_clean = output.success && (tool == VERILATOR || output.text().is_empty());
    Ok(if is_clean { Verdict::Clean } else { Verdict::Findings(output.text()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs verilator, iverilog and yosys"]
    fn each_linter_finds_a_planted_bug() {
        let latch = "reg held; always @* if (a[0]) held = a[1]; assign y = held;";
        let cases =
            [(VERILATOR, "assign y = a[0];"), (ICARUS, "assign y = a[0] ^ a[2];"), (YOSYS, latch)];
        for (tool, body) in cases {
            let verdict = |body| {
                let text =
                    format!("module t(input wire [1:0] a, output wire y); {body} endmodule\n");
                let verdicts =
                    lint_files("t", &[File { path: "t.v".into(), text, is_stub: false }]).unwrap();
                verdicts.into_iter().find(|(linter, _)| *linter == tool).unwrap().1
            };
            assert_eq!(verdict("assign y = ^a;"), Verdict::Clean, "{tool:?}");
            assert!(matches!(verdict(body), Verdict::Findings(_)), "{tool:?}");
        }
    }
}
