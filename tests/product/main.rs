//! cragen as a user meets it: the built command in a folder of its own, and the public library.

mod docs;
mod driver;
mod examples;
mod generate;
mod kernels;
mod project;
mod sim;
mod spec;
mod tools;
