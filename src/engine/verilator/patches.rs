//! Edits to the C++ that Verilator writes.

use std::path::Path;
use std::{fs, io};

use super::dont_cares;
use super::variable_hooks::Hooks;

/// The call that runs the `initial` blocks. Every model has it.
const INITIAL_BLOCKS: &str = "_eval_initial(&(vlSymsp->TOP));";

/// Each text to replace, and its replacement. The first two call `hooks.h`.
pub const PATCHES: [(&str, &str); 11] = [
    ("VL_READMEM_N(", "CRAGEN_READ_MEMORY("),
    (INITIAL_BLOCKS, "_eval_initial(&(vlSymsp->TOP)); cragen_end_initial_blocks();"),
    // An X that no trial sets is 0, as in an ordinary run. Release 5.052 would draw it at random.
    ("_RAND_RESET_ASSIGN_", "_RAND_RESET_"),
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
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with("Vmodel") && (name.ends_with(".cpp") || name.ends_with(".h")) {
            let code = String::from_utf8_lossy(&fs::read(folder.join(&name))?).into_owned();
            files.push((name, code));
        }
    }
    files.sort();
    let ending = |end| files.iter().filter(move |it| it.0.ends_with(end)).map(|it| &*it.1);
    if !ending(".cpp").any(|code| code.contains(INITIAL_BLOCKS)) {
        return Err(io::Error::other(
            "this release of Verilator writes C++ that cragen does not know; 5.006 and 5.052 work",
        ));
    }
    let hooks = Hooks::new(ending(".h"), ending(".cpp"));
    for (name, code) in &files {
        let code = hooks.insert(&dont_cares::keep_values(code));
        let mut code = PATCHES.iter().fold(code, |code, (old, new)| code.replace(old, new));
        if name == "Vmodel.cpp" {
            code +=
                &format!("\nvoid cragen_rerun_logic(Vmodel& model) {{ {} }}\n", rerun_logic(&code));
        }
        fs::write(folder.join(name), code)?;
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
