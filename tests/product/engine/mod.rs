//! Tests the embedded engine on the language: fixed probes, and random Verilog that is compared
//! with Icarus.

mod assertions;
mod expressions;
#[cfg(target_os = "linux")]
mod limits;
mod probes;
mod random;
mod rng;
mod statements;
mod system_tasks;
mod variables;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;

use cragen::sim::{Circuit, Engine, Error, Model, Source};

use crate::project::{Project, Run};

/// What a test bench prints on Icarus, or `Err` with the reason that it does not compile.
///
/// The file's extension picks the language, and the top module is `bench`.
fn icarus(file: &str, text: &str) -> Result<String, String> {
    let project = Project::new();
    project.write(file, text);
    let run = |tool: &str, arguments: &[&str]| {
        Run::of(Command::new(tool).args(arguments).current_dir(project.path("")))
    };
    let language = if file.ends_with(".sv") { "-g2012" } else { "-g2005" };
    // By default Icarus widens an expression with an unsized constant until it loses no bit.
    let built = run("iverilog", &[language, "-gstrict-expr-width", "-sbench", "-obench", file]);
    if built.status != Some(0) {
        return Err(built.text);
    }
    // Blocks that wake each other can keep Icarus busy forever.
    let ran = run("timeout", &["300", "vvp", "-n", "bench"]);
    // Only `vvp` notices a system function that Icarus lacks.
    if ran.text.contains("Program not runnable") { Err(ran.text) } else { Ok(ran.exits(0).text) }
}

/// Drives the module `top` on the embedded engine. A refusal or a panic is an `Err`, so that it
/// hides no other case.
fn embedded<T>(
    file: &str,
    text: &str,
    drive: impl FnOnce(&Model, &mut Circuit) -> Result<T, Error>,
) -> Result<T, String> {
    let run = || {
        let model = Model::compile("top", &[Source::new(file, text)], Engine::Embedded)?;
        drive(&model, &mut Circuit::new(&model)?)
    };
    match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(payload) => Err(format!("the engine panicked: {}", message(&*payload))),
    }
}

/// A project whose test runs the kernel `k`, in `k.sv`, once. `body` starts on line 3, and may use the
/// counter `n`, which is 1 in the cycle after the start. The kernel is done when `n` is 9.
fn kernel_with(body: &str) -> Project {
    let project = Project::new();
    let spec = "{name: t, kernels: [{name: k, sources: k.sv}],
                 tests: [{name: runs, steps: [launch: k, wait: k]}]}";
    let kernel = format!(
        "module k(input clock, resetn, start, output done); reg [3:0] n; assign done = n == 9;
         always @(posedge clock) n <= !resetn || done ? 0 : n + (start || n != 0);\n{body}\nendmodule\n"
    );
    project.write("t.yaml", spec).write("k.sv", kernel);
    project
}

const SIM: &str = "sim t.yaml --cycles 1";

fn message(payload: &dyn Any) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
