//! The ids of the page's parts. No name has a `-`, so they cannot clash.

use crate::design::regmap::{Block, Owner};

pub fn kernel(name: &str) -> String {
    format!("kernel-{name}")
}

pub fn pipe(name: &str) -> String {
    format!("pipe-{name}")
}

pub fn global(name: &str) -> String {
    format!("global-{name}")
}

pub fn own_type(name: &str) -> String {
    format!("type-{name}")
}

pub fn block(block: &Block) -> String {
    match block.owner {
        Owner::Kernel(_) => format!("registers-{}", block.name),
        other => format!("block-{}", other.word()),
    }
}
