//! One folder for each protocol, with up to three kinds of part:
//!
//! - a *port* binds the signals of one interface, once, so that no cycle looks up a name;
//! - a *driver*, *source* or *sink* sets the signals of one side;
//! - a *checker* drives nothing. It fails when a rule is broken, and tells the scoreboards what
//!   moved.
//!
//! "Agent" always has Avalon's meaning here: the side of a bus that answers a host.

pub mod avalon_mm;
pub mod axi4_lite;
pub mod bus;
pub mod kernel;
pub mod stream;
#[cfg(test)]
mod tests;
pub mod transaction;
