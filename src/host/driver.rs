//! The launch protocol.

use std::collections::BTreeMap;

use super::map::{Field, RegisterMap};
use super::{Bus, Error, Wait};
use crate::Value;
use crate::csr::{REGISTER_BYTES, Status};
use crate::diagnostic::suggestion;

/// One run, and one start that waits behind it.
const SLOTS: u8 = 2;

/// Launches kernels and waits for them.
///
/// It remembers what it wrote and how many runs may be under way. So a launch into a free slot
/// makes no read and rewrites only the arguments that changed.
///
/// ```
/// use cragen::host::Driver;
/// use cragen::sim::{Bench, Engine};
///
/// let design = cragen::Design::load("specs/adder.yaml")?;
/// let bench = Bench::new(&design, Engine::Embedded)?;
/// let mut driver = Driver::connect(bench, design.register_map())?;
/// driver.launch("adder", &[("a", 1.into()), ("b", 2.into())])?;
/// assert_eq!(driver.wait("adder")?, 1);
/// assert_eq!(driver.read_pipe("sum")?, 3.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Driver<B> {
    bus: B,
    map: RegisterMap,
    kernels: Vec<KernelState>,
}

#[derive(Debug)]
struct KernelState {
    /// What each argument's register is known to hold.
    written: Vec<Option<Vec<u8>>>,
    /// No more runs than this are under way or waiting.
    slots_taken: u8,
    /// Finishes read from the counter that `wait` has not yet reported.
    finishes: u64,
}

impl<B: Bus> Driver<B> {
    /// Reads each kernel's status once, to check the version and learn whether it is running.
    ///
    /// # Errors
    ///
    /// The bus fails, or the hardware's CSR version is not the map's.
    pub fn connect(bus: B, map: RegisterMap) -> Result<Self, Error> {
        let kernels = map.kernels.iter().map(|kernel| KernelState {
            written: vec![None; kernel.args.len()],
            slots_taken: SLOTS,
            finishes: 0,
        });
        let mut driver = Self { bus, kernels: kernels.collect(), map };
        for kernel in 0..driver.kernels.len() {
            driver.read_status(kernel)?;
        }
        Ok(driver)
    }

    /// Sets the given arguments and starts a run. It returns once the start is written.
    ///
    /// # Errors
    ///
    /// As for [`set_args`](Self::set_args).
    pub fn launch(&mut self, kernel: &str, args: &[(&str, Value)]) -> Result<(), Error> {
        self.set_args(kernel, args)?;
        let kernel = self.find_kernel(kernel)?;
        // Counted first: a write that reports a failure may still have started a run.
        self.kernels[kernel].slots_taken += 1;
        let start = self.map.kernels[kernel].base + self.map.version.start;
        self.bus.write(start, &1u32.to_le_bytes()).map_err(bus_error)
    }

    /// Sets arguments for the next run. The others keep their values, which are 0 after reset.
    ///
    /// While a start waits, the registers are that run's. So this first waits for a free slot.
    ///
    /// # Errors
    ///
    /// A name is unknown or a value does not fit, and then nothing is written. Or the bus fails.
    pub fn set_args(&mut self, kernel: &str, args: &[(&str, Value)]) -> Result<(), Error> {
        let kernel = self.find_kernel(kernel)?;
        let fields = &self.map.kernels[kernel].args;
        let mut changed = BTreeMap::new();
        for (name, value) in args {
            let index = find("argument", name, fields, |field| &field.name)?;
            changed.insert(index, encode(&fields[index], value)?);
        }
        changed.retain(|&index, bytes| self.kernels[kernel].written[index].as_ref() != Some(bytes));
        if self.kernels[kernel].slots_taken == SLOTS {
            self.poll(kernel, |status| !status.busy)?;
        }
        self.write_args(kernel, &Vec::from_iter(changed))
    }

    /// Waits until the kernel has no run left, and returns how many finished since the last wait.
    /// Reading that count lowers the kernel's interrupt.
    ///
    /// # Errors
    ///
    /// The name is unknown, or the bus fails or ends the wait.
    pub fn wait(&mut self, kernel: &str) -> Result<u64, Error> {
        let kernel = self.find_kernel(kernel)?;
        self.poll(kernel, |status| !status.running)?;
        Ok(std::mem::take(&mut self.kernels[kernel].finishes))
    }

    /// The latest value that a kernel sent into a `csr` pipe, or 0 before the first.
    ///
    /// A value wider than the bus takes several reads, so read it while the kernel leaves it alone.
    ///
    /// # Errors
    ///
    /// No pipe of this name leaves by `csr`, or the bus fails.
    pub fn read_pipe(&mut self, pipe: &str) -> Result<Value, Error> {
        let pipes = &self.map.readable_pipes;
        let field = &pipes[find("pipe to `csr` named", pipe, pipes, |field| &field.name)?];
        let mut bytes = vec![0; field.ty.bytes()];
        self.bus.read(field.address, &mut bytes).map_err(bus_error)?;
        Ok(field.ty.decode(&bytes))
    }

    /// Sets the value that a kernel reads from a `csr` pipe.
    ///
    /// # Errors
    ///
    /// No pipe of this name enters by `csr`, the value does not fit, or the bus fails.
    pub fn write_pipe(&mut self, pipe: &str, value: impl Into<Value>) -> Result<(), Error> {
        let pipes = &self.map.writable_pipes;
        let field = &pipes[find("pipe from `csr` named", pipe, pipes, |field| &field.name)?];
        self.bus.write(field.address, &encode(field, &value.into())?).map_err(bus_error)
    }

    /// Drops what the driver remembers of the registers. Call it after resetting the hardware, or
    /// after writing an argument or a start through [`bus_mut`](Self::bus_mut).
    pub fn forget(&mut self) {
        for kernel in &mut self.kernels {
            kernel.written.fill(None);
            kernel.slots_taken = SLOTS;
        }
    }

    /// The bus.
    pub fn bus(&self) -> &B {
        &self.bus
    }

    /// The bus, for raw accesses and whatever else it offers.
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the bus back.
    pub fn into_bus(self) -> B {
        self.bus
    }

    fn find_kernel(&self, name: &str) -> Result<usize, Error> {
        find("kernel", name, &self.map.kernels, |kernel| &kernel.name)
    }

    /// Neighbours go in one access, since they often share a bus word.
    fn write_args(&mut self, kernel: usize, changed: &[(usize, Vec<u8>)]) -> Result<(), Error> {
        let fields = &self.map.kernels[kernel].args;
        let end = |index: usize| fields[index].address + fields[index].ty.bytes() as u64;
        for run in changed.chunk_by(|(left, _), (right, _)| end(*left) == fields[*right].address) {
            let bytes: Vec<u8> = run.iter().flat_map(|(_, bytes)| bytes).copied().collect();
            let outcome = self.bus.write(fields[run[0].0].address, &bytes).map_err(bus_error);
            for (index, bytes) in run {
                // After a failed write the register could hold either value.
                self.kernels[kernel].written[*index] = outcome.is_ok().then(|| bytes.clone());
            }
            outcome?;
        }
        Ok(())
    }

    fn poll(&mut self, kernel: usize, is_reached: impl Fn(Status) -> bool) -> Result<(), Error> {
        let counter = self.map.kernels[kernel].base + self.map.version.finish_counter;
        let mut wait = Wait::default();
        loop {
            let status = self.read_status(kernel)?;
            // Emptied at every chance, so that even a two-bit counter never saturates.
            if status.done {
                self.kernels[kernel].finishes += u64::from(self.read_register(counter)?);
            }
            if is_reached(status) {
                return Ok(());
            }
            self.bus.pause(wait).map_err(bus_error)?;
            wait.pauses += 1;
        }
    }

    fn read_status(&mut self, kernel: usize) -> Result<Status, Error> {
        let version = self.map.version;
        let status =
            Status::from_bits(self.read_register(self.map.kernels[kernel].base + version.status)?);
        if status.version != version.number {
            return Err(Error::Version { found: status.version, expected: version.number });
        }
        self.kernels[kernel].slots_taken = u8::from(status.running) + u8::from(status.busy);
        Ok(status)
    }

    fn read_register(&mut self, address: u64) -> Result<u32, Error> {
        let mut bytes = [0; REGISTER_BYTES];
        self.bus.read(address, &mut bytes).map_err(bus_error)?;
        Ok(u32::from_le_bytes(bytes))
    }
}

fn bus_error(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::Bus(error.into())
}

fn encode(field: &Field, value: &Value) -> Result<Vec<u8>, Error> {
    field.ty.encode(value).map_err(|reason| Error::Value { name: field.name.clone(), reason })
}

fn find<T>(
    kind: &'static str,
    name: &str,
    items: &[T],
    name_of: impl Fn(&T) -> &str,
) -> Result<usize, Error> {
    items.iter().position(|item| name_of(item) == name).ok_or_else(|| Error::Unknown {
        name: name.into(),
        message: format!(
            "there is no {kind} `{name}`: {}",
            suggestion(name, items.iter().map(&name_of))
        ),
    })
}
