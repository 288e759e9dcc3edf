//! What the `cragen` package shares with this one. It is not public API: any release may change it.

pub mod board;
mod constructors;
pub mod csr;
pub mod layout;
pub mod messages;
pub mod types;
mod wait;
pub mod window;

pub use wait::Subject;
