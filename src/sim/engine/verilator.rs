//! Runs a library that Verilator built, through the C interface in `templates/verilator/shim.cpp`.
//! All of the crate's `unsafe` is here.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::verilator_build::{self, direction, verilog_name};
use super::{Compiled, Job, Simulator};
use crate::Diagnostics;
use crate::design::ports::{Direction, RESET};
use crate::sim::Error;
use crate::sim::signals::{Layout, Port, Values};

// Ports are copied as bytes between Verilator's integers and arrays of `u64`.
const _: () = assert!(cfg!(target_endian = "little"));

/// Counts each entry to Verilated code, and each return.
static CROSSINGS: AtomicU64 = AtomicU64::new(0);

/// While Verilated code runs, a number that tells this call from every other. It holds only in a
/// process that simulates on one thread.
pub fn evaluation_under_way() -> Option<u64> {
    Some(CROSSINGS.load(Ordering::Relaxed)).filter(|crossings| crossings % 2 == 1)
}

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    let path = verilator_build::library(job, &[])?;
    let library = Library::load(&path).map_err(|error| {
        Error::Build(format!(
            "cannot load `{}`: {error}; delete it to build it again",
            path.display()
        ))
    })?;
    let layout = Arc::new(Layout::new(library.ports.clone()));
    let library = Arc::new(library);
    Ok(Compiled {
        layout: Arc::clone(&layout),
        warnings: Diagnostics::default(),
        start: Arc::new(move || Ok(Box::new(Verilated::start(&library, &layout)?))),
    })
}

struct Library {
    /// In the order in which `new` hands out their pointers.
    ports: Vec<(String, Direction, u32)>,
    new: unsafe extern "C" fn(*mut *mut u8) -> *mut c_void,
    settle: unsafe extern "C" fn(*mut c_void, bool) -> *const c_char,
    delete: unsafe extern "C" fn(*mut c_void),
    /// Keeps the functions above loaded.
    _code: libloading::Library,
}

impl Library {
    fn load(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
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
                delete: *code.get(b"cragen_delete")?,
                _code: code,
            })
        }
    }
}

fn table_line(line: &str) -> Option<(String, Direction, u32)> {
    let mut fields = line.split(' ');
    let (name, kind, bits) = (fields.next()?, fields.next()?, fields.next()?.parse().ok()?);
    match kind {
        "probe" => Some((name.into(), Direction::Output, bits)),
        _ => Some((verilog_name(name), direction(kind)?, bits)),
    }
}

struct Verilated {
    library: Arc<Library>,
    instance: *mut c_void,
    resetn: Option<Port>,
    /// Each pointer is to storage inside `instance` of at least the port's whole bytes.
    inputs: Vec<(*mut u8, Port)>,
    outputs: Vec<(*mut u8, Port)>,
}

impl Verilated {
    fn start(library: &Arc<Library>, layout: &Layout) -> Result<Self, Error> {
        let mut pointers = vec![ptr::null_mut(); library.ports.len()];
        // SAFETY: `new` writes one pointer for each line of the port table.
        let instance = unsafe { (library.new)(pointers.as_mut_ptr()) };
        if instance.is_null() {
            return Err(Error::Build(
                "Verilator could not create the model; memory may have run out, so try smaller RAMs or a lower `min_capacity`".into(),
            ));
        }
        let mut model = Self {
            library: Arc::clone(library),
            instance,
            resetn: layout.find(RESET),
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        for ((name, ..), pointer) in library.ports.iter().zip(pointers) {
            let port = layout.find(name).filter(|_| !pointer.is_null());
            let port =
                port.ok_or_else(|| Error::Build(format!("Verilator does not show `{name}`")))?;
            if port.is_input() { &mut model.inputs } else { &mut model.outputs }
                .push((pointer, port));
        }
        Ok(model)
    }
}

impl Simulator for Verilated {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        let bytes = |port: Port| port.bits().div_ceil(8) as usize;
        for &(pointer, port) in &self.inputs {
            // SAFETY: both sides hold the port's bytes, and the model is not running.
            unsafe {
                pointer.copy_from_nonoverlapping(
                    values.bits[port.words()].as_ptr().cast(),
                    bytes(port),
                )
            };
        }
        // Registers start at 0, which need not be a state that the design's assertions allow.
        let is_in_reset = self.resetn.is_some_and(|resetn| values.bits[resetn.words()] == [0]);
        CROSSINGS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the instance lives until `drop`, and so does a message that it returns.
        let failure = unsafe {
            let message = (self.library.settle)(self.instance, !is_in_reset);
            (!message.is_null()).then(|| CStr::from_ptr(message))
        };
        CROSSINGS.fetch_add(1, Ordering::Relaxed);
        for &(pointer, port) in &self.outputs {
            let words = &mut values.bits[port.words()];
            // SAFETY: as for the inputs.
            unsafe { pointer.copy_to_nonoverlapping(words.as_mut_ptr().cast(), bytes(port)) };
            words[words.len() - 1] &= port.top_mask();
        }
        failure.map_or(Ok(()), |message| Err(message.to_string_lossy().into_owned()))
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the instance came from this library's `new`, and is not used again.
        unsafe { (self.library.delete)(self.instance) };
    }
}
