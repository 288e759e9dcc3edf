//! Runs a library that Verilator built, through the C interface in `templates/verilator/shim.cpp`.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::verilator_build::{self, direction, verilog_name};
use super::verilator_trace::Trace;
use super::{Compiled, Job, Simulator, Traced};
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

/// Not an atomic addition, which would cost more than a small model's evaluation.
fn count_crossing() {
    CROSSINGS.store(CROSSINGS.load(Ordering::Relaxed).wrapping_add(1), Ordering::Relaxed);
}

pub fn compile(job: &Job<'_>, is_traced: bool) -> Result<Compiled, Error> {
    let path = if is_traced {
        verilator_build::traced_library(job)
    } else {
        verilator_build::library(job, &[])
    }?;
    let library = Library::load(&path).map_err(|error| {
        Error::Build(format!(
            "cannot load `{}`: {error}; delete it to build it again",
            path.display()
        ))
    })?;
    let layout = Arc::new(Layout::new(library.ports.clone()));
    let (library, top) = (Arc::new(library), job.top.to_owned());
    Ok(Compiled {
        layout: Arc::clone(&layout),
        start: Arc::new(move || Ok(Box::new(Verilated::start(&library, &layout, &top)?))),
    })
}

struct Library {
    /// In the order in which `new` hands out their pointers.
    ports: Vec<(String, Direction, u32)>,
    new: unsafe extern "C" fn(*mut *mut u8) -> *mut c_void,
    settle: unsafe extern "C" fn(*mut c_void, bool) -> *const c_char,
    /// Only a traced build has it.
    trace: Option<unsafe extern "C" fn(*mut c_void) -> *const c_char>,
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
                trace: code.get(b"cragen_trace").ok().map(|function| *function),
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
    inputs: Words,
    outputs: Words,
    trace: Trace,
}

/// The words of some ports, by the size of their storage in the model: 1, 2, 4 and 8 bytes. Each copy
/// is then one move.
#[derive(Default)]
struct Words([Vec<Word>; 4]);

struct Word {
    storage: *mut u8,
    index: usize,
    mask: u64,
}

impl Words {
    /// Verilator keeps a port in the smallest integer that holds it, or else in an array of `u32`.
    fn add(&mut self, port: Port, storage: *mut u8) {
        for (index, low) in port.words().zip((0..).step_by(64)) {
            let bits = (port.bits() - low).min(64);
            let size = bits.div_ceil(8).next_power_of_two().ilog2();
            let (storage, mask) = (storage.wrapping_add(low as usize / 8), u64::MAX >> (64 - bits));
            self.0[size as usize].push(Word { storage, index, mask });
        }
    }

    #[inline(always)]
    fn each(&self, mut copy: impl FnMut(&Word, usize)) {
        self.0[0].iter().for_each(|word| copy(word, 1));
        self.0[1].iter().for_each(|word| copy(word, 2));
        self.0[2].iter().for_each(|word| copy(word, 4));
        self.0[3].iter().for_each(|word| copy(word, 8));
    }
}

impl Verilated {
    fn start(library: &Arc<Library>, layout: &Layout, top: &str) -> Result<Self, Error> {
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
            inputs: Words::default(),
            outputs: Words::default(),
            trace: Trace::default(),
        };
        model.with_trace_text(|trace, header| {
            *trace = Trace::new(&String::from_utf8_lossy(header), top)
        });
        for ((name, ..), pointer) in library.ports.iter().zip(pointers) {
            let port = layout.find(name).filter(|_| !pointer.is_null());
            let port =
                port.ok_or_else(|| Error::Build(format!("Verilator does not show `{name}`")))?;
            if port.is_input() { &mut model.inputs } else { &mut model.outputs }.add(port, pointer);
        }
        Ok(model)
    }

    /// The text is the header at first, and then the changes since the call before.
    fn with_trace_text(&mut self, read: impl FnOnce(&mut Trace, &[u8])) {
        if let Some(next_text) = self.library.trace {
            // SAFETY: the instance keeps the text, which is never null, until the next such call.
            let text = unsafe { CStr::from_ptr(next_text(self.instance)) };
            read(&mut self.trace, text.to_bytes());
        }
    }
}

impl Simulator for Verilated {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        self.inputs.each(|word, size| {
            let bytes = values.bits[word.index].to_le_bytes();
            // SAFETY: the instance has `size` bytes there, and is not running.
            unsafe { word.storage.copy_from_nonoverlapping(bytes.as_ptr(), size) };
        });
        // Registers start at 0, which need not be a state that the design's assertions allow.
        let is_in_reset = self.resetn.is_some_and(|resetn| values.bits[resetn.first_word()] == 0);
        count_crossing();
        // SAFETY: the instance lives until `drop`, and so does a message that it returns.
        let failure = unsafe {
            let message = (self.library.settle)(self.instance, !is_in_reset);
            (!message.is_null()).then(|| CStr::from_ptr(message))
        };
        count_crossing();
        self.outputs.each(|word, size| {
            let mut bytes = [0; 8];
            // SAFETY: as for the inputs.
            unsafe { word.storage.copy_to_nonoverlapping(bytes.as_mut_ptr(), size) };
            values.put_output(word.index, u64::from_le_bytes(bytes) & word.mask, 0);
        });
        failure.map_or(Ok(()), |message| Err(message.to_string_lossy().into_owned()))
    }

    fn traced(&self) -> Vec<Traced> {
        self.trace.signals().to_vec()
    }

    fn sample(&mut self, bits: &mut Vec<u64>, unknown: &mut Vec<u64>) {
        self.with_trace_text(Trace::apply);
        self.trace.sample(bits, unknown);
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the instance came from this library's `new`, and is not used again.
        unsafe { (self.library.delete)(self.instance) };
    }
}
