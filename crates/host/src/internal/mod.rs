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

/// The `format` of a design's JSON. It rises only if a key is removed, or changes its meaning.
pub const JSON_FORMAT: u32 = 1;
