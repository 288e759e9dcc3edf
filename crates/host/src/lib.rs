//! The host's side of a cragen design: a [`Driver`] that launches kernels over any [`Bus`].
//!
//! A program needs no spec. Its [`RegisterMap`] comes from the `<name>.json` that `cragen generate`
//! writes, or from a board's ROM through [`Driver::discover`].
//!
//! ```
//! # #[cfg(unix)] {
//! # macro_rules! include_str { ($path:literal) => { std::include_str!("../tests/adder_ip.json") } }
//! use cragen_host::{Driver, MappedBus, RegisterMap};
//!
//! let map = RegisterMap::from_json(include_str!("../generated/adder_ip/adder_ip.json"))?;
//! # let file = tempfile::NamedTempFile::new()?;
//! # std::fs::write(&file, [[0, 0, 5, 0], map.layout_id().unwrap().to_le_bytes()].concat().repeat(32))?;
//! # let device = file.path();
//! // `device` is a path like /sys/bus/pci/devices/0000:01:00.0/resource0.
//! let bus = MappedBus::open(device, 0, map.span())?;
//! let mut driver = Driver::connect(bus, map)?;
//! driver.launch("adder", &[("a", 1.into()), ("b", 2.into())])?;
//! driver.wait("adder")?;
//! println!("{}", driver.read_pipe("sum")?);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `MappedBus` reaches a PCI resource, a UIO device or `/dev/mem` on Unix. For any other link,
//! implement [`Bus`]. The `cragen` crate re-exports this one as `cragen::host`, and its simulator
//! is a `Bus` too, so the same program can be tested before there is hardware.

pub mod autodiscovery;
mod bus;
mod data_type;
mod driver;
mod error;
#[doc(hidden)]
pub mod internal;
mod map;
#[cfg(unix)]
mod mapped;
mod ndrange;
mod pipe;
mod ports;
mod value;

pub use bus::{Bus, Wait};
pub use data_type::DataType;
pub use driver::{Driver, Waiting};
pub use error::{Cause, Error};
pub use map::RegisterMap;
#[cfg(unix)]
pub use mapped::MappedBus;
pub use ndrange::NdRange;
pub use ports::{Ports, Runs};
pub use value::{Value, ValueError};
