//! Code that only tests and fuzz targets use.

pub mod fuzzing;
#[cfg(test)]
mod mutation;
#[cfg(test)]
pub(crate) mod planted;
#[cfg(test)]
pub(crate) mod random;
#[cfg(test)]
mod rtl_rules;
#[cfg(test)]
pub(crate) mod samples;
