//! Edits to the C++ that Verilator writes.

use std::path::Path;
use std::{fs, io};

use super::variable_hooks;

/// Each text to replace, and its replacement. The first two call `hooks.h`, and the rest undo side
/// effects of tracing.
pub const PATCHES: [(&str, &str); 10] = [
    ("VL_READMEM_N(", "CRAGEN_READ_MEMORY("),
    (
        "_eval_initial(&(vlSymsp->TOP));",
        "_eval_initial(&(vlSymsp->TOP)); cragen_end_initial_blocks();",
    ),
    // A kernel's `$dumpvars` would write a file that nobody asked for, and take changes from the shim's trace.
    ("vlSymsp->_traceDumpOpen();", ";"),
    // A model has a method `trace`, in later releases even if it is not traced. So a port of that name
    // is escaped as a keyword is.
    ("(&trace,", "(&__SYM__trace,"),
    (", trace{vlSymsp->", ", __SYM__trace{vlSymsp->"),
    // These are in `verilated_all.h`.
    ("bufp->chgBit(", "cragen_chgBit(bufp, "),
    ("bufp->chgCData(", "cragen_chgCData(bufp, "),
    ("bufp->chgSData(", "cragen_chgSData(bufp, "),
    ("bufp->chgIData(", "cragen_chgIData(bufp, "),
    ("bufp->chgQData(", "cragen_chgQData(bufp, "),
];

/// Edits each of the model's files in `folder`.
pub fn apply(folder: &Path) -> io::Result<()> {
    let read = |path: &Path| fs::read(path).map(|it| String::from_utf8_lossy(&it).into_owned());
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let name = name.to_string_lossy();
        if !(name.starts_with("Vmodel") && (name.ends_with(".cpp") || name.ends_with(".h"))) {
            continue;
        }
        let mut code = PATCHES.iter().fold(read(&path)?, |code, (old, new)| code.replace(old, new));
        if let Some(class) = variable_hooks::initialized_class(&code) {
            let header = read(&folder.join(format!("Vmodel_{class}.h")))?;
            code = variable_hooks::insert(class, &header, &code);
        }
        if name == "Vmodel.cpp" {
            code +=
                &format!("\nvoid cragen_rerun_logic(Vmodel& model) {{ {} }}\n", rerun_logic(&code));
        }
        fs::write(path, code)?;
    }
    Ok(())
}

/// C++ that evaluates all combinational logic, as the model does at power-on. Release 5.006 has one
/// function for that, and 5.052 has one for each iteration.
fn rerun_logic(model: &str) -> &'static str {
    if model.contains("___eval_settle(") {
        "Vmodel___024root___eval_settle(model.rootp);"
    } else {
        "for (bool first = true; Vmodel___024root___eval_stl(model.rootp, first); first = false) {}"
    }
}
