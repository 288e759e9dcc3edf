//! The names in one module. A port is public and a wire is not, so on a clash the wire is renamed,
//! and no spec becomes illegal. Case is ignored.

use std::collections::HashSet;

use super::expr::Signal;
use super::ports::Group;

pub struct Names {
    taken: HashSet<String>,
}

impl Names {
    pub fn new(module: &str, ports: &[Group]) -> Self {
        let ports = ports.iter().flat_map(|group| &group.ports).map(|port| port.name.as_str());
        // Growing the set would hash every name again.
        let mut taken = HashSet::with_capacity(ports.clone().count() + 1);
        taken.extend(ports.chain([module]).map(str::to_lowercase));
        Self { taken }
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name.to_lowercase())
    }

    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_lowercase());
    }

    /// The wanted name, with `_x` added until it is free.
    pub fn fresh(&mut self, wanted: impl Into<String>) -> String {
        let mut name = wanted.into();
        while !self.taken.insert(name.to_lowercase()) {
            name.push_str("_x");
        }
        name
    }

    /// A flip-flop. Its name ends in `_q`, whatever it takes to make it free.
    pub fn fresh_register(&mut self, stem: impl Into<String>, bits: u32) -> Signal {
        let mut stem = stem.into();
        while !self.taken.insert(format!("{stem}_q").to_lowercase()) {
            stem.push_str("_x");
        }
        Signal::new(stem + "_q", bits)
    }

    pub fn fresh_signal(&mut self, wanted: impl Into<String>, bits: u32) -> Signal {
        Signal::new(self.fresh(wanted), bits)
    }
}
