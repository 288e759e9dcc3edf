//! cragen as a user meets it: the built command in a folder of its own, and the public library.

mod docs;
mod driver;
mod examples;
mod generate;
mod kernels;
#[cfg(unix)]
mod mapped;
mod project;
mod races;
mod sim;
mod spec;
mod tools;
mod traces;
mod versions;
