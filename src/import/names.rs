//! Names for the parts of a spec, from names that Verilog allows and a spec may not.

use std::collections::HashSet;

/// Leaves room for a prefix or suffix within the limit on a name.
const LONGEST: usize = 64;

/// The closest valid name. `kind` goes before one that does not start with a letter.
pub fn legal(wanted: &str, kind: &str) -> String {
    let words = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = Vec::from_iter(words).join("_");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name = format!("{kind}_{name}");
    }
    name.truncate(LONGEST);
    name.trim_end_matches('_').into()
}

/// Names of one kind, which must differ by more than case.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.to_lowercase());
    }

    pub fn fresh(&mut self, wanted: &str, kind: &str) -> String {
        let stem = legal(wanted, kind);
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.0.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}{number}");
        }
        name
    }
}
