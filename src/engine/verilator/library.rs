//! Loads a built library, and finds the shim's functions in it.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use super::variable::Variable;
use crate::verilog::DeclaredPort;
use crate::verilog::ir::Direction;
use crate::verilog::verilator::verilog_name;

pub struct Library {
    /// The ports, in the order in which `new` returns their pointers.
    pub ports: Vec<DeclaredPort>,
    pub new: unsafe extern "C" fn(*mut *mut u8) -> *mut c_void,
    pub settle: unsafe extern "C" fn(*mut c_void, bool) -> *const c_char,
    pub finish: unsafe extern "C" fn(*mut c_void) -> *const c_char,
    pub start_trial: unsafe extern "C" fn(*mut c_void, bool, *mut usize) -> *const Variable,
    /// Only a traced build has it.
    pub trace: Option<unsafe extern "C" fn(*mut c_void) -> *const c_char>,
    pub delete: unsafe extern "C" fn(*mut c_void),
    /// Keeps the functions above loaded.
    _code: libloading::Library,
}

impl Library {
    pub fn load(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: the file was built from the shim, which declares these functions with these
        // types. `cragen_ports` returns a string literal.
        unsafe {
            let code = libloading::Library::new(path)?;
            let table = code.get::<unsafe extern "C" fn() -> *const c_char>(b"cragen_ports")?();
            Ok(Self {
                ports: CStr::from_ptr(table)
                    .to_str()?
                    .lines()
                    .map(table_line)
                    .collect::<Option<_>>()
                    .ok_or("its port table is damaged")?,
                new: *code.get(b"cragen_new")?,
                settle: *code.get(b"cragen_settle")?,
                finish: *code.get(b"cragen_finish")?,
                start_trial: *code.get(b"cragen_start_trial")?,
                trace: code.get(b"cragen_trace").ok().map(|function| *function),
                delete: *code.get(b"cragen_delete")?,
                _code: code,
            })
        }
    }
}

fn table_line(line: &str) -> Option<DeclaredPort> {
    let mut fields = line.split(' ');
    let (name, kind, bits) = (fields.next()?, fields.next()?, fields.next()?.parse().ok()?);
    let (name, direction) = match kind {
        "i" => (verilog_name(name), Direction::Input),
        "o" => (verilog_name(name), Direction::Output),
        "probe" => (name.into(), Direction::Output),
        _ => return None,
    };
    Some(DeclaredPort { name, direction, bits })
}
