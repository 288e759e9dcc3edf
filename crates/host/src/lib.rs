//! The host's side of a cragen design: a [`Driver`] that launches kernels over any [`Bus`].

pub mod autodiscovery;
mod bus;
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
pub use driver::{Driver, Waiting};
pub use error::{Cause, Error};
pub use map::RegisterMap;
#[cfg(unix)]
pub use mapped::MappedBus;
pub use ndrange::NdRange;
pub use ports::{Ports, Runs};
pub use value::{Value, ValueError};
