//! The host's side: a [`Driver`] that launches kernels over any [`Bus`].
//!
//! This is the `cragen-host` crate, which a program on a board can use alone. It knows nothing of
//! simulation or of specs, so the code that a test bench exercises is the code that runs against
//! hardware.
//!
//! In simulation:
//!
//! ```
//! # #[cfg(feature = "sim")] {
//! use cragen::host::Driver;
//! use cragen::sim::{Bench, Engine};
//!
//! let design = cragen::Design::load("specs/adder.yaml")?;
//! let bench = Bench::new(&design, Engine::Embedded)?;
//! let mut driver = Driver::connect(bench, design.register_map())?;
//! driver.launch("adder", &[("a", 1.into()), ("b", 2.into())])?;
//! assert_eq!(driver.wait("adder")?, 1);
//! assert_eq!(driver.read_pipe("sum")?, 3.into());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With no spec, by what a board's ROM says:
//!
//! ```
//! # #[cfg(feature = "sim")] {
//! use cragen::host::Driver;
//! use cragen::host::autodiscovery::Device;
//! use cragen::sim::{Bench, Engine};
//!
//! # let mut bus = Bench::new(&cragen::Design::load("specs/scale.yaml")?, Engine::Embedded)?;
//! let device = Device::read(&mut bus)?;
//! assert_eq!(device.kernels[0].name, "scale");
//! let driver = Driver::connect(bus, device.register_map())?;
//! assert_eq!(driver.version(), Some(5));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! On hardware:
//!
//! ```
//! # #[cfg(unix)] {
//! use cragen::host::{Driver, MappedBus};
//!
//! let map = cragen::Design::load("specs/adder.yaml")?.register_map();
//! # let file = tempfile::NamedTempFile::new()?;
//! # std::fs::write(&file, [[0, 0, 5, 0], map.layout_id().unwrap().to_le_bytes()].concat().repeat(32))?;
//! # let resource = file.path();
//! // `resource` is a path like /sys/bus/pci/devices/0000:01:00.0/resource0.
//! let mut driver = Driver::connect(MappedBus::open(resource, 0, map.span())?, map)?;
//! driver.launch("adder", &[("a", 1.into()), ("b", 2.into())])?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(unix)]
#[doc(inline)]
pub use cragen_host::MappedBus;
pub(crate) use cragen_host::internal::{Subject, layout as map, window};
#[doc(inline)]
pub use cragen_host::{
    Bus, Cause, DataType, Driver, Error, NdRange, Ports, RegisterMap, Runs, Wait, Waiting,
    autodiscovery,
};
